#include "projection/blockers.h"

#include "geometry/convert.h"

// A face hides only what is this much deeper, so faces in one plane do not hide each other.
#define LEAST_GAP 1e-4

// The gap grows by this part of a face's coordinates, since a huge face's pieces round coarsely.
#define ROUNDING_GAP 3e-7

enum {
    LARGEST_GRID = 512,
    SAMPLES_PER_BAND = 4,
    // The grid is made coarser until faces are in no more cells than this on average.
    CELLS_PER_BLOCKER = 16,
};

FV_QUAD fv_plane plane_from(fv_vec3 normal, double height) {
    double length = fv_length(normal);
    double factor = length > 1e-30 ? 1 / length : 0;
    quad unit = fv_quad_from_vec3(fv_scale(normal, factor));
    // A plane with no direction has everything above it or nothing.
    height = factor > 0 ? fv_clamp(height * factor, -1e30, 1e30) : height > 0 ? 1 : -1;
    return q_add(unit, q_make(0, 0, 0, (float)height));
}

// In doubles, so that a face far larger than the box is still precise within it. False for a face
// that is edge-on.
static bool cast_shadow(const fv_vec3 p[3], double near_z, fv_plane planes[FV_SHADOW_PLANES]) {
    fv_vec3 normal = fv_cross(fv_subtract(p[1], p[0]), fv_subtract(p[2], p[0]));
    if (fabs(normal.z) <= 1e-6 * fv_length(normal)) {
        return false;
    }
    // The face's depth at (x, y) is slope . (x, y) + depth.
    fv_vec3 slope = {-normal.x / normal.z, -normal.y / normal.z, 0};
    double depth = p[0].z - fv_dot(slope, p[0]);
    double reach = sqrt(fv_max(fv_dot(p[0], p[0]), fv_max(fv_dot(p[1], p[1]), fv_dot(p[2], p[2]))));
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
    const fv_face *faces = fv_items_in(cutter, FV_LIST_FACES);
    const fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    fv_blocker *blockers = fv_items_in(cutter, FV_LIST_BLOCKERS);
    uint32_t count = 0;
    for (uint32_t face = 0; face < fv_count_in(cutter, FV_LIST_FACES); face++) {
        fv_blocker *b = &blockers[count];
        fv_vec3 points[3];
        b->box = fv_empty_box();
        for (int k = 0; k < 3; k++) {
            quad position = corners[faces[face].corners[k]].position;
            points[k] = fv_vec3_from_quad(position);
            b->box = fv_box_with(b->box, position);
        }
        bool has_area = !q_same(faces[face].normal, q_zero());
        if (has_area && cast_shadow(points, q_lane(cutter->cut.half_size, 2), b->planes)) {
            b->first_four =
                q_transpose(&(qmatrix){b->planes[0], b->planes[1], b->planes[2], b->planes[3]});
            b->xs = q_make((float)points[0].x, (float)points[1].x, (float)points[2].x, 0);
            b->ys = q_make((float)points[0].y, (float)points[1].y, (float)points[2].y, 0);
            count++;
        }
    }
    cutter->lists[FV_LIST_BLOCKERS].count = count;
}

// Each band gets about as many blockers, judged by a sample, so that a dense object in a wide box
// is not left in a few cells.
static void draw_lines(const fv_cutter *cutter, int axis) {
    const fv_blocker *blockers = fv_items_in(cutter, FV_LIST_BLOCKERS);
    uint64_t count = fv_count_in(cutter, FV_LIST_BLOCKERS);
    int sample_count = cutter->grid_size * SAMPLES_PER_BAND;
    float samples[LARGEST_GRID * SAMPLES_PER_BAND];
    for (int i = 0; i < sample_count; i++) {
        fv_box box = blockers[count * (uint64_t)i / (uint64_t)sample_count].box;
        float center = q_lane(q_scale(q_add(box.min, box.max), 0.5f), axis);
        int place = i;
        for (; place > 0 && samples[place - 1] > center; place--) {
            samples[place] = samples[place - 1];
        }
        samples[place] = center;
    }
    float *lines = (float *)fv_items_in(cutter, FV_LIST_LINES) + axis * cutter->grid_size;
    for (int i = 0; i < sample_count; i += SAMPLES_PER_BAND) {
        lines[i / SAMPLES_PER_BAND] = samples[i];
    }
}

fv_cell_range fv_cells_under(const fv_cutter *cutter, fv_box box) {
    const float *x_lines = fv_items_in(cutter, FV_LIST_LINES);
    const float *y_lines = x_lines + cutter->grid_size;
    fv_cell_range r = {0, 0, 0, 0};
    for (int left = cutter->grid_size; left > 1; left -= left / 2) {
        int step = left / 2;
        r.min_x += step * (x_lines[r.min_x + step] <= q_lane(box.min, 0));
        r.max_x += step * (x_lines[r.max_x + step] <= q_lane(box.max, 0));
        r.min_y += step * (y_lines[r.min_y + step] <= q_lane(box.min, 1));
        r.max_y += step * (y_lines[r.max_y + step] <= q_lane(box.max, 1));
    }
    return r;
}

// Sets the grid's size and lines, and each blocker's cells. Returns how many entries that makes.
static uint64_t lay_grid(fv_cutter *cutter) {
    fv_blocker *blockers = fv_items_in(cutter, FV_LIST_BLOCKERS);
    uint32_t count = fv_count_in(cutter, FV_LIST_BLOCKERS);
    cutter->grid_size = (int)fv_clamp(sqrt(count) / 3, 1, LARGEST_GRID);
    for (;; cutter->grid_size /= 2) {
        for (int axis = 0; axis < 2 && cutter->grid_size > 1; axis++) {
            draw_lines(cutter, axis);
        }
        uint64_t entries = 0;
        for (uint32_t i = 0; i < count; i++) {
            fv_cell_range r = blockers[i].cells = fv_cells_under(cutter, blockers[i].box);
            entries += (uint64_t)((r.max_x - r.min_x + 1) * (r.max_y - r.min_y + 1));
        }
        if (entries <= (uint64_t)count * CELLS_PER_BLOCKER) {
            return entries;
        }
    }
}

static inline void write_keys(const fv_cutter *cutter, uint32_t entry, const fv_blocker *b, int x,
                              int y) {
    const float keys[FV_KEY_COUNT] = {
        [FV_KEY_MIN_X] = q_lane(b->box.min, 0),
        [FV_KEY_MIN_Y] = q_lane(b->box.min, 1),
        [FV_KEY_MINUS_MAX_X] = -q_lane(b->box.max, 0),
        [FV_KEY_MINUS_MAX_Y] = -q_lane(b->box.max, 1),
        [FV_KEY_MINUS_MAX_Z] = -q_lane(b->box.max, 2),
        [FV_KEY_COLUMN] = (float)(x == b->cells.min_x ? -1 : x),
        [FV_KEY_ROW] = (float)(y == b->cells.min_y ? -1 : y),
    };
    for (size_t kind = 0; kind < FV_KEY_COUNT; kind++) {
        fv_keys(cutter, kind)[entry] = keys[kind];
    }
}

// Counts each blocker in its cells, or with `entries` takes it off that count and writes it there.
static void visit_cells(const fv_cutter *cutter, uint32_t *entries) {
    const fv_blocker *blockers = fv_items_in(cutter, FV_LIST_BLOCKERS);
    uint32_t *cells = fv_items_in(cutter, FV_LIST_CELLS);
    for (uint32_t i = 0; i < fv_count_in(cutter, FV_LIST_BLOCKERS); i++) {
        fv_cell_range r = blockers[i].cells;
        for (int y = r.min_y; y <= r.max_y; y++) {
            for (int x = r.min_x; x <= r.max_x; x++) {
                uint32_t *cell = &cells[y * cutter->grid_size + x];
                if (entries) {
                    entries[--*cell] = i;
                    write_keys(cutter, *cell, &blockers[i], x, y);
                } else {
                    ++*cell;
                }
            }
        }
    }
}

// Leaves each cell, and one past the last, with where its entries start.
static void fill_grid(const fv_cutter *cutter, size_t cell_count) {
    uint32_t *cells = fv_items_in(cutter, FV_LIST_CELLS);
    memset(cells, 0, (cell_count + 1) * sizeof *cells);
    visit_cells(cutter, NULL);
    for (size_t i = 1; i <= cell_count; i++) {
        cells[i] += cells[i - 1];
    }
    visit_cells(cutter, fv_items_in(cutter, FV_LIST_CELL_ENTRIES));
    for (size_t kind = 0; kind < FV_KEY_COUNT; kind++) {
        memset(fv_keys(cutter, kind) + fv_count_in(cutter, FV_LIST_CELL_ENTRIES), 0,
               3 * sizeof(float));
    }
}

bool fv_index_blockers(fv_cutter *cutter) {
    if (!fv_make_room(cutter, FV_LIST_BLOCKERS, fv_count_in(cutter, FV_LIST_FACES),
                      sizeof(fv_blocker)) ||
        !fv_make_room(cutter, FV_LIST_LINES, 2 * LARGEST_GRID, sizeof(float))) {
        return false;
    }
    make_blockers(cutter);
    uint64_t entries = lay_grid(cutter);
    size_t cells = (size_t)cutter->grid_size * (size_t)cutter->grid_size;
    if (!fv_make_room(cutter, FV_LIST_CELLS, cells + 1, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CELL_ENTRIES, entries, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CELL_KEYS, entries + 3, FV_KEY_COUNT * sizeof(float))) {
        return false;
    }
    cutter->lists[FV_LIST_CELL_ENTRIES].count = (uint32_t)entries;
    fill_grid(cutter, cells);
    return true;
}
