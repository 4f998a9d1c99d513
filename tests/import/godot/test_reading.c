// The text format, scenes within scenes, and input that is wrong.
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NODE "[gd_scene format=3]\n[node name='N' type='CPUParticles2D']\n"

static void instances_take_their_places_and_overrides(void **state) {
    (void)state;
    put_file("game/project.godot", "");
    put_godot("game/fx/puff.tscn", "[gd_scene format=3]\n[node name='Puff' type='Node2D']\n"
                                   "position = Vector2(900, 900)\n"
                                   "[node name='Smoke' type='CPUParticles2D' parent='.']\n"
                                   "position = Vector2(100, 0)\namount = 3\nlifetime = 2.0\n");
    put_godot("game/fx/big.tscn", "[gd_scene format=3]\n"
                                  "[ext_resource type='PackedScene' path='puff.tscn' id='1']\n"
                                  "[node name='Big' instance=ExtResource('1')]\n"
                                  "[node name='Smoke' parent='.' index='0']\namount = 30\n");
    put_godot(
        "game/levels/one.tscn",
        "[gd_scene format=3]\n[ext_resource type='PackedScene' path='res://fx/big.tscn' id='1']\n"
        "[ext_resource type='PackedScene' path='res://gone.tscn' id='2']\n"
        "[node name='Level' type='Node2D']\n[node name='A' parent='.' instance=ExtResource('1')]\n"
        "position = Vector2(0, 100)\nrotation = 1.5707964\n"
        "[node name='Smoke' parent='A']\nlifetime = 3.0\n"
        "[node name='B' parent='.' instance=ExtResource('1')]\n"
        "[node name='C' parent='.' instance=ExtResource('2')]\n");
    import_result result = import_ok("game/levels/one.tscn");
    assert_json(&result, "emitters[0].shape.position", "[0,-2,0]");
    assert_json(&result, "emitters[0].spawn.rate", "10");
    assert_json(&result, "emitters[\"Smoke 2\"].spawn.rate", "15");
    assert_json(&result, "emitters[1].shape.position", "[10,-9,0]");
    assert_true(has_note(&result, "C: instance: skipped; res://gone.tscn is missing"));
    import_result_free(&result);
}

static void long_lists_of_points_still_make_a_file_that_loads(void **state) {
    (void)state;
    FILE *file = fopen(SCENE, "w");
    fputs("[gd_scene format=3]\n[node name=\"R\" type=\"Control\"]\n"
          "[node name=\"C\" type=\"Control\" parent=\".\"]\noffset_left = 300.0\n",
          file);
    for (int node = 0; node < 2; node++) {
        fputs("[node name=\"N\" type=\"CPUParticles2D\" parent=\"C\"]\nemission_shape = 4\n"
              "emission_points = PackedVector2Array(0, 0",
              file);
        for (int i = 1; i < 70000; i++) {
            fputs(", 1, 2", file);
        }
        fputs(")\n", file);
    }
    fclose(file);
    import_result result = import_ok(SCENE);
    assert_int_equal(emitter_of(&result)[0].shape.point_count, FV_MAX_VECTORS);
    assert_int_equal(emitter_of(&result)[1].shape.point_count, 128);
    assert_json(&result, "emitters[1].shape.position", "[3,0,0]");
    assert_true(fv_effect_save(result.effect, "saved.json", NULL));
    fv_effect_release(load_effect("saved.json"));
    import_result_free(&result);
}

static void a_process_material_imports_by_itself(void **state) {
    (void)state;
    put_godot("rain.tres", "[gd_resource type='ParticlesMaterial' format=2]\n[resource]\n"
                           "flag_disable_z = true\ngravity = Vector3( 0, 500, 0 )\n");
    import_result result = import_ok("rain.tres");
    assert_json(&result, "emitters[0].name", "'rain'");
    assert_json(&result, "emitters[0].forces[0].vector", "[0,-5,0]");
    import_result_free(&result);
}

static void untidy_text_reads_as_clean_text_does(void **state) {
    (void)state;
    put_godot(SCENE,
              "\xef\xbb\xbf; a comment\r\n# and another\r\n[gd_scene load_steps=2 format=3]\r\n"
              "[node name='N' type='CPUParticles2D' groups=[\r\n'a]',\r\n]]\r\n"
              "  amount=1e1 ; ten\r\n'metadata/a b' = {'x': Array[int]([1]), 'y': inf}\r\n"
              "editor_description = 'a \\'b\\'\r\n[node]'\r\n\tgravity = Vector2( 0,\r\n 5e1 )");
    import_result result = import_ok(SCENE);
    assert_json(&result, "emitters[0].spawn.rate", "10");
    assert_json(&result, "emitters[0].forces[0].vector", "[0,-0.5,0]");
    assert_int_equal(result.note_count, 0);
    import_result_free(&result);
}

static void a_setting_that_is_not_known_is_reported(void **state) {
    (void)state;
    const import_result *result = import_gpu("", "wobble = 2.0\nlinear_accel = 4.0");
    assert_true(has_note(result, "Sparks: wobble: not simulated"));
    assert_true(has_note(result, "Sparks: linear_accel: left out, as Godot 4 ignores it"));
}

static void what_cannot_be_imported_gets_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *text;
        fv_status status;
        const char *part;
    } files[] = {
        {"RSRC\1\2", FV_ERROR_INVALID, "binary format; open it in Godot"},
        {"[gd_scene format=1]\n", FV_ERROR_INVALID, "Godot 2"},
        {"[section]\na=1\n", FV_ERROR_INVALID, "not a Godot file"},
        {"[gd_scene format=3]\n[node name='N' type='Node']\n", IMPORT_NO_PARTICLES, "no particles"},
        {"[gd_resource type='Theme' format=3]\n[resource]\n", IMPORT_NO_PARTICLES, "holds a Theme"},
        {NODE "lifetime = 1,5\n", FV_ERROR_INVALID,
         "line 3: expected a number with a decimal point"},
        {NODE "<<<<<<< HEAD\n", FV_ERROR_INVALID, "line 3: a merge conflict"},
        {NODE "gravity = Vector2(0, 1\n", FV_ERROR_INVALID, "line 3: expected a value"},
        {NODE "amount = 'many'\n", FV_ERROR_INVALID, "line 3: amount: expected a number"},
        {NODE "spread = nan\n", FV_ERROR_INVALID, "line 3: spread: expected finite"},
        {NODE "lifetime = 1e30\n", FV_ERROR_LIMIT, "line 3: lifetime: 1e+30 is further"},
        {NODE "texture = SubResource('x')\n", FV_ERROR_INVALID, "no resource with the id \"x\""},
        {"[gd_scene format=3]\n[ext_resource path='" SCENE "' id='1']\n"
         "[node name='N' instance=ExtResource('1')]\n",
         FV_ERROR_INVALID, "contains itself"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        put_godot(SCENE, "%s", files[i].text);
        assert_refused(SCENE, files[i].status, files[i].part);
    }
}

// Each of 30 files instances the next twice.
static void put_doubling_scenes(const char *leaf_type) {
    put_godot("30.tscn", "[gd_scene format=3]\n[node name='N' type='%s']\n", leaf_type);
    for (int i = 0; i < 30; i++) {
        char path[32];
        snprintf(path, sizeof path, "%d.tscn", i);
        put_godot(
            path,
            "[gd_scene format=3]\n[ext_resource path='%d.tscn' id='1']\n"
            "[node name='R' type='Node']\n[node name='A' parent='.' instance=ExtResource('1')]\n"
            "[node name='B' parent='.' instance=ExtResource('1')]\n",
            i + 1);
    }
}

static void a_binary_resource_is_passed_by_unless_it_may_have_particles(void **state) {
    (void)state;
    put_file("a.res", "RSRC........................ArrayMesh");
    assert_refused("a.res", IMPORT_NO_PARTICLES, "binary format");
    put_file("a.res", "RSCC");
    assert_refused("a.res", IMPORT_NO_PARTICLES, "binary format");
    put_file("a.res", "RSRC........................ParticleProcessMaterial");
    assert_refused("a.res", FV_ERROR_INVALID, "binary format");
    put_file("a.res", "version https://git-lfs.github.com/spec/v1");
    assert_refused("a.res", FV_ERROR_INVALID, "git lfs pull");
}

static void scenes_that_multiply_are_passed_by_or_refused(void **state) {
    (void)state;
    put_doubling_scenes("Sprite2D");
    assert_refused("0.tscn", IMPORT_NO_PARTICLES, "no particles");
    put_doubling_scenes("CPUParticles2D");
    assert_refused("0.tscn", FV_ERROR_LIMIT, "over 256 emitters");
}

static void a_damaged_file_imports_or_is_refused_with_a_message(void **state) {
    (void)state;
    import_drawn("TorusMesh\ninner_radius = 0.2", "transparency = 1\nbillboard_mode = 3",
                 "emission_shape = 6\nspread = 20.0\ndamping_max = 2.0\nturbulence_enabled = true\n"
                 "color_ramp = SubResource('lava_tex')\nscale_curve = SubResource('fade_tex')");
    size_t size;
    char *clean = get_bytes(SCENE, &size);
    char *copy = malloc(size);
    uint32_t seed = 1;
    int imported = 0;
    for (int i = 0; i < 600; i++) {
        static const char letters[] = "[](){}\",=\\\n;-.e09";
        memcpy(copy, clean, size);
        copy[(size_t)random_between(&seed, 0, size)] = letters[i % (sizeof letters - 1)];
        put_bytes(SCENE, copy, i % 5 == 0 ? (size_t)random_between(&seed, 0, size) : size);
        import_result result;
        fv_error error;
        if (import_file(SCENE, &result, &error)) {
            imported++;
            import_result_free(&result);
        } else {
            // The effect's own checks would name a field that the user never wrote.
            assert_null(strstr(error.message, "emitters["));
            assert_contains(error.message, SCENE ": ");
        }
    }
    assert_in_range(imported, 50, 550);
    free(clean);
    free(copy);
}

static void any_numbers_give_a_valid_effect(void **state) {
    (void)state;
    static const char *const keys[] = {"spread",
                                       "flatness",
                                       "lifetime_randomness",
                                       "initial_velocity_max",
                                       "damping_min",
                                       "scale_min",
                                       "scale_max",
                                       "angle_min",
                                       "angular_velocity_max",
                                       "hue_variation_max",
                                       "orbit_velocity_max",
                                       "radial_velocity_min",
                                       "tangential_accel_min",
                                       "emission_sphere_radius",
                                       "emission_ring_radius",
                                       "emission_ring_inner_radius",
                                       "emission_ring_cone_angle",
                                       "turbulence_noise_scale",
                                       "turbulence_influence_max",
                                       "collision_bounce"};
    static const double values[] = {0, 1, -1, 0.001, 0.5, 3, -200, 900};
    uint32_t seed = 7;
    for (int i = 0; i < 200; i++) {
        char process[2048];
        char node[256];
        int used = snprintf(process, sizeof process,
                            "emission_shape = %d\nturbulence_enabled = %d\ncollision_mode = %d\n"
                            "particle_flag_disable_z = %d\n",
                            i % 7, i % 2, i % 3, i / 2 % 2);
        for (int key = 0; key < COUNT_OF(keys); key++) {
            used += snprintf(process + used, sizeof process - used, "%s = %g\n", keys[key],
                             values[(int)random_between(&seed, 0, COUNT_OF(values))]);
        }
        snprintf(node, sizeof node,
                 "lifetime = %g\nexplosiveness = %g\nspeed_scale = %g\none_shot = %d",
                 values[i % 8], values[i / 8 % 8], values[i / 3 % 6], i / 5 % 2);
        assert_int_equal(fv_effect_definition(import_gpu(node, process)->effect)->emitter_count, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(instances_take_their_places_and_overrides),
        scratch_test(long_lists_of_points_still_make_a_file_that_loads),
        scratch_test(a_process_material_imports_by_itself),
        scratch_test(untidy_text_reads_as_clean_text_does),
        scratch_test(a_setting_that_is_not_known_is_reported),
        scratch_test(what_cannot_be_imported_gets_its_cause),
        scratch_test(a_binary_resource_is_passed_by_unless_it_may_have_particles),
        scratch_test(scenes_that_multiply_are_passed_by_or_refused),
        scratch_test(a_damaged_file_imports_or_is_refused_with_a_message),
        scratch_test(any_numbers_give_a_valid_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
