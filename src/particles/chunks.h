// One emitter's live particles: a list of chunks, oldest first. Nothing here reorders particles.
#ifndef FV_PARTICLES_CHUNKS_H
#define FV_PARTICLES_CHUNKS_H

#include "particles/store.h"

/// The start of a page. The streams follow it.
typedef struct fv_chunk {
    fv_block block;
    struct fv_chunk *next;
    fv_ticks safe_until; ///< None of its particles dies before this.
    float largest;       ///< No start size, on any axis, times start scale is larger.
    int size_class;
} fv_chunk;

typedef struct fv_chunks {
    fv_chunk *first;
    fv_chunk *last;
    int count; ///< Particles.
    fv_layout layout;
    struct fv_remote *remote; ///< NULL unless they are on the GPU: see remote.h.
} fv_chunks;

/// Copies a chunk that is in no list, and has the list's layout, to the end of the list. False if
/// memory runs out before all of it is in.
bool fv_chunks_add(fv_chunks *chunks, fv_store *store, const fv_chunk *source);

/// Takes `chunk` out of the list if it is empty, or if its particles fit into `previous` (which
/// is NULL for the first). Returns whichever of the two now precedes the rest of the list.
fv_chunk *fv_chunks_tidy(fv_chunks *chunks, fv_store *store, fv_chunk *previous, fv_chunk *chunk);

void fv_chunks_clear(fv_chunks *chunks, fv_store *store);

/// The same, and gives up any place on the GPU.
void fv_chunks_free(fv_chunks *chunks, fv_store *store);

/// Gives the particles streams for the start values in `stored` too; with `fixes_color`, which
/// needs FV_STORED_RGBA, their start colours become fixed. If memory runs out, nothing changes.
bool fv_chunks_store_more(fv_chunks *chunks, fv_store *store, const fv_run *run,
                          fv_start_set stored, bool fixes_color);

#endif
