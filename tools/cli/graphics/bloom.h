// The glow around bright things: the picture is halved again and again, then the levels are
// blended back up, which sums blurs of every width.
#ifndef FAVILLA_CLI_GRAPHICS_BLOOM_H
#define FAVILLA_CLI_GRAPHICS_BLOOM_H

#include "screen_pass.h"

#include <favilla/value.h>

#define MAX_BLOOM_LEVELS 12

/// Starts as zeroes.
typedef struct bloom_chain {
    GLuint down_program;
    GLuint up_program;
    render_target levels[MAX_BLOOM_LEVELS]; ///< The first is half the picture's size.
    int level_count;
} bloom_chain;

/// Readies the chain for pictures of this size.
bool bloom_resize(bloom_chain *bloom, int width, int height, fv_error *error);

/// Returns a texture that holds the glow of `picture`.
/// Only what is brighter than `unlit` counts.
GLuint bloom_run(const bloom_chain *bloom, const render_target *picture, fv_rgba unlit);

void bloom_free(bloom_chain *bloom);

#endif
