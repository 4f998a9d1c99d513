// The procedural textures of light and smoke, and the table of them all. Falloffs are steep because
// they are blended in linear light, often many times brighter than white, where a faint tail shows
// as a disc.
#include <favilla/shading.h>

#include <math.h>

#include "texture_noise.h"
#include "texture_painters.h"

#define PIXEL_COUNT (FV_BUILTIN_TEXTURE_SIZE * FV_BUILTIN_TEXTURE_SIZE)

/// Takes anything smoothly from itself at the centre to nothing just inside the border.
static float window(float radius) {
    return square(saturate(1 - square(radius / 0.99F)));
}

static texel paint_square(float x, float y) {
    (void)x;
    (void)y;
    return (texel){1, 1};
}

static texel paint_soft(float x, float y) {
    float radius = radius_of(x, y);
    return (texel){1, square(window(radius)) / (1 + 3 * square(radius))};
}

/// A hard core in a faint halo. Stretched, it becomes a streak with pointed ends.
static texel paint_spark(float x, float y) {
    float radius = radius_of(x, y);
    float core = ease(0.42F, 0.04F, radius);
    float halo = peak(radius, 0.45F) * window(radius);
    return (texel){1, 0.7F * square(core) + 0.3F * halo};
}

/// A puff of large lobes that carry smaller ones, darker in the creases and torn at the edge.
/// It is lit from no side, so that it can turn.
static texel paint_smoke(float x, float y) {
    float radius = radius_of(x, y);
    if (radius >= 1) {
        return (texel){1, 0};
    }
    float u = x + 0.13F * fv_cloud_noise(2.3F * x, 2.3F * y, 64, 3, 10);
    float v = y + 0.13F * fv_cloud_noise(2.3F * x, 2.3F * y, 64, 3, 20);
    float lobes = 0.55F * fv_billow_noise(2.2F * u, 2.2F * v, 64, 31) +
                  0.30F * fv_billow_noise(4.9F * u, 4.9F * v, 64, 32) +
                  0.15F * fv_billow_noise(11.0F * u, 11.0F * v, 64, 33);
    float wisps = fv_cloud_noise(5 * u, 5 * v, 64, 4, 40);

    float thickness = 0.83F - radius + 0.7F * (lobes - 0.78F) + 0.2F * wisps;
    float alpha = ease(0, 0.62F, thickness) * ease(0.99F, 0.8F, radius);
    float relief = ease(0.5F, 1.0F, lobes + 0.15F * wisps);
    return (texel){0.42F + 0.58F * relief, alpha * (0.72F + 0.28F * relief)};
}

/// A shock wave: a sharp front with a wake that fades inward.
static texel paint_ring(float x, float y) {
    const float front = 0.9F;
    float radius = radius_of(x, y);
    if (radius > front) {
        return (texel){1, square(ease(0.98F, front, radius))};
    }
    float wake = square(square(ease(0.25F, front, radius)));
    return (texel){1,
                   0.82F * peak(front - radius, 0.05F) * ease(0.5F, front, radius) + 0.18F * wake};
}

/// A pair of opposite rays that taper to points at `length`.
static float rays(float along, float across, float length) {
    float left = saturate(1 - fabsf(along) / length);
    return square(left) * peak(across, 0.012F + 0.06F * square(left));
}

/// A glint: four long rays, four short ones and a bright heart.
static texel paint_star(float x, float y) {
    float radius = radius_of(x, y);
    float u = (x + y) * 0.70710678F;
    float v = (x - y) * 0.70710678F;
    float light = rays(x, y, 0.99F) + rays(y, x, 0.99F) +
                  0.45F * (rays(u, v, 0.55F) + rays(v, u, 0.55F)) +
                  0.6F * peak(radius, 0.18F) * window(1.5F * radius);
    // Levels off toward 1 without the crease that clamping would leave.
    return (texel){1, light / sqrtf(0.8F + square(light)) * ease(0.99F, 0.6F, radius)};
}

static texel paint_noise(float x, float y) {
    return (texel){1, saturate(0.5F + 0.85F * fv_cloud_noise(2 * x, 2 * y, 4, 5, 50))};
}

/// A level line with a hard core in a halo. It is the same all along, so it stretches and tiles.
static texel paint_beam(float x, float y) {
    (void)x;
    return paint_spark(0, y);
}

/// The middle of pixel `index` of a row or column, from -1 to 1.
static float pixel_centre(int index) {
    return (float)(2 * index + 1) / FV_BUILTIN_TEXTURE_SIZE - 1;
}

static texel paint_pixel(fv_builtin_texture texture, int index) {
    static painter *const painters[FV_TEXTURE_COUNT] = {
        [FV_TEXTURE_NONE] = paint_square,    [FV_TEXTURE_SOFT] = paint_soft,
        [FV_TEXTURE_SPARK] = paint_spark,    [FV_TEXTURE_SMOKE] = paint_smoke,
        [FV_TEXTURE_RING] = paint_ring,      [FV_TEXTURE_STAR] = paint_star,
        [FV_TEXTURE_NOISE] = paint_noise,    [FV_TEXTURE_BEAM] = paint_beam,
        [FV_TEXTURE_FLAME] = fv_paint_flame, [FV_TEXTURE_SNOWFLAKE] = fv_paint_snowflake,
        [FV_TEXTURE_LEAF] = fv_paint_leaf,   [FV_TEXTURE_SPLAT] = fv_paint_splat,
        [FV_TEXTURE_HOLE] = fv_paint_hole,   [FV_TEXTURE_SCORCH] = fv_paint_scorch,
    };
    int row = index / FV_BUILTIN_TEXTURE_SIZE;
    int column = index % FV_BUILTIN_TEXTURE_SIZE;
    return painters[texture](pixel_centre(column), -pixel_centre(row));
}

bool fv_builtin_texture_pixels(fv_builtin_texture texture, float *pixels) {
    if ((unsigned)texture >= FV_TEXTURE_COUNT) {
        return false;
    }
    for (int i = 0; i < PIXEL_COUNT; i++, pixels += 4) {
        texel painted = paint_pixel(texture, i);
        pixels[0] = pixels[1] = pixels[2] = painted.grey * painted.alpha;
        pixels[3] = painted.alpha;
    }
    return true;
}

static uint8_t to_byte(double share) {
    return (uint8_t)lround(255.0 * saturate((float)share));
}

bool fv_builtin_texture_bytes(fv_builtin_texture texture, uint8_t *pixels) {
    if ((unsigned)texture >= FV_TEXTURE_COUNT) {
        return false;
    }
    for (int i = 0; i < PIXEL_COUNT; i++, pixels += 4) {
        texel painted = paint_pixel(texture, i);
        pixels[0] = pixels[1] = pixels[2] = to_byte(fv_linear_to_srgb(painted.grey));
        pixels[3] = to_byte(painted.alpha);
    }
    return true;
}
