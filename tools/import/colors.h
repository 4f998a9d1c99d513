// Colours, gradients and palettes. What these return points into the builder's memory.
#ifndef FAVILLA_IMPORT_COLORS_H
#define FAVILLA_IMPORT_COLORS_H

#include "builder.h"

/// The nearest "#rrggbbaa" colour to sRGB red, green, blue and alpha, each from 0 to 1.
fv_rgba import_hex_color(const double channels[4]);

/// From sRGB: the nearest "#rrggbbaa" colour, or short linear numbers if it is brighter than white.
fv_rgba import_srgb(double red, double green, double blue, double alpha);

/// The same, from linear light.
fv_rgba import_linear(fv_rgba color);

/// A copy with tidy times, or a constant if all its colours are one. The colours should come from
/// the functions above, and the keys be in order of time.
fv_color_source import_gradient(import_builder *builder, fv_gradient gradient);

/// Makes a palette of each ramp that is the `color` of several emitters, and multiplies their
/// `alpha` by the ramp's. `names` is NULL, or for each emitter the name of its ramp or NULL.
/// Returns a definition of the emitters and palettes, for builder_finish.
fv_effect_def builder_share_ramps(import_builder *builder, fv_emitter_def *emitters, int count,
                                  const char *const *names);

#endif
