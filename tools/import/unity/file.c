#define _GNU_SOURCE // For memmem.

#include "file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "--- !u!"
#define CONFLICT "\n<<<<<<< "

const char *unity_search(fv_bytes text, const char *wanted) {
    return memmem(text.data, text.size, wanted, strlen(wanted));
}

static fv_bytes rest_of(fv_bytes text, const char *from) {
    return (fv_bytes){from, text.size - (size_t)(from - (const char *)text.data)};
}

static bool starts_with(fv_bytes text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

bool unity_find_guid(fv_bytes text, const char *marker, char guid[UNITY_GUID_LENGTH + 1]) {
    const char *at = unity_search(text, marker);
    at = at ? unity_search(rest_of(text, at), "guid:") : NULL;
    if (!at) {
        return false;
    }
    const char *end = (const char *)text.data + text.size;
    at += strlen("guid:");
    while (at < end && (isspace((unsigned char)*at) || *at == '"')) {
        at++;
    }
    int length = 0;
    for (; at < end && length < UNITY_GUID_LENGTH && isxdigit((unsigned char)*at); at++) {
        guid[length++] = (char)tolower((unsigned char)*at);
    }
    guid[length] = '\0';
    return length == UNITY_GUID_LENGTH;
}

bool unity_is_lfs_pointer(fv_bytes file) {
    return starts_with(file, "version https://git-lfs");
}

static bool check_text(fv_bytes text, fv_error *error) {
    const char *problem = NULL;
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
        problem = "it is UTF-16, which Unity does not read either; save it as UTF-8";
    } else if (memchr(text.data, 0, text.size < 256 ? text.size : 256)) {
        problem = "it is in Unity's binary format; in Project Settings > Editor, set Asset "
                  "Serialization to Force Text, and import the file that Unity then writes";
    } else if (unity_is_lfs_pointer(text)) {
        problem = UNITY_LFS_ADVICE;
    } else if (unity_search(text, CONFLICT)) {
        problem = "it has a merge conflict, at a line that starts with <<<<<<<";
    }
    return !problem || fv_fail(error, FV_ERROR_INVALID, "%s", problem);
}

// Reads a line such as "--- !u!4 &1234 stripped".
static bool read_header(fv_bytes line, unity_entry *entry) {
    char copy[96] = "";
    memcpy(copy, line.data, line.size < sizeof copy ? line.size : sizeof copy - 1);
    char *end;
    entry->class_id = (int)strtol(copy + strlen(HEADER), &end, 10);
    const char *id = strchr(end, '&');
    entry->id = id ? strtoll(id + 1, NULL, 10) : 0;
    entry->is_stripped = strstr(end, "stripped") != NULL;
    return entry->id != 0;
}

static bool read_entries(fv_bytes text, unity_file *file, fv_error *error) {
    char line_end = memchr(text.data, '\n', text.size) ? '\n' : '\r';
    unity_entry *entry = NULL;
    for (int number = 1; text.size > 0; number++) {
        const char *end = memchr(text.data, line_end, text.size);
        fv_bytes line = {text.data, end ? text.size - rest_of(text, end + 1).size : text.size};
        text = rest_of(text, (const char *)line.data + line.size);
        if (starts_with(line, HEADER)) {
            entry = file->by_id[file->count] = &file->entries[file->count];
            file->count++;
            *entry = (unity_entry){.line = number + 1, .text = {text.data, 0}};
            if (!read_header(line, entry)) {
                return fv_fail(error, FV_ERROR_INVALID, "line %d: the object has no &number",
                               number);
            }
        } else if (entry) {
            entry->text.size += line.size;
        }
    }
    return entry ||
           fv_fail(error, FV_ERROR_INVALID, "not a Unity file: no line starts with \"" HEADER "\"");
}

static int compare_ids(const void *a, const void *b) {
    int64_t first = (*(unity_entry *const *)a)->id;
    int64_t second = (*(unity_entry *const *)b)->id;
    return (first > second) - (first < second);
}

bool unity_file_index(import_builder *builder, fv_bytes text, unity_file *file, fv_error *error) {
    if (starts_with(text, "\xef\xbb\xbf")) {
        text = rest_of(text, (const char *)text.data + 3);
    }
    if (!check_text(text, error)) {
        return false;
    }
    size_t most = 0;
    for (const char *at = unity_search(text, HEADER); at;
         at = unity_search(rest_of(text, at + 1), HEADER)) {
        most++;
    }
    file->entries = builder_allocate(builder, most, sizeof *file->entries);
    file->by_id = builder_allocate(builder, most, sizeof(unity_entry *));
    if (!file->entries || !file->by_id) {
        return import_no_memory(error);
    }
    if (!read_entries(text, file, error)) {
        return false;
    }
    qsort(file->by_id, file->count, sizeof(unity_entry *), compare_ids);
    return true;
}

unity_entry *unity_file_find(const unity_file *file, int64_t id) {
    const unity_entry *wanted = &(unity_entry){.id = id};
    unity_entry **found =
        bsearch(&wanted, file->by_id, file->count, sizeof(unity_entry *), compare_ids);
    return found ? *found : NULL;
}

bool unity_file_has(const unity_file *file, int class_id) {
    for (int i = 0; i < file->count; i++) {
        if (file->entries[i].class_id == class_id && !file->entries[i].is_stripped) {
            return true;
        }
    }
    return false;
}

const unity_node *unity_entry_parse(import_builder *builder, unity_entry *entry, fv_error *error) {
    if (entry->settings) {
        return entry->settings;
    }
    bool is_numeric =
        entry->class_id == UNITY_PARTICLE_SYSTEM || entry->class_id == UNITY_TRANSFORM;
    const unity_node *root = unity_parse(builder, entry->text, entry->line, is_numeric, error);
    // The one key is the name of the class.
    if (root && (!root->first || root->first->next)) {
        fv_fail(error, FV_ERROR_INVALID,
                "line %d: expected a class's name with its settings indented under it",
                entry->line);
        return NULL;
    }
    entry->settings = root ? root->first : NULL;
    return entry->settings;
}
