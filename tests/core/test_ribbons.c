// Ribbons and trails, as the draw list has them. The default camera looks along -z.
#include "core/support.h"

#include <stdlib.h>

#define RIBBON "'render': {'type': 'ribbon'}"
#define RIBBON_WITH(members) "'render': {'type': 'ribbon', " members "}"

enum {
    MOST_STRANDS = 512
};

typedef struct strand {
    const fv_sprite *sprites;
    const fv_edges *edges;
    const fv_identity *identities;
    int count;
} strand;

typedef struct picture {
    strand at[MOST_STRANDS];
    int count;
} picture;

static void add_strands(const fv_batch *batch, picture *seen) {
    const fv_edges *edges = fv_batch_stream(batch, FV_STREAM_EDGES);
    const fv_identity *identities = fv_batch_stream(batch, FV_STREAM_ID);
    int first = 0;
    for (int i = 0; edges && i < batch->count; i++) {
        if (edges[i].along == 0) {
            assert_true(i > first && seen->count < MOST_STRANDS);
            seen->at[seen->count++] =
                (strand){batch->sprites + first, edges + first, identities + first, i + 1 - first};
            first = i + 1;
        }
    }
    assert_int_equal(first, edges ? batch->count : 0);
}

// It lasts until the list is next filled.
static const picture *look_with(fv_draw_list *list, const fv_world *world,
                                const fv_camera *camera) {
    static picture seen;
    list->wanted_streams = 1U << FV_STREAM_ID;
    assert_true(fv_world_draw(world, camera, list));
    seen.count = 0;
    for (int i = 0; i < list->batch_count; i++) {
        add_strands(&list->batches[i], &seen);
    }
    return &seen;
}

static const picture *look(const fv_world *world) {
    return look_with(new_list(), world, NULL);
}

static strand only_strand(const fv_world *world) {
    const picture *seen = look(world);
    assert_int_equal(seen->count, 1);
    return seen->at[0];
}

static fv_vec3 point(const float v[3]) {
    return vec(v[0], v[1], v[2]);
}

static fv_vec3 head_of(strand s) {
    return point(s.sprites[s.count - 1].position);
}

static fv_vec3 tail_of(strand s) {
    return point(s.sprites[0].position);
}

static double width_at(strand s, int i) {
    return length_of(fv_subtract(point(s.edges[i].top), point(s.edges[i].bottom)));
}

static fv_world *world_through(const char *members, const fv_vec3 *points, int count) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'name': 'r', %s", members));
    fv_emit_def def = {.count = count, .positions = points};
    assert_true(fv_instance_emit_at(world, instance, "r", &def, NULL));
    return world;
}

// Moves the instance along x at a unit a second, from one time to another.
static void travel(fv_world *world, fv_instance instance, double from, double to, double fps) {
    int steps = (int)lround((to - from) * fps);
    step(world, 0); // Before its first step, an instance moves without a path.
    for (int i = 1; i <= steps; i++) {
        fv_instance_set_transform(world, instance, fv_transform_at(from + i / fps, 0, 0));
        step(world, 1 / fps);
    }
}

static const fv_vec3 corner[] = {{0, 0, 0}, {4, 0, 0}, {4, 12, 0}};

TEST(a_corner_is_mitred) {
    strand s = only_strand(world_through(RIBBON, corner, 3));
    const fv_vec3 tops[] = {{0, -0.5, 0}, {4.5, -0.5, 0}, {4.5, 12, 0}};
    const fv_vec3 bottoms[] = {{0, 0.5, 0}, {3.5, 0.5, 0}, {3.5, 12, 0}};
    const double alongs[] = {1, 0.75, 0};
    assert_int_equal(s.count, 3);
    for (int i = 0; i < 3; i++) {
        assert_near_vector(point(s.edges[i].top), tops[i], 1e-5);
        assert_near_vector(point(s.edges[i].bottom), bottoms[i], 1e-5);
        assert_near(s.edges[i].along, alongs[i], 1e-6);
        assert_near(s.edges[i].u, alongs[i], 1e-6);
    }
}

TEST(it_faces_the_camera_or_its_axis_and_twists) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, vec(0, 3, 4), vec(0, 0, 0), vec(0, 1, 0));
    fv_camera_perspective(&camera, 60, 1, 0.1, 100);
    const struct {
        const char *members;
        fv_vec3 top;
    } cases[] = {
        {RIBBON, {0, -0.4, 0.3}},
        {RIBBON_WITH("'pivot': [0, -0.5, 0]"), {0, -0.8, 0.6}},
        {RIBBON_WITH("'facing': 'flat'"), {0, 0, 0.5}},
        {RIBBON_WITH("'facing': 'blade', 'axis': [0, 0, -2]"), {0, 0, -0.5}},
        {"'start': {'rotation': 90}, " RIBBON_WITH("'facing': 'blade'"), {0, 0, 0.5}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const picture *seen =
            look_with(new_list(), world_through(cases[i].members, corner, 2), &camera);
        assert_near_vector(fv_add(point(seen->at[0].edges[0].top), camera.origin), cases[i].top,
                           1e-5);
    }
}

TEST(curves_run_along_it) {
    strand s = only_strand(world_through(
        "'alpha': 0.5, " RIBBON_WITH("'along': {'size': {'curve': [[0, 2], [1, 0]]}, "
                                     "'alpha': {'curve': [[0, 0], [1, 1]]}, "
                                     "'color': {'gradient': [[0, [1, 0, 0]], [1, [0, 0, 1]]]}}"),
        corner, 3));
    assert_near(width_at(s, 0), 0, 1e-6);
    assert_near(width_at(s, 1), 0.5 * sqrt(2), 1e-5);
    assert_near(width_at(s, 2), 2, 1e-5);
    assert_near(fv_half_to_float(s.sprites[1].alpha), 0.375, 1e-3);
    assert_near(fv_half_to_float(s.sprites[1].color[0]), 0.25, 1e-3);
    assert_near(fv_half_to_float(s.sprites[1].color[2]), 0.75, 1e-3);
}

TEST(a_texture_is_tiled_by_distance_and_scrolls) {
    fv_world *world =
        world_through(RIBBON_WITH("'uv': 'distance', 'repeat': 0.5, 'scroll': 0.5"), corner, 3);
    step(world, 0.5);
    strand s = only_strand(world);
    assert_near(s.edges[0].u, 7.75, 1e-5);
    assert_near(s.edges[1].u, 5.75, 1e-5);
    assert_near(s.edges[2].u, -0.25, 1e-5);
}

// At x, u must be -2x but for whole pictures.
static void check_fixed_to_path(strand s) {
    double whole = s.edges[0].u + 2 * s.sprites[0].position[0];
    assert_near(whole, round(whole), 1e-3);
    for (int i = 0; i < s.count; i++) {
        assert_near(s.edges[i].u + 2 * s.sprites[i].position[0], whole, 1e-3);
    }
}

TEST(a_texture_on_the_path_stays_put) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'space': 'world', 'spawn': {'rate': 7}, " RIBBON_WITH(
                        "'uv': 'path', 'repeat': 2")));
    fv_world *trailing = world_playing(new_effect(
        "'emitters': [{'loop': false, 'spawn': {'bursts': [{'count': 1}]}, 'start': {'lifetime': "
        "2.5, 'speed': 3, 'direction': [1, 0, 0]}, 'sub_emitters': [{'on': 'path', 'emitter': 't', "
        "'rate': 7}]}, {'name': 't', " RIBBON_WITH("'uv': 'path', 'repeat': 2") "}]"));
    for (int i = 0; i < 10; i++) {
        travel(world, instance, i * 0.3, (i + 1) * 0.3, 30);
        run(trailing, 0.3, 30);
        check_fixed_to_path(only_strand(world));
        check_fixed_to_path(only_strand(trailing));
    }
}

TEST(its_ends_are_exact_at_any_frame_rate) {
    const double rates[] = {1, 7, 60, 144};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        fv_instance instance = play(
            world, new_emitter("'space': 'world', 'spawn': {'rate': 4.4}, 'alpha': {'curve': "
                               "[[0, 1], [1, 0]]}, 'shape': {'position': [0, 2, 0]}, " RIBBON));
        travel(world, instance, 0, 3, rates[i]);
        strand s = only_strand(world);
        assert_near_vector(head_of(s), vec(3, 2, 0), 1e-5);
        assert_near_vector(tail_of(s), vec(2 + 1 / 4.4, 2, 0), 1e-5);
        assert_near(fv_half_to_float(s.sprites[s.count - 1].alpha), 1, 0);
        assert_near(fv_half_to_float(s.sprites[0].alpha), 0, 1e-5);
    }
}

// Births are a quarter of a unit apart, and an end would jump that far if it kept to them.
TEST(neither_end_ever_jumps) {
    const char *const spawns[] = {"'rate': 4", "'per_distance': 4"};
    for (int i = 0; i < 4; i++) {
        fv_world *world = new_world();
        fv_draw_list *list = new_list();
        fv_instance instance =
            play(world, new_emitter("'space': 'world', 'spawn': {%s}, " RIBBON_WITH("'smooth': %d"),
                                    spawns[i % 2], i / 2 * 3));
        fv_vec3 ends[2] = {{0, 0, 0}, {0, 0, 0}};
        for (int frame = 0; frame < 300; frame++) {
            if (frame == 190) {
                fv_instance_stop(world, instance);
            }
            travel(world, instance, frame * 0.01, (frame + 1) * 0.01, 100);
            const picture *seen = look_with(list, world, NULL);
            if (seen->count > 0) {
                assert_near_vector(tail_of(seen->at[0]), ends[0], 0.03);
                assert_near_vector(head_of(seen->at[0]), ends[1], 0.0101);
                ends[0] = tail_of(seen->at[0]);
                ends[1] = head_of(seen->at[0]);
            }
        }
        assert_near_vector(ends[0], vec(1.9, 0, 0), 0.03);
        assert_near_vector(ends[1], vec(1.9, 0, 0), 1e-5);
        assert_int_equal(alive(world), 0);
    }
}

#define LASTING "'space': 'world', 'start': {'lifetime': 9}, " RIBBON

static void check_spans(const fv_world *world, const double (*spans)[2], int count) {
    const picture *seen = look(world);
    assert_int_equal(seen->count, count);
    for (int i = 0; i < count; i++) {
        assert_near(tail_of(seen->at[i]).x, spans[i][0], 1e-4);
        assert_near(head_of(seen->at[i]).x, spans[i][1], 1e-4);
    }
}

TEST(a_teleport_or_a_replay_starts_a_new_strand) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'spawn': {'rate': 4}, " LASTING));
    travel(world, instance, 0, 0.9, 10);
    fv_instance_teleport(world, instance, fv_transform_at(5, 0, 0));
    check_spans(world, (const double[][2]){{0, 0.9}}, 1);
    travel(world, instance, 5, 5.7, 10);
    fv_instance_stop(world, instance);
    travel(world, instance, 5.7, 7, 10);
    fv_instance_play(world, instance);
    travel(world, instance, 7, 7.6, 10);
    fv_instance_play(world, instance);
    travel(world, instance, 7.6, 8, 10);
    check_spans(world, (const double[][2]){{0, 0.9}, {5.1, 5.7}, {7, 7.6}, {7.6, 8}}, 4);
}

TEST(it_ends_where_its_births_do) {
    const double rates[] = {3, 50};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *once = new_world();
        fv_effect *brief =
            new_emitter("'loop': false, 'duration': 0.9, 'spawn': {'rate': 4}, " LASTING);
        travel(once, play(once, brief), 0, 2, rates[i]);
        check_spans(once, (const double[][2]){{0, 0.9}}, 1);

        fv_world *pulsing = new_world();
        fv_effect *halves =
            new_emitter("'spawn': {'rate': {'curve': [[0.5, 8], [0.5, 0]]}}, " LASTING);
        travel(pulsing, play(pulsing, halves), 0, 2, rates[i]);
        check_spans(pulsing, (const double[][2]){{0, 0.5}, {1, 1.5}}, 2);
    }
}

TEST(it_rides_through_a_change_of_space_and_its_levels_teleport) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.parent = fv_node_create(world, fv_world_root(world), fv_transform_at(0, 0, 0));
    fv_instance instance = play_with(world, new_emitter("'spawn': {'rate': 4}, " LASTING), def);
    travel(world, instance, 0, 0.9, 10);
    fv_node_teleport(world, def.parent, fv_transform_at(100, 0, 0));
    travel(world, instance, 0.9, 1.3, 10);
    assert_true(fv_instance_set_space(world, instance, &(fv_space){.type = FV_SPACE_ROOT}));
    check_spans(world, (const double[][2]){{100, 101.3}}, 1);
    travel(world, instance, 1.3, 2.1, 10);
    check_spans(world, (const double[][2]){{100, 102.1}}, 1);
}

TEST(each_burst_and_each_emit_is_a_strand) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'spawn': {'bursts': [{'count': 300}]}, 'shape': {'type': 'line', "
                                "'sweep': 'even', 'length': 2}, " LASTING));
    travel(world, instance, 0, 2, 0.5);
    check_spans(world, (const double[][2]){{-1, 1}, {0, 2}}, 2);
    assert_true(fv_instance_emit(world, instance, NULL, 200));
    assert_true(fv_instance_emit(world, instance, NULL, 2));
    const picture *seen = look(world);
    assert_int_equal(seen->count, 4);
    assert_int_equal(seen->at[0].count + seen->at[1].count, 202);
}

TEST(emits_of_one_are_joined_until_a_teleport) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter(LASTING));
    for (int x = 0; x < 6; x++) {
        (x == 3 ? fv_instance_teleport : fv_instance_set_transform)(world, instance,
                                                                    fv_transform_at(x, 0, 0));
        assert_true(fv_instance_emit(world, instance, NULL, 1));
        step(world, 0.1);
    }
    check_spans(world, (const double[][2]){{0, 2}, {3, 5}}, 2);
}

// Parents fly straight out from the origin, each its own way. Two emitters have the same ids.
TEST(trails_keep_to_their_own_parents) {
    const char *parent =
        "'spawn': {'rate': 60}, 'shape': {'type': 'sphere', 'radius': 1, 'surface': true}, "
        "'start': {'speed': 2, 'lifetime': {'min': 0.1, 'max': 1}}, "
        "'sub_emitters': [{'on': 'path', 'emitter': 't', 'rate': 25}]";
    fv_world *world =
        world_playing(new_effect("'emitters': [{%s}, {%s}, {'name': 't', 'start': {'lifetime': "
                                 "{'min': 0.3, 'max': 0.5}}, " RIBBON "}]",
                                 parent, parent));
    for (int moment = 0; moment < 8; moment++) {
        run(world, 0.4, moment % 2 ? 5 : 60);
        const picture *seen = look(world);
        for (const strand *s = seen->at; s < seen->at + seen->count; s++) {
            fv_vec3 way = scaled(head_of(*s), 1 / length_of(head_of(*s)));
            for (int i = 0; i + 1 < s->count; i++) {
                double radius = length_of(point(s->sprites[i].position));
                assert_near_vector(point(s->sprites[i].position), scaled(way, radius), 1e-4);
                assert_true(radius <= length_of(point(s->sprites[i + 1].position)) + 1e-5);
                assert_true(s->identities[i].age >= s->identities[i + 1].age);
            }
        }
        particles all = particles_of(world);
        for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
            int heads = 0;
            for (int i = 0; i < seen->count; i++) {
                heads += length_of(fv_subtract(head_of(seen->at[i]), p->position)) < 1e-5;
            }
            assert_true(heads == 1 || strcmp(p->emitter, "t") == 0);
        }
        assert_true(seen->count > 40);
    }
}

#define TRAILED(space)                                                                             \
    "'emitters': [{'loop': false, 'spawn': {'bursts': [{'count': 1}]}, 'start': {'lifetime': "     \
    "0.9, "                                                                                        \
    "'speed': 1, 'direction': [1, 0, 0]}, 'sub_emitters': [{'on': 'path', 'emitter': 't', "        \
    "'rate': "                                                                                     \
    "4}]}, {'name': 't', 'space': '" space "', 'start': {'lifetime': 9}, " RIBBON "}]"

TEST(a_trail_ends_where_its_parent_died) {
    fv_world *world = world_playing(new_effect(TRAILED("local")));
    run(world, 2, 2);
    check_spans(world, (const double[][2]){{0, 0.9}}, 1);
}

TEST(a_trail_is_not_drawn_across_its_parents_teleport) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_effect(TRAILED("world")));
    run(world, 0.4, 10);
    fv_instance_teleport(world, instance, fv_transform_at(10, 0, 0));
    check_spans(world, (const double[][2]){{0, 0.25}}, 1);
    run(world, 0.4, 10);
    const picture *seen = look(world);
    assert_int_equal(seen->count, 2);
    for (int i = 0; i < 2; i++) {
        assert_near(head_of(seen->at[i]).x - tail_of(seen->at[i]).x, 0.275, 0.026);
    }
}

// The blade runs from 1 to 3 units out, and turns by 45 degrees in each step.
TEST(a_smoothed_blade_sweeps_its_arc) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'space': 'world', 'spawn': {'rate': 10}, 'start': {'size': 2, "
                                "'lifetime': 0.45}, 'shape': {'position': [0, 2, 0]}, " RIBBON_WITH(
                                    "'facing': 'blade', 'smooth': 5")));
    for (int i = 1; i <= 6; i++) {
        fv_instance_set_transform(world, instance,
                                  pose(vec(0, 0, 0), vec(0, 0, 45 * i), vec(1, 1, 1)));
        step(world, 0.1);
    }
    strand s = only_strand(world);
    assert_true(s.count > 18);
    assert_near_vector(point(s.edges[s.count - 1].top), vec(3, 0, 0), 1e-5);
    for (int i = 0; i < s.count; i++) {
        // Straight segments would fall 0.23 short.
        assert_near(length_of(point(s.edges[i].top)), 3, 0.01);
        assert_near(length_of(point(s.edges[i].bottom)), 1, 0.01);
    }
}

static double area_of(const float a[3], const float b[3], const float c[3]) {
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0;
}

// Two arms of 2 units meet at a corner, where `rests` more points coincide.
static void check_corner(double degrees, int per_arm, int rests) {
    fv_vec3 points[1024];
    int count = 0;
    for (int i = -per_arm; i <= per_arm; i++) {
        double turn = i > 0 ? degrees * PI / 180 : 0;
        for (int n = 0; n <= (i == 0 ? rests : 0); n++) {
            points[count++] = scaled(vec(cos(turn), sin(turn), 0), 2.0 * i / per_arm);
        }
    }
    strand s = only_strand(world_through(RIBBON, points, count));
    double sum = 0;
    for (const fv_edges *e = s.edges; e < s.edges + s.count - 1; e++) {
        double areas[] = {area_of(e[0].top, e[1].top, e[0].bottom),
                          area_of(e[0].bottom, e[1].top, e[1].bottom)};
        if (areas[0] < -1e-5 || areas[1] < -1e-5) {
            fail_msg("%g degrees, %d points: quad %d has areas %g and %g", degrees, count,
                     (int)(e - s.edges), areas[0], areas[1]);
        }
        sum += areas[0] + areas[1];
    }
    assert_near(sum, 4, 1e-3);
}

TEST(corners_have_no_gaps_overlaps_or_flips) {
    for (int degrees = -120; degrees <= 120; degrees += 30) {
        check_corner(degrees, 1, 0);
        check_corner(degrees, 200, 0);
        check_corner(degrees, 10, 500);
    }
}

TEST(a_strand_that_turns_back_or_has_no_length_stays_finite) {
    strand s = only_strand(world_through(RIBBON, (fv_vec3[]){{0, 0, 0}, {3, 0, 0}, {0, 0, 0}}, 3));
    assert_near(width_at(s, 1), 0, 1e-6);
    assert_near(width_at(s, 2), 1, 1e-6);
    s = only_strand(world_through(RIBBON, (fv_vec3[]){{0, 0, 0}, {0, 0, 3}}, 2));
    assert_near(width_at(s, 0), 0, 1e-6);
    assert_int_equal(look(world_through(RIBBON, (fv_vec3[]){{1, 2, 3}, {1, 2, 3}}, 2))->count, 0);
}

TEST(strands_are_sorted_whole_and_instances_share_a_batch) {
    const double depths[] = {1, 3, 2};
    const char *const sorts[] = {"oldest_first", "newest_first", "depth"};
    const double expected[][3] = {{1, 3, 2}, {2, 3, 1}, {1, 2, 3}};
    for (int sort = 0; sort < 3; sort++) {
        fv_world *world = new_world();
        fv_effect *effect = new_emitter("'name': 'r', " RIBBON_WITH("'sort': '%s'"), sorts[sort]);
        for (int copy = 0; copy < 2; copy++) {
            fv_instance instance = play(world, effect);
            for (int i = 0; i < 3; i++) {
                fv_emit_def def = {.count = 2,
                                   .positions = (fv_vec3[]){{0, 0, 0}, {1, 0, depths[i]}}};
                assert_true(fv_instance_emit_at(world, instance, "r", &def, NULL));
            }
        }
        fv_draw_list *list = new_list();
        const picture *seen = look_with(list, world, NULL);
        assert_int_equal(list->batch_count, 1);
        assert_int_equal(seen->count, 6);
        for (int i = 0; i < 6; i++) {
            assert_near(head_of(seen->at[i]).z, expected[sort][i % 3], 0);
            assert_int_equal(seen->at[i].sprites[1].span, i / 3);
        }
    }
}

static void check_inside(fv_bounds bounds, const float v[3]) {
    assert_true(v[0] >= bounds.min.x - 1e-4 && v[0] <= bounds.max.x + 1e-4);
    assert_true(v[1] >= bounds.min.y - 1e-4 && v[1] <= bounds.max.y + 1e-4);
    assert_true(v[2] >= bounds.min.z - 1e-4 && v[2] <= bounds.max.z + 1e-4);
}

TEST(bounds_hold_every_edge_of_random_ribbons) {
    int checked = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        dice d = {seed};
        fv_error error;
        fv_world *world = new_world();
        fv_draw_list *list = new_list();
        fv_instance instance =
            play(world, own_effect(roll_effect(&d, RIBBON_EFFECT, NULL, &error), &error));
        for (int frame = 0; frame < 12; frame++) {
            (frame % 5 ? fv_instance_set_transform : fv_instance_teleport)(world, instance,
                                                                           roll_pose(&d));
            step(world, roll(&d, 0, 0.1));
            assert_true(fv_world_draw(world, NULL, list));
            fv_bounds bounds = fv_world_bounds(world);
            for (int n = 0; n < list->batch_count; n++) {
                const fv_batch *batch = &list->batches[n];
                const fv_edges *edges = fv_batch_stream(batch, FV_STREAM_EDGES);
                for (int i = 0; edges && i < batch->count; i++, checked++) {
                    check_inside(bounds, edges[i].top);
                    check_inside(bounds, edges[i].bottom);
                    assert_true(isfinite(edges[i].u));
                }
            }
        }
        clean_up(NULL);
    }
    assert_true(checked > 10000);
}

TEST(an_axis_of_no_length_is_refused) {
    fv_error error;
    assert_null(try_effect(&error, "'emitters': [{" RIBBON_WITH("'axis': [0, 0, 0]") "}]"));
    assert_contains(error.message, "emitters[0].render.axis: must not be zero");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_corner_is_mitred),
        ENTRY(it_faces_the_camera_or_its_axis_and_twists),
        ENTRY(curves_run_along_it),
        ENTRY(a_texture_is_tiled_by_distance_and_scrolls),
        ENTRY(a_texture_on_the_path_stays_put),
        ENTRY(its_ends_are_exact_at_any_frame_rate),
        ENTRY(neither_end_ever_jumps),
        ENTRY(a_teleport_or_a_replay_starts_a_new_strand),
        ENTRY(it_ends_where_its_births_do),
        ENTRY(it_rides_through_a_change_of_space_and_its_levels_teleport),
        ENTRY(each_burst_and_each_emit_is_a_strand),
        ENTRY(emits_of_one_are_joined_until_a_teleport),
        ENTRY(trails_keep_to_their_own_parents),
        ENTRY(a_trail_ends_where_its_parent_died),
        ENTRY(a_trail_is_not_drawn_across_its_parents_teleport),
        ENTRY(a_smoothed_blade_sweeps_its_arc),
        ENTRY(corners_have_no_gaps_overlaps_or_flips),
        ENTRY(a_strand_that_turns_back_or_has_no_length_stays_finite),
        ENTRY(strands_are_sorted_whole_and_instances_share_a_batch),
        ENTRY(bounds_hold_every_edge_of_random_ribbons),
        ENTRY(an_axis_of_no_length_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
