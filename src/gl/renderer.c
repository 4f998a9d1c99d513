// The renderer's life.
#include "renderer.h"

static bool check_context(fv_error *error) {
    if (!glGetString(GL_VERSION)) {
        return fv_fail(error, FV_ERROR_GRAPHICS, "no OpenGL context is current");
    }
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 33 : 30)) {
        return fv_fail(error, FV_ERROR_GRAPHICS,
                       "drawing needs OpenGL 3.3 or OpenGL ES 3.0, but the context is %s",
                       (const char *)glGetString(GL_VERSION));
    }
    return true;
}

static bool start(fv_gl_renderer *renderer, const fv_gl_renderer_def *def) {
    *renderer = (fv_gl_renderer){
        .allocator = def->allocator,
        .output = def->output,
        .features = fv_gl_query_features(),
    };
    const fv_allocator *allocator = &renderer->allocator;
    renderer->settings.uniforms = (fv_gl_cache){allocator, sizeof(fv_gl_setting), {0}};
    renderer->settings.textures = renderer->settings.uniforms;
    fv_gl_textures_init(&renderer->textures, def->textures, &renderer->features, allocator);
    fv_gl_meshes_init(&renderer->meshes, def->meshes, allocator);
    fv_gl_shaders_init(&renderer->shaders, def->shaders, allocator);
    fv_gl_decals_init(renderer);
    fv_gl_compute_init(&renderer->compute, allocator);

    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->records.id);
    glGenBuffers(1, &renderer->uniforms.id);
    glGenTextures(1, &renderer->table_texture);
    renderer->plan.table = fv_shader_table_create(allocator);
    return renderer->plan.table != NULL;
}

fv_gl_renderer *fv_gl_renderer_create(const fv_gl_renderer_def *def, fv_error *error) {
    fv_gl_renderer_def settings = def ? *def : (fv_gl_renderer_def){0};
    if ((unsigned)settings.output > FV_GL_ENCODING_SRGB) {
        fv_fail(error, FV_ERROR_INVALID, "output: %d is not an fv_gl_encoding", settings.output);
        return NULL;
    }
    if (!check_context(error)) {
        return NULL;
    }
    fv_gl_renderer *renderer = fv_allocate(&settings.allocator, sizeof *renderer);
    if (!renderer || !start(renderer, &settings)) {
        fv_gl_renderer_destroy(renderer);
        fv_fail(error, FV_ERROR_MEMORY, "out of memory for the renderer");
        return NULL;
    }
    return renderer;
}

void fv_gl_renderer_destroy(fv_gl_renderer *renderer) {
    if (!renderer) {
        return;
    }
    fv_allocator allocator = renderer->allocator;
    fv_gl_cache_sweep(&renderer->settings.uniforms, NULL, NULL);
    fv_gl_cache_sweep(&renderer->settings.textures, NULL, NULL);
    fv_gl_textures_free(&renderer->textures);
    fv_gl_meshes_free(&renderer->meshes);
    fv_gl_shaders_free(&renderer->shaders);
    fv_gl_forget_decals(renderer);
    fv_gl_compute_free(&renderer->compute);
    fv_gl_plan_free(&renderer->plan, &allocator);
    fv_gl_copy_free(&renderer->backdrop);
    fv_gl_copy_free(&renderer->depth);
    glDeleteTextures(1, &renderer->table_texture);
    glDeleteBuffers(1, &renderer->records.id);
    glDeleteBuffers(1, &renderer->uniforms.id);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    fv_release(&allocator, renderer, sizeof *renderer);
}

const fv_error *fv_gl_error(const fv_gl_renderer *renderer) {
    return &renderer->error;
}

bool fv_gl_prepare_effect(fv_gl_renderer *renderer, const fv_effect *effect) {
    fv_gl_target target = fv_gl_query_target(&renderer->features, renderer->output);
    unsigned flags = target.is_encoded ? FV_SHADER_ENCODE_OUTPUT : 0;
    bool is_ready = fv_gl_prepare_compute(renderer, effect);
    for (int i = 0; i < fv_effect_material_count(effect); i++) {
        const fv_material *material = fv_effect_material(effect, i);
        fv_gl_setup setup;
        if (material->type != FV_RENDER_NONE) {
            is_ready &= fv_gl_set_up(renderer, material, flags, &setup);
        }
        if (material->type == FV_RENDER_DECAL) {
            is_ready &= fv_gl_set_up(renderer, material, flags | FV_SHADER_SKINNED, &setup);
        }
    }
    return is_ready;
}

bool fv_gl_load_texture(fv_gl_renderer *renderer, const char *name) {
    if (!name) {
        return fv_fail(&renderer->error, FV_ERROR_INVALID, "the texture's name is NULL");
    }
    return fv_gl_find_texture(&renderer->textures, name, FV_TEXTURE_NONE, FV_GL_USE_COLOR,
                              &renderer->error) != NULL;
}

void fv_gl_forget_texture(fv_gl_renderer *renderer, const char *name) {
    fv_gl_textures_forget(&renderer->textures, name);
}

void fv_gl_forget_mesh(fv_gl_renderer *renderer, const char *name) {
    fv_gl_meshes_forget(&renderer->meshes, name);
}

void fv_gl_forget_shader(fv_gl_renderer *renderer, const char *name) {
    fv_gl_shaders_forget(&renderer->shaders, name);
}
