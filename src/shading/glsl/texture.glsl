// Reading the material's texture.

FV_SAMPLER(FV_BINDING_TEXTURE) fv_texture;

// How uv changes from one pixel to the next, across and up, before any hook has changed it.
mat2 fv_uv_slopes;

// The pixel's own point of the picture.
vec2 fv_own_uv() {
#if FV_RIBBON
    return vec2(fv_carried_uv_emission.x, fv_carried_ribbon.x / fv_carried_ribbon.y);
#else
    return fv_carried_uv_emission.xy;
#endif
}

float fv_largest(vec3 v) {
    return max(max(v.r, v.g), v.b);
}

vec2 fv_stored_uv(vec2 uv) {
    return vec2(uv.x, FV_BOTTOM_UP_TEXTURE != 0 ? 1.0 - uv.y : uv.y);
}

#if FV_SHEET
// Reads one frame or region, from texels that lie wholly within it at the levels that are used.
vec4 fv_read_cell(vec2 corner, vec2 uv) {
    vec2 extent = fv_region.zw / fv_grid;
    ivec2 size = textureSize(fv_texture, 0);
    vec2 texels = extent * vec2(size);
    float footprint = max(length(fv_uv_slopes[0] * texels), length(fv_uv_slopes[1] * texels));
    float coarsest = floor(log2(max(min(texels.x, texels.y) * 0.25, 1.0)));
    float level = FV_NEAREST != 0 ? 0.0 : min(log2(max(footprint, 1.0)), coarsest);

    // Where a size has not halved evenly, a texel holds a little of its neighbours.
    int halvings = int(ceil(level - 0.001));
    vec2 grid = vec2(max(size >> halvings, 1));
    vec2 inset = 0.5 + vec2(notEqual(size >> halvings << halvings, size));
    vec2 low = (ceil(corner * grid - 0.01) + inset) / grid;
    vec2 high = (floor((corner + extent) * grid + 0.01) - inset) / grid;
    // A cell that is too small to hold a whole texel shows its middle.
    vec2 point = mix(min(max(corner + uv * extent, low), high), corner + 0.5 * extent,
                     greaterThan(low, high));
    return textureLod(fv_texture, fv_stored_uv(point), level);
}

vec4 fv_read_stored(vec2 uv) {
    vec4 texel = fv_read_cell(fv_carried_cells.xy, uv);
#if FV_BLENDS_FRAMES
    vec4 next = fv_read_cell(fv_carried_cells.zw, uv);
    vec4 mixed = mix(texel, next, fv_carried_extras.z);
    if (FV_STRAIGHT_TEXTURE != 0 && FV_PREMULTIPLIED == 0) {
        vec3 weighted = mix(texel.rgb * texel.a, next.rgb * next.a, fv_carried_extras.z);
        mixed.rgb = weighted / max(mixed.a, 1e-6);
    }
    texel = mixed;
#endif
    return texel;
}
#else
vec4 fv_read_stored(vec2 uv) {
    return textureGrad(fv_texture, fv_stored_uv(uv), fv_uv_slopes[0], fv_uv_slopes[1]);
}
#endif

vec4 fv_finish_texel(vec4 texel) {
    if (FV_STRAIGHT_TEXTURE == 0 && FV_PREMULTIPLIED == 0) {
        texel.rgb /= max(texel.a, 1e-6);
    }
    if (FV_DECODE_TEXTURE != 0) {
        texel.rgb = fv_srgb_to_linear(texel.rgb);
    }
#if FV_PALETTE
    float fullness = fv_largest(texel.rgb) * (FV_PREMULTIPLIED != 0 ? 1.0 : texel.a);
    texel.rgb = fv_palette(int(fv_carried_extras.y), 1.0 - fullness);
    texel.rgb *= FV_PREMULTIPLIED != 0 ? max(texel.a, fullness) : 1.0;
#endif
    return texel;
}

// The texel at a point of the particle's picture: of its region, frame and palette.
vec4 fv_texel(vec2 uv) {
    return fv_finish_texel(fv_read_stored(FV_REPEATS != 0 ? vec2(fract(uv.x), uv.y) : uv));
}

// The same at the pixel's own point, where the GPU can find the slopes more cheaply.
vec4 fv_own_texel() {
#if FV_SHEET || FV_REPEATS
    return fv_texel(fv_own_uv());
#else
    return fv_finish_texel(texture(fv_texture, fv_stored_uv(fv_own_uv())));
#endif
}
