#include "shading/memory_files.h"

#include <stdlib.h>
#include <string.h>

typedef struct memory_file {
    struct memory_file *next;
    char *path;
    size_t size;
    char bytes[];
} memory_file;

static memory_file *newest_file;
int memory_reads;

static bool read_memory(void *user, const char *path, fv_bytes *bytes, fv_error *error) {
    (void)user;
    memory_reads++;
    for (const memory_file *file = newest_file; file; file = file->next) {
        if (strcmp(file->path, path) == 0) {
            *bytes = (fv_bytes){file->bytes, file->size};
            return true;
        }
    }
    return fv_fail(error, FV_ERROR_FILE, "not in the pak");
}

const fv_file_reader memory_reader = {read_memory, NULL, NULL};

void put_memory_bytes(const char *path, const char *bytes, size_t size) {
    memory_file *file = malloc(sizeof *file + size);
    if (!file) {
        abort();
    }
    *file = (memory_file){newest_file, strdup(path), size};
    memcpy(file->bytes, bytes, size);
    newest_file = file;
}

void put_memory_file(const char *path, const char *text) {
    put_memory_bytes(path, text, strlen(text));
}

void clear_memory_files(void) {
    while (newest_file) {
        memory_file *file = newest_file;
        newest_file = file->next;
        free(file->path);
        free(file);
    }
    memory_reads = 0;
}
