// Random batches, cameras and formats, against the model.
#include "trial.h"

#include <stdlib.h>
#include <string.h>

#define TRIALS 600

typedef struct checker {
    const trial *t;
    fv_particle_mesh mesh;
    int copies;
    size_t vertices; ///< Checked so far.
    size_t corners;
    int dropped; ///< Particles and triangles, over all trials.
    int hidden;
} checker;

static model_vertex place(const checker *c, const model_particle *particle, uint32_t vertex) {
    model_vertex own = {model_vector(c->mesh.positions + 3 * vertex),
                        model_vector(c->mesh.normals + 3 * vertex)};
    return model_place(&c->t->view, &c->t->material, particle, own);
}

static bool reaches_behind(const checker *c, const model_particle *particle) {
    const trial *t = c->t;
    double depth = t->material.type == FV_RENDER_MESH;
    for (int corner = 0; corner < 8; corner++) {
        model_vertex own = {
            {(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, depth * ((corner >> 2) - 0.5)},
            {0, 0, 1}};
        fv_vec3 position = model_place(&t->view, &t->material, particle, own).position;
        if (model_project(&t->view, position).z < MODEL_NEAR) {
            return true;
        }
    }
    return false;
}

static double projected_depth(const model_view *view, double distance) {
    double share = (distance - MODEL_NEAR) / (MODEL_FAR - MODEL_NEAR);
    share *= view->is_orthographic ? 1 : MODEL_FAR / distance;
    return view->is_reversed ? 1 - share : 2 * share - 1;
}

static void check_position(const trial *t, const host_vertex *vertex, fv_vec3 expected) {
    double tolerance = 2e-5;
    if (t->def.pixels) {
        fv_viewport viewport = t->target.viewport;
        fv_vec3 seen = model_project(&t->view, expected);
        expected = (fv_vec3){viewport.x + viewport.width * seen.x,
                             viewport.y + viewport.height * (t->def.y_down ? seen.y : 1 - seen.y),
                             projected_depth(&t->view, seen.z)};
        tolerance = 0.01 + 2e-5 * fv_length(expected);
    } else if (t->def.y_down) {
        expected.y = -expected.y;
    }
    assert_near(vertex->position[0], expected.x, tolerance);
    assert_near(vertex->position[1], expected.y, tolerance);
    if (t->def.flat) {
        assert_int_equal(((const uint8_t *)vertex->position)[8], UNTOUCHED);
    } else {
        assert_near(vertex->position[2], expected.z, 5e-5);
    }
}

static void check_color(const trial *t, const host_vertex *vertex, const fv_sprite *sprite,
                        double share) {
    bool is_srgb = t->def.colors == FV_COLOR_SRGB_BYTES || t->def.colors == FV_COLOR_SRGB_FLOATS;
    bool is_bytes = t->def.colors == FV_COLOR_SRGB_BYTES || t->def.colors == FV_COLOR_LINEAR_BYTES;
    double alpha = fv_half_to_float(sprite->alpha) * share;
    double light[3];
    double brightest = 1;
    for (int i = 0; i < 3; i++) {
        light[i] = fv_half_to_float(sprite->color[i]) * fv_half_to_float(sprite->emission);
        light[i] = is_srgb ? fv_linear_to_srgb(light[i]) : light[i];
        brightest = fmax(brightest, light[i]);
    }
    double stored = is_bytes && !t->def.premultiplied ? fmin(alpha * brightest, 1) : alpha;
    double factor = t->def.premultiplied ? alpha : stored > 0 ? alpha / stored : 1 / brightest;
    for (int i = 0; i < 4; i++) {
        double value = i < 3 ? light[i] * factor : stored;
        if (is_bytes) {
            assert_near(vertex->color.bytes[i], 255 * fmin(value, 1), 0.51);
        } else {
            assert_near(vertex->color.floats[i], value, 1e-6 + 5e-5 * value);
        }
    }
}

static void check_vertex(const checker *c, const model_particle *particle, int copy, uint32_t own,
                         const host_vertex *vertex) {
    const trial *t = c->t;
    model_vertex expected = place(c, particle, own);
    expected.normal.y *= t->def.y_down && !t->def.pixels ? -1 : 1;
    assert_near(fv_length(fv_subtract(model_vector(vertex->normal), expected.normal)), 0, 2e-5);

    const fv_material *material = &t->material;
    div_t cell = div(copy ? particle->frame.next : particle->frame.current, material->columns);
    float uv[2] = {c->mesh.uvs[2 * own], c->mesh.uvs[2 * own + 1]};
    for (int axis = 0; axis < 2; axis++) {
        uv[axis] = particle->frame.mirrors >> axis & 1 ? 1 - uv[axis] : uv[axis];
    }
    const float *region = material->region;
    assert_near(vertex->uv[0], region[0] + region[2] * (cell.rem + uv[0]) / material->columns,
                1e-6);
    assert_near(vertex->uv[1], region[1] + region[3] * (cell.quot + uv[1]) / material->rows, 1e-6);

    double next = c->copies == 2 ? particle->frame.blend / 65535.0 : 0;
    check_color(t, vertex, &particle->sprite, copy ? next : 1 - next);
    assert_int_equal(vertex->own[0] & vertex->own[3], UNTOUCHED);
}

// Above zero if the triangle's outside is toward the eye.
static double facing(const checker *c, const model_particle *particle, const uint32_t *corners) {
    fv_vec3 a = place(c, particle, corners[0]).position;
    fv_vec3 normal = model_cross(fv_subtract(place(c, particle, corners[1]).position, a),
                                 fv_subtract(place(c, particle, corners[2]).position, a));
    return fv_dot(model_unit(normal), model_to_eye(&c->t->view, a));
}

// Whether the next triangle that was written is this one, whole.
static bool comes_next(const checker *c, const uint32_t *corners) {
    const trial *t = c->t;
    if (t->def.indices == FV_INDEX_NONE) {
        const host_vertex *first = corner_at(t, c->corners);
        return first[0].position[0] != first[1].position[0] ||
               first[0].position[1] != first[1].position[1];
    }
    bool is_same = c->corners < t->done.indices;
    for (int i = 0; is_same && i < 3; i++) {
        is_same = corner_at(t, c->corners + i) == &t->vertices[c->vertices + corners[i]];
    }
    return is_same;
}

static void check_copy(checker *c, const model_particle *particle, int copy) {
    const trial *t = c->t;
    bool has_indices = t->def.indices != FV_INDEX_NONE;
    for (const uint32_t *corners = c->mesh.indices; corners < c->mesh.indices + c->mesh.index_count;
         corners += 3) {
        bool may_hide = t->def.pixels && t->material.type == FV_RENDER_MESH;
        double front = may_hide ? facing(c, particle, corners) : 1;
        bool is_shown = comes_next(c, corners);
        assert_true(is_shown == (front > 0) || fabs(front) < 0.02);
        for (int i = 0; is_shown && i < 3; i++) {
            const host_vertex *vertex = corner_at(t, c->corners + i);
            check_position(t, vertex, place(c, particle, corners[i]).position);
            check_vertex(c, particle, copy, corners[i], vertex);
        }
        c->corners += is_shown || !has_indices ? 3 : 0;
        c->hidden += !is_shown;
    }
    c->vertices += has_indices ? c->mesh.vertex_count : c->mesh.index_count;
}

static void check_trial(checker *c) {
    static fv_builtin_mesh_storage storage;
    const trial *t = c->t;
    bool is_mesh = t->material.type == FV_RENDER_MESH;
    c->mesh = fv_builtin_mesh_build(is_mesh ? t->material.builtin_mesh : FV_MESH_NONE, &storage);
    c->copies = t->material.blends_frames && !t->def.single_frames ? 2 : 1;
    c->vertices = c->corners = 0;
    for (int i = t->source.first; i < t->count; i++) {
        bool is_dropped = t->def.pixels && reaches_behind(c, &t->particles[i]);
        for (int copy = 0; copy < c->copies && !is_dropped; copy++) {
            check_copy(c, &t->particles[i], copy);
        }
        c->dropped += is_dropped;
    }
    assert_int_equal(t->done.particles, t->count - t->source.first);
    assert_int_equal(t->done.vertices, c->vertices);
    assert_int_equal(t->done.indices, t->def.indices == FV_INDEX_NONE ? 0 : c->corners);
    assert_true(t->def.pixels ? t->measured.vertices >= c->vertices
                              : t->measured.vertices == c->vertices &&
                                    t->measured.indices == t->done.indices);
    const uint8_t *past = (const uint8_t *)&t->vertices[c->vertices];
    for (size_t i = 0; i < 8 * sizeof(host_vertex); i++) {
        assert_int_equal(past[i], UNTOUCHED);
    }
}

static void vertices_go_where_the_model_puts_them(void **state) {
    (void)state;
    checker c = {0};
    for (uint32_t seed = 0; seed < TRIALS; seed++) {
        trial *t = random_trial(seed);
        assert_true(run_trial(t));
        c.t = t;
        check_trial(&c);
    }
    assert_true(c.dropped > 100 && c.hidden > 1000);
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    static trial scalar;
    for (uint32_t seed = 0; seed < TRIALS / 3; seed++) {
        trial *t = random_trial(seed);
        t->def.snap = seed % 2;
        t->material.blend = seed % 3 == 0 ? FV_BLEND_ADDITIVE : FV_BLEND_NORMAL;
        t->def.simd = FV_SIMD_SCALAR;
        assert_true(run_trial(t));
        scalar.done = t->done;
        scalar.indices = t->indices;
        size_t size = t->done.vertices * sizeof(host_vertex);
        memcpy(scalar.vertices, t->vertices, size);
        for (t->def.simd++; t->def.simd < FV_SIMD_COUNT; t->def.simd++) {
            assert_int_equal(run_trial(t), fv_simd_is_available(t->def.simd));
            assert_int_equal(t->done.vertices, scalar.done.vertices);
            assert_true(memcmp((void *)t->vertices, (void *)scalar.vertices, size) == 0);
            assert_true(memcmp(t->indices.longs, scalar.indices.longs, sizeof t->indices) == 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_go_where_the_model_puts_them),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
