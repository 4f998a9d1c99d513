// How the library gets the files that other files name.
#ifndef FAVILLA_READER_H
#define FAVILLA_READER_H

#include <favilla/base.h>

FV_BEGIN_DECLS

typedef struct fv_bytes {
    const void *data;
    size_t size;
} fv_bytes;

/// Where files come from: a pak file, say. fv_disk_reader in <favilla/json.h> gives one.
typedef struct fv_file_reader {
    /// Points `bytes` at the whole file, or returns false with `error` (never NULL) filled in.
    /// The library puts the path in front of the message.
    bool (*read)(void *user, const char *path, fv_bytes *bytes, fv_error *error);
    /// Takes back what `read` gave, before the next read. May be NULL.
    void (*release)(void *user, fv_bytes bytes);
    void *user;
} fv_file_reader;

FV_END_DECLS

#endif
