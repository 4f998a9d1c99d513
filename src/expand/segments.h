// Reads a ribbon's quads into lanes. Each runs from one point to the next.
#ifndef FV_EXPAND_SEGMENTS_H
#define FV_EXPAND_SEGMENTS_H

#include "expand/view.h"

// The words of fv_edges.
enum {
    WORD_TOP,
    WORD_U = WORD_TOP + 3,
    WORD_BOTTOM,
};

/// One vector of quads. Of each pair, the older point is first.
typedef struct segments {
    records points[2];
    vuint edges[2][8];
    int count;
} segments;

/// Which of a quad's points a corner is at. The picture's left is toward the head.
FV_KERNEL int end_of_corner(const fv_expand_job *job, size_t corner) {
    return job->mesh->uvs[2 * corner] == 0;
}

FV_KERNEL bool is_before_eye(const fv_expand_job *job, const float point[3]) {
    const float *plane = job->screen.clearance;
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3] > 0;
}

FV_KERNEL bool starts_quad(const fv_expand_job *job, const fv_edges *from) {
    return from->along > 0 &&
           (!job->def->pixels ||
            (is_before_eye(job, from[0].top) && is_before_eye(job, from[0].bottom) &&
             is_before_eye(job, from[1].top) && is_before_eye(job, from[1].bottom)));
}

/// Loads the quads from point `next` on, moves that past them, and returns how many there are.
static int load_segments(const fv_expand_job *job, int *next, segments *out) {
    const fv_sprite *all_sprites = (const fv_sprite *)job->streams[FV_STREAM_SPRITE];
    const fv_edges *all_edges = (const fv_edges *)job->streams[FV_STREAM_EDGES];
    const fv_frame *all_frames = (const fv_frame *)job->streams[FV_STREAM_FRAME];
    int starts[FV_LANES] = {0};
    out->count = 0;
    for (; *next < job->count && out->count < FV_LANES; ++*next) {
        starts[out->count] = *next;
        out->count += starts_quad(job, &all_edges[*next]);
    }
    for (int end = 0; end < 2 && out->count > 0; end++) {
        fv_sprite sprites[FV_LANES];
        fv_edges edges[FV_LANES];
        fv_frame frames[FV_LANES];
        for (int lane = 0; lane < FV_LANES; lane++) {
            int start = starts[lane < out->count ? lane : 0];
            sprites[lane] = all_sprites[start + end];
            edges[lane] = all_edges[start + end];
            frames[lane] = all_frames ? all_frames[start] : (fv_frame){0};
        }
        v_load_records(sprites, out->points[end].words);
        v_load_records(edges, out->edges[end]);
        if (all_frames) {
            load_words(out->points[end].words + WORD_FRAMES, (const char *)frames, sizeof *frames,
                       FV_LANES);
        }
    }
    return out->count;
}

/// `side` is WORD_TOP or WORD_BOTTOM.
FV_KERNEL vvec3 edge_as_seen(const fv_expand_job *job, const segments *quads, int end, int side) {
    vvec3 edge = vector_in(quads->edges[end] + side);
    if (!has_size_limits(job)) {
        return edge;
    }
    const vuint *words = quads->points[end].words;
    vvec3 middle = vector_in(words + WORD_POSITION);
    return v3_lerp(middle, edge, screen_fit_of(job, middle, half_in(words[WORD_SIZE])));
}

/// The unit normal, from the diagonals, since an end or an edge may have no length.
FV_KERNEL vvec3 front_of(const segments *quads) {
    vvec3 rising = v3_subtract(vector_in(quads->edges[0] + WORD_TOP),
                               vector_in(quads->edges[1] + WORD_BOTTOM));
    vvec3 falling = v3_subtract(vector_in(quads->edges[0] + WORD_BOTTOM),
                                vector_in(quads->edges[1] + WORD_TOP));
    return v3_direction(v3_cross(falling, rising));
}

#endif
