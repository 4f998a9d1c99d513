#include "world/batch.h"

enum {
    STREAM_ALIGNMENT = 32
};

float fv_half_to_float(fv_half half) {
    int exponent = (half >> 10) & 31;
    int fraction = half & 1023;
    float size = exponent == 0 ? ldexpf((float)fraction, -24)
                               : ldexpf((float)(fraction + 1024), exponent - 25);
    if (exponent == 31) {
        size = fraction == 0 ? HUGE_VALF : NAN;
    }
    return half >> 15 ? -size : size;
}

static bool has_stream(const fv_batch *batch, int stream) {
    return (batch->streams >> stream) & 1U;
}

const void *fv_batch_stream(const fv_batch *batch, fv_stream stream) {
    if (!batch->sprites || (unsigned)stream >= FV_STREAM_COUNT || !has_stream(batch, (int)stream)) {
        return NULL;
    }
    return (const char *)batch->sprites +
           ((ptrdiff_t)batch->offsets[stream] - (ptrdiff_t)batch->offsets[FV_STREAM_SPRITE]);
}

fv_batch fv_batch_for(const fv_compiled_emitter *emitter, unsigned wanted_streams) {
    fv_batch batch = {
        .emitter = emitter->name,
        .material = emitter->material,
        .strides =
            {
                [FV_STREAM_SPRITE] = sizeof(fv_sprite),
                [FV_STREAM_VELOCITY] = sizeof(fv_movement),
                [FV_STREAM_ID] = sizeof(fv_identity),
                [FV_STREAM_ORIENTATION] = sizeof(fv_orientation),
                [FV_STREAM_FRAME] = sizeof(fv_frame),
                [FV_STREAM_EDGES] = fv_is_ribbon(emitter) ? sizeof(fv_edges) : 0,
                [FV_STREAM_WRITTEN] = emitter->written_floats * (int)sizeof(float),
                [FV_STREAM_DATA] = emitter->data_floats * (int)sizeof(float),
            },
        .parameter_stride = (int)fv_round_up((size_t)emitter->material.parameter_count, 4),
    };
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if (batch.strides[stream] > 0) {
            batch.streams |= (wanted_streams | emitter->material.streams) & (1U << stream);
        }
    }
    return batch;
}

size_t fv_lay_out_batch(fv_batch *batch, size_t start) {
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if (has_stream(batch, stream)) {
            batch->offsets[stream] = start;
            start += fv_round_up((size_t)batch->count * (size_t)batch->strides[stream],
                                 STREAM_ALIGNMENT);
        }
    }
    return start;
}

void fv_aim_target(fv_draw_target *target, const fv_batch *batch, char *data, int first) {
    bool had_other_streams = target->has_other_streams;
    target->strides = batch->strides;
    target->has_other_streams = batch->streams != 1U << FV_STREAM_SPRITE;
    if (!had_other_streams && !target->has_other_streams) {
        target->streams[FV_STREAM_SPRITE] =
            data + batch->offsets[FV_STREAM_SPRITE] + (size_t)first * sizeof(fv_sprite);
        return;
    }
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        target->streams[stream] =
            has_stream(batch, stream)
                ? data + batch->offsets[stream] + (size_t)first * (size_t)batch->strides[stream]
                : NULL;
    }
}

fv_draw_target fv_batch_target(const fv_batch *batch, char *data, int first) {
    fv_draw_target target = {0};
    fv_aim_target(&target, batch, data, first);
    return target;
}

void fv_advance_target(fv_draw_target *target, int count) {
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if (target->streams[stream]) {
            target->streams[stream] += (size_t)count * (size_t)target->strides[stream];
        }
    }
    if (target->depth.keys) {
        target->depth.keys += count;
    }
}

void fv_write_parameters(const fv_batch *batch, const double *parameters, float *row) {
    for (int i = 0; i < batch->parameter_stride; i++) {
        row[i] = i < batch->material.parameter_count ? (float)parameters[i] : 0;
    }
}
