#include "fuzz/script.h"

#include <float.h>
#include <limits.h>

const assets *script_assets(void) {
    static assets all;
    if (!all.list) {
        all = make_assets(3);
        clean_up(NULL);
    }
    return &all;
}

int take_below(call *c, int limit) {
    return c->bytes[c->taken++ % CALL_BYTES] % limit;
}

int take_int(call *c) {
    static const int extremes[] = {-1, INT_MIN, INT_MAX, 128, 129, 4096, 65536, 1 << 28};
    int byte = take_below(c, 256);
    return byte < 224 ? byte % 20 : extremes[byte % COUNT_OF(extremes)];
}

double take_number(call *c) {
    static const double extremes[] = {0,    -0.0,    -1,      100,      1e4,       1e7,
                                      1e9,  1e15,    -1e15,   1e-7,     1e-20,     1e-45,
                                      1e30, DBL_MIN, DBL_MAX, INFINITY, -INFINITY, NAN};
    int byte = take_below(c, 256);
    int tame = 256 - COUNT_OF(extremes);
    return byte < tame ? 2.0 * byte / tame : extremes[byte - tame];
}

fv_vec3 take_vector(call *c) {
    fv_vec3 v;
    v.x = take_number(c);
    v.y = take_number(c);
    v.z = take_number(c);
    return v;
}

fv_transform take_pose(call *c) {
    fv_transform pose;
    pose.position = take_vector(c);
    pose.rotation = (fv_quat){.x = take_number(c), .w = 1};
    pose.scale = take_vector(c);
    return pose;
}

fv_matrix take_matrix(call *c) {
    fv_matrix matrix = {.z = {0, 0, 1}};
    matrix.x = take_vector(c);
    matrix.y = take_vector(c);
    matrix.position = take_vector(c);
    return matrix;
}

fv_camera take_camera(call *c) {
    fv_camera camera = fv_default_camera();
    camera.origin.x = take_number(c);
    fv_camera_look_at(&camera, take_vector(c), vec(0, 0, 0), vec(0, 1, 0));
    bool is_flat = take_below(c, 2);
    double size = take_number(c) * (is_flat ? 2 : 60);
    (is_flat ? fv_camera_orthographic : fv_camera_perspective)(&camera, size, 1, take_number(c), 9);
    return camera;
}

fv_node take_node(call *c) {
    int slot = take_below(c, 4 * GAME_SLOTS);
    if (slot < GAME_SLOTS) {
        return fv_instance_node(c->world, c->game->instances[slot]);
    }
    return slot < 2 * GAME_SLOTS ? c->game->nodes[slot - GAME_SLOTS] : (fv_node){0};
}

fv_effect *take_effect(call *c) {
    return c->game->assets->effects[take_below(c, GAME_EFFECTS)];
}

static void run_call(game *g, fv_world *world, const uint8_t *bytes) {
    call c = {.bytes = bytes, .world = world, .game = g};
    int kind = take_below(&c, instance_action_count + decal_action_count);
    // Few slots, so that calls meet.
    int slot = take_below(&c, 2);
    c.instance = &g->instances[slot];
    c.node = &g->nodes[slot];
    c.receiver = &g->receivers[slot];
    c.decal = &g->decals[slot];
    c.material = &g->materials[slot];
    action *chosen = kind < instance_action_count ? instance_actions[kind]
                                                  : decal_actions[kind - instance_action_count];
    if (!chosen(&c)) {
        check_refusal(fv_world_error(world));
    }
}

void run_script(game *g, fv_world *world, const uint8_t *data, size_t size) {
    for (; size >= CALL_BYTES; data += CALL_BYTES, size -= CALL_BYTES) {
        run_call(g, world, data);
    }
}
