// Decides which node each emitter's particles are measured from.
#include "world/world.h"

#include "effect/place.h"

int fv_find_named_frame(fv_world *world, const fv_compiled *compiled, int emitter) {
    const char *name = compiled->emitters[emitter].def->space.node;
    int node = fv_nodes_find(&world->nodes, name);
    if (node == FV_NONE) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "emitters[%d].space.node: the world has no node named \"%s\"", emitter, name);
        fv_prefix_file(&world->error, compiled->path);
    }
    return node;
}

bool fv_update_frame(fv_world *world, fv_instance_record *instance, int emitter) {
    fv_emitter_state *state = &instance->parts.emitters[emitter];
    int wanted = fv_wanted_frame(world, instance, emitter);
    bool has_inverse = fv_nodes_at(&world->nodes, wanted)->pose.has_inverse;
    if (wanted == state->frame) {
        return has_inverse;
    }
    // Particles in a flat frame come back with its scale, unless it has been destroyed.
    if (state->pool.chunks.count > 0) {
        const fv_node_record *current = fv_nodes_at(&world->nodes, state->frame);
        if (!has_inverse || (!current->pose.has_inverse && !current->is_removed)) {
            return false;
        }
    }
    int old = state->frame;
    state->frame = wanted;
    fv_nodes_hold(&world->nodes, wanted);
    if (old != FV_NONE) {
        fv_pool_context context = fv_context_of(world, instance, emitter);
        fv_pool_rebase(&state->pool, &world->store, &context,
                       &fv_nodes_at(&world->nodes, old)->pose);
        fv_nodes_let_go(&world->nodes, old);
    }
    return has_inverse;
}

void fv_update_frames(fv_world *world, fv_instance_record *instance) {
    fv_end_rest(instance);
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        fv_update_frame(world, instance, emitter);
    }
}

bool fv_override_space(fv_world *world, fv_instance_record *instance, const fv_space *space) {
    if ((unsigned)space->type > FV_SPACE_NODE) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the space's type is not an fv_space_type");
    }
    int node = space->type == FV_SPACE_NODE ? fv_require_node(world, space->node) : FV_NONE;
    if (space->type == FV_SPACE_NODE && node == FV_NONE) {
        return false;
    }
    instance->has_space = true;
    instance->space = space->type;
    fv_nodes_swap_hold(&world->nodes, &instance->space_node, node);
    return true;
}

// A node that an emitter names is not looked up while the instance overrides its space.
static bool end_override(fv_world *world, fv_instance_record *instance) {
    fv_parts *parts = &instance->parts;
    for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
        int *named = &parts->emitters[emitter].named;
        if (parts->compiled->emitters[emitter].space == FV_SPACE_NODE && *named == FV_NONE) {
            fv_nodes_swap_hold(&world->nodes, named,
                               fv_find_named_frame(world, parts->compiled, emitter));
            if (*named == FV_NONE) {
                return false;
            }
        }
    }
    instance->has_space = false;
    fv_nodes_swap_hold(&world->nodes, &instance->space_node, FV_NONE);
    return true;
}

bool fv_instance_set_space(fv_world *world, fv_instance instance, const fv_space *space) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record ||
        !(space ? fv_override_space(world, record, space) : end_override(world, record))) {
        return false;
    }
    fv_update_frames(world, record);
    return true;
}

bool fv_instance_follow(fv_world *world, fv_instance instance, fv_node node) {
    const fv_instance_record *record = fv_change_instance(world, instance);
    if (!record) {
        return false;
    }
    if (fv_is_null_node(node)) {
        return fv_nodes_stop_following(&world->nodes, record->node, &world->error);
    }
    int leader = fv_require_node(world, node);
    return leader != FV_NONE && fv_nodes_follow(&world->nodes, record->node, leader, &world->error);
}
