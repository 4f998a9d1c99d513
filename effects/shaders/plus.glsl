// A plus sign with round corners and a halo.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = abs(centered(f.uv));
    vec2 arm = vec2(max(point.x, point.y), min(point.x, point.y));
    float outside = length(max(arm - vec2(0.5, 0.1), 0.0)) - 0.08;
    f.alpha *= max(fill(outside), 0.2 * smoothstep(0.35, -0.1, outside));
}
