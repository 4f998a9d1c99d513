// The start values that follow from the emitter's numbers.

// Reads the two that are needed all the time.
void recall_start() {
    life = START(FV_START_LIFETIME, start_lifetime(own));
    scale = START(FV_START_SCALE, number(run + FV_RUN_START_SCALE));
}

float start_width() {
    return START(FV_START_SIZE, start_size(own));
}

float life_at(float seconds) {
    return min(seconds / max(life, 1e-30), 1.0);
}

vec4 born_color() {
    vec4 color = max(start_color(own), 0.0);
    vec4 kept = vec4(start_vector(FV_START_RGBA, vec3(COLOR_NOT_FIXED)),
                     START(FV_START_RGBA + 3, COLOR_NOT_FIXED));
    return kept.r < 0.0 ? color : kept;
}
