// A pipeline's features, and what follows from them: its keys, needs, uniforms and blending.
#include "shading/pipeline.h"

#include "base/hash.h"
#include "effect/compiled.h"

static bool has_region(const fv_material *material) {
    const float *region = material->region;
    return region[2] > 0 && (region[0] != 0 || region[1] != 0 || region[2] != 1 || region[3] != 1);
}

static void set_shape_features(bool *has, const fv_material *material) {
    const float *pivot = material->pivot;
    has[FV_FEATURE_BILLBOARD] = material->type == FV_RENDER_BILLBOARD;
    has[FV_FEATURE_STRETCHED] = material->type == FV_RENDER_STRETCHED;
    has[FV_FEATURE_HORIZONTAL] = material->type == FV_RENDER_HORIZONTAL;
    has[FV_FEATURE_VERTICAL] = material->type == FV_RENDER_VERTICAL;
    has[FV_FEATURE_FREE] = material->type == FV_RENDER_FREE;
    has[FV_FEATURE_MESH] = material->type == FV_RENDER_MESH;
    has[FV_FEATURE_DECAL] = material->type == FV_RENDER_DECAL;
    has[FV_FEATURE_RIBBON] = material->type == FV_RENDER_RIBBON;
    has[FV_FEATURE_ROUND_RIBBON] = has[FV_FEATURE_RIBBON] && material->facing == FV_FACING_CAMERA;
    has[FV_FEATURE_REPEATS] = has[FV_FEATURE_RIBBON] && material->repeats;
    has[FV_FEATURE_PIVOT] = pivot[0] != 0 || pivot[1] != 0 || pivot[2] != 0;
    has[FV_FEATURE_SNAP] = material->snap && !has[FV_FEATURE_MESH];
    has[FV_FEATURE_NEAR_FADE] = material->near_fade[1] > 0;
    has[FV_FEATURE_SCREEN_SIZE] = material->screen_size[0] > 0 || material->screen_size[1] > 0;
}

static void set_surface_features(bool *has, const fv_material *material) {
    has[FV_FEATURE_FLIPBOOK] = material->streams & (1U << FV_STREAM_FRAME);
    has[FV_FEATURE_SHEET] = has[FV_FEATURE_FLIPBOOK] || has_region(material);
    has[FV_FEATURE_BLENDS_FRAMES] = has[FV_FEATURE_FLIPBOOK] && material->blends_frames;
    has[FV_FEATURE_NEAREST] = has[FV_FEATURE_SHEET] && material->filter == FV_FILTER_NEAREST;
    has[FV_FEATURE_LIT] = material->lit;
    has[FV_FEATURE_ERODES] = material->erodes;
    has[FV_FEATURE_SOFT] = material->soft > 0;
    has[FV_FEATURE_PALETTE] = material->palette >= 0 && material->palette < material->palette_count;

    fv_blend blend = material->blend;
    has[FV_FEATURE_DISTORTS] = material->distortion != 0;
    has[FV_FEATURE_PREMULTIPLIED] = blend == FV_BLEND_PREMULTIPLIED;
    has[FV_FEATURE_CLAMPS_SOURCE] = blend == FV_BLEND_SCREEN || blend == FV_BLEND_EXCLUSION;
    has[FV_FEATURE_BLENDS_BACKDROP] = blend >= FV_BLEND_DARKEN && !has[FV_FEATURE_DISTORTS];
}

fv_features fv_features_of(const fv_pipeline *pipeline) {
    const fv_material *material = pipeline->material;
    const fv_shader *shader = pipeline->shader;
    fv_features features = {0};
    bool *has = features.has;
    for (int flag = 0; flag <= FV_FEATURE_OPAQUE_PART; flag++) {
        has[flag] = (pipeline->flags >> flag) & 1;
    }
    set_shape_features(has, material);
    set_surface_features(has, material);

    has[FV_FEATURE_CUSTOM] = shader != NULL;
    has[FV_FEATURE_CHANNELS] = shader && shader->channel_count > 0;
    has[FV_FEATURE_IDENTITY] = shader && (material->streams & (1U << FV_STREAM_ID));
    has[FV_FEATURE_VELOCITY] =
        has[FV_FEATURE_STRETCHED] || (shader && (material->streams & (1U << FV_STREAM_VELOCITY)));
    has[FV_FEATURE_TABLE] = has[FV_FEATURE_CHANNELS] || (shader && shader->palette_count > 0) ||
                            has[FV_FEATURE_SOFT] || has[FV_FEATURE_PALETTE] ||
                            has[FV_FEATURE_NEAR_FADE] || has[FV_FEATURE_DECAL];
    return features;
}

unsigned fv_pipeline_needs(const fv_pipeline *pipeline) {
    fv_features features = fv_features_of(pipeline);
    const bool *has = features.has;
    return (has[FV_FEATURE_TABLE] ? FV_NEEDS_TABLE : 0) |
           (has[FV_FEATURE_SOFT] ? FV_NEEDS_DEPTH : 0) |
           (has[FV_FEATURE_DISTORTS] || has[FV_FEATURE_BLENDS_BACKDROP] ? FV_NEEDS_BACKDROP : 0) |
           (has[FV_FEATURE_LIT] ? FV_NEEDS_LIGHTS : 0);
}

// A soft one may be reading the very depths that it would write.
bool fv_material_writes_depth(const fv_material *material) {
    bool covers = material->blend == FV_BLEND_NORMAL || material->blend == FV_BLEND_PREMULTIPLIED;
    return material->type == FV_RENDER_MESH && covers && material->distortion == 0 &&
           material->soft == 0;
}

void fv_find_color_channels(const fv_pipeline *pipeline, bool is_color[FV_MAX_SHADER_CHANNELS]) {
    const fv_shader *shader = pipeline->shader;
    int16_t matches[FV_MAX_SHADER_CHANNELS];
    fv_match_channels(shader, pipeline->material, matches);
    for (int slot = 0; slot < shader->channel_count; slot++) {
        is_color[slot] = matches[slot] < 0
                             ? fv_channel_uses(shader)[slot].is_color
                             : pipeline->material->channels[matches[slot]].components == 4;
    }
}

uint64_t fv_pipeline_program_key(const fv_pipeline *pipeline) {
    const fv_shader *shader = pipeline->shader;
    fv_features features = fv_features_of(pipeline);
    uint64_t key = fv_hash_string(shader ? shader->hash : FV_HASH_START, FV_VERSION);
    key = fv_hash_bytes(key, features.has, sizeof features.has);
    if (shader) {
        bool is_color[FV_MAX_SHADER_CHANNELS];
        fv_find_color_channels(pipeline, is_color);
        key = fv_hash_bytes(key, is_color, (size_t)shader->channel_count);
    }
    return key;
}

uint64_t fv_pipeline_key(const fv_pipeline *pipeline) {
    fv_blend_factors blend = fv_material_blend_factors(pipeline->material);
    bool reads_written = pipeline->shader && pipeline->shader->channel_count > 0;
    const unsigned char state[] = {
        blend.source_color,   blend.destination_color,
        blend.source_alpha,   blend.destination_alpha,
        blend.color_equation, reads_written ? fv_written_floats(pipeline->material) : 0,
    };
    return fv_hash_bytes(fv_pipeline_program_key(pipeline), state, sizeof state);
}

fv_batch_uniforms fv_material_uniforms(const fv_material *material) {
    fv_batch_uniforms result = {
        .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .region = {0, 0, 1, 1},
        .stretch = material->stretch,
        .columns = material->columns > 1 ? (float)material->columns : 1,
        .rows = material->rows > 1 ? (float)material->rows : 1,
        .erosion = material->erosion,
        .soft = material->soft,
        .distortion = material->distortion,
        .blend = material->blend,
        .palette = material->palette,
    };
    memcpy(result.pivot, material->pivot, sizeof result.pivot);
    memcpy(result.near_fade, material->near_fade, sizeof result.near_fade);
    memcpy(result.screen_size, material->screen_size, sizeof result.screen_size);
    if (has_region(material)) {
        memcpy(result.region, material->region, sizeof result.region);
    }
    return result;
}

fv_blend_factors fv_material_blend_factors(const fv_material *material) {
    fv_blend_factors factors = {FV_FACTOR_ONE, FV_FACTOR_ONE_MINUS_SOURCE_ALPHA, FV_FACTOR_ONE,
                                FV_FACTOR_ONE_MINUS_SOURCE_ALPHA, FV_EQUATION_ADD};
    bool distorts = material->distortion != 0;
    fv_blend blend = distorts ? FV_BLEND_NORMAL : material->blend;
    bool is_light = blend == FV_BLEND_ADDITIVE || blend == FV_BLEND_SUBTRACT;
    if (is_light || distorts) {
        // These hide nothing behind them, so the destination keeps its alpha.
        factors.source_alpha = FV_FACTOR_ZERO;
        factors.destination_alpha = FV_FACTOR_ONE;
    }
    if (is_light) {
        factors.destination_color = FV_FACTOR_ONE;
    } else if (blend == FV_BLEND_SCREEN || blend == FV_BLEND_EXCLUSION) {
        factors.destination_color = FV_FACTOR_ONE_MINUS_SOURCE_COLOR;
    }
    if (blend == FV_BLEND_MULTIPLY) {
        factors.source_color = FV_FACTOR_DESTINATION_COLOR;
    } else if (blend == FV_BLEND_EXCLUSION) {
        factors.source_color = FV_FACTOR_ONE_MINUS_DESTINATION_COLOR;
    } else if (blend == FV_BLEND_SUBTRACT) {
        factors.color_equation = FV_EQUATION_REVERSE_SUBTRACT;
    }
    return factors;
}
