// Births, shapes, forces and children. The values follow from Godot's formulas.
#include "scenes.h"

#include <stdio.h>

#define FIRST "emitters[0]."

static void a_node_at_its_defaults_comes_out_short(void **state) {
    (void)state;
    assert_json(import_cpu(""), "emitters[0]",
                "{'name':'Sparks','space':'root','planar':true,'spawn':{'rate':8},"
                "'start':{'size':0.01},'forces':[{'type':'acceleration','vector':[0,-9.8,0]}]}");
    assert_int_equal(import_cpu("")->note_count, 0);
}

static void a_cycle_has_exactly_its_amount_of_births(void **state) {
    (void)state;
    uint32_t seed = 3;
    for (int i = 0; i < 40; i++) {
        int amount = (int)random_between(&seed, 1, 300);
        double lifetime = random_between(&seed, 0.2, 1);
        double explosiveness = i % 4 == 0 ? (i % 8 == 0) : random_between(&seed, 0, 1);
        const import_result *result = import_scene(
            "[node name='N' type='CPUParticles2D']\none_shot = true\namount = %d\nlifetime = %f\n"
            "explosiveness = %f",
            amount, lifetime, explosiveness);
        assert_int_equal(play_for(result, 1.1)->stats.born, amount);
    }
}

static void explosiveness_packs_a_loops_births(void **state) {
    (void)state;
    const import_result *result = import_cpu("amount = 20\nlifetime = 2.0\nexplosiveness = 0.75");
    assert_int_equal(play_for(result, 1.5)->stats.born, 20);
    assert_int_equal(play_for(result, 2.25)->stats.born, 30);
    assert_json(import_cpu("explosiveness = 1.0"), FIRST "spawn", "{'bursts':[{'count':8}]}");
    assert_json(import_gpu("amount = 10\namount_ratio = 0.5", ""), FIRST "spawn", "{'rate':5}");
}

static void speed_scale_is_folded_into_every_number(void **state) {
    (void)state;
    const import_result *result =
        import_cpu("speed_scale = 2.0\ninitial_velocity_min = 100.0\ninitial_velocity_max = 100.0\n"
                   "angular_velocity_max = 10.0\nspread = 0.0");
    assert_json(
        result, FIRST "start",
        "{'lifetime':0.5,'speed':2,'direction':[1,0,0],'size':0.01,'spin':{'min':0,'max':20}}");
    assert_json(result, FIRST "forces[0].vector", "[0,-39.2,0]");
}

static void the_end_of_a_range_that_is_set_last_drags_the_other(void **state) {
    (void)state;
    assert_json(import_gpu("", "initial_velocity_min = 5.0"), FIRST "start.speed", "5");
    assert_json(import_gpu("", "scale_max = 0.5"), FIRST "start.size", "0.5");
    assert_json(import_gpu("", "angle_min = 9.0\nangle_max = 3.0\nparticle_flag_rotate_y = true"),
                FIRST "start.rotation_y", "3");
}

static void godot_4_multiplies_by_a_curve_and_godot_3_adds_it(void **state) {
    (void)state;
    assert_json(import_gpu("", "radial_accel_min = 2.0\nradial_accel_max = 4.0\n"
                               "radial_accel_curve = SubResource('fade_tex')"),
                FIRST "forces[0].strength",
                "{'min':{'curve':[[0,2],[1,0]]},'max':{'curve':[[0,4],[1,0]]}}");
    put_godot(SCENE, "[gd_scene format=2]\n" RESOURCES "[node name='N' type='CPUParticles']\n"
                     "radial_accel = 3.0\nradial_accel_random = 0.5\n"
                     "radial_accel_curve = SubResource('fade')\nemission_shape = 2\n");
    import_result result = import_ok(SCENE);
    assert_json(&result, FIRST "forces[1].strength",
                "{'min':{'curve':[[0,2],[1,1.5]]},'max':{'curve':[[0,4],[1,3]]}}");
    assert_json(&result, FIRST "shape", "{'type':'box','size':[2,2,2]}");
    assert_json(&result, FIRST "space", "'local'");
    import_result_free(&result);
}

static void shapes(void **state) {
    (void)state;
    assert_json(import_gpu("", "emission_shape = 1\nemission_sphere_radius = 3.0"), FIRST "shape",
                "{'type':'sphere','radius':{'min':0,'max':3},'surface':true}");
    assert_json(import_gpu("", "emission_shape = 3\nemission_shape_scale = Vector3(1, 2, 3)\n"
                               "emission_shape_offset = Vector3(0, 5, 0)"),
                FIRST "shape", "{'type':'box','size':[2,4,6],'position':[0,5,0]}");
    assert_json(import_gpu("", "emission_shape = 6\nemission_ring_radius = 4.0\n"
                               "emission_ring_inner_radius = 3.0\nemission_ring_cone_angle = 45.0"),
                FIRST "shape",
                "{'type':'circle','radius':4,'height':1,'taper':0.25,'thickness':0.25,"
                "'rotation':[90,0,0]}");
    assert_json(import_cpu("emission_shape = 5\nemission_points = PackedVector2Array(100, 50)\n"
                           "emission_normals = PackedVector2Array(0, -1)"),
                FIRST "shape", "{'type':'points','points':[[1,-0.5,0]],'normals':[[0,1,0]]}");
}

static void points_come_from_a_texture_in_decimal_or_base64(void **state) {
    (void)state;
    static const char *const floats[] = {"0, 0, 128, 63, 0, 0, 0, 64", "'AACAPwAAAEA='"};
    for (int i = 0; i < COUNT_OF(floats); i++) {
        const import_result *result = import_scene(
            "[sub_resource type='Image' id='i']\ndata = {\n'data': PackedByteArray(%s),\n"
            "'format': 'RGFloat',\n'height': 1,\n'mipmaps': false,\n'width': 1\n}\n"
            "[sub_resource type='ImageTexture' id='t']\nimage = SubResource('i')\n"
            "[sub_resource type='ParticleProcessMaterial' id='p']\nemission_shape = 4\n"
            "emission_point_texture = SubResource('t')\n"
            "[node name='N' type='GPUParticles2D']\nprocess_material = SubResource('p')",
            floats[i]);
        assert_json(result, FIRST "shape.points", "[[0.01,-0.02,0]]");
        // The node has made the material flat, as Godot does.
        assert_json(result, FIRST "forces[0].vector", "[0,-0.98,0]");
    }
}

static void a_2d_node_without_disable_z_is_flat_only_if_that_changes_nothing(void **state) {
    (void)state;
    static const char scene[] =
        "[sub_resource type='ParticleProcessMaterial' id='p']\n"
        "gravity = Vector3(0, 50, 0)\ninitial_velocity_max = %d\n"
        "[node name='N' type='GPUParticles2D']\nprocess_material = SubResource('p')";
    assert_true(emitter_of(import_scene(scene, 0))->planar);
    assert_true(has_note(import_scene(scene, 10), "N: disable_z: it is off"));
}

static void velocities_and_limits(void **state) {
    (void)state;
    const import_result *result = import_gpu(
        "",
        "radial_velocity_min = 2.0\nradial_velocity_max = 2.0\nvelocity_pivot = Vector3(0, 1, 0)\n"
        "velocity_limit_curve = SubResource('fade_tex')\ndamping_min = 4.0\ndamping_max = 4.0\n"
        "particle_flag_damping_as_friction = true");
    assert_json(result, FIRST "forces",
                "[{'type':'radial','strength':2,'as':'velocity','center':[0,1,0]},"
                "{'type':'limit','max_speed':{'curve':[[0,1],[1,0]]}},"
                "{'type':'quadratic_drag','rate':0.2}]");
    result = import_scene(
        "[sub_resource type='CurveXYZTexture' id='c']\ncurve_y = SubResource('fade')\n"
        "[sub_resource type='ParticleProcessMaterial' id='p']\norbit_velocity_min = 0.5\n"
        "orbit_velocity_curve = SubResource('c')\ndirectional_velocity_curve = SubResource('c')\n"
        "[node name='N' type='GPUParticles3D']\nprocess_material = SubResource('p')");
    assert_json(result, FIRST "forces[1].speed", "{'curve':[[0,180],[1,0]]}");
    assert_json(result, FIRST "forces[2].vector", "[0,1,0]");
    assert_int_equal(emitter_of(result)->force_count, 3);
}

static void turbulence_steers_and_roughly_keeps_the_speed(void **state) {
    (void)state;
    const import_result *result =
        import_gpu("amount = 400\nlifetime = 2.0\nexplosiveness = 1.0",
                   "initial_velocity_min = 3.0\nspread = 0.0\nturbulence_enabled = true\n"
                   "emission_shape = 3\n"
                   "emission_box_extents = Vector3(40, 40, 40)");
    const seen_particles *seen = play_for(result, 1);
    double speed = 0;
    double forward = 0;
    for (int i = 0; i < seen->count; i++) {
        speed += fv_length(seen->items[i].velocity) / seen->count;
        forward += seen->items[i].velocity.x / seen->count;
    }
    assert_near(speed, 3, 1.2);
    assert_near(forward, 0, 1);
    assert_true(has_note(result, "Sparks: turbulence"));
}

static void colliders_and_attractors_within_reach_come_along(void **state) {
    (void)state;
    const import_result *result = import_gpu(
        "[node name='Floor' type='GPUParticlesCollisionBox3D' parent='.']\n"
        "position = Vector3(0, -2, 0)\nsize = Vector3(9, 1, 9)\n"
        "[node name='Far' type='GPUParticlesCollisionSphere3D' parent='.']\n"
        "position = Vector3(99, 0, 0)\n"
        "[node name='Masked' type='GPUParticlesCollisionSphere3D' parent='.']\ncull_mask = "
        "4294967294\n"
        "[node name='Pull' type='GPUParticlesAttractorSphere3D' parent='.']\nstrength = 5.0",
        "collision_mode = 1\ncollision_bounce = 0.25");
    assert_json(result, FIRST "collision",
                "{'boxes':[{'center':[0,-2,0],'size':[9,1,9]}],'bounce':0.25,'radius':0.01}");
    assert_json(result, FIRST "forces",
                "[{'type':'radial','strength':-5,'zone':{'type':'sphere','fade':1}}]");
    assert_json(import_gpu("", "collision_mode = 2"), FIRST "collision",
                "{'fields':true,'receivers':true,'life_loss':1,'radius':0.01}");
}

static void a_sub_emitter_has_no_births_of_its_own(void **state) {
    (void)state;
    const import_result *result = import_gpu(
        "amount = 2\none_shot = true\nexplosiveness = 1.0\nsub_emitter = NodePath('Stars')\n"
        "[node name='Stars' type='GPUParticles3D' parent='.']\namount = 50",
        "sub_emitter_mode = 2\nsub_emitter_amount_at_end = 7");
    assert_int_equal(play_for(result, 0.9)->count, 2);
    assert_int_equal(play_for(result, 1.1)->count, 14);
    assert_json(result, "emitters[1].max_particles", "50");
    result = import_gpu("sub_emitter = NodePath('.')", "sub_emitter_mode = 1");
    assert_true(has_note(result, "Sparks: sub_emitter: not simulated"));
}

static void an_animation_times_the_emitters(void **state) {
    (void)state;
    static const char scene[] =
        "[sub_resource type='Animation' id='a']\ntracks/0/path = NodePath('Late:emitting')\n"
        "tracks/0/keys = {\n'times': PackedFloat32Array(0, 0.5, 0.75),\n'values': [false, true, "
        "false]\n}\n"
        "[sub_resource type='AnimationLibrary' id='l']\n_data = {\n&'boom': SubResource('a')\n}\n"
        "[node name='Root' type='Node2D']\n"
        "[node name='Late' type='CPUParticles2D' parent='.']\nemitting = false\namount = 40\n"
        "[node name='Player' type='AnimationPlayer' parent='.']\n"
        "libraries = {\n&'': SubResource('l')\n}\n%s";
    const import_result *result = import_scene(scene, "autoplay = 'boom'");
    assert_int_equal(play_for(result, 0.45)->count, 0);
    assert_int_equal(play_for(result, 1.2)->count, 10);
    result = import_scene(scene, "");
    assert_int_equal(play_for(result, 0.45)->count, 10);
    assert_true(has_note(result, "Late: emitting: timed by one pass of the animation \"boom\""));
    result = import_scene(scene, "libraries/other = SubResource('l')");
    assert_int_equal(play_for(result, 0.45)->count, 18);
    assert_true(has_note(result, "Late: emitting: its track in the animation"));
}

static void runs_are_whole_when_their_births_fall_on_steps(void **state) {
    (void)state;
    put_godot(SCENE, "[gd_scene format=2]\n[sub_resource type='ParticlesMaterial' id=1]\n"
                     "trail_divisor = 6\n[node name='N' type='Particles2D']\namount = 240\n"
                     "process_material = SubResource( 1 )\n");
    import_result result = import_ok(SCENE);
    assert_near(play_for(&result, 1.5)->count, 240, 6);
    import_result_free(&result);
}

static void a_cpu_node_stays_full_when_lifetimes_are_random(void **state) {
    (void)state;
    for (int tenths = 2; tenths <= 10; tenths += 2) {
        char node[64];
        snprintf(node, sizeof node, "amount = 1000\nlifetime_randomness = %g", tenths / 10.0);
        const import_result *result = import_cpu(node);
        assert_near(play_for(result, 0.5)->count, 500, 35);
        assert_near(play_for(result, 2.5)->count, 1000, 50);
    }
    const char *explosive = "amount = 1000\nlifetime_randomness = 0.8\nexplosiveness = 0.3";
    assert_int_equal(fv_effect_definition(import_cpu(explosive)->effect)->emitter_count, 1);
    assert_near(play_for(import_gpu("amount = 1000", "lifetime_randomness = 0.5"), 2.5)->count, 750,
                30);
}

static void a_run_of_godot_3_follows_one_path(void **state) {
    (void)state;
    put_godot(SCENE, "[gd_scene format=2]\n[sub_resource type='ParticlesMaterial' id=1]\n"
                     "trail_divisor = 5\ninitial_velocity = 100.0\ngravity = Vector3( 0, 0, 0 )\n"
                     "[node name='N' type='Particles']\namount = 5\n"
                     "process_material = SubResource( 1 )\n");
    import_result result = import_ok(SCENE);
    const seen_particles *seen = play_for(&result, 0.7);
    assert_int_equal(seen->count, 5);
    fv_vec3 way = fv_scale(seen->items[4].position, 1.0 / 70);
    for (int i = 0; i < 4; i++) {
        assert_near(fv_dot(seen->items[i].position, way), 20 * i, 0.01);
    }
    import_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_run_of_godot_3_follows_one_path),
        scratch_test(a_node_at_its_defaults_comes_out_short),
        scratch_test(a_cycle_has_exactly_its_amount_of_births),
        scratch_test(explosiveness_packs_a_loops_births),
        scratch_test(speed_scale_is_folded_into_every_number),
        scratch_test(the_end_of_a_range_that_is_set_last_drags_the_other),
        scratch_test(godot_4_multiplies_by_a_curve_and_godot_3_adds_it),
        scratch_test(shapes),
        scratch_test(points_come_from_a_texture_in_decimal_or_base64),
        scratch_test(a_2d_node_without_disable_z_is_flat_only_if_that_changes_nothing),
        scratch_test(velocities_and_limits),
        scratch_test(turbulence_steers_and_roughly_keeps_the_speed),
        scratch_test(colliders_and_attractors_within_reach_come_along),
        scratch_test(a_sub_emitter_has_no_births_of_its_own),
        scratch_test(an_animation_times_the_emitters),
        scratch_test(runs_are_whole_when_their_births_fall_on_steps),
        scratch_test(a_cpu_node_stays_full_when_lifetimes_are_random),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
