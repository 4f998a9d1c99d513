// What the tests of the model reader share.
#ifndef FAVILLA_TESTS_MODEL_SUPPORT_H
#define FAVILLA_TESTS_MODEL_SUPPORT_H

#include "model.h"
#include "sample_models.h"

/// Fails the test if the file does not load.
model *load_model(const char *path);

/// Where a part's vertex is in the model's frame.
fv_vec3 posed_vertex(const model *source, int clip, double seconds, int part, int vertex);

fv_bounds posed_bounds(const model *source, int clip, double seconds);

#define assert_point(point, x, y, z)                                                               \
    check_point(point, (fv_vec3){x, y, z}, 1e-5, __FILE__, __LINE__)
void check_point(fv_vec3 actual, fv_vec3 expected, double tolerance, const char *file, int line);

#endif
