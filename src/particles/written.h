// The values that the game writes to single particles.
#ifndef FV_PARTICLES_WRITTEN_H
#define FV_PARTICLES_WRITTEN_H

#include "particles/pool.h"

/// Gives the particles streams for a channel that is `per_particle`. False if there is no memory.
bool fv_written_make_room(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                          const fv_channel *channel);

/// Writes to those of `count` particles that are alive. They have these `ids`, or if that is NULL,
/// those from `first_id` on. Room must have been made.
void fv_written_set(fv_pool *pool, const fv_channel *channel, const uint32_t *ids,
                    uint32_t first_id, int count, const float *values);

/// The streams that written values need if the pool is to run `next` in the place of `emitter`.
fv_start_set fv_written_needs(const fv_pool *pool, const fv_compiled_emitter *emitter,
                              const fv_compiled_emitter *next);

/// Moves written values to where `next` has their channels, and drops those of the channels
/// that it lacks. The pool must have the streams that this needs.
void fv_written_carry(fv_pool *pool, const fv_compiled_emitter *emitter,
                      const fv_compiled_emitter *next);

#endif
