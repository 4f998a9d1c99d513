// Births on meshes and receivers.
#include "core/samples.h"

#include <stdlib.h>

// Two upward squares at y = 0: one from x = 0 to 1, on the first bone, and one from x = 2 to 5, on
// the second. Both run from z = 0 to 1. The morph target takes the first out to x = -2.
static const float positions[8][3] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0},
                                      {2, 0, 0}, {2, 0, 1}, {5, 0, 1}, {5, 0, 0}};
static const float ups[8][3] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0},
                                {0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
static const uint8_t bones[8] = {0, 0, 0, 0, 1, 1, 1, 1};
static const float weights[8] = {1, 1, 1, 1, 1, 1, 1, 1};
static const float widening[8][3] = {{-2, 0, 0}, {-2, 0, 0}};
static const fv_morph_def morph = {.positions.data = widening};

static fv_mesh_def squares(bool has_normals) {
    return (fv_mesh_def){
        .vertex_count = 8,
        .positions.data = positions,
        .normals.data = has_normals ? ups : NULL,
        .index_count = COUNT_OF(indices),
        .indices = {.data = indices, .type = FV_ARRAY_UINT32},
        .bone_count = 2,
        .influences[0] = {{.data = bones, .type = FV_ARRAY_UINT8}, {.data = weights}, 1},
        .morph_count = 1,
        .morphs = &morph};
}

// It takes the reference to the geometry.
static fv_receiver receiver_of(fv_world *world, fv_geometry *geometry, fv_node node) {
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = geometry;
    def.node = node;
    fv_receiver receiver = fv_receiver_create(world, &def);
    fv_geometry_release(geometry);
    return receiver;
}

static fv_receiver add_squares(fv_world *world, bool has_normals, fv_node node) {
    fv_mesh_def mesh = squares(has_normals);
    return receiver_of(world, fv_geometry_from_mesh(&mesh, NULL), node);
}

static particles emit_from(fv_world *world, fv_instance instance, int count) {
    assert_true(fv_instance_emit(world, instance, NULL, count));
    particles all = particles_of(world);
    fv_instance_destroy(world, instance);
    return all;
}

static particles births_on(fv_world *world, fv_receiver receiver, const char *members) {
    fv_instance instance = play(
        world, new_emitter("'start': {'speed': 1}, 'shape': {'type': 'receiver' %s}", members));
    assert_true(fv_instance_set_surface(world, instance, receiver));
    particles all = emit_from(world, instance, SAMPLES);
    assert_int_equal(all.count, SAMPLES);
    return all;
}

TEST(a_built_in_mesh_is_covered_by_area) {
    particles cube = births("'shape': {'type': 'mesh', 'offset': 0.5}");
    assert_all(cube, near(fv_dot(p, v), 1) && near(fabs(v.x) + fabs(v.y) + fabs(v.z), 1));
    assert_share(cube, v.z > 0.5 && p.x > 0.25, 1.0 / 24, FAIR / 2);
    // The bands of a sphere have triangles of very different sizes.
    particles ball = births("'shape': {'type': 'mesh', 'mesh': 'builtin:sphere'}");
    assert_share(ball, p.y > 0.5 * cos(PI / 4), (1 - cos(PI / 4)) / 2, FAIR);
    assert_all(ball, fv_dot(p, v) > 0.9999 * length_of(p));
}

TEST(the_host_supplies_a_mesh_for_a_name) {
    fv_world *world = new_world();
    fv_effect *effect = new_emitter("'start': {'speed': 1}, 'shape': {'type': 'mesh', "
                                    "'mesh': 'squares.obj', 'position': [0, 3, 0]}");
    const char *name = fv_effect_shape_mesh(effect, 0);
    assert_contains(name, "squares.obj");
    assert_null(fv_effect_shape_mesh(effect, 1));
    particles missing = emit_from(world, play(world, effect), 9);
    assert_all(missing, p.x == 0 && p.y == 3 && v.y == 1);

    fv_mesh_def mesh = squares(false);
    mesh.clockwise = true;
    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, NULL);
    assert_true(fv_world_set_shape_mesh(world, name, geometry));
    particles all = emit_from(world, play(world, effect), SAMPLES);
    assert_all(all, p.y == 3 && near(v.y, -1) && (p.x < 1.00001 || p.x > 1.99999));
    for (int x = 2; x < 5; x++) {
        assert_share(all, (int)p.x == x && p.z < 0.5, 0.125, FAIR);
    }

    float moved[8][3];
    memcpy(moved, positions, sizeof moved);
    moved[6][0] = moved[7][0] = 3;
    assert_true(fv_geometry_set_vertices(geometry, (fv_array){.data = moved}, (fv_array){0}, NULL));
    fv_geometry_release(geometry);
    particles updated = emit_from(world, play(world, effect), SAMPLES);
    assert_share(updated, p.x > 1.5, 0.5, FAIR);

    assert_true(fv_world_set_shape_mesh(world, name, NULL));
    particles withdrawn = emit_from(world, play(world, effect), 9);
    assert_all(withdrawn, p.x == 0 && p.y == 3);
}

TEST(triangles_of_any_sizes_get_their_shares) {
    enum {
        COUNT = 40
    };
    dice d = {5};
    for (int trial = 0; trial < 4; trial++) {
        float corners[COUNT][3][3] = {{{0}}};
        double total = 0;
        for (int i = 0; i < COUNT; i++) {
            corners[i][0][1] = corners[i][1][1] = corners[i][2][1] = (float)i;
            corners[i][1][2] = 1;
            corners[i][2][0] = i % 7 == 0 ? 0 : (float)pow(roll(&d, 0, 1), trial * trial);
            total += corners[i][2][0];
        }
        fv_world *world = new_world();
        fv_mesh_def mesh = {.vertex_count = 3 * COUNT, .positions.data = corners};
        particles all = births_on(
            world, receiver_of(world, fv_geometry_from_mesh(&mesh, NULL), (fv_node){0}), "");
        for (int n = 0; n < COUNT; n++) {
            double share = corners[n][2][0] / total;
            assert_share(all, fabs(p.y - n) < 0.5, share, 5 * sqrt(share / SAMPLES));
        }
    }
}

TEST(edges_and_vertices_can_stand_in_for_faces) {
    fv_world *world = new_world();
    fv_receiver receiver = add_squares(world, true, (fv_node){0});
    // Both triangles of a square count its diagonal.
    particles edges = births_on(world, receiver, ", 'edges': true");
    double length = 12 + 2 * sqrt(2) + 2 * sqrt(10);
    assert_share(edges, p.z == 0, 4 / length, FAIR);
    assert_share(edges, p.x < 1.5 && near(p.x, p.z), 2 * sqrt(2) / length, FAIR);
    particles vertices = births_on(world, receiver, ", 'vertices': true");
    assert_share(vertices, p.x == 5 && p.z == 1 && v.y == 1, 0.125, FAIR);
    particles in_order = births_on(world, receiver, ", 'vertices': true, 'sweep': 'in_order'");
    assert_all(in_order, p.x == positions[i % 8][0] && p.z == positions[i % 8][2]);
    fv_error error;
    assert_null(try_effect(&error, "'emitters': [{'shape': {'type': 'mesh', 'sweep': 'loop'}}]"));
    assert_contains(error.message, "shape.sweep: needs \"vertices\"");
}

TEST(a_posed_receiver_is_covered_by_its_posed_area) {
    // The second bone doubles z, and turns x to y and so y to -x.
    static const float posed[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                       {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 7, 0, 0, 1}};
    for (int has_normals = 0; has_normals < 2; has_normals++) {
        fv_world *world = new_world();
        fv_receiver receiver = add_squares(world, has_normals, (fv_node){0});
        assert_true(fv_receiver_set_bones(world, receiver, 0, posed[0], 2));
        particles skinned = births_on(world, receiver, "");
        assert_all(skinned, p.x < 2 ? near(p.y, 0) && near(v.y, 1) : near(p.x, 7) && near(v.x, -1));
        assert_share(skinned, p.x < 2, 1.0 / 7, FAIR);
        assert_share(skinned, p.y > 4 && p.z > 1, 1.0 / 7, FAIR);
        assert_true(fv_receiver_set_morph_weights(world, receiver, 0, (float[]){1}, 1));
        particles morphed = births_on(world, receiver, "");
        assert_share(morphed, p.x < 2, 3.0 / 9, FAIR);
        assert_share(morphed, p.x < -1, 1.0 / 9, FAIR);
    }
}

TEST(parts_share_births_by_area_and_mirrors_face_outward) {
    fv_world *world = new_world();
    fv_mesh_def mesh = squares(false);
    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, NULL);
    fv_matrix doubled = fv_matrix_from_transform(pose(vec(0, 1, 0), vec(0, 0, 0), vec(2, 2, 2)));
    fv_matrix mirrored = fv_matrix_from_transform(pose(vec(0, 2, 0), vec(0, 0, 0), vec(-3, 1, 1)));
    fv_node joint = fv_node_create(world, fv_world_root(world), fv_transform_at(0, 0, 0));
    fv_receiver_def def = fv_default_receiver_def();
    def.parts = (fv_part_def[]){
        {geometry, {0}, NULL}, {geometry, joint, &doubled}, {geometry, {0}, &mirrored}};
    def.part_count = 3;
    fv_receiver receiver = fv_receiver_create(world, &def);
    fv_geometry_release(geometry);
    particles all = births_on(world, receiver, "");
    assert_all(all, near(v.y, 1));
    assert_share(all, near(p.y, 1), 4.0 / 8, FAIR);
    assert_share(all, near(p.y, 2), 3.0 / 8, FAIR);
    fv_node_destroy(world, joint);
    particles rest = births_on(world, receiver, "");
    assert_share(rest, near(p.y, 2), 3.0 / 4, FAIR);
}

TEST(terrain_has_no_births_in_its_holes) {
    fv_heightfield_def terrain = {.columns = 3,
                                  .rows = 2,
                                  .heights.data = (float[]){0, 1, 2, 0, 1, 2},
                                  .holes = {(uint8_t[]){1, 0}, 0, FV_ARRAY_UINT8},
                                  .scale = {1, 1, 1},
                                  .prepare_later = true};
    fv_world *world = new_world();
    particles all = births_on(
        world, receiver_of(world, fv_geometry_from_heightfield(&terrain, NULL), (fv_node){0}), "");
    assert_all(all, p.x > 0.99999 && near(p.y, p.x) && near(v.x, -sqrt(0.5)));
}

// The receiver is far off and scaled by 3, and in each second goes 10 along z and turns a quarter.
static fv_transform runner_at(double time) {
    return pose(vec(1e6, 0, 10 * time), vec(0, 0, 90 * time), vec(3, 3, 3));
}

static particles drips(const char *space, double fps, bool follows) {
    fv_world *world = new_world();
    fv_node runner = fv_node_create(world, fv_world_root(world), runner_at(0));
    fv_play_def def = fv_default_play_def();
    def.transform = pose(vec(follows ? 1 : 1e6, 2, 3), vec(20, 30, 40), vec(2, 2, 2));
    def.follow = follows ? runner : (fv_node){0};
    fv_instance instance = play_with(
        world,
        new_emitter("'space': '%s', 'spawn': {'rate': 16}, 'start': {'lifetime': 9, 'speed': 1}, "
                    "'shape': {'type': 'receiver', 'vertices': true, 'sweep': 'in_order'}",
                    space),
        def);
    assert_true(fv_instance_set_surface(world, instance, add_squares(world, true, runner)));
    for (int frame = 1; frame <= fps; frame++) {
        fv_node_set_transform(world, runner, runner_at(frame / fps));
        step(world, 1 / fps);
    }
    particles all = particles_of(world);
    assert_int_equal(all.count, 16);
    return all;
}

// Each was born on its vertex and has flown along the normal since. Some ride with the receiver.
static void check_drips(particles all, double scale, bool rides) {
    for (int i = 0; i < all.count; i++) {
        fv_matrix then = fv_matrix_from_transform(runner_at(rides ? 1 : i / 16.0));
        const float *vertex = positions[i % 8];
        fv_vec3 birth =
            fv_add(then.position, fv_add(scaled(then.x, vertex[0]), scaled(then.z, vertex[2])));
        fv_vec3 velocity = scaled(then.y, scale / 3);
        assert_near_vector(all.at[i].velocity, velocity, 1e-4);
        assert_near_vector(all.at[i].position, fv_add(birth, scaled(velocity, 1 - i / 16.0)), 1e-3);
        assert_near(all.at[i].size[0], scale, 1e-4);
    }
}

TEST(births_lie_along_a_moving_receivers_path_in_every_space) {
    static const double rates[] = {1, 7, 60};
    for (int n = 0; n < COUNT_OF(rates); n++) {
        check_drips(drips("root", rates[n], false), 2, false);
        check_drips(drips("local", rates[n], false), 2, false);
        check_drips(drips("world", rates[n], true), 6, false);
        check_drips(drips("local", rates[n], true), 6, true);
    }
}

TEST(a_receivers_travel_is_inherited_and_counted_but_not_prewarmed) {
    fv_world *world = new_world();
    fv_node runner = fv_node_create(world, fv_world_root(world), fv_transform_at(0, 0, 0));
    fv_receiver receiver = add_squares(world, true, runner);
    step(world, 0.1);
    fv_effect *effect = new_effect(
        "'emitters': [{'shape': {'type': 'receiver'}, 'spawn': {'per_distance': 2}, "
        "'start': {'inherit_velocity': 0.5}}, {'shape': {'type': 'receiver'}, 'prewarm': 0.3, "
        "'spawn': {'bursts': [{'time': 0.2, 'count': 5}]}}]");
    assert_true(fv_instance_set_surface(world, play(world, effect), receiver));
    fv_node_set_transform(world, runner, fv_transform_at(0, 10, 0));
    step(world, 0.5);
    particles all = particles_of(world);
    assert_int_equal(all.count, 25);
    assert_all(all, i < 20 ? near(v.y, 10) : near(p.y, 0));
}

TEST(no_receiver_is_a_point_and_a_destroyed_one_has_no_births) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'spawn': {'rate': 10}, 'shape': {'type': 'receiver', 'offset': 2}"));
    step(world, 0.2);
    particles unbound = particles_of(world);
    assert_all(unbound, p.x == 0 && p.y == 2);
    fv_receiver receiver = add_squares(world, true, (fv_node){0});
    assert_true(fv_instance_set_surface(world, instance, receiver));
    fv_receiver_destroy(world, receiver);
    add_squares(world, true, (fv_node){0});
    step(world, 0.2);
    assert_true(fv_instance_emit(world, instance, NULL, 5));
    assert_int_equal(born(world), 2);
    assert_false(fv_instance_set_surface(world, instance, receiver));
    assert_contains(fv_world_error(world)->message, "no such receiver");
    assert_true(fv_instance_set_surface(world, instance, (fv_receiver){0}));
    step(world, 0.2);
    assert_int_equal(born(world), 4);
}

// Returns whether an allocation failed.
static bool run_failing_at(long allocation, fv_effect *effect) {
    ledger books = {0};
    fv_world_def def = fv_default_world_def();
    def.allocator = allocator_of(&books);
    fv_world *world = fv_world_create(&def, NULL);
    fv_receiver receiver = add_squares(world, true, (fv_node){0});
    assert_true(fv_receiver_set_morph_weights(world, receiver, 0, (float[]){1}, 1));
    fv_instance instance = play(world, effect);
    fv_mesh_def mesh = squares(true);
    mesh.allocator = def.allocator;
    mesh.prepare_later = true;
    fv_geometry *geometry = fv_geometry_from_mesh(&mesh, NULL);

    books.fail_at = books.allocations + allocation;
    bool has_worked = fv_world_set_shape_mesh(world, fv_effect_shape_mesh(effect, 0), geometry) &&
                      fv_instance_set_surface(world, instance, receiver) &&
                      fv_instance_emit(world, instance, NULL, 10);
    bool has_failed = books.allocations >= books.fail_at;
    assert_int_equal(has_worked, !has_failed);
    assert_int_equal(fv_world_error(world)->status, has_failed ? FV_ERROR_MEMORY : FV_OK);

    books.fail_at = 0;
    int before = alive(world);
    assert_true(fv_instance_emit(world, instance, NULL, 10));
    assert_int_equal(alive(world), before + 30);
    fv_geometry_release(geometry);
    fv_world_destroy(world);
    assert_int_equal(books.bytes, 0);
    return has_failed;
}

TEST(each_allocation_can_fail) {
    fv_effect *effect =
        new_effect("'emitters': [{'shape': {'type': 'mesh', 'mesh': 'a.obj', 'edges': true}}, "
                   "{'shape': {'type': 'mesh'}}, {'shape': {'type': 'receiver'}}]");
    long allocation = 1;
    while (run_failing_at(allocation, effect)) {
        allocation++;
    }
    assert_true(allocation > 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_built_in_mesh_is_covered_by_area),
        ENTRY(the_host_supplies_a_mesh_for_a_name),
        ENTRY(triangles_of_any_sizes_get_their_shares),
        ENTRY(edges_and_vertices_can_stand_in_for_faces),
        ENTRY(a_posed_receiver_is_covered_by_its_posed_area),
        ENTRY(parts_share_births_by_area_and_mirrors_face_outward),
        ENTRY(terrain_has_no_births_in_its_holes),
        ENTRY(births_lie_along_a_moving_receivers_path_in_every_space),
        ENTRY(a_receivers_travel_is_inherited_and_counted_but_not_prewarmed),
        ENTRY(no_receiver_is_a_point_and_a_destroyed_one_has_no_births),
        ENTRY(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
