// Rotations as quaternions, one to a lane.

FV_STRUCT(vquat) {
    vvec3 v;
    vfloat w;
};

FV_KERNEL vquat v_quat(vvec3 v, vfloat w) {
    vquat q;
    q.v = v;
    q.w = w;
    return q;
}

// Turns by `inner`, then by `outer`.
FV_KERNEL vquat v_quat_multiply(vquat outer, vquat inner) {
    vvec3 blended = v3_add_scaled(v3_scale(inner.v, outer.w), outer.v, inner.w);
    return v_quat(v3_add(blended, v3_cross(outer.v, inner.v)),
                  outer.w * inner.w - v3_dot(outer.v, inner.v));
}

// Turns about x, then y, then z.
FV_KERNEL vquat v_quat_from_turns(vvec3 turns) {
    vangle x = v_angle(turns.x * 0.5f);
    vangle y = v_angle(turns.y * 0.5f);
    vangle z = v_angle(turns.z * 0.5f);
    vvec3 v = v3(x.sine * y.cosine, x.cosine * y.sine, -x.sine * y.sine);
    vfloat w = x.cosine * y.cosine;
    return v_quat(v3(z.cosine * v.x - z.sine * v.y, z.cosine * v.y + z.sine * v.x,
                     z.cosine * v.z + z.sine * w),
                  z.cosine * w - z.sine * v.z);
}

// Turns about z, then x, then y, which is the same with the axes renamed.
FV_KERNEL vquat v_quat_from_turns_zxy(vvec3 turns) {
    vquat q = v_quat_from_turns(v3(turns.z, turns.x, turns.y));
    return v_quat(v3(q.v.y, q.v.z, q.v.x), q.w);
}

FV_KERNEL vquat v_quat_normalize(vquat q) {
    vfloat factor = 1.0f / v_sqrt(v_max(v3_dot(q.v, q.v) + q.w * q.w, v_splat(1e-12f)));
    return v_quat(v3_scale(q.v, factor), q.w * factor);
}

FV_KERNEL vvec3 v_quat_turn(vquat q, vvec3 v) {
    vvec3 twice = v3_scale(v3_cross(q.v, v), v_splat(2.0f));
    return v3_add(v3_add_scaled(v, twice, q.w), v3_cross(q.v, twice));
}

// Where it takes +y.
FV_KERNEL vvec3 v_quat_up(vquat q) {
    return v3(2.0f * (q.v.x * q.v.y - q.w * q.v.z), 1.0f - 2.0f * (q.v.x * q.v.x + q.v.z * q.v.z),
              2.0f * (q.v.y * q.v.z + q.w * q.v.x));
}

// Whether two unit vectors are too near to opposites for v_quat_toward.
FV_KERNEL vmask v_are_opposites(vvec3 from, vvec3 to) {
    vvec3 halfway = v3_add(from, to);
    return v_less(v3_dot(halfway, halfway), v_splat(1e-7f));
}

// The least turn from one unit vector to another, at any length.
FV_KERNEL vquat v_quat_toward(vvec3 from, vvec3 to) {
    vvec3 halfway = v3_add(from, to);
    // This is the same as from . halfway, and loses no digits as they near opposites.
    return v_quat(v3_cross(from, halfway), 0.5f * v3_dot(halfway, halfway));
}

// The same for any two. Between opposites in the xy plane, it is about z.
FV_KERNEL vquat v_quat_between(vvec3 from, vvec3 to) {
    vmask is_opposite = v_are_opposites(from, to);
    vquat turn = v_quat_toward(from, to);
    return v_quat(v3_select(is_opposite, v3_cross(from, v3_frame_around(from).x), turn.v),
                  v_select(is_opposite, v_splat(0.0f), turn.w));
}

// Below this speed, rounding could account for the direction.
#define LEAST_SPEED 1e-6f

// One that has come to rest gets a velocity too small to matter, which says where it was heading.
FV_KERNEL vvec3 v_velocity_or_heading(vvec3 velocity, vvec3 heading) {
    vmask is_moving = v_less(v_splat(LEAST_SPEED * LEAST_SPEED), v3_dot(velocity, velocity));
    return v3_select(is_moving, velocity, v3_scale(heading, v_splat(1e-12f)));
}

// Axes that are blended from one matrix toward another, and then turned by a share of `turns`.
FV_KERNEL vvec3 v_follow_axes(vvec3 v, vmat3 from, vmat3 to, vvec3 axis, float turns,
                              vfloat progress) {
    vvec3 blended = v3_lerp(v3_map(from, v), v3_map(to, v), progress);
    return v3_turn(blended, axis, v_angle(progress * turns));
}
