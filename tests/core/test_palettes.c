// Colour, alpha and emission are separate, and one palette swap recolours an effect.
#include "core/support.h"

// Red runs from 1 to 0 along the effect's own palette; blue does in the other.
static fv_effect *new_hit(void) {
    return new_effect(
        "'palettes': {'main': [[0, [1, 0, 0]], [1, [0, 0, 0]]]}, 'emitters': ["
        "{'name': 'whole', 'color': {'palette': 'main'}, 'alpha': 0.5, 'emission': 8},"
        "{'name': 'flash', 'color': {'palette': 'main', 'at': 0.1}, 'alpha': {'curve': [[0, 1], "
        "[1, 0]]}},"
        "{'name': 'smoke', 'color': {'palette': 'main', 'at': {'curve': [[0, 0.6], [1, 1]]}}},"
        "{'name': 'born', 'start': {'color': {'palette': 'main', 'at': {'curve': [[0, 0.2], [1, "
        "1]]}}}},"
        "{'name': 'picked', 'start': {'color': {'palette': 'main', 'at': {'min': 0.3, 'max': "
        "0.3}}}}]");
}

static const double levels[] = {0.75, 0.9, 0.3, 0.8, 0.7};

static fv_palette *create_water(void) {
    fv_gradient_key keys[] = {{1, {0, 0, 0, 1}}, {0, {0, 0, 1, 1}}};
    return fv_palette_create(&(fv_gradient){keys, 2, FV_GRADIENT_LINEAR}, NULL, NULL);
}

static fv_instance play_hit(fv_world *world, fv_effect *effect) {
    fv_instance instance = play(world, effect);
    assert_true(fv_instance_emit(world, instance, NULL, 1));
    return instance;
}

static void assert_painted(const fv_world *world, fv_instance instance, int channel) {
    particles all = particles_of(world);
    int emitter = 0;
    for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
        if (p->instance.index == instance.index) {
            assert_near(p->color[channel], levels[emitter], 1e-6);
            assert_near(p->color[2 - channel], 0, 0);
            assert_near(p->alpha, emitter == 0 ? 0.5 : (emitter == 1 ? 0.75 : 1), 1e-6);
            assert_near(p->emission, emitter == 0 ? 8 : 1, 0);
            emitter++;
        }
    }
    assert_int_equal(emitter, 5);
}

TEST(a_swap_on_one_instance_reaches_its_live_particles_only) {
    fv_world *world = new_world();
    fv_effect *hit = new_hit();
    fv_instance first = play_hit(world, hit);
    fv_instance second = play_hit(world, hit);
    step(world, 0.25);
    fv_palette *water = create_water();
    assert_true(fv_instance_set_palette(world, second, "main", water));
    fv_palette_release(water);
    assert_painted(world, first, 0);
    assert_painted(world, second, 2);

    fv_draw_list *list = new_list();
    fv_instance_set_transform(world, second, fv_transform_at(3, 0, 0));
    assert_true(fv_world_draw(world, NULL, list));
    assert_int_equal(list->batch_count, 5);

    set_json(hit, "emitters[0].spawn.rate", "0");
    step(world, 0);
    assert_painted(world, second, 2);
    assert_true(fv_instance_set_palette(world, second, "main", NULL));
    assert_painted(world, second, 0);
}

TEST(a_swap_on_the_effect_reaches_every_instance) {
    fv_world *world = new_world();
    fv_effect *hit = new_hit();
    fv_instance first = play_hit(world, hit);
    fv_instance second = play_hit(world, hit);
    step(world, 0.25);
    fv_palette *water = create_water();
    assert_true(fv_effect_set_palette(hit, "main", water, NULL));
    step(world, 0);
    assert_painted(world, first, 2);
    assert_painted(world, second, 2);

    fv_error error;
    assert_false(fv_effect_set_palette(hit, "mian", water, &error));
    assert_contains(error.message, "no palette \"mian\"; did you mean \"main\"?");
    assert_false(fv_instance_set_palette(world, first, "other", water));
    fv_palette_release(water);
}

TEST(emission_is_drawn_apart_and_dark_colours_lose_nothing) {
    fv_world *world = world_playing(
        new_emitter("'spawn': {'rate': 1}, 'color': [0.0004, 0.00002, 0], 'emission': 5000"));
    step(world, 0.1);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    const fv_sprite *sprite = list->batches[0].sprites;
    assert_near(fv_half_to_float(sprite->emission), 5000, 0);
    assert_near(fv_half_to_float(sprite->color[0]) / 0.0004, 1, 1e-3);
    assert_near(fv_half_to_float(sprite->color[1]) / 0.00002, 1, 2e-3);
}

TEST(a_palette_has_no_alpha) {
    fv_gradient_key key = {0, {1, 1, 1, 0.5}};
    fv_error error;
    assert_null(fv_palette_create(&(fv_gradient){&key, 1, FV_GRADIENT_LINEAR}, NULL, &error));
    assert_contains(error.message, "a palette has no alpha");
    assert_null(fv_palette_create(&(fv_gradient){0}, NULL, &error));
    assert_contains(error.message, "at least one key");
}

TEST(a_palette_read_from_memory_colours_an_effect_made_in_c) {
    static const char text[] = "{\"favilla\": 1, \"palette\": [[0, [0, 0, 1]], [1, [0, 0, 0]]]}";
    fv_error error;
    fv_palette *water = fv_palette_parse(text, strlen(text), NULL, NULL, &error);
    assert_non_null(water);
    fv_palette_def slot = {.name = "main", .ramp = *fv_palette_ramp(water)};
    fv_emitter_def emitter = fv_default_emitter_def();
    emitter.color = fv_color_palette("main");
    fv_effect_def def = {
        .palettes = &slot, .palette_count = 1, .emitters = &emitter, .emitter_count = 1};
    fv_effect *effect = own_effect(fv_effect_create(&def, NULL, &error), &error);
    fv_palette_release(water);
    assert_string_equal(fv_effect_emitter_name(effect, 0), "emitter0");
    assert_null(fv_effect_emitter_name(effect, 1));

    fv_world *world = new_world();
    play_hit(world, effect);
    step(world, 0.25);
    assert_near(particles_of(world).at[0].color[2], 0.75, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_swap_on_one_instance_reaches_its_live_particles_only),
        ENTRY(a_swap_on_the_effect_reaches_every_instance),
        ENTRY(emission_is_drawn_apart_and_dark_colours_lose_nothing),
        ENTRY(a_palette_has_no_alpha),
        ENTRY(a_palette_read_from_memory_colours_an_effect_made_in_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
