#include "window.h"

#include "assets.h"

#include <stdio.h>

#define TITLE "Left button: fire | Right: paint | WASD: walk | Space: smoke | C: clean | Esc: quit"
#define DEGREES_PER_PIXEL 0.1

// Events gather here between frames, so that a quick click is not lost in a slow one.
static input pending;

static void on_error(int code, const char *description) {
    (void)code;
    fprintf(stderr, "range: %s\n", description);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    if (action == GLFW_PRESS) {
        pending.switch_frame |= key == GLFW_KEY_SPACE;
        pending.clean |= key == GLFW_KEY_C;
        if (key == GLFW_KEY_ESCAPE) {
            glfwSetWindowShouldClose(window, GLFW_TRUE);
        }
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)window;
    (void)modifiers;
    if (action == GLFW_PRESS) {
        pending.fire |= button == GLFW_MOUSE_BUTTON_LEFT;
        pending.paint |= button == GLFW_MOUSE_BUTTON_RIGHT;
    }
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    static bool has_moved;
    static double last_x;
    static double last_y;
    (void)window;
    if (has_moved) {
        pending.turn_left -= DEGREES_PER_PIXEL * (x - last_x);
        pending.turn_up -= DEGREES_PER_PIXEL * (y - last_y);
    }
    has_moved = true;
    last_x = x;
    last_y = y;
}

GLFWwindow *window_open(void) {
    glfwSetErrorCallback(on_error);
    GLFWmonitor *monitor = glfwInit() ? glfwGetPrimaryMonitor() : NULL;
    if (!monitor) {
        give_up("there is no screen to play on");
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    const GLFWvidmode *screen = glfwGetVideoMode(monitor);
    GLFWwindow *window =
        glfwCreateWindow(screen->width * 3 / 4, screen->height * 3 / 4, TITLE, NULL, NULL);
    if (!window) {
        give_up("cannot open a window with OpenGL 3.3");
    }

    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_DISABLED);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_cursor);
    return window;
}

static int is_down(GLFWwindow *window, int key) {
    return glfwGetKey(window, key) == GLFW_PRESS;
}

input window_read_input(GLFWwindow *window) {
    pending = (input){0};
    glfwPollEvents();
    pending.forward = is_down(window, GLFW_KEY_W) - is_down(window, GLFW_KEY_S);
    pending.right = is_down(window, GLFW_KEY_D) - is_down(window, GLFW_KEY_A);
    pending.fire |= glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    pending.paint |= glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS;
    return pending;
}
