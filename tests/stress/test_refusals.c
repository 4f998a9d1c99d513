// Mistakes in an effect, a mesh, a pose or a call are refused with a message that names them.
#include "decals/support.h"

#include <stdio.h>

TEST(mistakes_in_an_emitter) {
    static const char *const cases[][2] = {
        {"'forces': [{'type': 'vector_field', 'vectors': [[0, 0, 0]]}]", "needs a \"zone\""},
        {"'sub_emitters': [{'on': 'death', 'emitter': 'nobody'}]", "nobody"},
        {"'render': {'flipbook': {'rows': 2, 'frames': 3}}", "frames: is 3, but"},
        {"'render': {'flipbook': {'rows': 2, 'row': 2}}", "past the last of 2 rows"},
        {"'render': {'flipbook': {'rows': 2, 'fps': 9, 'progress': 1}}", "cannot have both"},
        {"'render': {'palette': 'missing'}", "render.palette: "},
        {"'render': {'region': [0.5, 0, 0.6, 1]}", "reaches past the texture"},
        {"'render': {'shader': 'builtin:soft'}", "none is built in"},
        {"'render': {'uniforms': {'u': [1, 2, 3, 4, 5]}}", "uniforms.u: "},
        {"'size': {'curve': [[0, 1], 2]}", "curve[1]: a key must be"},
        {"'color': {'gradient': [[0, '#fff', 1]]}", "a key must be [t, colour]"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char members[256];
        snprintf(members, sizeof members, "'emitters': [{%s}]", cases[i][0]);
        fv_error error;
        if (try_effect(&error, members)) {
            fail_msg("%s was taken", members);
        }
        assert_contains(error.message, "test.json: emitters[0].");
        assert_contains(error.message, cases[i][1]);
    }
}

// A skinned triangle, whose arrays a test can spoil.
typedef struct triangle {
    float positions[9];
    uint8_t indices[3];
    uint8_t bones[3];
    float weights[3];
    fv_mesh_def def;
} triangle;

static void reset(triangle *t) {
    *t = (triangle){{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2}, {0, 1, 1}, {1, 1, 1}, {0}};
    t->def =
        (fv_mesh_def){.vertex_count = 3,
                      .positions = {.data = t->positions},
                      .index_count = 3,
                      .indices = {t->indices, 0, FV_ARRAY_UINT8},
                      .bone_count = 2,
                      .influences = {{{t->bones, 0, FV_ARRAY_UINT8}, {.data = t->weights}, 1}}};
}

#define assert_mesh_refused(mistake, part)                                                         \
    do {                                                                                           \
        reset(&t);                                                                                 \
        (mistake);                                                                                 \
        check_mesh_refused(&t.def, part);                                                          \
    } while (0)

static void check_mesh_refused(const fv_mesh_def *def, const char *part) {
    fv_error error = {0};
    fv_geometry_release(fv_geometry_from_mesh(def, &error));
    assert_contains(error.message, part);
    assert_int_equal(error.status, FV_ERROR_INVALID);
}

TEST(mistakes_in_a_mesh) {
    triangle t;
    assert_mesh_refused(t.def.vertex_count = -1, "vertex_count is negative");
    assert_mesh_refused(t.def.positions.data = NULL, "positions: the array is missing");
    assert_mesh_refused(t.def.positions.stride = 8, "the stride is 8 bytes");
    assert_mesh_refused(t.def.positions.type = FV_ARRAY_UINT8, "must be FV_ARRAY_FLOAT");
    assert_mesh_refused(t.positions[4] = NAN, "positions: vertex 1");
    assert_mesh_refused(t.def.indices.data = NULL, "indices: the array is missing");
    assert_mesh_refused(t.def.index_count = 0, "index_count is 0");
    assert_mesh_refused(t.def.index_count = 2, "not three for each triangle");
    assert_mesh_refused(t.def.indices.type = FV_ARRAY_FLOAT, "indices: set the type");
    assert_mesh_refused(t.def.indices.type = (fv_array_type)9, "9 is not a type");
    assert_mesh_refused(t.indices[2] = 3, "number 2 is vertex 3");
    assert_mesh_refused(t.def.bone_count = 0, "bone_count is 0");
    assert_mesh_refused(t.def.influences[0].count = 0, "a count of 1 or more");
    assert_mesh_refused(t.bones[1] = 2, "vertex 1 uses bone 2");
    assert_mesh_refused(t.weights[2] = -1, "weights: vertex 2");
    assert_mesh_refused(t.def.morph_count = 1, "morphs: the array is missing");
}

static void check_ray_refused(fv_mesh_pose pose, fv_ray ray, const char *part) {
    fv_geometry *skin = try_sheet((sheet){.cells = 1, .has_bones = true, .has_morph = true});
    fv_ray_hit hit;
    fv_error error;
    assert_false(fv_geometry_cast_ray(skin, &pose, &ray, &hit, &error));
    assert_contains(error.message, part);
    fv_geometry_release(skin);
}

TEST(mistakes_in_a_pose_or_a_ray) {
    const fv_mesh_pose rest = fv_default_mesh_pose();
    const fv_ray ray = {.direction = {0, 0, -1}, .max_distance = 1};
    bones lost = bones_raised(NAN);
    float weight = 2 * FV_MAX_NUMBER;
    check_ray_refused((fv_mesh_pose){rest.matrix, lost.numbers, 1, NULL, 0}, ray, "has 1 bones");
    check_ray_refused((fv_mesh_pose){rest.matrix, lost.numbers, 2, NULL, 0}, ray, "bone 1 of");
    check_ray_refused((fv_mesh_pose){rest.matrix, NULL, 0, &weight, 0}, ray, "0 morph weights");
    check_ray_refused((fv_mesh_pose){rest.matrix, NULL, 0, &weight, 1}, ray, "morph weight 0");
    check_ray_refused((fv_mesh_pose){.matrix = {.x = {NAN, 0, 0}}}, ray, "the pose's matrix");
    check_ray_refused(rest, (fv_ray){.origin = {NAN, 0, 0}}, "the ray has a number");
    check_ray_refused(rest, (fv_ray){.max_distance = 1}, "direction is zero");
    check_ray_refused(rest, (fv_ray){.direction = ray.direction}, "max_distance");
}

#define assert_refused(world, has_worked, part)                                                    \
    do {                                                                                           \
        assert_false(has_worked);                                                                  \
        assert_contains(fv_world_error(world)->message, part);                                     \
    } while (0)

TEST(mistakes_in_calls) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'name': 'e'");
    fv_instance instance = play(world, effect);
    assert_refused(world, fv_play(world, effect, &(fv_play_def){0}).index, "fv_default_play_def");
    assert_refused(world, fv_receiver_create(world, &(fv_receiver_def){0}).index,
                   "fv_default_receiver_def");
    assert_refused(world, fv_node_destroy(world, fv_world_root(world)), "the root");
    assert_refused(world, fv_instance_set_space(world, instance, &(fv_space){.type = 9}), "type");
    assert_refused(world, fv_world_set_shape_mesh(world, NULL, NULL), "name is NULL");
    fv_decal_def decal = decal_at(0, 0, 1);
    decal.receiver_count = 2;
    assert_refused(world, fv_stamp(world, &decal).index, "receiver_count is 2");
    assert_int_equal(fv_world_get_stats(world).instances, 1);

    fv_error error;
    assert_null(fv_world_create(&(fv_world_def){0}, &error));
    assert_contains(error.message, "fv_default_world_def");
}

int main(void) {
    const struct CMUnitTest tests[] = {ENTRY(mistakes_in_an_emitter), ENTRY(mistakes_in_a_mesh),
                                       ENTRY(mistakes_in_a_pose_or_a_ray),
                                       ENTRY(mistakes_in_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
