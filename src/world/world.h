// What a world holds. Instances and nodes refer to each other by index.
// Whatever lasts from one step to the next must be reached by the walk in src/snapshot.
#ifndef FV_WORLD_WORLD_H
#define FV_WORLD_WORLD_H

#include "base/real.h"
#include "decals/decals.h"
#include "effect/effect.h"
#include "particles/pool.h"
#include "space/nodes.h"
#include "world/budget_state.h"
#include "world/surfaces.h"

#include <favilla/instance.h>

typedef struct fv_emitter_state {
    int frame; ///< The node that its particles are measured from. Held.
    int named; ///< The node that its effect names as the frame, held; or FV_NONE.
    fv_pool pool;
    float *data; ///< The instance's own values, as in fv_span: a page, or NULL.
    struct {
        uint32_t next_id, cycle, play;
    } at_play; ///< What the pool had when the instance was last played, for a seek to go back to.
} fv_emitter_state;

/// The part of an instance whose shape depends on its effect. The arrays share one page.
typedef struct fv_parts {
    fv_compiled *compiled; ///< Referenced.
    fv_emitter_state *emitters;
    double *parameters;
    const fv_spline **ramps; ///< For each palette slot, the one in force.
    fv_palette **palettes;   ///< Referenced where the instance has its own, and otherwise NULL.
    uint64_t own_parameters; ///< Bit n is set if the instance has its own value for parameter n.
    bool has_gpu;            ///< Some of its emitters run there.
} fv_parts;

typedef struct fv_instance_record {
    fv_parts parts;
    fv_effect *effect; ///< Referenced. NULL while the record is free.
    int next;          ///< In the order of playing, or the next free record.
    int node;
    fv_clock clock;
    double time_scale;
    fv_ticks rests_until; ///< Steps pass it over up to this time, unless that is before now.
    bool rests_empty;     ///< It rests, and has no particles.
    bool is_asleep;       ///< No viewer sees it. Its clock stands still, and it is not drawn.
    bool is_paused;
    bool is_finished;
    uint32_t layers;
    fv_receiver surface;
    uint32_t salt; ///< The seed, mixed.
    int sort_layer;
    uint32_t generation;
    bool is_emitting; ///< Not stopped.
    bool is_starting; ///< The next step starts its schedules.
    bool is_rationed; ///< Its emitters may have less than their whole share.
    bool is_kept;
    bool has_space; ///< It overrides its emitters' spaces.
    fv_space_type space;
    int space_node; ///< Held, or FV_NONE.
    void *user_data;
    int previous;
    uint32_t seed;
    fv_ticks started_at;
    uint64_t order; ///< It rises in the order of playing.
    int priority;
    float seconds; ///< That its latest step took, if the world has a timer.
    fv_sleep sleep;
} fv_instance_record;

/// What waits to follow from what particles have done. The world has one, and so has each worker.
typedef struct fv_consequences {
    fv_store *store;    ///< That those particles are stepped with.
    fv_buffer requests; ///< Of the instance in hand.
    int request_count;
    fv_buffer events; ///< Since the last step ended.
    int event_count;
    fv_buffer stamps; ///< The decals that they leave, until their step or emit ends.
    int stamp_count;
    int stamps_asked; ///< In this step, with any that were too many.
    bool is_silent;   ///< No events or decals follow.
    fv_ranker ranker;
} fv_consequences;

/// Where particles meet the scene.
typedef struct fv_impacts {
    fv_ray_caster *caster;
    void *caster_user;
    bool casts_on_workers;
    fv_buffer materials; ///< For the decals that particles leave.
    int material_count;
} fv_impacts;

/// See turns.h. It holds nothing between steps.
typedef struct fv_turns {
    int births_each;
    int reports_each;
    fv_buffer waiting;
    int waiting_count;
    fv_buffer requests; ///< Of those that wait.
    size_t request_count;
    fv_ranker ranker;
} fv_turns;

struct fv_world {
    fv_allocator allocator;
    fv_store store;
    fv_nodes nodes;
    fv_decals decals;
    fv_surfaces surfaces;

    fv_buffer instances;
    int record_count;
    int first_free;
    int instance_count;
    int first; ///< In the order of playing.
    int last;

    int field_instances; ///< Those whose effect has a field.
    fv_consequences consequences;
    fv_impacts impacts;
    fv_timer *timer; ///< Or NULL.
    void *timer_user;
    fv_turns turns;
    struct fv_workers *workers; ///< NULL if it has none.

    fv_buffer events;
    int event_count;
    fv_clock clock;
    uint32_t next_seed;
    uint64_t revision; ///< Changes whenever anything that is drawn might.
    fv_budget_state budget;
    fv_error error;

    struct fv_gpu *gpu; ///< Both are NULL until the world is given one. See gpu.h.
    const struct fv_gpu_hooks *gpu_hooks;

    struct fv_recycler *recycler; ///< Working memory for snapshots, or NULL.
    void (*free_recycler)(fv_world *world);
};

static inline fv_instance_record *fv_record_at(const fv_world *world, int index) {
    return (fv_instance_record *)world->instances.data + index;
}

static inline fv_instance fv_id_of(const fv_world *world, const fv_instance_record *instance) {
    return (fv_instance){(uint32_t)(instance - fv_record_at(world, 0)), instance->generation};
}

static inline int fv_emitter_count(const fv_instance_record *instance) {
    return instance->parts.compiled->def.emitter_count;
}

/// How much of its own time the instance goes through in a step of `dt` seconds.
static inline double fv_own_seconds(const fv_instance_record *instance, double dt) {
    return instance->is_paused ? 0 : fv_min(dt * instance->time_scale, FV_MAX_SECONDS);
}

/// Has the next step look at the instance again, after anything has changed it.
static inline void fv_end_rest(fv_instance_record *instance) {
    instance->rests_until = -1;
    instance->rests_empty = false;
}

/// True only if it has nothing to draw.
static inline bool fv_is_blank(const fv_instance_record *instance) {
    return instance->rests_empty || instance->is_asleep;
}

static inline fv_pool_context fv_context_of(const fv_world *world,
                                            const fv_instance_record *instance, int emitter) {
    const fv_parts *parts = &instance->parts;
    const fv_node_record *own = fv_nodes_at(&world->nodes, instance->node);
    const fv_node_record *frame = fv_nodes_at(&world->nodes, parts->emitters[emitter].frame);
    return (fv_pool_context){
        .emitter = &parts->compiled->emitters[emitter],
        .parameters = parts->parameters,
        .palettes = parts->ramps,
        .seed = instance->salt,
        .now = instance->clock.now,
        .surface = instance->surface,
        .placement = {&frame->pose, &own->pose, fv_nodes_before(&world->nodes, frame),
                      fv_nodes_before(&world->nodes, own)},
    };
}

// world.c

/// A value out of range becomes the world's error.
bool fv_check_range(fv_world *world, const char *what, double value, double min, double max);

// records.c: the list of instances.

/// NULL for a stale id.
const fv_instance_record *fv_find_instance(const fv_world *world, fv_instance id);

/// The same, for a caller that will change it: a stale id becomes the world's error.
fv_instance_record *fv_change_instance(fv_world *world, fv_instance id);

/// Makes sure that the next fv_add_record needs no memory.
bool fv_reserve_record(fv_world *world);

/// The last record in the order, with its generation set and no effect yet.
fv_instance_record *fv_add_record(fv_world *world);

void fv_remove_instance(fv_world *world, fv_instance_record *instance);

// instance.c: what the calls on an instance share. Failures become the world's error.

/// fv_change_instance, for a call that names a part of the effect and so must see its last edit.
fv_instance_record *fv_change_edited_instance(fv_world *world, fv_instance id);

/// The emitter's index, or -1.
int fv_find_emitter(fv_world *world, const fv_instance_record *instance, const char *name);

// data.c: an instance's own values for an emitter's channels.

static inline size_t fv_own_data_size(const fv_compiled_emitter *emitter) {
    return (size_t)emitter->material.channel_count * 4 * sizeof(float);
}

/// Gives the emitter room for them, if it has none.
bool fv_reserve_own_data(fv_world *world, fv_parts *parts, int emitter);

void fv_free_own_data(fv_world *world, fv_parts *parts, int emitter);

/// Copies the values of the channels that `emitter` still has.
void fv_carry_own_data(const fv_compiled_emitter *old, const float *from,
                       const fv_compiled_emitter *emitter, float *to);

// parts.c: fitting an instance to an effect.

/// The bytes of their page that are used.
size_t fv_parts_size(const fv_effect_def *def);

/// Points the arrays into the page.
void fv_lay_out_parts(fv_parts *parts, void *page);

/// Gives the instance parts for `compiled`, carrying over by name what it has. On failure, which
/// becomes the world's error, it keeps the old ones.
bool fv_fit_parts(fv_world *world, fv_instance_record *instance, fv_compiled *compiled);

void fv_free_parts(fv_world *world, fv_parts *parts);

/// Fits the instance to its effect if that has been edited.
static inline bool fv_take_up_edit(fv_world *world, fv_instance_record *instance) {
    fv_compiled *latest = instance->effect->compiled;
    return instance->parts.compiled == latest || fv_fit_parts(world, instance, latest);
}

/// Brings what the pools keep worked out up to date with an edit or a parameter.
void fv_refresh_pools(fv_world *world, fv_instance_record *instance);

// frames.c: which node each emitter's particles are measured from.

/// The node that the effect names for this emitter, or FV_NONE with the world's error set.
int fv_find_named_frame(fv_world *world, const fv_compiled *compiled, int emitter);

/// The node that the emitter's settings call for.
static inline int fv_wanted_frame(const fv_world *world, const fv_instance_record *instance,
                                  int emitter) {
    const fv_parts *parts = &instance->parts;
    switch (instance->has_space ? instance->space : parts->compiled->emitters[emitter].space) {
    case FV_SPACE_LOCAL:
        return instance->node;
    case FV_SPACE_WORLD:
        return fv_nodes_seat(&world->nodes, instance->node);
    case FV_SPACE_NODE:
        return fv_nodes_heir(&world->nodes, instance->has_space ? instance->space_node
                                                                : parts->emitters[emitter].named);
    default:
        return FV_ROOT_NODE;
    }
}

/// Re-bases the emitter's particles if its settings now call for another frame. Every change of
/// space comes through here. False while a frame with no inverse keeps anything from being born.
bool fv_update_frame(fv_world *world, fv_instance_record *instance, int emitter);

void fv_update_frames(fv_world *world, fv_instance_record *instance);

/// Notes the instance's own space, and leaves the re-basing to the caller.
bool fv_override_space(fv_world *world, fv_instance_record *instance, const fv_space *space);

// node.c

/// The node's index, or for a stale id FV_NONE with the world's error set.
int fv_require_node(fv_world *world, fv_node id);

/// The same, but a null id is the root.
int fv_node_or_root(fv_world *world, fv_node id);

static inline bool fv_is_null_node(fv_node id) {
    return id.generation == 0 && id.index == 0;
}

static inline fv_node fv_node_id(const fv_world *world, int index) {
    return (fv_node){(uint32_t)index, fv_nodes_at(&world->nodes, index)->generation};
}

// durations.c

/// Seconds for which anything that is born now can last, with all that follows from it.
double fv_longest_life(const fv_instance_record *instance);

/// The time in which every emitter goes through its cycle, and what was born in that dies.
fv_ticks fv_whole_cycle(const fv_instance_record *instance);

// step_instance.c

/// Whether some emitter still has births to come.
bool fv_is_emitting(const fv_instance_record *instance);

int fv_count_alive(const fv_instance_record *instance);

#endif
