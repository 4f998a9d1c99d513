// Writing a stage's GLSL. Nothing is kept: to find where a line came from, it is written again.
#ifndef FV_SHADING_SOURCE_H
#define FV_SHADING_SOURCE_H

#include "shading/clipped_text.h"
#include "shading/pipeline.h"

typedef struct fv_source {
    const fv_pipeline *pipeline;
    fv_shader_stage stage;

    fv_clipped_text text;
    int lines_done;

    int sought_line;       ///< Counted from 1.
    const fv_token *found; ///< The user's last token on or before that line, or NULL.
} fv_source;

/// False, with nothing written, for an unknown dialect or stage or a type that is not drawn.
bool fv_write_source(fv_source *source, fv_glsl_dialect dialect);

void fv_put(fv_source *source, const char *text);

/// For short text with no user's name in it.
void fv_print(fv_source *source, const char *format, ...) FV_PRINTF(2, 3);

/// Defines fv_data_N, fv_palette_N and fv_carry_channels.
void fv_put_channel_functions(fv_source *source);

#endif
