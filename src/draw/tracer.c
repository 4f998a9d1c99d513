#include "draw/tracer.h"

#include "base/simd/lanes.h"
#include "base/simd/prefetch.h"
#include "draw/knots.h"
#include "particles/strands.h"
#include "space/camera.h"
#include "world/ribbons.h"

#include <string.h>

enum {
    LOOK_AHEAD = 24
};

typedef struct strand {
    uint64_t name; // Its source above its number.
    int first;     // In the order by strand.
    int count;
    bool has_head;
    float head[3];
} strand;

typedef struct tracing {
    fv_tracer *tracer;
    const fv_ribbon *ribbon;
    const fv_pool *pool;
    fv_pool_context context;
    fv_knot *particles;    // Oldest first, and each in one line of the cache.
    const uint32_t *order; // The particles, by strand and then by birth.
    strand *strands;       // By name.
    int strand_count;
} tracing;

static uint32_t bits_at(const fv_block *block, int stream, int index) {
    uint32_t bits = 0;
    memcpy(&bits, block->data + (size_t)stream * (size_t)block->stride + index, sizeof bits);
    return bits;
}

static uint64_t name_of(uint32_t source, uint32_t number) {
    return (uint64_t)source << 32 | number;
}

// Where a point of a frame is drawn.
static fv_vec3 from_camera(const tracing *job, const fv_pose *frame, fv_vec3 point) {
    return fv_add(fv_subtract(frame->matrix.position, job->ribbon->camera->origin),
                  fv_map_vector(&frame->matrix, point));
}

static bool read_particles(tracing *job, const fv_allocator *allocator) {
    fv_tracer *tracer = job->tracer;
    size_t count = (size_t)job->pool->chunks.count;
    size_t blocks = 0;
    for (const fv_chunk *chunk = job->pool->chunks.first; chunk; chunk = chunk->next) {
        blocks++;
    }
    if (!fv_buffer_reserve(&tracer->blocks, allocator, blocks * sizeof(void *)) ||
        !fv_buffer_reserve(&tracer->particles, allocator, (count + 1) * sizeof(fv_knot)) ||
        !fv_ranker_reserve(&tracer->by_strand, allocator, count)) {
        return false;
    }
    fv_run run = fv_pool_run(job->pool, &job->context);
    int sources = fv_stream_of(run.layout, FV_START_SOURCE);
    job->particles = fv_align(tracer->particles.data, sizeof(fv_knot));
    fv_knot *knots = job->particles;
    uint64_t *names = fv_ranker_ranks(&tracer->by_strand);
    uint32_t number = 0;
    for (const fv_chunk *chunk = job->pool->chunks.first; chunk; chunk = chunk->next) {
        const fv_block *block = &chunk->block;
        job->ribbon->world->store.kernels->read_knots(
            &run, block, number++, from_camera(job, run.frame, block->anchor), knots);
        knots += block->count;
        for (int i = 0; i < block->count; i++) {
            *names++ = name_of(bits_at(block, sources, i), bits_at(block, sources + 1, i));
        }
    }
    return true;
}

// The sort is stable, so each strand stays in the order of its births.
static bool find_strands(tracing *job, const fv_allocator *allocator) {
    fv_tracer *tracer = job->tracer;
    int count = job->pool->chunks.count;
    const uint64_t *names = fv_ranker_ranks(&tracer->by_strand);
    job->order = fv_sort_ranks(&tracer->by_strand, (size_t)count);
    for (int first = 0, end = 0; first < count; first = end) {
        uint64_t name = names[job->order[first]];
        while (end < count && names[job->order[end]] == name) {
            end++;
        }
        size_t size = ((size_t)job->strand_count + 1) * sizeof(strand);
        if (!fv_buffer_reserve(&tracer->strands, allocator, size)) {
            return false;
        }
        job->strands = tracer->strands.data;
        job->strands[job->strand_count++] = (strand){name, first, end - first, false, {0}};
    }
    return true;
}

// The strand with this name, or NULL. Names are mostly sought in order, so `at` is kept.
static strand *seek(const tracing *job, uint64_t name, int *at) {
    const strand *strands = job->strands;
    if (*at + 1 < job->strand_count && strands[*at + 1].name == name) {
        return &job->strands[++*at];
    }
    *at = 0;
    for (int last = job->strand_count - 1; *at < last;) {
        int middle = *at + (last - *at) / 2;
        if (strands[middle].name < name) {
            *at = middle + 1;
        } else {
            last = middle;
        }
    }
    return *at < job->strand_count && strands[*at].name == name ? &job->strands[*at] : NULL;
}

static void set_head(strand *found, fv_vec3 head) {
    found->has_head = true;
    memcpy(found->head, (float[]){(float)head.x, (float)head.y, (float)head.z}, sizeof found->head);
}

static void attach_to_parents(const tracing *job, fv_trail trail) {
    const fv_world *world = job->ribbon->world;
    const fv_instance_record *instance = job->ribbon->instance;
    fv_pool_context parent = fv_context_of(world, instance, trail.parent);
    uint32_t source =
        fv_source_of_child(world, instance, trail.parent, &parent.emitter->children[trail.slot]);
    int at = 0;
    const fv_chunk *chunk = instance->parts.emitters[trail.parent].pool.chunks.first;
    for (; chunk; chunk = chunk->next) {
        const fv_block *block = &chunk->block;
        size_t stride = (size_t)block->stride;
        for (int i = 0; i < block->count; i++) {
            strand *found = seek(job, name_of(source, bits_at(block, FV_ID, i)), &at);
            const float *x = block->data + i;
            fv_vec3 place = fv_add(block->anchor, (fv_vec3){x[0], x[stride], x[2 * stride]});
            if (found) {
                set_head(found, from_camera(job, parent.placement.frame, place));
            }
        }
    }
}

static void attach_heads(const tracing *job) {
    const fv_compiled_emitter *emitter = job->context.emitter;
    int at = 0;
    strand *own = fv_strands_have_head(job->pool, emitter)
                      ? seek(job, name_of(FV_SOURCE_OWN, job->pool->strands->strand), &at)
                      : NULL;
    if (own) {
        set_head(own, from_camera(job, job->context.placement.frame,
                                  fv_strands_head(job->pool, emitter)));
    }
    const fv_ribbon *ribbon = job->ribbon;
    for (fv_trail trail = FV_BEFORE_TRAILS;
         fv_next_trail(ribbon->instance, ribbon->emitter, &trail);) {
        attach_to_parents(job, trail);
    }
}

static fv_vec3 own_axis(const tracing *job) {
    const fv_compiled_emitter *emitter = job->context.emitter;
    fv_quat turn = fv_pose_rotation(job->context.placement.frame);
    if (emitter->aim == FV_AIM_EMITTER) {
        fv_pose instance = fv_pose_from(&job->pool->strands->pose);
        turn = fv_quat_multiply(turn, fv_pose_rotation(&instance));
    }
    fv_matrix axes = fv_matrix_from_transform((fv_transform){{0, 0, 0}, turn, {1, 1, 1}});
    return fv_map_vector(&axes, emitter->ribbon.axis);
}

// A newborn like the newest particle, where the next one would be born.
static fv_knot head_of(const tracing *job, const strand *traced, const fv_knot *newest,
                       const fv_knot_style *style) {
    fv_knot head = *newest;
    memcpy(head.position, traced->head, sizeof head.position);
    head.age = 0;
    head.u += fv_knot_distance(newest, &head) / style->unit;
    if (traced->name >> 32 == FV_SOURCE_OWN && style->facing != FV_FACING_CAMERA) {
        fv_vec3 axis = own_axis(job);
        memcpy(head.axis, (float[]){(float)axis.x, (float)axis.y, (float)axis.z}, sizeof head.axis);
    }
    return head;
}

static bool add_strand(const tracing *job, const fv_allocator *allocator, const strand *traced,
                       const fv_knot_style *style) {
    fv_tracer *tracer = job->tracer;
    int count = traced->count + traced->has_head;
    size_t most = (size_t)tracer->knot_count + (size_t)count * ((size_t)style->smooth + 1);
    size_t spare = style->smooth > 0 ? (size_t)count : 0;
    if (most > INT32_MAX || most > SIZE_MAX / sizeof(fv_knot) ||
        !fv_buffer_reserve(&tracer->line, allocator, spare * sizeof(fv_knot)) ||
        !fv_buffer_reserve(&tracer->knots, allocator, most * sizeof(fv_knot))) {
        return false;
    }
    const fv_knot *particles = job->particles;
    fv_knot *out = (fv_knot *)tracer->knots.data + tracer->knot_count;
    fv_knot *line = style->smooth > 0 ? tracer->line.data : out;
    int total = job->pool->chunks.count;
    for (int i = 0; i < traced->count; i++) {
        int at = traced->first + i;
        // A trail's particles lie far apart, among those of all the others.
        FV_PREFETCH(&particles[job->order[at + LOOK_AHEAD < total ? at + LOOK_AHEAD : at]]);
        line[i] = particles[job->order[at]];
    }
    if (traced->has_head) {
        line[count - 1] = head_of(job, traced, &line[count - 2], style);
    }
    tracer->knot_count += fv_lay_strand(style, line, count, out);
    return true;
}

// A strand is as deep as its head. Those that tie stay in the order of their names.
static const uint32_t *order_by_depth(const tracing *job, const fv_allocator *allocator) {
    fv_ranker *ranker = &job->tracer->by_depth;
    if (!fv_ranker_reserve(ranker, allocator, (size_t)job->strand_count)) {
        return NULL;
    }
    const fv_camera *camera = job->ribbon->camera;
    const fv_knot *particles = job->particles;
    for (int i = 0; i < job->strand_count; i++) {
        const strand *each = &job->strands[i];
        const float *at = each->has_head
                              ? each->head
                              : particles[job->order[each->first + each->count - 1]].position;
        double depth =
            fv_camera_depth(camera, fv_add(camera->origin, (fv_vec3){at[0], at[1], at[2]}));
        fv_ranker_ranks(ranker)[i] = fv_rank_of_depth((float)depth);
    }
    return fv_sort_ranks(ranker, (size_t)job->strand_count);
}

bool fv_trace_ribbon(fv_tracer *tracer, const fv_allocator *allocator, const fv_ribbon *ribbon) {
    tracing job = {
        .tracer = tracer,
        .ribbon = ribbon,
        .pool = &ribbon->instance->parts.emitters[ribbon->emitter].pool,
        .context = fv_context_of(ribbon->world, ribbon->instance, ribbon->emitter),
    };
    if (!read_particles(&job, allocator) || !find_strands(&job, allocator)) {
        return false;
    }
    attach_heads(&job);

    fv_sort sort = job.context.emitter->sort;
    const uint32_t *by_depth = sort == FV_SORT_DEPTH ? order_by_depth(&job, allocator) : NULL;
    fv_knot_style style = fv_knot_style_for(job.pool, &job.context);
    bool has_memory = by_depth || sort != FV_SORT_DEPTH;
    for (int i = 0; has_memory && i < job.strand_count; i++) {
        int next = sort == FV_SORT_NEWEST_FIRST ? job.strand_count - 1 - i : i;
        has_memory =
            add_strand(&job, allocator, &job.strands[by_depth ? (int)by_depth[i] : next], &style);
    }
    return has_memory;
}

fv_tracing fv_tracing_of(fv_tracer *tracer, const fv_pool *pool, int first, int count) {
    const fv_block **blocks = tracer->blocks.data;
    for (const fv_chunk *chunk = pool->chunks.first; chunk; chunk = chunk->next) {
        *blocks++ = &chunk->block;
    }
    return (fv_tracing){(const fv_knot *)tracer->knots.data + first, count, tracer->blocks.data};
}

void fv_tracer_free(fv_tracer *tracer, const fv_allocator *allocator) {
    fv_buffer *buffers[] = {&tracer->knots, &tracer->blocks, &tracer->particles, &tracer->strands,
                            &tracer->line};
    for (int i = 0; i < FV_COUNT_OF(buffers); i++) {
        fv_buffer_free(buffers[i], allocator);
    }
    fv_ranker_free(&tracer->by_strand, allocator);
    fv_ranker_free(&tracer->by_depth, allocator);
}
