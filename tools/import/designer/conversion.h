// The parts that turn Particle Designer's settings into one emitter.
#ifndef FAVILLA_IMPORT_DESIGNER_CONVERSION_H
#define FAVILLA_IMPORT_DESIGNER_CONVERSION_H

#include "numbers.h"
#include "settings.h"

#define DESIGNER_PER_PIXEL (1.0 / IMPORT_PIXELS_PER_UNIT)

enum {
    DESIGNER_GRAVITY_TYPE,
    DESIGNER_RADIUS_TYPE
};

typedef struct conversion {
    const designer_settings *settings;
    import_builder *builder;
    fv_emitter_def emitter;

    // What the emitter points at.
    fv_burst_def burst;
    fv_force_def forces[3];
    ramp_keys size_keys;
    ramp_keys radius_keys;
    fv_gradient_key low_colors[2];
    fv_gradient_key high_colors[2];

    span lifetime;     ///< From convert_emission.
    double size_scale; ///< From convert_texture: the sprite's width over the picture's in it.
} conversion;

/// Births, lifetime and duration.
bool convert_emission(conversion *job);

/// Shape, space, velocity and forces.
void convert_motion(conversion *job);

bool convert_texture(conversion *job);

/// Returns whether a particle's alpha changes the picture.
bool convert_blend(conversion *job);

/// Size, rotation, colour and blending. It needs the emission and the texture.
void convert_look(conversion *job);

/// Finishes an emitter of the radius type. It becomes one or two, and their number is returned.
/// They point into `job` too.
int convert_orbits(conversion *job, conversion sides[2]);

/// For a setting that varies both at the start and at the finish.
void note_shared_pick(conversion *job, const char *setting);

#endif
