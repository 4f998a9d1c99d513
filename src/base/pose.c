#include "base/pose.h"

#include "base/matrix.h"

// A pose that shrank to a point keeps its proportions. One that was flattened had lost them.
static fv_matrix stand_in_for(const fv_matrix *last, const fv_matrix *flat) {
    if (fv_longest_axis(flat) < 1e-3 * fv_longest_axis(last)) {
        double factor = 1 / fv_longest_axis(last);
        return (fv_matrix){fv_scale(last->x, factor),
                           fv_scale(last->y, factor),
                           fv_scale(last->z, factor),
                           {0, 0, 0}};
    }
    double mirror = fv_determinant(last) < 0 ? -1 : 1;
    return fv_matrix_from_transform(
        (fv_transform){{0, 0, 0}, fv_matrix_rotation(last), {1, 1, mirror}});
}

void fv_pose_set(fv_pose *pose, const fv_matrix *matrix, uint64_t revision) {
    bool only_moves = fv_only_moves(matrix);
    bool has_inverse = only_moves || fv_matrix_has_inverse(matrix);
    if (pose->has_inverse && !has_inverse) {
        pose->stand_in = stand_in_for(&pose->matrix, matrix);
    }
    pose->revision = revision;
    pose->scale = only_moves ? 1 : fv_longest_axis(matrix);
    pose->has_inverse = has_inverse;
    pose->only_moves = only_moves;
    pose->matrix = *matrix;
}

void fv_pose_start(fv_pose *pose, const fv_matrix *matrix, uint64_t revision) {
    pose->has_inverse = true;
    pose->matrix = fv_matrix_identity();
    fv_pose_set(pose, matrix, revision);
}

fv_pose fv_pose_from(const fv_matrix *matrix) {
    fv_pose pose = {0};
    fv_pose_start(&pose, matrix, 0);
    return pose;
}

fv_quat fv_pose_rotation(const fv_pose *pose) {
    if (pose->only_moves) {
        return (fv_quat){0, 0, 0, 1};
    }
    fv_quat q = fv_matrix_rotation(pose->has_inverse ? &pose->matrix : &pose->stand_in);
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (fv_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

fv_quat fv_pose_relative_rotation(const fv_pose *frame, const fv_pose *pose) {
    return fv_quat_multiply(fv_quat_reverse(fv_pose_rotation(frame)), fv_pose_rotation(pose));
}
