// Sums the forces on the particle for one substep, and turns it in its orbits.

#define USES(type) (((FORCE_TYPES >> type) & 1) != 0)

int force; // The one in hand.

bool force_is(int flag) {
    return (word(force + FV_PUSH_FLAGS) & flag) != 0;
}

bool is_foreign() {
    return FEELS_FIELDS && force_is(FV_IS_FOREIGN);
}

bool has_type(int type) {
    return USES(type) && word(force + FV_PUSH_TYPE) == type;
}

vec3 force_vector() {
    return vector(force + FV_PUSH_VECTOR);
}

// It moves with its instance.
vec3 center_at(float progress) {
    return vector(force + FV_PUSH_CENTER) -
           vector(force + FV_PUSH_CENTER_VELOCITY) * time_to_go(progress);
}

// From -1 to 1 along each of the zone's axes.
vec3 zone_point() {
    return axes(word(force + FV_PUSH_ZONE) + FV_AREA_AXES) * (m.halfway - center_at(0.5));
}

// How fully it acts on the particle.
float weigh() {
    float weight = is_foreign() ? field_response(m.from) : 1.0;
    int zone = word(force + FV_PUSH_ZONE);
    if (HAS_ZONES && zone != 0) {
        vec3 point = zone_point();
        float reach = word(zone + FV_AREA_IS_BOX) != 0 ? v_box_reach(point) : length(point);
        weight *= v_zone_weight(reach, number(zone + FV_AREA_FADE));
    }
    return weight;
}

float force_amount() {
    return is_foreign() ? number(force + FV_PUSH_AMOUNT)
                        : own_amount(word(force + FV_PUSH_INDEX), m.from);
}

// The root units in one of those that it is written in.
float force_unit() {
    return is_foreign() ? number(force + FV_PUSH_SCALE) : m.unit;
}

#if USES(FV_FORCE_RADIAL)
// As a velocity, a push toward the centre stops there.
vec3 push_radially(float amount) {
    bool is_carrying = force_is(FV_IS_CARRYING);
    vec3 at = is_carrying ? m.position : m.halfway;
    vec3 middle = center_at(0.5);
    vec3 away = v3_flatten(at - middle, force_is(FV_HAS_AXIS) ? force_vector() : vec3(0.0));
    amount = is_carrying ? max(amount, -length(away) / max(m.duration, 1e-9)) : amount;
    return v_direction_beyond(away, v_rounding_near(at, middle)) * amount;
}
#endif

#if USES(FV_FORCE_TURBULENCE)
vec3 find_turbulence() {
    int pattern = word(force + FV_PUSH_DETAILS);
    vec3 point = m.halfway + vector(pattern + FV_PATTERN_SCROLL) * time_to_go(0.5);
    point = axes(pattern + FV_PATTERN_LATTICE) * point;
    vec3 sum = vec3(0.0);
    for (int n = 0; n < word(pattern + FV_PATTERN_COUNT); n++) {
        int octave = pattern + FV_PATTERN_OCTAVES + n * FV_OCTAVE_SIZE;
        vec3 at = vector(octave + FV_OCTAVE_START) + point * number(octave + FV_OCTAVE_FREQUENCY);
        sum += v_curl_noise(at, words[octave + FV_OCTAVE_SALT]) * number(octave + FV_OCTAVE_WEIGHT);
    }
    return axes(pattern + FV_PATTERN_BACK) * sum;
}
#endif

vec3 find_push(float amount) {
#if USES(FV_FORCE_RADIAL)
    if (has_type(FV_FORCE_RADIAL)) {
        return push_radially(amount);
    }
#endif
#if USES(FV_FORCE_TANGENTIAL)
    if (has_type(FV_FORCE_TANGENTIAL)) {
        return v_tangential_direction(m.halfway, center_at(0.5), force_vector()) * amount;
    }
#endif
#if USES(FV_FORCE_TURBULENCE)
    if (has_type(FV_FORCE_TURBULENCE)) {
        return find_turbulence() * amount;
    }
#endif
#if USES(FV_FORCE_VECTOR_FIELD)
    if (has_type(FV_FORCE_VECTOR_FIELD)) {
        int grid = word(force + FV_PUSH_DETAILS);
        vec3 samples = vector(grid + FV_GRID_SAMPLES);
        vtable vectors = vtable(word(grid + FV_GRID_VECTORS), 0);
        return axes(grid + FV_GRID_AXES) *
               v_sample_grid(vectors, samples.x, samples.y, samples.z, zone_point()) * amount;
    }
#endif
    return (has_type(FV_FORCE_THRUST) ? v3_normalize(m.velocity) : force_vector()) * amount;
}

void add_push(float amount) {
    vec3 push = find_push(has_type(FV_FORCE_FOLLOW) ? amount : amount * force_unit());
    if (CARRIES && force_is(FV_IS_CARRYING)) {
        m.carried += push;
    } else {
        m.acceleration += push;
    }
}

#if USES(FV_FORCE_DRAG) || USES(FV_FORCE_QUADRATIC_DRAG)
void add_drag(float rate) {
    if (force_is(FV_IS_BY_SIZE)) {
        float across = start_width();
        rate *= across * across * 0.78539816;
    }
    vec3 wind = force_vector() * force_unit();
    if (has_type(FV_FORCE_QUADRATIC_DRAG)) {
        rate = v_quadratic_drag(rate / max(force_unit(), 1e-9), m.velocity - wind,
                                m.acceleration - m.velocity * m.drag, m.duration);
    }
    m.drag += rate;
    m.acceleration += wind * rate;
}
#endif

#if USES(FV_FORCE_LIMIT)
void add_limit(float most, float share) {
    bool has_axis = force_is(FV_HAS_AXIS);
    float ease = number(force + FV_PUSH_EASE);
    if (ease == 0.0) {
        m.velocity += v_curb(m.velocity, has_axis, force_vector(), most, share, 1.0);
    } else {
        share = 1.0 - v_decay(m.duration * share / ease);
    }
    vstep factors = v_step(m.drag, m.duration);
    vec3 unlimited = v3_next_velocity(factors, m.velocity, m.acceleration);
    m.acceleration += v_curb(unlimited, has_axis, force_vector(), most, share, factors.travel);
}
#endif

vec3 in_plane(vec3 v) {
    return IS_PLANAR ? v3_flatten(v, vector(motion + FV_MOTION_NORMAL)) : v;
}

void add_force(float amount, float weight) {
    // Brakes answer the sum of all that came before them.
    if (word(force + FV_PUSH_TYPE) >= FV_FORCE_QUADRATIC_DRAG) {
        m.acceleration = in_plane(m.acceleration);
    }
#if USES(FV_FORCE_LIMIT)
    if (has_type(FV_FORCE_LIMIT)) {
        add_limit(amount * force_unit(), min(weight, 1.0));
        return;
    }
#endif
#if USES(FV_FORCE_FRICTION)
    if (has_type(FV_FORCE_FRICTION)) {
        m.acceleration += v_friction(v_step(m.drag, m.duration), m.velocity, m.acceleration,
                                     max(amount * weight, 0.0) * force_unit());
        return;
    }
#endif
#if USES(FV_FORCE_DRAG) || USES(FV_FORCE_QUADRATIC_DRAG)
    if (has_type(FV_FORCE_DRAG) || has_type(FV_FORCE_QUADRATIC_DRAG)) {
        add_drag(amount * weight);
        return;
    }
#endif
    add_push(amount * weight);
}

// Sets the acceleration, the drag and what is carried.
void sum_forces() {
    m.acceleration = vector(motion + FV_MOTION_ACCELERATION) * scale;
    m.drag = number(motion + FV_MOTION_DRAG);
    m.carried = vec3(0.0);
#if (FORCE_TYPES & ~(1 << FV_FORCE_ORBIT)) != 0
    FOR_EACH(each, FV_MOTION_FORCES) {
        force = each;
        float weight = has_type(FV_FORCE_ORBIT) ? 0.0 : weigh();
        if (weight != 0.0) {
            add_force(force_amount(), weight);
        }
    }
#endif
    m.acceleration = in_plane(m.acceleration);
    m.carried = in_plane(m.carried);
}

#if USES(FV_FORCE_ORBIT)
void turn_orbits() {
    FOR_EACH(each, FV_MOTION_FORCES) {
        force = each;
        if (has_type(FV_FORCE_ORBIT)) {
            vangle angle = v_angle(force_amount() * weigh() * m.duration * TURNS_PER_DEGREE);
            vec3 middle = center_at(0.5);
            m.position = middle + v3_turn(m.position - middle, force_vector(), angle);
            if (force_is(FV_TURNS_VELOCITY)) {
                m.velocity = v3_turn(m.velocity, force_vector(), angle);
            }
        }
    }
#if HOLDS_RADIUS
    source from = source(id, salt, life_at(age_at(1.0)), m.from.speed);
    FOR_EACH(each, FV_MOTION_FORCES) {
        force = each;
        if (force_is(FV_HOLDS_RADIUS)) {
            int which = word(force + FV_PUSH_INDEX);
            vangle around = v_angle(v_random(id, salt + radius_purpose(which)));
            m.position = v_hold_radius(m.position, center_at(1.0), force_vector(),
                                       own_radius(which, from) * m.unit, around);
        }
    }
#endif
}

// Adds to what is carried the velocity that orbits give at the end of the substep.
void add_orbit_velocities() {
    m.from.time = life_at(age_at(1.0));
    FOR_EACH(each, FV_MOTION_FORCES) {
        force = each;
        if (has_type(FV_FORCE_ORBIT)) {
            m.carried += cross(force_vector(), m.position - center_at(1.0)) *
                         radians(force_amount() * weigh());
        }
    }
}
#endif
