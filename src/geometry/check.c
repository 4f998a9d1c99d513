#include "geometry/check.h"

#include "base/matrix.h"
#include "geometry/arrays.h"
#include "geometry/poser.h"

fv_mesh_pose fv_default_mesh_pose(void) {
    return (fv_mesh_pose){.matrix = fv_matrix_identity()};
}

static bool check_bones(const fv_mesh_pose *pose, int count, fv_error *error) {
    if (pose->bone_count < count) {
        return fv_fail(error, FV_ERROR_INVALID, "the pose has %d bones, but the mesh has %d",
                       pose->bone_count, count);
    }
    for (int i = 0; i < count; i++) {
        qmatrix bone = fv_bone_matrix(pose->bones, (uint32_t)i);
        if (!fv_is_sane_vector(bone.x) || !fv_is_sane_vector(bone.y) ||
            !fv_is_sane_vector(bone.z) || !fv_is_sane_vector(bone.position)) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "bone %d of the pose has a number that is NaN or past 1e9", i);
        }
    }
    return true;
}

static bool check_morph_weights(const fv_mesh_pose *pose, int count, fv_error *error) {
    if (pose->morph_count < count) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "the pose has %d morph weights, but the mesh has %d targets",
                       pose->morph_count, count);
    }
    for (int i = 0; i < count; i++) {
        if (!(fabsf(pose->morph_weights[i]) <= FV_MAX_NUMBER)) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "morph weight %d of the pose is NaN or past 1e9", i);
        }
    }
    return true;
}

bool fv_mesh_pose_check(const fv_mesh_pose *pose, const fv_geometry *geometry, fv_error *error) {
    if (!fv_is_given(geometry, "geometry", error) || !fv_is_given(pose, "pose", error)) {
        return false;
    }
    if (!fv_matrix_is_valid(&pose->matrix)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "the pose's matrix has a number that is NaN or past 1e15");
    }
    const fv_surface_layout *layout = &geometry->surface->layout;
    return (!pose->bones || check_bones(pose, layout->bone_count, error)) &&
           (!pose->morph_weights || check_morph_weights(pose, layout->morph_count, error));
}

fv_vec3 fv_direction_of(fv_vec3 vector) {
    double largest = fv_max(fabs(vector.x), fv_max(fabs(vector.y), fabs(vector.z)));
    if (largest == 0) {
        return vector;
    }
    return fv_normalize((fv_vec3){vector.x / largest, vector.y / largest, vector.z / largest});
}

bool fv_ray_check(const fv_ray *ray, fv_error *error) {
    if (!fv_is_given(ray, "ray", error)) {
        return false;
    }
    if (!fv_is_sane_point(ray->origin) || !fv_is_sane_point(ray->direction)) {
        return fv_fail(error, FV_ERROR_INVALID, "the ray has a number that is NaN or past 1e15");
    }
    if (fv_same_vector(ray->direction, (fv_vec3){0, 0, 0})) {
        return fv_fail(error, FV_ERROR_INVALID, "the ray's direction is zero");
    }
    return ray->max_distance > 0 ||
           fv_fail(error, FV_ERROR_INVALID, "the ray's max_distance must be positive, or INFINITY");
}
