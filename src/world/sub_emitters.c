// Sub emitters. A parent's occurrences become requests, which wait until its child has its turn.
#include "world/consequences.h"

#include "base/matrix.h"
#include "world/budget.h"
#include "world/ribbons.h"

enum {
    MOST_REQUESTS = 1 << 20 // That wait at one time. One occurrence can lead to many.
};

// One of a parent's sub emitters.
typedef struct asking {
    fv_world *world;
    const fv_run *run;
    const fv_child_op *op;
    const fv_frame_motion *parent;
    fv_frame_motion child;
    bool shares_frame;
    uint32_t source;
} asking;

static int count_births(const asking *ask, const fv_occurrence *occurrence) {
    const fv_child_op *op = ask->op;
    uint32_t key = fv_key_of(occurrence);
    // A trail has no gaps: either a parent leaves one or it does not.
    uint32_t chance_key = op->def->on == FV_ON_PATH ? occurrence->id : key;
    if (op->def->probability < 1 &&
        fv_chance(ask->world, ask->run, op->purpose, chance_key) >= op->def->probability) {
        return 0;
    }
    float count =
        fv_number_is(&op->count, op->count.min)
            ? op->count.min
            : ask->world->store.kernels->sample(ask->run, &op->count, key, occurrence->life);
    float fraction = count - (float)(int)count;
    return (int)count +
           (fraction > 0 && fv_chance(ask->world, ask->run, ~op->purpose, key) < fraction);
}

// The velocity of one of a frame's points, from the frame's own motion.
static fv_vec3 drift_of(const fv_frame_motion *frame, fv_vec3 point) {
    if (!frame->has_moved) {
        return (fv_vec3){0, 0, 0};
    }
    fv_vec3 travel =
        fv_subtract(fv_map_point(&frame->poses[1], point), fv_map_point(&frame->poses[0], point));
    return fv_scale(
        travel, 1 / fv_seconds_from_ticks(frame->moment.instance->clock.now - frame->moment.start));
}

// `velocity` is the parent's: at a collision, its mirror image in the surface.
static void place_request(const asking *ask, const fv_occurrence *occurrence,
                          fv_birth_request *request) {
    const fv_child_op *op = ask->op;
    fv_vec3 normal = occurrence->normal;
    fv_vec3 velocity = fv_subtract(occurrence->velocity,
                                   fv_scale(normal, 2 * fv_dot(occurrence->velocity, normal)));
    fv_vec3 place = fv_place_in_frame(ask->parent, occurrence);
    request->position = place;
    if (!ask->shares_frame) {
        fv_vec3 in_root = fv_to_root_at(ask->parent, place, occurrence->time);
        request->position = fv_from_root_at(&ask->child, in_root, occurrence->time);
        velocity = fv_add(velocity, fv_subtract(drift_of(ask->parent, place),
                                                drift_of(&ask->child, request->position)));
    }
    if (op->def->aim != FV_CHILD_AIM_NONE) {
        request->direction = op->def->aim == FV_CHILD_AIM_NORMAL ? normal : velocity;
    }
    if (!fv_number_is(&op->inherit_velocity, 0)) {
        float share = ask->world->store.kernels->sample(ask->run, &op->inherit_velocity,
                                                        fv_key_of(occurrence), occurrence->life);
        request->velocity = fv_map_vector(&ask->child.inverses[1], fv_scale(velocity, share));
    }
}

static void ask_for(const asking *ask, const fv_occurrence *occurrence) {
    fv_consequences *all = ask->parent->moment.pending;
    const fv_sub_emitter_def *def = ask->op->def;
    const fv_pool *child = &ask->parent->moment.instance->parts.emitters[ask->op->child].pool;
    int count = count_births(ask, occurrence);
    count =
        child->ration ? fv_thin_request(ask->run->ration, child->ration, occurrence, count) : count;
    if (count > 0 && all->request_count == MOST_REQUESTS) {
        all->store->scene.missed++;
        return;
    }
    size_t size = ((size_t)all->request_count + 1) * sizeof(fv_birth_request);
    if (count == 0 || !fv_store_reserve(all->store, &all->requests, size)) {
        return;
    }
    fv_birth_request *request = (fv_birth_request *)all->requests.data + all->request_count++;
    *request = (fv_birth_request){
        .emitter = ask->op->child,
        .count = count,
        .time = occurrence->time,
        .phase = occurrence->life,
        .color = {1, 1, 1, 1},
        .size = def->inherit_size ? occurrence->size : 1,
        .rotation = def->inherit_rotation ? occurrence->rotation : 0,
        .parent = def->on == FV_ON_PATH ? occurrence->id : fv_key_of(occurrence),
        .source = ask->source,
        .odometer = occurrence->travel,
    };
    for (int channel = 0; def->inherit_color && channel < 3; channel++) {
        request->color[channel] = occurrence->color[channel];
    }
    place_request(ask, occurrence, request);
}

void fv_ask_children(fv_world *world, const fv_frame_motion *frame, int emitter) {
    fv_instance_record *instance = frame->moment.instance;
    const fv_emitter_state *states = instance->parts.emitters;
    const fv_scene *scene = &frame->moment.pending->store->scene;
    const fv_occurrence *occurrences = scene->occurrences.data;
    fv_pool_context context = fv_context_of(world, instance, emitter);
    fv_run run = fv_pool_run(&states[emitter].pool, &context);
    run.ration = states[emitter].pool.ration;
    for (int slot = 0; slot < context.emitter->child_count; slot++) {
        const fv_child_op *op = &context.emitter->children[slot];
        if (!fv_update_frame(world, instance, op->child)) {
            continue;
        }
        asking ask = {world,
                      &run,
                      op,
                      frame,
                      fv_motion_of_frame(world, frame->moment, op->child),
                      states[emitter].frame == states[op->child].frame,
                      fv_source_of_child(world, instance, emitter, op)};
        for (int i = 0; i < scene->occurrence_count; i++) {
            if (occurrences[i].trigger == op->def->on &&
                (op->def->on != FV_ON_PATH || occurrences[i].slot == slot)) {
                ask_for(&ask, &occurrences[i]);
            }
        }
    }
}

// Moves the emitter's requests to the end, and keeps the order of the rest. Returns how many it
// has.
static int set_apart(fv_consequences *all, int emitter) {
    size_t total = (size_t)all->request_count;
    if (!fv_store_reserve(all->store, &all->requests, 2 * total * sizeof(fv_birth_request))) {
        return 0;
    }
    fv_birth_request *requests = all->requests.data;
    int count = 0;
    all->request_count = 0;
    for (size_t i = 0; i < total; i++) {
        bool is_own = requests[i].emitter == emitter;
        requests[is_own ? total + (size_t)count++ : (size_t)all->request_count++] = requests[i];
    }
    return count;
}

// In order of time, so that children get the same ids at any frame rate.
void fv_answer_requests(fv_world *world, fv_moment moment, int emitter) {
    fv_consequences *all = moment.pending;
    fv_pool_context context = fv_context_of(world, moment.instance, emitter);
    if (!context.emitter->is_child) {
        return;
    }
    int total = all->request_count;
    int count = set_apart(all, emitter);
    if (count == 0 || !fv_ranker_reserve(&all->ranker, &world->allocator, (size_t)count)) {
        all->store->ran_out_of_memory |= count > 0;
        return;
    }
    fv_birth_requests requests = {.items = (const fv_birth_request *)all->requests.data + total,
                                  .count = count,
                                  .changes = context.emitter->inherited};
    uint64_t *ranks = fv_ranker_ranks(&all->ranker);
    for (int i = 0; i < count; i++) {
        ranks[i] = (uint64_t)(requests.items[i].time - moment.start) + (UINT64_C(1) << 62);
    }
    requests.order = fv_sort_ranks(&all->ranker, (size_t)count);
    fv_pool_answer(&moment.instance->parts.emitters[emitter].pool, all->store, &context,
                   context.now - moment.start, &requests);
}
