// The scene's attractors and colliders, which become part of each emitter that they can reach.
#include "conversion.h"

typedef struct obstacle_list {
    fv_sphere_def spheres[FV_MAX_COLLIDERS];
    fv_box_def boxes[FV_MAX_COLLIDERS];
} obstacle_list;

enum {
    COLLISION_OFF,
    COLLISION_RIGID,
    COLLISION_HIDE
};

static bool is_sphere(const gd_obstacle *obstacle) {
    return gd_is(obstacle->node->object,
                 "GPUParticlesCollisionSphere3D GPUParticlesAttractorSphere3D");
}

static fv_vec3 read_size(const gd_obstacle *obstacle) {
    const gd_object *object = obstacle->node->object;
    double width = 2 * gd_number(object, "radius", 1);
    fv_vec3 size = fv_scale(gd_vector(object, "extents", (fv_vec3){1, 1, 1}), 2);
    size = is_sphere(obstacle) ? (fv_vec3){width, width, width} : gd_vector(object, "size", size);
    const fv_matrix *matrix = &obstacle->matrix;
    return (fv_vec3){fabs(size.x) * fv_length(matrix->x), fabs(size.y) * fv_length(matrix->y),
                     fabs(size.z) * fv_length(matrix->z)};
}

// Only those on the node's layers that touch its visibility box act on it. Balls around both are
// near enough.
static bool is_in_reach(const gd_conversion *job, const gd_obstacle *obstacle) {
    double box[6] = {-4, -4, -4, 8, 8, 8};
    gd_read_numbers(gd_get(job->object, "visibility_aabb"), 6, 6, box);
    fv_vec3 half = {box[3] / 2, box[4] / 2, box[5] / 2};
    fv_vec3 middle = fv_add((fv_vec3){box[0], box[1], box[2]}, half);
    double reach =
        fv_length(placement_map_vector(&job->place, half)) + fv_length(read_size(obstacle)) / 2;
    fv_vec3 way = fv_subtract(obstacle->matrix.position, fv_matrix_map_point(&job->place, middle));
    return fv_length(way) <= reach && (gd_mask(obstacle->node->object, "cull_mask", UINT32_MAX) &
                                       gd_mask(job->object, "layers", 1)) != 0;
}

static void add_pull(gd_conversion *job, const gd_obstacle *obstacle, fv_force_type type,
                     double strength) {
    fv_force_def *force = strength != 0 ? gd_add_force(job, type) : NULL;
    if (!force) {
        if (strength != 0) {
            builder_note(job->builder,
                         "attractors: not simulated; an emitter has at most %d forces",
                         FV_MAX_FORCES);
        }
        return;
    }
    fv_vec3 size = import_vector(read_size(obstacle));
    fv_vec3 forward = placement_unit(fv_scale(obstacle->matrix.z, -1), (fv_vec3){0, 0, -1});
    force->strength = import_constant(strength * job->pace * job->pace);
    force->vector = import_vector(forward);
    force->center = import_vector(obstacle->matrix.position);
    force->zone.type = is_sphere(obstacle) ? FV_ZONE_SPHERE : FV_ZONE_BOX;
    force->zone.radius = import_tidy(fmax(size.x / 2, 1e-3));
    force->zone.size = (fv_vec3){fmax(size.x, 1e-3), fmax(size.y, 1e-3), fmax(size.z, 1e-3)};
    force->zone.fade = import_tidy(gd_share(obstacle->node->object, "attenuation", 1));
}

static void convert_attractor(gd_conversion *job, const gd_obstacle *obstacle) {
    const gd_object *object = obstacle->node->object;
    if (gd_is(object, "GPUParticlesAttractorVectorField3D")) {
        builder_note(job->builder, "attractor %.100s: not simulated; its 3D texture is not read",
                     obstacle->node->name);
        return;
    }
    double strength = gd_number(object, "strength", 1);
    double directionality = gd_share(object, "directionality", 0);
    add_pull(job, obstacle, FV_FORCE_RADIAL, -strength * (1 - directionality));
    add_pull(job, obstacle, FV_FORCE_ACCELERATION, strength * directionality);
    fv_vec3 turn = placement_split(&obstacle->matrix).rotation;
    if (gd_number(object, "attenuation", 1) != 1 || (!is_sphere(obstacle) && fv_length(turn) > 0)) {
        builder_note(job->builder, "attractor %.100s: its zone fades evenly, and is not turned",
                     obstacle->node->name);
    }
}

static void convert_collider(gd_conversion *job, const gd_obstacle *obstacle, obstacle_list *list) {
    fv_collision_def *collision = &job->emitter.collision;
    placement parts = placement_split(&obstacle->matrix);
    fv_vec3 size = import_vector(read_size(obstacle));
    bool is_box = gd_is(obstacle->node->object, "GPUParticlesCollisionBox3D");
    if (is_sphere(obstacle) && collision->sphere_count < FV_MAX_COLLIDERS) {
        list->spheres[collision->sphere_count++] =
            (fv_sphere_def){parts.position, import_tidy(fmax(size.x / 2, 1e-3))};
    } else if (is_box && collision->box_count < FV_MAX_COLLIDERS) {
        list->boxes[collision->box_count++] = (fv_box_def){parts.position, size, parts.rotation};
    } else {
        collision->receivers = true;
        builder_note(job->builder, "collider %.100s: taken as the receivers that the game adds",
                     obstacle->node->name);
    }
}

static void convert_response(gd_conversion *job, int mode) {
    fv_collision_def *collision = &job->emitter.collision;
    if (mode == COLLISION_HIDE) {
        collision->life_loss = fv_number_constant(1);
    } else {
        collision->bounce = import_constant(gd_share(job->process, "collision_bounce", 0));
        collision->friction = import_constant(gd_share(job->process, "collision_friction", 0));
    }
    if (!import_is_constant(collision->friction, 0)) {
        builder_note(job->builder, "collision_friction: taken as a surface's coefficient, where "
                                   "Godot takes that share of the speed at each step");
    }
    double radius = fabs(gd_number(job->object, "collision_base_size", job->is_2d ? 1 : 0.01));
    if (gd_bool(job->process, "collision_use_scale", false)) {
        gd_span scale = gd_read_span(job, "scale", 1);
        radius *= fabs(scale.low + scale.high) / 2;
    }
    collision->radius = import_tidy(radius * job->unit);
    if (collision->sphere_count + collision->box_count == 0 && !collision->receivers) {
        collision->fields = collision->receivers = true;
        builder_note(job->builder,
                     "collision_mode: hits the fields and receivers that the game adds");
    }
}

void gd_convert_obstacles(gd_conversion *job, const gd_obstacle *obstacles) {
    if (job->is_cpu || job->is_godot_3) {
        return;
    }
    int mode = gd_integer(job->process, "collision_mode", COLLISION_OFF);
    bool is_attracted = gd_bool(job->process, "attractor_interaction_enabled", true);
    obstacle_list *list = builder_allocate(job->builder, 1, sizeof *list);
    if (!list) {
        return;
    }
    job->emitter.collision.spheres = list->spheres;
    job->emitter.collision.boxes = list->boxes;
    for (const gd_obstacle *each = obstacles; each && !job->is_2d; each = each->next) {
        bool attracts = gd_starts_with(each->node->object->type, "GPUParticlesAttractor");
        if (attracts && is_attracted && is_in_reach(job, each)) {
            convert_attractor(job, each);
        } else if (!attracts && mode != COLLISION_OFF && is_in_reach(job, each)) {
            convert_collider(job, each, list);
        }
    }
    if (mode != COLLISION_OFF) {
        convert_response(job, mode);
    }
}
