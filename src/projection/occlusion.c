// Takes out of a face exactly what nearer faces hide. Each face casts a shadow away from the
// projector: a convex volume within five planes. A piece that reaches into one is cut along those
// planes, and what falls outside is tried again. A grid across the box finds the faces to try.
#include "projection/cutter.h"

#include "geometry/convert.h"

// A face hides only what is this much deeper, so faces in one plane do not hide each other.
#define LEAST_GAP 1e-4

// The gap grows by this part of a face's coordinates, since a huge face's pieces round coarsely.
#define ROUNDING_GAP 3e-7

enum {
    SHADOW_PLANES = 5,
    LARGEST_GRID = 512,
    // The grid is made coarser until faces are in no more cells than this on average.
    CELLS_PER_BLOCKER = 16,
    // Trying a piece takes about as long as the other stages spend on this many triangles.
    WORK_PER_PIECE = 8,
};

typedef struct blocker {
    fv_box box;
    fv_plane planes[SHADOW_PLANES]; // The shadow is above all of them.
} blocker;

typedef struct cell_range {
    int min_x, min_y, max_x, max_y;
} cell_range;

static fv_plane plane_from(fv_vec3 normal, double height) {
    double length = fv_length(normal);
    double factor = length > 1e-30 ? 1 / length : 0;
    quad unit = fv_quad_from_vec3(fv_scale(normal, factor));
    // A plane with no direction has everything above it or nothing.
    height = factor > 0 ? fv_clamp(height * factor, -1e30, 1e30) : height > 0 ? 1 : -1;
    return q_add(unit, q_make(0, 0, 0, (float)height));
}

// In doubles, so that a face far larger than the box is still precise within it. False for a face
// that is edge-on.
static bool cast_shadow(const fv_vec3 p[3], double near_z, fv_plane planes[SHADOW_PLANES]) {
    fv_vec3 normal = fv_cross(fv_subtract(p[1], p[0]), fv_subtract(p[2], p[0]));
    if (fabs(normal.z) <= 1e-6 * fv_length(normal)) {
        return false;
    }
    // The face's depth at (x, y) is slope . (x, y) + depth.
    fv_vec3 slope = {-normal.x / normal.z, -normal.y / normal.z, 0};
    double depth = p[0].z - fv_dot(slope, p[0]);
    double reach = fv_max(fv_length(p[0]), fv_max(fv_length(p[1]), fv_length(p[2])));
    double gap = LEAST_GAP + ROUNDING_GAP * reach * (1 + fv_length(slope));
    planes[0] = plane_from((fv_vec3){slope.x, slope.y, -1}, depth - gap);
    double side = normal.z > 0 ? 1 : -1;
    for (int k = 0; k < 3; k++) {
        fv_vec3 a = p[k];
        fv_vec3 b = p[(k + 1) % 3];
        planes[1 + k] = plane_from((fv_vec3){(a.y - b.y) * side, (b.x - a.x) * side, 0},
                                   (a.x * b.y - b.x * a.y) * side);
    }
    // What is in front of the box hides nothing.
    planes[4] = plane_from(fv_scale(slope, -1), near_z + FV_ON_PLANE - depth);
    return true;
}

static void make_blockers(fv_cutter *cutter) {
    const fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    blocker *blockers = fv_items(cutter, FV_LIST_BLOCKERS);
    uint32_t count = 0;
    for (uint32_t face = 0; face < fv_count(cutter, FV_LIST_FACES); face++) {
        fv_vec3 points[3];
        blockers[count].box = fv_empty_box();
        for (int k = 0; k < 3; k++) {
            quad position = corners[faces[face].corners[k]].position;
            points[k] = fv_vec3_from_quad(position);
            blockers[count].box = fv_box_with(blockers[count].box, position);
        }
        bool has_area = !q_same(faces[face].normal, q_zero());
        count += has_area &&
                 cast_shadow(points, q_lane(cutter->cut.half_size, 2), blockers[count].planes);
    }
    cutter->lists[FV_LIST_BLOCKERS].count = count;
}

static int cell_of(const fv_cutter *cutter, quad position, int axis) {
    double across = q_lane(position, axis) / q_lane(cutter->cut.half_size, axis) / 2 + 0.5;
    return (int)fv_clamp(across * cutter->grid_size, 0, cutter->grid_size - 1);
}

static cell_range cells_under(const fv_cutter *cutter, fv_box box) {
    return (cell_range){cell_of(cutter, box.min, 0), cell_of(cutter, box.min, 1),
                        cell_of(cutter, box.max, 0), cell_of(cutter, box.max, 1)};
}

// Sets the grid's size, and returns how many entries its cells will have.
static uint64_t size_grid(fv_cutter *cutter) {
    const blocker *blockers = fv_items(cutter, FV_LIST_BLOCKERS);
    uint32_t count = fv_count(cutter, FV_LIST_BLOCKERS);
    for (cutter->grid_size = (int)fv_clamp(sqrt(count), 1, LARGEST_GRID);; cutter->grid_size /= 2) {
        uint64_t entries = 0;
        for (uint32_t i = 0; i < count; i++) {
            cell_range r = cells_under(cutter, blockers[i].box);
            entries += (uint64_t)((r.max_x - r.min_x + 1) * (r.max_y - r.min_y + 1));
        }
        if (entries <= (uint64_t)count * CELLS_PER_BLOCKER) {
            return entries;
        }
    }
}

// Each cell's entries are a linked list.
typedef struct cell_entry {
    uint32_t blocker;
    uint32_t next;
} cell_entry;

static void fill_grid(const fv_cutter *cutter) {
    const blocker *blockers = fv_items(cutter, FV_LIST_BLOCKERS);
    uint32_t *cells = fv_items(cutter, FV_LIST_CELLS);
    cell_entry *entries = fv_items(cutter, FV_LIST_CELL_ENTRIES);
    memset(cells, 0xff, (size_t)cutter->grid_size * (size_t)cutter->grid_size * sizeof *cells);
    uint32_t count = 0;
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_BLOCKERS); i++) {
        cell_range r = cells_under(cutter, blockers[i].box);
        for (int y = r.min_y; y <= r.max_y; y++) {
            for (int x = r.min_x; x <= r.max_x; x++) {
                uint32_t *cell = &cells[y * cutter->grid_size + x];
                entries[count] = (cell_entry){i, *cell};
                *cell = count++;
            }
        }
    }
}

bool fv_index_blockers(fv_cutter *cutter) {
    if (!fv_make_room(cutter, FV_LIST_BLOCKERS, fv_count(cutter, FV_LIST_FACES), sizeof(blocker))) {
        return false;
    }
    make_blockers(cutter);
    uint64_t entries = size_grid(cutter);
    uint64_t cells = (uint64_t)cutter->grid_size * (uint64_t)cutter->grid_size;
    if (!fv_make_room(cutter, FV_LIST_CELLS, cells, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CELL_ENTRIES, entries, sizeof(cell_entry))) {
        return false;
    }
    fill_grid(cutter);
    return true;
}

// `margin` is in units of FV_ON_PLANE.
static bool rises_above(const fv_polygon *piece, fv_plane plane, float margin) {
    for (int i = 0; i < piece->count; i++) {
        if (fv_height_above(plane, piece->points[i].position) > margin * FV_ON_PLANE) {
            return true;
        }
    }
    return false;
}

// A piece that was cut out of a shadow ends on its planes, so the margin keeps it from being cut
// by the same one for ever.
static bool reaches_into(const fv_polygon *piece, const blocker *b) {
    for (int k = 0; k < SHADOW_PLANES; k++) {
        if (!rises_above(piece, b->planes[k], 3)) {
            return false;
        }
    }
    fv_polygon parts[2];
    for (int k = 0; k + 1 < SHADOW_PLANES; k++) {
        fv_clip_polygon(piece, b->planes[k], &parts[k % 2]);
        piece = &parts[k % 2];
        if (!rises_above(piece, b->planes[k + 1], 3)) {
            return false;
        }
    }
    return true;
}

// Whether the boxes overlap as the projector sees them, with some of the blocker's nearer.
static bool may_hide(fv_box blocker_box, fv_box piece_box) {
    return (q_less_bits(piece_box.min, blocker_box.max) & 7U) == 7U &&
           (q_less_bits(blocker_box.min, piece_box.max) & 3U) == 3U;
}

static const blocker *find_blocker(fv_cutter *cutter, const fv_polygon *piece) {
    const blocker *blockers = fv_items(cutter, FV_LIST_BLOCKERS);
    const uint32_t *cells = fv_items(cutter, FV_LIST_CELLS);
    const cell_entry *entries = fv_items(cutter, FV_LIST_CELL_ENTRIES);
    fv_box box = fv_empty_box();
    for (int i = 0; i < piece->count; i++) {
        box = fv_box_with(box, piece->points[i].position);
    }
    cell_range r = cells_under(cutter, box);
    for (int y = r.min_y; y <= r.max_y; y++) {
        for (int x = r.min_x; x <= r.max_x; x++) {
            for (uint32_t i = cells[y * cutter->grid_size + x]; i != FV_NONE; i = entries[i].next) {
                const blocker *b = &blockers[entries[i].blocker];
                if (may_hide(b->box, box) && reaches_into(piece, b)) {
                    return b;
                }
            }
        }
    }
    return NULL;
}

// There must be room.
static fv_polygon *push_piece(fv_cutter *cutter) {
    return (fv_polygon *)fv_items(cutter, FV_LIST_PIECES) + cutter->lists[FV_LIST_PIECES].count++;
}

static void push_parts_in_the_light(fv_cutter *cutter, const fv_polygon *piece, const blocker *b) {
    fv_polygon rests[2];
    for (int k = 0; k < SHADOW_PLANES && piece->count > 0; k++) {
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
    if (piece->count + SHADOW_PLANES + 2 > FV_MAX_POLYGON_POINTS) {
        push_halves(cutter, piece);
        return;
    }
    const blocker *b = find_blocker(cutter, piece);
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
        if (!fv_make_room(cutter, FV_LIST_PIECES, SHADOW_PLANES, sizeof piece) ||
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
