// A tile is up to FV_TILE_SIZE particles of a block, and a column is one value for each of them.
// Loops run over whole vectors; lanes past the last particle hold leftovers and affect nothing.
#ifndef FV_KERNELS_CPU_TILE_H
#define FV_KERNELS_CPU_TILE_H

#include "base/matrix.h"
#include "kernels/kernels.h"
#include "kernels/maths.h"

enum {
    TILE_VECTORS = FV_TILE_SIZE / FV_LANES,
    VECTORS_PER_CACHE_LINE = FV_WIDEST_LANES / FV_LANES
};

typedef vfloat column[TILE_VECTORS];

typedef struct tile {
    const fv_run *run;
    float *data; ///< The tile's start in the block's first stream.
    size_t stride;
    int count;
    int vectors;
    const vfloat *time;  ///< What curves read: the life fraction, or at birth the phase.
    const vfloat *speed; ///< Set if a curve reads it.
} tile;

FV_KERNEL int vectors_for(int count) {
    return (int)(((unsigned)count + FV_LANES - 1) / FV_LANES);
}

FV_KERNEL tile tile_at(const fv_run *run, const fv_block *block, int first) {
    int count = block->count - first < FV_TILE_SIZE ? block->count - first : FV_TILE_SIZE;
    return (tile){run, block->data + first, (size_t)block->stride, count, vectors_for(count), NULL,
                  NULL};
}

FV_KERNEL vfloat *stream(const tile *t, int index) {
    return (vfloat *)(t->data + (size_t)index * t->stride);
}

FV_KERNEL vfloat *stored_stream(const tile *t, const fv_layout *layout, int value) {
    return stream(t, fv_stream_of(layout, value));
}

/// Three columns, or three streams, that hold a vector.
typedef struct triple {
    vfloat *x;
    vfloat *y;
    vfloat *z;
} triple;

FV_KERNEL triple stream_triple(const tile *t, int first) {
    return (triple){stream(t, first), stream(t, first + 1), stream(t, first + 2)};
}

FV_KERNEL triple column_triple(column columns[3]) {
    return (triple){columns[0], columns[1], columns[2]};
}

FV_KERNEL vvec3 get(triple from, int i) {
    return v3(from.x[i], from.y[i], from.z[i]);
}

FV_KERNEL void put(triple to, int i, vvec3 v) {
    to.x[i] = v.x;
    to.y[i] = v.y;
    to.z[i] = v.z;
}

FV_KERNEL vvec3 splat_vector(fv_vec3 v) {
    return v3_splat((float)v.x, (float)v.y, (float)v.z);
}

FV_KERNEL vmat3 splat_axes(const fv_matrix *m) {
    return (vmat3){splat_vector(m->x), splat_vector(m->y), splat_vector(m->z)};
}

FV_KERNEL vquat splat_quat(fv_quat q) {
    return v_quat(v3_splat((float)q.x, (float)q.y, (float)q.z), v_splat((float)q.w));
}

FV_KERNEL void fill(const tile *t, float value, vfloat *out) {
    for (int i = 0; i < t->vectors; i++) {
        out[i] = v_splat(value);
    }
}

FV_KERNEL void copy(const tile *t, const vfloat *from, vfloat *to) {
    for (int i = 0; i < t->vectors; i++) {
        to[i] = from[i];
    }
}

FV_KERNEL void multiply(const tile *t, const vfloat *factors, vfloat *values) {
    for (int i = 0; i < t->vectors; i++) {
        values[i] *= factors[i];
    }
}

/// Maps vectors by a matrix's axes. `from` and `to` may be the same.
static void map_vectors(const tile *t, const fv_matrix *matrix, triple from, triple to) {
    vmat3 axes = splat_axes(matrix);
    for (int i = 0; i < t->vectors; i++) {
        put(to, i, v3_map(axes, get(from, i)));
    }
}

/// The vectors in the root's axes: themselves if the frame has those, or else in `spare`.
FV_KERNEL triple in_root_axes(const tile *t, triple vectors, column spare[3]) {
    if (t->run->frame->only_moves) {
        return vectors;
    }
    map_vectors(t, &t->run->frame->matrix, vectors, column_triple(spare));
    return column_triple(spare);
}

FV_KERNEL fv_ticks birth_time(const tile *t, int particle) {
    uint32_t high = 0;
    uint32_t low = 0;
    memcpy(&high, (const float *)stream(t, FV_BIRTH_HIGH) + particle, sizeof high);
    memcpy(&low, (const float *)stream(t, FV_BIRTH_LOW) + particle, sizeof low);
    fv_ticks now = t->run->now;
    return now - ((fv_ticks)(fv_high_part(now) - high) << FV_BIRTH_LOW_BITS) - fv_low_part(now) +
           low;
}

FV_KERNEL void find_ages(const tile *t, vfloat *restrict ages) {
    const vfloat *high = stream(t, FV_BIRTH_HIGH);
    const vfloat *low = stream(t, FV_BIRTH_LOW);
    uint32_t now_high = fv_high_part(t->run->now);
    uint32_t now_low = fv_low_part(t->run->now);
    for (int i = 0; i < t->vectors; i++) {
        ages[i] = v_seconds_apart(now_high - v_bits(high[i]), now_low - v_bits(low[i]));
    }
}

/// Set for the lanes of vector `i` that hold one of `count` particles.
FV_KERNEL vmask lanes_in_use(int i, int count) {
    return v_less(v_from_int(v_lane_numbers()), v_splat((float)(count - i * FV_LANES)));
}

FV_KERNEL bool all_lanes(vmask mask) {
    return v_mask_bits(mask) == (1U << FV_LANES) - 1;
}

FV_KERNEL float lowest_lane(vfloat v) {
    for (unsigned apart = FV_LANES / 2; apart > 0; apart /= 2) {
        v = v_min(v, v_permute(v, v_lane_numbers() ^ apart));
    }
    float lowest = 0;
    memcpy(&lowest, &v, sizeof lowest);
    return lowest + 0.0f; // Which zero wins depends on the lane count; this makes it positive.
}

FV_KERNEL float highest_lane(vfloat v) {
    return 0.0f - lowest_lane(-v);
}

#endif
