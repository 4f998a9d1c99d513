#version 330
// A box with round corners, lighter toward its top.
const float RADIUS = 0.15;

uniform vec2 size;
uniform vec3 color;

in vec2 place;
out vec4 result;

void main() {
    float inside = RADIUS - length(max(abs(place) - 0.5 * size + RADIUS, 0.0));
    vec3 light = color * (0.75 + 0.5 * place.y / size.y);
    result = vec4(pow(light, vec3(1.0 / 2.2)), 1.0) * clamp(inside / fwidth(place.x), 0.0, 1.0);
}
