#include "meshes.h"

#include "program.h"

#include <string.h>

typedef struct mesh_vertex {
    float position[3];
    float normal[3];
    float uv[2];
    float color[4];
} mesh_vertex;

typedef struct cached_mesh {
    fv_gl_key key;
    fv_gl_mesh_buffers buffers; ///< All zeroes if it failed to load.
    fv_error failure;
} cached_mesh;

void fv_gl_meshes_init(fv_gl_meshes *meshes, fv_gl_mesh_loader loader,
                       const fv_allocator *allocator) {
    *meshes = (fv_gl_meshes){loader, {allocator, sizeof(cached_mesh), {0}}};
}

static void copy_part(float *part, size_t size, const float *array, size_t index) {
    if (array) {
        memcpy(part, (const char *)array + index * size, size);
    }
}

static GLuint make_buffer(GLenum target, const void *data, size_t size) {
    GLuint id = 0;
    glGenBuffers(1, &id);
    glBindBuffer(target, id);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return id;
}

static bool upload(cached_mesh *entry, const fv_gl_mesh *source, const fv_allocator *allocator) {
    const fv_particle_mesh *mesh = &source->mesh;
    if (!fv_particle_mesh_check(mesh, &entry->failure)) {
        return false;
    }
    size_t size = (size_t)mesh->vertex_count * sizeof(mesh_vertex);
    mesh_vertex *vertices = fv_allocate(allocator, size);
    if (!vertices) {
        return fv_gl_fail_memory(&entry->failure);
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        mesh_vertex *vertex = &vertices[i];
        *vertex = (mesh_vertex){.uv = {0.5F, 0.5F}, .color = {1, 1, 1, 1}};
        copy_part(vertex->position, sizeof vertex->position, mesh->positions, i);
        copy_part(vertex->normal, sizeof vertex->normal, mesh->normals, i);
        copy_part(vertex->uv, sizeof vertex->uv, mesh->uvs, i);
        copy_part(vertex->color, sizeof vertex->color, source->colors, i);
    }

    // Binding the indices changes the bound vertex array, so it is one made for the purpose.
    fv_gl_vertex_state host = fv_gl_borrow_for_vertices();
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    entry->buffers = (fv_gl_mesh_buffers){
        .vertices = make_buffer(GL_ARRAY_BUFFER, vertices, size),
        .indices = make_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices,
                               (size_t)mesh->index_count * sizeof *mesh->indices),
        .index_count = mesh->index_count,
        .is_closed = fv_particle_mesh_is_closed(mesh),
    };
    fv_gl_give_back_vertices(&host);
    glDeleteVertexArrays(1, &vertex_array);
    fv_release(allocator, vertices, size);
    return true;
}

static bool load(const fv_gl_meshes *meshes, cached_mesh *entry, const fv_material *material) {
    const fv_gl_mesh_loader *loader = &meshes->loader;
    fv_gl_mesh answer = {0};
    if (!material->mesh) {
        fv_builtin_mesh_storage storage;
        answer.mesh = fv_builtin_mesh_build(material->builtin_mesh, &storage);
        return upload(entry, &answer, meshes->cache.allocator);
    }
    if (!loader->load) {
        return fv_fail(&entry->failure, FV_ERROR_NOT_FOUND, "the renderer has no mesh loader");
    }
    // This stands if the hook fails without saying why.
    fv_fail(&entry->failure, FV_ERROR_NOT_FOUND, "the mesh could not be loaded");
    if (!loader->load(loader->user, entry->key.name, &answer, &entry->failure)) {
        return false;
    }
    bool uploaded = upload(entry, &answer, meshes->cache.allocator);
    if (loader->release) {
        loader->release(loader->user, &answer);
    }
    return uploaded;
}

const fv_gl_mesh_buffers *fv_gl_find_mesh(fv_gl_meshes *meshes, const fv_material *material,
                                          fv_error *error) {
    const char *name = material->mesh ? material->mesh : "";
    bool is_new = false;
    cached_mesh *entry = fv_gl_cache_get(&meshes->cache, material->builtin_mesh, name, &is_new);
    if (!entry) {
        fv_gl_fail_memory(error);
        return NULL;
    }
    bool is_missing = entry->buffers.index_count == 0;
    if ((is_new || (is_missing && entry->failure.status == FV_ERROR_MEMORY)) &&
        !load(meshes, entry, material)) {
        fv_gl_name_failure(&entry->failure, name);
    }
    if (entry->buffers.index_count == 0) {
        *error = entry->failure;
        return NULL;
    }
    return &entry->buffers;
}

void fv_gl_use_mesh(const fv_gl_mesh_buffers *mesh) {
    static const fv_attribute attributes[] = {
        {FV_LOCATION_MESH_POSITION, 0, FV_COMPONENT_FLOAT, 3, offsetof(mesh_vertex, position),
         sizeof(mesh_vertex)},
        {FV_LOCATION_MESH_NORMAL, 0, FV_COMPONENT_FLOAT, 3, offsetof(mesh_vertex, normal),
         sizeof(mesh_vertex)},
        {FV_LOCATION_MESH_UV, 0, FV_COMPONENT_FLOAT, 2, offsetof(mesh_vertex, uv),
         sizeof(mesh_vertex)},
        {FV_LOCATION_MESH_COLOR, 0, FV_COMPONENT_FLOAT, 4, offsetof(mesh_vertex, color),
         sizeof(mesh_vertex)},
    };
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        fv_gl_point_attribute(&attributes[i], 0);
    }
}

static bool forget(void *item, const void *name) {
    cached_mesh *entry = item;
    if (!fv_gl_is_named(entry, name)) {
        return false;
    }
    glDeleteBuffers(1, &entry->buffers.vertices);
    glDeleteBuffers(1, &entry->buffers.indices);
    return true;
}

void fv_gl_meshes_forget(fv_gl_meshes *meshes, const char *name) {
    fv_gl_cache_sweep(&meshes->cache, forget, name);
}

void fv_gl_meshes_free(fv_gl_meshes *meshes) {
    fv_gl_meshes_forget(meshes, NULL);
}
