// The fade near the camera and the limits on size, from an effect's file to its vertices.
#include "core/support.h"

#include <favilla/expand.h>

#define ROOM 64

typedef struct vertex {
    float position[3];
    float color[4];
} vertex;

static vertex vertices[ROOM];

// From the origin toward -z. The view is 2 * d tall at a distance of d.
static fv_camera wide_camera(void) {
    fv_camera camera = fv_default_camera();
    fv_camera_perspective(&camera, 90, 2, 0.01, 1000);
    return camera;
}

// Returns the number of vertices. The emitter has a particle at each of two places, 1 apart in x.
static size_t expand(const char *render, fv_camera camera, fv_vec3 at, double scale) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.transform = pose(at, vec(0, 0, 0), vec(scale, scale, scale));
    fv_instance instance = play_with(
        world, new_emitter("'name': 'e', 'start': {'scale': [1, 0.5]}, 'render': {%s}", render),
        def);
    fv_vec3 places[] = {at, fv_add(at, vec(1, 0, 0))};
    assert_true(fv_instance_emit_at(world, instance, "e",
                                    &(fv_emit_def){.count = 2, .positions = places}, NULL));
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, &camera, list));
    if (list->batch_count == 0) {
        return 0;
    }
    fv_expander *expander = fv_expander_create(NULL, NULL);
    uint32_t indices[ROOM];
    fv_expand_source source = {.list = list, .batch = list->batches, .count = ROOM};
    fv_expand_target target = {.positions = {vertices->position, sizeof *vertices},
                               .colors = {vertices->color, sizeof *vertices},
                               .vertex_capacity = ROOM,
                               .indices = indices,
                               .index_capacity = ROOM};
    fv_expand_counts done;
    assert_true(fv_expand(expander, &source, &target, &done, NULL));
    fv_expander_destroy(expander);
    return done.vertices;
}

static double extent(int axis) {
    return fabs((double)vertices[3].position[axis] - vertices[0].position[axis]);
}

#define FADE "'near_fade': {'min': 1, 'max': 5}"
#define LIMITS "'screen_size': {'min': 0.01, 'max': 0.25}"

TEST(a_particle_eases_out_near_the_eye_and_then_covers_nothing) {
    const double cases[][3] = {{9, 1, 1}, {3, 1, 0.5}, {2, 1, 5.0 / 32}, {6, 2, 0.5}, {0.5, 1, 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        expand(FADE, wide_camera(), vec(0, 0, -cases[i][0]), cases[i][1]);
        assert_near(vertices[0].color[3], cases[i][2], 1e-5);
        assert_near(extent(0), cases[i][2] > 0 ? cases[i][1] : 0, 1e-5);
    }
    expand(FADE, fv_default_camera(), vec(0, 0, 0), 1);
    assert_near(vertices[0].color[3], 1, 0);
}

TEST(a_particle_keeps_its_proportions_within_its_limits_on_screen) {
    const double cases[][2] = {{1, 0.5}, {10, 1}, {200, 4}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        expand(LIMITS, wide_camera(), vec(0, 0, -cases[i][0]), 1);
        assert_near(extent(0), cases[i][1], 1e-4);
        assert_near(extent(1), cases[i][1] / 2, 1e-4);
    }
    fv_camera flat = fv_default_camera();
    fv_camera_orthographic(&flat, 300, 1, -9, 9);
    expand(LIMITS, flat, vec(0, 0, 0), 1);
    assert_near(extent(0), 3, 1e-4);
}

TEST(a_ribbon_has_both) {
    assert_int_equal(expand("'type': 'ribbon', 'attach': false, 'near_fade': {'max': 400}, " LIMITS,
                            wide_camera(), vec(0, 0, -200), 1),
                     4);
    assert_near(extent(1), 4, 1e-3);
    assert_near(vertices[0].color[3], 0.5, 1e-3);
}

TEST(what_reaches_into_view_only_by_its_least_size_is_not_culled) {
    assert_int_equal(expand("", wide_camera(), vec(0, 108, -100), 1), 0);
    assert_int_equal(expand("'screen_size': {'min': 0.2}", wide_camera(), vec(0, 108, -100), 1), 8);
    assert_near(vertices[3].position[1], 98, 1e-3);
}

TEST(limits_that_are_the_wrong_way_round_are_refused) {
    fv_error error;
    assert_null(try_effect(&error, "'emitters': [{'render': {'near_fade': {'min': 2}}}]"));
    assert_non_null(
        strstr(error.message, "near_fade: needs a \"max\" of at least its \"min\" of 2"));
    assert_null(
        try_effect(&error, "'emitters': [{'render': {'screen_size': {'min': 2, 'max': 1}}}]"));
    assert_non_null(strstr(error.message, "screen_size: needs a \"max\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_particle_eases_out_near_the_eye_and_then_covers_nothing),
        ENTRY(a_particle_keeps_its_proportions_within_its_limits_on_screen),
        ENTRY(a_ribbon_has_both),
        ENTRY(what_reaches_into_view_only_by_its_least_size_is_not_culled),
        ENTRY(limits_that_are_the_wrong_way_round_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
