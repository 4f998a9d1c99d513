// Meshes that a scene holds as Godot's own vertex buffers.
#ifndef FAVILLA_IMPORT_GODOT_ARRAY_MESH_H
#define FAVILLA_IMPORT_GODOT_ARRAY_MESH_H

#include "flat_mesh.h"
#include "project.h"

/// Reads the positions, UVs and triangles of an ArrayMesh's first surface, and finds its material.
/// On failure `cause` says why, and the import can go on. Free the mesh even then.
bool gd_read_array_mesh(const gd_object *resource, flat_mesh *mesh, const gd_value **material,
                        fv_error *cause);

#endif
