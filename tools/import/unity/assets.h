// A project's textures and meshes, as files of the result.
#ifndef FAVILLA_IMPORT_UNITY_ASSETS_H
#define FAVILLA_IMPORT_UNITY_ASSETS_H

#include "prefab.h"

/// What a texture needs for our quads to show it as Unity's do.
typedef struct unity_treatment {
    int quarter_turns; ///< Clockwise, of each cell: 0, 1 or -1.
    int columns;
    int rows;
    bool is_opaque;
    bool needs_alpha; ///< If it has none, its brightness is taken.
    double cutoff;    ///< If above 0, alpha becomes 0 or 1.
} unity_treatment;

typedef struct unity_texture {
    const char *name; ///< NULL, after a note, if it cannot be had.
    bool is_nearest;
    const unity_node *importer; ///< From its .meta file.
    int width;                  ///< Of the file itself.
    int height;
} unity_texture;

unity_texture unity_add_texture(unity_world *world, const unity_node *reference,
                                unity_treatment treatment);

/// Gives all but the name, and adds nothing to the result. The width is 0 if it cannot be read.
unity_texture unity_measure_texture(unity_world *world, const unity_node *reference);

/// The part of its texture that a sprite is.
fv_region_def unity_sprite_region(const unity_texture *texture, const unity_node *sprite);

/// Unity's numbers for its own meshes.
enum {
    UNITY_CUBE = 10202,
    UNITY_CYLINDER = 10206,
    UNITY_SPHERE = 10207,
    UNITY_CAPSULE = 10208,
    UNITY_PLANE = 10209,
    UNITY_QUAD = 10210,
};

typedef struct unity_mesh {
    const char *name; ///< NULL, with `problem`, if it cannot be had.
    const char *problem;
    fv_vec3 scale;  ///< What makes it as large as Unity's.
    fv_vec3 extent; ///< Of its bounds, before that.
} unity_mesh;

/// `reference` is among `owner`'s settings.
unity_mesh unity_add_mesh(unity_world *world, const unity_object *owner,
                          const unity_node *reference);

#endif
