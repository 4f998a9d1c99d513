// Stands in for a renderer: it keeps buffers for each batch and uploads only what has changed.
#ifndef TESTS_DECALS_CONSUMER_H
#define TESTS_DECALS_CONSUMER_H

#include "decals/support.h"

enum {
    MOST_BUFFERS = 256
};

typedef struct buffers {
    uint64_t id; ///< 0 while they are free.
    fv_decal_version version;
    fv_decal_vertex *vertices;
    uint32_t *look_indices;
    uint32_t *indices;
    int vertex_capacity;
    int index_capacity;
} buffers;

/// It starts as zeroes.
typedef struct consumer {
    buffers held[MOST_BUFFERS];
    long uploaded_vertices;
    long uploaded_indices;
} consumer;

/// Catches up with the list, and checks that it then has all that the list would draw.
void consume(consumer *self, const fv_decal_list *list);

void free_consumer(consumer *self);

#endif
