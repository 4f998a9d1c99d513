// Godot's curves and gradients, bare or wrapped in a texture.
#ifndef FAVILLA_IMPORT_GODOT_RAMPS_H
#define FAVILLA_IMPORT_GODOT_RAMPS_H

#include "project.h"

/// Of a Curve or a CurveTexture, or along `axis` ('x', 'y' or 'z') of a CurveXYZTexture. If
/// `resource` is NULL or has no points, the constant `fallback`.
fv_curve gd_read_curve(const gd_object *resource, char axis, double fallback);

/// Colours as Godot stores them, which is usually sRGB, with straight runs between them.
typedef struct gd_ramp {
    fv_gradient gradient; ///< No keys for none.
    const char *name;     ///< That of its file, or NULL.
} gd_ramp;

/// Of a Gradient, or a texture of one. `resource` may be NULL.
gd_ramp gd_read_ramp(const gd_object *resource);

fv_rgba gd_multiply(fv_rgba a, fv_rgba b);

/// White if it has no keys.
fv_rgba gd_ramp_at(gd_ramp ramp, double time);

#endif
