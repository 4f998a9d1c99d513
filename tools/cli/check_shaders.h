// The part of `favilla check` that looks into shaders.
#ifndef FAVILLA_CLI_CHECK_SHADERS_H
#define FAVILLA_CLI_CHECK_SHADERS_H

#include <favilla/base.h>

/// Compiles the shader files of an effect or a scene, if it has any, with OpenGL. It prints a note
/// on stderr for each thing that one reads and its material lacks.
bool check_shaders(const char *path, fv_error *error);

#endif
