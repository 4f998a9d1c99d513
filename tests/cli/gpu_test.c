// --gpu, on Mesa's software driver.
#include "run.h"

#include <stdlib.h>

static void put_sparks(void) {
    put_scene("\"instances\": [{\"name\": \"i\", \"effect\": {\"favilla\": 1, \"emitters\": ["
              "{\"name\": \"sparks\", \"spawn\": {\"rate\": 100}, \"start\": {\"speed\": 2, "
              "\"lifetime\": 0.3}},"
              "{\"name\": \"glow\", \"spawn\": {\"rate\": 10}, \"light\": {}}]}}]");
}

static void sim_shows_the_cpus_particles(void **state) {
    (void)state;
    put_sparks();
    const fv_tree *cpu = sim("--time 0.505 --fps 200");
    double born = at(cpu, "born")->number;
    double alive = at(cpu, "alive")->number;
    double id = at(cpu, "particles.3.id")->number;
    double height = at(cpu, "particles.3.position.1")->number;

    const outcome *result = run("sim scene.json --time 0.505 --fps 200 --gpu");
    assert_int_equal(result->status, 0);
    assert_contains(result->err, "i/glow runs on the CPU: the game reads its lights");
    assert_value(result->json, "gpu_emitters", 1);
    assert_value(result->json, "born", born);
    assert_value(result->json, "alive", alive);
    assert_value(result->json, "particles.3.id", id);
    assert_value(result->json, "particles.3.position.1", height);
}

static void bench_names_the_renderer_and_times_a_copy(void **state) {
    (void)state;
    put_sparks();
    const outcome *result = run("bench scene.json --gpu --json --instances 20");
    assert_int_equal(result->status, 0);
    assert_true(at(result->json, "renderer")->string[0] != '\0');
    assert_in_range(at(result->json, "live_on_gpu")->number, 20 * 29, 20 * 30);
    assert_value(result->json, "dispatches", 5);
    assert_true(at(result->json, "step_ms")->number > 0 && at(result->json, "copy_ms")->number > 0);
}

static void a_device_can_be_chosen(void **state) {
    (void)state;
    put_sparks();
    setenv("FAVILLA_EGL_DEVICE", "0", 1);
    assert_contains(run("render scene.json --gpu --time 0.2 --size 32x32 -o a.png")->out,
                    "22 particles");
    setenv("FAVILLA_EGL_DEVICE", "99", 1);
    assert_refused("sim scene.json --time 0 --gpu", 1, "FAVILLA_EGL_DEVICE");
    unsetenv("FAVILLA_EGL_DEVICE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(sim_shows_the_cpus_particles),
        scratch_test(bench_names_the_renderer_and_times_a_copy),
        scratch_test(a_device_can_be_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
