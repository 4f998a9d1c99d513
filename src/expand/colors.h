// A particle's colour in the host's form.
#ifndef FV_EXPAND_COLORS_H
#define FV_EXPAND_COLORS_H

#include "expand/records.h"

/// A step of Newton's method toward one over the cube root of `x`.
FV_KERNEL vfloat refine_root(vfloat x, vfloat guess) {
    return guess * (4.0f / 3.0f - (x * (1.0f / 3.0f)) * (guess * guess * guess));
}

/// Within 2 parts in 100,000. The power 1 / 2.4 is the square root over the twelfth root.
FV_KERNEL vfloat encode_srgb(vfloat linear) {
    vfloat knee = v_splat(0.0031308f);
    vfloat root = v_sqrt(v_max(linear, knee));
    vfloat fourth = v_sqrt(root);
    // A float's bits are nearly its logarithm, so a third of them is a first guess at the root.
    vfloat thirds = v_from_int(v_bits(fourth) >> 10) * (1.0f / 3.0f);
    vfloat guess = v_from_bits(0x54a21d00U - (v_round_to_int(thirds) << 10));
    vfloat power = root * refine_root(fourth, refine_root(fourth, guess));
    return v_select(v_less(linear, knee), linear * 12.92f, power * 1.055f - 0.055f);
}

/// Times emission, and encoded if the format is.
FV_KERNEL vvec3 light_of(const fv_expander_def *def, const records *particles) {
    const vuint *words = particles->words;
    vvec3 light = v3_scale(v3(half_in(words[WORD_RED_GREEN]), half_in(words[WORD_RED_GREEN] >> 16),
                              half_in(words[WORD_BLUE_ALPHA])),
                           half_in(words[WORD_EMISSION_ROTATION]));
    if (def->colors == FV_COLOR_SRGB_FLOATS || def->colors == FV_COLOR_SRGB_BYTES) {
        return v3(encode_srgb(light.x), encode_srgb(light.y), encode_srgb(light.z));
    }
    return light;
}

FV_KERNEL vuint to_byte(vfloat value) {
    return v_round_to_int(v_min(value, v_splat(1.0f)) * 255.0f);
}

FV_KERNEL bool is_premultiplied(const fv_expand_job *job) {
    return job->def->premultiplied || job->material->blend == FV_BLEND_PREMULTIPLIED;
}

FV_KERNEL vuint color_bytes(const fv_expand_job *job, vvec3 light, vfloat alpha) {
    if (is_premultiplied(job)) {
        light = v3_scale(light, alpha);
    } else if (job->material->blend == FV_BLEND_NORMAL ||
               job->material->blend == FV_BLEND_ADDITIVE) {
        // Alpha takes what it can of the light that a byte would lose, which keeps the hue.
        vfloat peak = v_max(v_max(light.x, light.y), v_max(light.z, v_splat(1.0f)));
        light = v3_scale(light, v_max(alpha, 1.0f / peak));
        alpha = alpha * peak;
    }
    return to_byte(light.x) | to_byte(light.y) << 8 | to_byte(light.z) << 16 | to_byte(alpha) << 24;
}

#endif
