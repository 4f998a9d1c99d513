// Curves, numbers and colours as glsl/channels.glsl reads them.
#include "shading/table.h"

#include <float.h>

#define THE_INPUT_ITSELF (-1)

// For each segment: the number of segments, nothing, its start and its scale; then each channel's
// four terms.
int fv_texels_put_spline(fv_table_builder *builder, const fv_spline *spline, int channels) {
    int place = spline ? fv_texels_recall(&builder->splines, (uintptr_t)spline) : 0;
    if (!spline || place > 0) {
        return place;
    }
    size_t size = (size_t)spline->size;
    place = fv_texels_grow(builder, size * (size_t)(1 + channels));
    if (place == 0) {
        return 0;
    }
    fv_texel *texel = fv_texels_at(builder, place);
    for (const float *column = spline->rows; column < spline->rows + size; column++) {
        // Not every GPU keeps infinities.
        float start = column[FV_SPLINE_STARTS * size];
        *texel++ = (fv_texel){(float)size, 0, start < FLT_MAX ? start : FLT_MAX,
                              column[FV_SPLINE_SCALES * size]};
        for (int channel = 0; channel < channels; channel++) {
            const float *terms = column + (size_t)(FV_SPLINE_TERMS + 4 * channel) * size;
            *texel++ = (fv_texel){terms[0], terms[size], terms[2 * size], terms[3 * size]};
        }
    }
    return fv_texels_remember(builder, &builder->splines, (uintptr_t)spline, place);
}

// Its ends and their curves; its input, parameter and purpose; its range and how many curves.
static int put_number(fv_table_builder *builder, const fv_number_op *op) {
    int min_curve = op->mode == FV_NUMBER_INPUT ? THE_INPUT_ITSELF
                                                : fv_texels_put_spline(builder, op->min_curve, 1);
    int max_curve = fv_texels_put_spline(builder, op->max_curve, 1);
    const fv_texel texels[] = {
        {op->min, op->max, (float)min_curve, (float)max_curve},
        {(float)op->input, (float)op->times, fv_high_bits(op->purpose), fv_low_bits(op->purpose)},
        {op->floor, op->ceiling, (float)((min_curve > 0) + (max_curve > 0)), 0},
    };
    return fv_texels_put(builder, texels, FV_COUNT_OF(texels));
}

// How many ends it has (negative if it picks by channel), its parameter and its purpose.
// Then for each end: its palette, its gradient and where that is read; and its constant.
static int put_color(fv_table_builder *builder, const fv_channel_op *channel) {
    const fv_color_op *op = &channel->color;
    int ends = op->is_range ? 2 : 1;
    fv_texel texels[5] = {{(float)(op->is_range && op->per_channel ? -ends : ends),
                           (float)channel->color_numbers[FV_COLOR_SCALE].times,
                           fv_high_bits(op->purpose), fv_low_bits(op->purpose)}};
    for (int which = 0; which < ends; which++) {
        const fv_color_end *end = &op->ends[which];
        int gradient = fv_texels_put_spline(builder, end->gradient, 4);
        int at = put_number(builder, &channel->color_numbers[FV_COLOR_AT_MIN + which]);
        texels[1 + 2 * which] = (fv_texel){(float)end->palette, (float)gradient, (float)at, 0};
        memcpy(&texels[2 + 2 * which], end->constant, sizeof(fv_texel));
    }
    return fv_texels_put(builder, texels, FV_COUNT_OF(texels));
}

int fv_texels_put_channel(fv_table_builder *builder, const fv_channel_op *op, bool is_color) {
    return is_color ? put_color(builder, op) : put_number(builder, &op->number);
}
