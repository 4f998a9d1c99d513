#include "assets.h"
#include "file_names.h"
#include "hierarchy.h"
#include "mesh_asset.h"
#include "meshes.h"
#include "source_files.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static unity_mesh write_plane(import_builder *builder, bool is_upright) {
    float upright[] = {-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0};
    float level[] = {5, 0, -5, -5, 0, -5, -5, 0, 5, 5, 0, 5};
    flat_mesh square = {
        .positions = is_upright ? upright : level,
        .uvs = (float[]){0, 1, 1, 1, 1, 0, 0, 0},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
        .vertex_count = 4,
        .index_count = 6,
    };
    return (unity_mesh){builder_add_mesh(builder, is_upright ? "Quad" : "Plane", &square),
                        "",
                        {1, 1, 1},
                        is_upright ? (fv_vec3){1, 1, 0} : (fv_vec3){10, 0, 10}};
}

static unity_mesh find_built_in(import_builder *builder, int64_t id) {
    const fv_vec3 one = {1, 1, 1};
    switch (id) {
    case UNITY_CUBE:
        return (unity_mesh){"builtin:cube", NULL, one, one};
    case UNITY_SPHERE:
        return (unity_mesh){"builtin:sphere", NULL, one, one};
    case UNITY_CYLINDER:
        return (unity_mesh){"builtin:cylinder", NULL, {1, 2, 1}, one};
    case UNITY_CAPSULE:
        builder_note(builder, "Capsule mesh: taken as a sphere that is twice as tall");
        return (unity_mesh){"builtin:sphere", NULL, {1, 2, 1}, one};
    case UNITY_PLANE:
    case UNITY_QUAD:
        return write_plane(builder, id == UNITY_QUAD);
    default:
        return (unity_mesh){.problem = "it is one of Unity's that is not known here"};
    }
}

// Until 2019.3 the .meta file listed each mesh's name. Since then, the id is a hash of the name.
static bool is_named_by(import_builder *builder, const unity_node *importer,
                        const unity_node *reference, const char *name) {
    const char *id = unity_text(reference, "fileID");
    const char *listed = unity_text(unity_get(importer, "fileIDToRecycleName"), id);
    for (const unity_node *item = unity_first(importer, "internalIDToNameTable"); item;
         item = item->next) {
        if (strcmp(unity_text(unity_first(item, "first"), ""), id) == 0) {
            listed = unity_text(item, "second");
        }
    }
    const char *hashed = builder_format(builder, "Type:Mesh->%s0", name);
    return *listed ? strcmp(listed, name) == 0
                   : XXH64(hashed, strlen(hashed), 0) == (uint64_t)unity_file_id(reference);
}

// -1 if the model has several, and none of them is the one.
static int find_node(import_builder *builder, const model *source, const unity_node *importer,
                     const unity_node *reference) {
    int only = source->parts[0].node;
    for (int i = 0; i < source->part_count; i++) {
        int node = source->parts[i].node;
        if (is_named_by(builder, importer, reference, source->nodes[node].name)) {
            return node;
        }
        only = node == only ? only : -1;
    }
    return only;
}

// A mesh is taken without its node's pose. Unity negates a model's x and we negate Unity's z, which
// together are half a turn.
static bool flatten_node(import_builder *builder, const model *source, int node, double scale,
                         flat_mesh *flat, fv_error *cause) {
    model_part *parts = builder_allocate(builder, source->part_count, sizeof *parts);
    model_mesh *meshes = builder_copy(builder, source->meshes, source->mesh_count, sizeof *meshes);
    if (!parts || !meshes) {
        return import_no_memory(cause);
    }
    model_node root = {.name = "", .parent = -1};
    root.rest = unity_scaled(placement_identity(), (fv_vec3){-scale, scale, -scale});
    model alone = {.nodes = &root,
                   .node_count = 1,
                   .meshes = meshes,
                   .mesh_count = source->mesh_count,
                   .parts = parts};
    for (int i = 0; i < source->part_count; i++) {
        model_mesh *mesh = &meshes[source->parts[i].mesh];
        if (source->parts[i].node == node) {
            mesh->influence_count = mesh->bone_count = mesh->morph_count = 0;
            parts[alone.part_count++] = (model_part){.mesh = source->parts[i].mesh};
        }
    }
    return model_flatten(&alone, flat, cause);
}

static fv_vec3 measure(const flat_mesh *flat) {
    fv_bounds bounds = fv_bounds_empty();
    for (size_t v = 0; v < (size_t)flat->vertex_count; v++) {
        const float *position = &flat->positions[3 * v];
        fv_vec3 point = {position[0], position[1], position[2]};
        bounds = fv_bounds_union(bounds, (fv_bounds){point, point});
    }
    return fv_subtract(bounds.max, bounds.min);
}

static bool flatten_model(import_builder *builder, const char *path, const model *source,
                          const unity_node *reference, flat_mesh *flat, fv_error *cause) {
    const unity_node *importer =
        unity_read_settings(builder, builder_format(builder, "%s.meta", path));
    int node = find_node(builder, source, importer, reference);
    if (node < 0) {
        return fv_fail(cause, FV_ERROR_INVALID, "%s has no mesh with its id", file_base_name(path));
    }
    double scale = unity_number(importer, "meshes.globalScale", 1);
    if (file_has_extension(path, ".fbx") && unity_int(importer, "meshes.useFileScale", 1) != 0) {
        scale *= fv_length(source->nodes[0].rest.x);
    }
    return flatten_node(builder, source, node, scale, flat, cause);
}

static bool read_model(import_builder *builder, const char *path, const unity_node *reference,
                       flat_mesh *flat, fv_error *cause) {
    import_bytes file;
    if (!name_list_add(&builder->result->files, path, cause) ||
        !source_read(path, MAX_MODEL_BYTES, &file, cause)) {
        return false;
    }
    fv_bytes contents = {file.data, file.size};
    model *source = NULL;
    if (unity_is_lfs_pointer(contents)) {
        fv_fail(cause, FV_ERROR_INVALID, "%s: " UNITY_LFS_ADVICE, file_base_name(path));
    } else {
        source = model_parse(path, contents, cause);
    }
    bool ok = source && flatten_model(builder, path, source, reference, flat, cause);
    model_free(source);
    free(file.data);
    return ok;
}

static bool read_flat(unity_world *world, const unity_object *owner, const unity_node *reference,
                      flat_mesh *flat, const char **name, fv_error *cause) {
    const char *guid = unity_text(reference, "guid");
    *name = unity_asset_path(world, reference);
    if (*name && model_recognizes(*name)) {
        return read_model(world->builder, *name, reference, flat, cause);
    }
    const unity_object *object = unity_follow(world, owner, reference);
    if (object && object->class_id == UNITY_MESH) {
        *name = builder_format(world->builder, "%s.obj", unity_text(object->settings, "m_Name"));
        return unity_decode_mesh(world->builder, object->settings, flat, cause);
    }
    if (*name) {
        return fv_fail(cause, FV_ERROR_INVALID, "%s cannot be read; export it as FBX",
                       file_base_name(*name));
    }
    return fv_fail(cause, FV_ERROR_INVALID, "%s%.32s",
                   *guid ? "no .meta file has its GUID, " : "there is none", guid);
}

unity_mesh unity_add_mesh(unity_world *world, const unity_object *owner,
                          const unity_node *reference) {
    import_builder *builder = world->builder;
    if (unity_is_built_in(reference)) {
        return find_built_in(builder, unity_file_id(reference));
    }
    const char *guid = unity_text(reference, "guid");
    const char *key = builder_format(builder, "%s %s %p", guid, unity_text(reference, "fileID"),
                                     *guid ? NULL : (void *)owner->scope);
    name_entry *entry = name_list_add(&world->meshes, key, NULL);
    if (entry && entry->value) {
        return *(const unity_mesh *)entry->value;
    }
    unity_mesh mesh = {.problem = "", .scale = {1, 1, 1}};
    flat_mesh flat = {0};
    const char *name;
    fv_error cause;
    if (read_flat(world, owner, reference, &flat, &name, &cause)) {
        mesh.name = builder_add_mesh(builder, name, &flat);
        mesh.extent = measure(&flat);
    } else {
        mesh.problem = builder_format(builder, "%s", cause.message);
    }
    flat_mesh_free(&flat);
    if (entry) {
        entry->value = builder_copy(builder, &mesh, 1, sizeof mesh);
    }
    return mesh;
}
