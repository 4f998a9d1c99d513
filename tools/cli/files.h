// Where the commands write. Messages start with the path. Link favilla_cli_files.
#ifndef FAVILLA_CLI_FILES_H
#define FAVILLA_CLI_FILES_H

#include "file_names.h"

#include <favilla/base.h>

/// Writes "folder/name" to `path`. An empty folder is the current one.
bool file_in_folder(const char *folder, const char *name, char path[FV_MAX_PATH + 1],
                    fv_error *error);

/// Replaces the file atomically: a failure leaves what was there. Its folder must exist.
bool file_replace(const char *path, const void *bytes, size_t size, fv_error *error);

/// Finds out before long work what would stop file_replace.
bool file_check_writable(const char *path, fv_error *error);

/// Makes every folder on the way to the file, whose path is at most FV_MAX_PATH bytes.
bool file_make_folders(const char *path, fv_error *error);

/// Whether both paths lead to one file that exists.
bool file_is_same(const char *path, const char *other);

/// Sends on what has been printed, and fails if any of it could not be written.
bool flush_output(fv_error *error);

#endif
