// What the modules work out from the numbers and colours that they have read.
#include "values.h"

#define MEAN_STEPS 64
#define LEAST_SPEED_RANGE 1e-3

double unity_value_at(fv_number number, double time) {
    return (import_curve_at(number.min, time) + import_curve_at(import_upper(number), time)) / 2;
}

double unity_mean(fv_number number) {
    double sum = 0;
    for (int i = 0; i < MEAN_STEPS; i++) {
        sum += unity_value_at(number, (i + 0.5) / MEAN_STEPS);
    }
    return sum / MEAN_STEPS;
}

static double curve_peak(fv_curve curve) {
    double peak = 0;
    for (int i = 0; i < curve.key_count; i++) {
        peak = fmax(peak, fabs(curve.keys[i].value));
    }
    for (int i = 0; i <= MEAN_STEPS; i++) {
        peak = fmax(peak, fabs(import_curve_at(curve, (double)i / MEAN_STEPS)));
    }
    return peak;
}

double unity_peak(fv_number number) {
    return fmax(curve_peak(number.min), curve_peak(import_upper(number)));
}

fv_number unity_times(import_builder *builder, fv_number number, double scale) {
    double room = FV_MAX_SECONDS / fmax(unity_peak(number), 1);
    return import_scaled(builder, number, fmin(fmax(scale, -room), room), 0);
}

fv_number unity_product(import_builder *builder, fv_number one, fv_number other) {
    fv_number product =
        import_between(import_product(builder, one.min, other.min),
                       import_product(builder, import_upper(one), import_upper(other)));
    return unity_times(builder, product, 1);
}

static double absolute_at(const void *user, double time) {
    return fabs(import_curve_at(*(const fv_curve *)user, time));
}

static fv_curve absolute_curve(import_builder *builder, fv_curve curve) {
    bool is_negative = curve.constant < 0;
    for (int i = 0; i < curve.key_count; i++) {
        is_negative = is_negative || curve.keys[i].value < 0;
    }
    return is_negative ? import_fit(builder, absolute_at, &curve) : curve;
}

fv_number unity_absolute(import_builder *builder, fv_number number) {
    if (import_is_steady(number) && number.min.constant * import_upper(number).constant < 0) {
        return import_range(0, unity_peak(number));
    }
    number = import_between(absolute_curve(builder, number.min),
                            absolute_curve(builder, import_upper(number)));
    return import_scaled(builder, number, 1, 0);
}

fv_number unity_over_speed(import_builder *builder, fv_number number, fv_vec3 range) {
    if (!import_is_steady(number)) {
        double width = fmax(range.y - range.x, LEAST_SPEED_RANGE);
        number = import_between(import_retimed(builder, number.min, width, range.x),
                                import_retimed(builder, import_upper(number), width, range.x));
        number.over = "speed";
    }
    return number;
}

static fv_gradient gradient_over(import_builder *builder, fv_gradient gradient, fv_vec3 range) {
    fv_gradient_key *keys = builder_copy(builder, gradient.keys, gradient.key_count, sizeof *keys);
    for (int i = 0; keys && i < gradient.key_count; i++) {
        keys[i].time =
            import_tidy(range.x + fmax(range.y - range.x, LEAST_SPEED_RANGE) * keys[i].time);
    }
    gradient.keys = keys ? keys : gradient.keys;
    return gradient;
}

fv_color unity_color_over_speed(import_builder *builder, fv_color color, fv_vec3 range) {
    if (color.min.gradient.key_count + color.max.gradient.key_count > 0 && !color.min.has_at) {
        color.min.gradient = gradient_over(builder, color.min.gradient, range);
        color.max.gradient = gradient_over(builder, color.max.gradient, range);
        color.over = "speed";
    }
    return color;
}
