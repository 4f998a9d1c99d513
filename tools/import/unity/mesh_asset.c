#include "mesh_asset.h"

#include <nettle/base16.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_FLOAT 0

typedef struct vertex_data {
    const unity_node *channels;
    fv_bytes bytes;
    size_t count;
} vertex_data;

// Empty if it is not hexadecimal.
static fv_bytes decode_hex(import_builder *builder, const char *text) {
    size_t size;
    uint8_t *bytes = builder_allocate(builder, BASE16_DECODE_LENGTH(strlen(text)), 1);
    struct base16_decode_ctx context;
    base16_decode_init(&context);
    bool ok = bytes && base16_decode_update(&context, &size, bytes, strlen(text), text);
    return (fv_bytes){bytes, ok ? size : 0};
}

// False unless the mesh has the channel, as floats.
static bool read_channel(import_builder *builder, const vertex_data *data, int index, size_t width,
                         float *values) {
    const unity_node *channel =
        unity_get(data->channels, builder_format(builder, "Array.data[%d]", index));
    size_t stride = data->bytes.size / data->count;
    int offset = unity_int(channel, "offset", 0);
    if (unity_int(channel, "dimension", 0) < (int)width ||
        unity_int(channel, "format", 0) != FORMAT_FLOAT || offset < 0 ||
        offset + width * sizeof(float) > stride) {
        return false;
    }
    for (size_t i = 0; i < data->count * width; i++) {
        size_t at = i / width * stride + offset + i % width * sizeof(float);
        memcpy(&values[i], (const char *)data->bytes.data + at, sizeof(float));
        values[i] = fabsf(values[i]) < FV_MAX_NUMBER ? values[i] : 0;
    }
    return true;
}

static bool read_vertices(import_builder *builder, const vertex_data *data, flat_mesh *flat) {
    int channel_count = 0;
    for (const unity_node *channel = unity_first(data->channels, ""); channel;
         channel = channel->next) {
        if (unity_flag(channel, "dimension") && unity_flag(channel, "stream")) {
            return false;
        }
        channel_count++;
    }
    if (!read_channel(builder, data, 0, 3, flat->positions)) {
        return false;
    }
    // The tangent moved ahead of the UVs in 2018, when there came to be more than 8 channels.
    read_channel(builder, data, channel_count > 8 ? 4 : 3, 2, flat->uvs);
    if (!read_channel(builder, data, 1, 3, flat->normals)) {
        free(flat->normals);
        flat->normals = NULL;
    }
    for (size_t v = 0; v < data->count; v++) {
        flat->positions[3 * v + 2] *= -1;
        flat->uvs[2 * v + 1] = 1 - flat->uvs[2 * v + 1];
        if (flat->normals) {
            flat->normals[3 * v + 2] *= -1;
        }
    }
    flat->vertex_count = (int)data->count;
    return true;
}

// Unity's triangles run clockwise.
static bool read_indices(fv_bytes bytes, size_t width, flat_mesh *flat) {
    for (int i = 0; i < flat->index_count; i++) {
        uint32_t *index = &flat->indices[i - i % 3 + 2 - i % 3];
        memcpy(index, (const char *)bytes.data + i * width, width);
        if (*index >= (uint32_t)flat->vertex_count) {
            return false;
        }
    }
    return true;
}

bool unity_decode_mesh(import_builder *builder, const unity_node *settings, flat_mesh *flat,
                       fv_error *cause) {
    *flat = (flat_mesh){0};
    int count = unity_int(settings, "m_VertexData.m_VertexCount", 0);
    vertex_data data = {unity_get(settings, "m_VertexData.m_Channels"),
                        decode_hex(builder, unity_text(settings, "m_VertexData._typelessdata")),
                        count};
    fv_bytes indices = decode_hex(builder, unity_text(settings, "m_IndexBuffer"));
    size_t width = unity_flag(settings, "m_IndexFormat") ? sizeof(uint32_t) : sizeof(uint16_t);
    flat->index_count = (int)(indices.size / width / 3 * 3);
    if (count > 0 && data.bytes.size / count >= sizeof(float[3]) && flat->index_count > 0) {
        flat->positions = calloc(count, sizeof(float[3]));
        flat->normals = calloc(count, sizeof(float[3]));
        flat->uvs = calloc(count, sizeof(float[2]));
        flat->indices = calloc(flat->index_count, sizeof(uint32_t));
        if (!flat->positions || !flat->normals || !flat->uvs || !flat->indices) {
            return import_no_memory(cause);
        }
        if (read_vertices(builder, &data, flat) && read_indices(indices, width, flat)) {
            return true;
        }
    }
    return fv_fail(cause, FV_ERROR_INVALID, "it is compressed, skinned or has no triangles");
}
