// A drawn ball of cloud in two tones. A round bite eats it from one side, by the channel `eaten`.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv);
    float lobes = abs(sin(2.5 * atan(point.y, point.x) + turn * f.random));
    float radius = length(point) / (0.84 + 0.13 * lobes);
    float in_light = fill(length(point - vec2(-0.16, 0.24)) / (0.76 + 0.13 * lobes) - 1.0);
    vec2 bite = 0.7 * vec2(cos(turn * fv_random(1)), sin(turn * fv_random(1)));

    f.color *= palette_main(mix(data_shade() + 0.55, data_shade(), in_light));
    f.alpha *= fill(radius - 1.0) * (1.0 - fill(distance(point, bite) - 1.8 * data_eaten() + 0.05));
}
