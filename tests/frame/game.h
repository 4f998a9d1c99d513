// A game that calls everything which changes a world, at random. Give a new call an action in
// game.c, and the tests of snapshots will find any state of it that is not saved.
#ifndef TESTS_FRAME_GAME_H
#define TESTS_FRAME_GAME_H

#include "decals/support.h"

/// With a view of 60 degrees.
fv_camera viewer_at(fv_vec3 eye, fv_vec3 target);

/// Makes that the world's one viewer.
void look(fv_world *world, fv_vec3 eye, fv_vec3 target);

enum {
    GAME_EFFECTS = 5,
    GAME_SHEETS = 3,
    GAME_SLOTS = 5
};

/// What stays the same through a game.
typedef struct assets {
    fv_effect *effects[GAME_EFFECTS];
    fv_geometry *sheets[GAME_SHEETS];
    fv_palette *palette;
    fv_draw_list *list;
} assets;

assets make_assets(uint64_t seed);
void free_assets(assets *all);

/// A copy of it rolls the game back. It starts as assets, dice and zeroes.
typedef struct game {
    const assets *assets;
    bool is_restless; ///< It touches each instance before each step, so that none is passed over.
    dice dice;
    fv_instance instances[GAME_SLOTS];
    fv_node nodes[GAME_SLOTS];
    fv_receiver receivers[GAME_SLOTS];
    fv_decal decals[GAME_SLOTS];
    fv_decal_material materials[GAME_SLOTS];
} game;

/// Makes some calls, most frames a step, and then some more calls.
void play_frame(game *g, fv_world *world);

/// A hash of the game's ids and of all that can be seen of the world.
uint64_t hash_game(const game *g, const fv_world *world);

#endif
