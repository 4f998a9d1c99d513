// Fails each allocation of a job in turn. Either a call says that memory ran out, or the job's
// result is the same as ever. Nothing leaks, and what was made still works.
#include "frame/game.h"
#include "shading/memory_files.h"

#include <favilla/expand.h>

typedef struct trial {
    ledger books;
    fv_allocator allocator;
    fv_error error;
    bool has_failed;
    uint64_t result;
    int gpu_emitters;  ///< One that finds no memory for the GPU runs on the CPU, with no error.
    fv_effect *effect; ///< For jobs that are given one.
} trial;

typedef void job(trial *t);

static bool works(trial *t, bool has_worked, const fv_error *error) {
    if (!has_worked) {
        assert_contains(error->message, "memory");
        assert_int_equal(error->status, FV_ERROR_MEMORY);
        t->has_failed = true;
    }
    return has_worked;
}

// For the calls that can only fail for want of memory, and so take no error.
static bool exists(trial *t, const void *made) {
    t->has_failed |= !made;
    return made != NULL;
}

static void run_trial(trial *t, job *work) {
    t->allocator = allocator_of(&t->books);
    work(t);
    assert_int_equal(t->books.bytes, 0);
}

static void fail_each_allocation(job *work, fv_effect *effect) {
    trial whole = {.effect = effect};
    run_trial(&whole, work);
    assert_true(!whole.has_failed && whole.books.allocations > 2);
    for (long fail_at = 1; fail_at <= whole.books.allocations; fail_at++) {
        trial t = {.books = {.fail_at = fail_at}, .effect = effect};
        run_trial(&t, work);
        if (!t.has_failed && t.gpu_emitters == whole.gpu_emitters && t.result != whole.result) {
            fail_msg("allocation %ld changed the result, and no call failed", fail_at);
        }
    }
}

static uint64_t hash_text(const char *text) {
    return hash_bytes(0, text, strlen(text));
}

static void load_and_edit(trial *t) {
    fv_json_options options = {t->allocator, memory_reader};
    fv_error *error = &t->error;
    fv_effect *effect = fv_effect_load_with("fx.json", &options, error);
    if (!works(t, effect, error)) {
        return;
    }
    fv_effect *copy = fv_effect_clone(effect, error);
    char *value = works(t, copy, error) ? fv_effect_get_json(copy, "emitters[0]", error) : NULL;
    if (works(t, value, error) &&
        works(t, fv_effect_set_json(copy, "emitters[1]", value, &memory_reader, error), error) &&
        works(t, fv_effect_remove_data(effect, "emitter0", "heat", error), error)) {
        works(t, fv_effect_reload(effect, &memory_reader, error), error);
    }
    fv_palette *palette = fv_palette_load_with("red.json", &options, error);
    char *text = works(t, palette, error) ? fv_effect_to_json(copy ? copy : effect, error) : NULL;
    t->result = works(t, text, error) ? hash_text(text) : 0;
    t->books.fail_at = 0;
    assert_near(number_at(effect, "emitters[0].spawn.rate"), 7, 0);
    fv_json_free(text);
    fv_json_free(value);
    fv_palette_release(palette);
    fv_effect_release(copy);
    fv_effect_release(effect);
}

TEST(loading_and_editing) {
    put_memory_file("red.json", "{\"favilla\": 1, \"palette\": [[0, \"#f00\"], [1, \"#400\"]]}");
    put_memory_file("fx.json",
                    "{\"favilla\": 1, \"palettes\": {\"main\": \"red.json\"}, \"decals\": {\"d\": "
                    "{}}, \"emitters\": [{\"spawn\": {\"rate\": 7}, \"data\": {\"heat\": 1},"
                    "\"render\": {\"texture\": \"a.png\", \"uniforms\": {\"u\": 1}}}]}");
    fail_each_allocation(load_and_edit, NULL);
    clear_memory_files();
}

static void load_shader(trial *t) {
    fv_shader *shader = fv_shader_load("s.glsl", &memory_reader, &t->allocator, &t->error);
    fv_shader_table *table = fv_shader_table_create(&t->allocator);
    fv_world *world = world_playing(t->effect);
    fv_draw_list *list = new_list();
    step(world, 0.5);
    assert_true(fv_world_draw(world, NULL, list));
    fv_batch_uniforms uniforms = {0};
    if (works(t, shader, &t->error) && exists(t, table) &&
        works(t, fv_shader_table_add(table, list->batches, shader, &uniforms, &t->error),
              &t->error)) {
        t->result = fv_pipeline_program_key(&(fv_pipeline){&list->batches->material, shader, 0});
        t->result = hash_bytes(t->result, table->texels, 16 * (size_t)table->texel_count);
    }
    fv_shader_table_destroy(table);
    fv_shader_destroy(shader);
}

TEST(shaders_and_their_tables) {
    put_memory_file("parts.glsl", "uniform float gain = 2.0; uniform sampler2D mask;\n"
                                  "varying float v; float twice(float x) { return 2.0 * x; }");
    put_memory_file("s.glsl", "#include \"parts.glsl\"\nvoid fragment(inout Fragment f) {\n"
                              "f.uv *= gain; f.color = palette_main(twice(data_heat())); }");
    fail_each_allocation(
        load_shader,
        new_effect("'palettes': {'main': [[0, '#f00'], [1, '#00f']]}, 'emitters': "
                   "[{'spawn': {'rate': 9}, 'data': {'heat': {'curve': [[0, 0], [1, 1]]}},"
                   "'render': {'shader': 's.glsl'}}]"));
    clear_memory_files();
}

typedef struct scene {
    fv_world *world;
    fv_draw_list *list;
    fv_decal_list *decals;
    fv_compute_list *work;
    fv_geometry *terrain;
    fv_geometry *skin;
} scene;

static bool make_scene(trial *t, scene *s) {
    static const float heights[9] = {0, 0, 0, 0, 0.1f};
    fv_world_def def = fv_default_world_def();
    def.allocator = t->allocator;
    fv_heightfield_def terrain = {
        3, 3, {.data = heights}, .scale = {1, 1, 1}, .allocator = t->allocator};
    *s = (scene){fv_world_create(&def, &t->error),
                 fv_draw_list_create(&t->allocator),
                 fv_decal_list_create(&t->allocator),
                 fv_compute_list_create(&t->allocator),
                 fv_geometry_from_heightfield(&terrain, &t->error),
                 try_sheet((sheet){2, true, true, false, t->allocator})};
    return works(t, s->world && s->terrain, &t->error) && exists(t, s->list) &&
           exists(t, s->decals) && exists(t, s->work) && exists(t, s->skin);
}

static void free_scene(scene *s) {
    fv_world_destroy(s->world);
    fv_draw_list_destroy(s->list);
    fv_decal_list_destroy(s->decals);
    fv_compute_list_destroy(s->work);
    fv_geometry_release(s->terrain);
    fv_geometry_release(s->skin);
}

static fv_receiver add_receiver(fv_world *world, fv_geometry *geometry) {
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = geometry;
    return fv_receiver_create(world, &def);
}

static bool start_playing(trial *t, const scene *s) {
    fv_world *world = s->world;
    fv_play_def def = fv_default_play_def();
    def.transform = fv_transform_at(1, 0.3, 1);
    fv_instance instance = fv_play(world, t->effect, &def);
    fv_receiver skin = add_receiver(world, s->skin);
    return fv_instance_is_valid(world, instance) && fv_receiver_is_valid(world, skin) &&
           fv_receiver_is_valid(world, add_receiver(world, s->terrain)) &&
           fv_receiver_set_bones(world, skin, 0, bones_raised(0.1f).numbers, 2) &&
           fv_instance_set_surface(world, instance, skin) &&
           fv_world_set_shape_mesh(world, "skin.obj", s->skin) &&
           fv_instance_set_parameter(world, instance, "p", 2);
}

static void run_frame(trial *t, const scene *s, bool has_gpu) {
    fv_camera camera = viewer_at(vec(1, 2, 9), vec(1, 0, 1));
    works(t, fv_world_step(s->world, 0.1), fv_world_error(s->world));
    works(t, !has_gpu || fv_world_take_compute(s->world, s->work), &s->work->error);
    works(t, fv_world_draw(s->world, &camera, s->list), &s->list->error);
    works(t, fv_world_draw_decals(s->world, &camera, s->decals), &s->decals->error);
    t->gpu_emitters = fv_world_get_gpu_stats(s->world).emitters;
    int counts[] = {s->list->particle_count,     s->list->batch_count,
                    s->decals->batch_count,      s->work->dispatch_count,
                    stats_of(s->world).vertices, fv_world_events(s->world).count};
    t->result = hash_bytes(t->result ^ fv_world_hash(s->world), counts, sizeof counts);
}

static void play_in_scene(trial *t, bool has_gpu) {
    scene s;
    fv_gpu_def gpu = {.max_buffer_size = 1 << 24};
    if (make_scene(t, &s) &&
        works(t, (!has_gpu || fv_world_use_gpu(s.world, &gpu)) && start_playing(t, &s),
              fv_world_error(s.world))) {
        for (int frame = 0; frame < 3; frame++) {
            run_frame(t, &s, has_gpu);
        }
        bool has_failed = t->has_failed;
        t->books.fail_at = 0;
        t->has_failed = false;
        run_frame(t, &s, has_gpu);
        assert_true(!t->has_failed && s.list->batch_count > 0);
        t->has_failed = has_failed;
    }
    free_scene(&s);
}

static void play_on_cpu(trial *t) {
    play_in_scene(t, false);
}

static void play_on_gpu(trial *t) {
    play_in_scene(t, true);
}

static fv_effect *new_busy_effect(const char *sparks) {
    return new_effect(
        "'parameters': {'p': 1}, 'decals': {'mark': {'size': 0.2}}, 'emitters': ["
        "{'name': 'ash', 'render': {'sort': 'depth'}}, "
        "{'spawn': {'rate': 30}, 'shape': {'type': 'receiver'}},"
        "{'spawn': {'rate': 30}, 'shape': {'type': 'mesh', 'mesh': 'skin.obj'}, 'max_particles': "
        "2},"
        "{'field': true, 'forces': [{'type': 'acceleration', 'vector': [0, -30, 0]}],"
        " 'collision': {'spheres': [{'center': [0, 9, 0]}]}},"
        "{'spawn': {'rate': {'min': 20, 'max': 30, 'times': 'p'}}, 'field_response': 1,"
        " 'start': {'speed': -3}, 'sub_emitters': [{'on': 'collision', 'emitter': 'ash'}], %s}]",
        sparks);
}

TEST(playing_stepping_and_drawing) {
    fail_each_allocation(
        play_on_cpu,
        new_busy_effect(
            "'events': {'birth': true, 'collision': true}, 'render': {'type': 'ribbon'},"
            "'collision': {'receivers': true, 'fields': true, 'decal': 'mark'}"));
}

TEST(planning_for_a_gpu) {
    fail_each_allocation(play_on_gpu,
                         new_busy_effect("'runs_on': 'gpu', 'collision': {'receivers': true}"));
}

static void cut_decals(trial *t) {
    static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    fv_error *error = &t->error;
    fv_mesh_def mesh = {.vertex_count = 6, .positions = {square}, .allocator = t->allocator};
    fv_projection box = fv_default_projection();
    box.occlusion = true;
    fv_decal_mesh alone;
    works(t, fv_project_mesh(&mesh, NULL, &box, &alone, error), error);
    t->result = (uint64_t)alone.vertex_count;
    fv_decal_mesh_free(&alone, &t->allocator);

    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, error);
    fv_cutter *cutter = fv_cutter_create(&t->allocator);
    if (works(t, geometry, error) && exists(t, cutter)) {
        fv_geometry *before = fv_geometry_snapshot(geometry);
        fv_projection_target targets[] = {{geometry, fv_default_mesh_pose()},
                                          {before, fv_default_mesh_pose()}};
        works(t, fv_geometry_set_vertices(geometry, mesh.positions, mesh.normals, error), error);
        works(t, fv_cutter_project(cutter, &box, targets, 2, error), error);
        t->books.fail_at = 0;
        assert_true(fv_cutter_project(cutter, &box, targets, 1, error));
        assert_true(fv_cutter_mesh(cutter, 0).index_count >= 6);
        fv_geometry_release(before);
    }
    fv_cutter_destroy(cutter);
    fv_geometry_release(geometry);

    fv_expander *expander =
        fv_expander_create(&(fv_expander_def){.allocator = t->allocator}, error);
    works(t, expander, error);
    fv_expander_destroy(expander);
    fv_thread_pool *pool = fv_thread_pool_create(1, &t->allocator, error);
    works(t, pool, error);
    fv_thread_pool_destroy(pool);
}

TEST(what_needs_no_world) {
    fail_each_allocation(cut_decals, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(loading_and_editing),          ENTRY(shaders_and_their_tables),
        ENTRY(playing_stepping_and_drawing), ENTRY(planning_for_a_gpu),
        ENTRY(what_needs_no_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
