// The limits that can only be reached by filling much memory.
#include "decals/support.h"
#include "shading/memory_files.h"
#include "stress/caps.h"

#include <favilla/shading.h>

TEST(permanent_decals) {
    fv_world *world = new_world();
    add_sheet(world, 100);
    fv_decal_def def = decal_at(0, 0, 3);
    def.permanent = true;
    int most = FV_MAX_PERMANENT_VERTICES / info_of(world, stamp(world, def)).vertex_count;
    for (int i = 1; i < most; i++) {
        stamp(world, def);
    }
    assert_int_equal(fv_stamp(world, &def).generation, 0);
    assert_int_equal(fv_world_error(world)->status, FV_ERROR_LIMIT);
    assert_int_equal(stats_of(world).permanent, most);
    stamp(world, decal_at(0, 0, 0.1));
}

TEST(particles_in_a_world) {
    fv_world *world = new_world();
    int most = fv_default_world_def().max_particles;
    assert_true(fv_instance_emit(world, play(world, new_emitter("'name': 'e'")), NULL, most + 1));
    assert_int_equal(alive(world), most);
    assert_int_equal(fv_world_get_stats(world).dropped, 1);
}

// Each instance with a value of its own takes a texel.
TEST(texels_in_a_shaders_table) {
    const int instances = 1000;
    fv_effect *effect = new_emitter("'render': {'shader': 's'}, 'data': {'c0': 1}");
    fv_world *world = new_world();
    for (int i = 0; i < instances; i++) {
        fv_instance instance = play(world, effect);
        assert_true(fv_instance_set_data(world, instance, NULL, "c0", i));
        assert_true(fv_instance_emit(world, instance, NULL, 1));
    }
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    put_memory_file("s", "void fragment(inout Fragment f) { f.alpha = data_c0(); }");
    fv_shader *shader = fv_shader_load("s", &memory_reader, NULL, NULL);
    clear_memory_files();

    const int most = FV_TABLE_WIDTH * FV_MAX_TABLE_ROWS;
    fv_shader_table *table = fv_shader_table_create(NULL);
    fv_batch_uniforms uniforms;
    fv_error error = {0};
    for (int i = 0; i < most && error.status == FV_OK; i++) {
        fv_shader_table_add(table, list->batches, shader, &uniforms, &error);
    }
    assert_int_equal(error.status, FV_ERROR_LIMIT);
    assert_in_range(table->texel_count, most - 2 * instances, most);
    fv_shader_table_clear(table);
    assert_true(fv_shader_table_add(table, list->batches, shader, &uniforms, NULL));
    fv_shader_table_destroy(table);
    fv_shader_destroy(shader);
}

int main(void) {
    cap_process(60, 1536);
    const struct CMUnitTest tests[] = {ENTRY(permanent_decals), ENTRY(particles_in_a_world),
                                       ENTRY(texels_in_a_shaders_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
