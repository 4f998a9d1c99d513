#include "particles/cap.h"

void fv_push_death(fv_ticks *heap, int count, fv_ticks time) {
    int at = count;
    for (; at > 0 && heap[(at - 1) / 2] > time; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = time;
}

void fv_pop_death(fv_ticks *heap, int count) {
    fv_ticks last = heap[--count];
    int at = 0;
    for (int child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= last) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
}

// With no memory to note it in, a death is missed and the emitter only fills up early.
void fv_cap_add_death(fv_cap *cap, fv_ticks time) {
    fv_store *store = cap->store;
    if (fv_store_reserve(store, &store->deaths, ((size_t)cap->death_count + 1) * sizeof time)) {
        fv_push_death(store->deaths.data, cap->death_count++, time);
    }
}

static fv_ticks next_death(const fv_cap *cap) {
    return cap->death_count > 0 ? *(const fv_ticks *)cap->store->deaths.data : cap->run->now;
}

static void pass_death(fv_cap *cap) {
    fv_pop_death(cap->store->deaths.data, cap->death_count--);
    cap->alive--;
}

fv_cap fv_cap_begin(fv_store *store, const fv_run *run, const fv_chunks *chunks) {
    fv_cap cap = {store, run, chunks->count, 0, 0};
    for (const fv_chunk *chunk = chunks->first; chunk; chunk = chunk->next) {
        int count = run->now >= chunk->safe_until ? chunk->block.count : 0;
        for (int first = 0; first < count; first += FV_TILE_SIZE) {
            fv_ticks times[FV_TILE_SIZE];
            int dying = store->kernels->find_deaths(run, &chunk->block, first, times);
            for (int i = 0; i < dying; i++) {
                fv_cap_add_death(&cap, times[i]);
            }
        }
    }
    return cap;
}

static void let_in(fv_cap *cap, fv_ticks time, float phase, uint32_t id) {
    const fv_run *run = cap->run;
    float lifetime =
        cap->store->kernels->sample(run, &run->emitter->start[FV_START_LIFETIME], id, phase);
    fv_ticks death = fv_death_time(time, lifetime);
    cap->alive++;
    if (death < run->now) {
        fv_cap_add_death(cap, death);
    }
}

int fv_cap_take(fv_cap *cap, fv_plan *plan, int limit, fv_births *births) {
    int count = 0;
    // Each birth is taken into its place, and stays there only if it is let in.
    while (count < limit && fv_plan_take(plan, 1, births, count) > 0) {
        fv_ticks time = births->times[count];
        while (cap->death_count > 0 && next_death(cap) <= time) {
            pass_death(cap);
        }
        if (cap->alive < cap->run->emitter->max_particles) {
            let_in(cap, time, births->phases[count], births->first_id + (uint32_t)count);
            count++;
        } else {
            cap->dropped += 1 + fv_plan_skip(plan, next_death(cap));
        }
    }
    return count;
}
