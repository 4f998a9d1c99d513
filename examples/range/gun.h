// A rifle that fires bullets, which are rays, and paintballs, which are particles.
#ifndef RANGE_GUN_H
#define RANGE_GUN_H

#include "player.h"

enum {
    FLASH,
    IMPACT,
    BLOOD,
    PAINT,
    GUN_EFFECT_COUNT,
};

typedef struct gun {
    fv_node node; ///< At the muzzle, pointing along its +x.
    fv_effect *effects[GUN_EFFECT_COUNT];
    fv_instance flash;
    fv_instance paintballs; ///< One instance holds them all.
    fv_decal_material wound;
    fv_palette *earth;
    double since_shot; ///< Seconds.
    int shot_count;
} gun;

void gun_init(gun *self, scene *stage, fv_node head);
void gun_free(gun *self);

void gun_update(gun *self, const scene *stage, const player *holder, const input *asked, double dt);

#endif
