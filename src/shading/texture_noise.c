#include "texture_noise.h"

/// A place on one axis of the lattice.
typedef struct lattice_place {
    uint32_t cell;
    float fraction;
} lattice_place;

typedef struct random_pair {
    float x, y; ///< Each from 0 to 1.
} random_pair;

static lattice_place locate(float coordinate) {
    // The shift makes truncation round down, and is a whole number of periods.
    double shifted = (double)coordinate + 1048576;
    uint32_t cell = (uint32_t)shifted;
    return (lattice_place){cell, (float)(shifted - cell)};
}

static inline random_pair pair_at(uint32_t x, uint32_t y, uint32_t period, uint32_t seed) {
    uint32_t bits = (x & (period - 1)) * 0x9e3779b1U + (y & (period - 1)) * 0x85ebca77U +
                    (seed + 1) * 0xc2b2ae3dU;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
    bits = (bits ^ (bits >> 13)) * 0x297a2d39U;
    bits ^= bits >> 16;
    return (random_pair){(float)(int)(bits & 0xffff) / 65536, (float)(int)(bits >> 16) / 65536};
}

/// From 0 to 1, with no slope or bend at either end.
static float fade(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static float gradient_noise(float x, float y, uint32_t period, uint32_t seed) {
    lattice_place column = locate(x);
    lattice_place row = locate(y);
    // The corners are independent, so this loop compiles to vector code.
    float heights[4];
    for (uint32_t corner = 0; corner < 4; corner++) {
        random_pair slope = pair_at(column.cell + corner % 2, row.cell + corner / 2, period, seed);
        heights[corner] = (2 * slope.x - 1) * (column.fraction - (float)(int)(corner & 1)) +
                          (2 * slope.y - 1) * (row.fraction - (float)(int)(corner >> 1));
    }
    float across = fade(column.fraction);
    float low = heights[0] + (heights[1] - heights[0]) * across;
    float high = heights[2] + (heights[3] - heights[2]) * across;
    return low + (high - low) * fade(row.fraction);
}

float fv_cloud_noise(float x, float y, uint32_t period, int octaves, uint32_t seed) {
    float sum = 0;
    float amplitude = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += amplitude * gradient_noise(x, y, period, seed + (uint32_t)octave);
        // Each octave is zero on its lattice; the offsets keep those zeroes from lining up.
        x = 2 * x + 0.375F;
        y = 2 * y + 0.625F;
        period *= 2;
        amplitude *= 0.55F;
    }
    return sum;
}

float fv_billow_noise(float x, float y, uint32_t period, uint32_t seed) {
    lattice_place column = locate(x);
    lattice_place row = locate(y);
    float nearest_squared = 1;
    for (uint32_t j = 0; j < 3; j++) {
        for (uint32_t i = 0; i < 3; i++) {
            random_pair top = pair_at(column.cell + i - 1, row.cell + j - 1, period, seed);
            float dx = (float)i - 1 + top.x - column.fraction;
            float dy = (float)j - 1 + top.y - row.fraction;
            float squared = dx * dx + dy * dy;
            nearest_squared = squared < nearest_squared ? squared : nearest_squared;
        }
    }
    return 1 - nearest_squared;
}
