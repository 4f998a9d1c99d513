#include "geometry/rig.h"

#include <stdlib.h>

#define MOST_GEOMETRIES 32

static fv_geometry *geometries[MOST_GEOMETRIES];
static int geometry_count;
static fv_cutter *cutter;
static fv_decal_vertex *followed;

int clean_up_geometry(void **state) {
    (void)state;
    while (geometry_count > 0) {
        fv_geometry_release(geometries[--geometry_count]);
    }
    fv_cutter_destroy(cutter);
    cutter = NULL;
    free(followed);
    followed = NULL;
    return 0;
}

fv_geometry *own_geometry(fv_geometry *geometry, const fv_error *error) {
    if (!geometry) {
        fail_msg("%s", error->message);
    }
    assert_true(geometry_count < MOST_GEOMETRIES);
    return geometries[geometry_count++] = geometry;
}

fv_geometry *new_geometry(test_mesh *mesh) {
    fv_error error;
    fv_mesh_def def = def_of(mesh);
    return own_geometry(fv_geometry_from_mesh(&def, &error), &error);
}

fv_cutter *the_cutter(void) {
    cutter = cutter ? cutter : fv_cutter_create(NULL);
    assert_non_null(cutter);
    return cutter;
}

fv_decal_mesh project(const fv_projection *projection, const fv_geometry *geometry,
                      fv_mesh_pose pose) {
    fv_error error;
    if (!fv_cutter_project(the_cutter(), projection, &(fv_projection_target){geometry, pose}, 1,
                           &error)) {
        fail_msg("%s", error.message);
    }
    return fv_cutter_mesh(cutter, 0);
}

fv_decal_mesh project_at_rest(const fv_projection *projection, test_mesh *mesh) {
    return project(projection, new_geometry(mesh), fv_default_mesh_pose());
}

fv_projection box_at(fv_vec3 position, fv_vec3 direction, fv_vec3 size) {
    fv_projection projection = fv_default_projection();
    projection.position = position;
    projection.direction = direction;
    projection.size = size;
    return projection;
}

fv_mesh_pose placed(fv_transform transform) {
    return (fv_mesh_pose){.matrix = fv_matrix_from_transform(transform)};
}

const fv_decal_vertex *follow(const fv_decal_mesh *decal, const fv_geometry *geometry,
                              fv_mesh_pose pose) {
    free(followed);
    followed = calloc((size_t)decal->vertex_count + 1, sizeof *followed);
    assert_non_null(followed);
    assert_true(fv_decal_mesh_follow_pose(decal, geometry, &pose, followed, NULL));
    return followed;
}

fv_vec3 source_point(const test_mesh *mesh, const test_pose *pose, const fv_decal_source *source) {
    fv_vec3 corners[3];
    posed_triangle(mesh, pose, (int)source->triangle, corners);
    fv_vec3 along = fv_add(fv_scale(fv_subtract(corners[1], corners[0]), source->barycentric[1]),
                           fv_scale(fv_subtract(corners[2], corners[0]), source->barycentric[2]));
    return fv_add(corners[0], along);
}

double area_of(fv_decal_mesh decal) {
    double sum = 0;
    for (int i = 0; i < decal.index_count; i += 3) {
        fv_vec3 p[3];
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = decal.indices[i + k];
            p[k] = fv_subtract(from_floats(decal.vertices[vertex].position),
                               from_floats(decal.sources[vertex].lift));
        }
        sum += fv_length(cross(fv_subtract(p[1], p[0]), fv_subtract(p[2], p[0]))) / 2;
    }
    return sum;
}

fv_ray_hit cast(const fv_geometry *geometry, fv_mesh_pose pose, fv_ray ray) {
    fv_error error;
    fv_ray_hit hit;
    if (!fv_geometry_cast_ray(geometry, &pose, &ray, &hit, &error)) {
        fail_msg("%s", error.message);
    }
    return hit;
}
