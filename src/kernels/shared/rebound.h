// What a contact does to a particle: it bounces, slides or comes to rest.

// A particle in a part of a step.
FV_STRUCT(vflight) {
    vvec3 position;
    vvec3 velocity;
    vvec3 acceleration;
    vvec3 carried; // A velocity that is not its own.
    vfloat drag;
    vfloat left; // Seconds.
};

FV_KERNEL vflight v_fly(vflight from, vfloat duration) {
    vstep factors = v_step(from.drag, duration);
    vflight to = from;
    to.position =
        v3_add_scaled(v3_next_position(factors, from.position, from.velocity, from.acceleration),
                      from.carried, duration);
    to.velocity = v3_next_velocity(factors, from.velocity, from.acceleration);
    to.left = from.left - duration;
    return to;
}

// Flies up to `skin` from a plane. What is near enough to that already does not move at all, or it
// would creep down a slope by falling and being lifted.
FV_KERNEL vflight v_fly_to_contact(vflight from, vcontact contact, vfloat skin) {
    vfloat zero = v_splat(0.0f);
    vfloat gap = v_select(v_less(contact.gap, 2.0f * skin), zero, contact.gap - skin);
    vfloat rise = v3_dot(v3_add(from.velocity, from.carried), contact.normal);
    vfloat lift =
        v3_dot(v3_add_scaled(from.acceleration, from.velocity, -from.drag), contact.normal);
    vfloat root = v_sqrt(v_max(rise * rise - 2.0f * lift * gap, zero));
    // Two forms of one root of gap + rise t + lift t^2 / 2, each of which loses no digits.
    vfloat tiny = v_splat(1e-15f);
    vfloat time = v_select(v_less(zero, rise), (rise + root) / v_max(-lift, tiny),
                           2.0f * gap / v_max(root - rise, tiny));
    vflight to = v_fly(from, v_min(time, from.left));
    vfloat flown = v3_dot(v3_subtract(to.position, from.position), contact.normal);
    vfloat height = v_max(v_max(contact.gap, skin) + flown, skin);
    vfloat lacking = height - (contact.gap + flown);
    to.position = v3_add_scaled(to.position, contact.normal,
                                v_select(v_less(lacking, 0.5f * skin), zero, lacking));
    return to;
}

// A hop that would take under twice this long is rest instead. It is over half a substep, so a
// particle bounces on a floor at most once in each.
#define FV_SHORTEST_RISE 0.01f

// A bounce above 1 between two walls would otherwise soon overflow.
#define FV_FASTEST_REBOUND 1e9f

// How hard an acceleration presses against a surface.
FV_KERNEL vfloat v_pressure(vvec3 acceleration, vvec3 normal) {
    return v_max(-v3_dot(acceleration, normal), v_splat(0.0f));
}

// How a particle leaves a contact. Its velocity includes what carries it.
FV_STRUCT(vslide) {
    vvec3 velocity;
    vvec3 acceleration;
    vfloat pressure; // On all that supports it.
    vvec3 support;   // The normal of the surface that it rests on, or zero.
    vvec3 second;    // In a crease, that of the other side.
};

// `pull` is its acceleration in the open, and `pressure` what holds it against this surface.
// Friction is Coulomb's, in an impact and in sliding alike, so neither depends on the frame rate.
FV_KERNEL vslide v_strike(vvec3 velocity, vvec3 pull, vfloat pressure, vvec3 normal, vfloat bounce,
                          vfloat friction) {
    vfloat zero = v_splat(0.0f);
    vfloat rise = v3_dot(velocity, normal);
    vfloat leaving = v_max(rise, v_min(v_max(-rise, zero) * bounce, v_splat(FV_FASTEST_REBOUND)));
    vmask hops = v_less(pressure * FV_SHORTEST_RISE, leaving);
    leaving = v_select(hops, leaving, zero);
    vvec3 along = v3_flatten(velocity, normal);
    along = v3_add(along, v_brake(along, friction * v_max(leaving - rise, zero), v_splat(1.0f)));

    vslide slide;
    slide.velocity = v3_add_scaled(along, normal, leaving);
    slide.pressure = v_select(hops, zero, v_pressure(pull, normal));
    slide.acceleration = v3_add_scaled(pull, normal, slide.pressure);
    slide.second = v3_splat(0.0f, 0.0f, 0.0f);
    slide.support = v3_select(hops, slide.second, normal);
    return slide;
}

// One that would come straight back to the surface that it was resting on runs along the crease
// between the two. Meeting each in turn would never end.
FV_KERNEL vslide v_wedge(vslide slide, vvec3 pull, vvec3 earlier) {
    vfloat zero = v_splat(0.0f);
    vvec3 crease = v3_cross(slide.support, earlier);
    vfloat pressure = v_pressure(slide.acceleration, earlier);
    vfloat escape = v3_dot(slide.velocity, earlier) - pressure * FV_SHORTEST_RISE;
    vmask is_held = v_less(v_max(escape, 1e-4f - v3_dot(crease, crease)), zero);
    crease = v3_normalize(crease);
    vvec3 between = v3_add(slide.support, earlier);
    vfloat both =
        2.0f * v_pressure(pull, between) / v_max(v3_dot(between, between), v_splat(1e-4f));

    // It may be only its velocity that leads into the other side.
    vmask is_pressed = v_less(zero, v_select(is_held, pressure, zero));
    vslide held = slide;
    held.velocity =
        v3_select(is_held, v3_scale(crease, v3_dot(slide.velocity, crease)), slide.velocity);
    held.acceleration =
        v3_select(is_pressed, v3_scale(crease, v3_dot(pull, crease)), slide.acceleration);
    held.pressure = v_select(is_pressed, both, slide.pressure);
    held.second = v3_select(is_held, earlier, slide.second);
    return held;
}

// Where a crease leads down into a third surface, a slow particle has reached the bottom of a pit.
FV_KERNEL vslide v_settle(vslide slide, vvec3 third) {
    vfloat zero = v_splat(0.0f);
    vfloat pressure = v_pressure(slide.acceleration, third) * v3_dot(slide.second, slide.second);
    vmask is_still = v_less(v3_length(slide.velocity), pressure * (2.0f * FV_SHORTEST_RISE));
    vfloat kept = v_select(is_still, zero, v_splat(1.0f));
    vslide settled = slide;
    settled.velocity = v3_scale(slide.velocity, kept);
    settled.acceleration = v3_scale(slide.acceleration, kept);
    return settled;
}

// The acceleration of a particle's whole velocity. Drag slows only its own.
FV_KERNEL vvec3 v_whole_acceleration(vflight flight) {
    return v3_add_scaled(flight.acceleration, flight.carried, flight.drag);
}

// The rest of a flight, with sliding friction.
FV_KERNEL vflight v_slide_on(vflight flight, vslide slide, vfloat friction) {
    vvec3 unbraked = v3_add_scaled(slide.velocity, slide.acceleration, flight.left);
    vvec3 brake = v_brake(unbraked, friction * slide.pressure * flight.left, flight.left);
    vflight after = flight;
    after.velocity = v3_subtract(slide.velocity, flight.carried);
    after.acceleration =
        v3_add_scaled(v3_add(slide.acceleration, brake), flight.carried, -flight.drag);
    return after;
}

// One that is still hitting things after this many contacts waits for the next substep.
#define MOST_ROUNDS 6

// Whether a contact is more than settling or sliding, and faster than `least` units a second.
FV_KERNEL vmask v_is_impact(vvec3 velocity, vvec3 normal, vfloat pressure, float least,
                            vfloat unit) {
    vfloat settling = pressure * (2.0f * FV_SHORTEST_RISE) + 1e-4f * unit;
    return v_less(v_max(settling, least * unit), -v3_dot(velocity, normal));
}

// The lifetime after an impact at this age has cost a share of it.
FV_KERNEL vfloat v_shorten_life(vfloat lifetime, vfloat age, vfloat loss) {
    return v_min(lifetime, v_max(lifetime * (1.0f - loss), age));
}
