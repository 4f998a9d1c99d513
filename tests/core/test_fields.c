// Fields: forces and colliders that one emitter lends to all the others.
#include "core/support.h"

#define FEELS "'field_response': 1"
#define GRAVITY "{'type': 'acceleration', 'vector': [0, -10, 0]}"

static const double rates[] = {10, 60, 240};

static fv_instance play_at(fv_world *world, fv_effect *effect, fv_transform transform) {
    fv_play_def def = fv_default_play_def();
    def.transform = transform;
    return play_with(world, effect, def);
}

static void add_mote(fv_world *world, const char *members, fv_vec3 at) {
    fv_effect *effect = new_emitter("'start': {'lifetime': 100}, %s", members);
    fv_instance_emit(world, play_at(world, effect, pose(at, vec(0, 0, 40), vec(3, 3, 3))), NULL, 1);
}

TEST(wind_acts_on_every_emitter_that_feels_it_until_it_is_stopped) {
    fv_world *world = new_world();
    add_mote(world, FEELS, vec(0, 0, 0));
    add_mote(world, "'field_response': 0.5", vec(0, 0, 0));
    add_mote(world, FEELS ", 'field_mask': 2", vec(0, 0, 0));
    add_mote(world, "'space': 'local'", vec(0, 0, 0));
    add_mote(world, "'collision': {'fields': true}", vec(0, 0, 0));
    fv_instance wind =
        play_at(world,
                new_emitter("'field': true, 'forces': [{'type': 'drag', 'wind': [2, 0, 0], "
                            "'rate': {'value': 1, 'times': 'p'}}]"),
                pose(vec(9, 9, 9), vec(0, 0, 0), vec(2, 2, 2)));
    fv_instance_set_parameter(world, wind, "p", 3);
    run(world, 1, 60);
    fv_instance_stop(world, wind);
    run(world, 1, 60);
    particles all = particles_of(world);
    assert_near_vector(all.at[0].velocity, vec(4 * (1 - exp(-3)), 0, 0), 1e-4);
    assert_near_vector(all.at[1].velocity, vec(4 * (1 - exp(-1.5)), 0, 0), 1e-4);
    for (int i = 2; i < 5; i++) {
        assert_near_vector(all.at[i].velocity, vec(0, 0, 0), 0);
    }
}

TEST(a_blast_gives_the_same_kick_at_any_frame_rate_and_spares_what_is_out_of_reach) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        add_mote(world, FEELS ", 'space': 'root'", vec(1e6, 2, 0));
        add_mote(world, FEELS ", 'space': 'root'", vec(1e6, 0, 9));
        fv_play_def def = fv_default_play_def();
        def.transform = fv_transform_at(1e6, 0, 0);
        fv_play(world,
                new_emitter("'field': true, 'loop': false, 'delay': 0.013, 'duration': 0.02, "
                            "'forces': [{'type': 'radial', "
                            "'strength': {'curve': [[0, 200], [1, 0]]}, 'zone': {'type': 'sphere', "
                            "'radius': 5}}]"),
                &def);
        run(world, 0.5, rates[i]);
        assert_near_vector(particles_of(world).at[0].velocity, vec(0, 2, 0), 1e-3);
        assert_near_vector(particles_of(world).at[1].velocity, vec(0, 0, 0), 0);
        assert_int_equal(fv_world_get_stats(world).instances, 2);
    }
}

TEST(a_field_acts_once_on_its_own_particles) {
    fv_world *world = new_world();
    fv_instance_emit(
        world, play(world, new_emitter(FEELS ", 'field': true, 'forces': [" GRAVITY "]")), NULL, 1);
    run(world, 0.5, 60);
    assert_near(particles_of(world).at[0].velocity.y, -5, 1e-4);
}

// Fields that push along +x at 10 within a unit of x = 10, 20, 30 and so on.
static void add_row_of_fields(fv_world *world, int count) {
    fv_effect *effect = new_emitter(
        "'field': true, 'forces': [{'type': 'acceleration', 'vector': [10, 0, 0], 'zone': {'type': "
        "'sphere'}}], 'collision': {'boxes': [{'center': [0, 0, 5], 'size': [1, 0, 1]}]}");
    for (int i = 1; i <= count; i++) {
        play_at(world, effect, fv_transform_at(10 * i, 0, 0));
    }
}

TEST(among_hundreds_of_fields_particles_feel_those_where_they_are) {
    fv_world *world = new_world();
    add_row_of_fields(world, 300);
    fv_transform last = fv_transform_at(3000, 0, 0);
    play_at(world,
            new_effect("'emitters': [{" FEELS
                       ", 'spawn': {'bursts': [{'count': 1}]}, 'sub_emitters': "
                       "[{'on': 'birth', 'emitter': 'child'}]}, {'name': 'child', " FEELS "}]"),
            last);
    play_at(world,
            new_emitter("'spawn': {'bursts': [{'count': 1}]}, 'shape': {'position': [0, 1, 5]},"
                        "'start': {'speed': -20}, 'collision': {'fields': true, 'bounce': 1}"),
            last);
    run(world, 0.25, 60);
    particles all = particles_of(world);
    assert_near_vector(all.at[0].velocity, vec(2.5, 0, 0), 1e-4);
    assert_near_vector(all.at[1].velocity, vec(2.5, 0, 0), 1e-4);
    assert_near_vector(all.at[2].position, vec(3000, 4, 5), 1e-3);
}

TEST(each_particle_feels_just_the_random_zones_that_it_is_in) {
    enum {
        ZONES = 200,
        MOTES = 300
    };
    dice d = {5};
    fv_world *world = new_world();
    fv_effect *field = new_emitter("'field': true, 'forces': [{'type': 'acceleration', 'vector': "
                                   "[0, 0.001, 0], 'zone': {'type': 'sphere'}}]");
    fv_vec3 centers[ZONES];
    double radii[ZONES];
    for (int i = 0; i < ZONES; i++) {
        centers[i] = roll_vector(&d, -20, 20);
        radii[i] = roll(&d, 0.5, 12);
        play_at(world, field, pose(centers[i], vec(0, 0, 0), scaled(vec(1, 1, 1), radii[i])));
    }
    fv_effect *mote = new_emitter(FEELS ", 'spawn': {'bursts': [{'count': 1}]}");
    for (int i = 0; i < MOTES; i++) {
        play_at(world, mote, pose(roll_vector(&d, -30, 30), vec(0, 0, 0), vec(1, 1, 1)));
    }
    run(world, 0.02, 100);
    particles all = particles_of(world);
    assert_int_equal(all.count, MOTES);
    for (const fv_particle *p = all.at; p < all.at + all.count; p++) {
        double push = 0;
        for (int i = 0; i < ZONES; i++) {
            push += length_of(fv_subtract(p->position, centers[i])) < radii[i] ? radii[i] : 0;
        }
        assert_near(p->velocity.y / (0.001 * 0.02), push, 0.01);
    }
}

TEST(a_lone_particle_meets_a_far_field_within_one_step) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        play_at(world,
                new_emitter("'field': true, 'forces': [{'type': 'acceleration', 'vector': [10, 0, "
                            "0], 'zone': {'type': 'box', 'size': [9, 5, 9]}}]"),
                fv_transform_at(0, 7.5, 0));
        fv_instance_emit(world, play(world, new_emitter(FEELS ", 'start': {'speed': 100}")), NULL,
                         1);
        run(world, 0.1, rates[i]);
        assert_near(particles_of(world).at[0].velocity.x, 0.5, 1e-4);
    }
}

TEST(a_prewarm_feels_the_wind_and_not_a_passing_blast) {
    fv_world *world = new_world();
    play(world, new_emitter("'field': true, 'forces': [" GRAVITY "]"));
    play(world, new_emitter("'field': true, 'loop': false, 'duration': 0.1, 'forces': [{'type': "
                            "'acceleration', 'vector': [10, 0, 0]}]"));
    play(world, new_emitter(FEELS ", 'prewarm': 0.5, 'spawn': {'bursts': [{'count': 1}]}"));
    run(world, 0.2, 60);
    assert_near_vector(particles_of(world).at[0].velocity, vec(1, -7, 0), 1e-4);
}

TEST(a_field_waits_for_its_own_random_delay) {
    fv_world *world = new_world();
    fv_instance_emit(world, play(world, new_emitter(FEELS ", 'start': {'lifetime': 9}")), NULL, 1);
    play(world, new_emitter("'field': true, 'random_delay': 2, 'spawn': {'rate': 0.01}, 'start': "
                            "{'lifetime': 9}, 'forces': [" GRAVITY "]"));
    run(world, 2, 60);
    particles all = particles_of(world);
    assert_true(all.at[1].age < 1.9);
    assert_near(all.at[0].velocity.y, -10 * all.at[1].age, 1e-3);
}

TEST(a_planar_particle_stays_in_its_plane_whatever_acts_on_it) {
    fv_world *world = new_world();
    play(world, new_emitter("'field': true, 'forces': [{'type': 'orbit', 'speed': 150, 'axis': "
                            "[0, 4, 3]}, {'type': 'limit', 'max_speed': 0, 'axis': [1, 1, 1]}]"));
    fv_instance instance = play(world, new_emitter(FEELS ", 'name': 'e', 'planar': true, 'start': "
                                                         "{'lifetime': 9, 'speed': 1}"));
    fv_emit_def def = {.count = 1,
                       .positions = &(fv_vec3){2, 0, 0},
                       .directions = &(fv_vec3){1, 0, 1},
                       .velocities = &(fv_vec3){0, 1, 5}};
    assert_true(fv_instance_emit_at(world, instance, "e", &def, NULL));
    assert_near_vector(particles_of(world).at[0].velocity, vec(1, 1, 0), 1e-6);
    run(world, 1, 60);
    // The limit stops it at once, and three fifths of the orbit is about z.
    assert_near_vector(particles_of(world).at[0].position, vec(0, 2, 0), 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(wind_acts_on_every_emitter_that_feels_it_until_it_is_stopped),
        ENTRY(a_blast_gives_the_same_kick_at_any_frame_rate_and_spares_what_is_out_of_reach),
        ENTRY(a_field_acts_once_on_its_own_particles),
        ENTRY(among_hundreds_of_fields_particles_feel_those_where_they_are),
        ENTRY(each_particle_feels_just_the_random_zones_that_it_is_in),
        ENTRY(a_lone_particle_meets_a_far_field_within_one_step),
        ENTRY(a_prewarm_feels_the_wind_and_not_a_passing_blast),
        ENTRY(a_field_waits_for_its_own_random_delay),
        ENTRY(a_planar_particle_stays_in_its_plane_whatever_acts_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
