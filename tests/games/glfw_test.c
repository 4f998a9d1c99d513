// examples/glfw, played by a script. Its shaders are judged against favilla_gl.
#include "draw.h"
#include "screen.h"

#include <GLFW/glfw3.h>
#include <favilla/gl.h>
#include <string.h>

#define DT (1.0 / 60)

static game bricks;
static painter drawing;

static int start_game(void **state) {
    (void)state;
    assert_true(glfwInit());
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    if (!glfwGetCurrentContext()) {
        glfwMakeContextCurrent(glfwCreateWindow(WIDTH, HEIGHT, "test", NULL, NULL));
    }
    fv_error error;
    if (!game_init(&bricks, &error) || !painter_init(&drawing, &error)) {
        fail_msg("%s", error.message);
    }
    return 0;
}

static int end_game(void **state) {
    (void)state;
    painter_free(&drawing);
    game_free(&bricks);
    return 0;
}

static int close_all(void **state) {
    glfwTerminate();
    return close_screen(state);
}

static void step(double paddle_x) {
    fv_error error;
    assert_true(game_step(&bricks, paddle_x, DT, &error));
}

static void follow_the_ball(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        step(bricks.ball.center.x + 0.3);
    }
}

static void break_a_brick(void) {
    for (int frame = 0; bricks.bricks_left == ROWS * COLUMNS; frame++) {
        assert_true(frame < 120);
        follow_the_ball(1);
    }
}

static void draw(const game *shown, picture *taken) {
    fv_error error;
    assert_true(painter_draw(&drawing, shown, &error));
    take_picture(taken);
}

TEST(its_particles_look_as_favilla_gl_draws_them) {
    static picture bare;
    static picture own;
    static picture reference;
    break_a_brick();
    follow_the_ball(12);
    draw(&bricks, &own);

    game no_particles = bricks;
    no_particles.world = fv_world_create(NULL, NULL);
    draw(&no_particles, &bare);
    fv_world_destroy(no_particles.world);

    fv_gl_renderer *renderer = fv_gl_renderer_create(NULL, NULL);
    fv_camera camera = drawing.list->camera;
    glClear(GL_DEPTH_BUFFER_BIT); // The game has no use for depth, but favilla_gl tests it.
    assert_true(fv_gl_draw_world(renderer, bricks.world, &camera, drawing.list));
    take_picture(&reference);
    fv_gl_renderer_destroy(renderer);

    int drawn = compare_pictures(&bare, &own).count;
    assert_true(drawn > 300);
    assert_in_range(compare_pictures(&reference, &own).count, 0, drawn / 50);
}

TEST(a_good_player_clears_the_wall) {
    int fewest = ROWS * COLUMNS;
    for (int frame = 0; bricks.bricks_left <= fewest; frame++) {
        assert_true(frame < 20000);
        fewest = bricks.bricks_left;
        step(bricks.ball.center.x + sin(frame));
        assert_true(bricks.ball.center.y > bricks.paddle.center.y);
    }
    assert_int_equal(bricks.bricks_left, ROWS * COLUMNS);
}

static void count_chip_on_paddle(void *user, const fv_particle *particle) {
    double height = particle->position.y - bricks.paddle.center.y;
    *(int *)user += strcmp(particle->emitter, "chips") == 0 && height > 0 && height < 0.5 &&
                    fabsf(particle->age - 2.5F) < 0.1F;
}

TEST(chips_land_on_the_paddle) {
    break_a_brick();
    double below = bricks.ball.center.x;
    for (int frame = 0; frame < 150; frame++) {
        step(below);
    }
    int count = 0;
    fv_world_visit_particles(bricks.world, count_chip_on_paddle, &count);
    assert_true(count > 0);
}

// The window is larger than the screen, which shows its top left corner.
static bool shows_a_purple_brick(void) {
    const uint8_t *bgr = screen_pixel(75, 84);
    return bgr[0] > 180 && bgr[1] < 100 && bgr[2] > 120;
}

TEST(the_program_draws_and_quits) {
    assert_program_runs(shows_a_purple_brick);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_draws_and_quits),
        GAME_TEST(its_particles_look_as_favilla_gl_draws_them),
        GAME_TEST(a_good_player_clears_the_wall),
        GAME_TEST(chips_land_on_the_paddle),
    };
    return cmocka_run_group_tests(tests, open_screen, close_all);
}
