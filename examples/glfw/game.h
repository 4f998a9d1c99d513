// The rules of a brick-breaking game, and the effects that they play. Nothing here draws.
#ifndef BRICKS_GAME_H
#define BRICKS_GAME_H

#include <favilla/favilla.h>

// The court has its middle at the origin, and y is up.
#define COURT_WIDTH 16.0
#define COURT_HEIGHT 12.0
#define ROWS 5
#define COLUMNS 10

typedef struct box {
    fv_vec3 center;
    fv_vec3 size;
    float color[3]; ///< Linear.
} box;

typedef struct game {
    box paddle;
    box ball;
    fv_vec3 velocity; ///< The ball's.
    box bricks[ROWS][COLUMNS];
    bool is_standing[ROWS][COLUMNS];
    int bricks_left;

    fv_world *world;
    fv_effect *burst;
    fv_palette *palettes[ROWS];
    fv_instance trail;
    fv_instance bumper; ///< Rides on the paddle, for sparks to bounce off.
} game;

/// Call game_free even if it fails.
bool game_init(game *self, fv_error *error);
void game_free(game *self);

bool game_step(game *self, double paddle_x, double dt, fv_error *error);

#endif
