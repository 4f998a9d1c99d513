// The choices that are compiled into a pipeline's shaders.
#ifndef FV_SHADING_PIPELINE_H
#define FV_SHADING_PIPELINE_H

#include "shading/shader.h"

/// Each becomes a macro that is 0 or 1. The first are the fv_shader_flags, in their order.
#define FV_FEATURES(X)                                                                             \
    X(ENCODE_OUTPUT)                                                                               \
    X(DECODE_TEXTURE)                                                                              \
    X(STRAIGHT_TEXTURE)                                                                            \
    X(BOTTOM_UP_TEXTURE)                                                                           \
    X(SKINNED)                                                                                     \
    X(OPAQUE_PART)                                                                                 \
    X(BILLBOARD)                                                                                   \
    X(STRETCHED)                                                                                   \
    X(HORIZONTAL)                                                                                  \
    X(VERTICAL)                                                                                    \
    X(FREE)                                                                                        \
    X(MESH)                                                                                        \
    X(DECAL)                                                                                       \
    X(RIBBON)                                                                                      \
    X(ROUND_RIBBON)                                                                                \
    X(REPEATS)                                                                                     \
    X(CUSTOM)                                                                                      \
    X(CHANNELS)                                                                                    \
    X(TABLE)                                                                                       \
    X(VELOCITY)                                                                                    \
    X(IDENTITY)                                                                                    \
    X(SHEET)                                                                                       \
    X(FLIPBOOK)                                                                                    \
    X(BLENDS_FRAMES)                                                                               \
    X(NEAREST)                                                                                     \
    X(PIVOT)                                                                                       \
    X(SNAP)                                                                                        \
    X(NEAR_FADE)                                                                                   \
    X(SCREEN_SIZE)                                                                                 \
    X(LIT)                                                                                         \
    X(ERODES)                                                                                      \
    X(SOFT)                                                                                        \
    X(PALETTE)                                                                                     \
    X(DISTORTS)                                                                                    \
    X(PREMULTIPLIED)                                                                               \
    X(CLAMPS_SOURCE)                                                                               \
    X(BLENDS_BACKDROP)

typedef enum fv_feature {
#define FV_FEATURE_NAME(name) FV_FEATURE_##name,
    FV_FEATURES(FV_FEATURE_NAME)
#undef FV_FEATURE_NAME
    FV_FEATURE_COUNT
} fv_feature;

typedef struct fv_features {
    bool has[FV_FEATURE_COUNT];
} fv_features;

fv_features fv_features_of(const fv_pipeline *pipeline);

/// For each of the shader's channels, whether this pipeline's text takes it for a colour.
void fv_find_color_channels(const fv_pipeline *pipeline, bool is_color[FV_MAX_SHADER_CHANNELS]);

/// Floats in an element of the material's FV_STREAM_WRITTEN.
int fv_written_floats(const fv_material *material);

#endif
