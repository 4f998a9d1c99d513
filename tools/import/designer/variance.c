#include "variance.h"

#include "numbers.h"

#include <math.h>

span varied_span(varied value) {
    return (span){value.mean - fabs(value.variance), value.mean + fabs(value.variance)};
}

varied varied_scaled(varied value, double scale) {
    return (varied){value.mean * scale, value.variance * scale};
}

bool span_varies(span values) {
    return values.low != values.high;
}

static span clamp_span(span values, double lowest, double highest) {
    return (span){fmin(fmax(values.low, lowest), highest),
                  fmin(fmax(values.high, lowest), highest)};
}

bool varied_is_cut(varied value, double lowest, double highest) {
    span whole = varied_span(value);
    span kept = clamp_span(whole, lowest, highest);
    // Less than this is the rounding of a range that ends at the limit.
    const double least_share = 1e-3;
    return kept.high > kept.low &&
           kept.high - kept.low < (whole.high - whole.low) * (1 - least_share);
}

span varied_clamped(varied value, double lowest, double highest) {
    span whole = varied_span(value);
    span kept = clamp_span(whole, lowest, highest);
    if (!varied_is_cut(value, lowest, highest)) {
        return kept;
    }
    double at_low = (kept.low - whole.low) * kept.low;
    double between = (kept.high - kept.low) * (kept.low + kept.high) / 2;
    double at_high = (whole.high - kept.high) * kept.high;
    double average = (at_low + between + at_high) / (whole.high - whole.low);
    double reach = fmin(average - kept.low, kept.high - average);
    return clamp_span((span){average - reach, average + reach}, lowest, highest);
}

fv_number span_number(span values, double scale) {
    double low = import_tidy(values.low * scale);
    double high = import_tidy(values.high * scale);
    return low == high ? fv_number_constant(low) : fv_number_range(low, high);
}

static fv_curve straight_curve(double from, double to, fv_curve_key keys[2]) {
    keys[0] = (fv_curve_key){.time = 0, .value = import_units(from)};
    keys[1] = (fv_curve_key){.time = 1, .value = import_units(to)};
    return (fv_curve){.keys = keys, .key_count = 2};
}

fv_number span_ramp(span start, span end, ramp_keys *keys) {
    fv_number number = {.min = straight_curve(start.low, end.low, keys->low)};
    if (span_varies(start) || span_varies(end)) {
        number.is_range = true;
        number.max = straight_curve(start.high, end.high, keys->high);
    }
    return number;
}
