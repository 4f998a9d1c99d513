#include "system.h"

// `range` is NULL for a size over life.
static void set_size(unity_system *system, const unity_node *module, bool by_axis,
                     const fv_vec3 *range) {
    static const char *const keys[] = {"curve", "y", "z"};
    fv_emitter_def *emitter = &system->emitter;
    fv_number *axes[] = {by_axis ? &emitter->scale.x : &emitter->size, &emitter->scale.y,
                         &emitter->scale.z};
    int count = !by_axis ? 1 : emitter->render.type == FV_RENDER_MESH ? 3 : 2;
    for (int axis = 0; module && axis < count; axis++) {
        const char *key = keys[unity_flag(module, "separateAxes") ? axis : 0];
        fv_number size = unity_absolute(system->builder, unity_read(system, module, key, 1, 1));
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
    light->most = (int)import_clamp(unity_number(module, "maxLights", 20), 0, FV_MAX_PARTICLES);
    light->by_size = unity_flag(module, "range");
    double range = unity_number(settings, "m_Range", 10);
    double intensity =
        unity_number(settings, "m_Intensity", 1) / fmax(system->material.emission, 1);
    light->range = import_clamped(builder, unity_read(system, module, "rangeCurve", 1, range), 0,
                                  FV_MAX_NUMBER);
    light->intensity = import_clamped(
        builder, unity_read(system, module, "intensityCurve", 1, intensity), 0, FV_MAX_NUMBER);
}

void unity_convert_look(unity_system *system) {
    convert_sizes(system);
    if (system->emitter.render.type != FV_RENDER_STRETCHED) {
        unity_convert_rotations(system);
    }
    convert_colors(system);
    unity_convert_data(system);
    convert_lights(system);
}
