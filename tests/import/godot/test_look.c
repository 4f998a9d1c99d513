// Colours, materials, textures and meshes.
#include "scenes.h"

#include <image_file.h>
#include <stdlib.h>
#include <string.h>

#define FIRST "emitters[0]."
#define TINTED "transparency = 1\nvertex_color_use_as_albedo = true\n"

static void alpha_and_emission_stay_apart_from_the_colour(void **state) {
    (void)state;
    const import_result *result = import_gpu(
        "", "color_ramp = SubResource('lava_tex')\nalpha_curve = SubResource('fade_tex')\n"
            "emission_curve = SubResource('fade_tex')\ncolor = Color(1, 0.6, 1, 1)");
    assert_json(result, FIRST "color",
                "{'gradient':[[0,'#ffff00'],[1,'#ff000000']],'blend':'srgb'}");
    assert_json(result, FIRST "alpha", "{'curve':[[0,1],[1,0]]}");
    assert_json(result, FIRST "emission", "{'curve':[[0,2],[1,1]]}");
    assert_json(result, FIRST "start.color", "'#ff99ff'");
}

static void a_shared_ramp_becomes_one_palette_with_its_files_name(void **state) {
    (void)state;
    put_godot("hot lava.tres", "[gd_resource type='Gradient' format=3]\n[resource]\n"
                               "colors = PackedColorArray(1, 1, 0, 1, 1, 0, 0, 0)\n");
    const import_result *result = import_scene(
        "[ext_resource type='Gradient' path='res://hot lava.tres' id='1']\n"
        "[node name='A' type='CPUParticles2D']\ncolor_ramp = ExtResource('1')\n"
        "[node name='B' type='CPUParticles2D' parent='.']\ncolor_ramp = ExtResource('1')");
    assert_json(result, "palettes",
                "{'hot_lava':{'palette':[[0,'#ffff00'],[1,'#ff0000']],'blend':'srgb'}}");
    assert_json(result, "emitters[1].color", "{'palette':'hot_lava'}");
    assert_json(result, "emitters[1].alpha", "{'curve':[[0,1],[1,0]]}");
}

static const import_result *import_gradient(const char *lines) {
    return import_scene("[sub_resource type='Gradient' id='g']\n%s\n"
                        "[node name='N' type='CPUParticles2D']\ncolor_ramp = SubResource('g')",
                        lines);
}

static void gradients_may_be_unsorted_stepped_or_cubic(void **state) {
    (void)state;
    assert_json(
        import_gradient("offsets = PackedFloat32Array(0.8, 0.2)\ninterpolation_color_space = 2"),
        FIRST "color", "{'gradient':[[0.2,'#ffffff'],[0.8,'#000000']],'blend':'oklab'}");
    assert_json(import_gradient("interpolation_mode = 1"), FIRST "color.gradient",
                "[[0,'#000000'],[1,'#000000'],[1,'#ffffff']]");
    // Catmull-Rom gives 0.203 a quarter of the way from 0 to 1.
    assert_json(import_gradient("interpolation_mode = 2"), FIRST "color.gradient[1]",
                "[0.25,'#343434']");
}

static void hue_variation_tints_white_as_godot_does(void **state) {
    (void)state;
    const import_result *result = import_gpu("", "hue_variation_max = 0.5");
    assert_json(result, FIRST "start.color.at", "{'min':0,'max':1}");
    // Half a turn gives (0.80, 2.52, -0.32).
    assert_json(result, FIRST "start.color.gradient[12]", "[1,'#caff00']");
    assert_json(import_cpu("hue_variation_max = 0.5"), FIRST "start.color", "'#ffffff'");
}

static void a_2d_node_takes_its_parents_tint_order_and_filter(void **state) {
    (void)state;
    put_picture("art/Dot.png", 32, 16);
    const import_result *result = import_scene(
        "[ext_resource type='Texture2D' path='res://art/dot.png' id='1']\n"
        "[sub_resource type='CanvasItemMaterial' id='m']\nblend_mode = 1\nparticles_animation = "
        "true\n"
        "particles_anim_h_frames = 4\nparticles_anim_loop = true\n"
        "[node name='Root' type='Node2D']\nmodulate = Color(1, 0, 1, 1)\nz_index = "
        "2\ntexture_filter = 1\n"
        "[node name='N' type='CPUParticles2D' parent='.']\nself_modulate = Color(0, 1, 1, 1)\n"
        "texture = ExtResource('1')\nmaterial = SubResource('m')\nanim_speed_min = 3.0\n"
        "anim_offset_max = 1.0\nparticle_flag_align_y = true");
    assert_json(result, FIRST "start",
                "{'size':0.08,'scale':{'y':2},'rotation':180,'color':'#0000ff'}");
    assert_json(result, FIRST "render",
                "{'blend':'additive','texture':'Dot.png','flipbook':{'columns':4,"
                "'start':{'min':0,'max':4},'cycles':3},'filter':'nearest','layer':2,'align':true}");
}

static void a_standard_material_decides_what_shows(void **state) {
    (void)state;
    static const char process[] =
        "scale_max = 3.0\nangle_min = 30.0\ncolor_ramp = SubResource('lava_tex')";
    const import_result *result = import_drawn(
        "QuadMesh\nsize = Vector2(2, 2)",
        TINTED "billboard_mode = 3\nbillboard_keep_scale = true\nshading_mode = 0\nblend_mode = 1\n"
               "proximity_fade_enabled = true\ndistance_fade_mode = 1",
        process);
    assert_json(result, FIRST "start", "{'size':{'min':2,'max':6},'rotation':-30}");
    assert_json(result, FIRST "render", "{'blend':'additive','near_fade':{'max':10},'soft':1}");
    assert_int_equal(result->note_count, 0);

    result = import_drawn("QuadMesh", "billboard_mode = 3\nnormal_enabled = true", process);
    assert_json(result, FIRST "start", "{'rotation':-30}");
    assert_json(result, FIRST "color", "'#ffffff'");
    assert_true(has_note(result, "billboard_keep_scale") && has_note(result, "vertex_color_use") &&
                has_note(result, "Sparks: normal_enabled: skipped"));
}

static void primitives_become_built_in_meshes_or_files(void **state) {
    (void)state;
    assert_json(import_drawn("BoxMesh\nsize = Vector3(2, 4, 1)", "", ""), FIRST "start",
                "{'size':2,'scale':{'y':2,'z':0.5}}");
    assert_json(import_drawn("CylinderMesh\ntop_radius = 0.0", "", ""), FIRST "render.mesh",
                "'builtin:cone'");
    assert_json(import_drawn("BoxMesh", "",
                             "use_scale_3d = true\nscale_3d_max = Vector3(1, 3, 1)\n"
                             "use_rotation_3d = true\nrotation_3d_max = Vector3(90, 0, 0)\n"
                             "rotation_velocity_3d_max = Vector3(5, 5, 5)"),
                FIRST "start", "{'scale':{'y':{'min':1,'max':3}},'rotation_x':{'min':0,'max':90}}");
    assert_json(import_drawn("PlaneMesh", "", ""), FIRST "start", "{'size':2,'rotation_x':-90}");
    static const struct {
        const char *mesh;
        const char *vertex;
    } files[] = {
        {"TorusMesh\nouter_radius = 3.0", " 3\nvt"},
        {"CapsuleMesh\nheight = 5.0", "v 0 2.5 0"},
        {"SphereMesh\nis_hemisphere = true", "v 0 1 0"},
        {"PrismMesh\nleft_to_right = 1.0", "v 0.5 0.5 0.5"},
        {"ArrayMesh\n_surfaces = [{'format': 34359738369, 'primitive': 3, 'vertex_count': 3,\n"
         "'vertex_data': PackedByteArray('AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA')}]",
         "v 0 2 0\nvt 0 1\nf 3/3 2/2 1/1"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        const import_result *result = import_drawn(files[i].mesh, "", "");
        assert_json(result, FIRST "render.mesh", "'Sparks.obj'");
        assert_contains((const char *)result->assets[0].bytes, files[i].vertex);
    }
    assert_true(has_note(import_drawn("TextMesh", "", ""), "a TextMesh is not read"));
}

static const import_result *import_texture_of(const char *sections) {
    return import_scene("%s\n[node name='N' type='CPUParticles2D']\ntexture = SubResource('t')",
                        sections);
}

static void a_gradient_texture_is_painted(void **state) {
    (void)state;
    const import_result *result = import_texture_of(
        "[sub_resource type='GradientTexture2D' id='t']\ngradient = SubResource('lava')\nwidth = "
        "9\n"
        "height = 9\nfill = 1\nfill_from = Vector2(0.5, 0.5)\nfill_to = Vector2(1, 0.5)");
    image picture;
    assert_true(
        image_decode((fv_bytes){result->assets[0].bytes, result->assets[0].size}, &picture, NULL));
    assert_memory_equal(&picture.pixels[4 * (4 * 9 + 4)], "\xff\xff\x00\xff", 4);
    assert_memory_equal(&picture.pixels[4 * (2 * 9 + 4)], "\xff\x80\x00\x80", 4);
    assert_int_equal(picture.pixels[3], 0);
    free(picture.pixels);
    assert_json(result, FIRST "start.size", "0.09");
    assert_json(import_texture_of("[sub_resource type='NoiseTexture2D' id='t']\nwidth = 20"),
                FIRST "render.texture", "'N.png'");
}

static void an_atlas_gives_a_region_and_a_lost_picture_a_note(void **state) {
    (void)state;
    static const char atlas[] =
        "[ext_resource type='Texture2D' path='res://sheet.png' id='1']\n"
        "[sub_resource type='AtlasTexture' id='t']\natlas = ExtResource('1')\n"
        "region = Rect2(16, 0, 16, 8)";
    const import_result *result = import_texture_of(atlas);
    assert_true(has_note(result, "N: texture: taken as builtin:soft"));
    assert_contains(result->lost_texture.message, "res://sheet.png is missing");
    put_picture("sheet.png", 64, 16);
    result = import_texture_of(atlas);
    assert_json(result, FIRST "render.region", "{'x':0.25,'width':0.25,'height':0.5}");
    assert_json(result, FIRST "start", "{'size':0.16,'scale':{'y':0.5}}");
}

static void a_trail_is_a_ribbon_and_a_second_pass_an_emitter(void **state) {
    (void)state;
    const import_result *result = import_scene(
        "[sub_resource type='RibbonTrailMesh' id='r']\nsize = 0.5\n"
        "[sub_resource type='SphereMesh' id='s']\n[node name='N' type='GPUParticles3D']\n"
        "trail_enabled = true\ntrail_lifetime = 0.4\ndraw_passes = 2\n"
        "draw_pass_1 = SubResource('r')\ndraw_pass_2 = SubResource('s')");
    assert_json(result, FIRST "render.type", "'ribbon'");
    assert_json(result, FIRST "start.lifetime", "0.4");
    assert_json(result, "emitters[1].render.type", "'none'");
    assert_json(result, "emitters[2].render.mesh", "'builtin:sphere'");
    assert_near(play_for(result, 0.5)->items[0].size[0], 0.5, 1e-4);
}

static void shaders_are_reported_and_give_their_blend_mode(void **state) {
    (void)state;
    const import_result *result =
        import_scene("[sub_resource type='Shader' id='c']\ncode = 'shader_type "
                     "canvas_item;\n[render_mode blend_add;'\n"
                     "[sub_resource type='ShaderMaterial' id='m']\nshader = SubResource('c')\n"
                     "[node name='N' type='GPUParticles2D']\nmaterial = SubResource('m')\n"
                     "process_material = SubResource('m')");
    assert_json(result, FIRST "render.blend", "'additive'");
    assert_true(has_note(result, "N: process_material: its custom shader"));
    assert_true(has_note(result, "N: material: its shader is skipped"));
}

static void a_canvas_is_blended_as_srgb_unless_it_is_hdr(void **state) {
    (void)state;
    assert_json(import_cpu(""), "blend_space", "'srgb'");
    assert_json(import_gpu("", ""), "blend_space", "'linear'");
    put_godot("project.godot", "[rendering]\nviewport/hdr_2d=true\n");
    assert_json(import_cpu(""), "blend_space", "'linear'");
}

static void a_colour_multiplies_a_ramp_in_godot_3(void **state) {
    (void)state;
    put_godot(SCENE, "[gd_scene format=2]\n[sub_resource type='Gradient' id=1]\n"
                     "[node name='N' type='CPUParticles2D']\ncolor = Color( 1, 0.6, 1, 1 )\n"
                     "color_ramp = SubResource( 1 )\n");
    import_result result = import_ok(SCENE);
    assert_json(&result, FIRST "start.color", "'#ff99ff'");
    import_result_free(&result);
}

static void godot_3_0_has_sheets_on_the_node_and_saves_its_defaults(void **state) {
    (void)state;
    put_picture("sheet.png", 64, 32);
    put_godot(SCENE, "[gd_scene format=2]\n[ext_resource path='res://sheet.png' id=1]\n"
                     "[sub_resource type='ParticlesMaterial' id=1]\nrender_priority = 0\n"
                     "flag_disable_z = true\nanim_loop = false\n"
                     "[node name='N' type='Particles2D']\nprocess_material = SubResource( 1 )\n"
                     "texture = ExtResource( 1 )\nh_frames = 4\nv_frames = 2\n");
    import_result result = import_ok(SCENE);
    assert_json(&result, FIRST "render.flipbook.columns", "4");
    assert_json(&result, FIRST "start.size", "0.16");
    assert_int_equal(result.note_count, 0);
    import_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(alpha_and_emission_stay_apart_from_the_colour),
        scratch_test(a_shared_ramp_becomes_one_palette_with_its_files_name),
        scratch_test(gradients_may_be_unsorted_stepped_or_cubic),
        scratch_test(hue_variation_tints_white_as_godot_does),
        scratch_test(a_2d_node_takes_its_parents_tint_order_and_filter),
        scratch_test(a_standard_material_decides_what_shows),
        scratch_test(primitives_become_built_in_meshes_or_files),
        scratch_test(a_gradient_texture_is_painted),
        scratch_test(a_canvas_is_blended_as_srgb_unless_it_is_hdr),
        scratch_test(a_colour_multiplies_a_ramp_in_godot_3),
        scratch_test(godot_3_0_has_sheets_on_the_node_and_saves_its_defaults),
        scratch_test(an_atlas_gives_a_region_and_a_lost_picture_a_note),
        scratch_test(a_trail_is_a_ribbon_and_a_second_pass_an_emitter),
        scratch_test(shaders_are_reported_and_give_their_blend_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
