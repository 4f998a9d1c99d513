#include "particles/requests.h"

#include "particles/nursery.h"

#include <string.h>

// Requests may be scattered, so they share an anchor from further off than an emitter's own do.
#define LEAST_REACH 256

// One that is this far from its tile's anchor, in the effect's units, starts another tile. There a
// float still resolves a thousandth of a unit.
#define MOST_REACH 8192

// A place in the requests.
typedef struct cursor {
    const fv_birth_requests *requests;
    int index;
    int taken; // Of the births that the request at `index` asks for.
} cursor;

static void put_vector(float columns[3][FV_TILE_SIZE], int at, fv_vec3 v) {
    columns[0][at] = (float)v.x;
    columns[1][at] = (float)v.y;
    columns[2][at] = (float)v.z;
}

static void put_birth(const fv_birth_request *request, fv_vec3 anchor, fv_births *births,
                      fv_given *given) {
    int at = births->count++;
    fv_vec3 direction = fv_flatten(request->direction, given->normal);
    bool is_aimed = fv_dot(direction, direction) > 1e-24;
    births->times[at] = request->time;
    births->phases[at] = request->phase;
    put_vector(given->positions, at, fv_subtract(request->position, anchor));
    put_vector(given->velocities, at, request->velocity);
    put_vector(given->directions, at, is_aimed ? fv_normalize(direction) : given->up);
    for (int channel = 0; channel < 4; channel++) {
        given->colors[channel][at] = request->color[channel];
    }
    given->sizes[at] = request->size;
    given->rotations[at] = request->rotation;
    given->parents[at] = request->parent;
    given->sources[at] = request->source;
    given->odometers[at] = request->odometer;
}

// Fills a tile with up to `room` births, and readies the nursery for it.
static void take_tile(cursor *at, int room, fv_nursery *n, fv_births *births, fv_given *given) {
    const fv_birth_request *first = fv_nth_request(at->requests, at->index);
    n->anchor = fv_choose_anchor(n, first->position, LEAST_REACH);
    n->path.from.position = n->path.to.position = n->anchor;
    // Fast particles may have kept an anchor from further off than that.
    double reach =
        MOST_REACH * n->path.scale_to + fv_length(fv_subtract(first->position, n->anchor));
    births->first_id = n->pool->next_id;
    births->count = 0;
    while (births->count < room && at->index < at->requests->count) {
        const fv_birth_request *request = fv_nth_request(at->requests, at->index);
        fv_vec3 offset = fv_subtract(request->position, n->anchor);
        if (births->count > 0 && fv_dot(offset, offset) > reach * reach) {
            return;
        }
        births->ranks[births->count] = (fv_rank){at->taken, request->count};
        put_birth(request, n->anchor, births, given);
        if (++at->taken == request->count) {
            *at = (cursor){at->requests, at->index + 1, 0};
        }
    }
}

static void start_given(const fv_pool_context *context, const fv_birth_requests *requests,
                        fv_given *given) {
    const fv_placement *placement = &context->placement;
    memset(given, 0, sizeof *given);
    given->changes = requests->changes;
    given->up = fv_normalize(fv_aiming_pose(placement, context->emitter)->matrix.y);
    if (context->emitter->is_planar) {
        given->normal = fv_plane_normal(&fv_aiming_pose(placement, context->emitter)->matrix);
    }
    given->to_frame = fv_matrix_inverse(&placement->frame->matrix);
    for (int i = 0; i < requests->count; i++) {
        given->has_directions |= !fv_same_vector(requests->items[i].direction, (fv_vec3){0, 0, 0});
    }
}

void fv_births_requested(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                         fv_run *run, const fv_birth_requests *requests) {
    fv_nursery n = {.pool = pool, .store = store, .run = run};
    fv_find_birthplace(store, context, true, &n.place);
    if (!fv_open_surface(&n)) {
        return;
    }
    fv_find_path(&n.place.placement, run->emitter, run->now, run->now, &n.path);
    fv_given given;
    start_given(context, requests, &given);
    bool has_memory = fv_prepare_births(&n) &&
                      fv_chunks_store_more(&pool->chunks, store, run, requests->changes, false);

    uint64_t unborn = 0;
    float largest = 0;
    for (int i = 0; i < requests->count; i++) {
        unborn += (uint64_t)requests->items[i].count;
        largest = requests->items[i].size > largest ? requests->items[i].size : largest;
    }
    n.largest *= largest;

    cursor at = {requests, 0, 0};
    fv_births births;
    births.given = &given;
    while (has_memory && at.index < requests->count) {
        int places = run->emitter->max_particles - pool->chunks.count;
        int room = fv_room_for_births(&n) < places ? fv_room_for_births(&n) : places;
        if (room <= 0) {
            break;
        }
        take_tile(&at, room, &n, &births, &given);
        unborn -= (uint64_t)births.count;
        has_memory = fv_add_tile(&n, &births);
    }
    fv_end_births(&n);
    fv_pool_drop(pool, store, run->emitter, unborn);
}
