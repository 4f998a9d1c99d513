// Reads bytes as calls on a world. Unlike those of a random game, on whose ids and assets they
// work, their numbers may be huge, tiny, negative or not numbers at all.
#ifndef TESTS_FUZZ_SCRIPT_H
#define TESTS_FUZZ_SCRIPT_H

#include "frame/game.h"
#include "fuzz/fuzz.h"

enum {
    CALL_BYTES = 24 ///< Each call has this many, so that changing one leaves the rest alone.
};

/// One call's bytes, and the ids that they picked. Any of those may be null or stale.
typedef struct call {
    const uint8_t *bytes;
    int taken;
    fv_world *world;
    game *game;
    fv_instance *instance;
    fv_node *node;
    fv_receiver *receiver;
    fv_decal *decal;
    fv_decal_material *material;
} call;

/// False if the world refused it.
typedef bool action(call *c);

extern action *const instance_actions[];
extern action *const decal_actions[];
extern const int instance_action_count, decal_action_count;

/// The same ones each time.
const assets *script_assets(void);

/// Makes one call from each CALL_BYTES.
void run_script(game *g, fv_world *world, const uint8_t *data, size_t size);

// These take the call's next bytes. Most numbers are from 0 to 2.

int take_below(call *c, int limit);
int take_int(call *c);
double take_number(call *c);
fv_vec3 take_vector(call *c);
fv_transform take_pose(call *c);
fv_matrix take_matrix(call *c);
fv_camera take_camera(call *c);
fv_node take_node(call *c);
fv_effect *take_effect(call *c);

#endif
