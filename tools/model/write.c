// Writes a flat mesh as OBJ, glTF or GLB. assimp's exporters are not used, since they write
// several files, and not atomically.
#include "file_names.h"
#include "flat_mesh.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <jansson.h>
#include <nettle/base64.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FLOAT_COMPONENT 5126
#define UINT32_COMPONENT 5125
#define VERTEX_BUFFER 34962
#define INDEX_BUFFER 34963
#define DATA_URI "data:application/octet-stream;base64,"
#define ARRAY_COUNT 6

static bool write_obj(FILE *out, const flat_mesh *flat, const char *name) {
    fprintf(out, "o %s\n", name);
    for (size_t v = 0; v < (size_t)flat->vertex_count; v++) {
        const float *position = &flat->positions[3 * v];
        fprintf(out, "v %.9g %.9g %.9g\n", position[0], position[1], position[2]);
        fprintf(out, "vt %.9g %.9g\n", flat->uvs[2 * v], 1 - flat->uvs[2 * v + 1]);
        if (flat->normals) {
            const float *normal = &flat->normals[3 * v];
            fprintf(out, "vn %.9g %.9g %.9g\n", normal[0], normal[1], normal[2]);
        }
    }
    for (int i = 0; i < flat->index_count; i++) {
        uint32_t n = flat->indices[i] + 1;
        fprintf(out, "%s %" PRIu32 "/%" PRIu32, i % 3 == 0 ? "f" : "", n, n);
        if (flat->normals) {
            fprintf(out, "/%" PRIu32, n);
        }
        fputs(i % 3 == 2 ? "\n" : "", out);
    }
    return true;
}

typedef struct gltf_array {
    const void *numbers;
    int count;
    int width;
} gltf_array;

// glTF's one buffer, which holds the arrays one after another.
typedef struct gltf_buffer {
    gltf_array arrays[ARRAY_COUNT];
    unsigned char *bytes;
    size_t size;
} gltf_buffer;

static size_t size_of(const gltf_array *array) {
    return (size_t)array->count * (size_t)array->width * 4;
}

static gltf_buffer pack_buffer(const flat_mesh *flat) {
    int count = flat->vertex_count;
    gltf_buffer buffer = {.arrays = {{flat->positions, count, 3},
                                     {flat->normals, count, 3},
                                     {flat->tangents, count, 4},
                                     {flat->uvs, count, 2},
                                     {flat->colors, count, 4},
                                     {flat->indices, flat->index_count, 1}}};
    for (int i = 0; i < ARRAY_COUNT; i++) {
        buffer.size += size_of(&buffer.arrays[i]);
    }
    buffer.bytes = malloc(buffer.size);
    for (size_t i = 0, at = 0; buffer.bytes && i < ARRAY_COUNT;
         at += size_of(&buffer.arrays[i++])) {
        memcpy(buffer.bytes + at, buffer.arrays[i].numbers, size_of(&buffer.arrays[i]));
    }
    return buffer;
}

// `choose` is fmin or fmax.
static json_t *corner_of(const gltf_array *positions, double (*choose)(double, double)) {
    const float *numbers = positions->numbers;
    double corner[3] = {numbers[0], numbers[1], numbers[2]};
    for (size_t i = 0; i < 3 * (size_t)positions->count; i++) {
        corner[i % 3] = choose(corner[i % 3], numbers[i]);
    }
    return json_pack("[fff]", corner[0], corner[1], corner[2]);
}

// Takes `uri`, which is NULL in a GLB. Returns text from malloc, or NULL.
static char *describe(const gltf_buffer *buffer, json_t *uri) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    json_t *views = json_array();
    json_t *accessors = json_array();
    for (size_t i = 0, at = 0; i < ARRAY_COUNT; at += size_of(&buffer->arrays[i++])) {
        const gltf_array *array = &buffer->arrays[i];
        bool is_indices = array->width == 1;
        json_array_append_new(views,
                              json_pack("{si sI sI si}", "buffer", 0, "byteOffset", (json_int_t)at,
                                        "byteLength", (json_int_t)size_of(array), "target",
                                        is_indices ? INDEX_BUFFER : VERTEX_BUFFER));
        json_array_append_new(
            accessors,
            json_pack("{si si si ss so* so*}", "bufferView", (int)i, "componentType",
                      is_indices ? UINT32_COMPONENT : FLOAT_COMPONENT, "count", array->count,
                      "type", types[array->width], "min", i == 0 ? corner_of(array, fmin) : NULL,
                      "max", i == 0 ? corner_of(array, fmax) : NULL));
    }
    json_t *root = json_loads(
        "{\"asset\": {\"version\": \"2.0\", \"generator\": \"Favilla\"}, \"scene\": 0,"
        " \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"name\": \"decal\", \"mesh\": 0}],"
        " \"materials\": [{\"name\": \"decal\", \"alphaMode\": \"BLEND\","
        "   \"pbrMetallicRoughness\": {\"metallicFactor\": 0}}],"
        " \"meshes\": [{\"primitives\": [{\"material\": 0, \"indices\": 5, \"attributes\":"
        "   {\"POSITION\": 0, \"NORMAL\": 1, \"TANGENT\": 2, \"TEXCOORD_0\": 3, \"COLOR_0\": "
        "4}}]}]}",
        0, NULL);
    json_t *data = json_pack("{so so s[{sI so*}]}", "bufferViews", views, "accessors", accessors,
                             "buffers", "byteLength", (json_int_t)buffer->size, "uri", uri);
    char *text = json_object_update_new(root, data) == 0 ? json_dumps(root, 0) : NULL;
    json_decref(root);
    return text;
}

static bool write_gltf(FILE *out, const gltf_buffer *buffer) {
    size_t length = strlen(DATA_URI) + BASE64_ENCODE_RAW_LENGTH(buffer->size);
    char *encoded = malloc(length + 1);
    if (!encoded) {
        return false;
    }
    memcpy(encoded, DATA_URI, sizeof DATA_URI);
    base64_encode_raw(encoded + strlen(DATA_URI), buffer->size, buffer->bytes);
    json_t *uri = json_stringn_nocheck(encoded, length);
    char *text = uri ? describe(buffer, uri) : NULL;
    bool ok = text && fprintf(out, "%s\n", text) > 0;
    free(text);
    free(encoded);
    return ok;
}

static void write_length(FILE *out, size_t length) {
    for (int i = 0; i < 4; i++) {
        fputc((int)(length >> 8 * i & 0xff), out);
    }
}

static bool write_glb(FILE *out, const gltf_buffer *buffer) {
    char *text = describe(buffer, NULL);
    if (!text) {
        return false;
    }
    size_t padded = (strlen(text) + 3) / 4 * 4;
    fputs("glTF", out);
    write_length(out, 2);
    write_length(out, 12 + 8 + padded + 8 + buffer->size);
    write_length(out, padded);
    fprintf(out, "JSON%-*s", (int)padded, text);
    write_length(out, buffer->size);
    fwrite("BIN", 1, sizeof "BIN", out);
    fwrite(buffer->bytes, 1, buffer->size, out);
    free(text);
    return true;
}

static bool write_format(FILE *out, const flat_mesh *flat, const char *path) {
    if (file_has_extension(path, ".obj")) {
        return write_obj(out, flat, "decal");
    }
    gltf_buffer buffer = pack_buffer(flat);
    bool ok = buffer.bytes && (file_has_extension(path, ".glb") ? write_glb(out, &buffer)
                                                                : write_gltf(out, &buffer));
    free(buffer.bytes);
    return ok;
}

bool flat_mesh_can_write(const char *path) {
    return file_has_extension(path, ".obj") || file_has_extension(path, ".gltf") ||
           file_has_extension(path, ".glb");
}

bool flat_mesh_write(const flat_mesh *flat, const char *path, fv_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    bool ok = out && write_format(out, flat, path) && !ferror(out);
    ok = out && fclose(out) == 0 && ok;
    ok = ok ? fv_file_replace(path, bytes, size, FV_LINK_FOLLOW, error)
            : fv_fail(error, FV_ERROR_MEMORY, "%s: out of memory", path);
    free(bytes);
    return ok;
}

bool flat_mesh_to_obj(const flat_mesh *flat, char **text, size_t *size) {
    FILE *out = open_memstream(text, size);
    if (!out) {
        return false;
    }
    bool ok = write_obj(out, flat, "particle") && !ferror(out);
    if (fclose(out) != 0 || !ok) {
        free(*text);
        return false;
    }
    return true;
}
