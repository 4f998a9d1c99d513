// The Unity project that a file is in: its assets by GUID, and its settings.
#ifndef FAVILLA_IMPORT_UNITY_PROJECT_H
#define FAVILLA_IMPORT_UNITY_PROJECT_H

#include "builder.h"

typedef enum unity_color_space {
    UNITY_SPACE_UNKNOWN = -1,
    UNITY_GAMMA,
    UNITY_LINEAR,
} unity_color_space;

typedef struct unity_project {
    char root[FV_MAX_PATH + 1]; ///< Absolute.
    unity_color_space color_space;
    fv_vec3 gravity[2]; ///< Of 3D and of 2D physics, in Unity's axes.

    name_list metas;    ///< The assets whose .meta files have been read, by path.
    name_list assets;   ///< By GUID. Each value is a name in `metas`.
    name_list searched; ///< Folders.
    name_list barren;   ///< The GUIDs of prefabs that are known to hold no particles.
    name_list pictures; ///< Textures as PNG files, each one block from malloc. See texture.c.
    size_t picture_bytes;
} unity_project;

/// The project around the builder's file, which the builder's cache owns. NULL on failure.
unity_project *unity_project_open(import_builder *builder);

/// The path of an asset, which need not exist beside its .meta file; or NULL. It searches outward
/// from the builder's file, only as far as it must.
const char *unity_project_find(unity_project *project, import_builder *builder, const char *guid);

void unity_project_forget_pictures(unity_project *project);

/// Reads a small YAML file of the project, and gives what is under its last key. NULL if it cannot.
const struct unity_node *unity_read_settings(import_builder *builder, const char *path);

#endif
