// How the particle looks at some age.

// Nothing is clamped yet.
struct look {
    source from; // What its other numbers are worked out from.
    vec3 sizes;  // In the frame's units.
    float rotation;
    vec4 color;
    float emission;
};

// Degrees, from the start values of a rotation and of its spin.
float angle_at(float seconds, float start, float spin, float added) {
    float degrees = start + spin * (seconds + START(FV_START_SPUN, 0.0)) + added;
    bool is_flipped = FLIPS && v_random(id, salt + FLIP_PURPOSE) < FLIP;
    return is_flipped ? -degrees : degrees;
}

look look_at(float seconds) {
    look seen;
    source from = source(id, salt, life_at(seconds), speed_of(to_root(seen_velocity())));
    seen.from = from;
    seen.sizes = vec3(START(FV_START_AXES, start_x(own)), START(FV_START_AXES + 1, start_y(own)),
                      START(FV_START_AXES + 2, start_z(own)));
    seen.sizes *= vec3(scale_x(from), scale_y(from), scale_z(from));
    seen.sizes *= size(from) * start_width() * scale;
    seen.rotation = angle_at(seconds, START(FV_START_ROTATION, start_rotation(own)),
                             START(FV_START_SPIN, start_spin(own)), rotation(from));
    seen.color = color(from) * born_color();
    seen.color.a *= alpha(from);
#if TURNS_HUE
    seen.color.rgb = v_turn_hue(seen.color.rgb, hue(from));
#endif
    seen.emission = emission(from);
    return seen;
}
