// A drawn coin with a rim and a slot, which turns about its upright by the channel `turns`.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv) * 1.05;
    float angle = turn * data_turns();
    float width = max(abs(cos(angle)), 0.02);
    float half_edge = 0.13 * sin(angle) * sign(cos(angle));

    vec2 face = vec2((point.x + half_edge) / width, point.y);
    vec2 body = vec2(max(abs(point.x) - abs(half_edge), 0.0) / width, point.y);
    float sunken = fill(length(face) - 0.72);
    float shadow = sunken - fill(length(face - vec2(0.08, -0.08)) - 0.7) * sunken;
    float slot = fill(max(abs(face.x) - 0.12, abs(face.y) - 0.4));
    float shine = stroke(face.x - face.y + 1.6 * sin(2.0 * angle) + 0.5, 0.2);

    float shade = 0.16 + 0.16 * sunken + 0.25 * max(shadow, slot) - 0.14 * shine;
    f.color *= palette_main(mix(0.66, shade, fill(length(face) - 0.93)));
    f.alpha *= fill(length(body) - 1.0);
}
