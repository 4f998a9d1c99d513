#include "fuzz/fuzz.h"

#include <favilla/shading.h>

void check_refusal(const fv_error *error) {
    assert_in_range(error->status, FV_ERROR_INVALID, FV_ERROR_FILE);
    assert_in_range(strnlen(error->message, sizeof error->message), 1, sizeof error->message - 1);
    assert_null(strchr(error->message, '\n'));
}

fv_world_def fuzz_world_def(ledger *books) {
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(books);
    def.simd = fv_simd_is_available(FV_SIMD_AVX2) ? FV_SIMD_AVX2 : FV_SIMD_BEST;
    def.max_particles = 100;
    def.decals.work_per_step = 40; // So that decals wait in the queue.
    return def;
}

void check_round_trip(const fv_effect *effect, fv_file_reader reader) {
    char *text = fv_effect_to_json(effect, NULL);
    assert_non_null(text);
    fv_error error;
    fv_json_options options = {.reader = reader};
    fv_effect *again = fv_effect_parse(text, strlen(text), NULL, &options, &error);
    if (!again) {
        fail_msg("%s", error.message);
    }
    char *second_text = fv_effect_to_json(again, NULL);
    assert_string_equal(second_text, text);
    fv_json_free(second_text);
    fv_effect_release(again);
    fv_json_free(text);
}

static void fill_table(const fv_draw_list *list) {
    fv_shader_table *table = fv_shader_table_create(NULL);
    for (int i = 0; i < list->batch_count; i++) {
        fv_batch_uniforms uniforms = fv_material_uniforms(&list->batches[i].material);
        assert_true(fv_shader_table_add(table, &list->batches[i], NULL, &uniforms, NULL));
    }
    fv_shader_table_destroy(table);
}

static uint64_t hash_playing(fv_effect *effect, bool is_scalar) {
    ledger books = {0};
    fv_world_def def = fuzz_world_def(&books);
    def.simd = is_scalar ? FV_SIMD_SCALAR : def.simd;
    fv_world *world = fv_world_create(&def, NULL);
    fv_draw_list *list = fv_draw_list_create(NULL);
    fv_instance instance = play(world, effect);
    step(world, 0.05);
    assert_true(fv_instance_set_transform(world, instance, fv_transform_at(1, 0, 0)));
    assert_true(fv_instance_emit(world, instance, NULL, 3));
    step(world, 0.25);
    assert_in_range(alive(world), 0, def.max_particles);
    uint64_t hash = hash_world(0, world, list);
    fill_table(list);
    fv_draw_list_destroy(list);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
    return hash;
}

void check_playing(fv_effect *effect) {
    assert_int_equal(hash_playing(effect, false), hash_playing(effect, true));
}
