// The OpenGL that any game has: programs, and textures to draw into.
#ifndef RANGE_OPENGL_H
#define RANGE_OPENGL_H

#include <epoxy/gl.h>
#include <favilla/favilla.h>

/// From two files. shaders/daylight.glsl is put before the second.
GLuint program_load(const char *vertex_path, const char *fragment_path);

/// Puts the program in use, with this camera as its `view` and `projection`.
void program_use(GLuint program, const fv_camera *camera);

/// A framebuffer that has one texture.
typedef struct texture_target {
    GLuint framebuffer;
    GLuint texture;
} texture_target;

/// Holds linear light, or depths.
texture_target color_target_create(int width, int height);
texture_target depth_target_create(int side);
void texture_target_destroy(texture_target *self);

/// A framebuffer of linear light and depth, with several samples for each pixel.
typedef struct smooth_target {
    GLuint framebuffer;
    GLuint color;
    GLuint depth;
} smooth_target;

smooth_target smooth_target_create(int width, int height);
void smooth_target_destroy(smooth_target *self);

#endif
