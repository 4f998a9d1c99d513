// A shooting range. README.md says what each file shows.
#include "renderer.h"
#include "window.h"

#define LONGEST_STEP 0.1 // After a stall, the game loses time and does not leap ahead.

int main(void) {
    static game range;
    renderer painter;
    GLFWwindow *window = window_open();
    game_init(&range);
    renderer_init(&painter, &range);

    double then = glfwGetTime();
    while (!glfwWindowShouldClose(window)) {
        double now = glfwGetTime();
        input asked = window_read_input(window);
        game_step(&range, &asked, fmin(now - then, LONGEST_STEP));
        then = now;

        int width;
        int height;
        glfwGetFramebufferSize(window, &width, &height);
        renderer_draw(&painter, &range, width, height);
        glfwSwapBuffers(window);
    }

    renderer_free(&painter);
    game_free(&range);
    glfwTerminate();
}
