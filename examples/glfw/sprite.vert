#version 330
// One quad for each record. The first five inputs are an fv_sprite, and the last an fv_movement.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 color_and_alpha;
layout(location = 3) in float emission;
layout(location = 4) in float turns;
layout(location = 5) in vec3 velocity;

uniform mat4 view;
uniform mat4 projection;
uniform bool is_stretched;
uniform float stretch;

out vec2 uv;
out vec4 tint;

void main() {
    float angle = radians(360.0 * turns);
    vec2 up = vec2(-sin(angle), cos(angle));
    float height = size.y;
    if (is_stretched) {
        vec2 across_screen = (mat3(view) * velocity).xy;
        float speed = length(across_screen);
        up = speed > 0.0 ? across_screen / speed : vec2(0.0, 1.0);
        height += stretch * speed;
    }
    vec2 right = vec2(up.y, -up.x);

    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    vec4 seen = view * vec4(position, 1.0);
    seen.xy += corner.x * size.x * right + corner.y * height * up;
    gl_Position = projection * seen;
    uv = vec2(0.5 + corner.x, 0.5 - corner.y); // The texture's top row comes first.
    tint = vec4(color_and_alpha.rgb * emission, color_and_alpha.a);
}
