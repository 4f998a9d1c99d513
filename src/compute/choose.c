// Decides which of an instance's emitters run on the GPU. A parent on the CPU can give births to a
// child on the GPU, but not the other way round.
#include "compute/gpu.h"

#include "effect/names.h"

static const char *const reason_texts[] = {
    [FV_CPU_REASON_NONE] = "it runs on the GPU",
    [FV_CPU_REASON_NO_GPU] = "the world has not been given a GPU",
    [FV_CPU_REASON_NO_COMPUTE] = "the graphics context has no compute shaders",
    [FV_CPU_REASON_ASKED] = "its `runs_on` is \"cpu\"",
    [FV_CPU_REASON_SMALL] = "it has too few particles to be worth the GPU",
    [FV_CPU_REASON_RIBBON] = "it is a ribbon",
    [FV_CPU_REASON_LIGHTS] = "the game reads its lights",
    [FV_CPU_REASON_EVENTS] = "the game reads its events",
    [FV_CPU_REASON_DECALS] = "it leaves decals",
    [FV_CPU_REASON_WRITTEN] = "the game writes data to its particles",
    [FV_CPU_REASON_HOST] = "it hits what the game's ray caster finds",
    [FV_CPU_REASON_MESHES] = "it may hit meshes",
    [FV_CPU_REASON_CAP] = "its `max_particles` depends on deaths that its collisions cause",
    [FV_CPU_REASON_CHILD] = "one of its sub emitters needs its births from the CPU",
    [FV_CPU_REASON_BEGUN] = "it has particles on the CPU already",
    [FV_CPU_REASON_SNAPSHOTS] =
        "the world is saved in snapshots, which cannot hold the GPU's particles",
    [FV_CPU_REASON_UNBOUNDED] =
        "its sub emitters could ask for more births than the GPU makes room for",
    [FV_CPU_REASON_NO_EMITTER] = "there is no such instance or emitter",
};

_Static_assert(FV_COUNT_OF(reason_texts) == FV_CPU_REASON_COUNT, "each reason has its words");

const char *fv_cpu_reason_text(fv_cpu_reason reason) {
    return (unsigned)reason < FV_CPU_REASON_COUNT ? reason_texts[reason] : NULL;
}

// All that the choice depends on.
typedef struct situation {
    fv_gpu_def def;
    uint32_t mesh_mask;
    bool has_snapshots;
    const fv_compiled *compiled;
    const double *parameters;
    const fv_emitter_state *states; // NULL to choose as if there were no particles yet.
} situation;

// The CPU plans such births one by one, by when the others die.
static bool plans_under_cap(const fv_compiled_emitter *emitter) {
    return emitter->max_particles < FV_MAX_PARTICLES && !fv_is_only_a_child(emitter);
}

// The CPU could not tell when such a cap has room for the births that it plans or passes on.
static bool has_unforeseen_room(const fv_compiled_emitter *emitter) {
    return emitter->max_particles < FV_MAX_PARTICLES && emitter->collision.is_used &&
           !fv_number_is(&emitter->collision.life_loss, 0);
}

static fv_cpu_reason own_need(const situation *s, int index) {
    const fv_compiled_emitter *emitter = &s->compiled->emitters[index];
    const fv_emitter_def *def = emitter->def;
    const fv_collision_def *collision = &def->collision;
    const struct {
        bool applies;
        fv_cpu_reason reason;
    } needs[] = {
        {s->def.max_buffer_size == 0, FV_CPU_REASON_NO_COMPUTE},
        {def->runs_on == FV_RUNS_ON_CPU, FV_CPU_REASON_ASKED},
        {fv_is_ribbon(emitter), FV_CPU_REASON_RIBBON},
        {def->has_light, FV_CPU_REASON_LIGHTS},
        {def->events.birth || def->events.death || def->events.collision, FV_CPU_REASON_EVENTS},
        {emitter->collision.decal >= 0, FV_CPU_REASON_DECALS},
        {emitter->written_floats > 0, FV_CPU_REASON_WRITTEN},
        {collision->host, FV_CPU_REASON_HOST},
        {collision->receivers && ((uint32_t)collision->mask & s->mesh_mask), FV_CPU_REASON_MESHES},
        {s->states && s->states[index].pool.chunks.first, FV_CPU_REASON_BEGUN},
    };
    for (int i = 0; i < FV_COUNT_OF(needs); i++) {
        if (needs[i].applies) {
            return needs[i].reason;
        }
    }
    return FV_CPU_REASON_NONE;
}

// The CPU finds the places of births on a surface.
static bool needs_cpu_parents(const fv_compiled_emitter *child) {
    return fv_is_surface(child->shape.type) || plans_under_cap(child);
}

// About how many of its own births are alive at once.
static double own_population(const fv_compiled_emitter *emitter, const double *parameters) {
    double life = fv_longest_lifetime(emitter, parameters);
    double cycle = fv_seconds_from_ticks(emitter->duration);
    double rate = fv_number_largest(&emitter->flows[FV_FLOW_TIME].number, parameters);
    double bursts = 0;
    for (int i = 0; i < emitter->firing_count; i++) {
        bursts += fv_number_largest(&emitter->bursts[emitter->firings[i].burst].count, parameters);
    }
    return emitter->loops ? rate * life + bursts * fv_max(life / cycle, 1)
                          : rate * fv_min(life, cycle) + bursts;
}

typedef struct verdict {
    fv_cpu_reason reason;
    fv_cpu_reason risk; // How it or its descendants could lose particles on the GPU.
    bool has_gpu_parent;
    float population;
} verdict;

static bool asks_for_gpu(const situation *s, const fv_compiled_emitter *emitter) {
    return emitter->def->runs_on == FV_RUNS_ON_GPU || s->def.least_particles == 0;
}

// `auto` avoids all that can lose particles there: a restore, a mesh that arrives later, and births
// past what was foreseen. It bears the last for the depth buffer, which the CPU cannot hit at all.
static fv_cpu_reason find_risk(const situation *s, const fv_compiled_emitter *emitter,
                               const verdict *verdicts) {
    const fv_collision_def *collision = &emitter->def->collision;
    if (asks_for_gpu(s, emitter)) {
        return FV_CPU_REASON_NONE;
    }
    if (s->has_snapshots || collision->receivers) {
        return s->has_snapshots ? FV_CPU_REASON_SNAPSHOTS : FV_CPU_REASON_MESHES;
    }
    for (int slot = 0; !collision->depth && slot < emitter->child_count; slot++) {
        const fv_child_op *op = &emitter->children[slot];
        if (fv_are_births_guessed(emitter, op)) {
            return FV_CPU_REASON_UNBOUNDED;
        }
        if (verdicts[op->child].risk != FV_CPU_REASON_NONE) {
            return FV_CPU_REASON_CHILD;
        }
    }
    return FV_CPU_REASON_NONE;
}

static bool is_worth_the_gpu(const situation *s, const fv_compiled_emitter *emitter,
                             double population) {
    return asks_for_gpu(s, emitter) || emitter->def->collision.depth ||
           fv_min(population, emitter->max_particles) >= s->def.least_particles;
}

static void find_needs(const situation *s, verdict *verdicts) {
    const fv_compiled *compiled = s->compiled;
    for (int turn = compiled->def.emitter_count - 1; turn >= 0; turn--) {
        int index = compiled->step_order[turn];
        const fv_compiled_emitter *emitter = &compiled->emitters[index];
        fv_cpu_reason reason = own_need(s, index);
        for (int slot = 0; reason == FV_CPU_REASON_NONE && slot < emitter->child_count; slot++) {
            int child = emitter->children[slot].child;
            if (verdicts[child].reason != FV_CPU_REASON_NONE ||
                needs_cpu_parents(&compiled->emitters[child])) {
                reason = FV_CPU_REASON_CHILD;
            }
        }
        verdicts[index] = (verdict){.reason = reason, .risk = find_risk(s, emitter, verdicts)};
    }
}

static void judge(const situation *s, verdict *verdicts) {
    const fv_compiled *compiled = s->compiled;
    find_needs(s, verdicts);
    for (int turn = 0; turn < compiled->def.emitter_count; turn++) {
        int index = compiled->step_order[turn];
        const fv_compiled_emitter *emitter = &compiled->emitters[index];
        const fv_chunks *chunks = s->states ? &s->states[index].pool.chunks : &(fv_chunks){0};
        verdict *own = &verdicts[index];
        double population = own->population + own_population(emitter, s->parameters);
        bool must_stay = own->has_gpu_parent || (chunks->remote && chunks->count > 0);
        if (own->reason == FV_CPU_REASON_NONE && !own->has_gpu_parent &&
            has_unforeseen_room(emitter)) {
            own->reason = FV_CPU_REASON_CAP;
        }
        if (own->reason == FV_CPU_REASON_NONE && !must_stay) {
            own->reason =
                is_worth_the_gpu(s, emitter, population) ? own->risk : FV_CPU_REASON_SMALL;
        }
        for (int slot = 0; slot < emitter->child_count; slot++) {
            const fv_child_op *op = &emitter->children[slot];
            verdict *child = &verdicts[op->child];
            double life = fv_longest_lifetime(&compiled->emitters[op->child], s->parameters);
            double births = population * fv_births_per_parent(emitter, op, s->parameters, life);
            child->population = (float)fv_min(child->population + births, INT32_MAX);
            child->has_gpu_parent |= own->reason == FV_CPU_REASON_NONE;
        }
    }
}

static situation situation_of(const fv_world *world, const fv_parts *parts) {
    return (situation){world->gpu->def,          world->gpu->scenery.mesh_mask,
                       fv_has_been_saved(world), parts->compiled,
                       parts->parameters,        parts->emitters};
}

void fv_place_emitters(fv_world *world, fv_instance_record *instance) {
    fv_gpu *gpu = world->gpu;
    fv_parts *parts = &instance->parts;
    bool had_rays = gpu->ray_users > 0;
    if (!had_rays && gpu->scenery.part_count != world->decals.receivers.parts.count) {
        fv_survey_scenery(gpu, false);
    }
    verdict verdicts[FV_MAX_EMITTERS];
    situation now = situation_of(world, parts);
    judge(&now, verdicts);
    // Children come first, so that if memory runs out their parents can stay on the CPU.
    bool has_memory = true;
    parts->has_gpu = false;
    for (int turn = fv_emitter_count(instance) - 1; turn >= 0; turn--) {
        int index = parts->compiled->step_order[turn];
        fv_pool *pool = &parts->emitters[index].pool;
        bool goes = has_memory && verdicts[index].reason == FV_CPU_REASON_NONE;
        if (goes && fv_fit_gpu_pool(gpu, instance, index)) {
            fv_gpu_pool_of(&pool->chunks)->has_gpu_parent = verdicts[index].has_gpu_parent;
            fv_fit_cap(pool);
            parts->has_gpu = true;
            continue;
        }
        has_memory &= !goes;
        if (pool->chunks.remote) {
            fv_release_gpu_pool(&pool->chunks);
        }
    }
    if (!had_rays && gpu->ray_users > 0) {
        fv_survey_scenery(gpu, true);
    }
}

fv_cpu_reason fv_instance_cpu_reason(const fv_world *world, fv_instance instance,
                                     const char *emitter) {
    const fv_instance_record *record = fv_find_instance(world, instance);
    int index = record && emitter
                    ? fv_find_name(record->parts.compiled->emitter_names, emitter, "emitter", NULL)
                    : -1;
    if (index < 0 || !world->gpu) {
        return index < 0 ? FV_CPU_REASON_NO_EMITTER : FV_CPU_REASON_NO_GPU;
    }
    if (record->parts.emitters[index].pool.chunks.remote) {
        return FV_CPU_REASON_NONE;
    }
    // What has begun on the CPU is there for a reason, and that is the one to give if it still
    // holds.
    verdict verdicts[FV_MAX_EMITTERS];
    situation afresh = situation_of(world, &record->parts);
    afresh.states = NULL;
    judge(&afresh, verdicts);
    return verdicts[index].reason != FV_CPU_REASON_NONE ? verdicts[index].reason
                                                        : FV_CPU_REASON_BEGUN;
}

fv_cpu_reason fv_effect_cpu_reason(const fv_effect *effect, int emitter, const fv_gpu_def *def) {
    const fv_compiled *compiled = effect ? effect->compiled : NULL;
    if (!compiled || emitter < 0 || emitter >= compiled->def.emitter_count) {
        return FV_CPU_REASON_NO_EMITTER;
    }
    situation alone = {.def = def ? *def : fv_default_gpu_def(),
                       .compiled = compiled,
                       .parameters = compiled->parameters};
    verdict verdicts[FV_MAX_EMITTERS];
    judge(&alone, verdicts);
    return verdicts[emitter].reason;
}
