// A world's receivers: their parts, each part's pose, and a tree to find them by place.
#ifndef FV_DECALS_RECEIVERS_H
#define FV_DECALS_RECEIVERS_H

#include "decals/box_tree.h"
#include "geometry/watch.h"
#include "geometry/weights.h"
#include "space/nodes.h"

#include <favilla/receiver.h>

typedef struct fv_receiver_record {
    fv_slot slot;
    int node;
    fv_link on_node;
    int *parts; ///< By number: 0 for one whose node has been destroyed.
    int part_count;
    uint32_t mask;
    uint32_t layers;
    uint64_t seen_in; ///< The search that last took it, in case a list names it twice.
    void *user_data;
} fv_receiver_record;

typedef struct fv_part {
    fv_slot slot;
    int receiver;
    int number;
    int leaf;
    int node;
    fv_link on_node;
    int shape;
    fv_link of_shape;
    fv_list batches;
    fv_geometry *geometry; ///< Its shape's.
    /// Its counts are the geometry's, and its arrays are NULL or in `floats`.
    fv_mesh_pose pose;
    float *floats;
    fv_bounds bounds;      ///< In the root's frame.
    fv_bounds own_bounds;  ///< Posed, but for the matrix.
    fv_bounds next_bounds; ///< The same, for a pose that is being checked.
    fv_matrix local;

    // Its way through a step.
    fv_matrix local_before;
    uint64_t local_set_in; ///< The nodes' `step` that `local_before` is good for.
    uint64_t made_in;      ///< Their `step_calls`. Until the next, it moves without a path.
    bool is_listed;        ///< In `moved`.
    fv_link in_moved;
    bool is_moving;
    fv_matrix motion; ///< From where its points were in the root's frame to where they are.
} fv_part;

/// A geometry that some parts use, and what was last seen of it.
typedef struct fv_shape {
    fv_slot slot;
    fv_geometry *geometry; ///< Referenced.
    fv_watcher *watcher;   ///< Owned. Its item is the shape.
    bool is_prepared;
    fv_bounds rest_bounds; ///< Until it is.
    fv_list parts;
    fv_weights weights; ///< For points that are spread over it.
} fv_shape;

typedef struct fv_receivers {
    fv_allocator allocator;
    const fv_nodes *nodes;
    fv_table records;
    fv_table parts;
    fv_table shapes;
    fv_index shape_of_geometry;
    fv_index records_on_node; ///< Lists by node, as is the next.
    fv_index parts_on_node;
    fv_box_tree tree;
    fv_list moved;    ///< The parts that were placed since the last step, or moved in it.
    fv_inbox updated; ///< The shapes whose parts have old boxes.
    fv_watcher *spare_watcher;
    int unprepared_count; ///< Of shapes.
    uint64_t searches;
} fv_receivers;

static inline fv_receiver_record *fv_receiver_at(const fv_receivers *receivers, int index) {
    return (fv_receiver_record *)receivers->records.records.data + index;
}

static inline fv_part *fv_part_at(const fv_receivers *receivers, int index) {
    return (fv_part *)receivers->parts.records.data + index;
}

static inline fv_receiver fv_receiver_id(const fv_receivers *receivers, int index) {
    return (fv_receiver){(uint32_t)index, fv_table_generation(&receivers->records, index)};
}

/// 0 for a stale id.
static inline int fv_find_receiver(const fv_receivers *receivers, fv_receiver id) {
    return fv_table_find(&receivers->records, id.index, id.generation);
}

void fv_receivers_init(fv_receivers *receivers, const fv_allocator *allocator,
                       const fv_nodes *nodes);

/// There must be no receivers left.
void fv_receivers_free(fv_receivers *receivers);

/// A receiver whose parts are all still to be added, or 0 if there is no memory.
int fv_receivers_add(fv_receivers *receivers, int node, int part_count);

/// False if there is no memory.
bool fv_receivers_add_part(fv_receivers *receivers, int receiver, int number, fv_geometry *geometry,
                           int node, const fv_matrix *local);

/// It must have no batches.
void fv_receivers_remove_part(fv_receivers *receivers, int part);

/// It must have no parts.
void fv_receivers_remove(fv_receivers *receivers, int receiver);

/// Works out where the part is, after a change to its node, `local` or `own_bounds`.
void fv_receivers_place(fv_receivers *receivers, int part);

void fv_receivers_set_local(fv_receivers *receivers, int part, const fv_matrix *local);

/// Finds each part's motion in the coming step, and gives the tree all that it sweeps.
void fv_receivers_begin_step(fv_receivers *receivers);

void fv_receivers_node_moved(fv_receivers *receivers, int node);

/// The part's `own_bounds` in that pose, which it checks.
bool fv_part_measure(const fv_receivers *receivers, const fv_part *part, fv_mesh_pose pose,
                     fv_bounds *bounds, fv_error *error);

/// Whether its geometry has been updated since it was measured.
bool fv_part_is_stale(const fv_receivers *receivers, const fv_part *part);

/// Its `bounds`, or if it is stale, what they should be.
fv_bounds fv_part_bounds(const fv_receivers *receivers, const fv_part *part);

/// Visits the parts that are stale, which the tree may have in the wrong place.
void fv_receivers_visit_stale(const fv_receivers *receivers, fv_ray_visitor *visit, void *user);

/// Measures the parts that are stale.
void fv_receivers_notice_updates(fv_receivers *receivers);

/// The same, and spends the budget on geometries that are not prepared.
bool fv_receivers_tend_shapes(fv_receivers *receivers, int64_t *budget, fv_error *error);

/// How many floats the arrays of a pose hold, counting those that are NULL.
static inline size_t fv_pose_float_count(const fv_mesh_pose *pose) {
    return 16 * (size_t)pose->bone_count + (size_t)pose->morph_count;
}

/// A copy of the pose whose arrays are in `floats`: the bones, and then the weights.
fv_mesh_pose fv_copy_mesh_pose(const fv_mesh_pose *pose, float *floats);

#endif
