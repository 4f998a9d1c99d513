// What SSE2, NEON and WebAssembly do alike.
#ifndef FV_BASE_SIMD_FOUR_LANES_H
#define FV_BASE_SIMD_FOUR_LANES_H

#define FV_LANES 4
#include "base/simd/vector.h"

FV_KERNEL vuint v_survivor_order(unsigned bits) {
    uint32_t lanes = v_lanes_in_nibble(bits);
    return (vuint){lanes, lanes >> 8, lanes >> 16, lanes >> 24} & 3U;
}

FV_KERNEL vfloat v_gather_each(const float *row, vuint index) {
    return (vfloat){row[index[0]], row[index[1]], row[index[2]], row[index[3]]};
}

/// Takes lanes from the two in turn: from their first halves if `from` is 0, or their second if 2.
FV_KERNEL vuint v_interleave(vuint a, vuint b, int from) {
#if defined(__clang__)
    // From single lanes, it makes three slow shuffles for WebAssembly in place of each quick one.
    return from == 0 ? __builtin_shufflevector(a, b, 0, 4, 1, 5)
                     : __builtin_shufflevector(a, b, 2, 6, 3, 7);
#else
    return (vuint){a[from], b[from], a[from + 1], b[from + 1]};
#endif
}

FV_KERNEL void v_transpose(const vuint rows[4], vuint columns[4]) {
    vuint early02 = v_interleave(rows[0], rows[2], 0);
    vuint early13 = v_interleave(rows[1], rows[3], 0);
    vuint late02 = v_interleave(rows[0], rows[2], 2);
    vuint late13 = v_interleave(rows[1], rows[3], 2);
    columns[0] = v_interleave(early02, early13, 0);
    columns[1] = v_interleave(early02, early13, 2);
    columns[2] = v_interleave(late02, late13, 0);
    columns[3] = v_interleave(late02, late13, 2);
}

FV_KERNEL void v_store_records(void *records, const vuint words[8]) {
    FV_UNROLL
    for (size_t half = 0; half < 2; half++) {
        vuint lanes[4];
        v_transpose(words + half * 4, lanes);
        for (size_t lane = 0; lane < 4; lane++) {
            memcpy((char *)records + lane * 32 + half * 16, &lanes[lane], 16);
        }
    }
}

FV_KERNEL void v_load_records(const void *records, vuint words[8]) {
    FV_UNROLL
    for (size_t half = 0; half < 2; half++) {
        vuint lanes[4];
        for (size_t lane = 0; lane < 4; lane++) {
            memcpy(&lanes[lane], (const char *)records + lane * 32 + half * 16, 16);
        }
        v_transpose(lanes, words + half * 4);
    }
}

#endif
