// The whole game, and the order of one step.
#ifndef RANGE_GAME_H
#define RANGE_GAME_H

#include "cart.h"
#include "figure.h"
#include "gun.h"

typedef struct game {
    scene scene;
    mesh ground;
    figure figure;
    cart cart;
    player player;
    gun gun;
    double time; ///< Seconds.
} game;

/// An OpenGL context must be current. The game points into itself, so it must stay where it is.
void game_init(game *self);
void game_free(game *self);

void game_step(game *self, const input *asked, double dt);

#endif
