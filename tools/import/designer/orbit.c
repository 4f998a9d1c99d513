// The radii of the radius type. The engines do not clamp them, so a wide variance puts some
// particles on the other side of the centre. Our radii have no sign, so each side is an emitter.
#include "conversion.h"

#include <math.h>

// A particle on the axis has no angle to start from.
#define SMALLEST_RADIUS_PIXELS 0.1

static bool keeps_radius(const designer_settings *settings) {
    return settings->engine == DESIGNER_COCOS2D && settings->end_radius.mean == -1;
}

static double share_of_positive_radii(const designer_settings *settings) {
    span start = varied_span(settings->start_radius);
    if (span_varies(start)) {
        return import_clamp(start.high / (start.high - start.low), 0, 1);
    }
    // From the centre itself, the end decides.
    return (start.low != 0 ? start.low : settings->end_radius.mean) >= 0 ? 1 : 0;
}

static void take_share_of_births(conversion *side, double share) {
    fv_spawn_def *spawn = &side->emitter.spawn;
    side->emitter.max_particles = (int)fmax(1, round(side->emitter.max_particles * share));
    spawn->rate = fv_number_constant(import_tidy(spawn->rate.min.constant * share));
    if (spawn->burst_count > 0) {
        side->burst.count = fv_number_constant(ceil(side->burst.count.min.constant * share));
        spawn->bursts = &side->burst;
    }
}

// Keeps the radii that have that sign. Returns whether some should cross the centre.
static bool set_radii(conversion *side, double sign) {
    span start = varied_span(varied_scaled(side->settings->start_radius, sign));
    start.low = fmax(start.low, SMALLEST_RADIUS_PIXELS);
    start.high = fmax(start.high, SMALLEST_RADIUS_PIXELS);

    fv_shape_def *shape = &side->emitter.shape;
    shape->radius = span_number(start, DESIGNER_PER_PIXEL);
    if (shape->arc.min.constant < 360) {
        // The engines put a particle at minus its radius along its angle.
        double degrees = shape->rotation.z + (sign > 0 ? 180 : 0);
        shape->rotation.z = import_tidy(degrees - 360 * floor(degrees / 360));
    }
    if (keeps_radius(side->settings)) {
        return false;
    }
    varied end = varied_scaled(side->settings->end_radius, sign);
    side->forces[0].has_radius = true;
    side->forces[0].radius = span_ramp(start, varied_clamped(end, 0, INFINITY), &side->radius_keys);
    side->emitter.forces = side->forces;
    return varied_span(end).low < 0;
}

int convert_orbits(conversion *job, conversion sides[2]) {
    const designer_settings *settings = job->settings;
    double positive = share_of_positive_radii(settings);
    const double shares[2] = {positive, 1 - positive};
    bool should_cross = false;
    int count = 0;
    for (int i = 0; i < 2; i++) {
        // Less than half a particle is not worth an emitter.
        if (shares[i] * job->emitter.max_particles < 0.5) {
            continue;
        }
        conversion *side = &sides[count++];
        *side = *job;
        take_share_of_births(side, shares[i]);
        should_cross = set_radii(side, i == 0 ? 1 : -1) || should_cross;
    }
    sides[1].emitter.name = builder_name_emitter(job->builder, "other side");

    if (should_cross) {
        builder_note(job->builder, "minRadius: particles keep to their side of the centre, since "
                                   "an orbit cannot pass through it");
    }
    if (settings->start_radius.variance != 0 && settings->end_radius.variance != 0 &&
        !keeps_radius(settings)) {
        note_shared_pick(job, "maxRadius, minRadius");
    }
    return count;
}
