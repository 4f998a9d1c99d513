// Where along an arc, a line or a list each birth is.
#include "core/samples.h"

static particles after(double seconds, double fps, const char *members) {
    fv_world *world = world_playing(new_emitter("%s", members));
    run(world, seconds, fps);
    return particles_of(world);
}

static void assert_xs(particles all, const double *xs, int count) {
    assert_int_equal(all.count, count);
    for (int i = 0; i < count; i++) {
        assert_near(all.at[i].position.x, xs[i], 1e-5);
    }
}
#define ASSERT_XS(all, ...)                                                                        \
    assert_xs(all, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void assert_spokes(const fv_particle *particle, int count, double first, double apart) {
    for (int i = 0; i < count; i++) {
        double angle = (first + apart * i) * PI / 180;
        fv_vec3 p = particle[i].position;
        assert_near_vector(scaled(vec(p.x, 0, p.z), 1 / hypot(p.x, p.z)),
                           vec(cos(angle), 0, -sin(angle)), 1e-5);
    }
}

TEST(a_burst_is_even_spokes_on_every_round_shape) {
    static const char *const types[] = {"circle", "sphere", "hemisphere", "cone", "torus"};
    for (int n = 0; n < COUNT_OF(types); n++) {
        fv_world *world = world_playing(
            new_emitter("'spawn': {'bursts': [{'count': 300}, {'count': 5}]}, "
                        "'shape': {'type': '%s', 'sweep': 'even', 'sweep_offset': 0.25}",
                        types[n]));
        step(world, 0.01);
        particles all = particles_of(world);
        assert_int_equal(all.count, 305);
        assert_spokes(all.at, 300, 90, 1.2);
        assert_spokes(all.at + 300, 5, 90, 72);
    }
}

TEST(an_open_pass_has_births_at_both_ends) {
    particles arc = after(0.1, 10,
                          "'spawn': {'bursts': [{'count': 4}]}, 'max_particles': 9, "
                          "'shape': {'type': 'circle', 'arc': 90, 'sweep': 'even'}");
    assert_int_equal(arc.count, 4);
    assert_spokes(arc.at, 4, 0, 30);
    ASSERT_XS(after(0.1, 10,
                    "'spawn': {'bursts': [{'count': 3}]}, "
                    "'shape': {'type': 'line', 'length': 8, 'sweep': 'even', 'steps': 9}"),
              -4, 0, 4);
    ASSERT_XS(after(0.1, 10,
                    "'spawn': {'bursts': [{'count': 3}]}, 'planar': true, "
                    "'shape': {'type': 'cone', 'sweep': 'even'}"),
              -1, 0, 1);
}

TEST(an_emit_and_a_sub_emitter_are_bursts_too) {
    particles emitted = births("'shape': {'type': 'circle', 'surface': true, 'sweep': 'even'}");
    assert_spokes(emitted.at, SAMPLES, 0, 360.0 / SAMPLES);
    fv_world *world = world_playing(
        new_effect("'emitters': [{'spawn': {'bursts': [{'count': 2}]}, 'sub_emitters': "
                   "[{'on': 'birth', 'emitter': 'ring', 'count': 100}]}, "
                   "{'name': 'ring', 'shape': {'type': 'circle', 'sweep': 'even'}}]"));
    step(world, 0.01);
    particles all = particles_of(world);
    assert_int_equal(all.count, 202);
    assert_spokes(all.at + 2, 200, 0, 3.6);
}

#define FOUR_A_SECOND                                                                              \
    "'spawn': {'rate': 4}, 'duration': 0.7, 'delay': 0.1, 'start': {'lifetime': 9}, "              \
    "'shape': {'type': 'line', 'length': 4, "

TEST(loops_and_ping_pongs_follow_the_time_at_any_frame_rate) {
    static const double rates[] = {0.5, 7, 60, 144};
    for (int n = 0; n < COUNT_OF(rates); n++) {
        ASSERT_XS(after(2, rates[n], FOUR_A_SECOND "'sweep': 'loop'}"), -2, -1, 0, 1, -2, -1, 0, 1);
        ASSERT_XS(after(2, rates[n], FOUR_A_SECOND "'sweep': 'loop', 'sweep_speed': -0.5}"), 2, 1.5,
                  1, 0.5, 0, -0.5, -1, -1.5);
        ASSERT_XS(after(2, rates[n], FOUR_A_SECOND "'sweep': 'ping_pong'}"), -2, -1, 0, 1, 2, 1, 0,
                  -1);
        ASSERT_XS(after(2, rates[n], FOUR_A_SECOND "'sweep': 'loop', 'steps': 2}"), -2, -2, 2, 2,
                  -2, -2, 2, 2);
        ASSERT_XS(
            after(2, rates[n], FOUR_A_SECOND "'sweep': 'ping_pong', 'sweep_speed': 2, 'steps': 3}"),
            -2, 0, 2, 0, -2, 0, 2, 0);
    }
}

TEST(a_loop_keeps_its_precision_and_starts_again_with_its_instance) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter(FOUR_A_SECOND "'sweep': 'loop'}"));
    step(world, 1e6 + 0.2);
    particles all = particles_of(world);
    assert_near(all.at[all.count - 1].position.x, -2, 1e-5);
    assert_near(all.at[all.count - 2].position.x, 1, 1e-5);
    fv_instance_stop_and_clear(world, instance);
    fv_instance_play(world, instance);
    step(world, 0.5);
    ASSERT_XS(particles_of(world), -2, -1);
}

TEST(steps_are_evenly_spaced_and_equally_likely) {
    particles cross = births("'shape': {'type': 'circle', 'surface': true, 'steps': 4}");
    assert_all(cross, near(fabs(p.x) + fabs(p.z), 1));
    assert_share(cross, p.x > 0.5, 0.25, FAIR);
    particles line = births("'shape': {'type': 'line', 'length': 2, 'steps': 3}");
    assert_all(line, p.x == -1 || p.x == 0 || p.x == 1);
    assert_share(line, p.x == 1, 1.0 / 3, FAIR);
}

TEST(births_in_order_take_each_step_or_fill_the_gaps) {
    ASSERT_XS(after(1, 10,
                    "'spawn': {'rate': 5}, 'start': {'lifetime': 9}, 'shape': {'type': "
                    "'points', 'sweep': 'in_order', 'points': [[7, 0, 0], [8, 0, 0], [9, 0, 0]]}"),
              7, 8, 9, 7, 8);
    particles line = after(1, 10,
                           "'spawn': {'rate': 1000}, 'start': {'lifetime': 9}, "
                           "'shape': {'type': 'line', 'sweep': 'even'}");
    for (int tenth = 0; tenth < 10; tenth++) {
        assert_share(line, (int)((p.x + 0.5) * 10) == tenth, 0.1, 0.0025);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_burst_is_even_spokes_on_every_round_shape),
        ENTRY(an_open_pass_has_births_at_both_ends),
        ENTRY(an_emit_and_a_sub_emitter_are_bursts_too),
        ENTRY(loops_and_ping_pongs_follow_the_time_at_any_frame_rate),
        ENTRY(a_loop_keeps_its_precision_and_starts_again_with_its_instance),
        ENTRY(steps_are_evenly_spaced_and_equally_likely),
        ENTRY(births_in_order_take_each_step_or_fill_the_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
