// What the built-in textures are painted with. Painters use only arithmetic and square roots, which
// round alike everywhere.
#ifndef FAVILLA_SHADING_TEXTURE_PAINTERS_H
#define FAVILLA_SHADING_TEXTURE_PAINTERS_H

#include <math.h>

typedef struct texel {
    float grey; ///< Not multiplied by alpha.
    float alpha;
} texel;

/// Paints the point (x, y), where the texture runs from -1 to 1 and y is up.
typedef texel painter(float x, float y);

static inline float saturate(float value) {
    if (value < 0) {
        return 0;
    }
    return value > 1 ? 1 : value;
}

/// Eases from 0 at `from` to 1 at `to`, which may be in either order.
static inline float ease(float from, float to, float value) {
    float t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline float square(float value) {
    return value * value;
}

static inline float radius_of(float x, float y) {
    return sqrtf(x * x + y * y);
}

/// A peak of 1 with long tails, down to a quarter at `width`.
static inline float peak(float distance, float width) {
    return 1 / square(1 + square(distance / width));
}

// Things with an outline, in texture_figures.c.
texel fv_paint_flame(float x, float y);
texel fv_paint_snowflake(float x, float y);
texel fv_paint_leaf(float x, float y);

// Marks on a surface, in texture_marks.c.
texel fv_paint_splat(float x, float y);
texel fv_paint_hole(float x, float y);
texel fv_paint_scorch(float x, float y);

#endif
