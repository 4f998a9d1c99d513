// What `favilla shaders` says about a pipeline, beside its GLSL.
#ifndef FAVILLA_CLI_SHADER_MANIFEST_H
#define FAVILLA_CLI_SHADER_MANIFEST_H

#include "json_text.h"

#include <favilla/shading.h>

/// Its key, primitive, attributes, bindings, uniforms and blend state. NULL if memory runs out.
json_t *pipeline_json(const fv_pipeline *pipeline);

#endif
