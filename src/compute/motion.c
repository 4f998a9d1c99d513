// Writes what acts on a pool: its forces and colliders, and those of the fields that it can reach.
#include "compute/gpu.h"

#include "kernels/drift.h"
#include "kernels/pattern.h"
#include "particles/place_forces.h"

typedef struct writing {
    fv_words *words;
    const fv_compiled_emitter *emitter;
    fv_vec3 anchor; // From the frame's origin, in the root's axes.
    fv_vec3 anchor_in_root;
} writing;

static uint32_t add_zone(const writing *w, const fv_placed_force *force) {
    const fv_zone_def *zone = &force->op->def->zone;
    uint32_t at = fv_add_words(w->words, FV_AREA_SIZE);
    fv_set_axes(w->words, at + FV_AREA_AXES, &force->to_zone);
    fv_set_word(w->words, at + FV_AREA_IS_BOX, zone->type == FV_ZONE_BOX);
    fv_set_number(w->words, at + FV_AREA_FADE, zone->fade);
    return at;
}

static uint32_t add_pattern(const writing *w, const fv_placed_force *force) {
    fv_words *words = w->words;
    uint32_t count = (uint32_t)force->op->def->octaves;
    fv_pattern pattern;
    fv_find_pattern(force, w->anchor, &pattern);
    uint32_t at = fv_add_words(words, FV_PATTERN_OCTAVES + count * FV_OCTAVE_SIZE);
    fv_set_axes(words, at + FV_PATTERN_LATTICE, &fv_to_lattice);
    fv_set_axes(words, at + FV_PATTERN_BACK, &pattern.back);
    fv_set_vector(words, at + FV_PATTERN_SCROLL, pattern.scroll);
    fv_set_word(words, at + FV_PATTERN_COUNT, count);
    for (uint32_t n = 0; n < count; n++) {
        uint32_t octave = at + FV_PATTERN_OCTAVES + n * FV_OCTAVE_SIZE;
        fv_set_vector(words, octave + FV_OCTAVE_START, pattern.octaves[n].start);
        fv_set_number(words, octave + FV_OCTAVE_FREQUENCY, pattern.octaves[n].frequency);
        fv_set_number(words, octave + FV_OCTAVE_WEIGHT, pattern.octaves[n].weight);
        fv_set_word(words, octave + FV_OCTAVE_SALT, pattern.octaves[n].salt);
    }
    return at;
}

static uint32_t add_grid(const writing *w, const fv_placed_force *force) {
    fv_words *words = w->words;
    const fv_force_op *op = force->op;
    uint32_t vectors = fv_recall_words(words, op->grid);
    if (vectors == 0) {
        // The last vector is read with the one that would follow it.
        size_t count = 3 * ((size_t)op->def->vector_count + 1);
        vectors = fv_note_words(words, op->grid, fv_copy_words(words, op->grid, count));
    }
    uint32_t at = fv_add_words(words, FV_GRID_SIZE);
    fv_set_axes(words, at + FV_GRID_AXES, &force->axes);
    fv_set_vector(words, at + FV_GRID_SAMPLES, op->def->samples);
    fv_set_word(words, at + FV_GRID_VECTORS, vectors);
    return at;
}

static uint32_t flags_of(const fv_placed_force *force) {
    const fv_force_def *def = force->op->def;
    return (force->is_foreign ? FV_IS_FOREIGN : 0) | (force->op->is_carrying ? FV_IS_CARRYING : 0) |
           (def->has_axis ? FV_HAS_AXIS : 0) | (def->by_size ? FV_IS_BY_SIZE : 0) |
           (def->turns_velocity ? FV_TURNS_VELOCITY : 0) |
           (def->has_radius && !force->is_foreign ? FV_HOLDS_RADIUS : 0);
}

static uint32_t add_force(const writing *w, const fv_placed_force *force) {
    fv_words *words = w->words;
    const fv_force_op *op = force->op;
    uint32_t at = fv_add_words(words, FV_PUSH_SIZE);
    fv_set_word(words, at + FV_PUSH_TYPE, op->type);
    fv_set_word(words, at + FV_PUSH_FLAGS, flags_of(force));
    fv_set_vector(words, at + FV_PUSH_VECTOR, force->vector);
    fv_set_vector(words, at + FV_PUSH_CENTER, fv_subtract(force->center, w->anchor));
    fv_set_vector(words, at + FV_PUSH_CENTER_VELOCITY, force->center_velocity);
    fv_set_number(words, at + FV_PUSH_EASE, op->def->ease);
    if (force->is_foreign) {
        fv_set_number(words, at + FV_PUSH_AMOUNT, force->amount);
        fv_set_number(words, at + FV_PUSH_SCALE, force->scale);
    } else {
        fv_set_word(words, at + FV_PUSH_INDEX, (uint32_t)(op - w->emitter->forces));
    }
    if (op->def->zone.type != FV_ZONE_EVERYWHERE) {
        fv_set_word(words, at + FV_PUSH_ZONE, add_zone(w, force));
    }
    if (op->type == FV_FORCE_TURBULENCE) {
        fv_set_word(words, at + FV_PUSH_DETAILS, add_pattern(w, force));
    } else if (op->type == FV_FORCE_VECTOR_FIELD) {
        fv_set_word(words, at + FV_PUSH_DETAILS, add_grid(w, force));
    }
    return at;
}

// Brakes come last, one type after another. The shader reads one word past the end of a list.
static uint32_t add_forces(const writing *w, const fv_placed_forces *placed) {
    uint32_t list = fv_add_words(w->words, (size_t)placed->count + 2);
    uint32_t count = 0;
    for (fv_force_type stage = FV_FORCE_FOLLOW; stage <= FV_FORCE_LIMIT; stage++) {
        for (int i = 0; i < placed->count; i++) {
            fv_force_type type = placed->each[i].op->type;
            if ((type < FV_FORCE_FOLLOW ? FV_FORCE_FOLLOW : type) == stage) {
                count++;
                fv_set_word(w->words, list + count, add_force(w, &placed->each[i]));
            }
        }
    }
    fv_set_word(w->words, list, count);
    return list;
}

static uint32_t add_colliders(const writing *w, const fv_placed_forces *placed) {
    fv_words *words = w->words;
    uint32_t list = fv_add_words(words, (size_t)placed->collider_count + 2);
    fv_set_word(words, list, (uint32_t)placed->collider_count);
    for (int i = 0; i < placed->collider_count; i++) {
        const fv_collider *collider = &placed->colliders[i];
        fv_matrix axes = {collider->axes[0], collider->axes[1], collider->axes[2], {0, 0, 0}};
        uint32_t at = fv_add_words(words, FV_SOLID_SIZE);
        fv_set_word(words, list + 1 + (uint32_t)i, at);
        fv_set_word(words, at + FV_SOLID_TYPE, collider->type);
        fv_set_vector(words, at + FV_SOLID_CENTER, fv_subtract(collider->center, w->anchor));
        fv_set_axes(words, at + FV_SOLID_AXES, &axes);
        fv_set_vector(words, at + FV_SOLID_HALF_SIZE, collider->half_size);
        fv_set_number(words, at + FV_SOLID_RADIUS, collider->radius);
        fv_set_number(words, at + FV_SOLID_LENGTH, collider->length);
        if (collider->is_moving) {
            fv_matrix drifts =
                fv_drifts_of_collider(collider, w->anchor_in_root, placed->steps_per_second);
            fv_set_word(words, at + FV_SURFACE_DRIFTS, fv_add_matrix(words, &drifts));
        }
    }
    return list;
}

// To the fields, the pool is one chunk that fills its bounds.
static void feel_fields(const fv_surroundings *around, const fv_run *run, const fv_store *store) {
    const fv_remote *remote = around->pool->chunks.remote;
    const fv_gpu_pool *pool = fv_gpu_pool_of(&around->pool->chunks);
    fv_bounds origins = pool->most_alive > 0 ? remote->origins
                                             : (fv_bounds){pool->inbox_origin, pool->inbox_origin};
    fv_vec3 size = fv_subtract(origins.max, origins.min);
    float reach = (float)fv_min(remote->flight, FV_MAX_COORDINATE);
    fv_chunk all = {
        .block = {.min = {-reach, -reach, -reach},
                  .max = {(float)size.x + reach, (float)size.y + reach, (float)size.z + reach},
                  .anchor = origins.min},
        .largest = (float)remote->largest};
    fv_feel_fields(store, run, fv_stepping_for(run, around->duration, false), &all);
}

static uint32_t add_steady_motion(fv_words *words, const fv_steady_forces *steady) {
    uint32_t at = fv_add_words(words, FV_MOTION_STEADY_SIZE);
    for (uint32_t axis = 0; axis < 3; axis++) {
        fv_set_number(words, at + FV_MOTION_ACCELERATION + axis, steady->acceleration[axis]);
    }
    fv_set_number(words, at + FV_MOTION_DRAG, steady->drag);
    return at;
}

uint32_t fv_write_motion(fv_surroundings *around, fv_run *run, fv_store *store) {
    const fv_gpu_pool *pool = fv_gpu_pool_of(&around->pool->chunks);
    fv_words *words = &pool->gpu->words;
    if (!fv_may_vary(run->emitter)) {
        return add_steady_motion(words, &around->pool->steady);
    }
    if (!around->is_placed) {
        fv_place_surroundings(around, run);
    }
    if (run->surroundings) {
        feel_fields(around, run, store);
    }
    const fv_placed_forces *placed = around->forces;
    fv_count_pushes(around->pool, run, placed);
    fv_vec3 anchor = fv_map_vector(&run->frame->matrix, pool->anchor);
    writing w = {words, run->emitter, anchor, fv_add(run->frame->matrix.position, anchor)};
    uint32_t at = fv_add_words(words, FV_MOTION_SIZE);
    fv_set_vector(words, at + FV_MOTION_ACCELERATION, placed->acceleration);
    fv_set_number(words, at + FV_MOTION_DRAG, placed->drag);
    fv_set_vector(words, at + FV_MOTION_NORMAL, placed->normal);
    fv_set_word(words, at + FV_MOTION_NEEDS_SUBSTEPS, placed->traits.needs_substeps);
    fv_set_word(words, at + FV_MOTION_HAS_ORBIT, placed->traits.has_orbit);
    fv_set_word(words, at + FV_MOTION_FORCES, add_forces(&w, placed));
    fv_set_word(words, at + FV_MOTION_COLLIDERS, add_colliders(&w, placed));

    const fv_collision_def *collision = &run->emitter->def->collision;
    if (collision->receivers || collision->depth) {
        fv_set_word(words, at + FV_MOTION_TERRAINS,
                    fv_write_terrains(pool->gpu, collision, placed, w.anchor_in_root));
    }
    if (collision->depth) {
        fv_set_word(words, at + FV_MOTION_DEPTH,
                    fv_write_depth_camera(pool->gpu, placed, w.anchor_in_root));
    }
    return at;
}
