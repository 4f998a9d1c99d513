// Functions of doubles with the same bits on every platform, which libm's do not have.
#ifndef FV_BASE_REAL_H
#define FV_BASE_REAL_H

#define FV_PI 3.14159265358979323846

static inline double fv_min(double a, double b) {
    return a < b ? a : b;
}

static inline double fv_max(double a, double b) {
    return a > b ? a : b;
}

static inline int fv_smaller(int a, int b) {
    return a < b ? a : b;
}

static inline int fv_larger(int a, int b) {
    return a > b ? a : b;
}

/// NaN becomes `low`.
static inline double fv_clamp(double value, double low, double high) {
    return fv_min(fv_max(value, low), high);
}

static inline double fv_lerp(double from, double to, double amount) {
    return from + (to - from) * amount;
}

/// Exact at whole quarter turns.
double fv_sin_degrees(double degrees);
double fv_cos_degrees(double degrees);

/// The angle of the point (x, y) in degrees, for x and y that are not negative.
double fv_angle_degrees(double x, double y);

/// 0 for a base that is not positive.
double fv_power(double base, double exponent);

#endif
