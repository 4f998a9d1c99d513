// `favilla render` with models, decals, shaders, meshes and materials that read what is behind.
#include "model/sample_models.h"
#include "pictures.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

#define WALL "'models': [{'name': 'wall', 'file': 'wall.obj'}]"
#define RAW_ON_BLACK "--time", "0.5", "--raw", "--background", "black"

static char *const apis[] = {NULL, "--gles"};

static void write_members(const char *members) {
    char text[2048];
    snprintf(text, sizeof text, "{'favilla': 1, %s}", members);
    write_json("in.json", text);
}

/// Red, green; and under them blue, white. Each is 8 by 8 pixels.
static void put_quarters(const char *path) {
    static const uint8_t colors[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    uint8_t texels[16][16][4];
    for (int i = 0; i < 256; i++) {
        memcpy(texels[i / 16][i % 16], colors[i / 128 * 2 + i % 16 / 8], 4);
    }
    assert_true(stbi_write_png(path, 16, 16, 4, texels, 0));
}

static void a_model_is_textured_upright_and_lit(void **state) {
    (void)state;
    put_quarters("quarters.png");
    put_file("wall.mtl", "newmtl a\nmap_Kd quarters.png\n");
    put_file("wall.obj", "mtllib wall.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                         "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n");
    write_members(CAMERA ", " WALL);
    for (int i = 0; i < COUNT_OF(apis); i++) {
        // 0.3 of ambient light, and 0.75 at a cosine of 0.745, make 0.859.
        PAINT(RAW_ON_BLACK, apis[i]);
        assert_color(40, 24, 0xee0000ff);
        assert_color(56, 24, 0x00ee00ff);
        assert_color(40, 40, 0x0000eeff);
        assert_color(20, 32, 0x000000ff);
    }

    remove("quarters.png");
    assert_int_equal(RENDER("in.json", "-o", "out.png", "--size", "8x8"), 0);
    assert_contains(read_file("render.err", NULL), "note: quarters.png");
}

static void an_opaque_mesh_hides_what_is_drawn_behind_it(void **state) {
    (void)state;
    write_members(
        "'camera': {'position': [0, 0, 5], 'target': [0, 0, 0]}, 'instances': [{'effect': "
        "{'emitters': [{" ONE ", 'color': '#f00', 'render': {'type': 'mesh'}}, "
        "{" ONE ", 'size': 0.98, 'color': '#0f0', 'render': {'type': 'mesh'}}, "
        "{" ONE ", 'size': 3, 'color': '#00f'}]}}]");
    for (int i = 0; i < COUNT_OF(apis); i++) {
        PAINT(RAW_ON_BLACK, apis[i]);
        assert_color(48, 32, 0xff0000ff);
        assert_color(64, 32, 0x0000ffff);
    }
}

static void an_effect_that_was_made_for_srgb_adds_those_values(void **state) {
    (void)state;
    write_members(CAMERA ", 'instances': [{'effect': {'blend_space': 'srgb', 'emitters': ["
                         "{" ONE ", 'color': '#804020', 'render': {'blend': 'additive'}}, "
                         "{" ONE ", 'color': '#804020', 'render': {'blend': 'additive'}}]}}]");
    for (int i = 0; i < COUNT_OF(apis); i++) {
        PAINT("--time", "0.5", "--background", "#000010", apis[i]);
        assert_color(48, 32, 0xff8050ff);
        assert_color(2, 2, 0x000010ff);
    }
}

static void particles_light_models_and_lit_decals(void **state) {
    (void)state;
    put_square("wall.obj");
    write_members(CAMERA ", " WALL ", 'instances': [{'position': [0, 0, 1], 'effect': {'emitters': "
                         "[{'spawn': {'rate': 1}, 'color': '#f00', 'render': {'type': 'none'}, "
                         "'light': {'intensity': 0.8, 'range': 2}}]}}], "
                         "'decals': {'paint': {'color': [0.6, 0.6, 0], 'render': {'lit': true}}}, "
                         "'timeline': [{'time': 0.6, 'decal': 'a', 'kind': 'paint'}]");
    for (int i = 0; i < COUNT_OF(apis); i++) {
        // At half its range the light adds 0.8 * 0.75^2 to 0.859, on a surface of 0.6.
        PAINT(RAW_ON_BLACK, apis[i]);
        assert_color(48, 32, 0xe5bebeff);
        PAINT("--time", "0.8", "--raw", "--background", "black", apis[i]);
        assert_color(48, 32, 0xe5be00ff);
    }
}

static void only_the_fronts_of_gltf_are_seen_even_in_a_mirror(void **state) {
    (void)state;
    put_arm("arm.gltf");
    put_square("wall.obj");
    write_members(CAMERA
                  ", 'models': [{'file': 'arm.gltf', 'scale': [-1, 1, 1], 'position': [-2, 0, 0]},"
                  "{'file': 'arm.gltf', 'rotation': [0, 180, 0], 'position': [2, 0, 0]},"
                  "{'file': 'wall.obj', 'rotation': [0, 180, 0], 'position': [0, -1, 0]}]");
    PAINT(RAW_ON_BLACK);
    assert_color(16, 16, 0xeeeeeeff);
    assert_color(80, 16, 0x000000ff);
    assert_color(48, 48, 0xbebebeff);
}

static void a_decal_is_upright_on_a_mirrored_model_and_the_newest_is_on_top(void **state) {
    (void)state;
    put_square("wall.obj");
    put_quarters("quarters.png");
    write_members(CAMERA ", 'models': [{'file': 'wall.obj', 'scale': [-2, 2, 2]}], "
                         "'decals': {'sticker': {'render': {'texture': 'quarters.png'}}}, "
                         "'timeline': [{'decal': 'a', 'kind': 'sticker', 'size': 2}, "
                         "{'decal': 'b', 'kind': 'sticker', 'size': 0.5, 'color': '#000'}]");
    for (int i = 0; i < COUNT_OF(apis); i++) {
        PAINT(RAW_ON_BLACK, apis[i]);
        assert_color(40, 24, 0xff0000ff);
        assert_color(56, 24, 0x00ff00ff);
        assert_color(40, 40, 0x0000ffff);
        assert_color(49, 33, 0x000000ff);
    }
}

static void a_decal_does_not_fight_its_surface_from_afar(void **state) {
    (void)state;
    put_square("wall.obj");
    write_members("'camera': {'position': [300, 200, 400], 'fov': 0.1}, "
                  "'models': [{'file': 'wall.obj', 'scale': 1000}], "
                  "'timeline': [{'decal': 'a', 'size': 9, 'color': '#0000ff'}]");
    PAINT(RAW_ON_BLACK);
    assert_int_equal(red_extent().count, 0);
}

static void a_model_and_its_decal_are_drawn_as_animated(void **state) {
    (void)state;
    put_arm("arm.gltf");
    write_members(CAMERA
                  ", 'models': [{'file': 'arm.gltf', 'animation': 0, 'position': [0, -1, 0]}],"
                  "'timeline': [{'decal': 'a', 'position': [0, 1, 0], 'size': [1, 0.5, 1], "
                  "'color': '#0000ff'}]");
    PAINT("--time", "0.02", "--raw", "--background", "black");
    assert_int_equal(red_extent().top, 16);
    assert_color(48, 17, 0x0000ffff);
    PAINT("--time", "0.6667", "--raw", "--background", "black"); // The top is at cos(60 degrees).
    assert_int_equal(red_extent().top, 24);
    assert_color(48, 17, 0x000000ff);
    assert_color(48, 24, 0x0000ffff);
}

static void models_hide_particles_and_soften_them(void **state) {
    (void)state;
    put_file("wall.mtl", "newmtl a\nKd 0 0 0\n");
    put_file("wall.obj", "mtllib wall.mtl\nv -9 -9 0\nv 0 -9 0\nv 0 9 0\nv -9 9 0\n"
                         "usemtl a\nf 1 2 3 4\n");
    write_members("'camera': {'position': [0, 0, 5], 'fov': 45}, " WALL
                  ", 'instances': [{'effect': {'emitters': ["
                  "{" ONE ", 'shape': {'position': [0, 1, -0.1]}, 'color': [0.5, 0, 0]}, "
                  "{" ONE ", 'shape': {'position': [0, -1, 0.25]}, 'color': [0, 0.5, 0], "
                  "'render': {'soft': 0.5}}]}}]");
    char *const modes[][2] = {{"--raw", NULL}, {"--raw", "--gles"}, {NULL}, {"--gles"}};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        PAINT("--time", "0.5", "--background", "black", modes[i][0], modes[i][1]);
        assert_in_range(pixels[17][44][0], 0, 20);
        assert_in_range(pixels[17][52][0], 187, 192);
        assert_in_range(pixels[48][44][1], 136, 141); // Half of it is left.
        assert_in_range(pixels[48][52][1], 187, 195);
    }
}

static void the_view_frames_a_model_and_waits_for_its_decal(void **state) {
    (void)state;
    put_square("wall.obj");
    write_members("'models': [{'file': 'wall.obj', 'position': [500, 0, 0], 'scale': 30}], "
                  "'timeline': [{'time': 2, 'decal': 'a', 'position': [500, 0, 0], 'size': 20, "
                  "'color': '#0000ff'}]");
    PAINT("--raw", "--background", "black");
    assert_well_framed();
    assert_color(48, 32, 0x0000ffff);
}

static void a_bare_model_plays_its_first_animation(void **state) {
    (void)state;
    put_arm("arm.gltf");
    assert_int_equal(RENDER("arm.gltf", "-o", "out.webp", "--size", "32x32"), 0);
    assert_contains(read_file("render.out", NULL), "30 frames up to 1 s");
    load_picture(RENDER("arm.gltf", "-o", "out.png", "--size", "96x64", "--raw"));
    assert_well_framed();
}

static void a_mesh_file_is_drawn_and_framed_at_its_own_size(void **state) {
    (void)state;
    put_file("fx/chip.obj", "v -20 -20 0\nv 20 -20 0\nv 0 20 0\nf 1 2 3\n");
    write_scene("{" ONE ", 'start': {'size': 0.05}, 'color': '#ff0000', "
                "'render': {'type': 'mesh', 'mesh': 'fx/chip.obj'}}");
    PAINT(RAW_ON_BLACK);
    assert_color(48, 32, 0xff0000ff);
    assert_in_range(red_extent().count, 500, 524);

    write_effect("{" ONE ", 'render': {'type': 'mesh', 'mesh': 'fx/chip.obj'}}");
    PAINT(RAW_ON_BLACK);
    extent box = red_extent();
    assert_true(box.top > 0 && box.bottom < HEIGHT - 1 && box.bottom - box.top > HEIGHT / 2);

    write_effect("{" ONE ", 'render': {'type': 'mesh', 'mesh': 'gone.glb'}}");
    assert_refused(RENDER("in.json", "-o", "out.png"), "in.json: mesh gone.glb");
}

static void a_shader_reads_data_and_its_errors_name_the_line(void **state) {
    (void)state;
    put_file("fx/paint.glsl", "#include \"shift.glsl\"\n"
                              "void fragment(inout Fragment f) { f.color *= data_Tint().rgb; }\n");
    put_file("fx/shift.glsl", "void vertex(inout Vertex v) { v.position.x += data_OffsetX(); }\n");
    write_scene("{" ONE ", 'data': {'Tint': '#ff8800', 'OffsetX': 2}, "
                "'render': {'shader': 'fx/paint.glsl'}}");
    for (int i = 0; i < COUNT_OF(apis); i++) {
        PAINT(RAW_ON_BLACK, apis[i]);
        assert_color(80, 32, 0xff8800ff);
        assert_color(48, 32, 0x000000ff);
    }
    put_file("fx/shift.glsl", "\n\nvoid vertex(inout Vertex v) { v.place = 1.0; }\n");
    assert_refused(RENDER("in.json", "-o", "out.png", "--time", "0.5"), "fx/shift.glsl:3");
}

static void blend_modes_see_the_background(void **state) {
    (void)state;
    write_scene("{" ONE ", 'shape': {'position': [-1, 0, 0]}, 'color': [0.5, 0, 1], "
                "'render': {'blend': 'multiply'}}, "
                "{" ONE ", 'shape': {'position': [1, 0, 0]}, 'color': [1, 0.5, 0], "
                "'render': {'blend': 'difference'}}");
    char *const modes[][2] = {{"--raw", NULL}, {"--raw", "--gles"}, {NULL}, {"--gles"}};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        PAINT("--time", "0.5", "--background", "#ffff00", modes[i][0], modes[i][1]);
        assert_color(32, 28, 0xbc0000ff);
        assert_color(64, 28, 0x00bc00ff);
        assert_color(4, 4, 0xffff00ff);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_textured_upright_and_lit),
        cmocka_unit_test(an_opaque_mesh_hides_what_is_drawn_behind_it),
        cmocka_unit_test(an_effect_that_was_made_for_srgb_adds_those_values),
        cmocka_unit_test(particles_light_models_and_lit_decals),
        cmocka_unit_test(only_the_fronts_of_gltf_are_seen_even_in_a_mirror),
        cmocka_unit_test(a_decal_is_upright_on_a_mirrored_model_and_the_newest_is_on_top),
        cmocka_unit_test(a_decal_does_not_fight_its_surface_from_afar),
        cmocka_unit_test(a_model_and_its_decal_are_drawn_as_animated),
        cmocka_unit_test(models_hide_particles_and_soften_them),
        cmocka_unit_test(the_view_frames_a_model_and_waits_for_its_decal),
        cmocka_unit_test(a_bare_model_plays_its_first_animation),
        cmocka_unit_test(a_mesh_file_is_drawn_and_framed_at_its_own_size),
        cmocka_unit_test(a_shader_reads_data_and_its_errors_name_the_line),
        cmocka_unit_test(blend_modes_see_the_background),
    };
    return cmocka_run_group_tests(tests, workshop_open, leave_scratch);
}
