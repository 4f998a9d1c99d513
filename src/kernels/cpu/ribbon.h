// Reads a ribbon's particles as knots, and writes draw data for the knots that come of them.
#ifndef FV_KERNELS_CPU_RIBBON_H
#define FV_KERNELS_CPU_RIBBON_H

#include "kernels/cpu/draw.h"

_Static_assert(sizeof(fv_edges) == 32, "edges are eight words");

FV_KERNEL float *floats_of(vfloat *values) {
    return (float *)values;
}

static void find_axes(const tile *t, column axes[3]) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    if (emitter->material.facing == FV_FACING_CAMERA) {
        for (int axis = 0; axis < 3; axis++) {
            fill(t, 0, axes[axis]);
        }
        return;
    }
    vquat frame = splat_quat(fv_pose_rotation(t->run->frame));
    turn_streams born = stored_turns(t);
    for (int i = 0; i < t->vectors; i++) {
        vvec3 axis = v_quat_turn(get_turn(born, i), splat_vector(emitter->ribbon.axis));
        put(column_triple(axes), i, v_quat_turn(frame, axis));
    }
}

static void read_knots(const fv_run *run, const fv_block *block, uint32_t number, fv_vec3 offset,
                       fv_knot *knots) {
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        column places[3];
        column axes[3];
        column spare[4];
        triple positions = in_root_axes(&t, stream_triple(&t, FV_POSITION), places);
        for (int i = 0; i < t.vectors; i++) {
            put(column_triple(places), i, v3_add(get(positions, i), splat_vector(offset)));
        }
        find_axes(&t, axes);
        find_ages(&t, spare[0]);
        const float *lifetimes = (const float *)start_values(&t, FV_START_LIFETIME, spare[1]);
        const float *sizes = (const float *)start_values(&t, FV_START_SIZE, spare[2]);
        const float *odometers = (const float *)start_values(&t, FV_START_ODOMETER, spare[3]);
        for (int i = 0; i < t.count; i++) {
            knots[first + i] = (fv_knot){
                .position = {floats_of(places[0])[i], floats_of(places[1])[i],
                             floats_of(places[2])[i]},
                .axis = {floats_of(axes[0])[i], floats_of(axes[1])[i], floats_of(axes[2])[i]},
                .age = floats_of(spare[0])[i],
                .lifetime = lifetimes[i],
                .size = sizes[i],
                .u = odometers[i],
                .block = number,
                .index = (uint32_t)(first + i),
            };
        }
    }
}

// Knots become the particles of a tile, so that their looks are found as any others' are.
typedef struct knot_tile {
    fv_layout layout;
    int copy_count;
    int copies[FV_MOST_STREAMS][2]; // A stream of the particles, and its place in the tile.
    column streams[FV_MOST_STREAMS];
    column positions[3];
    column axes[3];
    column us;
    column alongs;
} knot_tile;

static void add_copy(knot_tile *k, int from, int to) {
    k->copies[k->copy_count][0] = from;
    k->copies[k->copy_count++][1] = to;
}

static void plan_copies(const fv_run *run, bool wants_velocity, knot_tile *k) {
    fv_start_set own = fv_start_values(FV_START_LIFETIME, 1) | fv_start_values(FV_START_SIZE, 1);
    fv_start_set unused = FV_STORED_TURN | fv_start_values(FV_START_SOURCE, 1) |
                          fv_start_values(FV_START_ODOMETER, 1);
    fv_start_set copied = run->layout->stored & ~own & ~unused;
    k->layout = fv_layout_for(own | copied);
    k->copy_count = 0;
    add_copy(k, FV_ID, FV_ID);
    for (int axis = 0; wants_velocity && axis < 3; axis++) {
        add_copy(k, FV_VELOCITY + axis, FV_VELOCITY + axis);
    }
    for (int value = 0; copied >> value != 0; value++) {
        if ((copied >> value) & 1U) {
            add_copy(k, fv_stream_of(run->layout, value), fv_stream_of(&k->layout, value));
        }
    }
}

// The last knot fills the lanes past it.
static void load_knots(const tile *t, const fv_tracing *traced, int first, knot_tile *k,
                       vfloat *ages) {
    float *lifetimes = floats_of(stored_stream(t, &k->layout, FV_START_LIFETIME));
    float *sizes = floats_of(stored_stream(t, &k->layout, FV_START_SIZE));
    for (int i = 0; i < t->vectors * FV_LANES; i++) {
        const fv_knot *knot = &traced->knots[first + (i < t->count ? i : t->count - 1)];
        for (int axis = 0; axis < 3; axis++) {
            floats_of(k->positions[axis])[i] = knot->position[axis];
            floats_of(k->axes[axis])[i] = knot->axis[axis];
        }
        floats_of(ages)[i] = knot->age;
        floats_of(k->us)[i] = knot->u;
        floats_of(k->alongs)[i] = knot->along;
        lifetimes[i] = knot->lifetime;
        sizes[i] = knot->size;
        const fv_block *block = traced->blocks[knot->block];
        for (int n = 0; n < k->copy_count; n++) {
            memcpy(floats_of(k->streams[k->copies[n][1]]) + i,
                   block->data + (size_t)k->copies[n][0] * (size_t)block->stride + knot->index,
                   sizeof(float));
        }
    }
}

// Applies the curves that run along each strand.
static void multiply_along(const tile *t, const vfloat *alongs, look *seen) {
    const fv_ribbon_op *op = &t->run->emitter->ribbon;
    tile keyed = by_strand(t);
    keyed.time = alongs;
    multiply_by_number(&keyed, &op->size, seen->sizes[0]);
    multiply_by_number(&keyed, &op->alpha, seen->rgba[3]);
    if (!op->color.is_white) {
        column rgba[4];
        int channels = evaluate_color(&keyed, &op->color, op->color_numbers, rgba) ? 4 : 3;
        for (int channel = 0; channel < channels; channel++) {
            multiply(t, rgba[channel], seen->rgba[channel]);
        }
    }
}

// How far each way a turn is measured. With less, sides would cross at a corner of 120 degrees.
#define WIDTHS_IN_TURN 1.5f

// Of one search. It bounds the time that very close points of unequal widths take.
enum {
    MOST_MOVES = 256
};

// One way along a strand. Its sign is 1 toward the head, and -1 toward the tail.
typedef struct outlook {
    int steps;      // To the knot that the last search ended on.
    column near[3]; // These are a vjoint's, and point toward the head.
    column far[3];
    column lengths;
} outlook;

FV_KERNEL bool is_end(const fv_tracing *traced, int index, int sign) {
    return sign > 0 ? traced->knots[index].along == 0
                    : index == 0 || traced->knots[index - 1].along == 0;
}

FV_KERNEL float distance_to(const fv_knot *knot, ptrdiff_t steps, int sign) {
    return (float)sign * (knot[sign * steps].distance - knot->distance);
}

// Counts the steps to the first knot that is `width` away, or to the strand's end. The search
// starts from where that of the knot before ended.
FV_KERNEL int steps_to_span(const fv_tracing *traced, int index, float width, int sign, int last) {
    const fv_knot *knot = &traced->knots[index];
    int steps = is_end(traced, index, -1) || last - sign < 1 ? 1 : last - sign;
    int fewest = steps > MOST_MOVES ? steps - MOST_MOVES : 1;
    int most = steps + MOST_MOVES;
    while (steps > fewest && distance_to(knot, steps - 1, sign) >= width) {
        steps--;
    }
    while (steps < most && distance_to(knot, steps, sign) < width &&
           !is_end(traced, index + sign * steps, sign)) {
        steps++;
    }
    return steps;
}

FV_KERNEL void look_along(const fv_tracing *traced, int index, float width, int sign, int lane,
                          outlook *found) {
    const fv_knot *knot = &traced->knots[index];
    if (is_end(traced, index, sign)) {
        found->steps = 0;
        floats_of(found->lengths)[lane] = 0;
        for (int axis = 0; axis < 3; axis++) {
            floats_of(found->near[axis])[lane] = floats_of(found->far[axis])[lane] = 0;
        }
        return;
    }
    found->steps = steps_to_span(traced, index, width, sign, found->steps);
    const fv_knot *outer = knot + sign * found->steps;
    const fv_knot *inner = outer - sign;
    float from = distance_to(knot, found->steps - 1, sign);
    float to = distance_to(knot, found->steps, sign);
    float share = from < width && width < to ? (width - from) / (to - from) : 1;
    floats_of(found->lengths)[lane] = width < to ? width : to;
    for (int axis = 0; axis < 3; axis++) {
        float here = knot->position[axis];
        float last = (outer->position[axis] - inner->position[axis]) * share;
        floats_of(found->near[axis])[lane] = (float)sign * (knot[sign].position[axis] - here);
        floats_of(found->far[axis])[lane] = (float)sign * (inner->position[axis] - here + last);
    }
}

static void find_joints(const tile *t, const fv_tracing *traced, int first, const vfloat *widths,
                        outlook ways[2]) {
    int last = t->vectors - 1;
    ways[0].lengths[last] = ways[1].lengths[last] = v_splat(0.0f);
    for (int axis = 0; axis < 3; axis++) {
        ways[0].near[axis][last] = ways[0].far[axis][last] = v_splat(0.0f);
        ways[1].near[axis][last] = ways[1].far[axis][last] = v_splat(0.0f);
    }
    for (int i = 0; i < t->count; i++) {
        float width = ((const float *)widths)[i];
        width = width > 1e-9f ? width : 1e-9f;
        look_along(traced, first + i, width, -1, i, &ways[0]);
        look_along(traced, first + i, width, 1, i, &ways[1]);
    }
}

FV_KERNEL vview view_from(const fv_viewpoint *view) {
    return (vview){splat_vector(view->right), splat_vector(view->up), splat_vector(view->eye),
                   v_splat(view->is_perspective ? 1.0f : 0.0f), v_splat(1.0f)};
}

// Replaces the tile's axes with the way to the top edge, for a half width of 1.
static void find_sides(const tile *t, const fv_viewpoint *viewpoint, outlook ways[2],
                       const vfloat *rotations, knot_tile *k) {
    fv_ribbon_facing facing = t->run->emitter->material.facing;
    bool twists = t->run->emitter->ribbon.twists || fv_is_stored(&k->layout, FV_START_ROTATION);
    vview view = view_from(viewpoint);
    for (int i = 0; i < t->vectors; i++) {
        vjoint joint = {get(column_triple(ways[0].near), i),
                        get(column_triple(ways[1].near), i),
                        get(column_triple(ways[0].far), i),
                        get(column_triple(ways[1].far), i),
                        ways[0].lengths[i],
                        ways[1].lengths[i]};
        vvec3 side = get(column_triple(k->axes), i);
        if (facing == FV_FACING_CAMERA) {
            vvec3 to_eye = v_to_eye(view, get(column_triple(k->positions), i));
            side = v_mitre(joint, v3_scale(to_eye, v_handedness(view, to_eye)));
        } else if (facing == FV_FACING_FLAT) {
            side = v_mitre(joint, side);
        }
        if (twists) {
            side = v3_turn(side, v3_normalize(v3_add(joint.behind, joint.ahead)),
                           v_angle(rotations[i] * TURNS_PER_DEGREE));
        }
        put(column_triple(k->axes), i, side);
    }
}

static void write_edges(const tile *t, const look *seen, const placing *placed, knot_tile *k,
                        char *out) {
    float pivot = t->run->emitter->material.pivot[1];
    fv_edges last[FV_LANES];
    int whole = t->count / FV_LANES;
    for (int i = 0; i < t->vectors; i++) {
        vvec3 middle = v3_add(get(placed->positions, i), placed->offset);
        vvec3 across = v3_scale(get(column_triple(k->axes), i),
                                within_half(seen->sizes[0][i] * placed->size_scale));
        vvec3 top = v3_add_scaled(middle, across, v_splat(0.5f - pivot));
        vvec3 bottom = v3_add_scaled(middle, across, v_splat(-0.5f - pivot));
        vuint words[8] = {v_bits(top.x),    v_bits(top.y),       v_bits(top.z),
                          v_bits(k->us[i]), v_bits(bottom.x),    v_bits(bottom.y),
                          v_bits(bottom.z), v_bits(k->alongs[i])};
        v_store_records(i < whole ? (void *)(out + (size_t)i * sizeof last) : (void *)last, words);
    }
    memcpy(out + (size_t)whole * sizeof last, last, (size_t)(t->count % FV_LANES) * sizeof *last);
}

static void draw_knots(tile *t, const fv_tracing *traced, const fv_draw_target *target, int first,
                       knot_tile *k, outlook ways[2]) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    look seen;
    load_knots(t, traced, first, k, seen.ages);
    find_look_at_ages(t, target->streams[FV_STREAM_VELOCITY] != NULL,
                      target->streams[FV_STREAM_DATA] && emitter->data_reads_speed, &seen);
    multiply_along(t, k->alongs, &seen);

    placing placed;
    placed.positions = column_triple(k->positions);
    placed.offset = v3_splat(0, 0, 0);
    placed.size_scale = seen.size_factor * target->size_scale;
    if (emitter->material.facing != FV_FACING_BLADE || emitter->ribbon.twists ||
        fv_is_stored(&k->layout, FV_START_ROTATION)) {
        column spans;
        float reach =
            WIDTHS_IN_TURN * placed.size_scale * (1 + 2 * fabsf(emitter->material.pivot[1]));
        for (int i = 0; i < t->vectors; i++) {
            spans[i] = seen.sizes[0][i] * reach;
        }
        find_joints(t, traced, first, spans, ways);
        find_sides(t, target->view, ways, seen.rotations, k);
    }
    if (target->pull != 0) {
        pull_toward_eye(t, target->view, target->pull, &seen, &placed);
    }
    write_sprites(t, &seen, &placed, false, target->span,
                  stream_at(target, FV_STREAM_SPRITE, first));
    write_edges(t, &seen, &placed, k, stream_at(target, FV_STREAM_EDGES, first));
    write_other_streams(t, &seen, placed.size_scale, target, first);
}

static void draw_ribbon(const fv_run *run, const fv_tracing *traced, const fv_draw_target *target) {
    const fv_compiled_emitter *emitter = run->emitter;
    knot_tile k;
    plan_copies(run,
                target->streams[FV_STREAM_VELOCITY] || emitter->look_reads_speed ||
                    emitter->data_reads_speed,
                &k);
    fv_run as_knots = *run;
    as_knots.layout = &k.layout;
    outlook ways[2];
    ways[0].steps = ways[1].steps = 0;
    for (int first = 0; first < traced->count; first += FV_TILE_SIZE) {
        int count = traced->count - first < FV_TILE_SIZE ? traced->count - first : FV_TILE_SIZE;
        tile t = {&as_knots, floats_of(k.streams[0]), FV_TILE_SIZE, count, vectors_for(count), NULL,
                  NULL};
        draw_knots(&t, traced, target, first, &k, ways);
    }
}

#endif
