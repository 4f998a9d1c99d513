// Godot 3 and 4: scenes and resources in the text format.
#ifndef FAVILLA_IMPORT_GODOT_H
#define FAVILLA_IMPORT_GODOT_H

#include "builder.h"

bool godot_import(import_builder *builder, import_bytes file);

#endif
