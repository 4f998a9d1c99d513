// Tidies an OBJ file for assimp, which passes over a vertex that it cannot read and so gives every
// later face the wrong corners.
#ifndef FAVILLA_MODEL_OBJ_H
#define FAVILLA_MODEL_OBJ_H

#include <favilla/json.h>

/// `file` must have a zero after it. The caller frees `tidy->data`, even on failure.
bool obj_prepare(fv_bytes file, fv_bytes *tidy, fv_error *error);

#endif
