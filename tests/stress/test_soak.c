// A long game: a million random plays, stops, reloads and decals leave memory flat.
#include "frame/game.h"
#include "shading/memory_files.h"
#include "stress/caps.h"
#include "stress/repeat.h"

#include <stdlib.h>

enum {
    CALLS = 1000000,
    CALLS_IN_A_FRAME = 100,
    LEVELS = 10,
    SLOTS = 32
};

typedef struct long_game {
    dice dice;
    fv_world *world;
    fv_draw_list *list;
    fv_decal_list *decals;
    fv_effect *effect;
    fv_geometry *geometry;
    fv_decal_material material;
    fv_instance instances[SLOTS];
    fv_receiver receivers[SLOTS];
    int reloads;
} long_game;

// Each version has a new name in it, as a file does that is being worked on.
static void save_effect(int version) {
    static const pattern effect = {
        "{'favilla': 1, 'decals': {'hole': {'size': 0.1, 'lifetime': 2}}, 'emitters': ["
        "{'loop': false, 'duration': 0.2, 'shape': {'type': 'sphere'}, 'events': {'death': true},"
        " 'spawn': {'rate': 10}, 'start': {'lifetime': 0.3, 'speed': -5},"
        " 'collision': {'receivers': true, 'decal': 'hole'}},",
        "", "", "{'name': 'v@', 'loop': false, 'duration': 0.1, 'start': {'lifetime': 0.1}}]}"};
    char *text = repeat(effect, version);
    clear_memory_files();
    put_memory_file("hit.json", text);
    free(text);
}

static void reload(long_game *s) {
    save_effect(++s->reloads);
    assert_true(fv_effect_reload(s->effect, &memory_reader, NULL));
}

static fv_vec3 place_of(int slot) {
    return vec(3 * slot, 0, 0);
}

static void replace_receiver(long_game *s, int slot) {
    fv_matrix matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, place_of(slot)};
    fv_receiver_def def = fv_default_receiver_def();
    def.parts = &(fv_part_def){.geometry = s->geometry, .matrix = &matrix};
    def.part_count = 1;
    fv_receiver_destroy(s->world, s->receivers[slot]);
    s->receivers[slot] = fv_receiver_create(s->world, &def);
}

static void play_hit(long_game *s, int slot) {
    fv_play_def def = fv_default_play_def();
    def.transform.position = place_of(slot);
    s->instances[slot] = fv_play(s->world, s->effect, &def);
    assert_true(fv_instance_is_valid(s->world, s->instances[slot]));
}

static void launch_decal(long_game *s, int slot, int kind) {
    double x = place_of(slot).x + roll(&s->dice, -1, 1);
    fv_decal_def def = decal_at(x, roll(&s->dice, -1, 1), 0.1);
    def.material = kind % 2 ? s->material : def.material;
    def.group = s->reloads % 3;
    (kind % 4 < 2 ? stamp : stamp_later)(s->world, def);
}

static void make_call(long_game *s) {
    int slot = roll_below(&s->dice, SLOTS);
    int kind = roll_below(&s->dice, 100);
    if (kind < 30) {
        play_hit(s, slot);
    } else if (kind < 45) {
        fv_instance_stop(s->world, s->instances[slot]);
    } else if (kind < 55) {
        fv_instance_stop_and_clear(s->world, s->instances[slot]);
    } else if (kind < 65) {
        fv_instance_destroy(s->world, s->instances[slot]);
    } else if (kind < 98) {
        launch_decal(s, slot, kind);
    } else if (kind < 99) {
        replace_receiver(s, slot);
    } else {
        reload(s);
    }
}

static void end_frame(long_game *s, double dt) {
    step(s->world, dt);
    assert_true(fv_world_draw(s->world, NULL, s->list));
    assert_true(fv_world_draw_decals(s->world, NULL, s->decals));
}

static void play_level(long_game *s) {
    for (int call = 1; call <= CALLS / LEVELS; call++) {
        make_call(s);
        if (call % CALLS_IN_A_FRAME == 0) {
            end_frame(s, 0.1);
        }
    }
}

// What a full world holds varies from frame to frame, which would hide a slow leak.
static void empty_level(long_game *s) {
    for (int slot = 0; slot < SLOTS; slot++) {
        fv_receiver_destroy(s->world, s->receivers[slot]);
    }
    end_frame(s, 1);
    end_frame(s, 1);
    assert_int_equal(fv_world_get_stats(s->world).instances, 0);
}

TEST(memory_stays_flat) {
    ledger books = {0};
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(&books);
    def.decals.max_decals = 200;
    save_effect(0);
    long_game s = {.dice = {1}, .world = fv_world_create(&def, NULL)};
    s.effect =
        fv_effect_load_with("hit.json", &(fv_json_options){def.allocator, memory_reader}, NULL);
    s.geometry = try_sheet((sheet){.cells = 4, .allocator = def.allocator});
    s.material = fv_decal_material_create(s.world, &(fv_decal_material_def){.effect = s.effect});
    s.list = fv_draw_list_create(&def.allocator);
    s.decals = fv_decal_list_create(&def.allocator);

    size_t full[LEVELS];
    size_t empty[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        play_level(&s);
        full[level] = books.bytes;
        empty_level(&s);
        empty[level] = books.bytes;
        print_message("%zu bytes, and %zu once it is empty\n", full[level], empty[level]);
    }
    // The second half has 5,000 reloads, the rarest call, so this allows each less than 8 bytes.
    assert_in_range(empty[LEVELS - 1], 1, empty[LEVELS / 2 - 1] + 32 * 1024);
    assert_in_range(full[LEVELS - 1], 1, full[0] + full[0] / 4);
    assert_true(born(s.world) > CALLS / 4 && stats_of(s.world).evicted > CALLS / 20);

    fv_decal_list_destroy(s.decals);
    fv_draw_list_destroy(s.list);
    fv_world_destroy(s.world);
    fv_geometry_release(s.geometry);
    fv_effect_release(s.effect);
    clear_memory_files();
    assert_int_equal(books.bytes, 0);
}

int main(void) {
    cap_process(120, 64);
    const struct CMUnitTest tests[] = {ENTRY(memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
