// What the camera does to particles before they are placed: the fade near it, and the limits on
// their size on screen.
#ifndef FV_EXPAND_VIEW_H
#define FV_EXPAND_VIEW_H

#include "expand/records.h"

FV_KERNEL vvec3 splat_floats(const float floats[3]) {
    return v3_splat(floats[0], floats[1], floats[2]);
}

FV_KERNEL vfloat apply_row(const float row[4], vvec3 point) {
    return v3_dot(splat_floats(row), point) + row[3];
}

FV_KERNEL vview view_of(const fv_expand_job *job) {
    return (vview){splat_floats(job->view.right), splat_floats(job->view.up),
                   splat_floats(job->view.eye),   v_splat(job->view.eye[3]),
                   v_splat(job->view.y_sign),     v_splat(job->view.handedness)};
}

FV_KERNEL bool fades_near_eye(const fv_expand_job *job) {
    return job->material->near_fade[1] > 0;
}

FV_KERNEL bool has_size_limits(const fv_expand_job *job) {
    return job->material->screen_size[0] > 0 || job->material->screen_size[1] > 0;
}

static vfloat near_fade_of(const fv_expand_job *job, const records *particles) {
    uint32_t words[FV_LANES];
    float scales[FV_LANES];
    memcpy(words, &particles->words[WORD_LIFE_SPAN], sizeof words);
    for (int lane = 0; lane < FV_LANES; lane++) {
        scales[lane] = job->spans[words[lane] >> 16].scale;
    }
    vfloat scale;
    memcpy(&scale, scales, sizeof scale);
    const float *distances = job->material->near_fade;
    return v_near_fade(view_of(job), vector_in(particles->words + WORD_POSITION),
                       distances[0] * scale, distances[1] * scale);
}

FV_KERNEL vfloat screen_fit_of(const fv_expand_job *job, vvec3 position, vfloat size) {
    const float *limits = job->material->screen_size;
    return v_screen_fit(size, apply_row(job->view.height_terms, position), v_splat(limits[0]),
                        v_splat(limits[1]));
}

/// Width, height, and the depth of a free quad or a mesh.
FV_KERNEL vvec3 size_as_seen(const fv_expand_job *job, const records *particles) {
    const vuint *words = particles->words;
    vvec3 size = v3(half_in(words[WORD_SIZE]), half_in(words[WORD_SIZE] >> 16),
                    v_from_bits(words[WORD_EXTRA + 4]));
    vfloat zero = v_splat(0.0f);
    if (has_size_limits(job)) {
        vfloat depth = job->material->type == FV_RENDER_MESH ? size.z : zero;
        vfloat largest = v_max(v_max(size.x, size.y), depth);
        size = v3_scale(size, screen_fit_of(job, vector_in(words + WORD_POSITION), largest));
    }
    if (fades_near_eye(job)) {
        // What has faded away would still cost a screenful of pixels.
        size = v3_select(v_less(zero, near_fade_of(job, particles)), size, v3(zero, zero, zero));
    }
    return size;
}

#endif
