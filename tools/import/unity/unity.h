// Unity's Particle System, from the text files of versions 5.4 to 6.
#ifndef FAVILLA_IMPORT_UNITY_H
#define FAVILLA_IMPORT_UNITY_H

#include "builder.h"

/// A .prefab or a .unity scene.
import_converter unity_import;

#endif
