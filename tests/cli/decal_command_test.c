// `favilla decal`, with what it writes read back as a model.
#include "model.h"
#include "model/sample_models.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

static model *project(const char *options, const char *output) {
    char arguments[512];
    snprintf(arguments, sizeof arguments, "decal %s -o %s", options, output);
    assert_string_equal(run(arguments)->err, "");
    model *written = model_load(output, NULL);
    assert_non_null(written);
    assert_int_equal(written->file_count, 1);
    return written;
}

static fv_vec3 facing_area(const model_mesh *mesh) {
    fv_vec3 sum = {0, 0, 0};
    for (const uint32_t *i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3) {
        fv_vec3 a = fv_vec3_from_floats(&mesh->positions[3 * i[0]]);
        fv_vec3 b = fv_vec3_from_floats(&mesh->positions[3 * i[1]]);
        fv_vec3 c = fv_vec3_from_floats(&mesh->positions[3 * i[2]]);
        sum = fv_add(sum, fv_scale(fv_cross(fv_subtract(b, a), fv_subtract(c, a)), 0.5));
    }
    return sum;
}

static void every_format_faces_out_of_a_mirrored_model(void **state) {
    (void)state;
    gltf_data data = {0};
    add_floats(&data, "VEC3", -9, -9, 0, 9, -9, 0, 0, 9, 0);
    put_gltf("wall.gltf", &data,
             "\"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0, \"scale\": [-1, 1, 4]}],"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}]");
    const char *const outputs[] = {"out.obj", "out.gltf", "out.GLB"};
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        model *written =
            project("wall.gltf --position -1,0.5,0 --size 2,1,1 --offset 0.01", outputs[i]);
        const model_mesh *mesh = &written->meshes[0];
        assert_near(facing_area(mesh).z, 2, 1e-5);
        for (int v = 0; v < mesh->vertex_count; v++) {
            const float *position = &mesh->positions[3 * v];
            assert_near(position[2], 0.01, 1e-6);
            assert_near(mesh->normals[3 * v + 2], 1, 1e-6);
            assert_near(mesh->uvs[2 * v], position[0] / 2 + 1, 1e-5);
            assert_near(mesh->uvs[2 * v + 1], 1 - position[1], 1e-5); // From the top.
        }
        model_free(written);
    }
}

static void it_faces_out_of_a_skin_whose_skeleton_is_mirrored(void **state) {
    (void)state;
    gltf_data data = {0};
    add_floats(&data, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    add_shorts(&data, "VEC4", [11] = 0);
    add_floats(&data, "VEC4", [0] = 1, [4] = 1, [8] = 1, [11] = 0);
    add_floats(&data, "MAT4", [0] = 1, [5] = 1, [10] = 1, [15] = 1);
    put_gltf("fin.gltf", &data,
             "\"scenes\": [{\"nodes\": [0, 1]}],"
             "\"nodes\": [{\"mesh\": 0, \"skin\": 0}, {\"scale\": [1, -1, 1]}],"
             "\"skins\": [{\"joints\": [1], \"inverseBindMatrices\": 3}],"
             "\"meshes\": [{\"primitives\": [{\"attributes\":"
             "  {\"POSITION\": 0, \"JOINTS_0\": 1, \"WEIGHTS_0\": 2}}]}]");
    model *written = project("fin.gltf --position 0.25,-0.25,0 --size 0.2", "out.obj");
    assert_near(facing_area(&written->meshes[0]).z, 0.04, 1e-6);
    model_free(written);
}

static void it_aims_at_the_middle_and_takes_a_pose(void **state) {
    (void)state;
    put_arm("arm.gltf");
    model *plain = project("arm.gltf", "out.obj");
    assert_near(facing_area(&plain->meshes[0]).z, 0.25, 1e-5);
    assert_near(plain->meshes[0].bounds.min.y, 0.75, 1e-5);
    model_free(plain);

    model *bent = project("arm.gltf --animation bend --time 1 --position 0,1,0.5 "
                          "--direction 0,1,0 --up 0,0,1 --size 0.5",
                          "out.obj");
    assert_near(facing_area(&bent->meshes[0]).y, -0.25, 1e-3);
    model_free(bent);
}

static void failures_name_the_cause_and_lose_nothing(void **state) {
    (void)state;
    put_square("wall.obj");
    put_file("out.obj", "old");
    assert_refused("decal wall.obj -o out.obj --position 5,5,5", 1,
                   "reaches from -1,-1,0 to 1,1,0");
    assert_refused("decal wall.obj -o out.obj --direction 0,0,1", 1, "no surface in the box");
    assert_refused("decal wall.obj -o out.obj --time 1", 1, "no animation \"0\"; it has none");
    assert_refused("decal gone.obj -o out.obj", 1, "gone.obj");
    assert_refused("decal wall.obj -o ./wall.obj", 1, "is the model's own file");
    assert_refused("decal wall.obj -o out.stl", 2, "must end in .obj, .gltf or .glb");
    assert_refused("decal wall.obj -o out.obj --position 1,2", 2,
                   "--position: must be like 1,0,-2");
    assert_refused("decal wall.obj -o out.obj --direction 0,0,0", 2, "must not be zero");
    assert_refused("decal wall.obj -o out.obj --size 1,0,1", 2, "--size: must be from");
    char *kept = get_file("out.obj");
    assert_string_equal(kept, "old");
    free(kept);
    assert_int_equal(run("decal wall.obj -o out.obj --direction 0,0,1 --back-faces")->status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_faces_out_of_a_mirrored_model),
        scratch_test(it_faces_out_of_a_skin_whose_skeleton_is_mirrored),
        scratch_test(it_aims_at_the_middle_and_takes_a_pose),
        scratch_test(failures_name_the_cause_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
