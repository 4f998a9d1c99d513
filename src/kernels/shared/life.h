// How old a particle is, and how it looks for that.

#define TURNS_PER_DEGREE (1.0f / 360.0f)

// Stored as the colour of a particle whose start colour is still the emitter's.
#define COLOR_NOT_FIXED (-1.0f)

// From the differences between the high parts of two times, and between their low parts.
FV_KERNEL vfloat v_seconds_apart(vuint high, vuint low) {
    return (v_from_int(high) * 16777216.0f + v_from_int(low)) * (1.0f / 705600000.0f);
}

FV_KERNEL vmask is_alive(vfloat age, vfloat lifetime) {
    return v_less(age, lifetime * FV_LIFETIME_SHARE);
}

// Picks that were even in linear light would nearly all look pale, so these are even in its root.
FV_KERNEL vfloat v_pick_channel(vfloat from, vfloat to, vfloat pick) {
    vfloat zero = v_splat(0.0f);
    vfloat root = v_lerp(v_sqrt(v_max(from, zero)), v_sqrt(v_max(to, zero)), pick);
    return root * root;
}

FV_KERNEL vvec3 v_turn_hue(vvec3 color, vfloat degrees) {
    return v3_turn(color, v3_splat(0.57735027f, 0.57735027f, 0.57735027f),
                   v_angle(degrees * TURNS_PER_DEGREE));
}

// The rotation that points the top of a quad along a heading.
FV_KERNEL vfloat v_degrees_toward(vvec3 heading, vvec3 right, vvec3 up) {
    return 360.0f * v_turns_to(v3_dot(heading, up), -v3_dot(heading, right));
}

// What is left of a ray from the eye when its end is pulled in. A short one stops before the eye.
FV_KERNEL vfloat v_share_after_pull(vvec3 ray, float pull) {
    return v_max(1.0f - pull / v_max(v3_length(ray), v_splat(1e-12f)), v_splat(0.25f));
}

// Only the high bits of the hash are well mixed, and a shader may use any of these.
FV_KERNEL vuint v_key_bits(vuint id, uint salt) {
    vuint bits = v_random_bits(id, salt);
    return bits ^ (bits >> 16);
}
