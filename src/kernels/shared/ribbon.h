// Which way a ribbon's width lies at one of its points.

// The way that a strand runs through a point, toward its head.
FV_STRUCT(vjoint) {
    vvec3 before; // From the point before, or zero.
    vvec3 after;  // To the point after, or zero.
    vvec3 behind; // The same from about a width back along the strand, or from its end if that is
                  // nearer.
    vvec3 ahead;
    vfloat behind_length; // Along the strand.
    vfloat ahead_length;
};

// The way that `v` points as seen from the front, with this length.
FV_KERNEL vvec3 v3_lay_flat(vvec3 v, vvec3 front, vfloat size) {
    vvec3 level = v3_flatten(v, front);
    return v3_scale(level, size / v_max(v3_length(level), v_splat(1e-15f)));
}

// The squared cosine between `heading` and a segment as seen from the front, times the heading's
// squared length. 0 for no segment, or one that points against it.
FV_KERNEL vfloat v_alignment(vvec3 heading, vvec3 segment, vvec3 front) {
    vvec3 level = v3_flatten(segment, front);
    vfloat along = v_max(v3_dot(heading, level), v_splat(0.0f));
    return along * (along / v_max(v3_dot(level, level), v_splat(1e-30f)));
}

// From the middle to the top edge, for a half width of 1 and a unit `front`. It halves the turn, so
// both segments share it. The turn is taken over a whole width, so that where points are closer
// than that their sides fan out and do not cross. Past twice the width a mitre grows no more.
FV_KERNEL vvec3 v_mitre(vjoint joint, vvec3 front) {
    vvec3 heading = v3_add(v3_lay_flat(joint.behind, front, joint.behind_length),
                           v3_lay_flat(joint.ahead, front, joint.ahead_length));
    vfloat aligned =
        v_max(v_alignment(heading, joint.before, front), v_alignment(heading, joint.after, front));
    vfloat least = v_max(0.25f * v3_dot(heading, heading), v_splat(1e-24f));
    return v3_scale(v3_cross(heading, front), 1.0f / v_sqrt(v_max(aligned, least)));
}
