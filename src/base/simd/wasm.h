// Four lanes in WebAssembly. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_WASM_H
#define FV_BASE_SIMD_WASM_H

#include "base/simd/four_lanes.h"

#include <wasm_simd128.h>

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return (unsigned)wasm_i32x4_bitmask((v128_t)mask);
}

// The pseudo-minimum of x and y is y < x ? y : x, so the operands swap.
FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return (vfloat)wasm_f32x4_sqrt((v128_t)v);
}

// A swizzle counts in bytes, and gives zero for those past the vector.
FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    return (vfloat)wasm_i8x16_swizzle((v128_t)v, (v128_t)(order * 0x04040404U + 0x03020100U));
}

FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    if (size <= 4) {
        return v_permute((vfloat)wasm_v128_load(row), index);
    }
    return v_gather_each(row, index);
}

#endif
