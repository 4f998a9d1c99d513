#include "effect/compile_value.h"

#include "base/hash.h"
#include "base/real.h"
#include "effect/names.h"
#include "effect/schema.h"

#include <string.h>

fv_scope fv_scope_member(fv_scope parent, const char *key) {
    return fv_hash_string(fv_hash_string(parent, "."), key);
}

fv_scope fv_scope_item(fv_scope parent, int index) {
    unsigned char bytes[] = {'[', (unsigned char)(index % 256), (unsigned char)(index / 256)};
    return fv_hash_bytes(parent, bytes, sizeof bytes);
}

void *fv_compile_allocate(fv_compiling *compiling, int count, size_t item_size) {
    void *memory = fv_arena_allocate(compiling->arena, (size_t)count, item_size);
    compiling->is_out_of_memory |= !memory;
    return memory;
}

const char *fv_compile_path(fv_compiling *compiling, const char *from, const char *name) {
    if (!fv_names_file(name)) {
        return NULL;
    }
    size_t size = (from ? strlen(from) : 0) + strlen(name) + 1;
    char *path = fv_compile_allocate(compiling, 1, size);
    return path && fv_resolve_path(from, name, path, size) ? path : NULL;
}

static int input_named(const fv_effect_def *def, const char *over) {
    if (!over) {
        return FV_INPUT_TIME;
    }
    return strcmp(over, "speed") == 0 ? FV_INPUT_SPEED : fv_find_parameter(def, over, NULL);
}

static const fv_spline *compile_curve(fv_compiling *compiling, const fv_curve *curve,
                                      fv_number_op *op) {
    const fv_spline *spline = fv_spline_from_curve(compiling->arena, curve);
    if (!spline) {
        compiling->is_out_of_memory = true;
        return NULL;
    }
    // Rounding can take even a straight segment just past a key that lies on the floor.
    op->needs_clamp |= spline->lowest <= op->floor || spline->highest >= op->ceiling;
    op->lowest = fv_min(op->lowest, spline->lowest);
    op->highest = fv_max(op->highest, spline->highest);
    return spline;
}

static fv_number_op compile_number(fv_compiling *compiling, fv_scope scope, const fv_number *number,
                                   double floor, double ceiling) {
    fv_number_op op = {
        .min = (float)number->min.constant,
        .max = (float)(number->is_range ? number->max.constant : number->min.constant),
        .purpose = fv_hash_finish(scope),
        .times = number->times ? fv_find_parameter(compiling->def, number->times, NULL)
                               : FV_NO_PARAMETER,
        .needs_clamp = number->times != NULL,
        .input = input_named(compiling->def, number->over),
        .floor = (float)floor,
        .ceiling = (float)ceiling,
    };
    if (number->min.key_count == 0 && number->max.key_count == 0) {
        op.mode = op.min == op.max ? FV_NUMBER_CONSTANT : FV_NUMBER_RANGE;
        op.lowest = fv_min(op.min, op.max);
        op.highest = fv_max(op.min, op.max);
        return op;
    }
    op.mode = number->is_range ? FV_NUMBER_CURVES : FV_NUMBER_CURVE;
    op.min_curve = compile_curve(compiling, &number->min, &op);
    op.max_curve = number->is_range ? compile_curve(compiling, &number->max, &op) : NULL;
    return op;
}

fv_number_op fv_compile_number(fv_compiling *compiling, fv_scope scope, const fv_record *record,
                               const void *owner, const fv_number *number) {
    const fv_field *field =
        fv_field_at(record, (size_t)((const char *)number - (const char *)owner));
    return compile_number(compiling, fv_scope_member(scope, field->name), number, field->min,
                          field->max);
}

fv_number_op fv_compile_any_number(fv_compiling *compiling, fv_scope scope,
                                   const fv_number *number) {
    return compile_number(compiling, scope, number, -FV_MAX_NUMBER, FV_MAX_NUMBER);
}

double fv_largest_axis(const fv_number_op axes[3], const double *parameters) {
    return fv_max(
        fv_number_largest(&axes[0], parameters),
        fv_max(fv_number_largest(&axes[1], parameters), fv_number_largest(&axes[2], parameters)));
}

static fv_color_end compile_color_end(fv_compiling *compiling, const fv_color_source *source) {
    fv_rgba color = source->constant;
    fv_color_end end = {
        .palette = FV_NO_PALETTE,
        .constant = {(float)color.r, (float)color.g, (float)color.b, (float)color.a},
    };
    if (source->palette) {
        end.palette = fv_find_palette(compiling->def, source->palette, NULL);
    } else if (source->gradient.key_count > 0) {
        end.gradient = fv_spline_from_gradient(compiling->arena, &source->gradient);
        compiling->is_out_of_memory |= !end.gradient;
    }
    return end;
}

// Where the source's ramp is read; a constant 0 if it has no ramp.
static fv_number_op compile_at(fv_compiling *compiling, fv_scope scope, const fv_color *color,
                               const fv_color_source *source) {
    fv_number at = source->has_at ? source->at : fv_number_constant(0);
    at.over = at.over ? at.over : color->over;
    fv_number_op op = fv_compile_any_number(compiling, scope, &at);
    if (!source->has_at && (source->palette || source->gradient.key_count > 0)) {
        op.mode = FV_NUMBER_INPUT;
    }
    return op;
}

static bool is_white(const fv_color *color) {
    fv_rgba c = color->min.constant;
    return c.r == 1 && c.g == 1 && c.b == 1 && c.a == 1 && !color->is_range && !color->times;
}

fv_color_op fv_compile_color(fv_compiling *compiling, fv_scope scope, const fv_color *color,
                             fv_number_op numbers[FV_COLOR_NUMBER_COUNT]) {
    fv_number scale = {.min.constant = 1, .times = color->times};
    numbers[FV_COLOR_AT_MIN] =
        compile_at(compiling, fv_scope_member(scope, "min"), color, &color->min);
    numbers[FV_COLOR_AT_MAX] =
        compile_at(compiling, fv_scope_member(scope, "max"), color, &color->max);
    numbers[FV_COLOR_SCALE] = compile_number(compiling, scope, &scale, 0, FV_MAX_NUMBER);
    return (fv_color_op){
        .is_white = is_white(color),
        .is_range = color->is_range,
        .per_channel = color->per_channel,
        .is_scaled = color->times != NULL,
        .purpose = fv_hash_finish(scope),
        .ends = {compile_color_end(compiling, &color->min),
                 compile_color_end(compiling, &color->max)},
    };
}
