// The forces of a process material.
#include "conversion.h"

// Godot adds 18% to the speed as it steers, and our noise is on average 8% below its strength.
#define STEERING_GAIN 1.28
#define PIVOT_REACH 0.01 ///< Within this of the pivot, Godot's radial velocity goes any way.

fv_force_def *gd_add_force(gd_conversion *job, fv_force_type type) {
    fv_emitter_def *emitter = &job->emitter;
    if (!job->forces || emitter->force_count == FV_MAX_FORCES) {
        return NULL;
    }
    job->forces[emitter->force_count] = fv_default_force_def(type);
    return &job->forces[emitter->force_count++];
}

// Adds nothing for a strength of 0.
static fv_force_def *add_push(gd_conversion *job, fv_force_type type, fv_number strength) {
    fv_force_def *force = import_is_constant(strength, 0) ? NULL : gd_add_force(job, type);
    if (force) {
        force->strength = strength;
    }
    return force;
}

static fv_axes simulation_axes(const gd_conversion *job) {
    return job->is_local ? FV_AXES_EMITTER : FV_AXES_ROOT;
}

static double acceleration_scale(const gd_conversion *job) {
    return job->unit * job->pace * job->pace;
}

// -1 if what is anticlockwise in Godot's numbers is clockwise in ours, as with y down.
static double handedness(const gd_conversion *job) {
    const fv_matrix *axes = &job->simulation;
    return fv_dot(fv_cross(axes->x, axes->y), axes->z) < 0 ? -1 : 1;
}

static fv_vec3 read_pivot(const gd_conversion *job) {
    fv_vec3 pivot = gd_vector(job->process, "velocity_pivot", (fv_vec3){0});
    return import_vector(fv_matrix_map_point(&job->place, pivot));
}

static void convert_gravity(gd_conversion *job) {
    fv_vec3 gravity = job->gravity;
    gravity.z = job->emitter.planar ? 0 : gravity.z;
    gravity = placement_map_vector(&job->simulation, fv_scale(gravity, job->pace * job->pace));
    gravity = import_vector(gravity);
    fv_force_def *force = fv_length(gravity) > 0 ? gd_add_force(job, FV_FORCE_ACCELERATION) : NULL;
    if (force) {
        force->vector = gravity;
        force->axes = simulation_axes(job);
    }
}

// In 3D it goes around the line of gravity. With none, that is y on the GPU, and nothing on the
// CPU.
static void convert_tangential(gd_conversion *job) {
    bool is_planar = job->emitter.planar;
    double scale = acceleration_scale(job) * handedness(job);
    fv_number strength = gd_parameter(job, "tangential_accel", scale);
    bool has_axis = is_planar || !job->is_cpu || fv_length(job->gravity) > 0;
    fv_force_def *force = has_axis ? add_push(job, FV_FORCE_TANGENTIAL, strength) : NULL;
    if (!force) {
        return;
    }
    force->center = import_vector(job->place.position);
    if (!is_planar) {
        fv_vec3 up = placement_unit(fv_scale(job->gravity, -1), (fv_vec3){0, 1, 0});
        force->axis = import_vector(placement_unit(placement_map_vector(&job->simulation, up), up));
        force->has_axis = force->axis.y != 1;
        force->axes = simulation_axes(job);
    }
}

static fv_force_def *add_orbit(gd_conversion *job, fv_number speed) {
    fv_force_def *force = import_is_constant(speed, 0) ? NULL : gd_add_force(job, FV_FORCE_ORBIT);
    if (force) {
        force->speed = speed;
        force->turns_velocity = false;
        force->center = read_pivot(job);
    }
    return force;
}

// A quantity whose curve has a part for each axis, without which it does nothing.
static fv_number along_axis(gd_conversion *job, const char *name, double fallback, int axis,
                            double scale) {
    gd_span span = gd_read_span(job, name, fallback);
    fv_curve curve = gd_read_curve(gd_parameter_curve(job, name), "xyz"[axis], 0);
    return import_between(import_curve(job->builder, curve, span.low * scale, 0),
                          import_curve(job->builder, curve, span.high * scale, 0));
}

static fv_vec3 unit_axis(const fv_matrix *matrix, int axis) {
    fv_vec3 axes[] = {matrix->x, matrix->y, matrix->z};
    return import_vector(placement_unit(axes[axis], (fv_vec3){0, 1, 0}));
}

static void convert_orbit(gd_conversion *job) {
    double scale = 360 * job->pace * handedness(job);
    fv_number flat_speed = gd_parameter(job, "orbit_velocity", -scale);
    if (job->emitter.planar) {
        add_orbit(job, flat_speed);
        return;
    }
    for (int axis = 0; axis < 3 && !job->is_cpu && !job->is_godot_3; axis++) {
        fv_force_def *force = add_orbit(job, along_axis(job, "orbit_velocity", 0, axis, scale));
        if (force) {
            force->has_axis = true;
            force->axis = unit_axis(&job->place, axis);
            force->axes = FV_AXES_EMITTER;
        }
    }
}

static void convert_velocities(gd_conversion *job) {
    double scale = job->unit * job->pace;
    fv_force_def *force =
        add_push(job, FV_FORCE_RADIAL, gd_parameter(job, "radial_velocity", scale));
    if (force) {
        force->as = FV_PUSH_VELOCITY;
        force->center = read_pivot(job);
        bool starts_on_pivot = job->emitter.shape.type == FV_SHAPE_POINT;
        job->emitter.shape.jitter = import_constant(starts_on_pivot ? PIVOT_REACH * job->unit : 0);
    }
    for (int axis = 0; axis < (job->emitter.planar ? 2 : 3); axis++) {
        fv_number speed = along_axis(job, "directional_velocity", 1, axis, scale);
        if ((force = add_push(job, FV_FORCE_ACCELERATION, speed))) {
            force->as = FV_PUSH_VELOCITY;
            force->vector = unit_axis(&job->simulation, axis);
            force->axes = simulation_axes(job);
        }
    }
    const gd_object *limit = gd_parameter_curve(job, "velocity_limit");
    if (limit && (force = gd_add_force(job, FV_FORCE_LIMIT))) {
        force->max_speed.min = import_curve(job->builder, gd_read_curve(limit, 'x', 1), scale, 0);
        force->max_speed = gd_not_negative(job->builder, force->max_speed);
        builder_note(job->builder, "velocity_limit_curve: speed that is taken away stays away, "
                                   "where Godot gives it back if the limit rises");
    }
}

static void convert_damping(gd_conversion *job) {
    bool is_quadratic = gd_flag(job, "damping_as_friction");
    double scale = is_quadratic ? 0.05 / job->unit : acceleration_scale(job);
    fv_number damping = gd_not_negative(job->builder, gd_parameter(job, "damping", scale));
    fv_force_def *force =
        add_push(job, is_quadratic ? FV_FORCE_QUADRATIC_DRAG : FV_FORCE_FRICTION, damping);
    if (force && is_quadratic) {
        force->rate = damping;
    }
}

// About the most that the other forces give a particle.
static double top_speed(const gd_conversion *job) {
    const fv_number *start = &job->emitter.start.speed;
    double speed = fmax(fabs(start->min.constant), fabs(start->max.constant));
    for (int i = 0; i < job->emitter.force_count; i++) {
        const fv_force_def *force = &job->forces[i];
        const fv_number *strength = &force->strength;
        double push = fabs(import_curve_at(import_upper(*strength), 0.5));
        push *= force->type == FV_FORCE_ACCELERATION ? fv_length(force->vector) : 1;
        bool pushes = force->type <= FV_FORCE_THRUST && force->type != FV_FORCE_ORBIT;
        speed += pushes ? push * (force->as == FV_PUSH_VELOCITY ? 1 : job->mean_life / 2) : 0;
    }
    return speed;
}

// The share of its velocity that a particle trades each second for the noise's.
static double steering_rate(const gd_conversion *job) {
    gd_span influence = gd_read_span(job, "turbulence_influence", 0.1);
    const gd_object *over_life =
        gd_resource(job->process, "turbulence_influence_over_life", "skipped");
    fv_curve curve = gd_read_curve(over_life, 'x', 1);
    double mean = (import_curve_at(curve, 0.25) + import_curve_at(curve, 0.75)) / 2;
    double share = import_clamp(mean * (influence.low + influence.high) / 2, 0, 0.99);
    double fps = gd_number(job->object, "fixed_fps", 30);
    return -log(1 - share) * (fps > 0 ? fps : 60);
}

// Godot's steers without changing the speed. So does a drag, with a push in proportion to speed.
static void convert_turbulence(gd_conversion *job) {
    const gd_object *process = job->process;
    gd_span shift = gd_read_span(job, "turbulence_initial_displacement", 0);
    double reach = fmax(fabs(shift.low), fabs(shift.high)) * job->unit * 0.1 *
                   fabs(gd_number(process, "turbulence_noise_strength", 1));
    job->emitter.shape.jitter = import_constant(job->emitter.shape.jitter.min.constant + reach);

    double speed = top_speed(job);
    double rate = steering_rate(job);
    fv_curve_key keys[] = {{.time = 0, .value = 0},
                           {.time = speed, .value = speed * rate * STEERING_GAIN}};
    fv_number strength = import_scaled(job->builder, fv_number_curve(keys, 2), 1, 0);
    fv_force_def *force = add_push(job, FV_FORCE_TURBULENCE, strength);
    if (!force) {
        return;
    }
    double density =
        4 - 4 * pow(fmax(gd_number(process, "turbulence_noise_scale", 9), 0) / 10, 0.25);
    fv_vec3 drift = gd_vector(process, "turbulence_noise_speed", (fv_vec3){0});
    force->strength.over = "speed";
    force->frequency = import_tidy(fmin(fabs(density) / job->unit, 10000));
    force->scroll = import_vector(placement_map_vector(
        &job->simulation, fv_scale(drift, fabs(density) > 1e-3 ? 1 / density : 0)));
    if ((force = gd_add_force(job, FV_FORCE_DRAG))) {
        force->rate = import_constant(rate);
    }
    builder_note(job->builder, "turbulence: taken as other noise of that size, which steers about "
                               "as hard but does not change with time");
}

void gd_convert_motion(gd_conversion *job) {
    job->emitter.forces = job->forces =
        builder_allocate(job->builder, FV_MAX_FORCES, sizeof *job->forces);
    double scale = acceleration_scale(job);
    convert_gravity(job);
    add_push(job, FV_FORCE_THRUST, gd_parameter(job, "linear_accel", scale));
    fv_force_def *radial = add_push(job, FV_FORCE_RADIAL, gd_parameter(job, "radial_accel", scale));
    if (radial) {
        radial->center = import_vector(job->place.position);
    }
    convert_tangential(job);
    convert_orbit(job);
    if (!job->is_cpu && !job->is_godot_3) {
        convert_velocities(job);
    }
    if (gd_bool(job->process, "turbulence_enabled", false)) {
        convert_turbulence(job);
    }
    convert_damping(job);
    if (gd_number(job->object, "interp_to_end", 0) > 0) {
        builder_note(job->builder, "interp_to_end: not simulated; the game can shorten lifetimes");
    }
}
