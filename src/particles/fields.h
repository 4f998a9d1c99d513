// The forces and colliders that emitters marked as `field` offer to all others, for one step.
#ifndef FV_PARTICLES_FIELDS_H
#define FV_PARTICLES_FIELDS_H

#include "kernels/kernels.h"
#include "particles/sieve.h"

/// Who offers something, and to whom.
typedef struct fv_offer {
    const void *pool; ///< The field's own, which has it already.
    uint32_t mask;
    bool loops;
} fv_offer;

typedef struct fv_offers {
    fv_buffer offers;
    fv_buffer items;   ///< One for each. Their places are measured from the root's origin.
    fv_buffer reaches; ///< Likewise: a box in the root's frame.
    int count;
    fv_sieve sieve; ///< Of the reaches.
} fv_offers;

typedef struct fv_fields {
    fv_offers forces;    ///< Of fv_placed_force.
    fv_offers colliders; ///< Of fv_collider.
    bool has_edges;      ///< Some do not reach everywhere.
} fv_fields;

/// Some particles that look for fields.
typedef struct fv_seeker {
    fv_bounds bounds; ///< In the root's frame.
    double roaming;   ///< How far beyond that they may go.
    const void *pool;
    uint32_t mask;
    bool is_prewarm; ///< What is over in a moment was not there all that while.
} fv_seeker;

static inline bool fv_has_fields(const fv_fields *fields) {
    return fields->forces.count + fields->colliders.count > 0;
}

static inline void fv_clear_fields(fv_fields *fields) {
    fields->forces.count = fields->colliders.count = 0;
    fields->has_edges = false;
}

static inline const fv_placed_force *fv_offered_force(const fv_fields *fields, int index) {
    return (const fv_placed_force *)fields->forces.items.data + index;
}

static inline const fv_collider *fv_offered_collider(const fv_fields *fields, int index) {
    return (const fv_collider *)fields->colliders.items.data + index;
}

/// Copies an item to the end of the list. False if there is no memory.
bool fv_add_offer(fv_offers *list, const fv_allocator *allocator, fv_offer offer, fv_bounds reach,
                  const void *item, size_t size);

/// Readies the list to be chosen from. If there is no memory it empties it, and returns false.
bool fv_close_offers(fv_offers *list, const fv_allocator *allocator);

/// Lists those in the seeker's reach, in order, and returns how many. Of too many, it keeps the
/// nearest.
int fv_choose_offers(const fv_offers *list, const fv_seeker *seeker, int chosen[FV_MAX_FELT]);

void fv_free_offers(fv_offers *list, const fv_allocator *allocator);

#endif
