// glTF files, posed and compared with what the specification makes of them.
#include "support.h"

#include <stdio.h>

// clang-format off
#define TRIANGLE_MESH "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]
#define JSON(...) STRINGIZE(__VA_ARGS__)

// Accessor 0.
static gltf_data triangle(void) {
    gltf_data data = {0};
    add_floats(&data, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    return data;
}

static model *load_gltf(const gltf_data *data, const char *members) {
    put_gltf("model.gltf", data, members);
    return load_model("model.gltf");
}

static void nodes_nest_mirror_and_share_a_mesh(void **state) {
    (void)state;
    gltf_data data = triangle();
    model *loaded = load_gltf(&data, JSON(TRIANGLE_MESH, "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [10, 0, 0], "scale": [-2, 1, 1], "mesh": 0, "children": [1]},
                  {"name": "inner", "translation": [1, 5, 0], "mesh": 0}]));
    assert_int_equal(loaded->mesh_count, 1);
    assert_int_equal(loaded->part_count, 2);
    assert_int_equal(loaded->meshes[0].triangle_count, 1);
    assert_null(loaded->meshes[0].normals);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 0), 8, 0, 0);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 1, 0), 6, 5, 0);
    assert_int_equal(model_find_node(loaded, "inner"), loaded->parts[1].node);
    assert_int_equal(model_find_node(loaded, "0"), -1);
    assert_int_equal(loaded->file_count, 2);
    assert_string_equal(loaded->files[1], "model.gltf.bin");
    model_free(loaded);
}

static void a_clip_turns_steadily_and_loops(void **state) {
    (void)state;
    put_arm("arm.gltf");
    model *arm = load_model("arm.gltf");
    int bend = model_find_clip(arm, "bend");
    assert_near(arm->clips[bend].duration, 1, 1e-6);
    assert_point(posed_vertex(arm, REST_POSE, 0.5, 0, 5), 1, 2, 0);
    const double times[][2] = {{0, 0}, {0.25, 0.25}, {1, 1}, {1.25, 0.25}, {1000.5, 0.5}};
    for (int i = 0; i < COUNT_OF(times); i++) {
        double angle = times[i][1] * M_PI / 2;
        assert_point(posed_vertex(arm, bend, times[i][0], 0, 5), 1, 1 + cos(angle), sin(angle));
        assert_point(posed_vertex(arm, bend, times[i][0], 0, 1), 1, 0, 0);
    }
    model_free(arm);
}

// The joints have no names or one name, and there are no inverse bind matrices.
static void each_skin_of_a_mesh_ignores_its_node(void **state) {
    (void)state;
    gltf_data data = triangle();
    add_shorts(&data, "VEC4", 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    add_floats(&data, "VEC4", 0.25f, 0.75f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    model *loaded = load_gltf(&data, JSON("scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {"mesh": 0, "skin": 1},
                  {"translation": [0, 4, 0]}, {"translation": [0, 0, 4]},
                  {"name": "bone", "translation": [8, 0, 0]}, {"name": "bone"}],
        "skins": [{"joints": [2, 3]}, {"joints": [4, 5]}]));
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 0), 1, 1, 3);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 1, 0), 3, 0, 0);
    model_free(loaded);
}

static void a_vertex_has_eight_bones(void **state) {
    (void)state;
    gltf_data data = triangle();
    add_shorts(&data, "VEC4", 0, 1, 2, 3, [11] = 0);
    add_shorts(&data, "VEC4", 4, 5, 6, 7, [11] = 0);
    add_floats(&data, "VEC4", 0.125f, 0.125f, 0.125f, 0.125f, 0.5f, [11] = 0);
    add_floats(&data, "VEC4", 0.125f, 0.125f, 0.125f, 0.125f, [11] = 0);
    model *loaded = load_gltf(&data, JSON("scenes": [{"nodes": [0, 1, 2, 3, 4, 5, 6, 7, 8]}],
        "meshes": [{"primitives": [{"attributes":
            {"POSITION": 0, "JOINTS_0": 1, "JOINTS_1": 2, "WEIGHTS_0": 3, "WEIGHTS_1": 4}}]}],
        "nodes": [{"translation": [8, 0, 0]}, {}, {}, {}, {}, {}, {}, {"translation": [0, 16, 0]},
                  {"mesh": 0, "skin": 0, "translation": [0, 0, 5]}],
        "skins": [{"joints": [0, 1, 2, 3, 4, 5, 6, 7]}]));
    assert_int_equal(loaded->meshes[loaded->parts[0].mesh].influence_count, 8);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 0), 2, 2, 0);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 1), 8, 1, 0); // Its one weight becomes 1.
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 2), 0, 0, 6); // With none, its node moves it.
    model_free(loaded);
}

static void morph_targets_add_by_their_weights(void **state) {
    (void)state;
    gltf_data data = triangle();
    add_floats(&data, "VEC3", 0, 2, 0, [8] = 0);
    add_floats(&data, "VEC3", 0, 0, 4, [8] = 0);
    add_floats(&data, "SCALAR", 0, 2);
    add_floats(&data, "SCALAR", 0, 1, 1, 0);
    add_floats(&data, "SCALAR", 0, 0, 0.5f, 0.25f, 0, 0, 0, 0, 1, 1, 0, 0);
    model *loaded = load_gltf(&data, JSON("scenes": [{"nodes": [0, 1]}],
        "meshes": [{"weights": [0.5, 0], "primitives": [{"attributes": {"POSITION": 0},
                    "targets": [{"POSITION": 1}, {"POSITION": 2}]}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0, 1]}],
        "animations": [
            {"samplers": [{"input": 3, "output": 4}],
             "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]},
            {"samplers": [{"input": 3, "output": 5, "interpolation": "CUBICSPLINE"}],
             "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]));
    assert_point(posed_vertex(loaded, REST_POSE, 0, 0, 0), 1, 1, 0);
    assert_point(posed_vertex(loaded, REST_POSE, 0, 1, 0), 1, 0, 4);
    assert_point(posed_vertex(loaded, 0, 0.5, 0, 0), 1, 0.5, 3);
    assert_point(posed_vertex(loaded, 0, 0.5, 1, 0), 1, 0, 4);
    assert_point(posed_vertex(loaded, 1, 0, 0, 0), 1, 1, 1);
    assert_point(posed_vertex(loaded, 1, 2, 0, 0), 1, 2, 4);
    model_free(loaded);
}

static void stepped_keys_hold_and_a_mirror_stays(void **state) {
    (void)state;
    gltf_data data = triangle();
    add_floats(&data, "SCALAR", 0.05f, 0.1f, 1);
    add_floats(&data, "VEC3", 0, 0, 1, 0, 0, 2, 0, 0, 3);
    model *loaded = load_gltf(&data, JSON(TRIANGLE_MESH, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [1, -1, 1]}],
        "animations": [{"samplers": [{"input": 1, "output": 2, "interpolation": "STEP"}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]));
    assert_point(posed_vertex(loaded, 0, 0, 0, 1), 0, -1, 1);
    assert_point(posed_vertex(loaded, 0, 0.1, 0, 1), 0, -1, 2);
    assert_point(posed_vertex(loaded, 0, 0.9, 0, 1), 0, -1, 2);
    model_free(loaded);
}

static void materials_name_their_textures(void **state) {
    (void)state;
    gltf_data data = triangle();
    add_floats(&data, "VEC2", 0.25f, 0.125f, 1, 0, 0, 1);
    put_gltf("art/model.gltf", &data, JSON("scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness":
                       {"baseColorFactor": [0.5, 0.25, 1, 1], "baseColorTexture": {"index": 0,
                        "extensions": {"KHR_texture_transform":
                            {"offset": [1, 2], "rotation": 1.5707963268, "scale": [2, 8]}}}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "images": [{"uri": "old%20wall.png"}]));
    model *loaded = load_model("art/model.gltf");
    const model_material *material = &loaded->materials[loaded->meshes[0].material];
    assert_near(material->color[1], 0.25, 0);
    assert_true(material->is_cutout);
    assert_int_equal(material->wraps[0], WRAP_CLAMP);
    assert_int_equal(material->wraps[1], WRAP_MIRROR);
    assert_string_equal(loaded->images[material->image].name, "art/old wall.png");
    assert_near(loaded->meshes[0].uvs[0], 1 + 8 * 0.125, 1e-6);
    assert_near(loaded->meshes[0].uvs[1], 2 - 2 * 0.25, 1e-6);
    model_free(loaded);
}
// clang-format on

static void the_real_models_have_what_their_files_state(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int triangles, bones, weights, clips, images;
    } expected[] = {
        {"AnimatedMorphCube.glb", 12, 0, 2, 1, 0},
        {"CesiumMan.gltf", 4672, 19, 0, 1, 1},
        {"CesiumMilkTruck.glb", 2856, 0, 0, 1, 1},
        {"FlightHelmet.gltf", 94722, 0, 0, 0, 0},
        {"Fox.glb", 576, 24, 0, 3, 1},
        {"MorphStressTest.gltf", 2412, 0, 8, 3, 2},
        {"NegativeScaleTest.glb", 3884, 0, 0, 0, 2},
        {"RiggedFigure.glb", 256, 19, 0, 1, 0},
        {"RiggedSimple.glb", 188, 2, 0, 1, 0},
    };
    for (int i = 0; i < COUNT_OF(expected); i++) {
        char path[FV_MAX_PATH];
        snprintf(path, sizeof path, "%s%s", real_model(""), expected[i].name);
        model *loaded = load_model(path);
        int triangles = 0;
        for (int m = 0; m < loaded->mesh_count; m++) {
            triangles += loaded->meshes[m].triangle_count;
        }
        assert_int_equal(triangles, expected[i].triangles);
        assert_int_equal(loaded->bone_count, expected[i].bones);
        assert_int_equal(loaded->weight_count, expected[i].weights);
        assert_int_equal(loaded->clip_count, expected[i].clips);
        assert_int_equal(loaded->image_count, expected[i].images);
        model_free(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(nodes_nest_mirror_and_share_a_mesh),
        scratch_test(a_clip_turns_steadily_and_loops),
        scratch_test(each_skin_of_a_mesh_ignores_its_node),
        scratch_test(a_vertex_has_eight_bones),
        scratch_test(morph_targets_add_by_their_weights),
        scratch_test(stepped_keys_hold_and_a_mirror_stays),
        scratch_test(materials_name_their_textures),
        scratch_test(the_real_models_have_what_their_files_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
