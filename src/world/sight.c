// What a world's viewers can see of an instance, and from how far.
#include "world/budget.h"

#include "base/matrix.h"

// Births fade out over this last part of the way to the cull distance.
#define FADING_PART 0.25

fv_viewer fv_viewer_from(const fv_camera *camera) {
    fv_viewpoint point = fv_camera_viewpoint(camera);
    fv_viewer viewer = {.frustum = fv_camera_frustum(camera),
                        .eye = fv_add(camera->origin, point.eye),
                        .layer_mask = camera->layer_mask,
                        .has_perspective = point.is_perspective,
                        .culls = camera->cull};
    for (int i = 0; i < FV_COUNT_OF(viewer.frustum.planes); i++) {
        double length = fv_length(viewer.frustum.planes[i].normal);
        double factor = length > 0 ? 1 / length : 0; // A far plane may be at infinity.
        viewer.frustum.planes[i].normal = fv_scale(viewer.frustum.planes[i].normal, factor);
        viewer.frustum.planes[i].offset *= factor;
    }
    return viewer;
}

// 0 if no viewer has its layers.
static double distance_to_nearest(const fv_budget_state *budget, uint32_t layers, fv_vec3 place) {
    double nearest = HUGE_VAL;
    for (int i = 0; i < budget->viewer_count; i++) {
        const fv_viewer *viewer = &budget->viewers[i];
        fv_vec3 offset = fv_subtract(place, viewer->eye);
        if (viewer->layer_mask & layers) {
            nearest = fv_min(nearest, viewer->has_perspective ? fv_dot(offset, offset) : 0);
        }
    }
    return nearest < HUGE_VAL ? sqrt(nearest) : 0;
}

fv_sighting fv_sight(const fv_world *world, const fv_instance_record *instance) {
    const fv_budget *settings = &world->budget.settings;
    const fv_effect_budget_def *own = &instance->parts.compiled->def.budget;
    double thin = own->thin_distance > 0 ? own->thin_distance : settings->thin_distance;
    double cull = own->cull_distance > 0 ? own->cull_distance : settings->cull_distance;
    if (thin + cull == 0) {
        return (fv_sighting){.density = 1};
    }
    const fv_pose *pose = &fv_nodes_at(&world->nodes, instance->node)->pose;
    double in_root = distance_to_nearest(&world->budget, instance->layers, pose->matrix.position);
    double distance =
        (in_root / fv_max(pose->scale, 1e-30) - own->radius) / settings->distance_scale;
    // Falling with the square keeps as many particles to a pixel.
    double density = thin > 0 && distance > thin ? (thin / distance) * (thin / distance) : 1;
    density *= cull > 0 ? fv_clamp((cull - distance) / (FADING_PART * cull), 0, 1) : 1;
    return (fv_sighting){density, cull > 0 && distance >= cull};
}

static bool sees_ball(const fv_frustum *frustum, fv_vec3 center, double radius) {
    fv_vec3 offset = fv_subtract(center, frustum->origin);
    for (int i = 0; i < FV_COUNT_OF(frustum->planes); i++) {
        if (fv_dot(frustum->planes[i].normal, offset) + frustum->planes[i].offset < -radius) {
            return false;
        }
    }
    return true;
}

bool fv_is_origin_seen(const fv_world *world, const fv_instance_record *instance, double radius) {
    const fv_pose *pose = &fv_nodes_at(&world->nodes, instance->node)->pose;
    for (int i = 0; i < world->budget.viewer_count; i++) {
        const fv_viewer *viewer = &world->budget.viewers[i];
        if ((viewer->layer_mask & instance->layers) &&
            (!viewer->culls ||
             sees_ball(&viewer->frustum, pose->matrix.position, radius * pose->scale))) {
            return true;
        }
    }
    return false;
}

bool fv_are_bounds_seen(const fv_world *world, const fv_instance_record *instance, fv_bounds box) {
    for (int i = 0; i < world->budget.viewer_count && !fv_bounds_is_empty(box); i++) {
        const fv_viewer *viewer = &world->budget.viewers[i];
        if ((viewer->layer_mask & instance->layers) &&
            (!viewer->culls || fv_frustum_sees(&viewer->frustum, box))) {
            return true;
        }
    }
    return false;
}
