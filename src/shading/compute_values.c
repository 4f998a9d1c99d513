// Numbers and colours as GLSL. compute/particle.glsl has the functions that they are made of.
#include "base/hash.h"
#include "shading/compute_text.h"

#include <stdarg.h>
#include <stdio.h>

void fv_text_put(fv_compute_text *out, const char *text) {
    fv_append_clipped(&out->text, text, strlen(text));
}

void fv_text_print(fv_compute_text *out, const char *format, ...) {
    char line[FV_LONGEST_PIECE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    out->hash = fv_hash_string(out->hash, line);
    fv_text_put(out, line);
}

// `#if` takes numbers and `if` takes booleans. This serves for both.
void fv_text_switch(fv_compute_text *out, const char *name, bool is_on) {
    fv_text_print(out, "#define %s (%d != 0)\n", name, is_on);
}

static unsigned add_float(fv_compute_text *out, double value) {
    uint32_t at = fv_add_words(out->constants, 1);
    fv_set_number(out->constants, at, value);
    return at;
}

static unsigned add_bits(fv_compute_text *out, uint32_t bits) {
    return fv_copy_words(out->constants, &bits, 1);
}

void fv_text_float(fv_compute_text *out, const char *name, double value) {
    fv_text_print(out, "#define %s constant(%u)\n", name, add_float(out, value));
}

void fv_text_bits(fv_compute_text *out, const char *name, uint32_t bits) {
    fv_text_print(out, "#define %s constant_bits(%u)\n", name, add_bits(out, bits));
}

void fv_text_vector(fv_compute_text *out, const char *name, fv_vec3 v) {
    unsigned at = fv_add_words(out->constants, 3);
    fv_set_vector(out->constants, at, v);
    fv_text_print(out, "#define %s vector(constants + %u)\n", name, at);
}

void fv_text_axes(fv_compute_text *out, const char *name, const fv_matrix *matrix) {
    unsigned at = fv_add_words(out->constants, 9);
    fv_set_axes(out->constants, at, matrix);
    fv_text_print(out, "#define %s axes(constants + %u)\n", name, at);
}

static void print_input(fv_compute_text *out, const fv_number_op *op) {
    if (op->input >= 0) {
        fv_text_print(out, "parameter(%d)", op->input);
    } else {
        fv_text_print(out, op->input == FV_INPUT_SPEED ? "from.speed" : "from.time");
    }
}

// All but the last argument.
static void open_spline(fv_compute_text *out, const fv_spline *spline, int channels) {
    fv_text_print(out, "%s(%u, %d, %s, ", channels == 1 ? "curve" : "gradient",
                  (unsigned)fv_copy_spline(out->constants, spline, channels), spline->size,
                  spline->is_cubic ? "true" : "false");
}

static void print_curve(fv_compute_text *out, const fv_number_op *op, const fv_spline *spline) {
    open_spline(out, spline, 1);
    print_input(out, op);
    fv_text_print(out, ")");
}

static void print_plain_value(fv_compute_text *out, const fv_number_op *op) {
    switch (op->mode) {
    case FV_NUMBER_CONSTANT:
        fv_text_print(out, "constant(%u)", add_float(out, op->min));
        break;
    case FV_NUMBER_RANGE:
        fv_text_print(out, "range(%u, from)", add_float(out, op->min));
        add_float(out, op->max - op->min);
        add_bits(out, op->purpose);
        break;
    case FV_NUMBER_CURVE:
        print_curve(out, op, op->min_curve);
        break;
    case FV_NUMBER_CURVES:
        fv_text_print(out, "v_lerp(");
        print_curve(out, op, op->min_curve);
        fv_text_print(out, ", ");
        print_curve(out, op, op->max_curve);
        fv_text_print(out, ", pick(%u, from))", add_bits(out, op->purpose));
        break;
    case FV_NUMBER_INPUT:
        print_input(out, op);
        break;
    }
}

void fv_text_expression(fv_compute_text *out, const fv_number_op *op) {
    // Most numbers are left at one of these, and the compiler then drops what they are used for.
    if (fv_number_is(op, 0) || fv_number_is(op, 1)) {
        fv_text_print(out, "%d.0", (int)op->min);
        return;
    }
    if (!op->needs_clamp) {
        print_plain_value(out, op);
        return;
    }
    fv_text_print(out, "bounded(%u, ", add_float(out, op->floor));
    add_float(out, op->ceiling);
    print_plain_value(out, op);
    if (op->times != FV_NO_PARAMETER) {
        fv_text_print(out, " * parameter(%d)", op->times);
    }
    fv_text_print(out, ")");
}

void fv_text_number(fv_compute_text *out, const char *name, const fv_number_op *op) {
    fv_text_print(out, "float %s(source from) { return ", name);
    fv_text_expression(out, op);
    fv_text_print(out, "; }\n");
}

static void print_color_number(fv_compute_text *out, const fv_number_op *numbers, int which) {
    if (numbers) {
        fv_text_expression(out, &numbers[which]);
    } else {
        fv_text_print(out, "START(%d, start_color_%d(from))", FV_START_COLOR + which, which);
    }
}

static void print_color_end(fv_compute_text *out, const fv_color_op *op,
                            const fv_number_op *numbers, int which) {
    const fv_color_end *end = &op->ends[which];
    if (end->palette != FV_NO_PALETTE) {
        fv_text_print(out, "palette(%d, ", end->palette);
    } else if (end->gradient) {
        open_spline(out, end->gradient, 4);
    } else {
        fv_text_print(out, "four_numbers(constants + %u)",
                      (unsigned)fv_copy_words(out->constants, end->constant, 4));
        return;
    }
    print_color_number(out, numbers, FV_COLOR_AT_MIN + which);
    fv_text_print(out, ")");
}

void fv_text_color(fv_compute_text *out, const char *name, const fv_color_op *op,
                   const fv_number_op *numbers) {
    fv_text_print(out, "vec4 %s(source from) {\n", name);
    if (op->is_white) {
        fv_text_print(out, "    return vec4(1.0);\n}\n");
        return;
    }
    fv_text_print(out, "    vec4 value = ");
    print_color_end(out, op, numbers, 0);
    if (op->is_range) {
        fv_text_print(out, ";\n    value = %s(value, ",
                      op->per_channel ? "pick_channels" : "pick_color");
        print_color_end(out, op, numbers, 1);
        fv_text_print(out, ", %u, from)", add_bits(out, op->purpose));
    }
    if (op->is_scaled) {
        fv_text_print(out, ";\n    value.rgb *= ");
        print_color_number(out, numbers, FV_COLOR_SCALE);
    }
    fv_text_print(out, ";\n    return value;\n}\n");
}
