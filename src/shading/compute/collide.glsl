// Collides the particle, after a substep has moved it as if nothing were in the way. Each round
// takes it up to a contact, and flies it on from there. A surface that moves is met as it stands at
// the end of the step, in a frame that drifts along with it.

vflight flight;
float flight_to_go; // Seconds from its end to the end of the step.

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

// The flight as a surface sees it.
struct sweep_past {
    vec3 from;
    vec3 travel;
    vec3 drift; // The surface's velocity.
};

// The velocity is read where the step began, for the reason that cpu/colliding.h gives.
sweep_past sweep_for(int surface) {
    int drifts = HITS_MOVERS ? word(surface + FV_SURFACE_DRIFTS) : 0;
    vec3 drift = drifts != 0 ? map_point(drifts, to_root(position)) : vec3(0.0);
    return sweep_past(flight.position + drift * (flight_to_go + flight.left),
                      m.position - flight.position - drift * flight.left, drift);
}

struct meeting {
    vcontact contact;
    vec3 drift;
};

meeting keep_earlier(meeting known, vcontact contact, vec3 drift) {
    if (IS_PLANAR) {
        contact = v_flatten_contact(contact, vector(motion + FV_MOTION_NORMAL));
    }
    return meeting(v_earlier_contact(known.contact, contact),
                   contact.share < known.contact.share ? in_plane(drift) : known.drift);
}

meeting find_meeting(float radius) {
    meeting first = meeting(vcontact(vec3(0.0), 0.0, FV_NO_CONTACT), vec3(0.0));
#if HITS_TERRAIN || HITS_DEPTH
    int eye = word(motion + FV_MOTION_DEPTH);
    int terrains = word(motion + FV_MOTION_TERRAINS);
    for (int n = eye != 0 ? 0 : 1; n <= word(terrains); n++) {
        int terrain = n == 0 ? 0 : word(terrains + n);
        sweep_past way = sweep_for(n == 0 ? eye : terrain);
        first = keep_earlier(first, sweep_ground(terrain, way.from, way.travel, radius), way.drift);
    }
#endif
#if SOLID_TYPES != 0
    FOR_EACH(solid, FV_MOTION_COLLIDERS) {
        sweep_past way = sweep_for(solid);
        first = keep_earlier(first, sweep_solid(solid, way.from, way.travel, radius), way.drift);
    }
#endif
    return first;
}

// Reports an impact, and cuts the flight short if the particle now dies within it. False if it
// dies at once.
bool take_impact(meeting met, inout float last_age, float radius) {
    float seconds = max(last_age - flight.left, 0.0);
#if REPORTS_COLLISION
    // The serial tells its impacts apart, and seldom changes with the frame rate.
    report(occurrence(FV_ON_COLLISION, 0, uint(seconds * 16.0), seconds,
                      flight.position - met.contact.normal * radius,
                      flight.velocity + flight.carried + met.drift, met.contact.normal));
#endif
#if LOSES_LIFE
    life = v_shorten_life(life, seconds, life_loss(m.from));
    set_start(FV_START_LIFETIME, life);
    float allowed = min(flight.left, max(life - seconds, 0.0));
    flight_to_go += flight.left - allowed;
    flight.left = allowed;
    last_age = seconds + allowed;
    return seconds < life;
#else
    return true;
#endif
}

// Until it is turned away, the flight's whole velocity is then measured from the surface's.
void fly_to_contact(meeting met) {
    float left = flight.left;
    flight.carried -= met.drift;
    flight = v_fly_to_contact(flight, met.contact, v_skin(flight.position, m.unit));
    flight.position += met.drift * (left - flight.left);
}

// `free_end` is where its own velocity alone would have taken it.
void collide(vec3 free_end) {
    float last_age = age_at(1.0);
    if (m.duration <= 0.0 || last_age <= GRACE) {
        return;
    }
    vec3 carried = (m.position - free_end) / max(m.duration, 1e-9);
    flight =
        vflight(m.first_position, m.first_velocity, m.acceleration, carried, m.drag, m.duration);
    flight_to_go = time_to_go(1.0);
    float radius = (start_width() * HALF_SIZE_RADIUS + RADIUS) * m.unit;
    vslide slide = vslide(vec3(0.0), vec3(0.0), 0.0, vec3(0.0), vec3(0.0));
    bool flies_on = true;
    for (int nth_round = 1; flies_on && nth_round <= MOST_ROUNDS; nth_round++) {
        meeting met = find_meeting(radius);
        if (met.contact.share >= FV_NO_CONTACT) {
            break;
        }
        fly_to_contact(met);
        vec3 normal = met.contact.normal;
        vec3 arrival = flight.velocity + flight.carried;
        vec3 pull = m.acceleration + flight.carried * m.drag;
        // Sliding on one surface can press it against another, which its pull alone would not.
        float pressure =
            max(v_pressure(pull, normal), v_pressure(v_whole_acceleration(flight), normal));
        if (v_is_impact(arrival, normal, pressure, MIN_SPEED, m.unit)) {
            flies_on = take_impact(met, last_age, radius);
        }

        float grip = friction(m.from);
        vslide struck = v_strike(arrival, pull, pressure, normal, bounce(m.from), grip);
        slide =
            nth_round == 1 ? struck : v_settle(v_wedge(struck, pull, slide.support), slide.second);
        flight = v_slide_on(flight, slide, grip);
        flight.carried += met.drift;
        // After the last round it stays with the surface, where it is known to be clear.
        vflight end = v_fly(flight, nth_round < MOST_ROUNDS ? flight.left : 0.0);
        m.position = end.position + met.drift * end.left;
        m.velocity = end.velocity;
    }
}
