#version 330
uniform mat4 view;
uniform mat4 projection;
uniform vec2 center;
uniform vec2 size;

out vec2 place; // From the centre.

void main() {
    place = size * (vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5);
    gl_Position = projection * view * vec4(center + place, 0.0, 1.0);
}
