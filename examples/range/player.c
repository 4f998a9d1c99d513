#include "player.h"

#include "terrain.h"

#define EYE_HEIGHT 1.65
#define KNEE_HEIGHT 0.5
#define WALKING_SPEED 4.0
#define ARMS_LENGTH 1.3 // How near the player can come to a wall.
#define FENCE 17.0      // How far the player can go from the middle.
#define MAX_PITCH 85.0

static fv_transform head_pose(const player *self) {
    fv_quat turn = fv_quat_from_euler((fv_vec3){self->pitch, self->yaw, 0});
    return (fv_transform){self->eye, turn, {1, 1, 1}};
}

void player_init(player *self, fv_world *world) {
    *self = (player){.eye = {0, EYE_HEIGHT, 4}};
    self->head = fv_node_create(world, fv_world_root(world), head_pose(self));
}

static bool is_blocked(const player *self, const scene *stage, fv_vec3 heading) {
    fv_vec3 knee = fv_add(self->eye, (fv_vec3){0, KNEE_HEIGHT - EYE_HEIGHT, 0});
    fv_receiver_hit hit = scene_cast_ray(stage, knee, heading, ARMS_LENGTH);
    const object *obstacle = hit.user_data;
    return obstacle && obstacle->substance != EARTH;
}

static void walk(player *self, const scene *stage, const input *asked, double dt) {
    fv_vec3 right = fv_normalize(fv_cross(player_gaze(self), (fv_vec3){0, 1, 0}));
    fv_vec3 forward = fv_cross((fv_vec3){0, 1, 0}, right);
    fv_vec3 heading =
        fv_normalize(fv_add(fv_scale(right, asked->right), fv_scale(forward, asked->forward)));
    fv_vec3 next = fv_add(self->eye, fv_scale(heading, WALKING_SPEED * dt));
    if (fv_length(heading) > 0 && hypot(next.x, next.z) < FENCE &&
        !is_blocked(self, stage, heading)) {
        self->eye = (fv_vec3){next.x, terrain_height(next.x, next.z) + EYE_HEIGHT, next.z};
    }
}

void player_update(player *self, const scene *stage, const input *asked, double dt) {
    self->yaw += asked->turn_left;
    self->pitch = fmin(fmax(self->pitch + asked->turn_up, -MAX_PITCH), MAX_PITCH);
    walk(self, stage, asked, dt);
    fv_node_set_transform(stage->world, self->head, head_pose(self));
}

fv_vec3 player_gaze(const player *self) {
    return fv_scale(fv_matrix_from_transform(head_pose(self)).z, -1);
}

fv_camera player_camera(const player *self, double aspect) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, self->eye, fv_add(self->eye, player_gaze(self)), (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 50, aspect, 0.1, 100);
    return camera;
}
