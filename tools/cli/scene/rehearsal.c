#include "rehearsal.h"

#include "fields.h"
#include "stage.h"

#include <favilla/shading.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct rehearsal_state {
    scene_script *script;
    script_facts *facts;
    scene_stage stage;
    stage_actor **by_node; // The actors, sorted by node.
    double longest_play;   // Seconds from a play to the end of its first cycle's particles.
    double last_change;
    effect_visitor *visit; // Or NULL.
    void *visitor_user;
    fv_error *error;
} rehearsal_state;

static double highest(const fv_curve *curve) {
    double value = curve->key_count > 0 ? curve->keys[0].value : curve->constant;
    for (int i = 1; i < curve->key_count; i++) {
        value = fmax(value, curve->keys[i].value);
    }
    return value;
}

static double highest_number(const fv_number *number) {
    return fmax(highest(&number->min), number->is_range ? highest(&number->max) : 0);
}

static double longest_life(const fv_world *world, fv_instance instance, const fv_number *life) {
    double factor = 1;
    if (life->times) {
        fv_instance_get_parameter(world, instance, life->times, &factor);
    }
    return fmax(0, factor * highest_number(life));
}

static bool is_child(const fv_effect *effect, int emitter) {
    const fv_effect_def *def = fv_effect_definition(effect);
    const char *name = fv_effect_emitter_name(effect, emitter);
    for (int i = 0; i < def->emitter_count; i++) {
        const fv_emitter_def *parent = &def->emitters[i];
        for (int slot = 0; slot < parent->sub_emitter_count; slot++) {
            if (strcmp(parent->sub_emitters[slot].emitter, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

// A chain of sub emitters lasts no longer than one life of each of them.
static double longest_aftermath(const fv_world *world, fv_instance instance,
                                const fv_effect *effect) {
    const fv_effect_def *def = fv_effect_definition(effect);
    double seconds = 0;
    for (int i = 0; i < def->emitter_count; i++) {
        if (is_child(effect, i)) {
            seconds += longest_life(world, instance, &def->emitters[i].start.lifetime);
        }
    }
    return seconds;
}

static bool note_name(name_list *list, const char *name, fv_error *error) {
    return !name || name_list_add(list, name, error) != NULL;
}

static bool note_material(script_facts *facts, const fv_material *material, fv_error *error) {
    bool only_covers_or_adds = material->blend == FV_BLEND_NORMAL ||
                               material->blend == FV_BLEND_ADDITIVE ||
                               material->blend == FV_BLEND_PREMULTIPLIED;
    // A shader can distort, whatever its material says.
    facts->reads_backdrop = facts->reads_backdrop || !only_covers_or_adds ||
                            material->distortion != 0 || material->shader;
    facts->writes_depth = facts->writes_depth || fv_material_writes_depth(material);
    bool ok = note_name(&facts->textures, material->texture, error) &&
              note_name(&facts->meshes, material->mesh, error) &&
              note_name(&facts->shaders, material->shader, error);
    for (int i = 0; ok && i < material->texture_count; i++) {
        ok = note_name(&facts->textures, material->textures[i].texture, error);
    }
    return ok;
}

static bool note_files(rehearsal_state *rehearsal, const fv_effect *effect) {
    const fv_effect_def *def = fv_effect_definition(effect);
    fv_error *error = rehearsal->error;
    bool ok = true;
    for (int i = 0; ok && i < def->palette_count; i++) {
        char path[FV_MAX_PATH + 1];
        const char *file = def->palettes[i].file;
        if (file && !fv_resolve_path(fv_effect_path(effect), file, path, sizeof path)) {
            return fv_fail(error, FV_ERROR_LIMIT, "a path is over %d bytes long", FV_MAX_PATH);
        }
        ok = !file || note_name(&rehearsal->script->files, path, error);
    }
    for (int i = 0; ok && i < def->emitter_count; i++) {
        ok = note_name(&rehearsal->facts->shape_meshes, fv_effect_shape_mesh(effect, i), error);
    }
    for (int i = 0; ok && i < fv_effect_material_count(effect); i++) {
        ok = note_material(rehearsal->facts, fv_effect_material(effect, i), error);
    }
    return ok;
}

static bool note_effect(rehearsal_state *rehearsal, fv_effect *effect, bool is_edited) {
    return note_files(rehearsal, effect) &&
           (!rehearsal->visit ||
            rehearsal->visit(rehearsal->visitor_user, effect, is_edited, rehearsal->error));
}

static void note_model(rehearsal_state *rehearsal, const scene_model *shown) {
    if (shown->clip != REST_POSE) {
        double length = shown->pose.source->clips[shown->clip].duration;
        rehearsal->facts->cycle = fmax(rehearsal->facts->cycle, length);
        rehearsal->longest_play = fmax(rehearsal->longest_play, length);
    }
}

// The longest that a launch can last, or 0 if it stays.
static double decal_life(const decal_order *order) {
    if (order->def.lifetime > 0) {
        return order->def.lifetime;
    }
    const fv_effect_def *def = order->kind ? fv_effect_definition(order->kind->value) : NULL;
    for (int i = 0; def && i < def->decal_count; i++) {
        const fv_decal_kind_def *kind = &def->decals[i];
        if (kind->has_lifetime && strcmp(kind->name, order->kind->name) == 0) {
            return highest_number(&kind->lifetime);
        }
    }
    return 0;
}

static void note_decals(script_facts *facts, const scene_entry *entry) {
    double length = entry->action == ACTION_DECAL ? decal_life(entry->decal) : entry->over;
    facts->settled = fmax(facts->settled, entry->time + length);
}

static bool is_zero(const fv_number *number) {
    return !number->is_range && number->min.key_count == 0 && number->min.constant == 0;
}

// Such an emitter ends with its parents, whatever its own `loop` says.
static bool is_only_a_child(const fv_effect *effect, int emitter) {
    const fv_spawn_def *spawn = &fv_effect_definition(effect)->emitters[emitter].spawn;
    return is_child(effect, emitter) && spawn->burst_count == 0 && is_zero(&spawn->rate) &&
           is_zero(&spawn->per_distance);
}

static bool note_actor(rehearsal_state *rehearsal, const stage_actor *actor) {
    const fv_world *world = rehearsal->stage.world;
    if (actor->shown) {
        note_model(rehearsal, actor->shown);
    }
    fv_instance_info state;
    if (!fv_instance_get_info(world, actor->instance, &state)) {
        return true;
    }
    script_facts *facts = rehearsal->facts;
    const fv_effect_def *def = fv_effect_definition(state.effect);
    double aftermath = longest_aftermath(world, actor->instance, state.effect);
    double slowness = state.time_scale > 0 ? 1 / state.time_scale : 0;
    for (int i = 0; i < def->emitter_count; i++) {
        const fv_emitter_def *emitter = &def->emitters[i];
        double life = longest_life(world, actor->instance, &emitter->start.lifetime);
        double play = emitter->delay + emitter->random_delay + emitter->duration + life + aftermath;
        rehearsal->longest_play = fmax(rehearsal->longest_play, slowness * play);
        if (emitter->loop && !is_only_a_child(state.effect, i)) {
            facts->cycle = fmax(facts->cycle, slowness * emitter->duration);
        }
        facts->is_planar = emitter->planar && (facts->is_planar || facts->emitter_count == 0);
        facts->blends_srgb = def->blend_space == FV_BLEND_SPACE_SRGB &&
                             (facts->blends_srgb || facts->emitter_count == 0);
        facts->emitter_count++;
    }
    return note_effect(rehearsal, state.effect, actor->is_edited);
}

static int compare_nodes(const void *a, const void *b) {
    uint32_t first = (*(stage_actor *const *)a)->node.index;
    uint32_t second = (*(stage_actor *const *)b)->node.index;
    return (first > second) - (first < second);
}

static bool sort_actors(rehearsal_state *rehearsal) {
    size_t count = (size_t)rehearsal->script->thing_count;
    rehearsal->by_node = calloc(count + 1, sizeof(stage_actor *));
    if (!rehearsal->by_node) {
        return fail_memory(rehearsal->error);
    }
    for (size_t i = 0; i < count; i++) {
        rehearsal->by_node[i] = &rehearsal->stage.actors[i];
    }
    qsort(rehearsal->by_node, count, sizeof(stage_actor *), compare_nodes);
    return true;
}

// NULL for the root.
static stage_actor *actor_of(const rehearsal_state *rehearsal, fv_node node) {
    const stage_actor *wanted = &(stage_actor){.node = node};
    stage_actor **found =
        bsearch(&wanted, rehearsal->by_node, (size_t)rehearsal->script->thing_count,
                sizeof(stage_actor *), compare_nodes);
    return found ? *found : NULL;
}

// The one that its pose is in, or NULL for the root.
static stage_actor *carrier_of(const rehearsal_state *rehearsal, const stage_actor *actor) {
    const fv_world *world = rehearsal->stage.world;
    bool follows = fv_node_is_valid(world, actor->leader);
    return actor_of(rehearsal, follows ? actor->leader : fv_node_parent(world, actor->node));
}

static bool update_flatness(rehearsal_state *rehearsal, stage_actor *actor, double time) {
    return !motion_changes_flatness(&actor->motion, time) ||
           !fv_node_is_valid(rehearsal->stage.world, actor->node) ||
           motion_advance(&actor->motion, time) ||
           stage_fail_pose(&rehearsal->stage, actor, rehearsal->error);
}

static bool update_carriers(rehearsal_state *rehearsal, stage_actor *actor, double time) {
    bool ok = true;
    for (; ok && actor; actor = carrier_of(rehearsal, actor)) {
        ok = update_flatness(rehearsal, actor, time);
    }
    return ok;
}

// A running move matters here only if it gives a new parent a scale of zero. Advancing no others
// keeps the work in proportion to the timeline.
static bool update_poses(rehearsal_state *rehearsal, const scene_entry *entry) {
    if (entry->thing < 0) {
        return true;
    }
    stage_actor *actors = rehearsal->stage.actors;
    stage_actor *subject = &actors[entry->thing];
    const thing_settings *change = &entry->settings;
    if (entry->action == ACTION_DESTROY) {
        return update_flatness(rehearsal, subject, entry->time); // Its children keep its scale.
    }
    stage_actor *parent = NULL;
    if (change->has_parent) {
        parent = change->parent == ROOT ? NULL : &actors[change->parent];
    } else if (change->has_follow && change->follow == NOTHING) {
        parent = actor_of(rehearsal, fv_node_parent(rehearsal->stage.world, subject->node));
    } else {
        return true;
    }
    return update_carriers(rehearsal, subject, entry->time) &&
           update_carriers(rehearsal, parent, entry->time);
}

static bool run_through(rehearsal_state *rehearsal) {
    rehearsal->stage.seek_step = FV_MAX_SECONDS; // So that a `seek` costs nothing.
    const scene_script *script = rehearsal->script;
    scene_stage *stage = &rehearsal->stage;
    for (int i = 0; i < stage->model_count; i++) {
        fv_receiver_set_mask(stage->world, stage->models[i].receiver,
                             0); // Decals then cost nothing.
    }
    for (int i = 0; i < script->thing_count; i++) {
        if (!note_actor(rehearsal, &stage->actors[i])) {
            return false;
        }
    }
    for (int i = 0; i < script->entry_count; i++) {
        const scene_entry *entry = &script->entries[i];
        rehearsal->last_change = fmax(rehearsal->last_change, entry->time + entry->over);
        if (entry->decal_name) {
            note_decals(rehearsal->facts, entry);
        }
        if (!update_poses(rehearsal, entry) || !stage_apply_entry(stage, rehearsal->error) ||
            (entry->action == ACTION_SET && !note_actor(rehearsal, &stage->actors[entry->thing]))) {
            return false;
        }
    }
    return !script->own_kinds || note_effect(rehearsal, script->own_kinds, false);
}

static bool rehearse(rehearsal_state *rehearsal) {
    fv_world_def def = fv_default_world_def();
    def.max_particles = 1; // So that an `emit` costs nothing.
    bool ok = stage_build(&rehearsal->stage, rehearsal->script, &def, 1, 0, rehearsal->error) &&
              sort_actors(rehearsal) && run_through(rehearsal);
    free(rehearsal->by_node);
    stage_free(&rehearsal->stage);
    return ok;
}

bool rehearse_effects(scene_script *script, effect_visitor *visit, void *user, fv_error *error) {
    script_facts facts = {0};
    bool ok = rehearse(&(rehearsal_state){
        .script = script, .facts = &facts, .visit = visit, .visitor_user = user, .error = error});
    facts_free(&facts);
    return ok;
}

bool rehearse_script(scene_script *script, script_facts *facts, fv_error *error) {
    rehearsal_state rehearsal = {.script = script, .facts = facts, .error = error};
    bool ok = rehearse(&rehearsal);
    facts->is_planar = facts->is_planar && script->model_count == 0;
    facts->blends_srgb = facts->blends_srgb && script->model_count == 0;
    facts->duration = fmax(rehearsal.last_change + rehearsal.longest_play, facts->settled);
    facts->duration = fmin(facts->duration, FV_MAX_SECONDS);
    facts->cycle = fmin(facts->cycle, FV_MAX_SECONDS);
    return ok;
}

void facts_free(script_facts *facts) {
    name_list_free(&facts->textures);
    name_list_free(&facts->meshes);
    name_list_free(&facts->shape_meshes);
    name_list_free(&facts->shaders);
}
