// A magic circle: a band of runes between rings, around a flower of six arcs that turns against it.
#include "outline.glsl"

// Each of the 24 runes is a stem with two slanting strokes, picked by its number.
float runes(float angle, float radius) {
    float place = angle / turn * 24.0;
    vec2 cell = vec2((fract(place) - 0.5) * 0.22, radius - 0.84);
    float number = floor(place) + 13.0;
    vec2 slants = 3.0 * fract(number * vec2(0.618, 0.377)) - 1.5;
    float stem = abs(cell.x - 0.03 * slants.y);
    float upper = abs(cell.y - 0.025 - slants.x * cell.x);
    float lower = abs(cell.y + 0.025 - slants.y * cell.x);
    float outside_cell = max(abs(cell.x) - 0.055, abs(cell.y) - 0.055);
    return smoothstep(0.006, -0.006, max(min(stem, min(upper, lower)) - 0.008, outside_cell));
}

float flower(vec2 point) {
    float petals = 0.0;
    for (int i = 0; i < 6; i++) {
        float angle = turn * (float(i) / 6.0 - 0.08 * fv_particle.age);
        petals += stroke(distance(point, 0.36 * vec2(cos(angle), sin(angle))) - 0.36, 0.005);
    }
    return min(petals, 1.0);
}

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv);
    float radius = length(point);
    float rings = stroke(radius - 0.95, 0.012) + stroke(radius - 0.735, 0.008);
    float glow = 0.07 * smoothstep(0.3, 0.95, radius) * smoothstep(1.0, 0.95, radius);
    f.alpha *= rings + runes(atan(point.y, point.x), radius) + 0.6 * flower(point) + glow;
}
