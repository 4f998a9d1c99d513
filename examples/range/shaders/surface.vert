layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;

out vec3 position;
out vec3 smooth_normal;
out vec3 own_position; // Metres along the object's own axes, so that its pattern moves with it.
out vec3 to_eye;

void main() {
    vec3 scale = vec3(length(model[0]), length(model[1]), length(model[2]));
    position = (model * vec4(mesh_position, 1.0)).xyz;
    smooth_normal = mat3(model) * (mesh_normal / (scale * scale));
    own_position = mesh_position * scale;

    vec4 seen = view * vec4(position, 1.0);
    to_eye = -seen.xyz * mat3(view);
    gl_Position = projection * seen;
}
