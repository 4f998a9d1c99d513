#include "particles/placement.h"

#include "base/matrix.h"

// Below this scale, `per_distance` stops making its births denser. Otherwise an instance that
// shrinks away as it moves would fill the world.
#define SMALLEST_DISTANCE_SCALE 0.01

// The pose whose rotation and scale a newborn takes.
static const fv_pose *aiming_pose(const fv_placement *placement,
                                  const fv_compiled_emitter *emitter) {
    return emitter->aim == FV_AIM_EMITTER ? placement->instance : placement->frame;
}

// Whether the instance may have been elsewhere in its frame at the start of the step.
static bool moves_through_frame(const fv_placement *placement) {
    return placement->frame != placement->instance && fv_has_moved(placement) &&
           fv_matrix_has_inverse(placement->frame_before);
}

// The rotation that takes `from` to `to`, the short way round.
static fv_quat turn_between(fv_quat from, fv_quat to) {
    fv_quat q = fv_quat_multiply(to, fv_quat_reverse(from));
    return q.w < 0 ? (fv_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

static void set_axes(fv_matrix *matrix, const fv_matrix *axes) {
    *matrix = (fv_matrix){axes->x, axes->y, axes->z, matrix->position};
}

// Blending two turned matrices would shrink what lies between them, so the turn is taken out.
static void separate_turn(fv_path *path) {
    if (fv_same_axes(&path->from, &path->to) || !fv_matrix_has_inverse(&path->from) ||
        !fv_matrix_has_inverse(&path->to)) {
        return;
    }
    // A flip has no halfway: it happens at once.
    if (fv_determinant(&path->from) * fv_determinant(&path->to) < 0) {
        set_axes(&path->from, &path->to);
        return;
    }
    fv_quat turn = turn_between(fv_matrix_rotation(&path->from), fv_matrix_rotation(&path->to));
    fv_vec3 along = {turn.x, turn.y, turn.z};
    fv_transform back = {{0, 0, 0}, fv_quat_reverse(turn), {1, 1, 1}};
    fv_matrix undo = fv_matrix_from_transform(back);
    fv_matrix unturned = fv_matrix_multiply(&undo, &path->to);
    set_axes(&path->to, &unturned);
    path->axis = fv_normalize(along);
    path->turns = fv_angle_degrees(turn.w, fv_length(along)) / 180;
}

// The unit normal of the xy plane that a planar emitter keeps to.
static fv_vec3 plane_normal(const fv_matrix *axes) {
    return fv_normalize(fv_cross(axes->x, axes->y));
}

static void find_motion(const fv_placement *placement, const fv_compiled_emitter *emitter,
                        fv_path *path) {
    path->from = fv_matrix_relative(placement->frame_before, placement->instance_before);
    if (emitter->aim == FV_AIM_EMITTER) {
        path->scale_from = (float)(fv_longest_axis(placement->instance_before) /
                                   fv_longest_axis(placement->frame_before));
    }
    if (path->end > path->start) {
        fv_vec3 travel = fv_subtract(path->to.position, path->from.position);
        path->velocity = fv_scale(travel, 1 / fv_seconds_from_ticks(path->end - path->start));
    }
    if (emitter->is_planar) {
        fv_vec3 normal =
            emitter->aim == FV_AIM_EMITTER ? plane_normal(&path->to) : (fv_vec3){0, 0, 1};
        path->velocity = fv_flatten(path->velocity, normal);
    }
    separate_turn(path);
}

// Free quads and meshes keep the rotation that the instance had at their births.
static void find_orientations(const fv_placement *placement, const fv_compiled_emitter *emitter,
                              fv_path *path) {
    path->turn_to = fv_pose_relative_rotation(placement->frame, aiming_pose(placement, emitter));
    path->turn_from = path->turn_to;
    if (path->turns != 0 && emitter->aim == FV_AIM_EMITTER) {
        fv_pose frame = fv_pose_from(placement->frame_before);
        fv_pose instance = fv_pose_from(placement->instance_before);
        fv_quat turn = turn_between(fv_pose_relative_rotation(&frame, &instance), path->turn_to);
        path->turn_from = fv_quat_multiply(fv_quat_reverse(turn), path->turn_to);
    }
}

void fv_find_path(const fv_placement *placement, const fv_compiled_emitter *emitter, fv_ticks start,
                  fv_ticks end, fv_path *path) {
    bool is_local = placement->frame == placement->instance;
    path->to = is_local
                   ? fv_matrix_identity()
                   : fv_matrix_relative(&placement->frame->matrix, &placement->instance->matrix);
    path->from = path->to;
    path->axis = path->velocity = (fv_vec3){0, 0, 0};
    path->turns = 0;
    path->scale_to =
        is_local ? 1 : (float)(aiming_pose(placement, emitter)->scale / placement->frame->scale);
    path->scale_from = path->scale_to;
    path->start = start;
    path->end = end;
    if (moves_through_frame(placement)) {
        find_motion(placement, emitter, path);
    }
    if (emitter->is_oriented) {
        find_orientations(placement, emitter, path);
    }
}

double fv_path_length(const fv_placement *placement, const fv_compiled_emitter *emitter,
                      const fv_path *path) {
    const fv_matrix *pose = &placement->instance->matrix;
    fv_vec3 travel = fv_map_vector(&placement->frame->matrix,
                                   fv_subtract(path->to.position, path->from.position));
    if (placement->frame == placement->instance) {
        travel = fv_subtract(pose->position, placement->instance_before->position);
    }
    // Riding in a frame leaves rounding errors, which must not count as travel.
    double length = fv_length(travel);
    double scale = aiming_pose(placement, emitter)->scale;
    return scale > 0 && length > 1e-14 * (fv_length(pose->position) + scale)
               ? length / fv_max(scale, SMALLEST_DISTANCE_SCALE)
               : 0;
}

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
                    fv_dot(normal, place_axis(placement, force->axes, force->vector)) < 0 ? -1 : 1);
}

// The velocity of one of the instance's points through the frame, in the root's axes.
static fv_vec3 velocity_of(const fv_placement *placement, fv_vec3 point, double seconds) {
    if (seconds <= 0 || !moves_through_frame(placement)) {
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

void fv_place_forces(const fv_placement *placement, const fv_compiled_emitter *emitter,
                     const double *parameters, double seconds, fv_placed_forces *placed) {
    const fv_matrix *frame = &placement->frame->matrix;
    const fv_matrix *instance = &placement->instance->matrix;
    fv_vec3 zero = {0, 0, 0};
    placed->to_frame = placement->frame->only_moves ? *frame : fv_matrix_inverse(frame);
    placed->normal =
        emitter->is_planar ? plane_normal(axes_of(aiming_pose(placement, emitter))) : zero;
    placed->acceleration = zero;
    placed->drag = 0;

    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *force = &emitter->forces[i];
        fv_vec3 vector;
        if (force->type <= FV_FORCE_DRAG) {
            vector = place_vector(placement, force->axes, force->vector);
        } else {
            vector = emitter->is_planar ? place_planar_axis(placement, force, placed->normal)
                                        : place_axis(placement, force->axes, force->vector);
        }
        if (force->is_steady) {
            add_steady_force(placed, force, vector, parameters);
            continue;
        }
        placed->each[i].vector = vector;
        if (force->type <= FV_FORCE_DRAG) {
            continue; // It has no centre.
        }
        placed->each[i].center = fv_add(fv_subtract(instance->position, frame->position),
                                        fv_map_vector(instance, force->center));
        placed->each[i].center_velocity = velocity_of(placement, force->center, seconds);
    }
}

fv_steady_forces fv_steady_part(const fv_placed_forces *placed) {
    fv_vec3 a = fv_map_vector(&placed->to_frame, fv_flatten(placed->acceleration, placed->normal));
    return (fv_steady_forces){{(float)a.x, (float)a.y, (float)a.z}, (float)placed->drag};
}
