// Godot saves only what differs from the default. So a setting that no part of the conversion has
// read is one that is in use and would be lost, unless it is listed here.
#include "conversion.h"

#include <string.h>

// The starts of the names of settings that need no note.
static const char *const harmless[] = {
    // They concern the editor, the scene or the engine's own work.
    "__meta__", "_", "editor_", "metadata/", "resource_", "unique_name_in_owner", "process_mode",
    "process_priority", "pause_mode", "physics_interpolation", "visibility_", "extra_cull_margin",
    "custom_aabb", "layers", "light_mask", "cast_shadow", "gi_", "lod_", "use_in_baked_light",
    "ignore_occlusion", "fixed_fps", "fract_delta", "interpolate", "seed", "use_fixed_seed",
    "y_sort_enabled", "show_behind_parent", "visible", "material_override", "draw_pass_",
    // They are read where the switch or the shape that they belong to is on.
    "emission_box", "emission_rect", "emission_sphere", "emission_ring", "emission_point",
    "emission_normal", "emission_color", "turbulence_", "collision_", "sub_emitter",
    "trail_lifetime", "trail_section", "scale_curve", "split_scale", "scale_over_velocity",
    "directional_velocity", "velocity_pivot", "flag_rotate_y", "particle_flag_rotate_y",
    "proximity_fade_", "distance_fade_", "attractor_interaction", "alpha_scissor",
    "params_alpha_scissor",
    // They refine the lighting, which is the game's own, or the depth test.
    "metallic", "roughness", "specular_", "diffuse_mode", "params_diffuse", "params_specular",
    "disable_", "flags_do_not", "flags_disable", "emission_operator", "emission_on_uv2",
    "light_mode", "cull_mode", "params_cull_mode", "depth_draw_mode", "params_depth_draw",
    "use_particle_trails", "alpha_antialiasing", "grow_amount", "stencil_"};

// Settings of the node that concern how it is drawn, and not what is simulated.
static const char *const of_look[] = {
    "normal_map", "transparency",         "sorting_",        "clip_",
    "texture_",   "instance_shader",      "transform_align", "draw_skin",
    "trail_",     "use_rotation",         "rotation_",       "use_scale_3d",
    "scale_3d",   "particle_flag_inherit"};

static bool is_listed(const char *key, const char *const *starts, int count) {
    for (int i = 0; i < count; i++) {
        if (gd_starts_with(key, starts[i])) {
            return true;
        }
    }
    return false;
}

// A project that was converted carelessly keeps such lines.
static bool is_from_other_version(const gd_conversion *job, const char *key) {
    static const char *const old_names[] = {"initial_velocity",
                                            "angular_velocity",
                                            "orbit_velocity",
                                            "linear_accel",
                                            "radial_accel",
                                            "tangential_accel",
                                            "damping",
                                            "angle",
                                            "scale",
                                            "hue_variation",
                                            "anim_",
                                            "flag_"};
    const char *end = strrchr(key, '_');
    bool is_new = end && (strcmp(end, "_min") == 0 || strcmp(end, "_max") == 0);
    return job->is_godot_3 == is_new && !strstr(key, "_3d") &&
           is_listed(key, old_names, COUNT_OF(old_names));
}

// Godot 3.0 saves defaults too.
static bool is_old_default(const gd_value *value) {
    static const char *const defaults[][2] = {{"render_priority", "0"},
                                              {"params_line_width", "1.0"},
                                              {"params_point_size", "1.0"},
                                              {"uv1_scale", "Vector3( 1, 1, 1 )"},
                                              {"uv2_scale", "Vector3( 1, 1, 1 )"},
                                              {"uv1_offset", "Vector3( 0, 0, 0 )"},
                                              {"uv2_offset", "Vector3( 0, 0, 0 )"},
                                              {"uv1_triplanar_sharpness", "1.0"},
                                              {"uv2_triplanar_sharpness", "1.0"}};
    bool is_default = gd_is_word(value, "false");
    for (int i = 0; i < COUNT_OF(defaults); i++) {
        is_default |= strcmp(value->key, defaults[i][0]) == 0 && gd_is_word(value, defaults[i][1]);
    }
    return is_default && value->file->is_godot_3;
}

void gd_note_unread(const gd_conversion *job, const gd_object *object, const char *outcome) {
    bool has_script = gd_get(object, "script") != NULL;
    if (has_script) {
        builder_note(job->builder, "script: skipped, with any variables of its own");
    }
    for (; object; object = object->base) {
        for (int i = 0; i < object->count; i++) {
            const gd_value *value = &object->values[i];
            const char *key = value->key;
            if (value->is_read || gd_is_word(value, "null") || is_old_default(value) ||
                is_listed(key, harmless, COUNT_OF(harmless))) {
                continue;
            }
            bool is_look = has_script || is_listed(key, of_look, COUNT_OF(of_look));
            if (is_from_other_version(job, key)) {
                builder_note(job->builder, "%.100s: left out, as Godot %d ignores it", key,
                             job->is_godot_3 ? 3 : 4);
            } else {
                builder_note(job->builder, "%.100s: %s; there is no such setting here", key,
                             is_look ? "skipped" : outcome);
            }
        }
    }
}
