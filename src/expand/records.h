// Reads draw records into lanes.
#ifndef FV_EXPAND_RECORDS_H
#define FV_EXPAND_RECORDS_H

#include "expand/job.h"
#include "kernels/maths.h"

// The words of each record, on a little-endian CPU.
enum {
    WORD_POSITION,
    WORD_SIZE = WORD_POSITION + 3,
    WORD_RED_GREEN,
    WORD_BLUE_ALPHA,
    WORD_EMISSION_ROTATION,
    WORD_LIFE_SPAN,
    WORD_EXTRA, ///< A velocity or an orientation.
    WORD_FRAMES = WORD_EXTRA + 5,
    WORD_FRAME_BLEND,
    WORD_COUNT,
};

/// One vector of particles.
typedef struct records {
    vuint words[WORD_COUNT];
    int count;
} records;

/// Lanes past `count` repeat the last record, so that nothing is read past the end.
FV_KERNEL void load_words(vuint *words, const char *from, size_t size, int count) {
    uint32_t columns[8][FV_LANES];
    for (int lane = 0; lane < FV_LANES; lane++) {
        const char *record = from + (size_t)(lane < count ? lane : count - 1) * size;
        for (size_t word = 0; word < size / 4; word++) {
            memcpy(&columns[word][lane], record + 4 * word, 4);
        }
    }
    memcpy(words, columns, size / 4 * sizeof(vuint));
}

FV_KERNEL void load_records(const fv_expand_job *job, size_t first, int count, records *out) {
    const char *const *streams = job->streams;
    const char *sprites = streams[FV_STREAM_SPRITE] + first * sizeof(fv_sprite);
    out->count = count;
    if (count == FV_LANES) {
        v_load_records(sprites, out->words);
    } else {
        load_words(out->words, sprites, sizeof(fv_sprite), count);
    }
    fv_render_type type = job->material->type;
    if (type == FV_RENDER_STRETCHED) {
        size_t size = sizeof(fv_movement);
        load_words(out->words + WORD_EXTRA, streams[FV_STREAM_VELOCITY] + first * size, size,
                   count);
    } else if (type == FV_RENDER_FREE || type == FV_RENDER_MESH) {
        size_t size = sizeof(fv_orientation);
        load_words(out->words + WORD_EXTRA, streams[FV_STREAM_ORIENTATION] + first * size, size,
                   count);
    }
    if (streams[FV_STREAM_FRAME]) {
        size_t size = sizeof(fv_frame);
        load_words(out->words + WORD_FRAMES, streams[FV_STREAM_FRAME] + first * size, size, count);
    }
}

/// Moves the lanes whose bits are set to the front.
static void keep_records(records *particles, unsigned bits) {
    vuint order = v_survivor_order(bits);
    for (int word = 0; word < WORD_COUNT; word++) {
        particles->words[word] = v_bits(v_permute(v_from_bits(particles->words[word]), order));
    }
    particles->count = v_count_bits(bits);
}

FV_KERNEL vvec3 vector_in(const vuint words[3]) {
    return v3(v_from_bits(words[0]), v_from_bits(words[1]), v_from_bits(words[2]));
}

/// A binary16 number that is finite and not negative, in the low bits of a word.
FV_KERNEL vfloat half_in(vuint word) {
    vuint bits = word & 0x7fffU;
    vfloat steps = v_from_int(bits);
    return v_select(v_less(steps, v_splat(1024.0f)), steps * 0x1p-24f,
                    v_from_bits((bits << 13) + (112U << 23)));
}

#endif
