// Collision where it is hardest: creases, pits, closed rooms, planar motion and runaway bounces.
#include "decals/support.h"

#define GRAVITY "'forces': [{'type': 'acceleration', 'vector': [0, -10, 0]}]"

static const double rates[] = {30, 60, 240};
static const double radii[] = {0, 0.1};

static fv_particle after(fv_effect *effect, double seconds, double fps) {
    fv_world *world = new_world();
    assert_true(fv_instance_emit(world, play(world, effect), NULL, 1));
    run(world, seconds, fps);
    return particles_of(world).at[0];
}

TEST(a_particle_runs_along_a_gutter_however_sharp) {
    const double slopes[] = {0.3, 1, 3};
    for (int n = 0; n < 9; n++) {
        double slope = slopes[n / 3];
        fv_effect *effect = new_emitter(
            GRAVITY ", 'start': {'lifetime': 9, 'speed': 6, 'direction': [0, 0, 1]}, 'collision': "
                    "{'friction': 0.1, 'planes': [{'normal': [%g, 1, 0]}, {'normal': [%g, 1, 0]}]}",
            slope, -slope);
        // The two sides together press harder than a floor would.
        double braking = sqrt(1 + slope * slope);
        fv_particle p = after(effect, 1, rates[n % 3]);
        assert_near_vector(p.position, vec(0, 0, 6 - braking / 2), 2e-3);
        assert_near_vector(p.velocity, vec(0, 0, 6 - braking), 2e-3);
    }
}

TEST(what_is_carried_against_a_floor_still_slides_through_drag) {
    fv_effect *effect = new_emitter(
        "'forces': [{'type': 'acceleration', 'as': 'velocity', 'vector': [0, -1, 0]}, {'type': "
        "'drag', 'rate': 1}], 'start': {'lifetime': 9, 'speed': 2, 'direction': [1, 0, 0]},"
        "'collision': {'bounce': 0, 'planes': [{'normal': [0, 1, 0]}]}");
    for (int i = 0; i < COUNT_OF(rates); i++) {
        assert_near_vector(after(effect, 1, rates[i]).position, vec(2 * (1 - exp(-1)), 0, 0), 1e-3);
    }
}

TEST(a_planar_particle_bounces_off_the_outline_that_a_shape_has_in_its_plane) {
    // The plane cuts this sphere in a circle of radius 5, which it meets at 3, 4.
    fv_particle p = after(new_emitter("'planar': true, 'start': {'lifetime': 9, 'speed': 1},"
                                      "'collision': {'bounce': 1, 'spheres': [{'center': [3, 5, "
                                      "12], 'radius': 13}]}"),
                          2, 60);
    assert_near_vector(p.velocity, vec(-0.96, -0.28, 0), 1e-3);
    assert_near_vector(p.position, vec(-0.96, 0.72, 0), 2e-3);

    p = after(new_emitter("'planar': true, 'collision': {'radius': 0.5, 'planes': [{'normal': [0, "
                          "0, 1]}], 'boxes': [{'center': [0, -7, 0], 'size': [100, 20, 1]}]}"),
              0.1, 60);
    assert_near_vector(p.position, vec(0, 3.5, 0), 1e-4);
}

TEST(a_bounce_that_gains_speed_stays_finite_and_between_its_walls) {
    fv_effect *effect = new_emitter(
        "'start': {'lifetime': 9, 'speed': 100}, 'collision': {'bounce': 10, 'planes': [{'normal': "
        "[0, 1, 0], 'point': [0, -1, 0]}, {'normal': [0, -1, 0], 'point': [0, 1, 0]}]}");
    fv_particle p = after(effect, 2, 60);
    assert_near(p.position.y, 0, 1);
    assert_near(fabs(p.velocity.y), FV_MAX_NUMBER, 0);
}

static void add_room(fv_world *world) {
    static const fv_vec3 walls[][2] = {
        {{0, 0, -1}, {0, 0, 0}},   {{0, 0, 1}, {180, 0, 0}}, {{0, 1, 0}, {90, 0, 0}},
        {{0, -1, 0}, {-90, 0, 0}}, {{-1, 0, 0}, {0, 90, 0}}, {{1, 0, 0}, {0, -90, 0}},
    };
    for (int i = 0; i < COUNT_OF(walls); i++) {
        fv_transform place = pose(walls[i][0], walls[i][1], vec(1, 1, 1));
        add_sheet_on(world, (sheet){.cells = 1}, fv_node_create(world, (fv_node){0}, place));
    }
}

TEST(none_gets_out_of_a_room_of_thin_walls) {
    for (int i = 0; i < COUNT_OF(radii); i++) {
        fv_world *world = new_world();
        add_room(world);
        fv_effect *effect = new_emitter(
            GRAVITY ", 'shape': {'type': 'sphere', 'radius': 0.5}, 'start': {'lifetime': 9, "
                    "'speed': {'min': 0, 'max': 30}}, 'collision': {'receivers': true, 'radius': "
                    "%g, 'bounce': 0.9}",
            radii[i]);
        fv_instance_emit(world, play(world, effect), NULL, 500);
        run(world, 3, 60);
        particles all = particles_of(world);
        for (int n = 0; n < all.count; n++) {
            assert_near_vector(all.at[n].position, vec(0, 0, 0), 1);
        }
    }
}

// Random heights, a unit apart.
static void add_terrain(fv_world *world, double highest) {
    enum {
        SIDE = 65
    };
    static float heights[SIDE * SIDE];
    dice d = {4};
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = (float)roll(&d, 0, highest);
    }
    fv_heightfield_def field = {
        .columns = SIDE, .rows = SIDE, .heights = {.data = heights}, .scale = {1, 1, 1}};
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_heightfield(&field, NULL);
    assert_true(fv_receiver_is_valid(world, fv_receiver_create(world, &def)));
    fv_geometry_release(def.geometry);
}

TEST(on_jagged_terrain_none_falls_through_and_all_come_to_rest) {
    static const struct { double highest, friction; } grounds[] = {{4, 0.1}, {1, 0.6}};
    for (int i = 0; i < 4; i++) {
        fv_world *world = new_world();
        add_terrain(world, grounds[i / 2].highest);
        fv_effect *effect = new_emitter(
            GRAVITY ", 'shape': {'type': 'sphere', 'position': [32, %g, 32]}, 'start': "
                    "{'lifetime': 99, 'speed': {'min': 0, 'max': 5}}, 'collision': {'receivers': "
                    "true, 'radius': %g, 'friction': %g, 'bounce': 0.4}",
            grounds[i / 2].highest + 2, radii[i % 2], grounds[i / 2].friction);
        fv_instance_emit(world, play(world, effect), NULL, 150);
        run(world, 10, 60);
        particles before = particles_of(world);
        run(world, 0.2, 60);
        particles all = particles_of(world);
        for (int n = 0; n < all.count; n++) {
            assert_true(all.at[n].position.y > 0);
            assert_near_vector(all.at[n].position, before.at[n].position, 1e-3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_particle_runs_along_a_gutter_however_sharp),
        ENTRY(what_is_carried_against_a_floor_still_slides_through_drag),
        ENTRY(a_planar_particle_bounces_off_the_outline_that_a_shape_has_in_its_plane),
        ENTRY(a_bounce_that_gains_speed_stays_finite_and_between_its_walls),
        ENTRY(none_gets_out_of_a_room_of_thin_walls),
        ENTRY(on_jagged_terrain_none_falls_through_and_all_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
