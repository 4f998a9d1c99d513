#include "fuzz/bundle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MARK "==> "

// False, with nothing written, if the line does not start a file.
static bool read_name(const char *line, size_t length, char name[BUNDLE_NAME]) {
    size_t mark = strlen(MARK);
    if (length <= mark || length - mark >= BUNDLE_NAME || memcmp(line, MARK, mark) != 0 ||
        !isalpha((unsigned char)line[mark])) {
        return false;
    }
    for (size_t i = mark; i < length; i++) {
        if (!isalnum((unsigned char)line[i]) && line[i] != '_' && line[i] != '.') {
            return false;
        }
    }
    memset(name, 0, BUNDLE_NAME);
    memcpy(name, line + mark, length - mark);
    return true;
}

bundle unpack_bundle(const uint8_t *data, size_t size) {
    const char *start = (const char *)data;
    const char *end = start + size;
    bundle all = {.files = {{"main", {start, size}}}, .count = 1};
    for (const char *line = start; line < end && all.count < BUNDLE_FILES;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        if (!line_end) {
            break;
        }
        bundled_file *last = &all.files[all.count - 1];
        bundled_file *next = line == start ? last : last + 1;
        if (read_name(line, (size_t)(line_end - line), next->name)) {
            last->bytes.size = (size_t)(line - (const char *)last->bytes.data);
            next->bytes = (fv_bytes){line_end + 1, (size_t)(end - line_end - 1)};
            all.count += next != last;
        }
        line = line_end + 1;
    }
    return all;
}

static bool read_bundled(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    const bundle *all = user;
    const char *slash = strrchr(path, '/');
    for (const bundled_file *file = all->files; file < all->files + all->count; file++) {
        if (strcmp(file->name, slash ? slash + 1 : path) == 0) {
            size_t size = file->bytes.size;
            *bytes = (fv_bytes){memcpy(malloc(size), file->bytes.data, size), size};
            return true;
        }
    }
    return fv_fail(error, FV_ERROR_FILE, "not in the bundle");
}

static void release_bundled(void *user, fv_bytes bytes) {
    (void)user;
    free((void *)bytes.data);
}

fv_file_reader bundle_reader(bundle *all) {
    return (fv_file_reader){read_bundled, release_bundled, all};
}
