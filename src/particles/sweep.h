// Places along an arc, a line or a list that follow from when, or in what order, births happen.
#ifndef FV_PARTICLES_SWEEP_H
#define FV_PARTICLES_SWEEP_H

#include "kernels/kernels.h"

/// Ticks. Rounding must not decide which step, or which pass, a birth on the very border is in.
#define FV_SWEEP_GRACE 16

/// Fills in `births->places`, for a sweep that is not random. `began` is when the emitter started,
/// and `steps` is 0 if any place will do.
void fv_sweep_births(const fv_compiled_emitter *emitter, fv_ticks began, int steps,
                     fv_births *births);

#endif
