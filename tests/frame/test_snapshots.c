// Saving a world and going back to it.
#include "decals/consumer.h"
#include "frame/game.h"

#include <stdlib.h>

static fv_world *create_world(ledger *books) {
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(books);
    def.decals.work_per_step = 40; // So that decals wait in the queue.
    return fv_world_create(&def, NULL);
}

static fv_snapshot *create_snapshot(ledger *books) {
    fv_allocator allocator = allocator_of(books);
    return fv_snapshot_create(&allocator);
}

// Stands in for a renderer, which is never told of a restore.
typedef struct screen {
    fv_decal_list *list;
    consumer buffers;
} screen;

static void show(screen *s, const fv_world *world) {
    s->list = s->list ? s->list : fv_decal_list_create(NULL);
    assert_true(fv_world_draw_decals(world, NULL, s->list));
    consume(&s->buffers, s->list);
}

static void close_screen(screen *s) {
    free_consumer(&s->buffers);
    fv_decal_list_destroy(s->list);
}

static uint64_t play_on(game *g, fv_world *world, int frames, screen *s) {
    uint64_t hash = hash_game(g, world);
    for (int frame = 1; frame <= frames; frame++) {
        play_frame(g, world);
        hash = hash * 31 + (frame % 4 == 0 ? hash_game(g, world) : 0);
        if (s) {
            show(s, world);
        }
    }
    return hash;
}

// The replay is in turn in the same world after it has gone another way, in one that has played
// another game, and in a new one, which has nothing but what was saved.
static void check_replays(uint64_t seed) {
    assets all = make_assets(seed);
    ledger books = {0};
    screen s = {0};
    fv_world *world = create_world(&books);
    fv_snapshot *snapshot = create_snapshot(&books);
    game g = {.assets = &all, .dice = {seed}};
    for (int round = 0; round < 6; round++) {
        assert_true(fv_world_save(world, snapshot));
        game saved = g;
        uint64_t expected = play_on(&g, world, 8, &s);
        if (round % 3 > 0) {
            fv_world_destroy(world);
            world = create_world(&books);
            g = (game){.assets = &all};
        }
        g.dice.state += seed + 1;
        play_on(&g, world, round % 3 == 2 ? 0 : 6, &s);
        assert_true(fv_world_restore(world, snapshot));
        g = saved;
        assert_int_equal(play_on(&g, world, 8, &s), expected);
    }
    close_screen(&s);
    fv_world_destroy(world);
    free_assets(&all);
    fv_snapshot_destroy(snapshot);
    assert_int_equal(books.bytes, 0);
}

TEST(random_games_replay_bit_for_bit) {
    const char *more = getenv("FAVILLA_GAMES");
    for (long seed = 0; seed < (more ? strtol(more, NULL, 10) : 20); seed++) {
        check_replays((uint64_t)seed);
        clean_up(NULL);
    }
}

TEST(a_call_that_finds_no_memory_changes_nothing) {
    assets all = make_assets(7);
    ledger books = {0};
    fv_world *source = create_world(&books);
    game first = {.assets = &all, .dice = {1}};
    play_on(&first, source, 20, NULL);
    fv_snapshot *full = create_snapshot(&books);
    assert_true(fv_world_save(source, full));
    int failures = 0;
    for (bool has_worked = false; !has_worked; failures++) {
        fv_world *world = create_world(&books);
        fv_snapshot *own = create_snapshot(&books);
        game second = {.assets = &all, .dice = {2}};
        play_on(&second, world, 2, NULL);
        uint64_t before = hash_game(&second, world);
        books.fail_at = books.allocations + failures + 1;
        bool is_saved = fv_world_save(world, own);
        bool is_restored = is_saved && fv_world_restore(world, full);
        has_worked = is_restored && fv_world_save(world, own);
        assert_true(has_worked || fv_world_error(world)->status == FV_ERROR_MEMORY);
        books.fail_at = 0;
        assert_int_equal(hash_game(is_restored ? &first : &second, world),
                         is_restored ? hash_game(&first, source) : before);
        if (is_saved && !has_worked) {
            assert_true(fv_world_restore(world, own));
            assert_int_equal(hash_game(&second, world), before);
        }
        fv_snapshot_destroy(own);
        fv_world_destroy(world);
    }
    assert_true(failures > 40);
    fv_snapshot_destroy(full);
    fv_world_destroy(source);
    free_assets(&all);
    assert_int_equal(books.bytes, 0);
}

static void play_steady_frame(fv_world *world, fv_effect *hit, int frame) {
    fv_play(world, hit, NULL);
    fv_decal_def def = decal_at(0.1 * (frame % 8), 0, 0.2);
    def.lifetime = 0.5;
    stamp_later(world, def);
    step(world, 0.05);
}

TEST(rolling_back_in_every_frame_allocates_nothing) {
    enum {
        WINDOW = 4
    };
    ledger books = {0};
    fv_world *world = create_world(&books);
    fv_effect *hit =
        new_emitter("'loop': false, 'duration': 0.1, 'spawn': {'bursts': [{'count': 20}]}");
    fv_node wall = node_at(world, 0, 0, 0);
    assert_true(fv_node_set_name(world, wall, "wall"));
    add_sheet_on(world, (sheet){.cells = 2, .has_bones = true}, wall);
    play(world, new_emitter("'spawn': {'rate': 5000}"));
    fv_snapshot *ring[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
        ring[i] = create_snapshot(&books);
    }
    long settled = 0;
    for (int frame = 0; frame < 160; frame++) {
        settled = frame == 100 ? books.allocations : settled;
        int first = frame < WINDOW ? frame : frame - WINDOW + 1;
        assert_true(first == frame || fv_world_restore(world, ring[first % WINDOW]));
        for (int again = first; again <= frame; again++) {
            assert_true(fv_world_save(world, ring[again % WINDOW]));
            play_steady_frame(world, hit, again);
        }
    }
    assert_int_equal(books.allocations, settled);
    assert_near(fv_world_get_stats(world).time, 8, 1e-9);
    size_t held = books.bytes;
    fv_world_destroy(world);
    for (int i = 0; i < WINDOW; i++) {
        assert_in_range(fv_snapshot_size(ring[i]), 5000 * 36, held / WINDOW);
        fv_snapshot_destroy(ring[i]);
    }
    assert_int_equal(books.bytes, 0);
}

TEST(a_renderer_uploads_only_the_batches_that_a_restore_changed) {
    fv_world *world = new_world();
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    screen s = {0};
    add_sheet(world, 4);
    fv_decal_def other = decal_at(0.3, 0.3, 0.1);
    other.group = 1;
    stamp(world, decal_at(0, 0, 1.5));
    fv_decal small = stamp(world, other);
    assert_true(fv_world_save(world, snapshot));
    stamp(world, other);
    show(&s, world);

    // The batch has as many changes as the renderer saw, but the last is another.
    assert_true(fv_world_restore(world, snapshot));
    other.projection.position.x = -0.3;
    fv_decal moved = stamp(world, other);
    s.buffers.uploaded_vertices = 0;
    show(&s, world);
    assert_int_equal(s.buffers.uploaded_vertices,
                     info_of(world, small).vertex_count + info_of(world, moved).vertex_count);
    close_screen(&s);
    fv_snapshot_destroy(snapshot);
}

TEST(edits_and_updates_since_the_save_reach_the_restored_world) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 10}, 'start': {'lifetime': 5}");
    fv_world *world = world_playing(effect);
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = try_sheet((sheet){.cells = 2});
    fv_receiver_create(world, &def);
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    run(world, 1, 10);
    assert_true(fv_world_save(world, snapshot));
    set_json(effect, "emitters[0].spawn.rate", "100");
    raise_sheet(def.geometry, 2, 50);
    fv_geometry_release(def.geometry);
    run(world, 2, 10);

    assert_true(fv_world_restore(world, snapshot));
    fv_snapshot_destroy(snapshot);
    assert_int_equal(alive(world), 10);
    run(world, 1, 10);
    assert_int_equal(alive(world), 110);
    fv_decal_def high = decal_at(0, 0, 0.5);
    high.projection.position.z = 50;
    assert_int_equal(info_of(world, stamp(world, high)).mark_count, 1);
}

enum {
    CLOTHS = 8
};

// They are updated in an order of the game's own, and a decal goes through them all.
static uint64_t wave_and_stamp(fv_world *world, fv_geometry *cloths[CLOTHS], dice d) {
    for (int i = 0; i < CLOTHS; i++) {
        raise_sheet(cloths[i * 3 % CLOTHS], 1, (float)roll(&d, -40, 40));
    }
    stamp(world, decal_at(0, 0, 100));
    return fv_world_hash(world);
}

TEST(a_game_that_updates_its_geometry_again_gets_the_same_decals) {
    fv_world *world = new_world();
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    fv_geometry *cloths[CLOTHS];
    for (int i = 0; i < CLOTHS; i++) {
        fv_receiver_def def = fv_default_receiver_def();
        def.geometry = cloths[i] = try_sheet((sheet){.cells = 1});
        fv_receiver_create(world, &def);
        fv_geometry_release(def.geometry);
    }
    for (uint64_t frame = 0; frame < 10; frame++) {
        assert_true(fv_world_remove_decals(world, NULL) && fv_world_save(world, snapshot));
        uint64_t expected = wave_and_stamp(world, cloths, (dice){frame});
        assert_true(fv_world_restore(world, snapshot));
        assert_int_equal(wave_and_stamp(world, cloths, (dice){frame}), expected);
    }
    fv_snapshot_destroy(snapshot);
}

TEST(a_snapshot_keeps_alive_what_the_game_has_released) {
    ledger books = {0};
    fv_allocator allocator = allocator_of(&books);
    fv_effect *effect = roll_effect(&(dice){3}, ANY_EFFECT, &allocator, NULL);
    fv_world *world = new_world();
    fv_instance instance = play(world, effect);
    fv_effect_release(effect);
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    assert_true(fv_instance_emit(world, instance, NULL, 10) && fv_world_save(world, snapshot));
    uint64_t hash = fv_world_hash(world);
    assert_true(fv_instance_destroy(world, instance));
    assert_true(books.bytes > 0 && fv_world_restore(world, snapshot));
    assert_int_equal(fv_world_hash(world), hash);
    fv_snapshot_destroy(snapshot);
    assert_true(fv_instance_destroy(world, instance));
    assert_int_equal(books.bytes, 0);
}

static void try_in_callback(fv_world *world, fv_decal decal, fv_decal_state state, void *snapshot) {
    (void)decal;
    assert_int_equal(state, FV_DECAL_COMPLETED);
    assert_false(fv_world_restore(world, snapshot) || fv_world_save(world, snapshot));
}

TEST(wrong_calls_are_refused) {
    fv_world *world = world_playing(new_emitter("'spawn': {'rate': 10}"));
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    assert_false(fv_world_save(world, NULL) || fv_world_restore(world, NULL));
    assert_false(fv_world_restore(world, snapshot));
    assert_contains(fv_world_error(world)->message, "nothing has been saved");

    fv_draw_list *list = new_list();
    assert_true(fv_world_save(world, snapshot) && fv_world_measure_draw(world, NULL, list));
    assert_true(fv_world_restore(world, snapshot));
    assert_false(fv_world_write_draw(world, list, NULL, 0));

    fv_decal_def def = decal_at(0, 0, 1);
    def.callback = try_in_callback;
    def.user_data = snapshot;
    stamp_later(world, def);
    step(world, 0.1);
    assert_contains(fv_world_error(world)->message, "a callback cannot");
    fv_snapshot_destroy(snapshot);
}

static void a_plain_material_gives_no_size_in_another_world(void **state) {
    (void)state;
    fv_world *world = fv_world_create(NULL, NULL);
    fv_world *other = fv_world_create(NULL, NULL);
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    fv_decal_def def = decal_at(0, 0, 1);
    def.material = fv_decal_material_create(other, &(fv_decal_material_def){0});
    def.projection.size = vec(0, 0, 0);
    assert_true(fv_world_save(other, snapshot));
    assert_true(fv_world_restore(world, snapshot));
    assert_int_equal(fv_stamp(world, &def).generation, 0);
    assert_contains(fv_world_error(world)->message, "size is zero");
    fv_snapshot_destroy(snapshot);
    fv_world_destroy(other);
    fv_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(random_games_replay_bit_for_bit),
        ENTRY(a_call_that_finds_no_memory_changes_nothing),
        ENTRY(rolling_back_in_every_frame_allocates_nothing),
        ENTRY(a_renderer_uploads_only_the_batches_that_a_restore_changed),
        ENTRY(edits_and_updates_since_the_save_reach_the_restored_world),
        ENTRY(a_game_that_updates_its_geometry_again_gets_the_same_decals),
        ENTRY(a_snapshot_keeps_alive_what_the_game_has_released),
        ENTRY(a_plain_material_gives_no_size_in_another_world),
        ENTRY(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
