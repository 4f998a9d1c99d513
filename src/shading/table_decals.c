// What a decal batch adds to the table, for glsl/decal_vertex.glsl: its looks and its bones.
#include "shading/table.h"

#include <float.h>

/// A look has the first two of these, and more only for a shader or a palette.
enum {
    LOOK_COLOR,
    LOOK_EMISSION_AND_FRAMES,
    LOOK_AGE_AND_SPAN,
    LOOK_ID_AND_RANDOM,
    LOOK_WRITTEN,
};

typedef struct look_streams {
    const fv_frame *frames;
    const fv_identity *identities;
    const float *written;
    int written_floats;
} look_streams;

static int look_texels(const fv_batch *looks, const fv_shader *shader, int written_floats) {
    if (shader) {
        return LOOK_WRITTEN + (written_floats + 3) / 4;
    }
    return looks->span_count > 1 ? LOOK_ID_AND_RANDOM : LOOK_AGE_AND_SPAN;
}

static void write_look(fv_texel *look, int texels, const fv_sprite *sprite,
                       const look_streams *streams, int index) {
    fv_frame frame = streams->frames ? streams->frames[index] : (fv_frame){0};
    fv_identity identity = streams->identities ? streams->identities[index] : (fv_identity){0};
    look[LOOK_COLOR] =
        (fv_texel){fv_half_to_float(sprite->color[0]), fv_half_to_float(sprite->color[1]),
                   fv_half_to_float(sprite->color[2]), fv_half_to_float(sprite->alpha)};
    look[LOOK_EMISSION_AND_FRAMES] = (fv_texel){fv_half_to_float(sprite->emission), frame.current,
                                                frame.next, (float)frame.blend / 65535};
    if (texels > LOOK_AGE_AND_SPAN) {
        float lifetime = identity.lifetime < FLT_MAX ? identity.lifetime : FLT_MAX;
        look[LOOK_AGE_AND_SPAN] = (fv_texel){identity.age, lifetime, sprite->span, 0};
    }
    if (texels > LOOK_ID_AND_RANDOM) {
        look[LOOK_ID_AND_RANDOM] =
            (fv_texel){fv_high_bits(identity.id), fv_low_bits(identity.id),
                       fv_high_bits(identity.random), fv_low_bits(identity.random)};
    }
    if (texels > LOOK_WRITTEN) {
        memcpy(look + LOOK_WRITTEN, streams->written + (size_t)index * streams->written_floats,
               sizeof(float) * (size_t)streams->written_floats);
    }
}

static void put_looks(fv_table_builder *builder, const fv_batch *looks, const fv_shader *shader,
                      fv_batch_uniforms *uniforms) {
    look_streams streams = {
        .frames = fv_batch_stream(looks, FV_STREAM_FRAME),
        .identities = fv_batch_stream(looks, FV_STREAM_ID),
        .written = fv_batch_stream(looks, FV_STREAM_WRITTEN),
    };
    streams.written_floats = streams.written ? fv_written_floats(&looks->material) : 0;
    int texels = look_texels(looks, shader, streams.written_floats);
    int place = fv_texels_grow(builder, (size_t)looks->count * (size_t)texels);
    for (int i = 0; place > 0 && i < looks->count; i++) {
        write_look(fv_texels_at(builder, place + i * texels), texels, &looks->sprites[i], &streams,
                   i);
    }
    uniforms->looks_at = place;
    uniforms->look_texels = texels;
}

/// The first three rows of each.
static int put_bones(fv_table_builder *builder, const float *bones, int count) {
    int place = fv_texels_grow(builder, 3 * (size_t)count);
    for (int i = 0; place > 0 && i < 3 * count; i++) {
        const float *row = bones + 16 * (i / 3) + i % 3;
        *fv_texels_at(builder, place + i) = (fv_texel){row[0], row[4], row[8], row[12]};
    }
    return place;
}

bool fv_shader_table_add_decals(fv_shader_table *table, const fv_decal_batch *batch,
                                const fv_shader *shader, fv_batch_uniforms *uniforms,
                                fv_error *error) {
    fv_table_builder *builder = (fv_table_builder *)table;
    if (!fv_shader_table_add(table, &batch->looks, shader, uniforms, error)) {
        return false;
    }
    builder->status = FV_OK;
    memcpy(uniforms->matrix, batch->matrix, sizeof uniforms->matrix);
    put_looks(builder, &batch->looks, shader, uniforms);
    uniforms->bones_at =
        batch->corners && batch->bones ? put_bones(builder, batch->bones, batch->bone_count) : 0;
    return fv_texels_finish(builder, &batch->looks, error);
}
