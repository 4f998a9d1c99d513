// Births that the game asks for, outside a step.
#include "world/consequences.h"

#include "base/matrix.h"
#include "particles/strands.h"
#include "world/budget.h"
#include "world/gpu.h"

#include <favilla/control.h>

#include <string.h>

// The place in its cycle that an emit gives the emitter's curves. The schedule runs only from the
// step after a play, and while the instance emits.
static float phase_for_emit(const fv_instance_record *instance, int emitter) {
    if (!instance->is_emitting || instance->is_starting) {
        return 0;
    }
    return fv_schedule_phase(&instance->parts.emitters[emitter].pool.schedule,
                             &instance->parts.compiled->emitters[emitter], instance->clock.now);
}

static void begin_emit(fv_world *world, fv_instance_record *instance) {
    fv_store_begin_step(&world->store);
    fv_wake_for_a_lifetime(world, instance);
}

// Returns whether there was memory for all of it.
static bool finish_emit(fv_world *world, fv_instance_record *instance) {
    fv_settle_gpu(world, instance);
    instance->is_finished &= fv_count_alive(instance) == 0;
    return fv_gpu_kept_up(world) &&
           (!fv_store_lacked_memory(&world->store) || fv_fail_memory(&world->error));
}

bool fv_instance_emit(fv_world *world, fv_instance instance, const char *emitter, int count) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    if (!record || !fv_check_range(world, "a count", count, 0, FV_MAX_NUMBER)) {
        return false;
    }
    int first = emitter ? fv_find_emitter(world, record, emitter) : 0;
    if (first < 0) {
        return false;
    }
    begin_emit(world, record);
    for (int i = first; i < (emitter ? first + 1 : fv_emitter_count(record)); i++) {
        bool is_meant = emitter || !fv_is_only_a_child(&record->parts.compiled->emitters[i]);
        if (is_meant && fv_update_frame(world, record, i)) {
            fv_pool_context context = fv_context_of(world, record, i);
            fv_pool_emit(&record->parts.emitters[i].pool, &world->store, &context, count,
                         phase_for_emit(record, i));
            fv_follow_up_emit(world, record, i);
        }
    }
    return finish_emit(world, record);
}

static bool check_vectors(fv_world *world, const char *what, const fv_vec3 *vectors, int count,
                          double most) {
    for (int i = 0; vectors && i < count; i++) {
        fv_vec3 size = fv_absolute(vectors[i]);
        if (!(size.x <= most && size.y <= most && size.z <= most)) {
            return fv_fail(&world->error, FV_ERROR_INVALID, "%s[%d] is NaN or too large", what, i);
        }
    }
    return true;
}

static bool check_looks(fv_world *world, const fv_emit_def *def, int i) {
    fv_rgba color = def->colors ? def->colors[i] : (fv_rgba){0};
    double parts[] = {color.r, color.g, color.b, color.a};
    for (int n = 0; n < FV_COUNT_OF(parts); n++) {
        if (!fv_check_range(world, "a part of a colour", parts[n], 0, FV_MAX_NUMBER)) {
            return false;
        }
    }
    return (!def->sizes || fv_check_range(world, "a size", def->sizes[i], 0, FV_MAX_NUMBER)) &&
           (!def->rotations ||
            fv_check_range(world, "a rotation", def->rotations[i], -FV_MAX_NUMBER, FV_MAX_NUMBER));
}

static bool check_emit_def(fv_world *world, const fv_emit_def *def) {
    if (!fv_is_given(def, "definition", &world->error) ||
        !fv_check_range(world, "a count", def->count, 0, FV_MAX_NUMBER)) {
        return false;
    }
    for (int i = 0; (def->colors || def->sizes || def->rotations) && i < def->count; i++) {
        if (!check_looks(world, def, i)) {
            return false;
        }
    }
    return check_vectors(world, "positions", def->positions, def->count, FV_MAX_COORDINATE) &&
           check_vectors(world, "directions", def->directions, def->count, FV_MAX_COORDINATE) &&
           check_vectors(world, "velocities", def->velocities, def->count, FV_MAX_NUMBER);
}

// `usual` has what the definition leaves out.
static fv_birth_request request_for(const fv_emit_def *def, int i, const fv_frame_motion *frame,
                                    fv_birth_request usual) {
    fv_birth_request request = usual;
    if (def->positions) {
        request.position = fv_from_root_at(frame, def->positions[i], usual.time);
    }
    if (def->velocities) {
        request.velocity = fv_map_vector(&frame->inverses[1], def->velocities[i]);
    }
    if (def->colors) {
        fv_rgba c = def->colors[i];
        memcpy(request.color, (float[]){(float)c.r, (float)c.g, (float)c.b, (float)c.a},
               sizeof request.color);
    }
    request.direction = def->directions ? def->directions[i] : usual.direction;
    request.size = def->sizes ? def->sizes[i] : 1;
    request.rotation = def->rotations ? def->rotations[i] : 0;
    return request;
}

static void emit_given(fv_world *world, fv_instance_record *instance, int emitter,
                       const fv_emit_def *def) {
    fv_pool_context context = fv_context_of(world, instance, emitter);
    fv_moment moment = {instance, context.now, &world->consequences};
    fv_frame_motion frame = fv_motion_of_frame(world, moment, emitter);
    fv_birth_request usual = {
        .count = 1,
        .time = context.now,
        .position =
            fv_from_root_at(&frame, context.placement.instance->matrix.position, context.now),
        .phase = phase_for_emit(instance, emitter),
        .color = {1, 1, 1, 1},
        .parent = instance->parts.emitters[emitter].pool.next_id,
        .source = fv_source_of_emit(def->count),
    };
    fv_birth_request items[FV_TILE_SIZE];
    fv_birth_requests requests = {.items = items};
    requests.changes = (def->colors ? FV_STORED_RGBA : 0) |
                       (def->sizes ? fv_start_values(FV_START_SIZE, 1) : 0) |
                       (def->rotations ? fv_start_values(FV_START_ROTATION, 1) : 0);
    for (int first = 0; first < def->count && !world->store.ran_out_of_memory;
         first += FV_TILE_SIZE) {
        requests.count = def->count - first < FV_TILE_SIZE ? def->count - first : FV_TILE_SIZE;
        for (int i = 0; i < requests.count; i++) {
            items[i] = request_for(def, first + i, &frame, usual);
        }
        fv_pool_answer(&instance->parts.emitters[emitter].pool, &world->store, &context, 0,
                       &requests);
    }
    fv_follow_up_emit(world, instance, emitter);
}

bool fv_instance_emit_at(fv_world *world, fv_instance instance, const char *emitter,
                         const fv_emit_def *def, fv_id_range *born) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    int index = record ? fv_find_emitter(world, record, emitter) : -1;
    if (index < 0 || !check_emit_def(world, def)) {
        return false;
    }
    const fv_pool *pool = &record->parts.emitters[index].pool;
    begin_emit(world, record);
    uint32_t first_id = pool->next_id;
    if (fv_update_frame(world, record, index)) {
        emit_given(world, record, index, def);
    }
    if (born) {
        *born = (fv_id_range){first_id, (int)(pool->next_id - first_id)};
    }
    return finish_emit(world, record);
}
