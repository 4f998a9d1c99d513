// Unity's MinMaxCurve and MinMaxGradient. What these return points into the builder's memory.
#ifndef FAVILLA_IMPORT_UNITY_VALUES_H
#define FAVILLA_IMPORT_UNITY_VALUES_H

#include "numbers.h"
#include "tree.h"

/// A MinMaxCurve, or the plain number that older versions had in its place.
fv_number unity_value(import_builder *builder, const unity_node *node, double fallback);

/// Midway between its two ends.
double unity_value_at(fv_number number, double time);

/// Over time, and over particles.
double unity_mean(fv_number number);

/// The furthest from 0 that it gets.
double unity_peak(fv_number number);

/// Times `scale`, but never so large that an effect would be refused.
fv_number unity_times(import_builder *builder, fv_number number, double scale);

/// End by end, so two ranges share one random pick.
fv_number unity_product(import_builder *builder, fv_number one, fv_number other);

/// Without its sign, which for a size only mirrors.
fv_number unity_absolute(import_builder *builder, fv_number number);

/// Makes its curves run over the speeds from `range.x` to `range.y`.
fv_number unity_over_speed(import_builder *builder, fv_number number, fv_vec3 range);

/// How a MinMaxGradient's colours are taken.
typedef struct unity_shading {
    bool is_linear; ///< They are not sRGB.
    bool drops_rgb;
    bool drops_alpha;
    fv_rgba tint; ///< Linear. It multiplies them.
} unity_shading;

#define UNITY_WHITE ((fv_rgba){1, 1, 1, 1})

/// A colour's own numbers, from "{r, g, b, a}" or the packed form of Unity 5.
fv_rgba unity_rgba(const unity_node *node, fv_rgba fallback);

/// A MinMaxGradient. If `alpha` is not NULL and there is one gradient over time, its alpha goes
/// there as a curve, and is left out of the colour.
fv_color unity_color(import_builder *builder, const unity_node *node, unity_shading shading,
                     fv_number *alpha);

/// The same for colours as unity_over_speed.
fv_color unity_color_over_speed(import_builder *builder, fv_color color, fv_vec3 range);

#endif
