#include "program.h"

#define LOG_BYTES 16384

static fv_glsl_dialect current_dialect(void) {
    return epoxy_is_desktop_gl() ? FV_GLSL_330 : FV_GLSL_300_ES;
}

static bool attach_stage(GLuint program, const fv_pipeline *pipeline, fv_shader_stage stage,
                         const fv_allocator *allocator, fv_error *error) {
    size_t size = fv_shader_source(pipeline, current_dialect(), stage, NULL, 0) + 1;
    char *text = fv_allocate(allocator, size);
    if (!text) {
        return fv_fail(error, FV_ERROR_MEMORY, "out of memory for a shader");
    }
    fv_shader_source(pipeline, current_dialect(), stage, text, size);

    GLuint shader =
        glCreateShader(stage == FV_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const GLchar *[]){text}, NULL);
    fv_release(allocator, text, size);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // It lasts while it is attached.

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        return fv_shader_explain(pipeline, current_dialect(), stage, log, error);
    }
    return true;
}

static bool link_program(GLuint program, const fv_pipeline *pipeline, fv_error *error) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_BYTES] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        return fv_shader_explain(pipeline, current_dialect(), FV_STAGE_FRAGMENT, log, error);
    }
    return true;
}

static void bind_block(GLuint program, const char *name, fv_binding binding) {
    GLuint index = glGetUniformBlockIndex(program, name);
    if (index != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, index, binding);
    }
}

static void bind_inputs(GLuint program, const fv_shader *shader) {
    bind_block(program, "fv_view_block", FV_BINDING_VIEW);
    bind_block(program, "fv_batch_block", FV_BINDING_BATCH);

    GLint host_program = fv_gl_integer(GL_CURRENT_PROGRAM);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "fv_table"), FV_BINDING_TABLE);
    glUniform1i(glGetUniformLocation(program, "fv_depth"), FV_BINDING_DEPTH);
    glUniform1i(glGetUniformLocation(program, "fv_backdrop"), FV_BINDING_BACKDROP);
    glUniform1i(glGetUniformLocation(program, "fv_texture"), FV_BINDING_TEXTURE);
    const fv_shader_info *info = shader ? fv_shader_get_info(shader) : &(fv_shader_info){0};
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        if (input->kind == FV_SHADER_INPUT_TEXTURE) {
            glUniform1i(glGetUniformLocation(program, input->name),
                        FV_BINDING_USER_TEXTURES + input->slot);
        }
    }
    fv_gl_give_back_program(host_program);
}

GLuint fv_gl_program_create(const fv_pipeline *pipeline, const fv_allocator *allocator,
                            fv_error *error) {
    GLuint program = glCreateProgram();
    if (!attach_stage(program, pipeline, FV_STAGE_VERTEX, allocator, error) ||
        !attach_stage(program, pipeline, FV_STAGE_FRAGMENT, allocator, error) ||
        !link_program(program, pipeline, error)) {
        glDeleteProgram(program);
        return 0;
    }
    bind_inputs(program, pipeline->shader);
    return program;
}

static bool delete_program(void *entry, const void *context) {
    (void)context;
    glDeleteProgram(((fv_gl_cached_program *)entry)->id);
    return true;
}

void fv_gl_free_programs(fv_gl_cache *programs) {
    fv_gl_cache_sweep(programs, delete_program, NULL);
}

void fv_gl_point_attribute(const fv_attribute *attribute, size_t start) {
    static const GLenum types[] = {
        [FV_COMPONENT_FLOAT] = GL_FLOAT,
        [FV_COMPONENT_HALF] = GL_HALF_FLOAT,
        [FV_COMPONENT_UINT16] = GL_UNSIGNED_SHORT,
        [FV_COMPONENT_UINT32] = GL_UNSIGNED_INT,
    };
    GLuint location = (GLuint)attribute->location;
    GLenum type = types[attribute->type];
    const void *pointer = fv_gl_offset(start + (size_t)attribute->offset);
    if (attribute->type >= FV_COMPONENT_UINT16) {
        glVertexAttribIPointer(location, attribute->components, type, attribute->stride, pointer);
    } else {
        glVertexAttribPointer(location, attribute->components, type, GL_FALSE, attribute->stride,
                              pointer);
    }
}
