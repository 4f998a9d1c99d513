#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS_IN_A_ROW 40

int fv_disk_open(const char *path, FILE **file, uint64_t *size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno;
    }
    if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    }
    *size = (uint64_t)status.st_size;
    *file = fopen(path, "rb");
    return *file ? 0 : errno;
}

int fv_disk_real_path(const char *path, char real[FV_MAX_PATH + 1]) {
    char *found = realpath(path, NULL);
    if (!found) {
        return errno;
    }
    bool fits = snprintf(real, FV_MAX_PATH + 1, "%s", found) <= FV_MAX_PATH;
    free(found);
    return fits ? 0 : ENAMETOOLONG;
}

// The length of the path up to and with its last slash.
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

// Not realpath, which needs the file to exist and makes every path absolute.
int fv_disk_follow_links(const char *path, char target[FV_MAX_PATH + 1]) {
    if (snprintf(target, FV_MAX_PATH + 1, "%s", path) > FV_MAX_PATH) {
        return ENAMETOOLONG;
    }
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return 0;
    }
    for (int links = 0; links <= MAX_LINKS_IN_A_ROW; links++) {
        char next[FV_MAX_PATH + 1];
        ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0) {
            return 0;
        }
        size_t start = next[0] == '/' ? 0 : folder_length(target);
        if (start + (size_t)length > FV_MAX_PATH) {
            return ENAMETOOLONG;
        }
        memcpy(target + start, next, (size_t)length);
        target[start + (size_t)length] = '\0';
    }
    return ELOOP;
}

static int write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

// For pipes and devices, which a rename would put an ordinary file in place of.
static int write_through(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int failure = write_all(file, bytes, size);
    return close(file) != 0 && failure == 0 ? errno : failure;
}

// Not mkstemp, whose files ignore the umask. Returns the descriptor, or -1 with errno set.
static int create_beside(const char *path, char name[FV_MAX_PATH + 1]) {
    for (int attempt = 0; attempt < FV_TEMPORARY_NAME_TRIES; attempt++) {
        if (!fv_disk_temporary_name(path, (long)getpid(), attempt, name)) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
    return -1;
}

static int write_and_rename(const char *path, const struct stat *old, const void *bytes,
                            size_t size) {
    char temporary[FV_MAX_PATH + 1];
    int file = create_beside(path, temporary);
    if (file < 0) {
        return errno;
    }
    if (old) {
        // Some file systems have no permissions to keep, which is no reason to fail.
        (void)fchmod(file, old->st_mode & 0777);
    }
    int failure = write_all(file, bytes, size);
    if (failure == 0 && fsync(file) != 0) {
        failure = errno;
    }
    if (close(file) != 0 && failure == 0) {
        failure = errno;
    }
    if (failure == 0 && rename(temporary, path) != 0) {
        failure = errno;
    }
    if (failure != 0) {
        unlink(temporary);
    }
    return failure;
}

static int replace_entry(const char *path, const void *bytes, size_t size) {
    struct stat old;
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode)) {
        return write_and_rename(path, NULL, bytes, size);
    }
    // A rename would go through even where the file is read-only.
    return access(path, W_OK) == 0 ? write_and_rename(path, &old, bytes, size) : errno;
}

static int replace_target(const char *path, const void *bytes, size_t size) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return write_through(path, bytes, size);
    }
    char target[FV_MAX_PATH + 1];
    int failure = fv_disk_follow_links(path, target);
    return failure == 0 ? replace_entry(target, bytes, size) : failure;
}

int fv_disk_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule) {
    return rule == FV_LINK_REPLACE ? replace_entry(path, bytes, size)
                                   : replace_target(path, bytes, size);
}
