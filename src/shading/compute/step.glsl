// The step kernel. Each invocation fills a few places of a pool's next state, each with a survivor
// that it gathers or with a newborn, and moves them up to now.

#if !HAS_VARYING_FORCES
void advance(float seconds) {
    vstep factors = v_step(number(motion + FV_MOTION_DRAG), seconds);
    vec3 acceleration = vector(motion + FV_MOTION_ACCELERATION) * scale;
    position = v3_next_position(factors, position, velocity, acceleration);
    velocity = v3_next_velocity(factors, velocity, acceleration);
}
#endif

// The stored rotation turns by the least that keeps its +y along the velocity.
void update_heading() {
    vec3 way = v_quat_turn(reversed(frame_turn()), to_root(seen_velocity()));
    way = v_direction_beyond(way, LEAST_SPEED * LEAST_SPEED);
    vquat turn = start_turn();
    set_turn(v_quat_multiply(v_quat_between(v_quat_up(turn), way), turn));
}

float fresh_value(int value) {
    if (value < FV_START_SCALE) {
        return start_number(value, own);
    }
    if (value < FV_START_TURN) {
        return value == FV_START_SCALE ? number(run + FV_RUN_START_SCALE) : COLOR_NOT_FIXED;
    }
    return value == FV_START_TURN + 3 ? 1.0 : 0.0;
}

// Fills the streams of the start values: from the last state for those in `kept`, or else afresh.
void store_start_values(uint kept, int from, int stride) {
    int which = FV_GPU_STREAMS;
    for (uint left = stored; left != 0u; left &= left - 1u, which++) {
        int value = findLSB(left);
        set_stream(which, has_value(kept, value)
                              ? uintBitsToFloat(state[from + stream_of(kept, value) * stride])
                              : fresh_value(value));
    }
}

void change_frame(int change, uint kept) {
    position += vector(change + FV_CHANGE_OFFSET);
#if IS_FULL
    mat3 matrix = axes(change + FV_CHANGE_AXES);
    position = matrix * position;
    velocity = matrix * velocity;
    if (has_value(kept, FV_START_SCALE)) {
        set_start(FV_START_SCALE, START(FV_START_SCALE, 0.0) * number(change + FV_CHANGE_SCALE));
    }
    if (KEEPS_CARRIED) {
        set_start_vector(FV_START_CARRIED, matrix * start_vector(FV_START_CARRIED, vec3(0.0)));
    }
    if (has_value(kept, FV_START_TURN)) {
        set_turn(v_quat_multiply(as_quat(four_numbers(change + FV_CHANGE_TURN)), start_turn()));
    }
#endif
}

void store_vector(int first, vec3 v) {
    set_stream(first, v.x);
    set_stream(first + 1, v.y);
    set_stream(first + 2, v.z);
}

// Only the dead touch the marks, and what the atomics add up to does not depend on their order.
void store_particle() {
    store_vector(FV_GPU_POSITION, position);
    store_vector(FV_GPU_VELOCITY, velocity);
    next[place + FV_GPU_ID * room] = id;
    next[place + FV_GPU_BIRTH * room] = birth.x;
    next[place + (FV_GPU_BIRTH + 1) * room] = birth.y;
    if (!is_alive(age, life)) {
        atomicOr(next[word(job + FV_POOL_MARKS) + index / 32], 1u << (index % 32));
        atomicAdd(next[word(job + FV_POOL_TALLIES) + index / FV_LIST_TILE], 1u);
    }
}

// Who fills the pool's places: survivors, then planned births, then those that are asked for.
struct census {
    int header;
    int survivors;
    int planned; // Where they end, as does the next.
    int count;
    uint asked;   // The ids that such births have taken before this round.
    uint too_old; // Such births of which nothing is left.
};

census take_census(bool is_first) {
    census c = census(header_of(word(job + FV_JOB_SLOT)), 0, 0, 0, 0u, 0u);
    if (word(job + FV_JOB_CONTINUES) != 0) {
        c.survivors = min(state_word(c.header + FV_POOL_ALIVE), word(job + FV_JOB_SURVIVORS));
        c.asked = state[c.header + FV_POOL_ASKED];
    }
    c.count = c.planned = min(c.survivors + word(job + FV_JOB_BIRTHS), room);
    int inbox = word(job + FV_JOB_INBOX);
    if (IS_CHILD && inbox != 0) {
        int counters = word(inbox + FV_SORT_COUNT);
        uint wanted = scratch[counters + FV_COUNTER_BIRTHS];
        int places =
            clamp(min(room, word(job + FV_JOB_MOST)) - c.planned, 0, word(inbox + FV_SORT_ROOM));
        uint born = min(wanted, uint(places));
        c.count += int(born);
        c.too_old = scratch[counters + FV_COUNTER_TOO_OLD];
        if (is_first) {
            next[c.header + FV_POOL_ASKED] = c.asked + c.too_old + born;
            atomicAdd(next[FV_TOTAL_BORN], c.too_old + born);
            atomicAdd(next[FV_TOTAL_DROPPED], wanted - born);
            atomicAdd(next[FV_TOTAL_MISSED], scratch[counters + FV_COUNTER_MISSED]);
        }
    }
    if (is_first) {
        next[c.header + FV_POOL_COUNT] = uint(c.count);
    }
    return c;
}

order order_birth(census c) {
#if IS_CHILD
    if (index >= c.planned) {
        return read_inbox(index - c.planned, words[job + FV_JOB_NEXT_ID] + c.asked + c.too_old);
    }
#endif
    return read_plan(index - c.survivors, c.asked);
}

// Makes it the particle in hand, as it was at its birth or at the start of the step.
void fetch_particle(census c) {
    order ordered = order(0, 0.0, 0.0, 0, 0, false);
    uint kept = 0u;
    int from = 0;
    int stride = 0;
    if (is_newborn) {
        ordered = order_birth(c);
        birth = seconds_between(birth, now) < 0.0 ? now : birth;
        meet_particle();
        own.time = ordered.phase;
    } else {
        kept = state[c.header + FV_POOL_STORED];
        stride = state_word(c.header + FV_POOL_ROOM);
        from = state_word(c.header + FV_POOL_STREAMS) +
               state_word(state_word(c.header + FV_POOL_LIST) + index);
        load_particle(from, stride);
    }
    store_start_values(kept, from, stride);

    vec4 tint = vec4(COLOR_NOT_FIXED);
    if (is_newborn) {
        tint = spawn(ordered);
    } else if (word(job + FV_JOB_CHANGE) != 0) {
        change_frame(word(job + FV_JOB_CHANGE), kept);
    }
#if IS_FULL || IS_TINTED
    if (tint.r >= 0.0 || word(job + FV_JOB_FIXES_COLOR) != 0) {
        fix_color(born_color() * abs(tint));
    }
#endif
    recall_start();
}

void step_particle(census c) {
    is_newborn = index >= c.survivors;
    place = word(job + FV_POOL_STREAMS) + index;
    fetch_particle(c);
#if REPORTS_BIRTH
    if (is_newborn) {
        report(occurrence(FV_ON_BIRTH, 0, 0u, 0.0, to_root(position), to_root(velocity),
                          vec3(0.0)));
    }
#endif
    float seconds = is_newborn ? age : seconds_between(time(job + FV_JOB_BEFORE), now);
    if (motion != 0 && (is_newborn || seconds > 0.0)) {
        advance(seconds);
#if KEEPS_HEADING
        update_heading();
#endif
    }
    store_particle();
}

void main() {
    if (!HAS_TILE) {
        return;
    }
    found tile = find_tile();
    job = tile.record;
    open_run(word(job + FV_JOB_RUN));
    constants = word(job + FV_JOB_CONSTANTS);
    motion = word(job + FV_JOB_MOTION);
    room = word(job + FV_POOL_ROOM);
    stored = words[job + FV_POOL_STORED];
    now = time(job + FV_POOL_NOW);

    census c = take_census(tile.nth == 0 && LANE == 0);
    int end = min((tile.nth + 1) * FV_GPU_TILE, c.count);
    for (index = tile.nth * FV_GPU_TILE + LANE; index < end; index += FV_GROUP_SIZE) {
        step_particle(c);
    }
}
