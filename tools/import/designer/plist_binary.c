// A .plist as Xcode packs it into an application.
#include "settings.h"

#include <plist/plist.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define TRAILER_SIZE 32
#define MAX_EXPANDED_BYTES ((uint64_t)128 << 20)

// The high half of an object's first byte. Lower kinds refer to no other object.
enum {
    KIND_ARRAY = 0xa,
    KIND_DICTIONARY = 0xd
};

static bool damaged(fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID, "the binary property list is cut short or damaged");
}

// A big-endian number. Bytes past the end of the file count as zeroes.
static uint64_t number_at(import_bytes file, uint64_t offset, unsigned size) {
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++) {
        number = number << 8 | (offset + i < file.size ? file.data[offset + i] : 0);
    }
    return number;
}

static uint64_t entry_count(import_bytes file, uint64_t offset) {
    uint64_t count = number_at(file, offset, 1) & 0xf;
    if (count < 0xf) {
        return count;
    }
    return number_at(file, offset + 2, 1U << (number_at(file, offset + 1, 1) & 3));
}

// libplist copies an object for each reference to it, so lists of lists can expand without end.
// A particle file is one flat dictionary, and the table of objects shows whether this is.
static bool check_expansion(import_bytes file, fv_error *error) {
    if (file.size < TRAILER_SIZE) {
        return damaged(error);
    }
    size_t trailer = file.size - TRAILER_SIZE;
    unsigned offset_size = file.data[trailer + 6];
    uint64_t object_count = number_at(file, trailer + 8, 8);
    uint64_t top = number_at(file, trailer + 16, 8);
    uint64_t table = number_at(file, trailer + 24, 8);
    if (offset_size == 0 || table > trailer || top >= object_count ||
        object_count > (trailer - table) / offset_size) {
        return damaged(error);
    }
    for (uint64_t i = 0; i < object_count; i++) {
        uint64_t offset = number_at(file, table + i * offset_size, offset_size);
        uint64_t kind = number_at(file, offset, 1) >> 4;
        if (i == top ? kind != KIND_DICTIONARY : kind >= KIND_ARRAY) {
            return fv_fail(error, IMPORT_NO_PARTICLES,
                           "not a particle file: it is not one flat list of settings");
        }
        if (i == top && entry_count(file, offset) > MAX_EXPANDED_BYTES / file.size) {
            return fv_fail(error, FV_ERROR_LIMIT,
                           "its size times its number of settings is past the limit of %d MiB",
                           (int)(MAX_EXPANDED_BYTES >> 20));
        }
    }
    return true;
}

static bool keep_texture_data(designer_settings *settings, plist_t value, fv_error *error) {
    uint64_t size = 0;
    const char *data = plist_get_data_ptr(value, &size);
    if (size == 0) {
        return true;
    }
    free(settings->texture_data.data);
    settings->texture_data = (import_bytes){malloc(size), size};
    if (!settings->texture_data.data) {
        return import_no_memory(error);
    }
    memcpy(settings->texture_data.data, data, size);
    return true;
}

static bool read_entry(designer_settings *settings, const char *key, plist_t value,
                       import_builder *builder) {
    double real = 0;
    uint64_t integer = 0;
    switch (plist_get_node_type(value)) {
    case PLIST_REAL:
        plist_get_real_val(value, &real);
        return settings_set_number(settings, key, real, builder);
    case PLIST_UINT:
        plist_get_uint_val(value, &integer);
        return settings_set_number(settings, key, (double)(int64_t)integer, builder);
    case PLIST_BOOLEAN:
        return settings_set_number(settings, key, plist_bool_val_is_true(value) != 0, builder);
    case PLIST_STRING: {
        const char *text = plist_get_string_ptr(value, NULL);
        return settings_set_text(settings, key, text ? text : "", builder);
    }
    default:
        if (PLIST_IS_DATA(value) && strcasecmp(key, "textureImageData") == 0) {
            return keep_texture_data(settings, value, builder->error);
        }
        return settings_set_other(settings, key, "data", builder);
    }
}

static bool read_entries(designer_settings *settings, plist_t dictionary, import_builder *builder) {
    plist_dict_iter iterator = NULL;
    plist_dict_new_iter(dictionary, &iterator);
    if (!iterator) {
        return import_no_memory(builder->error);
    }
    bool ok = true;
    for (uint32_t left = plist_dict_get_size(dictionary); ok && left > 0; left--) {
        char *key = NULL;
        plist_t value = NULL;
        plist_dict_next_item(dictionary, iterator, &key, &value);
        ok = key && value ? read_entry(settings, key, value, builder) : damaged(builder->error);
        free(key);
    }
    free(iterator);
    return ok;
}

bool settings_read_binary_plist(designer_settings *settings, import_bytes file,
                                import_builder *builder) {
    if (!check_expansion(file, builder->error)) {
        return false;
    }
    plist_t dictionary = NULL;
    plist_from_bin((const char *)file.data, (uint32_t)file.size, &dictionary);
    if (!dictionary) {
        return damaged(builder->error);
    }
    bool ok = read_entries(settings, dictionary, builder);
    plist_free(dictionary);
    return ok;
}
