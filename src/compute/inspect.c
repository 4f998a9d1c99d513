// Reading the GPU's particles back. Each pool is drawn as a batch of its own, with every stream.
#include "compute/list.h"

#include "world/batch.h"

// A walk over the pools on the GPU, in the order that particles are visited in.
typedef struct cursor {
    const fv_world *world;
    int instance;
    int emitter;
    const fv_emitter_state *state;
    fv_pool_context context;
} cursor;

static bool move_on(cursor *at) {
    for (; at->instance != FV_NONE; at->emitter = -1) {
        const fv_instance_record *instance = fv_record_at(at->world, at->instance);
        while (++at->emitter < fv_emitter_count(instance)) {
            at->state = &instance->parts.emitters[at->emitter];
            if (at->state->pool.chunks.remote && at->state->pool.chunks.count > 0) {
                at->context = fv_context_of(at->world, instance, at->emitter);
                return true;
            }
        }
        at->instance = instance->next;
    }
    return false;
}

static cursor start_walk(const fv_world *world) {
    return (cursor){.world = world, .instance = world->first, .emitter = -1};
}

static fv_batch batch_for(const cursor *at) {
    const fv_compiled_emitter *emitter = at->context.emitter;
    fv_batch batch =
        fv_batch_for(emitter, ~(emitter->is_oriented ? 0 : 1U << FV_STREAM_ORIENTATION));
    batch.streams |= 1U << FV_STREAM_EDGES;
    batch.strides[FV_STREAM_EDGES] = FV_EXACT_SIZE * sizeof(float);
    batch.count = fv_gpu_pool_of(&at->state->pool.chunks)->most_alive;
    batch.span_count = 1;
    return batch;
}

// The totals are copied as a batch is tallied, so with no pools there is one with no spans.
static void add_empty_batch(fv_full_compute *list, const fv_gpu *gpu, uint32_t view) {
    uint32_t batch = fv_add_drawn_batch(list, &(fv_batch){0}, 0, view);
    fv_begin_pass(list, gpu->has_state, 0, 0);
    fv_add_item(list, batch, 1);
    fv_end_pass(list, fv_shared_program(FV_KERNEL_TALLY), true);
}

bool fv_world_inspect_gpu(const fv_world *world, bool only_counts, fv_compute_list *list) {
    fv_full_compute *full = (fv_full_compute *)list;
    fv_camera camera = fv_default_camera();
    fv_empty_compute(full);
    if (!world->gpu || world->gpu->most_words == 0) {
        return true;
    }
    uint32_t view = fv_begin_drawing(full, &camera, 1);
    for (cursor at = start_walk(world); move_on(&at);) {
        fv_batch batch = batch_for(&at);
        batch.streams = only_counts ? 0 : batch.streams;
        fv_drawn_span span = {.pool = &at.state->pool,
                              .run = fv_pool_run(&at.state->pool, &at.context),
                              .data = at.state->data,
                              .streams = batch.streams};
        fv_add_drawn_span(full, fv_add_drawn_batch(full, &batch, 0, view), 0, &span);
    }
    if (full->task_count == 0) {
        add_empty_batch(full, world->gpu, view);
    }
    return fv_end_drawing(full, world->gpu);
}

typedef struct reading {
    const uint32_t *batch; // Its record.
    const uint32_t *scratch;
    fv_vec3 anchor; // In the root's frame.
} reading;

static const void *element(const reading *from, fv_stream stream, size_t size, size_t index) {
    return (const char *)(from->scratch + from->batch[FV_DRAWN_STREAMS + stream]) + size * index;
}

static void read_particle(const reading *from, size_t index, fv_particle *particle) {
    const fv_compiled_emitter *emitter = particle->material->compiled;
    const fv_sprite *sprite = element(from, FV_STREAM_SPRITE, sizeof *sprite, index);
    const fv_movement *movement = element(from, FV_STREAM_VELOCITY, sizeof *movement, index);
    const fv_identity *identity = element(from, FV_STREAM_ID, sizeof *identity, index);
    const fv_frame *frame = element(from, FV_STREAM_FRAME, sizeof *frame, index);
    const float *exact = element(from, FV_STREAM_EDGES, FV_EXACT_SIZE * sizeof(float), index);
    particle->id = identity->id;
    particle->age = identity->age;
    particle->lifetime = identity->lifetime;
    particle->position = fv_add(from->anchor, fv_vec3_from_floats(sprite->position));
    particle->velocity = fv_vec3_from_floats(movement->velocity);
    memcpy(particle->size, exact + FV_EXACT_SIZES, sizeof particle->size);
    memcpy(particle->color, exact + FV_EXACT_COLOR, sizeof particle->color);
    particle->rotation = exact[FV_EXACT_ROTATION];
    particle->alpha = exact[FV_EXACT_COLOR + 3];
    particle->emission = exact[FV_EXACT_EMISSION];
    particle->frame = (float)frame->current + (float)frame->blend / 65536;
    particle->data =
        element(from, FV_STREAM_DATA, (size_t)emitter->data_floats * sizeof(float), index);
    if (emitter->is_oriented) {
        memcpy(particle->orientation,
               element(from, FV_STREAM_ORIENTATION, sizeof(fv_orientation), index),
               sizeof particle->orientation);
    }
}

static int visit_pool(const cursor *at, reading from, fv_particle_visitor *visitor, void *user) {
    const fv_instance_record *instance = fv_record_at(at->world, at->instance);
    const fv_compiled_emitter *emitter = at->context.emitter;
    fv_particle particle = {.instance = fv_id_of(at->world, instance),
                            .user_data = instance->user_data,
                            .emitter = emitter->name,
                            .orientation = {0, 0, 0, 1},
                            .material = &emitter->material};
    from.anchor = fv_map_point(&at->context.placement.frame->matrix,
                               fv_gpu_pool_of(&at->state->pool.chunks)->anchor);
    uint32_t count = from.scratch[from.batch[FV_DRAWN_COMMAND] + 1];
    for (uint32_t i = 0; visitor && i < count; i++) {
        read_particle(&from, emitter->sort == FV_SORT_NEWEST_FIRST ? count - 1 - i : i, &particle);
        visitor(user, &particle);
    }
    return (int)count;
}

fv_gpu_counts fv_world_visit_gpu_particles(const fv_world *world, const fv_compute_list *list,
                                           const void *scratch, fv_particle_visitor *visitor,
                                           void *user) {
    if (list->dispatch_count == 0) {
        return (fv_gpu_counts){0};
    }
    const uint32_t *words = scratch;
    fv_gpu_counts counts = {0, words[FV_TOTAL_BORN], words[FV_TOTAL_DROPPED],
                            words[FV_TOTAL_MISSED]};
    // The first dispatch tallies the batches, in the order of the walk.
    const uint32_t *table = list->words + list->dispatches[0].pass + FV_PASS_ITEMS;
    cursor at = start_walk(world);
    for (uint32_t nth = 0; nth < table[0] && move_on(&at); nth++) {
        reading from = {.batch = list->words + table[2 + 2 * nth], .scratch = words};
        counts.alive += visit_pool(&at, from, visitor, user);
    }
    return counts;
}
