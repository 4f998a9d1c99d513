#include "multisample.h"

#define SAMPLES 4
#define MOST_PIXELS (2048 * 2048) ///< Their samples take 256 MiB.

static GLint most_samples(GLenum format) {
    GLint samples = 0;
    if (epoxy_is_desktop_gl()) {
        glGetIntegerv(GL_MAX_SAMPLES, &samples);
    } else {
        glGetInternalformativ(GL_RENDERBUFFER, format, GL_SAMPLES, 1, &samples);
    }
    return samples;
}

void multisample_resize(multisample_target *target, GLenum format, int width, int height,
                        bool has_depth) {
    multisample_free(target);
    if ((double)width * height > MOST_PIXELS || most_samples(format) < SAMPLES) {
        return;
    }
    glGenRenderbuffers(1, &target->renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, format, width, height);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              target->renderbuffer);
    target->depth = has_depth ? attach_depth(SAMPLES, width, height) : 0;
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        multisample_free(target);
    }
}

void multisample_resolve(const multisample_target *target, const render_target *destination) {
    int width = destination->width;
    int height = destination->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void multisample_free(multisample_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->renderbuffer);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (multisample_target){0};
}
