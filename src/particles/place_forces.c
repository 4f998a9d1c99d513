#include "particles/place_forces.h"

// The living keep their forces when the instance shrinks to a point.
static const fv_matrix *axes_of(const fv_pose *pose) {
    return pose->scale > 0 ? &pose->matrix : &pose->stand_in;
}

// Takes a vector from the axes that a force is written in to the root's, at the frame's scale.
static fv_vec3 place_vector(const fv_placement *placement, fv_axes axes, fv_vec3 v) {
    const fv_pose *instance = placement->instance;
    if (axes == FV_AXES_EMITTER) {
        double scale = placement->frame->scale / (instance->scale > 0 ? instance->scale : 1);
        return fv_scale(fv_map_vector(axes_of(instance), v), scale);
    }
    return axes == FV_AXES_SPACE ? fv_map_vector(&placement->frame->matrix, v)
                                 : fv_scale(v, placement->frame->scale);
}

// In a mirror, what turned anticlockwise turns clockwise.
static fv_vec3 place_axis(const fv_placement *placement, fv_axes axes, fv_vec3 axis) {
    if (axes == FV_AXES_ROOT) {
        return axis;
    }
    const fv_matrix *matrix =
        axes_of(axes == FV_AXES_EMITTER ? placement->instance : placement->frame);
    return fv_scale(fv_normalize(fv_map_vector(matrix, axis)), fv_determinant(matrix) < 0 ? -1 : 1);
}

// The plane's normal, on the side that the axis points to. In the root's axes, a flip changes
// nothing.
static fv_vec3 place_planar_axis(const fv_placement *placement, const fv_force_op *force,
                                 fv_vec3 normal) {
    return fv_scale(normal,
                    fv_dot(normal, place_axis(placement, force->def->axes, force->vector)) < 0 ? -1
                                                                                               : 1);
}

// The velocity of one of the instance's points through the frame, in the root's axes.
static fv_vec3 velocity_of(const fv_placement *placement, fv_vec3 point, double seconds) {
    if (seconds <= 0 || !fv_moves_through_frame(placement)) {
        return (fv_vec3){0, 0, 0};
    }
    fv_matrix from = fv_matrix_relative(placement->frame_before, placement->instance_before);
    fv_matrix to = fv_matrix_relative(&placement->frame->matrix, &placement->instance->matrix);
    fv_vec3 travel = fv_subtract(fv_map_point(&to, point), fv_map_point(&from, point));
    return fv_scale(fv_map_vector(&placement->frame->matrix, travel), 1 / seconds);
}

static void add_steady_force(fv_placed_forces *placed, const fv_force_op *force, fv_vec3 vector,
                             const double *parameters) {
    const fv_number_op *op = &force->amount;
    double amount = fv_clamp(op->min * fv_number_factor(op, parameters), op->floor, op->ceiling);
    if (force->type == FV_FORCE_DRAG) {
        placed->drag += amount;
    } else {
        placed->acceleration = fv_add(placed->acceleration, fv_scale(vector, amount));
    }
}

static fv_vec3 normal_of(const fv_placement *placement, const fv_compiled_emitter *emitter) {
    return emitter->is_planar ? fv_plane_normal(axes_of(fv_aiming_pose(placement, emitter)))
                              : (fv_vec3){0, 0, 0};
}

static fv_vec3 place_own_vector(const fv_placement *placement, const fv_compiled_emitter *emitter,
                                const fv_force_op *force) {
    if (force->type == FV_FORCE_ACCELERATION || fv_is_drag(force->type)) {
        return fv_scale(place_vector(placement, force->def->axes, force->vector),
                        1 / placement->frame->scale);
    }
    bool goes_around = force->type == FV_FORCE_TANGENTIAL || force->type == FV_FORCE_ORBIT;
    return goes_around && emitter->is_planar
               ? place_planar_axis(placement, force, normal_of(placement, emitter))
               : place_axis(placement, force->def->axes, force->vector);
}

// Orbits and limits set positions and velocities outright, so their axes must suit the plane.
static void fit_to_plane(fv_placed_force *force, fv_vec3 normal) {
    if (fv_dot(normal, normal) == 0) {
        return;
    }
    if (force->op->type == FV_FORCE_LIMIT) {
        fv_vec3 across = fv_flatten(force->vector, normal);
        force->vector = fv_length(across) > 1e-6 ? fv_normalize(across) : (fv_vec3){0, 0, 0};
    } else if (force->op->type == FV_FORCE_ORBIT && force->is_foreign) {
        force->amount *= (float)fv_dot(force->vector, normal);
        force->vector = normal;
    }
}

void fv_add_field_force(fv_placed_forces *placed, const fv_placed_force *offered, fv_vec3 origin) {
    fv_placed_force *force = &placed->each[placed->count++];
    *force = *offered;
    force->center = fv_subtract(force->center, origin);
    force->origin = fv_subtract(force->origin, origin);
    fit_to_plane(force, placed->normal);
    fv_note_force(&placed->traits, force->op, true);
}

static void place_zone(const fv_pose *instance, const fv_zone_def *zone, fv_placed_force *placed) {
    const fv_matrix *axes = instance->has_inverse ? &instance->matrix : &instance->stand_in;
    fv_vec3 half = fv_half_size_of(zone);
    fv_matrix box = {
        fv_scale(axes->x, half.x), fv_scale(axes->y, half.y), fv_scale(axes->z, half.z), {0, 0, 0}};
    double shrink = 1 / fv_longest_axis(axes);
    placed->to_zone = fv_matrix_inverse(&box);
    placed->axes = (fv_matrix){
        fv_scale(axes->x, shrink), fv_scale(axes->y, shrink), fv_scale(axes->z, shrink), {0, 0, 0}};
}

void fv_place_force(const fv_placement *placement, const fv_compiled_emitter *emitter,
                    const fv_force_op *force, double seconds, fv_placed_force *placed) {
    const fv_matrix *instance = &placement->instance->matrix;
    placed->op = force;
    placed->is_foreign = false;
    placed->scale = fv_aiming_pose(placement, emitter)->scale;
    placed->center = fv_add(fv_subtract(instance->position, placement->frame->matrix.position),
                            fv_map_vector(instance, force->def->center));
    placed->center_velocity = velocity_of(placement, force->def->center, seconds);
    placed->vector = force->type == FV_FORCE_FOLLOW ? placed->center_velocity
                                                    : place_own_vector(placement, emitter, force);
    if (force->def->zone.type != FV_ZONE_EVERYWHERE) {
        place_zone(placement->instance, &force->def->zone, placed);
    }
}

fv_collider fv_place_collider(const fv_collider *collider, const fv_pose *instance,
                              fv_vec3 origin) {
    const fv_matrix *matrix = &instance->matrix;
    fv_collider placed = *collider;
    placed.center =
        fv_add(fv_subtract(matrix->position, origin), fv_map_vector(matrix, collider->center));
    if (instance->only_moves) {
        return placed;
    }
    if (collider->type == FV_COLLIDER_PLANE) {
        fv_matrix inverse = fv_matrix_inverse(instance->has_inverse ? matrix : &instance->stand_in);
        fv_vec3 n = collider->axes[0];
        placed.axes[0] = fv_normalize(
            (fv_vec3){fv_dot(inverse.x, n), fv_dot(inverse.y, n), fv_dot(inverse.z, n)});
        return placed;
    }
    fv_vec3 x = fv_map_vector(matrix, collider->axes[0]);
    fv_vec3 y = fv_map_vector(matrix, collider->axes[1]);
    fv_vec3 z = fv_map_vector(matrix, collider->axes[2]);
    // A box that would be sheared stays square.
    placed.axes[0] = fv_normalize(x);
    placed.axes[1] = fv_normalize(fv_flatten(y, placed.axes[0]));
    placed.axes[2] = fv_cross(placed.axes[0], placed.axes[1]);
    fv_vec3 half = collider->half_size;
    placed.half_size =
        (fv_vec3){half.x * fv_length(x), half.y * fv_length(y), half.z * fv_length(z)};
    placed.length *= fv_length(x);
    placed.radius *= instance->scale;
    return placed;
}

void fv_add_collider(fv_placed_forces *placed, const fv_collider *collider) {
    fv_collider *added = &placed->colliders[placed->collider_count++];
    *added = *collider;
    added->is_moving = placed->steps_per_second > 0 && (collider->is_moving || placed->frame_moves);
    if (placed->frame_moves) {
        added->motion = collider->is_moving
                            ? fv_matrix_multiply(&collider->motion, &placed->frame_motion)
                            : placed->frame_motion;
    }
}

// An emitter's own planes stand for the ground, so moving the instance gives them no speed.
static void place_colliders(const fv_placement *placement, const fv_collision_op *collision,
                            double seconds, fv_placed_forces *placed) {
    const fv_matrix *frame = &placement->frame->matrix;
    bool can_move = seconds > 0 && collision->is_used;
    placed->steps_per_second = can_move ? 1 / seconds : 0;
    placed->frame_moves =
        can_move && fv_find_motion(frame, placement->frame_before, &placed->frame_motion);
    for (int i = 0; i < collision->collider_count; i++) {
        fv_collider own =
            fv_place_collider(&collision->colliders[i], placement->instance, frame->position);
        if (own.type == FV_COLLIDER_PLANE || !fv_moves_through_frame(placement)) {
            placed->colliders[placed->collider_count++] = own;
            continue;
        }
        own.is_moving =
            fv_find_motion(placement->instance_before, &placement->instance->matrix, &own.motion);
        fv_add_collider(placed, &own);
    }
}

void fv_place_forces(const fv_placement *placement, const fv_compiled_emitter *emitter,
                     const double *parameters, double seconds, fv_placed_forces *placed) {
    const fv_matrix *frame = &placement->frame->matrix;
    placed->to_frame = placement->frame->only_moves ? *frame : fv_matrix_inverse(frame);
    placed->normal = normal_of(placement, emitter);
    placed->acceleration = (fv_vec3){0, 0, 0};
    placed->drag = 0;
    placed->traits = emitter->motion;
    placed->count = placed->collider_count = 0;
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *force = &emitter->forces[i];
        if (force->is_steady) {
            add_steady_force(placed, force,
                             place_vector(placement, force->def->axes, force->vector), parameters);
        } else {
            fv_place_force(placement, emitter, force, seconds, &placed->each[placed->count]);
            fit_to_plane(&placed->each[placed->count++], placed->normal);
        }
    }
    place_colliders(placement, &emitter->collision, seconds, placed);
}

fv_steady_forces fv_steady_part(const fv_placed_forces *placed) {
    fv_vec3 a = fv_map_vector(&placed->to_frame, fv_flatten(placed->acceleration, placed->normal));
    return (fv_steady_forces){{(float)a.x, (float)a.y, (float)a.z}, (float)placed->drag};
}
