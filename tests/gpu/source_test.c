// The text of the compute shaders, as the reference compiler sees it.
#include "common/scratch.h"
#include "core/support.h"
#include "gpu/busy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static char text[1 << 18];

static void save_source(const char *name, fv_compute_program program, fv_glsl_dialect dialect) {
    assert_in_range(fv_compute_source(&program, dialect, text, sizeof text), 1, sizeof text - 1);
    put_file(name, text);
}

static fv_effect *new_random_effect(uint64_t seed) {
    dice d = {seed};
    fv_error error;
    return own_effect(roll_effect(&d, ANY_EFFECT, NULL, &error), &error);
}

static void assert_compiles_to_spirv(fv_kernel kernel, const fv_material *material) {
    save_source("s.comp", fv_compute_program_for(kernel, material), FV_GLSL_450_VULKAN);
    assert_int_equal(system(GLSLANG " --quiet -V s.comp"), 0); // NOLINT(cert-env33-c): a constant
}

static void every_kernel_compiles_to_spirv(void **state) {
    fv_effect *effect = new_effect(BUSY_EMITTERS);
    for (fv_kernel kernel = 0; kernel < FV_KERNEL_COUNT; kernel++) {
        assert_compiles_to_spirv(kernel, fv_effect_material(effect, 0));
    }
    assert_compiles_to_spirv(FV_KERNEL_FULL_STEP, fv_effect_material(effect, 1));
    for (uint64_t seed = 0; seed < 4; seed++) {
        const fv_material *material = fv_effect_material(new_random_effect(seed), 0);
        assert_compiles_to_spirv(FV_KERNEL_STEP, material);
        assert_compiles_to_spirv(FV_KERNEL_DRAW, material);
    }
    clean_up(state);
}

static void save_programs(const fv_effect *effect) {
    const fv_gpu_def eager = {.max_buffer_size = 1 << 20};
    for (int i = 0; i < fv_effect_material_count(effect); i++) {
        bool is_on_gpu = fv_effect_cpu_reason(effect, i, &eager) == FV_CPU_REASON_NONE;
        for (fv_kernel kernel = 0; is_on_gpu && kernel < FV_KERNEL_COUNT; kernel++) {
            fv_compute_program program =
                fv_compute_program_for(kernel, fv_effect_material(effect, i));
            char name[32];
            snprintf(name, sizeof name, "%" PRIx64 ".comp", program.key);
            save_source(name, program, FV_GLSL_300_ES);
        }
    }
}

// It is the strictest dialect: no number converts unasked, and no macro may be tested undefined.
static void random_effects_compile_for_opengl_es(void **state) {
    save_programs(new_effect(BUSY_EMITTERS));
    for (uint64_t seed = 0; seed < 16; seed++) {
        save_programs(new_random_effect(seed));
    }
    // NOLINTNEXTLINE(cert-env33-c): a constant
    if (system(GLSLANG " *.comp >log") != 0) {
        fail_msg("%s", get_file("log"));
    }
    clean_up(state);
}

TEST(a_program_holds_only_what_its_emitter_uses) {
    fv_effect *effect = new_emitter("'start': {'speed': 2}");
    fv_compute_program plain =
        fv_compute_program_for(FV_KERNEL_STEP, fv_effect_material(effect, 0));
    fv_compute_source(&plain, FV_GLSL_300_ES, text, sizeof text);
    assert_true(!strstr(text, "v_curl_noise") && !strstr(text, "v_sweep_plane"));
    set_json(effect, "emitters[0].start.speed", "3");
    assert_true(fv_compute_program_for(FV_KERNEL_STEP, fv_effect_material(effect, 0)).key ==
                plain.key);
    set_json(effect, "emitters[0].forces", "[{'type': 'turbulence'}]");
    fv_compute_program swirling =
        fv_compute_program_for(FV_KERNEL_STEP, fv_effect_material(effect, 0));
    fv_compute_source(&swirling, FV_GLSL_300_ES, text, sizeof text);
    assert_true(swirling.key != plain.key && strstr(text, "v_curl_noise"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_kernel_compiles_to_spirv),
        scratch_test(random_effects_compile_for_opengl_es),
        ENTRY(a_program_holds_only_what_its_emitter_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
