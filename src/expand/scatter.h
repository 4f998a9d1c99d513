// Moves values from lanes to the host's vertices, a member and a group of vertices at a time.
#ifndef FV_EXPAND_SCATTER_H
#define FV_EXPAND_SCATTER_H

#include "expand/job.h"
#include "kernels/maths.h"

enum {
    GROUP = 4 ///< Vertices, which is all of a quad that has indices.
};

/// Where one group of each particle's vertices goes.
typedef struct destination {
    size_t first;        ///< The first particle's first vertex of the group.
    size_t per_particle; ///< Vertices from one particle's group to the next's.
    int vertices;        ///< In the group.
    int particles;
} destination;

/// Each particle's values lie `pitch` bytes from the last's, and `step` bytes apart.
FV_KERNEL void copy_out(fv_vertex_array array, destination to, const char *from, size_t pitch,
                        size_t step, size_t size) {
    size_t stride = (size_t)array.stride;
    char *first = (char *)array.first + to.first * stride;
    for (int particle = 0; particle < to.particles; particle++, from += pitch) {
        char *out = first + (size_t)particle * to.per_particle * stride;
        for (size_t vertex = 0; vertex < (size_t)to.vertices; vertex++) {
            memcpy(out + vertex * stride, from + vertex * step, size);
        }
    }
}

/// The same, compiled apart for a whole group.
FV_KERNEL void copy_group(fv_vertex_array array, destination to, const void *from, size_t pitch,
                          size_t step, size_t size) {
    if (to.vertices == GROUP) {
        destination whole = {to.first, to.per_particle, GROUP, to.particles};
        copy_out(array, whole, from, pitch, step, size);
    } else {
        copy_out(array, to, from, pitch, step, size);
    }
}

/// Two floats for each vertex.
FV_KERNEL void scatter_pairs(fv_vertex_array array, destination to, const vvec3 values[GROUP]) {
    vuint words[8];
    for (size_t vertex = 0; vertex < GROUP; vertex++) {
        words[2 * vertex] = v_bits(values[vertex].x);
        words[2 * vertex + 1] = v_bits(values[vertex].y);
    }
    uint32_t rows[FV_LANES][8];
    v_store_records(rows, words);
    copy_group(array, to, rows, sizeof *rows, 8, 8);
}

/// Three floats for each vertex.
FV_KERNEL void scatter_triples(fv_vertex_array array, destination to, const vvec3 values[GROUP]) {
    scatter_pairs(array, to, values);
    vfloat columns[GROUP];
    for (size_t vertex = 0; vertex < GROUP; vertex++) {
        columns[vertex] = values[vertex].z;
    }
    fv_vertex_array thirds = {(char *)array.first + 8, array.stride};
    copy_group(thirds, to, columns, 4, sizeof *columns, 4);
}

/// The same `size` bytes, at most 16, for all of a particle's vertices.
FV_KERNEL void scatter_shared(fv_vertex_array array, destination to, int vertices,
                              const vuint words[4], size_t size) {
    uint32_t rows[FV_LANES][8];
    const void *from = words;
    if (size > 4) {
        // Repeating them lets the compiler do half the work, where zeroes would have to be written.
        v_store_records(rows, (vuint[8]){words[0], words[1], words[2], words[3], words[0], words[1],
                                         words[2], words[3]});
        from = rows;
    }
    to.vertices = vertices;
    copy_group(array, to, from, size > 4 ? sizeof *rows : 4, 0, size);
}

#endif
