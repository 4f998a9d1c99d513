#include "files.h"

#include <favilla/json.h>

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_in_folder(const char *folder, const char *name, char path[FV_MAX_PATH + 1],
                    fv_error *error) {
    size_t length = strlen(folder);
    const char *slash = length == 0 || folder[length - 1] == '/' ? "" : "/";
    return snprintf(path, FV_MAX_PATH + 1, "%s%s%s", folder, slash, name) <= FV_MAX_PATH ||
           fv_fail(error, FV_ERROR_LIMIT, "%.100s...: the path is longer than %d bytes", folder,
                   FV_MAX_PATH);
}

bool file_replace(const char *path, const void *bytes, size_t size, fv_error *error) {
    return fv_file_replace(path, bytes, size, FV_LINK_FOLLOW, error);
}

bool file_check_writable(const char *path, fv_error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return !S_ISDIR(status.st_mode) || fv_fail(error, FV_ERROR_FILE, "%s: is a folder", path);
    }
    bool is_new = errno == ENOENT;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!is_new || access(dirname(copy), W_OK) != 0) {
        return fv_fail(error, FV_ERROR_FILE, "%s: cannot write in its folder: %s", path,
                       strerror(errno));
    }
    return true;
}

bool file_make_folders(const char *path, fv_error *error) {
    char folder[FV_MAX_PATH + 1];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
            return fv_fail(error, FV_ERROR_FILE, "%s: cannot make the folder: %s", folder,
                           strerror(errno));
        }
        *slash = '/';
    }
    return true;
}

bool file_is_same(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool flush_output(fv_error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fv_fail(error, FV_ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
}
