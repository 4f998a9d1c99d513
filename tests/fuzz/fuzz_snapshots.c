// A script has three parts. The world is saved after the first. The second must give the same bits
// straight after that, and after a restore into a world that has run the third.
#include "fuzz/script.h"

static uint64_t hash_script(game g, fv_world *world, const uint8_t *data, size_t size) {
    run_script(&g, world, data, size);
    step(world, 0.05);
    return hash_game(&g, world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t third = size / CALL_BYTES / 3 * CALL_BYTES;
    ledger books = {0};
    fv_world_def def = fuzz_world_def(&books);
    fv_world *world = fv_world_create(&def, NULL);
    fv_snapshot *snapshot = fv_snapshot_create(&def.allocator);
    game saved = {.assets = script_assets()};
    run_script(&saved, world, data, third);
    assert_true(fv_world_save(world, snapshot));
    uint64_t expected = hash_script(saved, world, data + third, third);

    game detour = saved;
    if (size > 0 && data[size - 1] % 2 == 1) {
        fv_world_destroy(world);
        world = fv_world_create(&def, NULL);
        detour = (game){.assets = saved.assets};
    }
    run_script(&detour, world, data + 2 * third, size - 2 * third);
    assert_true(fv_world_restore(world, snapshot));
    assert_int_equal(hash_script(saved, world, data + third, third), expected);

    fv_world_destroy(world);
    fv_snapshot_destroy(snapshot);
    assert_int_equal(books.bytes, 0);
    return 0;
}
