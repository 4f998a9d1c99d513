// Writes the streams of <favilla/draw.h> for the spans of one emitter's batches.

#define HAS_STREAM(stream) (((STREAMS >> stream) & 1) != 0)

int span;
int batch;
int element; // The particle's, in its batch.
vquat turn;  // Its stored rotation, in the root's axes.

int place_in(int stream, int size) {
    return word(batch + FV_DRAWN_STREAMS + stream) + element * size;
}

vec3 view(int field) {
    return vector(word(batch + FV_DRAWN_VIEW) + field);
}

float degrees_to_align() {
#if RENDER_TYPE == FV_RENDER_HORIZONTAL
    return v_degrees_toward(v_quat_up(turn), vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, -1.0));
#elif RENDER_TYPE == FV_RENDER_BILLBOARD || RENDER_TYPE == FV_RENDER_VERTICAL
    return v_degrees_toward(v_quat_up(turn), view(FV_VIEW_RIGHT), view(FV_VIEW_UP));
#else
    return 0.0;
#endif
}

// Moves it along its line of sight, and keeps its size on screen.
void pull_toward_eye(inout vec3 center, inout vec3 sizes) {
    float pull = number(span + FV_SPAN_PULL);
    vec3 eye = view(FV_VIEW_EYE);
    if (word(word(batch + FV_DRAWN_VIEW) + FV_VIEW_IS_PERSPECTIVE) == 0) {
        center += eye * pull;
        return;
    }
    float share = v_share_after_pull(center - eye, pull);
    center = eye + (center - eye) * share;
    sizes *= share;
}

uint halves(float low, float high) {
    return packHalf2x16(clamp(vec2(low, high), 0.0, 65504.0));
}

void write_sprite(vec3 center, look seen) {
    uint angle = v_round_to_int(v_wrap_turns(seen.rotation * TURNS_PER_DEGREE) * 65536.0);
    int row = place_in(FV_STREAM_SPRITE, 8) / 4;
    rows[row] = uvec4(floatBitsToUint(center), halves(seen.sizes.x, seen.sizes.y));
    rows[row + 1] = uvec4(halves(seen.color.r, seen.color.g),
                          halves(seen.color.b, min(seen.color.a, 1.0)),
                          halves(seen.emission, 0.0) | angle << 16,
                          v_round_to_int(seen.from.time * 65535.0) |
                              words[span + FV_SPAN_INDEX] << 16);
}

void write_movement(look seen) {
    vec3 v = to_root(seen_velocity());
    v = KEEPS_HEADING ? v_velocity_or_heading(v, v_quat_up(turn)) : v;
    rows[place_in(FV_STREAM_VELOCITY, 4) / 4] = floatBitsToUint(vec4(v, seen.from.speed));
}

uint key_bits() {
    return v_key_bits(id, salt + PURPOSE);
}

#if HAS_STREAM(FV_STREAM_ORIENTATION)
void write_orientation(look seen) {
    float x = angle_at(age, START(FV_START_TUMBLE, start_rotation_x(own)),
                       START(FV_START_TUMBLE + 2, start_spin_x(own)), 0.0);
    float y = angle_at(age, START(FV_START_TUMBLE + 1, start_rotation_y(own)),
                       START(FV_START_TUMBLE + 3, start_spin_y(own)), 0.0);
    vec3 turns = vec3(x, y, seen.rotation) * TURNS_PER_DEGREE;
    vquat q = TURNS_ZXY ? v_quat_from_turns_zxy(turns) : v_quat_from_turns(turns);
    q = v_quat_multiply(vquat(TILT, TILT_W), q);
    q = v_quat_multiply(turn, q);
    int at = place_in(FV_STREAM_ORIENTATION, 5);
    put_vector(at, q.v);
    put_number(at + 3, q.w);
    put_number(at + 4, clamp(seen.sizes.z, 0.0, 65504.0));
}
#endif

#if HAS_STREAM(FV_STREAM_FRAME)
void write_frame(source from) {
    float played = (HAS_FPS ? age : flipbook_progress(from)) * FRAME_RATE;
    vframes frames = v_play_frames(flipbook_start(from), played, LAST_FRAME, FRAMES);
    float first = v_whole_part(clamp(flipbook_row(from), 0.0, LAST_ROW)) * COLUMNS;
    int at = place_in(FV_STREAM_FRAME, 2);
    scratch[at] =
        v_round_to_int(first + frames.current) | v_round_to_int(first + frames.next) << 16;
    uint mirrors = v_pick_mirrors(id, salt + MIRROR_PURPOSE, MIRROR_X, MIRROR_Y);
    scratch[at + 1] = v_round_to_int(frames.blend * BLEND_SCALE) | mirrors << 16;
}
#endif

#if HAS_STREAM(FV_STREAM_DATA)
// The instance's own value comes before the channel's.
void write_channel(int channel, int offset, int components, vec4 value) {
    int data = word(span + FV_SPAN_DATA);
    if (data != 0 && number(data + 4 * channel) > FV_NO_VALUE / 2.0) {
        value = four_numbers(data + 4 * channel);
    } else if (components == 4) {
        value = vec4(max(value.rgb, 0.0), clamp(value.a, 0.0, 1.0));
    }
    for (int n = 0; n < components; n++) {
        put_number(place_in(FV_STREAM_DATA, DATA_FLOATS) + offset + n, value[n]);
    }
}
#endif

void write_exact(look seen) {
    int at = place_in(FV_STREAM_EDGES, FV_EXACT_SIZE);
    put_vector(at + FV_EXACT_SIZES, max(seen.sizes, 0.0));
    put_number(at + FV_EXACT_ROTATION, seen.rotation);
    put_vector(at + FV_EXACT_COLOR, max(seen.color.rgb, 0.0));
    put_number(at + FV_EXACT_COLOR + 3, clamp(seen.color.a, 0.0, 1.0));
    put_number(at + FV_EXACT_EMISSION, max(seen.emission, 0.0));
}

void draw_particle() {
    look seen = look_at(age);
    turn = v_quat_multiply(frame_turn(), start_turn());
    seen.sizes *= frame_scale;
    seen.rotation += KEEPS_HEADING ? degrees_to_align() : 0.0;
    vec3 center = to_root(position) + vector(span + FV_SPAN_OFFSET);
    if (PULLS && number(span + FV_SPAN_PULL) != 0.0) {
        pull_toward_eye(center, seen.sizes);
    }
    write_sprite(center, seen);
#if HAS_STREAM(FV_STREAM_VELOCITY)
    write_movement(seen);
#endif
#if HAS_STREAM(FV_STREAM_ID)
    rows[place_in(FV_STREAM_ID, 4) / 4] =
        uvec4(id, key_bits(), floatBitsToUint(vec2(age, life)));
#endif
#if HAS_STREAM(FV_STREAM_ORIENTATION)
    write_orientation(seen);
#endif
#if HAS_STREAM(FV_STREAM_FRAME)
    write_frame(seen.from);
#endif
#if HAS_STREAM(FV_STREAM_EDGES)
    write_exact(seen);
#endif
#if HAS_STREAM(FV_STREAM_DATA)
    write_channels(source(key_bits(), 0u, seen.from.time, seen.from.speed));
#endif
}

// The place in its pool of the span's particle that is drawn nth.
int find_nth(int header, int nth, int count) {
    int sorted = word(span + FV_SORT_RESULT);
    if (sorted != 0) {
        return int(scratch[sorted + 2 * nth + FV_ENTRY_TIE]);
    }
    int rank = IS_NEWEST_FIRST ? count - 1 - nth : nth;
    return state_word(state_word(header + FV_POOL_LIST) + rank);
}

void main() {
    if (!HAS_TILE) {
        return;
    }
    found tile = find_tile();
    span = tile.record;
    int count = int(scratch[word(span + FV_SORT_COUNT)]);
    int first = int(scratch[word(span + FV_SORT_COUNT) + 1]);
    int end = min((tile.nth + 1) * FV_GPU_TILE, count);
    if (tile.nth * FV_GPU_TILE + LANE >= end) {
        return;
    }
    int header = header_of(word(span + FV_SPAN_SLOT));
    batch = word(span + FV_SPAN_BATCH);
    open_run(word(span + FV_SPAN_RUN));
    constants = word(batch + FV_DRAWN_CONSTANTS);
    room = state_word(header + FV_POOL_ROOM);
    stored = state[header + FV_POOL_STORED];
    now = uvec2(state[header + FV_POOL_NOW], state[header + FV_POOL_NOW + 1]);

    for (int i = tile.nth * FV_GPU_TILE + LANE; i < end; i += FV_GROUP_SIZE) {
        element = first + i;
        place = state_word(header + FV_POOL_STREAMS) + find_nth(header, i, count);
        load_particle(place, room);
        recall_start();
        draw_particle();
    }
}
