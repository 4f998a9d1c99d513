// What a batch adds to the table: a texel for each of its shader's channels and palettes, and one
// for each of its spans. Only what the material reads goes in.
#include "base/hash.h"
#include "shading/table.h"

typedef struct adding {
    fv_table_builder *builder;
    const fv_material *material;
    const fv_shader *shader;
    int channel_count;
    int16_t matches[FV_MAX_SHADER_CHANNELS];
    uint64_t palettes_read; ///< A bit for each slot.
} adding;

static void note_palette(adding *a, int slot) {
    a->palettes_read |= slot >= 0 && slot < a->material->palette_count ? UINT64_C(1) << slot : 0;
}

static void note_palettes(adding *a) {
    note_palette(a, a->material->palette);
    for (int slot = 0; slot < a->channel_count; slot++) {
        int index = a->matches[slot];
        if (index >= 0 && a->material->channels[index].components == 4) {
            note_palette(a, a->material->compiled->channels[index].color.ends[0].palette);
            note_palette(a, a->material->compiled->channels[index].color.ends[1].palette);
        }
    }
    for (int i = 0; a->shader && a->shader->palette_count > 0 && i < a->shader->info.input_count;
         i++) {
        if (a->shader->info.inputs[i].kind == FV_SHADER_INPUT_PALETTE) {
            note_palette(a, fv_material_find_input(a->material, &a->shader->info.inputs[i]));
        }
    }
}

// Where its number or colour is, where its written value is, whether it is a colour, and how many
// channels there are.
static fv_texel describe_channel(const adding *a, int index) {
    if (index < 0) {
        return (fv_texel){.w = (float)a->channel_count};
    }
    const fv_channel *channel = &a->material->channels[index];
    int place = fv_texels_put_channel(a->builder, &a->material->compiled->channels[index],
                                      channel->components == 4);
    bool is_written = a->material->streams & (1U << FV_STREAM_WRITTEN);
    return (fv_texel){(float)place, is_written ? (float)channel->written_offset : -1,
                      channel->components == 4, (float)a->channel_count};
}

static int put_inputs(const adding *a) {
    fv_table_builder *builder = a->builder;
    const fv_shader *shader = a->shader;
    const void *pair[] = {a->material->compiled, shader};
    uint64_t key = fv_hash_bytes(FV_HASH_START, pair, sizeof pair);
    int place = fv_texels_recall(&builder->inputs, key);
    if (place > 0) {
        return place;
    }

    place = fv_texels_grow(builder, (size_t)shader->channel_count + (size_t)shader->palette_count);
    for (int i = 0; place > 0 && i < shader->info.input_count; i++) {
        const fv_shader_input *input = &shader->info.inputs[i];
        if (input->kind == FV_SHADER_INPUT_CHANNEL) {
            fv_texel texel = describe_channel(a, a->matches[input->slot]);
            *fv_texels_at(builder, place + input->slot) = texel;
        } else if (input->kind == FV_SHADER_INPUT_PALETTE) {
            *fv_texels_at(builder, place + shader->channel_count + input->slot) =
                (fv_texel){.x = (float)fv_material_find_input(a->material, input)};
        }
    }
    return fv_texels_remember(builder, &builder->inputs, key, place);
}

static int put_palettes(const adding *a, const fv_spline *const *palettes) {
    float places[FV_MAX_PALETTES];
    size_t count = 0;
    for (; count < FV_MAX_PALETTES && a->palettes_read >> count; count++) {
        bool is_read = (a->palettes_read >> count) & 1;
        places[count] = is_read ? (float)fv_texels_put_spline(a->builder, palettes[count], 4) : 0;
    }
    return fv_texels_put_floats(a->builder, places, count);
}

static int put_instance_values(const adding *a, const float *data) {
    int place =
        data && a->channel_count > 0 ? fv_texels_grow(a->builder, (size_t)a->channel_count) : 0;
    for (int slot = 0; place > 0 && slot < a->channel_count; slot++) {
        if (a->matches[slot] >= 0) {
            memcpy(fv_texels_at(a->builder, place + slot), data + 4 * a->matches[slot],
                   sizeof(fv_texel));
        }
    }
    return place;
}

// For each: its scale, and where its parameters, palettes and own values are.
static int put_spans(const adding *a, const fv_batch *batch) {
    fv_table_builder *builder = a->builder;
    size_t span_count = (size_t)batch->span_count;
    int stride = a->channel_count > 0 ? batch->parameter_stride : 0;
    int parameters = fv_texels_put_floats(builder, batch->parameters, span_count * (size_t)stride);
    int usual_palettes = a->palettes_read ? put_palettes(a, a->material->compiled->palettes) : 0;
    int place = fv_texels_grow(builder, span_count);
    for (int i = 0; place > 0 && i < batch->span_count; i++) {
        const fv_span *span = &batch->spans[i];
        int own_parameters = parameters + i * (stride / 4);
        int palettes = span->palettes ? put_palettes(a, span->palettes) : usual_palettes;
        int values = put_instance_values(a, span->data);
        *fv_texels_at(builder, place + i) =
            (fv_texel){span->scale, (float)own_parameters, (float)palettes, (float)values};
    }
    return place;
}

bool fv_shader_table_add(fv_shader_table *table, const fv_batch *batch, const fv_shader *shader,
                         fv_batch_uniforms *uniforms, fv_error *error) {
    if (!(fv_pipeline_needs(&(fv_pipeline){&batch->material, shader, 0}) & FV_NEEDS_TABLE)) {
        return true;
    }
    adding a;
    a.builder = (fv_table_builder *)table;
    a.material = &batch->material;
    a.shader = shader;
    a.channel_count = shader ? shader->channel_count : 0;
    a.palettes_read = 0;
    a.builder->status = FV_OK;
    if (shader) {
        fv_match_channels(shader, a.material, a.matches);
        uniforms->inputs_at = put_inputs(&a);
    }
    note_palettes(&a);
    uniforms->spans_at = put_spans(&a, batch);
    return fv_texels_finish(a.builder, batch, error);
}
