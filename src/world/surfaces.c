#include "base/hash.h"
#include "world/decals.h"

#include <favilla/mesh.h>
#include <favilla/surfaces.h>

#include <string.h>

// Meshes.

static fv_shape_mesh *named_at(const fv_surfaces *surfaces, int index) {
    return (fv_shape_mesh *)surfaces->named.data + index;
}

static fv_shape_mesh *find_named(const fv_surfaces *surfaces, const char *name, uint64_t hash) {
    for (const fv_index_entry *entry = fv_index_find(&surfaces->names, hash, NULL); entry;
         entry = fv_index_find(&surfaces->names, hash, entry)) {
        if (strcmp(named_at(surfaces, entry->value)->name, name) == 0) {
            return named_at(surfaces, entry->value);
        }
    }
    return NULL;
}

// With no geometry yet. NULL if there is no memory.
static fv_shape_mesh *add_named(fv_world *world, const char *name, uint64_t hash) {
    fv_surfaces *surfaces = &world->surfaces;
    size_t size = ((size_t)surfaces->named_count + 1) * sizeof(fv_shape_mesh);
    if (!fv_buffer_reserve(&surfaces->named, &world->allocator, size) ||
        !fv_index_reserve(&surfaces->names, &world->allocator)) {
        return NULL;
    }
    char *copy = fv_allocate(&world->allocator, strlen(name) + 1);
    if (!copy) {
        return NULL;
    }
    fv_index_add(&surfaces->names, hash, surfaces->named_count);
    fv_shape_mesh *mesh = named_at(surfaces, surfaces->named_count++);
    *mesh = (fv_shape_mesh){.name = memcpy(copy, name, strlen(name) + 1)};
    return mesh;
}

static void empty_mesh(const fv_world *world, fv_shape_mesh *mesh) {
    fv_geometry_release(mesh->geometry);
    fv_weights_free(&mesh->weights, &world->allocator);
    mesh->geometry = NULL;
}

bool fv_world_set_shape_mesh(fv_world *world, const char *name, fv_geometry *geometry) {
    if (!name) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the mesh's name is NULL");
    }
    uint64_t hash = fv_hash_string(FV_HASH_START, name);
    fv_shape_mesh *mesh = find_named(&world->surfaces, name, hash);
    if (!mesh && !geometry) {
        return true;
    }
    mesh = mesh ? mesh : add_named(world, name, hash);
    // Weighing it now keeps that work out of the step.
    fv_weights weights = {0};
    if (!mesh ||
        (geometry && !fv_weights_update(&weights, &world->allocator, geometry, FV_ELEMENT_FACES))) {
        return fv_fail_memory(&world->error);
    }
    fv_geometry_retain(geometry);
    empty_mesh(world, mesh);
    mesh->geometry = geometry;
    mesh->weights = weights;
    return true;
}

static fv_geometry *make_builtin(const fv_world *world, fv_builtin_mesh which) {
    fv_builtin_mesh_storage storage;
    fv_particle_mesh mesh = fv_builtin_mesh_build(which, &storage);
    fv_mesh_def def = {.vertex_count = mesh.vertex_count,
                       .positions.data = mesh.positions,
                       .normals.data = mesh.normals,
                       .index_count = mesh.index_count,
                       .indices = {.data = mesh.indices, .type = FV_ARRAY_UINT32},
                       .allocator = world->allocator};
    return fv_geometry_from_mesh(&def, NULL);
}

// The first worker that needs the weights makes them for all.
static bool add_geometry(fv_store *store, const fv_geometry *geometry, fv_weights *weights,
                         const fv_mesh_pose *pose) {
    fv_store_lock(store);
    bool is_weighed =
        fv_weights_update(weights, &store->allocator, geometry, store->sampler.element);
    fv_store_unlock(store);
    return is_weighed &&
           fv_sampler_add(&store->sampler, &store->allocator, geometry, weights, pose);
}

static bool add_mesh(fv_store *store, fv_shape_mesh *mesh) {
    fv_mesh_pose pose = fv_default_mesh_pose();
    return add_geometry(store, mesh->geometry, &mesh->weights, &pose);
}

static bool add_builtin(fv_world *world, fv_store *store, fv_builtin_mesh which) {
    fv_shape_mesh *mesh = &world->surfaces.builtin[which];
    fv_store_lock(store);
    if (!mesh->geometry) {
        mesh->geometry = make_builtin(world, which);
    }
    bool is_made = mesh->geometry != NULL;
    fv_store_unlock(store);
    return is_made && add_mesh(store, mesh);
}

// Receivers.

static bool is_null_receiver(fv_receiver id) {
    return id.generation == 0 && id.index == 0;
}

bool fv_instance_set_surface(fv_world *world, fv_instance instance, fv_receiver receiver) {
    fv_instance_record *record = fv_change_instance(world, instance);
    if (!record || (!is_null_receiver(receiver) && !fv_require_receiver(world, receiver))) {
        return false;
    }
    record->surface = receiver;
    return true;
}

static const fv_node_record *node_of(const fv_world *world, int receiver) {
    return fv_nodes_at(&world->nodes, fv_receiver_at(&world->decals.receivers, receiver)->node);
}

static bool locate(const void *user, fv_receiver id, fv_receiver_way *way) {
    const fv_world *world = user;
    int receiver = fv_find_receiver(&world->decals.receivers, id);
    if (receiver) {
        const fv_node_record *node = node_of(world, receiver);
        *way = (fv_receiver_way){fv_nodes_before(&world->nodes, node), &node->pose.matrix};
    }
    return receiver != 0;
}

// One that has been destroyed has no parts.
static bool add_receiver(const fv_world *world, fv_store *store, fv_receiver id) {
    const fv_receivers *receivers = &world->decals.receivers;
    int receiver = fv_find_receiver(receivers, id);
    if (!receiver) {
        return true;
    }
    const fv_receiver_record *record = fv_receiver_at(receivers, receiver);
    fv_vec3 origin = node_of(world, receiver)->pose.matrix.position;
    for (int number = 0; number < record->part_count; number++) {
        if (!record->parts[number]) {
            continue;
        }
        const fv_part *part = fv_part_at(receivers, record->parts[number]);
        fv_shape *shape = fv_table_at(&receivers->shapes, part->shape);
        fv_mesh_pose pose = part->pose;
        pose.matrix.position = fv_subtract(pose.matrix.position, origin);
        if (!add_geometry(store, part->geometry, &shape->weights, &pose)) {
            return false;
        }
    }
    return true;
}

// Both.

static fv_element element_of(const fv_shape_op *shape) {
    if (shape->vertices) {
        return FV_ELEMENT_VERTICES;
    }
    return shape->edges ? FV_ELEMENT_EDGES : FV_ELEMENT_FACES;
}

static const fv_sampler *open_surface(fv_store *store, const fv_shape_op *shape,
                                      fv_receiver receiver) {
    fv_world *world = store->scene.world;
    fv_sampler *sampler = &store->sampler;
    const fv_shape_details *details = shape->details;
    fv_sampler_begin(sampler, element_of(shape));
    bool has_memory = true;
    if (shape->type == FV_SHAPE_RECEIVER) {
        if (is_null_receiver(receiver)) {
            return NULL;
        }
        has_memory = add_receiver(world, store, receiver);
    } else if (details->mesh) {
        fv_shape_mesh *mesh = find_named(&world->surfaces, details->mesh, details->mesh_hash);
        if (!mesh || !mesh->geometry) {
            return NULL;
        }
        has_memory = add_mesh(store, mesh);
    } else {
        has_memory = add_builtin(world, store, details->builtin_mesh);
    }
    if (!has_memory) {
        store->ran_out_of_memory = true;
        fv_sampler_begin(sampler, sampler->element);
    }
    return sampler;
}

void fv_start_surfaces(fv_world *world) {
    world->store.surfaces = (fv_surface_hooks){locate, open_surface};
}

void fv_end_surfaces(fv_world *world) {
    fv_surfaces *surfaces = &world->surfaces;
    for (int i = 0; i < FV_MESH_COUNT; i++) {
        empty_mesh(world, &surfaces->builtin[i]);
    }
    for (int i = 0; i < surfaces->named_count; i++) {
        fv_shape_mesh *mesh = named_at(surfaces, i);
        empty_mesh(world, mesh);
        fv_release(&world->allocator, mesh->name, strlen(mesh->name) + 1);
    }
    fv_buffer_free(&surfaces->named, &world->allocator);
    fv_index_free(&surfaces->names, &world->allocator);
}

const char *fv_effect_shape_mesh(const fv_effect *effect, int emitter) {
    const fv_compiled *compiled = effect->compiled;
    return emitter >= 0 && emitter < compiled->def.emitter_count
               ? compiled->emitters[emitter].shape.details->mesh
               : NULL;
}
