#include "particles/forecast.h"

#include "base/real.h"
#include "particles/surfaces.h"

// What forces and parents may add to a particle's own speed, in the effect's units.
#define LIKELY_SPEED 100

// The distance that fv_births_scheduled will find, with room for its rounding. It saves working
// out how the instance turns on the way.
static double most_distance(const fv_store *store, const fv_pool_context *context) {
    fv_birthplace place;
    fv_find_birthplace(store, context, false, &place);
    const fv_placement *placement = &place.placement;
    const fv_matrix *frame = &placement->frame->matrix;
    fv_vec3 from = placement->instance_before->position;
    fv_vec3 to = placement->instance->matrix.position;
    if (!fv_has_moved(placement) || !placement->frame->has_inverse) {
        return 0;
    }
    if (placement->frame_before != frame && fv_moves_through_frame(placement)) {
        fv_matrix start = fv_matrix_relative(placement->frame_before, placement->instance_before);
        from = fv_map_point(frame, start.position);
    }
    double length = fv_length(fv_subtract(to, from)) * 1.001 + 1e-12 * fv_length(to);
    return length /
           fv_max(fv_aiming_pose(placement, context->emitter)->scale, FV_SMALLEST_DISTANCE_SCALE);
}

static double rehearse(fv_schedule *schedule, const fv_store *store, const fv_run *run,
                       fv_ticks start, double distance) {
    fv_plan plan;
    return fv_plan_births(&plan, schedule, store->kernels, run, start, distance)
               ? (double)fv_plan_skip(&plan, run->now)
               : 0;
}

double fv_forecast_births(const fv_pool *pool, const fv_store *store,
                          const fv_pool_context *context, fv_ticks start, bool is_starting) {
    const fv_compiled_emitter *emitter = context->emitter;
    fv_schedule schedule = pool->schedule;
    fv_run run = fv_pool_run(pool, context);
    double births = 0;
    if (is_starting) {
        fv_ticks first = start - emitter->prewarm;
        fv_schedule_start(&schedule, emitter, first + fv_pool_next_delay(pool, context));
        run.now = start;
        births = rehearse(&schedule, store, &run, first, 0);
        run.now = context->now;
    }
    bool is_by_distance = emitter->flows[FV_FLOW_DISTANCE].is_used && context->now > start;
    double distance = is_by_distance ? most_distance(store, context) : 0;
    return births + rehearse(&schedule, store, &run, start, distance);
}

double fv_forecast_reports(const fv_pool_context *context, fv_ticks duration) {
    const fv_compiled_emitter *emitter = context->emitter;
    double seconds = fv_seconds_from_ticks(duration);
    double reports = emitter->reports[FV_ON_COLLISION] ? fv_max(60 * seconds, 1) : 1;
    for (int slot = 0; emitter->reports[FV_ON_PATH] && slot < emitter->child_count; slot++) {
        const fv_sub_emitter_def *def = emitter->children[slot].def;
        double speed = fv_number_largest(&emitter->speed, context->parameters) + LIKELY_SPEED;
        reports += (def->rate + def->per_distance * speed) * seconds;
    }
    return reports;
}
