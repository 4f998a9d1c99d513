// Tells the artist what a shader reads and its material lacks, which is usually a typo.
#ifndef FAVILLA_CLI_SHADER_NOTES_H
#define FAVILLA_CLI_SHADER_NOTES_H

#include "material_list.h"

/// Prints one line on stderr for each. `path` is the scene's.
void print_shader_notes(const material_list *list, const char *path);

/// scene_check_materials, and then those notes.
bool check_before_drawing(scene *stage, fv_error *error);

#endif
