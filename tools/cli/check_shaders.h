// The part of `favilla check` that looks into shaders.
#ifndef FAVILLA_CLI_CHECK_SHADERS_H
#define FAVILLA_CLI_CHECK_SHADERS_H

#include "scene.h"

/// Compiles the scene's shader files, if it has any. It prints a note on stderr for each thing that
/// one reads and its material lacks, if one fails on OpenGL ES alone, and if there is no driver.
bool check_shaders(scene *stage, fv_error *error);

#endif
