#include "rebase.h"

#include "disk.h"

#include <favilla/tree.h>

#include <errno.h>
#include <string.h>

#define PATH_CAPACITY (FV_MAX_PATH + 1)

static bool append(char *path, const char *more) {
    size_t length = strlen(path);
    size_t size = strlen(more) + 1;
    if (length + size > PATH_CAPACITY) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + length, more, size);
    return true;
}

// The folder that holds `file`: absolute, with no links, and ending in a slash. Only in such a
// path does ".." lead where it seems to.
static bool find_real_folder(const char *file, char *folder) {
    char written[PATH_CAPACITY];
    bool fits = fv_resolve_path(file, ".", written, sizeof written);
    int failure = fits ? fv_disk_real_path(written, folder) : ENAMETOOLONG;
    if (failure != 0) {
        errno = failure;
        return false;
    }
    return folder[strlen(folder) - 1] == '/' || append(folder, "/");
}

// Of a real folder's "/", or on Windows its "C:/" or "//server/share/".
static size_t root_length(const char *folder) {
    size_t length = 0;
    int slashes_left = strncmp(folder, "//", 2) == 0 ? 4 : 1;
    for (; slashes_left > 0 && folder[length] != '\0'; length++) {
        slashes_left -= folder[length] == '/';
    }
    return length;
}

// Appends a relative name to a real folder, taking its leading ".." steps there and then.
static bool descend(char *folder, const char *name) {
    while (strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0) {
        if (name[1] == '.' && folder[root_length(folder)] != '\0') {
            *strrchr(folder, '/') = '\0';
            strrchr(folder, '/')[1] = '\0';
        }
        name += strspn(name, ".");
        name += strspn(name, "/");
    }
    return append(folder, name);
}

// The core says what is absolute: a name that means the same from any file.
static bool is_absolute(const char *name) {
    char resolved[PATH_CAPACITY + 2];
    return fv_resolve_path("a/b", name, resolved, sizeof resolved) &&
           strlen(resolved) == strlen(name);
}

static bool find_target(const char *name, const char *from, char *target) {
    char rest[PATH_CAPACITY];
    if (find_real_folder(from, target)) {
        return fv_resolve_path(NULL, name, rest, sizeof rest) && descend(target, rest);
    }
    // The folder is gone, or is in a pak file: take the path as it is written.
    if (!fv_resolve_path(from, name, rest, sizeof rest)) {
        return false;
    }
    target[0] = '\0';
    return is_absolute(rest) ? append(target, rest)
                             : find_real_folder("", target) && descend(target, rest);
}

static bool write_route(const char *folder, const char *target, char *route) {
    size_t shared = 0;
    for (size_t i = 0; folder[i] != '\0' && folder[i] == target[i]; i++) {
        shared = folder[i] == '/' ? i + 1 : shared;
    }
    if (shared < root_length(folder)) {
        return append(route, target); // No relative path leads to another drive.
    }
    for (const char *at = folder + shared; *at != '\0'; at++) {
        if (*at == '/' && !append(route, "../")) {
            return false;
        }
    }
    // A name that starts like "builtin:" or "C:" would be read as something else.
    const char *rest = target + shared;
    bool needs_dot = route[0] == '\0' && rest[strcspn(rest, ":/")] == ':';
    return append(route, needs_dot ? "./" : "") && append(route, rest);
}

bool fv_json_rebase(const char *name, const char *from, const char *to,
                    char result[FV_MAX_PATH + 1], fv_error *error) {
    char old_folder[PATH_CAPACITY];
    char new_folder[PATH_CAPACITY];
    char target[PATH_CAPACITY];
    if (!find_real_folder(to, new_folder)) {
        return fv_fail(error, FV_ERROR_FILE, "cannot write: %s", strerror(errno));
    }
    bool stays = find_real_folder(from, old_folder) && strcmp(old_folder, new_folder) == 0;
    result[0] = '\0';
    bool fits = stays || is_absolute(name)
                    ? append(result, name)
                    : find_target(name, from, target) && write_route(new_folder, target, result);
    return fits || fv_fail(error, FV_ERROR_LIMIT, "the path to \"%s\" would be over %d bytes long",
                           name, FV_MAX_PATH);
}
