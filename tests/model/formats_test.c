// OBJ and FBX files.
#include "support.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <stdio.h>

static void obj_has_polygons_materials_and_textures(void **state) {
    (void)state;
    put_file("art/wall.OBJ", "mtllib old wall.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nv 0 1 0\r\n"
                             "vt 0 0.25\r\nusemtl red\r\nf 1 2 3 4\r\nl 1 3\r\n"
                             "usemtl brick\r\nf -4/1 -3/1 -2/1\r\n");
    put_file("art/old wall.mtl", "newmtl red\nKd 1 0.5 0\n"
                                 "newmtl brick\nKd 0 0 0\nmap_Kd C:\\Users\\me\\brick.png\n");
    put_file("art/brick.png", "");
    model *wall = load_model("art/wall.OBJ");
    assert_int_equal(wall->part_count, 2);
    const model_mesh *red = &wall->meshes[wall->parts[0].mesh];
    const model_mesh *brick = &wall->meshes[wall->parts[1].mesh];
    assert_int_equal(red->triangle_count, 2);
    assert_near(wall->materials[red->material].color[1], 0.5, 0);
    assert_near(wall->materials[brick->material].color[1], 1, 0);
    assert_near(brick->uvs[1], 0.75, 0);
    assert_string_equal(wall->images[0].name, "art/brick.png");
    assert_string_equal(wall->files[1], "art/old wall.mtl");
    assert_null(wall->lost_materials);
    model_free(wall);
}

static void obj_loads_without_its_materials(void **state) {
    (void)state;
    put_file("wall.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n");
    model *wall = load_model("wall.obj");
    assert_contains(wall->lost_materials, "gone.mtl");
    model_free(wall);
}

static void obj_reads_as_people_type_it(void **state) {
    (void)state;
    put_file("a (1)/é.obj", "\xef\xbb\xbfv 0 0 0 # the corner\r  v\t.5 0 \\\r\n 0\n\n"
                            "v 0 -.5 0\nv 9 9 9\nvt .25\n\tf 1/1 2/1 3/1 # one face");
    model *typed = load_model("a (1)/é.obj");
    assert_point(posed_vertex(typed, REST_POSE, 0, 0, 0), 0, 0, 0);
    assert_point(posed_vertex(typed, REST_POSE, 0, 0, 1), 0.5, 0, 0);
    assert_point(posed_vertex(typed, REST_POSE, 0, 0, 2), 0, -0.5, 0);
    assert_near(typed->meshes[0].uvs[0], 0.25, 0);
    model_free(typed);

    put_file("colors.obj", "v 0 0 0 1 .5 0 1\nv 1 0 0 1 0 0 1\nv 0 1 0 1 0 0 1\nf 1 2 3\n");
    model *colored = load_model("colors.obj");
    assert_near(colored->meshes[0].colors[1], 0.5, 0);
    model_free(colored);
}

// A triangle on a node at (0, 0, 100), with a blend shape that lifts its first corner by 50.
static void put_fbx(const char *path, const char *settings) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\n%s}\n}\n"
        "Objects: {\n"
        "Model: 1, \"Model::plate\", \"Mesh\" {\nProperties70: {\n"
        "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,100\n}\n}\n"
        "Geometry: 2, \"Geometry::plate\", \"Mesh\" {\n"
        "Vertices: *9 {\na: 100,0,0,0,200,0,0,0,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
        "Deformer: 3, \"Deformer::shapes\", \"BlendShape\" {\n}\n"
        "Deformer: 4, \"SubDeformer::lift\", \"BlendShapeChannel\" {\nDeformPercent: 0\n}\n"
        "Geometry: 5, \"Geometry::lift\", \"Shape\" {\nIndexes: *1 {\na: 0\n}\n"
        "Vertices: *3 {\na: 0,0,50\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
        "AnimationStack: 6, \"AnimStack::rise\", \"\" {\nProperties70: {\n"
        "P: \"LocalStop\", \"KTime\", \"Time\", \"\",92372316000\n}\n}\n"
        "AnimationLayer: 7, \"AnimLayer::base\", \"\" {\n}\n"
        "AnimationCurveNode: 8, \"AnimCurveNode::DeformPercent\", \"\" {\n}\n"
        "AnimationCurve: 9, \"AnimCurve::\", \"\" {\n"
        "KeyTime: *2 {\na: 0,92372316000\n}\nKeyValueFloat: *2 {\na: 0,100\n}\n}\n}\n"
        "Connections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",3,2\nC: \"OO\",4,3\n"
        "C: \"OO\",5,4\nC: \"OO\",7,6\nC: \"OO\",8,7\nC: \"OP\",8,4, \"DeformPercent\"\n"
        "C: \"OP\",9,8, \"d|DeformPercent\"\n}\n",
        settings);
    put_file(path, text);
}

static void fbx_comes_in_metres_with_y_up(void **state) {
    (void)state;
    put_fbx("plain.fbx", "");
    model *plain = load_model("plain.fbx");
    assert_point(posed_vertex(plain, REST_POSE, 0, 0, 0), 1, 0, 1);
    model_free(plain);

    put_fbx("inches.fbx", "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n"
                          "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                          "P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
                          "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n");
    model *inches = load_model("inches.fbx");
    assert_point(posed_vertex(inches, REST_POSE, 0, 0, 1), 0, 2.54, -5.08);
    model_free(inches);
}

static void fbx_blend_shapes_animate(void **state) {
    (void)state;
    put_fbx("plate.fbx", "");
    model *plate = load_model("plate.fbx");
    assert_int_equal(model_find_clip(plate, "rise"), 0);
    assert_near(plate->clips[0].duration, 2, 1e-6);
    assert_point(posed_vertex(plate, 0, 1, 0, 0), 1, 0, 1.25);
    model_free(plate);
}

static model *export_and_load(const char *source, const char *format, const char *path) {
    const struct aiScene *scene = aiImportFile(source, 0);
    assert_non_null(scene);
    assert_int_equal(aiExportScene(scene, format, path, 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
    return load_model(path);
}

static void check_same_bounds(fv_bounds actual, fv_bounds expected, double scale) {
    check_point(fv_scale(actual.min, scale), expected.min, 1e-3, __FILE__, __LINE__);
    check_point(fv_scale(actual.max, scale), expected.max, 1e-3, __FILE__, __LINE__);
}

static void exported_files_match_their_source(void **state) {
    (void)state;
    const char *source = real_model("NegativeScaleTest.glb");
    model *original = load_model(source);
    model *obj = export_and_load(source, "obj", "copy.obj");
    model *fbx = export_and_load(source, "fbxa", "copy.fbx");
    fv_bounds expected = posed_bounds(original, REST_POSE, 0);
    check_same_bounds(posed_bounds(obj, REST_POSE, 0), expected, 1);
    // The exporter keeps the numbers, and calls them centimetres.
    check_same_bounds(posed_bounds(fbx, REST_POSE, 0), expected, 100);
    model_free(original);
    model_free(obj);
    model_free(fbx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(obj_has_polygons_materials_and_textures),
        scratch_test(obj_loads_without_its_materials),
        scratch_test(obj_reads_as_people_type_it),
        scratch_test(fbx_comes_in_metres_with_y_up),
        scratch_test(fbx_blend_shapes_animate),
        scratch_test(exported_files_match_their_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
