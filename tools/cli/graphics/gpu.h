// --gpu: simulates a scene's emitters with compute shaders, wherever they can run there.
#ifndef FAVILLA_CLI_GRAPHICS_GPU_H
#define FAVILLA_CLI_GRAPHICS_GPU_H

#include "scene.h"

#include <favilla/gl.h>

/// Gives the scene's later worlds to the renderer, which must last as long as they are stepped.
void gpu_drive(scene *stage, fv_gl_renderer *renderer);

/// Has the renderer run all of the world's emitters that can.
bool gpu_take_world(fv_gl_renderer *renderer, fv_world *world, fv_error *error);

/// A context and a renderer for a command that draws nothing. NULL on failure.
fv_gl_renderer *gpu_open(fv_error *error);

/// NULL is ignored.
void gpu_close(fv_gl_renderer *renderer);

/// The current context's.
const char *gpu_name(void);

/// Whether that is one of Mesa's drivers that run on the CPU.
bool gpu_is_software(void);

/// Passes on the renderer's error if the call has failed.
bool gpu_check(const fv_gl_renderer *renderer, bool succeeded, fv_error *error);

/// The world's counts, with those that only the GPU knows. `renderer` may be NULL.
bool gpu_get_stats(fv_gl_renderer *renderer, const scene *stage, fv_world_stats *stats,
                   fv_error *error);

/// Says on stderr which emitters have stayed on the CPU, and why.
void gpu_note_exceptions(const scene *stage);

#endif
