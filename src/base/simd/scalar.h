// One lane, in plain C11. lanes.h describes the primitives.
#ifndef FV_BASE_SIMD_SCALAR_H
#define FV_BASE_SIMD_SCALAR_H

#define FV_LANES 1

typedef float vfloat;
typedef uint32_t vuint;
typedef bool vmask;

FV_KERNEL vfloat v_splat(float value) {
    return value;
}

FV_KERNEL vuint v_splat_uint(uint32_t value) {
    return value;
}

FV_KERNEL vuint v_bits(vfloat v) {
    vuint bits;
    memcpy(&bits, &v, sizeof bits);
    return bits;
}

FV_KERNEL vfloat v_from_bits(vuint bits) {
    vfloat v;
    memcpy(&v, &bits, sizeof v);
    return v;
}

FV_KERNEL vfloat v_from_int(vuint v) {
    return (float)(int32_t)v;
}

FV_KERNEL vmask v_less(vfloat a, vfloat b) {
    return a < b;
}

FV_KERNEL vuint v_select_uint(vmask mask, vuint if_set, vuint if_clear) {
    return mask ? if_set : if_clear;
}

FV_KERNEL vuint v_count_if(vmask mask, vuint counts) {
    return counts + mask;
}

FV_KERNEL vfloat v_select(vmask mask, vfloat if_set, vfloat if_clear) {
    return mask ? if_set : if_clear;
}

FV_KERNEL unsigned v_mask_bits(vmask mask) {
    return mask;
}

FV_KERNEL int v_count_bits(unsigned bits) {
    return (int)bits;
}

FV_KERNEL vfloat v_min(vfloat a, vfloat b) {
    return a < b ? a : b;
}

FV_KERNEL vfloat v_max(vfloat a, vfloat b) {
    return a > b ? a : b;
}

FV_KERNEL vfloat v_sqrt(vfloat v) {
    return sqrtf(v);
}

FV_KERNEL vfloat v_permute(vfloat v, vuint order) {
    (void)order;
    return v;
}

FV_KERNEL vuint v_survivor_order(unsigned bits) {
    (void)bits;
    return 0;
}

FV_KERNEL vfloat v_gather(const float *row, int size, vuint index) {
    (void)size;
    return row[index];
}

FV_KERNEL void v_store_records(void *records, const vuint words[8]) {
    memcpy(records, words, 8 * sizeof(vuint));
}

FV_KERNEL void v_load_records(const void *records, vuint words[8]) {
    memcpy(words, records, 8 * sizeof(vuint));
}

#endif
