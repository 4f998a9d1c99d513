// The table's insides. Places are texels, kept as floats; 0 stands for none.
#ifndef FV_SHADING_TABLE_H
#define FV_SHADING_TABLE_H

#include "effect/compiled.h"
#include "shading/pipeline.h"

typedef struct fv_texel {
    float x, y, z, w;
} fv_texel;

typedef struct fv_table_builder {
    fv_shader_table table;
    fv_allocator allocator;
    fv_buffer texels;
    fv_index splines; ///< From a spline's address to its place.
    fv_index inputs;  ///< From an emitter's and a shader's addresses to their place.
    fv_status status; ///< Of the call in hand. After a failure, nothing more is added.
} fv_table_builder;

/// Adds texels for the caller to set, and returns their place, or 0 on failure. Pointers to
/// earlier texels go stale.
int fv_texels_grow(fv_table_builder *builder, size_t count);

static inline fv_texel *fv_texels_at(const fv_table_builder *builder, int place) {
    return (fv_texel *)builder->texels.data + place;
}

int fv_texels_put(fv_table_builder *builder, const fv_texel *texels, size_t count);

/// Adds floats, four to a texel.
int fv_texels_put_floats(fv_table_builder *builder, const float *floats, size_t count);

/// The place that was remembered under a key, or 0.
int fv_texels_recall(const fv_index *index, uint64_t key);
int fv_texels_remember(fv_table_builder *builder, fv_index *index, uint64_t key, int place);

/// Ends a call that began by setting `status` to FV_OK.
bool fv_texels_finish(fv_table_builder *builder, const fv_batch *batch, fv_error *error);

/// A spline of 1 or 4 channels. It is added only once, and NULL gives 0.
int fv_texels_put_spline(fv_table_builder *builder, const fv_spline *spline, int channels);

/// A channel's number or colour.
int fv_texels_put_channel(fv_table_builder *builder, const fv_channel_op *op, bool is_color);

/// A float holds 16 bits exactly, so 32 take two.
static inline float fv_high_bits(uint32_t bits) {
    return (float)(bits >> 16);
}

static inline float fv_low_bits(uint32_t bits) {
    return (float)(bits & 0xffff);
}

#endif
