// A .pex has one element for each setting. Its name and an attribute's make up the .plist key:
// <gravity x=""/> is gravityx, and <speed value=""/> is speed.
#include "settings.h"
#include "xml_reader.h"

#include <stdio.h>
#include <strings.h>

typedef struct pex_reader {
    designer_settings *settings;
    import_builder *builder;
} pex_reader;

static bool on_start(void *user, const xml_element *element, fv_error *error) {
    pex_reader *reader = user;
    if (element->depth == 0) {
        if (strcasecmp(element->name, "particleEmitterConfig") != 0) {
            return fv_fail(error, IMPORT_NO_PARTICLES,
                           "not a particle file: expected <particleEmitterConfig>, not <%.100s>",
                           element->name);
        }
        return true;
    }
    for (const char *const *attribute = element->attributes; *attribute; attribute += 2) {
        char key[128];
        snprintf(key, sizeof key, "%s%s", element->name,
                 strcasecmp(attribute[0], "value") == 0 ? "" : attribute[0]);
        if (!settings_set_text(reader->settings, key, attribute[1], reader->builder)) {
            return false;
        }
    }
    return true;
}

// Starling does not read <speed>5</speed>, but it can mean only one thing.
static bool on_end(void *user, const xml_element *element, fv_error *error) {
    (void)error;
    pex_reader *reader = user;
    return settings_set_text(reader->settings, element->name, element->text, reader->builder);
}

bool settings_read_pex(designer_settings *settings, import_bytes file, import_builder *builder) {
    pex_reader reader = {settings, builder};
    return xml_read(file, &(xml_handlers){on_start, on_end, &reader}, builder->error);
}
