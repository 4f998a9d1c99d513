// A drawn disc with a hole in it, whose share of the radius is the channel `hole`.
#include "outline.glsl"

void fragment(inout Fragment f) {
    float radius = length(centered(f.uv)) / 0.96;
    f.alpha *= fill(radius - 1.0) - fill(radius - data_hole());
}
