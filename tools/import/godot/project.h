// The files of a project, and the references between them.
#ifndef FAVILLA_IMPORT_GODOT_PROJECT_H
#define FAVILLA_IMPORT_GODOT_PROJECT_H

#include "values.h"

/// Reads the builder's own file, whose contents must outlive the project. NULL on failure.
gd_file *gd_open_project(gd_project *project, import_builder *builder, import_bytes contents);

void gd_close_project(gd_project *project);

/// Whether project.godot has this text, such as "viewport/hdr_2d=true".
bool gd_project_has(const gd_project *project, const char *setting);

/// What a SubResource or an ExtResource leads to.
typedef struct gd_link {
    const gd_object *object; ///< A resource in text, or NULL.
    gd_file *scene;          ///< A scene in text, or NULL.
    const char *name;        ///< The path as it is written, or "".
    const char *path;        ///< A file of another kind, such as a picture, or NULL.
    const char *problem;     ///< Why there is neither an object nor a scene. NULL if none is named.
} gd_link;

gd_link gd_follow(const gd_value *reference);

/// The resource that a property names, or NULL. One that cannot be read gets a note that it is
/// `outcome`, such as "skipped".
const gd_object *gd_resource(const gd_object *owner, const char *key, const char *outcome);

/// The object of a .tres file, or NULL.
const gd_object *gd_main_resource(const gd_file *file);

/// A file that was made for a resource. A level may use one resource hundreds of times.
typedef struct gd_made {
    const char *name; ///< NULL until it is made.
    fv_vec3 size;
} gd_made;

/// The same record each time for one address. NULL if there is no memory.
gd_made *gd_remember(gd_project *project, const void *source);

/// The contents of a small text file, in the builder's memory, or "".
const char *gd_read_text(import_builder *builder, const char *path);

#endif
