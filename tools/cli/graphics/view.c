// favilla view: a window with an orbit camera, which reloads when files change.
#include "commands.h"

#include "orbit.h"
#include "picture.h"
#include "playback.h"
#include "stamp.h"
#include "survey.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define RELOAD_CHECK_SECONDS 0.25
#define LONGEST_FRAME_SECONDS 0.1 ///< After a stall, such as dragging the window, time is lost.
#define STEP_SECONDS (1.0 / 60)   ///< What the arrow keys move by.
#define SLOWEST_SPEED (1.0 / 16)
#define FASTEST_SPEED 4
#define CLICK_PIXELS 4 ///< A press that moves further is a drag.

typedef struct viewer {
    GLFWwindow *window;
    painter *artist;
    playback player;
    picture_style style;
    scene_camera shot;
    bool is_steered; ///< The user has moved the camera, so a reload leaves it alone.
    bool is_paused;
    double speed;
    double pointer_x;
    double pointer_y;
    double dragged; ///< Pixels that the pointer has moved since the left button went down.
    int kind; ///< Counts presses of K, which goes through the kinds of decal and the plain one.
} viewer;

/// Plays the scene through to find its camera, and comes back to `time`.
static void frame_scene(viewer *view, double time) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(view->window, &width, &height);
    double aspect = width > 0 && height > 0 ? (double)width / height : 1;

    playback *player = &view->player;
    survey found;
    fv_error error;
    survey_plan plan = {.simd = player->simd, .fps = 1 / STEP_SECONDS, .aspect = aspect};
    if (survey_scene(player->stage, &plan, &found, &error)) {
        view->shot = found.shot;
    } else {
        playback_report(player, &error);
    }
    view->is_steered = false;
    playback_seek(player, time);
}

/// The present time, less whole passes through the scene so that it is quick to reach again.
static double time_to_resume(const viewer *view) {
    double time = scene_time(view->player.stage);
    double pass = fmax(scene_duration(view->player.stage), STEP_SECONDS);
    return time < 2 * pass ? time : pass + fmod(time, pass);
}

static void reload_if_changed(viewer *view) {
    // A looping or paused effect stays at its moment, so that an edit shows as only that edit.
    double time = view->is_paused || scene_loops(view->player.stage) ? time_to_resume(view) : 0;
    if (!playback_reload(&view->player)) {
        return;
    }
    painter_set_scene(view->artist, view->player.stage);
    const scene_camera *own_shot = scene_get_camera(view->player.stage);
    if (own_shot && !view->is_steered) {
        view->shot = *own_shot;
    }
    playback_seek(&view->player, time);
}

// Input.

static void on_repeating_key(viewer *view, int key) {
    if (key == GLFW_KEY_RIGHT) {
        view->is_paused = true;
        playback_advance(&view->player, STEP_SECONDS);
    } else if (key == GLFW_KEY_LEFT) {
        view->is_paused = true;
        playback_seek(&view->player, fmax(time_to_resume(view) - STEP_SECONDS, 0));
    } else if (key == GLFW_KEY_UP) {
        view->speed = fmin(view->speed * 2, FASTEST_SPEED);
    } else if (key == GLFW_KEY_DOWN) {
        view->speed = fmax(view->speed / 2, SLOWEST_SPEED);
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    if (action == GLFW_PRESS && key == GLFW_KEY_ESCAPE) {
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    } else if (action != GLFW_RELEASE) {
        on_repeating_key(glfwGetWindowUserPointer(window), key);
    }
}

/// Letters come as text, so that they are where the user's keyboard layout has them.
static void on_character(GLFWwindow *window, unsigned character) {
    viewer *view = glfwGetWindowUserPointer(window);
    switch (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character) {
    case ' ':
        view->is_paused = !view->is_paused;
        break;
    case 'r':
        playback_seek(&view->player, 0);
        break;
    case 'f':
        frame_scene(view, time_to_resume(view));
        break;
    case 'g':
        view->style.grid = !view->style.grid;
        break;
    case 'b':
        view->style.raw = !view->style.raw;
        break;
    case 'k':
        view->kind = (view->kind + 1) % (scene_kind_count(view->player.stage) + 1);
        break;
    case 'q':
        glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

static bool is_held(GLFWwindow *window, int button) {
    return glfwGetMouseButton(window, button) == GLFW_PRESS;
}

static void on_pointer(GLFWwindow *window, double x, double y) {
    viewer *view = glfwGetWindowUserPointer(window);
    int height = 0;
    glfwGetWindowSize(window, NULL, &height);
    double right = (x - view->pointer_x) / fmax(height, 1);
    double down = (y - view->pointer_y) / fmax(height, 1);
    view->dragged += hypot(x - view->pointer_x, y - view->pointer_y);
    view->pointer_x = x;
    view->pointer_y = y;

    if (is_held(window, GLFW_MOUSE_BUTTON_LEFT) && view->dragged > CLICK_PIXELS) {
        orbit_turn(&view->shot, right, down);
        view->is_steered = true;
    } else if (is_held(window, GLFW_MOUSE_BUTTON_RIGHT) ||
               is_held(window, GLFW_MOUSE_BUTTON_MIDDLE)) {
        orbit_pan(&view->shot, right, down);
        view->is_steered = true;
    }
}

/// As scene_stamp takes it.
static int chosen_kind(const viewer *view) {
    return view->kind < scene_kind_count(view->player.stage) ? view->kind : -1;
}

static void stamp_under_pointer(viewer *view) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(view->window, &width, &height);
    double right = (view->pointer_x - width / 2.0) / fmax(height, 1);
    double up = (height / 2.0 - view->pointer_y) / fmax(height, 1);
    playback *player = &view->player;
    fv_error error;
    player->is_stamped = player->is_stamped || scene_model_count(player->stage) > 0;
    if (!stamp_at(player->stage, &view->shot, right, up, chosen_kind(view), &error)) {
        playback_report(player, &error);
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    viewer *view = glfwGetWindowUserPointer(window);
    if (button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS) {
        view->dragged = 0;
    } else if (button == GLFW_MOUSE_BUTTON_LEFT && view->dragged <= CLICK_PIXELS) {
        stamp_under_pointer(view);
    }
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    viewer *view = glfwGetWindowUserPointer(window);
    orbit_zoom(&view->shot, notches);
    view->is_steered = true;
}

// The window.

static void show_status(const viewer *view) {
    const playback *player = &view->player;
    char title[2048];
    if (player->is_broken) {
        snprintf(title, sizeof title, "%s - Favilla", player->last_report.message);
    } else {
        bool stamps = scene_model_count(player->stage) > 0;
        const char *kind =
            chosen_kind(view) >= 0 ? scene_kind(player->stage, view->kind) : "a plain decal";
        snprintf(title, sizeof title, "%s - %.2f s, %d particles, speed %g%s%s%s - Favilla",
                 player->path, scene_time(player->stage),
                 fv_world_get_stats(scene_world(player->stage)).alive, view->speed,
                 view->is_paused ? ", paused" : "", stamps ? ", a click stamps " : "",
                 stamps ? kind : "");
    }
    glfwSetWindowTitle(view->window, title);
}

static void draw(viewer *view) {
    render_target window = {0};
    glfwGetFramebufferSize(view->window, &window.width, &window.height);
    if (window.width == 0 || window.height == 0) {
        return;
    }
    fv_error error;
    if (!painter_draw(view->artist, &view->shot, &view->style, &window, &error)) {
        playback_report(&view->player, &error);
    }
    glfwSwapBuffers(view->window);
}

static void run(viewer *view) {
    double previous_time = glfwGetTime();
    double next_check = 0;
    while (!glfwWindowShouldClose(view->window)) {
        double now = glfwGetTime();
        if (now >= next_check) {
            reload_if_changed(view);
            show_status(view);
            next_check = glfwGetTime() + RELOAD_CHECK_SECONDS;
        }
        if (!view->is_paused) {
            double dt = fmin(now - previous_time, LONGEST_FRAME_SECONDS);
            playback_advance(&view->player, dt * view->speed);
        }
        previous_time = now;
        draw(view);

        if (view->is_paused || glfwGetWindowAttrib(view->window, GLFW_ICONIFIED)) {
            glfwWaitEventsTimeout(RELOAD_CHECK_SECONDS);
        } else {
            glfwPollEvents();
        }
    }
}

static bool fail_window(fv_error *error) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return fv_fail(error, FV_ERROR_GRAPHICS,
                   "cannot open a window (%s); `favilla render` needs no display",
                   cause ? cause : "no reason given");
}

static bool open_window(viewer *view, const options *settings, fv_error *error) {
    if (!glfwInit()) {
        return fail_window(error);
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    if (settings->gles) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    } else {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    view->window = glfwCreateWindow(settings->has_size ? settings->width : DEFAULT_WIDTH,
                                    settings->has_size ? settings->height : DEFAULT_HEIGHT,
                                    "Favilla", NULL, NULL);
    if (!view->window) {
        return fail_window(error);
    }

    glfwMakeContextCurrent(view->window);
    glfwSwapInterval(1);
    glfwGetCursorPos(view->window, &view->pointer_x, &view->pointer_y);
    glfwSetWindowUserPointer(view->window, view);
    glfwSetKeyCallback(view->window, on_key);
    glfwSetCharCallback(view->window, on_character);
    glfwSetCursorPosCallback(view->window, on_pointer);
    glfwSetMouseButtonCallback(view->window, on_button);
    glfwSetScrollCallback(view->window, on_scroll);
    view->artist = painter_create(error);
    return view->artist != NULL;
}

bool command_view(const options *settings, fv_error *error) {
    viewer view = {
        .player = {.path = settings->files[0], .simd = settings->simd},
        .shot = {.position = {0, 0, 1}, .fov = 45},
        .speed = 1,
    };
    bool opened = playback_open(&view.player, error) && open_window(&view, settings, error);
    if (opened) {
        view.style = picture_style_for(settings, view.player.stage);
        view.style.background.a = 1; // A window is opaque.
        painter_set_scene(view.artist, view.player.stage);
        frame_scene(&view, 0);
        run(&view);
    }
    painter_destroy(view.artist);
    glfwTerminate();
    playback_close(&view.player);
    return opened;
}
