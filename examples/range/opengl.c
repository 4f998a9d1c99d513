#include "opengl.h"

#include "assets.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_SHADER_BYTES (1 << 20)
#define SAMPLES 4

static char *read_text(const char *path) {
    fv_error error;
    size_t size;
    char *text = fv_file_read(path, MAX_SHADER_BYTES, &size, &error);
    require(text != NULL, &error);
    return text;
}

static void attach(GLuint program, GLenum stage, const char *prelude, const char *path) {
    char *text = read_text(path);
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, (const char *[]){"#version 330\n", prelude, "#line 1\n", text}, NULL);
    glCompileShader(shader);
    free(text);

    GLint is_compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char log[1024];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fputs(log, stderr);
        give_up(path);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint program_load(const char *vertex_path, const char *fragment_path) {
    GLuint program = glCreateProgram();
    char *daylight = read_text(RANGE_FILE("shaders/daylight.glsl"));
    attach(program, GL_VERTEX_SHADER, "", vertex_path);
    attach(program, GL_FRAGMENT_SHADER, daylight, fragment_path);
    free(daylight);
    glLinkProgram(program);

    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[1024];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        give_up(log);
    }
    return program;
}

void program_use(GLuint program, const fv_camera *camera) {
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, camera->view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE,
                       camera->projection);
}

// Leaves the framebuffer and its texture bound.
static texture_target create_target(GLenum attachment, GLenum storage, GLenum format, int width,
                                    int height) {
    texture_target self;
    glGenTextures(1, &self.texture);
    glBindTexture(GL_TEXTURE_2D, self.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, storage, width, height, 0, format, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenFramebuffers(1, &self.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, self.texture, 0);
    return self;
}

texture_target color_target_create(int width, int height) {
    texture_target self = create_target(GL_COLOR_ATTACHMENT0, GL_RGBA16F, GL_RGBA, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    return self;
}

texture_target depth_target_create(int side) {
    texture_target self =
        create_target(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, side, side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return self;
}

void texture_target_destroy(texture_target *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(1, &self->texture);
}

static GLuint attach_samples(GLenum attachment, GLenum storage, int width, int height) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, storage, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

smooth_target smooth_target_create(int width, int height) {
    smooth_target self;
    glGenFramebuffers(1, &self.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self.framebuffer);
    self.color = attach_samples(GL_COLOR_ATTACHMENT0, GL_RGBA16F, width, height);
    self.depth = attach_samples(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height);
    return self;
}

void smooth_target_destroy(smooth_target *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteRenderbuffers(2, (GLuint[]){self->color, self->depth});
}
