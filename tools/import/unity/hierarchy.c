#include "hierarchy.h"

fv_vec3 unity_flip(fv_vec3 vector) {
    return (fv_vec3){vector.x, vector.y, -vector.z};
}

static fv_matrix from_quat(fv_quat rotation) {
    fv_transform transform = fv_transform_at(0, 0, 0);
    if (rotation.x != 0 || rotation.y != 0 || rotation.z != 0) {
        transform.rotation = rotation;
    }
    return fv_matrix_from_transform(transform);
}

// Unity turns about z, then x, then y. The mirror reverses the turns about x and y.
fv_matrix unity_euler(fv_vec3 degrees) {
    fv_matrix first = from_quat(fv_quat_from_euler((fv_vec3){0, 0, degrees.z}));
    fv_matrix then = from_quat(fv_quat_from_euler((fv_vec3){-degrees.x, -degrees.y, 0}));
    return placement_multiply(&then, &first);
}

fv_matrix unity_scaled(fv_matrix matrix, fv_vec3 scale) {
    return (fv_matrix){fv_scale(matrix.x, scale.x), fv_scale(matrix.y, scale.y),
                       fv_scale(matrix.z, scale.z), matrix.position};
}

static void add_level(unity_world *world, unity_pose *pose, const unity_object *transform) {
    const unity_node *settings = transform->settings;
    fv_vec3 axis = unity_vector(settings, "m_LocalRotation", 0);
    fv_matrix turn = from_quat(
        (fv_quat){-axis.x, -axis.y, axis.z, unity_number(settings, "m_LocalRotation.w", 1)});
    fv_matrix local = unity_scaled(turn, unity_vector(settings, "m_LocalScale", 1));
    local.position = unity_flip(unity_vector(settings, "m_LocalPosition", 0));
    // A RectTransform keeps its x and y here.
    local.position.x = unity_number(settings, "m_AnchoredPosition.x", local.position.x);
    local.position.y = unity_number(settings, "m_AnchoredPosition.y", local.position.y);
    pose->matrix = placement_multiply(&local, &pose->matrix);
    pose->turn = placement_multiply(&turn, &pose->turn);
    pose->root = transform;
    pose->root_position = local.position;

    const unity_object *owner = unity_follow(world, transform, unity_get(settings, "m_GameObject"));
    if (owner) {
        pose->is_active = pose->is_active && unity_int(owner->settings, "m_IsActive", 1) != 0;
        pose->is_removed = pose->is_removed || owner->is_removed;
    }
}

unity_pose unity_find_pose(unity_world *world, const unity_object *transform) {
    unity_pose pose = {
        .matrix = placement_identity(),
        .turn = placement_identity(),
        .own_scale = unity_vector(transform ? transform->settings : NULL, "m_LocalScale", 1),
        .is_active = true,
    };
    for (int level = 0; transform; level++) {
        if (level == UNITY_MAX_LEVELS) {
            fv_fail(world->builder->error, FV_ERROR_LIMIT,
                    "a Transform is inside itself, or past the limit of %d levels",
                    UNITY_MAX_LEVELS);
            world->has_failed = true;
            break;
        }
        add_level(world, &pose, transform);
        transform = unity_parent(world, transform);
    }
    pose.is_cut_off = !pose.root || unity_has_parent(pose.root);
    return pose;
}
