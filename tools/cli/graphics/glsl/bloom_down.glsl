// Halves a picture, blurring it enough that small bright things do not flicker as they move.

in vec2 uv;
uniform sampler2D source;
uniform bool is_first;
uniform vec3 unlit; // light that is the background's, and does not glow
out vec4 result;

// Only light near white and above it glows. The brightest is held back, or one spark would fog
// the whole picture.
vec3 glowing_part(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    return light * smoothstep(0.3, 1.6, peak) / (1.0 + peak / 24.0);
}

vec3 tap(vec2 offset) {
    vec3 light = finite_light(textureLod(source, uv + offset, 0.0).rgb);
    return is_first ? glowing_part(max(light - unlit, 0.0)) : light;
}

void main() {
    // Four bilinear taps this far out weigh a 4 by 4 block as 1, 3, 3, 1 each way.
    vec2 reach = 0.75 / vec2(textureSize(source, 0));
    vec2 other = vec2(reach.x, -reach.y);
    result = vec4(0.25 * (tap(reach) + tap(-reach) + tap(other) + tap(-other)), 1.0);
}
