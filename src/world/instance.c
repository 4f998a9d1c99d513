// Playing effects, and the calls that control an instance.
#include "world/world.h"

#include "base/hash.h"
#include "effect/names.h"
#include "world/budget.h"
#include "world/ribbons.h"

enum {
    PLAY_DEF_COOKIE = 0x46506c79
};

fv_play_def fv_default_play_def(void) {
    return (fv_play_def){.transform = fv_transform_at(0, 0, 0),
                         .seed = FV_NEXT_SEED,
                         .layers = 1,
                         .cookie = PLAY_DEF_COOKIE};
}

fv_instance_record *fv_change_edited_instance(fv_world *world, fv_instance id) {
    fv_instance_record *record = fv_change_instance(world, id);
    return record && fv_take_up_edit(world, record) ? record : NULL;
}

int fv_find_emitter(fv_world *world, const fv_instance_record *instance, const char *name) {
    return fv_find_name(instance->parts.compiled->emitter_names, name, "emitter", &world->error);
}

static bool check_sort_layer(fv_world *world, int layer) {
    return fv_check_range(world, "a sort layer", layer, -FV_MAX_LAYER, FV_MAX_LAYER);
}

static bool check_effect(fv_world *world, const fv_effect *effect) {
    return effect || fv_fail(&world->error, FV_ERROR_INVALID, "the effect is NULL");
}

static bool check_play_def(fv_world *world, const fv_play_def *def) {
    if (def->cookie != PLAY_DEF_COOKIE) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "start an fv_play_def from fv_default_play_def");
    }
    if (def->seed < FV_NEXT_SEED || def->seed > UINT32_MAX) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "the seed must be from 0 to UINT32_MAX, or FV_NEXT_SEED");
    }
    return check_sort_layer(world, def->sort_layer);
}

// An instance with a node and no effect yet, or NULL.
static fv_instance_record *add_instance(fv_world *world, const fv_play_def *def) {
    bool follows = !fv_is_null_node(def->follow);
    int seat = fv_node_or_root(world, def->parent);
    int leader = follows ? fv_require_node(world, def->follow) : seat;
    if (seat == FV_NONE || leader == FV_NONE || !fv_reserve_record(world)) {
        return NULL;
    }
    fv_matrix local = fv_matrix_from_transform(def->transform);
    int node = fv_nodes_add(&world->nodes, leader, &local, &world->error);
    if (node == FV_NONE) {
        return NULL;
    }
    fv_instance_record *instance = fv_add_record(world);
    fv_nodes_at(&world->nodes, node)->instance = (int)fv_id_of(world, instance).index;
    instance->node = node;
    instance->space_node = FV_NONE;
    fv_nodes_swap_hold(&world->nodes, &fv_nodes_at(&world->nodes, node)->seat,
                       follows ? seat : FV_NONE);
    instance->seed = def->seed == FV_NEXT_SEED ? world->next_seed : (uint32_t)def->seed;
    instance->salt = fv_hash_finish(FV_HASH_START + instance->seed);
    instance->time_scale = 1;
    instance->layers = def->layers;
    instance->sort_layer = def->sort_layer;
    instance->is_kept = def->keep;
    instance->is_emitting = instance->is_starting = !def->stopped;
    instance->is_finished = def->stopped; // With nothing played, there is no finish to report.
    instance->user_data = def->user_data;
    return instance;
}

fv_instance fv_play(fv_world *world, fv_effect *effect, const fv_play_def *def) {
    fv_play_def defaults;
    if (!def) {
        defaults = fv_default_play_def();
        def = &defaults;
    }
    fv_instance_record *instance =
        check_effect(world, effect) && check_play_def(world, def) ? add_instance(world, def) : NULL;
    if (!instance) {
        return (fv_instance){0};
    }
    if ((def->space && !fv_override_space(world, instance, def->space)) ||
        !fv_fit_parts(world, instance, effect->compiled)) {
        fv_remove_instance(world, instance);
        return (fv_instance){0};
    }
    instance->effect = fv_effect_retain(effect);
    world->next_seed += def->seed == FV_NEXT_SEED;
    world->revision++;
    return fv_id_of(world, instance);
}

bool fv_instance_destroy(fv_world *world, fv_instance instance) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (record) {
        fv_remove_instance(world, record);
    }
    return record != NULL;
}

bool fv_instance_is_valid(const fv_world *world, fv_instance instance) {
    return fv_find_instance(world, instance) != NULL;
}

bool fv_instance_play(fv_world *world, fv_instance instance) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record) {
        return false;
    }
    fv_wake_now(world, record);
    record->is_emitting = record->is_starting = true;
    record->is_finished = false;
    record->started_at = record->clock.now;
    for (int emitter = 0; emitter < fv_emitter_count(record); emitter++) {
        fv_emitter_state *state = &record->parts.emitters[emitter];
        state->at_play.next_id = state->pool.next_id;
        state->at_play.cycle = state->pool.schedule.cycle;
        state->at_play.play = state->pool.schedule.play;
    }
    return true;
}

bool fv_instance_stop(fv_world *world, fv_instance instance) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (record) {
        fv_wake_now(world, record);
        record->is_emitting = record->is_starting = false;
        record->is_finished &= record->is_kept; // One that was never played is freed now too.
    }
    return record != NULL;
}

bool fv_instance_stop_and_clear(fv_world *world, fv_instance instance) {
    if (!fv_instance_stop(world, instance)) {
        return false;
    }
    fv_instance_record *record = fv_record_at(world, (int)instance.index);
    for (int emitter = 0; emitter < fv_emitter_count(record); emitter++) {
        fv_chunks_clear(&record->parts.emitters[emitter].pool.chunks, &world->store);
    }
    return true;
}

bool fv_instance_set_paused(fv_world *world, fv_instance instance, bool paused) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (record) {
        record->is_paused = paused;
    }
    return record != NULL;
}

bool fv_instance_set_time_scale(fv_world *world, fv_instance instance, double scale) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record || !fv_check_range(world, "a time scale", scale, 0, FV_MAX_TIME_SCALE)) {
        return false;
    }
    record->time_scale = scale;
    return true;
}

bool fv_instance_set_parameter(fv_world *world, fv_instance instance, const char *name,
                               double value) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    if (!record || !fv_check_range(world, "a parameter", value, -FV_MAX_NUMBER, FV_MAX_NUMBER)) {
        return false;
    }
    int index = fv_find_parameter(&record->parts.compiled->def, name, &world->error);
    if (index < 0) {
        return false;
    }
    bool has_changed = record->parts.parameters[index] != value;
    record->parts.parameters[index] = value;
    record->parts.own_parameters |= UINT64_C(1) << index;
    if (has_changed) {
        fv_refresh_pools(world, record);
    }
    return true;
}

bool fv_instance_get_parameter(const fv_world *world, fv_instance instance, const char *name,
                               double *value) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    int index = record ? fv_find_parameter(&record->parts.compiled->def, name, NULL) : -1;
    if (index >= 0) {
        *value = record->parts.parameters[index];
    }
    return index >= 0;
}

bool fv_instance_set_palette(fv_world *world, fv_instance instance, const char *slot,
                             fv_palette *palette) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    int index = record ? fv_find_palette(&record->parts.compiled->def, slot, &world->error) : -1;
    if (index < 0) {
        return false;
    }
    fv_parts *parts = &record->parts;
    fv_palette_retain(palette);
    fv_palette_release(parts->palettes[index]);
    parts->palettes[index] = palette;
    parts->ramps[index] = palette ? palette->spline : parts->compiled->palettes[index];
    return true;
}

bool fv_instance_set_effect(fv_world *world, fv_instance instance, fv_effect *effect) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record || !check_effect(world, effect) || !fv_fit_parts(world, record, effect->compiled)) {
        return false;
    }
    fv_effect_retain(effect);
    fv_effect_release(record->effect);
    record->effect = effect;
    return true;
}

bool fv_instance_set_sort_layer(fv_world *world, fv_instance instance, int layer) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record || !check_sort_layer(world, layer)) {
        return false;
    }
    record->sort_layer = layer;
    return true;
}

bool fv_instance_set_layers(fv_world *world, fv_instance instance, uint32_t layers) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (record) {
        record->layers = layers;
    }
    return record != NULL;
}

fv_node fv_instance_node(const fv_world *world, fv_instance instance) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    return record ? fv_node_id(world, record->node) : (fv_node){0};
}

// A move is no reason to end its rest. Only a stale id goes on, for its error.
static const fv_instance_record *find_to_move(fv_world *world, fv_instance instance) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    return record ? record : fv_change_instance(world, instance);
}

bool fv_instance_set_transform(fv_world *world, fv_instance instance, fv_transform transform) {
    const fv_instance_record *record = find_to_move(world, instance);
    return record && fv_node_set_transform(world, fv_node_id(world, record->node), transform);
}

bool fv_instance_teleport(fv_world *world, fv_instance instance, fv_transform transform) {
    const fv_instance_record *record = find_to_move(world, instance);
    return record && fv_node_teleport(world, fv_node_id(world, record->node), transform);
}

bool fv_instance_get_info(const fv_world *world, fv_instance instance, fv_instance_info *info) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    if (!record) {
        return false;
    }
    fv_ticks now = record->is_asleep ? record->sleep.clock.now : record->clock.now;
    *info = (fv_instance_info){
        .effect = record->effect,
        .time = fv_seconds_from_ticks(now - record->started_at),
        .time_scale = record->time_scale,
        .seed = record->seed,
        .alive = fv_count_alive(record),
        .emitting = fv_is_emitting(record),
        .paused = record->is_paused,
        .finished = record->is_finished,
        .asleep = record->is_asleep,
        .user_data = record->user_data,
    };
    return true;
}

fv_bounds fv_instance_bounds(const fv_world *world, fv_instance instance) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    fv_bounds bounds = fv_bounds_empty();
    for (int emitter = 0; record && emitter < fv_emitter_count(record); emitter++) {
        bounds = fv_bounds_union(bounds, fv_emitter_bounds(world, record, emitter));
    }
    return bounds;
}
