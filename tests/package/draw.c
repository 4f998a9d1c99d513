// Uses favilla_gl, in a context with no window, and counts the pixels that it lights.
#include "sparks.h"

#include <favilla/gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>

#define SIDE 32

static bool open_context(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,    EGL_PBUFFER_BIT, EGL_RED_SIZE, 8,
                             EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,  EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) {
        return false;
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static int count_lit_pixels(void) {
    uint8_t pixels[SIDE * SIDE][4];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        count += pixels[i][0] > 0;
    }
    return count;
}

int main(void) {
    fv_error error = {.message = "no OpenGL context"};
    fv_gl_renderer *renderer = open_context() ? fv_gl_renderer_create(NULL, &error) : NULL;
    fv_world *world = renderer ? make_sparks(NULL, &error) : NULL;
    if (!world) {
        puts(error.message);
        return 1;
    }
    fv_draw_list *list = fv_draw_list_create(NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    fv_gl_draw_world(renderer, world, NULL, list);
    printf("drew %d\n", count_lit_pixels());
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    fv_gl_renderer_destroy(renderer);
}
