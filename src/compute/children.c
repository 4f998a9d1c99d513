// Sub emitters whose parents are on the GPU. The CPU never learns what the parents ask for, so it
// makes room for the most that they could.
#include "compute/gpu.h"

#include "particles/sweep.h"

// Impacts have no such bound. A particle is allowed this many, and as many again each second.
#define IMPACTS_AT_ONCE 2.0
#define MOST_IMPACTS 8.0

// Keeps a birth that is only just too old to be seen from being taken for one.
#define AGE_MARGIN 1.0001

static bool may_hit_again(const fv_compiled_emitter *parent, const fv_child_op *op) {
    return op->def->on == FV_ON_COLLISION && !fv_number_is(&parent->collision.life_loss, 1);
}

bool fv_are_births_guessed(const fv_compiled_emitter *parent, const fv_child_op *op) {
    return may_hit_again(parent, op) || (op->def->on == FV_ON_PATH && op->def->per_distance > 0);
}

// How often one parent can set a sub emitter off within some seconds.
static double most_firings(const fv_compiled_emitter *parent, const fv_child_op *op,
                           const double *parameters, double seconds) {
    const fv_sub_emitter_def *def = op->def;
    seconds = fv_min(seconds, fv_longest_lifetime(parent, parameters));
    if (may_hit_again(parent, op)) {
        return fv_min(floor(IMPACTS_AT_ONCE * (1 + seconds)), MOST_IMPACTS);
    }
    if (def->on != FV_ON_PATH) {
        return 1;
    }
    // A parent may also have been given speed, or be blown about.
    double speed = 1.5 * fv_estimate_flight(parent, parameters, 10).speed;
    return (def->rate > 0 ? floor(def->rate * seconds) + 2 : 0) +
           (def->per_distance > 0 ? floor(def->per_distance * speed * seconds) + 2 : 0);
}

static double most_count(const fv_child_op *op, const double *parameters) {
    return ceil(fv_number_largest(&op->count, parameters));
}

double fv_births_per_parent(const fv_compiled_emitter *parent, const fv_child_op *op,
                            const double *parameters, double seconds) {
    return most_firings(parent, op, parameters, seconds) * most_count(op, parameters);
}

// Seconds after a birth in which anything that follows from it can be seen.
static double oldest_birth(const fv_compiled_emitter *emitter, const double *parameters) {
    return (fv_longest_lifetime(emitter, parameters) + emitter->afterlife) * AGE_MARGIN;
}

static void open_inbox(fv_pool *pool, const fv_pool_context *context, fv_vec3 origin) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    fv_gpu *gpu = own->gpu;
    fv_words *words = &gpu->words;
    size_t size = ((size_t)gpu->inbox_count + 1) * sizeof(uint32_t);
    words->lacks_memory |= !fv_buffer_reserve(&gpu->inboxes, &gpu->world->allocator, size);
    if (words->lacks_memory) {
        return;
    }
    own->inbox = fv_add_words(words, FV_INBOX_SIZE);
    own->inbox_origin = origin;
    own->inbox_round = own->inbox_links = 0;
    ((uint32_t *)gpu->inboxes.data)[gpu->inbox_count++] = own->inbox;

    fv_ticks began = context->now - pool->schedule.began + FV_SWEEP_GRACE;
    double passes = fv_seconds_from_ticks(began) * context->emitter->def->shape.sweep_speed;
    fv_set_time(words, own->inbox + FV_INBOX_TIME, context->now);
    fv_set_number(words, own->inbox + FV_INBOX_PASSES, passes - 2 * floor(passes / 2));
    fv_set_number(words, own->inbox + FV_INBOX_OLDEST,
                  oldest_birth(context->emitter, context->parameters));
}

// From the parent's anchor in the root's axes, as those are now, to the child's frame.
static fv_matrix parent_to_child(const fv_gpu_pool *parent, const fv_matrix *now,
                                 const fv_matrix *then, const fv_matrix *child) {
    fv_matrix axes = {now->x, now->y, now->z, {0, 0, 0}};
    fv_matrix to_frame = fv_matrix_inverse(&axes);
    fv_matrix between = fv_matrix_relative(child, then);
    to_frame.position = parent->anchor;
    return fv_matrix_multiply(&between, &to_frame);
}

static void link_child(fv_gpu_pool *parent, const fv_pool_context *context, int child,
                       uint32_t link) {
    fv_world *world = parent->gpu->world;
    fv_words *words = &parent->gpu->words;
    fv_instance_record *instance = fv_record_at(world, parent->instance);
    fv_pool *pool = &instance->parts.emitters[child].pool;
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    if (!own || !fv_update_frame(world, instance, child)) {
        return;
    }
    fv_pool_context its = fv_context_of(world, instance, child);
    const fv_placement *from = &context->placement;
    const fv_placement *to = &its.placement;
    bool has_moved = fv_last_job(parent)->before < context->now &&
                     fv_matrix_has_inverse(from->frame_before) &&
                     fv_matrix_has_inverse(to->frame_before);
    // A prewarm happens where the step begins.
    const fv_matrix *last =
        context->is_prewarm && has_moved ? to->frame_before : &to->frame->matrix;
    const fv_matrix *now = &from->frame->matrix;
    fv_matrix ends[] = {
        parent_to_child(parent, now, has_moved ? from->frame_before : now,
                        has_moved ? to->frame_before : last),
        parent_to_child(parent, now, now, last),
    };
    if (own->inbox == 0) {
        open_inbox(pool, &its, ends[1].position);
    }
    for (int end = 0; end < 2; end++) {
        ends[end].position = fv_subtract(ends[end].position, own->inbox_origin);
    }
    int round = fv_last_job(parent)->round;
    own->inbox_round = round > own->inbox_round ? round : own->inbox_round;
    fv_set_word(words, link + FV_LINK_INBOX, own->inbox);
    fv_set_word(words, link + FV_LINK_RANK, (uint32_t)own->inbox_links++);
    fv_set_matrix(words, link + FV_LINK_FROM, &ends[0]);
    fv_set_matrix(words, link + FV_LINK_TO, &ends[1]);
    fv_set_axes(words, link + FV_LINK_CHILD_AXES, last);

    // Thinning the parents has thinned their children by as much already.
    const fv_ration *parents =
        instance->parts.emitters[context->emitter - instance->parts.compiled->emitters].pool.ration;
    double share = pool->ration ? pool->ration->share : 1;
    fv_set_number(words, link + FV_LINK_SHARE,
                  share / (parents && parents->share > 0 ? parents->share : 1));
}

uint32_t fv_link_children(fv_gpu_pool *pool, const fv_pool_context *context) {
    const fv_compiled_emitter *emitter = context->emitter;
    // In a frame with no inverse, nothing is anywhere.
    if (emitter->child_count == 0 || !context->placement.frame->has_inverse) {
        return 0;
    }
    uint32_t links = fv_add_words(&pool->gpu->words, (size_t)emitter->child_count * FV_LINK_SIZE);
    for (int slot = 0; slot < emitter->child_count; slot++) {
        link_child(pool, context, emitter->children[slot].child,
                   links + (uint32_t)slot * FV_LINK_SIZE);
    }
    return links;
}

static void add_room(fv_words *words, uint32_t at, double count) {
    fv_set_word(words, at, (uint32_t)fv_min(fv_word_at(words, at) + count, FV_MAX_PARTICLES));
}

static void make_room(const fv_gpu_pool *parent, const fv_child_op *op, const double *parameters,
                      uint32_t inbox, fv_gpu_pool *child) {
    const fv_compiled_emitter *emitter = parent->recipe->emitter;
    double seconds = fv_min(parent->news.seconds, oldest_birth(child->recipe->emitter, parameters));
    double requests = parent->news.movers * most_firings(emitter, op, parameters, seconds);
    double births = requests * most_count(op, parameters);
    add_room(&parent->gpu->words, inbox + FV_INBOX_REQUEST_ROOM, requests);
    add_room(&parent->gpu->words, inbox + FV_SORT_ROOM, births);
    child->news.movers += fv_min(births, child->recipe->emitter->max_particles);
    child->news.seconds = fv_max(child->news.seconds, seconds);
}

// Children are counted in as their parents are born, and out when the last that those could have
// has died. `context` is the child's.
static fv_brood foresee_children(const fv_gpu_pool *parent, const fv_pose *parent_frame,
                                 const fv_child_op *op, const fv_pool_context *context) {
    const fv_range *range = &parent->news.range;
    fv_flight flight = fv_whole_flight(range);
    const fv_compiled_emitter *emitter = context->emitter;
    const double *parameters = context->parameters;
    const fv_pose *frame = context->placement.frame;
    fv_matrix change = fv_matrix_relative(&frame->matrix, &parent_frame->matrix);
    double scale = fv_aiming_pose(&context->placement, emitter)->scale / frame->scale;
    double largest = fv_number_largest(&emitter->start[FV_START_SIZE], parameters) *
                     fv_largest_axis(&emitter->start[FV_START_AXES], parameters);
    return (fv_brood){
        .count = parent->news.births * fv_births_per_parent(parent->recipe->emitter, op, parameters,
                                                            oldest_birth(emitter, parameters)),
        .last_birth = op->def->on == FV_ON_BIRTH ? parent->news.last_birth : range->expiry,
        .origins = fv_map_bounds(&change, fv_grow_bounds(range->origins, flight.distance)),
        .extra_speed = fv_number_largest(&op->inherit_velocity, parameters) * flight.speed *
                       fv_longest_axis(&change),
        .scale = scale,
        .largest = largest * (op->def->inherit_size ? fv_max(range->largest, scale) : scale),
    };
}

static void expect(fv_brood *all, fv_brood more) {
    if (all->count > 0) {
        more.count += all->count;
        more.last_birth = fv_later(more.last_birth, all->last_birth);
        more.origins = fv_bounds_union(more.origins, all->origins);
        more.extra_speed = fv_max(more.extra_speed, all->extra_speed);
        more.largest = fv_max(more.largest, all->largest);
    }
    *all = more;
    all->count = fv_min(all->count, FV_MAX_COORDINATE);
}

static void tell_children(const fv_gpu_pool *parent, const fv_pool_context *context) {
    const fv_gpu *gpu = parent->gpu;
    fv_instance_record *instance = fv_record_at(gpu->world, parent->instance);
    uint32_t links = parent->linked_job ? fv_job_at(gpu, parent->linked_job)->links : 0;
    for (int slot = 0; slot < context->emitter->child_count; slot++) {
        const fv_child_op *op = &context->emitter->children[slot];
        fv_gpu_pool *child = fv_gpu_pool_of(&instance->parts.emitters[op->child].pool.chunks);
        fv_pool_context its = fv_context_of(gpu->world, instance, op->child);
        uint32_t link = links + (uint32_t)slot * FV_LINK_SIZE;
        uint32_t inbox = links ? fv_word_at(&gpu->words, link + FV_LINK_INBOX) : 0;
        if (child && inbox != 0 && parent->news.movers > 0) {
            make_room(parent, op, its.parameters, inbox, child);
        }
        if (child && parent->news.births > 0 && its.placement.frame->has_inverse) {
            expect(&child->expected, foresee_children(parent, context->placement.frame, op, &its));
        }
    }
}

static void hear_parents(fv_pool *pool, const fv_pool_context *context) {
    fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
    if (own->inbox != 0) {
        fv_answer_inbox(pool, context);
    }
    if (own->expected.count > 0) {
        fv_run run = fv_pool_run(pool, context);
        fv_job *job = fv_job_at(own->gpu, own->answering_job);
        job->most_asked = (int)fv_min(job->most_asked + own->expected.count, FV_MAX_PARTICLES);
        fv_count_brood(pool, &run, &own->expected);
        own->expected.count = 0;
    }
}

void fv_settle_children(fv_world *world, fv_instance_record *instance) {
    for (int turn = 0; turn < fv_emitter_count(instance); turn++) {
        int index = instance->parts.compiled->step_order[turn];
        fv_pool *pool = &instance->parts.emitters[index].pool;
        fv_gpu_pool *own = fv_gpu_pool_of(&pool->chunks);
        if (own && (own->has_gpu_parent || own->recipe->emitter->child_count > 0)) {
            fv_pool_context context = fv_context_of(world, instance, index);
            hear_parents(pool, &context);
            if (own->news.movers + own->news.births > 0) {
                tell_children(own, &context);
            }
        }
        if (own) {
            own->news = (fv_news){0};
        }
    }
}
