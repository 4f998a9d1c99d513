// Turns a ribbon's particles into knots, and knots back into the particles of a tile, so that their
// looks are found as any others' are.
#ifndef FV_KERNELS_CPU_KNOTS_H
#define FV_KERNELS_CPU_KNOTS_H

#include "kernels/cpu/heading.h"

// A knot moves to and from lanes as two of these.
typedef struct half_knot {
    uint32_t words[8];
} half_knot;

_Static_assert(sizeof(fv_knot) == 2 * sizeof(half_knot), "a knot is sixteen words");

// The word of a knot that a member starts at.
#define KNOT_WORD(member) (offsetof(fv_knot, member) / sizeof(uint32_t))

FV_KERNEL vvec3 vector_in_words(const vuint words[3]) {
    return v3(v_from_bits(words[0]), v_from_bits(words[1]), v_from_bits(words[2]));
}

FV_KERNEL void put_in_words(vuint words[3], vvec3 v) {
    words[0] = v_bits(v.x);
    words[1] = v_bits(v.y);
    words[2] = v_bits(v.z);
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

static void read_tile_of_knots(const tile *t, uint32_t number, int first, fv_vec3 offset,
                               fv_knot *knots) {
    column places[3];
    column axes[3];
    column ages;
    column spare[3];
    triple positions = in_root_axes(t, stream_triple(t, FV_POSITION), places);
    find_axes(t, axes);
    find_ages(t, ages);
    const vfloat *lifetimes = start_values(t, FV_START_LIFETIME, spare[0]);
    const vfloat *sizes = start_values(t, FV_START_SIZE, spare[1]);
    const vfloat *odometers = start_values(t, FV_START_ODOMETER, spare[2]);
    const vfloat *strands = stored_stream(t, t->run->layout, FV_START_STRAND);
    half_knot halves[2][FV_TILE_SIZE];
    for (int i = 0; i < t->vectors; i++) {
        vuint words[16];
        put_in_words(words + KNOT_WORD(position), v3_add(get(positions, i), splat_vector(offset)));
        words[KNOT_WORD(distance)] = words[KNOT_WORD(along)] = v_splat_uint(0);
        words[KNOT_WORD(u)] = v_bits(odometers[i]);
        words[KNOT_WORD(age)] = v_bits(ages[i]);
        words[KNOT_WORD(lifetime)] = v_bits(lifetimes[i]);
        put_in_words(words + KNOT_WORD(axis), get(column_triple(axes), i));
        words[KNOT_WORD(size)] = v_bits(sizes[i]);
        words[KNOT_WORD(id)] = v_bits(stream(t, FV_ID)[i]);
        words[KNOT_WORD(strand)] = v_bits(strands[i]);
        words[KNOT_WORD(block)] = v_splat_uint(number);
        words[KNOT_WORD(index)] = v_lane_numbers() + (uint32_t)(first + i * FV_LANES);
        v_store_records(&halves[0][(size_t)i * FV_LANES], words);
        v_store_records(&halves[1][(size_t)i * FV_LANES], words + 8);
    }
    for (int i = 0; i < t->count; i++) {
        memcpy(&knots[i], &halves[0][i], sizeof(half_knot));
        memcpy((char *)&knots[i] + sizeof(half_knot), &halves[1][i], sizeof(half_knot));
    }
}

static void read_knots(const fv_run *run, const fv_block *block, uint32_t number, fv_vec3 offset,
                       fv_knot *knots) {
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        read_tile_of_knots(&t, number, first, offset, knots + first);
    }
}

typedef struct knot_tile {
    fv_layout layout;
    int copy_count;
    int copies[FV_MOST_STREAMS][2]; // A stream that knots lack, and its place in the tile.
    column streams[FV_MOST_STREAMS];
    column positions[3];
    column axes[3];
    column distances;
    column us;
    column alongs;
} knot_tile;

static void add_copy(knot_tile *k, int from, int to) {
    k->copies[k->copy_count][0] = from;
    k->copies[k->copy_count++][1] = to;
}

static void plan_copies(const fv_run *run, bool wants_velocity, knot_tile *k) {
    fv_start_set own = fv_start_values(FV_START_LIFETIME, 1) | fv_start_values(FV_START_SIZE, 1) |
                       fv_start_values(FV_START_STRAND, 1);
    fv_start_set unused = FV_STORED_TURN | fv_start_values(FV_START_SOURCE, 1) |
                          fv_start_values(FV_START_ODOMETER, 1);
    fv_start_set copied = run->layout->stored & ~own & ~unused;
    k->layout = fv_layout_for(own | copied);
    k->copy_count = 0;
    for (int axis = 0; wants_velocity && axis < 3; axis++) {
        add_copy(k, FV_VELOCITY + axis, FV_VELOCITY + axis);
    }
    for (int value = 0; copied >> value != 0; value++) {
        if ((copied >> value) & 1U) {
            add_copy(k, fv_stream_of(run->layout, value), fv_stream_of(&k->layout, value));
        }
    }
}

// The tile's last knot fills the lanes past it.
FV_KERNEL const fv_knot *knot_in_lane(const tile *t, const fv_knot *knots, int lane) {
    return &knots[lane < t->count ? lane : t->count - 1];
}

static void copy_from_particles(const tile *t, const fv_tracing *traced, int first, knot_tile *k) {
    for (int n = 0; n < k->copy_count; n++) {
        size_t from = (size_t)k->copies[n][0];
        float *to = (float *)k->streams[k->copies[n][1]];
        for (int i = 0; i < t->vectors * FV_LANES; i++) {
            const fv_knot *knot = knot_in_lane(t, traced->knots + first, i);
            const fv_block *block = traced->blocks[knot->block];
            memcpy(to + i, block->data + from * (size_t)block->stride + knot->index, sizeof(float));
        }
    }
}

/// The tile must be over the streams of `k`.
static void load_knots(const tile *t, const fv_tracing *traced, int first, knot_tile *k,
                       vfloat *ages) {
    half_knot halves[2][FV_TILE_SIZE];
    for (int i = 0; i < t->vectors * FV_LANES; i++) {
        const char *knot = (const char *)knot_in_lane(t, traced->knots + first, i);
        memcpy(&halves[0][i], knot, sizeof(half_knot));
        memcpy(&halves[1][i], knot + sizeof(half_knot), sizeof(half_knot));
    }
    vfloat *lifetimes = stored_stream(t, &k->layout, FV_START_LIFETIME);
    vfloat *sizes = stored_stream(t, &k->layout, FV_START_SIZE);
    vfloat *strands = stored_stream(t, &k->layout, FV_START_STRAND);
    for (int i = 0; i < t->vectors; i++) {
        vuint words[16];
        v_load_records(&halves[0][(size_t)i * FV_LANES], words);
        v_load_records(&halves[1][(size_t)i * FV_LANES], words + 8);
        put(column_triple(k->positions), i, vector_in_words(words + KNOT_WORD(position)));
        put(column_triple(k->axes), i, vector_in_words(words + KNOT_WORD(axis)));
        k->distances[i] = v_from_bits(words[KNOT_WORD(distance)]);
        k->alongs[i] = v_from_bits(words[KNOT_WORD(along)]);
        k->us[i] = v_from_bits(words[KNOT_WORD(u)]);
        ages[i] = v_from_bits(words[KNOT_WORD(age)]);
        lifetimes[i] = v_from_bits(words[KNOT_WORD(lifetime)]);
        sizes[i] = v_from_bits(words[KNOT_WORD(size)]);
        strands[i] = v_from_bits(words[KNOT_WORD(strand)]);
        stream(t, FV_ID)[i] = v_from_bits(words[KNOT_WORD(id)]);
    }
    copy_from_particles(t, traced, first, k);
}

#endif
