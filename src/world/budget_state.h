// What a world and its instances keep for budget.h.
#ifndef FV_WORLD_BUDGET_STATE_H
#define FV_WORLD_BUDGET_STATE_H

#include "space/camera.h"

#include <favilla/budget.h>

enum {
    FV_PRIORITY_LEVELS = 2 * FV_MAX_PRIORITY + 1
};

typedef struct fv_viewer {
    fv_frustum frustum; ///< Its normals have unit length.
    fv_vec3 eye;
    uint32_t layer_mask;
    bool has_perspective;
    bool culls;
} fv_viewer;

/// The parts of one priority's fv_claim that the budget has no room for, from 0 to 1.
typedef struct fv_cut {
    double essential;
    double extra;
} fv_cut;

typedef struct fv_budget_state {
    bool is_active; ///< The next step has something to apply, or to undo.
    fv_budget settings;
    int viewer_count;
    fv_viewer viewers[FV_MAX_VIEWERS];
    fv_cut cuts[FV_PRIORITY_LEVELS];
    double retired_losses[FV_LOSS_COUNT]; ///< Of the emitters that have gone.
} fv_budget_state;

/// It starts as zeroes.
typedef struct fv_sleep {
    fv_clock clock; ///< While the instance sleeps, the time that it will wake to.
    fv_ticks awake_until;
    fv_ticks stale_at; ///< When `clock` passes this, the particles that it fell asleep with may go.
    /// Its reach is measured cycle by cycle, in the effect's units. This is when the present one
    /// ends, or 0 before the first.
    fv_ticks watch_end;
    float reach;
    float earlier_reach; ///< In the last whole cycle; 0 if there was none.
} fv_sleep;

#endif
