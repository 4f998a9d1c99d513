// The lane types and primitives that kernels are written in. A build chooses the instruction set
// by defining FV_LANES_SSE2, _AVX2, _AVX512, _NEON or _WASM; with none, a vector is one number.
//
// Every set must give the same bits, so each primitive has one exact meaning:
//
//   vfloat, vuint     + - * / and the bit operators work lane by lane, also with a plain number
//   vmask             the result of a comparison
//   v_min(a, b)       a < b ? a : b, so NaN in `a` gives `b`; v_max likewise
//   v_mask_bits       bit i is set if the mask is set in lane i
//   v_from_int        reads its lanes as signed
//   v_count_if        adds one to the lanes where the mask is set
//   v_permute         lane i of the result is lane order[i] of the vector
//   v_survivor_order  an order that moves the lanes whose bits are set to the front
//   v_gather          lane i of the result is row[index[i]]; it may read a vector past `size`
//   v_store_records   writes eight vectors as one 32-byte record per lane
//   v_load_records    does the reverse
#ifndef FV_BASE_SIMD_LANES_H
#define FV_BASE_SIMD_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The compiler chooses what to inline where size counts: on the web, and in instrumented builds.
#if defined(__GNUC__) && !defined(__wasm__) && !defined(FV_INSTRUMENTED)
#define FV_KERNEL static inline __attribute__((always_inline))
#else
#define FV_KERNEL static inline
#endif

#if defined(__GNUC__)
#define FV_UNROLL _Pragma("GCC unroll 16")
#else
#define FV_UNROLL
#endif

#if defined(FV_LANES_AVX512)
#include "base/simd/avx512.h"
#elif defined(FV_LANES_AVX2)
#include "base/simd/avx2.h"
#elif defined(FV_LANES_SSE2)
#include "base/simd/sse2.h"
#elif defined(FV_LANES_NEON)
#include "base/simd/neon.h"
#elif defined(FV_LANES_WASM)
#include "base/simd/wasm.h"
#else
#include "base/simd/scalar.h"
#endif

typedef uint32_t uint;

/// Neither needs aligned memory.
FV_KERNEL vfloat v_load(const void *memory) {
    vfloat v;
    memcpy(&v, memory, sizeof v);
    return v;
}

FV_KERNEL void v_store(void *memory, vfloat v) {
    memcpy(memory, &v, sizeof v);
}

/// 0, 1, 2 and so on.
FV_KERNEL vuint v_lane_numbers(void) {
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return v_bits(v_load(numbers));
}

// Adding this leaves no bits for the fraction of a number within +-2^22.
#define FV_ROUNDER 12582912.0f

/// The nearest whole number, for numbers within +-2^22.
FV_KERNEL vfloat v_round(vfloat v) {
    return (v + FV_ROUNDER) - FV_ROUNDER;
}

/// The same, as a two's complement integer.
FV_KERNEL vuint v_round_to_int(vfloat v) {
    return v_bits(v + FV_ROUNDER) - v_bits(v_splat(FV_ROUNDER));
}

/// Rows of `size` floats each. Kernels are compiled for each small size that is known.
typedef struct vtable {
    const float *rows;
    int size;
} vtable;

/// The same entry of a row, in every lane.
FV_KERNEL vfloat v_entry(vtable table, int row, int index) {
    return v_splat(table.rows[row * table.size + index]);
}

FV_KERNEL vfloat v_lookup(vtable table, int row, vuint index) {
    if (table.size == 1) {
        return v_entry(table, row, 0);
    }
    return v_gather(table.rows + (size_t)row * (size_t)table.size, table.size, index);
}

/// Numbers that lie side by side in a table.
typedef struct vrun {
    vfloat at[8];
} vrun;

/// Those from each lane's `index` on. Reading them whole is several times faster than gathering.
FV_KERNEL vrun v_lookup_run(vtable table, vuint index) {
    uint32_t starts[FV_LANES];
    float runs[FV_LANES][8];
    memcpy(starts, &index, sizeof starts);
    FV_UNROLL
    for (int lane = 0; lane < FV_LANES; lane++) {
        memcpy(runs[lane], table.rows + starts[lane], sizeof runs[lane]);
    }
    vuint words[8];
    vrun run;
    v_load_records(runs, words);
    for (int n = 0; n < 8; n++) {
        run.at[n] = v_from_bits(words[n]);
    }
    return run;
}

#endif
