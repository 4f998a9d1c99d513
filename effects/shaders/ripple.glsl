// Rings on water: a crest at the quad's edge, with a weaker one inside it.
#include "outline.glsl"

void fragment(inout Fragment f) {
    float radius = length(centered(f.uv));
    f.alpha *= stroke(radius - 0.9, 0.035) + 0.5 * stroke(radius - 0.4 - 0.25 * f.life, 0.025);
}
