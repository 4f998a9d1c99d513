// A burning cart that rolls to and fro on rails. Its smoke can ride with it or trail behind.
#ifndef RANGE_CART_H
#define RANGE_CART_H

#include "scene.h"

typedef struct cart {
    fv_node node;
    fv_instance smoke;
    bool carries_smoke; ///< The smoke is measured from the cart, and not from the root.
} cart;

void cart_init(cart *self, scene *stage);

/// Places it as it is `time` seconds into the game.
void cart_update(const cart *self, fv_world *world, double time);

/// Puts the smoke in the other frame. No particle jumps.
void cart_switch_frame(cart *self, fv_world *world);

#endif
