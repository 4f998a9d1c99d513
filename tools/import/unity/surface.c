// Gives an emitter what its material says.
#include "system.h"

#include <string.h>

#define USUAL_CUTOFF 0.5

static fv_region_def treat_region(fv_region_def region, const unity_treatment *treatment) {
    if (treatment->quarter_turns > 0) {
        region =
            (fv_region_def){1 - region.y - region.height, region.x, region.height, region.width};
    } else if (treatment->quarter_turns < 0) {
        region =
            (fv_region_def){region.y, 1 - region.x - region.width, region.height, region.width};
    }
    region.x = import_tidy(fmax(region.x, 0));
    region.y = import_tidy(fmax(region.y, 0));
    return region;
}

void unity_apply_material(unity_system *system, const unity_material *material,
                          unity_treatment *treatment, fv_emitter_def *emitter) {
    fv_render_def *render = &emitter->render;
    treatment->columns = render->flipbook.columns;
    treatment->rows = render->flipbook.rows;
    if (treatment->columns * treatment->rows > 1 &&
        material->region.width * material->region.height < 1 && treatment->quarter_turns != 0) {
        builder_note(system->builder, "texture: its frames are not turned to lie along the "
                                      "velocity, as they fill only a part of it");
        treatment->quarter_turns = 0;
    }
    treatment->is_opaque = material->is_opaque;
    treatment->needs_alpha = material->is_custom && !material->is_opaque &&
                             material->blend == FV_BLEND_NORMAL && render->type != FV_RENDER_MESH;
    treatment->cutoff = material->is_cut_out
                            ? unity_number(unity_property(material, "_Cutoff"), "", USUAL_CUTOFF)
                            : 0;
    render->blend = material->blend;
    render->texture = material->built_in;
    if (material->texture) {
        unity_texture texture = unity_add_texture(system->world, material->texture, *treatment);
        render->texture = texture.name ? texture.name : material->is_opaque ? NULL : UNITY_STAND_IN;
        render->filter = texture.is_nearest ? FV_FILTER_NEAREST : FV_FILTER_LINEAR;
        if (texture.name) {
            render->region = treat_region(material->region, treatment);
            render->flipbook.blend =
                material->blends_frames && treatment->columns * treatment->rows > 1;
        }
    }
    // A stand-in has no frames, and is not multiplied by its alpha.
    if (!render->texture || render->texture == material->built_in ||
        strcmp(render->texture, UNITY_STAND_IN) == 0) {
        render->flipbook = fv_default_emitter_def().render.flipbook;
        render->blend = render->blend == FV_BLEND_PREMULTIPLIED ? FV_BLEND_NORMAL : render->blend;
    }
    render->lit = material->is_lit;
    render->soft = material->soft;
    render->near_fade = material->near_fade;
    emitter->emission = import_constant(material->emission);
}

unity_shading unity_find_shading(const unity_system *system, const unity_material *material) {
    const unity_node *settings = system->renderer ? system->renderer->settings : NULL;
    return (unity_shading){
        .is_linear = system->world->project->color_space == UNITY_LINEAR &&
                     unity_int(settings, "m_ApplyActiveColorSpace", 0) == 0,
        .drops_rgb = material->ignores_color,
        .drops_alpha = material->ignores_color || material->is_opaque,
        .tint = UNITY_WHITE,
    };
}
