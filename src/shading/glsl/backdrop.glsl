// What reads the copy of the framebuffer. Its colours are as the framebuffer stores them.

FV_SAMPLER(FV_BINDING_BACKDROP) fv_backdrop;

vec3 fv_backdrop_texel(vec2 pixel) {
    vec2 inside = clamp(pixel, max(fv_viewport.xy, 0.0), fv_viewport.xy + fv_viewport.zw - 1.0);
    return texelFetch(fv_backdrop, ivec2(inside), 0).rgb;
}

// Filtered here, since not every format that can be drawn to can be filtered.
vec3 fv_backdrop_between(vec2 point) {
    vec2 first = floor(point - 0.5);
    vec2 share = point - 0.5 - first;
    vec3 below = mix(fv_backdrop_texel(first), fv_backdrop_texel(first + vec2(1, 0)), share.x);
    vec3 above =
        mix(fv_backdrop_texel(first + vec2(0, 1)), fv_backdrop_texel(first + vec2(1, 1)), share.x);
    return mix(below, above, share.y);
}

vec4 fv_distort(Fragment f, float coverage) {
    vec2 reach = f.displacement / max(length(f.displacement), 1.0) * coverage * fv_distortion;
    vec2 pixels = determinant(fv_uv_slopes) != 0.0 ? inverse(fv_uv_slopes) * reach : vec2(0.0);
    vec3 behind = max(fv_backdrop_between(gl_FragCoord.xy + pixels), 0.0);
    vec3 tint = mix(vec3(1.0), max(f.color * f.emission, 0.0), coverage);
    behind = FV_ENCODE_OUTPUT != 0 ? fv_linear_to_srgb(fv_srgb_to_linear(behind) * tint)
                                   : min(behind * tint, 65504.0);
    // It replaces what is there, but for a faint rim, so that one particle melts into the next.
    float weight = min(8.0 * coverage, 1.0);
    return vec4(behind * weight, weight);
}

vec3 fv_hard_light(vec3 behind, vec3 source) {
    return mix(1.0 - 2.0 * (1.0 - behind) * (1.0 - source), 2.0 * behind * source,
               lessThanEqual(source, vec3(0.5)));
}

vec3 fv_soft_light(vec3 behind, vec3 source) {
    vec3 lifted = mix(sqrt(behind), ((16.0 * behind - 12.0) * behind + 4.0) * behind,
                      lessThanEqual(behind, vec3(0.25)));
    vec3 room = mix(lifted - behind, behind * (1.0 - behind), lessThanEqual(source, vec3(0.5)));
    return behind + (2.0 * source - 1.0) * room;
}

vec3 fv_color_dodge(vec3 behind, vec3 source) {
    return min(behind / max(1.0 - source, 1e-9), 1.0);
}

// The separable blend modes of CSS. Those that have a meaning only up to 1 clamp their inputs.
vec3 fv_blend_with_backdrop(vec3 source) {
    vec3 behind = fv_backdrop_texel(gl_FragCoord.xy);
    vec3 b = clamp(behind, 0.0, 1.0);
    vec3 s = min(source, 1.0);
    switch (fv_blend) {
    case FV_BLEND_DARKEN:
        return min(behind, source);
    case FV_BLEND_LIGHTEN:
        return max(behind, source);
    case FV_BLEND_OVERLAY:
        return fv_hard_light(s, b);
    case FV_BLEND_HARD_LIGHT:
        return fv_hard_light(b, s);
    case FV_BLEND_SOFT_LIGHT:
        return fv_soft_light(b, s);
    case FV_BLEND_COLOR_DODGE:
        return fv_color_dodge(b, s);
    case FV_BLEND_COLOR_BURN:
        return 1.0 - fv_color_dodge(1.0 - b, 1.0 - s);
    }
    return abs(behind - source);
}
