// A matt surface, lit on whichever side is seen, in the light that lit particles and decals have.

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec3 color;

uniform sampler2D image;
uniform vec3 base_color;
uniform bool is_cutout;
uniform vec3 ambient;
uniform vec3 to_light;
uniform vec3 light_color;

out vec4 result;

void main() {
    vec3 seen_side = unit_or_zero(cross(unit_or_zero(dFdx(position)), unit_or_zero(dFdy(position))));
    vec3 smooth_side = unit_or_zero(normal * sign(dot(normal, seen_side)));
    vec3 facing = smooth_side == vec3(0.0) ? seen_side : smooth_side;
    vec4 texel = texture(image, uv);
    if (is_cutout && texel.a < 0.5) {
        discard;
    }
    vec3 light = ambient + light_color * max(dot(facing, to_light), 0.0);
    result = vec4(finite_light(base_color * color * texel.rgb * light), 1.0);
}
