// Collides the particle, after a substep has moved it as if nothing were in the way. Each round
// takes it up to a contact, and flies it on from there.

float box_reach(vec3 from, vec3 axis, float reach) {
    bool is_across = IS_PLANAR && abs(dot(axis, vector(motion + FV_MOTION_NORMAL))) >= 0.9999;
    return is_across ? v_reach_across_plane(from, axis, reach) : reach;
}

#define HITS(type) (((SOLID_TYPES >> type) & 1) != 0)

vcontact sweep_solid(int solid, vec3 from, vec3 travel, float radius) {
    int type = word(solid + FV_SOLID_TYPE);
    vec3 axis = vector(solid + FV_SOLID_AXES);
    from -= vector(solid + FV_SOLID_CENTER);
    if (HITS(FV_COLLIDER_PLANE) && type == FV_COLLIDER_PLANE) {
        return v_sweep_plane(from, travel, axis, radius);
    }
#if HITS(FV_COLLIDER_BOX) || HITS(FV_COLLIDER_CAPSULE)
    vec3 half_size = vector(solid + FV_SOLID_HALF_SIZE);
    float along = number(solid + FV_SOLID_LENGTH);
    float girth = number(solid + FV_SOLID_RADIUS);
    bool is_near = v_comes_near(from - axis * (along / 2.0), travel, radius,
                                length(half_size) + along / 2.0 + girth);
#endif
#if HITS(FV_COLLIDER_BOX)
    if (is_near && type == FV_COLLIDER_BOX) {
        vmat3 turn = path_axes(solid + FV_SOLID_AXES);
        half_size += radius;
        return v_sweep_box(from, travel, turn,
                           vec3(box_reach(from, turn.x, half_size.x),
                                box_reach(from, turn.y, half_size.y),
                                box_reach(from, turn.z, half_size.z)));
    }
#endif
#if HITS(FV_COLLIDER_CAPSULE)
    if (is_near) {
        return v_sweep_capsule(from, travel, axis, along, radius + girth);
    }
#endif
    return vcontact(vec3(0.0), 0.0, FV_NO_CONTACT);
}

vcontact keep_earlier(vcontact known, vcontact other) {
    return v_earlier_contact(
        known, IS_PLANAR ? v_flatten_contact(other, vector(motion + FV_MOTION_NORMAL)) : other);
}

vcontact find_contact(vec3 from, float radius) {
    vec3 travel = m.position - from;
    vcontact contact = vcontact(vec3(0.0), 0.0, FV_NO_CONTACT);
#if HITS_TERRAIN || HITS_DEPTH
    int terrains = word(motion + FV_MOTION_TERRAINS);
    for (int n = word(motion + FV_MOTION_DEPTH) != 0 ? 0 : 1; n <= word(terrains); n++) {
        int terrain = n == 0 ? 0 : word(terrains + n);
        contact = keep_earlier(contact, sweep_ground(terrain, from, travel, radius));
    }
#endif
#if SOLID_TYPES != 0
    FOR_EACH(solid, FV_MOTION_COLLIDERS) {
        contact = keep_earlier(contact, sweep_solid(solid, from, travel, radius));
    }
#endif
    return contact;
}

// Reports an impact, and cuts the flight short if the particle now dies within it. False if it
// dies at once.
bool take_impact(inout vflight flight, inout float last_age, vec3 normal, float radius) {
    float seconds = max(last_age - flight.left, 0.0);
#if REPORTS_COLLISION
    // The serial tells its impacts apart, and seldom changes with the frame rate.
    report(occurrence(FV_ON_COLLISION, 0, uint(seconds * 16.0), seconds,
                      flight.position - normal * radius, flight.velocity + flight.carried, normal));
#endif
#if LOSES_LIFE
    life = v_shorten_life(life, seconds, life_loss(m.from));
    set_start(FV_START_LIFETIME, life);
    flight.left = min(flight.left, max(life - seconds, 0.0));
    last_age = seconds + flight.left;
    return seconds < life;
#else
    return true;
#endif
}

// `free_end` is where its own velocity alone would have taken it.
void collide(vec3 free_end) {
    float last_age = age_at(1.0);
    if (m.duration <= 0.0 || last_age <= GRACE) {
        return;
    }
    vec3 carried = (m.position - free_end) / max(m.duration, 1e-9);
    vflight flight =
        vflight(m.first_position, m.first_velocity, m.acceleration, carried, m.drag, m.duration);
    vec3 pull = v_whole_acceleration(flight);
    float radius = (start_width() * HALF_SIZE_RADIUS + RADIUS) * m.unit;
    vslide slide = vslide(vec3(0.0), vec3(0.0), 0.0, vec3(0.0), vec3(0.0));
    bool flies_on = true;
    for (int round = 1; flies_on && round <= MOST_ROUNDS; round++) {
        vcontact contact = find_contact(flight.position, radius);
        if (contact.share >= FV_NO_CONTACT) {
            break;
        }
        vec3 normal = contact.normal;
        flight = v_fly_to_contact(flight, contact, v_skin(flight.position, m.unit));
        vec3 arrival = flight.velocity + flight.carried;
        // Sliding on one surface can press it against another, which its pull alone would not.
        float pressure =
            max(v_pressure(pull, normal), v_pressure(v_whole_acceleration(flight), normal));
        if (v_is_impact(arrival, normal, pressure, MIN_SPEED, m.unit)) {
            flies_on = take_impact(flight, last_age, normal, radius);
        }

        float grip = friction(m.from);
        vslide struck = v_strike(arrival, pull, pressure, normal, bounce(m.from), grip);
        slide = round == 1 ? struck : v_settle(v_wedge(struck, pull, slide.support), slide.second);
        flight = v_slide_on(flight, slide, grip);
        // After the last round it stops where it is known to be clear.
        vflight end = v_fly(flight, round < MOST_ROUNDS ? flight.left : 0.0);
        m.position = end.position;
        m.velocity = end.velocity;
    }
}
