// The built-in textures of things with an outline. Each points up.
#include "texture_noise.h"
#include "texture_painters.h"

#define COS_30 0.8660254F

/// How deep (x, y) lies in a teardrop that stands on the origin: up to 1, and 0 outside.
static float teardrop(float x, float y, float half_width, float height) {
    float along = y / height;
    if (along <= 0 || along >= 1) {
        return 0;
    }
    float girth = 3.2F * sqrtf(along) * (1 - along) * sqrtf(1 - along);
    return saturate(girth - square(x / half_width) / (girth + 0.02F));
}

/// A tongue with a smaller one on each side, which waver more toward their tips.
texel fv_paint_flame(float x, float y) {
    float rise = 0.5F * (y + 1);
    float sway = fv_cloud_noise(1.3F * x, 1.7F * y, 64, 2, 62);
    float u = x + (0.08F + 0.6F * rise) * sway;
    float middle = teardrop(u, y + 0.95F, 0.5F, 1.92F);
    float left = 0.6F * teardrop(u + 0.12F + 0.55F * rise, y + 0.85F, 0.25F, 1.25F);
    float right = 0.6F * teardrop(u - 0.1F - 0.45F * rise, y + 0.8F, 0.22F, 1.5F);
    float fullness = 1 - (1 - middle) * (1 - left) * (1 - right);

    float strands = fv_cloud_noise(5.5F * u, 1.5F * y, 64, 3, 63);
    float alpha = saturate(fullness * (1 + (0.15F + 1.3F * rise) * strands));
    return (texel){1, alpha * ease(-0.95F, -0.55F, y) * ease(0, 0.3F, fullness)};
}

/// The distance to a branch that leaves the y axis at `height`, 60 degrees to the right of it.
static float from_branch(float x, float y, float height, float length) {
    float along = length * saturate((COS_30 * x + 0.5F * (y - height)) / length);
    return radius_of(x - COS_30 * along, y - height - 0.5F * along);
}

texel fv_paint_snowflake(float x, float y) {
    // Mirrors bring every point beside the upper arm.
    x = fabsf(x);
    y = fabsf(y);
    float past_mirror = fmaxf(COS_30 * x - 0.5F * y, 0);
    y += past_mirror;
    x = fabsf(x - 2 * COS_30 * past_mirror);

    float outside = radius_of(x, fmaxf(y - 0.9F, 0)) - 0.06F + 0.035F * y;
    outside = fminf(outside, from_branch(x, y, 0.34F, 0.2F) - 0.032F);
    outside = fminf(outside, from_branch(x, y, 0.52F, 0.27F) - 0.034F);
    outside = fminf(outside, from_branch(x, y, 0.72F, 0.15F) - 0.028F);
    float hub = COS_30 * y + 0.5F * x;
    outside = fminf(outside, fabsf(hub - 0.16F) - 0.03F);

    // The haze between the arms keeps a distant flake from thinning away.
    float haze = 0.22F * ease(0.8F, 0.1F, radius_of(x, y));
    return (texel){1, haze + (1 - haze) * ease(0.012F, -0.012F, outside)};
}

/// From 0 at each whole number up to 0.5 between them. `value` is not negative.
static float zigzag(float value) {
    return fabsf(value - (float)(int)(value + 0.5F));
}

texel fv_paint_leaf(float x, float y) {
    float across = x + 0.1F * square(y) - 0.04F;
    float from_rib = fabsf(across);
    float along = saturate((y + 0.68F) / 1.64F);
    float between_veins = zigzag(4 * (y - 0.9F * from_rib + 2));

    float half_width = 1.9F * along * (1 - along) * (1.55F - 1.05F * along);
    half_width *= 1 - 0.1F * zigzag(12 * (y - 0.9F * from_rib + 2));
    float blade = ease(0, 0.02F, half_width - from_rib);
    float stem = ease(0.03F, 0.015F, from_rib) * ease(-0.97F, -0.95F, y) * ease(-0.4F, -0.5F, y);

    float vein = fmaxf(ease(0.03F, 0.005F, from_rib), 0.6F * ease(0.07F, 0, between_veins));
    float flesh = (across < 0 ? 0.7F : 0.55F) + 0.25F * fv_cloud_noise(3 * x, 3 * y, 64, 3, 70);
    return (texel){saturate(flesh + (1 - flesh) * vein), fmaxf(blade, stem)};
}
