// Draws a scene's models, lit and textured, into the bound framebuffer and its depth.
#ifndef FAVILLA_CLI_GRAPHICS_MODEL_PAINTER_H
#define FAVILLA_CLI_GRAPHICS_MODEL_PAINTER_H

#include "name_list.h"
#include "scene.h"
#include "screen_pass.h"

/// Starts as zeroes, and makes what it needs when it first draws a model.
typedef struct model_painter {
    GLuint program;
    GLuint white;      ///< The texture of a material that has none.
    name_list uploads; ///< The files of the models that it has drawn.
} model_painter;

/// A texture that cannot be loaded is left out, with a note on stderr.
bool model_painter_draw(model_painter *artist, const scene *stage, const fv_camera *camera,
                        const fv_lighting *lighting, fv_error *error);

/// Leaves it as it started.
void model_painter_free(model_painter *artist);

#endif
