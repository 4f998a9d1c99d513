// The indices of an expansion.
#include "expand/job.h"

#include <string.h>

enum {
    RUN = 24 ///< Indices in four quads, which is a whole number of vectors in either format.
};

static void put_index(const fv_expand_job *job, size_t place, uint32_t vertex) {
    uint32_t index = job->target->base_vertex + vertex;
    if (job->def->indices == FV_INDEX_16_BITS) {
        ((uint16_t *)job->target->indices)[place] = (uint16_t)index;
    } else {
        ((uint32_t *)job->target->indices)[place] = index;
    }
}

// Loops of a fixed length, which compilers turn into vector code.
static void put_runs(const fv_expand_job *job, size_t runs) {
    uint32_t longs[RUN];
    uint16_t shorts[RUN];
    for (uint32_t i = 0; i < RUN; i++) {
        longs[i] = job->target->base_vertex + i / 6 * 4 + job->mesh->indices[i % 6];
        shorts[i] = (uint16_t)longs[i];
    }
    if (job->def->indices == FV_INDEX_16_BITS) {
        uint16_t *out = job->target->indices;
        for (size_t run = 0; run < runs; run++) {
            for (size_t i = 0; i < RUN; i++) {
                out[run * RUN + i] = (uint16_t)(shorts[i] + 16 * run);
            }
        }
    } else {
        uint32_t *out = job->target->indices;
        for (size_t run = 0; run < runs; run++) {
            for (size_t i = 0; i < RUN; i++) {
                out[run * RUN + i] = (uint32_t)(longs[i] + 16 * run);
            }
        }
    }
}

static size_t write_all(const fv_expand_job *job, int copies) {
    const fv_particle_mesh *mesh = job->mesh;
    int done = 0;
    if (job->material->type != FV_RENDER_MESH) {
        put_runs(job, (size_t)copies / 4);
        done = copies / 4 * 4;
    }
    size_t place = (size_t)done * mesh->index_count;
    for (int copy = done; copy < copies; copy++) {
        for (int i = 0; i < mesh->index_count; i++) {
            put_index(job, place++, (uint32_t)(copy * mesh->vertex_count) + mesh->indices[i]);
        }
    }
    return place;
}

static char *position_of(const fv_expand_job *job, uint32_t vertex) {
    return (char *)job->target->positions.first + (size_t)vertex * job->target->positions.stride;
}

static bool shows_front(const fv_expand_job *job, const uint32_t vertices[3]) {
    float p[3][2];
    for (int i = 0; i < 3; i++) {
        memcpy(p[i], position_of(job, vertices[i]), sizeof p[i]);
    }
    float area =
        (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[2][0] - p[0][0]) * (p[1][1] - p[0][1]);
    return job->def->y_down == job->screen.is_mirrored ? area > 0 : area < 0;
}

static size_t write_fronts(const fv_expand_job *job, int copies) {
    const fv_particle_mesh *mesh = job->mesh;
    size_t place = 0;
    for (int copy = 0; copy < copies; copy++) {
        uint32_t first = (uint32_t)(copy * mesh->vertex_count);
        for (int i = 0; i < mesh->index_count; i += 3) {
            const uint32_t *corners = mesh->indices + i;
            uint32_t vertices[3] = {first + corners[0], first + corners[1], first + corners[2]};
            if (shows_front(job, vertices)) {
                put_index(job, place++, vertices[0]);
                put_index(job, place++, vertices[1]);
                put_index(job, place++, vertices[2]);
            }
        }
    }
    return place;
}

// With no indices to leave out, a triangle is given no area.
static void flatten_backs(const fv_expand_job *job, int copies) {
    for (uint32_t first = 0; first < (uint32_t)(copies * job->copy_vertices); first += 3) {
        if (!shows_front(job, (uint32_t[]){first, first + 1, first + 2})) {
            memcpy(position_of(job, first + 1), position_of(job, first), 2 * sizeof(float));
        }
    }
}

size_t fv_write_triangles(const fv_expand_job *job, int copies) {
    // A renderer that takes pixels has no depth buffer to hide the backs with.
    bool hides_backs = job->def->pixels && job->mesh_is_closed;
    if (job->def->indices != FV_INDEX_NONE) {
        return hides_backs ? write_fronts(job, copies) : write_all(job, copies);
    }
    if (hides_backs) {
        flatten_backs(job, copies);
    }
    return 0;
}
