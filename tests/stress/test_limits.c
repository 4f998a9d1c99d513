// The library takes input at each stated limit, and refuses it just past that. The limits of JSON
// text, and those of a step, are tried beside the tests of those things.
#include "frame/game.h"
#include "shading/memory_files.h"
#include "stress/caps.h"
#include "stress/repeat.h"

#include <stdio.h>
#include <stdlib.h>

static void check_names_limit(const fv_error *error, double limit) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.0f", limit);
    assert_contains(error->message, digits);
    assert_int_equal(error->status, FV_ERROR_LIMIT);
}

typedef struct counted {
    int limit;
    pattern text;
} counted;

typedef bool text_taker(const char *text, fv_error *error);

static void check_counts(const counted *cases, int count, text_taker *take) {
    for (const counted *c = cases; c < cases + count; c++) {
        fv_error error;
        char *at = repeat(c->text, c->limit);
        char *past = repeat(c->text, c->limit + 1);
        if (!take(at, &error)) {
            fail_msg("%s", error.message);
        }
        if (take(past, &error)) {
            fail_msg("one more than %d of %s was taken", c->limit, c->text.item);
        }
        check_names_limit(&error, c->limit);
        free(at);
        free(past);
    }
}

// An effect that is taken must also play.
static bool take_effect(const char *text, fv_error *error) {
    fv_effect *effect = fv_effect_parse(text, strlen(text), NULL, NULL, error);
    if (effect) {
        fv_world *world = new_world();
        assert_true(fv_instance_emit(world, play(world, own_effect(effect, error)), NULL, 2));
        step(world, 0.2);
        assert_true(fv_world_draw(world, NULL, new_list()));
        assert_true(alive(world) > 0);
    }
    return effect != NULL;
}

#define IN_EFFECT(start, item, end)                                                                \
    { "{'favilla': 1, 'emitters': [{}], " start, item, ",", end "}" }
#define IN_EMITTER(start, item, end)                                                               \
    { "{'favilla': 1, 'emitters': [{'name': 'child'}, {" start, item, ",", end "}]}" }
#define LETTERS(start, end)                                                                        \
    { "{'favilla': 1, 'emitters': [{" start "'", "a", "", "'" end "}]}" }

TEST(counts_in_an_effect) {
    static const counted cases[] = {
        {FV_MAX_EMITTERS, {"{'favilla': 1, 'emitters': [", "{}", ",", "]}"}},
        {FV_MAX_PALETTES, IN_EFFECT("'palettes': {", "'p@': [[0, '#fff']]", "}")},
        {FV_MAX_PARAMETERS, IN_EFFECT("'parameters': {", "'p@': 1", "}")},
        {FV_MAX_DECAL_KINDS, IN_EFFECT("'decals': {", "'d@': {}", "}")},
        {FV_MAX_KEYS, IN_EFFECT("'palettes': {'p': [", "[@e-4, '#fff']", "]}")},
        {FV_MAX_KEYS, IN_EMITTER("'size': {'curve': [", "[@e-4, 1]", "]}")},
        {FV_MAX_KEYS, IN_EMITTER("'color': {'gradient': [", "[@e-4, '#fff']", "]}")},
        {FV_MAX_FORCES, IN_EMITTER("'forces': [", "{'type': 'drag'}", "]")},
        {FV_MAX_COLLIDERS, IN_EMITTER("'collision': {'planes': [", "{'normal': [0, 1, 0]}", "]}")},
        {FV_MAX_COLLIDERS, IN_EMITTER("'collision': {'spheres': [", "{}", "]}")},
        {FV_MAX_COLLIDERS, IN_EMITTER("'collision': {'boxes': [", "{}", "]}")},
        {FV_MAX_COLLIDERS, IN_EMITTER("'collision': {'capsules': [", "{'to': [0, 1, 0]}", "]}")},
        {FV_MAX_SUB_EMITTERS,
         IN_EMITTER("'sub_emitters': [", "{'on': 'birth', 'emitter': 'child'}", "]")},
        {FV_MAX_BURSTS, IN_EMITTER("'spawn': {'bursts': [", "{'count': 1}", "]}")},
        {FV_MAX_VECTORS, IN_EMITTER("'shape': {'type': 'points', 'points': [", "[@,0,0]", "]}")},
        {FV_MAX_CHANNELS, IN_EMITTER("'data': {", "'c@': 1", "}")},
        {FV_MAX_WRITTEN, IN_EMITTER("'data': {", "'c@': {'value': 1, 'per_particle': true}", "}")},
        {FV_MAX_TEXTURES, IN_EMITTER("'render': {'textures': {", "'t@': 'a.png'", "}}")},
        {FV_MAX_UNIFORMS, IN_EMITTER("'render': {'uniforms': {", "'u@': 1", "}}")},
        {FV_MAX_NAME, LETTERS("'name': ", "")},
        {FV_MAX_PATH, LETTERS("'render': {'texture': ", "}")},
    };
    check_counts(cases, COUNT_OF(cases), take_effect);
}

TEST(numbers_in_an_effect) {
    static const struct {
        const char *path;
        double limit;
    } cases[] = {
        {"emitters[0].duration", FV_MAX_SECONDS},
        {"emitters[0].delay", FV_MAX_SECONDS},
        {"emitters[0].prewarm", FV_MAX_SECONDS},
        {"emitters[0].start.lifetime", FV_MAX_SECONDS},
        {"emitters[0].start.speed", -FV_MAX_NUMBER},
        {"emitters[0].spawn.rate", FV_MAX_NUMBER},
        {"emitters[0].forces[0].octaves", FV_MAX_OCTAVES},
        {"emitters[0].render.layer", FV_MAX_LAYER},
        {"budget.priority", -FV_MAX_PRIORITY},
        {"parameters.p", FV_MAX_NUMBER},
    };
    fv_world_def def = fv_default_world_def();
    def.max_particles = 100;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_effect *effect =
            new_emitter("'spawn': {'rate': 50}, 'forces': [{'type': 'turbulence'}]");
        double limit = cases[i].limit;
        fv_error error;
        assert_true(fv_effect_set_number(effect, cases[i].path, limit, &error));
        assert_false(
            fv_effect_set_number(effect, cases[i].path, limit + copysign(1, limit), &error));
        check_names_limit(&error, limit);
        assert_near(number_at(effect, cases[i].path), limit, 0);
        fv_world *world = new_world_with(&def);
        play(world, effect);
        step(world, 0.1);
    }
}

static bool take_shader(const char *text, fv_error *error) {
    put_memory_file("s.glsl", text);
    fv_shader *shader = fv_shader_load("s.glsl", &memory_reader, NULL, error);
    fv_shader_destroy(shader);
    return shader != NULL;
}

#define HOOK "void fragment(inout Fragment f) {"

TEST(counts_in_a_shader) {
    static const counted cases[] = {
        {FV_MAX_SHADER_VALUES, {"", "uniform float u@;", "\n", HOOK "}"}},
        {FV_MAX_SHADER_CHANNELS, {HOOK, "f.alpha *= data_c@();", "\n", "}"}},
        {FV_MAX_PALETTES, {HOOK, "f.color *= palette_p@(0.0);", "\n", "}"}},
        {FV_MAX_TEXTURES, {"", "uniform sampler2D t@;", "\n", HOOK "}"}},
        {FV_MAX_VARYINGS, {"", "varying vec4 v@;", "\n", HOOK "}"}},
    };
    check_counts(cases, COUNT_OF(cases), take_shader);
    clear_memory_files();
}

static bool take_repeated_shader(pattern parts, int count, fv_error *error) {
    char *text = repeat(parts, count);
    bool is_taken = take_shader(text, error);
    free(text);
    return is_taken;
}

TEST(files_and_bytes_in_a_shader) {
    for (int i = 0; i < FV_MAX_SHADER_FILES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        put_memory_file(name, "");
    }
    fv_error error;
    pattern includes = {HOOK "}\n", "#include '@'", "\n", ""};
    assert_true(take_repeated_shader(includes, FV_MAX_SHADER_FILES - 1, &error));
    assert_false(take_repeated_shader(includes, FV_MAX_SHADER_FILES, &error));
    check_names_limit(&error, FV_MAX_SHADER_FILES);

    pattern spaces = {HOOK "}", " ", "", ""};
    int room = FV_MAX_SHADER_BYTES - (int)strlen(spaces.start);
    assert_true(take_repeated_shader(spaces, room, &error));
    assert_false(take_repeated_shader(spaces, room + 1, &error));
    check_names_limit(&error, FV_MAX_SHADER_BYTES);
    clear_memory_files();
}

#define assert_limit(world, call, limit)                                                           \
    do {                                                                                           \
        assert_false(call);                                                                        \
        check_names_limit(fv_world_error(world), limit);                                           \
    } while (0)

TEST(numbers_in_calls) {
    fv_world *world = new_world();
    fv_instance id = play(world, new_emitter("'spawn': {'rate': 5}"));
    assert_true(fv_world_step(world, FV_MAX_SECONDS));
    assert_limit(world, fv_world_step(world, FV_MAX_SECONDS + 1), FV_MAX_SECONDS);
    assert_true(fv_instance_seek(world, id, FV_MAX_SECONDS, 1));
    assert_limit(world, fv_instance_seek(world, id, FV_MAX_SECONDS + 1, 1), FV_MAX_SECONDS);
    assert_true(fv_instance_set_time_scale(world, id, FV_MAX_TIME_SCALE));
    assert_limit(world, fv_instance_set_time_scale(world, id, FV_MAX_TIME_SCALE + 1),
                 FV_MAX_TIME_SCALE);
    assert_true(fv_instance_set_sort_layer(world, id, -FV_MAX_LAYER));
    assert_limit(world, fv_instance_set_sort_layer(world, id, -FV_MAX_LAYER - 1), FV_MAX_LAYER);
    assert_true(fv_instance_set_priority(world, id, FV_MAX_PRIORITY));
    assert_limit(world, fv_instance_set_priority(world, id, FV_MAX_PRIORITY + 1), FV_MAX_PRIORITY);
    assert_true(fv_instance_set_parameter(world, id, "p", FV_MAX_NUMBER));
    assert_limit(world, fv_instance_set_parameter(world, id, "p", FV_MAX_NUMBER + 1),
                 FV_MAX_NUMBER);
    assert_true(fv_instance_teleport(world, id, fv_transform_at(FV_MAX_COORDINATE, 0, 0)));
    assert_false(fv_instance_teleport(world, id, fv_transform_at(FV_MAX_COORDINATE + 1, 0, 0)));
    assert_contains(fv_world_error(world)->message, "past 1e+15");
    step(world, FV_MAX_SECONDS);
    assert_true(fv_world_draw(world, NULL, new_list()));
}

TEST(counts_in_calls) {
    fv_world *world = new_world();
    fv_camera cameras[FV_MAX_VIEWERS + 1];
    for (int i = 0; i < COUNT_OF(cameras); i++) {
        cameras[i] = fv_default_camera();
    }
    assert_true(fv_world_set_viewers(world, cameras, FV_MAX_VIEWERS));
    assert_limit(world, fv_world_set_viewers(world, cameras, FV_MAX_VIEWERS + 1), FV_MAX_VIEWERS);

    char *name = repeat((pattern){"", "a", "", ""}, FV_MAX_NAME + 1);
    fv_node node = node_at(world, 0, 0, 0);
    assert_true(fv_node_set_name(world, node, name + 1));
    assert_limit(world, fv_node_set_name(world, node, name), FV_MAX_NAME);
    free(name);

    fv_error error;
    fv_world_def def = fv_default_world_def();
    def.max_particles = FV_MAX_PARTICLES;
    new_world_with(&def);
    def.max_particles++;
    assert_null(fv_world_create(&def, &error));
    check_names_limit(&error, FV_MAX_PARTICLES);
}

TEST(parts_in_a_receiver) {
    static fv_part_def parts[FV_MAX_PARTS + 1];
    fv_geometry *geometry = try_sheet((sheet){.cells = 1});
    for (int i = 0; i < COUNT_OF(parts); i++) {
        parts[i].geometry = geometry;
    }
    fv_world *world = new_world();
    fv_receiver_def def = fv_default_receiver_def();
    def.parts = parts;
    def.part_count = FV_MAX_PARTS + 1;
    assert_limit(world, fv_receiver_is_valid(world, fv_receiver_create(world, &def)), FV_MAX_PARTS);
    def.part_count--;
    assert_true(fv_receiver_is_valid(world, fv_receiver_create(world, &def)));
    fv_geometry_release(geometry);
}

// The arrays of a mesh that is too large must not be read: here they are far too short.
TEST(counts_in_a_mesh) {
    static const float zeroes[3 * (FV_MAX_INFLUENCES + 1)];
    static fv_morph_def morphs[FV_MAX_MORPHS + 1];
    fv_mesh_def mesh = {.vertex_count = 3,
                        .positions = {zeroes},
                        .index_count = 3,
                        .indices = {zeroes, 0, FV_ARRAY_UINT8},
                        .bone_count = FV_MAX_BONES,
                        .influences = {{{zeroes, 0, FV_ARRAY_UINT16}, {zeroes}, FV_MAX_INFLUENCES}},
                        .morph_count = FV_MAX_MORPHS,
                        .morphs = morphs};
    const struct {
        int *count;
        int limit;
        int unit;
    } cases[] = {{&mesh.vertex_count, FV_MAX_VERTICES, 1},
                 {&mesh.index_count, FV_MAX_TRIANGLES, 3},
                 {&mesh.bone_count, FV_MAX_BONES, 1},
                 {&mesh.influences[0].count, FV_MAX_INFLUENCES, 1},
                 {&mesh.morph_count, FV_MAX_MORPHS, 1}};
    fv_error error;
    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, &error);
    assert_non_null(geometry);
    fv_geometry_release(geometry);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int before = *cases[i].count;
        *cases[i].count = (cases[i].limit + 1) * cases[i].unit;
        assert_null(fv_geometry_from_mesh(&mesh, &error));
        assert_int_equal(error.status, FV_ERROR_LIMIT);
        *cases[i].count = before;
    }
    fv_heightfield_def terrain = {
        FV_MAX_TRIANGLES / 2 + 2, 2, {.data = zeroes}, .scale = {1, 1, 1}};
    assert_null(fv_geometry_from_heightfield(&terrain, &error));
    check_names_limit(&error, FV_MAX_TRIANGLES);
}

TEST(particles_feel_only_so_many_fields) {
    fv_world *world = world_playing(
        new_emitter("'spawn': {'rate': 0, 'bursts': [{'count': 1}]}, 'field_response': 1,"
                    "'start': {'speed': 0, 'lifetime': 9}"));
    fv_effect *wind = new_emitter("'field': true, 'spawn': {'rate': 0},"
                                  "'forces': [{'type': 'acceleration', 'vector': [1, 0, 0]}]");
    for (int i = 0; i <= FV_MAX_FELT; i++) {
        play(world, wind);
    }
    step(world, 1);
    assert_near(particles_of(world).at[0].velocity.x, FV_MAX_FELT, 1e-3);
}

TEST(lights_past_the_limit_are_left_out) {
    fv_camera camera = fv_default_camera();
    fv_view_uniforms view = fv_camera_uniforms(&camera);
    fv_lighting lighting = {.light_count = FV_MAX_LIGHTS + 1};
    for (int i = 0; i < FV_MAX_LIGHTS; i++) {
        lighting.lights[i].direction.y = -1;
    }
    fv_view_set_lighting(&view, &camera, &lighting);
    assert_int_equal(view.light_count, FV_MAX_LIGHTS);
}

int main(void) {
    cap_process(10, 256);
    const struct CMUnitTest tests[] = {
        ENTRY(counts_in_an_effect),
        ENTRY(numbers_in_an_effect),
        ENTRY(counts_in_a_shader),
        ENTRY(files_and_bytes_in_a_shader),
        ENTRY(numbers_in_calls),
        ENTRY(counts_in_calls),
        ENTRY(parts_in_a_receiver),
        ENTRY(counts_in_a_mesh),
        ENTRY(particles_feel_only_so_many_fields),
        ENTRY(lights_past_the_limit_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
