// A matt surface, lit on whichever side is seen, in the light that lit particles and decals have.

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec3 color;

uniform sampler2D image;
uniform vec3 base_color;
uniform bool is_cutout;
uniform vec3 ambient;
uniform int light_count;
uniform vec4 lights[16]; // as in fv_view_uniforms

out vec4 result;

vec3 light_on(vec3 facing) {
    vec3 light = ambient;
    for (int i = 0; i < light_count; i++) {
        vec4 place = lights[2 * i];
        vec4 shine = lights[2 * i + 1];
        vec3 to_light = place.xyz - position * place.w;
        float nearness = max(1.0 - dot(to_light, to_light) * shine.w, 0.0);
        light += shine.rgb * max(dot(facing, unit_or_zero(to_light)), 0.0) * nearness * nearness;
    }
    return light;
}

void main() {
    vec3 seen_side = unit_or_zero(cross(unit_or_zero(dFdx(position)), unit_or_zero(dFdy(position))));
    vec3 smooth_side = unit_or_zero(normal * sign(dot(normal, seen_side)));
    vec3 facing = smooth_side == vec3(0.0) ? seen_side : smooth_side;
    vec4 texel = texture(image, uv);
    if (is_cutout && texel.a < 0.5) {
        discard;
    }
    result = vec4(finite_light(base_color * color * texel.rgb * light_on(facing)), 1.0);
}
