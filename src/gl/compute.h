// Running compute lists: the programs, and the buffers that hold one world's particles.
#ifndef FAVILLA_GL_COMPUTE_H
#define FAVILLA_GL_COMPUTE_H

#include "cache.h"
#include "host_state.h"

#include <favilla/gl.h>

/// A storage buffer. All zeroes has not been made yet.
typedef struct fv_gl_storage {
    GLuint id;
    size_t size;
} fv_gl_storage;

typedef struct fv_gl_compute {
    fv_gl_cache programs;
    fv_compute_list *list; ///< For the calls that take a world.
    fv_gpu_def def;        ///< That the world was given.
    bool is_spoilt;        ///< A list could not be run, so the state is not what later ones expect.
    GLuint depth_texture;

    fv_gl_storage words;
    fv_gl_storage state;
    fv_gl_storage next;
    fv_gl_storage scratch;
    fv_gl_storage streams; ///< The scratch buffer of the lists that draw.
} fv_gl_compute;

// compute_programs.c

void fv_gl_compute_init(fv_gl_compute *compute, const fv_allocator *allocator);
void fv_gl_compute_free(fv_gl_compute *compute);

/// Compiles it the first time. 0, with the renderer's error set, if it cannot be had.
GLuint fv_gl_compute_program(fv_gl_renderer *renderer, const fv_compute_program *program);

/// Compiles the programs of those of the effect's emitters that would run on the GPU.
bool fv_gl_prepare_compute(fv_gl_renderer *renderer, const fv_effect *effect);

// compute.c

/// Runs a draw list's work, for the calls of the renderer's plan.
bool fv_gl_write_planned_streams(fv_gl_renderer *renderer, const fv_compute_list *list);

#endif
