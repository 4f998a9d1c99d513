// Moves particles about in memory: removing the dead, joining blocks and adding streams.
#ifndef FV_KERNELS_CPU_STORAGE_H
#define FV_KERNELS_CPU_STORAGE_H

#include "kernels/cpu/values.h"

// Finds which lanes live on, and returns the least time that any of them has left.
static vfloat find_survivors(const tile *t, unsigned *survivors) {
    column ages;
    column spare;
    find_ages(t, ages);
    const vfloat *lifetimes = start_values(t, FV_START_LIFETIME, spare);
    vfloat never = v_splat((float)FV_MAX_SECONDS);
    int last = t->vectors - 1;
    ages[last] = v_select(lanes_in_use(last, t->count), ages[last], v_splat(HUGE_VALF));
    vfloat soonest = never;
    for (int i = 0; i < t->vectors; i++) {
        vmask lives = is_alive(ages[i], lifetimes[i]);
        survivors[i] = v_mask_bits(lives);
        // Erring early leaves room for the rounding of later ages.
        soonest = v_min(soonest, v_select(lives, lifetimes[i] * 0.99999f - ages[i], never));
    }
    return soonest;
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

static float cull(const fv_run *run, fv_block *block) {
    size_t stride = (size_t)block->stride;
    size_t extra = FV_BASE_STREAMS * stride;
    int extra_count = run->layout->stream_count - FV_BASE_STREAMS;
    float *kept = block->data;
    vfloat soonest = v_splat((float)FV_MAX_SECONDS);
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        unsigned survivors[TILE_VECTORS];
        soonest = v_min(soonest, find_survivors(&t, survivors));
        const float *next = t.data;
        for (int i = 0; i < t.vectors; i++, next += FV_LANES) {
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
    }
    block->count = (int)(kept - block->data);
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
