#include "effect/compile_shape.h"

#include "base/text.h"
#include "effect/schema.h"

fv_shape_op fv_compile_shape(fv_compiling *compiling, fv_scope scope, const fv_shape_def *def) {
    const fv_number *extent = def->type == FV_SHAPE_LINE ? &def->length : &def->radius;
    const fv_number *angle = def->type == FV_SHAPE_CIRCLE ? &def->arc : &def->angle;
    fv_transform placement = {def->position, fv_quat_from_euler(def->rotation), {1, 1, 1}};
    return (fv_shape_op){
        .type = def->type,
        .surface = def->surface,
        .is_placed = fv_length(def->position) > 0 || fv_length(def->rotation) > 0,
        .purpose = fv_hash_finish(scope),
        .size = {(float)def->size.x, (float)def->size.y, (float)def->size.z},
        .placement = fv_matrix_from_transform(placement),
        .extent = fv_compile_number(compiling, scope, &fv_shape_record, def, extent),
        .angle = fv_compile_number(compiling, scope, &fv_shape_record, def, angle),
        .height = fv_compile_number(compiling, scope, &fv_shape_record, def, &def->height),
    };
}
