#include "draw/knots.h"

#include "base/real.h"

#include <string.h>

fv_knot_style fv_knot_style_for(const fv_pool *pool, const fv_pool_context *context) {
    const fv_render_def *def = &context->emitter->def->render;
    float gap = context->emitter->ribbon.longest_gap;
    bool is_steady = gap > 0 && gap < HUGE_VALF;
    double scrolled = def->scroll * fv_seconds_from_ticks(context->now);
    return (fv_knot_style){
        .facing = def->facing,
        .smooth = def->smooth,
        .unit = (float)fv_max(fv_aiming_pose(&context->placement, context->emitter)->scale, 1e-9),
        .blade = def->facing == FV_FACING_BLADE ? (float)fv_pool_reach(pool, context) : 0,
        .longest_tuck = is_steady ? gap : HUGE_VALF,
        .tuck_share = is_steady ? 0.5f : 0.125f,
        .uv = def->uv,
        .repeat = (float)def->repeat,
        .scrolled = (float)(scrolled - floor(scrolled)),
    };
}

static fv_vec3 chord(const fv_knot *from, const fv_knot *to) {
    return fv_subtract(fv_vec3_from_floats(to->position), fv_vec3_from_floats(from->position));
}

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline fv_knot between(const fv_knot_style *style, const fv_knot *from, float share) {
    const fv_knot *to = from + 1;
    fv_knot knot = share < 0.5f ? *from : *to;
    for (int axis = 0; axis < 3; axis++) {
        knot.position[axis] = mix(from->position[axis], to->position[axis], share);
        knot.axis[axis] = mix(from->axis[axis], to->axis[axis], share);
    }
    if (style->facing != FV_FACING_CAMERA) {
        fv_vec3_to_floats(fv_normalize(fv_vec3_from_floats(knot.axis)), knot.axis);
    }
    knot.age = mix(from->age, to->age, share);
    knot.lifetime = mix(from->lifetime, to->lifetime, share);
    knot.size = mix(from->size, to->size, share);
    knot.u = mix(from->u, to->u, share);
    return knot;
}

// Smoothing.

// The heading at the middle knot of the circle through three, or zero if there is no telling.
static inline fv_vec3 heading_at(const fv_knot *line, int count, int index) {
    if (index <= 0 || index >= count - 1) {
        return (fv_vec3){0, 0, 0};
    }
    fv_vec3 before = chord(&line[index - 1], &line[index]);
    fv_vec3 after = chord(&line[index], &line[index + 1]);
    double squares[] = {fv_dot(before, before), fv_dot(after, after)};
    // Beside a far longer chord, a short one's direction may be no more than rounding.
    if (fv_min(squares[0], squares[1]) <= 1e-6 * fv_max(squares[0], squares[1])) {
        return (fv_vec3){0, 0, 0};
    }
    return fv_normalize(fv_add(fv_scale(before, squares[1]), fv_scale(after, squares[0])));
}

// How the slopes at the ends of a segment's cubic differ from its chord. An end that has no heading
// mirrors the other, as an arc would.
static void find_bends(const fv_knot *from, const fv_vec3 headings[2], fv_vec3 bends[2]) {
    fv_vec3 straight = chord(from, from + 1);
    double length = fv_length(straight);
    bool has[] = {fv_dot(headings[0], headings[0]) > 0, fv_dot(headings[1], headings[1]) > 0};
    for (int end = 0; end < 2; end++) {
        fv_vec3 heading = headings[has[end] ? end : 1 - end];
        fv_vec3 slope = fv_scale(heading, length);
        if (!has[end] && length > 0) {
            slope = fv_subtract(fv_scale(straight, 2 * fv_dot(heading, straight) / length), slope);
        }
        bends[end] = has[0] || has[1] ? fv_subtract(slope, straight) : (fv_vec3){0, 0, 0};
    }
}

static inline fv_knot on_curve(const fv_knot_style *style, const fv_knot *from,
                               const fv_vec3 bends[2], float share) {
    fv_knot knot = between(style, from, share);
    double rest = 1.0 - share;
    fv_vec3 bulge = fv_subtract(fv_scale(bends[0], rest), fv_scale(bends[1], share));
    fv_vec3_to_floats(fv_add(fv_vec3_from_floats(knot.position), fv_scale(bulge, share * rest)),
                      knot.position);
    return knot;
}

// The tail: a share of the way from one knot to the next.
typedef struct cut {
    int first;
    float share;
} cut;

static int copy_smoothly(const fv_knot_style *style, const fv_knot *line, int count, cut tail,
                         fv_knot *out) {
    int written = 0;
    fv_vec3 headings[2] = {{0, 0, 0}, heading_at(line, count, tail.first)};
    for (int i = tail.first; i < count - 1; i++) {
        fv_vec3 bends[2];
        headings[0] = headings[1];
        headings[1] = heading_at(line, count, i + 1);
        find_bends(&line[i], headings, bends);
        float start = i == tail.first ? tail.share : 0;
        out[written++] = start > 0 ? on_curve(style, &line[i], bends, start) : line[i];
        for (int n = 1; n <= style->smooth; n++) {
            float share = (float)n / (float)(style->smooth + 1);
            if (share > start) {
                out[written++] = on_curve(style, &line[i], bends, share);
            }
        }
    }
    out[written++] = line[count - 1];
    return written;
}

// The tail. A particle's death would drop a whole segment at once, so its life as drawn ends a
// little sooner, and in the time that is left the tail slides on to the next particle.

static float tuck_of(const fv_knot_style *style, const fv_knot *knot) {
    float most = knot->lifetime * style->tuck_share;
    return style->longest_tuck < most ? style->longest_tuck : most;
}

static float time_left(const fv_knot_style *style, const fv_knot *knot) {
    return knot->lifetime - tuck_of(style, knot) - knot->age;
}

// `first` is the last knot if nothing is left.
static cut find_tail(const fv_knot_style *style, const fv_knot *line, int count) {
    int first = 0;
    while (first < count - 1 && time_left(style, &line[first + 1]) <= 0) {
        first++;
    }
    float overdue = -time_left(style, &line[first]);
    if (first == count - 1 || overdue <= 0) {
        return (cut){first, 0};
    }
    double slide =
        fv_min(time_left(style, &line[first + 1]) + overdue, tuck_of(style, &line[first]));
    return (cut){first, overdue < slide ? overdue / (float)slide : 1};
}

// Measuring.

static float measure(const fv_knot_style *restrict style, fv_knot *knots, int count) {
    float length = 0;
    knots[0].distance = 0;
    for (int i = 1; i < count; i++) {
        float step = fv_knot_distance(&knots[i - 1], &knots[i]);
        if (style->blade > 0) {
            // A blade sweeps a strand even as it turns on the spot.
            fv_vec3 turn = fv_subtract(fv_vec3_from_floats(knots[i].axis),
                                       fv_vec3_from_floats(knots[i - 1].axis));
            step = (float)fv_max(step, fv_length(turn) * style->blade);
        }
        knots[i].distance = length += step;
    }
    return length;
}

// Of knots that a strand left as it stood still, only the first and the last show.
static int drop_hidden(fv_knot *knots, int count) {
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (i == count - 1 || knots[kept - 1].distance != knots[i + 1].distance) {
            if (kept != i) {
                knots[kept] = knots[i];
            }
            kept++;
        }
    }
    return kept;
}

static float count_pictures(const fv_knot_style *style, const fv_knot *knot, float length) {
    switch (style->uv) {
    case FV_UV_STRETCH:
        return knot->along * style->repeat;
    case FV_UV_LIFE:
        return knot->age < knot->lifetime ? knot->age / knot->lifetime * style->repeat
                                          : style->repeat;
    default:
        return (length - knot->distance) / style->unit * style->repeat;
    }
}

static void map_texture(const fv_knot_style *restrict style, fv_knot *knots, int count,
                        float length) {
    // A strand that was born all at once has no path.
    bool is_on_path = style->uv == FV_UV_PATH && knots[0].u != knots[count - 1].u;
    double whole = is_on_path ? floor((double)knots[count - 1].u * style->repeat) : 0;
    for (int i = 0; i < count; i++) {
        fv_knot *knot = &knots[i];
        float along = (length - knot->distance) / length;
        knot->along = i == count - 1 ? 0 : along > 1e-9f ? along : 1e-9f;
        float pictures = is_on_path ? (float)(whole - (double)knot->u * style->repeat)
                                    : count_pictures(style, knot, length);
        knot->u = pictures - style->scrolled;
    }
}

int fv_lay_strand(const fv_knot_style *style, const fv_knot *line, int count, fv_knot *out) {
    bool is_tucked = line[0].age != line[count - 1].age;
    cut tail = is_tucked ? find_tail(style, line, count) : (cut){0, 0};
    int written = count - tail.first;
    if (written < 2) {
        return 0;
    }
    if (style->smooth > 0) {
        written = copy_smoothly(style, line, count, tail, out);
    } else {
        if (tail.first > 0) {
            memmove(out, out + tail.first, (size_t)written * sizeof *out);
        }
        out[0] = tail.share > 0 ? between(style, out, tail.share) : out[0];
    }
    for (int i = 0; is_tucked && i < written; i++) {
        out[i].lifetime -= tuck_of(style, &out[i]);
    }
    float length = measure(style, out, written);
    if (!(length > 0 && length < HUGE_VALF)) {
        return 0;
    }
    written = drop_hidden(out, written);
    map_texture(style, out, written, length);
    return written;
}
