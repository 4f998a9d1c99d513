// Quads in plain C11.
#ifndef FV_BASE_SIMD_QUAD_PLAIN_H
#define FV_BASE_SIMD_QUAD_PLAIN_H

#define FV_QUAD static inline

typedef struct quad {
    float lanes[4];
} quad;

/// At least one must be set.
FV_QUAD int fv_lowest_bit(uint32_t bits) {
    int lowest = 0;
    while (!(bits >> lowest & 1U)) {
        lowest++;
    }
    return lowest;
}

FV_QUAD quad q_make(float x, float y, float z, float w) {
    return (quad){{x, y, z, w}};
}

FV_QUAD float q_lane(quad q, int lane) {
    return q.lanes[lane];
}

/// One lane in all four.
FV_QUAD quad q_spread(quad q, int lane) {
    return q_make(q.lanes[lane], q.lanes[lane], q.lanes[lane], q.lanes[lane]);
}

FV_QUAD quad q_xyz(quad q) {
    return q_make(q.lanes[0], q.lanes[1], q.lanes[2], 0);
}

FV_QUAD quad q_yzx(quad q) {
    return q_make(q.lanes[1], q.lanes[2], q.lanes[0], q.lanes[3]);
}

FV_QUAD quad q_zip_low(quad a, quad b) {
    return q_make(a.lanes[0], b.lanes[0], a.lanes[1], b.lanes[1]);
}

FV_QUAD quad q_zip_high(quad a, quad b) {
    return q_make(a.lanes[2], b.lanes[2], a.lanes[3], b.lanes[3]);
}

FV_QUAD quad q_add(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] += b.lanes[i];
    }
    return a;
}

FV_QUAD quad q_sub(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] -= b.lanes[i];
    }
    return a;
}

FV_QUAD quad q_mul(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] *= b.lanes[i];
    }
    return a;
}

FV_QUAD quad q_div(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] /= b.lanes[i];
    }
    return a;
}

FV_QUAD quad q_sqrt(quad q) {
    for (int i = 0; i < 4; i++) {
        q.lanes[i] = sqrtf(q.lanes[i]);
    }
    return q;
}

/// 0 in the other lanes.
FV_QUAD quad q_one_if_less(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] = a.lanes[i] < b.lanes[i] ? 1 : 0;
    }
    return a;
}

FV_QUAD quad q_abs(quad q) {
    for (int i = 0; i < 4; i++) {
        q.lanes[i] = fabsf(q.lanes[i]);
    }
    return q;
}

/// NaN in `a` gives `b`, here and in q_max.
FV_QUAD quad q_min(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] = a.lanes[i] < b.lanes[i] ? a.lanes[i] : b.lanes[i];
    }
    return a;
}

FV_QUAD quad q_max(quad a, quad b) {
    for (int i = 0; i < 4; i++) {
        a.lanes[i] = a.lanes[i] > b.lanes[i] ? a.lanes[i] : b.lanes[i];
    }
    return a;
}

/// Bit i is set if lane i of `a` is less than that of `b`.
FV_QUAD unsigned q_less_bits(quad a, quad b) {
    unsigned bits = 0;
    for (int i = 0; i < 4; i++) {
        bits |= a.lanes[i] < b.lanes[i] ? 1U << i : 0;
    }
    return bits;
}

#endif
