// A snow crystal: six arms, each with two pairs of barbs.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv);
    float angle = abs(mod(atan(point.y, point.x), turn / 6.0) - turn / 12.0);
    vec2 arm = length(point) * vec2(cos(angle), sin(angle));
    float along_barb = arm.x - 0.6 * arm.y;
    float barbs = min(abs(along_barb - 0.3), abs(along_barb - 0.6));
    float outside = max(min(arm.y, barbs) - 0.06, arm.x + 0.9 * arm.y - 0.95);
    f.alpha *= fill(outside);
}
