// Draws a frame: the game's own shadows, sky and objects, then Favilla's decals and particles,
// then bloom and a tone map.
#ifndef RANGE_RENDERER_H
#define RANGE_RENDERER_H

#include "game.h"
#include "opengl.h"

#include <favilla/gl.h>

typedef struct renderer {
    fv_gl_renderer *favilla;
    fv_draw_list *particles;
    fv_decal_list *decals;

    GLuint shadow_program;
    GLuint surface_program;
    GLuint sky_program;
    GLuint finish_program;
    GLuint no_vertices;

    fv_camera sun;
    texture_target shadows;
    int width; ///< Of the next two.
    int height;
    smooth_target samples;
    texture_target picture;
} renderer;

/// It compiles what the game's effects need, so that the first shot does not stutter.
void renderer_init(renderer *self, const game *range);
void renderer_free(renderer *self);

/// Draws into the window, which has that many pixels.
void renderer_draw(renderer *self, const game *range, int width, int height);

#endif
