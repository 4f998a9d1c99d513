// Materials, shaders, textures, sheets and meshes, all found by GUID.
#include "prefab.h"

#include <image_file.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#define PICTURE "game/Assets/Art/Textures/dot.tga"
#define OWN_MATERIAL "m_Materials: [{fileID: 2100000, guid: " MATERIAL "}]"
#define MAIN_TEXTURE "m_TexEnvs: [{_MainTex: {m_Texture: {fileID: 2800000, guid: " TEXTURE "}}}]"
#define SHADER(id) "m_Shader: {fileID: " #id ", guid: " BUILT_IN "}"
#define CUSTOM "m_Shader: {fileID: 4800000, guid: " OTHER "}"

// Four grey pixels across, and two down.
static void put_picture(const char *importer) {
    put_meta(PICTURE, TEXTURE, importer);
    assert_true(
        stbi_write_tga(PICTURE, 4, 2, 1, (const unsigned char[]){10, 20, 30, 40, 50, 60, 70, 80}));
}

static void put_material(const char *settings) {
    FILE *file = start_asset("game/Assets/Art/glow.mat", MATERIAL);
    add_object(file, 21, 2100000, settings);
    fclose(file);
}

static const import_result *import_material(const char *settings) {
    put_material(settings);
    return import_system(.renderer = OWN_MATERIAL);
}

static void assert_channel(const import_result *result, int channel, const char *expected) {
    const import_asset *texture = import_find_asset(result, emitter_of(result)->render.texture);
    assert_non_null(texture);
    image picture;
    assert_true(image_decode((fv_bytes){texture->bytes, texture->size}, &picture, NULL));
    char text[128] = "";
    for (int i = 0; i < picture.width * picture.height; i++) {
        snprintf(text + strlen(text), 8, "%s%d",
                 i == 0              ? ""
                 : i % picture.width ? " "
                                     : "/",
                 picture.pixels[4 * i + channel]);
    }
    free(picture.pixels);
    assert_string_equal(text, expected);
}

static void a_renderer_that_is_off_draws_only_if_all_are(void **state) {
    (void)state;
    const test_system systems[] = {{10, "off", .renderer = "m_Enabled: 0"},
                                   {20, "on", .renderer = "m_Enabled: 1"}};
    assert_int_equal(emitter_named(import_systems(systems, 2), "off")->render.type, FV_RENDER_NONE);
    const import_result *alone = import_systems(systems, 1);
    assert_int_equal(emitter_of(alone)->render.type, FV_RENDER_BILLBOARD);
    assert_true(has_note(alone, "off: Renderer: it is off"));
}

static void blending_comes_from_the_shader(void **state) {
    (void)state;
    put_picture("");
    static const struct {
        const char *material;
        fv_blend blend;
    } cases[] = {
        {SHADER(200) ", m_SavedProperties: {m_Floats: [{_DstBlend: 0}]}", FV_BLEND_ADDITIVE},
        {SHADER(203) ", m_SavedProperties: {m_Floats: [{_DstBlend: 1}]}", FV_BLEND_NORMAL},
        {SHADER(202), FV_BLEND_SCREEN},
        {SHADER(205), FV_BLEND_MULTIPLY},
        {SHADER(207) ", m_SavedProperties: {" MAIN_TEXTURE "}", FV_BLEND_PREMULTIPLIED},
        {SHADER(211) ", m_SavedProperties: {m_Floats: [{_DstBlend: 1}, {_BlendOp: 2}]}",
         FV_BLEND_SUBTRACT},
        {SHADER(211) ", m_SavedProperties: {m_Floats: [{first: {name: _DstBlend}, second: 1}]}",
         FV_BLEND_ADDITIVE},
        {CUSTOM ", m_SavedProperties: {m_Floats: [{_BlendDst: 1}]}", FV_BLEND_ADDITIVE},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(emitter_of(import_material(cases[i].material))->render.blend,
                         cases[i].blend);
    }
}

static void a_custom_shaders_source_is_read_for_its_blending(void **state) {
    (void)state;
    put_meta("game/Assets/own.shader", OTHER, "");
    put_file("game/Assets/own.shader", "Shader \"Alpha Blended\" {\n// Blend Zero SrcColor\n "
                                       "BlendOp Add\n Blend [_From] [_To]\n}");
    const import_result *result =
        import_material("m_Name: glow, " CUSTOM
                        ", m_SavedProperties: {m_Floats: [{_From: 1}, {_To: 6}, {_DstBlend: 0}]}");
    assert_int_equal(emitter_of(result)->render.blend, FV_BLEND_SCREEN);
    assert_true(has_note(result, "fx: shader own.shader of material \"glow\": not translated"));

    assert_int_equal(remove("game/Assets/own.shader.meta"), 0);
    put_meta("game/Assets/own.shadergraph", OTHER, "");
    put_file("game/Assets/own.shadergraph", "{\"m_SurfaceType\": 1, \"m_AlphaMode\": 2}");
    assert_int_equal(emitter_of(import_material(CUSTOM))->render.blend, FV_BLEND_ADDITIVE);
}

static void a_tint_past_white_becomes_emission(void **state) {
    (void)state;
    fv_particle usual =
        only_particle(import_material(SHADER(200) ", m_SavedProperties: {m_Colors: [{_TintColor: "
                                                  "{r: 0.5, g: 0.5, b: 0.5, a: 0.25}}]}"),
                      1);
    assert_true(usual.color[1] == 1 && usual.emission == 1 && usual.alpha == 0.5F);
    fv_particle bright =
        only_particle(import_material(SHADER(
                          211) ", m_SavedProperties: {m_Colors: [{_Color: {r: 8, g: 4, b: 0}}]}"),
                      1);
    assert_true(bright.color[0] == 1 && bright.emission == 8);
    assert_near(bright.color[1], 0.5, 4e-3);
    fv_particle unknown = only_particle(
        import_material(CUSTOM
                        ", m_SavedProperties: {m_Colors: [{_Color: {r: 0, g: 0, b: 0, a: 0}}]}"),
        1);
    assert_true(unknown.color[0] == 1 && unknown.alpha == 1);
}

static void a_texture_follows_its_import_settings(void **state) {
    (void)state;
    put_picture("alphaUsage: 2, textureSettings: {filterMode: 0}");
    const import_result *result =
        import_material(SHADER(203) ", m_SavedProperties: {" MAIN_TEXTURE "}");
    assert_string_equal(emitter_of(result)->render.texture, "dot.png");
    assert_int_equal(emitter_of(result)->render.filter, FV_FILTER_NEAREST);
    assert_channel(result, 3, "10 20 30 40/50 60 70 80");
    assert_int_equal(result->files.count, 2);

    put_picture("");
    result = import_material(CUSTOM ", m_SavedProperties: {" MAIN_TEXTURE "}");
    assert_channel(result, 3, "10 20 30 40/50 60 70 80");
    assert_true(has_note(result, "its brightness is taken as alpha"));
}

static void a_stretched_picture_has_its_left_at_the_front(void **state) {
    (void)state;
    put_picture("");
    put_material(SHADER(200) ", m_SavedProperties: {" MAIN_TEXTURE "}");
    assert_channel(import_system(.renderer = OWN_MATERIAL ", m_RenderMode: 1"), 0,
                   "50 10/60 20/70 30/80 40");
    assert_channel(import_system(.renderer = OWN_MATERIAL ", m_RenderMode: 1",
                                 .settings = "UVModule: {enabled: 1, tilesX: 2}"),
                   0, "50 10 70 30/60 20 80 40");
}

static double frame_at(const char *sheet, double seconds) {
    char settings[1024];
    snprintf(settings, sizeof settings, "UVModule: {enabled: 1, %s, tilesX: 3, tilesY: 4}", sheet);
    return only_particle(import_system(.settings = settings, .renderer = OWN_MATERIAL), seconds)
        .frame;
}

#define RISING "frameOverTime: " CURVE(0.9999, KEY(0, 0, 1) KEY(1, 1, 1))

static void sheets_show_the_same_frames(void **state) {
    (void)state;
    put_picture("");
    put_material(SHADER(200) ", m_SavedProperties: {" MAIN_TEXTURE "}");
    assert_near(frame_at(RISING, 2.6), 6, 0);
    assert_near(frame_at(RISING ", cycles: 2, startFrame: 0.25", 3), 5, 0);
    assert_near(frame_at(RISING ", animationType: 1, rowMode: 0, rowIndex: 2", 2.6), 7, 0);
    assert_near(frame_at("frameOverTime: 0.3333333", 1), 4, 0);
    assert_near(frame_at("frameOverTime: 0.9999", 1), 11, 0);
    assert_near(frame_at("frameOverTime: " CURVE(0.5, KEY(0, 0, 1) KEY(1, 1, 1)) ", cycles: 2", 4),
                3, 0);
    assert_near(frame_at("timeMode: 2, fps: 10", 1.45), 2, 0);
    assert_near(frame_at("timeMode: 1, speedRange: {x: 0, y: 8}", 1), 7, 0);
}

static void sprites_in_a_grid_become_a_flipbook(void **state) {
    (void)state;
    put_picture("spriteMode: 2, spriteSheet: {sprites: [ {name: a, internalID: -5, rect: {x: 2, y: "
                "1, width: 1, height: 1}}, {name: b, internalID: 6, rect: {x: 3, y: 1, width: 1, "
                "height: 1}}, {name: c, internalID: 7, rect: {x: 2, y: 0, width: 1, height: 1}}]}");
    const fv_render_def *render =
        &emitter_of(import_system(.settings = "UVModule: {enabled: 1, mode: 1, " RISING
                                              ", sprites: [ {sprite: {fileID: -5, guid: " TEXTURE
                                              "}}, {sprite: {fileID: 6, guid: " TEXTURE
                                              "}}, {sprite: {fileID: 7, guid: " TEXTURE "}}]}"))
             ->render;
    assert_true(render->flipbook.columns == 2 && render->flipbook.rows == 2 &&
                render->flipbook.frames == 3);
    assert_memory_equal(&render->region, (&(fv_region_def){0.5, 0, 0.5, 1}), sizeof render->region);
}

static void what_is_missing_gets_a_note_and_a_stand_in(void **state) {
    (void)state;
    const import_result *result = import_system(.renderer = OWN_MATERIAL);
    assert_true(
        has_note(result, "fx: Material: taken as builtin:soft; no .meta file has its GUID"));
    assert_true(has_note(import_material("m_Name: [}"), "glow.mat: skipped; line 4: bad YAML"));
    put_meta(PICTURE, TEXTURE, "");
    put_file(PICTURE, "version https://git-lfs.github.com/spec/v1\n");
    result = import_material(SHADER(200) ", m_SavedProperties: {" MAIN_TEXTURE "}");
    assert_true(has_note(result, "texture dot.tga: skipped; it is only a Git LFS pointer"));
    assert_string_equal(emitter_of(result)->render.texture, "builtin:soft");

    test_system systems[] = {
        {10, "rock", .renderer = "m_RenderMode: 4, m_Mesh: {fileID: 1, guid: " OTHER "}"},
        {.id = 20}};
    assert_true(has_note(import_systems(systems, 1), "rock: Mesh: taken as builtin:soft"));
    result = import_systems(systems, 2);
    assert_true(has_note(result, "rock: Mesh: not drawn") &&
                emitter_named(result, "rock")->render.type == FV_RENDER_NONE);
}

static void assert_mesh_has(const char *renderer, const char *part) {
    const import_result *result = import_system(.renderer = renderer);
    const import_asset *mesh = import_find_asset(result, emitter_of(result)->render.mesh);
    assert_non_null(mesh);
    char text[1024];
    snprintf(text, sizeof text, "%.*s", (int)mesh->size, (const char *)mesh->bytes);
    assert_contains(text, part);
}

static void a_models_mesh_is_picked_by_its_id(void **state) {
    (void)state;
    put_file("game/Assets/rocks.obj", "o Other\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 2 3\no Candy.001\nv "
                                      "1 2 3\nv 0 1 0\nv 0 0 1\nf 4 5 6\n");
    put_meta("game/Assets/rocks.obj", OTHER,
             "fileIDToRecycleName: {4300002: Candy.001}, meshes: {globalScale: 2}");
    assert_mesh_has("m_RenderMode: 4, m_Mesh: {fileID: 4300002, guid: " OTHER "}",
                    "particle\nv -2 4 -6\n");
    assert_mesh_has("m_RenderMode: 4, m_Mesh: {fileID: 812695599402130866, guid: " OTHER "}",
                    "particle\nv -2 4 -6\n");
}

static void a_mesh_asset_is_decoded(void **state) {
    (void)state;
    FILE *file = start_asset("game/Assets/chip.asset", OTHER);
    add_object(file, 43, 4300000,
               "m_IndexBuffer: 000001000200, m_VertexData: {m_VertexCount: 3, m_Channels: "
               "[{dimension: 3}], "
               "_typelessdata: 0000803f0000004000004040"
               "000000000000803f0000803f"
               "00000000000000000000803f}");
    fclose(file);
    assert_mesh_has("m_RenderMode: 4, m_Mesh: {fileID: 4300000, guid: " OTHER "}", "v 1 2 -3\n");
    assert_mesh_has("m_RenderMode: 4, m_Mesh: {fileID: 4300000, guid: " OTHER "}",
                    "f 3/3 2/2 1/1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_renderer_that_is_off_draws_only_if_all_are),
        scratch_test(blending_comes_from_the_shader),
        scratch_test(a_custom_shaders_source_is_read_for_its_blending),
        scratch_test(a_tint_past_white_becomes_emission),
        scratch_test(a_texture_follows_its_import_settings),
        scratch_test(a_stretched_picture_has_its_left_at_the_front),
        scratch_test(sheets_show_the_same_frames),
        scratch_test(sprites_in_a_grid_become_a_flipbook),
        scratch_test(what_is_missing_gets_a_note_and_a_stand_in),
        scratch_test(a_models_mesh_is_picked_by_its_id),
        scratch_test(a_mesh_asset_is_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
