// Which of a ribbon's particles are joined: those that were given the same source and strand at
// birth. The sources besides those below are sub emitters, and their strands are their parents.
#ifndef FV_PARTICLES_STRANDS_H
#define FV_PARTICLES_STRANDS_H

#include "particles/nursery.h"

/// With these, a strand is named by the id of its first particle.
enum {
    FV_SOURCE_OWN,   ///< The strand that the instance draws as it goes.
    FV_SOURCE_GROUP, ///< One emit.
    FV_SOURCE_BURST,
    FV_SOURCE_FIRST_PARENT,
};

/// An emit of one particle adds to the instance's own strand, and a larger one is a strand.
static inline uint32_t fv_source_of_emit(int count) {
    return count == 1 ? FV_SOURCE_OWN : FV_SOURCE_GROUP;
}

/// The state of the instance's own strand.
typedef struct fv_strands {
    fv_matrix pose; ///< The instance's in the frame, at `seen_at`.
    fv_ticks seen_at;
    uint32_t play;
    uint32_t jumps;  ///< How often the instance has moved in the frame without a path.
    bool is_open;    ///< It has a birth, and the next one will join it.
    uint32_t strand; ///< If so.
    fv_ticks last_birth;
    double odometer; ///< At `seen_at`.
    double travel;   ///< What the step in hand adds to that.
    fv_ticks last_burst;
    uint32_t burst_strand;
} fv_strands;

/// fv_births_scheduled for a ribbon, which also ends its strand where the births end.
void fv_strands_step(fv_pool *pool, fv_store *store, const fv_pool_context *context, fv_run *run,
                     fv_cap *cap, fv_ticks start, fv_emission emission);

/// Ends the strand where it last was, if the instance has jumped or been played again. `time` is
/// when it was at its pose from before the step.
void fv_strands_catch_up(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, fv_ticks time);

/// Counts the instance's jumps in the frame, with any that the next step will find.
uint32_t fv_strands_jumps(const fv_pool *pool, const fv_pool_context *context);

/// Fills in the source, strand and odometer of a tile of newborns.
void fv_mark_strands(const fv_nursery *n, const fv_births *births, const fv_block *block);

/// Whether the instance's own strand has a head, beyond its newest particle.
bool fv_strands_have_head(const fv_pool *pool, const fv_compiled_emitter *emitter);

/// Where that is in the frame.
fv_vec3 fv_strands_head(const fv_pool *pool, const fv_compiled_emitter *emitter);

void fv_strands_rebase(fv_pool *pool, const fv_pool_context *context, const fv_pose *old_frame);

void fv_strands_free(fv_pool *pool, fv_store *store);

#endif
