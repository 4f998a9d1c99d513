// Writes draw data for a ribbon's knots.
#ifndef FV_KERNELS_CPU_RIBBON_H
#define FV_KERNELS_CPU_RIBBON_H

#include "kernels/cpu/draw.h"
#include "kernels/cpu/joints.h"

_Static_assert(sizeof(fv_edges) == 32, "edges are eight words");

// How far each way a turn is measured. With much less, sides cross at a corner of 120 degrees.
#define WIDTHS_IN_TURN 1.5f

// Applies the curves that run along each strand.
static void multiply_along(const tile *t, const vfloat *alongs, look *seen) {
    const fv_ribbon_op *op = &t->run->emitter->ribbon;
    tile keyed = by_strand(t);
    keyed.time = alongs;
    seen->sizes[0] = times_number(&keyed, seen->sizes[0], &op->size, seen->rooms.sizes[0]);
    seen->rgba[3] = times_number(&keyed, seen->rgba[3], &op->alpha, seen->rooms.rgba[3]);
    if (!op->color.is_white) {
        column spare[4];
        line along[4];
        lines_of_color(&keyed, &op->color, op->color_numbers, along, spare);
        multiply_colors(t, along, seen->rgba, seen->rooms.rgba);
    }
}

FV_KERNEL bool has_twist(const tile *t) {
    return t->run->emitter->ribbon.twists || fv_is_stored(t->run->layout, FV_START_ROTATION);
}

FV_KERNEL vview view_from(const fv_viewpoint *view) {
    return (vview){splat_vector(view->right),    splat_vector(view->up),
                   splat_vector(view->eye),      v_splat(view->is_perspective ? 1.0f : 0.0f),
                   v_splat((float)view->y_sign), v_splat((float)view->handedness)};
}

// Replaces the tile's axes with the way to the top edge, for a half width of 1.
static void find_sides(const tile *t, const fv_viewpoint *viewpoint, const surroundings *around,
                       line rotations, knot_tile *k) {
    fv_ribbon_facing facing = t->run->emitter->material.facing;
    bool twists = has_twist(t);
    vview view = view_from(viewpoint);
    // In one loop, each vector would wait on a long chain of roots and divisions.
    vjoint joints[TILE_VECTORS];
    for (int i = 0; i < t->vectors; i++) {
        joints[i] = joint_at(around, k, i);
    }
    for (int i = 0; facing == FV_FACING_CAMERA && i < t->vectors; i++) {
        vvec3 to_eye = v_to_eye(view, get(column_triple(k->positions), i));
        put(column_triple(k->axes), i, v3_scale(to_eye, view.handedness));
    }
    for (int i = 0; i < t->vectors; i++) {
        vjoint joint = joints[i];
        vvec3 side = get(column_triple(k->axes), i);
        if (facing != FV_FACING_BLADE) {
            side = v_mitre(joint, side);
        }
        if (twists) {
            side = v3_turn(side, v3_normalize(v3_add(joint.behind, joint.ahead)),
                           v_angle(line_at(rotations, i) * TURNS_PER_DEGREE));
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
                                within_half(line_at(seen->sizes[0], i) * placed->size_scale));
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
                       knot_tile *k, surroundings *around) {
    const fv_compiled_emitter *emitter = t->run->emitter;
    look seen;
    load_knots(t, traced, first, k, seen.ages);
    find_look_at_ages(t, target->streams[FV_STREAM_VELOCITY] != NULL,
                      target->streams[FV_STREAM_DATA] && emitter->data_reads_speed, &seen);
    multiply_along(t, k->alongs, &seen);

    placing placed;
    placed.positions = column_triple(k->positions);
    placed.offset = v3_splat(0, 0, 0);
    placed.size_scale = target->size_scale;
    if (emitter->material.facing != FV_FACING_BLADE || has_twist(t)) {
        float reach =
            WIDTHS_IN_TURN * placed.size_scale * (1 + 2 * fabsf(emitter->material.pivot[1]));
        for (int i = 0; i < t->vectors; i++) {
            around->spans[i] = v_max(line_at(seen.sizes[0], i) * reach, v_splat(1e-9f));
        }
        look_round(t, traced->knots, first, around);
        find_sides(t, target->view, around, seen.rotations, k);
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
    surroundings around;
    around.tail = around.head = around.rear = around.front = -1;
    for (int first = 0; first < traced->count; first += FV_TILE_SIZE) {
        int count = traced->count - first < FV_TILE_SIZE ? traced->count - first : FV_TILE_SIZE;
        tile t = {&as_knots, (float *)k.streams, FV_TILE_SIZE, count, vectors_for(count), NULL,
                  NULL};
        draw_knots(&t, traced, target, first, &k, &around);
    }
}

#endif
