// Where particles are born and which way they head. Every shape is evenly filled.
// Angles are in turns. A planar shape is the outline of the solid one in the xy plane.

FV_STRUCT(vbirth) {
    vvec3 position;
    vvec3 heading;
};

// What every shape needs to choose a birth.
FV_STRUCT(vchoice) {
    vuint id;
    uint salt;
    vfloat place; // Along the arc or the line, from 0 to 1.
    vfloat arc;
    vfloat inner; // The share of the radius that is empty, if it is hollow.
    bool is_hollow;
    bool is_surface;
    bool is_planar;
};

FV_KERNEL vbirth v_birth(vvec3 position, vvec3 heading) {
    vbirth birth;
    birth.position = position;
    birth.heading = heading;
    return birth;
}

// A place that has left 0 to 1 comes round again. One at the very end stays there.
FV_KERNEL vfloat v_wrap_place(vfloat place) {
    vfloat near_zero = v_wrap_turns(place);
    vfloat wrapped = v_select(v_less(near_zero, v_splat(0.0f)), near_zero + 1.0f, near_zero);
    return v_select(v_less(v_splat(0.5f), v_abs(place - 0.5f)), wrapped, place);
}

// The step that a place falls in, counted from 0.
FV_KERNEL vfloat v_step_of(vfloat place, float steps) {
    return v_whole_part(v_clamp(place * steps, 0.0f, steps - 1.0f));
}

// On an open pass, the first and last steps lie at its ends.
FV_KERNEL vfloat v_snap_place(vfloat place, float steps, bool is_closed) {
    if (is_closed) {
        return v_step_of(place, steps) / steps;
    }
    return steps > 1.0f ? v_step_of(place, steps) / (steps - 1.0f) : v_splat(0.5f);
}

// A direction within a half angle of +y. `share` is the part of the solid angle that lies
// closer to +y than it does.
FV_KERNEL vvec3 v_cap_direction(vfloat half_angle, vfloat share, vangle around) {
    vfloat half_chord = v_angle(half_angle * 0.5f).sine;
    vfloat drop = 2.0f * half_chord * half_chord * share;
    vfloat radius = v_sqrt(v_max(drop * (2.0f - drop), v_splat(0.0f)));
    return v3(radius * around.cosine, 1.0f - drop, radius * around.sine);
}

// The same in the xy plane, with `side` from -1 to 1.
FV_KERNEL vvec3 v_fan_direction(vfloat half_angle, vfloat side) {
    vangle lean = v_angle(half_angle * side);
    return v3(lean.sine, lean.cosine, v_splat(0.0f));
}

FV_KERNEL vvec3 v_random_direction(vuint id, uint salt, vfloat half_angle, bool is_planar) {
    vfloat pick = v_random(id, salt);
    if (is_planar) {
        return v_fan_direction(half_angle, 2.0f * pick - 1.0f);
    }
    return v_cap_direction(half_angle, pick, v_angle(v_random_nth(id, salt, 1U)));
}

// The largest of n even picks is spread as the radius of a ball of n dimensions is.
FV_KERNEL vfloat v_random_radius(vuint id, uint salt, bool is_flat) {
    vfloat radius = v_max(v_random_nth(id, salt, 2U), v_random_nth(id, salt, 3U));
    return is_flat ? radius : v_max(radius, v_random_nth(id, salt, 4U));
}

// For numbers that are not negative. A third of the exponent is a guess that Newton's steps refine.
FV_KERNEL vfloat v_cube_root(vfloat value) {
    vfloat cube = v_max(value, v_splat(1e-24f));
    vuint third = v_round_to_int(v_from_int(v_bits(cube) >> 8) * (1.0f / 3.0f));
    vfloat root = v_from_bits((third << 8) + 0x2a510000U);
    for (int i = 0; i < 3; i++) {
        root += (cube / (root * root) - root) * (1.0f / 3.0f);
    }
    return root;
}

// From 1 to `end`, as the radius of a ring or of a shell is spread.
FV_KERNEL vfloat v_radius_toward(vfloat end, vfloat pick, bool is_flat) {
    if (is_flat) {
        return v_sqrt(v_lerp(v_splat(1.0f), end * end, pick));
    }
    return v_cube_root(v_lerp(v_splat(1.0f), end * end * end, pick));
}

// How far out a birth is, as a share of the radius.
FV_KERNEL vfloat v_choose_radius(vchoice choice, bool is_flat) {
    if (choice.is_surface) {
        return v_splat(1.0f);
    }
    if (choice.is_hollow) {
        return v_radius_toward(choice.inner, v_random_nth(choice.id, choice.salt, 4U), is_flat);
    }
    return v_random_radius(choice.id, choice.salt, is_flat);
}

// Outward from the axis, at the birth's place on the arc.
FV_KERNEL vvec3 v_choose_spoke(vchoice choice) {
    vangle around = v_angle(choice.arc * choice.place);
    vfloat zero = v_splat(0.0f);
    return choice.is_planar ? v3(around.cosine, around.sine, zero)
                            : v3(around.cosine, zero, -around.sine);
}

// The same place, for v_cap_direction.
FV_KERNEL vangle v_choose_around(vchoice choice) {
    return v_angle(-(choice.arc * choice.place));
}

// The same, for v_fan_direction.
FV_KERNEL vfloat v_choose_side(vchoice choice) {
    return choice.arc * (2.0f * choice.place - 1.0f);
}

FV_KERNEL vbirth v_shape_line(vchoice choice, vfloat extent) {
    return v_birth(v3(extent * (choice.place - 0.5f), v_splat(0.0f), v_splat(0.0f)),
                   v3_splat(0.0f, 1.0f, 0.0f));
}

FV_KERNEL vbirth v_shape_circle(vchoice choice, vfloat radius) {
    vvec3 outward = v_choose_spoke(choice);
    return v_birth(v3_scale(outward, radius * v_choose_radius(choice, true)), outward);
}

// Lifts a point of a circle into a cylinder whose radius goes from 1 to `top`. Wider levels get
// more births.
FV_KERNEL vvec3 v_lift_circle(vvec3 point, vfloat pick, vfloat height, float top, bool is_surface) {
    vfloat level = pick;
    if (top != 1.0f) {
        vfloat width = v_radius_toward(v_splat(top), pick, is_surface);
        // This is (width - 1) / (top - 1), in a form that loses no digits near a top of 1.
        level = is_surface ? pick * (1.0f + top) / (1.0f + width)
                           : pick * (1.0f + top + top * top) / (1.0f + width + width * width);
        point = v3_scale(point, width);
    }
    return v3(point.x, height * (level - 0.5f), point.z);
}

// A sphere has a half angle of half a turn, and a hemisphere of a quarter.
FV_KERNEL vbirth v_shape_ball(vchoice choice, vfloat radius, float half_angle) {
    vvec3 outward = choice.is_planar
                        ? v_fan_direction(v_splat(half_angle), v_choose_side(choice))
                        : v_cap_direction(v_splat(half_angle), v_random(choice.id, choice.salt),
                                          v_choose_around(choice));
    return v_birth(v3_scale(outward, radius * v_choose_radius(choice, choice.is_planar)), outward);
}

// -1 or 1, whichever `side` leans to.
FV_KERNEL vfloat v_nearer_end(vfloat side) {
    return v_select(v_less(side, v_splat(0.0f)), v_splat(-1.0f), v_splat(1.0f));
}

// Takes a place from -1 to 1 out of the empty middle of a line.
FV_KERNEL vfloat v_hollow_side(vchoice choice, vfloat side) {
    if (choice.is_surface) {
        return v_nearer_end(side);
    }
    return choice.is_hollow ? v_lerp(side, v_nearer_end(side), choice.inner) : side;
}

// The further from the middle of the base a particle starts, the further out it leans.
FV_KERNEL vbirth v_shape_cone(vchoice choice, vfloat radius, vfloat half_angle) {
    vfloat zero = v_splat(0.0f);
    if (choice.is_planar) {
        vfloat side = v_hollow_side(choice, v_choose_side(choice));
        return v_birth(v3(radius * side, zero, zero), v_fan_direction(half_angle, side));
    }
    vfloat share = choice.is_surface ? v_splat(1.0f) : v_random(choice.id, choice.salt);
    if (choice.is_hollow) {
        share = v_lerp(share, v_splat(1.0f), choice.inner * choice.inner);
    }
    vangle around = v_choose_around(choice);
    vfloat reach = radius * v_sqrt(share);
    return v_birth(v3(reach * around.cosine, zero, reach * around.sine),
                   v_cap_direction(half_angle, share, around));
}

FV_KERNEL vbirth v_shape_torus(vchoice choice, vfloat radius, vfloat tube_radius) {
    // A place in the tube's cross section: away from the axis, and up.
    vfloat pick = v_random_nth(choice.id, choice.salt, 1U);
    vfloat away = v_nearer_end(pick - 0.5f);
    vfloat up = v_splat(0.0f);
    vfloat reach = tube_radius * v_abs(v_hollow_side(choice, 2.0f * pick - 1.0f));
    if (!choice.is_planar) {
        vangle around = v_angle(pick);
        away = around.cosine;
        up = around.sine;
        reach = tube_radius * v_choose_radius(choice, true);
    }
    // The outside has more room, so just enough births cross over to it from the inside.
    vfloat crossing = radius * v_random_nth(choice.id, choice.salt, 5U);
    away = v_select(v_less(crossing, -away * reach), -away, away);
    vvec3 spoke = v_choose_spoke(choice);
    vvec3 heading = v3(spoke.x * away, spoke.y * away + up, spoke.z * away);
    return v_birth(v3_add_scaled(v3_scale(spoke, radius), heading, reach), heading);
}

// One of three, by their weights.
FV_KERNEL vvec3 v_choose_axis(vchoice choice, vvec3 weights, vvec3 if_x, vvec3 if_y, vvec3 if_z) {
    vfloat x_and_y = weights.x + weights.y;
    vfloat total = choice.is_planar ? x_and_y : x_and_y + weights.z;
    vfloat pick = total * v_random_nth(choice.id, choice.salt, 3U);
    return v3_select(v_less(pick, weights.x), if_x, v3_select(v_less(pick, x_and_y), if_y, if_z));
}

// Pushes a point in the cube from -1 to 1 out to the nearer of a pair of faces.
FV_KERNEL vvec3 v_onto_face(vchoice choice, vvec3 p, vvec3 weights) {
    return v_choose_axis(choice, weights, v3(v_nearer_end(p.x), p.y, p.z),
                         v3(p.x, v_nearer_end(p.y), p.z), v3(p.x, p.y, v_nearer_end(p.z)));
}

FV_KERNEL vvec3 v_onto_edge(vchoice choice, vvec3 p, vvec3 lengths) {
    vvec3 corner = v3(v_nearer_end(p.x), v_nearer_end(p.y), v_nearer_end(p.z));
    return v_choose_axis(choice, lengths, v3(p.x, corner.y, corner.z), v3(corner.x, p.y, corner.z),
                         v3(corner.x, corner.y, p.z));
}

FV_KERNEL vbirth v_shape_box(vchoice choice, vvec3 size, bool is_edges) {
    vvec3 p = v3(2.0f * v_random(choice.id, choice.salt) - 1.0f,
                 2.0f * v_random_nth(choice.id, choice.salt, 1U) - 1.0f,
                 2.0f * v_random_nth(choice.id, choice.salt, 2U) - 1.0f);
    if (is_edges) {
        p = v_onto_edge(choice, p, size);
    } else if (choice.is_surface) {
        vfloat depth = choice.is_planar ? v_splat(1.0f) : size.z;
        p = v_onto_face(choice, p, v3(size.y * depth, size.x * depth, size.x * size.y));
    } else if (choice.is_hollow) {
        // The pyramids from the middle to the faces all have the same volume.
        p = v3_scale(v_onto_face(choice, p, v3_splat(1.0f, 1.0f, 1.0f)),
                     v_choose_radius(choice, choice.is_planar));
    }
    return v_birth(v3_scale(v3(p.x * size.x, p.y * size.y, p.z * size.z), v_splat(0.5f)),
                   v3_splat(0.0f, 1.0f, 0.0f));
}

// From three rows, starting at `row`.
FV_KERNEL vvec3 v3_lookup(vtable list, int row, vuint entry) {
    return v3(v_lookup(list, row, entry), v_lookup(list, row + 1, entry),
              v_lookup(list, row + 2, entry));
}

// A random point in the unit ball, or in the disc if it is planar.
FV_KERNEL vvec3 v_random_in_ball(vuint id, uint salt, bool is_planar) {
    return v3_scale(v_random_direction(id, salt, v_splat(0.5f), is_planar),
                    v_random_radius(id, salt, is_planar));
}

// `v` at unit length, or `fallback` if it has none.
FV_KERNEL vvec3 v3_normalize_or(vvec3 v, vvec3 fallback) {
    return v3_select(v_less(v_splat(1e-20f), v3_dot(v, v)), v3_normalize(v), fallback);
}

// Between two unit vectors.
FV_KERNEL vvec3 v_blend_headings(vvec3 from, vvec3 to, vfloat amount) {
    return v3_normalize_or(v3_lerp(from, to, amount), from);
}

// A random direction within a half angle of a unit heading.
FV_KERNEL vvec3 v_spread(vuint id, uint salt, vvec3 heading, vfloat half_angle, bool is_planar) {
    vvec3 lean = v_random_direction(id, salt, half_angle, is_planar);
    if (is_planar) {
        return v3(heading.x * lean.y + heading.y * lean.x, heading.y * lean.y - heading.x * lean.x,
                  v_splat(0.0f));
    }
    return v3_map(v3_frame_around(heading), lean);
}

// The same, pressed toward a level fan. A fan that points straight up or down opens along x.
FV_KERNEL vvec3 v_flat_spread(vuint id, uint salt, vvec3 heading, vfloat half_angle,
                              float flatness) {
    // Each direction moves to the fan on its own side, which keeps the fan even.
    vfloat side = 4.0f * v_abs(v_random_nth(id, salt, 1U) - 0.5f) - 1.0f;
    vvec3 lean = v_blend_headings(v_random_direction(id, salt, half_angle, false),
                                  v_fan_direction(half_angle, side), v_splat(flatness));
    vmat3 frame;
    frame.x = v3_normalize_or(v3(heading.z, v_splat(0.0f), -heading.x), v3_splat(1.0f, 0.0f, 0.0f));
    frame.y = heading;
    frame.z = v3_cross(frame.x, heading);
    return v3_map(frame, lean);
}
