// Compute programs, each compiled once.
#include "renderer.h"

#define LOG_BYTES 400

void fv_gl_compute_init(fv_gl_compute *compute, const fv_allocator *allocator) {
    *compute = (fv_gl_compute){.programs = {allocator, sizeof(fv_gl_cached_program), {0}}};
}

void fv_gl_compute_free(fv_gl_compute *compute) {
    const GLuint buffers[] = {compute->words.id, compute->state.id, compute->next.id,
                              compute->scratch.id, compute->streams.id};
    glDeleteBuffers(sizeof buffers / sizeof buffers[0], buffers);
    fv_gl_free_programs(&compute->programs);
    fv_compute_list_destroy(compute->list);
}

static void compile(fv_gl_cached_program *entry, const char *text) {
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) {
        entry->id = program;
        return;
    }
    char log[LOG_BYTES] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteProgram(program);
    fv_fail(&entry->failure, FV_ERROR_GRAPHICS,
            "the graphics driver could not compile a compute shader: %s", log);
}

static void create(const fv_gl_renderer *renderer, const fv_compute_program *program,
                   fv_gl_cached_program *entry) {
    fv_glsl_dialect dialect = renderer->features.is_desktop ? FV_GLSL_330 : FV_GLSL_300_ES;
    size_t size = fv_compute_source(program, dialect, NULL, 0) + 1;
    char *text = fv_allocate(&renderer->allocator, size);
    if (!text) {
        fv_gl_fail_memory(&entry->failure);
        return;
    }
    fv_compute_source(program, dialect, text, size);
    compile(entry, text);
    fv_release(&renderer->allocator, text, size);
}

GLuint fv_gl_compute_program(fv_gl_renderer *renderer, const fv_compute_program *program) {
    bool is_new = false;
    fv_gl_cached_program *entry =
        fv_gl_cache_get(&renderer->compute.programs, program->key, "", &is_new);
    if (!entry) {
        fv_gl_fail_memory(&renderer->error);
        return 0;
    }
    if (entry->id == 0 && (is_new || entry->failure.status == FV_ERROR_MEMORY)) {
        create(renderer, program, entry);
    }
    if (entry->id == 0) {
        renderer->error = entry->failure;
    }
    return entry->id;
}

bool fv_gl_prepare_compute(fv_gl_renderer *renderer, const fv_effect *effect) {
    bool is_ready = true;
    for (int i = 0; i < fv_effect_material_count(effect); i++) {
        const fv_material *material = fv_effect_material(effect, i);
        bool is_on_gpu =
            fv_effect_cpu_reason(effect, i, &renderer->compute.def) == FV_CPU_REASON_NONE;
        for (fv_kernel kernel = 0; is_on_gpu && kernel < FV_KERNEL_COUNT; kernel++) {
            fv_compute_program program = fv_compute_program_for(kernel, material);
            if (kernel != FV_KERNEL_DRAW || material->type != FV_RENDER_NONE) {
                is_ready &= fv_gl_compute_program(renderer, &program) != 0;
            }
        }
    }
    return is_ready;
}
