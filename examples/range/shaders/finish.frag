// From linear light to the window: bloom, a tone map and the crosshair.
uniform sampler2D picture;

in vec2 uv;
out vec4 result;

// A mipmap is a blurred copy. Four samples of it hide its texels.
vec3 blurred(int level) {
    vec2 offset = 0.6 / vec2(textureSize(picture, 0)) * exp2(float(level));
    return 0.25 * (textureLod(picture, uv + offset, level).rgb +
                   textureLod(picture, uv - offset, level).rgb +
                   textureLod(picture, uv + vec2(offset.x, -offset.y), level).rgb +
                   textureLod(picture, uv - vec2(offset.x, -offset.y), level).rgb);
}

void main() {
    vec3 light = textureLod(picture, uv, 0.0).rgb;
    light += 0.2 * max(blurred(2) - 0.8, 0.0) + 0.25 * max(blurred(4) - 0.8, 0.0);
    light *= 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
    vec3 color = pow(1.0 - exp(-1.4 * light), vec3(1.0 / 2.2));
    color = mix(color, smoothstep(0.0, 1.0, color), 0.4);

    float from_middle = distance(gl_FragCoord.xy, 0.5 * vec2(textureSize(picture, 0)));
    color *= mix(0.4, 1.0, smoothstep(2.5, 3.5, from_middle));
    result = vec4(mix(vec3(1), color, smoothstep(1.2, 2.2, from_middle)), 1.0);
}
