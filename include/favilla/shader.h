// A material's own shader: a GLSL file, read with all that it includes. docs/shaders.md says what
// goes in one, and <favilla/shading.h> makes whole programs of it.
#ifndef FAVILLA_SHADER_H
#define FAVILLA_SHADER_H

#include <favilla/material.h>
#include <favilla/reader.h>

// Limits, for a shader and its includes together.
#define FV_MAX_SHADER_BYTES (1 << 20)
#define FV_MAX_SHADER_FILES 64
#define FV_MAX_INCLUDE_DEPTH 16
#define FV_MAX_SHADER_VALUES 256   ///< Uniforms; a mat4 counts as four.
#define FV_MAX_SHADER_CHANNELS 256 ///< That it reads.
#define FV_MAX_VARYINGS 4

FV_BEGIN_DECLS

typedef struct fv_shader fv_shader;

/// Reads the file and its includes through `reader`. `allocator` may be NULL. NULL on failure,
/// with the file and line in the error. Whether the GLSL is right is for a compiler to say.
FV_API fv_shader *fv_shader_load(const char *path, const fv_file_reader *reader,
                                 const fv_allocator *allocator, fv_error *error);

/// NULL is ignored.
FV_API void fv_shader_destroy(fv_shader *shader);

/// The built-in material as a shader file, to copy and change.
FV_API const char *fv_builtin_shader_text(void);

typedef enum fv_shader_input_kind {
    FV_SHADER_INPUT_CHANNEL, ///< data_NAME()
    FV_SHADER_INPUT_PALETTE, ///< palette_NAME(t)
    FV_SHADER_INPUT_TEXTURE, ///< uniform sampler2D NAME;
    FV_SHADER_INPUT_UNIFORM, ///< Any other uniform.
} fv_shader_input_kind;

/// Something that a shader reads by name.
typedef struct fv_shader_input {
    fv_shader_input_kind kind;
    const char *name;
    const char *file; ///< Where it first appears.
    int line;
    /// Counts those of its kind from 0. For a uniform, it counts the rows of `values`.
    int slot;
    int components;   ///< Of a uniform: 1 to 4, or 16.
    bool has_default; ///< Of a uniform: the file gives it a value.
} fv_shader_input;

/// It all lasts as long as the shader.
typedef struct fv_shader_info {
    const char *const *files; ///< The shader's own path, and then its includes'.
    int file_count;
    const fv_shader_input *inputs;
    int input_count;
    int texture_count;
    int value_count; ///< Rows of four floats that its uniforms take.
} fv_shader_info;

FV_API const fv_shader_info *fv_shader_get_info(const fv_shader *shader);

/// Where the material lists something of that kind and name, or -1. The name may then be a typo: a
/// channel or a palette reads zero, a texture white, and a uniform its default or zero.
FV_API int fv_material_find_input(const fv_material *material, const fv_shader_input *input);

/// Remembers which of the material's channels are colours, so that one that is later removed
/// keeps its type. Otherwise a missing channel's type is told from how the shader uses it.
FV_API void fv_shader_note_channels(fv_shader *shader, const fv_material *material);

/// Fills `values`, which has `value_count` rows of four floats, from the material's uniforms.
FV_API void fv_shader_values(const fv_shader *shader, const fv_material *material, float *values);

/// Changes one uniform in `values`. A single number goes to every component; otherwise any that
/// are not given are zero. A matrix is column-major.
FV_API void fv_shader_set_value(const fv_shader_input *uniform, const float *numbers, int count,
                                float *values);

FV_END_DECLS

#endif
