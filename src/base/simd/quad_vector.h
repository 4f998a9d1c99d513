// Quads as GCC's and Clang's vectors. quad_plain.h says what each primitive means.
#ifndef FV_BASE_SIMD_QUAD_VECTOR_H
#define FV_BASE_SIMD_QUAD_VECTOR_H

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define FV_QUAD static inline __attribute__((always_inline))

// Aligned only as a float is, so that it can live in any allocator's memory.
typedef float quad __attribute__((vector_size(16), aligned(4)));
typedef int32_t quad_bits __attribute__((vector_size(16)));

#if defined(__clang__)
#define Q_SHUFFLE(a, b, x, y, z, w) __builtin_shufflevector(a, b, x, y, z, w)
#else
#define Q_SHUFFLE(a, b, x, y, z, w) __builtin_shuffle(a, b, (quad_bits){x, y, z, w})
#endif

FV_QUAD int fv_lowest_bit(uint32_t bits) {
    return __builtin_ctz(bits);
}

FV_QUAD quad q_make(float x, float y, float z, float w) {
    return (quad){x, y, z, w};
}

FV_QUAD float q_lane(quad q, int lane) {
    return q[lane];
}

// On SSE2, shuffling integers takes one instruction where floats take two.
FV_QUAD quad q_spread(quad q, int lane) {
    quad_bits bits = (quad_bits)q;
    return (quad)(quad_bits){bits[lane], bits[lane], bits[lane], bits[lane]};
}

FV_QUAD quad q_xyz(quad q) {
    return (quad)((quad_bits)q & (quad_bits){-1, -1, -1, 0});
}

FV_QUAD quad q_yzx(quad q) {
    return (quad)Q_SHUFFLE((quad_bits)q, (quad_bits)q, 1, 2, 0, 3);
}

FV_QUAD quad q_zip_low(quad a, quad b) {
    return Q_SHUFFLE(a, b, 0, 4, 1, 5);
}

FV_QUAD quad q_zip_high(quad a, quad b) {
    return Q_SHUFFLE(a, b, 2, 6, 3, 7);
}

FV_QUAD quad q_add(quad a, quad b) {
    return a + b;
}

FV_QUAD quad q_sub(quad a, quad b) {
    return a - b;
}

FV_QUAD quad q_mul(quad a, quad b) {
    return a * b;
}

FV_QUAD quad q_div(quad a, quad b) {
    return a / b;
}

FV_QUAD quad q_one_if_less(quad a, quad b) {
    return (quad)((a < b) & (quad_bits)(quad){1, 1, 1, 1});
}

FV_QUAD quad q_abs(quad q) {
    return (quad)((quad_bits)q & INT32_MAX);
}

#if defined(__SSE2__)

FV_QUAD quad q_sqrt(quad q) {
    return _mm_sqrt_ps(q);
}

FV_QUAD quad q_min(quad a, quad b) {
    return _mm_min_ps(a, b);
}

FV_QUAD quad q_max(quad a, quad b) {
    return _mm_max_ps(a, b);
}

FV_QUAD unsigned q_less_bits(quad a, quad b) {
    return (unsigned)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

#elif defined(__wasm_simd128__)

FV_QUAD quad q_sqrt(quad q) {
    return (quad)wasm_f32x4_sqrt((v128_t)q);
}

// The pseudo-minimum of x and y is y < x ? y : x, so the operands swap.
FV_QUAD quad q_min(quad a, quad b) {
    return (quad)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

FV_QUAD quad q_max(quad a, quad b) {
    return (quad)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

FV_QUAD unsigned q_less_bits(quad a, quad b) {
    return (unsigned)wasm_i32x4_bitmask((v128_t)(a < b));
}

#else

FV_QUAD quad q_sqrt(quad q) {
    return (quad){sqrtf(q[0]), sqrtf(q[1]), sqrtf(q[2]), sqrtf(q[3])};
}

FV_QUAD quad q_select(quad_bits mask, quad if_set, quad if_clear) {
    return (quad)(((quad_bits)if_set & mask) | ((quad_bits)if_clear & ~mask));
}

FV_QUAD quad q_min(quad a, quad b) {
    return q_select(a < b, a, b);
}

FV_QUAD quad q_max(quad a, quad b) {
    return q_select(a > b, a, b);
}

FV_QUAD unsigned q_less_bits(quad a, quad b) {
    quad_bits bits = (a < b) & (quad_bits){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#endif

#endif
