#include "system.h"

/// One of a particle's three angles.
typedef struct angle {
    const char *start_key;
    const char *spin_key;
    fv_number *rotation;
    fv_number *spin;
    double degrees; ///< Ours, in one of Unity's radians.
} angle;

// The spins share one curve, so the first that has one sets it.
static void convert_spin(unity_system *system, const angle *turn, const unity_node *module,
                         bool by_speed, bool is_alone) {
    fv_emitter_def *emitter = &system->emitter;
    fv_number spin = unity_read(system, module, turn->spin_key, 0, turn->degrees * system->pace);
    if (unity_peak(spin) == 0) {
        return;
    }
    if (!import_is_steady(spin) && is_alone) {
        double peak = import_tidy(unity_peak(spin));
        *turn->spin = import_constant(peak);
        spin = import_scaled(system->builder, spin, 1 / peak, 0);
        emitter->spin = by_speed ? unity_over_speed(system->builder, spin,
                                                    unity_speed_range(system, module, "range"))
                                 : spin;
        return;
    }
    if (!import_is_steady(spin)) {
        builder_note(system->builder,
                     "Rotation %s: with several spins, each curve's average is taken",
                     by_speed ? "by Speed" : "over Lifetime");
        spin = import_range(unity_mean((fv_number){.min = spin.min}),
                            unity_mean((fv_number){.min = import_upper(spin)}));
    }
    *turn->spin = import_scaled(system->builder, spin, 1, unity_mean(*turn->spin));
}

static bool turns_about(const unity_node *module, int axis, int axis_count) {
    return module && (axis == 0 || (axis_count == 3 && unity_flag(module, "separateAxes")));
}

static void convert_spins(unity_system *system, const angle *turns, int axis_count) {
    const unity_node *modules[] = {unity_module(system, "RotationModule"),
                                   unity_module(system, "RotationBySpeedModule")};
    int spins = 0;
    for (int i = 0; i < 2 * axis_count; i++) {
        spins += turns_about(modules[i % 2], i / 2, axis_count) &&
                 unity_peak(unity_read(system, modules[i % 2], turns[i / 2].spin_key, 0, 1)) > 0;
    }
    for (int i = 0; i < 2 * axis_count; i++) {
        if (turns_about(modules[i % 2], i / 2, axis_count)) {
            convert_spin(system, &turns[i / 2], modules[i % 2], i % 2 == 1, spins == 1);
        }
    }
}

// With one angle and a shape, Unity turns each mesh about an axis of its own across the system's z.
static void tumble_meshes(unity_system *system) {
    fv_start_def *start = &system->emitter.start;
    if (unity_peak(start->rotation) + unity_peak(start->spin) == 0) {
        return;
    }
    start->rotation_y = start->rotation;
    start->spin_y = start->spin;
    if (start->rotation.is_range || unity_peak(start->spin) > 0) {
        start->rotation_x = start->rotation;
        start->spin_x = import_scaled(system->builder, start->spin, 0.5, 0);
    }
    start->rotation = start->spin = fv_number_constant(0);
    builder_note(
        system->builder,
        "Start Rotation: meshes turn about x and y, where Unity gives each an axis of its own");
}

void unity_convert_rotations(unity_system *system) {
    fv_emitter_def *emitter = &system->emitter;
    fv_start_def *start = &emitter->start;
    fv_render_type type = emitter->render.type;
    const unity_node *initial = unity_get(system->settings, "InitialModule");
    // Billboards turn clockwise, and meshes as Transforms do. The mirror reverses x and y.
    double degrees = type == FV_RENDER_MESH ? IMPORT_DEGREES : -IMPORT_DEGREES;
    const angle turns[] = {
        {"startRotation", "curve", &start->rotation, &start->spin, degrees},
        {"startRotationX", "x", &start->rotation_x, &start->spin_x, -degrees},
        {"startRotationY", "y", &start->rotation_y, &start->spin_y, -degrees},
    };
    int axis_count = type == FV_RENDER_MESH || type == FV_RENDER_FREE ? 3 : 1;
    bool has_axes = unity_flag(initial, "rotation3D");
    for (int axis = 0; axis < (has_axes ? axis_count : 1); axis++) {
        *turns[axis].rotation =
            unity_read(system, initial, turns[axis].start_key, 0, turns[axis].degrees);
    }
    convert_spins(system, turns, axis_count);
    start->flip =
        import_tidy(import_clamp(unity_number(initial, "randomizeRotationDirection", 0), 0, 1));
    if (type == FV_RENDER_MESH && !has_axes && unity_module(system, "ShapeModule") &&
        !unity_flag(unity_module(system, "RotationModule"), "separateAxes")) {
        tumble_meshes(system);
    }
    double tilts = unity_peak(start->rotation_x) + unity_peak(start->rotation_y) +
                   unity_peak(start->spin_x) + unity_peak(start->spin_y);
    emitter->render.rotation_order = tilts > 0 ? FV_ROTATE_ZXY : FV_ROTATE_XYZ;
}
