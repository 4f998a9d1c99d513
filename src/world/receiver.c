// The public face of receivers.
#include "world/decals.h"

#include "base/matrix.h"

enum {
    RECEIVER_DEF_COOKIE = 0x46526376
};

/// The parts that a call is for: numbers from `first` up to `end`.
typedef struct selection {
    fv_receivers *receivers;
    const int *parts;
    int first;
    int end;
} selection;

fv_receiver_def fv_default_receiver_def(void) {
    return (fv_receiver_def){.mask = 1, .layers = 1, .cookie = RECEIVER_DEF_COOKIE};
}

int fv_require_receiver(fv_world *world, fv_receiver id) {
    int index = fv_find_receiver(&world->decals.receivers, id);
    if (!index) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "no such receiver: it was destroyed or never made");
    }
    return index;
}

static bool check_matrix(fv_world *world, const fv_matrix *matrix) {
    return (matrix && fv_matrix_is_valid(matrix)) ||
           fv_fail(&world->error, FV_ERROR_INVALID,
                   "the part's matrix is missing, or has a NaN, an infinity or a number past %g",
                   FV_MAX_COORDINATE);
}

static bool check_def(fv_world *world, const fv_receiver_def *def) {
    fv_error *error = &world->error;
    if (!def || def->cookie != RECEIVER_DEF_COOKIE) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "start an fv_receiver_def from fv_default_receiver_def");
    }
    if (!def->geometry == !def->parts) {
        return fv_fail(error, FV_ERROR_INVALID, "a receiver needs either a geometry or parts");
    }
    if (def->parts && (def->part_count < 1 || def->part_count > FV_MAX_PARTS)) {
        return fv_fail(error, FV_ERROR_LIMIT, "a receiver has from 1 to %d parts, not %d",
                       FV_MAX_PARTS, def->part_count);
    }
    return true;
}

static bool add_part(fv_world *world, int receiver, int number, const fv_part_def *def) {
    fv_receivers *receivers = &world->decals.receivers;
    if (!def->geometry) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "part %d has no geometry", number);
    }
    int node = fv_is_null_node(def->node) ? fv_receiver_at(receivers, receiver)->node
                                          : fv_require_node(world, def->node);
    fv_matrix local = def->matrix ? *def->matrix : fv_matrix_identity();
    return node != FV_NONE && check_matrix(world, &local) &&
           (fv_receivers_add_part(receivers, receiver, number, def->geometry, node, &local) ||
            fv_fail_memory(&world->error));
}

static void on_node_change(void *user, int node, bool is_removal) {
    fv_decals *decals = user;
    fv_receivers *receivers = &decals->receivers;
    if (!is_removal) {
        fv_receivers_node_moved(receivers, node);
        return;
    }
    for (int index; (index = fv_keyed_first(&receivers->records_on_node, (uint64_t)node));) {
        fv_remove_receiver(decals, index);
    }
    for (int index; (index = fv_keyed_first(&receivers->parts_on_node, (uint64_t)node));) {
        fv_remove_part(decals, index);
    }
}

void fv_let_receivers_follow_nodes(fv_world *world) {
    world->nodes.on_change = on_node_change;
    world->nodes.watcher = &world->decals;
}

fv_receiver fv_receiver_create(fv_world *world, const fv_receiver_def *def) {
    fv_receivers *receivers = &world->decals.receivers;
    int node = check_def(world, def) ? fv_node_or_root(world, def->node) : FV_NONE;
    if (node == FV_NONE) {
        return (fv_receiver){0};
    }
    fv_part_def only_part = {.geometry = def->geometry};
    const fv_part_def *parts = def->parts ? def->parts : &only_part;
    int part_count = def->parts ? def->part_count : 1;
    int index = fv_receivers_add(receivers, node, part_count);
    if (!index) {
        fv_fail_memory(&world->error);
        return (fv_receiver){0};
    }
    for (int number = 0; number < part_count; number++) {
        if (!add_part(world, index, number, &parts[number])) {
            fv_remove_receiver(&world->decals, index);
            return (fv_receiver){0};
        }
    }
    fv_receiver_record *receiver = fv_receiver_at(receivers, index);
    receiver->mask = def->mask;
    receiver->layers = def->layers;
    receiver->user_data = def->user_data;
    fv_let_receivers_follow_nodes(world);
    return fv_receiver_id(receivers, index);
}

bool fv_receiver_destroy(fv_world *world, fv_receiver receiver) {
    int index = fv_require_receiver(world, receiver);
    if (index) {
        fv_remove_receiver(&world->decals, index);
    }
    return index != 0;
}

bool fv_receiver_is_valid(const fv_world *world, fv_receiver receiver) {
    return fv_find_receiver(&world->decals.receivers, receiver) != 0;
}

bool fv_receiver_set_mask(fv_world *world, fv_receiver receiver, uint32_t mask) {
    int index = fv_require_receiver(world, receiver);
    if (index) {
        fv_receiver_at(&world->decals.receivers, index)->mask = mask;
    }
    return index != 0;
}

bool fv_receiver_set_layers(fv_world *world, fv_receiver receiver, uint32_t layers) {
    int index = fv_require_receiver(world, receiver);
    if (index) {
        fv_receiver_at(&world->decals.receivers, index)->layers = layers;
    }
    return index != 0;
}

static bool select_parts(fv_world *world, fv_receiver id, int number, selection *chosen) {
    int index = fv_require_receiver(world, id);
    if (!index) {
        return false;
    }
    fv_receivers *receivers = &world->decals.receivers;
    const fv_receiver_record *receiver = fv_receiver_at(receivers, index);
    if (number == FV_ALL_PARTS) {
        *chosen = (selection){receivers, receiver->parts, 0, receiver->part_count};
        return true;
    }
    if (number < 0 || number >= receiver->part_count || !receiver->parts[number]) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "the receiver has no part %d: it was made with %d, and they go with their nodes",
                number, receiver->part_count);
        return false;
    }
    *chosen = (selection){receivers, receiver->parts, number, number + 1};
    return true;
}

// NULL for one that has gone.
static fv_part *part_in(const selection *chosen, int number) {
    return chosen->parts[number] ? fv_part_at(chosen->receivers, chosen->parts[number]) : NULL;
}

bool fv_receiver_set_matrix(fv_world *world, fv_receiver receiver, int part,
                            const fv_matrix *matrix) {
    selection chosen;
    if (!select_parts(world, receiver, part, &chosen) || !check_matrix(world, matrix)) {
        return false;
    }
    for (int number = chosen.first; number < chosen.end; number++) {
        if (chosen.parts[number]) {
            fv_receivers_set_local(chosen.receivers, chosen.parts[number], matrix);
        }
    }
    return true;
}

/// New bones or new morph weights.
typedef struct deformation {
    bool is_bones;
    const float *numbers;
    int count;
} deformation;

static bool is_moved_by(const fv_part *part, deformation change) {
    return part && (change.is_bones ? part->pose.bone_count : part->pose.morph_count) > 0;
}

static fv_mesh_pose deformed(fv_mesh_pose pose, deformation change) {
    *(change.is_bones ? &pose.bones : &pose.morph_weights) = change.numbers;
    *(change.is_bones ? &pose.bone_count : &pose.morph_count) = change.count;
    return pose;
}

static bool are_all_zero(const float *numbers, int count) {
    for (int i = 0; numbers && i < count; i++) {
        if (numbers[i] != 0) {
            return false;
        }
    }
    return true;
}

static void apply(fv_part *part, deformation change) {
    change.count = change.is_bones ? part->pose.bone_count : part->pose.morph_count;
    if (!change.is_bones && are_all_zero(change.numbers, change.count)) {
        change.numbers = NULL;
    }
    fv_mesh_pose pose = deformed(part->pose, change);
    part->pose = fv_copy_mesh_pose(&pose, part->floats);
    part->own_bounds = part->next_bounds;
}

// Every part is measured, which checks the numbers, before any is changed.
static bool deform(fv_world *world, fv_receiver receiver, int part_number, deformation change) {
    selection chosen;
    if (!select_parts(world, receiver, part_number, &chosen)) {
        return false;
    }
    for (int number = chosen.first; number < chosen.end; number++) {
        fv_part *part = part_in(&chosen, number);
        if (is_moved_by(part, change) &&
            !fv_part_measure(chosen.receivers, part, deformed(part->pose, change),
                             &part->next_bounds, &world->error)) {
            return false;
        }
    }
    for (int number = chosen.first; number < chosen.end; number++) {
        if (is_moved_by(part_in(&chosen, number), change)) {
            apply(part_in(&chosen, number), change);
            fv_receivers_place(chosen.receivers, chosen.parts[number]);
        }
    }
    return true;
}

bool fv_receiver_set_bones(fv_world *world, fv_receiver receiver, int part, const float *bones,
                           int bone_count) {
    return deform(world, receiver, part, (deformation){true, bones, bone_count});
}

bool fv_receiver_set_morph_weights(fv_world *world, fv_receiver receiver, int part,
                                   const float *weights, int morph_count) {
    return deform(world, receiver, part, (deformation){false, weights, morph_count});
}
