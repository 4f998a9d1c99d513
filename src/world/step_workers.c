// Workers take runs of records and step the instances that need nothing shared. Whatever depends
// on order they note, and the calling thread then does that in the order of playing.
#include "world/step_workers.h"

#include "particles/crew.h"
#include "world/turns.h"

#include <string.h>

enum {
    COST_OF_AN_EMITTER = 60, // As in fv_demand, with no particles.
    COST_OF_RESTING = 2,
    STEPS_PER_WEIGHING = 32,
    RUNS_PER_WORKER = 16,
};

typedef struct worker {
    fv_consequences pending;
    char gap[FV_CACHE_LINE];
} worker;

// An instance that has finished, or else that is left for the calling thread to step.
typedef struct note {
    fv_instance_record *instance;
    bool has_finished;
} note;

typedef struct fv_workers {
    fv_buffer notes;
    fv_ranker ranker;
    int steps_to_weighing;
    int64_t weight;       // Of the world when it was last weighed.
    int64_t weighed_size; // Its particles and instances then.
    int count;
    worker each[];
} fv_workers;

typedef struct shift {
    fv_world *world;
    double dt;
    int run_length;
    int large; // A pool with more particles would keep one worker busy after the rest are done.
    atomic_int note_count;
} shift;

static size_t workers_size(int count) {
    return sizeof(fv_workers) + (size_t)count * sizeof(worker);
}

bool fv_start_workers(fv_world *world, const fv_world_def *def) {
    int count = def->tasks.worker_count;
    world->impacts.casts_on_workers = def->casts_on_workers;
    if (count < 2) {
        return true;
    }
    fv_workers *workers = fv_crew_hire(&world->store, &def->tasks)
                              ? fv_allocate(&world->allocator, workers_size(count))
                              : NULL;
    if (!workers) {
        return false;
    }
    *workers = (fv_workers){.count = count};
    for (int i = 0; i < count; i++) {
        workers->each[i] = (worker){.pending.store = world->store.crew->stores[i]};
    }
    world->workers = workers;
    return true;
}

void fv_end_workers(fv_world *world) {
    fv_workers *workers = world->workers;
    if (workers) {
        for (int i = 0; i < workers->count; i++) {
            fv_free_consequences(&workers->each[i].pending, &world->allocator);
        }
        fv_buffer_free(&workers->notes, &world->allocator);
        fv_ranker_free(&workers->ranker, &world->allocator);
        fv_release(&world->allocator, workers, workers_size(workers->count));
    }
    fv_crew_dismiss(&world->store);
}

static int64_t weigh(const fv_world *world) {
    int64_t weight = 0;
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        const fv_instance_record *instance = fv_record_at(world, index);
        const fv_parts *parts = &instance->parts;
        bool rests = instance->rests_until >= instance->clock.now;
        weight += COST_OF_RESTING;
        for (int i = 0; !rests && i < fv_emitter_count(instance); i++) {
            weight += COST_OF_AN_EMITTER + (int64_t)parts->emitters[i].pool.chunks.count *
                                               parts->compiled->emitters[i].demand.cost;
        }
    }
    return weight;
}

// Weighing the world in every step would slow a small one down.
static bool is_worth_spreading(const fv_world *world) {
    fv_workers *workers = world->workers;
    int64_t size = world->store.alive + (int64_t)world->instance_count;
    if (workers->steps_to_weighing-- == 0 || size > workers->weighed_size * 5 / 4 + FV_TILE_SIZE) {
        workers->steps_to_weighing = STEPS_PER_WEIGHING;
        workers->weighed_size = size;
        workers->weight = weigh(world);
    }
    return workers->weight >= FV_WORTH_SPREADING;
}

bool fv_plan_for_workers(fv_world *world) {
    fv_workers *workers = world->workers;
    size_t count = (size_t)world->instance_count;
    return count > 1 && is_worth_spreading(world) &&
           fv_buffer_reserve(&workers->notes, &world->allocator, count * sizeof(note)) &&
           fv_ranker_reserve(&workers->ranker, &world->allocator, count);
}

// Edits and changes of frame reach beyond the instance, and a large pool needs all the workers.
static bool is_for_one_worker(const shift *s, const fv_instance_record *instance) {
    const fv_store *store = &s->world->store;
    const fv_parts *parts = &instance->parts;
    if (parts->compiled != instance->effect->compiled) {
        return false;
    }
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_compiled_emitter *emitter = &parts->compiled->emitters[i];
        int count = parts->emitters[i].pool.chunks.count;
        if (parts->emitters[i].frame != fv_wanted_frame(s->world, instance, i) ||
            !fv_crew_may_step(store->crew, emitter) ||
            (count > s->large && fv_is_for_crew(store, emitter, count))) {
            return false;
        }
    }
    return true;
}

static void move_items(fv_store *store, size_t size, fv_buffer *from, int *from_count,
                       fv_buffer *to, int *to_count) {
    if (*from_count > 0 &&
        fv_store_reserve(store, to, ((size_t)*to_count + (size_t)*from_count) * size)) {
        memcpy((char *)to->data + (size_t)*to_count * size, from->data, (size_t)*from_count * size);
        *to_count += *from_count;
    }
    *from_count = 0;
}

// Both lists are sorted later, so it does not matter which instance comes first.
static void hand_in(fv_consequences *own, fv_consequences *all) {
    fv_store_lock(own->store);
    move_items(own->store, sizeof(fv_event), &own->events, &own->event_count, &all->events,
               &all->event_count);
    move_items(own->store, sizeof(fv_impact), &own->stamps, &own->stamp_count, &all->stamps,
               &all->stamp_count);
    fv_store_unlock(own->store);
    own->stamps_asked = 0;
}

static void add_note(shift *s, note added) {
    int index = atomic_fetch_add_explicit(&s->note_count, 1, memory_order_relaxed);
    ((note *)s->world->workers->notes.data)[index] = added;
}

static void step_instance(shift *s, fv_consequences *pending, fv_instance_record *instance) {
    if (instance->parts.compiled == instance->effect->compiled && fv_pass_over(instance, s->dt)) {
        return;
    }
    if (!is_for_one_worker(s, instance)) {
        add_note(s, (note){instance, false});
        return;
    }
    pending->store->limit = pending->store->alive + s->world->turns.births_each;
    if (fv_step_instance(s->world, pending, instance, s->dt)) {
        add_note(s, (note){instance, true});
    }
    if (pending->event_count + pending->stamp_count > 0) {
        hand_in(pending, &s->world->consequences);
    }
}

static void step_run(void *context, int run, int worker_index) {
    shift *s = context;
    fv_world *world = s->world;
    int end = (run + 1) * s->run_length;
    for (int index = run * s->run_length; index < end && index < world->record_count; index++) {
        if (fv_record_at(world, index)->effect) {
            step_instance(s, &world->workers->each[worker_index].pending,
                          fv_record_at(world, index));
        }
    }
}

static void match_scratch(fv_consequences *own, const fv_consequences *other) {
    const fv_allocator *allocator = &own->store->allocator;
    fv_buffer_match(&own->requests, allocator, &other->requests);
    fv_buffer_match(&own->events, allocator, &other->events);
    fv_buffer_match(&own->stamps, allocator, &other->stamps);
    fv_buffer_match(&own->ranker.memory, allocator, &other->ranker.memory);
    fv_buffer_match(&own->ranker.sorter.memory, allocator, &other->ranker.sorter.memory);
}

static void match_all_scratch(fv_workers *workers) {
    for (int i = 1; i < workers->count; i++) {
        match_scratch(&workers->each[0].pending, &workers->each[i].pending);
    }
    for (int i = 1; i < workers->count; i++) {
        match_scratch(&workers->each[i].pending, &workers->each[0].pending);
    }
}

static bool follow_notes(fv_world *world, int count, double dt) {
    fv_workers *workers = world->workers;
    const note *notes = workers->notes.data;
    for (int i = 0; i < count; i++) {
        fv_ranker_ranks(&workers->ranker)[i] = notes[i].instance->order;
    }
    const uint32_t *order = fv_sort_ranks(&workers->ranker, (size_t)count);
    bool is_complete = true;
    for (int i = 0; i < count; i++) {
        note next = notes[order[i]];
        is_complete &= fv_take_up_edit(world, next.instance);
        if (next.has_finished || fv_step_instance(world, &world->consequences, next.instance, dt)) {
            fv_note_finish(world, next.instance);
        }
    }
    return is_complete;
}

bool fv_step_on_workers(fv_world *world, double dt) {
    int workers = world->workers->count;
    shift s = {.world = world,
               .dt = dt,
               .run_length = world->record_count / (workers * RUNS_PER_WORKER) + 1,
               .large = world->store.alive / (4 * workers)};
    fv_crew_brief(&world->store);
    fv_for_each(&world->store.crew->tasks, (world->record_count + s.run_length - 1) / s.run_length,
                step_run, &s);
    fv_crew_settle(&world->store);
    match_all_scratch(world->workers);
    bool is_complete = follow_notes(world, atomic_load(&s.note_count), dt);
    world->consequences.stamps_asked = world->consequences.stamp_count;
    return is_complete;
}
