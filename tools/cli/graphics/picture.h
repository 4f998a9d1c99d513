// The picture that `render` and `view` both show: models, decals and particles in linear light,
// then bloom, tone mapping and a floor grid. It needs a current OpenGL context.
#ifndef FAVILLA_CLI_GRAPHICS_PICTURE_H
#define FAVILLA_CLI_GRAPHICS_PICTURE_H

#include "options.h"
#include "scene.h"
#include "screen_pass.h"

typedef struct painter painter;

typedef struct picture_style {
    fv_rgba background;
    bool raw;  ///< Only blend and encode: no antialiasing, bloom, tone mapping or grid.
    bool grid; ///< Show the floor, the plane y = 0.
} picture_style;

/// The style that the command line asks for.
picture_style picture_style_for(const options *settings, const scene *stage);

/// NULL on failure.
painter *painter_create(fv_error *error);

/// NULL is ignored.
void painter_destroy(painter *artist);

/// For --gpu, which must simulate with the renderer that draws.
struct fv_gl_renderer *painter_renderer(painter *artist);

/// Draws this scene from now on, and forgets the files that it has read so far.
void painter_set_scene(painter *artist, const scene *stage);

/// Fills `destination` with the scene as it is now: sRGB, with straight alpha. If a texture, mesh
/// or shader cannot be had, the rest is still drawn.
bool painter_draw(painter *artist, const scene_camera *shot, const picture_style *style,
                  const render_target *destination, fv_error *error);

#endif
