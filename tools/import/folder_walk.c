#define _DEFAULT_SOURCE // For the type of a folder's entry, which saves asking after each file.

#include "folder_walk.h"

#include "name_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct walk {
    folder_visitor *visit;
    void *user;
    fv_error *error;
    name_list entered; ///< Device and inode numbers.
    char path[FV_MAX_PATH + 1];
} walk;

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

// Not by the locale, so that every machine gives the same order.
static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool has_entry(struct dirent *const *entries, int count, const char *name) {
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool walk_folder(walk *self);

static bool walk_entry(walk *self, size_t folder_length, const struct dirent *entry) {
    const char *separator = self->path[folder_length - 1] == '/' ? "" : "/";
    size_t room = sizeof self->path - folder_length;
    if ((size_t)snprintf(self->path + folder_length, room, "%s%s", separator, entry->d_name) >=
        room) {
        self->path[folder_length] = '\0';
        return self->visit(self->user, self->path, ENAMETOOLONG, self->error);
    }
    bool is_folder = entry->d_type != DT_REG && folder_exists(self->path);
    return is_folder ? walk_folder(self) : self->visit(self->user, self->path, 0, self->error);
}

static bool walk_entries(walk *self, struct dirent *const *entries, int count) {
    size_t length = strlen(self->path);
    bool is_unity_project = has_entry(entries, count, "Assets");
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        const char *name = entries[i]->d_name;
        bool is_cache = strcmp(name, "Library") == 0 || strcmp(name, "Temp") == 0;
        ok = (is_unity_project && is_cache) || walk_entry(self, length, entries[i]);
    }
    return ok;
}

static bool walk_folder(walk *self) {
    struct stat status;
    if (stat(self->path, &status) != 0) {
        return self->visit(self->user, self->path, errno, self->error);
    }
    char identity[64];
    snprintf(identity, sizeof identity, "%jx:%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    if (name_list_find(&self->entered, identity)) {
        return true;
    }
    if (!name_list_add(&self->entered, identity, self->error)) {
        return false;
    }
    struct dirent **entries;
    int count = scandir(self->path, &entries, is_visible, compare_names);
    if (count < 0) {
        return self->visit(self->user, self->path, errno, self->error);
    }
    bool ok = walk_entries(self, entries, count);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool folder_walk(const char *folder, folder_visitor *visit, void *user, fv_error *error) {
    walk self = {.visit = visit, .user = user, .error = error};
    snprintf(self.path, sizeof self.path, "%s", folder);
    bool ok = walk_folder(&self);
    name_list_free(&self.entered);
    return ok;
}
