#include "system.h"

#define DAMPEN_RATE 30 // Dampen is the share that is lost in a thirtieth of a second.
#define MOST_FREQUENCY 10000
#define LEAST_MODIFIER 0.01
#define INHERIT_CURRENT 1

static const char *const axis_keys[] = {"x", "y", "z"};
static const fv_vec3 unity_axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};

typedef struct moving {
    unity_system *system;
    import_builder *builder;
    fv_number modifier; ///< The Speed Modifier, which multiplies all that moves particles.
    double speed;       ///< Our units of speed in one of Unity's.
} moving;

// The modules together cannot make as many forces as an emitter holds.
static fv_force_def *add_force(moving *job, fv_force_type type) {
    fv_force_def *force = &job->system->forces[job->system->emitter.force_count++];
    *force = fv_default_force_def(type);
    return force;
}

static fv_number read_modified(moving *job, const unity_node *module, const char *path,
                               double scale) {
    fv_number modifier = job->modifier;
    // Each force picks for itself, so a range would not be the particle's own.
    if (modifier.is_range && import_is_steady(modifier)) {
        modifier = import_constant(unity_mean(modifier));
    }
    return unity_product(job->builder, unity_read(job->system, module, path, 0, scale), modifier);
}

static bool is_fixed(fv_number number) {
    return !number.is_range && import_is_steady(number);
}

static fv_vec3 find_axis(const moving *job, int axis, bool is_world) {
    return is_world ? unity_axes[axis] : placement_map_vector(&job->system->turn, unity_axes[axis]);
}

static void add_push(moving *job, fv_vec3 vector, fv_number strength, fv_push as, bool is_world) {
    if (is_fixed(strength)) {
        vector = fv_scale(vector, strength.min.constant);
        strength = fv_number_constant(1);
    }
    vector = import_vector(vector);
    if (fv_length(vector) > 0) {
        fv_force_def *force = add_force(job, FV_FORCE_ACCELERATION);
        force->vector = vector;
        force->strength = strength;
        force->as = as;
        force->axes = is_world ? FV_AXES_ROOT : FV_AXES_EMITTER;
    }
}

// The axes that are constant become one force.
static void add_pushes(moving *job, const unity_node *module, double scale, fv_push as) {
    bool is_world = unity_flag(module, "inWorldSpace");
    fv_vec3 steady = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        fv_number strength = read_modified(job, module, axis_keys[axis], scale);
        if (is_fixed(strength) || unity_flag(module, "randomizePerFrame")) {
            steady = fv_add(steady, fv_scale(find_axis(job, axis, is_world), unity_mean(strength)));
        } else {
            add_push(job, find_axis(job, axis, is_world), strength, as, is_world);
        }
    }
    add_push(job, steady, fv_number_constant(1), as, is_world);
}

// A Transform's scale leaves gravity alone.
static void convert_gravity(moving *job) {
    unity_system *system = job->system;
    const unity_node *module = unity_get(system->settings, "InitialModule");
    fv_vec3 gravity = system->world->project->gravity[unity_flag(module, "gravitySource")];
    add_push(job, unity_flip(gravity),
             read_modified(job, module, "gravityModifier", system->pace * system->pace),
             FV_PUSH_ACCELERATION, true);
    if (!import_is_steady(unity_read(system, module, "gravityModifier", 0, 1))) {
        builder_note(job->builder, "Gravity Modifier: its curve runs over each particle's life, "
                                   "and not over the system's duration");
    }
}

static fv_vec3 find_orbit_center(moving *job, const unity_node *module) {
    static const char *const keys[] = {"orbitalOffsetX", "orbitalOffsetY", "orbitalOffsetZ"};
    fv_vec3 center = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        fv_number offset = unity_read(job->system, module, keys[axis], 0, 1);
        center = fv_add(center, fv_scale(unity_axes[axis], unity_mean(offset)));
        if (!is_fixed(offset)) {
            builder_note(job->builder,
                         "Velocity over Lifetime, Offset: it varies; its average is taken");
        }
    }
    return import_vector(fv_matrix_map_point(&job->system->frame, center));
}

static void add_orbit(moving *job, fv_vec3 axis, fv_number speed, fv_vec3 center) {
    if (unity_peak(speed) > 0) {
        fv_force_def *force = add_force(job, FV_FORCE_ORBIT);
        force->speed = speed;
        force->axis = import_vector(axis);
        force->has_axis = force->axis.y != 1;
        force->axes = FV_AXES_EMITTER;
        force->center = center;
        force->turns_velocity = false;
    }
}

static void convert_velocity(moving *job, const unity_node *module) {
    static const char *const keys[] = {"orbitalX", "orbitalY", "orbitalZ"};
    add_pushes(job, module, job->speed, FV_PUSH_VELOCITY);
    fv_vec3 center = find_orbit_center(job, module);
    fv_vec3 steady = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        // In a mirror, things turn the other way.
        fv_number speed =
            read_modified(job, module, keys[axis], -IMPORT_DEGREES * job->system->pace);
        if (is_fixed(speed)) {
            steady = fv_add(steady, fv_scale(find_axis(job, axis, false), speed.min.constant));
        } else {
            add_orbit(job, find_axis(job, axis, false), speed, center);
        }
    }
    add_orbit(job, placement_unit(steady, unity_axes[1]), import_constant(fv_length(steady)),
              center);

    fv_number radial = read_modified(job, module, "radial", job->speed);
    if (unity_peak(radial) > 0) {
        fv_force_def *force = add_force(job, FV_FORCE_RADIAL);
        force->strength = radial;
        force->as = FV_PUSH_VELOCITY;
        force->center = center;
    }
}

// How fast the modifier's logarithm falls, over a whole life.
static double find_fall(const void *user, double time) {
    const fv_number *modifier = user;
    const double half = 0.01;
    double least = LEAST_MODIFIER * unity_peak(*modifier) + 1e-9;
    double early = fmax(time - half, 0);
    double late = fmin(time + half, 1);
    return log(fmax(unity_value_at(*modifier, early), least) /
               fmax(unity_value_at(*modifier, late), least)) /
           (late - early);
}

// Multiplying a velocity by a falling curve is the same as a drag.
static void convert_modifier(moving *job) {
    if (import_is_steady(job->modifier)) {
        return;
    }
    fv_curve fall = import_fit(job->builder, find_fall, &job->modifier);
    fv_number rate = {.min = import_clamped_curve(job->builder, fall, 0, FV_MAX_NUMBER)};
    double lifetime = fmax(unity_mean(job->system->emitter.start.lifetime), 1e-3);
    if (unity_peak(rate) > 0) {
        add_force(job, FV_FORCE_DRAG)->rate = import_scaled(job->builder, rate, 1 / lifetime, 0);
    }
    if (unity_mean(rate) - unity_mean((fv_number){.min = fall}) > 0.05) {
        unity_note_not_simulated(job->system, "Speed Modifier",
                                 "where its curve rises, particles do not regain their own speed");
    } else {
        builder_note(job->builder,
                     "Speed Modifier: taken as a drag, which is exact for the average lifetime");
    }
}

static void add_limit(moving *job, const unity_node *module, const char *key, double ease,
                      int axis) {
    fv_number most =
        import_clamped(job->builder, read_modified(job, module, key, job->speed), 0, FV_MAX_NUMBER);
    if (axis < 0 && ease > 0 && unity_peak(most) == 0) {
        add_force(job, FV_FORCE_DRAG)->rate = import_constant(1 / ease);
        return;
    }
    fv_force_def *force = add_force(job, FV_FORCE_LIMIT);
    force->max_speed = most;
    force->ease = import_tidy(fmin(ease, FV_MAX_SECONDS));
    if (axis >= 0) {
        bool is_world = unity_flag(module, "inWorldSpace");
        force->has_axis = true;
        force->axis = import_vector(find_axis(job, axis, is_world));
        force->axes = is_world ? FV_AXES_ROOT : FV_AXES_EMITTER;
    }
}

static void convert_drag(moving *job, const unity_node *module) {
    unity_system *system = job->system;
    bool by_size = unity_flag(module, "multiplyDragByParticleSize");
    bool by_speed = unity_flag(module, "multiplyDragByParticleVelocity");
    double scale = by_speed ? 1 / system->length : job->speed * system->pace;
    double size = unity_mean(unity_read(system, system->settings, "InitialModule.startSize", 1, 1));
    bool has_own_size = by_size && by_speed && system->emitter.start.size.is_range;
    if (by_size) {
        scale *= has_own_size ? pow(system->size_factor, -2) : IMPORT_PI / 4 * size * size;
    }
    fv_number drag = import_clamped(job->builder, unity_read(system, module, "drag", 0, scale), 0,
                                    FV_MAX_NUMBER);
    if (unity_peak(drag) > 0) {
        fv_force_def *force =
            add_force(job, by_speed ? FV_FORCE_QUADRATIC_DRAG : FV_FORCE_FRICTION);
        *(by_speed ? &force->rate : &force->strength) = drag;
        force->by_size = has_own_size;
        if (by_size && (unity_module(system, "SizeModule") ||
                        (!by_speed && system->emitter.start.size.is_range))) {
            builder_note(job->builder, "Drag, Multiply by Size: %s start size is taken",
                         has_own_size ? "the" : "the average");
        }
    }
}

static void convert_limit(moving *job, const unity_node *module) {
    double dampen = unity_number(module, "dampen", 0);
    double ease = dampen >= 1 ? 0 : -1 / (DAMPEN_RATE * job->system->pace * log(1 - dampen));
    if (dampen > 1e-6 && unity_flag(module, "separateAxis")) {
        for (int axis = 0; axis < 3; axis++) {
            add_limit(job, module, axis_keys[axis], ease, axis);
        }
    } else if (dampen > 1e-6) {
        add_limit(job, module, "magnitude", ease, -1);
    }
    convert_drag(job, module);
}

// The strongest axis gives the curve, and the others are shares of it.
static fv_number read_noise_strength(moving *job, const unity_node *module, fv_vec3 *weights) {
    static const char *const keys[] = {"strength", "strengthY", "strengthZ"};
    fv_number strongest = read_modified(job, module, keys[0], job->speed);
    fv_vec3 sum = {0, 0, 0};
    for (int axis = 0; unity_flag(module, "separateAxes") && axis < 3; axis++) {
        fv_number strength = read_modified(job, module, keys[axis], job->speed);
        strongest = unity_peak(strength) > unity_peak(strongest) ? strength : strongest;
        fv_vec3 way = find_axis(job, axis, job->system->emitter.space.type != FV_SPACE_LOCAL);
        sum = fv_add(sum, fv_scale((fv_vec3){way.x * way.x, way.y * way.y, way.z * way.z},
                                   unity_peak(strength)));
    }
    if (fv_length(sum) > 0) {
        *weights = import_vector(fv_scale(sum, 1 / unity_peak(strongest)));
    }
    return strongest;
}

static void convert_noise(moving *job, const unity_node *module) {
    unity_system *system = job->system;
    fv_force_def force = fv_default_force_def(FV_FORCE_TURBULENCE);
    double frequency = fmax(unity_number(module, "frequency", 0.5), 1e-4);
    // A curl grows with the frequency, unless Damping takes that out.
    fv_number amount = unity_read(system, module, "positionAmount", 1,
                                  unity_flag(module, "damping") ? 1 : frequency);
    force.strength =
        unity_product(job->builder, read_noise_strength(job, module, &force.weights), amount);
    force.as = FV_PUSH_VELOCITY;
    force.frequency = import_tidy(fmin(frequency / system->length, MOST_FREQUENCY));
    force.octaves = (int)import_clamp(unity_number(module, "octaves", 1), 1, FV_MAX_OCTAVES);
    if (force.octaves > 1) {
        force.roughness =
            import_tidy(import_clamp(unity_number(module, "octaveMultiplier", 0.5), 0, 1));
        force.lacunarity = import_tidy(import_clamp(unity_number(module, "octaveScale", 2), 1, 8));
    }
    force.scroll.z = import_tidy(
        unity_mean(unity_read(system, module, "scrollSpeed", 0, job->speed / frequency)));
    if (unity_peak(force.strength) > 0) {
        *add_force(job, FV_FORCE_TURBULENCE) = force;
    }
    if (unity_flag(module, "remapEnabled")) {
        unity_note_not_simulated(system, "Noise, Remap", "the noise is used as it is");
    }
    static const char *const looks[][2] = {{"rotationAmount", "Rotation"}, {"sizeAmount", "Size"}};
    for (int i = 0; i < 2; i++) {
        if (unity_peak(unity_read(system, module, looks[i][0], 0, 1)) > 0) {
            builder_note(job->builder, "Noise, %s Amount: skipped; noise only moves particles here",
                         looks[i][1]);
        }
    }
}

// A child inherits from its parent's particles instead, by its sub emitter.
static void convert_inheritance(moving *job, const unity_node *module) {
    unity_system *system = job->system;
    fv_number share = unity_read(system, module, "m_Curve", 0, 1);
    bool is_current = unity_int(module, "m_Mode", 0) == INHERIT_CURRENT;
    if (system->is_child && unity_peak(share) > 0 && (is_current || !import_is_steady(share))) {
        builder_note(job->builder, "Inherit Velocity: its average is taken, once, at birth");
    }
    if (system->is_child || system->emitter.space.type == FV_SPACE_LOCAL ||
        unity_peak(share) == 0) {
        return;
    }
    if (is_current) {
        add_force(job, FV_FORCE_FOLLOW)->strength = share;
        return;
    }
    system->emitter.start.inherit_velocity =
        import_is_steady(share) ? share : import_constant(unity_mean(share));
    if (!import_is_steady(share)) {
        builder_note(job->builder, "Inherit Velocity: it varies over life; its average is taken");
    }
}

static void convert_external(unity_system *system, const unity_node *module) {
    if (!module) {
        return;
    }
    const char *key = unity_get(module, "multiplierCurve") ? "multiplierCurve" : "multiplier";
    system->emitter.field_response =
        import_clamped(system->builder, unity_read(system, module, key, 1, 1), 0, FV_MAX_NUMBER);
    // A mask of all layers is held to FV_MAX_NUMBER as it is read.
    if (unity_flag(module, "influenceFilter") ||
        unity_number(module, "influenceMask.m_Bits", FV_MAX_NUMBER) < FV_MAX_NUMBER) {
        builder_note(system->builder,
                     "External Forces, Influence Filter: skipped; set a field_mask");
    }
}

void unity_convert_motion(unity_system *system) {
    import_builder *builder = system->builder;
    const unity_node *velocity = unity_module(system, "VelocityModule");
    moving job = {system, builder, unity_read(system, velocity, "speedModifier", 1, 1),
                  system->length * system->pace};
    fv_number at_birth = import_is_steady(job.modifier)
                             ? job.modifier
                             : import_constant(unity_value_at(job.modifier, 0));
    system->emitter.forces = system->forces;
    system->emitter.start.speed = unity_product(
        builder, unity_read(system, system->settings, "InitialModule.startSpeed", 5, job.speed),
        at_birth);

    convert_gravity(&job);
    convert_velocity(&job, velocity);
    convert_modifier(&job);
    const unity_node *force = unity_module(system, "ForceModule");
    add_pushes(&job, force, job.speed * system->pace, FV_PUSH_ACCELERATION);
    if (unity_flag(force, "randomizePerFrame")) {
        builder_note(builder, "Force over Lifetime, Randomize: the average of its picks is taken");
    }
    convert_limit(&job, unity_module(system, "ClampVelocityModule"));
    convert_noise(&job, unity_module(system, "NoiseModule"));
    convert_inheritance(&job, unity_module(system, "InheritVelocityModule"));
    convert_external(system, unity_module(system, "ExternalForcesModule"));
}
