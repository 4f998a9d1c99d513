// The window, the mouse and the keyboard.
#ifndef RANGE_WINDOW_H
#define RANGE_WINDOW_H

#include "player.h"

#include <GLFW/glfw3.h>

/// Makes its OpenGL context current, and captures the mouse. Close it with glfwTerminate.
GLFWwindow *window_open(void);

/// What the player has done since the last call.
input window_read_input(GLFWwindow *window);

#endif
