#include "sources.h"

#include "model.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct open_file {
    struct aiFile hooks; // First, so that assimp's pointer is also ours.
    fv_bytes bytes;
    size_t at;
} open_file;

void sources_add_stand_in(model_sources *sources, const char *name, fv_bytes bytes) {
    sources->stand_ins[sources->stand_in_count++] = (stand_in){name, bytes};
}

static void decode_uri(char *text) {
    char *out = text;
    for (const char *c = text; *c != '\0'; c++) {
        if (c[0] == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *out++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        } else {
            *out++ = *c;
        }
    }
    *out = '\0';
}

bool sources_resolve(const model_sources *sources, const char *name, char path[FV_MAX_PATH + 1]) {
    char plain[FV_MAX_PATH + 1];
    if (!fv_resolve_path(NULL, name, plain, sizeof plain)) {
        return false;
    }
    if (sources->names_are_uris) {
        decode_uri(plain);
    }
    return fv_resolve_path(sources->path, plain, path, FV_MAX_PATH + 1);
}

static const fv_bytes *read_once(model_sources *sources, const char *path, fv_error *error) {
    name_entry *file = name_list_find(&sources->files, path);
    if (file) {
        return file->value;
    }
    fv_bytes read = {0};
    read.data = fv_file_read(path, MAX_MODEL_BYTES, &read.size, error);
    fv_bytes *kept = read.data ? malloc(sizeof *kept) : NULL;
    file = kept ? name_list_add(&sources->files, path, error) : NULL;
    if (!file) {
        free((void *)read.data);
        free(kept);
        return NULL;
    }
    *kept = read;
    file->value = kept;
    return kept;
}

static const fv_bytes *find_bytes(model_sources *sources, const char *name) {
    for (int i = 0; i < sources->stand_in_count; i++) {
        if (strcmp(sources->stand_ins[i].name, name) == 0) {
            return &sources->stand_ins[i].bytes;
        }
    }
    // After a failure assimp tries other folders, which the user never named.
    fv_error *error = sources->lost.status == FV_OK ? &sources->lost : NULL;
    char path[FV_MAX_PATH + 1];
    return sources_resolve(sources, name, path) ? read_once(sources, path, error) : NULL;
}

static size_t read_items(struct aiFile *hooks, char *items, size_t size, size_t count) {
    open_file *file = (open_file *)hooks;
    size_t left = size > 0 ? (file->bytes.size - file->at) / size : 0;
    count = count < left ? count : left;
    memcpy(items, (const char *)file->bytes.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell_place(struct aiFile *hooks) {
    return ((open_file *)hooks)->at;
}

static size_t tell_size(struct aiFile *hooks) {
    return ((open_file *)hooks)->bytes.size;
}

static enum aiReturn seek(struct aiFile *hooks, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)hooks;
    size_t start = origin == aiOrigin_CUR ? file->at : 0;
    size_t at = (origin == aiOrigin_END ? file->bytes.size : start) + offset;
    if (at > file->bytes.size) {
        return aiReturn_FAILURE;
    }
    file->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_by_name(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    const fv_bytes *bytes = find_bytes((model_sources *)system->UserData, name);
    open_file *file = bytes ? malloc(sizeof *file) : NULL;
    if (!file) {
        return NULL;
    }
    *file = (open_file){.hooks = {.ReadProc = read_items,
                                  .TellProc = tell_place,
                                  .FileSizeProc = tell_size,
                                  .SeekProc = seek},
                        .bytes = *bytes};
    return &file->hooks;
}

static void close_file(struct aiFileIO *system, struct aiFile *hooks) {
    (void)system;
    free(hooks);
}

struct aiFileIO sources_for_assimp(model_sources *sources) {
    return (struct aiFileIO){open_by_name, close_file, (aiUserData)sources};
}

void sources_free(model_sources *sources) {
    for (int i = 0; i < sources->files.count; i++) {
        fv_bytes *bytes = sources->files.entries[i]->value;
        free((void *)bytes->data);
        free(bytes);
    }
    name_list_free(&sources->files);
}
