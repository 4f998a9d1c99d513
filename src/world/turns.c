#include "world/turns.h"

#include "particles/forecast.h"

#include <string.h>

enum {
    LEAST_REPORTS = 4096, // In a share, however many instances there are.
    REPORT_MARGIN = 16,   // A forecast of reports may be this many times too low.
};

typedef struct waiting_instance {
    fv_instance_record *instance;
    fv_ticks start;
    int turn;
    int request_count;
    size_t first_request;
} waiting_instance;

void fv_begin_turns(fv_world *world) {
    int instances = world->instance_count > 0 ? world->instance_count : 1;
    int births = (world->store.limit - world->store.alive) / instances;
    int reports = FV_MOST_OCCURRENCES / instances;
    world->turns.births_each = births < FV_OWN_BIRTHS ? births : FV_OWN_BIRTHS;
    world->turns.reports_each = reports > LEAST_REPORTS ? reports : LEAST_REPORTS;
}

static double count_requested(const fv_consequences *pending, int emitter) {
    const fv_birth_request *requests = pending->requests.data;
    int64_t births = 0;
    for (int i = 0; i < pending->request_count; i++) {
        births += requests[i].emitter == emitter ? requests[i].count : 0;
    }
    return (double)births;
}

double fv_measure_turn(fv_world *world, fv_moment moment, int emitter) {
    const fv_instance_record *instance = moment.instance;
    const fv_compiled_emitter *compiled = &instance->parts.compiled->emitters[emitter];
    const fv_pool *pool = &instance->parts.emitters[emitter].pool;
    fv_store *store = moment.pending->store;
    double births = count_requested(moment.pending, emitter);
    births += fv_is_ribbon(compiled) ? FV_STRAND_ENDS : 0;
    bool has_schedule = instance->is_emitting && !fv_is_only_a_child(compiled);
    if (!has_schedule && !fv_has_reports(compiled)) {
        return births;
    }
    fv_update_frame(world, moment.instance, emitter);
    fv_pool_context context = fv_context_of(world, instance, emitter);
    if (has_schedule) {
        births += fv_forecast_births(pool, store, &context, moment.start, instance->is_starting);
    }
    if (!fv_has_reports(compiled)) {
        return births;
    }
    fv_ticks duration =
        context.now - moment.start + (instance->is_starting ? compiled->prewarm : 0);
    double reports = (pool->chunks.count + births) * fv_forecast_reports(&context, duration);
    int room = world->turns.reports_each * REPORT_MARGIN;
    store->scene.room = room < FV_MOST_OCCURRENCES ? room : FV_MOST_OCCURRENCES;
    return reports <= world->turns.reports_each ? births : HUGE_VAL;
}

static bool add_waiting(fv_world *world, fv_moment moment, int turn) {
    fv_turns *turns = &world->turns;
    const fv_consequences *pending = moment.pending;
    size_t count = (size_t)turns->waiting_count + 1;
    size_t requests = turns->request_count + (size_t)pending->request_count;
    if (!fv_buffer_reserve(&turns->waiting, &world->allocator, count * sizeof(waiting_instance)) ||
        !fv_buffer_reserve(&turns->requests, &world->allocator,
                           requests * sizeof(fv_birth_request)) ||
        !fv_ranker_reserve(&turns->ranker, &world->allocator, count)) {
        return false;
    }
    ((waiting_instance *)turns->waiting.data)[turns->waiting_count++] = (waiting_instance){
        moment.instance, moment.start, turn, pending->request_count, turns->request_count};
    if (pending->request_count > 0) {
        memcpy((fv_birth_request *)turns->requests.data + turns->request_count,
               pending->requests.data, (size_t)pending->request_count * sizeof(fv_birth_request));
    }
    turns->request_count = requests;
    return true;
}

bool fv_wait_for_turn(fv_world *world, fv_moment moment, int turn) {
    fv_store *store = moment.pending->store;
    fv_store_lock(store);
    bool is_waiting = add_waiting(world, moment, turn);
    fv_store_unlock(store);
    store->ran_out_of_memory |= !is_waiting;
    return is_waiting;
}

static void resume(fv_world *world, const waiting_instance *waiting) {
    fv_consequences *pending = &world->consequences;
    size_t size = (size_t)waiting->request_count * sizeof(fv_birth_request);
    if (size > 0 && fv_store_reserve(&world->store, &pending->requests, size)) {
        memcpy(pending->requests.data,
               (const fv_birth_request *)world->turns.requests.data + waiting->first_request, size);
        pending->request_count = waiting->request_count;
    }
    double start = world->timer ? world->timer(world->timer_user) : 0;
    fv_resume_instance(world, (fv_moment){waiting->instance, waiting->start, pending},
                       waiting->turn);
    if (world->timer) {
        waiting->instance->seconds += (float)(world->timer(world->timer_user) - start);
    }
}

void fv_end_turns(fv_world *world) {
    fv_turns *turns = &world->turns;
    if (turns->waiting_count == 0) {
        return;
    }
    const waiting_instance *waiting = turns->waiting.data;
    for (int i = 0; i < turns->waiting_count; i++) {
        fv_ranker_ranks(&turns->ranker)[i] = waiting[i].instance->order;
    }
    const uint32_t *order = fv_sort_ranks(&turns->ranker, (size_t)turns->waiting_count);
    world->store.scene.room = FV_MOST_OCCURRENCES;
    for (int i = 0; i < turns->waiting_count; i++) {
        resume(world, &waiting[order[i]]);
    }
    fv_stamp_impacts(world);
    turns->waiting_count = 0;
    turns->request_count = 0;
}

void fv_free_turns(fv_world *world) {
    fv_buffer_free(&world->turns.waiting, &world->allocator);
    fv_buffer_free(&world->turns.requests, &world->allocator);
    fv_ranker_free(&world->turns.ranker, &world->allocator);
}
