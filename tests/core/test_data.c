// Channels of custom data: names, modes, edits, and the values that a game gives.
#include "core/support.h"

#include <stdio.h>

static const fv_channel *channel_of(const fv_particle *p, const char *name) {
    for (int i = 0; i < p->material->channel_count; i++) {
        if (strcmp(p->material->channels[i].name, name) == 0) {
            return &p->material->channels[i];
        }
    }
    return NULL;
}

static const float *data_of(const fv_particle *p, const char *name) {
    const fv_channel *channel = channel_of(p, name);
    assert_non_null(channel);
    return p->data + channel->data_offset;
}

static double first_value(const fv_world *world, const char *name) {
    return *data_of(particles_of(world).at, name);
}

// Plays `count` particles of the emitter "e", and lets a quarter of their lives pass.
static fv_instance play_quarter(fv_world *world, fv_effect *effect, int count) {
    fv_instance instance = play(world, effect);
    assert_true(fv_instance_emit(world, instance, NULL, count));
    step(world, 0.25);
    return instance;
}

static fv_effect *new_with_data(const char *channels) {
    return new_emitter("'name': 'e', 'data': {%s}", channels);
}

TEST(each_mode_of_a_number_and_of_a_colour_gives_its_value) {
    fv_world *world = new_world();
    play_quarter(
        world,
        new_with_data(
            "'a': -3, 'b': {'min': 2, 'max': 4}, 'c': {'curve': [[0, 0], [1, 8]]},"
            "'d': {'min': {'curve': [[0, 0], [1, 4]]}, 'max': {'curve': [[0, 0], [1, 8]]}},"
            "'A': '#ff000080', 'B': {'min': [0, 0, 1], 'max': [1, 2, 1]},"
            "'C': {'gradient': [[0, [0, 4, 0, 0]], [1, [4, 0, 0, 1]]]},"
            "'D': {'min': {'gradient': [[0, [0, 0, 0]], [1, [4, 0, 0]]]},"
            "      'max': {'gradient': [[0, [0, 0, 0]], [1, [0, 4, 0]]]}}"),
        2000);
    particles all = particles_of(world);
    double sums[3] = {0};
    for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
        assert_near(*data_of(p, "a"), -3, 0);
        assert_near(*data_of(p, "b"), 3, 1);
        assert_near(*data_of(p, "c"), 2, 1e-6);
        assert_near(*data_of(p, "d"), 1.5, 0.5);
        assert_near(data_of(p, "A")[0], 1, 0);
        assert_near(data_of(p, "A")[3], 128 / 255.0, 1e-6);
        assert_near(data_of(p, "B")[1], 2 * data_of(p, "B")[0], 1e-6);
        assert_memory_equal(data_of(p, "C"), ((float[]){1, 3, 0, 0.25f}), 16);
        assert_near(data_of(p, "D")[0] + data_of(p, "D")[1], 1, 1e-6);
        double b = *data_of(p, "b") - 3;
        sums[0] += b;
        sums[1] += b * b;
        sums[2] += b * (*data_of(p, "d") - 1.5);
    }
    assert_near(sums[0] / all.count, 0, 0.05);
    assert_near(sums[1] / all.count, 1 / 3.0, 0.03);
    assert_near(sums[2] / all.count, 0, 0.015); // Each channel picks for itself.
}

TEST(a_channel_can_follow_speed_a_parameter_and_a_palette) {
    fv_world *world = new_world();
    fv_instance instance = play_quarter(
        world,
        new_effect("'parameters': {'p': 1}, 'palettes': {'m': [[0, [0, 0, 0]], [1, [1, 0, 0]]]},"
                   "'emitters': [{'start': {'speed': 3}, 'data': {'pal': {'palette': 'm'},"
                   "'fast': {'curve': [[0, 0], [10, 1]], 'over': 'speed', 'times': 'p'}}}]"),
        1);
    assert_true(fv_instance_set_parameter(world, instance, "p", 2));
    assert_near(first_value(world, "fast"), 0.6, 1e-6);
    assert_near(first_value(world, "pal"), 0.25, 1e-6);
}

TEST(channels_have_a_namespace_of_their_own) {
    static const char *const names[] = {"VOL",       "COLOR", "color", "toString",
                                        "__proto__", "9",     "type",  "data"};
    fv_effect *effect = new_with_data("");
    for (int i = 0; i < 8; i++) {
        fv_channel_def channel = fv_number_channel(names[i], fv_number_constant(i));
        assert_true(fv_effect_add_data(effect, "e", &channel, NULL));
    }
    assert_true(fv_effect_set_number(effect, "emitters[0].data.color", 20, NULL));
    char *text = fv_effect_to_json(effect, NULL);
    fv_error error;
    fv_effect *saved = own_effect(fv_effect_parse(text, strlen(text), NULL, NULL, &error), &error);
    fv_json_free(text);

    fv_world *world = new_world();
    play_quarter(world, saved, 1);
    for (int i = 0; i < 8; i++) {
        assert_string_equal(fv_effect_definition(saved)->emitters[0].data[i].name, names[i]);
        assert_near(first_value(world, names[i]), i == 2 ? 20 : i, 0);
    }
}

TEST(a_bad_or_repeated_name_is_refused_with_the_reason) {
    static const char *const cases[][2] = {
        {"a", "used twice"},
        {"a b", "only ASCII letters, digits and underscores"},
        {"x();}", "only ASCII letters"},
        {"caf\xc3\xa9", "only ASCII letters"},
        {"", "must not be empty"},
        {NULL, "is missing"},
    };
    fv_effect *effect = new_with_data("'a': 1");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_error error;
        fv_channel_def channel = fv_color_channel(cases[i][0], fv_color_constant((fv_rgba){0}));
        assert_false(fv_effect_add_data(effect, "e", &channel, &error));
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(fv_effect_definition(effect)->emitters[0].data_count, 1);
    }
    fv_error error;
    assert_false(fv_effect_remove_data(effect, "e", "A", &error));
    assert_contains(error.message, "no channel \"A\"; did you mean \"a\"?");
    assert_null(fv_effect_find_data(effect, "f", "a", &error));
    assert_contains(error.message, "no emitter \"f\"");
}

TEST(a_wrong_value_is_reported_as_the_kind_that_it_looks_like) {
    static const char *const cases[][2] = {
        {"'0.5'", "remove the quotes"},
        {"'red'", "is not a colour"},
        {"[[0, 1], [1, 0]]", "not a bare list"},
        {"{'min': 1, 'max': '#fff'}", "data.x.min: must be a colour"},
        {"{'per_particle': 1}", "must be true or false"},
        {"null", "must be a number, not null"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char members[200];
        fv_error error;
        snprintf(members, sizeof members, "'emitters': [{'data': {'x': %s}}]", cases[i][0]);
        assert_null(try_effect(&error, members));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(edits_show_in_the_next_frame_and_leave_nothing_stale) {
    fv_effect *effect = new_with_data("'kept': {'min': 0, 'max': 1}");
    fv_world *world = new_world();
    play_quarter(world, effect, 1);
    double kept = first_value(world, "kept");

    fv_channel_def channel = fv_number_channel("x", fv_number_range(10, 20));
    assert_true(fv_effect_add_data(effect, "e", &channel, NULL));
    step(world, 0);
    assert_near(first_value(world, "x"), 15, 5);

    channel = fv_color_channel("x", fv_color_constant((fv_rgba){0.5, 0, 0, 1}));
    assert_true(fv_effect_change_data(effect, "e", &channel, NULL));
    assert_true(fv_effect_find_data(effect, "e", "x", NULL)->is_color);
    step(world, 0);
    assert_memory_equal(data_of(particles_of(world).at, "x"), ((float[]){0.5f, 0, 0, 1}), 16);

    assert_true(fv_effect_remove_data(effect, "e", "x", NULL));
    step(world, 0);
    assert_null(channel_of(particles_of(world).at, "x"));
    assert_near(first_value(world, "kept"), kept, 0);
}

TEST(a_clone_is_independent_and_its_channels_still_share_their_palette) {
    fv_effect *source = new_effect("'palettes': {'m': [[0, [1, 0, 0]]]}, 'emitters': [{'name': 'e',"
                                   "'data': {'a': {'palette': 'm'}, 'b': {'palette': 'm'}}}]");
    fv_effect *clone = own_effect(fv_effect_clone(source, NULL), NULL);
    set_json(clone, "palettes.m", "[[0, [0.5, 0, 0]]]");
    assert_true(fv_effect_remove_data(source, "e", "b", NULL));
    fv_world *worlds[] = {new_world(), new_world()};
    play_quarter(worlds[0], source, 1);
    play_quarter(worlds[1], clone, 1);
    assert_near(first_value(worlds[0], "a"), 1, 0);
    assert_near(first_value(worlds[1], "a"), 0.5, 0);
    assert_near(first_value(worlds[1], "b"), 0.5, 0);
}

static fv_effect *new_with_many(int count, fv_error *error) {
    static char names[FV_MAX_CHANNELS + 1][8];
    static fv_channel_def channels[FV_MAX_CHANNELS + 1];
    for (int i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "c%d", i % 10000);
        channels[i] = fv_color_channel(names[i], fv_color_constant((fv_rgba){i, 0, 0, 1}));
    }
    fv_emitter_def emitter = fv_default_emitter_def();
    emitter.data = channels;
    emitter.data_count = count;
    emitter.render.shader = "a.glsl";
    return fv_effect_create(&(fv_effect_def){.emitters = &emitter, .emitter_count = 1}, NULL,
                            error);
}

TEST(a_thousand_channels_cost_no_memory_in_particles_or_draw_data) {
    size_t sizes[2][2];
    fv_error error;
    for (int i = 0; i < 2; i++) {
        fv_world *world = new_world();
        play_quarter(world, own_effect(new_with_many(i * FV_MAX_CHANNELS, &error), &error), 300);
        fv_draw_list *list = new_list();
        assert_true(fv_world_draw(world, NULL, list));
        sizes[i][0] = fv_world_get_stats(world).particle_bytes;
        sizes[i][1] = list->data_size;
        assert_true(i == 0 || *data_of(&particles_of(world).at[299], "c1023") == 1023);
    }
    assert_memory_equal(sizes[0], sizes[1], sizeof sizes[0]);
    assert_null(new_with_many(FV_MAX_CHANNELS + 1, &error));
    assert_int_equal(error.status, FV_ERROR_LIMIT);
}

TEST(instances_have_their_own_values_in_one_batch) {
    fv_effect *effect = new_with_data("'x': 1, 'tint': '#fff'");
    fv_world *world = new_world();
    play_quarter(world, effect, 1);
    fv_instance second = play_quarter(world, effect, 1);
    assert_true(fv_instance_set_data(world, second, NULL, "x", -7));
    assert_true(fv_instance_set_data_color(world, second, "e", "tint", (fv_rgba){2, 3, 4, 0.5}));

    fv_draw_list *list = new_list();
    list->wanted_streams = 1U << FV_STREAM_DATA;
    assert_true(fv_world_draw(world, NULL, list));
    assert_true(fv_instance_clear_data(world, second, NULL, "x"));
    assert_int_equal(list->batch_count, 1);
    assert_memory_equal(fv_batch_stream(list->batches, FV_STREAM_DATA),
                        ((float[]){1, 1, 1, 1, 1, -7, 2, 3, 4, 0.5f}), 40);
    assert_null(list->batches[0].spans[0].data);
    assert_near(list->batches[0].spans[1].data[0], -7, 0);
    assert_near(*data_of(&particles_of(world).at[1], "x"), 1, 0);
}

TEST(an_instances_value_follows_its_channel_and_goes_with_it) {
    fv_effect *effect = new_with_data("'gone': 1, 'changed': 1, 'kept': 1");
    fv_world *world = new_world();
    fv_instance instance = play_quarter(world, effect, 1);
    assert_true(fv_instance_set_data(world, instance, NULL, "gone", 2));
    assert_true(fv_instance_set_data(world, instance, NULL, "changed", 3));
    assert_true(fv_instance_set_data(world, instance, NULL, "kept", 4));
    set_json(effect, "emitters[0].data", "{'kept': {'min': 8, 'max': 9}, 'changed': '#000'}");
    step(world, 0);
    set_json(effect, "emitters[0].data.gone", "5");
    step(world, 0);
    assert_near(first_value(world, "kept"), 4, 0);
    assert_near(first_value(world, "changed"), 0, 0);
    assert_near(first_value(world, "gone"), 5, 0);
}

TEST(a_wrong_value_from_the_game_is_refused_and_changes_nothing) {
    fv_world *world = new_world();
    fv_instance instance =
        play_quarter(world, new_with_data("'x': 1, 'heat': {'per_particle': true}"), 1);
    const char *message = fv_world_error(world)->message;
    uint64_t hash = fv_world_hash(world);
    assert_false(fv_instance_set_data(world, instance, NULL, "haet", 2));
    assert_contains(message, "did you mean \"heat\"?");
    assert_false(fv_instance_set_data(world, instance, NULL, "x", NAN));
    assert_false(fv_instance_set_data_color(world, instance, NULL, "x", (fv_rgba){0}));
    assert_contains(message, "is a number");

    float values[] = {2, INFINITY};
    uint32_t ids[] = {0, 0};
    assert_false(
        fv_instance_write_data(world, instance, "e", ids, 1, &(fv_particle_data){"x", 1, values}));
    assert_contains(message, "needs \"per_particle\": true");
    fv_particle_data heat = {"heat", 1, values};
    assert_false(fv_instance_write_data(world, instance, "e", ids, 2, &heat));
    assert_false(fv_instance_write_data(world, instance, NULL, ids, 1, &heat));
    assert_false(fv_instance_emit_with_data(world, instance, "e", 2, &heat, 1, NULL));
    assert_false(fv_instance_emit_with_data(world, instance, "e", 1, NULL, 1, NULL));
    assert_int_equal(fv_world_hash(world), hash);
}

TEST(written_values_come_before_the_instances_and_reach_the_shaders_stream) {
    fv_effect *effect =
        new_emitter("'name': 'e', 'max_particles': 3, 'render': {'shader': 'a.glsl'}, 'data': {"
                    "'heat': {'value': 1, 'per_particle': true}, 'tint': {'value': '#fff', "
                    "'per_particle': true}}");
    fv_world *world = new_world();
    fv_instance instance = play_quarter(world, effect, 1);
    fv_particle_data data[] = {{"heat", 1, (float[]){5, FV_NO_VALUE, 7}},
                               {"tint", 4, (float[]){1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0}}};
    fv_id_range ids;
    assert_true(fv_instance_emit_with_data(world, instance, "e", 3, data, 2, &ids));
    assert_int_equal(ids.first, 1);
    assert_int_equal(ids.count, 2);
    assert_true(fv_instance_set_data(world, instance, NULL, "heat", 9));

    fv_draw_list *list = new_list();
    list->wanted_streams = 1U << FV_STREAM_DATA;
    assert_true(fv_world_draw(world, NULL, list));
    const float none = FV_NO_VALUE;
    assert_memory_equal(fv_batch_stream(list->batches, FV_STREAM_DATA),
                        ((float[]){9, 1, 1, 1, 1, 5, 1, 2, 3, 4, 9, 5, 6, 7, 8}), 60);
    assert_memory_equal(fv_batch_stream(list->batches, FV_STREAM_WRITTEN),
                        ((float[]){none, none, none, none, none, 1, 2, 3, 4, 5, 5, 6, 7, 8, none}),
                        60);
}

enum {
    MOST_IDS = 40000
};

static void write_at_random(dice *d, fv_world *world, fv_instance instance, float *expected) {
    uint32_t ids[300];
    float values[300];
    uint32_t first = (uint32_t)roll_below(d, (int)born(world));
    for (uint32_t i = 0; i < 300; i++) {
        ids[i] = i < 150 ? first + i : (uint32_t)roll_below(d, MOST_IDS);
        values[i] = (float)roll(d, -5, 5);
        if (ids[i] < born(world)) {
            expected[ids[i]] = values[i];
        }
    }
    assert_true(fv_instance_write_data(world, instance, "e", ids, 300,
                                       &(fv_particle_data){"x", 1, values}));
}

TEST(written_values_stay_with_their_particles_through_deaths_and_edits) {
    static const char *const layouts[] = {
        "{'x': {'per_particle': true}}",
        "{'a': {'value': 3, 'per_particle': true}, 'x': {'per_particle': true}}",
        "{'x': {'per_particle': true}, 'a': {'value': [3, 0, 0], 'per_particle': true}}",
    };
    static float expected[MOST_IDS];
    fv_effect *effect = new_emitter("'name': 'e', 'spawn': {'rate': 15000}, "
                                    "'start': {'lifetime': {'min': 0.1, 'max': 1}}");
    fv_world *world = new_world();
    fv_instance instance = play(world, effect);
    dice d = {4};
    for (int round = 0; round < 12; round++) {
        set_json(effect, "emitters[0].data", layouts[round % 3]);
        run(world, 0.1, 60);
        write_at_random(&d, world, instance, expected);
        particles all = particles_of(world);
        for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
            assert_near(*data_of(p, "x"), expected[p->id], 0);
            assert_true(round % 3 == 0 || *data_of(p, "a") == 3);
        }
    }
}

TEST(only_so_many_numbers_can_be_per_particle) {
    fv_error error;
    assert_null(try_effect(&error, "'emitters': [{'data': {'n': {'per_particle': true},"
                                   "'a': {'value': '#000', 'per_particle': true},"
                                   "'b': {'value': '#000', 'per_particle': true},"
                                   "'c': {'value': '#000', 'per_particle': true}}}]"));
    assert_contains(error.message, "has 13 \"per_particle\" numbers");
    assert_null(try_effect(
        &error, "'emitters': [], 'decals': {'d': {'data': {'n': {'per_particle': true}}}}"));
    assert_contains(error.message, "decals.d.data: only an emitter's");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_mode_of_a_number_and_of_a_colour_gives_its_value),
        ENTRY(a_channel_can_follow_speed_a_parameter_and_a_palette),
        ENTRY(channels_have_a_namespace_of_their_own),
        ENTRY(a_bad_or_repeated_name_is_refused_with_the_reason),
        ENTRY(a_wrong_value_is_reported_as_the_kind_that_it_looks_like),
        ENTRY(edits_show_in_the_next_frame_and_leave_nothing_stale),
        ENTRY(a_clone_is_independent_and_its_channels_still_share_their_palette),
        ENTRY(a_thousand_channels_cost_no_memory_in_particles_or_draw_data),
        ENTRY(instances_have_their_own_values_in_one_batch),
        ENTRY(an_instances_value_follows_its_channel_and_goes_with_it),
        ENTRY(a_wrong_value_from_the_game_is_refused_and_changes_nothing),
        ENTRY(written_values_come_before_the_instances_and_reach_the_shaders_stream),
        ENTRY(written_values_stay_with_their_particles_through_deaths_and_edits),
        ENTRY(only_so_many_numbers_can_be_per_particle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
