// The state of a world's receivers and decals.
#include "snapshot/walk.h"

#include <string.h>

// For an array whose first item is never used.
static size_t bytes_through(int last, size_t item_size) {
    return last > 0 ? ((size_t)last + 1) * item_size : 0;
}

// Copies the records, and then has `walk_record`, unless it is NULL, see to those in use.
static void walk_table(fv_walk *walk, fv_table *table, void (*walk_record)(fv_walk *, void *)) {
    FV_WALK_VALUE(walk, table->last);
    FV_WALK_VALUE(walk, table->count);
    FV_WALK_VALUE(walk, table->first_free);
    fv_walk_buffer(walk, &table->records, bytes_through(table->last, table->record_size));
    for (int index = 1; walk_record && index <= table->last; index++) {
        if (fv_table_has(table, index)) {
            walk_record(walk, fv_table_at(table, index));
        }
    }
}

// Receivers.

static void walk_receiver(fv_walk *walk, void *record) {
    fv_receiver_record *receiver = record;
    size_t size = (size_t)receiver->part_count * sizeof(int);
    receiver->parts = fv_walk_contents(walk, FV_ITEM_HEAP, receiver->parts, size, size);
}

static void move_pose(fv_mesh_pose *pose, const void *from, void *to) {
    pose->bones = fv_moved(pose->bones, from, to);
    pose->morph_weights = fv_moved(pose->morph_weights, from, to);
}

static void walk_part(fv_walk *walk, void *record) {
    fv_part *part = record;
    float *old = part->floats;
    size_t size = fv_pose_float_count(&part->pose) * sizeof(float);
    part->floats = fv_walk_contents(walk, FV_ITEM_HEAP, old, size, size);
    move_pose(&part->pose, old, part->floats);
}

static void walk_shape(fv_walk *walk, void *record) {
    fv_shape *shape = record;
    fv_walk_reference(walk, FV_ITEM_GEOMETRY, shape->geometry);
    shape->watcher = fv_walk_memory(walk, FV_ITEM_HEAP, shape->watcher, sizeof(fv_watcher));
}

static fv_shape *shape_at(const fv_receivers *receivers, int index) {
    return fv_table_at(&receivers->shapes, index);
}

// A shape's watcher is made anew, and is told of any update that the saved world had not seen.
static void walk_watcher(fv_walk *walk, fv_receivers *receivers, int index) {
    fv_shape *shape = shape_at(receivers, index);
    uint64_t version = fv_geometry_get_info(shape->geometry).version;
    uint64_t seen = !fv_is_loading(walk) && shape->watcher->is_in_inbox ? UINT64_MAX : version;
    FV_WALK_VALUE(walk, seen);
    if (fv_is_loading(walk)) {
        shape->weights = (fv_weights){0};
        *shape->watcher = (fv_watcher){.inbox = &receivers->updated, .item = index};
        fv_watch(shape->geometry, shape->watcher);
        if (seen != version) {
            fv_tell_watcher(shape->watcher);
        }
    }
}

static void walk_watchers(fv_walk *walk, fv_receivers *receivers) {
    for (int index = 1; index <= receivers->shapes.last; index++) {
        if (fv_table_has(&receivers->shapes, index)) {
            walk_watcher(walk, receivers, index);
        }
    }
}

static void walk_receivers(fv_walk *walk, fv_receivers *receivers) {
    walk_table(walk, &receivers->records, walk_receiver);
    walk_table(walk, &receivers->parts, walk_part);
    walk_table(walk, &receivers->shapes, walk_shape);
    walk_watchers(walk, receivers);
    walk_table(walk, &receivers->tree.nodes, NULL);
    fv_walk_index(walk, &receivers->shape_of_geometry);
    fv_walk_index(walk, &receivers->records_on_node);
    fv_walk_index(walk, &receivers->parts_on_node);
    FV_WALK_VALUE(walk, receivers->tree.root);
    FV_WALK_VALUE(walk, receivers->moved);
    FV_WALK_VALUE(walk, receivers->unprepared_count);
    FV_WALK_VALUE(walk, receivers->searches);
}

void fv_detach_shapes(fv_receivers *receivers, fv_shape *old) {
    atomic_store(&receivers->updated.first, NULL);
    for (int index = 1; index <= receivers->shapes.last; index++) {
        old[index] = *shape_at(receivers, index);
        if (fv_table_has(&receivers->shapes, index)) {
            fv_unwatch(old[index].geometry, old[index].watcher);
        } else {
            old[index].geometry = NULL;
        }
    }
}

void fv_hand_over_weights(fv_receivers *receivers, fv_shape *old, int last) {
    for (int index = 1; index <= last; index++) {
        int heir = fv_keyed_first(&receivers->shape_of_geometry, (uintptr_t)old[index].geometry);
        if (heir) {
            shape_at(receivers, heir)->weights = old[index].weights;
        } else if (old[index].geometry) {
            fv_weights_free(&old[index].weights, &receivers->allocator);
        }
    }
}

// Decals.

static fv_byte_range range_of(const fv_batch_mesh *mesh, const void *array, int64_t count,
                              size_t item_size) {
    return array ? (fv_byte_range){fv_offset_in(array, mesh->block.data), (size_t)count * item_size}
                 : (fv_byte_range){0};
}

static void walk_mesh(fv_walk *walk, void *record) {
    fv_batch_mesh *mesh = &((fv_batch_record *)record)->mesh;
    int vertices = mesh->used.vertices;
    int64_t log_capacity = FV_LOG_ENTRIES_PER_PATCH * (int64_t)mesh->capacity.patches;
    int64_t entries = mesh->log_count < log_capacity ? mesh->log_count : log_capacity;
    fv_byte_range ranges[] = {
        range_of(mesh, mesh->vertices, vertices, sizeof *mesh->vertices),
        range_of(mesh, mesh->sources, vertices, sizeof *mesh->sources),
        range_of(mesh, mesh->skins, vertices, sizeof *mesh->skins),
        range_of(mesh, mesh->patch_of_vertex, vertices, sizeof *mesh->patch_of_vertex),
        range_of(mesh, mesh->indices, mesh->used.indices, sizeof *mesh->indices),
        range_of(mesh, mesh->log, entries, sizeof *mesh->log),
    };
    fv_walk_stamped_block(walk, &mesh->block, mesh->history, ranges, FV_COUNT_OF(ranges));
    fv_batch_mesh_lay_out(mesh, mesh->block, mesh->capacity);
}

// They change with no entry in the log, so the mesh's stamp does not cover them.
static void walk_patches(fv_walk *walk, const fv_decals *decals) {
    for (int index = decals->batches_in_order.first; index;) {
        const fv_batch_record *batch = fv_decal_batch_at(decals, index);
        fv_walk_bytes(walk, batch->mesh.patches,
                      (size_t)batch->mesh.used.patches * sizeof(fv_patch));
        index = batch->in_order.next;
    }
}

static void walk_material(fv_walk *walk, void *record) {
    fv_material_record *material = record;
    fv_walk_reference(walk, FV_ITEM_EFFECT, material->effect);
    fv_walk_reference(walk, FV_ITEM_COMPILED, material->compiled);
    material->kind_name = fv_walk_text(walk, material->kind_name);
    material->name = fv_walk_text(walk, material->name);
    size_t size = sizeof *material->values;
    material->values = fv_walk_contents(walk, FV_ITEM_HEAP, material->values, size, size);
    for (int i = 0; material->values && i < material->compiled->def.palette_count; i++) {
        fv_walk_reference(walk, FV_ITEM_PALETTE, material->values->palettes[i]);
    }
}

static void walk_block(fv_walk *walk, fv_buffer *block) {
    block->data = fv_walk_contents(walk, FV_ITEM_BLOCK, block->data, block->size, block->size);
}

static void walk_request(fv_walk *walk, fv_request *request) {
    fv_targets *targets = &request->targets;
    const void *old = request->copies.data;
    walk_block(walk, &request->copies);
    targets->at = fv_moved(targets->at, old, request->copies.data);
    targets->parts = fv_moved(targets->parts, old, request->copies.data);
    for (int i = 0; i < targets->count; i++) {
        fv_walk_reference(walk, FV_ITEM_GEOMETRY, targets->at[i].geometry);
        move_pose(&targets->at[i].pose, old, request->copies.data);
    }
}

static void walk_decal(fv_walk *walk, void *record) {
    fv_decal_record *decal = record;
    if (decal->request.data) {
        walk_block(walk, &decal->request);
        walk_request(walk, decal->request.data);
    }
}

static void walk_deadlines(fv_walk *walk, fv_deadlines *deadlines, int last_record) {
    if (fv_is_loading(walk) && deadlines->places.data) {
        memset(deadlines->places.data, 0, deadlines->places.size);
    }
    FV_WALK_VALUE(walk, deadlines->count);
    fv_walk_buffer(walk, &deadlines->heap, bytes_through(deadlines->count, sizeof(fv_deadline)));
    fv_walk_buffer(walk, &deadlines->places, bytes_through(last_record, sizeof(int)));
}

static void walk_batches(fv_walk *walk, fv_decals *decals) {
    walk_table(walk, &decals->batches, walk_mesh);
    FV_WALK_VALUE(walk, decals->batches_in_order);
    walk_patches(walk, decals);
    fv_walk_index(walk, &decals->batch_of_key);
    fv_walk_index(walk, &decals->batches_in_group);
    fv_walk_serial(walk, &decals->last_batch_id);
    walk_table(walk, &decals->marks, NULL);
}

static void walk_lines(fv_walk *walk, fv_decals *decals) {
    FV_WALK_VALUE(walk, decals->limits);
    FV_WALK_VALUE(walk, decals->by_age);
    FV_WALK_VALUE(walk, decals->counted);
    FV_WALK_VALUE(walk, decals->fading);
    FV_WALK_VALUE(walk, decals->permanent);
    FV_WALK_VALUE(walk, decals->last_serial);
    FV_WALK_VALUE(walk, decals->evicted);
    fv_walk_index(walk, &decals->cells);
    walk_deadlines(walk, &decals->deadlines, decals->records.last);
}

static void walk_queue(fv_walk *walk, fv_decals *decals) {
    FV_WALK_VALUE(walk, decals->queue);
    FV_WALK_VALUE(walk, decals->waiting);
    FV_WALK_VALUE(walk, decals->spent);
    FV_WALK_VALUE(walk, decals->steps);
    FV_WALK_VALUE(walk, decals->report_count);
    fv_walk_buffer(walk, &decals->reports, (size_t)decals->report_count * sizeof(fv_report));
}

void fv_walk_decals(fv_walk *walk, fv_decals *decals) {
    walk_batches(walk, decals);
    walk_receivers(walk, &decals->receivers);
    walk_table(walk, &decals->materials, walk_material);
    FV_WALK_VALUE(walk, decals->plain_material);
    walk_table(walk, &decals->records, walk_decal);
    walk_lines(walk, decals);
    walk_queue(walk, decals);
}
