// Which way particles head at birth, and how fast.
#include "conversion.h"

#define SPREAD_SAMPLES 32

fv_vec3 gd_read_direction(const gd_conversion *job) {
    fv_vec3 direction = gd_vector(job->process, "direction", (fv_vec3){1, 0, 0});
    direction.z = job->emitter.planar ? 0 : direction.z;
    return placement_unit(direction, job->emitter.planar ? (fv_vec3){1, 0, 0} : (fv_vec3){0, 0, 1});
}

fv_vec3 gd_map_direction(const gd_conversion *job, fv_vec3 direction) {
    fv_vec3 mapped =
        placement_unit(placement_map_vector(&job->place, direction), (fv_vec3){0, 1, 0});
    return (fv_vec3){import_tidy(round(mapped.x * 1e4) / 1e4),
                     import_tidy(round(mapped.y * 1e4) / 1e4),
                     import_tidy(round(mapped.z * 1e4) / 1e4)};
}

// In 3D, Godot turns by one random angle and tilts by another. This is how far the average of
// those headings reaches, for a `direction` that is `pitch` above the level.
static double mean_reach(const gd_conversion *job, double spread, double pitch) {
    bool is_plain = job->is_cpu && !job->is_godot_3;
    double forward = 0;
    double upward = 0;
    for (int i = 0; i < SPREAD_SAMPLES; i++) {
        double tilt = pitch + spread * ((2.0 * i + 1) / SPREAD_SAMPLES - 1);

        double level = is_plain ? cos(tilt) : copysign(sqrt(fabs(cos(tilt))), cos(tilt));
        double length = hypot(level, sin(tilt));
        forward += level / length * sin(spread) / spread;
        upward += sin(tilt) / length;
    }
    return hypot(forward, upward) / SPREAD_SAMPLES;
}

// The round cone that has the same average heading, and so spreads particles as far.
static double match_spread(const gd_conversion *job, double degrees, double flatness) {
    bool adds_angles = job->is_godot_3 && job->is_cpu;
    double pitch = adds_angles ? asin(gd_read_direction(job).y) : 0;
    double reach = mean_reach(job, degrees / IMPORT_DEGREES, pitch);
    double cone = acos(2 * fmin(reach, 1) - 1) * IMPORT_DEGREES;
    return round((cone + (degrees - cone) * flatness) * 10) / 10;
}

static void convert_spread(gd_conversion *job) {
    fv_start_def *start = &job->emitter.start;
    double degrees = fmin(fabs(gd_number(job->process, "spread", 45)), 180);
    double flatness = gd_share(job->process, "flatness", 0);
    if (job->emitter.planar || degrees == 0) {
        start->spread = import_constant(degrees);
        return;
    }
    start->spread = import_constant(match_spread(job, degrees, flatness));
    start->flatness = import_tidy(flatness);
    // A fan that points straight up opens along z in Godot. Ours opens across its lean.
    if (flatness > 0 && start->has_direction && !start->direction.x && !start->direction.z) {
        start->direction.x = 0.001;
    }
}

// How much the node's scale lengthens the velocities that the spread allows.
static double speed_factor(gd_conversion *job, fv_vec3 direction) {
    const fv_matrix *place = &job->place;
    double lengths[] = {fv_length(place->x), fv_length(place->y),
                        fv_length(job->emitter.planar ? place->x : place->z)};
    double least = fmin(lengths[0], fmin(lengths[1], lengths[2]));
    double most = fmax(lengths[0], fmax(lengths[1], lengths[2]));
    double spread = job->emitter.start.spread.min.constant;
    double along = fv_length(placement_map_vector(place, direction));
    if (least > 0.95 * most || spread == 0) {
        return along;
    }
    builder_note(job->builder, "scale: it differs between the axes; speeds take the average");
    double share = fmin(spread / 90, 1);
    return along * (1 - share) + share * (least + most) / 2;
}

void gd_convert_heading(gd_conversion *job) {
    fv_start_def *start = &job->emitter.start;
    const fv_shape_def *shape = &job->emitter.shape;
    fv_vec3 direction = gd_read_direction(job);
    fv_start_def at_rest = *start;
    start->direction = gd_map_direction(job, direction);
    start->has_direction = shape->normal_count == 0;
    convert_spread(job);
    gd_span speed = gd_read_span(job, "initial_velocity", 0);
    if (speed.low == 0 && speed.high == 0) {
        *start = at_rest;
    } else {
        double scale = speed_factor(job, direction) * job->pace;
        start->speed = import_range(speed.low * scale, speed.high * scale);
    }
    start->inherit_velocity = import_constant(gd_number(job->process, "inherit_velocity_ratio", 0));
    bool heads_up = shape->type == FV_SHAPE_POINT && start->direction.y == 1 && !start->flatness;
    bool heads_anywhere = import_is_constant(start->spread, 180) && !start->flatness;
    start->has_direction = start->has_direction && !heads_up && !heads_anywhere;
}
