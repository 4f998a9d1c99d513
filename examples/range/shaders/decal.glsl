// A hook for Favilla's decals. It does what `lit` does, with the game's shadows.
#include "daylight.glsl"

void fragment(inout Fragment f) {
    vec3 normal = normalize(f.normal);
    f.color *= in_shadows(fv_light_at(f.position, normal, 0.0), f.position, normal);
}
