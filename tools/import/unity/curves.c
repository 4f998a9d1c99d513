// Reads AnimationCurves and MinMaxCurves.
#include "values.h"

#define EVEN_WEIGHT (1.0 / 3)

enum {
    MODE_CONSTANT,
    MODE_CURVE,
    MODE_TWO_CURVES,
    MODE_TWO_CONSTANTS
};

enum {
    WRAP_PING_PONG,
    WRAP_LOOP,
    WRAP_CLAMP
};

enum {
    WEIGHTED_IN = 1,
    WEIGHTED_OUT = 2
};

/// An AnimationCurve, with what our curves lack.
typedef struct animation_curve {
    fv_curve_key *keys;
    double (*weights)[2]; ///< In and out: the reach of each key's handles, as a share of the gap.
    int count;
    int wraps[2]; ///< Before the first key, and after the last.
    bool is_weighted;
} animation_curve;

static double read_weight(const unity_node *key, const char *name, int bit) {
    bool is_used = (unity_int(key, "weightedMode", 0) & bit) != 0;
    return is_used ? import_clamp(unity_number(key, name, EVEN_WEIGHT), 0, 1) : EVEN_WEIGHT;
}

static void add_key(animation_curve *curve, fv_curve_key key, double in_weight, double out_weight) {
    curve->weights[curve->count][0] = in_weight;
    curve->weights[curve->count][1] = out_weight;
    curve->keys[curve->count++] = key;
    curve->is_weighted |= fabs(in_weight - EVEN_WEIGHT) + fabs(out_weight - EVEN_WEIGHT) > 1e-3;
}

// An infinite slope holds the earlier key's value up to the later key.
static void read_key(animation_curve *curve, const unity_node *node) {
    fv_curve_key key = {unity_number(node, "time", 0), unity_number(node, "value", 0), true,
                        unity_number(node, "inSlope", 0), unity_number(node, "outSlope", 0)};
    fv_curve_key *before = curve->count > 0 ? &curve->keys[curve->count - 1] : NULL;
    if (before) {
        key.time = fmax(key.time, before->time);
    }
    if (before && fmax(fabs(before->slope_out), fabs(key.slope_in)) >= FV_MAX_NUMBER) {
        before->slope_out = key.slope_in = 0;
        add_key(curve, (fv_curve_key){.time = key.time, .value = before->value}, EVEN_WEIGHT,
                EVEN_WEIGHT);
    }
    add_key(curve, key, read_weight(node, "inWeight", WEIGHTED_IN),
            read_weight(node, "outWeight", WEIGHTED_OUT));
}

static double bezier(double a, double b, double c, double d, double t) {
    double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static double wrap_time(const animation_curve *curve, double time) {
    double first = curve->keys[0].time;
    double span = curve->keys[curve->count - 1].time - first;
    double passes = (time - first) / fmax(span, 1e-9);
    int wrap = passes < 0 ? curve->wraps[0] : passes > 1 ? curve->wraps[1] : WRAP_CLAMP;
    if (wrap == WRAP_LOOP) {
        passes -= floor(passes);
    } else if (wrap == WRAP_PING_PONG) {
        passes = fabs(remainder(passes, 2));
    }
    return first + span * import_clamp(passes, 0, 1);
}

static double evaluate(const void *user, double time) {
    const animation_curve *curve = user;
    time = wrap_time(curve, time);
    int at = 0;
    while (at + 2 < curve->count && curve->keys[at + 1].time <= time) {
        at++;
    }
    fv_curve_key from = curve->keys[at];
    fv_curve_key to = curve->keys[at + 1];
    double out = curve->weights[at][1] * (to.time - from.time);
    double in = curve->weights[at + 1][0] * (to.time - from.time);
    // Time rises along the Bezier curve, so halving finds the place.
    double place = 0.5;
    for (int halving = 2; halving < 24; halving++) {
        bool is_early = bezier(from.time, from.time + out, to.time - in, to.time, place) <= time;
        place += ldexp(is_early ? 1 : -1, -halving);
    }
    return bezier(from.value, from.value + from.slope_out * out, to.value - to.slope_in * in,
                  to.value, place);
}

static fv_curve read_curve(import_builder *builder, const unity_node *node, double scale) {
    int most = 0;
    for (const unity_node *key = unity_first(node, "m_Curve"); key; key = key->next) {
        most += 2;
    }
    animation_curve curve = {
        .keys = builder_allocate(builder, most, sizeof *curve.keys),
        .weights = builder_allocate(builder, most, sizeof *curve.weights),
        .wraps = {unity_int(node, "m_PreInfinity", WRAP_CLAMP),
                  unity_int(node, "m_PostInfinity", WRAP_CLAMP)},
    };
    if (most == 0 || !curve.keys || !curve.weights) {
        return (fv_curve){0};
    }
    for (const unity_node *key = unity_first(node, "m_Curve"); key; key = key->next) {
        read_key(&curve, key);
    }
    bool repeats = (curve.wraps[0] < WRAP_CLAMP && curve.keys[0].time > 0) ||
                   (curve.wraps[1] < WRAP_CLAMP && curve.keys[curve.count - 1].time < 1);
    bool needs_fit = curve.count > 1 && (curve.is_weighted || repeats || curve.count > FV_MAX_KEYS);
    fv_curve plain = {.keys = curve.keys, .key_count = curve.count};
    return import_curve(builder, needs_fit ? import_fit(builder, evaluate, &curve) : plain, scale,
                        0);
}

fv_number unity_value(import_builder *builder, const unity_node *node, double fallback) {
    if (!unity_get(node, "scalar")) {
        return import_constant(unity_number(node, "", fallback));
    }
    double scalar = unity_number(node, "scalar", fallback);
    int mode = unity_int(node, "minMaxState", MODE_CONSTANT);
    if (mode == MODE_TWO_CONSTANTS && unity_get(node, "minScalar")) {
        return import_range(unity_number(node, "minScalar", scalar), scalar);
    }
    if (mode == MODE_TWO_CONSTANTS) {
        // Until 5.6, they were the first keys of the two curves.
        return import_range(scalar * unity_number(node, "minCurve.m_Curve.Array.data[0].value", 0),
                            scalar * unity_number(node, "maxCurve.m_Curve.Array.data[0].value", 1));
    }
    if (mode != MODE_CURVE && mode != MODE_TWO_CURVES) {
        return import_constant(scalar);
    }
    fv_curve max = read_curve(builder, unity_get(node, "maxCurve"), scalar);
    fv_curve min =
        mode == MODE_CURVE ? max : read_curve(builder, unity_get(node, "minCurve"), scalar);
    return import_scaled(builder, import_between(min, max), 1, 0);
}
