// The vertex shaders' inputs. The locations are those of particle_vertex.glsl,
// ribbon_vertex.glsl and decal_vertex.glsl.
#include "shading/pipeline.h"

#define FIRST_WRITTEN_LOCATION 9

/// An attribute that reads a member of a struct.
#define MEMBER(location, source, record, member, type, components)                                 \
    { location, source, FV_COMPONENT_##type, components, offsetof(record, member), sizeof(record) }

#define CORNER(location, member, type, components)                                                 \
    MEMBER(location, FV_DECAL_CORNERS, fv_decal_corners, member, type, components)

/// The same, in the record after the instance's own.
#define NEXT(location, source, record, member, type, components)                                   \
    {                                                                                              \
        location, source, FV_COMPONENT_##type, components,                                         \
            sizeof(record) + offsetof(record, member), sizeof(record)                              \
    }

/// The feature of an attribute that is always there.
#define ALWAYS FV_FEATURE_COUNT

typedef struct optional_attribute {
    fv_feature feature;
    fv_attribute attribute;
} optional_attribute;

// Many GPUs read only from multiples of 4 bytes, so a sprite's three integers are fetched together
// with the emission before them.
static const optional_attribute particle_attributes[] = {
    {ALWAYS, MEMBER(0, FV_STREAM_SPRITE, fv_sprite, position, FLOAT, 3)},
    {ALWAYS, MEMBER(1, FV_STREAM_SPRITE, fv_sprite, size, HALF, 2)},
    {ALWAYS, MEMBER(2, FV_STREAM_SPRITE, fv_sprite, color, HALF, 4)},
    {ALWAYS, MEMBER(3, FV_STREAM_SPRITE, fv_sprite, emission, UINT16, 4)},
    {FV_FEATURE_VELOCITY, MEMBER(4, FV_STREAM_VELOCITY, fv_movement, velocity, FLOAT, 4)},
    {FV_FEATURE_IDENTITY, MEMBER(5, FV_STREAM_ID, fv_identity, id, UINT32, 4)},
    {FV_FEATURE_FREE, MEMBER(6, FV_STREAM_ORIENTATION, fv_orientation, rotation, FLOAT, 4)},
    {FV_FEATURE_FREE, MEMBER(7, FV_STREAM_ORIENTATION, fv_orientation, depth, FLOAT, 1)},
    {FV_FEATURE_FLIPBOOK, MEMBER(8, FV_STREAM_FRAME, fv_frame, current, UINT16, 4)},
};

static const optional_attribute ribbon_attributes[] = {
    {ALWAYS, MEMBER(0, FV_STREAM_EDGES, fv_edges, top, FLOAT, 4)},
    {ALWAYS, MEMBER(1, FV_STREAM_EDGES, fv_edges, bottom, FLOAT, 4)},
    {ALWAYS, MEMBER(2, FV_STREAM_SPRITE, fv_sprite, size, UINT32, 4)},
    {ALWAYS, MEMBER(3, FV_STREAM_SPRITE, fv_sprite, emission, UINT16, 4)},
    {FV_FEATURE_VELOCITY, MEMBER(4, FV_STREAM_VELOCITY, fv_movement, velocity, FLOAT, 4)},
    {FV_FEATURE_IDENTITY, MEMBER(5, FV_STREAM_ID, fv_identity, id, UINT32, 4)},
    {ALWAYS, NEXT(6, FV_STREAM_EDGES, fv_edges, top, FLOAT, 4)},
    {ALWAYS, NEXT(7, FV_STREAM_EDGES, fv_edges, bottom, FLOAT, 4)},
    {FV_FEATURE_FLIPBOOK, MEMBER(8, FV_STREAM_FRAME, fv_frame, current, UINT16, 4)},
    {ALWAYS, NEXT(12, FV_STREAM_SPRITE, fv_sprite, size, UINT32, 4)},
    {FV_FEATURE_IDENTITY, NEXT(13, FV_STREAM_ID, fv_identity, id, UINT32, 4)},
    {FV_FEATURE_VELOCITY, NEXT(14, FV_STREAM_VELOCITY, fv_movement, velocity, FLOAT, 4)},
};

static const optional_attribute decal_attributes[] = {
    {ALWAYS, MEMBER(0, FV_DECAL_VERTICES, fv_decal_vertex, position, FLOAT, 3)},
    {ALWAYS, MEMBER(1, FV_DECAL_VERTICES, fv_decal_vertex, normal, FLOAT, 3)},
    {ALWAYS, MEMBER(2, FV_DECAL_VERTICES, fv_decal_vertex, tangent, FLOAT, 4)},
    {ALWAYS, MEMBER(3, FV_DECAL_VERTICES, fv_decal_vertex, uv, FLOAT, 2)},
    {ALWAYS, MEMBER(4, FV_DECAL_VERTICES, fv_decal_vertex, color, FLOAT, 4)},
    {ALWAYS, {5, FV_DECAL_LOOK_INDICES, FV_COMPONENT_UINT32, 1, 0, sizeof(uint32_t)}},
    {FV_FEATURE_SKINNED, CORNER(6, offsets[0], FLOAT, 3)},
    {FV_FEATURE_SKINNED, CORNER(7, influences[0][0], UINT32, 4)},
    {FV_FEATURE_SKINNED, CORNER(8, influences[0][4], UINT32, 4)},
    {FV_FEATURE_SKINNED, CORNER(9, offsets[1], FLOAT, 3)},
    {FV_FEATURE_SKINNED, CORNER(10, influences[1][0], UINT32, 4)},
    {FV_FEATURE_SKINNED, CORNER(11, influences[1][4], UINT32, 4)},
    {FV_FEATURE_SKINNED, CORNER(12, offsets[2], FLOAT, 3)},
    {FV_FEATURE_SKINNED, CORNER(13, influences[2][0], UINT32, 4)},
    {FV_FEATURE_SKINNED, CORNER(14, influences[2][4], UINT32, 4)},
};

int fv_written_floats(const fv_material *material) {
    int floats = 0;
    for (int i = 0; i < material->channel_count; i++) {
        floats += material->channels[i].written_offset >= 0 ? material->channels[i].components : 0;
    }
    return material->streams & (1U << FV_STREAM_WRITTEN) ? floats : 0;
}

/// The text is the same however many floats are written, and every input must be fed. So one that
/// is never read gets the sprite's x.
static fv_attribute written_attribute(int index, int floats) {
    int location = FIRST_WRITTEN_LOCATION + index;
    int left = floats - 4 * index;
    if (left <= 0) {
        return (fv_attribute)MEMBER(location, FV_STREAM_SPRITE, fv_sprite, position, FLOAT, 1);
    }
    int size = (int)sizeof(float);
    return (fv_attribute){location,           FV_STREAM_WRITTEN,
                          FV_COMPONENT_FLOAT, left < 4 ? left : 4,
                          4 * index * size,   floats * size};
}

int fv_pipeline_attributes(const fv_pipeline *pipeline,
                           fv_attribute attributes[FV_MAX_ATTRIBUTES]) {
    fv_features features = fv_features_of(pipeline);
    features.has[FV_FEATURE_FREE] |= features.has[FV_FEATURE_MESH];
    bool is_decal = features.has[FV_FEATURE_DECAL];
    const optional_attribute *all = is_decal ? decal_attributes : particle_attributes;
    int all_count = is_decal ? FV_COUNT_OF(decal_attributes) : FV_COUNT_OF(particle_attributes);
    if (features.has[FV_FEATURE_RIBBON]) {
        all = ribbon_attributes;
        all_count = FV_COUNT_OF(ribbon_attributes);
    }

    int count = 0;
    for (int i = 0; i < all_count; i++) {
        if (all[i].feature == ALWAYS || features.has[all[i].feature]) {
            attributes[count++] = all[i].attribute;
        }
    }
    if (features.has[FV_FEATURE_CHANNELS] && !is_decal) {
        int floats = fv_written_floats(pipeline->material);
        for (int i = 0; i < FV_MAX_WRITTEN / 4; i++) {
            attributes[count++] = written_attribute(i, floats);
        }
    }
    return count;
}
