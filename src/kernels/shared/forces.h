// Motion under forces.

// The exact solution of dv/dt = a - drag * v over a step, as factors of v and a.
FV_STRUCT(vstep) {
    vfloat kept;   // New velocity per velocity.
    vfloat travel; // Distance per velocity, and new velocity per acceleration.
    vfloat fall;   // Distance per acceleration.
};

// With x = drag * duration, the factors are e^-x, (1 - e^-x) / x and (e^-x - 1 + x) / x^2. Floats
// lose the last two for x below this, where a series takes over.
#define FV_SMALL_STEP 0.5f

FV_KERNEL vstep v_small_step(vfloat x, vfloat duration) {
    vfloat tail =
        1.0f / 120.0f - x * (1.0f / 720.0f - x * (1.0f / 5040.0f - x * (1.0f / 40320.0f)));
    vfloat fall = 0.5f - x * (1.0f / 6.0f - x * (1.0f / 24.0f - x * tail));
    vfloat travel = 1.0f - x * fall;
    vstep factors;
    factors.kept = 1.0f - x * travel;
    factors.travel = travel * duration;
    factors.fall = fall * duration * duration;
    return factors;
}

FV_KERNEL vstep v_step(vfloat drag, vfloat duration) {
    vfloat x = drag * duration;
    vmask is_small = v_less(x, v_splat(FV_SMALL_STEP));
    vstep factors = v_small_step(v_min(x, v_splat(FV_SMALL_STEP)), duration);

    vfloat large = v_max(x, v_splat(FV_SMALL_STEP));
    vfloat kept = v_decay(large);
    vfloat inverse = 1.0f / large;
    vfloat travel = (1.0f - kept) * inverse;
    factors.kept = v_select(is_small, factors.kept, kept);
    factors.travel = v_select(is_small, factors.travel, travel * duration);
    factors.fall =
        v_select(is_small, factors.fall, (1.0f - travel) * inverse * duration * duration);
    return factors;
}

// These two work along one axis.
FV_KERNEL vfloat v_next_position(vstep factors, vfloat position, vfloat velocity,
                                 vfloat acceleration) {
    return position + (velocity * factors.travel + acceleration * factors.fall);
}

FV_KERNEL vfloat v_next_velocity(vstep factors, vfloat velocity, vfloat acceleration) {
    return v_flush(velocity * factors.kept + acceleration * factors.travel);
}

FV_KERNEL vvec3 v3_next_position(vstep factors, vvec3 p, vvec3 v, vvec3 a) {
    return v3(v_next_position(factors, p.x, v.x, a.x), v_next_position(factors, p.y, v.y, a.y),
              v_next_position(factors, p.z, v.z, a.z));
}

FV_KERNEL vvec3 v3_next_velocity(vstep factors, vvec3 v, vvec3 a) {
    return v3(v_next_velocity(factors, v.x, a.x), v_next_velocity(factors, v.y, a.y),
              v_next_velocity(factors, v.z, a.z));
}

// The squared distance that rounding alone can put between a particle and a centre or an axis.
FV_KERNEL vfloat v_rounding_near(vvec3 position, vvec3 center) {
    return 1e-24f + 1e-11f * (v3_dot(position, position) + v3_dot(center, center));
}

// A unit vector; or zero, if rounding could account for all of `v` and so it has no direction.
FV_KERNEL vvec3 v_direction_beyond(vvec3 v, vfloat rounding) {
    vfloat squared = v3_dot(v, v);
    return v3_scale(v, v_select(v_less(rounding, squared), 1.0f / v_sqrt(v_max(squared, rounding)),
                                v_splat(0.0f)));
}

FV_KERNEL vvec3 v_tangential_direction(vvec3 position, vvec3 center, vvec3 axis) {
    return v_direction_beyond(v3_cross(axis, v3_subtract(position, center)),
                              v_rounding_near(position, center));
}

// Moves a particle straight toward or away from the axis, until it is `radius` from it. One that
// sits on the axis leaves on the side `around`.
FV_KERNEL vvec3 v_hold_radius(vvec3 position, vvec3 center, vvec3 axis, vfloat radius,
                              vangle around) {
    vvec3 across = v3_flatten(v3_subtract(position, center), axis);
    vvec3 chosen = v3_map(v3_frame_around(axis), v3(around.cosine, v_splat(0.0f), around.sine));
    vfloat rounding = v_rounding_near(position, center);
    vvec3 side = v3_select(v_less(rounding, v3_dot(across, across)), v3_normalize(across), chosen);
    // Stopping just short of the axis keeps the particle's side of it.
    vfloat reach = v_max(radius, 1e-6f + 2.0f * v_sqrt(rounding));
    return v3_add_scaled(v3_subtract(position, across), side, reach);
}
