// Targets to draw into, and shaders that run once for each of their pixels.
#ifndef FAVILLA_CLI_GRAPHICS_SCREEN_PASS_H
#define FAVILLA_CLI_GRAPHICS_SCREEN_PASS_H

#include <epoxy/gl.h>
#include <favilla/base.h>

/// A texture with a framebuffer around it. With both names zero, it stands for the window.
typedef struct render_target {
    GLuint framebuffer;
    GLuint texture;
    GLuint depth; ///< A renderbuffer, or zero.
    int width;
    int height;
} render_target;

/// Replaces what `target` holds. `format` is GL_RGBA8, GL_RGBA16F or GL_RGBA32F.
bool target_resize(render_target *target, GLenum format, int width, int height, fv_error *error);

/// Gives the bound framebuffer depth, and returns the renderbuffer. `samples` may be 0.
GLuint attach_depth(int samples, int width, int height);

void target_free(render_target *target);

/// Binds the framebuffer, and sets the viewport to all of it.
void target_bind(const render_target *target);

/// Both stages get the functions in common.glsl and srgb.glsl. Returns 0 on failure.
GLuint program_compile(const char *vertex, const char *fragment, fv_error *error);

/// The same for a fragment shader alone, which gets `uv`. `library` goes in front of it.
GLuint screen_pass_compile(const char *library, const char *fragment, fv_error *error);

/// Runs the program in use over `destination`, with `source` on texture unit 0. Some vertex array
/// must be bound.
void screen_pass_run(const render_target *source, const render_target *destination);

#endif
