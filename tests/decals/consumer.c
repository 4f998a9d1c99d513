#include "decals/consumer.h"

#include <stdlib.h>

static void free_arrays(buffers *held) {
    free(held->vertices);
    free(held->look_indices);
    free(held->indices);
}

static buffers *find_buffers(consumer *self, uint64_t id) {
    for (int i = 0; i < MOST_BUFFERS; i++) {
        if (self->held[i].id == id) {
            return &self->held[i];
        }
    }
    return NULL;
}

static bool is_listed(const fv_decal_list *list, uint64_t id) {
    bool is_found = false;
    for (int i = 0; i < list->batch_count; i++) {
        is_found |= list->batches[i].id == id;
    }
    for (int i = 0; i < list->hidden_count; i++) {
        is_found |= list->hidden_ids[i] == id;
    }
    return is_found;
}

static void start_again(buffers *held, const fv_decal_batch *batch) {
    free_arrays(held);
    held->vertex_capacity = batch->vertex_capacity;
    held->index_capacity = batch->index_capacity;
    held->vertices = calloc((size_t)held->vertex_capacity, sizeof *held->vertices);
    held->look_indices = calloc((size_t)held->vertex_capacity, sizeof *held->look_indices);
    held->indices = calloc((size_t)held->index_capacity, sizeof *held->indices);
    if (!held->vertices || !held->look_indices || !held->indices) {
        abort();
    }
}

static void upload(buffers *held, const fv_decal_batch *batch, fv_decal_change change) {
    assert_true(change.first_vertex + change.vertex_count <= held->vertex_capacity);
    assert_true(change.first_index + change.index_count <= held->index_capacity);
    for (int i = change.first_vertex; i < change.first_vertex + change.vertex_count; i++) {
        held->vertices[i] = batch->vertices[i];
        held->look_indices[i] = batch->look_indices[i];
    }
    for (int i = change.first_index; i < change.first_index + change.index_count; i++) {
        held->indices[i] = batch->indices[i];
    }
}

static void assert_same_bytes(const void *a, const void *b, size_t size) {
    assert_true(memcmp(a, b, size) == 0); // cmocka's own compares a byte at a time.
}

static void catch_up(consumer *self, const fv_decal_batch *batch) {
    buffers *held = find_buffers(self, batch->id);
    held = held ? held : find_buffers(self, 0);
    if (!held) {
        abort();
    }
    held->id = batch->id;
    for (fv_decal_change change; fv_decal_batch_next_change(batch, &held->version, &change);) {
        if (change.is_whole) {
            start_again(held, batch);
        }
        upload(held, batch, change);
        self->uploaded_vertices += change.vertex_count;
        self->uploaded_indices += change.index_count;
    }
    size_t count = (size_t)batch->vertex_count;
    assert_same_bytes(held->vertices, batch->vertices, count * sizeof *held->vertices);
    assert_same_bytes(held->look_indices, batch->look_indices, count * sizeof(uint32_t));
    assert_same_bytes(held->indices + batch->first_index, batch->indices + batch->first_index,
                      (size_t)(batch->index_count - batch->first_index) * sizeof(uint32_t));
}

void consume(consumer *self, const fv_decal_list *list) {
    for (buffers *held = self->held; held < self->held + MOST_BUFFERS; held++) {
        if (held->id && !is_listed(list, held->id)) {
            free_arrays(held);
            *held = (buffers){0};
        }
    }
    for (int i = 0; i < list->batch_count; i++) {
        catch_up(self, &list->batches[i]);
    }
}

void free_consumer(consumer *self) {
    consume(self, &(fv_decal_list){0});
}
