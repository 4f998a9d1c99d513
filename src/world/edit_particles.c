// Lets the game change living particles, a tile at a time.
#include "world/world.h"

#include "base/matrix.h"

#include <favilla/control.h>

#include <string.h>

// A tile as the game sees it, twice: what it was shown, and what it made of that.
typedef struct editing {
    float shown[6][FV_TILE_SIZE]; // Positions, then velocities.
    float edited[6][FV_TILE_SIZE];
    float ages[FV_TILE_SIZE];
    float lifetimes[FV_TILE_SIZE];
    uint32_t ids[FV_TILE_SIZE];
    fv_matrix to_frame;
    const fv_run *run;
    fv_particle_editor *editor;
    void *user;
} editing;

static float *stream_in(const fv_block *block, int stream, int first) {
    return block->data + (size_t)stream * (size_t)block->stride + first;
}

static void add_scaled(const float *restrict from, float factor, int count, float *restrict to) {
    for (int i = 0; i < count; i++) {
        to[i] += factor * from[i];
    }
}

// `to` += `matrix` * `from`.
static void add_mapped(const fv_matrix *matrix, float *const from[3], int count,
                       float *const to[3]) {
    const fv_vec3 columns[] = {matrix->x, matrix->y, matrix->z};
    for (int column = 0; column < 3; column++) {
        float factors[] = {(float)columns[column].x, (float)columns[column].y,
                           (float)columns[column].z};
        for (int row = 0; row < 3; row++) {
            if (factors[row] != 0) {
                add_scaled(from[column], factors[row], count, to[row]);
            }
        }
    }
}

// Only the changes go back, so that what is left alone keeps every bit.
static void keep_changes(editing *e, int count, float *const streams[6]) {
    float *changes[6];
    for (int n = 0; n < 6; n++) {
        changes[n] = e->edited[n];
        // With no arithmetic under a condition, these loops compile to vector code.
        for (int i = 0; i < FV_TILE_SIZE; i++) {
            float edited = e->edited[n][i];
            float shown = e->shown[n][i];
            e->edited[n][i] = fabsf(edited) <= (float)FV_MAX_NUMBER ? edited : shown;
        }
        for (int i = 0; i < FV_TILE_SIZE; i++) {
            e->edited[n][i] -= e->shown[n][i];
        }
    }
    add_mapped(&e->to_frame, changes, count, streams);
    add_mapped(&e->to_frame, changes + 3, count, streams + 3);
}

static void edit_tile(editing *e, const fv_kernels *kernels, const fv_block *block, int first) {
    const fv_matrix *frame = &e->run->frame->matrix;
    int count = block->count - first < FV_TILE_SIZE ? block->count - first : FV_TILE_SIZE;
    float *streams[6];
    float *shown[6];
    for (int n = 0; n < 6; n++) {
        streams[n] = stream_in(block, FV_POSITION + n, first);
        shown[n] = memset(e->shown[n], 0, sizeof e->shown[n]);
    }
    add_mapped(frame, streams, count, shown);
    add_mapped(frame, streams + 3, count, shown + 3);
    memcpy(e->edited, e->shown, sizeof e->edited);
    memcpy(e->ids, stream_in(block, FV_ID, first), (size_t)count * sizeof *e->ids);
    kernels->read_lives(e->run, block, first, e->ages, e->lifetimes);

    fv_particle_span span = {count,
                             e->ids,
                             e->ages,
                             e->lifetimes,
                             {e->edited[0], e->edited[1], e->edited[2]},
                             {e->edited[3], e->edited[4], e->edited[5]},
                             fv_map_point(frame, block->anchor)};
    e->editor(e->user, &span);

    keep_changes(e, count, streams);
    float *lifetimes = stream_in(block, fv_stream_of(e->run->layout, FV_START_LIFETIME), first);
    for (int i = 0; i < count; i++) {
        float wanted = e->lifetimes[i] < 0 ? 0 : e->lifetimes[i];
        float old = lifetimes[i];
        lifetimes[i] = wanted <= (float)FV_MAX_SECONDS ? wanted : old;
    }
}

bool fv_instance_edit_particles(fv_world *world, fv_instance instance, const char *emitter,
                                fv_particle_editor *editor, void *user) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    int index = record ? fv_find_emitter(world, record, emitter) : -1;
    if (index < 0 || (!editor && !fv_is_given(NULL, "editor", &world->error))) {
        return false;
    }
    if (!fv_update_frame(world, record, index)) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the particles' frame has a scale of zero");
    }
    fv_pool *pool = &record->parts.emitters[index].pool;
    if (pool->chunks.remote) {
        return fv_fail(&world->error, FV_ERROR_INVALID,
                       "the particles are on the GPU; to edit them, set `runs_on` to \"cpu\"");
    }
    fv_pool_context context = fv_context_of(world, record, index);
    fv_run run = fv_pool_run(pool, &context);
    if (!fv_chunks_store_more(&pool->chunks, &world->store, &run,
                              fv_start_values(FV_START_LIFETIME, 1), false)) {
        return fv_fail_memory(&world->error);
    }
    editing e = {.to_frame = fv_matrix_inverse(&run.frame->matrix),
                 .run = &run,
                 .editor = editor,
                 .user = user};
    for (fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        for (int first = 0; first < chunk->block.count; first += FV_TILE_SIZE) {
            edit_tile(&e, world->store.kernels, &chunk->block, first);
        }
        chunk->safe_until = context.now;
        world->store.kernels->measure(&run, &chunk->block);
    }
    return true;
}
