// Where particles are born and which way they head.
#include "core/samples.h"

static bool heads_outward(fv_vec3 p, fv_vec3 v) {
    return near(length_of(v), 1) && near(p.x * v.x + p.y * v.y + p.z * v.z, length_of(p));
}

static double cos_degrees(double degrees) {
    return cos(degrees * PI / 180);
}

TEST(a_point_and_a_line_head_up) {
    particles point = births("");
    assert_all(point, length_of(p) == 0 && v.y == 1);
    particles line = births("'shape': {'type': 'line', 'length': 4}");
    assert_all(line, fabs(p.x) <= 2 && p.y == 0 && p.z == 0 && v.y == 1);
    assert_share(line, p.x < -1, 0.25, FAIR);
}

TEST(a_ball_is_evenly_filled) {
    particles ball = births("'shape': {'type': 'sphere', 'radius': 2}");
    assert_all(ball, length_of(p) <= 2.00001 && heads_outward(p, v));
    assert_share(ball, length_of(p) < 1, 0.125, FAIR);
    // Caps of equal area hold equal shares, along the axes and toward a cube's corner alike.
    assert_share(ball, v.x > 0.8, 0.1, FAIR);
    assert_share(ball, v.y < -0.8, 0.1, FAIR);
    assert_share(ball, (v.x + v.y + v.z) / sqrt(3) > 0.8, 0.1, FAIR);
    assert_share(ball, v.z > 0.8 && length_of(p) < 1, 0.0125, FAIR / 3);
    particles skin = births("'shape': {'type': 'sphere', 'radius': 2, 'surface': true}");
    assert_all(skin, near(length_of(p), 2));
}

TEST(a_hemisphere_is_the_upper_half) {
    particles dome = births("'shape': {'type': 'hemisphere'}");
    assert_all(dome, p.y >= -1e-6 && heads_outward(p, v));
    assert_share(dome, v.y > 0.5, 0.5, FAIR);
    assert_share(dome, length_of(p) < 0.5, 0.125, FAIR);
}

TEST(a_circle_is_evenly_filled_within_its_arc) {
    particles disc = births("'shape': {'type': 'circle'}");
    assert_all(disc, p.y == 0 && heads_outward(p, v));
    assert_share(disc, length_of(p) < 0.5, 0.25, FAIR);
    assert_share(disc, p.x > 0 && p.z > 0, 0.25, FAIR);
    particles arc = births("'shape': {'type': 'circle', 'arc': 90, 'surface': true}");
    assert_all(arc, near(length_of(p), 1) && p.x > -1e-6 && p.z < 1e-6);
}

TEST(a_box_is_evenly_filled_or_covered) {
    particles box = births("'shape': {'type': 'box', 'size': [2, 4, 6]}");
    assert_all(box, fabs(p.x) <= 1 && fabs(p.y) <= 2 && fabs(p.z) <= 3 && v.y == 1);
    assert_share(box, p.x > 0 && p.y > 1 && p.z < 0, 1.0 / 16, FAIR);
    particles skin = births("'shape': {'type': 'box', 'size': [2, 4, 6], 'surface': true}");
    assert_all(skin, fabs(p.x) == 1 || fabs(p.y) == 2 || fabs(p.z) == 3);
    assert_share(skin, p.x == 1, 24.0 / 88, FAIR);
    assert_share(skin, p.y == -2, 12.0 / 88, FAIR);
    assert_share(skin, p.z == 3, 8.0 / 88, FAIR);
}

TEST(a_cone_opens_along_y_by_its_half_angle) {
    particles cone = births("'shape': {'type': 'cone', 'angle': 60, 'radius': 2}");
    assert_all(cone,
               p.y == 0 && length_of(p) <= 2.00001 && v.y >= 0.49999 && near(length_of(v), 1));
    assert_share(cone, v.y > 0.75, 0.5, FAIR);
    assert_share(cone, length_of(p) < 1, 0.25, FAIR);
    particles rim = births("'shape': {'type': 'cone', 'angle': 60, 'surface': true}");
    assert_all(rim, near(length_of(p), 1) && near(v.y, 0.5));
    particles tall = births("'shape': {'type': 'cone', 'angle': 1, 'radius': 0, 'height': 3}");
    assert_all(tall, heads_outward(p, v) && hypot(v.x, v.z) <= cos_degrees(89) + 1e-6);
    assert_share(tall, length_of(p) < 1, 1.0 / 3, FAIR);
}

TEST(direction_replaces_the_heading_and_spread_widens_it) {
    particles aimed = births("'shape': {'type': 'sphere'}, 'start': {'direction': [0, 0, -5]}");
    assert_all(aimed, v.z == -1);
    static const char *const starts[] = {
        "'start': {'direction': [3, 0, 4], 'spread': 30}",
        "'start': {'direction': [0, -1, 0], 'spread': 30}",
        "'start': {'spread': 30}",
    };
    const fv_vec3 axes[] = {{0.6, 0, 0.8}, {0, -1, 0}, {0, 1, 0}};
    for (int n = 0; n < COUNT_OF(starts); n++) {
        particles all = births(starts[n]);
        fv_vec3 a = axes[n];
        assert_all(all, near(length_of(v), 1) &&
                            v.x * a.x + v.y * a.y + v.z * a.z > cos_degrees(30.001));
        assert_share(all, v.x * a.x + v.y * a.y + v.z * a.z > (1 + cos_degrees(30)) / 2, 0.5, FAIR);
    }
}

TEST(planar_shapes_are_flat_and_still_even) {
    particles disc = births("'planar': true, 'shape': {'type': 'sphere'}");
    assert_all(disc, p.z == 0 && v.z == 0 && heads_outward(p, v));
    assert_share(disc, length_of(p) < 0.5, 0.25, FAIR);
    particles arc = births("'planar': true, 'shape': {'type': 'circle', 'arc': 90}");
    assert_all(arc, p.z == 0 && p.x > -1e-6 && p.y > -1e-6);
    particles fan = births("'planar': true, 'shape': {'type': 'cone', 'angle': 60}");
    assert_all(fan, p.y == 0 && p.z == 0 && v.z == 0 && v.y >= 0.49999);
    assert_share(fan, v.y > cos_degrees(30), 0.5, FAIR);
    particles outline =
        births("'planar': true, 'shape': {'type': 'box', 'size': [2, 6, 9], 'surface': true}");
    assert_all(outline, p.z == 0 && (fabs(p.x) == 1 || fabs(p.y) == 3));
    assert_share(outline, fabs(p.x) == 1, 0.75, FAIR);
    particles spread = births("'planar': true, 'start': {'direction': [1, 0, 7], 'spread': 90}");
    assert_all(spread, v.z == 0 && v.x > -1e-6 && near(length_of(v), 1));
    assert_share(spread, v.y > cos_degrees(45), 0.25, FAIR);
}

TEST(a_shape_can_be_moved_and_turned) {
    particles line =
        births("'shape': {'type': 'line', 'position': [1, 2, 3], 'rotation': [0, 0, 90]}");
    assert_all(line, near(p.x, 1) && fabs(p.y - 2) <= 0.5 && near(p.z, 3) && near(v.x, -1));
}

static double from_axis(fv_vec3 p) {
    return hypot(p.x, p.z);
}

TEST(a_thickness_leaves_the_middle_empty) {
    particles ring = births("'shape': {'type': 'circle', 'radius': 4, 'thickness': 0.5}");
    assert_all(ring, length_of(p) > 1.99999 && length_of(p) < 4.00001 && heads_outward(p, v));
    assert_share(ring, length_of(p) < 3, 5.0 / 12, FAIR);
    particles shell = births("'shape': {'type': 'sphere', 'radius': 4, 'thickness': 0.5}");
    assert_all(shell, length_of(p) > 1.99999 && length_of(p) < 4.00001);
    assert_share(shell, length_of(p) < 3, 19.0 / 56, FAIR);
    particles deep = births("'shape': {'type': 'hemisphere', 'thickness': 0.9999}");
    assert_share(deep, length_of(p) < 0.5, 0.125, FAIR);
    particles cone = births("'shape': {'type': 'cone', 'radius': 4, 'thickness': 0.5}");
    assert_all(cone, length_of(p) > 1.99999 && length_of(p) < 4.00001);
    assert_share(cone, length_of(p) < 3, 5.0 / 12, FAIR);
    particles fan = births("'planar': true, 'shape': {'type': 'cone', 'thickness': 0.25}");
    assert_all(fan, fabs(p.x) >= 0.75 && fabs(p.x) <= 1);
    particles box = births("'shape': {'type': 'box', 'size': [2, 4, 8], 'thickness': 0.5}");
    assert_all(box, fabs(p.x) > 0.49999 || fabs(p.y) > 0.99999 || fabs(p.z) > 1.99999);
    assert_share(box, p.z > 2, 16.0 / 56, FAIR);
    assert_share(box, p.x > 0.75, 8.0 / 56, FAIR);
}

TEST(a_circle_with_a_height_is_a_cylinder_that_may_taper) {
    particles can = births("'shape': {'type': 'circle', 'height': 4}");
    assert_all(can, fabs(p.y) <= 2 && from_axis(p) < 1.00001 && v.y == 0);
    assert_share(can, p.y > 1 && from_axis(p) < 0.5, 1.0 / 16, FAIR);
    particles spike = births("'shape': {'type': 'circle', 'height': 2, 'taper': 1}");
    assert_all(spike, from_axis(p) < (1 - p.y) / 2 + 1e-5);
    assert_share(spike, p.y > 0, 1.0 / 8, FAIR);
    particles funnel =
        births("'shape': {'type': 'circle', 'height': 2, 'taper': -2, 'surface': true}");
    assert_all(funnel, near(from_axis(p), 2 + p.y));
    assert_share(funnel, p.y < 0, 3.0 / 8, FAIR);
}

static bool leaves_the_tube(fv_vec3 p, fv_vec3 v, double radius, double tube_radius) {
    fv_vec3 middle = fv_subtract(p, scaled(v, tube_radius));
    return near(length_of(v), 1) && near(middle.y, 0) && near(from_axis(middle), radius);
}

// By Pappus's theorem, each half of the tube weighs as far as its centroid is from the axis.
TEST(a_torus_is_evenly_filled_or_covered) {
    particles solid = births("'shape': {'type': 'torus', 'radius': 2, 'tube_radius': 1}");
    assert_all(solid, hypot(from_axis(p) - 2, p.y) < 1.00001);
    assert_share(solid, from_axis(p) > 2, (2 + 4 / (3 * PI)) / 4, FAIR);
    assert_share(solid, hypot(from_axis(p) - 2, p.y) < 0.5, 0.25, FAIR);
    particles skin =
        births("'shape': {'type': 'torus', 'radius': 2, 'tube_radius': 1, 'surface': true}");
    assert_all(skin, leaves_the_tube(p, v, 2, 1));
    assert_share(skin, from_axis(p) > 2, (2 + 2 / PI) / 4, FAIR);
    assert_share(skin, p.y > 0 && p.x > 0, 0.25, FAIR);
    particles flat =
        births("'planar': true, 'shape': {'type': 'torus', 'radius': 2, 'tube_radius': 1}");
    assert_all(flat, p.z == 0 && fabs(length_of(p) - 2) < 1.00001);
    assert_share(flat, length_of(p) < 2, 3.0 / 8, FAIR);
}

TEST(a_boxs_edges_are_weighted_by_length) {
    particles frame = births("'shape': {'type': 'box', 'size': [2, 4, 6], 'edges': true}");
    assert_all(frame, (fabs(p.x) == 1) + (fabs(p.y) == 2) + (fabs(p.z) == 3) >= 2);
    assert_share(frame, p.x == 1 && p.y == -2, 6.0 / 48, FAIR);
    assert_share(frame, p.y == 2 && p.z == 3, 2.0 / 48, FAIR);
}

TEST(every_round_shape_keeps_to_its_arc) {
    static const char *const shapes[] = {
        "'shape': {'type': 'sphere', 'arc': 90}",
        "'shape': {'type': 'hemisphere', 'arc': 90}",
        "'shape': {'type': 'cone', 'arc': 90}",
        "'shape': {'type': 'torus', 'arc': 90}",
    };
    for (int n = 0; n < COUNT_OF(shapes); n++) {
        particles all = births(shapes[n]);
        assert_all(all, p.x > -1e-6 && p.z < 1e-6);
        assert_share(all, -p.z < p.x * tan(PI / 6), 1.0 / 3, FAIR);
    }
}

TEST(a_scale_stretches_positions_and_keeps_speeds) {
    particles egg = births("'shape': {'type': 'sphere', 'surface': true, 'scale': [3, 1, -1], "
                           "'rotation': [0, 0, 90]}");
    assert_all(egg, near(length_of(vec(p.x, p.y / 3, p.z)), 1) && heads_outward(p, v));
    particles sheet = births("'shape': {'type': 'box', 'scale': [1, 0, 1]}");
    assert_all(sheet, p.y == 0 && near(v.y, 1));
    // The plane x + y = 0 becomes x / 2 + y = 0.
    particles slope = births("'shape': {'type': 'points', 'points': [[1, -1, 0]], "
                             "'normals': [[1, 1, 0]], 'scale': [2, 1, 1]}");
    assert_all(slope, p.x == 2 && near(v.x, 1 / sqrt(5)) && near(v.y, 2 / sqrt(5)));
}

TEST(births_can_be_turned_outward_offset_and_jittered) {
    particles box = births("'shape': {'type': 'box', 'outward': 1}");
    assert_all(box, heads_outward(p, v));
    particles half = births("'shape': {'type': 'points', 'points': [[3, 0, 0]], 'outward': 0.5, "
                            "'position': [0, 7, 0]}");
    assert_all(half, near(v.x, sqrt(0.5)) && near(v.y, sqrt(0.5)));
    particles lifted = births("'shape': {'type': 'sphere', 'surface': true, 'offset': 0.5}");
    assert_all(lifted, near(length_of(p), 1.5));
    particles cloud = births("'shape': {'jitter': 2}");
    assert_all(cloud, length_of(p) < 2.00001 && v.y == 1);
    assert_share(cloud, length_of(p) < 1, 0.125, FAIR);
    assert_share(cloud, p.x > 0 && p.y > 0, 0.25, FAIR);
}

TEST(a_heading_blends_toward_a_random_one) {
    particles any = births("'start': {'random_direction': 1}");
    assert_share(any, v.y > 0.8, 0.1, FAIR);
    // Halfway between two unit vectors is at half the angle.
    particles half = births("'start': {'direction': [1, 0, 0], 'random_direction': 0.5}");
    assert_all(half, v.x > -1e-3 && near(length_of(v), 1));
    assert_share(half, v.x > cos_degrees(45), 0.5, FAIR);
}

TEST(flatness_presses_the_spread_into_a_level_fan) {
    particles fan = births("'start': {'direction': [0, 0, 1], 'spread': 60, 'flatness': 1}");
    assert_all(fan, near(v.y, 0) && v.z > 0.49999 && near(length_of(v), 1));
    assert_share(fan, v.x > 0.5, 0.25, FAIR);
    particles upright = births("'start': {'spread': 60, 'flatness': 1}");
    assert_all(upright, near(v.z, 0) && v.y > 0.49999);
    particles oval = births("'start': {'direction': [0, 0, 1], 'spread': 10, 'flatness': 0.5}");
    assert_all(oval, v.z > cos_degrees(10.001) && fabs(v.y) < cos_degrees(84.9));
    assert_share(oval, fabs(v.y) > 1e-4, 1, 0.01);
}

TEST(a_point_keeps_its_own_normal_and_colour) {
    particles all =
        births("'shape': {'type': 'points', 'points': [[1, 0, 0], [2, 0, 0], [3, 0, 0]],"
               "'normals': [[0, 0, 5], [-1, 0, 0], [0, 0, 0]], "
               "'colors': ['#ff0000', [0, 1, 0, 0.5], [0, 0, 4]]}, "
               "'start': {'color': [0.5, 0.5, 0.5]}");
    assert_share(all, p.x == 1 && v.z == 1 && all.at[i].color[0] == 0.5f, 1.0 / 3, FAIR);
    assert_share(all, p.x == 2 && v.x == -1 && all.at[i].alpha == 0.5f, 1.0 / 3, FAIR);
    assert_share(all, p.x == 3 && v.y == 1 && all.at[i].color[2] == 2, 1.0 / 3, FAIR);
    particles none = births("'shape': {'type': 'points'}");
    assert_all(none, length_of(p) == 0 && v.y == 1);
    fv_error error;
    assert_null(try_effect(&error, "'emitters': [{'shape': {'type': 'points', "
                                   "'points': [[0, 0, 0], [1, 0, 0]], 'colors': ['#fff']}}]"));
    assert_contains(error.message, "shape.colors: has 1 items, but there are 2 points");
}

TEST(random_values_are_independent_of_each_other) {
    fv_world *world = new_world();
    fv_effect *effect =
        new_emitter("'shape': {'type': 'line'}, 'start': {'speed': {'min': 0, 'max': 1}}");
    fv_instance_emit(world, play(world, effect), NULL, SAMPLES);
    particles all = particles_of(world);
    enum {
        BINS = 16
    };
    int counts[2][BINS * BINS] = {{0}};
    for (int i = 1; i < all.count; i++) {
        int row = (int)(all.at[i].velocity.y * BINS) * BINS;
        counts[0][row + (int)((all.at[i].position.x + 0.5) * BINS)]++;
        counts[1][row + (int)(all.at[i - 1].velocity.y * BINS)]++;
    }
    for (int pairing = 0; pairing < 2; pairing++) {
        double expected = (double)SAMPLES / (BINS * BINS);
        double chi_squared = 0;
        for (int bin = 0; bin < BINS * BINS; bin++) {
            chi_squared += pow(counts[pairing][bin] - expected, 2) / expected;
        }
        assert_near(chi_squared, BINS * BINS - 1, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_point_and_a_line_head_up),
        ENTRY(a_ball_is_evenly_filled),
        ENTRY(a_hemisphere_is_the_upper_half),
        ENTRY(a_circle_is_evenly_filled_within_its_arc),
        ENTRY(a_box_is_evenly_filled_or_covered),
        ENTRY(a_cone_opens_along_y_by_its_half_angle),
        ENTRY(direction_replaces_the_heading_and_spread_widens_it),
        ENTRY(planar_shapes_are_flat_and_still_even),
        ENTRY(a_shape_can_be_moved_and_turned),
        ENTRY(a_thickness_leaves_the_middle_empty),
        ENTRY(a_circle_with_a_height_is_a_cylinder_that_may_taper),
        ENTRY(a_torus_is_evenly_filled_or_covered),
        ENTRY(a_boxs_edges_are_weighted_by_length),
        ENTRY(every_round_shape_keeps_to_its_arc),
        ENTRY(a_scale_stretches_positions_and_keeps_speeds),
        ENTRY(births_can_be_turned_outward_offset_and_jittered),
        ENTRY(a_heading_blends_toward_a_random_one),
        ENTRY(flatness_presses_the_spread_into_a_level_fan),
        ENTRY(a_point_keeps_its_own_normal_and_colour),
        ENTRY(random_values_are_independent_of_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
