// Writes draw data.
#ifndef FV_KERNELS_CPU_DRAW_H
#define FV_KERNELS_CPU_DRAW_H

#include "base/simd/prefetch.h"
#include "kernels/cpu/streams.h"

_Static_assert(sizeof(fv_sprite) == 32, "a sprite is eight words");

#define LARGEST_HALF 65504.0f

FV_KERNEL vfloat within_half(vfloat value) {
    return v_clamp(value, 0.0f, LARGEST_HALF);
}

// The nearest binary16 from 0 to `most`. The sum doubles a normal one, and gives a subnormal one
// the exponent below theirs. Then the exponent's bias is lowered, and 13 bits are rounded away.
FV_KERNEL vuint to_half(vfloat value, float most) {
    const float least_normal = 0x1p-14f;
    vfloat sum = v_clamp(value + v_max(value, v_splat(least_normal)), least_normal, 2 * most);
    return (v_bits(sum) + (0x1000U - (113U << 23))) >> 13;
}

// Adding a number whose last place is the unit rounds to that unit, and leaves the count of them
// in the low bits.
FV_KERNEL vuint in_65536ths(vfloat turns) {
    return v_bits(turns - v_round(turns) + 192.0f);
}

// Where the particles are drawn: `positions` + `offset`, at their sizes times `size_scale`.
typedef struct placing {
    triple positions;
    vvec3 offset;
    float size_scale;
    column spare[3];
} placing;

// What a tile's sprites are made of.
typedef struct sprite_parts {
    triple positions;
    vvec3 offset;
    line widths;
    line heights;
    line rgba[4];
    line emissions;
    vuint level_emission; ///< Most are level, and so are converted once.
    line turns;
    const vfloat *life;
    uint32_t span;
} sprite_parts;

// The words of fv_sprite, on a little-endian CPU.
FV_KERNEL void store_sprites(void *sprites, const sprite_parts *parts, int i, bool has_axes) {
    vvec3 position = v3_add(get(parts->positions, i), parts->offset);
    vuint width = to_half(line_at(parts->widths, i), LARGEST_HALF);
    vuint height = has_axes ? to_half(line_at(parts->heights, i), LARGEST_HALF) : width;
    vuint rgba[4];
    for (int channel = 0; channel < 4; channel++) {
        rgba[channel] = to_half(line_at(parts->rgba[channel], i), channel < 3 ? LARGEST_HALF : 1);
    }
    vuint emission = parts->emissions.slope == 0
                         ? parts->level_emission
                         : to_half(line_at(parts->emissions, i), LARGEST_HALF);
    vuint words[8] = {
        v_bits(position.x),
        v_bits(position.y),
        v_bits(position.z),
        width | (height << 16),
        rgba[0] | (rgba[1] << 16),
        rgba[2] | (rgba[3] << 16),
        emission | (in_65536ths(line_at(parts->turns, i)) << 16),
        v_round_to_int(parts->life[i] * 65535.0f) + (parts->span << 16),
    };
    v_store_records(sprites, words);
}

// Packing is all arithmetic, so the memory that the next tile reads can arrive meanwhile.
FV_KERNEL void prefetch_next_tile(const tile *t, int i) {
    static const int wanted[] = {FV_POSITION, FV_POSITION + 1, FV_POSITION + 2,
                                 FV_ID,       FV_BIRTH_HIGH,   FV_BIRTH_LOW};
    for (int n = 0; n < FV_COUNT_OF(wanted); n++) {
        FV_PREFETCH(stream(t, wanted[n]) + TILE_VECTORS + i);
    }
}

FV_KERNEL void write_sprites(const tile *t, const look *seen, const placing *placed, bool has_axes,
                             uint32_t span, char *restrict sprites) {
    const sprite_parts parts = {
        .positions = placed->positions,
        .offset = placed->offset,
        .widths = scale_line(seen->sizes[0], placed->size_scale),
        .heights = scale_line(seen->sizes[has_axes], placed->size_scale),
        .rgba = {seen->rgba[0], seen->rgba[1], seen->rgba[2], seen->rgba[3]},
        .emissions = seen->emissions,
        .level_emission = to_half(v_splat(seen->emissions.base), LARGEST_HALF),
        .turns = scale_line(seen->rotations, TURNS_PER_DEGREE),
        .life = seen->life,
        .span = span,
    };
    const tile here = *t; // A copy, which no store can be taken to change.
    int whole = here.count / FV_LANES;
    // The last vector goes by way of the stack, as nothing may be written past the end.
    fv_sprite last[FV_LANES];
    for (int i = 0; i < here.vectors; i++) {
        if (here.count == FV_TILE_SIZE && i % VECTORS_PER_CACHE_LINE == 0) {
            prefetch_next_tile(&here, i);
        }
        void *to = i < whole ? (void *)(sprites + (size_t)i * sizeof last) : (void *)last;
        store_sprites(to, &parts, i, has_axes);
    }
    for (int i = whole * FV_LANES; i < here.count; i++) {
        memcpy(sprites + (size_t)i * sizeof(fv_sprite), &last[i % FV_LANES], sizeof(fv_sprite));
    }
}

static void write_depth_keys(const tile *t, const placing *placed, const fv_draw_target *target,
                             int first) {
    vvec3 slope = splat_vector(target->depth.slope);
    float base = (float)(fv_dot(target->offset, target->depth.slope) + target->depth.base);
    vuint keys[TILE_VECTORS];
    for (int i = 0; i < t->vectors; i++) {
        vfloat key = v3_dot(get(placed->positions, i), slope) + base;
        keys[i] = v_round_to_int(v_clamp(key, 0.0f, (float)((1 << FV_KEY_BITS) - 1)));
    }
    memcpy(target->depth.keys + first, keys, (size_t)t->count * sizeof(uint32_t));
}

// Moves particles along their lines of sight, and keeps their sizes on screen.
static void pull_toward_eye(const tile *t, const fv_viewpoint *view, float distance, look *seen,
                            placing *placed) {
    if (!view->is_perspective) {
        placed->offset = v3_add_scaled(placed->offset, splat_vector(view->eye), v_splat(distance));
        return;
    }
    int axes = seen->has_axes ? 3 : 1;
    for (int axis = 0; axis < axes; axis++) {
        settle(t, &seen->sizes[axis], seen->rooms.sizes[axis]);
    }
    vvec3 from_eye = v3_subtract(placed->offset, splat_vector(view->eye));
    for (int i = 0; i < t->vectors; i++) {
        vvec3 ray = v3_add(get(placed->positions, i), from_eye);
        vfloat share = v_share_after_pull(ray, distance);
        put(column_triple(placed->spare), i, v3_scale(ray, share));
        for (int axis = 0; axis < axes; axis++) {
            seen->rooms.sizes[axis][i] *= share;
        }
    }
    placed->positions = column_triple(placed->spare);
    placed->offset = splat_vector(view->eye);
}

// Where the tile at `first` goes in a stream.
FV_KERNEL char *stream_at(const fv_draw_target *target, fv_stream which, int first) {
    return target->streams[which] + (size_t)first * (size_t)target->strides[which];
}

static void write_other_streams(const tile *t, const look *seen, float size_scale,
                                const fv_draw_target *target, int first) {
    if (target->streams[FV_STREAM_VELOCITY]) {
        write_velocities(t, seen, stream_at(target, FV_STREAM_VELOCITY, first));
    }
    if (target->streams[FV_STREAM_ID]) {
        write_identities(t, seen, stream_at(target, FV_STREAM_ID, first));
    }
    if (target->streams[FV_STREAM_ORIENTATION]) {
        column depths;
        for (int i = 0; i < t->vectors; i++) {
            depths[i] = within_half(line_at(sizes_along(seen, 2), i) * size_scale);
        }
        write_orientations(t, seen, depths, target->turn,
                           stream_at(target, FV_STREAM_ORIENTATION, first));
    }
    if (target->streams[FV_STREAM_FRAME]) {
        write_frames(t, seen, stream_at(target, FV_STREAM_FRAME, first));
    }
    if (target->streams[FV_STREAM_WRITTEN]) {
        write_written(t, stream_at(target, FV_STREAM_WRITTEN, first));
    }
    if (target->streams[FV_STREAM_DATA]) {
        write_data(t, target->data, stream_at(target, FV_STREAM_DATA, first));
    }
}

static void draw_tile(tile *t, const fv_draw_target *target, int first) {
    bool wants_speed = target->streams[FV_STREAM_DATA] && t->run->emitter->data_reads_speed;
    look seen;
    find_look(t, target->view, target->streams[FV_STREAM_VELOCITY] != NULL, wants_speed, &seen);

    placing placed;
    placed.positions = in_root_axes(t, stream_triple(t, FV_POSITION), placed.spare);
    placed.offset = splat_vector(target->offset);
    placed.size_scale = target->size_scale;
    if (target->depth.keys) {
        write_depth_keys(t, &placed, target, first);
    }
    if (target->pull != 0) {
        pull_toward_eye(t, target->view, target->pull, &seen, &placed);
    }
    char *sprites = stream_at(target, FV_STREAM_SPRITE, first);
    if (seen.has_axes) {
        write_sprites(t, &seen, &placed, true, target->span, sprites);
    } else {
        write_sprites(t, &seen, &placed, false, target->span, sprites);
    }
    if (target->has_other_streams) {
        write_other_streams(t, &seen, placed.size_scale, target, first);
    }
}

static void draw(const fv_run *run, const fv_block *block, const fv_draw_target *target) {
    for (int first = 0; first < block->count; first += FV_TILE_SIZE) {
        tile t = tile_at(run, block, first);
        draw_tile(&t, target, first);
    }
}

#endif
