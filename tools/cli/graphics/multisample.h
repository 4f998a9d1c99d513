// A target with several samples to a pixel, which smooths the edges of plain quads.
#ifndef FAVILLA_CLI_GRAPHICS_MULTISAMPLE_H
#define FAVILLA_CLI_GRAPHICS_MULTISAMPLE_H

#include "screen_pass.h"

/// Starts as zeroes.
typedef struct multisample_target {
    GLuint framebuffer; ///< Zero if there is none.
    GLuint renderbuffer;
    GLuint depth; ///< Zero if there is none.
} multisample_target;

/// Replaces what `target` holds. It is left empty if the driver cannot multisample the format, or
/// if the picture is so large that its edges are fine enough.
void multisample_resize(multisample_target *target, GLenum format, int width, int height,
                        bool has_depth);

/// Averages the samples into `destination`, which has the same size and format.
void multisample_resolve(const multisample_target *target, const render_target *destination);

void multisample_free(multisample_target *target);

#endif
