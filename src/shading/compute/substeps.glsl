// Moves the particle through a step in which more than steady forces act on it.

// A curve over speed first reads the present speed, to foresee the one halfway through.
void find_forces() {
    m.from.speed = speed_of(m.velocity);
    for (int trials = READS_SPEED ? 1 : 0; trials >= 0; trials--) {
        sum_forces();
        if (trials > 0) {
            vstep factors = v_step(m.drag, m.duration * 0.5);
            m.from.speed = speed_of(v3_next_velocity(factors, m.velocity, m.acceleration));
        }
    }
}

void take_substep() {
    m.duration = m.whole;
    if (RUNS_TO_DEATH) {
        m.duration = clamp(life - age_at(0.0), 0.0, m.whole);
    }
    // Orbits are left out, since they turn what the forces did afterwards.
    bool has_orbit = word(motion + FV_MOTION_HAS_ORBIT) != 0;
    m.halfway = m.position + (has_orbit ? m.velocity : m.velocity + m.carried) * (m.duration * 0.5);
    m.from.time = life_at(age_at(0.5));
    find_forces();

    m.first_position = m.position;
    m.first_velocity = m.velocity;
    vstep factors = v_step(m.drag, m.duration);
    vec3 free_end = v3_next_position(factors, m.position, m.velocity, m.acceleration);
    m.velocity = v3_next_velocity(factors, m.velocity, m.acceleration);
    m.position = CARRIES ? free_end + m.carried * m.duration : free_end;
#if USES(FV_FORCE_ORBIT)
    turn_orbits();
#endif
#if COLLIDES
    collide(free_end);
#endif
#if VARIES_SPIN
    set_start(FV_START_SPUN, START(FV_START_SPUN, 0.0) + (spin(m.from) - 1.0) * m.duration);
#endif
}

void take_substeps(float seconds) {
    int substeps = word(motion + FV_MOTION_NEEDS_SUBSTEPS) == 0
                       ? 1
                       : int(min(seconds / FV_LONGEST_SUBSTEP + 1.0, FV_MOST_SUBSTEPS(seconds)));
    m.whole = seconds / float(substeps);
    // The last step ended at exactly this age, so no mark on the path is missed or met twice.
    float first_age = is_newborn ? 0.0 : seconds_between(birth, time(job + FV_JOB_BEFORE));
    for (int left = substeps; left > 0; left--) {
        m.substeps_left = left;
        take_substep();
#if REPORTS_PATH
        float last_age = left == 1 ? age : age - m.whole * float(left - 1);
        report_path(vec2(first_age, last_age));
        first_age = last_age;
#endif
    }
}

// The largest values that an effect allows can together overflow a float. This brings them back.
vec3 rein_in(vec3 v) {
    return clamp(v, -FV_MAX_COORDINATE, FV_MAX_COORDINATE);
}

// Takes only the change back to the frame, so that the round trip cannot wear at what is at rest.
vec3 moved(vec3 was, vec3 in_root, mat3 back) {
    return rein_in(is_turned ? was + back * (in_root - to_root(was)) : in_root);
}

void advance(float seconds) {
    m.position = to_root(position);
    m.velocity = to_root(velocity);
    m.carried = CARRIES ? to_root(start_vector(FV_START_CARRIED, vec3(0.0))) : vec3(0.0);
    m.unit = unit();
    m.from = own;
    take_substeps(seconds);
#if USES(FV_FORCE_ORBIT)
    add_orbit_velocities();
#endif
#if REPORTS_DEATH
    if (!is_alive(age, life)) {
        report(occurrence(FV_ON_DEATH, 0, 0u, life * FV_LIFETIME_SHARE, m.position,
                          m.velocity + m.carried, vec3(0.0)));
    }
#endif
    mat3 back = to_frame();
    position = moved(position, m.position, back);
    velocity = moved(velocity, m.velocity, back);
    if (KEEPS_CARRIED) {
        set_start_vector(FV_START_CARRIED, rein_in(back * m.carried));
    }
}
