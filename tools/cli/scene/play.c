// Runs a stage's timeline.
#include "fields.h"
#include "stage.h"

#include <math.h>

static fv_instance_info state_of(const scene_stage *stage, const stage_actor *actor) {
    fv_instance_info state = {0};
    fv_instance_get_info(stage->world, actor->instance, &state);
    return state;
}

static bool begin_move(scene_stage *stage, stage_actor *actor, const scene_entry *move) {
    scene_entry shifted = *move;
    shifted.target = shifted_pose(move->target, actor->offset);
    stage->has_moves = true;
    motion_enter_step(&actor->motion, stage->time);
    return motion_begin(&actor->motion, &shifted);
}

// Lifts any pause. Unless that leaves something to go on with, it starts from the beginning.
static bool play(scene_stage *stage, stage_actor *actor) {
    fv_instance_info state = state_of(stage, actor);
    bool resumes = state.paused && !actor->is_stopped && (state.emitting || state.alive > 0);
    actor->is_stopped = false;
    return fv_instance_set_paused(stage->world, actor->instance, false) &&
           (resumes || fv_instance_play(stage->world, actor->instance));
}

static bool destroy(scene_stage *stage, stage_actor *cast, stage_actor *actor) {
    switch (actor->thing->kind) {
    case THING_INSTANCE:
        return fv_instance_destroy(stage->world, actor->instance);
    case THING_MODEL:
        return stage_destroy_model(stage, cast, actor);
    default:
        return fv_node_destroy(stage->world, actor->node);
    }
}

// For what is done to a thing, but for `set`. On failure, fv_world_error says why.
static bool act(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                const scene_entry *entry) {
    fv_world *world = stage->world;
    fv_instance instance = actor->instance;
    switch (entry->action) {
    case ACTION_MOVE:
        return begin_move(stage, actor, entry);
    case ACTION_EMIT:
        return fv_instance_emit(world, instance, entry->emitter, entry->count);
    case ACTION_STOP:
        actor->is_stopped = true;
        return entry->clear ? fv_instance_stop_and_clear(world, instance)
                            : fv_instance_stop(world, instance);
    case ACTION_PAUSE:
        return fv_instance_set_paused(world, instance, true);
    case ACTION_PLAY:
        return play(stage, actor);
    case ACTION_SEEK:
        return fv_instance_seek(world, instance, entry->to, stage->seek_step);
    default:
        return destroy(stage, cast, actor);
    }
}

static bool start_clip(scene_stage *stage, stage_actor *cast, stage_actor *actor,
                       const scene_entry *entry, fv_error *error) {
    actor->shown->clip = entry->clip;
    actor->clip_start = entry->time;
    return stage_pose_model(stage, cast, actor, error);
}

static bool apply_to_thing(scene_stage *stage, stage_actor *cast, const scene_entry *entry,
                           fv_error *error) {
    stage_actor *actor = &cast[entry->thing];
    const char *key = action_name(entry->action);
    if (!stage_check_alive(stage, cast, entry->thing, key, error)) {
        return false;
    }
    if (entry->action != ACTION_SET) {
        return act(stage, cast, actor, entry) || stage_fail(stage, key, error);
    }
    // The edit comes first, since it may add the palette or parameter that is then set.
    return (!entry->path || stage_edit_effect(stage, actor, entry, error)) &&
           (!entry->has_clip || start_clip(stage, cast, actor, entry, error)) &&
           stage_apply_settings(stage, cast, actor, &entry->settings, error);
}

static bool apply_to_copy(scene_stage *stage, int copy, const scene_entry *entry, fv_error *error) {
    if (entry->action == ACTION_DECAL) {
        return stage_launch_decal(stage, copy, entry, error);
    }
    if (entry->action == ACTION_WIPE) {
        return stage_wipe_decals(stage, copy, entry, error);
    }
    if (entry->decal_name) {
        stage_destroy_decals(stage, copy, entry);
        return true;
    }
    return apply_to_thing(stage, stage_cast(stage, copy), entry, error);
}

bool stage_apply_entry(scene_stage *stage, fv_error *error) {
    const scene_script *script = stage->script;
    const scene_entry *entry = &script->entries[stage->next_entry++];
    for (int copy = 0; copy < stage->copies; copy++) {
        if (!apply_to_copy(stage, copy, entry, error)) {
            return fail_inside_item(error, "timeline", entry->number);
        }
    }
    return true;
}

// Puts back the streaks that another move's teleport wiped out.
static bool restore_paths(scene_stage *stage, double step_start, fv_error *error) {
    int count = stage->copies * stage->script->thing_count;
    for (int i = 0; i < count; i++) {
        if (!motion_rewind(&stage->actors[i].motion, step_start)) {
            return stage_fail_pose(stage, &stage->actors[i], error);
        }
    }
    for (int i = 0; i < count; i++) {
        if (!motion_retrace(&stage->actors[i].motion)) {
            return stage_fail_pose(stage, &stage->actors[i], error);
        }
    }
    return true;
}

// Gives each moving actor its pose at the end of the step, which is the stage's time.
static bool move_actors(scene_stage *stage, double step_start, fv_error *error) {
    int count = stage->has_moves ? stage->copies * stage->script->thing_count : 0;
    bool has_teleports = false;
    stage->has_moves = false;
    for (int i = 0; i < count; i++) {
        node_motion *motion = &stage->actors[i].motion;
        if (motion_is_running(motion) && fv_node_is_valid(stage->world, motion->node)) {
            motion_enter_step(motion, step_start);
            if (!motion_advance(motion, stage->time)) {
                return stage_fail_pose(stage, &stage->actors[i], error);
            }
            stage->has_moves = stage->has_moves || motion_is_running(motion);
        }
        has_teleports =
            has_teleports || (motion->step_start == step_start && motion->has_teleported);
    }
    return !has_teleports || restore_paths(stage, step_start, error);
}

// A compensated sum, so that no number of steps makes an entry late.
static void advance_clock(scene_stage *stage, double dt) {
    double corrected = dt - stage->time_error;
    double sum = stage->time + corrected;
    stage->time_error = (sum - stage->time) - corrected;
    stage->time = sum;
}

bool stage_apply_due_entries(scene_stage *stage, fv_error *error) {
    const scene_script *script = stage->script;
    while (stage->next_entry < script->entry_count &&
           script->entries[stage->next_entry].time <= stage->time + SAME_TIME) {
        if (!stage_apply_entry(stage, error)) {
            return false;
        }
    }
    return true;
}

bool stage_step(scene_stage *stage, double dt, fv_error *error) {
    stage->seek_step = fmax(dt, 1e-3);
    if (!stage_apply_due_entries(stage, error)) {
        return false;
    }
    double step_start = stage->time;
    advance_clock(stage, dt);
    if (!move_actors(stage, step_start, error) || !stage_animate_models(stage, error) ||
        (stage->script->has_budget && !stage_apply_budget(stage, error))) {
        return false;
    }
    if (!fv_world_step(stage->world, dt)) {
        *error = *fv_world_error(stage->world);
        return false;
    }
    return true;
}
