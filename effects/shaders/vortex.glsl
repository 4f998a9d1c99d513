// A tunnel of cloud that winds down to a bright throat, inside a ragged, burning rim.
#include "outline.glsl"

uniform sampler2D grain;

// The grain repeats, so a whole turn has no seam. One level of it keeps the jump in the angle
// from showing.
float clouds(float around, float inward) {
    return textureLod(grain, vec2(around, inward), 0.0).a;
}

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv) / 0.8;
    float radius = max(length(point), 0.01);
    float around = atan(point.y, point.x) / turn;
    float depth = log(radius);

    float arms = clouds(around + 0.42 * depth - 0.16 * f.age, 0.2 * depth + 0.13 * f.age);
    float wisps = clouds(2.0 * around + 0.9 * depth - 0.5 * f.age, 0.5 * depth + 0.2 * f.age);
    float cloud = smoothstep(0.35, 0.9, 0.6 * arms + 0.4 * wisps);

    float past_rim = radius - 1.0 + 0.13 * (0.5 - wisps);
    float rim = exp(-abs(past_rim) * 26.0);
    float throat = exp(-radius * 9.0);
    float heat = cloud * (0.55 + 0.4 * smoothstep(0.4, 1.0, radius)) + rim + 1.3 * throat;
    heat += 0.35 * exp(-abs(past_rim) * 6.0);

    f.color *= palette_main(0.68 - 0.5 * heat);
    f.emission *= 0.02 + heat * heat;
    f.alpha *= smoothstep(0.05 + 0.15 * cloud, 0.0, past_rim) * smoothstep(1.25, 1.15, radius);
}
