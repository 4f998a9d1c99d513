// The tree of frames. Each node keeps its pose in the root's frame up to date, and remembers the
// pose that it had at the end of the last step, so that births can follow the path between them.
#ifndef FV_SPACE_NODES_H
#define FV_SPACE_NODES_H

#include "base/index.h"
#include "base/memory.h"
#include "base/pose.h"

#include <favilla/math.h>

enum {
    FV_NONE = -1,
    FV_ROOT_NODE = 0
};

typedef struct fv_node_record {
    uint64_t moved_in; ///< The step that `before` is good for.
    int parent;        ///< The node that its pose is in.
    int seat; ///< If it only follows `parent`, the node that it sits in, held; or else FV_NONE.
    /// A removed node that something still holds stays where it was, unseen and with no children.
    bool is_removed;
    fv_pose pose;
    fv_matrix before;
    fv_matrix local;
    uint64_t unplaced_in; ///< While `step_calls` is this, the node moves without a path.
    uint32_t generation;
    int holds;
    int first_child;
    int next; ///< Its sibling, or the next free record.
    int previous;
    int instance;      ///< The one whose own node this is, or FV_NONE.
    int next_to_visit; ///< With `visited_in`, the cycle check's own notes.
    uint64_t visited_in;
    char *name; ///< Or NULL.
} fv_node_record;

typedef struct fv_nodes {
    fv_allocator allocator;
    fv_buffer records;
    int count;
    int first_free;
    fv_index names;
    uint64_t step;       ///< Counts the steps in which time passed, from 1.
    uint64_t step_calls; ///< Counts all steps, from 1.
    uint64_t revision;
    bool hides_paths;
    /// NULL, or told of each node whose pose has changed or that is about to be removed.
    void (*on_change)(void *watcher, int node, bool is_removal);
    void *watcher;
} fv_nodes;

/// Makes the root. False if there is no memory.
bool fv_nodes_init(fv_nodes *nodes, const fv_allocator *allocator);
void fv_nodes_free(fv_nodes *nodes);

static inline fv_node_record *fv_nodes_at(const fv_nodes *nodes, int index) {
    return (fv_node_record *)nodes->records.data + index;
}

/// The node's pose at the end of the last step.
static inline const fv_matrix *fv_nodes_before(const fv_nodes *nodes, const fv_node_record *node) {
    return node->moved_in == nodes->step ? &node->before : &node->pose.matrix;
}

/// The node itself, or if it has been removed, the one that took over from it.
static inline int fv_nodes_heir(const fv_nodes *nodes, int index) {
    const fv_node_record *node = fv_nodes_at(nodes, index);
    return node->is_removed ? node->parent : index;
}

/// The node that this one sits in.
static inline int fv_nodes_seat(const fv_nodes *nodes, int index) {
    const fv_node_record *node = fv_nodes_at(nodes, index);
    return node->seat == FV_NONE ? node->parent : fv_nodes_heir(nodes, node->seat);
}

/// A step in which no time passes leaves the paths for the next one.
static inline void fv_nodes_end_step(fv_nodes *nodes, bool has_time_passed) {
    nodes->step += has_time_passed;
    nodes->step_calls++;
}

/// Between these two calls every node and receiver seems to have stood still, and none may be
/// changed.
static inline void fv_nodes_hide_paths(fv_nodes *nodes) {
    nodes->step++;
    nodes->hides_paths = true;
}

static inline void fv_nodes_show_paths(fv_nodes *nodes) {
    nodes->step--;
    nodes->hides_paths = false;
}

/// Returns the new node, or FV_NONE. Adding may move every record.
int fv_nodes_add(fv_nodes *nodes, int parent, const fv_matrix *local, fv_error *error);

/// Hands the node's children to its seat, and its followers to theirs, with their poses kept.
void fv_nodes_remove(fv_nodes *nodes, int index);

/// Keeps a node's record in being, even through its removal. Both ignore FV_NONE.
void fv_nodes_hold(fv_nodes *nodes, int index);
void fv_nodes_let_go(fv_nodes *nodes, int index);

/// Makes `*held` hold another node.
void fv_nodes_swap_hold(fv_nodes *nodes, int *held, int index);

/// Sets the pose in the parent.
bool fv_nodes_move(fv_nodes *nodes, int index, const fv_matrix *local, fv_error *error);

/// Changes the node that it sits in, and keeps its pose in the root's frame. A follower follows on.
bool fv_nodes_set_seat(fv_nodes *nodes, int index, int seat, fv_error *error);

/// Makes the node ride on `leader`, where it jumps to the pose that it had in its parent.
bool fv_nodes_follow(fv_nodes *nodes, int index, int leader, fv_error *error);

/// Ends a ride, and keeps the pose in the root's frame.
bool fv_nodes_stop_following(fv_nodes *nodes, int index, fv_error *error);

/// Forgets the way that the node and all under it came to be where they are in its parent.
void fv_nodes_forget_path(fv_nodes *nodes, int index);

/// NULL removes the name.
bool fv_nodes_set_name(fv_nodes *nodes, int index, const char *name, fv_error *error);

/// FV_NONE if no node has the name.
int fv_nodes_find(const fv_nodes *nodes, const char *name);

#endif
