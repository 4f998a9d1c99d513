// Sub emitters: turns what the particle does into requests in its children's inboxes.

// Vectors are in the root's axes, from the anchor.
struct occurrence {
    int trigger;
    int slot;    // On a path, the sub emitter that it is for.
    uint serial; // Tells it from the particle's others.
    float age;
    vec3 position;
    vec3 velocity;
    vec3 normal;
};

// Where one of the constants of a sub emitter is.
int child_word(int slot, int field) {
    return constants + CHILDREN + FV_SUB_SIZE * slot + field;
}

int count_births(occurrence what, int slot, source from) {
    uint purpose = words[child_word(slot, FV_SUB_PURPOSE)];
    // A trail has no gaps: either a parent leaves one or it does not.
    uint chance_key = what.trigger == FV_ON_PATH ? id : from.id;
    if (v_random(chance_key, salt + purpose) >= number(child_word(slot, FV_SUB_PROBABILITY))) {
        return 0;
    }
    float count = child_count(slot, from);
    return int(count) + (v_random(from.id, salt + ~purpose) < fract(count) ? 1 : 0);
}

// As fv_thin_request does.
int thin(int count, float share, uint serial) {
    uint dither = serial * FV_GOLDEN_STRIDE + id * FV_DITHER_STRIDE;
    return share < 1.0 ? int(float(count) * share + float(dither >> 8) / 16777216.0) : count;
}

void place_request(int request, occurrence what, int slot, int link, source from) {
    vec3 first = map_point(link + FV_LINK_FROM, what.position);
    vec3 last = map_point(link + FV_LINK_TO, what.position);
    float duration = seconds_between(time(job + FV_JOB_BEFORE), now);
    float per_second = duration > 0.0 ? 1.0 / duration : 0.0;
    float share_to_go = clamp((age - what.age) * per_second, 0.0, 1.0);
    put_vector(request + FV_REQUEST_POSITION, last + (first - last) * share_to_go);

    // At a collision it is the mirror image. One frame's motion through the other adds to it.
    vec3 v = reflect(what.velocity, what.normal) +
             axes(link + FV_LINK_CHILD_AXES) * (last - first) * per_second;
    int aims = word(child_word(slot, FV_SUB_AIM));
    put_vector(request + FV_REQUEST_DIRECTION, aims == FV_CHILD_AIM_NONE     ? vec3(0.0)
                                               : aims == FV_CHILD_AIM_NORMAL ? what.normal
                                                                             : v);
    put_vector(request + FV_REQUEST_VELOCITY,
               axes(link + FV_LINK_TO) * v * child_inherit_velocity(slot, from));
}

void pass_on_look(int request, occurrence what, int slot) {
    vec3 tint = vec3(1.0);
    float across = 1.0;
    float degrees = 0.0;
#if REPORTS_LOOK
    look seen = look_at(what.age);
    uint inherited = words[child_word(slot, FV_SUB_INHERITED)];
    tint = has_value(inherited, FV_START_RGBA) ? clamp(seen.color.rgb, 0.0, 1e9) : tint;
    if (has_value(inherited, FV_START_SIZE)) {
        across = scale > 0.0 ? clamp(seen.sizes.x / scale, 0.0, 1e9) : 0.0;
    }
    degrees = has_value(inherited, FV_START_ROTATION) ? seen.rotation : degrees;
#endif
    put_vector(request + FV_REQUEST_COLOR, tint);
    put_number(request + FV_REQUEST_COLOR + 3, 1.0);
    put_number(request + FV_REQUEST_WIDTH, across);
    put_number(request + FV_REQUEST_ROTATION, degrees);
}

// The atomics hand out places in any order, and the sort by these keys makes up for it.
void add_entries(int inbox, int link, int request, int count, uvec2 moment) {
    uint first = atomicAdd(scratch[word(inbox + FV_SORT_COUNT) + FV_COUNTER_BIRTHS], uint(count));
    uint limit = words[inbox + FV_SORT_ROOM];
    uint key = sort_key(seconds_between(time(inbox + FV_INBOX_TIME), moment));
    uint tie = min(words[link + FV_LINK_RANK], 63u) << 26 | uint(index) & 0x3ffffffu;
    for (uint nth = 0u; nth < uint(count) && first + nth < limit; nth++) {
        int entry = word(inbox + FV_SORT_ENTRIES) + int(first + nth) * FV_ENTRY_SIZE;
        scratch[entry + FV_ENTRY_KEY] = key;
        scratch[entry + FV_ENTRY_TIE] = tie;
        scratch[entry + FV_ENTRY_REQUEST] = uint(request);
        scratch[entry + FV_ENTRY_NTH] = nth;
    }
}

void ask(occurrence what, int slot, int link) {
    int inbox = word(link + FV_LINK_INBOX);
    int counters = word(inbox + FV_SORT_COUNT);
    source from = source(id + what.serial * FV_GOLDEN_STRIDE, salt, life_at(what.age), 0.0);
    int count = thin(count_births(what, slot, from), number(link + FV_LINK_SHARE), what.serial);
    if (count <= 0) {
        return;
    }
    if (age - what.age > number(inbox + FV_INBOX_OLDEST)) {
        atomicAdd(scratch[counters + FV_COUNTER_TOO_OLD], uint(count));
        return;
    }
    uint nth = atomicAdd(scratch[counters + FV_COUNTER_REQUESTS], 1u);
    if (nth >= words[inbox + FV_INBOX_REQUEST_ROOM]) {
        atomicAdd(scratch[counters + FV_COUNTER_MISSED], 1u);
        return;
    }
    int request = word(inbox + FV_INBOX_REQUESTS) + int(nth) * FV_REQUEST_SIZE;
    uvec2 moment = what.age < age ? add_ticks(birth, what.age * FV_TICKS_PER_SECOND + 0.5) : now;
    scratch[request + FV_REQUEST_TIME] = moment.x;
    scratch[request + FV_REQUEST_TIME + 1] = moment.y;
    scratch[request + FV_REQUEST_COUNT] = uint(count);
    put_number(request + FV_REQUEST_PHASE, from.time);
    place_request(request, what, slot, link, from);
    pass_on_look(request, what, slot);
    add_entries(inbox, link, request, count, moment);
}

void report(occurrence what) {
    int links = word(job + FV_JOB_LINKS);
    for (int slot = 0; links != 0 && slot < CHILD_COUNT; slot++) {
        int link = links + slot * FV_LINK_SIZE;
        bool is_meant = what.trigger == FV_ON_PATH
                            ? slot == what.slot
                            : word(child_word(slot, FV_SUB_TRIGGER)) == what.trigger;
        if (is_meant && word(link + FV_LINK_INBOX) != 0) {
            ask(what, slot, link);
        }
    }
}

#if REPORTS_PATH
// Reports the whole numbers that a measure passes in this substep. `ages` are at its two ends.
void report_marks(int slot, vec2 measures, vec2 ages) {
    for (float mark = ceil(measures.x); mark < min(measures.y, measures.x + 4096.0); mark++) {
        float share = (mark - measures.x) / (measures.y - measures.x);
        report(occurrence(FV_ON_PATH, slot, uint(mark), mix(ages.x, ages.y, share),
                          mix(m.first_position, m.position, share), m.velocity + m.carried,
                          vec3(0.0)));
    }
}

void report_path(vec2 ages) {
    vec2 travels = vec2(START(FV_START_TRAVEL, 0.0));
    travels.y = min(travels.x + distance(m.first_position, m.position) / max(m.unit, 1e-9), 1e9);
    set_start(FV_START_TRAVEL, travels.y);
    ages = min(ages, life * FV_LIFETIME_SHARE);
    for (int n = 0; n < 2 * CHILD_COUNT; n++) {
        // A mark at the very end of a step belongs to the next, however the age is rounded.
        vec2 measures = n % 2 == 0
                            ? ages * (number(child_word(n / 2, FV_SUB_RATE)) * FV_LIFETIME_SHARE)
                            : travels * number(child_word(n / 2, FV_SUB_DENSITY));
        report_marks(n / 2, min(measures, 1.6e7), ages);
    }
}
#endif
