// Ribbons as plain vertices, against the draw list's own records.
#include "core/support.h"

#include <favilla/expand.h>

enum {
    ROOM = 4096
};

typedef struct vertex {
    float position[3];
    float uv[2];
    float color[4];
    float normal[3];
} vertex;

static vertex vertices[ROOM];
static uint32_t indices[ROOM];

static fv_expand_counts expand(const fv_expander_def *def, const fv_expand_source *source,
                               int room) {
    fv_expander *expander = fv_expander_create(def, NULL);
    fv_expand_target target = {
        .positions = {vertices[0].position, sizeof(vertex)},
        .uvs = {vertices[0].uv, sizeof(vertex)},
        .colors = {vertices[0].color, sizeof(vertex)},
        .normals = {vertices[0].normal, sizeof(vertex)},
        .vertex_capacity = room,
        .indices = indices,
        .index_capacity = ROOM,
        .viewport = {0, 0, 100, 100},
    };
    fv_expand_counts done;
    assert_true(fv_expand(expander, source, &target, &done, NULL));
    fv_expander_destroy(expander);
    return done;
}

static fv_vec3 point(const float v[3]) {
    return vec(v[0], v[1], v[2]);
}

// The six corners of the quad that starts at point `first`.
static void check_quad(const fv_batch *batch, int first, const vertex corners[6]) {
    const fv_edges *edges = fv_batch_stream(batch, FV_STREAM_EDGES);
    unsigned met = 0;
    for (int i = 0; i < 6; i++) {
        const vertex *v = &corners[i];
        int is_next =
            fabsf(v->uv[0] - edges[first + 1].u / 2) < fabsf(v->uv[0] - edges[first].u / 2);
        const fv_edges *own = &edges[first + is_next];
        bool is_top = v->uv[1] == 0.25F;
        met |= 1U << (2 * is_next + is_top);
        assert_near_vector(point(v->position), point(is_top ? own->top : own->bottom), 0);
        assert_near(v->uv[0], own->u / 2, 1e-6);
        assert_near(v->uv[1], is_top ? 0.25 : 1, 0);
        assert_near(v->color[3], fv_half_to_float(batch->sprites[first + is_next].alpha), 0);
        assert_near_vector(point(v->normal), vec(0, 0, 1), 1e-5);
    }
    assert_int_equal(met, 15);
    for (const vertex *v = corners; v < corners + 6; v += 3) {
        fv_vec3 a = fv_subtract(point(v[1].position), point(v->position));
        fv_vec3 b = fv_subtract(point(v[2].position), point(v->position));
        assert_true(a.x * b.y > a.y * b.x);
    }
}

static void check_batch(const fv_expander_def *def, const fv_draw_list *list, int room) {
    const fv_batch *batch = &list->batches[0];
    const fv_edges *edges = fv_batch_stream(batch, FV_STREAM_EDGES);
    bool has_indices = def->indices != FV_INDEX_NONE;
    for (int first = 0; first < batch->count;) {
        fv_expand_counts done = expand(
            def, &(fv_expand_source){.list = list, .batch = batch, .first = first, .count = ROOM},
            room);
        size_t used = 0;
        for (int end = first + done.particles; first < end; first++) {
            if (edges[first].along == 0) {
                continue;
            }
            vertex corners[6];
            for (int i = 0; i < 6; i++, used++) {
                corners[i] = vertices[has_indices ? indices[used] : used];
            }
            check_quad(batch, first, corners);
        }
        assert_int_equal(used, has_indices ? done.indices : done.vertices);
    }
}

TEST(each_point_but_a_head_becomes_a_quad) {
    fv_world *world = world_playing(new_effect(
        "'emitters': [{'planar': true, 'spawn': {'rate': 20}, 'shape': {'type': 'sphere'}, "
        "'start': "
        "{'speed': 3}, 'sub_emitters': [{'on': 'path', 'emitter': 't', 'rate': 9}], 'render': "
        "{'type': 'none'}}, {'name': 't', 'alpha': {'curve': [[0, 1], [1, 0]]}, 'render': {'type': "
        "'ribbon', 'region': [0, 0.25, 0.5, 0.75]}}]"));
    run(world, 1.51, 100);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, NULL, list));
    assert_true(list->particle_count > 100);
    for (int simd = FV_SIMD_SCALAR; simd < FV_SIMD_COUNT; simd++) {
        if (fv_simd_is_available((fv_simd)simd)) {
            check_batch(&(fv_expander_def){.simd = (fv_simd)simd}, list, ROOM);
            check_batch(&(fv_expander_def){.simd = (fv_simd)simd, .indices = FV_INDEX_NONE}, list,
                        50);
        }
    }
}

TEST(pixels_leave_out_the_quads_that_reach_behind_the_eye) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'name': 'r', 'render': {'type': 'ribbon', 'facing': 'blade'}"));
    fv_emit_def def = {.count = 3, .positions = (fv_vec3[]){{1, 0, 3}, {1, 0, -5}, {-1, 0, -5}}};
    assert_true(fv_instance_emit_at(world, instance, "r", &def, NULL));
    fv_camera camera = fv_default_camera();
    fv_camera_perspective(&camera, 90, 1, 0.1, 100);
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, &camera, list));
    fv_expand_counts done =
        expand(&(fv_expander_def){.pixels = true},
               &(fv_expand_source){.list = list, .batch = list->batches, .count = 3}, ROOM);
    assert_int_equal(done.particles, 3);
    assert_int_equal(done.vertices, 4);
    for (int i = 0; i < 4; i++) {
        assert_near(fabsf(vertices[i].position[0] - 50), 10, 1e-3);
        assert_near(fabsf(vertices[i].position[1] - 50), 5, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_point_but_a_head_becomes_a_quad),
        ENTRY(pixels_leave_out_the_quads_that_reach_behind_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
