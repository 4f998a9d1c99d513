// Moves particles about in memory: removing the dead, joining blocks and adding streams.
#ifndef FV_KERNELS_CPU_STORAGE_H
#define FV_KERNELS_CPU_STORAGE_H

#include "kernels/cpu/values.h"

// Erring early leaves room for the rounding of later ages.
#define SAFE_SHARE_OF_LIFE 0.99999f

// The least time that each lane has left, judged by the shortest lifetime that there can be and
// the high parts of the birth times alone. It is not positive if that proves nothing.
FV_KERNEL vfloat surely_left(const tile *t) {
    const fv_number_op *lifetime = &t->run->emitter->start[FV_START_LIFETIME];
    if (fv_is_stored(t->run->layout, FV_START_LIFETIME)) {
        return v_splat(0.0f);
    }
    const vfloat *high = stream(t, FV_BIRTH_HIGH);
    uint32_t soon = fv_high_part(t->run->now) + 1;
    int last = t->vectors - 1;
    vfloat oldest = v_select(lanes_in_use(last, t->count), v_from_int(soon - v_bits(high[last])),
                             v_splat(0.0f));
    for (int i = 0; i < last; i++) {
        oldest = v_max(oldest, v_from_int(soon - v_bits(high[i])));
    }
    return (float)lifetime->lowest * SAFE_SHARE_OF_LIFE -
           oldest * (float)((1U << FV_BIRTH_LOW_BITS) / FV_TICKS_PER_SECOND);
}

// Lowers `soonest` to the least time that any survivor has left. Returns whether some have died,
// and then which lanes live on.
FV_KERNEL bool find_survivors(const tile *t, vfloat *soonest, unsigned *survivors) {
    vfloat left = surely_left(t);
    if (all_lanes(v_less(v_splat(0.0f), left))) {
        *soonest = v_min(*soonest, left);
        return false;
    }
    column ages;
    column spare;
    find_ages(t, ages);
    const vfloat *lifetimes = start_values(t, FV_START_LIFETIME, spare);
    int last = t->vectors - 1;
    ages[last] = v_select(lanes_in_use(last, t->count), ages[last], v_splat(HUGE_VALF));
    int count = 0;
    for (int i = 0; i <= last; i++) {
        vmask lives = is_alive(ages[i], lifetimes[i]);
        survivors[i] = v_mask_bits(lives);
        count += v_count_bits(survivors[i]);
        left = lifetimes[i] * SAFE_SHARE_OF_LIFE - ages[i];
        *soonest = v_min(*soonest, v_select(lives, left, v_splat((float)FV_MAX_SECONDS)));
    }
    return count < t->count;
}

// Moves the surviving lanes of one vector, in every stream, from `from` to `to`.
FV_KERNEL void keep_lanes(const float *from, float *to, size_t stride, int stream_count,
                          unsigned survivors) {
    if (survivors == (1U << FV_LANES) - 1) {
        for (int index = 0; index < stream_count; index++) {
            v_store(to + index * stride, v_load(from + index * stride));
        }
        return;
    }
    vuint order = v_survivor_order(survivors);
    for (int index = 0; index < stream_count; index++) {
        v_store(to + index * stride, v_permute(v_load(from + index * stride), order));
    }
}

// Moves a tile's survivors to `kept`, and returns where they end.
FV_KERNEL float *keep_survivors(const tile *t, const unsigned *survivors, float *kept) {
    size_t stride = t->stride;
    size_t extra = FV_BASE_STREAMS * stride;
    int extra_count = t->run->layout->stream_count - FV_BASE_STREAMS;
    int vectors = t->vectors;
    const float *next = t->data;
    for (int i = 0; i < vectors; i++, next += FV_LANES) {
        // Lanes that are already at the front stay where they are.
        if (kept != next || (survivors[i] & (survivors[i] + 1)) != 0) {
            // The base streams go apart, since a count that is known unrolls the loop.
            keep_lanes(next, kept, stride, FV_BASE_STREAMS, survivors[i]);
            if (extra_count > 0) {
                keep_lanes(next + extra, kept + extra, stride, extra_count, survivors[i]);
            }
        }
        kept += v_count_bits(survivors[i]);
    }
    return kept;
}

// The same, for the particles from `first` up to `end`, which all live on.
static float *keep_all(const fv_run *run, const fv_block *block, int first, int end, float *kept) {
    const float *from = block->data + first;
    for (int index = 0; kept != from && first < end && index < run->layout->stream_count; index++) {
        size_t at = (size_t)index * (size_t)block->stride;
        memmove(kept + at, from + at, (size_t)(end - first) * sizeof(float));
    }
    return kept + (end - first);
}

static float cull(const fv_run *run, fv_block *block) {
    float *kept = block->data;
    int waiting = 0; // The first that has been neither moved nor dropped.
    vfloat soonest = v_splat((float)FV_MAX_SECONDS);
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        unsigned survivors[TILE_VECTORS];
        if (find_survivors(&t, &soonest, survivors)) {
            kept = keep_survivors(&t, survivors, keep_all(run, block, waiting, first, kept));
            waiting = first + t.count;
        }
    }
    block->count = (int)(keep_all(run, block, waiting, block->count, kept) - block->data);
    return lowest_lane(v_max(soonest, v_splat(0.0f)));
}

static int find_deaths(const fv_run *run, const fv_block *block, int first, fv_ticks *times) {
    tile t = tile_at(run, block, first);
    column spare;
    const float *lifetimes = (const float *)start_values(&t, FV_START_LIFETIME, spare);
    int count = 0;
    for (int i = 0; i < t.count; i++) {
        times[count] = fv_death_time(birth_time(&t, i), lifetimes[i]);
        count += times[count] < run->now;
    }
    return count;
}

static void read_lives(const fv_run *run, const fv_block *block, int first, float *ages,
                       float *lifetimes) {
    tile t = tile_at(run, block, first);
    column values;
    find_ages(&t, values);
    memcpy(ages, values, (size_t)t.count * sizeof *ages);
    memcpy(lifetimes, start_values(&t, FV_START_LIFETIME, values),
           (size_t)t.count * sizeof *lifetimes);
}

static void append(int stream_count, const fv_block *from, int first, int count, fv_block *to) {
    const float *source = from->data + first;
    float *target = to->data + to->count;
    for (int index = 0; index < stream_count; index++) {
        for (int i = 0; i < count; i += FV_LANES) {
            v_store(target + i, v_load(source + i));
        }
        source += from->stride;
        target += to->stride;
    }
    to->count += count;
}

static void restream(const fv_run *run, const fv_block *from, int first, const fv_layout *layout,
                     bool fixes_color, fv_block *to) {
    tile source = tile_at(run, from, first);
    to->count = 0;
    append(FV_BASE_STREAMS, from, first, source.count, to);
    tile target = tile_at(run, to, 0);
    for (int value = 0; value < FV_START_VALUE_COUNT; value++) {
        if (fv_is_stored(layout, value)) {
            column spare;
            copy(&source, start_values(&source, value, spare),
                 stored_stream(&target, layout, value));
        }
    }
    if (fixes_color) {
        column rgba[4];
        evaluate_start_color(&source, rgba);
        for (int channel = 0; channel < 4; channel++) {
            copy(&source, rgba[channel], stored_stream(&target, layout, FV_START_RGBA + channel));
        }
    }
}

#endif
