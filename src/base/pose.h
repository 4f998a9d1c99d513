// A place in the root's frame, with what is often asked about it worked out.
#ifndef FV_BASE_POSE_H
#define FV_BASE_POSE_H

#include <favilla/math.h>

typedef struct fv_pose {
    uint64_t revision; ///< Rises with every change.
    double scale;      ///< The length of the longest axis.
    bool has_inverse;
    bool only_moves; ///< Its axes are the root's.
    fv_matrix matrix;
    fv_matrix stand_in; ///< With no inverse: axes that have one, turned as it last was, at scale 1.
} fv_pose;

/// Sets a pose for the first time, as if it had been upright until now.
void fv_pose_start(fv_pose *pose, const fv_matrix *matrix, uint64_t revision);

void fv_pose_set(fv_pose *pose, const fv_matrix *matrix, uint64_t revision);

/// A pose with no revision.
fv_pose fv_pose_from(const fv_matrix *matrix);

/// Its rotation at unit length, with scale, shear and mirroring left out.
fv_quat fv_pose_rotation(const fv_pose *pose);

/// The rotation of `pose`, as seen from `frame`.
fv_quat fv_pose_relative_rotation(const fv_pose *frame, const fv_pose *pose);

#endif
