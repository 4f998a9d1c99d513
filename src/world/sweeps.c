// Answers a tile of particles' rays, from the host's physics and from the receivers. The rays are
// short, so they go down the tree of receivers together, as boxes. A receiver that is moving is met
// as it stands at the end of the step, by a ray that has been moved along with it.
#include "world/consequences.h"

#include "geometry/convert.h"
#include "geometry/ray.h"
#include "kernels/drift.h"
#include "particles/crew.h"
#include "world/decals.h"

_Static_assert(FV_TILE_SIZE <= FV_RAY_PACKET, "a tile's rays go through a geometry together");

void fv_world_set_ray_caster(fv_world *world, fv_ray_caster *caster, void *user) {
    world->impacts.caster = caster;
    world->impacts.caster_user = user;
    if (world->store.crew) {
        world->store.crew->keeps_host_rays = caster && !world->impacts.casts_on_workers;
    }
}

typedef struct sweeping {
    const fv_world *world;
    uint32_t mask;
    fv_tile_rays *rays;
    /// For each particle: where its nearest hit is, in lengths of its way.
    float nearest[FV_TILE_SIZE];
} sweeping;

static fv_vec3 vector_of(const float *const columns[3], int particle) {
    return (fv_vec3){columns[0][particle], columns[1][particle], columns[2][particle]};
}

static void set_vector(float *const columns[3], int particle, fv_vec3 v) {
    columns[0][particle] = (float)v.x;
    columns[1][particle] = (float)v.y;
    columns[2][particle] = (float)v.z;
}

// How far a surface with this motion, which may be NULL, goes in the step past the particle.
static fv_vec3 shift_of(const fv_tile_rays *rays, const fv_matrix *motion, int particle) {
    if (!motion) {
        return (fv_vec3){0, 0, 0};
    }
    fv_vec3 start = fv_add(rays->origin, vector_of(rays->outsets, particle));
    return fv_subtract(fv_map_point(motion, start), start);
}

// The particle's way as such a surface sees it. False if it has none.
FV_QUAD bool aim(const fv_tile_rays *rays, const fv_matrix *motion, int particle, fv_ray *ray) {
    fv_vec3 from = vector_of(rays->starts, particle);
    fv_vec3 to = vector_of(rays->ends, particle);
    if (motion) {
        fv_vec3 velocity = fv_scale(shift_of(rays, motion, particle), rays->steps_per_second);
        from = fv_add(from, fv_scale(velocity, rays->to_go[0][particle]));
        to = fv_add(to, fv_scale(velocity, rays->to_go[1][particle]));
    }
    ray->origin = fv_add(rays->origin, from);
    ray->direction = fv_subtract(to, from);
    ray->back_faces = false;
    double squared = fv_dot(ray->direction, ray->direction);
    // Floats are enough for the reach, and their root is much the quicker.
    ray->max_distance = 1 + rays->reaches[particle] / sqrtf((float)squared);
    return squared > 1e-24 && squared + fv_dot(from, from) < FV_MAX_COORDINATE * FV_MAX_COORDINATE;
}

static void note_hit(sweeping *s, int particle, const fv_matrix *motion, const fv_ray_hit *hit,
                     fv_hit_surface surface) {
    fv_tile_rays *rays = s->rays;
    s->nearest[particle] = (float)hit->distance;
    set_vector(rays->points, particle, fv_subtract(hit->point, rays->origin));
    set_vector(rays->normals, particle, hit->normal);
    set_vector(rays->drifts, particle,
               fv_scale(shift_of(rays, motion, particle), rays->steps_per_second));
    rays->surfaces[particle] = surface;
    rays->has_hits = true;
    rays->has_drifts |= motion != NULL;
}

// The host's answers are checked, as one NaN would spread to all that the particle leads to.
static void take_answer(sweeping *s, int particle, const fv_sweep *answer) {
    fv_ray ray;
    aim(s->rays, s->rays->frame_motion, particle, &ray);
    fv_vec3 way = ray.direction;
    fv_vec3 normal = fv_normalize(answer->normal);
    double distance = fv_length(fv_subtract(answer->point, ray.origin));
    if (fv_length(normal) > 0.5 && distance < FV_MAX_NUMBER) {
        fv_ray_hit hit = {.distance = distance / fv_length(way),
                          .point = answer->point,
                          .normal = fv_scale(normal, fv_dot(normal, way) > 0 ? -1 : 1)};
        note_hit(s, particle, s->rays->frame_motion, &hit,
                 (fv_hit_surface){.user_data = answer->user_data});
    }
}

static void ask_host(sweeping *s) {
    const fv_tile_rays *rays = s->rays;
    fv_sweep sweeps[FV_TILE_SIZE];
    uint8_t particles[FV_TILE_SIZE];
    int count = 0;
    for (int i = 0; i < rays->count; i++) {
        fv_ray ray;
        particles[count] = rays->particles[i];
        if (aim(rays, rays->frame_motion, particles[count], &ray)) {
            fv_sweep *sweep = &sweeps[count++];
            sweep->from = ray.origin;
            sweep->to = fv_add(ray.origin, fv_scale(ray.direction, ray.max_distance));
            sweep->found = false;
            sweep->point = sweep->normal = (fv_vec3){0, 0, 0};
            sweep->user_data = NULL;
        }
    }
    if (count > 0) {
        s->world->impacts.caster(s->world->impacts.caster_user, sweeps, count, s->mask);
    }
    for (int i = 0; i < count; i++) {
        if (sweeps[i].found) {
            take_answer(s, particles[i], &sweeps[i]);
        }
    }
}

// The part's motion past the particles' frame, or NULL for none. It may be written to `room`.
static const fv_matrix *motion_of(const sweeping *s, const fv_part *part, fv_matrix *room) {
    const fv_tile_rays *rays = s->rays;
    bool moves = part->is_moving && rays->steps_per_second > 0 && !s->world->nodes.hides_paths;
    return fv_motion_past_frame(moves ? &part->motion : NULL, rays->frame_motion, room);
}

static void cast_at_part(void *user, int index, const uint8_t *near, int near_count) {
    sweeping *s = user;
    const fv_receivers *receivers = &s->world->decals.receivers;
    const fv_part *part = fv_part_at(receivers, index);
    const fv_receiver_record *receiver = fv_receiver_at(receivers, part->receiver);
    if (!(receiver->mask & s->mask) || !fv_geometry_prepare(part->geometry, NULL, NULL)) {
        return;
    }
    fv_matrix room;
    const fv_matrix *motion = motion_of(s, part, &room);
    fv_ray rays[FV_TILE_SIZE];
    uint8_t particles[FV_TILE_SIZE];
    int count = 0;
    for (int i = 0; i < near_count; i++) {
        particles[count] = near[i];
        if (aim(s->rays, motion, near[i], &rays[count])) {
            rays[count].max_distance = fv_min(rays[count].max_distance, s->nearest[near[i]]);
            count++;
        }
    }
    if (count == 0) {
        return;
    }
    fv_ray_hit hits[FV_TILE_SIZE];
    fv_cast_packet(part->geometry, &part->pose, rays, count, hits);
    for (int i = 0; i < count; i++) {
        if (hits[i].found) {
            note_hit(
                s, particles[i], motion, &hits[i],
                (fv_hit_surface){fv_receiver_id(receivers, part->receiver), receiver->user_data});
        }
    }
}

FV_QUAD quad quad_of(const float *const columns[3], int particle) {
    return q_make(columns[0][particle], columns[1][particle], columns[2][particle], 0);
}

// Around all of the particle's way through the root's frame.
FV_QUAD fv_box box_of(const fv_tile_rays *rays, int particle) {
    quad from = quad_of(rays->starts, particle);
    fv_box box = fv_box_with((fv_box){from, from}, quad_of(rays->ends, particle));
    if (rays->frame_motion) {
        quad shift = fv_quad_from_vec3(shift_of(rays, rays->frame_motion, particle));
        box = fv_box_union(box, (fv_box){q_add(box.min, shift), q_add(box.max, shift)});
    }
    quad reach = q_splat(rays->reaches[particle]);
    return (fv_box){q_sub(box.min, reach), q_add(box.max, reach)};
}

static void ask_receivers(sweeping *s) {
    const fv_tile_rays *rays = s->rays;
    fv_box boxes[FV_TILE_SIZE];
    for (int i = 0; i < rays->count; i++) {
        boxes[rays->particles[i]] = box_of(rays, rays->particles[i]);
    }
    fv_box_crowd crowd = {rays->origin, boxes, cast_at_part, s};
    fv_box_tree_sift(&s->world->decals.receivers.tree, &crowd, rays->particles, rays->count);
}

static bool end_search(void *user, int item) {
    (void)user;
    (void)item;
    return false;
}

bool fv_has_receivers_in(const fv_scene *scene, fv_bounds box) {
    const fv_world *world = scene->world;
    return !fv_box_tree_search(&world->decals.receivers.tree, &box, end_search, NULL);
}

void fv_cast_sweeps(const fv_scene *scene, const fv_collision_def *def, fv_tile_rays *rays) {
    sweeping s;
    s.world = scene->world;
    s.mask = (uint32_t)def->mask;
    s.rays = rays;
    for (int i = 0; i < FV_TILE_SIZE; i++) {
        s.nearest[i] = HUGE_VALF;
    }
    if (def->host && s.world->impacts.caster) {
        ask_host(&s);
    }
    if (def->receivers && s.world->decals.receivers.tree.root) {
        ask_receivers(&s);
    }
}
