// Takes out of a face exactly what nearer faces hide. A piece that reaches into a shadow is cut
// along its planes, and what falls outside is tried again.
#include "projection/blockers.h"
#include "projection/fours.h"

// A piece must reach this many times FV_ON_PLANE into a shadow. One that was cut out of it ends on
// its planes, and would otherwise be cut again for ever.
#define MARGIN 3.0f

// Trying a piece takes about as long as the other stages spend on this many triangles.
#define WORK_PER_PIECE 5

// A face as the projector sees it: an edge in each of three lanes, going anticlockwise.
typedef struct outline {
    quad xs, ys;
    quad dxs, dys;
} outline;

static outline outline_of(const fv_cutter *cutter, const fv_face *face) {
    const fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    fv_fours p = fours_of(corners[face->corners[0]].position, corners[face->corners[1]].position,
                          corners[face->corners[2]].position, q_zero());
    quad dxs = q_sub(q_yzx(p.x), p.x);
    quad dys = q_sub(q_yzx(p.y), p.y);
    quad side = q_spread(fv_signs(q_sub(q_mul(dxs, q_yzx(dys)), q_mul(dys, q_yzx(dxs)))), 0);
    return (outline){p.x, p.y, q_mul(dxs, side), q_mul(dys, side)};
}

// False if one of the face's edges has the whole blocker outside it, as most of its neighbours are.
FV_QUAD bool may_overlap(const outline *face, const fv_blocker *b) {
    unsigned inside = 0;
    for (int k = 0; k < 3; k++) {
        inside |= q_less_bits(q_mul(face->dys, q_sub(q_spread(b->xs, k), face->xs)),
                              q_mul(face->dxs, q_sub(q_spread(b->ys, k), face->ys)));
    }
    return inside == 7U;
}

// `margin` is in units of FV_ON_PLANE.
static bool rises_above(const fv_polygon *piece, fv_plane plane, float margin) {
    bool rises = false;
    for (int i = 0; i < piece->count; i++) {
        rises |= fv_height_above(plane, piece->points[i].position) > margin * FV_ON_PLANE;
    }
    return rises;
}

static bool reaches_into(const fv_polygon *piece, const fv_blocker *b) {
    quad highest = q_splat(-INFINITY);
    quad farthest = q_splat(1);
    for (int i = 0; i < piece->count; i++) {
        highest = q_max(highest, q_map_point(&b->first_four, piece->points[i].position));
        farthest = q_max(farthest, q_abs(piece->points[i].position));
    }
    // Only the first plane measures depth, which rounds coarsely far along a deep box.
    quad margins = q_scale(q_make(q_lane(farthest, 2), 1, 1, 1), MARGIN * FV_ON_PLANE);
    if (q_less_bits(margins, highest) != 15U) {
        return false;
    }
    fv_polygon parts[2];
    for (int k = 0; k + 1 < FV_SHADOW_PLANES; k++) {
        fv_clip_polygon(piece, b->planes[k], &parts[k % 2]);
        piece = &parts[k % 2];
        if (!rises_above(piece, b->planes[k + 1], MARGIN)) {
            return false;
        }
    }
    return true;
}

// A bit for each of some entries whose box overlaps the piece's, with part of it nearer.
FV_QUAD uint32_t find_near(const fv_cutter *cutter, const quad limits[FV_KEY_COUNT], uint32_t first,
                           uint32_t count) {
    uint32_t near = 0;
    for (uint32_t i = 0; i < count; i += 4) {
        uint32_t passed = 15;
        for (size_t kind = 0; kind < FV_KEY_COUNT; kind++) {
            passed &= q_less_bits(q_load(fv_keys(cutter, kind) + first + i), limits[kind]);
        }
        near |= passed << i;
    }
    return near & (uint32_t)((UINT64_C(1) << count) - 1);
}

FV_QUAD const fv_blocker *find_among(const fv_cutter *cutter, fv_item_range range,
                                     const quad limits[FV_KEY_COUNT], const outline *face,
                                     const fv_polygon *piece) {
    const fv_blocker *blockers = fv_items_in(cutter, FV_LIST_BLOCKERS);
    const uint32_t *entries = fv_items_in(cutter, FV_LIST_CELL_ENTRIES);
    for (uint32_t first = range.begin; first < range.end; first += FV_BATCH) {
        uint32_t near = find_near(cutter, limits, first, fv_batch_size(first, range.end));
        uint32_t overlapping = 0;
        while (near) {
            uint32_t i = fv_take_bit(&near);
            overlapping |= (uint32_t)may_overlap(face, &blockers[entries[first + i]]) << i;
        }
        while (overlapping) {
            const fv_blocker *b = &blockers[entries[first + fv_take_bit(&overlapping)]];
            if (reaches_into(piece, b)) {
                return b;
            }
        }
    }
    return NULL;
}

static const fv_blocker *find_blocker(const fv_cutter *cutter, const outline *face,
                                      const fv_polygon *piece) {
    fv_box box = fv_empty_box();
    for (int i = 0; i < piece->count; i++) {
        box = fv_box_with(box, piece->points[i].position);
    }
    fv_cell_range r = fv_cells_under(cutter, box);
    const quad limits[FV_KEY_COUNT] = {
        [FV_KEY_MIN_X] = q_spread(box.max, 0),
        [FV_KEY_MIN_Y] = q_spread(box.max, 1),
        [FV_KEY_MINUS_MAX_X] = q_splat(-q_lane(box.min, 0)),
        [FV_KEY_MINUS_MAX_Y] = q_splat(-q_lane(box.min, 1)),
        [FV_KEY_MINUS_MAX_Z] = q_splat(-q_lane(box.min, 2)),
        [FV_KEY_COLUMN] = q_splat((float)(r.min_x + 1)),
        [FV_KEY_ROW] = q_splat((float)(r.min_y + 1)),
    };
    const fv_blocker *found = NULL;
    for (int y = r.min_y; y <= r.max_y && !found; y++) {
        const uint32_t *row =
            (const uint32_t *)fv_items_in(cutter, FV_LIST_CELLS) + y * cutter->grid_size;
        found = find_among(cutter, (fv_item_range){row[r.min_x], row[r.max_x + 1]}, limits, face,
                           piece);
    }
    return found;
}

// There must be room.
static fv_polygon *push_piece(fv_cutter *cutter) {
    return (fv_polygon *)fv_items_in(cutter, FV_LIST_PIECES) +
           cutter->lists[FV_LIST_PIECES].count++;
}

static void push_parts_in_the_light(fv_cutter *cutter, const fv_polygon *piece,
                                    const fv_blocker *b) {
    fv_polygon rests[2];
    rests[0].count = rests[1].count = 0;
    for (int k = 0; k < FV_SHADOW_PLANES && piece->count > 0; k++) {
        fv_plane flipped = q_sub(q_zero(), b->planes[k]);
        if (rises_above(piece, flipped, 1)) {
            fv_clip_polygon(piece, flipped, push_piece(cutter));
            fv_polygon *rest = piece == &rests[0] ? &rests[1] : &rests[0];
            fv_clip_polygon(piece, b->planes[k], rest);
            piece = rest;
        }
    }
}

static void push_halves(fv_cutter *cutter, const fv_polygon *piece) {
    int middle = piece->count / 2;
    for (int half = 0; half < 2; half++) {
        fv_polygon *part = push_piece(cutter);
        part->count = half == 0 ? middle + 1 : piece->count - middle + 1;
        for (int i = 0; i < part->count; i++) {
            part->points[i] = piece->points[(half * middle + i) % piece->count];
        }
    }
}

// Either the piece is in sight, or smaller ones take its place. There must be room for both.
static void try_piece(fv_cutter *cutter, const outline *face, const fv_polygon *piece) {
    if (piece->count + FV_SHADOW_PLANES + 2 > FV_MAX_POLYGON_POINTS) {
        push_halves(cutter, piece);
        return;
    }
    const fv_blocker *b = find_blocker(cutter, face, piece);
    if (b) {
        push_parts_in_the_light(cutter, piece, b);
    } else {
        fv_polygon *visible = fv_items_in(cutter, FV_LIST_VISIBLE);
        fv_copy_polygon(&visible[cutter->lists[FV_LIST_VISIBLE].count++], piece);
    }
}

bool fv_find_visible_parts(fv_cutter *cutter, const fv_face *face, const fv_polygon *polygon) {
    fv_cutter_list *pieces = &cutter->lists[FV_LIST_PIECES];
    cutter->lists[FV_LIST_VISIBLE].count = 0;
    outline seen = outline_of(cutter, face);
    fv_polygon taken;
    for (const fv_polygon *piece = polygon;; piece = &taken) {
        if (!fv_make_room(cutter, FV_LIST_PIECES, FV_SHADOW_PLANES, sizeof taken) ||
            !fv_make_room(cutter, FV_LIST_VISIBLE, 1, sizeof taken)) {
            return false;
        }
        if (piece->count > 0) {
            cutter->work += WORK_PER_PIECE;
            try_piece(cutter, &seen, piece);
        }
        if (pieces->count == 0) {
            return true;
        }
        fv_copy_polygon(&taken, (const fv_polygon *)pieces->buffer.data + --pieces->count);
    }
}
