// A pointed leaf with a stalk and veins, folded along its middle so that its halves catch the
// light apart.
#include "outline.glsl"

void fragment(inout Fragment f) {
    vec2 point = centered(f.uv);
    point.x += 0.3 * (f.random - 0.5) * point.y * point.y;
    float along = (point.y + 0.7) / 1.65;
    float half_width = 2.6 * along * (1.0 - along) * (1.15 - 0.6 * along);
    float blade = fill(abs(point.x) - half_width);
    float midrib = stroke(point.x, 0.035) * step(point.y, 0.6);
    float veins = smoothstep(0.8, 1.0, sin(16.0 * (point.y - abs(point.x))));
    f.color *= 1.0 - 0.5 * max(midrib, 0.5 * veins);
    f.normal = fv_surface_normal(f, vec3(0.45 * sign(point.x), 0.0, 1.0));
    f.alpha *= max(blade, midrib);
}
