// The crown that a drop throws up, seen from the side: a fan of jets that part from their base.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = vec2(2.0 * f.uv.x - 1.0, 1.0 - f.uv.y);
    float slope = point.x / (point.y + 0.4);
    float jets = fv_noise(slope * 6.0 + f.random * 90.0);
    float reach = (0.15 + 1.1 * jets * jets) * smoothstep(1.1, 0.7, abs(slope));
    f.alpha *= fill(point.y - reach) * smoothstep(-0.3, 0.4, point.y - 0.6 * f.life);
}
