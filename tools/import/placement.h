// The transforms of a hierarchy, which an effect folds into each emitter's shape and vectors.
#ifndef FAVILLA_IMPORT_PLACEMENT_H
#define FAVILLA_IMPORT_PLACEMENT_H

#include <favilla/math.h>

#define IMPORT_PI 3.14159265358979323846
#define IMPORT_DEGREES (180 / IMPORT_PI) ///< In a radian.

fv_matrix placement_identity(void);

/// `inner` first, and then `outer`.
fv_matrix placement_multiply(const fv_matrix *outer, const fv_matrix *inner);

fv_vec3 placement_map_vector(const fv_matrix *matrix, fv_vec3 vector);

/// `vector` at a length of 1, or `fallback` if it has none.
fv_vec3 placement_unit(fv_vec3 vector, fv_vec3 fallback);

/// The shortest turn that takes the direction `from` to `to`.
fv_matrix placement_turn(fv_vec3 from, fv_vec3 to);

/// A matrix as a shape's fields give it, in short numbers.
typedef struct placement {
    fv_vec3 position;
    fv_vec3 rotation; ///< Degrees, Rz * Ry * Rx.
    fv_vec3 scale;    ///< A mirror makes one of them negative. Shear is lost.
} placement;

placement placement_split(const fv_matrix *matrix);

#endif
