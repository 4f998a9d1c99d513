#include "system.h"

#include <ctype.h>
#include <string.h>

#define STREAM_COUNT 2
#define STREAM_WIDTH 4

enum {
    DATA_VECTOR = 1,
    DATA_COLOR
};

// A size below 0 only mirrors.
static fv_number read_size(const unity_system *system, const unity_node *module, const char *key) {
    fv_number size = unity_read(system, module, key, 1, 1);
    size = unity_mean(size) < 0 ? import_scaled(system->builder, size, -1, 0) : size;
    return unity_clamped(system->builder, size, 0, FV_MAX_NUMBER);
}

// `range` is NULL for a size over life.
static void set_size(unity_system *system, const unity_node *module, bool by_axis,
                     const fv_vec3 *range) {
    static const char *const keys[] = {"curve", "y", "z"};
    fv_emitter_def *emitter = &system->emitter;
    fv_number *axes[] = {by_axis ? &emitter->scale.x : &emitter->size, &emitter->scale.y,
                         &emitter->scale.z};
    int count = !by_axis ? 1 : emitter->render.type == FV_RENDER_MESH ? 3 : 2;
    for (int axis = 0; module && axis < count; axis++) {
        fv_number size =
            read_size(system, module, keys[unity_flag(module, "separateAxes") ? axis : 0]);
        *axes[axis] = range ? unity_over_speed(system->builder, size, *range) : size;
    }
}

// One module takes `size` and the other `scale`.
static void convert_sizes(unity_system *system) {
    const unity_node *by_life = unity_module(system, "SizeModule");
    const unity_node *by_speed = unity_module(system, "SizeBySpeedModule");
    bool life_has_axes = unity_flag(by_life, "separateAxes");
    bool speed_has_axes = unity_flag(by_speed, "separateAxes");
    fv_vec3 range = unity_speed_range(system, by_speed, "range");
    set_size(system, by_life, life_has_axes, NULL);
    set_size(system, by_speed, !life_has_axes && (speed_has_axes || by_life), &range);
    if (life_has_axes && speed_has_axes) {
        builder_note(system->builder, "Size by Speed, Separate Axes: X is taken for all three");
    }
}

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
    if (!unity_is_steady(spin) && is_alone) {
        double peak = import_tidy(unity_peak(spin));
        *turn->spin = import_constant(peak);
        spin = import_scaled(system->builder, spin, 1 / peak, 0);
        emitter->spin = by_speed ? unity_over_speed(system->builder, spin,
                                                    unity_speed_range(system, module, "range"))
                                 : spin;
        return;
    }
    if (!unity_is_steady(spin)) {
        builder_note(system->builder,
                     "Rotation %s: with several spins, each curve's average is taken",
                     by_speed ? "by Speed" : "over Lifetime");
        spin = import_range(unity_mean((fv_number){.min = spin.min}),
                            unity_mean((fv_number){.min = spin.is_range ? spin.max : spin.min}));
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

static void convert_rotations(unity_system *system) {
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
        import_tidy(fmin(fmax(unity_number(initial, "randomizeRotationDirection", 0), 0), 1));
    if (type == FV_RENDER_MESH && !has_axes && unity_module(system, "ShapeModule") &&
        !unity_flag(unity_module(system, "RotationModule"), "separateAxes")) {
        tumble_meshes(system);
    }
    double tilts = unity_peak(start->rotation_x) + unity_peak(start->rotation_y) +
                   unity_peak(start->spin_x) + unity_peak(start->spin_y);
    emitter->render.rotation_order = tilts > 0 ? FV_ROTATE_ZXY : FV_ROTATE_XYZ;
}

static bool is_white(fv_color color) {
    fv_rgba only = color.min.constant;
    return !color.is_range && color.min.gradient.key_count == 0 && only.r == 1 && only.g == 1 &&
           only.b == 1 && only.a == 1;
}

// `color` and `alpha` each follow either life or speed.
static void convert_color_by_speed(unity_system *system, const unity_node *module,
                                   unity_shading shading) {
    import_builder *builder = system->builder;
    fv_emitter_def *emitter = &system->emitter;
    fv_vec3 range = unity_speed_range(system, module, "range");
    fv_number alpha = fv_number_constant(1);
    bool alpha_is_free = import_is_constant(emitter->alpha, 1);
    fv_color color =
        unity_color(builder, unity_get(module, "gradient"), shading, alpha_is_free ? &alpha : NULL);
    if (alpha_is_free) {
        emitter->alpha = unity_over_speed(builder, alpha, range);
    }
    if (is_white(emitter->color)) {
        emitter->color = unity_color_over_speed(builder, color, range);
    } else if (!is_white(color)) {
        builder_note(builder, "Color by Speed: skipped; the colour already follows the lifetime");
    }
}

static void convert_colors(unity_system *system) {
    import_builder *builder = system->builder;
    fv_emitter_def *emitter = &system->emitter;
    unity_shading shading = unity_find_shading(system, &system->material);
    emitter->color =
        unity_color(builder, unity_get(unity_module(system, "ColorModule"), "gradient"), shading,
                    &emitter->alpha);
    if (unity_module(system, "ColorBySpeedModule")) {
        convert_color_by_speed(system, unity_module(system, "ColorBySpeedModule"), shading);
    }
    shading.tint = system->material.tint;
    shading.tint.a = 1;
    emitter->start.color = unity_color(
        builder, unity_get(system->settings, "InitialModule.startColor"), shading, NULL);
    emitter->alpha = import_scaled(builder, emitter->alpha, system->material.tint.a, 0);
}

// "custom1_x", or with the label that the artist gave it, "custom1_Dissolve".
static const char *name_channel(const unity_system *system, int stream, const char *label,
                                const char *usual) {
    char word[48];
    int length = 0;
    for (; *label && length < 40; label++) {
        word[length] = isalnum((unsigned char)*label) ? *label : '_';
        length += word[length] != '_' || (length > 0 && word[length - 1] != '_');
    }
    word[length] = '\0';
    const char *name =
        builder_format(system->builder, "custom%d_%s", stream + 1, length > 0 ? word : usual);
    for (int i = 0; i < system->emitter.data_count; i++) {
        if (strcmp(system->emitter.data[i].name, name) == 0) {
            return builder_format(system->builder, "%s_%d", name, system->emitter.data_count);
        }
    }
    return name;
}

static void convert_stream(unity_system *system, const unity_node *module, int stream,
                           fv_channel_def *data) {
    static const char *const parts[STREAM_WIDTH] = {"X", "Y", "Z", "W"};
    import_builder *builder = system->builder;
    int mode = unity_int(module, builder_format(builder, "mode%d", stream), 0);
    if (mode == DATA_COLOR) {
        const char *label = unity_text(module, builder_format(builder, "colorLabel%d", stream));
        const unity_node *color = unity_get(module, builder_format(builder, "color%d", stream));
        data[system->emitter.data_count] = (fv_channel_def){
            .name = name_channel(system, stream, label, "Color"),
            .is_color = true,
            .color = unity_color(builder, color,
                                 (unity_shading){.is_linear = true, .tint = UNITY_WHITE}, NULL)};
        system->emitter.data_count++;
    }
    int count =
        unity_int(module, builder_format(builder, "vectorComponentCount%d", stream), STREAM_WIDTH);
    for (int i = 0; mode == DATA_VECTOR && i < count && i < STREAM_WIDTH; i++) {
        const char *label =
            unity_text(module, builder_format(builder, "vectorLabel%d_%d", stream, i));
        data[system->emitter.data_count] = (fv_channel_def){
            .name = name_channel(system, stream, label, parts[i]),
            .number = unity_read(system, module, builder_format(builder, "vector%d_%d", stream, i),
                                 0, 1)};
        system->emitter.data_count++;
    }
}

static void convert_data(unity_system *system) {
    const unity_node *module = unity_module(system, "CustomDataModule");
    fv_channel_def *data =
        module ? builder_allocate(system->builder, STREAM_COUNT * STREAM_WIDTH, sizeof *data)
               : NULL;
    system->emitter.data = data;
    for (int stream = 0; data && stream < STREAM_COUNT; stream++) {
        convert_stream(system, module, stream, data);
    }
}

static void convert_lights(unity_system *system) {
    import_builder *builder = system->builder;
    const unity_node *module = unity_module(system, "LightsModule");
    const unity_node *reference = unity_get(module, "light");
    double share = fmin(unity_number(module, "ratio", 0), 1);
    if (unity_file_id(reference) == 0 || share <= 0) {
        return;
    }
    const unity_object *lamp = unity_follow(system->world, system->object, reference);
    const unity_node *settings = lamp ? lamp->settings : NULL;
    fv_rgba color = unity_rgba(unity_get(settings, "m_Color"), UNITY_WHITE);
    if (!lamp) {
        builder_note(builder,
                     "Lights: its Light cannot be found; taken as one of range 10 and intensity 1");
    } else if (!unity_flag(module, "color") || fmin(color.r, fmin(color.g, color.b)) < 1) {
        builder_note(builder, "Lights: each has its particle's colour, and not the Light's");
    }
    fv_light_def *light = &system->emitter.light;
    system->emitter.has_light = true;
    light->share = import_tidy(share);
    light->most = (int)fmin(fmax(unity_number(module, "maxLights", 20), 0), FV_MAX_PARTICLES);
    light->by_size = unity_flag(module, "range");
    double range = unity_number(settings, "m_Range", 10);
    double intensity =
        unity_number(settings, "m_Intensity", 1) / fmax(system->material.emission, 1);
    light->range = unity_clamped(builder, unity_read(system, module, "rangeCurve", 1, range), 0,
                                 FV_MAX_NUMBER);
    light->intensity = unity_clamped(
        builder, unity_read(system, module, "intensityCurve", 1, intensity), 0, FV_MAX_NUMBER);
}

void unity_convert_look(unity_system *system) {
    convert_sizes(system);
    if (system->emitter.render.type != FV_RENDER_STRETCHED) {
        convert_rotations(system);
    }
    convert_colors(system);
    convert_data(system);
    convert_lights(system);
}
