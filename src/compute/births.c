// Notes the births that the CPU has planned. The GPU works out the rest from their ids and times.
#include "compute/gpu.h"

enum {
    LEAST_RUN = 16,              // Fewer births take less room one by one.
    LONGEST_RUN = (1 << 23) - 1, // Ticks, which a float must count exactly.
};

uint32_t fv_write_path(const fv_nursery *n, fv_vec3 from, fv_start_set changes) {
    const fv_gpu_pool *pool = fv_gpu_pool_of(&n->pool->chunks);
    const fv_compiled_emitter *emitter = n->run->emitter;
    const fv_path *path = &n->path;
    fv_words *words = &pool->gpu->words;
    uint32_t at = fv_add_words(words, FV_PATH_SIZE);
    fv_set_axes(words, at + FV_PATH_FROM, &path->from);
    fv_set_axes(words, at + FV_PATH_TO, &path->to);
    fv_set_vector(words, at + FV_PATH_AXIS, path->axis);
    fv_set_number(words, at + FV_PATH_TURNS, path->turns);
    fv_set_vector(words, at + FV_PATH_START, fv_subtract(from, pool->anchor));
    fv_set_vector(words, at + FV_PATH_TRAVEL, fv_subtract(path->to.position, path->from.position));
    fv_set_vector(words, at + FV_PATH_VELOCITY, path->velocity);
    fv_set_number(words, at + FV_PATH_SCALES, path->scale_from);
    fv_set_number(words, at + FV_PATH_SCALES + 1, path->scale_to);
    if (emitter->stored & FV_STORED_TURN) {
        fv_set_quat(words, at + FV_PATH_TURN_FROM, path->turn_from);
        fv_set_quat(words, at + FV_PATH_TURN_TO, path->turn_to);
    }
    fv_set_time(words, at + FV_PATH_TIME, path->start);
    if (path->end > path->start) {
        fv_set_number(words, at + FV_PATH_PER_SECOND,
                      1 / fv_seconds_from_ticks(path->end - path->start));
    }
    const fv_matrix *aiming = &fv_aiming_pose(&n->place.placement, emitter)->matrix;
    fv_set_vector(words, at + FV_PATH_UP, fv_normalize(aiming->y));
    if (emitter->is_planar) {
        fv_set_vector(words, at + FV_PATH_NORMAL, fv_plane_normal(aiming));
    }
    fv_set_word(words, at + FV_PATH_CHANGES, (uint32_t)changes);
    return at;
}

// Returns its record, with the births' times and phases left to fill in.
static uint32_t add_brood(const fv_nursery *n, uint32_t first_id, int count,
                          const fv_given *given) {
    fv_gpu_pool *pool = fv_gpu_pool_of(&n->pool->chunks);
    fv_words *words = &pool->gpu->words;
    // Each tile of births that are asked for has an origin of its own.
    if (pool->path == 0 || given) {
        pool->path = fv_write_path(n, n->path.from.position, given ? given->changes : 0);
    }
    fv_job *job = fv_last_job(pool);
    uint32_t at = fv_add_words(words, FV_BROOD_SIZE);
    fv_set_word(words, at + FV_BROOD_PREVIOUS, job->last_brood);
    fv_set_word(words, at + FV_BROOD_FIRST, (uint32_t)job->births);
    fv_set_word(words, at + FV_BROOD_ID, first_id);
    fv_set_word(words, at + FV_BROOD_PATH, pool->path);
    job->needs_full_step |= given != NULL;
    job->last_brood = at;
    job->brood_count++;
    job->births += count;
    return at;
}

static fv_brood describe_brood(const fv_nursery *n, int count, fv_ticks last_birth) {
    const fv_path *path = &n->path;
    double share = fv_number_largest(&n->run->emitter->inherit_velocity, n->run->parameters);
    fv_bounds from = {path->from.position, path->from.position};
    return (fv_brood){
        .count = count,
        .last_birth = last_birth,
        .origins = fv_bounds_union(from, (fv_bounds){path->to.position, path->to.position}),
        .extra_speed = share * fv_length(path->velocity),
        .scale = fv_max(fv_max(fv_longest_axis(&path->from), fv_longest_axis(&path->to)),
                        fv_max(path->scale_from, path->scale_to)),
        .largest = n->largest,
    };
}

static void count_in(const fv_nursery *n, const fv_brood *brood) {
    fv_count_brood(n->pool, n->run, brood);
    fv_gpu_pool_of(&n->pool->chunks)->news.movers += brood->count;
}

static fv_vec3 vector_in(const float columns[3][FV_TILE_SIZE], int i) {
    return (fv_vec3){columns[0][i], columns[1][i], columns[2][i]};
}

static uint32_t add_details(fv_words *words, const fv_births *births, bool has_places) {
    uint32_t first = fv_add_words(words, (size_t)births->count * FV_DETAIL_SIZE);
    for (int i = 0; i < births->count; i++) {
        uint32_t at = first + (uint32_t)i * FV_DETAIL_SIZE;
        fv_set_time(words, at + FV_DETAIL_TIME, births->times[i]);
        fv_set_number(words, at + FV_DETAIL_PHASE, births->phases[i]);
        fv_set_number(words, at + FV_DETAIL_PLACE, has_places ? births->places[i] : 0);
    }
    return first;
}

static uint32_t add_sites(fv_words *words, const fv_births *births, fv_brood *brood) {
    uint32_t first = fv_add_words(words, (size_t)births->count * 6);
    for (int i = 0; i < births->count; i++) {
        fv_vec3 position = vector_in(births->sites->positions, i);
        fv_set_vector(words, first + (uint32_t)i * 6, position);
        fv_set_vector(words, first + (uint32_t)i * 6 + 3, vector_in(births->sites->normals, i));
        brood->extra_reach = fv_max(brood->extra_reach, fv_length(position));
    }
    return first;
}

static uint32_t add_requests(fv_words *words, const fv_births *births, fv_brood *brood) {
    const fv_given *given = births->given;
    fv_vec3 origin = brood->origins.min;
    uint32_t first = fv_add_words(words, (size_t)births->count * FV_REQUEST_GIVEN_SIZE);
    for (int i = 0; i < births->count; i++) {
        uint32_t at = first + (uint32_t)i * FV_REQUEST_GIVEN_SIZE;
        fv_vec3 position = vector_in(given->positions, i);
        fv_vec3 velocity = vector_in(given->velocities, i);
        fv_set_vector(words, at + FV_REQUEST_POSITION, position);
        fv_set_vector(words, at + FV_REQUEST_VELOCITY, velocity);
        if (given->has_directions) {
            fv_set_vector(words, at + FV_REQUEST_DIRECTION, vector_in(given->directions, i));
        }
        for (uint32_t channel = 0; channel < 4; channel++) {
            fv_set_number(words, at + FV_REQUEST_COLOR + channel, given->colors[channel][i]);
        }
        fv_set_number(words, at + FV_REQUEST_WIDTH, given->sizes[i]);
        fv_set_number(words, at + FV_REQUEST_ROTATION, given->rotations[i]);
        position = fv_add(origin, position);
        brood->origins = fv_bounds_union(brood->origins, (fv_bounds){position, position});
        brood->extra_speed = fv_max(brood->extra_speed, fv_length(velocity));
    }
    return first;
}

static void note_deaths(const fv_nursery *n, const fv_births *births) {
    const fv_number_op *lifetime = &n->run->emitter->start[FV_START_LIFETIME];
    for (int i = 0; i < births->count; i++) {
        uint32_t id = births->first_id + (uint32_t)i;
        fv_ticks death = fv_death_time(
            births->times[i], n->store->kernels->sample(n->run, lifetime, id, births->phases[i]));
        if (death >= n->run->now) {
            fv_note_death(fv_gpu_pool_of(&n->pool->chunks), death);
        }
    }
}

void fv_add_gpu_tile(const fv_nursery *n, const fv_births *births) {
    fv_gpu_pool *pool = fv_gpu_pool_of(&n->pool->chunks);
    fv_words *words = &pool->gpu->words;
    bool has_places = n->run->emitter->shape.sweep != FV_SWEEP_RANDOM;
    fv_brood brood = describe_brood(n, births->count, births->times[births->count - 1]);
    uint32_t at = add_brood(n, births->first_id, births->count, births->given);
    fv_set_word(words, at + FV_BROOD_DETAILS, add_details(words, births, has_places));
    if (births->sites) {
        fv_set_word(words, at + FV_BROOD_SITES, add_sites(words, births, &brood));
    }
    if (births->given) {
        fv_set_word(words, at + FV_BROOD_REQUESTS, add_requests(words, births, &brood));
    }
    if (pool->has_cap) {
        note_deaths(n, births);
    }
    count_in(n, &brood);
}

int fv_room_on_gpu(const fv_nursery *n) {
    fv_gpu_pool *pool = fv_gpu_pool_of(&n->pool->chunks);
    double room = fv_room_in_state(n->pool);
    if (room == 0) {
        fv_fail_size(pool->gpu, n->run->emitter);
    }
    return pool->gpu->words.lacks_memory ? 0 : (int)fv_min(room, FV_TILE_SIZE);
}

// Births at `first` + `lead` + n * `interval` ticks, rounded down.
typedef struct birth_run {
    int64_t count;
    fv_ticks first;
    double lead;
    double interval;
} birth_run;

// As many of a constant flow's as come before anything else, in one cycle.
static birth_run run_of_flow(const fv_plan *plan, fv_flow *flow, const fv_flow *other) {
    fv_ticks cycle_end = (flow->next / plan->duration + 1) * plan->duration;
    fv_ticks until = fv_earlier(fv_earlier(plan->bursts.next, other->next),
                                fv_earlier(cycle_end, flow->next + LONGEST_RUN));
    double exact = ((double)flow->taken - flow->owed) / flow->gain + 0.5;
    birth_run run = {0, flow->next, fv_clamp(exact - (double)(flow->next - flow->start), 0, 0.99),
                     1 / flow->gain};
    run.count = flow->op->follows_cycle ? 0 : fv_flow_skip(flow, until);
    return run;
}

// Moves the plan past the run, unless that is too short or there is no room for it.
static birth_run take_run(fv_plan *plan, double room) {
    int which = plan->flows[FV_FLOW_DISTANCE].next < plan->flows[FV_FLOW_TIME].next;
    fv_flow flow = plan->flows[which];
    birth_run run = {0};
    bool is_burst = plan->bursts.next <= flow.next;
    if (fv_earlier(plan->bursts.next, flow.next) < plan->end) {
        run = is_burst ? (birth_run){plan->bursts.left, plan->bursts.next, 0, 0}
                       : run_of_flow(plan, &flow, &plan->flows[1 - which]);
    }
    if (run.count < LEAST_RUN || (double)run.count > room) {
        return (birth_run){0};
    }
    if (is_burst) {
        fv_bursts_take(&plan->bursts, run.count);
    } else {
        plan->flows[which] = flow;
    }
    return run;
}

bool fv_add_gpu_run(const fv_nursery *n, fv_plan *plan) {
    if (n->sampler || n->run->emitter->shape.sweep != FV_SWEEP_RANDOM) {
        return false;
    }
    birth_run run = take_run(plan, fv_room_in_state(n->pool));
    if (run.count == 0) {
        return false;
    }
    fv_words *words = &fv_gpu_pool_of(&n->pool->chunks)->gpu->words;
    uint32_t at = add_brood(n, n->pool->next_id, (int)run.count, NULL);
    double per_tick = 1 / (double)plan->duration;
    fv_set_time(words, at + FV_BROOD_TIME, plan->origin + run.first);
    fv_set_number(words, at + FV_BROOD_INTERVAL, run.interval);
    fv_set_number(words, at + FV_BROOD_LEAD, run.lead);
    fv_set_number(words, at + FV_BROOD_PHASE, (double)(run.first % plan->duration) * per_tick);
    fv_set_number(words, at + FV_BROOD_PHASE_STEP, per_tick);
    n->pool->next_id += (uint32_t)run.count;
    n->store->born += (uint64_t)run.count;

    // The GPU's floats may put the last a tick or two later.
    fv_ticks length = run.interval > 0 ? (fv_ticks)(run.interval * (double)(run.count - 1)) + 3 : 0;
    fv_brood brood = describe_brood(n, (int)run.count, plan->origin + run.first + length);
    count_in(n, &brood);
    return true;
}
