// The files that assimp reads for one model. It sees them by names relative to the model's own.
#ifndef FAVILLA_MODEL_SOURCES_H
#define FAVILLA_MODEL_SOURCES_H

#include "name_list.h"

#include <favilla/json.h>

#include <assimp/cfileio.h>

#define MAX_STAND_INS 3

/// Bytes that assimp gets in place of a file.
typedef struct stand_in {
    const char *name;
    fv_bytes bytes;
} stand_in;

typedef struct model_sources {
    const char *path;    ///< The model's own.
    bool names_are_uris; ///< With a space written as %20.
    stand_in stand_ins[MAX_STAND_INS];
    int stand_in_count;
    name_list files; ///< The others that were read, each with its fv_bytes.
    fv_error lost;   ///< Why the first that could not be read was not.
} model_sources;

/// The name and the bytes must last as long as `sources`.
void sources_add_stand_in(model_sources *sources, const char *name, fv_bytes bytes);

/// Writes the path of the file that the model calls `name`. False if it is too long.
bool sources_resolve(const model_sources *sources, const char *name, char path[FV_MAX_PATH + 1]);

struct aiFileIO sources_for_assimp(model_sources *sources);

void sources_free(model_sources *sources);

#endif
