// Forces that depend on where a particle is, and those that depend on the sum of the others.

// How fully a zone acts `reach` of the way to its edge. `fade` is the share that it fades over.
FV_KERNEL vfloat v_zone_weight(vfloat reach, float fade) {
    return v_clamp((1.0f - reach) * (1.0f / (fade + 1e-9f)), 0.0f, 1.0f);
}

FV_KERNEL vfloat v_box_reach(vvec3 v) {
    return v_max(v_max(v_abs(v.x), v_abs(v.y)), v_abs(v.z));
}

// The samples on either side of a coordinate that runs from -1 to 1 across `count` of them.
FV_STRUCT(vbracket) {
    vfloat before;
    vfloat after;
    vfloat blend;
};

FV_KERNEL vbracket v_bracket(vfloat coordinate, float count, float stride) {
    vfloat place = v_clamp(coordinate * 0.5f + 0.5f, 0.0f, 1.0f) * (count - 1.0f);
    vfloat whole = v_whole_part(place);
    vbracket bracket;
    bracket.before = whole * stride;
    bracket.after = v_min(whole + 1.0f, v_splat(count - 1.0f)) * stride;
    bracket.blend = place - whole;
    return bracket;
}

// At the end of a row the blend is 0, so what follows it does not matter.
FV_KERNEL vvec3 v_grid_row(vtable grid, vbracket x, vfloat first) {
    vrun pair = v_lookup_run(grid, v_round_to_int(first + x.before) * 3U);
    return v3_lerp(v3(pair.at[0], pair.at[1], pair.at[2]), v3(pair.at[3], pair.at[4], pair.at[5]),
                   x.blend);
}

FV_KERNEL vvec3 v_grid_layer(vtable grid, vbracket x, vbracket y, vfloat first) {
    return v3_lerp(v_grid_row(grid, x, first + y.before), v_grid_row(grid, x, first + y.after),
                   y.blend);
}

// `point` runs from -1 to 1 across the grid.
FV_KERNEL vvec3 v_sample_grid(vtable grid, float columns, float rows, float layers, vvec3 point) {
    vbracket x = v_bracket(point.x, columns, 1.0f);
    vbracket y = v_bracket(point.y, rows, columns);
    vbracket z = v_bracket(point.z, layers, columns * rows);
    return v3_lerp(v_grid_layer(grid, x, y, z.before), v_grid_layer(grid, x, y, z.after), z.blend);
}

// The linear drag that does what quadratic drag does over a step. `velocity` is through the air.
FV_KERNEL vfloat v_quadratic_drag(vfloat rate, vvec3 velocity, vvec3 acceleration,
                                  vfloat duration) {
    vfloat halfway = v3_length(v3_add_scaled(velocity, acceleration, duration * 0.5f));
    return rate * halfway / (1.0f + rate * v3_length(velocity) * duration * 0.5f);
}

// The acceleration that takes up to `loss` of speed from `velocity`, over a step in which an
// acceleration of 1 gives a speed of `gain`.
FV_KERNEL vvec3 v_brake(vvec3 velocity, vfloat loss, vfloat gain) {
    vfloat speed = v_max(v3_length(velocity), v_splat(1e-15f));
    return v3_scale(velocity, -v_min(loss / speed, v_splat(1.0f)) / v_max(gain, v_splat(1e-9f)));
}

// The acceleration of friction that would take `rate` of speed in a second.
FV_KERNEL vvec3 v_friction(vstep factors, vvec3 velocity, vvec3 acceleration, vfloat rate) {
    vvec3 unbraked = v3_next_velocity(factors, velocity, acceleration);
    return v_brake(unbraked, rate * factors.travel, factors.travel);
}

// The change of velocity that takes `share` of a speed's excess away, as v_brake gives it.
FV_KERNEL vvec3 v_curb(vvec3 velocity, bool has_axis, vvec3 axis, vfloat most, vfloat share,
                       vfloat gain) {
    vvec3 part = has_axis ? v3_scale(axis, v3_dot(velocity, axis)) : velocity;
    return v_brake(part, v_max(v3_length(part) - most, v_splat(0.0f)) * share, gain);
}
