// What files need from the system: disk_posix.c or disk_windows.c. Paths are UTF-8. Each of the
// system's functions returns 0, or the errno of what failed.
#ifndef FV_JSON_DISK_H
#define FV_JSON_DISK_H

#include <favilla/json.h>

#include <stdio.h>

#define FV_TEMPORARY_NAME_TRIES 1000

/// For reading. `size` is only a hint, since a pipe has none. EISDIR for a folder.
int fv_disk_open(const char *path, FILE **file, uint64_t *size);

/// Of something that exists: absolute, with no links, and with forward slashes.
int fv_disk_real_path(const char *path, char real[FV_MAX_PATH + 1]);

/// As fv_file_follow_links.
int fv_disk_follow_links(const char *path, char target[FV_MAX_PATH + 1]);

/// As fv_file_replace.
int fv_disk_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule);

/// For both systems: a name beside `path`, to write to and then rename. False if it is too long.
bool fv_disk_temporary_name(const char *path, long process, int attempt,
                            char name[FV_MAX_PATH + 1]);

#endif
