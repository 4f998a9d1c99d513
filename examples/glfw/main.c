// Breaks bricks, in a GLFW window. The mouse moves the paddle, and Esc quits.
#include "draw.h"

#include <GLFW/glfw3.h>
#include <stdio.h>

#define LONGEST_STEP (1.0 / 30) // Any longer, and the ball could pass through the paddle.

static double mouse_x(GLFWwindow *window) {
    double x;
    int width;
    glfwGetCursorPos(window, &x, NULL);
    glfwGetWindowSize(window, &width, NULL);
    return (x / fmax(width, 1) - 0.5) * COURT_WIDTH;
}

static bool play(GLFWwindow *window, game *bricks, painter *drawing, fv_error *error) {
    double then = glfwGetTime();
    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        double now = glfwGetTime();
        int width;
        int height;
        glfwGetFramebufferSize(window, &width, &height);
        glViewport(0, 0, width, height);
        if (!game_step(bricks, mouse_x(window), fmin(now - then, LONGEST_STEP), error) ||
            !painter_draw(drawing, bricks, error)) {
            return false;
        }
        then = now;
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    return true;
}

int main(void) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(960, 720, "Bricks", NULL, NULL);
    if (!window) {
        fputs("bricks: cannot open a window with OpenGL 3.3\n", stderr);
        glfwTerminate();
        return 1;
    }
    glfwSetWindowAspectRatio(window, 4, 3);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    fv_error error;
    game bricks = {0};
    painter drawing = {0};
    bool played = game_init(&bricks, &error) && painter_init(&drawing, &error) &&
                  play(window, &bricks, &drawing, &error);
    if (!played) {
        fprintf(stderr, "bricks: %s\n", error.message);
    }
    painter_free(&drawing);
    game_free(&bricks);
    glfwTerminate();
    return played ? 0 : 1;
}
