// Effects and palettes: joins the core's trees to text and files.
#include "syntax.h"
#include "write.h"

#include <string.h>

// Hands the core the palette files that an effect names, one at a time.
typedef struct palette_files {
    fv_json_options options;
    fv_tree *latest;
} palette_files;

static const fv_tree *load_palette_file(void *user, const char *path, fv_error *error) {
    palette_files *files = user;
    fv_json_free(files->latest);
    files->latest = fv_json_load(path, &files->options, error);
    return files->latest;
}

static fv_json_options options_of(const fv_effect *effect, const fv_file_reader *reader) {
    fv_json_options options = {.allocator = *fv_effect_allocator(effect)};
    if (reader) {
        options.reader = *reader;
    }
    return options;
}

static bool check_effect(const fv_effect *effect, fv_error *error) {
    if (!effect) {
        fv_fail(error, FV_ERROR_INVALID, "the effect is NULL");
    }
    return effect != NULL;
}

fv_effect *fv_effect_from_json_tree(const fv_tree *tree, const char *path,
                                    const fv_json_options *options, fv_error *error) {
    palette_files files = {0};
    if (options) {
        files.options = *options;
    }
    // A file has one meaning, by whatever link it is reached.
    char target[FV_MAX_PATH + 1];
    if (path && !files.options.reader.read) {
        if (!fv_file_follow_links(path, target, error)) {
            return NULL;
        }
        path = target;
    }
    fv_effect_source source = {path, {load_palette_file, &files}, files.options.allocator};
    fv_effect *effect = fv_effect_from_tree(tree, &source, error);
    fv_json_free(files.latest);
    return effect;
}

// Frees the tree, which is NULL if reading it failed.
static fv_effect *finish_effect(fv_tree *tree, const char *path, const fv_json_options *options,
                                fv_error *error) {
    fv_effect *effect = tree ? fv_effect_from_json_tree(tree, path, options, error) : NULL;
    fv_json_free(tree);
    return effect;
}

fv_effect *fv_effect_load(const char *path, fv_error *error) {
    return fv_effect_load_with(path, NULL, error);
}

fv_effect *fv_effect_load_with(const char *path, const fv_json_options *options, fv_error *error) {
    return finish_effect(fv_json_load(path, options, error), path, options, error);
}

fv_effect *fv_effect_parse(const char *text, size_t size, const char *path,
                           const fv_json_options *options, fv_error *error) {
    return finish_effect(fv_json_parse(text, size, path, options, error), path, options, error);
}

bool fv_effect_reload(fv_effect *effect, const fv_file_reader *reader, fv_error *error) {
    if (!check_effect(effect, error)) {
        return false;
    }
    if (!fv_effect_path(effect)) {
        return fv_fail(error, FV_ERROR_INVALID, "the effect has no file to reload");
    }
    fv_json_options options = options_of(effect, reader);
    fv_effect *fresh = fv_effect_load_with(fv_effect_path(effect), &options, error);
    if (!fresh) {
        return false;
    }
    fv_effect_assign(effect, fresh);
    fv_effect_release(fresh);
    return true;
}

static char *write_part(const fv_effect *effect, const char *path, fv_json_style style,
                        fv_error *error) {
    const fv_tree *tree = check_effect(effect, error) ? fv_effect_get(effect, path, error) : NULL;
    return tree ? fv_json_write_styled(tree, style, fv_effect_allocator(effect), error) : NULL;
}

char *fv_effect_to_json(const fv_effect *effect, fv_error *error) {
    return write_part(effect, "", (fv_json_style){0}, error);
}

char *fv_effect_get_json(const fv_effect *effect, const char *path, fv_error *error) {
    return write_part(effect, path, (fv_json_style){.with_defaults = true}, error);
}

// A path can add a name to the effect, which must still be one that can be saved.
static bool check_path(const fv_effect *effect, const char *path, fv_error *error) {
    fv_json_options options = options_of(effect, NULL);
    fv_tree name = {.type = FV_TREE_STRING, .string = path ? path : ""};
    char *text = fv_json_write(&name, &options.allocator, error);
    bool is_writable = text != NULL;
    fv_json_free(text);
    return is_writable;
}

bool fv_effect_set_json_tree(fv_effect *effect, const char *path, const fv_tree *value,
                             const fv_file_reader *reader, fv_error *error) {
    if (!check_effect(effect, error) || !check_path(effect, path, error)) {
        return false;
    }
    palette_files files = {.options = options_of(effect, reader)};
    fv_tree_loader loader = {load_palette_file, &files};
    bool ok = fv_effect_set(effect, path, value, &loader, error);
    fv_json_free(files.latest);
    return ok;
}

bool fv_effect_set_json(fv_effect *effect, const char *path, const char *json,
                        const fv_file_reader *reader, fv_error *error) {
    if (!check_effect(effect, error)) {
        return false;
    }
    fv_json_options options = options_of(effect, reader);
    const char *name = path && path[0] != '\0' ? path : NULL;
    fv_tree *value = fv_json_parse(json, json ? strlen(json) : 0, name, &options, error);
    bool ok = value && fv_effect_set_json_tree(effect, path, value, reader, error);
    fv_json_free(value);
    return ok;
}

// Never save what could not be loaded again.
static bool check_saved_text(const char *text, size_t size, const char *path, fv_error *error) {
    if (size > FV_MAX_JSON_BYTES) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: the file would be larger than the limit of %d MiB", path,
                       FV_MAX_JSON_BYTES >> 20);
    }
    return fv_json_check_text((fv_json_text){path, text, text + size}, NULL) ||
           fv_fail(error, FV_ERROR_LIMIT, "%s: the file would pass the limit of %d values", path,
                   FV_MAX_JSON_VALUES);
}

static bool save_tree(const fv_tree *tree, const char *old_path, const char *path,
                      const fv_allocator *allocator, fv_error *error) {
    if (!path || path[0] == '\0') {
        return fv_fail(error, FV_ERROR_INVALID, "the path to save to is empty");
    }
    char target[FV_MAX_PATH + 1];
    if (!fv_file_follow_links(path, target, error)) {
        return false;
    }
    fv_error failure;
    fv_json_style style = {.old_path = old_path, .new_path = target};
    char *text = fv_json_write_styled(tree, style, allocator, &failure);
    if (!text) {
        return fv_fail(error, failure.status, "%s: %s", path, failure.message);
    }
    size_t size = strlen(text);
    bool ok = check_saved_text(text, size, path, error) &&
              fv_file_replace(path, text, size, FV_LINK_FOLLOW, error);
    fv_json_free(text);
    return ok;
}

bool fv_effect_save(const fv_effect *effect, const char *path, fv_error *error) {
    const fv_tree *tree = check_effect(effect, error) ? fv_effect_get(effect, "", error) : NULL;
    return tree &&
           save_tree(tree, fv_effect_path(effect), path, fv_effect_allocator(effect), error);
}

// As finish_effect.
static fv_palette *finish_palette(fv_tree *tree, const char *path, const fv_json_options *options,
                                  fv_error *error) {
    const fv_allocator *allocator = options ? &options->allocator : NULL;
    fv_palette *palette = tree ? fv_palette_from_tree(tree, path, allocator, error) : NULL;
    fv_json_free(tree);
    return palette;
}

fv_palette *fv_palette_load(const char *path, fv_error *error) {
    return fv_palette_load_with(path, NULL, error);
}

fv_palette *fv_palette_load_with(const char *path, const fv_json_options *options,
                                 fv_error *error) {
    return finish_palette(fv_json_load(path, options, error), path, options, error);
}

fv_palette *fv_palette_parse(const char *text, size_t size, const char *path,
                             const fv_json_options *options, fv_error *error) {
    return finish_palette(fv_json_parse(text, size, path, options, error), path, options, error);
}

bool fv_palette_save(const fv_palette *palette, const char *path, fv_error *error) {
    if (!palette) {
        return fv_fail(error, FV_ERROR_INVALID, "the palette is NULL");
    }
    return save_tree(fv_palette_tree(palette), NULL, path, NULL, error);
}
