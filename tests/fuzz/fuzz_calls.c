// Any calls leave a world that steps and draws, and that gives all its memory back. The first
// byte may pick an allocation to fail.
#include "fuzz/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ledger books = {0};
    fv_world_def def = fuzz_world_def(&books);
    fv_world *world = fv_world_create(&def, NULL);
    game g = {.assets = script_assets()};
    books.fail_at = size > 0 && data[0] >= 128 ? books.allocations + data[0] - 127 : 0;
    run_script(&g, world, data, size);
    books.fail_at = 0;
    step(world, 0.1);
    hash_game(&g, world);
    assert_int_equal(particles_of(world).count, alive(world));
    assert_in_range(alive(world), 0, def.max_particles);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
    clean_up(NULL);
    return 0;
}
