// Writes draw data.
#ifndef FV_KERNELS_CPU_DRAW_H
#define FV_KERNELS_CPU_DRAW_H

#include "kernels/cpu/streams.h"

_Static_assert(sizeof(fv_sprite) == 32, "a sprite is eight words");

FV_KERNEL vfloat within_half(vfloat value) {
    return v_clamp(value, 0.0f, 65504.0f);
}

// Where the particles are drawn: `positions` + `offset`, at their sizes times `size_scale`.
typedef struct placing {
    triple positions;
    vvec3 offset;
    float size_scale;
    column spare[3];
} placing;

// The words of fv_sprite, on a little-endian CPU.
FV_KERNEL void store_sprites(void *sprites, vvec3 position, const look *seen, int i,
                             float size_scale, bool has_axes, uint32_t span) {
    vfloat width = within_half(seen->sizes[0][i] * size_scale);
    vfloat height = has_axes ? within_half(seen->sizes[1][i] * size_scale) : width;
    vfloat turns = v_wrap_turns(seen->rotations[i] * TURNS_PER_DEGREE);
    vuint words[8] = {
        v_bits(position.x),
        v_bits(position.y),
        v_bits(position.z),
        v_pack_halves(width, height),
        v_pack_halves(within_half(seen->rgba[0][i]), within_half(seen->rgba[1][i])),
        v_pack_halves(within_half(seen->rgba[2][i]), v_clamp(seen->rgba[3][i], 0.0f, 1.0f)),
        v_pack_halves(within_half(seen->emissions[i]), v_splat(0.0f)) |
            (v_round_to_int(turns * 65536.0f) << 16),
        v_round_to_int(seen->life[i] * 65535.0f) | (span << 16),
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
    triple positions = placed->positions;
    vvec3 offset = placed->offset;
    float size_scale = placed->size_scale;
    int whole = t->count / FV_LANES;
    // The last vector goes by way of the stack, as nothing may be written past the end.
    fv_sprite last[FV_LANES];
    for (int i = 0; i < t->vectors; i++) {
        prefetch_next_tile(t, i);
        void *to = i < whole ? (void *)(sprites + (size_t)i * sizeof last) : (void *)last;
        store_sprites(to, v3_add(get(positions, i), offset), seen, i, size_scale, has_axes, span);
    }
    for (int i = whole * FV_LANES; i < t->count; i++) {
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
    vvec3 from_eye = v3_subtract(placed->offset, splat_vector(view->eye));
    for (int i = 0; i < t->vectors; i++) {
        vvec3 ray = v3_add(get(placed->positions, i), from_eye);
        vfloat share = v_share_after_pull(ray, distance);
        put(column_triple(placed->spare), i, v3_scale(ray, share));
        for (int axis = 0; axis < (seen->has_axes ? 3 : 1); axis++) {
            seen->sizes[axis][i] *= share;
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
            depths[i] = within_half(sizes_along(seen, 2)[i] * size_scale);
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
    placed.size_scale = seen.size_factor * target->size_scale;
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
