// Four lanes on any x86-64. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_SSE2_H
#define FV_BASE_SIMD_SSE2_H

#include "base/simd/four_lanes.h"

#include <emmintrin.h>

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return _mm_min_ps(a, b);
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return _mm_max_ps(a, b);
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return _mm_sqrt_ps(v);
}

FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    return (vfloat){v[order[0]], v[order[1]], v[order[2]], v[order[3]]};
}

FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    if (size == 2) {
        return v_select((vmask)(index == 0), v_splat(row[0]), v_splat(row[1]));
    }
    return v_gather_each(row, index);
}

#endif
