// Eight lanes, with AVX2. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_AVX2_H
#define FV_BASE_SIMD_AVX2_H

#define FV_LANES 8
#include "base/simd/vector.h"

#include <immintrin.h>

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return _mm256_min_ps(a, b);
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return _mm256_max_ps(a, b);
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return _mm256_sqrt_ps(v);
}

FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    return _mm256_permutevar8x32_ps(v, (__m256i)order);
}

FV_KERNEL vuint v_survivor_order(unsigned bits) {
    uint64_t low = v_lanes_in_nibble(bits & 15);
    uint64_t high = v_lanes_in_nibble(bits >> 4) + 0x04040404U;
    uint64_t lanes = low | (high << (8 * v_count_bits(bits & 15)));
    return (vuint)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)lanes));
}

// Takes `later` in the lanes where this bit of the index is set.
FV_KERNEL vfloat v_by_index_bit(vuint index, int bit, vfloat earlier, vfloat later) {
    return _mm256_blendv_ps(earlier, later, (__m256)(index << (31 - bit)));
}

FV_KERNEL vfloat v_gather_from_16(const float *row, vuint index) {
    return v_by_index_bit(index, 3, v_permute(_mm256_loadu_ps(row), index),
                          v_permute(_mm256_loadu_ps(row + 8), index));
}

// A few permutes are several times faster than the gather instruction.
FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    if (size <= 4) {
        return _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)row), (__m256i)index);
    }
    if (size <= 8) {
        return v_permute(_mm256_loadu_ps(row), index);
    }
    if (size <= 16) {
        return v_gather_from_16(row, index);
    }
    if (size <= 32) {
        return v_by_index_bit(index, 4, v_gather_from_16(row, index),
                              v_gather_from_16(row + 16, index));
    }
    return _mm256_i32gather_ps(row, (__m256i)index, 4);
}

// From four words of eight records: rows[n] gets those of record n, then those of record n + 4.
FV_KERNEL void v_transpose_quarters(const vuint words[4], __m256i rows[4]) {
    __m256i early01 = _mm256_unpacklo_epi32((__m256i)words[0], (__m256i)words[1]);
    __m256i early23 = _mm256_unpacklo_epi32((__m256i)words[2], (__m256i)words[3]);
    __m256i late01 = _mm256_unpackhi_epi32((__m256i)words[0], (__m256i)words[1]);
    __m256i late23 = _mm256_unpackhi_epi32((__m256i)words[2], (__m256i)words[3]);
    rows[0] = _mm256_unpacklo_epi64(early01, early23);
    rows[1] = _mm256_unpackhi_epi64(early01, early23);
    rows[2] = _mm256_unpacklo_epi64(late01, late23);
    rows[3] = _mm256_unpackhi_epi64(late01, late23);
}

FV_KERNEL void v_store_records(void *records, const vuint words[8]) {
    __m256i fronts[4];
    __m256i backs[4];
    v_transpose_quarters(words, fronts);
    v_transpose_quarters(words + 4, backs);
    __m256i *to = records;
    for (int n = 0; n < 4; n++) {
        _mm256_storeu_si256(
            to + n, _mm256_inserti128_si256(fronts[n], _mm256_castsi256_si128(backs[n]), 1));
    }
    for (int n = 0; n < 4; n++) {
        _mm256_storeu_si256(to + n + 4, _mm256_permute2x128_si256(fronts[n], backs[n], 0x31));
    }
}

FV_KERNEL void v_load_records(const void *records, vuint words[8]) {
    const __m128i *from = records;
    for (int half = 0; half < 2; half++) {
        vuint pairs[4];
        __m256i rows[4];
        for (int n = 0; n < 4; n++) {
            pairs[n] = (vuint)_mm256_loadu2_m128i(from + 2 * (n + 4) + half, from + 2 * n + half);
        }
        v_transpose_quarters(pairs, rows);
        for (int n = 0; n < 4; n++) {
            words[4 * half + n] = (vuint)rows[n];
        }
    }
}

#endif
