#include "headless.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRIVER_HINT "on Debian or Ubuntu, install libegl1, libgl1, libgles2 and libgl1-mesa-dri"

#define MOST_DEVICES 32

static bool has_platform(const char *extension) {
    return epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
}

/// Makes the newest of two versions current. Some drivers give no more than is asked for, so the
/// one with compute shaders comes first. A desktop context has the core profile.
static bool open_context_on(EGLDisplay display, bool gles) {
    static const EGLint versions[2][2][2] = {{{4, 3}, {3, 3}}, {{3, 1}, {3, 0}}};
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(gles ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, versions[gles][i][0],
                                 EGL_CONTEXT_MINOR_VERSION, versions[gles][i][1], EGL_NONE};
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
        if (context != EGL_NO_CONTEXT &&
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
            return true;
        }
    }
    eglTerminate(display);
    return false;
}

static bool open_device(EGLDeviceEXT device, bool gles) {
    return open_context_on(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL), gles);
}

static int list_devices(EGLDeviceEXT devices[MOST_DEVICES]) {
    EGLint count = 0;
    bool has_list = has_platform("EGL_EXT_platform_device") &&
                    has_platform("EGL_EXT_device_enumeration") &&
                    eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    return has_list ? count : 0;
}

static bool open_chosen_device(const char *choice, bool gles, fv_error *error) {
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = list_devices(devices);
    char *end = NULL;
    long index = strtol(choice, &end, 10);
    if (*end != '\0' || index < 0 || index >= count) {
        return fv_fail(error, FV_ERROR_GRAPHICS,
                       "FAVILLA_EGL_DEVICE is \"%s\", but EGL has %d device%s, counted from 0",
                       choice, count, count == 1 ? "" : "s");
    }
    return open_device(devices[index], gles) ||
           fv_fail(error, FV_ERROR_GRAPHICS, "EGL device %ld has no %s", index,
                   gles ? "OpenGL ES 3.0" : "OpenGL 3.3");
}

/// A server's GPU has no display, and NVIDIA's driver offers it only as a device.
static bool open_hardware(bool gles) {
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = getenv("LIBGL_ALWAYS_SOFTWARE") ? 0 : list_devices(devices);
    for (int i = 0; i < count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!is_software && open_device(devices[i], gles)) {
            return true;
        }
    }
    return false;
}

static bool open_context(bool gles, fv_error *error) {
    const char *choice = getenv("FAVILLA_EGL_DEVICE");
    if (choice && *choice) {
        return open_chosen_device(choice, gles, error);
    }
    if (open_hardware(gles)) {
        return true;
    }
    EGLDisplay display = has_platform("EGL_MESA_platform_surfaceless")
                             ? eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)
                             : EGL_NO_DISPLAY;
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return fv_fail(error, FV_ERROR_GRAPHICS, "no EGL driver can draw without a display; %s",
                       DRIVER_HINT);
    }
    return open_context_on(display, gles) ||
           fv_fail(error, FV_ERROR_GRAPHICS, "the graphics driver has no %s; %s",
                   gles ? "OpenGL ES 3.0" : "OpenGL 3.3", DRIVER_HINT);
}

bool headless_open(bool gles, fv_error *error) {
    if (getenv("EGL_LOG_LEVEL")) {
        return open_context(gles, error);
    }
    // As it starts, Mesa prints each GPU that it cannot open and each cache that it cannot write.
    // None of that stops it drawing, so only someone who asks for its log sees it.
    int real_stderr = dup(STDERR_FILENO);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    bool opened = open_context(gles, error);
    dup2(real_stderr, STDERR_FILENO);
    close(nowhere);
    close(real_stderr);
    return opened;
}

void headless_close(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    // The display stays open: closing it unloads the driver, which then cannot free its globals.
}
