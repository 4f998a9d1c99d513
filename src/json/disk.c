// Whole files, in and out, through POSIX.
#include <favilla/json.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_CAPACITY 4096
#define TEMPORARY_NAME_TRIES 1000
#define MAX_LINKS_IN_A_ROW 40

static void *refuse_size(const char *path, size_t limit, fv_error *error) {
    fv_fail(error, FV_ERROR_LIMIT, "%s: the file is larger than the limit of %zu MiB", path,
            limit >> 20);
    return NULL;
}

static void *refuse_read(const char *path, fv_error *error) {
    fv_fail(error, errno == ENOMEM ? FV_ERROR_MEMORY : FV_ERROR_FILE, "%s: cannot read: %s", path,
            strerror(errno));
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

static void *read_open_file(FILE *file, const char *path, size_t limit, size_t *size,
                            fv_error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0) {
        return refuse_read(path, error);
    }
    if (S_ISDIR(status.st_mode)) {
        fv_fail(error, FV_ERROR_FILE, "%s: this is a directory, not a file", path);
        return NULL;
    }
    if (status.st_size > (off_t)limit) {
        return refuse_size(path, limit, error);
    }
    char *bytes = read_up_to(file, (size_t)status.st_size, limit, size);
    if (!bytes) {
        return refuse_read(path, error);
    }
    if (*size > limit) {
        free(bytes);
        return refuse_size(path, limit, error);
    }
    return bytes;
}

void *fv_file_read(const char *path, size_t limit, size_t *size, fv_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refuse_read(path, error);
    }
    void *bytes = read_open_file(file, path, limit, size, error);
    fclose(file);
    return bytes;
}

// The length of the path up to and with its last slash.
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

// The functions below return 0, or the errno of what failed.

// Not realpath, which needs the file to exist and makes every path absolute.
static int follow_links(const char *path, char target[FV_MAX_PATH + 1]) {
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
static int create_beside(const char *path, char *name, size_t capacity) {
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        int length = snprintf(name, capacity, "%.*s.favilla-%ld-%d.tmp", (int)folder_length(path),
                              path, (long)getpid(), attempt);
        if (length < 0 || (size_t)length >= capacity) {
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
    int file = create_beside(path, temporary, sizeof temporary);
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
    int failure = follow_links(path, target);
    return failure == 0 ? replace_entry(target, bytes, size) : failure;
}

bool fv_file_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule,
                     fv_error *error) {
    int failure = rule == FV_LINK_REPLACE ? replace_entry(path, bytes, size)
                                          : replace_target(path, bytes, size);
    return failure == 0 ||
           fv_fail(error, FV_ERROR_FILE, "%s: cannot write: %s", path, strerror(failure));
}

bool fv_file_follow_links(const char *path, char target[FV_MAX_PATH + 1], fv_error *error) {
    int failure = follow_links(path, target);
    return failure == 0 || fv_fail(error, FV_ERROR_FILE, "%.300s: %s", path, strerror(failure));
}
