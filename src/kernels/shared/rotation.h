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

FV_KERNEL vquat v_quat_normalize(vquat q) {
    vfloat factor = 1.0f / v_sqrt(v_max(v3_dot(q.v, q.v) + q.w * q.w, v_splat(1e-12f)));
    return v_quat(v3_scale(q.v, factor), q.w * factor);
}
