// Making and updating a geometry from a mesh's arrays.
#include "geometry/arrays.h"
#include "geometry/builder.h"
#include "geometry/influences.h"

#include <stdio.h>

static bool check_count(int count, int limit, const char *name, fv_error *error) {
    if (count < 0) {
        return fv_fail(error, FV_ERROR_INVALID, "%s is negative", name);
    }
    return count <= limit ||
           fv_fail(error, FV_ERROR_LIMIT, "%s is %d, and the limit is %d", name, count, limit);
}

static int corner_count(const fv_mesh_def *def) {
    return def->indices.data ? def->index_count : def->vertex_count;
}

static bool check_counts(const fv_mesh_def *def, fv_error *error) {
    if (!check_count(def->vertex_count, FV_MAX_VERTICES, "vertex_count", error) ||
        !check_count(def->index_count, 3 * FV_MAX_TRIANGLES, "index_count", error) ||
        !check_count(def->bone_count, FV_MAX_BONES, "bone_count", error) ||
        !check_count(def->morph_count, FV_MAX_MORPHS, "morph_count", error)) {
        return false;
    }
    if (def->index_count > 0 && !def->indices.data) {
        return fv_fail(error, FV_ERROR_INVALID, "indices: the array is missing");
    }
    // A forgotten count would quietly make a mesh that nothing marks.
    if (def->indices.data && def->index_count == 0 && def->vertex_count > 0) {
        return fv_fail(error, FV_ERROR_INVALID, "the mesh has indices, but index_count is 0");
    }
    if (corner_count(def) % 3 != 0) {
        return fv_fail(error, FV_ERROR_INVALID, "%s is %d, which is not three for each triangle",
                       def->indices.data ? "index_count" : "with no indices, vertex_count",
                       corner_count(def));
    }
    if (def->bone_count == 0 && def->influences[0].count > 0) {
        return fv_fail(error, FV_ERROR_INVALID, "the mesh has influences, but bone_count is 0");
    }
    return def->morph_count == 0 || def->morphs ||
           fv_fail(error, FV_ERROR_INVALID, "morphs: the array is missing");
}

static bool read_vectors(fv_surface *surface, fv_surface_store store, fv_array array,
                         const char *name, fv_error *error) {
    int count = surface->layout.vertex_count;
    if (!fv_array_check_vectors(&array, count, name, error) ||
        !fv_store_allocate(surface, store, (uint64_t)count, 3 * sizeof(float), error)) {
        return false;
    }
    fv_array_copy_vectors(array, count, surface->stores[store].data);
    return true;
}

// The store is made for the first target that needs it. The others' offsets stay zero.
static bool read_morph(fv_surface *surface, fv_surface_store store, int morph, fv_array array,
                       fv_error *error) {
    if (!array.data) {
        return true;
    }
    int count = surface->layout.vertex_count;
    char name[48];
    snprintf(name, sizeof name, "morphs[%d].%s", morph,
             store == FV_STORE_MORPH_POSITIONS ? "positions" : "normals");
    if (!fv_array_check_vectors(&array, count, name, error)) {
        return false;
    }
    fv_buffer *offsets = &surface->stores[store];
    if (!offsets->data) {
        uint64_t total = (uint64_t)count * (uint64_t)surface->layout.morph_count;
        if (!fv_store_allocate(surface, store, total, 3 * sizeof(float), error)) {
            return false;
        }
        memset(offsets->data, 0, offsets->size);
    }
    fv_array_copy_vectors(array, count, (float *)offsets->data + (size_t)morph * (size_t)count * 3);
    return true;
}

static bool read_morphs(fv_surface *surface, const fv_mesh_def *def, fv_error *error) {
    for (int i = 0; i < def->morph_count; i++) {
        fv_array normals = def->normals.data ? def->morphs[i].normals : (fv_array){0};
        if (!read_morph(surface, FV_STORE_MORPH_POSITIONS, i, def->morphs[i].positions, error) ||
            !read_morph(surface, FV_STORE_MORPH_NORMALS, i, normals, error)) {
            return false;
        }
    }
    return true;
}

static bool read_indices(fv_surface *surface, const fv_mesh_def *def, fv_error *error) {
    fv_array array = def->indices;
    if (array.data && array.type == FV_ARRAY_FLOAT) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "indices: set the type to FV_ARRAY_UINT8, _UINT16 or _UINT32");
    }
    uint32_t count = (uint32_t)corner_count(def);
    if ((array.data && !fv_array_open(&array, 1, "indices", error)) ||
        !fv_store_allocate(surface, FV_STORE_INDICES, count, sizeof(uint32_t), error)) {
        return false;
    }
    uint32_t *indices = surface->stores[FV_STORE_INDICES].data;
    uint32_t vertex_count = (uint32_t)def->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = array.data ? fv_array_integer(array, i, 0) : i;
        if (vertex >= vertex_count) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "indices: number %u is vertex %u, but there are %u vertices", i, vertex,
                           vertex_count);
        }
        indices[i] = vertex;
    }
    return true;
}

static bool read_mesh(fv_surface *surface, const fv_mesh_def *def, fv_error *error) {
    bool has_skin = def->bone_count > 0 && def->vertex_count > 0;
    return read_vectors(surface, FV_STORE_POSITIONS, def->positions, "positions", error) &&
           (!def->normals.data ||
            read_vectors(surface, FV_STORE_NORMALS, def->normals, "normals", error)) &&
           read_indices(surface, def, error) &&
           (!has_skin || fv_read_influences(surface, def, error)) &&
           read_morphs(surface, def, error);
}

fv_geometry *fv_geometry_from_mesh(const fv_mesh_def *def, fv_error *error) {
    if (!fv_is_given(def, "mesh", error) || !check_counts(def, error)) {
        return NULL;
    }
    fv_surface_layout layout = {
        .vertex_count = def->vertex_count,
        .triangle_count = corner_count(def) / 3,
        .bone_count = def->bone_count,
        .morph_count = def->morph_count,
        .clockwise = def->clockwise,
    };
    fv_geometry *geometry = fv_geometry_allocate(&def->allocator, layout, error);
    if (!geometry || !read_mesh(geometry->surface, def, error) ||
        !(def->prepare_later || fv_geometry_prepare(geometry, NULL, error))) {
        fv_geometry_release(geometry);
        return NULL;
    }
    return geometry;
}

bool fv_geometry_set_vertices(fv_geometry *geometry, fv_array positions, fv_array normals,
                              fv_error *error) {
    if (!geometry || fv_is_heightfield(geometry->surface)) {
        return fv_fail(error, FV_ERROR_INVALID, "the geometry is not a mesh");
    }
    int count = geometry->surface->layout.vertex_count;
    bool has_normals = fv_has_store(geometry->surface, FV_STORE_NORMALS);
    if (!fv_array_check_vectors(&positions, count, "positions", error) ||
        (has_normals && !fv_array_check_vectors(&normals, count, "normals", error))) {
        return false;
    }
    fv_surface *surface = fv_geometry_edit(geometry, error);
    if (!surface) {
        return false;
    }
    fv_array_copy_vectors(positions, count, surface->stores[FV_STORE_POSITIONS].data);
    if (has_normals) {
        fv_array_copy_vectors(normals, count, surface->stores[FV_STORE_NORMALS].data);
    }
    for (uint32_t branch = surface->branch_count; branch-- > 0;) {
        fv_fit_box(surface, branch);
    }
    surface->version++;
    return true;
}
