// Functions of one number. They are our own so that they give the same bits everywhere.

FV_KERNEL vfloat v_clamp(vfloat value, float low, float high) {
    return v_min(v_max(value, v_splat(low)), v_splat(high));
}

FV_KERNEL vfloat v_lerp(vfloat from, vfloat to, vfloat amount) {
    return from + (to - from) * amount;
}

FV_KERNEL vfloat v_abs(vfloat value) {
    return v_max(value, -value);
}

// For numbers from 0 to 2^22.
FV_KERNEL vfloat v_whole_part(vfloat value) {
    vfloat nearest = v_round(value);
    return v_select(v_less(value, nearest), nearest - 1.0f, nearest);
}

// An angle in turns, brought into -0.5 to 0.5.
FV_KERNEL vfloat v_wrap_turns(vfloat turns) {
    vfloat bounded = v_clamp(turns, -4194304.0f, 4194304.0f);
    return bounded - v_round(bounded);
}

FV_STRUCT(vangle) {
    vfloat sine;
    vfloat cosine;
};

// Taylor series of half the angle, then the double-angle formulas.
FV_KERNEL vangle v_angle(vfloat turns) {
    vfloat x = v_wrap_turns(turns) * 3.14159265f;
    vfloat y = x * x;
    vfloat sine_tail =
        1.0f / 120.0f + y * (-1.0f / 5040.0f + y * (1.0f / 362880.0f - y * (1.0f / 39916800.0f)));
    vfloat cosine_tail =
        -1.0f / 720.0f +
        y * (1.0f / 40320.0f + y * (-1.0f / 3628800.0f + y * (1.0f / 479001600.0f)));
    vfloat sine = x + x * y * (-1.0f / 6.0f + y * sine_tail);
    vfloat cosine = 1.0f + y * (-0.5f + y * (1.0f / 24.0f + y * cosine_tail));
    vangle angle;
    angle.sine = 2.0f * sine * cosine;
    angle.cosine = 1.0f - 2.0f * sine * sine;
    return angle;
}

// The angle from +x to a point, from -0.5 to 0.5 turns. The polynomial is a fit of the arctangent.
FV_KERNEL vfloat v_turns_to(vfloat x, vfloat y) {
    vfloat zero = v_splat(0.0f);
    vfloat ratio = v_min(v_abs(x), v_abs(y)) / v_max(v_max(v_abs(x), v_abs(y)), v_splat(1e-30f));
    vfloat s = ratio * ratio;
    vfloat tail = 0.03080340f + s * (-0.01853087f + s * (0.00838004f - s * 0.00186549f));
    vfloat turns = ratio * (0.15915132f + s * (-0.05293867f + s * tail));
    turns = v_select(v_less(v_abs(x), v_abs(y)), 0.25f - turns, turns);
    turns = v_select(v_less(x, zero), 0.5f - turns, turns);
    return v_select(v_less(y, zero), -turns, turns);
}

// e to the power of -x, for x that is not negative. It levels off before the denormals.
FV_KERNEL vfloat v_decay(vfloat x) {
    vfloat bounded = v_min(x, v_splat(50.0f));
    vfloat halvings = v_round(bounded * 1.44269504f);
    // The logarithm of 2 comes in two parts, so that the first product is exact.
    vfloat r = (halvings * 0.693359375f - bounded) - halvings * 2.12194440e-4f;
    vfloat tail = 1.0f / 24.0f + r * (1.0f / 120.0f + r * (1.0f / 720.0f + r * (1.0f / 5040.0f)));
    vfloat series = 1.0f + r * (1.0f + r * (0.5f + r * (1.0f / 6.0f + r * tail)));
    return series * v_from_bits((127U - v_round_to_int(halvings)) << 23);
}

// Rounds the tiniest numbers to zero. Drag would otherwise bring velocities down among the
// denormals, which are slow and which some hosts have the CPU flush.
FV_KERNEL vfloat v_flush(vfloat value) {
    return (value + 1e-10f) - 1e-10f;
}
