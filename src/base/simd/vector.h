// The primitives that GCC's and Clang's vector extensions provide at any width.
#ifndef FV_BASE_SIMD_VECTOR_H
#define FV_BASE_SIMD_VECTOR_H

typedef float vfloat __attribute__((vector_size(FV_LANES * 4)));
typedef uint32_t vuint __attribute__((vector_size(FV_LANES * 4)));
typedef int32_t vmask __attribute__((vector_size(FV_LANES * 4)));

FV_KERNEL vfloat v_splat(float value) {
    return value - (vfloat){0};
}

FV_KERNEL vuint v_splat_uint(uint32_t value) {
    return value + (vuint){0};
}

FV_KERNEL vuint v_bits(vfloat v) {
    return (vuint)v;
}

FV_KERNEL vfloat v_from_bits(vuint bits) {
    return (vfloat)bits;
}

FV_KERNEL vfloat v_from_int(vuint v) {
    return __builtin_convertvector((vmask)v, vfloat);
}

FV_KERNEL vmask v_less(vfloat a, vfloat b) {
    return a < b;
}

FV_KERNEL vuint v_select_uint(vmask mask, vuint if_set, vuint if_clear) {
    return (if_set & (vuint)mask) | (if_clear & ~(vuint)mask);
}

FV_KERNEL vuint v_count_if(vmask mask, vuint counts) {
    return counts - (vuint)mask;
}

FV_KERNEL vfloat v_select(vmask mask, vfloat if_set, vfloat if_clear) {
    return (vfloat)v_select_uint(mask, (vuint)if_set, (vuint)if_clear);
}

/// For each set of four lanes, the numbers of those in it: a byte each, lowest first.
FV_KERNEL uint32_t v_lanes_in_nibble(unsigned bits) {
    static const uint32_t lanes[16] = {
        0x00, 0x0000, 0x0001, 0x000100, 0x0002, 0x000200, 0x000201, 0x00020100,
        0x03, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100,
    };
    return lanes[bits];
}

FV_KERNEL int v_count_bits(unsigned bits) {
    return __builtin_popcount(bits);
}

#endif
