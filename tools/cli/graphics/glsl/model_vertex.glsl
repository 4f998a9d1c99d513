layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal; // zero where the faces are flat
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec3 in_color;

uniform mat4 view_projection;
uniform mat4 placement; // to the root's axes, from the camera's origin

out vec3 position;
out vec3 normal;
out vec2 uv;
out vec3 color;

void main() {
    // Cofactors keep a normal square to its surface. Which side it is on does not matter here.
    mat3 axes = mat3(placement);
    vec3 turned =
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * in_normal;
    normal = unit_or_zero(turned);
    position = (placement * vec4(in_position, 1.0)).xyz;
    uv = in_uv;
    color = in_color;
    gl_Position = view_projection * vec4(position, 1.0);
}
