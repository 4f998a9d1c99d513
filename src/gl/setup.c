#include "renderer.h"

static unsigned flags_for(const fv_gl_texture *texture) {
    return (texture->encoding == FV_GL_ENCODING_SRGB ? FV_SHADER_DECODE_TEXTURE : 0) |
           (texture->premultiplied ? 0 : FV_SHADER_STRAIGHT_TEXTURE) |
           (texture->bottom_up ? FV_SHADER_BOTTOM_UP_TEXTURE : 0);
}

static bool find_main_texture(fv_gl_renderer *renderer, fv_gl_setup *setup) {
    const fv_material *material = setup->pipeline.material;
    fv_gl_texture_use use =
        material->blend == FV_BLEND_PREMULTIPLIED ? FV_GL_USE_PREMULTIPLIED : FV_GL_USE_COLOR;
    const fv_gl_texture *texture = fv_gl_find_texture(&renderer->textures, material->texture,
                                                      material->builtin, use, &renderer->error);
    if (!texture) {
        return false;
    }
    bool repeats = material->builtin == FV_TEXTURE_NOISE || material->mesh;
    setup->textures[0] = (fv_gl_sampled){
        texture->id, fv_gl_find_sampler(&renderer->textures, texture, material->filter, repeats)};
    setup->pipeline.flags |= flags_for(texture);
    return true;
}

static bool find_own_texture(fv_gl_renderer *renderer, const fv_material *material,
                             const fv_shader_input *input, fv_gl_sampled *found) {
    const fv_gl_setting *setting = fv_gl_cache_find(&renderer->settings.textures, 0, input->name);
    if (setting && setting->texture != 0) {
        *found = (fv_gl_sampled){setting->texture, 0};
        return true;
    }
    int index = fv_material_find_input(material, input);
    fv_named_texture named = index >= 0 ? material->textures[index] : (fv_named_texture){0};
    const fv_gl_texture *texture = fv_gl_find_texture(
        &renderer->textures, named.texture, named.builtin, FV_GL_USE_DATA, &renderer->error);
    if (!texture) {
        return false;
    }
    // The built-in sprites would show their neighbours.
    bool repeats = named.texture || named.builtin == FV_TEXTURE_NOISE;
    *found = (fv_gl_sampled){
        texture->id, fv_gl_find_sampler(&renderer->textures, texture, material->filter, repeats)};
    return true;
}

static bool find_own_textures(fv_gl_renderer *renderer, fv_gl_setup *setup) {
    const fv_shader_info *info = fv_shader_get_info(setup->pipeline.shader);
    setup->texture_count += info->texture_count;
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        if (input->kind == FV_SHADER_INPUT_TEXTURE &&
            !find_own_texture(renderer, setup->pipeline.material, input,
                              &setup->textures[1 + input->slot])) {
            return false;
        }
    }
    return true;
}

/// Its shader must be the one that the other program has, which may be the last that worked.
static bool find_opaque_program(fv_gl_renderer *renderer, fv_gl_setup *setup) {
    fv_pipeline pipeline = setup->pipeline;
    pipeline.flags |= FV_SHADER_OPAQUE_PART;
    GLuint program = 0;
    bool is_good = fv_gl_find_program(&renderer->shaders, &pipeline, &program, &renderer->error);
    setup->opaque_program = pipeline.shader == setup->pipeline.shader ? program : 0;
    return is_good;
}

bool fv_gl_set_up(fv_gl_renderer *renderer, const fv_material *material, unsigned flags,
                  fv_gl_setup *setup) {
    *setup = (fv_gl_setup){.pipeline = {material, NULL, flags}, .texture_count = 1};
    if (!find_main_texture(renderer, setup)) {
        return false;
    }
    if (material->type == FV_RENDER_MESH) {
        setup->mesh = fv_gl_find_mesh(&renderer->meshes, material, &renderer->error);
        if (!setup->mesh) {
            return false;
        }
    }
    GLuint program = 0;
    bool is_good =
        fv_gl_find_program(&renderer->shaders, &setup->pipeline, &program, &renderer->error);
    if (program == 0 || (setup->pipeline.shader && !find_own_textures(renderer, setup))) {
        return false;
    }
    if (fv_material_writes_depth(material)) {
        is_good &= find_opaque_program(renderer, setup);
    }
    setup->program = program;
    setup->needs = fv_pipeline_needs(&setup->pipeline);
    setup->attribute_count = fv_pipeline_attributes(&setup->pipeline, setup->attributes);
    return is_good;
}
