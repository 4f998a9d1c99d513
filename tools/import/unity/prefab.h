// The objects of a file as Unity would make them: with nested prefabs opened, and with each
// instance's modifications applied.
//
// A function that meets a damaged object returns NULL and sets `has_failed`, so callers need only
// carry on as if the object were absent.
#ifndef FAVILLA_IMPORT_UNITY_PREFAB_H
#define FAVILLA_IMPORT_UNITY_PREFAB_H

#include "file.h"
#include "project.h"

#define UNITY_MAX_INSTANCES 100000 ///< Of prefabs that are opened, in one import.

/// One use of a file: the one that is being imported, or an instance of a prefab.
typedef struct unity_scope unity_scope;

typedef struct unity_object {
    unity_scope *scope;
    int64_t id;
    int class_id;
    const unity_node *settings;
    bool is_removed; ///< By an instance of its prefab.
} unity_object;

typedef struct unity_world {
    import_builder *builder;
    unity_project *project;
    unity_scope *top;
    bool has_failed;  ///< The builder's error says why.
    int lost_prefabs; ///< That are nested in the file and could not be read.

    name_list files;     ///< By GUID.
    name_list scopes;    ///< By the scope around them and their id in it.
    name_list objects;   ///< By scope and id.
    name_list stand_ins; ///< Stripped objects, by file, instance and the id that they stand for.
    name_list meshes;    ///< By reference.
} unity_world;

/// `text` must outlast the world. Close it even on failure.
bool unity_world_open(unity_world *world, import_builder *builder, fv_bytes text);

void unity_world_close(unity_world *world);

/// The file that is being imported.
const unity_file *unity_world_file(const unity_world *world);

/// Returns false to end the visit.
typedef bool unity_visitor(void *user, const unity_object *system);

/// Visits each particle system, nested ones too.
void unity_visit_systems(unity_world *world, unity_visitor *visit, void *user);

/// The object that a reference among `owner`'s settings leads to, in any text file.
const unity_object *unity_follow(unity_world *world, const unity_object *owner,
                                 const unity_node *reference);

/// The component of that class on the same GameObject as `component`.
const unity_object *unity_sibling(unity_world *world, const unity_object *component, int class_id);

/// The Transform above this one, which may be in the file around its prefab.
const unity_object *unity_parent(unity_world *world, const unity_object *transform);

/// Whether it names one, even one that cannot be read.
bool unity_has_parent(const unity_object *transform);

/// The path of the asset that a reference leads into, or NULL.
const char *unity_asset_path(unity_world *world, const unity_node *reference);

/// Whether a reference is to something that is part of Unity itself.
bool unity_is_built_in(const unity_node *reference);

#endif
