// Tells what stepping a pool will ask of the world's limits, and changes nothing.
#ifndef FV_PARTICLES_FORECAST_H
#define FV_PARTICLES_FORECAST_H

#include "particles/pool.h"

/// No fewer than the births that the schedule has from `start` up to now, with those of the prewarm
/// if the pool `is_starting`.
double fv_forecast_births(const fv_pool *pool, const fv_store *store,
                          const fv_pool_context *context, fv_ticks start, bool is_starting);

/// About how many occurrences each particle will report in that long.
double fv_forecast_reports(const fv_pool_context *context, fv_ticks duration);

#endif
