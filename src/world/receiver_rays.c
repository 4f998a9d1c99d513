// Casts rays against a world's receivers.
#include "world/decals.h"

#include "base/matrix.h"
#include "geometry/check.h"

typedef struct cast {
    const fv_receivers *receivers;
    fv_ray ray; // It is cut short at the nearest hit so far.
    uint32_t mask;
    fv_receiver_hit *hit;
    fv_error *error;
    bool has_failed;
} cast;

static double cast_at_part(void *user, int index) {
    cast *c = user;
    const fv_part *part = fv_part_at(c->receivers, index);
    const fv_receiver_record *receiver = fv_receiver_at(c->receivers, part->receiver);
    if (!(receiver->mask & c->mask)) {
        return c->ray.max_distance;
    }
    fv_ray_hit surface;
    if (!fv_geometry_cast_ray(part->geometry, &part->pose, &c->ray, &surface, c->error)) {
        c->has_failed = true;
        return -1;
    }
    if (surface.found) {
        *c->hit = (fv_receiver_hit){surface, fv_receiver_id(c->receivers, part->receiver),
                                    part->number, receiver->user_data};
        c->ray.max_distance = surface.distance;
    }
    return c->ray.max_distance;
}

bool fv_world_cast_ray(const fv_world *world, const fv_ray *ray, uint32_t mask,
                       fv_receiver_hit *hit, fv_error *error) {
    *hit = (fv_receiver_hit){0};
    if (!fv_ray_check(ray, error)) {
        return false;
    }
    cast c = {&world->decals.receivers, *ray, mask, hit, error, false};
    fv_box_tree_cast(&c.receivers->tree, ray->origin, fv_direction_of(ray->direction),
                     ray->max_distance, cast_at_part, &c);
    if (c.has_failed) {
        *hit = (fv_receiver_hit){0};
    }
    return !c.has_failed;
}
