// Takes out of a face exactly what nearer faces hide. A piece that reaches into a shadow is cut
// along its planes, and what falls outside is tried again.
#include "projection/blockers.h"

// A piece must reach this many times FV_ON_PLANE into a shadow. One that was cut out of it ends on
// its planes, and would otherwise be cut again for ever.
#define MARGIN 3.0f

// Trying a piece takes about as long as the other stages spend on this many triangles.
#define WORK_PER_PIECE 5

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

// Whether the boxes overlap as the projector sees them, with some of the blocker's nearer.
static bool may_hide(fv_box blocker_box, fv_box piece_box) {
    unsigned starts_before = q_less_bits(blocker_box.min, piece_box.max) | 4U;
    return (q_less_bits(piece_box.min, blocker_box.max) & starts_before & 7U) == 7U;
}

static const fv_blocker *find_among(const fv_blocker *blockers, const uint32_t *entries,
                                    uint32_t count, const fv_polygon *piece, fv_box box) {
    for (uint32_t first = 0; first < count; first += FV_BATCH) {
        uint32_t near = 0;
        for (uint32_t i = fv_batch_size(first, count); i-- > 0;) {
            near = 2 * near + may_hide(blockers[entries[first + i]].box, box);
        }
        while (near) {
            const fv_blocker *b = &blockers[entries[first + fv_take_bit(&near)]];
            if (reaches_into(piece, b)) {
                return b;
            }
        }
    }
    return NULL;
}

static const fv_blocker *find_blocker(const fv_cutter *cutter, const fv_polygon *piece) {
    const uint32_t *entries = fv_items(cutter, FV_LIST_CELL_ENTRIES);
    fv_box box = fv_empty_box();
    for (int i = 0; i < piece->count; i++) {
        box = fv_box_with(box, piece->points[i].position);
    }
    fv_cell_range r = fv_cells_under(cutter, box);
    const fv_blocker *found = NULL;
    for (int y = r.min_y; y <= r.max_y && !found; y++) {
        const uint32_t *row =
            (const uint32_t *)fv_items(cutter, FV_LIST_CELLS) + y * cutter->grid_size;
        found = find_among(fv_items(cutter, FV_LIST_BLOCKERS), entries + row[r.min_x],
                           row[r.max_x + 1] - row[r.min_x], piece, box);
    }
    return found;
}

// There must be room.
static fv_polygon *push_piece(fv_cutter *cutter) {
    return (fv_polygon *)fv_items(cutter, FV_LIST_PIECES) + cutter->lists[FV_LIST_PIECES].count++;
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
static void try_piece(fv_cutter *cutter, const fv_polygon *piece) {
    if (piece->count + FV_SHADOW_PLANES + 2 > FV_MAX_POLYGON_POINTS) {
        push_halves(cutter, piece);
        return;
    }
    const fv_blocker *b = find_blocker(cutter, piece);
    if (b) {
        push_parts_in_the_light(cutter, piece, b);
    } else {
        fv_polygon *visible = fv_items(cutter, FV_LIST_VISIBLE);
        visible[cutter->lists[FV_LIST_VISIBLE].count++] = *piece;
    }
}

bool fv_find_visible_parts(fv_cutter *cutter, const fv_polygon *polygon) {
    fv_list *pieces = &cutter->lists[FV_LIST_PIECES];
    cutter->lists[FV_LIST_VISIBLE].count = 0;
    fv_polygon piece = *polygon;
    for (;;) {
        if (!fv_make_room(cutter, FV_LIST_PIECES, FV_SHADOW_PLANES, sizeof piece) ||
            !fv_make_room(cutter, FV_LIST_VISIBLE, 1, sizeof piece)) {
            return false;
        }
        if (piece.count > 0) {
            cutter->work += WORK_PER_PIECE;
            try_piece(cutter, &piece);
        }
        if (pieces->count == 0) {
            return true;
        }
        piece = ((const fv_polygon *)pieces->buffer.data)[--pieces->count];
    }
}
