#include "geometry/surface.h"

#include "geometry/watch.h"

static fv_surface *new_surface(const fv_allocator *allocator, fv_surface_layout layout) {
    fv_surface *surface = fv_allocate(allocator, sizeof *surface);
    if (surface) {
        *surface = (fv_surface){
            .snapshot = {.references = 1, .surface = surface},
            .allocator = fv_allocator_or_default(allocator),
            .layout = layout,
        };
    }
    return surface;
}

static void release_surface(fv_surface *surface) {
    if (!fv_reference_drop(&surface->snapshot.references)) {
        return;
    }
    fv_allocator allocator = surface->allocator;
    for (int store = 0; store < FV_STORE_COUNT; store++) {
        fv_buffer_free(&surface->stores[store], &allocator);
    }
    fv_release(&allocator, surface, sizeof *surface);
}

static bool is_snapshot(const fv_geometry *geometry) {
    return geometry == &geometry->surface->snapshot;
}

fv_geometry *fv_geometry_allocate(const fv_allocator *allocator, fv_surface_layout layout,
                                  fv_error *error) {
    fv_geometry *geometry = fv_allocate(allocator, sizeof *geometry);
    fv_surface *surface = geometry ? new_surface(allocator, layout) : NULL;
    if (!surface) {
        fv_release(allocator, geometry, sizeof *geometry);
        fv_fail_memory(error);
        return NULL;
    }
    *geometry = (fv_geometry){.references = 1, .surface = surface};
    return geometry;
}

bool fv_store_allocate(fv_surface *surface, fv_surface_store store, uint64_t count,
                       size_t item_size, fv_error *error) {
    if (count > SIZE_MAX / 2 / item_size) {
        return fv_fail_memory(error);
    }
    size_t size = (size_t)count * item_size;
    char *data = fv_allocate(&surface->allocator, size + sizeof(float));
    if (!data) {
        return fv_fail_memory(error);
    }
    memset(data + size, 0, sizeof(float));
    surface->stores[store] = (fv_buffer){data, size + sizeof(float)};
    return true;
}

static fv_surface *copy_prepared_surface(const fv_surface *original) {
    fv_surface *copy = new_surface(&original->allocator, original->layout);
    if (!copy) {
        return NULL;
    }
    copy->version = original->version;
    copy->branch_count = original->branch_count;
    atomic_store(&copy->is_prepared, true);
    for (int store = 0; store < FV_STORE_COUNT; store++) {
        fv_buffer from = original->stores[store];
        if (!from.data) {
            continue;
        }
        void *data = fv_allocate(&copy->allocator, from.size);
        if (!data) {
            release_surface(copy);
            return NULL;
        }
        copy->stores[store] = (fv_buffer){memcpy(data, from.data, from.size), from.size};
    }
    return copy;
}

fv_surface *fv_geometry_edit(fv_geometry *geometry, fv_error *error) {
    if (is_snapshot(geometry)) {
        fv_fail(error, FV_ERROR_INVALID, "a snapshot of a geometry cannot be updated");
        return NULL;
    }
    if (!fv_geometry_prepare(geometry, NULL, error)) {
        return NULL;
    }
    if (atomic_load(&geometry->surface->snapshot.references) > 1) {
        fv_surface *copy = copy_prepared_surface(geometry->surface);
        if (!copy) {
            fv_fail_memory(error);
            return NULL;
        }
        release_surface(geometry->surface);
        geometry->surface = copy;
    }
    fv_tell_watchers(geometry);
    return geometry->surface;
}

fv_geometry *fv_geometry_retain(fv_geometry *geometry) {
    if (geometry) {
        fv_reference_add(&geometry->references);
    }
    return geometry;
}

void fv_geometry_release(fv_geometry *geometry) {
    if (!geometry) {
        return;
    }
    if (is_snapshot(geometry)) {
        release_surface(geometry->surface);
    } else if (fv_reference_drop(&geometry->references)) {
        fv_surface *surface = geometry->surface;
        fv_release(&surface->allocator, geometry, sizeof *geometry);
        release_surface(surface);
    }
}

fv_geometry *fv_geometry_snapshot(const fv_geometry *geometry) {
    return geometry ? fv_geometry_retain(&geometry->surface->snapshot) : NULL;
}

fv_geometry_info fv_geometry_get_info(const fv_geometry *geometry) {
    if (!geometry) {
        return (fv_geometry_info){0};
    }
    fv_surface *surface = geometry->surface;
    return (fv_geometry_info){
        .vertex_count = surface->layout.vertex_count,
        .triangle_count = surface->layout.triangle_count,
        .bone_count = surface->layout.bone_count,
        .morph_count = surface->layout.morph_count,
        .influences = surface->layout.influences,
        .clockwise = surface->layout.clockwise,
        .is_prepared = atomic_load(&surface->is_prepared),
        .version = surface->version,
    };
}
