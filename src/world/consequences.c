#include "world/consequences.h"

#include "base/matrix.h"

static fv_matrix inverse_of_axes(fv_matrix matrix) {
    matrix.position = (fv_vec3){0, 0, 0};
    return fv_matrix_inverse(&matrix);
}

fv_frame_motion fv_motion_of_frame(const fv_world *world, fv_moment moment, int emitter) {
    fv_placement placement = fv_context_of(world, moment.instance, emitter).placement;
    fv_frame_motion frame = {.moment = moment};
    frame.has_moved = placement.frame_before != &placement.frame->matrix &&
                      moment.start < moment.instance->clock.now &&
                      fv_matrix_has_inverse(placement.frame_before);
    frame.poses[1] = placement.frame->matrix;
    frame.poses[0] = frame.has_moved ? *placement.frame_before : frame.poses[1];
    frame.inverses[1] = inverse_of_axes(frame.poses[1]);
    frame.inverses[0] = frame.has_moved ? inverse_of_axes(frame.poses[0]) : frame.inverses[1];
    return frame;
}

// A prewarm happens where the step begins, and the kernels measure from there.
static bool is_in_prewarm(fv_moment moment, fv_ticks time) {
    return time < moment.start;
}

fv_vec3 fv_place_in_frame(const fv_frame_motion *frame, const fv_occurrence *occurrence) {
    int pose = is_in_prewarm(frame->moment, occurrence->time) ? 0 : 1;
    return fv_map_vector(&frame->inverses[pose], occurrence->position);
}

static fv_vec3 blend_at(const fv_frame_motion *frame, fv_vec3 first, fv_vec3 last, fv_ticks time) {
    double length = (double)(frame->moment.instance->clock.now - frame->moment.start);
    double progress = fv_clamp((double)(time - frame->moment.start) / length, 0, 1);
    return fv_add(first, fv_scale(fv_subtract(last, first), progress));
}

fv_vec3 fv_to_root_at(const fv_frame_motion *frame, fv_vec3 point, fv_ticks time) {
    fv_vec3 last = fv_map_point(&frame->poses[1], point);
    return frame->has_moved ? blend_at(frame, fv_map_point(&frame->poses[0], point), last, time)
                            : last;
}

static fv_vec3 from_root(const fv_frame_motion *frame, int pose, fv_vec3 point) {
    return fv_map_vector(&frame->inverses[pose], fv_subtract(point, frame->poses[pose].position));
}

fv_vec3 fv_from_root_at(const fv_frame_motion *frame, fv_vec3 point, fv_ticks time) {
    fv_vec3 last = from_root(frame, 1, point);
    return frame->has_moved ? blend_at(frame, from_root(frame, 0, point), last, time) : last;
}

float fv_chance(const fv_world *world, const fv_run *run, uint32_t purpose, uint32_t key) {
    fv_number_op pick = {.mode = FV_NUMBER_RANGE, .max = 1, .purpose = purpose};
    return world->store.kernels->sample(run, &pick, key, 0);
}

static void act_on_occurrences(fv_world *world, fv_moment moment, int index) {
    const fv_compiled_emitter *emitter = &moment.instance->parts.compiled->emitters[index];
    const fv_scene *scene = &moment.pending->store->scene;
    fv_frame_motion frame = fv_motion_of_frame(world, moment, index);
    for (int i = 0; i < scene->occurrence_count; i++) {
        const fv_occurrence *occurrence = (const fv_occurrence *)scene->occurrences.data + i;
        if (moment.pending->is_silent || is_in_prewarm(moment, occurrence->time)) {
            continue;
        }
        if (emitter->tells[occurrence->trigger]) {
            fv_note_event(world, &frame, index, occurrence);
        }
        if (occurrence->trigger == FV_ON_COLLISION && emitter->collision.decal >= 0) {
            fv_note_impact(world, &frame, index, occurrence);
        }
    }
    fv_ask_children(world, &frame, index);
}

void fv_follow_up(fv_world *world, fv_moment moment, int emitter) {
    fv_scene *scene = &moment.pending->store->scene;
    if (moment.pending->request_count > 0) {
        fv_answer_requests(world, moment, emitter);
    }
    if (scene->occurrence_count > 0) {
        // In a frame with no inverse, nothing is anywhere.
        if (fv_context_of(world, moment.instance, emitter).placement.frame->has_inverse) {
            act_on_occurrences(world, moment, emitter);
        }
        scene->occurrence_count = 0;
    }
}

void fv_follow_up_emit(fv_world *world, fv_instance_record *instance, int emitter) {
    fv_moment moment = {instance, instance->clock.now, &world->consequences};
    fv_follow_up(world, moment, emitter);
    for (int i = 0; world->consequences.request_count > 0 && i < fv_emitter_count(instance); i++) {
        fv_follow_up(world, moment, instance->parts.compiled->step_order[i]);
    }
    world->consequences.request_count = 0;
    fv_stamp_impacts(world);
}

void fv_free_consequences(fv_consequences *pending, const fv_allocator *allocator) {
    fv_buffer_free(&pending->requests, allocator);
    fv_buffer_free(&pending->events, allocator);
    fv_buffer_free(&pending->stamps, allocator);
    fv_ranker_free(&pending->ranker, allocator);
}
