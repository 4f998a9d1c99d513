// examples/range, played by a script.
#include "renderer.h"
#include "screen.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>

#define DT (1.0 / 60)
#define DEGREES (180 / 3.14159265358979323846)
#define MAX_FOUND 512

static GLFWwindow *window;
static game range;
static renderer painter;
static picture before;
static picture after;

static const fv_vec3 on_wall = {-3.058, 1.3, -3.43}; // Between its targets.
static const fv_vec3 on_bank = {3, 0.52, -12.3};

// One renderer serves all the tests, because compiling its shaders is most of their cost.
static int start_game(void **state) {
    (void)state;
    bool is_first = !window;
    if (is_first) {
        window = window_open();
    }
    game_init(&range);
    if (is_first) {
        renderer_init(&painter, &range);
    }
    return 0;
}

static int end_game(void **state) {
    (void)state;
    fv_gl_forget_decals(painter.favilla);
    game_free(&range);
    return 0;
}

static int close_all(void **state) {
    if (window) {
        renderer_free(&painter);
        glfwTerminate();
    }
    return close_screen(state);
}

static void hold(input asked, double seconds) {
    for (int frame = 0; frame < lround(seconds / DT); frame++) {
        game_step(&range, &asked, DT);
    }
}

static void pass_time(double seconds) {
    hold((input){0}, seconds);
}

/// Takes no time.
static void look_at(fv_vec3 point, fv_vec3 from_offset) {
    range.player.eye = fv_add(point, from_offset);
    range.player.yaw = DEGREES * atan2(from_offset.x, from_offset.z);
    range.player.pitch = -DEGREES * atan2(from_offset.y, hypot(from_offset.x, from_offset.z));
    game_step(&range, &(input){0}, 0);
}

static void draw(picture *taken) {
    renderer_draw(&painter, &range, WIDTH, HEIGHT);
    take_picture(taken);
}

/// What the player's decals add to the picture. It cleans them off.
static change draw_with_and_without_decals(void) {
    draw(&after);
    game_step(&range, &(input){.clean = true}, 0);
    draw(&before);
    return compare_pictures(&before, &after);
}

static void keep_id(void *user, fv_decal decal) {
    fv_decal *oldest = user;
    fv_decal_info info;
    assert_true(fv_decal_get_info(range.scene.world, decal, &info));
    if (info.group == 0 && fv_decal_get_state(range.scene.world, *oldest) == FV_DECAL_GONE) {
        *oldest = decal;
    }
}

/// The first that the player left, which must lie on that substance alone.
static fv_decal first_decal(substance expected) {
    fv_decal decal = {0};
    fv_world_visit_decals(range.scene.world, keep_id, &decal);
    fv_decal_mark mark;
    assert_int_equal(fv_decal_get_marks(range.scene.world, decal, &mark, 1), 1);
    const object *marked = range.scene.objects;
    while (marked->receiver.index != mark.receiver.index || !marked->is_solid) {
        marked++;
    }
    assert_int_equal(marked->substance, expected);
    return decal;
}

typedef struct patch {
    fv_posed_vertex vertices[MAX_FOUND];
    int count;
    fv_vec3 middle;
} patch;

static const patch *read_decal(fv_decal decal) {
    static patch read;
    static uint32_t indices[6 * MAX_FOUND];
    fv_decal_info info;
    assert_true(fv_decal_get_info(range.scene.world, decal, &info));
    assert_in_range(info.vertex_count, 3, MAX_FOUND);
    assert_in_range(info.index_count, 3, COUNT_OF(indices));
    assert_true(fv_decal_read(range.scene.world, decal, read.vertices, indices, NULL));
    read.count = info.vertex_count;
    read.middle = (fv_vec3){0};
    for (int i = 0; i < read.count; i++) {
        read.middle = fv_add(read.middle, fv_scale(read.vertices[i].position, 1.0 / read.count));
    }
    return &read;
}

static void assert_shot_leaves_hole(fv_vec3 point, fv_vec3 from_offset, substance expected) {
    look_at(point, from_offset);
    hold((input){.fire = true}, DT);
    pass_time(2.5);
    fv_vec3 hole = read_decal(first_decal(expected))->middle;
    assert_near(fv_length(fv_subtract(hole, point)), 0, 0.2);

    change shown = draw_with_and_without_decals();
    assert_in_range(shown.count, 30, 900);
    assert_near(hypot(shown.x, shown.y), 0, 6);
}

TEST(a_shot_leaves_a_hole_in_the_wall) {
    assert_shot_leaves_hole(on_wall, (fv_vec3){0.3, 0, 1.5}, CONCRETE);
}

TEST(a_shot_leaves_a_hole_in_the_terrain) {
    assert_shot_leaves_hole(on_bank, (fv_vec3){0, 1, 1.3}, EARTH);
}

TEST(cleaning_leaves_the_targets) {
    look_at(on_wall, (fv_vec3){0, 0, 5});
    hold((input){.fire = true}, 0.3);
    assert_int_equal(fv_world_get_decal_stats(range.scene.world).decals, 3);
    hold((input){.clean = true}, DT);
    assert_int_equal(fv_world_get_decal_stats(range.scene.world).decals, 0);
    assert_int_equal(fv_world_get_decal_stats(range.scene.world).permanent, 3);
}

typedef struct spark_watch {
    bool has_fallen[MAX_FOUND];
    int bounces;
} spark_watch;

static void watch_spark(void *user, const fv_particle *particle) {
    spark_watch *watch = user;
    bool is_at_wall = particle->position.z < 0; // And so not the muzzle's.
    if (strcmp(particle->emitter, "sparks") == 0 && is_at_wall) {
        assert_true(particle->position.y >= 0);
        bool *has_fallen = &watch->has_fallen[particle->id];
        watch->bounces += *has_fallen && particle->velocity.y > 0;
        *has_fallen = particle->velocity.y < 0;
    }
}

TEST(sparks_from_the_wall_bounce_on_the_ground) {
    look_at((fv_vec3){on_wall.x, 0.2, on_wall.z}, (fv_vec3){0, 1.4, 7});
    hold((input){.fire = true}, DT);
    spark_watch watch = {0};
    for (int frame = 0; frame < 60; frame++) {
        pass_time(DT);
        fv_world_visit_particles(range.scene.world, watch_spark, &watch);
    }
    assert_true(watch.bounces >= 3);
}

static fv_vec3 in_figure(fv_vec3 point) {
    fv_world *world = range.scene.world;
    assert_true(fv_node_map_point(world, fv_world_root(world), range.figure.body->node, &point));
    return point;
}

// The skin is the one that the game posed and draws, with no bones for the library to follow.
static void assert_on_skin(const patch *splat) {
    const model_mesh *source = &range.figure.model->meshes[0];
    fv_mesh_def posed = {
        .vertex_count = source->vertex_count,
        .positions = {.data = range.figure.positions},
        .index_count = 3 * source->triangle_count,
        .indices = {.data = source->indices, .type = FV_ARRAY_UINT32},
    };
    fv_geometry *skin = fv_geometry_from_mesh(&posed, NULL);
    fv_mesh_pose pose = fv_default_mesh_pose();
    assert_true(fv_node_world_matrix(range.scene.world, range.figure.body->node, &pose.matrix));
    int touching = 0;
    for (const fv_posed_vertex *v = splat->vertices; v < splat->vertices + splat->count; v++) {
        fv_ray inward = {v->position, fv_scale(v->normal, -1), 0.015, false};
        fv_ray_hit hit;
        assert_true(fv_geometry_cast_ray(skin, &pose, &inward, &hit, NULL));
        touching += hit.found;
    }
    fv_geometry_release(skin);
    assert_int_equal(touching, splat->count);
}

static void assert_splat_follows_the_leg(input shot) {
    fv_matrix feet;
    assert_true(fv_node_world_matrix(range.scene.world, range.figure.body->node, &feet));
    int thigh = model_find_node(range.figure.model, "thigh_r");
    fv_vec3 aim = fv_matrix_map_point(&range.figure.pose.nodes[thigh], (fv_vec3){0, -0.3, 0.02});
    look_at(fv_matrix_map_point(&feet, aim), (fv_vec3){-1.6, 0.2, 0});
    hold(shot, DT);
    pass_time(0.05);

    fv_decal splat = first_decal(CLAY);
    fv_vec3 start = read_decal(splat)->middle;
    fv_bounds swing = fv_bounds_empty();
    for (int i = 0; i < 20; i++) {
        pass_time(0.1);
        assert_on_skin(read_decal(splat));
        fv_vec3 place = in_figure(read_decal(splat)->middle);
        swing = fv_bounds_union(swing, (fv_bounds){place, place});
    }
    fv_vec3 end = read_decal(splat)->middle;
    assert_true(fv_length(fv_subtract(end, start)) > 1);
    assert_true(swing.max.z - swing.min.z > 0.15);

    look_at(end, (fv_vec3){-0.8, 0, 0.9});
    change shown = draw_with_and_without_decals();
    assert_true(shown.count > 30);
    assert_true(shown.brightening < 0);
    assert_near(hypot(shown.x, shown.y), 0, 15);
}

TEST(a_bullets_splat_moves_with_the_figure) {
    assert_splat_follows_the_leg((input){.fire = true});
}

TEST(a_paintballs_splat_moves_with_the_figure) {
    assert_splat_follows_the_leg((input){.paint = true});
}

typedef struct plume {
    fv_vec3 sum;
    int count;
} plume;

static void add_puff(void *user, const fv_particle *particle) {
    plume *smoke = user;
    if (strcmp(particle->emitter, "column") == 0) {
        smoke->sum = fv_add(smoke->sum, particle->position);
        smoke->count++;
    }
}

static fv_vec3 cart_place(void) {
    fv_vec3 place;
    assert_true(fv_node_position(range.scene.world, range.cart.node, &place));
    return place;
}

static fv_vec3 smoke_from_cart(void) {
    plume smoke = {0};
    fv_world_visit_particles(range.scene.world, add_puff, &smoke);
    assert_true(smoke.count > 50);
    return fv_subtract(fv_scale(smoke.sum, 1.0 / smoke.count), cart_place());
}

TEST(the_cart_carries_its_smoke) {
    double start = cart_place().x;
    pass_time(2);
    assert_true(cart_place().x - start > 3);
    assert_near(smoke_from_cart().x, 0, 0.2);

    look_at(fv_add(cart_place(), smoke_from_cart()), (fv_vec3){0, -1, 7});
    draw(&after);
    fv_instance_stop_and_clear(range.scene.world, range.cart.smoke);
    draw(&before);
    change shown = compare_pictures(&before, &after);
    assert_true(shown.count > 200);
    assert_near(shown.x, 0, 4);
}

TEST(the_smoke_can_be_left_behind_with_no_jump) {
    pass_time(0.5);
    fv_vec3 carried = smoke_from_cart();
    game_step(&range, &(input){.switch_frame = true}, 0);
    assert_near(fv_length(fv_subtract(smoke_from_cart(), carried)), 0, 1e-4);
    pass_time(1.5);
    assert_true(smoke_from_cart().x < -1.5);
}

TEST(walls_stop_the_player) {
    look_at(on_wall, (fv_vec3){0, 0, 4});
    hold((input){.forward = 1}, 2);
    assert_near(range.player.eye.z, on_wall.z + 1.3, 0.1);
}

TEST(the_mouse_and_the_keyboard_reach_the_game) {
    send_input((char *[]){"mousemove_relative", "1", "1", NULL});
    window_read_input(window);
    send_input((char *[]){"mousemove_relative", "20", "10", "click", "1", "click", "3", "key",
                          "space", "key", "c", "keydown", "w", "keydown", "a", NULL});
    input seen = {0};
    int ticks = 0;
    while (seen.right == 0) {
        input asked = window_read_input(window);
        seen = (input){asked.forward,
                       asked.right,
                       seen.turn_left + asked.turn_left,
                       seen.turn_up + asked.turn_up,
                       seen.fire || asked.fire,
                       seen.paint || asked.paint,
                       seen.switch_frame || asked.switch_frame,
                       seen.clean || asked.clean};
        tick(&ticks, "the last key", "input.err");
    }
    assert_true(seen.forward == 1 && seen.right == -1);
    assert_true(seen.fire && seen.paint && seen.switch_frame && seen.clean);
    assert_near(seen.turn_left, -2, 0.15);
    assert_near(seen.turn_up, -1, 0.15);
}

static bool shows_a_blue_sky(void) {
    const uint8_t *bgr = screen_pixel(WIDTH / 2, 3);
    return bgr[0] > bgr[2] + 20;
}

TEST(the_program_draws_and_quits) {
    assert_program_runs(shows_a_blue_sky);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_draws_and_quits),
        GAME_TEST(a_shot_leaves_a_hole_in_the_wall),
        GAME_TEST(a_shot_leaves_a_hole_in_the_terrain),
        GAME_TEST(cleaning_leaves_the_targets),
        GAME_TEST(sparks_from_the_wall_bounce_on_the_ground),
        GAME_TEST(a_bullets_splat_moves_with_the_figure),
        GAME_TEST(a_paintballs_splat_moves_with_the_figure),
        GAME_TEST(the_cart_carries_its_smoke),
        GAME_TEST(the_smoke_can_be_left_behind_with_no_jump),
        GAME_TEST(walls_stop_the_player),
        GAME_TEST(the_mouse_and_the_keyboard_reach_the_game),
    };
    return cmocka_run_group_tests(tests, open_screen, close_all);
}
