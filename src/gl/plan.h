// The calls of one draw, with their uniforms and their table. The memory is kept between draws.
#ifndef FAVILLA_GL_PLAN_H
#define FAVILLA_GL_PLAN_H

#include "setup.h"
#include "target.h"

#define FV_GL_RECENT_SETUPS 64

/// Where a uniform block is among the plan's, in bytes.
typedef struct fv_gl_block {
    size_t start;
    size_t size;
} fv_gl_block;

/// What the batches of one material share.
typedef struct fv_gl_group {
    fv_gl_setup setup;
    unsigned flags;    ///< That it was asked for with.
    fv_gl_block block; ///< Of its latest batch.
} fv_gl_group;

typedef struct fv_gl_call {
    int group;
    fv_gl_block block;
    const fv_batch *batch;
    const fv_decal_batch *decals; ///< NULL for particles.
} fv_gl_call;

typedef struct fv_gl_plan {
    const fv_camera *camera;
    fv_gl_target target;
    fv_gl_array groups;
    int recent[FV_GL_RECENT_SETUPS]; ///< Groups, plus one, by a hash of their material.
    fv_gl_array calls;
    fv_gl_array blocks; ///< The view's comes first.
    fv_shader_table *table;
    unsigned needs; ///< Of all the calls.
    bool is_whole;  ///< Nothing has failed.
} fv_gl_plan;

/// Empties the renderer's plan. False if there is no memory.
bool fv_gl_plan_begin(fv_gl_renderer *renderer, const fv_camera *camera);

/// `decals` is NULL, or the batch whose `looks` these are. A batch that cannot be drawn is left
/// out, so that it does not keep the rest from the screen.
void fv_gl_plan_add(fv_gl_renderer *renderer, const fv_batch *batch, const fv_decal_batch *decals);

static inline size_t fv_gl_plan_call_count(const fv_gl_plan *plan) {
    return plan->calls.size / sizeof(fv_gl_call);
}

static inline const fv_gl_call *fv_gl_plan_call(const fv_gl_plan *plan, size_t index) {
    return (const fv_gl_call *)plan->calls.data + index;
}

static inline const fv_gl_setup *fv_gl_setup_of(const fv_gl_plan *plan, const fv_gl_call *call) {
    return &((const fv_gl_group *)plan->groups.data)[call->group].setup;
}

void fv_gl_plan_free(fv_gl_plan *plan, const fv_allocator *allocator);

#endif
