// Evaluates curves, palettes and channels from the table, as src/kernels/cpu/values.h does.
//
// Compilers inline every call, and take minutes over dozens of copies of a spline's search. So
// whatever repeats is a loop whose length comes from the table, which cannot be unrolled.

float fv_curve(int at, float t) {
    vtable table = vtable(at, int(fv_row(at).x), 2);
    return v_spline_value(table, true, v_spline_find(table, t), 0);
}

vec4 fv_gradient(int at, float t) {
    vtable table = vtable(at, int(fv_row(at).x), 5);
    vspot spot = v_spline_find(table, t);
    return vec4(v_spline_value(table, true, spot, 0), v_spline_value(table, true, spot, 1),
                v_spline_value(table, true, spot, 2), v_spline_value(table, true, spot, 3));
}

// The instance's scale, and where its parameters, palettes and own values are.
vec4 fv_span;

void fv_read_span() {
    fv_span = fv_row(fv_spans_at + fv_particle.span);
}

float fv_parameter(float index) {
    return fv_item(int(fv_span.y), int(index));
}

int fv_palette_at(int slot) {
    return int(fv_item(int(fv_span.z), slot));
}

vec3 fv_palette(int at, float t) {
    return max(fv_gradient(at, t).rgb, 0.0);
}

// One of the palettes that the shader names.
vec3 fv_named_palette(int input_index, float t) {
    int slot = int(fv_row(fv_inputs_at + input_index).x);
    return slot < 0 ? vec3(0.0) : fv_palette(fv_palette_at(slot), t);
}

float fv_curve_input(float over) {
    if (over >= 0.0) {
        return fv_parameter(over);
    }
    return int(over) == FV_INPUT_SPEED ? fv_particle.speed : fv_particle.life;
}

// `t`, if it is set, stands in for whatever the number's curves run over.
float fv_number(int at, float t) {
    vec4 ends = fv_row(at);
    vec4 sources = fv_row(at + 1);
    vec4 range_and_curves = fv_row(at + 2);
    float x = FV_IS_SET(t) ? t : fv_curve_input(sources.x);
    vec2 values = ends.z < 0.0 ? vec2(x) : ends.xy;
    for (int i = 0; i < int(range_and_curves.z); i++) {
        values.y = fv_curve(int(i == 0 ? ends.z : ends.w), x);
        values.x = i == 0 ? values.y : values.x;
    }
    float value = v_lerp(values.x, values.y, v_random(fv_particle.random, fv_join(sources.zw)));
    if (sources.y >= 0.0) {
        value *= fv_parameter(sources.y);
    }
    return clamp(value, range_and_curves.x, range_and_curves.y);
}

vec4 fv_color_end(int at, float t) {
    vec4 ramp = fv_row(at);
    int gradient = ramp.x >= 0.0 ? fv_palette_at(int(ramp.x)) : int(ramp.y);
    return gradient > 0 ? fv_gradient(gradient, fv_number(int(ramp.z), t)) : fv_row(at + 1);
}

vec4 fv_pick_color(vec4 low, vec4 high, uint purpose, bool per_channel) {
    uint key = fv_particle.random;
    vec4 color = low + (high - low) * v_random(key, purpose);
    if (per_channel) {
        vec3 picks = vec3(v_random_nth(key, purpose, 1U), v_random_nth(key, purpose, 2U),
                          v_random_nth(key, purpose, 3U));
        vec3 roots = mix(sqrt(max(low.rgb, 0.0)), sqrt(max(high.rgb, 0.0)), picks);
        color.rgb = roots * roots;
    }
    return color;
}

vec4 fv_color(int at, float t) {
    vec4 head = fv_row(at);
    vec4 low = vec4(0.0);
    vec4 high = vec4(0.0);
    for (int i = 0; i < abs(int(head.x)); i++) {
        high = fv_color_end(at + 1 + 2 * i, t);
        low = i == 0 ? high : low;
    }
    vec4 color = fv_pick_color(low, high, fv_join(head.zw), head.x < 0.0);
    if (head.y >= 0.0) {
        color.rgb *= clamp(fv_parameter(head.y), 0.0, FV_MAX_NUMBER);
    }
    return vec4(max(color.rgb, 0.0), clamp(color.a, 0.0, 1.0));
}

// What the game has given the particle, or else its instance. Its x is not set if neither.
vec4 fv_given(int slot, int written_offset, bool is_color) {
    if (written_offset >= 0) {
        int column = written_offset >> 2;
        vec4 written = column == 0   ? fv_particle.written[0]
                       : column == 1 ? fv_particle.written[1]
                                     : fv_particle.written[2];
        written = is_color ? written : vec4(written[written_offset & 3]);
        if (FV_IS_SET(written.x)) {
            return written;
        }
    }
    int values_at = int(fv_span.w);
    return values_at > 0 ? fv_row(values_at + slot) : vec4(FV_NO_VALUE);
}

// `channel` is the slot's texel, whose x is 0 if the material lacks it.
vec4 fv_evaluate(int slot, vec4 channel, float t, bool is_color) {
    if (channel.x == 0.0) {
        return vec4(0.0);
    }
    vec4 given = fv_given(slot, int(channel.y), is_color);
    if (FV_IS_SET(given.x)) {
        return given;
    }
    return is_color ? fv_color(int(channel.x), t) : vec4(fv_number(int(channel.x), t));
}

float fv_number_channel(int slot, float t) {
    return fv_evaluate(slot, fv_row(fv_inputs_at + slot), t, false).x;
}

vec4 fv_color_channel(int slot, float t) {
    return fv_evaluate(slot, fv_row(fv_inputs_at + slot), t, true);
}

#if FV_CHANNELS
vec4 fv_channels[FV_CHANNEL_COUNT];

// The arguments are constants, which leave out the code for a kind that the shader does not read.
void fv_evaluate_channels(bool has_numbers, bool has_colors) {
    int count = 1;
    for (int slot = 0; slot < count; slot++) {
        vec4 channel = fv_row(fv_inputs_at + slot);
        bool is_color = has_colors && (!has_numbers || channel.z > 0.0);
        fv_channels[slot] = fv_evaluate(slot, channel, FV_NO_VALUE, is_color);
        count = int(channel.w);
    }
}
#endif
