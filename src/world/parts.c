// Fits an instance to a compiled effect, when it is played and after each edit.
#include "world/gpu.h"

#include "effect/names.h"
#include "particles/strands.h"
#include "particles/written.h"
#include "world/budget.h"

#include <string.h>

_Static_assert(sizeof(fv_emitter_state) * FV_MAX_EMITTERS + sizeof(double) * FV_MAX_PARAMETERS +
                       2 * sizeof(void *) * FV_MAX_PALETTES <=
                   (size_t)FV_SMALLEST_PAGE << (FV_PAGE_CLASSES - 1),
               "an instance's parts fit in one page");

size_t fv_parts_size(const fv_effect_def *def) {
    return (size_t)def->emitter_count * sizeof(fv_emitter_state) +
           (size_t)def->parameter_count * sizeof(double) +
           (size_t)def->palette_count * 2 * sizeof(void *);
}

void fv_lay_out_parts(fv_parts *parts, void *page) {
    const fv_effect_def *def = &parts->compiled->def;
    parts->emitters = page;
    parts->parameters = (double *)(parts->emitters + def->emitter_count);
    parts->ramps = (const fv_spline **)(parts->parameters + def->parameter_count);
    parts->palettes = (fv_palette **)(parts->ramps + def->palette_count);
}

// Parts with the effect's own parameters and palettes, and no particles or frames.
static bool create_parts(fv_world *world, fv_compiled *compiled, fv_parts *parts) {
    const fv_effect_def *def = &compiled->def;
    fv_emitter_state *emitters = fv_store_take(&world->store, fv_page_class(fv_parts_size(def)));
    if (!emitters) {
        fv_fail_memory(&world->error);
        return false;
    }
    *parts = (fv_parts){.compiled = fv_compiled_retain(compiled)};
    world->field_instances += compiled->has_fields;
    fv_lay_out_parts(parts, emitters);
    for (int i = 0; i < def->emitter_count; i++) {
        emitters[i] = (fv_emitter_state){.frame = FV_NONE, .named = FV_NONE};
    }
    for (int i = 0; i < def->parameter_count; i++) {
        parts->parameters[i] = def->parameters[i].value;
    }
    for (int i = 0; i < def->palette_count; i++) {
        parts->ramps[i] = compiled->palettes[i];
        parts->palettes[i] = NULL;
    }
    return true;
}

void fv_free_parts(fv_world *world, fv_parts *parts) {
    if (!parts->compiled) {
        return;
    }
    const fv_effect_def *def = &parts->compiled->def;
    for (int i = 0; i < def->emitter_count; i++) {
        fv_chunks_free(&parts->emitters[i].pool.chunks, &world->store);
        fv_strands_free(&parts->emitters[i].pool, &world->store);
        if (parts->emitters[i].pool.ration) {
            fv_retire_ration(world, &parts->emitters[i].pool);
        }
        fv_free_own_data(world, parts, i);
        fv_nodes_let_go(&world->nodes, parts->emitters[i].frame);
        fv_nodes_let_go(&world->nodes, parts->emitters[i].named);
    }
    for (int i = 0; i < def->palette_count; i++) {
        fv_palette_release(parts->palettes[i]);
    }
    fv_store_give(&world->store, parts->emitters, fv_page_class(fv_parts_size(def)));
    world->field_instances -= parts->compiled->has_fields;
    fv_compiled_release(parts->compiled);
    parts->compiled = NULL;
}

// The emitter of the old parts that this one continues, or -1.
static int forerunner(const fv_parts *old, const fv_parts *parts, int emitter) {
    if (!old->compiled) {
        return -1;
    }
    const char *name = parts->compiled->emitter_names[emitter];
    const char *const *names = old->compiled->emitter_names;
    bool kept_its_place =
        emitter < old->compiled->def.emitter_count && strcmp(names[emitter], name) == 0;
    return kept_its_place ? emitter : fv_find_name(names, name, "emitter", NULL);
}

// An edit that leaves a frame's name alone keeps the node, even one that has since been destroyed.
static bool hold_named_frame(fv_world *world, const fv_instance_record *instance, fv_parts *parts,
                             int emitter) {
    const char *name = parts->compiled->emitters[emitter].def->space.node;
    if (!name) {
        return true;
    }
    const fv_parts *old = &instance->parts;
    int before = forerunner(old, parts, emitter);
    int node = before >= 0 ? old->emitters[before].named : FV_NONE;
    if (node == FV_NONE || strcmp(old->compiled->emitters[before].def->space.node, name) != 0) {
        if (instance->has_space) {
            return true;
        }
        node = fv_find_named_frame(world, parts->compiled, emitter);
    }
    fv_nodes_swap_hold(&world->nodes, &parts->emitters[emitter].named, node);
    return node != FV_NONE;
}

// All that can fail. None of it shows if the edit is then given up.
static bool prepare(fv_world *world, fv_instance_record *instance, fv_parts *parts) {
    int count = parts->compiled->def.emitter_count;
    for (int emitter = 0; emitter < count; emitter++) {
        if (!hold_named_frame(world, instance, parts, emitter)) {
            return false;
        }
    }
    for (int emitter = 0; emitter < count; emitter++) {
        int before = forerunner(&instance->parts, parts, emitter);
        if (before < 0) {
            continue;
        }
        fv_pool_context context = fv_context_of(world, instance, before);
        if (!fv_pool_prepare_edit(&instance->parts.emitters[before].pool, &world->store, &context,
                                  &parts->compiled->emitters[emitter])) {
            return fv_fail_memory(&world->error);
        }
        if (instance->parts.emitters[before].data && !fv_reserve_own_data(world, parts, emitter)) {
            return false;
        }
    }
    return true;
}

static void carry_overrides(const fv_parts *old, fv_parts *parts) {
    const fv_effect_def *from = &old->compiled->def;
    const fv_effect_def *to = &parts->compiled->def;
    for (int i = 0; i < from->parameter_count; i++) {
        bool is_own = (old->own_parameters >> i) & 1U;
        int index = is_own ? fv_find_parameter(to, from->parameters[i].name, NULL) : -1;
        if (index >= 0) {
            parts->parameters[index] = old->parameters[i];
            parts->own_parameters |= UINT64_C(1) << index;
        }
    }
    for (int i = 0; i < from->palette_count; i++) {
        int index = old->palettes[i] ? fv_find_palette(to, from->palettes[i].name, NULL) : -1;
        if (index >= 0) {
            parts->palettes[index] = fv_palette_retain(old->palettes[i]);
            parts->ramps[index] = old->ramps[i];
        }
    }
}

static void carry_emitters(fv_instance_record *instance, fv_parts *old) {
    fv_parts *parts = &instance->parts;
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        fv_emitter_state *state = &parts->emitters[emitter];
        int before = forerunner(old, parts, emitter);
        const fv_compiled_emitter *next = &parts->compiled->emitters[emitter];
        if (before < 0) {
            // A new emitter joins as if it had always been there and had no births so far.
            fv_schedule_start(&state->pool.schedule, next, instance->started_at - next->prewarm);
            continue;
        }
        const fv_compiled_emitter *last = &old->compiled->emitters[before];
        state->frame = old->emitters[before].frame;
        state->pool = old->emitters[before].pool;
        state->at_play = old->emitters[before].at_play;
        fv_schedule_change_delay(&state->pool.schedule, instance->clock.now,
                                 next->delay - last->delay);
        fv_written_carry(&state->pool, last, next);
        if (state->data) {
            fv_carry_own_data(last, old->emitters[before].data, next, state->data);
        }
        old->emitters[before].frame = FV_NONE;
        old->emitters[before].pool = (fv_pool){0};
    }
}

bool fv_fit_parts(fv_world *world, fv_instance_record *instance, fv_compiled *compiled) {
    fv_parts parts;
    if (!create_parts(world, compiled, &parts)) {
        return false;
    }
    if (!prepare(world, instance, &parts)) {
        fv_free_parts(world, &parts);
        return false;
    }
    fv_parts old = instance->parts;
    instance->parts = parts;
    bool is_edit = old.compiled != NULL;
    if (is_edit) {
        carry_overrides(&old, &instance->parts);
        carry_emitters(instance, &old);
        fv_free_parts(world, &old);
    }
    if (world->gpu) {
        world->gpu_hooks->place(world, instance);
    }
    fv_update_frames(world, instance);
    if (is_edit) {
        fv_refresh_pools(world, instance);
    }
    return true;
}

void fv_refresh_pools(fv_world *world, fv_instance_record *instance) {
    fv_forget_reach(instance);
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        fv_pool_context context = fv_context_of(world, instance, emitter);
        fv_pool_refresh(&instance->parts.emitters[emitter].pool, &world->store, &context);
    }
}
