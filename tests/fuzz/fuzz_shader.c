// The first file of a bundle is read as a shader, which may include the others. The last also
// stands for a compiler's log.
#include "fuzz/bundle.h"
#include "fuzz/fuzz.h"

#include <favilla/shading.h>

#include <stdlib.h>

static const char members[] =
    "'palettes': {'main': [[0, '#fff']]}, 'decals': {'splat': {}},"
    "'emitters': [{'data': {'heat': 1, 'tint': '#f00'}, 'render': {'shader': 'main'}},"
    " {'render': {'type': 'ribbon', 'lit': true}}, {'render': {'type': 'mesh'}}]";

static void check_inputs(const fv_shader *shader, const fv_material *material) {
    const fv_shader_info *info = fv_shader_get_info(shader);
    assert_in_range(info->file_count, 1, FV_MAX_SHADER_FILES);
    assert_in_range(info->value_count, 0, FV_MAX_SHADER_VALUES);
    assert_in_range(info->texture_count, 0, FV_MAX_TEXTURES);
    float *values = calloc((size_t)info->value_count, sizeof(float[4]));
    fv_shader_values(shader, material, values);
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        assert_true(*input->name && *input->file && input->line > 0);
        if (input->kind == FV_SHADER_INPUT_UNIFORM) {
            fv_shader_set_value(input, (float[]){1}, 1, values);
        }
    }
    free(values);
}

static void check_stage(const fv_pipeline *pipeline, fv_glsl_dialect dialect, fv_shader_stage stage,
                        const char *log) {
    size_t length = fv_shader_source(pipeline, dialect, stage, NULL, 0);
    char *text = malloc(length + 1);
    assert_int_equal(fv_shader_source(pipeline, dialect, stage, text, length + 1), length);
    assert_int_equal(strlen(text), length);
    free(text);
    fv_error error = {0};
    fv_shader_explain(pipeline, dialect, stage, log, &error);
    assert_int_equal(error.status, FV_ERROR_GRAPHICS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static fv_effect *effect;
    effect = effect ? effect : try_effect(NULL, members);
    bundle all = unpack_bundle(data, size);
    ledger books = {0};
    fv_allocator allocator = allocator_of(&books);
    fv_file_reader reader = bundle_reader(&all);
    fv_error error = {0};
    fv_shader *shader = fv_shader_load(all.files[0].name, &reader, &allocator, &error);
    if (shader) {
        fv_bytes last = all.files[all.count - 1].bytes;
        char *log = strndup(last.data, last.size);
        // The size picks one of the materials, dialects and stages.
        fv_pipeline pipeline = {fv_effect_material(effect, (int)(size % 4)), shader, 0};
        fv_shader_note_channels(shader, pipeline.material);
        check_inputs(shader, pipeline.material);
        check_stage(&pipeline, (fv_glsl_dialect)(size % 3), (fv_shader_stage)(size / 4 % 2), log);
        free(log);
    } else {
        check_refusal(&error);
    }
    fv_shader_destroy(shader);
    assert_int_equal(books.bytes, 0);
    return 0;
}
