#include "array_mesh.h"

#include <stdlib.h>
#include <string.h>

// Bits of a surface's format.
#define HAS_NORMAL (1U << 1)
#define HAS_TANGENT (1U << 2)
#define HAS_COLOR (1U << 3)
#define HAS_UV (1U << 4)
#define OLD_HALF_POSITION (1U << 9)
#define OLD_BYTE_NORMAL (1U << 10)
#define OLD_BYTE_TANGENT (1U << 11)
#define OLD_BYTE_COLOR (1U << 12)
#define OLD_HALF_UV (1U << 13)
#define OLD_OCTAHEDRAL (1U << 21)
#define QUANTIZED (1U << 29)
#define POSITIONS_FIRST (1ULL << 35)

typedef enum number_kind {
    KIND_FLOAT,
    KIND_HALF,
    KIND_SHARE, ///< 16 bits, from 0 to 1.
} number_kind;

typedef struct stream {
    import_bytes bytes;
    size_t start;
    size_t stride;
    number_kind kind;
} stream;

static uint32_t read_unsigned(const unsigned char *bytes, size_t size) {
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= (uint32_t)bytes[i] << 8 * i;
    }
    return number;
}

// NaN past the end of the stream.
static double read_number(const stream *from, size_t vertex, size_t part) {
    size_t size = from->kind == KIND_FLOAT ? 4 : 2;
    size_t at = from->start + vertex * from->stride + part * size;
    if (at + size > from->bytes.size) {
        return NAN;
    }
    uint32_t bits = read_unsigned(from->bytes.data + at, size);
    if (from->kind == KIND_SHARE) {
        return bits / 65535.0;
    }
    if (from->kind == KIND_HALF) {
        int exponent = (int)(bits >> 10 & 31);
        double magnitude =
            ldexp((bits & 1023) + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
        return bits >> 15 ? -magnitude : magnitude;
    }
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// Godot 3 keeps everything about a vertex together.
static void find_old_streams(const gd_object *surface, uint64_t format, size_t count,
                             stream *positions, stream *uvs) {
    positions->bytes = gd_as_bytes(gd_get(surface, "array_data"));
    positions->stride = positions->bytes.size / count;
    positions->kind = format & OLD_HALF_POSITION ? KIND_HALF : KIND_FLOAT;
    *uvs = *positions;
    uvs->kind = format & OLD_HALF_UV ? KIND_HALF : KIND_FLOAT;
    uvs->start = format & OLD_HALF_POSITION ? 8 : 12;
    if (format & OLD_OCTAHEDRAL) {
        bool is_packed = format & OLD_BYTE_NORMAL && format & OLD_BYTE_TANGENT;
        uvs->start += (format & HAS_NORMAL ? 4 : 0) + (format & HAS_TANGENT && !is_packed ? 4 : 0);
    } else {
        uvs->start += format & HAS_NORMAL ? (format & OLD_BYTE_NORMAL ? 4 : 12) : 0;
        uvs->start += format & HAS_TANGENT ? (format & OLD_BYTE_TANGENT ? 4 : 16) : 0;
    }
    uvs->start += format & HAS_COLOR ? (format & OLD_BYTE_COLOR ? 4 : 16) : 0;
}

static void find_streams(const gd_object *surface, uint64_t format, size_t count, stream *positions,
                         stream *uvs) {
    positions->bytes = gd_as_bytes(gd_get(surface, "vertex_data"));
    positions->kind = format & QUANTIZED ? KIND_SHARE : KIND_FLOAT;
    size_t own_size = format & QUANTIZED ? 8 : 12;
    positions->stride = format & POSITIONS_FIRST ? own_size : positions->bytes.size / count;
    uvs->bytes = gd_as_bytes(gd_get(surface, "attribute_data"));
    uvs->kind = positions->kind;
    uvs->start = format & HAS_COLOR ? 4 : 0;
    uvs->stride = uvs->bytes.size / count;
}

static bool read_vertices(const gd_object *surface, bool is_old, flat_mesh *mesh) {
    uint64_t format = gd_mask(surface, "format", 0);
    size_t count = mesh->vertex_count;
    stream positions = {0};
    stream uvs = {0};
    (is_old ? find_old_streams : find_streams)(surface, format, count, &positions, &uvs);
    double box[6] = {0, 0, 0, 1, 1, 1};
    if (positions.kind == KIND_SHARE) {
        gd_read_numbers(gd_get(surface, "aabb"), 6, 6, box);
    }
    bool ok = positions.bytes.size / count >= 6 &&
              (mesh->positions = calloc(count, sizeof(float[3]))) &&
              (mesh->uvs = calloc(count, sizeof(float[2])));
    for (size_t i = 0; ok && i < 3 * count; i++) {
        double place = box[i % 3] + box[3 + i % 3] * read_number(&positions, i / 3, i % 3);
        ok = fabs(place) <= GD_MAX_NUMBER;
        mesh->positions[i] = ok ? (float)place : 0;
    }
    for (size_t i = 0; ok && format & HAS_UV && i < 2 * count; i++) {
        double place = read_number(&uvs, i / 2, i % 2);
        mesh->uvs[i] = fabs(place) <= GD_MAX_NUMBER ? (float)place : 0;
    }
    return ok;
}

// Godot's triangles are clockwise.
static bool read_indices(const gd_object *surface, bool is_old, flat_mesh *mesh) {
    import_bytes bytes = gd_as_bytes(gd_get(surface, is_old ? "array_index_data" : "index_data"));
    size_t size = mesh->vertex_count > 65536 ? 4 : 2;
    size_t count = (bytes.size > 0 ? bytes.size / size : (size_t)mesh->vertex_count) / 3 * 3;
    bool ok = count > 0 && (mesh->indices = calloc(count, sizeof *mesh->indices));
    for (size_t i = 0; ok && i < count; i++) {
        size_t from = i - i % 3 + 2 - i % 3;
        mesh->indices[i] = bytes.size > 0 ? read_unsigned(bytes.data + from * size, size) : from;
        ok = mesh->indices[i] < (uint32_t)mesh->vertex_count;
    }
    mesh->index_count = (int)count;
    return ok;
}

bool gd_read_array_mesh(const gd_object *resource, flat_mesh *mesh, const gd_value **material,
                        fv_error *cause) {
    const gd_value *old = gd_get(resource, "surfaces/0");
    const gd_value *list = gd_get(resource, "_surfaces");
    gd_value item = {0};
    const gd_object *surface = gd_as_object(gd_next_item(list, &item) ? &item : old);
    if (gd_get(resource, "surfaces/1") || (surface && gd_next_item(list, &item))) {
        builder_note(resource->file->project->builder, "mesh: only its first surface is taken");
    }
    *material = gd_get(surface, "material");
    *mesh = (flat_mesh){.vertex_count = gd_integer(surface, "vertex_count", 0)};
    bool is_triangles = gd_integer(surface, "primitive", 0) == (old ? 4 : 3);
    return (is_triangles && mesh->vertex_count > 0 && read_vertices(surface, old, mesh) &&
            read_indices(surface, old, mesh)) ||
           fv_fail(cause, FV_ERROR_INVALID, "the ArrayMesh has no triangles that can be read");
}
