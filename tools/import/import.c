#include "import.h"

#include "builder.h"
#include "designer/designer.h"
#include "file_names.h"
#include "godot/godot.h"
#include "source_files.h"
#include "unity/unity.h"

#include <favilla/json.h>

#include <stdlib.h>
#include <string.h>

// A new engine joins with a folder of its own and a row here.
static const struct {
    const char *extension;
    import_converter *convert;
} formats[] = {
    {".tscn", godot_import},       {".tres", godot_import},
    {".escn", godot_import},       {".scn", godot_import},
    {".res", godot_import},        {".prefab", unity_import},
    {".unity", unity_import},      {".plist", designer_import_plist},
    {".pex", designer_import_pex},
};

static import_converter *find_converter(const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (file_has_extension(path, formats[i].extension)) {
            return formats[i].convert;
        }
    }
    return NULL;
}

bool import_recognizes(const char *path) {
    return find_converter(path) != NULL;
}

bool import_file_cached(const char *path, import_cache *cache, import_result *result,
                        fv_error *error) {
    *result = (import_result){0};
    import_converter *convert = find_converter(path);
    if (!convert) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: cannot be imported; expected " IMPORT_FORMATS,
                       path);
    }
    char target[FV_MAX_PATH + 1];
    import_bytes file;
    size_t limit = convert == unity_import ? IMPORT_MAX_SCENE_BYTES : IMPORT_MAX_FILE_BYTES;
    if (!fv_file_follow_links(path, target, error) || !source_read(path, limit, &file, error)) {
        return false;
    }
    fv_error cause;
    import_builder builder = {.path = target, .cache = cache, .result = result, .error = &cause};
    bool ok = file.size > 0 ? convert(&builder, file)
                            : fv_fail(&cause, FV_ERROR_INVALID, "the file is empty");
    free(file.data);
    builder_free(&builder);
    if (!ok) {
        import_result_free(result);
        return fv_fail(error, cause.status, "%s: %s", path, cause.message);
    }
    return true;
}

bool import_file(const char *path, import_result *result, fv_error *error) {
    import_cache cache = {0};
    bool ok = import_file_cached(path, &cache, result, error);
    import_cache_free(&cache);
    return ok;
}

void import_cache_free(import_cache *cache) {
    if (cache->release) {
        cache->release(cache->contents);
    }
    *cache = (import_cache){0};
}

const import_asset *import_find_asset(const import_result *result, const char *name) {
    for (int i = 0; name && i < result->asset_count; i++) {
        if (strcmp(result->assets[i].name, name) == 0) {
            return &result->assets[i];
        }
    }
    return NULL;
}

void import_result_free(import_result *result) {
    fv_effect_release(result->effect);
    for (int i = 0; i < result->asset_count; i++) {
        free(result->assets[i].name);
        free(result->assets[i].bytes);
    }
    free(result->assets);
    for (int i = 0; i < result->note_count; i++) {
        free(result->notes[i]);
    }
    free(result->notes);
    name_list_free(&result->files);
    *result = (import_result){0};
}
