#include "sample_models.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FLOAT_COMPONENT 5126
#define SHORT_COMPONENT 5123

void skip_without_real_models(void) {
    if (access(SHARED_DIR "/models", R_OK) != 0) {
        skip();
    }
}

static size_t width_of(const char *type) {
    if (strcmp(type, "SCALAR") == 0) {
        return 1;
    }
    return strcmp(type, "MAT4") == 0 ? 16 : (size_t)(type[3] - '0');
}

void add_accessor(gltf_data *data, const char *type, const void *numbers, size_t size,
                  size_t number_size) {
    const char *comma = data->count > 0 ? "," : "";
    size_t used = strlen(data->views);
    snprintf(data->views + used, sizeof data->views - used,
             "%s{\"buffer\": 0, \"byteOffset\": %d, \"byteLength\": %zu}", comma, data->size, size);
    used = strlen(data->accessors);
    snprintf(data->accessors + used, sizeof data->accessors - used,
             "%s{\"bufferView\": %d, \"componentType\": %d, \"count\": %zu, \"type\": \"%s\"}",
             comma, data->count++, number_size == 4 ? FLOAT_COMPONENT : SHORT_COMPONENT,
             size / number_size / width_of(type), type);
    assert_true(data->size + size <= sizeof data->bytes);
    memcpy(data->bytes + data->size, numbers, size);
    data->size += (int)(size + 3) / 4 * 4;
}

void put_gltf(const char *path, const gltf_data *data, const char *members) {
    char text[16384];
    snprintf(text, sizeof text, "%s.bin", path);
    put_bytes(text, data->bytes, (size_t)data->size);
    const char *slash = strrchr(path, '/');
    snprintf(text, sizeof text,
             "{\"asset\": {\"version\": \"2.0\"},\n"
             "\"buffers\": [{\"uri\": \"%s.bin\", \"byteLength\": %d}],\n"
             "\"bufferViews\": [%s],\n\"accessors\": [%s],\n%s}",
             slash ? slash + 1 : path, data->size, data->views, data->accessors, members);
    put_file(path, text);
}

void put_square(const char *path) {
    put_file(path, "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
}

void put_arm(const char *path) {
    gltf_data data = {0};
    add_floats(&data, "VEC3", -1, 0, 0, 1, 0, 0, -1, 1, 0, 1, 1, 0, -1, 2, 0, 1, 2, 0);
    add_shorts(&data, "SCALAR", 0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4);
    add_shorts(&data, "VEC4", [16] = 1, [20] = 1, [23] = 0);
    add_floats(&data, "VEC4", [0] = 1, [4] = 1, [8] = 1, [12] = 1, [16] = 1, [20] = 1, [23] = 0);
    add_floats(&data, "MAT4", [0] = 1, [5] = 1, [10] = 1, [15] = 1, [16] = 1, [21] = 1, [26] = 1,
               [29] = -1, [31] = 1);
    add_floats(&data, "SCALAR", 0, 1);
    add_floats(&data, "VEC4", 0, 0, 0, 1, 0.70710678f, 0, 0, 0.70710678f);
    put_gltf(path, &data,
             "\"scenes\": [{\"nodes\": [0, 1]}],"
             "\"nodes\": [{\"name\": \"skin\", \"mesh\": 0, \"skin\": 0},"
             "  {\"name\": \"shoulder\", \"children\": [2]},"
             "  {\"name\": \"elbow\", \"translation\": [0, 1, 0], \"children\": [3]},"
             "  {\"name\": \"hand\", \"translation\": [0, 1, 0]}],"
             "\"meshes\": [{\"primitives\": [{\"indices\": 1,"
             "  \"attributes\": {\"POSITION\": 0, \"JOINTS_0\": 2, \"WEIGHTS_0\": 3}}]}],"
             "\"skins\": [{\"joints\": [1, 2], \"inverseBindMatrices\": 4}],"
             "\"animations\": [{\"name\": \"bend\", \"samplers\": [{\"input\": 5, \"output\": 6}],"
             "  \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 2, \"path\": \"rotation\"}}]"
             "}]");
}
