// The JSON beside a sheet: what it holds, and how to play it back.
#ifndef FAVILLA_CLI_BAKE_METADATA_H
#define FAVILLA_CLI_BAKE_METADATA_H

#include "moments.h"
#include "sheet.h"

typedef struct sheet_facts {
    const char *image_name;
    const sheet *page;
    const moments *times;
    scene_camera shot;
    fv_blend blend;
    bool is_crisp;
} sheet_facts;

/// `path` is for messages. Free the text with free().
char *metadata_text(const sheet_facts *facts, const char *path, fv_error *error);

#endif
