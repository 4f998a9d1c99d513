// Births at places that a parent or the game chooses.
#ifndef FV_PARTICLES_REQUESTS_H
#define FV_PARTICLES_REQUESTS_H

#include "particles/store.h"

/// Some births that take the same things from whoever asked for them.
typedef struct fv_birth_request {
    int emitter;
    int count;
    fv_ticks time;
    fv_vec3 position; ///< In the frame's coordinates, as is the velocity.
    fv_vec3 velocity;
    fv_vec3 direction; ///< In the root's axes, of any length. Zero is the instance's own +y.
    float phase;
    float color[4];
    float size;
    float rotation;
    uint32_t parent; ///< Its id; or off a path, what tells this occurrence from its others.
    /// A ribbon joins the births that share both this and `parent`. See strands.h.
    uint32_t source;
    float odometer; ///< How far the parent has come.
} fv_birth_request;

/// Requests in order of time.
typedef struct fv_birth_requests {
    const fv_birth_request *items;
    const uint32_t *order; ///< Or NULL, if they are in it already.
    int count;
    fv_start_set changes; ///< As in fv_given.
} fv_birth_requests;

static inline const fv_birth_request *fv_nth_request(const fv_birth_requests *requests, int index) {
    return &requests->items[requests->order ? (int)requests->order[index] : index];
}

#endif
