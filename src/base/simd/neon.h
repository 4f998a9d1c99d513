// Four lanes on 64-bit Arm. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_NEON_H
#define FV_BASE_SIMD_NEON_H

#include "base/simd/four_lanes.h"

#include <arm_neon.h>

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return vaddvq_u32((uint32x4_t)((vuint)mask & (vuint){1, 2, 4, 8}));
}

// Arm's own minimum and maximum treat NaN and the two zeroes differently from x86's.
FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return v_select(a < b, a, b);
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return v_select(a > b, a, b);
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return (vfloat)vsqrtq_f32((float32x4_t)v);
}

// Table look-ups count in bytes.
FV_KERNEL uint8x16_t v_byte_order(vuint order) {
    return (uint8x16_t)(order * 0x04040404U + 0x03020100U);
}

FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    return (vfloat)vqtbl1q_u8((uint8x16_t)v, v_byte_order(order));
}

FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    if (size <= 4) {
        return v_permute((vfloat)vld1q_f32(row), index);
    }
    if (size <= 8) {
        return (vfloat)vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)row), v_byte_order(index));
    }
    return v_gather_each(row, index);
}

#endif
