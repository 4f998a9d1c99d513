// A drawn star with four points and hollow sides.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = pow(abs(centered(f.uv)), vec2(0.55));
    f.alpha *= fill(point.x + point.y - 1.0);
}
