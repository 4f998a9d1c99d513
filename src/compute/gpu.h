// Plans the work of emitters that run on the GPU. It calls no graphics API.
//
// Whatever happens to such a pool is noted as a job. When the host takes the work, the jobs are run
// in rounds, of which a frame usually has one. A round copies every pool from one state buffer to
// the other, so it can lay them out afresh, and nothing on the GPU is ever allocated or freed.
#ifndef FV_COMPUTE_GPU_H
#define FV_COMPUTE_GPU_H

#include "decals/table.h"
#include "geometry/heights.h"
#include "particles/nursery.h"
#include "particles/surroundings.h"
#include "shading/compute_text.h"
#include "world/gpu.h"

/// What all instances share for one compiled emitter.
typedef struct fv_recipe {
    int references;
    fv_compiled *compiled; ///< Referenced.
    const fv_compiled_emitter *emitter;
    fv_compute_program programs[FV_KERNEL_DRAW + 1];
    fv_words constants[FV_KERNEL_DRAW + 1];
    int level;           ///< How many generations of parents it has.
    double points_reach; ///< How far from the origin its list of points goes.
} fv_recipe;

/// What one round does to one pool. Fields of type uint32_t are at records in the world's words.
typedef struct fv_job {
    int round;
    int next;          ///< The pool's next job, or 0.
    fv_recipe *recipe; ///< Referenced.
    fv_start_set stored;
    fv_ticks before;
    fv_ticks now;
    int survivors; ///< The most that there can be.
    int births;
    int brood_count;
    int most_asked; ///< The most births that its inbox can come to.
    bool fixes_color;
    bool needs_full_step;
    float start_scale; ///< In its run.
    uint32_t next_id;
    uint32_t run;
    uint32_t motion;
    uint32_t change;
    uint32_t last_brood;
    uint32_t inbox;
    uint32_t links;
} fv_job;

/// Births, of which none is alive from some time on.
typedef struct fv_cohort {
    fv_ticks first_expiry; ///< That it began with.
    fv_ticks expiry;
    double count;
} fv_cohort;

/// How fast and how far some particles go.
typedef struct fv_flight {
    double speed;
    double distance;
} fv_flight;

/// Where some births were and how far they go, as in fv_remote.
typedef struct fv_range {
    fv_bounds origins;
    fv_flight own;
    fv_flight pushed; ///< What fields and moving things add.
    double largest;
    fv_ticks expiry;
} fv_range;

static inline fv_flight fv_whole_flight(const fv_range *range) {
    return (fv_flight){range->own.speed + range->pushed.speed,
                       range->own.distance + range->pushed.distance};
}

/// What is known of some births. Lengths are in the frame's units.
typedef struct fv_brood {
    double count;
    fv_ticks last_birth;
    fv_bounds origins;
    double extra_speed;
    double extra_reach; ///< Of a surface, in the shape's units.
    double scale;
    double largest;
} fv_brood;

/// What a pool has done that its children have not heard of yet.
typedef struct fv_news {
    double births; ///< A child's may lie in the future.
    fv_ticks last_birth;
    fv_range range; ///< Of those.
    double movers;  ///< The most particles that may have asked for births.
    double seconds; ///< That they have moved for.
} fv_news;

/// A pool as the last round that was taken has left it.
typedef struct fv_held {
    bool has_header;
    fv_start_set stored;
    fv_ticks now;
    int room;
} fv_held;

enum {
    FV_MOST_COHORTS = 12
};

typedef struct fv_gpu_pool {
    fv_remote remote; ///< First, so that each can be cast to the other.
    struct fv_gpu *gpu;
    int slot;
    uint32_t serial;
    int instance;
    fv_recipe *recipe; ///< Referenced.
    bool has_gpu_parent;
    fv_vec3 anchor;
    fv_ticks now; ///< That its jobs have brought it up to.

    int first_job; ///< Of those that have not been taken, or 0. Likewise the next two.
    int last_job;
    int linked_job;  ///< The last with links to its children.
    int next_round;  ///< The earliest that a new job can be in.
    bool is_open;    ///< More can be added to the last job.
    fv_matrix frame; ///< Of that job, as is the next.
    fv_matrix instance_pose;
    uint32_t path; ///< Of the births in hand, or 0.

    uint32_t inbox;       ///< That waits to be answered, or 0.
    int inbox_round;      ///< The last in which a parent writes to it.
    fv_vec3 inbox_origin; ///< In the frame's coordinates.
    int inbox_links;
    fv_brood expected; ///< From the parents that have just been born.
    int answering_job; ///< The last with an inbox, or 0.
    fv_news news;

    fv_cohort cohorts[FV_MOST_COHORTS];
    int cohort_count;
    int most_alive;
    size_t claim;       ///< Words of a state buffer.
    fv_range ranges[2]; ///< The older births, and the newer.
    fv_buffer deaths;   ///< Under a cap: a heap of those of all its particles.
    int death_count;
    bool has_cap;
    fv_held held;
} fv_gpu_pool;

typedef struct fv_gpu_slot {
    fv_slot slot;
    void *item;
} fv_gpu_slot;

/// A heightfield, as the step found it.
typedef struct fv_terrain {
    fv_matrix cells; ///< Their pose in the root's frame.
    fv_heights grid; ///< Its arrays may be read only while it is surveyed.
    bool is_moving;
    fv_matrix motion; ///< As in fv_part.
    uint32_t mask;
    uint32_t heights; ///< At them in `heights`, as is the next.
    uint32_t holes;
} fv_terrain;

typedef struct fv_scenery {
    uint32_t mesh_mask;  ///< Of all the receivers that have a mesh.
    bool has_new_meshes; ///< That has gained a bit since all emitters were last placed.
    int part_count;      ///< That the world had when it was surveyed.
    fv_buffer terrains;
    int terrain_count;
    fv_words heights;
    uint64_t stamp; ///< Of what those were copied from.
    bool is_unsent;
    bool has_depth;
    fv_camera depth_camera;
} fv_scenery;

typedef struct fv_gpu {
    fv_world *world;
    fv_gpu_def def;
    size_t most_words; ///< In a buffer.
    fv_table slots;    ///< Of pools.
    uint32_t last_serial;
    fv_table recipe_slots;
    fv_index recipes; ///< From an emitter's address to one of those.
    int ray_users;    ///< Pools that hit receivers.
    size_t claimed;   ///< The sum of the pools' claims.

    fv_words words;
    uint64_t revision; ///< The world's, when the words' addresses were last forgotten.
    fv_buffer jobs;    ///< Job 0 is not used.
    int job_count;
    int round_count;
    fv_buffer inboxes; ///< Where each is in the words.
    int inbox_count;

    fv_scenery scenery;
    bool was_saved; ///< The world had been, when all emitters were last placed.
    bool has_state; ///< The state buffer has been written.
    size_t scratch_size;
    fv_error failure; ///< To report.
} fv_gpu;

static inline fv_gpu_pool *fv_gpu_pool_of(const fv_chunks *chunks) {
    return (fv_gpu_pool *)chunks->remote;
}

static inline fv_gpu_slot *fv_gpu_slot_at(const fv_table *table, int slot) {
    return fv_table_at(table, slot);
}

/// NULL for a slot that is free.
static inline fv_gpu_pool *fv_pool_in_slot(const fv_gpu *gpu, int slot) {
    return fv_table_has(&gpu->slots, slot) ? fv_gpu_slot_at(&gpu->slots, slot)->item : NULL;
}

static inline fv_job *fv_job_at(const fv_gpu *gpu, int index) {
    return (fv_job *)gpu->jobs.data + index;
}

static inline fv_job *fv_last_job(const fv_gpu_pool *pool) {
    return fv_job_at(pool->gpu, pool->last_job);
}

/// The words of a state buffer that each particle takes: its streams, its place in the list, and
/// with room to spare, its mark.
static inline double fv_words_each(fv_start_set stored) {
    return FV_GPU_STREAMS + (fv_layout_for(stored).stream_count - FV_BASE_STREAMS) + 1.04;
}

static inline bool fv_has_been_saved(const fv_world *world) {
    return world->recycler != NULL;
}

// gpu.c

/// Notes that a buffer would be too large for the emitter.
void fv_fail_size(fv_gpu *gpu, const fv_compiled_emitter *emitter);

// choose.c

void fv_place_emitters(fv_world *world, fv_instance_record *instance);

// pools.c

/// Moves an empty pool to the GPU, or fits one that is there to an edit. False if there is no
/// memory.
bool fv_fit_gpu_pool(fv_gpu *gpu, fv_instance_record *instance, int emitter);

void fv_release_gpu_pool(fv_chunks *chunks);

/// Frees it without a look at the pool that had it.
void fv_free_gpu_pool(fv_gpu_pool *pool);

void fv_release_recipe(fv_gpu *gpu, fv_recipe *recipe);

// jobs.c

extern const fv_remote_hooks fv_job_hooks;

/// Adds an fv_run to some words.
uint32_t fv_write_run(fv_words *words, const fv_run *run, const fv_compiled *compiled);

/// Gives the births that wait in the pool's inbox a job.
void fv_answer_inbox(fv_pool *pool, const fv_pool_context *context);

/// Forgets all jobs. Their pools must not point at them.
void fv_clear_jobs(fv_gpu *gpu);

// births.c

int fv_room_on_gpu(const fv_nursery *n);
void fv_add_gpu_tile(const fv_nursery *n, const fv_births *births);
bool fv_add_gpu_run(const fv_nursery *n, fv_plan *plan);

/// Adds the nursery's path, for births that start `from` a place in the frame.
uint32_t fv_write_path(const fv_nursery *n, fv_vec3 from, fv_start_set changes);

// motion.c

/// Adds what acts on the pool in the `duration` up to now. The run must be one to simulate.
uint32_t fv_write_motion(fv_surroundings *around, fv_run *run, fv_store *store);

// terrain.c

/// Looks at the world's receivers. The heights are copied only `with_heights`.
void fv_survey_scenery(fv_gpu *gpu, bool with_heights);

/// Add what a pool with its anchor at this place of the root's frame can hit.
uint32_t fv_write_terrains(fv_gpu *gpu, const fv_collision_def *def, const fv_placed_forces *placed,
                           fv_vec3 anchor);
uint32_t fv_write_depth_camera(fv_gpu *gpu, const fv_placed_forces *placed, fv_vec3 anchor);

// children.c

/// Adds the links from a job of the pool to its children's inboxes.
uint32_t fv_link_children(fv_gpu_pool *pool, const fv_pool_context *context);

void fv_settle_children(fv_world *world, fv_instance_record *instance);

/// The most births that one parent asks of a child within some seconds.
double fv_births_per_parent(const fv_compiled_emitter *parent, const fv_child_op *op,
                            const double *parameters, double seconds);

/// Whether that is only a guess, so that a parent may ask for more than there is room for.
bool fv_are_births_guessed(const fv_compiled_emitter *parent, const fv_child_op *op);

// reach.c

double fv_longest_lifetime(const fv_compiled_emitter *emitter, const double *parameters);

/// By an emitter's own forces, in the effect's units. `extra_speed` is given at birth.
fv_flight fv_estimate_flight(const fv_compiled_emitter *emitter, const double *parameters,
                             double extra_speed);

/// What fields and moving things would add to that, if they kept on as they are for a lifetime. It
/// is in the frame's units, as are the `origins` of the births.
fv_flight fv_estimate_pushes(const fv_run *run, const fv_placed_forces *placed, fv_bounds origins);

/// How far from the origin a shape's list of points goes.
double fv_reach_of_points(const fv_shape_op *shape);

/// How far from the instance's origin a birth can be, in the effect's units. `extra` is the reach
/// of a surface, in the shape's.
double fv_reach_of_shape(const fv_recipe *recipe, const double *parameters, double extra);

// census.c: how many particles a pool has at most, and where.

/// Counts them in, and adds them to the pool's news.
void fv_count_brood(fv_pool *pool, const fv_run *run, const fv_brood *brood);

/// Widens the pool's bounds by what acts on it now, until those that it has have died.
void fv_count_pushes(fv_pool *pool, const fv_run *run, const fv_placed_forces *placed);

/// Counts out those that have died by now.
void fv_count_deaths(fv_pool *pool, const fv_run *run);

/// How many more particles the pool has room for on the device.
double fv_room_in_state(const fv_pool *pool);

void fv_clear_census(fv_chunks *chunks);
void fv_rebase_census(fv_gpu_pool *pool, const fv_matrix *change, double scale);

/// Starts or stops noting each death, as the emitter has a cap or not.
void fv_fit_cap(fv_pool *pool);

void fv_note_death(fv_gpu_pool *pool, fv_ticks time);

/// As fv_cap_begin.
fv_cap fv_begin_gpu_cap(fv_gpu_pool *pool, fv_store *store, const fv_run *run);

// draw.c

bool fv_plan_gpu_draw(struct fv_full_list *list);

#endif
