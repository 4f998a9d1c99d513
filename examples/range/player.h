// Walking and looking, in the first person.
#ifndef RANGE_PLAYER_H
#define RANGE_PLAYER_H

#include "scene.h"

/// What the player asks for in one frame.
typedef struct input {
    double forward; ///< From -1 to 1.
    double right;
    double turn_left; ///< Degrees.
    double turn_up;
    bool fire;
    bool paint;
    bool switch_frame; ///< Of the cart's smoke.
    bool clean;
} input;

typedef struct player {
    fv_vec3 eye;
    double yaw; ///< Degrees to the left of -z.
    double pitch;
    fv_node head; ///< At the eye, looking along its -z.
} player;

void player_init(player *self, fv_world *world);
void player_update(player *self, const scene *stage, const input *asked, double dt);

/// A unit vector along the line of sight.
fv_vec3 player_gaze(const player *self);

/// `aspect` is width over height.
fv_camera player_camera(const player *self, double aspect);

#endif
