#version 330
uniform sampler2D picture; // Linear, and multiplied by its alpha.

in vec2 uv;
in vec4 tint;
out vec4 result;

void main() {
    vec4 texel = texture(picture, uv);
    vec3 light = tint.rgb * texel.rgb / max(texel.a, 0.0001);
    // The window holds sRGB, so encode the light before it is multiplied by alpha.
    result = vec4(pow(light, vec3(1.0 / 2.2)), 1.0) * tint.a * texel.a;
}
