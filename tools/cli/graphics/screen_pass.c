#include "screen_pass.h"

#include "common.glsl.h"
#include "screen_vertex.glsl.h"
#include "srgb.glsl.h"

bool target_resize(render_target *target, GLenum format, int width, int height, fv_error *error) {
    target_free(target);
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width > limit || height > limit) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "the picture is %dx%d; this graphics driver takes at most %d a side", width,
                       height, limit);
    }

    glGenTextures(1, &target->texture);
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA,
                 format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return fv_fail(error, FV_ERROR_GRAPHICS,
                       "the graphics driver cannot draw into a %s picture of %dx%d",
                       format == GL_RGBA8 ? "8-bit" : "floating-point", width, height);
    }
    target->width = width;
    target->height = height;
    return true;
}

GLuint attach_depth(int samples, int width, int height) {
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    return depth;
}

void target_free(render_target *target) {
    glDeleteRenderbuffers(1, &target->depth);
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (render_target){0};
}

void target_bind(const render_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

static void attach(GLuint program, GLenum stage, const char *library, const char *body) {
    const char *header = epoxy_is_desktop_gl() ? "#version 330 core\n"
                                               : "#version 300 es\nprecision highp float;\n"
                                                 "precision highp sampler2D;\n";
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 5, (const GLchar *[]){header, srgb_glsl, common_glsl, library, body},
                   NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_program(const char *vertex, const char *library, const char *fragment,
                           fv_error *error) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "", vertex);
    attach(program, GL_FRAGMENT_SHADER, library, fragment);
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fv_fail(error, FV_ERROR_GRAPHICS, "the graphics driver refused a shader: %s", log);
        glDeleteProgram(program);
        return 0;
    }
    return program;
}

GLuint program_compile(const char *vertex, const char *fragment, fv_error *error) {
    return link_program(vertex, "", fragment, error);
}

GLuint screen_pass_compile(const char *library, const char *fragment, fv_error *error) {
    return link_program(screen_vertex_glsl, library, fragment, error);
}

void screen_pass_run(const render_target *source, const render_target *destination) {
    target_bind(destination);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, source->texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
