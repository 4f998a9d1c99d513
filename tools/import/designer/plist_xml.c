// A .plist as XML: <plist><dict>, then <key> and value elements in turn. libplist is not used for
// it, since it reads "0,5" as 0, takes no UTF-16 and does not say where or why it fails.
#include "settings.h"
#include "xml_reader.h"

#include <stdio.h>
#include <strings.h>

enum {
    DEPTH_PLIST,
    DEPTH_DICTIONARY,
    DEPTH_ENTRY
};

typedef struct plist_reader {
    designer_settings *settings;
    import_builder *builder;
    bool has_key; ///< A key is waiting for its value.
    char key[128];
} plist_reader;

static bool is_named(const xml_element *element, const char *name) {
    return strcasecmp(element->name, name) == 0;
}

static bool on_start(void *user, const xml_element *element, fv_error *error) {
    (void)user;
    const char *expected = element->depth == DEPTH_PLIST ? "plist" : "dict";
    if (element->depth < DEPTH_ENTRY && !is_named(element, expected)) {
        return fv_fail(error, IMPORT_NO_PARTICLES,
                       "not a particle file: expected <%s>, not <%.100s>", expected, element->name);
    }
    return true;
}

static bool read_value(plist_reader *reader, const xml_element *element) {
    if (is_named(element, "dict") || is_named(element, "array")) {
        return settings_set_other(reader->settings, reader->key, "a list", reader->builder);
    }
    bool is_flag = is_named(element, "true") || is_named(element, "false");
    return settings_set_text(reader->settings, reader->key, is_flag ? element->name : element->text,
                             reader->builder);
}

static bool on_end(void *user, const xml_element *element, fv_error *error) {
    plist_reader *reader = user;
    if (element->depth > DEPTH_ENTRY) {
        return true;
    }
    bool is_entry = element->depth == DEPTH_ENTRY;
    if (is_entry && !is_named(element, "key")) {
        if (!reader->has_key) {
            return fv_fail(error, FV_ERROR_INVALID, "<%.100s> has no <key> before it",
                           element->name);
        }
        reader->has_key = false;
        return read_value(reader, element);
    }
    if (reader->has_key) {
        return fv_fail(error, FV_ERROR_INVALID, "the key %s has no value after it", reader->key);
    }
    size_t length;
    const char *key = settings_trim(element->text, &length);
    snprintf(reader->key, sizeof reader->key, "%.*s", (int)length, key);
    reader->has_key = is_entry;
    return true;
}

bool settings_read_xml_plist(designer_settings *settings, import_bytes file,
                             import_builder *builder) {
    plist_reader reader = {.settings = settings, .builder = builder};
    return xml_read(file, &(xml_handlers){on_start, on_end, &reader}, builder->error);
}
