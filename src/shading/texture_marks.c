// The built-in textures of marks on a surface.
#include <stddef.h>

#include "texture_noise.h"
#include "texture_painters.h"

/// Noise that is the same all along each ray from the middle, with about 6 * `density` features on
/// the way round. No texel's centre is at the very middle.
static float ray_noise(float x, float y, float density, int octaves, uint32_t seed) {
    float scale = density / radius_of(x, y);
    return fv_cloud_noise(scale * x, scale * y, 64, octaves, seed);
}

typedef struct droplet {
    float x, y;
    float radius;
    float neck; ///< The half width of the finger that joins it to the blot; 0 for none.
} droplet;

/// Liquid is thicker than 1 within a `radius` of its source, which is (x, y) away. Sums of this run
/// together smoothly.
static float liquid(float x, float y, float radius) {
    return square(square(radius) / (square(x) + square(y) + 1e-6F));
}

static float finger_thickness(droplet drop, float x, float y) {
    const float blot_y = -0.2F;
    float way_y = drop.y - blot_y;
    float along = saturate((x * drop.x + (y - blot_y) * way_y) / (square(drop.x) + square(way_y)));
    return liquid(x - along * drop.x, y - blot_y - along * way_y,
                  drop.neck * (1 + 5 * square(1 - along)));
}

/// A blot that was thrown upward. It is darker where it is thick.
texel fv_paint_splat(float x, float y) {
    static const droplet droplets[] = {
        {0.06F, 0.72F, 0.05F, 0.016F},  {-0.3F, 0.46F, 0.055F, 0.02F},
        {0.36F, 0.4F, 0.04F, 0.018F},   {0.58F, 0.02F, 0.045F, 0.016F},
        {-0.55F, 0.06F, 0.03F, 0.013F}, {-0.5F, -0.44F, 0.04F, 0.018F},
        {0.4F, -0.56F, 0.03F, 0.014F},  {-0.1F, 0.4F, 0.02F, 0.012F},
        {0.08F, 0.89F, 0.025F, 0},      {-0.42F, 0.72F, 0.035F, 0},
        {0.52F, 0.66F, 0.045F, 0},      {0.62F, 0.82F, 0.018F, 0},
        {0.8F, 0.12F, 0.025F, 0},       {-0.76F, 0.2F, 0.04F, 0},
        {-0.17F, 0.8F, 0.016F, 0},      {0.27F, 0.62F, 0.018F, 0},
        {-0.7F, -0.55F, 0.02F, 0},      {-0.12F, -0.78F, 0.03F, 0},
        {0.66F, -0.34F, 0.018F, 0},     {-0.55F, 0.4F, 0.016F, 0},
    };
    float u = x + 0.07F * fv_cloud_noise(4 * x, 4 * y, 64, 2, 80);
    float v = y + 0.07F * fv_cloud_noise(4 * x, 4 * y, 64, 2, 83);
    float blot = 0.35F + 0.16F * ray_noise(x, y + 0.2F, 1.8F, 3, 86);
    float thickness = liquid(u, v + 0.2F, blot);
    for (size_t i = 0; i < sizeof droplets / sizeof *droplets; i++) {
        thickness += liquid(u - droplets[i].x, v - droplets[i].y, droplets[i].radius);
        thickness += droplets[i].neck > 0 ? finger_thickness(droplets[i], u, v) : 0;
    }
    if (thickness <= 0.75F) {
        return (texel){1, 0};
    }
    float depth =
        ease(0.8F, 2.2F, thickness) * (0.8F + 0.6F * fv_cloud_noise(3 * x, 3 * y, 64, 3, 89));
    return (texel){1 - 0.45F * saturate(depth), ease(0.75F, 1.25F, thickness)};
}

/// Thin cracks that wander outward, and end at different lengths.
static float cracks(float x, float y) {
    float u = x + 0.09F * fv_cloud_noise(5 * x, 5 * y, 64, 3, 90);
    float v = y + 0.09F * fv_cloud_noise(5 * x, 5 * y, 64, 3, 93);
    float radius = radius_of(x, y);
    float left = saturate(1 - radius / (0.8F + 0.35F * ray_noise(x, y, 1.1F, 1, 96)));
    float from_crack = radius * fabsf(ray_noise(u + 1e-4F, v, 1.5F, 1, 97));
    return ease(0.002F + 0.028F * left, 0, from_crack) * ease(0, 0.25F, left);
}

/// A pit in a crater of fresh chips, lit from above, with cracks and a smudge around it.
texel fv_paint_hole(float x, float y) {
    float radius = radius_of(x, y);
    if (radius >= 0.99F) {
        return (texel){1, 0};
    }
    float grit = fv_cloud_noise(11 * x, 11 * y, 64, 3, 100);
    float rim = 0.46F + 0.22F * ray_noise(x, y, 1.3F, 3, 103) + 0.05F * grit;
    float crater = ease(rim + 0.015F, rim - 0.015F, radius);
    float facets = ray_noise(x, y, 2.6F, 2, 106);
    float chips = saturate(0.55F - 0.35F * y / radius + 0.6F * facets + 0.5F * grit);
    float outside_pit = ease(0.15F, 0.2F, radius + 0.05F * facets);
    float crack = cracks(x, y);
    float grey = crater * chips * outside_pit * ease(0, 0.4F, radius) * (1 - crack);

    float smudge = ease(0.92F, 0.2F, radius) * saturate(0.55F + 0.5F * facets + 0.4F * grit);
    float alpha = fmaxf(crater, fmaxf(0.9F * crack, smudge));
    return (texel){grey, alpha * ease(0.99F, 0.9F, radius)};
}

/// Soot that a blast has blown outward. It thins steadily, so that erosion shrinks it.
texel fv_paint_scorch(float x, float y) {
    float radius = radius_of(x, y);
    if (radius >= 0.99F) {
        return (texel){1, 0};
    }
    float blotches = fv_cloud_noise(4.5F * x, 4.5F * y, 64, 4, 110);
    float rays = ray_noise(x, y, 2.4F, 4, 115) * ease(0.05F, 0.5F, radius);
    float thickness = 0.85F - radius + 0.5F * rays + 0.2F * blotches;
    float alpha = ease(0, 0.75F, thickness) * ease(0.99F, 0.75F, radius);
    return (texel){saturate(0.85F + 0.5F * blotches), alpha};
}
