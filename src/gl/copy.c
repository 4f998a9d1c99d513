#include "copy.h"

static bool is_depth(fv_gl_format format) {
    return format.layout == GL_DEPTH_COMPONENT || format.layout == GL_DEPTH_STENCIL;
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

/// It only grows, so that the viewports of a split screen share one texture.
static void make_room(fv_gl_copy *copy, const fv_gl_features *features, fv_gl_format format,
                      int width, int height) {
    if (copy->texture == 0) {
        glGenFramebuffers(1, &copy->framebuffer);
        glGenTextures(1, &copy->texture);
    }
    copy->format = format.internal;
    copy->width = larger(copy->width, width);
    copy->height = larger(copy->height, height);

    fv_gl_upload_state host = fv_gl_borrow_for_upload(features);
    glBindTexture(GL_TEXTURE_2D, copy->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, copy->width, copy->height, 0, format.layout,
                 format.type, NULL);
    fv_gl_give_back_upload(features, &host);

    GLenum buffer = is_depth(format) ? GL_NONE : GL_COLOR_ATTACHMENT0;
    glBindFramebuffer(GL_FRAMEBUFFER, copy->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth(format) ? GL_DEPTH_ATTACHMENT : buffer,
                           GL_TEXTURE_2D, copy->texture, 0);
    glDrawBuffers(1, &buffer);
    glReadBuffer(buffer);
}

/// `box` is left, bottom, right and top. A multisampled source needs the same box on both sides.
static void blit(const GLint box[4], GLenum color_buffer) {
    bool is_scissored = glIsEnabled(GL_SCISSOR_TEST);
    GLenum read_buffer = (GLenum)fv_gl_integer(GL_READ_BUFFER);
    bool changes_buffer = color_buffer != GL_NONE && color_buffer != read_buffer;
    glDisable(GL_SCISSOR_TEST);
    if (changes_buffer) {
        glReadBuffer(color_buffer);
    }
    glBlitFramebuffer(box[0], box[1], box[2], box[3], box[0], box[1], box[2], box[3],
                      color_buffer == GL_NONE ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    if (changes_buffer) {
        glReadBuffer(read_buffer);
    }
    if (is_scissored) {
        glEnable(GL_SCISSOR_TEST);
    }
}

bool fv_gl_copy_take(fv_gl_copy *copy, const fv_gl_features *features, fv_gl_format format) {
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    const GLint box[] = {larger(viewport[0], 0), larger(viewport[1], 0),
                         smaller(viewport[0] + viewport[2], features->max_texture_size),
                         smaller(viewport[1] + viewport[3], features->max_texture_size)};
    if (format.internal == 0 || box[2] <= box[0] || box[3] <= box[1]) {
        return false;
    }

    GLuint host_draw = (GLuint)fv_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint host_read = (GLuint)fv_gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    GLenum color_buffer = is_depth(format) ? GL_NONE : fv_gl_first_color_buffer(features);
    if (copy->format != format.internal || copy->width < box[2] || copy->height < box[3]) {
        make_room(copy, features, format, box[2], box[3]);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, host_draw);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer);
    blit(box, color_buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, host_read);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host_draw);
    return true;
}

void fv_gl_copy_free(fv_gl_copy *copy) {
    glDeleteFramebuffers(1, &copy->framebuffer);
    glDeleteTextures(1, &copy->texture);
    *copy = (fv_gl_copy){0};
}
