// Gives birth to the particle. Its start values that are numbers must be stored already.

// The nth of those that the CPU has planned. `asked` counts the ids that it knows nothing of.
order read_plan(int nth, uint asked) {
    found brood = search(word(job + FV_JOB_BROODS), nth);
    int at = brood.record;
    id = words[at + FV_BROOD_ID] + uint(brood.nth) + asked;
    order ordered = order(word(at + FV_BROOD_PATH), 0.0, 0.0, 0, 0, false);
    int details = word(at + FV_BROOD_DETAILS);
    if (details == 0) {
        float ticks =
            number(at + FV_BROOD_LEAD) + float(brood.nth) * number(at + FV_BROOD_INTERVAL);
        birth = add_ticks(time(at + FV_BROOD_TIME), ticks);
        ordered.phase = number(at + FV_BROOD_PHASE) + ticks * number(at + FV_BROOD_PHASE_STEP);
        return ordered;
    }
    details += brood.nth * FV_DETAIL_SIZE;
    birth = time(details + FV_DETAIL_TIME);
    ordered.phase = number(details + FV_DETAIL_PHASE);
    ordered.place = number(details + FV_DETAIL_PLACE);
    int sites = word(at + FV_BROOD_SITES);
    int requests = word(at + FV_BROOD_REQUESTS);
    ordered.site = sites == 0 ? 0 : sites + 6 * brood.nth;
    ordered.request = requests == 0 ? 0 : requests + FV_REQUEST_GIVEN_SIZE * brood.nth;
    return ordered;
}

#if IS_CHILD
// Where along its sweep the nth of a request's births goes. particles/sweep.c gives the reasons.
float sweep(int inbox, int nth, int count) {
    int steps = int(STEPS);
    int taken = 0;
    if (SWEEP == FV_SWEEP_LOOP || SWEEP == FV_SWEEP_PING_PONG) {
        float passes = number(inbox + FV_INBOX_PASSES) +
                       seconds_between(time(inbox + FV_INBOX_TIME), birth) * SWEEP_SPEED;
        float along = SWEEP == FV_SWEEP_LOOP ? fract(passes)
                                             : 1.0 - abs(1.0 - 2.0 * fract(passes / 2.0));
        if (!HAS_STEPS) {
            return along;
        }
        taken = int(SWEEP == FV_SWEEP_LOOP ? along * STEPS : along * (STEPS - 1.0) + 0.5);
    } else if (SWEEP == FV_SWEEP_EVEN && count > 1) {
        int gaps = IS_CLOSED ? count : count - 1;
        if (!HAS_STEPS) {
            return float(nth) / float(gaps);
        }
        taken = IS_CLOSED || count > steps ? int(uint(nth) * uint(steps) / uint(count))
                                           : (nth * (steps - 1) + gaps / 2) / gaps;
    } else if (HAS_STEPS) {
        taken = int(id % uint(steps));
    } else {
        return float((id * FV_GOLDEN_STRIDE) >> 8) / 16777216.0;
    }
    return (float(taken) + 0.5) / STEPS;
}

// The nth of those that parents on the GPU have asked for, in order of time.
order read_inbox(int nth, uint first_id) {
    int inbox = word(job + FV_JOB_INBOX);
    int entry = word(inbox + FV_SORT_RESULT) + nth * FV_ENTRY_SIZE;
    int request = int(scratch[entry + FV_ENTRY_REQUEST]);
    id = first_id + uint(nth);
    birth = uvec2(scratch[request + FV_REQUEST_TIME], scratch[request + FV_REQUEST_TIME + 1]);
    float along = SWEEP == FV_SWEEP_RANDOM ? 0.0
                                           : sweep(inbox, int(scratch[entry + FV_ENTRY_NTH]),
                                                   int(scratch[request + FV_REQUEST_COUNT]));
    return order(word(inbox + FV_INBOX_PATH), scratch_number(request + FV_REQUEST_PHASE), along, 0,
                 request, true);
}
#endif

float given(order ordered, int field) {
    int at = ordered.request + field;
    return !IS_FULL || (IS_CHILD && ordered.is_from_gpu) ? scratch_number(at) : number(at);
}

vec3 given_vector(order ordered, int field) {
    return vec3(given(ordered, field), given(ordered, field + 1), given(ordered, field + 2));
}

// Turning happens in the root's axes, where a frame's scale and shear do not bend it.
void aim_given(int path, vec3 direction) {
    vquat turn = v_quat_normalize(v_quat_between(vector(path + FV_PATH_UP), direction));
    mat3 back = to_frame();
    position = back * v_quat_turn(turn, to_root(position));
    velocity = back * v_quat_turn(turn, to_root(velocity));
#if KEEPS_TURN
    turn.v = v_quat_turn(reversed(frame_turn()), turn.v);
    set_turn(v_quat_multiply(turn, start_turn()));
#endif
}

// Returns the colour to tint it with, which is negative if there is none.
vec4 take_given(order ordered) {
    vec3 normal = vector(ordered.path + FV_PATH_NORMAL);
    vec3 direction = v3_flatten(given_vector(ordered, FV_REQUEST_DIRECTION), normal);
    if (dot(direction, direction) > 1e-24) {
        aim_given(ordered.path, normalize(direction));
    }
    position += given_vector(ordered, FV_REQUEST_POSITION);
    velocity += given_vector(ordered, FV_REQUEST_VELOCITY);
    if (IS_PLANAR) {
        velocity -= to_frame() * normal * dot(to_root(velocity), normal);
    }
    uint changes = words[ordered.path + FV_PATH_CHANGES];
    if (has_value(changes, FV_START_SIZE)) {
        set_start(FV_START_SIZE, START(FV_START_SIZE, 0.0) * given(ordered, FV_REQUEST_WIDTH));
    }
    if (has_value(changes, FV_START_ROTATION)) {
        set_start(FV_START_ROTATION,
                  START(FV_START_ROTATION, 0.0) + given(ordered, FV_REQUEST_ROTATION));
    }
    return has_value(changes, FV_START_RGBA)
               ? vec4(given_vector(ordered, FV_REQUEST_COLOR), given(ordered, FV_REQUEST_COLOR + 3))
               : vec4(COLOR_NOT_FIXED);
}

vmat3 path_axes(int at) {
    return vmat3(vector(at), vector(at + 3), vector(at + 6));
}

vec3 follow_axes(int path, vec3 v, float progress) {
    return v_follow_axes(v, path_axes(path + FV_PATH_FROM), path_axes(path + FV_PATH_TO),
                         vector(path + FV_PATH_AXIS), number(path + FV_PATH_TURNS), progress);
}

// Returns the colour to tint it with, which is negative if there is none.
vec4 spawn(order ordered) {
    int path = ordered.path;
    float progress =
        seconds_between(time(path + FV_PATH_TIME), birth) * number(path + FV_PATH_PER_SECOND);
    vbirth born = nudge(place_shape(fill_shape(ordered)));
    position = follow_axes(path, born.position, progress);
    velocity = aim(born.heading) * speed(own);
    velocity = AIMS_BY_EMITTER ? follow_axes(path, velocity, progress) : velocity;
    velocity += vector(path + FV_PATH_VELOCITY) * inherit_velocity(own);
    set_start(FV_START_SCALE,
              v_lerp(number(path + FV_PATH_SCALES), number(path + FV_PATH_SCALES + 1), progress));
#if KEEPS_TURN
    set_turn(as_quat(mix(four_numbers(path + FV_PATH_TURN_FROM),
                         four_numbers(path + FV_PATH_TURN_TO), progress)));
#endif
    vec4 tint = vec4(COLOR_NOT_FIXED);
#if IS_FULL || IS_CHILD
    tint = ordered.request != 0 ? take_given(ordered) : tint;
#endif
    position += vector(path + FV_PATH_START) + vector(path + FV_PATH_TRAVEL) * progress;
#if HAS_POINT_COLORS
    tint = abs(tint) * point_color(find_point(ordered));
#endif
    return tint;
}
