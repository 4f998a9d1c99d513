// What a game needs from its frame, for every effect that ships.
#include "frame/game.h"

#include <glob.h>
#include <stdlib.h>

#define DT 0.05

static void for_each_effect(void (*check)(fv_effect *effect)) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/effects/*.json", 0, NULL, &found), 0);
    assert_true(found.gl_pathc > 20);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fv_error error;
        check(own_effect(fv_effect_load(found.gl_pathv[i], &error), &error));
        clean_up(NULL);
    }
    globfree(&found);
}

// A floor, for what collides or is born on a surface.
static fv_receiver add_floor(fv_world *world) {
    fv_node node = fv_node_create(world, fv_world_root(world),
                                  pose(vec(0, -0.1, 0), vec(-90, 0, 0), vec(20, 20, 20)));
    return add_sheet_on(world, (sheet){.cells = 2}, node);
}

// It goes round in a circle, for the sake of trails.
static void move_and_step(fv_world *world, fv_instance instance, int frame) {
    double angle = 2 * PI * (frame % 40) / 40;
    fv_instance_set_transform(world, instance, fv_transform_at(cos(angle), 0, sin(angle)));
    step(world, DT);
}

typedef struct replaying {
    const ledger *books;
    fv_world *world;
    fv_effect *effect;
    fv_receiver floor;
    fv_draw_list *list;
    fv_decal_list *decals;
    fv_instance instance;
    int plays;
} replaying;

// Returns the allocations that they made.
static long play_rounds(replaying *r, int rounds, bool repeats_seeds) {
    enum {
        ROUND = 120
    };
    long before = r->books->allocations;
    for (int frame = 0; frame < rounds * ROUND; frame++) {
        if (frame % ROUND == 0 || !fv_instance_is_valid(r->world, r->instance)) {
            fv_play_def again = fv_default_play_def();
            again.seed = repeats_seeds ? frame % ROUND : ROUND + r->plays++;
            fv_instance_destroy(r->world, r->instance);
            r->instance = fv_play(r->world, r->effect, &again);
            assert_true(fv_instance_set_surface(r->world, r->instance, r->floor));
        }
        move_and_step(r->world, r->instance, frame);
        assert_true(fv_world_draw(r->world, NULL, r->list) &&
                    fv_world_draw_decals(r->world, NULL, r->decals));
    }
    return r->books->allocations - before;
}

// Memory grows to the most that has ever been needed. The same seeds need no more, and new ones
// only when chance sets a record.
static void check_steady_state(fv_effect *effect) {
    enum {
        MOST_RECORDS = 4
    };
    ledger books = {0};
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(&books);
    def.decals.max_decals = 4; // So that they reach their limit within the warm-up.
    fv_world *world = fv_world_create(&def, NULL);
    replaying r = {.books = &books,
                   .world = world,
                   .effect = effect,
                   .floor = add_floor(world),
                   .list = fv_draw_list_create(&def.allocator),
                   .decals = fv_decal_list_create(&def.allocator)};
    play_rounds(&r, 3, true);
    long repeated = play_rounds(&r, 1, true);
    play_rounds(&r, 3, false);
    long fresh = play_rounds(&r, MOST_RECORDS + 1, false);
    if (repeated > 0 || fresh > MOST_RECORDS || born(world) == 0) {
        fail_msg("%s made %ld allocations with the same seeds, and %ld with new ones",
                 fv_effect_path(effect), repeated, fresh);
    }
    fv_decal_list_destroy(r.decals);
    fv_draw_list_destroy(r.list);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
}

TEST(none_allocates_once_it_is_steady) {
    for_each_effect(check_steady_state);
}

static fv_instance play_a_while(fv_world *world, fv_effect *effect) {
    fv_instance instance = play(world, effect);
    assert_true(fv_instance_set_surface(world, instance, add_floor(world)));
    for (int frame = 0; frame < 8 && (frame < 2 || alive(world) == 0); frame++) {
        move_and_step(world, instance, frame);
    }
    assert_true(alive(world) > 0);
    return instance;
}

// A mapped buffer holds anything beforehand, and has only the alignment that is promised.
static void check_mapped_buffer(fv_effect *effect) {
    enum {
        GUARD = 132,
        FILLER = 0xa5
    };
    fv_world *world = new_world();
    play_a_while(world, effect);
    fv_camera camera = viewer_at(vec(3, 4, 30), vec(0, 0, 0));
    fv_draw_list *own = new_list();
    fv_draw_list *mapped = new_list();
    own->wanted_streams = mapped->wanted_streams = ~0U;
    assert_true(fv_world_draw(world, &camera, own) &&
                fv_world_measure_draw(world, &camera, mapped));
    assert_true(own->particle_count > 0 && mapped->data_size == own->data_size);
    unsigned char *memory = test_malloc(own->data_size + 2 * (size_t)GUARD);
    memset(memory, FILLER, own->data_size + 2 * (size_t)GUARD);
    assert_true(fv_world_write_draw(world, mapped, memory + GUARD, own->data_size));
    for (int i = 0; i < own->batch_count; i++) {
        const fv_batch *batch = &own->batches[i];
        for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
            size_t size = (size_t)batch->strides[stream] * (size_t)batch->count;
            assert_true(size == 0 || memcmp(memory + GUARD + mapped->batches[i].offsets[stream],
                                            fv_batch_stream(batch, (fv_stream)stream), size) == 0);
        }
    }
    for (size_t i = 0; i < GUARD; i++) {
        assert_true(memory[i] == FILLER && memory[GUARD + own->data_size + i] == FILLER);
    }
    test_free(memory);
}

TEST(each_writes_the_same_bytes_into_a_buffer_of_the_hosts) {
    for_each_effect(check_mapped_buffer);
}

// The file has been saved with one emitter brighter.
static void check_reload(fv_effect *effect) {
    fv_error error;
    fv_effect *saved = own_effect(fv_effect_load(fv_effect_path(effect), &error), &error);
    fv_world *worlds[2] = {new_world(), new_world()};
    set_json(saved, "emitters[0].emission", "77");
    fv_instance instances[2] = {play_a_while(worlds[0], effect), play_a_while(worlds[1], saved)};
    fv_effect_assign(effect, saved);
    for (int frame = 8; frame < 20; frame++) {
        move_and_step(worlds[0], instances[0], frame);
        move_and_step(worlds[1], instances[1], frame);
        assert_int_equal(fv_world_hash(worlds[0]), fv_world_hash(worlds[1]));
    }
}

TEST(each_takes_a_reload_as_if_it_had_always_been_so) {
    for_each_effect(check_reload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(none_allocates_once_it_is_steady),
        ENTRY(each_writes_the_same_bytes_into_a_buffer_of_the_hosts),
        ENTRY(each_takes_a_reload_as_if_it_had_always_been_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
