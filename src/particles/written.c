#include "particles/written.h"

#include "effect/names.h"

#include <string.h>

#define ALL_WRITTEN fv_start_values(FV_START_WRITTEN, FV_MAX_WRITTEN)

static float *values_in(const fv_chunk *chunk, int stream) {
    return chunk->block.data + (size_t)stream * (size_t)chunk->block.stride;
}

bool fv_written_make_room(fv_pool *pool, fv_store *store, const fv_pool_context *context,
                          const fv_channel *channel) {
    fv_run run = fv_pool_run(pool, context);
    return fv_chunks_store_more(
        &pool->chunks, store, &run,
        fv_start_values(FV_START_WRITTEN + channel->written_offset, channel->components), false);
}

// Ids wrap round, but how many births ago each was does not: it falls along the pool.
static uint32_t births_ago(const fv_pool *pool, const fv_chunk *chunk, int index) {
    uint32_t id = 0;
    memcpy(&id, values_in(chunk, FV_ID) + index, sizeof id);
    return pool->next_id - id;
}

// A place in the pool, which stays near the last particle that was found.
typedef struct cursor {
    const fv_chunk *chunk;
    int index;
} cursor;

static bool find_particle(const fv_pool *pool, uint32_t id, cursor *at) {
    uint32_t wanted = pool->next_id - id;
    if (at->index + 1 < at->chunk->block.count &&
        births_ago(pool, at->chunk, at->index + 1) == wanted) {
        at->index++;
        return true;
    }
    if (wanted > births_ago(pool, at->chunk, 0)) {
        at->chunk = pool->chunks.first;
    }
    while (at->chunk->next && wanted <= births_ago(pool, at->chunk->next, 0)) {
        at->chunk = at->chunk->next;
    }
    at->index = 0;
    for (int last = at->chunk->block.count - 1; at->index < last;) {
        int middle = at->index + (last - at->index) / 2;
        if (births_ago(pool, at->chunk, middle) > wanted) {
            at->index = middle + 1;
        } else {
            last = middle;
        }
    }
    return births_ago(pool, at->chunk, at->index) == wanted;
}

void fv_written_set(fv_pool *pool, const fv_channel *channel, const uint32_t *ids,
                    uint32_t first_id, int count, const float *values) {
    int stream = fv_stream_of(&pool->chunks.layout, FV_START_WRITTEN + channel->written_offset);
    cursor at = {pool->chunks.first, 0};
    for (int i = 0; at.chunk && i < count; i++) {
        if (!find_particle(pool, ids ? ids[i] : first_id + (uint32_t)i, &at)) {
            continue;
        }
        const float *value = values + (size_t)i * (size_t)channel->components;
        for (int n = 0; n < channel->components; n++) {
            values_in(at.chunk, stream + n)[at.index] =
                value[0] == FV_NO_VALUE ? FV_NO_VALUE : value[n];
        }
    }
}

// For each of the numbers that `next` lets the game write, the stored one that it continues, or -1.
static void find_sources(const fv_pool *pool, const fv_compiled_emitter *emitter,
                         const fv_compiled_emitter *next, int sources[FV_MAX_WRITTEN]) {
    for (int n = 0; n < FV_MAX_WRITTEN; n++) {
        sources[n] = -1;
    }
    for (int i = 0; i < emitter->material.channel_count; i++) {
        const fv_channel *old = &emitter->material.channels[i];
        if (old->written_offset < 0 ||
            !fv_is_stored(&pool->chunks.layout, FV_START_WRITTEN + old->written_offset)) {
            continue;
        }
        const fv_channel *heir = fv_channel_heir(next, old);
        for (int n = 0; heir && heir->written_offset >= 0 && n < old->components; n++) {
            sources[heir->written_offset + n] = old->written_offset + n;
        }
    }
}

fv_start_set fv_written_needs(const fv_pool *pool, const fv_compiled_emitter *emitter,
                              const fv_compiled_emitter *next) {
    int sources[FV_MAX_WRITTEN];
    find_sources(pool, emitter, next, sources);
    fv_start_set needed = 0;
    for (int n = 0; n < FV_MAX_WRITTEN; n++) {
        needed |= sources[n] >= 0 ? fv_start_values(FV_START_WRITTEN + n, 1) : 0;
    }
    return needed;
}

void fv_written_carry(fv_pool *pool, const fv_compiled_emitter *emitter,
                      const fv_compiled_emitter *next) {
    const fv_layout *layout = &pool->chunks.layout;
    if (!(layout->stored & ALL_WRITTEN)) {
        return;
    }
    int sources[FV_MAX_WRITTEN];
    find_sources(pool, emitter, next, sources);
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        float *streams[FV_MAX_WRITTEN];
        for (int n = 0; n < FV_MAX_WRITTEN; n++) {
            int value = FV_START_WRITTEN + n;
            streams[n] =
                fv_is_stored(layout, value) ? values_in(chunk, fv_stream_of(layout, value)) : NULL;
        }
        for (int i = 0; i < chunk->block.count; i++) {
            float moved[FV_MAX_WRITTEN];
            for (int n = 0; n < FV_MAX_WRITTEN; n++) {
                moved[n] = sources[n] < 0 ? FV_NO_VALUE : streams[sources[n]][i];
            }
            for (int n = 0; n < FV_MAX_WRITTEN; n++) {
                if (streams[n]) {
                    streams[n][i] = moved[n];
                }
            }
        }
    }
}
