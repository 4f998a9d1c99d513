#include "builtin_effects.h"

#include "failure.h"
#include "file_names.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "builtin:"
#define EXTENSION ".json"

// From the program's own place, so that an installed tree can be moved.
static bool find_folder(char folder[PATH_MAX], fv_error *error) {
    static const char *const places[] = {EFFECTS_WHEN_BUILT, EFFECTS_WHEN_INSTALLED};
    char program[PATH_MAX];
    char path[2 * PATH_MAX] = "/proc/self/exe";
    if (realpath(path, program)) {
        int length = (int)(file_base_name(program) - program);
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            snprintf(path, sizeof path, "%.*s%s", length, program, places[i]);
            if (realpath(path, folder)) {
                return true;
            }
        }
    }
    return fv_fail(error, FV_ERROR_FILE, "cannot find the built-in effects: %s: %s", path,
                   strerror(errno));
}

static int is_effect(const struct dirent *entry) {
    return file_has_extension(entry->d_name, EXTENSION);
}

static bool refuse_unknown(const char *argument, const char *folder, fv_error *error) {
    char names[sizeof error->message] = "";
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_effect, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", i > 0 ? ", " : "",
                 file_stem_length(name), name);
        free(entries[i]);
    }
    free(entries);
    return fv_fail(error, FV_ERROR_NOT_FOUND, "%.100s: no such effect; there are %s", argument,
                   names);
}

static bool find_effect(const char *argument, char *path, size_t capacity, fv_error *error) {
    char folder[PATH_MAX];
    if (!find_folder(folder, error)) {
        return false;
    }
    const char *name = argument + strlen(PREFIX);
    snprintf(path, capacity, "%s/%s%s", folder, name,
             file_has_extension(name, EXTENSION) ? "" : EXTENSION);
    return access(path, F_OK) == 0 || refuse_unknown(argument, folder, error);
}

char *builtin_effect_resolve(const char *argument, fv_error *error) {
    char path[2 * PATH_MAX];
    bool is_builtin = strncmp(argument, PREFIX, strlen(PREFIX)) == 0;
    if (is_builtin && !find_effect(argument, path, sizeof path, error)) {
        return NULL;
    }
    char *copy = strdup(is_builtin ? path : argument);
    if (!copy) {
        fail_memory(error);
    }
    return copy;
}
