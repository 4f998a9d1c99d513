// Gives each emitter its share of births: by quality, then by distance, then by what the budget has
// left for its priority.
#include "world/budget.h"

#include "base/matrix.h"

#include <string.h>

// A few particles make a shape, and thinning them leaves holes in it and saves little. So quality
// takes its share of at least this many.
#define FEW_PARTICLES 100

static int level_of(const fv_instance_record *instance, const fv_compiled_emitter *emitter) {
    int priority = instance->priority + instance->parts.compiled->def.budget.priority +
                   emitter->def->budget.priority;
    return (int)fv_clamp(priority, -FV_MAX_PRIORITY, FV_MAX_PRIORITY) + FV_MAX_PRIORITY;
}

static double own_population(const fv_pool *pool) {
    const fv_ration *ration = pool->ration;
    if (ration->population_per_speed == 0) {
        return ration->own_population;
    }
    double speed = fv_length((fv_vec3){pool->velocity[0], pool->velocity[1], pool->velocity[2]});
    return ration->own_population + ration->population_per_speed * speed;
}

static double share_that_leaves(double count, const fv_pool *pool,
                                const fv_compiled_emitter *emitter) {
    double population = own_population(pool) + pool->ration->given_population;
    return emitter->can_be_thinned && population > count ? count / population : 1;
}

static double least_share(const fv_pool *pool, const fv_compiled_emitter *emitter) {
    return share_that_leaves(emitter->def->budget.keep, pool, emitter);
}

static double share_at_quality(double quality, const fv_pool *pool,
                               const fv_compiled_emitter *emitter) {
    double spared = emitter->def->budget.keep > 0 ? quality * FEW_PARTICLES : 0;
    return fv_max(quality, share_that_leaves(spared, pool, emitter));
}

// An emitter that rests has to look again at whether it has births.
static void set_share(fv_instance_record *instance, fv_ration *ration, double share) {
    if (ration->share == 0 && share > 0) {
        fv_end_rest(instance);
        fv_forget_reach(instance);
    }
    ration->share = ration->shares[FV_LOSS_BUDGET] = share;
}

static void thin(const fv_budget *settings, fv_sighting sighting, const fv_pool *pool,
                 const fv_compiled_emitter *emitter) {
    double *shares = pool->ration->shares;
    double least = least_share(pool, emitter);
    bool is_wanted = settings->quality >= emitter->def->budget.min_quality;
    sighting = emitter->is_fixed ? (fv_sighting){.density = 1} : sighting;
    double share = share_at_quality(settings->quality, pool, emitter);
    shares[FV_LOSS_QUALITY] = is_wanted ? fv_max(share, least) : 0;
    shares[FV_LOSS_DISTANCE] =
        is_wanted && !sighting.is_culled ? fv_max(share * sighting.density, least) : 0;
}

static bool has_births_to_come(const fv_instance_record *instance, const fv_pool *pool,
                               const fv_compiled_emitter *emitter) {
    if (!instance->is_emitting || instance->is_starting || emitter->loops) {
        return instance->is_emitting;
    }
    fv_ticks elapsed = instance->clock.now - pool->schedule.cycle_start;
    if (fv_has_flow(emitter)) {
        return elapsed < emitter->duration;
    }
    return emitter->firing_count > 0 && elapsed <= emitter->firings[emitter->firing_count - 1].time;
}

// The shares of an emitter's full population that it asks for. All zeroes if it has no particles,
// and will have none.
typedef struct wanted_shares {
    bool is_active;
    double wanted;
    double least;
} wanted_shares;

// A ribbon that trails behind parents is thinned by losing them, and only so.
static wanted_shares wanted_shares_of(const fv_pool *pool, const fv_compiled_emitter *emitter,
                                      wanted_shares parents) {
    double wanted = pool->ration->shares[FV_LOSS_DISTANCE];
    if (!emitter->can_be_thinned && parents.is_active && own_population(pool) == 0) {
        return (wanted_shares){true, wanted * parents.wanted, parents.least};
    }
    return (wanted_shares){true, wanted, least_share(pool, emitter)};
}

static wanted_shares add_claim(const fv_instance_record *instance, int index, wanted_shares parents,
                               fv_claim *claims) {
    const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[index];
    const fv_pool *pool = &instance->parts.emitters[index].pool;
    fv_claim *claim = &claims[level_of(instance, emitter)];
    wanted_shares own = wanted_shares_of(pool, emitter, parents);
    double full = (has_births_to_come(instance, pool, emitter) ? own_population(pool) : 0) +
                  (parents.is_active ? pool->ration->given_population : 0);
    double wanted = fv_min(full * own.wanted, emitter->max_particles);
    if (wanted == 0 || instance->is_paused) {
        claim->fixed += pool->chunks.count;
    } else if (emitter->is_fixed) {
        claim->fixed += wanted;
    } else {
        double essential = fv_min(full * own.least, wanted);
        claim->essential += essential;
        claim->extra += wanted - essential;
    }
    return wanted > 0 || pool->chunks.count > 0 ? own : (wanted_shares){0};
}

static void add_claims(const fv_instance_record *instance, fv_claim *claims) {
    const fv_compiled *compiled = instance->parts.compiled;
    // For each emitter, the most that any of its parents asks for.
    wanted_shares parents[FV_MAX_EMITTERS];
    memset(parents, 0, (size_t)compiled->def.emitter_count * sizeof *parents);
    for (int turn = 0; turn < compiled->def.emitter_count; turn++) {
        int index = compiled->step_order[turn];
        wanted_shares own = add_claim(instance, index, parents[index], claims);
        for (int slot = 0; slot < compiled->emitters[index].child_count; slot++) {
            wanted_shares *most = &parents[compiled->emitters[index].children[slot].child];
            *most =
                (wanted_shares){most->is_active || own.is_active, fv_max(most->wanted, own.wanted),
                                fv_max(most->least, own.least)};
        }
    }
}

bool fv_thin_instance(fv_world *world, fv_instance_record *instance) {
    const fv_budget *settings = &world->budget.settings;
    fv_sighting sighting = fv_sight(world, instance);
    bool is_whole =
        settings->quality == 1 && sighting.density == 1 && settings->particles == FV_MAX_PARTICLES;
    if ((is_whole && !instance->is_rationed) || !fv_estimate_populations(world, instance)) {
        return false;
    }
    instance->is_rationed = !is_whole;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        thin(settings, sighting, &instance->parts.emitters[i].pool,
             &instance->parts.compiled->emitters[i]);
    }
    fv_apply_cuts(world, instance);
    return true;
}

void fv_make_claims(fv_world *world, fv_instance_record *instance, fv_claim *claims) {
    if (fv_thin_instance(world, instance) && world->budget.settings.particles < FV_MAX_PARTICLES) {
        add_claims(instance, claims);
    }
}

// Takes what it can of `wanted` from the room, and returns the part that it could not.
static double take_room(double *room, double wanted) {
    double taken = fv_clamp(*room, 0, wanted);
    *room -= taken;
    return wanted > 0 ? 1 - taken / wanted : 0;
}

bool fv_settle_claims(fv_world *world, const fv_claim *claims) {
    double room = world->budget.settings.particles;
    bool has_changed = false;
    for (int level = FV_PRIORITY_LEVELS - 1; level >= 0; level--) {
        fv_cut *cut = &world->budget.cuts[level];
        room -= claims[level].fixed;
        double essential = take_room(&room, claims[level].essential);
        double extra = take_room(&room, claims[level].extra);
        has_changed |= cut->essential != essential || cut->extra != extra;
        *cut = (fv_cut){essential, extra};
    }
    return has_changed;
}

static double share_after_cut(fv_cut cut, const fv_pool *pool, const fv_compiled_emitter *emitter) {
    double wanted = pool->ration->shares[FV_LOSS_DISTANCE];
    if (cut.essential + cut.extra == 0 || emitter->is_fixed) {
        return wanted;
    }
    // A ribbon is whole or not there at all.
    if (!emitter->can_be_thinned) {
        return cut.essential > 0.5 ? 0 : wanted;
    }
    double essential = fv_min(least_share(pool, emitter), wanted);
    return essential * (1 - cut.essential) + (wanted - essential) * (1 - cut.extra);
}

void fv_apply_cuts(fv_world *world, fv_instance_record *instance) {
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[i];
        const fv_pool *pool = &instance->parts.emitters[i].pool;
        if (pool->ration) {
            fv_cut cut = world->budget.cuts[level_of(instance, emitter)];
            set_share(instance, pool->ration, share_after_cut(cut, pool, emitter));
        }
    }
}

int fv_thin_request(const fv_ration *parent, fv_ration *child, const fv_occurrence *occurrence,
                    int count) {
    // Thinning the parents has thinned their children by as much already.
    double parents = parent && parent->share > 0 ? parent->share : 1;
    double share = child->share / parents;
    if (share >= 1) {
        return count;
    }
    // Steps of irrational sizes spread those that are kept evenly, along a path and among parents.
    uint32_t dither = occurrence->serial * FV_GOLDEN_STRIDE + occurrence->id * FV_DITHER_STRIDE;
    int kept = (int)(count * share + dither * 0x1p-32);
    fv_count_thinned(child, count - kept);
    return kept;
}
