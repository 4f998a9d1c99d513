// Other engines' meshes, as OBJ files among the result's assets.
#ifndef FAVILLA_IMPORT_MESHES_H
#define FAVILLA_IMPORT_MESHES_H

#include "builder.h"
#include "flat_mesh.h"

/// Returns the name for `render.mesh`, or NULL if there is no memory. The mesh stays the caller's.
const char *builder_add_mesh(import_builder *builder, const char *wanted_name,
                             const flat_mesh *mesh);

/// Reads a model file as one mesh, and lists it among the result's files. On failure `cause` says
/// why, and the import can go on. Free the mesh even then.
bool builder_read_mesh(import_builder *builder, const char *path, flat_mesh *mesh, fv_error *cause);

#endif
