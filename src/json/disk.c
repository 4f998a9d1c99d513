// Whole files, in and out.
#include "disk.h"

#include <favilla/tree.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 4096

static void *refuse_size(const char *path, size_t limit, fv_error *error) {
    fv_fail(error, FV_ERROR_LIMIT, "%s: the file is larger than the limit of %zu MiB", path,
            limit >> 20);
    return NULL;
}

static void *refuse_read(const char *path, int failure, fv_error *error) {
    if (failure == EISDIR) {
        fv_fail(error, FV_ERROR_FILE, "%s: this is a directory, not a file", path);
        return NULL;
    }
    fv_fail(error, failure == ENOMEM ? FV_ERROR_MEMORY : FV_ERROR_FILE, "%s: cannot read: %s", path,
            strerror(failure));
    return NULL;
}

// Reads until the end or just past the limit. NULL, with errno set, on failure.
static char *read_up_to(FILE *file, size_t expected, size_t limit, size_t *size) {
    char *bytes = NULL;
    size_t capacity = expected + FIRST_CAPACITY;
    for (*size = 0; *size <= limit && !feof(file); capacity *= 2) {
        capacity = capacity > limit ? limit + 1 : capacity;
        char *grown = realloc(bytes, capacity + 1);
        if (grown) {
            bytes = grown;
            *size += fread(bytes + *size, 1, capacity - *size, file);
            bytes[*size] = '\0';
        }
        if (!grown || ferror(file)) {
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

static void *read_open_file(FILE *file, uint64_t expected, const char *path, size_t limit,
                            size_t *size, fv_error *error) {
    if (expected > limit) {
        return refuse_size(path, limit, error);
    }
    char *bytes = read_up_to(file, (size_t)expected, limit, size);
    if (!bytes) {
        return refuse_read(path, errno, error);
    }
    if (*size > limit) {
        free(bytes);
        return refuse_size(path, limit, error);
    }
    return bytes;
}

void *fv_file_read(const char *path, size_t limit, size_t *size, fv_error *error) {
    FILE *file = NULL;
    uint64_t expected = 0;
    int failure = fv_disk_open(path, &file, &expected);
    if (failure != 0) {
        return refuse_read(path, failure, error);
    }
    void *bytes = read_open_file(file, expected, path, limit, size, error);
    fclose(file);
    return bytes;
}

bool fv_disk_temporary_name(const char *path, long process, int attempt,
                            char name[FV_MAX_PATH + 1]) {
    char base[64];
    snprintf(base, sizeof base, ".favilla-%ld-%d.tmp", process, attempt);
    return fv_resolve_path(path, base, name, FV_MAX_PATH + 1);
}

bool fv_file_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule,
                     fv_error *error) {
    int failure = fv_disk_replace(path, bytes, size, rule);
    return failure == 0 ||
           fv_fail(error, FV_ERROR_FILE, "%s: cannot write: %s", path, strerror(failure));
}

bool fv_file_follow_links(const char *path, char target[FV_MAX_PATH + 1], fv_error *error) {
    int failure = fv_disk_follow_links(path, target);
    return failure == 0 || fv_fail(error, FV_ERROR_FILE, "%.300s: %s", path, strerror(failure));
}
