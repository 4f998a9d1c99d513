#include "system.h"

#define LEAST_PACE 1e-3

enum {
    SCALING_HIERARCHY,
    SCALING_LOCAL,
    SCALING_SHAPE
};

const unity_node *unity_module(const unity_system *system, const char *name) {
    const unity_node *module = unity_get(system->settings, name);
    return unity_flag(module, "enabled") ? module : NULL;
}

fv_number unity_read(const unity_system *system, const unity_node *module, const char *path,
                     double fallback, double scale) {
    fv_number number = unity_value(system->builder, unity_get(module, path), fallback);
    return unity_times(system->builder, number, scale);
}

fv_vec3 unity_speed_range(const unity_system *system, const unity_node *module, const char *path) {
    return fv_scale(unity_vector(module, path, 0), system->length * system->pace);
}

void unity_note_not_simulated(const unity_system *system, const char *setting, const char *reason) {
    builder_note(system->builder, "%s: not simulated; %s", setting, reason);
}

static bool is_even(fv_vec3 scale) {
    return fabs(scale.x - scale.y) + fabs(scale.y - scale.z) <= 0.02 * scale.x;
}

static void find_scale(unity_system *system, int mode) {
    const fv_matrix *frame = &system->frame;
    fv_vec3 scale = {fv_length(frame->x), fv_length(frame->y), fv_length(frame->z)};
    if (fmax(scale.x, fmax(scale.y, scale.z)) < 1e-9) {
        builder_note(system->builder,
                     "Scale: it is 0, as if something were to grow it; taken as 1");
        system->frame = system->turn;
        system->frame.position = fv_subtract(system->pose.matrix.position, system->origin);
    }
    bool keeps_size = mode == SCALING_SHAPE || fv_length(scale) < 1e-9;
    system->scale = keeps_size ? (fv_vec3){1, 1, 1} : scale;
    // The middle one, since a scale often flattens or stretches one axis alone.
    scale = system->scale;
    system->length = fmax(fmin(scale.x, scale.y), fmin(fmax(scale.x, scale.y), scale.z));
    system->length = fmax(system->length, 1e-6);
    if (!is_even(scale)) {
        builder_note(system->builder,
                     "Scale: it is uneven; shapes and sizes take it, and speeds take %.3g",
                     system->length);
    }
}

void unity_place_system(unity_system *system) {
    const unity_pose *pose = &system->pose;
    int mode = unity_int(system->settings, "scalingMode", SCALING_SHAPE);
    system->turn = pose->turn;
    system->frame =
        mode == SCALING_LOCAL ? unity_scaled(pose->turn, pose->own_scale) : pose->matrix;
    if (system->is_aimed) {
        const fv_matrix *frame = &system->frame;
        system->turn = unity_euler((fv_vec3){-90, 0, 0});
        system->frame = unity_scaled(
            system->turn, (fv_vec3){fv_length(frame->x), fv_length(frame->y), fv_length(frame->z)});
    }
    system->frame.position = fv_subtract(pose->matrix.position, system->origin);
    find_scale(system, mode);
    if (system->is_child) {
        system->frame.position = (fv_vec3){0, 0, 0};
    }
    if (pose->is_cut_off) {
        builder_note(system->builder, "Transform: those above it are skipped; they are in a model, "
                                      "or in a file that is missing");
    }

    system->pace = unity_number(system->settings, "simulationSpeed",
                                unity_number(system->settings, "speed", 1));
    if (system->pace < LEAST_PACE) {
        builder_note(system->builder, "Simulation Speed: it stands still; taken as 1");
        system->pace = 1;
    }
}
