// The game's own renderer. It draws Favilla's records with its own shaders, and no favilla_gl.
// It knows billboards and stretched particles, built-in textures, and normal and additive blending.
#ifndef BRICKS_DRAW_H
#define BRICKS_DRAW_H

#include "game.h"

#include <epoxy/gl.h>

typedef struct painter {
    GLuint box_program;
    GLuint box_array;
    GLuint sprite_program;
    GLuint sprite_array;
    GLuint records; ///< The buffer that every batch's streams are written to.
    GLuint textures[FV_TEXTURE_COUNT];
    fv_draw_list *list;
} painter;

/// An OpenGL 3.3 context must be current. Call painter_free even if it fails.
bool painter_init(painter *self, fv_error *error);
void painter_free(painter *self);

/// Fills the viewport with the court.
bool painter_draw(painter *self, const game *bricks, fv_error *error);

#endif
