#include "support.h"

#include <stdlib.h>

model *load_model(const char *path) {
    fv_error error;
    model *loaded = model_load(path, &error);
    if (!loaded) {
        fail_msg("%s", error.message);
        abort();
    }
    return loaded;
}

static model_pose pose_at(const model *source, int clip, double seconds) {
    model_pose pose;
    assert_true(model_pose_create(&pose, source, NULL));
    model_pose_set(&pose, clip, seconds);
    return pose;
}

fv_vec3 posed_vertex(const model *source, int clip, double seconds, int part, int vertex) {
    model_pose pose = pose_at(source, clip, seconds);
    int count = source->meshes[source->parts[part].mesh].vertex_count;
    float *positions = test_calloc((size_t)count, sizeof(float[3]));
    model_part_vertices(&pose, part, positions, NULL);
    fv_matrix matrix = model_part_matrix(&pose, part);
    fv_vec3 point = fv_matrix_map_point(&matrix, fv_vec3_from_floats(&positions[3 * vertex]));
    test_free(positions);
    model_pose_free(&pose);
    return point;
}

fv_bounds posed_bounds(const model *source, int clip, double seconds) {
    model_pose pose = pose_at(source, clip, seconds);
    fv_matrix identity = fv_matrix_identity();
    fv_bounds bounds = model_pose_bounds(&pose, &identity);
    model_pose_free(&pose);
    return bounds;
}

void check_point(fv_vec3 actual, fv_vec3 expected, double tolerance, const char *file, int line) {
    check_near(actual.x, expected.x, tolerance, file, line);
    check_near(actual.y, expected.y, tolerance, file, line);
    check_near(actual.z, expected.z, tolerance, file, line);
}
