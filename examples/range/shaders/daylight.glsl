// The sun's shadows. The game's shaders and the decals' both include this, and so they agree.
uniform vec3 to_sun;
uniform vec3 sun_color;
uniform mat4 sun_view;
uniform mat4 sun_projection;
uniform sampler2D shadow_map;

float is_hidden(vec2 texel, float depth) {
    return step(texelFetch(shadow_map, ivec2(texel), 0).r, depth);
}

// From 0 in the sun to 1 in full shadow, blended between the four nearest texels.
float shadow_at(vec3 position) {
    vec3 place = 0.5 + 0.5 * (sun_projection * sun_view * vec4(position, 1.0)).xyz;
    vec2 texel = clamp(place.xy, 0.01, 0.99) * vec2(textureSize(shadow_map, 0)) - 0.5;
    vec2 blend = fract(texel);
    vec2 left = vec2(is_hidden(texel, place.z), is_hidden(texel + vec2(0, 1), place.z));
    vec2 right = vec2(is_hidden(texel + vec2(1, 0), place.z), is_hidden(texel + 1.0, place.z));
    vec2 rows = mix(left, right, blend.x);
    float inside = 1.0 - smoothstep(0.42, 0.49, max(abs(place.x - 0.5), abs(place.y - 0.5)));
    return mix(rows.x, rows.y, blend.y) * inside;
}

vec3 sunlight(vec3 normal) {
    return sun_color * max(dot(normal, to_sun), 0.0);
}

// Takes from `light` the part of the sun's that does not get there.
vec3 in_shadows(vec3 light, vec3 position, vec3 normal) {
    return light - sunlight(normal) * shadow_at(position + 0.05 * normal);
}
