// Turns a checked definition into what the kernels run.
#include "effect/compiled.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "effect/check.h"
#include "effect/compile_budget.h"
#include "effect/compile_children.h"
#include "effect/compile_material.h"
#include "effect/compile_motion.h"
#include "effect/compile_ribbon.h"
#include "effect/compile_shape.h"
#include "effect/names.h"
#include "effect/schema.h"
#include "effect/write.h"

#include <stdlib.h>
#include <string.h>

static fv_flow_op compile_flow(fv_compiling *compiling, fv_scope scope, const fv_spawn_def *spawn,
                               const fv_number *rate) {
    fv_flow_op flow = {
        .min = rate->min.constant,
        .max = rate->is_range ? rate->max.constant : rate->min.constant,
        .number = fv_compile_number(compiling, scope, &fv_spawn_record, spawn, rate),
    };
    flow.is_used = flow.number.highest > 0;
    flow.follows_cycle = fv_number_reads(&flow.number, FV_INPUT_TIME);
    if (flow.follows_cycle) {
        const fv_curve *max = rate->is_range ? &rate->max : &rate->min;
        compiling->is_out_of_memory |=
            !fv_integral_create(compiling->arena, &rate->min, &flow.integrals[0]) ||
            !fv_integral_create(compiling->arena, max, &flow.integrals[1]);
    }
    return flow;
}

static int compare_firings(const void *left, const void *right) {
    const fv_firing *a = left;
    const fv_firing *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return a->burst - b->burst;
}

static void compile_bursts(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_spawn_def *spawn = &emitter->def->spawn;
    int64_t total = 0;
    for (int i = 0; i < spawn->burst_count; i++) {
        total += fv_burst_firings(&spawn->bursts[i], emitter->def->duration);
    }
    fv_burst_op *bursts = fv_compile_allocate(compiling, spawn->burst_count, sizeof *bursts);
    fv_firing *firings = fv_compile_allocate(compiling, (int)total, sizeof *firings);
    if (!bursts || !firings) {
        return;
    }
    for (int i = 0; i < spawn->burst_count; i++) {
        const fv_burst_def *burst = &spawn->bursts[i];
        bursts[i].count = fv_compile_number(compiling, fv_scope_item(scope, i), &fv_burst_record,
                                            burst, &burst->count);
        bursts[i].probability = burst->probability;
        for (int repeat = 0; repeat < fv_burst_firings(burst, emitter->def->duration); repeat++) {
            fv_ticks time = fv_ticks_from_seconds(burst->time + repeat * burst->interval);
            firings[emitter->firing_count++] =
                (fv_firing){fv_earlier(time, emitter->duration - 1), i, repeat};
        }
    }
    qsort(firings, (size_t)total, sizeof *firings, compare_firings);
    emitter->bursts = bursts;
    emitter->firings = firings;
}

static void compile_spawn(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    emitter->loops = def->loop;
    emitter->max_particles = def->max_particles;
    emitter->duration = fv_ticks_from_seconds(def->duration);
    emitter->delay = fv_ticks_from_seconds(def->delay);
    emitter->random_delay = fv_ticks_from_seconds(def->random_delay);
    emitter->prewarm = fv_ticks_from_seconds(def->prewarm);
    emitter->flows[FV_FLOW_TIME] = compile_flow(compiling, scope, &def->spawn, &def->spawn.rate);
    emitter->flows[FV_FLOW_DISTANCE] =
        compile_flow(compiling, scope, &def->spawn, &def->spawn.per_distance);
    compile_bursts(compiling, fv_scope_member(scope, "bursts"), emitter);
}

// Returns whether any axis has a factor other than 1.
static bool compile_axes(fv_compiling *compiling, fv_scope owner, const fv_scale_def *def,
                         fv_number_op ops[3]) {
    const fv_number *axes[] = {&def->x, &def->y, &def->z};
    fv_scope scope = fv_scope_member(owner, "scale");
    bool is_used = false;
    for (int axis = 0; axis < 3; axis++) {
        ops[axis] = fv_compile_number(compiling, scope, &fv_scale_record, def, axes[axis]);
        is_used |= !fv_number_is(&ops[axis], 1);
    }
    return is_used;
}

static void compile_start(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_start_def *def = &emitter->def->start;
    const struct {
        const fv_number *number;
        fv_number_op *op;
    } numbers[] = {
        {&def->lifetime, &emitter->start[FV_START_LIFETIME]},
        {&def->size, &emitter->start[FV_START_SIZE]},
        {&def->rotation, &emitter->start[FV_START_ROTATION]},
        {&def->spin, &emitter->start[FV_START_SPIN]},
        {&def->rotation_x, &emitter->start[FV_START_TUMBLE]},
        {&def->rotation_y, &emitter->start[FV_START_TUMBLE + 1]},
        {&def->spin_x, &emitter->start[FV_START_TUMBLE + 2]},
        {&def->spin_y, &emitter->start[FV_START_TUMBLE + 3]},
        {&def->speed, &emitter->speed},
        {&def->inherit_velocity, &emitter->inherit_velocity},
    };
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        *numbers[i].op =
            fv_compile_number(compiling, scope, &fv_start_record, def, numbers[i].number);
    }
    emitter->has_axes |=
        compile_axes(compiling, scope, &def->scale, &emitter->start[FV_START_AXES]);
    emitter->start_color = fv_compile_color(compiling, fv_scope_member(scope, "color"), &def->color,
                                            &emitter->start[FV_START_COLOR]);
    for (int i = 0; i < FV_START_NUMBER_COUNT; i++) {
        emitter->stored |= fv_number_is_pure(&emitter->start[i]) ? 0 : fv_start_values(i, 1);
    }
}

static void compile_look(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    emitter->size = fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->size);
    emitter->has_axes |= compile_axes(compiling, scope, &def->scale, emitter->axes);
    emitter->rotation =
        fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->rotation);
    emitter->hue = fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->hue);
    emitter->flip = (float)def->start.flip;
    emitter->has_rare_looks = emitter->flip > 0 || !fv_number_is(&emitter->rotation, 0) ||
                              !fv_number_is(&emitter->hue, 0);
    emitter->alpha = fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->alpha);
    emitter->emission =
        fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->emission);
    emitter->color = fv_compile_color(compiling, fv_scope_member(scope, "color"), &def->color,
                                      emitter->color_numbers);

    fv_number_op *numbers[] = {&emitter->size, &emitter->alpha, &emitter->emission,
                               &emitter->color_numbers[FV_COLOR_AT_MIN],
                               &emitter->color_numbers[FV_COLOR_AT_MAX]};
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        emitter->look_reads_speed |= fv_number_reads(numbers[i], FV_INPUT_SPEED);
        // Drawing clamps what these end up in, and ramps hold their ends.
        numbers[i]->needs_clamp = numbers[i]->times != FV_NO_PARAMETER;
    }
    const fv_flipbook_op *flipbook = &emitter->flipbook;
    const fv_number_op *others[] = {&emitter->axes[0],   &emitter->axes[1], &emitter->axes[2],
                                    &flipbook->progress, &flipbook->start,  &flipbook->row,
                                    &emitter->rotation,  &emitter->hue};
    for (int i = 0; i < FV_COUNT_OF(others); i++) {
        emitter->look_reads_speed |= fv_number_reads(others[i], FV_INPUT_SPEED);
    }
}

static void compile_light(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_light_def *def = &emitter->def->light;
    emitter->light = (fv_light_op){
        .purpose = fv_hash_finish(scope),
        .intensity = fv_compile_number(compiling, scope, &fv_light_record, def, &def->intensity),
        .range = fv_compile_number(compiling, scope, &fv_light_record, def, &def->range),
    };
}

// The emitter's name and definition must be set.
static void compile_emitter(fv_compiling *compiling, const fv_compiled *compiled,
                            fv_compiled_emitter *emitter) {
    fv_scope scope = fv_hash_string(FV_HASH_START, emitter->name);
    emitter->purpose = fv_hash_finish(scope);
    emitter->space = emitter->def->space.type;
    emitter->aim = emitter->def->aim;
    emitter->is_planar = emitter->def->planar;
    compile_spawn(compiling, fv_scope_member(scope, "spawn"), emitter);
    fv_compile_shape(compiling, scope, compiled->path, emitter);
    compile_start(compiling, fv_scope_member(scope, "start"), emitter);
    emitter->reads_travel =
        emitter->flows[FV_FLOW_DISTANCE].is_used || !fv_number_is(&emitter->inherit_velocity, 0);
    fv_compile_material(compiling, scope, compiled, emitter);
    fv_compile_motion(compiling, scope, compiled, emitter);
    compile_look(compiling, scope, emitter);
    if (fv_is_ribbon(emitter)) {
        fv_compile_ribbon(compiling, fv_scope_member(scope, "along"), emitter);
    }
    compile_light(compiling, fv_scope_member(scope, "light"), emitter);
}

static void compile_emitters(fv_compiling *compiling, const fv_compiled *compiled) {
    const fv_tree *trees = fv_tree_member(compiled->tree, "emitters")->items;
    for (int i = 0; i < compiled->def.emitter_count; i++) {
        fv_compiled_emitter *emitter = &compiled->emitters[i];
        emitter->name = compiled->emitter_names[i];
        emitter->def = &compiled->def.emitters[i];
        emitter->start_color_tree = fv_tree_member(fv_tree_member(&trees[i], "start"), "color");
        compile_emitter(compiling, compiled, emitter);
    }
}

// An emitter whose particles look as decals of this kind do.
static fv_emitter_def emitter_like(const fv_decal_kind_def *kind) {
    fv_emitter_def def = fv_default_emitter_def();
    def.start.size = kind->size;
    def.start.rotation = kind->rotation;
    def.start.lifetime = kind->lifetime;
    def.color = kind->color;
    def.alpha = kind->alpha;
    def.emission = kind->emission;
    def.data = kind->data;
    def.data_count = kind->data_count;
    def.render = kind->render;
    def.render.type = FV_RENDER_DECAL;
    return def;
}

static void compile_decals(fv_compiling *compiling, const fv_compiled *compiled) {
    int count = compiled->def.decal_count;
    fv_emitter_def *defs = fv_compile_allocate(compiling, count, sizeof *defs);
    for (int i = 0; defs && i < count; i++) {
        defs[i] = emitter_like(&compiled->def.decals[i]);
        compiled->decals[i].name = compiled->decal_names[i];
        compiled->decals[i].def = &defs[i];
        compile_emitter(compiling, compiled, &compiled->decals[i]);
    }
}

// The names that structs start with, in a list that ends in NULL.
static const char **list_names(fv_compiling *compiling, const void *items, int count, size_t size) {
    const char **names = fv_compile_allocate(compiling, count + 1, sizeof *names);
    for (int i = 0; names && i < count; i++) {
        memcpy((void *)&names[i], (const char *)items + i * size, sizeof *names);
    }
    return names;
}

static const double *list_parameters(fv_compiling *compiling) {
    const fv_effect_def *def = compiling->def;
    double *values = fv_compile_allocate(compiling, def->parameter_count, sizeof *values);
    for (int i = 0; values && i < def->parameter_count; i++) {
        values[i] = def->parameters[i].value;
    }
    return values;
}

static const char **name_emitters(fv_compiling *compiling) {
    const fv_effect_def *def = compiling->def;
    const char **names = fv_compile_allocate(compiling, def->emitter_count + 1, sizeof *names);
    for (int i = 0; names && i < def->emitter_count; i++) {
        const char *name = def->emitters[i].name;
        names[i] = name ? name : fv_arena_copy_string(compiling->arena, fv_unnamed_emitter(i).text);
        compiling->is_out_of_memory |= !names[i];
    }
    return names;
}

static const fv_spline **compile_palettes(fv_compiling *compiling) {
    const fv_effect_def *def = compiling->def;
    const fv_spline **ramps = fv_compile_allocate(compiling, def->palette_count, sizeof(void *));
    for (int i = 0; ramps && i < def->palette_count; i++) {
        ramps[i] = fv_spline_from_gradient(compiling->arena, &def->palettes[i].ramp);
        compiling->is_out_of_memory |= !ramps[i];
    }
    return ramps;
}

bool fv_compile(fv_compiled *compiled, fv_error *error) {
    const fv_effect_def *def = &compiled->def;
    fv_compiling compiling = {&compiled->arena, def, false};
    compiled->tree = fv_write_effect(&compiled->arena, def, error);
    compiled->emitter_names = name_emitters(&compiling);
    compiled->palette_names =
        list_names(&compiling, def->palettes, def->palette_count, sizeof *def->palettes);
    compiled->parameter_names =
        list_names(&compiling, def->parameters, def->parameter_count, sizeof *def->parameters);
    compiled->decal_names =
        list_names(&compiling, def->decals, def->decal_count, sizeof *def->decals);
    compiled->palettes = compile_palettes(&compiling);
    compiled->parameters = list_parameters(&compiling);
    compiled->emitters = fv_compile_allocate(&compiling, def->emitter_count + def->decal_count,
                                             sizeof *compiled->emitters);
    if (!compiled->tree || compiling.is_out_of_memory) {
        return fv_fail_memory(error);
    }
    if (!fv_check_effect(def, compiled->emitter_names, error)) {
        return false;
    }
    compiled->decals = compiled->emitters + def->emitter_count;
    compile_emitters(&compiling, compiled);
    compile_decals(&compiling, compiled);
    if (!compiling.is_out_of_memory && !fv_compile_children(&compiling, compiled, error)) {
        return false;
    }
    for (int i = 0; !compiling.is_out_of_memory && i < def->emitter_count; i++) {
        compiled->emitters[i].demand = fv_demand_of(&compiled->emitters[i]);
    }
    if (!compiling.is_out_of_memory) {
        fv_compile_budget(compiled);
    }
    return !compiling.is_out_of_memory || fv_fail_memory(error);
}

fv_compiled *fv_compiled_retain(fv_compiled *compiled) {
    fv_reference_add(&compiled->references);
    return compiled;
}

void fv_compiled_release(fv_compiled *compiled) {
    if (compiled && fv_reference_drop(&compiled->references)) {
        fv_arena_free(compiled->arena);
    }
}
