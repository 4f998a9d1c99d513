// Writing a compute shader. An emitter's structure goes into the text and its numbers into a table
// of constants, so an edit that changes only numbers needs no new program.
#ifndef FV_SHADING_COMPUTE_TEXT_H
#define FV_SHADING_COMPUTE_TEXT_H

#include "shading/clipped_text.h"
#include "shading/words.h"

#include <favilla/compute.h>

typedef struct fv_compute_text {
    fv_clipped_text text;
    uint64_t hash; ///< Of what has been printed.
    fv_words *constants;
} fv_compute_text;

// compute_values.c

void fv_text_put(fv_compute_text *out, const char *text);

/// For short text with no user's name in it.
void fv_text_print(fv_compute_text *out, const char *format, ...) FV_PRINTF(2, 3);

/// Defines a macro that the compiler knows the value of.
void fv_text_switch(fv_compute_text *out, const char *name, bool is_on);

/// These define macros that read constants.
void fv_text_float(fv_compute_text *out, const char *name, double value);
void fv_text_bits(fv_compute_text *out, const char *name, uint32_t bits);
void fv_text_vector(fv_compute_text *out, const char *name, fv_vec3 v);
void fv_text_axes(fv_compute_text *out, const char *name, const fv_matrix *matrix);

/// An expression of `from`, which is a source.
void fv_text_expression(fv_compute_text *out, const fv_number_op *op);

/// Defines `float name(source from)`.
void fv_text_number(fv_compute_text *out, const char *name, const fv_number_op *op);

/// Defines `vec4 name(source from)`. `numbers` is NULL for the start colour, whose own are start
/// values.
void fv_text_color(fv_compute_text *out, const char *name, const fv_color_op *op,
                   const fv_number_op *numbers);

// compute_emitter.c

/// The switches that choose the parts of the library.
void fv_text_emitter_switches(fv_compute_text *out, const fv_compiled_emitter *emitter,
                              fv_kernel kernel);

/// The emitter's numbers and colours. They need particle.glsl.
void fv_text_emitter_values(fv_compute_text *out, const fv_compiled_emitter *emitter,
                            fv_kernel kernel);

/// Bit n is set if a force of type n that is not steady may act on the emitter.
unsigned fv_force_types_of(const fv_compiled_emitter *emitter);

/// Whether it can need more than its steady forces.
static inline bool fv_may_vary(const fv_compiled_emitter *emitter) {
    return emitter->motion.has_varying_forces || emitter->feels_fields;
}

/// The program for the emitter's step or draw. Adds its constants to `constants`, if that is not
/// NULL.
fv_compute_program fv_describe_emitter(const fv_compiled_emitter *emitter, fv_kernel kernel,
                                       fv_words *constants);

/// The same draw with other `streams`.
static inline fv_compute_program fv_with_streams(fv_compute_program program, unsigned streams) {
    program.key ^= program.streams ^ streams;
    program.streams = streams;
    return program;
}

/// The full step that goes with a step. It has the same constants.
static inline fv_compute_program fv_full_step(fv_compute_program step) {
    return (fv_compute_program){
        .key = ~step.key, .kernel = FV_KERNEL_FULL_STEP, .emitter = step.emitter};
}

static inline bool fv_is_shared_kernel(fv_kernel kernel) {
    return kernel > FV_KERNEL_FULL_STEP;
}

static inline fv_compute_program fv_shared_program(fv_kernel kernel) {
    return (fv_compute_program){.key = (uint64_t)kernel, .kernel = kernel};
}

#endif
