// Numbers and curves as a person would write them: short, and no longer than they need to be.
// Keys that these return are the builder's memory.
#ifndef FAVILLA_IMPORT_NUMBERS_H
#define FAVILLA_IMPORT_NUMBERS_H

#include "builder.h"

static inline double import_clamp(double value, double lowest, double highest) {
    return fmin(fmax(value, lowest), highest);
}

/// Rounds to five significant digits, which drops the noise of 32-bit floats.
double import_tidy(double value);

/// Pixels as tidy units.
double import_units(double pixels);

fv_number import_constant(double value);

/// The ends may come in either order. Equal ones give a constant.
fv_number import_range(double one, double other);

/// A range of two curves, or one curve if they are equal.
fv_number import_between(fv_curve min, fv_curve max);

bool import_is_constant(fv_number number, double value);

/// The end that is not `min`, or `min` if it is no range.
fv_curve import_upper(fv_number number);

/// Whether it has no curve.
bool import_is_steady(fv_number number);

fv_vec3 import_vector(fv_vec3 vector);

/// `curve` * `scale` + `offset`, tidied. Slopes that make a straight line are left out, and a flat
/// curve becomes a constant. The keys must be in order of time, here and below.
fv_curve import_curve(import_builder *builder, fv_curve curve, double scale, double offset);

/// import_curve, for both ends of a number.
fv_number import_scaled(import_builder *builder, fv_number number, double scale, double offset);

double import_curve_at(fv_curve curve, double time);

typedef double import_function(const void *user, double time);

/// A few straight pieces that follow `function` from 0 to 1, within 0.5% of its range.
fv_curve import_fit(import_builder *builder, import_function *function, const void *user);

/// Exact if either is a constant, and otherwise fitted from 0 to 1.
fv_curve import_product(import_builder *builder, fv_curve one, fv_curve other);

/// `curve` held between two limits. It is fitted only if it passes one.
fv_curve import_clamped_curve(import_builder *builder, fv_curve curve, double lowest,
                              double highest);

/// import_clamped_curve, for both ends of a number.
fv_number import_clamped(import_builder *builder, fv_number number, double lowest, double highest);

/// With each time multiplied by `scale`, which is above 0, and `offset` added.
fv_curve import_retimed(import_builder *builder, fv_curve curve, double scale, double offset);

#endif
