// Curves and gradients for an editor to plot, through the tables and maths that particles use.
#include "web.h"

#include "kernels/maths.h"

static bool sample(const fv_spline *spline, int channels, const float *times, int count,
                   float *values, fv_error *error) {
    if (!spline) {
        return fv_fail_memory(error);
    }
    vtable table = {spline->rows, spline->size};
    for (int i = 0; i < count; i++) {
        vspot spot = v_spline_find(table, times[i]);
        for (int channel = 0; channel < channels; channel++) {
            *values++ = v_spline_value(table, spline->is_cubic, spot, channel);
        }
    }
    return true;
}

bool fv_web_sample_curve(const fv_curve *curve, float *numbers, int count, fv_error *error) {
    fv_arena arena = {0};
    bool sampled = sample(fv_spline_from_curve(&arena, curve), 1, numbers, count, numbers, error);
    fv_arena_free(arena);
    return sampled;
}

bool fv_web_sample_gradient(const fv_gradient *gradient, const float *times, int count,
                            float *colors, fv_error *error) {
    fv_arena arena = {0};
    const fv_spline *spline = fv_spline_from_gradient(&arena, gradient);
    bool sampled = sample(spline, 4, times, count, colors, error);
    fv_arena_free(arena);
    return sampled;
}
