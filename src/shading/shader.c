// A shader's life, and what it reads from a material by name.
#include "shading/shader.h"

#include "base/hash.h"

#include <stdarg.h>
#include <stdio.h>

bool fv_fail_at(const fv_shader *shader, const fv_token *token, fv_error *error, fv_status status,
                const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fv_fail(error, status, "%s:%d: %s", shader->files[token->file], token->line, cause);
}

bool fv_rewrite(fv_shader *shader, fv_token *token, fv_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *output = fv_arena_allocate(&shader->arena, size, 1);
    if (!output) {
        return fv_fail_memory(error);
    }
    va_start(arguments, format);
    vsnprintf(output, size, format, arguments);
    va_end(arguments);
    token->output = output;
    return true;
}

fv_shader_input *fv_add_input(fv_shader *shader, fv_shader_input_kind kind, const char *name,
                              const fv_token *token, int slot) {
    size_t size = ((size_t)shader->info.input_count + 1) * sizeof(fv_shader_input);
    if (!fv_buffer_reserve(&shader->inputs, &shader->arena.allocator, size)) {
        return NULL;
    }
    fv_shader_input *inputs = shader->inputs.data;
    shader->info.inputs = inputs;
    inputs[shader->info.input_count] = (fv_shader_input){.kind = kind,
                                                         .name = name,
                                                         .file = shader->files[token->file],
                                                         .line = token->line,
                                                         .slot = slot};
    return &inputs[shader->info.input_count++];
}

fv_token *fv_closing_token(fv_token *open) {
    const char *pair = strchr("()[]{}", open->text[0]);
    int depth = 1;
    fv_token *token = open + 1;
    for (; !fv_is_end(token) && !token->starts_directive; token++) {
        depth += (token->text[0] == pair[0]) - (token->text[0] == pair[1]);
        if (depth == 0) {
            break;
        }
    }
    return token;
}

static uint64_t hash_tokens(uint64_t hash, const fv_token_list *list, bool is_code) {
    for (const fv_token *token = fv_first_token(list); !fv_is_end(token); token++) {
        bool has_moved = token->line != token[-1].line || token->file != token[-1].file;
        bool starts_line = is_code ? has_moved : token->starts_directive;
        const unsigned char layout[] = {0, token->stages, token->follows_space, starts_line,
                                        token->follows_directive};
        hash = fv_hash_bytes(fv_hash_string(hash, token->output), layout, sizeof layout);
        hash = token->starts_directive ? fv_hash_double(hash, token->place) : hash;
    }
    return hash;
}

static bool run_passes(fv_shader *shader, const char *path, const fv_file_reader *reader,
                       fv_error *error) {
    if (!fv_read_tokens(shader, path, reader, error) || !fv_outline(shader, error) ||
        !fv_assign_stages(shader, error)) {
        return false;
    }
    fv_note_types(shader);
    if (!fv_rewrite_channels(shader, error) || !fv_rewrite_uv_changes(shader, error)) {
        return false;
    }
    shader->hash =
        hash_tokens(hash_tokens(FV_HASH_START, &shader->code, true), &shader->directives, false);
    return true;
}

static bool check_arguments(const char *path, const fv_file_reader *reader, fv_error *error) {
    if (!path || path[0] == '\0') {
        return fv_fail(error, FV_ERROR_INVALID, "the shader's path is empty");
    }
    if (strlen(path) > FV_MAX_PATH) {
        return fv_fail(error, FV_ERROR_LIMIT, "the shader's path is longer than %d bytes",
                       FV_MAX_PATH);
    }
    return (reader && reader->read) ||
           fv_fail(error, FV_ERROR_INVALID,
                   "%s: there is no reader for shaders; give one, such as fv_disk_reader()", path);
}

fv_shader *fv_shader_load(const char *path, const fv_file_reader *reader,
                          const fv_allocator *allocator, fv_error *error) {
    if (!check_arguments(path, reader, error)) {
        return NULL;
    }
    fv_arena arena = {.allocator = fv_allocator_or_default(allocator)};
    fv_shader *shader = fv_arena_allocate(&arena, 1, sizeof *shader);
    if (!shader) {
        fv_fail_memory(error);
        return NULL;
    }
    shader->arena = arena;
    shader->info.files = shader->files;
    if (!run_passes(shader, path, reader, error)) {
        fv_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

void fv_shader_destroy(fv_shader *shader) {
    if (!shader) {
        return;
    }
    const fv_allocator *allocator = &shader->arena.allocator;
    fv_buffer_free(&shader->code.buffer, allocator);
    fv_buffer_free(&shader->directives.buffer, allocator);
    fv_buffer_free(&shader->symbols, allocator);
    fv_buffer_free(&shader->definitions, allocator);
    fv_buffer_free(&shader->inputs, allocator);
    fv_buffer_free(&shader->channels, allocator);
    fv_index_free(&shader->symbols_by_text, allocator);
    fv_index_free(&shader->channels_by_name, allocator);
    fv_arena_free(shader->arena);
}

const fv_shader_info *fv_shader_get_info(const fv_shader *shader) {
    return &shader->info;
}

/// The name of one of the material's things of a kind. NULL past the last.
static const char *name_at(const fv_material *material, fv_shader_input_kind kind, int i) {
    switch (kind) {
    case FV_SHADER_INPUT_CHANNEL:
        return i < material->channel_count ? material->channels[i].name : NULL;
    case FV_SHADER_INPUT_PALETTE:
        return i < material->palette_count ? material->palette_names[i] : NULL;
    case FV_SHADER_INPUT_TEXTURE:
        return i < material->texture_count ? material->textures[i].name : NULL;
    case FV_SHADER_INPUT_UNIFORM:
        return i < material->uniform_count ? material->uniforms[i].name : NULL;
    }
    return NULL;
}

int fv_material_find_input(const fv_material *material, const fv_shader_input *input) {
    for (int i = 0; name_at(material, input->kind, i); i++) {
        if (strcmp(name_at(material, input->kind, i), input->name) == 0) {
            return i;
        }
    }
    return -1;
}

void fv_shader_note_channels(fv_shader *shader, const fv_material *material) {
    int16_t matches[FV_MAX_SHADER_CHANNELS];
    fv_match_channels(shader, material, matches);
    for (int slot = 0; slot < shader->channel_count; slot++) {
        if (matches[slot] >= 0) {
            fv_channel_uses(shader)[slot].is_color =
                material->channels[matches[slot]].components == 4;
        }
    }
}

void fv_shader_set_value(const fv_shader_input *uniform, const float *numbers, int count,
                         float *values) {
    float *row = values + 4 * uniform->slot;
    for (int i = 0; i < (uniform->components > 4 ? 16 : 4); i++) {
        int source = count == 1 ? 0 : i;
        row[i] = source < count ? numbers[source] : 0;
    }
}

static void set_from_material(const fv_shader_input *uniform, const fv_material *material,
                              float *values) {
    int index = fv_material_find_input(material, uniform);
    float numbers[4] = {uniform->has_default ? FV_NO_VALUE : 0};
    int count = index < 0 ? 1 : material->uniforms[index].count;
    for (int i = 0; index >= 0 && i < count; i++) {
        numbers[i] = (float)material->uniforms[index].values[i];
    }
    fv_shader_set_value(uniform, numbers, count, values);
}

void fv_shader_values(const fv_shader *shader, const fv_material *material, float *values) {
    for (int i = 0; i < shader->info.input_count; i++) {
        if (shader->info.inputs[i].kind == FV_SHADER_INPUT_UNIFORM) {
            set_from_material(&shader->info.inputs[i], material, values);
        }
    }
}
