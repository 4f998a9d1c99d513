// The order of drawing, within an instance and between instances, and what shares a batch.
#include "core/support.h"

// It looks at the origin from a distance of 20, `degrees` round from +z.
static fv_camera camera_at(double degrees) {
    fv_camera camera = fv_default_camera();
    fv_vec3 eye = vec(20 * sin(degrees * PI / 180), 0, 20 * cos(degrees * PI / 180));
    fv_camera_look_at(&camera, eye, vec(0, 0, 0), vec(0, 1, 0));
    fv_camera_perspective(&camera, 60, 1, 0.1, 100);
    return camera;
}

static const fv_draw_list *draw_with(const fv_world *world, const fv_camera *camera) {
    fv_draw_list *list = new_list();
    list->wanted_streams = 1U << FV_STREAM_ID;
    assert_true(fv_world_draw(world, camera, list));
    return list;
}

static const fv_draw_list *draw_from(const fv_world *world, double degrees) {
    fv_camera camera = camera_at(degrees);
    return draw_with(world, &camera);
}

// Each instance's user data is its letter.
static fv_instance burst(fv_world *world, fv_effect *effect, const char *letter, fv_vec3 at) {
    fv_play_def def = fv_default_play_def();
    def.transform.position = at;
    def.user_data = (void *)letter;
    fv_instance instance = play_with(world, effect, def);
    assert_true(fv_instance_emit(world, instance, NULL, 1));
    return instance;
}

// Each batch as its emitter's name and its instances' letters: "1ab 2ab".
static void assert_order(const fv_draw_list *list, const char *expected) {
    char text[200] = "";
    size_t length = 0;
    for (const fv_batch *batch = list->batches; batch < list->batches + list->batch_count;
         batch++) {
        text[length++] = batch->emitter[0];
        for (int i = 0; i < batch->span_count; i++) {
            text[length++] = *(const char *)batch->spans[i].user_data;
        }
        text[length++] = ' ';
    }
    text[length - 1] = '\0';
    assert_string_equal(text, expected);
}

static fv_effect *new_pair(const char *first_blend, const char *second_blend) {
    return new_effect("'emitters': [{'name': '1', 'shape': {'position': [0, 0, 0.3]}, "
                      "'render': {'blend': '%s'}}, {'name': '2', 'render': {'blend': '%s'}}]",
                      first_blend, second_blend);
}

TEST(an_instances_emitters_never_swap_as_the_camera_turns) {
    fv_world *world = new_world();
    burst(world, new_pair("normal", "normal"), "a", vec(0, 0, 0));
    for (int degrees = 0; degrees < 360; degrees += 30) {
        assert_order(draw_from(world, degrees), "1a 2a");
    }
}

TEST(instances_sort_as_units_and_share_batches_where_they_do_not_overlap) {
    fv_effect *effect = new_pair("normal", "additive");
    fv_world *world = new_world();
    burst(world, effect, "a", vec(0, 0, 4));
    burst(world, effect, "b", vec(0, 0, -4));
    assert_order(draw_from(world, 0), "1b 2b 1a 2a");
    assert_order(draw_from(world, 180), "1a 2a 1b 2b");
    assert_order(draw_from(world, 80), "1ba 2ba");
}

TEST(additive_instances_share_batches_unless_something_comes_between) {
    fv_effect *glow = new_pair("additive", "additive");
    fv_world *world = new_world();
    burst(world, glow, "a", vec(0, 0, 4));
    burst(world, glow, "b", vec(0, 0, -4));
    assert_order(draw_from(world, 0), "1ba 2ba");
    burst(world, new_emitter("'name': 's'"), "c", vec(0, 0, 0));
    assert_order(draw_from(world, 0), "1b 2b sc 1a 2a");
}

TEST(layers_come_before_depth_and_ties_go_by_the_order_of_playing) {
    fv_effect *effect =
        new_effect("'emitters': [{'name': '1'}, {'name': '2', 'render': {'layer': -1}}]");
    fv_world *world = new_world();
    fv_instance near = burst(world, effect, "a", vec(0, 0, 4));
    burst(world, effect, "b", vec(0, 0, 0));
    burst(world, effect, "c", vec(0, 0, 0));
    assert_order(draw_from(world, 0), "2bca 1bca");

    assert_true(fv_instance_set_sort_layer(world, near, -5));
    const fv_draw_list *list = draw_from(world, 0);
    assert_order(list, "2a 1a 2bc 1bc");
    assert_int_equal(list->batches[0].layer, -6);
    assert_false(fv_instance_set_sort_layer(world, near, FV_MAX_LAYER + 1));
}

TEST(two_fires_side_by_side_do_not_trade_places_as_they_burn) {
    fv_effect *fire = new_emitter("'name': '1', 'spawn': {'rate': 30}, 'start': {'speed': 1},"
                                  "'shape': {'type': 'sphere', 'radius': 0.3}");
    fv_world *world = new_world();
    burst(world, fire, "a", vec(0.2, 0, 0));
    fv_play_def def = fv_default_play_def();
    def.seed = 5;
    def.user_data = "b";
    play_with(world, fire, def);
    run(world, 0.5, 60);
    for (int frame = 0; frame < 60; frame++) {
        step(world, 1 / 60.0);
        assert_order(draw_from(world, 0), "1ab");
    }
}

typedef struct drawn {
    int instance;
    int emitter;
    int layer;
    float depth;
    bool adds_light;
    double x, y, radius; // On screen.
} drawn;

static int list_spans(const fv_draw_list *list, drawn *all) {
    int count = 0;
    for (const fv_batch *batch = list->batches; batch < list->batches + list->batch_count;
         batch++) {
        for (int i = 0; i < batch->count; i++) {
            const float *at = batch->sprites[i].position;
            all[count++] = (drawn){(int)batch->spans[i].instance.index,
                                   batch->emitter[0],
                                   batch->layer,
                                   batch->spans[i].depth,
                                   batch->material.blend == FV_BLEND_ADDITIVE,
                                   at[0] / (20 - at[2]),
                                   at[1] / (20 - at[2]),
                                   0.5 / (20 - at[2])};
        }
    }
    return count;
}

static void assert_may_precede(const drawn *a, const drawn *b) {
    assert_true(a->layer <= b->layer);
    if (a->layer < b->layer) {
        return;
    }
    double reach = a->radius + b->radius;
    bool overlap = fabs(a->x - b->x) < reach && fabs(a->y - b->y) < reach;
    if (a->instance == b->instance) {
        assert_true(a->emitter < b->emitter);
    } else if (overlap && !(a->adds_light && b->adds_light)) {
        assert_true(a->depth >= b->depth);
    }
}

TEST(merging_never_reorders_what_overlaps_in_random_scenes) {
    enum {
        INSTANCES = 150
    };
    fv_effect *effects[] = {new_pair("normal", "additive"), new_pair("additive", "additive"),
                            new_pair("multiply", "normal")};
    for (uint64_t seed = 0; seed < 20; seed++) {
        dice d = {seed};
        fv_world *world = new_world();
        for (int i = 0; i < INSTANCES; i++) {
            fv_vec3 at = roll_vector(&d, -7, 7);
            fv_instance instance = burst(world, effects[roll_below(&d, 3)], "a", at);
            fv_instance_set_sort_layer(world, instance, roll_below(&d, 1 + (int)seed % 2));
        }
        const fv_draw_list *list = draw_from(world, 0);
        drawn all[2 * INSTANCES];
        int count = list_spans(list, all);
        assert_int_equal(count, 2 * INSTANCES);
        assert_true(list->batch_count < count / 2);
        for (int i = 0; i < count; i++) {
            for (int later = i + 1; later < count; later++) {
                assert_may_precede(&all[i], &all[later]);
            }
        }
    }
}

TEST(particles_sort_by_depth_at_any_count_and_ties_go_oldest_first) {
    static const char *const shapes[] = {
        "'type': 'box', 'size': [9, 9, 9]",
        "'type': 'box', 'size': [1, 1, 90]", // Some are behind the eye.
        "'type': 'box', 'size': [9, 9, 0]",
        "'type': 'box', 'size': [9, 9, 0.00002]",
    };
    static const int counts[] = {1, 2, 64, 65, 1023, 20000};
    for (size_t n = 0; n < 24; n++) {
        fv_world *world = new_world();
        fv_effect *effect =
            new_emitter("'shape': {%s}, 'render': {'sort': 'depth'}", shapes[n % 4]);
        fv_instance_emit(world, play(world, effect), NULL, counts[n / 4]);
        fv_camera camera = camera_at(0);
        camera.cull = false;
        const fv_batch *batch = draw_with(world, &camera)->batches;
        const fv_identity *ids = fv_batch_stream(batch, FV_STREAM_ID);
        particles all = particles_of(world);
        assert_int_equal(batch->count, all.count);
        for (int i = 0; i < batch->count; i++) {
            assert_near(batch->sprites[i].position[0], all.at[ids[i].id].position.x, 0);
        }
        fv_bounds bounds = fv_world_bounds(world);
        for (int i = 1; i < batch->count; i++) {
            float before = batch->sprites[i - 1].position[2];
            float now = batch->sprites[i].position[2];
            bool ties = fabsf(before - now) < (bounds.max.z - bounds.min.z) / 2e6;
            assert_true(before < now || (ties && ids[i - 1].id < ids[i].id));
        }
    }
}

TEST(millions_of_particles_sort_too) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'shape': {'type': 'box'}, 'render': {'sort': 'depth'}");
    fv_instance_emit(world, play(world, effect), NULL, 2200000);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    const fv_sprite *sprites = list->batches[0].sprites;
    assert_near(sprites[2199999].position[2], 0.5, 1e-4);
    for (int i = 1; i < list->particle_count; i++) {
        assert_true(sprites[i - 1].position[2] < sprites[i].position[2] + 2e-6f);
    }
}

TEST(the_newest_can_be_drawn_first) {
    fv_world *world =
        world_playing(new_emitter("'spawn': {'rate': 9000}, 'render': {'sort': 'newest_first'}"));
    run(world, 0.5, 60);
    const fv_batch *batch = draw_from(world, 0)->batches;
    const fv_identity *ids = fv_batch_stream(batch, FV_STREAM_ID);
    for (int i = 0; i < 4500; i++) {
        assert_int_equal(ids[i].id, 4499 - i);
        assert_near(batch->sprites[i].life / 65535.0, (i + 1) / 9000.0, 1e-5);
    }
}

TEST(an_offset_pulls_particles_nearer_and_leaves_them_where_they_were_on_screen) {
    fv_world *world = new_world();
    fv_instance instance =
        burst(world, new_emitter("'render': {'offset': 2.5}"), "a", vec(0, 0, 0));
    fv_instance_set_transform(world, instance, pose(vec(3, 0, 16), vec(0, 0, 0), vec(1, 1, 1)));
    const fv_sprite *sprite = draw_from(world, 0)->batches[0].sprites;
    assert_memory_equal(sprite->position, ((float[]){1.5f, 0, 18}), 12);
    assert_near(fv_half_to_float(sprite->size[0]), 0.5, 0);
    assert_true(fv_instance_bounds(world, instance).max.z > 18.25);

    // It scales with the instance, and stops short of the eye.
    fv_instance_set_transform(world, instance, pose(vec(0, 0, 16), vec(0, 0, 0), vec(2, 2, 2)));
    assert_near(draw_from(world, 0)->batches[0].sprites[0].position[2], 19, 1e-6);

    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    assert_near(list->batches[0].sprites[0].position[2], 21, 0);
    assert_near(fv_half_to_float(list->batches[0].sprites[0].size[0]), 2, 0);
}

TEST(what_a_shader_or_a_mesh_file_may_move_is_culled_only_with_a_margin) {
    static const struct {
        const char *render;
        int drawn;
    } cases[] = {
        {"'type': 'mesh'", 0},
        {"'type': 'mesh', 'mesh': 'tree.glb'", 1},
        {"'shader': 'a.glsl'", 1},
        {"'shader': 'a.glsl', 'margin': 1", 0},
        {"'shader': 'a.glsl', 'margin': 30", 1},
        {"'pivot': [30, 0, 0]", 1},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_world *world = new_world();
        burst(world, new_emitter("'render': {%s}", cases[i].render), "a", vec(40, 0, 0));
        assert_int_equal(draw_from(world, 0)->particle_count, cases[i].drawn);
    }
}

TEST(an_emitter_of_type_none_lives_and_is_not_drawn) {
    fv_world *world = new_world();
    burst(world, new_emitter("'render': {'type': 'none'}"), "a", vec(0, 0, 0));
    assert_int_equal(particles_of(world).count, 1);
    assert_int_equal(draw_from(world, 0)->batch_count, 0);
    assert_true(fv_bounds_is_empty(fv_world_bounds(world)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(an_instances_emitters_never_swap_as_the_camera_turns),
        ENTRY(instances_sort_as_units_and_share_batches_where_they_do_not_overlap),
        ENTRY(additive_instances_share_batches_unless_something_comes_between),
        ENTRY(layers_come_before_depth_and_ties_go_by_the_order_of_playing),
        ENTRY(two_fires_side_by_side_do_not_trade_places_as_they_burn),
        ENTRY(merging_never_reorders_what_overlaps_in_random_scenes),
        ENTRY(particles_sort_by_depth_at_any_count_and_ties_go_oldest_first),
        ENTRY(millions_of_particles_sort_too),
        ENTRY(the_newest_can_be_drawn_first),
        ENTRY(an_offset_pulls_particles_nearer_and_leaves_them_where_they_were_on_screen),
        ENTRY(what_a_shader_or_a_mesh_file_may_move_is_culled_only_with_a_margin),
        ENTRY(an_emitter_of_type_none_lives_and_is_not_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
