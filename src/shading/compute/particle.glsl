// The particle in hand, and what an emitter's numbers and colours are written in.

#if DRAWS
#define PARTICLES state
#else
#define PARTICLES next
#endif

// Its pool.
int run;
int constants;
int room;
uint stored;
uvec2 now;
uint salt;
bool is_turned; // Its frame's axes are not the root's.
mat3 frame_axes;
float frame_scale;

int place; // Its word in the first stream.
uint id;
uvec2 birth;
float age;
vec3 position; // In the frame's coordinates, from the anchor.
vec3 velocity;
float life;  // Its lifetime.
float scale; // Its start scale.

// What a number is worked out from.
struct source {
    uint id;
    uint seed;
    float time; // The life fraction, or at birth the phase.
    float speed;
};

source own;

void open_run(int at) {
    run = at;
    salt = words[run + FV_RUN_SEED];
    is_turned = word(run + FV_RUN_IS_TURNED) != 0;
    frame_axes = is_turned ? axes(run + FV_RUN_AXES) : mat3(1.0);
    frame_scale = number(run + FV_RUN_FRAME_SCALE);
}

float seconds_between(uvec2 earlier, uvec2 later) {
    return v_seconds_apart(later.x - earlier.x, later.y - earlier.y);
}

// `ticks` must not be negative.
uvec2 add_ticks(uvec2 start, float ticks) {
    const float whole = float(1 << FV_BIRTH_LOW_BITS);
    float high = floor(ticks / whole);
    uint low = start.y + uint(ticks - high * whole);
    return uvec2(start.x + uint(high) + (low >> FV_BIRTH_LOW_BITS),
                 low & ((1u << FV_BIRTH_LOW_BITS) - 1u));
}

// The frame.

vec3 to_root(vec3 v) {
    return frame_axes * v;
}

mat3 to_frame() {
    return is_turned ? axes(run + FV_RUN_INVERSE) : mat3(1.0);
}

vquat as_quat(vec4 q) {
    return vquat(q.xyz, q.w);
}

vquat frame_turn() {
    return as_quat(is_turned ? four_numbers(run + FV_RUN_TURN) : vec4(0.0, 0.0, 0.0, 1.0));
}

vquat reversed(vquat q) {
    return vquat(-q.v, q.w);
}

// Start values.

bool has_value(uint values, int value) {
    return ((values >> value) & 1u) != 0u;
}

int stream_of(uint values, int value) {
    return FV_GPU_STREAMS + bitCount(values & ((1u << value) - 1u));
}

float stream(int index) {
    return uintBitsToFloat(PARTICLES[place + index * room]);
}

// Only what is not stored is worked out.
#define START(value, otherwise)                                                                    \
    (has_value(stored, value) ? stream(stream_of(stored, value)) : (otherwise))

// Three that are stored together or not at all.
vec3 start_vector(int value, vec3 otherwise) {
    if (!has_value(stored, value)) {
        return otherwise;
    }
    int first = stream_of(stored, value);
    return vec3(stream(first), stream(first + 1), stream(first + 2));
}

// The root units in one of the effect's.
float unit() {
    return scale * frame_scale;
}

vquat start_turn() {
    return vquat(start_vector(FV_START_TURN, vec3(0.0)), START(FV_START_TURN + 3, 1.0));
}

// In the frame's coordinates: its own velocity, and what carries it.
vec3 seen_velocity() {
    return KEEPS_CARRIED ? velocity + start_vector(FV_START_CARRIED, vec3(0.0)) : velocity;
}

// In the effect's units, from a velocity in the root's.
float speed_of(vec3 v) {
    return length(v) / max(unit(), 1e-18);
}

// The parts of numbers and colours. `at` counts from the start of the emitter's constants.

float constant(int at) {
    return number(constants + at);
}

uint constant_bits(int at) {
    return words[constants + at];
}

float parameter(int index) {
    return number(word(run + FV_RUN_PARAMETERS) + index);
}

float pick(int at, source from) {
    return v_random(from.id, from.seed + constant_bits(at));
}

float range(int at, source from) {
    return constant(at) +
           v_random_up_to(from.id, from.seed + constant_bits(at + 2), constant(at + 1));
}

float curve(int at, int size, bool is_cubic, float t) {
    vtable table = vtable(constants + at, size);
    return v_spline_value(table, is_cubic, v_spline_find(table, t), 0);
}

float bounded(int at, float value) {
    return clamp(value, constant(at), constant(at + 1));
}

vec4 read_ramp(vtable table, bool is_cubic, float t) {
    vspot spot = v_spline_find(table, t);
    return vec4(v_spline_value(table, is_cubic, spot, 0), v_spline_value(table, is_cubic, spot, 1),
                v_spline_value(table, is_cubic, spot, 2), v_spline_value(table, is_cubic, spot, 3));
}

vec4 gradient(int at, int size, bool is_cubic, float t) {
    return read_ramp(vtable(constants + at, size), is_cubic, t);
}

vec4 palette(int slot, float t) {
    int at = word(word(run + FV_RUN_PALETTES) + slot);
    return read_ramp(vtable(at + 1, word(at)), true, t);
}

vec4 pick_color(vec4 low, vec4 high, int at, source from) {
    return low + (high - low) * pick(at, from);
}

vec4 pick_channels(vec4 low, vec4 high, int at, source from) {
    uint key = from.seed + constant_bits(at);
    return vec4(v_pick_channel(low.r, high.r, v_random_nth(from.id, key, 1u)),
                v_pick_channel(low.g, high.g, v_random_nth(from.id, key, 2u)),
                v_pick_channel(low.b, high.b, v_random_nth(from.id, key, 3u)),
                v_lerp(low.a, high.a, pick(at, from)));
}

void meet_particle() {
    age = seconds_between(birth, now);
    own = source(id, salt, 0.0, 0.0);
}

// From the state buffer.
void load_particle(int at, int stride) {
    position = state_vector(at + FV_GPU_POSITION * stride, stride);
    velocity = state_vector(at + FV_GPU_VELOCITY * stride, stride);
    id = state[at + FV_GPU_ID * stride];
    birth = uvec2(state[at + FV_GPU_BIRTH * stride], state[at + (FV_GPU_BIRTH + 1) * stride]);
    meet_particle();
}
