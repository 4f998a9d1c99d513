// One decal from arrays to arrays. The result is one block, which starts with the vertices.
#include "base/memory.h"
#include "projection/box.h"

#include <string.h>

static size_t block_size(const fv_decal_mesh *decal) {
    size_t each = sizeof(fv_decal_vertex) + sizeof(fv_decal_source) +
                  (decal->skins ? sizeof(fv_decal_skin) : 0);
    return (size_t)decal->vertex_count * each + (size_t)decal->index_count * sizeof(uint32_t);
}

static const void *append(char **next, const void *items, int count, size_t item_size) {
    void *copy = memcpy(*next, items, (size_t)count * item_size);
    *next += (size_t)count * item_size;
    return copy;
}

static bool copy_decal(fv_decal_mesh from, const fv_allocator *allocator, fv_decal_mesh *to,
                       fv_error *error) {
    if (from.vertex_count == 0) {
        return true;
    }
    char *next = fv_allocate(allocator, block_size(&from));
    if (!next) {
        return fv_fail_memory(error);
    }
    *to = from;
    to->vertices = append(&next, from.vertices, from.vertex_count, sizeof *from.vertices);
    to->sources = append(&next, from.sources, from.vertex_count, sizeof *from.sources);
    to->indices = append(&next, from.indices, from.index_count, sizeof *from.indices);
    if (from.skins) {
        to->skins = append(&next, from.skins, from.vertex_count, sizeof *from.skins);
    }
    return true;
}

bool fv_project_mesh(const fv_mesh_def *mesh, const fv_mesh_pose *pose,
                     const fv_projection *projection, fv_decal_mesh *decal, fv_error *error) {
    *decal = (fv_decal_mesh){0};
    if (!fv_projection_check(projection, error)) {
        return false;
    }
    fv_geometry *geometry = fv_geometry_from_mesh(mesh, error);
    if (!geometry) {
        return false;
    }
    fv_cutter *cutter = fv_cutter_create(&mesh->allocator);
    fv_projection_target target = {geometry, pose ? *pose : fv_default_mesh_pose()};
    bool has_worked = (cutter || fv_fail_memory(error)) &&
                      fv_cutter_project(cutter, projection, &target, 1, error) &&
                      copy_decal(fv_cutter_mesh(cutter, 0), &mesh->allocator, decal, error);
    fv_cutter_destroy(cutter);
    fv_geometry_release(geometry);
    return has_worked;
}

void fv_decal_mesh_free(fv_decal_mesh *decal, const fv_allocator *allocator) {
    fv_release(allocator, (void *)decal->vertices, block_size(decal));
    *decal = (fv_decal_mesh){0};
}
