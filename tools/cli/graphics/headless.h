// An OpenGL context with no display and no window, through EGL: on the device that
// FAVILLA_EGL_DEVICE numbers, or else the first GPU. Where there is none, Mesa draws on the CPU.
// Link favilla_cli_headless.
#ifndef FAVILLA_CLI_GRAPHICS_HEADLESS_H
#define FAVILLA_CLI_GRAPHICS_HEADLESS_H

#include <favilla/base.h>

/// Makes a context current: at least OpenGL 3.3 core or OpenGL ES 3.0, and with compute shaders if
/// the driver has them. It has no default framebuffer.
bool headless_open(bool gles, fv_error *error);

/// Destroys the current context.
void headless_close(void);

#endif
