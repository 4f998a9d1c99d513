#include "space/nodes.h"

#include "base/matrix.h"

static void link_node(fv_nodes *nodes, int index, int parent) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    fv_node_record *above = fv_nodes_at(nodes, parent);
    node->parent = parent;
    node->previous = FV_NONE;
    node->next = above->first_child;
    if (node->next != FV_NONE) {
        fv_nodes_at(nodes, node->next)->previous = index;
    }
    above->first_child = index;
}

static void unlink_node(fv_nodes *nodes, int index) {
    const fv_node_record *node = fv_nodes_at(nodes, index);
    if (node->previous == FV_NONE) {
        fv_nodes_at(nodes, node->parent)->first_child = node->next;
    } else {
        fv_nodes_at(nodes, node->previous)->next = node->next;
    }
    if (node->next != FV_NONE) {
        fv_nodes_at(nodes, node->next)->previous = node->previous;
    }
}

static void relink_node(fv_nodes *nodes, int index, int parent) {
    if (fv_nodes_at(nodes, index)->parent != parent) {
        unlink_node(nodes, index);
        link_node(nodes, index, parent);
    }
}

// Walks the nodes under `top`, parents before children, with no recursion to limit the depth.
static int next_under(const fv_nodes *nodes, int index, int top) {
    const fv_node_record *node = fv_nodes_at(nodes, index);
    if (node->first_child != FV_NONE) {
        return node->first_child;
    }
    while (index != top && node->next == FV_NONE) {
        index = node->parent;
        node = fv_nodes_at(nodes, index);
    }
    return index == top ? FV_NONE : node->next;
}

static fv_matrix place_in(const fv_matrix *parent_pose, const fv_node_record *node) {
    return node->parent == FV_ROOT_NODE ? node->local
                                        : fv_matrix_multiply(parent_pose, &node->local);
}

static void tell_watcher(const fv_nodes *nodes, int index, bool is_removal) {
    if (nodes->on_change) {
        nodes->on_change(nodes->watcher, index, is_removal);
    }
}

// False if some pose has grown past the limit.
static bool update_poses(fv_nodes *nodes, int top) {
    for (int index = top; index != FV_NONE; index = next_under(nodes, index, top)) {
        fv_node_record *node = fv_nodes_at(nodes, index);
        fv_matrix matrix = place_in(&fv_nodes_at(nodes, node->parent)->pose.matrix, node);
        if (!fv_matrix_is_valid(&matrix)) {
            return false;
        }
        if (node->moved_in != nodes->step) {
            node->before = node->pose.matrix;
            node->moved_in = nodes->step;
        }
        fv_pose_set(&node->pose, &matrix, ++nodes->revision);
        tell_watcher(nodes, index, false);
    }
    return true;
}

// The parent's own path still counts: a newcomer to a moving train has been riding it all step.
static void forget_paths(fv_nodes *nodes, int top) {
    for (int index = top; index != FV_NONE; index = next_under(nodes, index, top)) {
        fv_node_record *node = fv_nodes_at(nodes, index);
        node->before = place_in(fv_nodes_before(nodes, fv_nodes_at(nodes, node->parent)), node);
        node->moved_in = nodes->step;
    }
}

void fv_nodes_forget_path(fv_nodes *nodes, int index) {
    forget_paths(nodes, index);
    fv_nodes_at(nodes, index)->unplaced_in = 0;
}

static int take_record(fv_nodes *nodes) {
    int index = nodes->first_free;
    if (index != FV_NONE) {
        nodes->first_free = fv_nodes_at(nodes, index)->next;
        return index;
    }
    size_t size = ((size_t)nodes->count + 1) * sizeof(fv_node_record);
    if (nodes->count == INT32_MAX || !fv_buffer_reserve(&nodes->records, &nodes->allocator, size)) {
        return FV_NONE;
    }
    fv_nodes_at(nodes, nodes->count)->generation = 1;
    return nodes->count++;
}

static void start_record(fv_nodes *nodes, int index, const fv_matrix *local,
                         const fv_matrix *pose) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    // A node that starts at its parent's origin is usually about to be given its real pose.
    bool is_placed = !fv_only_moves(local) || fv_dot(local->position, local->position) != 0;
    node->unplaced_in = is_placed ? 0 : nodes->step_calls;
    node->moved_in = 0;
    node->is_removed = false;
    node->name = NULL;
    node->visited_in = 0;
    node->seat = FV_NONE;
    node->holds = 0;
    node->parent = FV_NONE;
    node->first_child = FV_NONE;
    node->instance = FV_NONE;
    node->local = *local;
    fv_pose_start(&node->pose, pose, ++nodes->revision);
}

bool fv_nodes_init(fv_nodes *nodes, const fv_allocator *allocator) {
    *nodes = (fv_nodes){.allocator = *allocator, .first_free = FV_NONE, .step = 1, .step_calls = 1};
    if (take_record(nodes) == FV_NONE) {
        return false;
    }
    fv_matrix identity = fv_matrix_identity();
    start_record(nodes, FV_ROOT_NODE, &identity, &identity);
    return true;
}

void fv_nodes_free(fv_nodes *nodes) {
    for (int index = 0; index < nodes->count; index++) {
        fv_nodes_set_name(nodes, index, NULL, NULL);
    }
    fv_index_free(&nodes->names, &nodes->allocator);
    fv_buffer_free(&nodes->records, &nodes->allocator);
}

static bool fail_pose(const fv_matrix *local, fv_error *error) {
    if (fv_matrix_is_valid(local)) {
        return fv_fail(error, FV_ERROR_LIMIT, "with its parents', the transform passes %g",
                       FV_MAX_COORDINATE);
    }
    return fv_fail(error, FV_ERROR_INVALID,
                   "the transform has a NaN, an infinity, a number past %g or a zero quaternion",
                   FV_MAX_COORDINATE);
}

int fv_nodes_add(fv_nodes *nodes, int parent, const fv_matrix *local, fv_error *error) {
    const fv_matrix *above = &fv_nodes_at(nodes, parent)->pose.matrix;
    fv_matrix pose = parent == FV_ROOT_NODE ? *local : fv_matrix_multiply(above, local);
    if (!fv_matrix_is_valid(&pose)) {
        fail_pose(local, error);
        return FV_NONE;
    }
    int index = take_record(nodes);
    if (index == FV_NONE) {
        fv_fail_memory(error);
        return FV_NONE;
    }
    start_record(nodes, index, local, &pose);
    link_node(nodes, index, parent);
    if (fv_nodes_at(nodes, parent)->moved_in == nodes->step) {
        forget_paths(nodes, index);
    }
    return index;
}

static void free_if_unused(fv_nodes *nodes, int index) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    if (node->is_removed && node->holds == 0) {
        unlink_node(nodes, index);
        node->next = nodes->first_free;
        nodes->first_free = index;
    }
}

void fv_nodes_hold(fv_nodes *nodes, int index) {
    if (index != FV_NONE) {
        fv_nodes_at(nodes, index)->holds++;
    }
}

void fv_nodes_let_go(fv_nodes *nodes, int index) {
    if (index != FV_NONE) {
        fv_nodes_at(nodes, index)->holds--;
        free_if_unused(nodes, index);
    }
}

void fv_nodes_swap_hold(fv_nodes *nodes, int *held, int index) {
    fv_nodes_hold(nodes, index);
    fv_nodes_let_go(nodes, *held);
    *held = index;
}

// Adds a node to the cycle check's list, unless it has been there.
static void note_to_visit(fv_nodes *nodes, int index, int *list) {
    if (index != FV_NONE && fv_nodes_at(nodes, index)->visited_in != nodes->revision) {
        fv_nodes_at(nodes, index)->visited_in = nodes->revision;
        fv_nodes_at(nodes, index)->next_to_visit = *list;
        *list = index;
    }
}

// Fails if `above` is the node, or sits in it or follows it, however indirectly.
static bool check_cycle(fv_nodes *nodes, int index, int above, fv_error *error) {
    int list = FV_NONE;
    nodes->revision++;
    note_to_visit(nodes, above, &list);
    while (list != FV_NONE) {
        if (list == index) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "that would make a cycle: a node cannot be inside itself");
        }
        const fv_node_record *node = fv_nodes_at(nodes, list);
        list = node->next_to_visit;
        note_to_visit(nodes, node->parent, &list);
        note_to_visit(nodes, node->seat, &list);
    }
    return true;
}

static bool place_node(fv_nodes *nodes, int index, int parent, const fv_matrix *local,
                       fv_error *error) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    fv_matrix old_local = node->local;
    int old_parent = node->parent;
    node->local = *local;
    relink_node(nodes, index, parent);
    if (!update_poses(nodes, index)) {
        fail_pose(&node->local, error);
        node->local = old_local;
        relink_node(nodes, index, old_parent);
        update_poses(nodes, index);
        return false;
    }
    if (node->unplaced_in == nodes->step_calls) {
        forget_paths(nodes, index);
    }
    return true;
}

bool fv_nodes_move(fv_nodes *nodes, int index, const fv_matrix *local, fv_error *error) {
    return place_node(nodes, index, fv_nodes_at(nodes, index)->parent, local, error);
}

static bool reparent(fv_nodes *nodes, int index, int parent, fv_error *error) {
    const fv_node_record *node = fv_nodes_at(nodes, index);
    const fv_pose *above = &fv_nodes_at(nodes, parent)->pose;
    if (parent == node->parent) {
        return true;
    }
    if (!above->has_inverse) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "the new parent has a scale of zero, so the pose cannot be kept");
    }
    fv_matrix local = fv_matrix_relative(&above->matrix, &node->pose.matrix);
    return place_node(nodes, index, parent, &local, error);
}

bool fv_nodes_set_seat(fv_nodes *nodes, int index, int seat, fv_error *error) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    if (!check_cycle(nodes, index, seat, error)) {
        return false;
    }
    if (node->seat == FV_NONE) {
        return reparent(nodes, index, seat, error);
    }
    fv_nodes_swap_hold(nodes, &node->seat, seat);
    return true;
}

bool fv_nodes_follow(fv_nodes *nodes, int index, int leader, fv_error *error) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    int seat = fv_nodes_seat(nodes, index);
    fv_matrix offset = node->local;
    if (!check_cycle(nodes, index, leader, error) ||
        !place_node(nodes, index, leader, &offset, error)) {
        return false;
    }
    fv_nodes_forget_path(nodes, index);
    fv_nodes_swap_hold(nodes, &node->seat, seat);
    return true;
}

bool fv_nodes_stop_following(fv_nodes *nodes, int index, fv_error *error) {
    if (!reparent(nodes, index, fv_nodes_seat(nodes, index), error)) {
        return false;
    }
    fv_nodes_swap_hold(nodes, &fv_nodes_at(nodes, index)->seat, FV_NONE);
    return true;
}

// If its seat cannot take it back, it sits where it is.
static void end_any_ride(fv_nodes *nodes, int index) {
    if (fv_nodes_at(nodes, index)->seat != FV_NONE &&
        !fv_nodes_stop_following(nodes, index, NULL)) {
        fv_nodes_swap_hold(nodes, &fv_nodes_at(nodes, index)->seat, FV_NONE);
    }
}

void fv_nodes_remove(fv_nodes *nodes, int index) {
    fv_node_record *node = fv_nodes_at(nodes, index);
    tell_watcher(nodes, index, true);
    end_any_ride(nodes, index);
    while (node->first_child != FV_NONE) {
        int child = node->first_child;
        end_any_ride(nodes, child);
        if (node->first_child == child) {
            fv_matrix *local = &fv_nodes_at(nodes, child)->local;
            *local = fv_matrix_multiply(&node->local, local);
            relink_node(nodes, child, node->parent);
        }
    }
    fv_nodes_set_name(nodes, index, NULL, NULL);
    node->is_removed = true;
    node->instance = FV_NONE;
    node->generation = node->generation == UINT32_MAX ? 1 : node->generation + 1;
    free_if_unused(nodes, index);
}
