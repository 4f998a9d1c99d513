// The materials that draw particles.
#include "conversion.h"

#include <string.h>

#define TEXTURE_FILTER_INHERITED 0
#define DISTANCE_FADE_OFF 0
#define SHADING_UNSHADED 0

enum {
    TRANSPARENCY_OFF,
    TRANSPARENCY_ALPHA,
    TRANSPARENCY_SCISSOR
};

static void convert_blend(gd_conversion *job, unsigned mode) {
    static const fv_blend blends[] = {FV_BLEND_NORMAL, FV_BLEND_ADDITIVE, FV_BLEND_SUBTRACT,
                                      FV_BLEND_MULTIPLY, FV_BLEND_PREMULTIPLIED};
    job->emitter.render.blend = blends[mode < COUNT_OF(blends) ? mode : 0];
}

static void set_frames(gd_conversion *job, int columns, int rows) {
    const char *texture = job->emitter.render.texture;
    if (texture && !gd_starts_with(texture, "builtin:")) {
        job->emitter.render.flipbook.columns = (int)import_clamp(columns, 1, 256);
        job->emitter.render.flipbook.rows = (int)import_clamp(rows, 1, 256);
    }
}

// Godot 3.0 has a sheet's size on the 2D node, and its loop in the process material.
static void read_frames(gd_conversion *job, const gd_object *material, bool is_on) {
    int columns = gd_integer(material, "particles_anim_h_frames", 1);
    int rows = gd_integer(material, "particles_anim_v_frames", 1);
    bool loops = gd_bool(job->process, "anim_loop", false);
    job->surface.loops_frames = gd_bool(material, "particles_anim_loop", false) || loops;
    set_frames(job, gd_integer(job->object, "h_frames", is_on ? columns : 1),
               gd_integer(job->object, "v_frames", is_on ? rows : 1));
}

static bool is_canvas_item(const gd_node *node) {
    return node && !gd_is(node->object, "Node CanvasLayer Viewport SubViewport");
}

// An alpha of 0 waits for the game to fade it in.
static void add_tint(gd_conversion *job, const gd_node *node, const char *key) {
    fv_rgba tint = gd_color(node->object, key);
    if (tint.a <= 0) {
        builder_note(job->builder, "%s: its alpha of 0 in %.100s is taken as 1", key, node->name);
        tint.a = 1;
    }
    job->surface.tint = gd_multiply(job->surface.tint, tint);
}

static void inherit_from_parents(gd_conversion *job) {
    int filter = TEXTURE_FILTER_INHERITED;
    double layer = 0;
    bool is_relative = true;
    add_tint(job, job->node, "self_modulate");
    for (const gd_node *node = job->node; is_canvas_item(node); node = node->parent) {
        add_tint(job, node, "modulate");
        int own_filter = gd_integer(node->object, "texture_filter", TEXTURE_FILTER_INHERITED);
        filter = filter == TEXTURE_FILTER_INHERITED ? own_filter : filter;
        layer += is_relative ? gd_integer(node->object, "z_index", 0) : 0;
        is_relative = gd_bool(node->object, "z_as_relative", true) && is_relative;
    }
    job->emitter.render.layer = (int)import_clamp(layer, -FV_MAX_LAYER, FV_MAX_LAYER);
    bool is_pixel_art = gd_project_has(job->object->file->project, "default_texture_filter=0");
    if (filter == TEXTURE_FILTER_INHERITED ? is_pixel_art : filter % 2 == 1) {
        job->emitter.render.filter = FV_FILTER_NEAREST;
    }
}

void gd_convert_canvas_item(gd_conversion *job) {
    gd_surface *surface = &job->surface;
    surface->billboard = GD_BILLBOARD_PARTICLES;
    const gd_value *texture = gd_get(job->object, "texture");
    surface->size = texture ? gd_convert_texture(job, texture) : surface->size;
    inherit_from_parents(job);

    const gd_node *owner = job->node;
    while (gd_bool(owner->object, "use_parent_material", false) && owner->parent) {
        gd_get(owner->object, "material"); // Godot does not use it either.
        owner = owner->parent;
    }
    const gd_object *material = gd_resource(owner->object, "material", "skipped");
    if (gd_is(material, "ShaderMaterial")) {
        gd_convert_shader(job, material);
        return;
    }
    convert_blend(job, gd_integer(material, "blend_mode", 0));
    read_frames(job, material, gd_bool(material, "particles_animation", false));
    surface->size.x /= job->emitter.render.flipbook.columns;
    surface->size.y /= job->emitter.render.flipbook.rows;
    gd_note_unread(job, material, "skipped");
}

// A property that Godot 4 renamed.
static const gd_value *get_either(const gd_object *material, const char *name, const char *old) {
    const gd_value *old_value = gd_get(material, old);
    const gd_value *value = gd_get(material, name);
    return value ? value : old_value;
}

static void convert_light(gd_conversion *job, const gd_object *material) {
    bool is_unshaded = gd_bool(material, "flags_unshaded", false);
    bool is_lit = gd_integer(material, "shading_mode", 1) != SHADING_UNSHADED && !is_unshaded;
    fv_rgba glow = gd_get(material, "emission") ? gd_color(material, "emission") : (fv_rgba){0};
    double energy =
        gd_as_number(get_either(material, "emission_energy_multiplier", "emission_energy"), 1);
    double brightest = fmax(glow.r, fmax(glow.g, glow.b));
    bool glows = gd_bool(material, "emission_enabled", false) && is_lit && energy * brightest > 0;
    job->emitter.render.lit = is_lit && !glows;
    if (!glows) {
        return;
    }
    // The light on its albedo is taken to be half of full.
    double *tint[] = {&job->surface.tint.r, &job->surface.tint.g, &job->surface.tint.b};
    double added[] = {glow.r, glow.g, glow.b};
    for (int i = 0; i < 3; i++) {
        *tint[i] = fv_linear_to_srgb(fv_srgb_to_linear(fmax(*tint[i], 0)) / 2 +
                                     fv_srgb_to_linear(fmax(added[i], 0)) * energy);
    }
    builder_note(job->builder, "emission: added to the colour, which is then not lit");
}

static void convert_fades(gd_conversion *job, const gd_object *material) {
    fv_render_def *render = &job->emitter.render;
    bool is_old_scissor = gd_bool(material, "params_use_alpha_scissor", false);
    int transparency = (int)gd_as_number(get_either(material, "transparency", "flags_transparent"),
                                         is_old_scissor ? TRANSPARENCY_SCISSOR : TRANSPARENCY_OFF);
    if (transparency == TRANSPARENCY_SCISSOR) {
        builder_note(job->builder, "transparency: alpha scissor is taken as alpha blending");
    }
    if (gd_as_bool(get_either(material, "proximity_fade_enabled", "proximity_fade_enable"),
                   false)) {
        render->soft = import_tidy(fabs(gd_number(material, "proximity_fade_distance", 1)));
    }
    if (gd_integer(material, "distance_fade_mode", DISTANCE_FADE_OFF) != DISTANCE_FADE_OFF) {
        double gone = fmax(gd_number(material, "distance_fade_min_distance", 0), 0);
        double whole = gd_number(material, "distance_fade_max_distance", 10);
        if (whole > gone) {
            render->near_fade = (fv_near_fade_def){import_tidy(gone), import_tidy(whole)};
        } else {
            builder_note(job->builder, "distance_fade_mode: skipped; it fades what is far away");
        }
    }
    job->surface.ignores_alpha =
        transparency == TRANSPARENCY_OFF && render->soft == 0 && render->near_fade.max == 0;
}

static void convert_standard_material(gd_conversion *job, const gd_object *material) {
    gd_surface *surface = &job->surface;
    const gd_value *texture = gd_get(material, "albedo_texture");
    if (texture) {
        gd_convert_texture(job, texture);
    }
    if (gd_integer(material, "texture_filter", 1) % 2 == 0) {
        job->emitter.render.filter = FV_FILTER_NEAREST;
    }
    convert_blend(job,
                  (int)gd_as_number(get_either(material, "blend_mode", "params_blend_mode"), 0));
    unsigned billboard =
        (int)gd_as_number(get_either(material, "billboard_mode", "params_billboard_mode"), 0);
    surface->billboard = billboard <= GD_BILLBOARD_PARTICLES ? billboard : GD_BILLBOARD_NONE;
    bool is_for_particles = surface->billboard == GD_BILLBOARD_PARTICLES;
    const gd_value *keeps =
        get_either(material, "billboard_keep_scale", "params_billboard_keep_scale");
    surface->ignores_scale = surface->billboard != GD_BILLBOARD_NONE && !gd_as_bool(keeps, false) &&
                             !(is_for_particles && gd_is(material, "SpatialMaterial"));
    read_frames(job, material, is_for_particles);

    surface->tint = gd_color(material, "albedo_color");
    surface->ignores_color = !gd_bool(material, "vertex_color_use_as_albedo", false);
    surface->takes_linear = !gd_bool(material, "vertex_color_is_srgb", false);
    convert_light(job, material);
    convert_fades(job, material);
}

void gd_convert_spatial_material(gd_conversion *job, const gd_value *mesh_material) {
    const gd_value *override = gd_get(job->object, "material_override");
    const gd_value *reference = override ? override : mesh_material;
    gd_link link = gd_follow(reference);
    const gd_object *material = link.object;
    int priority = gd_integer(material, "render_priority", 0);
    job->emitter.render.layer = (int)import_clamp(priority, -FV_MAX_LAYER, FV_MAX_LAYER);
    if (link.problem || gd_is(material, "ShaderMaterial")) {
        if (link.problem) {
            builder_note(job->builder, "%s: skipped; %s", reference->key, link.problem);
        }
        gd_convert_shader(job, material);
    } else if (material) {
        convert_standard_material(job, material);
        gd_note_unread(job, material, "skipped");
    } else if (job->emitter.render.type == FV_RENDER_MESH) {
        job->emitter.render.lit = true;
    }
}
