#include "decals/receivers.h"

#include "base/matrix.h"
#include "geometry/bounds.h"
#include "geometry/check.h"

#include <string.h>

#define ON_NODE(table, type) FV_LINKS(table, type, on_node)
#define IN_MOVED(receivers) FV_LINKS(&(receivers)->parts, fv_part, in_moved)
#define OF_SHAPE(receivers) FV_LINKS(&(receivers)->parts, fv_part, of_shape)

static fv_shape *shape_at(const fv_receivers *receivers, int index) {
    return fv_table_at(&receivers->shapes, index);
}

void fv_receivers_init(fv_receivers *receivers, const fv_allocator *allocator,
                       const fv_nodes *nodes) {
    *receivers = (fv_receivers){.allocator = *allocator,
                                .nodes = nodes,
                                .records.record_size = sizeof(fv_receiver_record),
                                .parts.record_size = sizeof(fv_part),
                                .shapes.record_size = sizeof(fv_shape),
                                .tree = fv_box_tree_empty()};
}

void fv_receivers_free(fv_receivers *receivers) {
    const fv_allocator *allocator = &receivers->allocator;
    fv_buffer_free(&receivers->records.records, allocator);
    fv_buffer_free(&receivers->parts.records, allocator);
    fv_buffer_free(&receivers->shapes.records, allocator);
    fv_buffer_free(&receivers->tree.nodes.records, allocator);
    fv_release(allocator, receivers->spare_watcher, sizeof(fv_watcher));
    fv_index_free(&receivers->shape_of_geometry, allocator);
    fv_index_free(&receivers->records_on_node, allocator);
    fv_index_free(&receivers->parts_on_node, allocator);
}

int fv_receivers_add(fv_receivers *receivers, int node, int part_count) {
    const fv_allocator *allocator = &receivers->allocator;
    if (!fv_table_reserve(&receivers->records, allocator, 1) ||
        !fv_index_reserve(&receivers->records_on_node, allocator)) {
        return 0;
    }
    size_t size = (size_t)part_count * sizeof(int);
    int *parts = fv_allocate(allocator, size);
    if (!parts) {
        return 0;
    }
    int index = fv_table_add(&receivers->records);
    fv_receiver_record *receiver = fv_receiver_at(receivers, index);
    receiver->node = node;
    receiver->parts = memset(parts, 0, size);
    receiver->part_count = part_count;
    fv_keyed_add(&receivers->records_on_node, (uint64_t)node,
                 ON_NODE(&receivers->records, fv_receiver_record), index);
    return index;
}

void fv_receivers_remove(fv_receivers *receivers, int receiver) {
    const fv_receiver_record *record = fv_receiver_at(receivers, receiver);
    fv_release(&receivers->allocator, record->parts, (size_t)record->part_count * sizeof(int));
    fv_keyed_remove(&receivers->records_on_node, (uint64_t)record->node,
                    ON_NODE(&receivers->records, fv_receiver_record), receiver);
    fv_table_remove(&receivers->records, receiver);
}

static void join_shape(fv_receivers *receivers, int index) {
    fv_part *part = fv_part_at(receivers, index);
    part->shape = fv_keyed_first(&receivers->shape_of_geometry, (uintptr_t)part->geometry);
    if (!part->shape) {
        part->shape = fv_table_add(&receivers->shapes);
        fv_shape *shape = shape_at(receivers, part->shape);
        fv_geometry_info info = fv_geometry_get_info(part->geometry);
        shape->geometry = fv_geometry_retain(part->geometry);
        shape->watcher = receivers->spare_watcher;
        receivers->spare_watcher = NULL;
        *shape->watcher = (fv_watcher){.inbox = &receivers->updated, .item = part->shape};
        fv_watch(shape->geometry, shape->watcher);
        shape->is_prepared = info.is_prepared;
        receivers->unprepared_count += !info.is_prepared;
        shape->rest_bounds = info.is_prepared ? fv_bounds_empty() : fv_rest_bounds(part->geometry);
        fv_index_add(&receivers->shape_of_geometry, (uintptr_t)part->geometry, part->shape);
    }
    fv_list_append(&shape_at(receivers, part->shape)->parts, OF_SHAPE(receivers), index);
}

static void leave_shape(fv_receivers *receivers, int index) {
    const fv_part *part = fv_part_at(receivers, index);
    fv_shape *shape = shape_at(receivers, part->shape);
    fv_list_remove(&shape->parts, OF_SHAPE(receivers), index);
    if (!shape->parts.first) {
        fv_index *lookup = &receivers->shape_of_geometry;
        fv_index_remove(lookup, fv_index_find(lookup, (uintptr_t)shape->geometry, NULL));
        receivers->unprepared_count -= !shape->is_prepared;
        fv_unwatch(shape->geometry, shape->watcher);
        fv_release(&receivers->allocator, shape->watcher, sizeof(fv_watcher));
        fv_geometry_release(shape->geometry);
        fv_weights_free(&shape->weights, &receivers->allocator);
        fv_table_remove(&receivers->shapes, part->shape);
    }
}

// With no index, nothing says where a part that deforms is.
static fv_bounds rough_bounds(const fv_shape *shape, const fv_mesh_pose *pose) {
    fv_vec3 corner = {FV_MAX_COORDINATE, FV_MAX_COORDINATE, FV_MAX_COORDINATE};
    return pose->bones || pose->morph_weights ? (fv_bounds){fv_scale(corner, -1), corner}
                                              : shape->rest_bounds;
}

bool fv_part_measure(const fv_receivers *receivers, const fv_part *part, fv_mesh_pose pose,
                     fv_bounds *bounds, fv_error *error) {
    pose.matrix = fv_matrix_identity();
    *bounds = rough_bounds(shape_at(receivers, part->shape), &pose);
    if (fv_geometry_get_info(part->geometry).is_prepared
            ? !fv_geometry_bounds(part->geometry, &pose, bounds, error)
            : !fv_mesh_pose_check(&pose, part->geometry, error)) {
        return false;
    }
    if (fv_bounds_is_empty(*bounds)) {
        *bounds = (fv_bounds){0}; // The tree needs it to be somewhere.
    }
    return true;
}

static void follow_node(const fv_receivers *receivers, fv_part *part) {
    const fv_matrix *above = &fv_nodes_at(receivers->nodes, part->node)->pose.matrix;
    part->pose.matrix = fv_matrix_multiply(above, &part->local);
    fv_bounds box = fv_map_bounds(&part->pose.matrix, part->own_bounds);
    // Rounding must not let a ray past the very edge of a box, or through a flat one.
    double margin = 1e-6 * fv_length(fv_subtract(box.max, box.min));
    part->bounds = fv_grow_bounds(box, margin);
}

void fv_receivers_place(fv_receivers *receivers, int part) {
    fv_part *record = fv_part_at(receivers, part);
    follow_node(receivers, record);
    fv_box_tree_move(&receivers->tree, record->leaf, record->bounds);
    if (!record->is_listed) {
        record->is_listed = true;
        fv_list_append(&receivers->moved, IN_MOVED(receivers), part);
    }
}

void fv_receivers_set_local(fv_receivers *receivers, int part, const fv_matrix *local) {
    const fv_nodes *nodes = receivers->nodes;
    fv_part *record = fv_part_at(receivers, part);
    if (record->local_set_in != nodes->step && record->made_in != nodes->step_calls) {
        record->local_set_in = nodes->step;
        record->local_before = record->local;
    }
    record->local = *local;
    fv_receivers_place(receivers, part);
}

static void find_motion(fv_receivers *receivers, fv_part *part) {
    const fv_nodes *nodes = receivers->nodes;
    const fv_matrix *now = &part->pose.matrix;
    fv_matrix before =
        fv_matrix_multiply(fv_nodes_before(nodes, fv_nodes_at(nodes, part->node)),
                           part->local_set_in == nodes->step ? &part->local_before : &part->local);
    part->is_moving = fv_find_motion(&before, now, &part->motion);
    fv_bounds swept = part->bounds;
    if (part->is_moving) {
        swept = fv_bounds_union(swept, fv_map_bounds(&before, part->own_bounds));
    }
    fv_box_tree_move(&receivers->tree, part->leaf, swept);
}

void fv_receivers_begin_step(fv_receivers *receivers) {
    for (int index = receivers->moved.first; index;) {
        fv_part *part = fv_part_at(receivers, index);
        int next = part->in_moved.next;
        find_motion(receivers, part);
        if (!part->is_moving) {
            part->is_listed = false;
            fv_list_remove(&receivers->moved, IN_MOVED(receivers), index);
        }
        index = next;
    }
}

void fv_receivers_node_moved(fv_receivers *receivers, int node) {
    for (int part = fv_keyed_first(&receivers->parts_on_node, (uint64_t)node); part;
         part = fv_part_at(receivers, part)->on_node.next) {
        fv_receivers_place(receivers, part);
    }
}

static bool reserve_part(fv_receivers *receivers, fv_part *part) {
    const fv_allocator *allocator = &receivers->allocator;
    if (!receivers->spare_watcher) {
        receivers->spare_watcher = fv_allocate(allocator, sizeof(fv_watcher));
    }
    if (!receivers->spare_watcher || !fv_table_reserve(&receivers->parts, allocator, 1) ||
        !fv_table_reserve(&receivers->shapes, allocator, 1) ||
        !fv_box_tree_reserve(&receivers->tree, allocator, 1) ||
        !fv_index_reserve(&receivers->shape_of_geometry, allocator) ||
        !fv_index_reserve(&receivers->parts_on_node, allocator)) {
        return false;
    }
    size_t size = fv_pose_float_count(&part->pose) * sizeof(float);
    part->floats = size > 0 ? fv_allocate(allocator, size) : NULL;
    return size == 0 || part->floats;
}

// Its pose has been checked before.
static void measure_again(const fv_receivers *receivers, fv_part *part) {
    fv_part_measure(receivers, part, part->pose, &part->own_bounds, NULL);
}

bool fv_receivers_add_part(fv_receivers *receivers, int receiver, int number, fv_geometry *geometry,
                           int node, const fv_matrix *local) {
    fv_geometry_info info = fv_geometry_get_info(geometry);
    fv_part filled = {.receiver = receiver,
                      .number = number,
                      .node = node,
                      .geometry = geometry,
                      .pose = {.bone_count = info.bone_count, .morph_count = info.morph_count},
                      .local = *local,
                      .made_in = receivers->nodes->step_calls};
    if (!reserve_part(receivers, &filled)) {
        return false;
    }
    int index = fv_table_add(&receivers->parts);
    fv_part *part = fv_part_at(receivers, index);
    filled.slot = part->slot;
    *part = filled;
    join_shape(receivers, index);
    measure_again(receivers, part);
    follow_node(receivers, part);
    part->leaf = fv_box_tree_add(&receivers->tree, part->bounds, index);
    fv_keyed_add(&receivers->parts_on_node, (uint64_t)node, ON_NODE(&receivers->parts, fv_part),
                 index);
    fv_receiver_at(receivers, receiver)->parts[number] = index;
    return true;
}

void fv_receivers_remove_part(fv_receivers *receivers, int part) {
    fv_receivers_notice_updates(receivers); // Its watcher may go.
    const fv_part *record = fv_part_at(receivers, part);
    fv_receiver_at(receivers, record->receiver)->parts[record->number] = 0;
    fv_release(&receivers->allocator, record->floats,
               fv_pose_float_count(&record->pose) * sizeof(float));
    fv_box_tree_remove(&receivers->tree, record->leaf);
    if (record->is_listed) {
        fv_list_remove(&receivers->moved, IN_MOVED(receivers), part);
    }
    fv_keyed_remove(&receivers->parts_on_node, (uint64_t)record->node,
                    ON_NODE(&receivers->parts, fv_part), part);
    leave_shape(receivers, part);
    fv_table_remove(&receivers->parts, part);
}

bool fv_part_is_stale(const fv_receivers *receivers, const fv_part *part) {
    return shape_at(receivers, part->shape)->watcher->is_in_inbox;
}

fv_bounds fv_part_bounds(const fv_receivers *receivers, const fv_part *part) {
    if (!fv_part_is_stale(receivers, part)) {
        return part->bounds;
    }
    fv_part fresh = *part;
    measure_again(receivers, &fresh);
    follow_node(receivers, &fresh);
    return fresh.bounds;
}

void fv_receivers_visit_stale(const fv_receivers *receivers, fv_ray_visitor *visit, void *user) {
    for (const fv_watcher *watcher = receivers->updated.first; watcher;
         watcher = watcher->next_in_inbox) {
        for (int part = shape_at(receivers, watcher->item)->parts.first; part;
             part = fv_part_at(receivers, part)->of_shape.next) {
            visit(user, part);
        }
    }
}

static void measure_parts(fv_receivers *receivers, const fv_shape *shape) {
    for (int part = shape->parts.first; part; part = fv_part_at(receivers, part)->of_shape.next) {
        measure_again(receivers, fv_part_at(receivers, part));
        fv_receivers_place(receivers, part);
    }
}

void fv_receivers_notice_updates(fv_receivers *receivers) {
    for (const fv_watcher *watcher; (watcher = fv_inbox_take(&receivers->updated));) {
        measure_parts(receivers, shape_at(receivers, watcher->item));
    }
}

static bool prepare_shape(fv_receivers *receivers, fv_shape *shape, int64_t *budget,
                          fv_error *error) {
    if (!fv_geometry_prepare(shape->geometry, budget, error)) {
        return false;
    }
    if (fv_geometry_get_info(shape->geometry).is_prepared) {
        shape->is_prepared = true;
        receivers->unprepared_count--;
        measure_parts(receivers, shape);
    }
    return true;
}

bool fv_receivers_tend_shapes(fv_receivers *receivers, int64_t *budget, fv_error *error) {
    fv_receivers_notice_updates(receivers);
    bool is_complete = true;
    for (int index = 1; receivers->unprepared_count > 0 && index <= receivers->shapes.last;
         index++) {
        if (fv_table_has(&receivers->shapes, index) && !shape_at(receivers, index)->is_prepared) {
            is_complete &= prepare_shape(receivers, shape_at(receivers, index), budget, error);
        }
    }
    return is_complete;
}

fv_mesh_pose fv_copy_mesh_pose(const fv_mesh_pose *pose, float *floats) {
    fv_mesh_pose copy = *pose;
    size_t bone_floats = 16 * (size_t)pose->bone_count;
    if (pose->bones) {
        copy.bones = memmove(floats, pose->bones, bone_floats * sizeof(float));
    }
    if (pose->morph_weights) {
        copy.morph_weights = memmove(floats + bone_floats, pose->morph_weights,
                                     (size_t)pose->morph_count * sizeof(float));
    }
    return copy;
}
