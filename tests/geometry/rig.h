// What the tests of geometry and projection share.
#ifndef TESTS_GEOMETRY_RIG_H
#define TESTS_GEOMETRY_RIG_H

#include "core/support.h"
#include "geometry/meshes.h"

/// A test whose geometries and cutter are freed for it.
#define DECAL_ENTRY(name) cmocka_unit_test_teardown(name, clean_up_geometry)
int clean_up_geometry(void **state);

/// Frees the geometry with the test. It must not be NULL.
fv_geometry *own_geometry(fv_geometry *geometry, const fv_error *error);
fv_geometry *new_geometry(test_mesh *mesh);

fv_cutter *the_cutter(void);

/// Each result lasts until the next projection.
fv_decal_mesh project(const fv_projection *projection, const fv_geometry *geometry,
                      fv_mesh_pose pose);
fv_decal_mesh project_at_rest(const fv_projection *projection, test_mesh *mesh);

fv_projection box_at(fv_vec3 position, fv_vec3 direction, fv_vec3 size);
fv_mesh_pose placed(fv_transform transform);

/// The vertices in the pose, before its matrix. They last until the next call.
const fv_decal_vertex *follow(const fv_decal_mesh *decal, const fv_geometry *geometry,
                              fv_mesh_pose pose);

/// Where on the posed mesh a vertex was cut, by its source alone.
fv_vec3 source_point(const test_mesh *mesh, const test_pose *pose, const fv_decal_source *source);

/// In the geometry's own space, without the lift.
double area_of(fv_decal_mesh decal);

fv_ray_hit cast(const fv_geometry *geometry, fv_mesh_pose pose, fv_ray ray);

#endif
