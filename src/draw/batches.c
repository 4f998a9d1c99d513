// Groups pieces into as few batches as leave the picture the same. A piece may join an earlier
// batch of its emitter if all that is drawn between them either lies elsewhere on the screen or,
// like itself, only adds light.
#include "draw/list.h"

#include "base/matrix.h"
#include "space/camera.h"

#include <string.h>

enum {
    MOST_SPANS = UINT16_MAX + 1,
    GRID_SIZE = 32,
};

// For each cell of a grid over the screen, the last batch that draws there.
typedef struct coverage {
    int any[GRID_SIZE][GRID_SIZE];
    int hiding[GRID_SIZE][GRID_SIZE]; // Of those that do more than add light.
    fv_vec3 origin;
    fv_vec3 rows[3]; // Of the matrix to clip space: x, y and w.
    double offsets[3];
} coverage;

typedef struct cells {
    int first[2];
    int last[2];
} cells;

// How far a box reaches along x, y and w of clip space.
typedef struct reach {
    double low[3];
    double high[3];
} reach;

static reach reach_of(const coverage *covered, fv_bounds bounds) {
    fv_vec3 middle = fv_subtract(fv_scale(fv_add(bounds.min, bounds.max), 0.5), covered->origin);
    fv_vec3 extent = fv_scale(fv_subtract(bounds.max, bounds.min), 0.5);
    reach found;
    for (int i = 0; i < 3; i++) {
        double center = fv_dot(covered->rows[i], middle) + covered->offsets[i];
        double radius = fv_dot(fv_absolute(covered->rows[i]), extent);
        found.low[i] = center - radius;
        found.high[i] = center + radius;
    }
    return found;
}

// A camera that culls nothing may not say where the screen is, so the grid spans the pieces.
static void fit_to_pieces(coverage *covered, const fv_full_list *list) {
    fv_bounds all = fv_bounds_empty();
    for (int i = 0; i < list->piece_count; i++) {
        all = fv_bounds_union(all, fv_piece_at(list, i)->bounds);
    }
    reach whole = reach_of(covered, all);
    for (int axis = 0; axis < 2 && whole.high[axis] > whole.low[axis]; axis++) {
        double factor = 2 * covered->offsets[2] / (whole.high[axis] - whole.low[axis]);
        double middle = (whole.low[axis] + whole.high[axis]) / 2;
        covered->rows[axis] = fv_scale(covered->rows[axis], factor);
        covered->offsets[axis] = (covered->offsets[axis] - middle) * factor;
    }
}

static void start_coverage(coverage *covered, const fv_full_list *list) {
    static const int rows[] = {0, 1, 3};
    const fv_camera *camera = &list->shown.camera;
    memset(covered, 0, sizeof *covered);
    covered->origin = camera->origin;
    for (int i = 0; i < 3; i++) {
        covered->rows[i] = (fv_vec3){fv_camera_clip_entry(camera, rows[i], 0),
                                     fv_camera_clip_entry(camera, rows[i], 1),
                                     fv_camera_clip_entry(camera, rows[i], 2)};
        covered->offsets[i] = fv_camera_clip_entry(camera, rows[i], 3);
    }
    if (!camera->cull && fv_length(covered->rows[2]) == 0) {
        fit_to_pieces(covered, list);
    }
}

// What is off the screen counts as on its edge.
static int cell_at(double across) {
    return (int)fv_clamp((across + 1) * (GRID_SIZE / 2.0), 0, GRID_SIZE - 1);
}

static cells cells_under(const coverage *covered, fv_bounds bounds) {
    reach box = reach_of(covered, bounds);
    double nearest = box.low[2];
    double furthest = box.high[2];
    cells under = {{0, 0}, {GRID_SIZE - 1, GRID_SIZE - 1}};
    // A box that reaches behind the eye can be anywhere on the screen.
    for (int axis = 0; axis < 2 && nearest > 0; axis++) {
        under.first[axis] = cell_at(box.low[axis] / (box.low[axis] < 0 ? nearest : furthest));
        under.last[axis] = cell_at(box.high[axis] / (box.high[axis] > 0 ? nearest : furthest));
    }
    return under;
}

static int last_batch_in(int grid[GRID_SIZE][GRID_SIZE], cells under) {
    int last = 0;
    for (int y = under.first[1]; y <= under.last[1]; y++) {
        for (int x = under.first[0]; x <= under.last[0]; x++) {
            last = grid[y][x] > last ? grid[y][x] : last;
        }
    }
    return last;
}

static void cover(int grid[GRID_SIZE][GRID_SIZE], cells under, int batch) {
    for (int y = under.first[1]; y <= under.last[1]; y++) {
        for (int x = under.first[0]; x <= under.last[0]; x++) {
            grid[y][x] = grid[y][x] > batch ? grid[y][x] : batch;
        }
    }
}

static bool only_adds_light(const fv_piece *piece) {
    const fv_material *material = &piece->emitter->material;
    return material->blend == FV_BLEND_ADDITIVE && material->distortion == 0;
}

// Instances of one effect may differ in where an emitter runs.
static uintptr_t batch_key(const fv_piece *piece) {
    return (uintptr_t)piece->emitter + piece->is_on_gpu;
}

// Makes the piece's batch a new one at the end. `latest` is its emitter's entry, or NULL.
static bool add_batch(fv_full_list *list, fv_piece *piece, fv_index_entry *latest) {
    size_t count = (size_t)list->shown.batch_count + 1;
    if (!fv_buffer_reserve(&list->batches, &list->allocator, count * sizeof(fv_batch)) ||
        !fv_buffer_reserve(&list->effects, &list->allocator, count * sizeof(void *)) ||
        (!latest && !fv_index_reserve(&list->latest_batches, &list->allocator))) {
        return false;
    }
    piece->batch = list->shown.batch_count++;
    fv_batch *batch = fv_batch_at(list, piece->batch);
    *batch = fv_batch_for(piece->emitter, list->shown.wanted_streams);
    batch->layer = piece->layer;
    batch->is_on_gpu = piece->is_on_gpu;
    ((fv_compiled **)list->effects.data)[piece->batch] =
        fv_compiled_retain(fv_record_at(list->world, piece->instance)->parts.compiled);
    if (latest) {
        latest->value = piece->batch;
    } else {
        fv_index_add(&list->latest_batches, batch_key(piece), piece->batch);
    }
    return true;
}

// Puts the piece in its emitter's last batch if that is `earliest` or later, or else in a new one.
static bool place_piece(fv_full_list *list, fv_piece *piece, int earliest) {
    fv_index_entry *latest = fv_index_find(&list->latest_batches, batch_key(piece), NULL);
    const fv_batch *open =
        latest && latest->value >= earliest ? fv_batch_at(list, latest->value) : NULL;
    if (open && open->layer == piece->layer && open->span_count < MOST_SPANS) {
        piece->batch = latest->value;
    } else if (!add_batch(list, piece, latest)) {
        return false;
    }
    piece->span = fv_batch_at(list, piece->batch)->span_count++;
    return true;
}

// With one emitter every piece joins the last batch, and with one instance none can.
static bool has_choices(const fv_full_list *list) {
    const fv_piece *pieces = list->pieces.data;
    bool has_others = false;
    for (int i = 1; i < list->piece_count && !has_others; i++) {
        has_others = batch_key(&pieces[i]) != batch_key(&pieces[0]);
    }
    return has_others && pieces[0].instance != pieces[list->piece_count - 1].instance;
}

static bool group_by_coverage(fv_full_list *list) {
    const uint32_t *order = list->order;
    coverage covered;
    start_coverage(&covered, list);
    const fv_piece *previous = NULL;
    for (int i = 0; i < list->piece_count; i++) {
        fv_piece *piece = fv_piece_at(list, (int)order[i]);
        cells under = cells_under(&covered, piece->bounds);
        int earliest = last_batch_in(only_adds_light(piece) ? covered.hiding : covered.any, under);
        if (previous && previous->instance == piece->instance && previous->batch > earliest) {
            earliest = previous->batch;
        }
        if (!place_piece(list, piece, earliest)) {
            return false;
        }
        cover(covered.any, under, piece->batch);
        if (!only_adds_light(piece)) {
            cover(covered.hiding, under, piece->batch);
        }
        previous = piece;
    }
    return true;
}

bool fv_group_pieces(fv_full_list *list) {
    fv_index_clear(&list->latest_batches);
    if (has_choices(list)) {
        return group_by_coverage(list);
    }
    const uint32_t *order = list->order;
    for (int i = 0; i < list->piece_count; i++) {
        if (!place_piece(list, fv_piece_at(list, (int)order[i]), 0)) {
            return false;
        }
    }
    return true;
}
