// Particles against receivers and colliders that move.
#include "decals/support.h"

static const double rates[] = {10, 60, 500};

typedef enum platform_kind {
    ON_A_NODE,
    BY_ITS_MATRIX,
    A_FIELDS_BOX,
    KIND_COUNT
} platform_kind;

// A square from -1 to 1 in its xy plane, which stops what comes from +z.
typedef struct platform {
    fv_world *world;
    platform_kind kind;
    fv_node node;
    fv_receiver receiver;
} platform;

static platform new_platform(platform_kind kind) {
    platform p = {.world = new_world(), .kind = kind};
    p.node = node_at(p.world, 0, 0, 0);
    if (kind == A_FIELDS_BOX) {
        fv_play_def def = fv_default_play_def();
        def.parent = p.node;
        play_with(p.world,
                  new_emitter("'field': true, 'collision': {'boxes': [{'size': [2, 2, 0]}]}"), def);
    } else {
        p.receiver = add_sheet_on(p.world, (sheet){.cells = 4}, p.node);
    }
    step(p.world, 0);
    return p;
}

// Moves it at these speeds for a second.
static void drive(const platform *p, fv_vec3 velocity, double degrees, double fps) {
    for (int i = 1; i <= fps; i++) {
        fv_transform place =
            pose(scaled(velocity, i / fps), vec(0, 0, degrees * i / fps), vec(1, 1, 1));
        fv_matrix matrix = fv_matrix_from_transform(place);
        assert_true(p->kind == BY_ITS_MATRIX
                        ? fv_receiver_set_matrix(p->world, p->receiver, 0, &matrix)
                        : fv_node_set_transform(p->world, p->node, place));
        step(p->world, 1 / fps);
    }
}

static void drop(fv_world *world, fv_node parent, fv_vec3 position, double gravity,
                 const char *collision) {
    fv_play_def def = fv_default_play_def();
    def.parent = parent;
    fv_effect *effect = new_emitter("'name': 'e', 'start': {'lifetime': 99}, 'forces': [{'type': "
                                    "'acceleration', 'vector': [0, 0, %g]}],"
                                    "'collision': {'receivers': true, 'fields': true, %s}",
                                    -gravity, collision);
    assert_true(fv_instance_emit_at(world, play_with(world, effect, def), "e",
                                    &(fv_emit_def){.count = 1, .positions = &position}, NULL));
}

static fv_particle first_of(const fv_world *world) {
    return particles_of(world).at[0];
}

TEST(debris_rides_a_rising_lift) {
    for (int i = 0; i < KIND_COUNT * COUNT_OF(rates); i++) {
        platform lift = new_platform((platform_kind)(i % KIND_COUNT));
        drop(lift.world, (fv_node){0}, vec(0.3, 0.2, 0.1), 10, "'bounce': 0, 'radius': 0.05");
        run(lift.world, 0.5, 60);
        drive(&lift, vec(0, 0, 8), 0, rates[i / KIND_COUNT]);
        assert_near_vector(first_of(lift.world).position, vec(0.3, 0.2, 8.05), 3e-3);
        assert_near_vector(first_of(lift.world).velocity, vec(0, 0, 8), 1e-2);
    }
}

TEST(a_bat_sends_a_still_particle_off_at_its_speed_and_the_bounce) {
    for (int i = 0; i < KIND_COUNT * COUNT_OF(rates); i++) {
        platform bat = new_platform((platform_kind)(i % KIND_COUNT));
        drop(bat.world, (fv_node){0}, vec(0.3, 0.2, 4.5), 0, "'bounce': 0.5");
        drive(&bat, vec(0, 0, 20), 0, rates[i / KIND_COUNT]);
        // It is struck after 0.225 s.
        assert_near_vector(first_of(bat.world).velocity, vec(0, 0, 30), 1e-2);
        assert_near_vector(first_of(bat.world).position, vec(0.3, 0.2, 4.5 + 30 * 0.775), 1e-2);
    }
}

TEST(friction_carries_debris_along_and_around) {
    for (int i = 0; i < KIND_COUNT; i++) {
        platform belt = new_platform((platform_kind)i);
        drop(belt.world, (fv_node){0}, vec(0, 0, 0.01), 10, "'bounce': 0, 'friction': 0.5");
        run(belt.world, 0.5, 60);
        drive(&belt, vec(2, 0, 0), 0, 60);
        // It slips for 0.4 s, and so falls 0.4 behind.
        assert_near_vector(first_of(belt.world).position, vec(1.6, 0, 0), 1e-2);

        platform table = new_platform((platform_kind)i);
        drop(table.world, (fv_node){0}, vec(0.5, 0, 0.01), 10, "'bounce': 0, 'friction': 50");
        run(table.world, 0.5, 60);
        drive(&table, vec(0, 0, 0), 90, 60);
        // Friction takes a whole step to turn it, so it creeps out by speed^2 / radius * dt / 2.
        assert_near_vector(first_of(table.world).position, vec(0, 0.5 + PI * PI / 8 / 120, 0),
                           1e-2);
    }
}

TEST(what_moves_with_its_floor_feels_no_motion) {
    for (int kind = ON_A_NODE; kind < KIND_COUNT; kind += A_FIELDS_BOX) {
        platform ship = new_platform((platform_kind)kind);
        drop(ship.world, ship.node, vec(0.5, 0, 0.01), 10, "'bounce': 0");
        run(ship.world, 0.5, 60);
        drive(&ship, vec(300, 0, 50), 90, 60);
        assert_near_vector(first_of(ship.world).position, vec(300, 0.5, 50), 3e-3);
    }
}

TEST(a_frame_that_sinks_leaves_its_particles_on_the_floor) {
    for (int kind = ON_A_NODE; kind < KIND_COUNT; kind += A_FIELDS_BOX) {
        platform floor = new_platform((platform_kind)kind);
        platform frame = {floor.world, ON_A_NODE, node_at(floor.world, 0, 0, 0), {0}};
        drop(floor.world, frame.node, vec(0.5, 0, 1), 0, "'bounce': 0");
        step(floor.world, 0);
        drive(&frame, vec(0, 0, -30), 0, 60);
        assert_near_vector(first_of(floor.world).position, vec(0.5, 0, 0), 3e-3);
    }
}

TEST(a_teleport_strikes_nothing) {
    for (int kind = ON_A_NODE; kind < KIND_COUNT; kind += A_FIELDS_BOX) {
        platform p = new_platform((platform_kind)kind);
        drop(p.world, (fv_node){0}, vec(0, 0, 1), 0, "'bounce': 1");
        step(p.world, 0.1);
        fv_node_teleport(p.world, p.node, fv_transform_at(0, 0, 5));
        step(p.world, 0.1);
        assert_near_vector(first_of(p.world).position, vec(0, 0, 1), 0);
    }
}

static void keep_decal(void *user, fv_decal decal) {
    *(fv_decal *)user = decal;
}

TEST(a_splat_is_where_a_fast_receiver_was_hit) {
    platform p = new_platform(ON_A_NODE);
    play(p.world,
         new_effect("'decals': {'splat': {'size': 0.1}}, 'emitters': [{'loop': false, 'spawn': "
                    "{'bursts': [{'count': 1}]}, 'shape': {'position': [5, 0, 4.5]}, 'collision': "
                    "{'receivers': true, 'life_loss': 1, 'decal': 'splat'}}]"));
    drive(&p, vec(20, 0, 20), 0, 10);
    assert_int_equal(stats_of(p.world).decals, 1);
    fv_decal splat;
    fv_world_visit_decals(p.world, keep_decal, &splat);
    fv_bounds bounds = posed_bounds(p.world, splat);
    assert_near_vector(scaled(fv_add(bounds.min, bounds.max), 0.5), vec(20.5, 0, 20), 1e-2);
}

// Six sheets that face inward, and overlap a little at the edges.
static void build_crate(fv_world *world, fv_node crate) {
    const fv_vec3 sides[][2] = {{{0, 0, -0.9}, {0, 0, 0}},   {{0, 0, 0.9}, {180, 0, 0}},
                                {{0, -0.9, 0}, {-90, 0, 0}}, {{0, 0.9, 0}, {90, 0, 0}},
                                {{-0.9, 0, 0}, {0, 90, 0}},  {{0.9, 0, 0}, {0, -90, 0}}};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        add_sheet_on(world, (sheet){.cells = 3},
                     fv_node_create(world, crate, pose(sides[i][0], sides[i][1], vec(1, 1, 1))));
    }
}

TEST(nothing_escapes_from_a_box_that_is_shaken_and_tumbled) {
    for (uint32_t seed = 1; seed <= 24; seed++) {
        dice d = {seed};
        fv_world *world = new_world();
        fv_node crate = node_at(world, 0, 0, 0);
        build_crate(world, crate);
        play(world,
             new_emitter(
                 "'loop': false, 'spawn': {'bursts': [{'count': 100}]}, 'shape': {'type': 'box'},"
                 "'start': {'lifetime': 99, 'speed': 2}, 'forces': [{'type': 'acceleration', "
                 "'vector': "
                 "[0, -10, 0]}], 'collision': {'receivers': true, 'bounce': %g, 'friction': %g, "
                 "'radius': %g}",
                 roll(&d, 0, 0.6), roll(&d, 0, 1), 0.04 * roll_below(&d, 2)));
        step(world, 0);
        fv_vec3 sway = roll_vector(&d, -1, 1);
        fv_vec3 spin = roll_vector(&d, -120, 120);
        double fps = roll(&d, 25, 120);
        fv_transform place = {0};
        for (int frame = 1; frame < 2 * fps; frame++) {
            place =
                pose(scaled(sway, sin(6 * frame / fps)), scaled(spin, frame / fps), vec(1, 1, 1));
            fv_node_set_transform(world, crate, place);
            step(world, 1 / fps);
        }
        fv_matrix axes = fv_matrix_from_transform(place);
        particles all = particles_of(world);
        int escaped = 0;
        for (int i = 0; i < all.count; i++) {
            fv_vec3 at = fv_subtract(all.at[i].position, axes.position);
            escaped += fmax(fabs(fv_dot(at, axes.x)),
                            fmax(fabs(fv_dot(at, axes.y)), fabs(fv_dot(at, axes.z)))) > 0.9;
        }
        assert_int_equal(all.count, 100);
        assert_int_equal(escaped, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(debris_rides_a_rising_lift),
        ENTRY(a_bat_sends_a_still_particle_off_at_its_speed_and_the_bounce),
        ENTRY(friction_carries_debris_along_and_around),
        ENTRY(what_moves_with_its_floor_feels_no_motion),
        ENTRY(a_frame_that_sinks_leaves_its_particles_on_the_floor),
        ENTRY(a_teleport_strikes_nothing),
        ENTRY(a_splat_is_where_a_fast_receiver_was_hit),
        ENTRY(nothing_escapes_from_a_box_that_is_shaken_and_tumbled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
