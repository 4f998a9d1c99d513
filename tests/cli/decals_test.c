// Decals on a scene's models, as `sim` reports them.
#include "model.h"
#include "model/sample_models.h"
#include "run.h"

#include <stdio.h>

static fv_vec3 vector_at(const fv_tree *decal, const char *key, int index) {
    const fv_tree *tuple = &at(decal, key)->items[index];
    return (fv_vec3){tuple->items[0].number, tuple->items[1].number,
                     tuple->count > 2 ? tuple->items[2].number : 0};
}

/// Each triangle's normal times its area, added up.
static fv_vec3 facing_area(const fv_tree *decal) {
    fv_vec3 sum = {0, 0, 0};
    for (int i = 0; i < at(decal, "triangles")->count; i++) {
        fv_vec3 corners = vector_at(decal, "triangles", i);
        fv_vec3 a = vector_at(decal, "positions", (int)corners.x);
        fv_vec3 b = vector_at(decal, "positions", (int)corners.y);
        fv_vec3 c = vector_at(decal, "positions", (int)corners.z);
        sum = fv_add(sum, fv_scale(fv_cross(fv_subtract(b, a), fv_subtract(c, a)), 0.5));
    }
    return sum;
}

static fv_bounds bounds_of(const fv_tree *decal) {
    fv_bounds bounds = fv_bounds_empty();
    for (int i = 0; i < at(decal, "positions")->count; i++) {
        fv_vec3 point = vector_at(decal, "positions", i);
        bounds = fv_bounds_union(bounds, (fv_bounds){point, point});
    }
    return bounds;
}

/// The first letters of the decals' names, in order.
static const char *initials(const fv_tree *state) {
    static char letters[32];
    const fv_tree *decals = at(state, "decals");
    for (int i = 0; i < decals->count; i++) {
        letters[i] = at(&decals->items[i], "name")->string[0];
    }
    letters[decals->count] = '\0';
    return letters;
}

// clang-format off
static void a_decal_is_lifted_upright_and_moves_with_its_model(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "nodes": [{"name": "room", "position": [0, 0, -2]}],
        "models": [{"name": "wall", "file": "wall.obj", "parent": "room", "scale": [-3, 2, 5]}],
        "timeline": [{"decal": "a", "position": [1, 0.5, -2], "size": [1, 0.5, 1], "offset": 0.01},
                     {"time": 1, "move": "room", "rotation": [0, 90, 0]}]));
    const fv_tree *decal = at(sim("--time 0.5"), "decals.0");
    assert_string_equal(at(decal, "state")->string, "completed");
    assert_near(facing_area(decal).z, 0.5, 1e-5);
    for (int i = 0; i < at(decal, "positions")->count; i++) {
        fv_vec3 position = vector_at(decal, "positions", i);
        assert_near(position.z, -1.99, 1e-5);
        assert_near(vector_at(decal, "normals", i).z, 1, 1e-5);
        assert_near(vector_at(decal, "uvs", i).x, position.x - 0.5, 1e-5);
        assert_near(vector_at(decal, "uvs", i).y, 2 * position.y - 0.5, 1e-5);
    }
    decal = at(sim("--time 1.5"), "decals.0");
    assert_near(facing_area(decal).x, 0.5, 1e-5);
    assert_near(bounds_of(decal).min.z, -3.5, 1e-5);
}

static void options_reach_the_projection(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"name": "near", "file": "wall.obj"},
                   {"name": "far", "file": "wall.obj", "position": [0, 0, -0.1]}],
        "timeline": [{"decal": "both"}, {"decal": "far", "on": "far"},
                     {"decal": "nearest", "occlusion": true},
                     {"decal": "behind", "direction": [0, 0, 1]},
                     {"decal": "through", "direction": [0, 0, 1], "back_faces": true, "on": ["far"]},
                     {"decal": "steep", "direction": [1, 0, -1], "max_angle": 40},
                     {"decal": "tinted", "color": [1, 0.5, 0, 0.25], "uv": [0.5, 0.5, 0.5, 0.5]}]));
    const fv_tree *now = sim("--time 0.1");
    const double areas[] = {2, 1, 1, 0, 1, 0};
    for (int i = 0; i < COUNT_OF(areas); i++) {
        assert_near(fabs(facing_area(&at(now, "decals")->items[i]).z), areas[i], 1e-4);
    }
    assert_near(bounds_of(at(now, "decals.1")).max.z, -0.095, 1e-5);
    assert_near(bounds_of(at(now, "decals.2")).min.z, 0.005, 1e-5);
    assert_string_equal(at(now, "decals.3.state")->string, "completed");
    assert_value(now, "decals.6.colors.0.3", 0.25);
    assert_value(now, "decals.6.uvs.0.0", 0.5);
}

static void kinds_come_from_the_scene_and_its_effects(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"file": "wall.obj"}], "palettes": {"main": [[0, [0, 1, 0]]]},
        "decals": {"splat": {"size": 0.5, "lifetime": 2, "color": {"palette": "main"},
                             "alpha": {"curve": [[0, 1], [1, 0]]}}},
        "instances": [{"effect": {"emitters": [], "decals": {"hole": {"size": 0.25}}}}],
        "timeline": [{"decal": "splat", "kind": "splat"}, {"decal": "hole", "kind": "hole"},
                     {"decal": "brief", "lifetime": 1.5}]));
    const fv_tree *now = sim("--time 0.5");
    assert_near(facing_area(at(now, "decals.0")).z, 0.25, 1e-5);
    assert_near(facing_area(at(now, "decals.1")).z, 0.0625, 1e-5);
    assert_value(now, "decals.0.alpha", 0.75);
    assert_value(now, "decals.0.color.0", 0);
    assert_string_equal(initials(sim("--time 1.75")), "sh");
    assert_string_equal(initials(sim("--time 2.1")), "h");
}

static void decals_go_by_name_group_kind_and_model(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"name": "left", "file": "wall.obj"}, {"name": "right", "file": "wall.obj"}],
        "decals": {"splat": {}},
        "timeline": [{"time": 1, "destroy": "a"}, {"time": 1, "destroy": "b", "over": 1},
                     {"decal": "a"}, {"decal": "a"}, {"decal": "b"}, {"decal": "c", "group": 7},
                     {"decal": "d", "kind": "splat"}, {"decal": "e", "on": "left"},
                     {"decal": "f", "on": "right"},
                     {"time": 3, "wipe": "root", "group": 7},
                     {"time": 4, "wipe": "root", "kind": "splat"},
                     {"time": 5, "wipe": "left"}, {"time": 6, "destroy": "right"}]));
    assert_value(sim("--time 1.5"), "decals.0.alpha", 0.5);
    const char *const left[] = {"aabcdef", "bcdef", "cdef", "def", "ef", "f", ""};
    for (int i = 0; i < COUNT_OF(left); i++) {
        char options[32];
        snprintf(options, sizeof options, "--time %d.5", i);
        assert_string_equal(initials(sim(options)), left[i]);
    }
}

static void the_queue_and_the_limits_send_events(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"file": "wall.obj"}], "decal_limits": {"max_decals": 1},
        "timeline": [{"decal": "a", "queued": true}, {"decal": "b", "queued": true},
                     {"destroy": "b"}, {"time": 1, "decal": "c"}]));
    const fv_tree *now = sim("--time 1.5");
    const char *const expected[][2] = {
        {"decal_cancelled", "b"}, {"decal_completed", "a"}, {"decal_evicted", "a"}};
    assert_int_equal(at(now, "events")->count, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(at(&at(now, "events")->items[i], "type")->string, expected[i][0]);
        assert_string_equal(at(&at(now, "events")->items[i], "decal")->string, expected[i][1]);
    }
    assert_string_equal(at(now, "decals.1.state")->string, "cancelled");
    assert_string_equal(initials(sim("--time 3")), "bc");
}

static void a_pile_of_plain_decals_is_there_at_time_zero_and_stays(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"file": "wall.obj"}],
        "timeline": [{"decal": "a"}, {"decal": "b"}, {"decal": "c"}, {"decal": "d"}, {"decal": "e"},
                     {"decal": "f"}, {"decal": "g"}, {"decal": "h"}, {"decal": "i"}, {"decal": "j"},
                     {"decal": "k"}, {"decal": "l"}, {"decal": "m"}, {"decal": "n"}, {"decal": "o"},
                     {"decal": "p"}, {"decal": "q"}, {"decal": "r"}, {"time": 1, "decal": "s"}]));
    assert_near(facing_area(at(sim("--time 0"), "decals.17")).z, 1, 1e-5);
    assert_string_equal(initials(sim("--time 1")), "abcdefghijklmnopqr");
    assert_string_equal(initials(sim("--time 3")), "abcdefghijklmnopqrs");
}

static void particles_hit_models_and_leave_decals(void **state) {
    (void)state;
    put_square("wall.obj");
    put_scene(STRINGIZE(
        "models": [{"file": "wall.obj"}], "decal_limits": {"max_decals": 1},
        "instances": [{"name": "gun", "position": [0.25, 0, 1], "effect": {
            "decals": {"hole": {"size": 0.5}},
            "emitters": [{"name": "shot", "events": {"collision": true},
                          "start": {"direction": [0, 0, -1], "speed": 4},
                          "collision": {"receivers": true, "decal": "hole", "radius": 0}}]}}],
        "timeline": [{"emit": "gun"}, {"time": 0.5, "decal": "later"}]));
    const fv_tree *now = sim("--time 0.6");
    assert_string_equal(initials(now), "lg");
    assert_near(facing_area(at(now, "decals.1")).z, 0.25, 1e-4);
    assert_string_equal(at(now, "events.0.type")->string, "collision");
    assert_string_equal(at(now, "events.0.emitter")->string, "shot");
    assert_value(now, "events.0.time", 0.999 / 4); // A particle stops a millimetre short.
    assert_value(now, "events.0.position.0", 0.25);
    assert_value(now, "events.0.normal.2", 1);
    assert_string_equal(at(now, "events.1.decal")->string, "gun");
}

static void a_decal_bends_with_the_skin(void **state) {
    (void)state;
    put_arm("arm.gltf");
    put_scene(STRINGIZE(
        "models": [{"file": "arm.gltf", "animation": "bend"}],
        "timeline": [{"decal": "a", "position": [0, 2, 0], "size": 0.5, "offset": 0},
                     {"time": 1, "decal": "b", "position": [0, 1, 0.5], "size": 0.5,
                      "direction": [0, 1, 0], "offset": 0}]));
    fv_bounds bent = bounds_of(at(sim("--time 1"), "decals.0"));
    assert_near(bent.max.y, 1, 1e-5);
    assert_near(bent.min.z, 0.75, 1e-5);
    assert_near(bent.max.z, 1, 1e-5);
    assert_true(at(sim("--time 1.1"), "decals.1.triangles")->count > 0);
}
// clang-format on

// The real models.

static void put_real_scene(const char *path, const char *fields, const char *timeline) {
    char text[2048];
    snprintf(text, sizeof text,
             "\"models\": [{\"name\": \"a\", \"file\": \"%s\"%s}], \"timeline\": [%s]", path,
             fields, timeline);
    put_scene(text);
}

static double distance_to_edge(fv_vec3 point, fv_vec3 from, fv_vec3 to) {
    fv_vec3 edge = fv_subtract(to, from);
    double along = fmin(fmax(fv_dot(fv_subtract(point, from), edge) / fv_dot(edge, edge), 0), 1);
    return fv_length(fv_subtract(point, fv_add(from, fv_scale(edge, along))));
}

static double distance_to_triangle(fv_vec3 point, const fv_vec3 corners[3]) {
    fv_vec3 normal = fv_normalize(
        fv_cross(fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0])));
    double nearest_edge = INFINITY;
    bool is_inside = true;
    for (int i = 0; i < 3; i++) {
        fv_vec3 from = corners[i];
        fv_vec3 to = corners[(i + 1) % 3];
        fv_vec3 turn = fv_cross(fv_subtract(to, from), fv_subtract(point, from));
        is_inside = is_inside && fv_dot(turn, normal) > 0;
        nearest_edge = fmin(nearest_edge, distance_to_edge(point, from, to));
    }
    return is_inside ? fabs(fv_dot(fv_subtract(point, corners[0]), normal)) : nearest_edge;
}

/// How far the decal's furthest vertex is from the model's first part, at a time of its first clip.
static double furthest_from_model(const fv_tree *decal, const char *path, double seconds) {
    model *source = model_load(path, NULL);
    model_pose pose;
    assert_true(model_pose_create(&pose, source, NULL));
    model_pose_set(&pose, 0, seconds);
    const model_mesh *mesh = &source->meshes[source->parts[0].mesh];
    float *positions = test_calloc((size_t)mesh->vertex_count, sizeof(float[3]));
    model_part_vertices(&pose, 0, positions, NULL);
    fv_matrix matrix = model_part_matrix(&pose, 0);
    double furthest = 0;
    for (int v = 0; v < at(decal, "positions")->count; v++) {
        double nearest = INFINITY;
        for (int t = 0; t < mesh->triangle_count; t++) {
            fv_vec3 corners[3];
            for (int i = 0; i < 3; i++) {
                const float *corner = &positions[3 * mesh->indices[3 * t + i]];
                corners[i] = fv_matrix_map_point(&matrix, fv_vec3_from_floats(corner));
            }
            nearest =
                fmin(nearest, distance_to_triangle(vector_at(decal, "positions", v), corners));
        }
        furthest = fmax(furthest, nearest);
    }
    test_free(positions);
    model_pose_free(&pose);
    model_free(source);
    return furthest;
}

#define ACROSS_THE_JOINT "{\"decal\": \"a\", \"position\": [0, 0, 1], \"size\": [1.2, 4, 2]}"

// D4
static void a_decal_across_a_joint_stays_on_the_surface(void **state) {
    (void)state;
    const char *path = real_model("RiggedSimple.glb");
    put_real_scene(path, ", \"animation\": 0", ACROSS_THE_JOINT);
    fv_bounds straight = bounds_of(at(sim("--time 0.0167"), "decals.0"));
    const fv_tree *bent = at(sim("--time 1"), "decals.0");
    assert_true(bounds_of(bent).max.x > straight.max.x + 0.3);
    assert_near(furthest_from_model(bent, path, 1), 0.005, 0.001);
}

// D5
static void a_decal_hits_a_morph_and_follows_it_back(void **state) {
    (void)state;
    // By 1.3 s the first target has pulled the front face from z = 1 to behind z = -0.8.
    const char *path = real_model("AnimatedMorphCube.glb");
    put_real_scene(path, ", \"animation\": 0",
                   "{\"time\": 1.3, \"decal\": \"a\", \"position\": [0, 0, -0.8], \"size\": 0.4},"
                   "{\"time\": 2, \"set\": \"a\", \"animation\": null}");
    const fv_tree *decal = at(sim("--time 1.3167"), "decals.0");
    assert_near(facing_area(decal).z, 0.16, 1e-3);
    assert_near(furthest_from_model(decal, path, 79.0 / 60), 0.005, 0.001);
    fv_bounds at_rest = bounds_of(at(sim("--time 2.5"), "decals.0"));
    assert_near(at_rest.min.z, 1.005, 0.001);
    assert_near(at_rest.max.z, 1.005, 0.001);
}

// D7
static void the_same_decal_twice_stacks_on_a_skin(void **state) {
    (void)state;
    put_real_scene(real_model("RiggedSimple.glb"), ", \"animation\": 0",
                   ACROSS_THE_JOINT "," ACROSS_THE_JOINT);
    const fv_tree *now = sim("--time 1");
    assert_true(at(now, "decals.0.triangles")->count > 0);
    assert_int_equal(at(now, "decals.1.triangles")->count, at(now, "decals.0.triangles")->count);
}

// D12
static void one_use_of_a_shared_mesh_takes_a_decal_alone(void **state) {
    (void)state;
    // The truck's two axles are one mesh. Only the marked one may carry the decal round.
    put_real_scene(
        real_model("CesiumMilkTruck.glb"), ", \"animation\": 0",
        "{\"decal\": \"a\", \"position\": [-1.35, 0.25, 1.05], \"size\": [0.2, 0.2, 0.15]}");
    fv_bounds before = bounds_of(at(sim("--time 0.0167"), "decals.0"));
    fv_bounds after = bounds_of(at(sim("--time 0.625"), "decals.0"));
    assert_true(before.max.x < -1 && after.max.x < -1 && after.min.z > 0.5);
    assert_true(after.min.y > before.max.y);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_decal_is_lifted_upright_and_moves_with_its_model),
        scratch_test(options_reach_the_projection),
        scratch_test(kinds_come_from_the_scene_and_its_effects),
        scratch_test(decals_go_by_name_group_kind_and_model),
        scratch_test(the_queue_and_the_limits_send_events),
        scratch_test(a_pile_of_plain_decals_is_there_at_time_zero_and_stays),
        scratch_test(particles_hit_models_and_leave_decals),
        scratch_test(a_decal_bends_with_the_skin),
        scratch_test(a_decal_across_a_joint_stays_on_the_surface),
        scratch_test(a_decal_hits_a_morph_and_follows_it_back),
        scratch_test(the_same_decal_twice_stacks_on_a_skin),
        scratch_test(one_use_of_a_shared_mesh_takes_a_decal_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
