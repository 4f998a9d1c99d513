// Writes what tools/import converts. It never writes through a link, never replaces a texture, and
// replaces an effect that differs only with --force.
#ifndef FAVILLA_CLI_IMPORT_OUTPUT_H
#define FAVILLA_CLI_IMPORT_OUTPUT_H

#include "options.h"

#include <import.h>

/// Saves the effect as `name` in the output folder, with its textures: all of them or none. Then
/// prints `heading`, the files and the notes.
bool write_import(const import_result *result, const char *name, const char *heading,
                  const options *settings, fv_error *error);

#endif
