// Places a newborn in its shape and aims it, in the instance's coordinates.

// What the CPU or a parent says of a birth.
struct order {
    int path;
    float phase;
    float place; // Along a sweep that is not random.
    int site;    // At its position and normal on a surface.
    int request;
    bool is_from_gpu; // The request is in the scratch buffer.
};

uint shape_salt() {
    return salt + SHAPE_PURPOSE;
}

// Where it is along the arc, the line or the list, from 0 to 1.
float find_place(order ordered) {
    // Balls and cones spend their first number on how far a birth leans.
    const bool leans = !IS_PLANAR && SHAPE >= FV_SHAPE_SPHERE && SHAPE <= FV_SHAPE_CONE;
    float along = SWEEP != FV_SWEEP_RANDOM ? ordered.place
                  : leans                  ? 1.0 - v_random_nth(id, shape_salt(), 1u)
                                           : v_random(id, shape_salt());
#if HAS_SWEEP_OFFSET
    along = v_wrap_place(along + sweep_offset(own));
#endif
    return HAS_STEPS && SHAPE != FV_SHAPE_POINTS ? v_snap_place(along, STEPS, IS_CLOSED) : along;
}

#if SHAPE == FV_SHAPE_POINTS
uint find_point(order ordered) {
    return v_round_to_int(v_step_of(find_place(ordered), STEPS));
}

vec3 point_vector(int row, uint point) {
    return v3_lookup(vtable(constants + POINTS, int(STEPS)), row, point);
}

vec4 point_color(uint point) {
    return vec4(point_vector(FV_POINT_COLOR, point), point_vector(FV_POINT_COLOR + 1, point).z);
}

vbirth fill_shape(order ordered) {
    uint point = find_point(ordered);
    return vbirth(point_vector(FV_POINT_POSITION, point), point_vector(FV_POINT_NORMAL, point));
}
#elif SHAPE == FV_SHAPE_POINT || SHAPE > FV_SHAPE_POINTS
vbirth fill_shape(order ordered) {
    const vec3 up = vec3(0.0, 1.0, 0.0);
    if (SHAPE == FV_SHAPE_POINT || ordered.site == 0) {
        return vbirth(vec3(0.0), up);
    }
    return vbirth(vector(ordered.site), v3_normalize_or(vector(ordered.site + 3), up));
}
#else
vbirth fill_shape(order ordered) {
    vchoice choice = vchoice(id, shape_salt(), find_place(ordered), arc(own) * TURNS_PER_DEGREE,
                             IS_HOLLOW ? 1.0 - thickness(own) : 0.0, IS_HOLLOW, IS_SURFACE,
                             IS_PLANAR);
#if SHAPE == FV_SHAPE_LINE
    return v_shape_line(choice, extent(own));
#elif SHAPE == FV_SHAPE_CIRCLE
    return v_shape_circle(choice, extent(own));
#elif SHAPE == FV_SHAPE_BOX
    return v_shape_box(choice, BOX_SIZE, IS_EDGES);
#elif SHAPE == FV_SHAPE_CONE
    return v_shape_cone(choice, extent(own), width(own) * TURNS_PER_DEGREE);
#elif SHAPE == FV_SHAPE_TORUS
    return v_shape_torus(choice, extent(own), width(own));
#else
    return v_shape_ball(choice, extent(own), SHAPE == FV_SHAPE_SPHERE ? 0.5 : 0.25);
#endif
}
#endif

vbirth place_shape(vbirth born) {
#if HAS_HEIGHT && SHAPE == FV_SHAPE_CONE
    born.position += born.heading * (height(own) * v_random_nth(id, shape_salt(), 2u));
#elif HAS_HEIGHT
    born.position = v_lift_circle(born.position, v_random_nth(id, shape_salt(), 1u), height(own),
                                  TOP, IS_SURFACE);
#endif
#if IS_PLACED
    born.position = PLACEMENT * born.position + ORIGIN;
    born.heading = HEADING_AXES * born.heading;
#endif
    if (IS_PLANAR) {
        born.position.z = born.heading.z = 0.0;
    }
    born.heading = IS_PLANAR || IS_SCALED ? v3_normalize(born.heading) : born.heading;
    return born;
}

vbirth nudge(vbirth born) {
#if TURNS_OUTWARD
    vec3 origin = IS_PLANAR ? vec3(ORIGIN.xy, 0.0) : ORIGIN;
    vec3 away = v3_normalize_or(born.position - origin, born.heading);
    born.heading = v_blend_headings(born.heading, away, outward(own));
#endif
#if HAS_OFFSET
    born.position += born.heading * offset(own);
#endif
#if HAS_JITTER
    born.position += v_random_in_ball(id, salt + JITTER_PURPOSE, IS_PLANAR) * jitter(own);
#endif
    return born;
}

vec3 aim(vec3 heading) {
#if HAS_DIRECTION
    heading = DIRECTION;
#endif
#if HAS_SPREAD && IS_FLATTENED
    heading = v_flat_spread(id, salt + SPREAD_PURPOSE, heading, spread(own) * TURNS_PER_DEGREE,
                            FLATNESS);
#elif HAS_SPREAD
    heading = v_spread(id, salt + SPREAD_PURPOSE, heading, spread(own) * TURNS_PER_DEGREE,
                       IS_PLANAR);
#endif
#if HAS_RANDOM_DIRECTION
    vec3 any_way = v_random_direction(id, salt + RANDOM_DIRECTION_PURPOSE, 0.5, IS_PLANAR);
    heading = v_blend_headings(heading, any_way, random_direction(own));
#endif
    return heading;
}
