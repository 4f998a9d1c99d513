// The allocator hook: nothing leaks, a steady state allocates nothing, and failure is survived.
#include "core/support.h"

static fv_world *create_world(ledger *books, fv_error *error) {
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(books);
    return fv_world_create(&def, error);
}

static fv_draw_list *create_list(ledger *books) {
    fv_allocator allocator = allocator_of(books);
    return fv_draw_list_create(&allocator);
}

TEST(a_steady_state_allocates_nothing_and_holds_little) {
    ledger books = {0};
    fv_world *world = create_world(&books, NULL);
    fv_draw_list *list = create_list(&books);
    fv_error error;
    fv_effect *hit =
        new_emitter("'loop': false, 'duration': 0.1, 'spawn': {'bursts': [{'count': 20}]}");
    fv_play(world, own_effect(fv_effect_load(SOURCE_DIR "/bench/fountain.json", &error), &error),
            NULL);
    long settled = 0;
    for (int frame = 0; frame < 240; frame++) {
        settled = frame == 180 ? books.allocations : settled;
        fv_play(world, hit, NULL);
        step(world, 1.0 / 20);
        assert_true(frame % 10 != 0 || fv_world_draw(world, NULL, list));
    }
    assert_int_equal(books.allocations, settled);
    assert_near(alive(world), 100000, 1000);
    assert_true(fv_world_get_stats(world).particle_bytes <= 48 * (size_t)alive(world));
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
}

TEST(fields_children_and_events_allocate_nothing_in_a_steady_state) {
    ledger books = {0};
    fv_world *world = create_world(&books, NULL);
    fv_effect *blast = new_effect(
        "'emitters': [{'name': 'spark', 'start': {'lifetime': 0.2}}, {'field': true, 'loop': false,"
        "'duration': 0.2, 'spawn': {'bursts': [{'count': 20}]}, 'start': {'speed': -4},"
        "'forces': [{'type': 'tangential', 'zone': {'type': 'sphere'}}], 'events': {'death': true},"
        "'field_response': 1, 'collision': {'fields': true, 'boxes': [{'center': [0, -2, 0]}]},"
        "'sub_emitters': [{'on': 'collision', 'emitter': 'spark', 'count': 3}]}]");
    long settled = 0;
    for (int frame = 0; frame < 120; frame++) {
        settled = frame == 60 ? books.allocations : settled;
        fv_play(world, blast, NULL);
        step(world, 1.0 / 20);
    }
    assert_int_equal(books.allocations, settled);
    assert_int_equal(alive(world), 19 * 20 + 4 * 60);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
}

// Counts the calls that fail, each of which must say that memory ran out.
static void note(bool has_worked, const fv_error *error, int *failures) {
    if (!has_worked) {
        assert_int_equal(error->status, FV_ERROR_MEMORY);
        ++*failures;
    }
}

static void give_data(fv_world *world, fv_effect *effect, fv_instance instance, int *failures) {
    fv_error error;
    fv_channel_def channel = fv_number_channel("heat", fv_number_constant(1));
    channel.per_particle = true;
    fv_particle_data heat = {"heat", 1, (float[]){2, 3}};
    note(fv_effect_add_data(effect, "emitter0", &channel, &error) &&
             fv_effect_set_string(effect, "emitters[0].render.sort", "depth", &error),
         &error, failures);
    if (*failures == 0) {
        note(fv_instance_set_data(world, instance, NULL, "heat", 4) &&
                 fv_instance_emit_with_data(world, instance, "emitter0", 2, &heat, 1, NULL),
             fv_world_error(world), failures);
    }
}

static void play_and_edit(fv_world *world, fv_effect *effect, fv_draw_list *list, int *failures) {
    const fv_error *why = fv_world_error(world);
    fv_error error;
    fv_play_def def = fv_default_play_def();
    def.parent = fv_node_create(world, fv_world_root(world), fv_transform_at(1, 0, 0));
    note(fv_node_is_valid(world, def.parent) && fv_node_set_name(world, def.parent, "level"), why,
         failures);
    fv_instance instance = fv_play(world, effect, &def);
    note(fv_instance_is_valid(world, instance) && fv_instance_emit(world, instance, NULL, 5000),
         why, failures);
    note(fv_world_step(world, 0.1), why, failures);
    if (*failures == 0) {
        give_data(world, effect, instance, failures);
    }
    note(fv_effect_set_number(effect, "emitters[0].start.size", 3, &error) &&
             fv_effect_set_string(effect, "emitters[1].start.color", "#123", &error),
         &error, failures);
    note(fv_world_step(world, 0.1), why, failures);
    note(fv_world_draw(world, NULL, list), &list->error, failures);
}

static int run_with(ledger *books) {
    fv_allocator allocator = allocator_of(books);
    dice d = {3};
    fv_error error = {.status = FV_ERROR_MEMORY};
    int failures = 0;
    fv_effect *effect = roll_effect(&d, ANY_EFFECT, &allocator, &error);
    fv_world *world = create_world(books, &error);
    fv_draw_list *list = fv_draw_list_create(&allocator);
    fv_palette *palette =
        effect
            ? fv_palette_create(&fv_effect_definition(effect)->palettes[0].ramp, &allocator, &error)
            : NULL;
    note(palette && world && list && fv_effect_set_palette(effect, "main", palette, &error), &error,
         &failures);
    if (failures == 0) {
        play_and_edit(world, effect, list, &failures);
        // Whatever failed, the world still works.
        books->fail_at = 0;
        step(world, 0.1);
        assert_true(fv_world_draw(world, NULL, list));
        assert_int_equal(list->particle_count, alive(world));
    }
    fv_palette_release(palette);
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    fv_effect_release(effect);
    assert_int_equal(books->bytes, 0);
    return failures;
}

TEST(each_allocation_can_fail) {
    long fail_at = 1;
    while (run_with(&(ledger){.fail_at = fail_at}) > 0) {
        fail_at++;
    }
    // Only the allocations of the last step and draw, which are never failed, may be left.
    ledger whole = {0};
    assert_int_equal(run_with(&whole), 0);
    assert_in_range(fail_at, whole.allocations - 3, whole.allocations + 1);
}

// Returns how many calls failed. `settled` is set to the allocations before the last second.
static int run_trails(ledger *books, fv_effect *effect, long *settled) {
    fv_world *world = create_world(books, NULL);
    fv_draw_list *list = create_list(books);
    int failures = !world || !list || !fv_instance_is_valid(world, fv_play(world, effect, NULL));
    for (int frame = 0, frames = failures > 0 ? 0 : 40; frame < frames; frame++) {
        *settled = frame == 30 ? books->allocations : *settled;
        note(fv_world_step(world, 0.1), fv_world_error(world), &failures);
        note(fv_world_draw(world, NULL, list), &list->error, &failures);
    }
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    assert_int_equal(books->bytes, 0);
    return failures;
}

TEST(ribbons_settle_and_survive_each_failure) {
    fv_effect *effect = new_effect(
        "'emitters': [{'spawn': {'rate': 20}, 'shape': {'type': 'sphere'}, 'start': {'speed': 1}, "
        "'sub_emitters': [{'on': 'path', 'emitter': 't', 'rate': 20}], 'render': {'type': "
        "'ribbon'}}, {'name': 't', 'render': {'type': 'ribbon', 'smooth': 2, 'sort': 'depth'}}]");
    ledger whole = {0};
    long settled = 0;
    assert_int_equal(run_trails(&whole, effect, &settled), 0);
    assert_int_equal(settled, whole.allocations);
    for (long fail_at = 1; fail_at <= whole.allocations; fail_at++) {
        assert_true(run_trails(&(ledger){.fail_at = fail_at}, effect, &settled) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_steady_state_allocates_nothing_and_holds_little),
        ENTRY(fields_children_and_events_allocate_nothing_in_a_steady_state),
        ENTRY(each_allocation_can_fail),
        ENTRY(ribbons_settle_and_survive_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
