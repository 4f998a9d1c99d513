// What particles and decals share in filling a batch.
#ifndef FV_WORLD_BATCH_H
#define FV_WORLD_BATCH_H

#include "kernels/kernels.h"

/// An empty batch, with the streams that its material takes and any others that are wanted.
fv_batch fv_batch_for(const fv_compiled_emitter *emitter, unsigned wanted_streams);

/// Places the streams of `batch->count` particles from byte `start` on. Returns where they end.
size_t fv_lay_out_batch(fv_batch *batch, size_t start);

/// Where the batch's particles from number `first` on go, in the data that it was laid out in.
/// Nothing else about the target is set.
fv_draw_target fv_batch_target(const fv_batch *batch, char *data, int first);

/// The same, for a target that is used again: the rest of it is left as it is.
void fv_aim_target(fv_draw_target *target, const fv_batch *batch, char *data, int first);

/// Moves a target past `count` particles.
void fv_advance_target(fv_draw_target *target, int count);

/// Writes a row of a batch's table of parameters.
void fv_write_parameters(const fv_batch *batch, const double *parameters, float *row);

#endif
