// Expansions whose answers can be worked out on paper, and requests that must be refused.
#include "trial.h"

static void assert_at(const host_vertex *vertex, double x, double y) {
    assert_near(vertex->position[0], x, 1e-3);
    assert_near(vertex->position[1], y, 1e-3);
}

static void sprites_stay_upright_and_spin_anticlockwise(void **state) {
    (void)state;
    for (int view = 0; view < 4; view++) {
        trial *t = plain_trial();
        t->view.is_y_down = view & 1;
        t->view.is_mirrored = view & 2;
        t->def = (fv_expander_def){.pixels = true, .y_down = true};
        t->count = 2;
        t->particles[1].sprite.rotation = 16384;
        assert_true(run_trial(t));
        assert_true(t->vertices[0].uv[0] == 0 && t->vertices[0].uv[1] == 0);
        assert_at(&t->vertices[0], 115, 55);
        assert_at(&t->vertices[2], 125, 55);
        // A quarter turn takes the top right corner to the top left.
        assert_at(&t->vertices[4 + 2], 115, 55);
    }
}

static void snapping_moves_a_quad_whole(void **state) {
    (void)state;
    for (int own = 0; own < 2; own++) {
        trial *t = plain_trial();
        t->def = (fv_expander_def){.pixels = true, .y_down = true, .snap = !own};
        t->material.snap = own;
        t->particles[0].sprite.position[0] = 0.17F;
        t->particles[0].sprite.position[1] = 0.12F;
        t->particles[0].sprite.size[1] = to_half(1.25);
        assert_true(run_trial(t));
        assert_true(t->vertices[0].position[0] == 117 && t->vertices[0].position[1] == 53);
        assert_at(&t->vertices[3], 127, 65.5);
    }
}

static void quads_with_no_heading_are_still_whole(void **state) {
    (void)state;
    trial *t = plain_trial();
    t->material.type = FV_RENDER_STRETCHED;
    t->material.stretch = 1;
    t->count = 2;
    t->particles[0].velocity[2] = 50;
    t->particles[1].velocity[0] = 1e-25F;
    assert_true(run_trial(t));
    assert_at(&t->vertices[0], -0.5, 0.5);
    assert_at(&t->vertices[4], 0.5, 0.5);

    t->material.type = FV_RENDER_VERTICAL;
    t->view.eye = (fv_vec3){0, 5, 0};
    assert_true(run_trial(t));
    assert_at(&t->vertices[0], -0.5, 0.5);
    assert_at(&t->vertices[3], 0.5, -0.5);
}

static void bright_additive_bytes_keep_their_light(void **state) {
    (void)state;
    trial *t = plain_trial();
    t->def.colors = FV_COLOR_LINEAR_BYTES;
    t->material.blend = FV_BLEND_ADDITIVE;
    t->particles[0].sprite.color[1] = to_half(0.25);
    t->particles[0].sprite.emission = to_half(8);
    for (int sixteenths = 1; sixteenths <= 16; sixteenths++) {
        double alpha = sixteenths / 16.0;
        t->particles[0].sprite.alpha = to_half(alpha);
        assert_true(run_trial(t));
        const uint8_t *bytes = t->vertices[0].color.bytes;
        assert_near(bytes[0] * bytes[3] / 65025.0, fmin(8 * alpha, 1), 0.004);
        assert_near(bytes[1] * bytes[3] / 65025.0, fmin(2 * alpha, 1), 0.004);
    }

    t->material.blend = FV_BLEND_PREMULTIPLIED;
    t->particles[0].sprite.alpha = to_half(0.125);
    assert_true(run_trial(t));
    assert_int_equal(t->vertices[0].color.bytes[1], 64);
}

static void it_takes_as_many_as_fit(void **state) {
    (void)state;
    trial *t = plain_trial();
    t->count = 30;
    t->target.vertex_capacity = 43;
    assert_true(run_trial(t));
    assert_true(t->done.particles == 10 && t->done.vertices == 40 && t->done.indices == 60);
    assert_int_equal(t->indices.longs[60], UNTOUCHED * 0x01010101U);
    assert_true(t->measured.vertices == 120 && t->measured.indices == 180);

    t->target.index_capacity = 54;
    assert_true(run_trial(t) && t->done.particles == 9);
    t->def.indices = FV_INDEX_16_BITS;
    t->target.base_vertex = 65515;
    assert_true(run_trial(t) && t->done.particles == 5);
    assert_int_equal(t->indices.shorts[29], 65534);
    t->source.first = 26;
    assert_true(run_trial(t) && t->done.particles == 4);
    t->source.count = 2;
    assert_true(run_trial(t) && t->done.particles == 2);
    t->source.first = 30;
    assert_true(run_trial(t) && t->done.particles == 0);
}

static void assert_fails(trial *t, const char *part) {
    assert_false(run_trial(t));
    assert_contains(t->error.message, part);
    assert_int_equal(t->done.particles, 0);
}

static void a_mesh_file_is_the_hosts_to_give(void **state) {
    (void)state;
    static const float positions[] = {0, 0, 0, 3, 0, 0, 0, 2, 0};
    uint32_t indices[] = {0, 1, 2};
    fv_particle_mesh mesh = {positions, NULL, NULL, 3, indices, 3};
    trial *t = plain_trial();
    t->material.type = FV_RENDER_MESH;
    t->material.mesh = "rock.glb";
    assert_fails(t, "rock.glb");
    assert_int_equal(t->measured.vertices, 0);

    t->source.mesh = &mesh;
    assert_fails(t, "normals");
    t->target.normals.first = NULL;
    assert_true(run_trial(t));
    assert_at(corner_at(t, 1), 3, 0);
    assert_true(t->done.vertices == 3 && t->vertices[2].uv[1] == 0);

    t->def.pixels = true;
    t->view.eye.z = -5;
    assert_true(run_trial(t) && t->done.indices == 3);
    t->source.mesh_is_closed = true;
    assert_true(run_trial(t) && t->done.indices == 0);

    indices[2] = 3;
    assert_fails(t, "index 2 is 3, but there are 3 vertices");
    mesh.index_count = 2;
    assert_fails(t, "whole triangles");
}

static void bad_requests_name_their_cause(void **state) {
    (void)state;
    trial *t = plain_trial();
    t->target.vertex_capacity = 3;
    assert_fails(t, "takes 4 vertices");
    t->target.colors.stride = 4;
    assert_fails(t, "the stride of colors is 4");
    t->def.pixels = true;
    t->target.viewport.height = 0;
    assert_fails(t, "viewport");
    t->target.indices = NULL;
    assert_fails(t, "no indices");
    t->source.first = 2;
    assert_fails(t, "not in a batch of 1");
    t->def.colors = (fv_color_format)9;
    assert_fails(t, "unknown format");

    t = plain_trial();
    t->def.indices = FV_INDEX_16_BITS;
    t->target.base_vertex = 70000;
    assert_fails(t, "no room");

    t = plain_trial();
    t->is_on_gpu = true;
    assert_fails(t, "\"sparks\" are on the GPU");
}

// Closed surfaces have the volume that their shape should, and only if they wind outward.
static void builtin_meshes_are_solids_that_fill_their_box(void **state) {
    (void)state;
    static const double volumes[FV_MESH_COUNT][2] = {
        [FV_MESH_CUBE] = {1, 1e-6},
        [FV_MESH_SPHERE] = {M_PI / 6, 0.035},
        [FV_MESH_CYLINDER] = {M_PI / 4, 0.025},
        [FV_MESH_CONE] = {M_PI / 12, 0.01},
        [FV_MESH_SHARD] = {0.2, 0.05},
    };
    static fv_builtin_mesh_storage storage;
    for (int kind = FV_MESH_CUBE; kind < FV_MESH_COUNT; kind++) {
        fv_particle_mesh mesh = fv_builtin_mesh_build((fv_builtin_mesh)kind, &storage);
        assert_in_range(mesh.vertex_count, 4, FV_BUILTIN_MESH_VERTICES);
        assert_in_range(mesh.index_count, 12, FV_BUILTIN_MESH_INDICES);
        fv_bounds box = fv_bounds_empty();
        fv_vec3 area = {0, 0, 0};
        double volume = 0;
        for (int i = 0; i < mesh.index_count; i++) {
            uint32_t own = mesh.indices[i];
            fv_vec3 a = model_vector(mesh.positions + 3 * own);
            fv_vec3 b = model_vector(mesh.positions + 3 * mesh.indices[i / 3 * 3 + (i + 1) % 3]);
            fv_vec3 c = model_vector(mesh.positions + 3 * mesh.indices[i / 3 * 3 + (i + 2) % 3]);
            fv_vec3 face = model_cross(fv_subtract(b, a), fv_subtract(c, a));
            assert_near(fv_dot(model_unit(face), model_vector(mesh.normals + 3 * own)), 1, 0.08);
            assert_near(mesh.uvs[2 * own], 0.5, 0.5);
            assert_near(mesh.uvs[2 * own + 1], 0.5, 0.5);
            // With no depth buffer, only a convex mesh draws right.
            for (int other = 0; other < mesh.vertex_count; other++) {
                fv_vec3 offset = fv_subtract(model_vector(mesh.positions + 3 * other), a);
                assert_true(fv_dot(offset, face) < 1e-6);
            }
            box = fv_bounds_union(box, (fv_bounds){a, a});
            area = fv_add(area, face);
            volume += fv_dot(a, face) / 18;
        }
        assert_near(volume, volumes[kind][0], volumes[kind][1]);
        assert_near(fv_length(area), 0, 1e-5);
        assert_near(fv_length(fv_add(box.min, (fv_vec3){0.5, 0.5, 0.5})), 0, 1e-7);
        assert_near(fv_length(fv_add(box.min, box.max)), 0, 1e-7);
    }
    assert_int_equal(fv_builtin_mesh_build(FV_MESH_COUNT, &storage).vertex_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sprites_stay_upright_and_spin_anticlockwise),
        cmocka_unit_test(snapping_moves_a_quad_whole),
        cmocka_unit_test(quads_with_no_heading_are_still_whole),
        cmocka_unit_test(bright_additive_bytes_keep_their_light),
        cmocka_unit_test(it_takes_as_many_as_fit),
        cmocka_unit_test(a_mesh_file_is_the_hosts_to_give),
        cmocka_unit_test(bad_requests_name_their_cause),
        cmocka_unit_test(builtin_meshes_are_solids_that_fill_their_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
