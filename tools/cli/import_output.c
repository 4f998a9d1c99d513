#include "import_output.h"

#include "files.h"
#include "import_names.h"

#include <favilla/json.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct output_file {
    char path[FV_MAX_PATH + 1];
    const char *name; ///< The end of `path`.
    const void *bytes;
    size_t size;
    bool exists;
    bool is_taken; ///< What exists is another file, or a link.
} output_file;

static bool has_contents(const output_file *file) {
    struct stat status;
    if (lstat(file->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size != file->size) {
        return false;
    }
    size_t size = 0;
    void *there = fv_file_read(file->path, file->size, &size, NULL);
    bool is_same = there && size == file->size && memcmp(there, file->bytes, size) == 0;
    free(there);
    return is_same;
}

// Gives the file its path, and looks at what is there.
static bool place_file(output_file *file, const char *folder, const char *name, fv_error *error) {
    if (!file_in_folder(folder, name, file->path, error)) {
        return false;
    }
    file->name = file->path + strlen(file->path) - strlen(name);
    struct stat status;
    file->exists = lstat(file->path, &status) == 0;
    file->is_taken = file->exists && !has_contents(file);
    return true;
}

static bool check_free(const output_file *file, const options *settings, fv_error *error) {
    if (file->is_taken && !settings->force) {
        return fv_fail(error, FV_ERROR_FILE,
                       "%s: already exists, as a link or with other contents; --force replaces it",
                       file->path);
    }
    return true;
}

// FNV-1a.
static uint32_t hash_bytes(const unsigned char *bytes, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 16777619U;
    }
    return hash;
}

static bool rename_asset(fv_effect *effect, const char *from, const char *to, fv_error *error) {
    static const char *const fields[] = {"render.texture", "render.mesh", "shape.mesh"};
    for (int i = 0; i < fv_effect_definition(effect)->emitter_count; i++) {
        for (size_t n = 0; n < sizeof fields / sizeof fields[0]; n++) {
            const fv_emitter_def *emitter = &fv_effect_definition(effect)->emitters[i];
            const char *names[] = {emitter->render.texture, emitter->render.mesh,
                                   emitter->shape.mesh};
            char path[64];
            snprintf(path, sizeof path, "emitters[%d].%s", i, fields[n]);
            if (names[n] && strcmp(names[n], from) == 0 &&
                !fv_effect_set_string(effect, path, to, error)) {
                return false;
            }
        }
    }
    return true;
}

// Editors give every texture the same name. One whose name is taken gets another that comes from
// its contents, so that importing it again finds it.
static bool place_asset(output_file *file, const import_asset *asset, fv_effect *effect,
                        const char *folder, fv_error *error) {
    file->bytes = asset->bytes;
    file->size = asset->size;
    bool ok = place_file(file, folder, asset->name, error);
    if (!ok || !file->is_taken) {
        return ok;
    }
    char ending[32];
    snprintf(ending, sizeof ending, "-%08" PRIx32 "%s", hash_bytes(asset->bytes, asset->size),
             asset->name + file_stem_length(asset->name));
    for (int number = 1; ok && file->is_taken; number++) {
        char name[IMPORT_NAME_SIZE];
        write_import_name(name, asset->name, number, ending);
        ok = place_file(file, folder, name, error);
    }
    return ok && rename_asset(effect, asset->name, file->name, error);
}

// In order, so that the effect appears only once its textures are there. All or none.
static bool write_files(output_file *files, int count, fv_error *error) {
    for (int i = 0; i < count; i++) {
        output_file *file = &files[i];
        bool is_there = file->exists && !file->is_taken;
        if (is_there ||
            (file_make_folders(file->path, error) &&
             fv_file_replace(file->path, file->bytes, file->size, FV_LINK_REPLACE, error))) {
            continue;
        }
        for (int written = 0; written < i; written++) {
            if (!files[written].exists) {
                remove(files[written].path);
            }
        }
        return false;
    }
    return true;
}

// `files` has room for the textures and then the effect.
static bool save_result(const import_result *result, const char *name, const options *settings,
                        output_file *files, fv_error *error) {
    for (int i = 0; i < result->asset_count; i++) {
        if (!place_asset(&files[i], &result->assets[i], result->effect, settings->output, error)) {
            return false;
        }
    }
    char *json = fv_effect_to_json(result->effect, error);
    if (!json) {
        return false;
    }
    output_file *effect = &files[result->asset_count];
    effect->bytes = json;
    effect->size = strlen(json);
    bool ok = place_file(effect, settings->output, name, error) &&
              check_free(effect, settings, error) &&
              write_files(files, result->asset_count + 1, error);
    fv_json_free(json);
    return ok;
}

static void report(const import_result *result, const char *heading, const output_file *files) {
    printf("%s -> %s", heading, files[result->asset_count].path);
    for (int i = 0; i < result->asset_count; i++) {
        printf(", %s", files[i].path);
    }
    printf("\n");
    for (int i = 0; i < result->note_count; i++) {
        printf("  %s\n", result->notes[i]);
    }
}

bool write_import(const import_result *result, const char *name, const char *heading,
                  const options *settings, fv_error *error) {
    output_file *files = calloc(result->asset_count + 1, sizeof *files);
    if (!files) {
        return fv_fail(error, FV_ERROR_MEMORY, "%s: out of memory", heading);
    }
    bool ok = save_result(result, name, settings, files, error);
    if (ok) {
        report(result, heading, files);
    }
    free(files);
    return ok;
}
