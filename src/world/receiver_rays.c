// Casts rays against a world's receivers. Each finds the parts along it by itself. Those that
// reach a part which deforms then go through it together, so that it is posed once for them all.
#include "world/decals.h"

#include "base/matrix.h"
#include "geometry/check.h"
#include "geometry/ray.h"

enum {
    MOST_SHARED_PARTS = 16
};

typedef struct shared_part {
    int part;
    int count;
    uint8_t rays[FV_RAY_PACKET];
} shared_part;

typedef struct cast {
    const fv_receivers *receivers;
    uint32_t mask;
    fv_ray rays[FV_RAY_PACKET]; // Each is cut short at its nearest hit so far.
    fv_receiver_hit *hits;
    uint8_t current;
    bool is_alone;
    shared_part shared[MOST_SHARED_PARTS];
    int shared_count;
    fv_error *error;
    bool has_failed;
} cast;

static void cast_together(cast *c, int index, const uint8_t *which, int count) {
    const fv_part *part = fv_part_at(c->receivers, index);
    fv_ray rays[FV_RAY_PACKET];
    fv_ray_hit surfaces[FV_RAY_PACKET];
    for (int i = 0; i < count; i++) {
        rays[i] = c->rays[which[i]];
    }
    c->has_failed |= count > 0 && !fv_geometry_cast_rays(part->geometry, &part->pose, rays, count,
                                                         surfaces, c->error);
    for (int i = 0; i < count && !c->has_failed; i++) {
        if (surfaces[i].found) {
            c->hits[which[i]] = (fv_receiver_hit){
                surfaces[i], fv_receiver_id(c->receivers, part->receiver), part->number,
                fv_receiver_at(c->receivers, part->receiver)->user_data};
            c->rays[which[i]].max_distance = surfaces[i].distance;
        }
    }
}

// False if there is no room to keep the ray for later.
static bool share(cast *c, int part) {
    int index = 0;
    while (index < c->shared_count && c->shared[index].part != part) {
        index++;
    }
    if (index == MOST_SHARED_PARTS) {
        return false;
    }
    shared_part *shared = &c->shared[index];
    if (index == c->shared_count) {
        c->shared_count++;
        shared->part = part;
        shared->count = 0;
    }
    shared->rays[shared->count++] = c->current;
    return true;
}

static double cast_at_part(void *user, int index) {
    cast *c = user;
    const fv_part *part = fv_part_at(c->receivers, index);
    bool deforms = part->pose.bones || part->pose.morph_weights;
    if ((fv_receiver_at(c->receivers, part->receiver)->mask & c->mask) &&
        !(deforms && !c->is_alone && share(c, index))) {
        cast_together(c, index, &c->current, 1);
    }
    return c->has_failed ? -1 : c->rays[c->current].max_distance;
}

// The stale ones have a turn of their own.
static double cast_at_part_in_tree(void *user, int index) {
    const cast *c = user;
    bool is_stale = fv_part_is_stale(c->receivers, fv_part_at(c->receivers, index));
    return is_stale ? c->rays[c->current].max_distance : cast_at_part(user, index);
}

static void cast_packet(cast *c, const fv_ray *rays, int count) {
    c->shared_count = 0;
    c->is_alone = count == 1;
    for (int i = 0; i < count && !c->has_failed; i++) {
        c->has_failed = !fv_ray_check(&rays[i], c->error);
        if (!c->has_failed) {
            c->current = (uint8_t)i;
            c->rays[i] = rays[i];
            fv_box_tree_cast(&c->receivers->tree, rays[i].origin,
                             fv_direction_of(rays[i].direction), rays[i].max_distance,
                             cast_at_part_in_tree, c);
            fv_receivers_visit_stale(c->receivers, cast_at_part, c);
        }
    }
    for (int i = 0; i < c->shared_count && !c->has_failed; i++) {
        cast_together(c, c->shared[i].part, c->shared[i].rays, c->shared[i].count);
    }
}

static void clear_hits(fv_receiver_hit *hits, int count) {
    for (int i = 0; i < count; i++) {
        hits[i] = (fv_receiver_hit){0};
    }
}

bool fv_world_cast_rays(const fv_world *world, const fv_ray *rays, int count, uint32_t mask,
                        fv_receiver_hit *hits, fv_error *error) {
    cast c;
    c.receivers = &world->decals.receivers;
    c.mask = mask;
    c.error = error;
    c.has_failed = false;
    clear_hits(hits, count);
    for (int first = 0; first < count && !c.has_failed; first += FV_RAY_PACKET) {
        c.hits = hits + first;
        cast_packet(&c, rays + first,
                    count - first < FV_RAY_PACKET ? count - first : FV_RAY_PACKET);
    }
    clear_hits(hits, c.has_failed ? count : 0);
    return !c.has_failed;
}

bool fv_world_cast_ray(const fv_world *world, const fv_ray *ray, uint32_t mask,
                       fv_receiver_hit *hit, fv_error *error) {
    return fv_world_cast_rays(world, ray, 1, mask, hit, error);
}
