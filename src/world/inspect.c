// Reports particles one by one, at full precision.
#include "world/inspect.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "world/batch.h"
#include "world/decals.h"

#include <string.h>

enum {
    MOST_DATA = 4 * FV_MAX_CHANNELS,
    COPY_STRIDE = FV_TILE_SIZE + FV_WIDEST_LANES,
};

// Some particles that were copied out of a block, and all that the kernels say about them. There
// are a tile's worth, or as many as their data leaves room for.
typedef struct group {
    _Alignas(FV_BLOCK_ALIGNMENT) float streams[FV_MOST_STREAMS * COPY_STRIDE];
    fv_block block;
    fv_inspected exact;
    fv_sprite sprites[FV_TILE_SIZE];
    fv_identity identities[FV_TILE_SIZE];
    fv_orientation orientations[FV_TILE_SIZE];
    fv_frame frames[FV_TILE_SIZE];
    float data[MOST_DATA];
} group;

typedef struct visit {
    const fv_world *world;
    fv_particle_visitor *visitor;
    void *user;
    const fv_choice *choice; // NULL for all.
    fv_particle particle;    // With what its pool's particles share filled in.
    group group;
} visit;

static void report(visit *v, const fv_run *run, int i) {
    static const float no_turn[4] = {0, 0, 0, 1};
    const group *g = &v->group;
    const fv_pose *frame = run->frame;
    const float *position = g->streams + (size_t)FV_POSITION * COPY_STRIDE + i;
    fv_vec3 offset = {position[0], position[COPY_STRIDE], position[(size_t)2 * COPY_STRIDE]};
    fv_vec3 velocity = {g->exact.velocity[0][i], g->exact.velocity[1][i], g->exact.velocity[2][i]};
    fv_particle *particle = &v->particle;
    particle->id = g->identities[i].id;
    particle->age = g->identities[i].age;
    particle->lifetime = g->identities[i].lifetime;
    particle->position = fv_map_point(&frame->matrix, fv_add(g->block.anchor, offset));
    particle->velocity = fv_map_vector(&frame->matrix, velocity);
    for (int n = 0; n < 3; n++) {
        particle->size[n] = g->exact.size[n][i] * (float)frame->scale;
        particle->color[n] = g->exact.color[n][i];
    }
    particle->rotation = g->exact.rotation[i];
    memcpy(particle->orientation, run->emitter->is_oriented ? g->orientations[i].rotation : no_turn,
           sizeof no_turn);
    particle->frame = (float)g->frames[i].current + (float)g->frames[i].blend / 65536;
    particle->alpha = g->exact.color[3][i];
    particle->emission = g->exact.emission[i];
    particle->data = g->data + (size_t)i * (size_t)run->emitter->data_floats;
    v->visitor(v->user, particle);
}

static void report_group(visit *v, const fv_run *run, const fv_draw_target *target) {
    const fv_kernels *kernels = v->world->store.kernels;
    group *g = &v->group;
    if (g->block.count == 0) {
        return;
    }
    kernels->inspect(run, &g->block, &g->exact);
    kernels->draw(run, &g->block, target);
    for (int i = 0; i < g->block.count; i++) {
        report(v, run, i);
    }
    g->block.count = 0;
}

static bool is_chosen(const visit *v, const fv_block *block, int index) {
    uint32_t id = 0;
    memcpy(&id, block->data + (size_t)FV_ID * (size_t)block->stride + index, sizeof id);
    return v->choice->accepts(v->user, id);
}

// Visits up to `left` of the block's particles, and returns how many are then left.
static int visit_block(visit *v, const fv_run *run, const fv_draw_target *target,
                       const fv_block *block, int left) {
    int floats = run->emitter->data_floats;
    int most = floats * FV_TILE_SIZE > MOST_DATA ? MOST_DATA / floats : FV_TILE_SIZE;
    int stride = v->choice ? 1 : most;
    group *g = &v->group;
    g->block = (fv_block){.data = g->streams, .stride = COPY_STRIDE, .anchor = block->anchor};
    for (int first = 0; first < block->count && left > 0; first += stride) {
        if (v->choice && !is_chosen(v, block, first)) {
            continue;
        }
        int count = block->count - first < stride ? block->count - first : stride;
        v->world->store.kernels->append(run->layout->stream_count, block, first, count, &g->block);
        left -= count;
        if (g->block.count == most) {
            report_group(v, run, target);
        }
    }
    report_group(v, run, target);
    return left;
}

static void visit_pool(visit *v, const fv_instance_record *instance, int emitter) {
    const fv_emitter_state *state = &instance->parts.emitters[emitter];
    fv_pool_context context = fv_context_of(v->world, instance, emitter);
    fv_run run = fv_pool_run(&state->pool, &context);
    fv_batch batch = fv_batch_for(context.emitter, 0);
    group *g = &v->group;
    fv_draw_target target = {
        .streams =
            {
                [FV_STREAM_SPRITE] = (char *)g->sprites,
                [FV_STREAM_ID] = (char *)g->identities,
                [FV_STREAM_ORIENTATION] =
                    context.emitter->is_oriented ? (char *)g->orientations : NULL,
                [FV_STREAM_FRAME] = (char *)g->frames,
                [FV_STREAM_DATA] = (char *)g->data,
            },
        .strides = batch.strides,
        .has_other_streams = true,
        .turn = fv_pose_rotation(run.frame),
        .data = state->data,
    };
    v->particle.instance = fv_id_of(v->world, instance);
    v->particle.user_data = instance->user_data;
    v->particle.emitter = context.emitter->name;
    v->particle.material = &context.emitter->material;
    int left = v->choice ? v->choice->most : state->pool.chunks.count;
    for (const fv_chunk *chunk = state->pool.chunks.first; chunk; chunk = chunk->next) {
        left = visit_block(v, &run, &target, &chunk->block, left);
    }
}

// The group is large, and needs no clearing.
static void start_visit(visit *v, const fv_world *world, const fv_choice *choice,
                        fv_particle_visitor *visitor, void *user) {
    v->world = world;
    v->visitor = visitor;
    v->user = user;
    v->choice = choice;
}

void fv_visit_chosen(const fv_world *world, const fv_instance_record *instance, int emitter,
                     fv_choice choice, fv_particle_visitor *visitor, void *user) {
    visit v;
    start_visit(&v, world, &choice, visitor, user);
    visit_pool(&v, instance, emitter);
}

void fv_world_visit_particles(const fv_world *world, fv_particle_visitor *visitor, void *user) {
    visit v;
    start_visit(&v, world, NULL, visitor, user);
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        const fv_instance_record *instance = fv_record_at(world, index);
        for (int emitter = 0; emitter < fv_emitter_count(instance); emitter++) {
            if (instance->parts.emitters[emitter].pool.chunks.count > 0) {
                visit_pool(&v, instance, emitter);
            }
        }
    }
}

static void hash_floats(uint64_t *hash, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        // Adding zero turns a negative zero into the positive one that it equals.
        *hash = fv_hash_double(*hash, numbers[i] + 0.0);
    }
}

static void hash_particle(void *user, const fv_particle *p) {
    double exact[] = {p->id,         p->position.x, p->position.y, p->position.z,
                      p->velocity.x, p->velocity.y, p->velocity.z};
    float others[] = {p->age, p->lifetime, p->rotation, p->frame, p->alpha, p->emission};
    uint64_t *hash = user;
    for (int i = 0; i < FV_COUNT_OF(exact); i++) {
        *hash = fv_hash_double(*hash, exact[i] + 0.0);
    }
    hash_floats(hash, others, FV_COUNT_OF(others));
    hash_floats(hash, p->size, FV_COUNT_OF(p->size));
    hash_floats(hash, p->orientation, FV_COUNT_OF(p->orientation));
    hash_floats(hash, p->color, FV_COUNT_OF(p->color));
    hash_floats(hash, p->data, p->material->compiled->data_floats);
}

uint64_t fv_world_hash(const fv_world *world) {
    uint64_t hash = FV_HASH_START;
    fv_world_visit_particles(world, hash_particle, &hash);
    return fv_hash_decals(world, hash);
}
