// Sixteen lanes, with AVX-512 F and DQ. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_AVX512_H
#define FV_BASE_SIMD_AVX512_H

#define FV_LANES 16
#include "base/simd/vector.h"

#include <immintrin.h>

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}

FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return _mm512_sqrt_ps(v);
}

FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    return _mm512_permutexvar_ps((__m512i)order, v);
}

FV_KERNEL vuint v_survivor_order(unsigned bits) {
    vuint lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vuint)_mm512_mask_compress_epi32((__m512i)lanes, (__mmask16)bits, (__m512i)lanes);
}

FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    if (size <= 16) {
        return v_permute(_mm512_loadu_ps(row), index);
    }
    if (size <= 32) {
        return _mm512_permutex2var_ps(_mm512_loadu_ps(row), (__m512i)index,
                                      _mm512_loadu_ps(row + 16));
    }
    return _mm512_mask_i32gather_ps(v_splat(0), (__mmask16)0xffff, (__m512i)index, row, 4);
}

// Takes lanes from the two in turn: from their first halves, or their second.
FV_KERNEL vuint v_interleave(vuint a, vuint b, unsigned half) {
    vuint order = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    return (vuint)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(order + half * 8), (__m512i)b);
}

// Interleaving eight vectors three times, as in shuffling cards, transposes them.
FV_KERNEL void v_store_records(void *records, const vuint words[8]) {
    vuint rows[8];
    memcpy(rows, words, sizeof rows);
    for (int round = 0; round < 3; round++) {
        vuint shuffled[8];
        for (unsigned i = 0; i < 8; i++) {
            shuffled[i] = v_interleave(rows[i / 2], rows[i / 2 + 4], i % 2);
        }
        memcpy(rows, shuffled, sizeof rows);
    }
    memcpy(records, rows, sizeof rows);
}

// Takes every other lane of `a` and then of `b`: the even ones, or the odd.
FV_KERNEL vuint v_alternate_lanes(vuint a, vuint b, unsigned odd) {
    vuint order = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (vuint)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(order + odd), (__m512i)b);
}

FV_KERNEL void v_load_records(const void *records, vuint words[8]) {
    memcpy(words, records, 8 * sizeof(vuint));
    for (int round = 0; round < 3; round++) {
        vuint dealt[8];
        for (unsigned i = 0; i < 8; i++) {
            dealt[i] = v_alternate_lanes(words[i % 4 * 2], words[i % 4 * 2 + 1], i / 4);
        }
        memcpy(words, dealt, sizeof dealt);
    }
}

#endif
