// Draws a scene as a layer that can be laid over any background. It needs a current OpenGL
// context.
//
// The scene is drawn over black and over white. Over black it shows its own light, and the
// difference is the share of a background that comes through, whatever the blend modes are.
#ifndef FAVILLA_CLI_BAKE_STUDIO_H
#define FAVILLA_CLI_BAKE_STUDIO_H

#include "graphics/picture.h"

/// Less alpha than this cannot move an 8-bit picture by half a step, even over black.
#define FAINTEST_ALPHA 1.5e-4F

/// Linear and multiplied by alpha. Light that covers nothing takes the least alpha that can carry
/// it, unless the layer is for premultiplied blending.
typedef struct layer_pixel {
    float light[3];
    float alpha;
} layer_pixel;

static inline bool layer_shows(layer_pixel pixel) {
    return pixel.alpha >= FAINTEST_ALPHA ||
           pixel.light[0] + pixel.light[1] + pixel.light[2] >= 3 * FAINTEST_ALPHA;
}

#define STUDIO_CURVE_STEPS 1024

/// Starts as zeroes.
typedef struct studio {
    fv_blend blend; ///< How the layer will be drawn.
    painter *artist;
    render_target target;
    int width;
    int height;
    int samples; ///< Along each side of a pixel.
    float *over_black;
    float *over_white;
    layer_pixel *pixels; ///< The latest layer, bottom row first.
    float linear[STUDIO_CURVE_STEPS + 2];
} studio;

bool studio_open(studio *room, const scene *stage, fv_error *error);

bool studio_resize(studio *room, int width, int height, int samples, fv_error *error);

/// Draws the scene as it is now into `pixels`.
bool studio_draw(studio *room, const scene_camera *shot, fv_error *error);

void studio_close(studio *room);

#endif
