// A scene's textures as pixels. Link favilla_cli_graphics.
#ifndef FAVILLA_CLI_GRAPHICS_IMAGE_H
#define FAVILLA_CLI_GRAPHICS_IMAGE_H

#include "image_file.h"
#include "scene.h"

/// Reads and decodes the texture that a material names. The caller frees `result->pixels`.
bool image_load(const scene *stage, const char *name, image *result, fv_error *error);

/// Whether every texture, mesh and shader that the scene's effects draw with can be loaded.
bool image_check_textures(const scene *stage, fv_error *error);

#endif
