// What particles on the GPU can hit of the world: its heightfields, and the host's depth buffer.
#include "compute/gpu.h"

#include "base/hash.h"
#include "kernels/drift.h"
#include "space/camera.h"

static fv_terrain *terrain_at(const fv_scenery *scenery, int index) {
    return (fv_terrain *)scenery->terrains.data + index;
}

static void add_terrain(fv_gpu *gpu, const fv_part *part, const fv_heights *grid, uint32_t mask) {
    fv_scenery *scenery = &gpu->scenery;
    fv_matrix cells = part->pose.matrix;
    cells.x = fv_scale(cells.x, grid->step_x);
    cells.z = fv_scale(cells.z, grid->step_z);
    size_t size = ((size_t)scenery->terrain_count + 1) * sizeof(fv_terrain);
    if (fv_matrix_has_inverse(&cells) &&
        fv_store_reserve(&gpu->world->store, &scenery->terrains, size)) {
        // It keeps the place of its heights, which is still right if nothing has changed.
        fv_terrain *terrain = terrain_at(scenery, scenery->terrain_count++);
        terrain->cells = cells;
        terrain->grid = *grid;
        terrain->is_moving = part->is_moving;
        terrain->motion = part->motion;
        terrain->mask = mask;
    }
}

// A bit for each cell, after the heights.
static void copy_holes(fv_words *words, const fv_heights *grid) {
    const uint8_t *holes = grid->holes;
    uint32_t cells = holes ? (uint32_t)(grid->columns - 1) * (uint32_t)(grid->rows - 1) : 0;
    uint32_t at = fv_add_words(words, (cells + 31) / 32);
    for (uint32_t cell = 0; cell < cells; cell++) {
        uint32_t bit = holes[cell] ? 1U << (cell % 32) : 0;
        fv_set_word(words, at + cell / 32, fv_word_at(words, at + cell / 32) | bit);
    }
}

static void copy_heights(fv_gpu *gpu) {
    fv_scenery *scenery = &gpu->scenery;
    // Jobs that have not been taken still point at the old ones.
    if (gpu->job_count == 0 || scenery->heights.lacks_memory) {
        fv_clear_words(&scenery->heights);
    }
    fv_index_clear(&scenery->heights.known);
    fv_add_words(&scenery->heights, 1);
    for (int i = 0; i < scenery->terrain_count; i++) {
        fv_terrain *terrain = terrain_at(scenery, i);
        const fv_heights *grid = &terrain->grid;
        uint32_t samples = (uint32_t)grid->columns * (uint32_t)grid->rows;
        terrain->heights = fv_recall_words(&scenery->heights, grid->samples);
        if (terrain->heights == 0) {
            terrain->heights = fv_copy_words(&scenery->heights, grid->samples, samples);
            fv_note_words(&scenery->heights, grid->samples, terrain->heights);
            copy_holes(&scenery->heights, grid);
        }
        terrain->holes = grid->holes ? terrain->heights + samples : 0;
    }
    scenery->is_unsent = true;
}

// False if they cannot be had.
static bool check_heights(fv_gpu *gpu) {
    const fv_words *heights = &gpu->scenery.heights;
    if (heights->count > gpu->most_words / 2) {
        return fv_fail(&gpu->failure, FV_ERROR_LIMIT,
                       "the heightfields take more than half of the GPU's largest buffer, so "
                       "particles there pass through them");
    }
    return !heights->lacks_memory || fv_fail_memory(&gpu->failure);
}

void fv_survey_scenery(fv_gpu *gpu, bool with_heights) {
    const fv_receivers *receivers = &gpu->world->decals.receivers;
    fv_scenery *scenery = &gpu->scenery;
    uint64_t stamp = FV_HASH_START;
    uint32_t known = scenery->mesh_mask;
    scenery->mesh_mask = 0;
    scenery->terrain_count = 0;
    scenery->part_count = receivers->parts.count;
    for (int index = 1; index <= receivers->parts.last; index++) {
        const fv_part *part = fv_part_at(receivers, index);
        if (!fv_table_has(&receivers->parts, index)) {
            continue;
        }
        fv_heights grid = fv_heights_of(part->geometry);
        uint32_t mask = fv_receiver_at(receivers, part->receiver)->mask;
        if (grid.columns == 0) {
            scenery->mesh_mask |= mask;
        } else if (with_heights) {
            add_terrain(gpu, part, &grid, mask);
            uint64_t marks[] = {(uint64_t)index, part->slot.generation, (uintptr_t)grid.samples,
                                grid.version, (uint64_t)scenery->terrain_count};
            stamp = fv_hash_bytes(stamp, marks, sizeof marks);
        }
    }
    scenery->has_new_meshes |= (scenery->mesh_mask & ~known) != 0;
    if (with_heights && (stamp != scenery->stamp || scenery->heights.lacks_memory)) {
        copy_heights(gpu);
    }
    scenery->stamp = stamp;
    if (with_heights && !check_heights(gpu)) {
        scenery->terrain_count = 0;
        scenery->stamp = 0;
        fv_clear_words(&scenery->heights);
        gpu->words.lacks_memory |= gpu->job_count > 0;
    }
}

// For a surface with this motion of its own, which may be NULL. 0 if it is still.
static uint32_t add_drifts(fv_words *words, const fv_matrix *own, const fv_placed_forces *placed,
                           fv_vec3 anchor) {
    fv_matrix room;
    const fv_matrix *motion =
        fv_motion_past_frame(own, placed->frame_moves ? &placed->frame_motion : NULL, &room);
    if (!motion) {
        return 0;
    }
    fv_matrix drifts = fv_drifts_of(motion, NULL, anchor, placed->steps_per_second);
    return fv_add_matrix(words, &drifts);
}

uint32_t fv_write_terrains(fv_gpu *gpu, const fv_collision_def *def, const fv_placed_forces *placed,
                           fv_vec3 anchor) {
    const fv_scenery *scenery = &gpu->scenery;
    fv_words *words = &gpu->words;
    uint32_t list = fv_add_words(words, (size_t)scenery->terrain_count + 1);
    uint32_t count = 0;
    fv_matrix from = fv_matrix_identity();
    from.position = anchor;
    for (int i = 0; def->receivers && i < scenery->terrain_count; i++) {
        const fv_terrain *terrain = terrain_at(scenery, i);
        if ((terrain->mask & (uint32_t)def->mask) == 0) {
            continue;
        }
        fv_matrix to_cells = fv_matrix_relative(&terrain->cells, &from);
        uint32_t at = fv_add_words(words, FV_TERRAIN_SIZE);
        bool moves = terrain->is_moving && !gpu->world->nodes.hides_paths;
        fv_set_word(words, at + FV_SURFACE_DRIFTS,
                    add_drifts(words, moves ? &terrain->motion : NULL, placed, anchor));
        fv_set_matrix(words, at + FV_TERRAIN_TO_CELLS, &to_cells);
        fv_set_word(words, at + FV_TERRAIN_COLUMNS, (uint32_t)terrain->grid.columns);
        fv_set_word(words, at + FV_TERRAIN_ROWS, (uint32_t)terrain->grid.rows);
        fv_set_word(words, at + FV_TERRAIN_DIAGONAL, terrain->grid.diagonal);
        fv_set_word(words, at + FV_TERRAIN_HEIGHTS, terrain->heights);
        fv_set_word(words, at + FV_TERRAIN_HOLES, terrain->holes);
        count++;
        fv_set_word(words, list + count, at);
    }
    fv_set_word(words, list, count);
    return list;
}

uint32_t fv_write_depth_camera(fv_gpu *gpu, const fv_placed_forces *placed, fv_vec3 anchor) {
    const fv_camera *camera = &gpu->scenery.depth_camera;
    fv_words *words = &gpu->words;
    if (!gpu->scenery.has_depth) {
        return 0;
    }
    uint32_t at = fv_add_words(words, FV_EYE_SIZE);
    fv_set_word(words, at + FV_SURFACE_DRIFTS, add_drifts(words, NULL, placed, anchor));
    for (int entry = 0; entry < 16; entry++) {
        fv_set_number(words, at + FV_EYE_TO_CLIP + (uint32_t)entry,
                      fv_camera_clip_entry(camera, entry % 4, entry / 4));
    }
    fv_set_vector(words, at + FV_EYE_OFFSET, fv_subtract(anchor, camera->origin));
    fv_set_vector(words, at + FV_EYE_BACKWARD,
                  fv_normalize((fv_vec3){camera->view[2], camera->view[6], camera->view[10]}));
    fv_set_word(words, at + FV_EYE_IS_CENTERED, camera->depth_range == FV_DEPTH_MINUS_ONE_TO_ONE);
    return at;
}
