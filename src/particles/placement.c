#include "particles/placement.h"

#include "base/matrix.h"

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
            emitter->aim == FV_AIM_EMITTER ? fv_plane_normal(&path->to) : (fv_vec3){0, 0, 1};
        path->velocity = fv_flatten(path->velocity, normal);
    }
    separate_turn(path);
}

// Free quads and meshes keep the rotation that the instance had at their births.
static void find_orientations(const fv_placement *placement, const fv_compiled_emitter *emitter,
                              fv_path *path) {
    path->turn_to = fv_pose_relative_rotation(placement->frame, fv_aiming_pose(placement, emitter));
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
    if (is_local) {
        path->from = path->to = fv_matrix_identity();
    } else {
        path->to = fv_matrix_relative(&placement->frame->matrix, &placement->instance->matrix);
        path->from = path->to;
    }
    path->axis = path->velocity = (fv_vec3){0, 0, 0};
    path->turns = 0;
    path->scale_to =
        is_local ? 1 : (float)(fv_aiming_pose(placement, emitter)->scale / placement->frame->scale);
    path->scale_from = path->scale_to;
    path->start = start;
    path->end = end;
    path->has_steady_axes = true;
    if (fv_moves_through_frame(placement)) {
        find_motion(placement, emitter, path);
        path->has_steady_axes = path->turns == 0 && fv_same_axes(&path->from, &path->to);
    }
    path->only_moves = path->has_steady_axes && (is_local || fv_only_moves(&path->to));
    if (emitter->stored & FV_STORED_TURN) {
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
    double scale = fv_aiming_pose(placement, emitter)->scale;
    return scale > 0 && length > 1e-14 * (fv_length(pose->position) + scale)
               ? length / fv_max(scale, FV_SMALLEST_DISTANCE_SCALE)
               : 0;
}
