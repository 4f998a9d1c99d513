#include "particles/chunks.h"

#include "base/matrix.h"
#include "particles/remote.h"

enum {
    HEADER_SIZE = 2 * FV_BLOCK_ALIGNMENT
};

_Static_assert(sizeof(fv_chunk) <= HEADER_SIZE, "the streams start after the header");

static int room_in(const fv_chunk *chunk) {
    return chunk->block.stride - FV_WIDEST_LANES - chunk->block.count;
}

// An empty chunk with room for `capacity` particles, or for as many as a chunk can hold.
static fv_chunk *create_chunk(fv_store *store, int stream_count, int capacity, fv_vec3 anchor) {
    size_t particle_size = sizeof(float) * (size_t)stream_count;
    size_t stride = fv_round_up((size_t)capacity, FV_WIDEST_LANES) + FV_WIDEST_LANES;
    int size_class = fv_page_class(HEADER_SIZE + stride * particle_size);
    fv_chunk *chunk = fv_store_take(store, size_class);
    if (!chunk) {
        return NULL;
    }
    unsigned fitting = (unsigned)(fv_page_size(size_class) - HEADER_SIZE) / (unsigned)particle_size;
    *chunk = (fv_chunk){
        .block = {.data = (float *)((char *)chunk + HEADER_SIZE),
                  .stride = (int)(fitting - fitting % FV_WIDEST_LANES),
                  .min = {HUGE_VALF, HUGE_VALF, HUGE_VALF},
                  .max = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF},
                  .anchor = anchor},
        .safe_until = INT64_MAX,
        .size_class = size_class,
    };
    return chunk;
}

static float smaller(float a, float b) {
    return a < b ? a : b;
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

static void copy_into(fv_chunk *target, const fv_store *store, int stream_count,
                      const fv_chunk *source, int first, int count) {
    store->kernels->append(stream_count, &source->block, first, count, &target->block);
    for (int axis = 0; axis < 3; axis++) {
        target->block.min[axis] = smaller(target->block.min[axis], source->block.min[axis]);
        target->block.max[axis] = larger(target->block.max[axis], source->block.max[axis]);
    }
    target->block.fastest = larger(target->block.fastest, source->block.fastest);
    target->largest = larger(target->largest, source->largest);
    target->safe_until = fv_earlier(target->safe_until, source->safe_until);
}

// A new chunk is larger than the full one before it, so a small emitter soon lives in just one.
static bool extend(fv_chunks *chunks, fv_store *store, int incoming, fv_vec3 anchor) {
    bool continues = chunks->last && fv_same_vector(chunks->last->block.anchor, anchor);
    int capacity = incoming + (continues ? chunks->last->block.count : 0);
    fv_chunk *chunk = create_chunk(store, chunks->layout.stream_count, capacity, anchor);
    if (!chunk) {
        return false;
    }
    *(chunks->last ? &chunks->last->next : &chunks->first) = chunk;
    chunks->last = chunk;
    return true;
}

bool fv_chunks_add(fv_chunks *chunks, fv_store *store, const fv_chunk *source) {
    const fv_block *block = &source->block;
    for (int done = 0; done < block->count;) {
        int left = block->count - done;
        const fv_chunk *last = chunks->last;
        bool has_room =
            last && room_in(last) > 0 && fv_same_vector(last->block.anchor, block->anchor);
        if (!has_room && !extend(chunks, store, left, block->anchor)) {
            return false;
        }
        int count = left < room_in(chunks->last) ? left : room_in(chunks->last);
        copy_into(chunks->last, store, chunks->layout.stream_count, source, done, count);
        done += count;
        chunks->count += count;
        store->alive += count;
    }
    return true;
}

fv_chunk *fv_chunks_tidy(fv_chunks *chunks, fv_store *store, fv_chunk *previous, fv_chunk *chunk) {
    int count = chunk->block.count;
    if (count > 0) {
        if (!previous || count > room_in(previous) ||
            !fv_same_vector(previous->block.anchor, chunk->block.anchor)) {
            return chunk;
        }
        copy_into(previous, store, chunks->layout.stream_count, chunk, 0, count);
    }
    *(previous ? &previous->next : &chunks->first) = chunk->next;
    if (chunks->last == chunk) {
        chunks->last = previous;
    }
    fv_store_give(store, chunk, chunk->size_class);
    return previous;
}

void fv_chunks_clear(fv_chunks *chunks, fv_store *store) {
    if (chunks->remote) {
        chunks->remote->hooks->clear(chunks);
    }
    while (chunks->first) {
        fv_chunk *chunk = chunks->first;
        chunks->first = chunk->next;
        fv_store_give(store, chunk, chunk->size_class);
    }
    store->alive -= chunks->count;
    chunks->last = NULL;
    chunks->count = 0;
}

void fv_chunks_free(fv_chunks *chunks, fv_store *store) {
    if (chunks->remote) {
        chunks->remote->hooks->release(chunks);
    }
    fv_chunks_clear(chunks, store);
}

bool fv_chunks_store_more(fv_chunks *chunks, fv_store *store, const fv_run *run,
                          fv_start_set stored, bool fixes_color) {
    if ((stored & ~chunks->layout.stored) == 0 && !fixes_color) {
        return true;
    }
    fv_chunks wider = {.layout = fv_layout_for(chunks->layout.stored | stored)};
    if (chunks->remote) {
        chunks->layout = wider.layout;
        chunks->remote->hooks->store_more(chunks, run, fixes_color);
        return true;
    }
    for (const fv_chunk *chunk = chunks->first; chunk; chunk = chunk->next) {
        for (int first = 0; first < chunk->block.count; first += FV_TILE_SIZE) {
            fv_block scratch = fv_store_scratch(store, chunk->block.anchor);
            fv_chunk tile = *chunk;
            tile.block.data = scratch.data;
            tile.block.stride = scratch.stride;
            store->kernels->restream(run, &chunk->block, first, &wider.layout, fixes_color,
                                     &tile.block);
            if (!fv_chunks_add(&wider, store, &tile)) {
                fv_chunks_clear(&wider, store);
                return false;
            }
        }
    }
    fv_chunks_clear(chunks, store);
    *chunks = wider;
    return true;
}
