#include "shaders.h"

#include <string.h>

typedef struct cached_file {
    fv_gl_key key;
    bool is_read;
    fv_gl_shader_version latest; ///< Its shader is NULL if reading failed.
    fv_gl_shader_version last_good;
    fv_error failure;
} cached_file;

static fv_gl_shader_version new_version(fv_shader *shader, const fv_allocator *allocator) {
    return (fv_gl_shader_version){.shader = shader,
                                  .programs = {allocator, sizeof(fv_gl_cached_program), {0}}};
}

static void free_version(fv_gl_shader_version *version) {
    fv_gl_free_programs(&version->programs);
    fv_shader_destroy(version->shader);
    *version = (fv_gl_shader_version){0};
}

static bool free_file(void *entry, const void *context) {
    (void)context;
    free_version(&((cached_file *)entry)->latest);
    free_version(&((cached_file *)entry)->last_good);
    return true;
}

void fv_gl_shaders_init(fv_gl_shaders *shaders, fv_file_reader reader,
                        const fv_allocator *allocator) {
    *shaders = (fv_gl_shaders){
        reader, {allocator, sizeof(cached_file), {0}}, new_version(NULL, allocator)};
}

void fv_gl_shaders_free(fv_gl_shaders *shaders) {
    fv_gl_cache_sweep(&shaders->files, free_file, NULL);
    free_version(&shaders->builtin);
}

/// 0 on failure. Only a lack of memory is worth another try.
static GLuint program_of(fv_gl_shader_version *version, fv_pipeline *pipeline, fv_error *error) {
    pipeline->shader = version->shader;
    if (version->shader) {
        fv_shader_note_channels(version->shader, pipeline->material);
    }
    bool is_new = false;
    fv_gl_cached_program *program =
        fv_gl_cache_get(&version->programs, fv_pipeline_program_key(pipeline), "", &is_new);
    if (!program) {
        fv_gl_fail_memory(error);
        return 0;
    }
    if (program->id == 0 && (is_new || program->failure.status == FV_ERROR_MEMORY)) {
        program->id =
            fv_gl_program_create(pipeline, version->programs.allocator, &program->failure);
        version->has_compiled |= program->id != 0;
        version->has_failed |= program->id == 0;
    }
    if (program->id == 0) {
        *error = program->failure;
    }
    return program->id;
}

static void read_again(const fv_gl_shaders *shaders, cached_file *file) {
    if (file->latest.has_compiled && !(file->latest.has_failed && file->last_good.shader)) {
        fv_gl_shader_version older = file->last_good;
        file->last_good = file->latest;
        file->latest = older;
    }
    free_version(&file->latest);

    const fv_allocator *allocator = shaders->files.allocator;
    fv_shader *shader = fv_shader_load(file->key.name, &shaders->reader, allocator, &file->failure);
    file->latest = new_version(shader, allocator);
    file->is_read = shader || file->failure.status != FV_ERROR_MEMORY;
}

bool fv_gl_find_program(fv_gl_shaders *shaders, fv_pipeline *pipeline, GLuint *program,
                        fv_error *error) {
    const char *name = pipeline->material->shader;
    if (!name) {
        *program = program_of(&shaders->builtin, pipeline, error);
        return *program != 0;
    }
    *program = 0;
    bool is_new = false;
    cached_file *file = fv_gl_cache_get(&shaders->files, 0, name, &is_new);
    if (!file) {
        return fv_gl_fail_memory(error);
    }
    if (!file->is_read) {
        read_again(shaders, file);
    }

    if (file->latest.shader) {
        *program = program_of(&file->latest, pipeline, error);
    } else {
        *error = file->failure;
    }
    bool is_good = *program != 0;
    if (!is_good && file->last_good.shader) {
        fv_error unwanted;
        *program = program_of(&file->last_good, pipeline, &unwanted);
    }
    return is_good;
}

/// What a file that could not be read includes is not known.
static bool may_include(const fv_shader *shader, const char *name) {
    const fv_shader_info *info = shader ? fv_shader_get_info(shader) : NULL;
    for (int i = 0; info && i < info->file_count; i++) {
        if (strcmp(info->files[i], name) == 0) {
            return true;
        }
    }
    return !info;
}

static bool mark_unread(void *entry, const void *name) {
    cached_file *file = entry;
    file->is_read &= name && !may_include(file->latest.shader, name);
    return false;
}

void fv_gl_shaders_forget(fv_gl_shaders *shaders, const char *name) {
    fv_gl_cache_sweep(&shaders->files, mark_unread, name);
}
