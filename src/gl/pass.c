#include "pass.h"

#define SMALLEST_BUFFER_BYTES 16384

/// With fresh storage, writing never waits for the draws that read the old. The size seldom
/// changes, which lets the driver recycle that storage.
void fv_gl_renew_stream(fv_gl_stream *stream, GLenum target, size_t size) {
    if (size > stream->capacity || size < stream->capacity / 8) {
        stream->capacity = size < SMALLEST_BUFFER_BYTES ? SMALLEST_BUFFER_BYTES : size + size / 4;
    }
    glBindBuffer(target, stream->id);
    glBufferData(target, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
}

static void upload_table(const fv_gl_renderer *renderer) {
    const fv_shader_table *table = renderer->plan.table;
    int width = 64; // A small table takes part of a row, in one of a few sizes.
    while (width < table->texel_count && width < FV_TABLE_WIDTH) {
        width *= 2;
    }
    fv_gl_upload_state host = fv_gl_borrow_for_upload(&renderer->features);
    glBindTexture(GL_TEXTURE_2D, renderer->table_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, (table->texel_count + width - 1) / width, 0,
                 GL_RGBA, GL_FLOAT, table->texels);
    fv_gl_give_back_upload(&renderer->features, &host);
}

static void bind_unfiltered(fv_gl_pass *pass, fv_binding binding, GLuint texture) {
    fv_gl_bind_texture(&pass->host, (int)binding, texture,
                       fv_gl_unfiltered_sampler(&pass->renderer->textures));
}

/// False if there is none.
static bool bind_depth(fv_gl_pass *pass) {
    fv_gl_renderer *renderer = pass->renderer;
    GLuint texture = renderer->settings.depth_texture;
    if (texture == 0 &&
        fv_gl_copy_take(&renderer->depth, &renderer->features, fv_gl_query_depth_format())) {
        texture = renderer->depth.texture;
    }
    bind_unfiltered(pass, FV_BINDING_DEPTH, texture);
    return texture != 0;
}

void fv_gl_pass_begin(fv_gl_pass *pass, fv_gl_renderer *renderer) {
    fv_gl_plan *plan = &renderer->plan;
    *pass = (fv_gl_pass){.renderer = renderer,
                         .host = fv_gl_borrow_for_draw(&renderer->features, plan->target.is_srgb)};
    glDepthFunc(fv_camera_has_reversed_depth(plan->camera) ? GL_GEQUAL : GL_LEQUAL);

    fv_view_uniforms *view = plan->blocks.data;
    view->has_depth = (plan->needs & FV_NEEDS_DEPTH) && bind_depth(pass);
    if (plan->needs & FV_NEEDS_TABLE) {
        upload_table(renderer);
        bind_unfiltered(pass, FV_BINDING_TABLE, renderer->table_texture);
    }
    fv_gl_renew_stream(&renderer->uniforms, GL_UNIFORM_BUFFER, plan->blocks.size);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)plan->blocks.size, plan->blocks.data);
    glBindBufferRange(GL_UNIFORM_BUFFER, FV_BINDING_VIEW, renderer->uniforms.id, 0, sizeof *view);
}

void fv_gl_pass_end(const fv_gl_pass *pass) {
    fv_gl_give_back_draw(&pass->renderer->features, &pass->host);
}

static void use_blend(const fv_gl_features *features, const fv_material *material) {
    static const GLint names[] = {
        [FV_FACTOR_ZERO] = GL_ZERO,
        [FV_FACTOR_ONE] = GL_ONE,
        [FV_FACTOR_ONE_MINUS_SOURCE_ALPHA] = GL_ONE_MINUS_SRC_ALPHA,
        [FV_FACTOR_ONE_MINUS_SOURCE_COLOR] = GL_ONE_MINUS_SRC_COLOR,
        [FV_FACTOR_DESTINATION_COLOR] = GL_DST_COLOR,
        [FV_FACTOR_ONE_MINUS_DESTINATION_COLOR] = GL_ONE_MINUS_DST_COLOR,
    };
    fv_blend_factors factors = fv_material_blend_factors(material);
    fv_gl_blend state = {
        {names[factors.source_color], names[factors.destination_color], names[factors.source_alpha],
         names[factors.destination_alpha]},
        {factors.color_equation == FV_EQUATION_ADD ? GL_FUNC_ADD : GL_FUNC_REVERSE_SUBTRACT,
         GL_FUNC_ADD},
    };
    fv_gl_set_blend(features, &state);
}

static void use_setup(fv_gl_pass *pass, const fv_gl_setup *setup) {
    if (!pass->setup || pass->setup->program != setup->program) {
        glUseProgram(setup->program);
    }
    for (int i = 0; i < setup->texture_count; i++) {
        fv_gl_bind_texture(&pass->host, FV_BINDING_TEXTURE + i, setup->textures[i].texture,
                           setup->textures[i].sampler);
    }
    const fv_material *material = setup->pipeline.material;
    const fv_material *last = pass->setup ? pass->setup->pipeline.material : NULL;
    if (!last || last->blend != material->blend || last->distortion != material->distortion) {
        use_blend(&pass->renderer->features, material);
    }
    pass->setup = setup;
}

static void use_faces(fv_gl_pass *pass, fv_gl_faces faces) {
    pass->faces = faces;
    if (faces == FV_GL_BOTH_FACES) {
        glDisable(GL_CULL_FACE);
        return;
    }
    bool is_mirrored = fv_camera_is_mirrored(pass->renderer->plan.camera);
    glEnable(GL_CULL_FACE);
    glFrontFace((faces == FV_GL_CLOCKWISE_FACES) != is_mirrored ? GL_CW : GL_CCW);
}

/// A run of distorting batches shares one copy. Anything else that is drawn must show through.
static void use_backdrop(fv_gl_pass *pass, const fv_gl_setup *setup) {
    fv_gl_renderer *renderer = pass->renderer;
    bool distorts = setup->pipeline.material->distortion != 0;
    if ((setup->needs & FV_NEEDS_BACKDROP) && !(pass->has_backdrop && distorts)) {
        fv_gl_copy_take(&renderer->backdrop, &renderer->features,
                        fv_gl_query_color_format(&renderer->features, renderer->plan.target));
        bind_unfiltered(pass, FV_BINDING_BACKDROP, renderer->backdrop.texture);
    }
    pass->has_backdrop = distorts;
}

void fv_gl_pass_use(fv_gl_pass *pass, const fv_gl_call *call, fv_gl_faces faces) {
    const fv_gl_setup *setup = fv_gl_setup_of(&pass->renderer->plan, call);
    use_backdrop(pass, setup);
    if (setup != pass->setup) {
        use_setup(pass, setup);
    }
    if (faces != pass->faces) {
        use_faces(pass, faces);
    }
    if (call->block.start != pass->block_start) {
        pass->block_start = call->block.start;
        glBindBufferRange(GL_UNIFORM_BUFFER, FV_BINDING_BATCH, pass->renderer->uniforms.id,
                          (GLintptr)call->block.start, (GLsizeiptr)call->block.size);
    }
}
