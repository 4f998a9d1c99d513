// Files to trees, through the caller's reader or from the file system.
#include <favilla/json.h>

#include <stdlib.h>

static bool read_from_disk(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    (void)user;
    bytes->data = fv_file_read(path, FV_MAX_JSON_BYTES, &bytes->size, error);
    return bytes->data != NULL;
}

static void free_bytes(void *user, fv_bytes bytes) {
    (void)user;
    free((void *)bytes.data);
}

fv_file_reader fv_disk_reader(void) {
    return (fv_file_reader){read_from_disk, free_bytes, NULL};
}

static fv_tree *load_from_reader(const char *path, const fv_file_reader *reader,
                                 const fv_json_options *options, fv_error *error) {
    fv_bytes bytes = {0};
    fv_error failure = {FV_ERROR_FILE, "cannot read"};
    if (!reader->read(reader->user, path, &bytes, &failure)) {
        bool is_named = reader->read == read_from_disk;
        fv_fail(error, failure.status, "%s%s%s", is_named ? "" : path, is_named ? "" : ": ",
                failure.message);
        return NULL;
    }
    fv_tree *tree = fv_json_parse(bytes.data, bytes.size, path, options, error);
    if (reader->release) {
        reader->release(reader->user, bytes);
    }
    return tree;
}

fv_tree *fv_json_load(const char *path, const fv_json_options *options, fv_error *error) {
    if (!path || path[0] == '\0') {
        fv_fail(error, FV_ERROR_INVALID, "the path to load is empty");
        return NULL;
    }
    fv_file_reader reader = options && options->reader.read ? options->reader : fv_disk_reader();
    return load_from_reader(path, &reader, options, error);
}
