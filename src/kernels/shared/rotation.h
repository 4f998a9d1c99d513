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
    vfloat zero = v_splat(0.0f);
    vangle x = v_angle(turns.x * 0.5f);
    vangle y = v_angle(turns.y * 0.5f);
    vangle z = v_angle(turns.z * 0.5f);
    vquat about_x = v_quat(v3(x.sine, zero, zero), x.cosine);
    vquat about_y = v_quat(v3(zero, y.sine, zero), y.cosine);
    vquat about_z = v_quat(v3(zero, zero, z.sine), z.cosine);
    return v_quat_multiply(about_z, v_quat_multiply(about_y, about_x));
}

FV_KERNEL vquat v_quat_normalize(vquat q) {
    vfloat factor = 1.0f / v_sqrt(v_max(v3_dot(q.v, q.v) + q.w * q.w, v_splat(1e-12f)));
    return v_quat(v3_scale(q.v, factor), q.w * factor);
}
