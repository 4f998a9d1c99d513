// Puts a compute shader together from the shared kernels, the emitter, and the files in compute/
// that it needs.
#include "shading/compute_text.h"

#include <favilla/geometry.h>

#include "begin.glsl.h"
#include "buffers.glsl.h"
#include "children.glsl.h"
#include "collide.glsl.h"
#include "collision.h.h"
#include "draw.glsl.h"
#include "fields.h.h"
#include "flipbook.h.h"
#include "forces.glsl.h"
#include "forces.h.h"
#include "ground.glsl.h"
#include "job.glsl.h"
#include "keys.glsl.h"
#include "life.h.h"
#include "list.glsl.h"
#include "look.glsl.h"
#include "merge.glsl.h"
#include "noise.h.h"
#include "particle.glsl.h"
#include "primitives.glsl.h"
#include "random.h.h"
#include "real.h.h"
#include "rebound.h.h"
#include "records.h.h"
#include "rotation.h.h"
#include "shape.glsl.h"
#include "shapes.h.h"
#include "spawn.glsl.h"
#include "spline.h.h"
#include "start.glsl.h"
#include "step.glsl.h"
#include "substeps.glsl.h"
#include "sums.glsl.h"
#include "tables.glsl.h"
#include "tally.glsl.h"
#include "units.h.h"
#include "vector.h.h"

#define OPENGL_MACROS                                                                              \
    "#define FV_BUFFER(n) layout(std430, binding = n)\n"                                           \
    "#define FV_SAMPLER(n) layout(binding = n) uniform highp sampler2D\n"                          \
    "layout(location = 0) uniform int pass;\n"

static const char *const preambles[] = {
    [FV_GLSL_330] = "#version 430 core\n" OPENGL_MACROS,
    [FV_GLSL_300_ES] =
        "#version 310 es\nprecision highp float;\nprecision highp int;\n" OPENGL_MACROS,
    [FV_GLSL_450_VULKAN] = "#version 450\n"
                           "#define FV_BUFFER(n) layout(std430, set = 0, binding = n)\n"
                           "#define FV_SAMPLER(n) layout(set = 0, binding = n) uniform sampler2D\n"
                           "layout(push_constant) uniform fv_push { int pass; };\n",
};

// clang-format off
#define NAMED(constant) {#constant, constant}

static const struct {
    const char *name;
    int value;
} enumerators[] = {
    NAMED(FV_START_LIFETIME), NAMED(FV_START_SIZE), NAMED(FV_START_ROTATION), NAMED(FV_START_SPIN),
    NAMED(FV_START_TUMBLE), NAMED(FV_START_AXES), NAMED(FV_START_SCALE), NAMED(FV_START_RGBA),
    NAMED(FV_START_TURN), NAMED(FV_START_CARRIED), NAMED(FV_START_SPUN), NAMED(FV_START_TRAVEL),
    NAMED(FV_SHAPE_POINT), NAMED(FV_SHAPE_LINE), NAMED(FV_SHAPE_CIRCLE), NAMED(FV_SHAPE_BOX),
    NAMED(FV_SHAPE_SPHERE), NAMED(FV_SHAPE_CONE), NAMED(FV_SHAPE_TORUS), NAMED(FV_SHAPE_POINTS),
    NAMED(FV_SWEEP_RANDOM), NAMED(FV_SWEEP_LOOP), NAMED(FV_SWEEP_PING_PONG), NAMED(FV_SWEEP_EVEN),
    NAMED(FV_POINT_POSITION), NAMED(FV_POINT_NORMAL), NAMED(FV_POINT_COLOR),
    NAMED(FV_FORCE_DRAG), NAMED(FV_FORCE_RADIAL), NAMED(FV_FORCE_TANGENTIAL), NAMED(FV_FORCE_ORBIT),
    NAMED(FV_FORCE_THRUST), NAMED(FV_FORCE_TURBULENCE), NAMED(FV_FORCE_VECTOR_FIELD),
    NAMED(FV_FORCE_FOLLOW), NAMED(FV_FORCE_QUADRATIC_DRAG), NAMED(FV_FORCE_FRICTION),
    NAMED(FV_FORCE_LIMIT),
    NAMED(FV_COLLIDER_PLANE), NAMED(FV_COLLIDER_CAPSULE), NAMED(FV_COLLIDER_BOX),
    NAMED(FV_DIAGONAL_MAIN), NAMED(FV_DIAGONAL_ALTERNATING),
    NAMED(FV_ON_BIRTH), NAMED(FV_ON_DEATH), NAMED(FV_ON_COLLISION), NAMED(FV_ON_PATH),
    NAMED(FV_CHILD_AIM_NONE), NAMED(FV_CHILD_AIM_NORMAL),
    NAMED(FV_RENDER_BILLBOARD), NAMED(FV_RENDER_HORIZONTAL), NAMED(FV_RENDER_VERTICAL),
    NAMED(FV_STREAM_SPRITE), NAMED(FV_STREAM_VELOCITY), NAMED(FV_STREAM_ID),
    NAMED(FV_STREAM_ORIENTATION), NAMED(FV_STREAM_FRAME), NAMED(FV_STREAM_EDGES),
    NAMED(FV_STREAM_DATA),
};
// clang-format on

static void put_if(fv_compute_text *out, bool is_needed, const char *text) {
    if (is_needed) {
        fv_text_put(out, text);
    }
}

static void put_particle(fv_compute_text *out, const fv_compute_program *program) {
    for (int i = 0; i < FV_COUNT_OF(enumerators); i++) {
        fv_text_print(out, "#define %s %d\n", enumerators[i].name, enumerators[i].value);
    }
    fv_text_put(out, FV_GLSL_DEFINE(FV_NO_VALUE) FV_GLSL_DEFINE(FV_MAX_COORDINATE));
    fv_text_put(out, FV_GLSL_DEFINE(FV_TICKS_PER_SECOND));
    fv_text_print(out, "#define STREAMS %u\n", program->streams);
    fv_text_switch(out, "IS_FULL", program->kernel == FV_KERNEL_FULL_STEP);
    fv_text_emitter_switches(out, program->emitter, program->kernel);
    const char *const first[] = {primitives_glsl, tables_glsl, units_h, real_h, random_h, spline_h};
    for (int i = 0; i < FV_COUNT_OF(first); i++) {
        fv_text_put(out, first[i]);
    }
    // Its structs, which come before its functions, give way to those of tables.glsl.
    fv_text_put(out, strstr(vector_h, "FV_KERNEL"));
    fv_text_put(out, life_h);
    fv_text_put(out, rotation_h);
    fv_text_put(out, particle_glsl);
    fv_text_emitter_values(out, program->emitter, program->kernel);
    fv_text_put(out, start_glsl);
}

static void put_step(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_collision_op *collision = &emitter->collision;
    bool varies = fv_may_vary(emitter);
    fv_text_put(out, forces_h);
    fv_text_put(out, shapes_h);
    put_if(out, varies, fields_h);
    put_if(out, (fv_force_types_of(emitter) >> FV_FORCE_TURBULENCE) & 1U, noise_h);
    put_if(out, collision->is_used, collision_h);
    put_if(out, collision->is_used, rebound_h);

    fv_text_put(out, job_glsl);
    fv_text_put(out, shape_glsl);
    fv_text_put(out, spawn_glsl);
    put_if(out, emitter->reports_look, look_glsl);
    put_if(out, emitter->child_count > 0, children_glsl);
    put_if(out, varies, forces_glsl);
    put_if(out, collision->def->receivers || collision->def->depth, ground_glsl);
    put_if(out, collision->is_used, collide_glsl);
    put_if(out, varies, substeps_glsl);
    fv_text_put(out, step_glsl);
}

static void put_kernel(fv_compute_text *out, const fv_compute_program *program) {
    static const char *const shared_kernels[FV_KERNEL_COUNT] = {
        [FV_KERNEL_BEGIN] = begin_glsl, [FV_KERNEL_LIST] = list_glsl,
        [FV_KERNEL_MERGE] = merge_glsl, [FV_KERNEL_TALLY] = tally_glsl,
        [FV_KERNEL_KEYS] = keys_glsl,
    };
    fv_kernel kernel = program->kernel;
    if (fv_is_shared_kernel(kernel)) {
        put_if(out, kernel == FV_KERNEL_LIST || kernel == FV_KERNEL_TALLY, sums_glsl);
        fv_text_put(out, shared_kernels[kernel]);
        return;
    }
    put_particle(out, program);
    if (kernel != FV_KERNEL_DRAW) {
        put_step(out, program->emitter);
        return;
    }
    put_if(out, (program->streams >> FV_STREAM_FRAME) & 1U, flipbook_h);
    fv_text_put(out, look_glsl);
    fv_text_put(out, draw_glsl);
}

size_t fv_compute_source(const fv_compute_program *program, fv_glsl_dialect dialect, char *text,
                         size_t capacity) {
    fv_words counter = {0};
    fv_compute_text out = {.text = fv_begin_clipped(text, capacity), .constants = &counter};
    if ((unsigned)dialect <= FV_GLSL_450_VULKAN && (unsigned)program->kernel < FV_KERNEL_COUNT &&
        (program->emitter || fv_is_shared_kernel(program->kernel))) {
        fv_text_put(&out, preambles[dialect]);
        fv_text_switch(&out, "DRAWS", program->kernel == FV_KERNEL_DRAW);
        fv_text_put(&out, records_h);
        fv_text_put(&out, buffers_glsl);
        put_kernel(&out, program);
    }
    return fv_end_clipped(&out.text);
}

fv_compute_program fv_compute_program_for(fv_kernel kernel, const fv_material *material) {
    if (fv_is_shared_kernel(kernel) || !material || !material->compiled) {
        return fv_shared_program(kernel);
    }
    if (kernel == FV_KERNEL_DRAW) {
        unsigned streams = material->streams & ~(1U << FV_STREAM_WRITTEN | 1U << FV_STREAM_EDGES);
        return fv_with_streams(fv_describe_emitter(material->compiled, kernel, NULL), streams);
    }
    fv_compute_program step = fv_describe_emitter(material->compiled, FV_KERNEL_STEP, NULL);
    return kernel == FV_KERNEL_FULL_STEP ? fv_full_step(step) : step;
}
