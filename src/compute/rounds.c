// Turns the jobs that have been noted into rounds of dispatches.
#include "compute/list.h"

enum {
    STREAM_ALIGNMENT = 32, // Words, which a warp reads in one piece.
    // Of scratch, for each birth that an inbox has room for.
    MOST_WORDS_PER_ASKED = 2 * FV_ENTRY_SIZE + FV_REQUEST_SIZE,
};

typedef struct planner {
    fv_gpu *gpu;
    fv_full_compute *list;
    fv_words *words;
    uint32_t counters; // In the scratch buffer.
    size_t state_end;  // Words that the round has laid out so far.
} planner;

// Requests take room in the scratch buffer only while their list is run.
static size_t lay_out_inbox(planner *p, uint32_t inbox, size_t at, double share) {
    fv_words *words = p->words;
    uint32_t room = (uint32_t)(fv_word_at(words, inbox + FV_SORT_ROOM) * share);
    uint32_t requests = fv_word_at(words, inbox + FV_INBOX_REQUEST_ROOM);
    requests = requests < room ? requests : room;
    at += fv_lay_out_sort(words, inbox, room, FV_ENTRY_SIZE, at);
    fv_set_word(words, inbox + FV_INBOX_REQUESTS, (uint32_t)at);
    fv_set_word(words, inbox + FV_INBOX_REQUEST_ROOM, requests);
    return at + (size_t)requests * FV_REQUEST_SIZE;
}

// Returns the words that they would all take.
static double limit_inboxes(planner *p) {
    double total = 0;
    for (int index = 1; index <= p->gpu->job_count; index++) {
        const fv_job *job = fv_job_at(p->gpu, index);
        if (job->inbox != 0) {
            double room = fv_min(fv_word_at(p->words, job->inbox + FV_SORT_ROOM), job->most_asked);
            fv_set_word(p->words, job->inbox + FV_SORT_ROOM, (uint32_t)room);
        }
    }
    for (int i = 0; i < p->gpu->inbox_count; i++) {
        uint32_t inbox = ((const uint32_t *)p->gpu->inboxes.data)[i];
        double room = fv_word_at(p->words, inbox + FV_SORT_ROOM);
        double requests = fv_min(fv_word_at(p->words, inbox + FV_INBOX_REQUEST_ROOM), room);
        total += room * 2 * FV_ENTRY_SIZE + requests * FV_REQUEST_SIZE;
    }
    return total;
}

// The inboxes have room for the most that could be asked for in these steps, which is seldom near
// what is. So if they are too large they all shrink, and the GPU counts what then does not fit.
static void lay_out_scratch(planner *p) {
    fv_gpu *gpu = p->gpu;
    fv_scenery *scenery = &gpu->scenery;
    p->counters = scenery->heights.count + 1;
    size_t at = p->counters + (size_t)gpu->inbox_count * FV_COUNTERS_SIZE;
    double left = fv_max((double)gpu->most_words - (double)at, 0);
    double wanted = limit_inboxes(p);
    double share = wanted > left ? left / wanted * 2 * FV_ENTRY_SIZE / MOST_WORDS_PER_ASKED : 1;
    for (int i = 0; i < gpu->inbox_count; i++) {
        uint32_t inbox = ((const uint32_t *)gpu->inboxes.data)[i];
        fv_set_word(p->words, inbox + FV_SORT_COUNT, p->counters + (uint32_t)i * FV_COUNTERS_SIZE);
        at = lay_out_inbox(p, inbox, at, share);
    }
    if (at * sizeof(uint32_t) > gpu->scratch_size) {
        size_t roomy = at + at / 4 < gpu->most_words ? at + at / 4 : at;
        gpu->scratch_size = roomy * sizeof(uint32_t);
        scenery->is_unsent = true;
    }
    if (scenery->is_unsent) {
        fv_copy_words(&p->list->terrain, scenery->heights.buffer.data, scenery->heights.count);
        scenery->is_unsent = false;
    }
    p->list->shown.scratch_size = gpu->scratch_size;
}

// The pool's job in this round, or else one that keeps it as it is.
static fv_job job_in_round(planner *p, fv_gpu_pool *pool, int round) {
    const fv_job *next = pool->first_job ? fv_job_at(p->gpu, pool->first_job) : NULL;
    if (next && next->round == round) {
        pool->first_job = next->next;
        return *next;
    }
    // Any edit before the next job has left the start values that are not stored as they were.
    fv_job job = {.recipe = next ? next->recipe : pool->recipe,
                  .stored = pool->held.stored,
                  .before = pool->held.now,
                  .now = pool->held.now,
                  .survivors = next ? next->survivors : pool->most_alive};
    job.survivors = job.survivors < pool->held.room ? job.survivors : pool->held.room;
    if (job.survivors > 0) {
        job.run = fv_add_words(p->words, FV_RUN_PLAIN_SIZE);
        fv_set_word(p->words, job.run + FV_RUN_SEED,
                    fv_record_at(p->gpu->world, pool->instance)->salt);
    }
    return job;
}

static uint32_t add_brood_table(fv_words *words, const fv_job *job) {
    uint32_t table = fv_add_words(words, 1 + 2 * (size_t)job->brood_count);
    fv_set_word(words, table, (uint32_t)job->brood_count);
    uint32_t brood = job->last_brood;
    for (uint32_t n = (uint32_t)job->brood_count; n > 0; n--) {
        fv_set_word(words, table + 2 * n - 1, fv_word_at(words, brood + FV_BROOD_FIRST));
        fv_set_word(words, table + 2 * n, brood);
        brood = fv_word_at(words, brood + FV_BROOD_PREVIOUS);
    }
    return table;
}

// The world has kept the pools within the buffer at each moment, but a round holds some of them
// from different moments. What then does not fit is cut off.
static uint32_t find_room(const planner *p, const fv_job *job) {
    double asked = job->inbox ? fv_word_at(p->words, job->inbox + FV_SORT_ROOM) : 0;
    double most = job->recipe->emitter->max_particles;
    double wanted = (double)job->survivors + job->births + fv_min(asked, most);
    double left = (double)p->gpu->most_words - (double)p->state_end - 2 * STREAM_ALIGNMENT;
    double fitting = floor(left / fv_words_each(job->stored) / STREAM_ALIGNMENT) * STREAM_ALIGNMENT;
    size_t room = (size_t)fv_clamp(job->run != 0 ? wanted : 0, 0, fv_max(fitting, 0));
    return (uint32_t)fv_round_up(room, STREAM_ALIGNMENT);
}

static void lay_out_pool(planner *p, uint32_t at, const fv_job *job, uint32_t room) {
    fv_words *words = p->words;
    size_t streams =
        FV_GPU_STREAMS + (size_t)(fv_layout_for(job->stored).stream_count - FV_BASE_STREAMS);
    size_t list = p->state_end + streams * room;
    size_t tallies = list + room + room / 32;
    fv_set_word(words, at + FV_POOL_STREAMS, (uint32_t)p->state_end);
    fv_set_word(words, at + FV_POOL_ROOM, room);
    fv_set_word(words, at + FV_POOL_LIST, (uint32_t)list);
    fv_set_word(words, at + FV_POOL_MARKS, (uint32_t)list + room);
    fv_set_word(words, at + FV_POOL_TALLIES, (uint32_t)tallies);
    p->state_end = fv_round_up(tallies + fv_count_tiles(room, FV_LIST_TILE), STREAM_ALIGNMENT);
}

static void write_job(planner *p, fv_gpu_pool *pool, int round, uint32_t at) {
    fv_words *words = p->words;
    fv_job job = job_in_round(p, pool, round);
    uint32_t room = find_room(p, &job);
    lay_out_pool(p, at, &job, room);
    fv_set_word(words, at + FV_POOL_SERIAL, pool->serial);
    fv_set_word(words, at + FV_POOL_STORED, (uint32_t)job.stored);
    fv_set_time(words, at + FV_POOL_NOW, job.now);
    fv_set_word(words, at + FV_JOB_CONTINUES, pool->held.has_header);
    pool->held = (fv_held){true, job.stored, job.now, (int)room};
    if (room == 0 && job.inbox == 0) {
        return;
    }
    fv_set_word(words, at + FV_JOB_CONSTANTS,
                fv_place_constants(p->list, job.recipe, FV_KERNEL_STEP));
    fv_set_word(words, at + FV_JOB_RUN, job.run);
    fv_set_word(words, at + FV_JOB_MOTION, job.motion);
    fv_set_time(words, at + FV_JOB_BEFORE, job.before);
    fv_set_word(words, at + FV_JOB_CHANGE, job.change);
    fv_set_word(words, at + FV_JOB_FIXES_COLOR, job.fixes_color);
    fv_set_word(words, at + FV_JOB_SURVIVORS, (uint32_t)fv_min(job.survivors, room));
    fv_set_word(words, at + FV_JOB_BIRTHS, (uint32_t)job.births);
    fv_set_word(words, at + FV_JOB_BROODS, job.births > 0 ? add_brood_table(words, &job) : 0);
    fv_set_word(words, at + FV_JOB_NEXT_ID, job.next_id);
    fv_set_word(words, at + FV_JOB_INBOX, job.inbox);
    fv_set_word(words, at + FV_JOB_LINKS, job.links);
    fv_set_word(words, at + FV_JOB_MOST, (uint32_t)job.recipe->emitter->max_particles);
    fv_compute_program step = job.recipe->programs[FV_KERNEL_STEP];
    // An inbox is counted even if there is no room for what is in it.
    fv_add_task(p->list, (fv_gpu_task){.level = job.recipe->level,
                                       .program = job.needs_full_step ? fv_full_step(step) : step,
                                       .record = at,
                                       .size = room > 0 ? room : 1,
                                       .sort = job.inbox});
}

// `jobs` has one for each slot.
static void add_items(planner *p, uint32_t jobs, uint32_t least_tiles) {
    for (uint32_t slot = 0; slot < (uint32_t)p->gpu->slots.last; slot++) {
        uint32_t job = jobs + slot * FV_JOB_SIZE;
        uint32_t tiles = fv_count_tiles(fv_word_at(p->words, job + FV_POOL_ROOM), FV_LIST_TILE);
        fv_add_item(p->list, job, tiles > least_tiles ? tiles : least_tiles);
    }
}

static void plan_round(planner *p, int round) {
    fv_gpu *gpu = p->gpu;
    fv_full_compute *list = p->list;
    uint32_t slots = (uint32_t)gpu->slots.last;
    uint32_t jobs = fv_add_words(p->words, (size_t)slots * FV_JOB_SIZE);
    p->state_end = fv_round_up(FV_TOTALS_SIZE + (size_t)slots * FV_POOL_SIZE, STREAM_ALIGNMENT);
    list->task_count = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        fv_gpu_pool *pool = fv_pool_in_slot(gpu, (int)slot + 1);
        fv_set_word(p->words, jobs + slot * FV_JOB_SIZE + FV_JOB_SLOT, slot);
        if (pool) {
            write_job(p, pool, round, jobs + slot * FV_JOB_SIZE);
        }
    }
    size_t size = p->state_end * sizeof(uint32_t);
    list->shown.state_size = size > list->shown.state_size ? size : list->shown.state_size;

    uint32_t counters = round == 0 ? (uint32_t)gpu->inbox_count * FV_COUNTERS_SIZE : 0;
    fv_begin_pass(list, gpu->has_state, slots, counters);
    add_items(p, jobs, 1);
    fv_add_item(list, p->counters, 1);
    fv_end_pass(list, fv_shared_program(FV_KERNEL_BEGIN), true);
    fv_run_tasks(list);
    fv_begin_pass(list, 0, 0, 0);
    add_items(p, jobs, 0);
    fv_end_pass(list, fv_shared_program(FV_KERNEL_LIST), true);
    if (!p->words->lacks_memory) {
        ((fv_dispatch *)list->dispatches.data)[list->shown.dispatch_count - 1].ends_round = true;
    }
    gpu->has_state = true;
}

// Pools that are empty and stay so need no work.
static bool has_work(const fv_gpu *gpu) {
    for (int index = 1; index <= gpu->job_count; index++) {
        if (fv_job_at(gpu, index)->run != 0) {
            return true;
        }
    }
    return false;
}

static void forget_jobs(fv_gpu *gpu) {
    for (int slot = 1; slot <= gpu->slots.last; slot++) {
        fv_gpu_pool *pool = fv_pool_in_slot(gpu, slot);
        if (pool) {
            pool->first_job = pool->last_job = pool->linked_job = pool->answering_job = 0;
            pool->next_round = 0;
            pool->inbox = 0;
        }
    }
    fv_clear_jobs(gpu);
}

bool fv_world_take_compute(fv_world *world, fv_compute_list *list) {
    if (!fv_is_given(list, "list", &world->error)) {
        return false;
    }
    fv_full_compute *full = (fv_full_compute *)list;
    fv_gpu *gpu = world->gpu;
    fv_empty_compute(full);
    if (!gpu) {
        return true;
    }
    full->words.lacks_memory = gpu->words.lacks_memory;
    if (!gpu->words.lacks_memory && has_work(gpu)) {
        planner p = {.gpu = gpu, .list = full, .words = &full->words};
        fv_copy_words(&full->words, gpu->words.buffer.data, gpu->words.count);
        lay_out_scratch(&p);
        for (int round = 0; round < gpu->round_count; round++) {
            plan_round(&p, round);
        }
    }
    forget_jobs(gpu);
    if (fv_close_compute(full)) {
        return true;
    }
    fv_world_use_gpu(world, &gpu->def);
    return fv_fail_memory(&world->error);
}
