// What the parts of the step kernel share.
//
// Requests from the game, changes of frame and edits of colour are rare. They are there only if it
// IS_FULL, which keeps the usual program short.

int job;
int motion;
int index; // The particle's, in its pool.
bool is_newborn;

void set_stream(int which, float value) {
    next[place + which * room] = floatBitsToUint(value);
}

// Does nothing to a value that is not stored.
void set_start(int value, float to) {
    if (has_value(stored, value)) {
        set_stream(stream_of(stored, value), to);
    }
}

void set_start_vector(int value, vec3 to) {
    set_start(value, to.x);
    set_start(value + 1, to.y);
    set_start(value + 2, to.z);
}

void set_turn(vquat q) {
    q = v_quat_normalize(q);
    set_start_vector(FV_START_TURN, q.v);
    set_start(FV_START_TURN + 3, q.w);
}

void fix_color(vec4 color) {
    set_start_vector(FV_START_RGBA, color.rgb);
    set_start(FV_START_RGBA + 3, color.a);
}

// The particle on its way through a step. Vectors are in the root's axes, from the anchor.
struct moving {
    vec3 position;
    vec3 velocity;
    float unit;
    source from;

    // Of the current substep.
    int substeps_left; // With this one.
    float whole;       // Seconds, as is the next.
    float duration;    // Less than the whole, if it dies first.
    vec3 first_position;
    vec3 first_velocity;
    vec3 halfway; // Where it will be, roughly.
    vec3 acceleration;
    float drag;
    vec3 carried;
};

moving m;

// Seconds from when `progress` of the current substep has passed, to the end of the step.
float time_to_go(float progress) {
    return m.whole * float(m.substeps_left) - m.duration * progress;
}

float age_at(float progress) {
    return max(age - time_to_go(progress), 0.0);
}

// A list is a count, and then where each of its records is.
#define FOR_EACH(record, field)                                                                    \
    for (int list = word(motion + field), nth = 1, record = word(list + 1); nth <= word(list);     \
         nth++, record = word(list + nth))
