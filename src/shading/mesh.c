// What a renderer asks about a mesh before it draws it.
#include "base/hash.h"

#include <favilla/mesh.h>

#include <math.h>

bool fv_particle_mesh_check(const fv_particle_mesh *mesh, fv_error *error) {
    if (!mesh->positions || !mesh->indices || mesh->vertex_count < 1 || mesh->index_count < 3 ||
        mesh->index_count % 3 != 0) {
        return fv_fail(error, FV_ERROR_INVALID, "the mesh needs positions and whole triangles");
    }
    for (int i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count) {
            return fv_fail(error, FV_ERROR_INVALID, "index %d is %u, but there are %d vertices", i,
                           mesh->indices[i], mesh->vertex_count);
        }
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        if (!isfinite(mesh->positions[i])) {
            return fv_fail(error, FV_ERROR_INVALID, "vertex %zu is not finite", i / 3);
        }
    }
    return true;
}

static uint64_t hash_position(uint64_t hash, const fv_particle_mesh *mesh, int corner) {
    const float *position = mesh->positions + 3 * (size_t)mesh->indices[corner];
    // Adding zero makes -0 and 0 the same.
    const float numbers[] = {position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F};
    return fv_hash_bytes(hash, numbers, sizeof numbers);
}

static uint64_t hash_edge(const fv_particle_mesh *mesh, int from, int to) {
    uint64_t hash = hash_position(hash_position(FV_HASH_START, mesh, from), mesh, to);
    return hash ^ fv_hash_finish(hash);
}

// A mesh is closed if each edge is run as often one way as the other. Then a sum of hashes that
// changes sign with the edge's direction comes to zero, which takes no memory to find.
bool fv_particle_mesh_is_closed(const fv_particle_mesh *mesh) {
    uint64_t sum = 0;
    for (int corner = 0; corner < mesh->index_count / 3 * 3; corner++) {
        int next = corner % 3 == 2 ? corner - 2 : corner + 1;
        sum += hash_edge(mesh, corner, next) - hash_edge(mesh, next, corner);
    }
    return sum == 0;
}
