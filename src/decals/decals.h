// All that a world holds for decals. A decal leaves a mark on each part that it reaches, and each
// mark is a patch in the mesh of a batch.
#ifndef FV_DECALS_DECALS_H
#define FV_DECALS_DECALS_H

#include "base/sort.h"
#include "decals/batch_mesh.h"
#include "decals/deadlines.h"
#include "decals/receivers.h"
#include "effect/effect.h"

/// As an instance has them, for a material that has any of its own.
typedef struct fv_material_values {
    uint64_t own_parameters;
    double parameters[FV_MAX_PARAMETERS];
    const fv_spline *ramps[FV_MAX_PALETTES];
    fv_palette *palettes[FV_MAX_PALETTES]; ///< Referenced, or NULL.
} fv_material_values;

typedef struct fv_material_record {
    fv_slot slot;
    fv_list batches;
    fv_effect *effect;               ///< Referenced. For a material with no kind, a plain effect.
    fv_compiled *compiled;           ///< Referenced: the effect as it was at the last step.
    const fv_compiled_emitter *kind; ///< In `compiled`, or NULL if an edit has removed it.
    fv_material_values *values;      ///< Owned, or NULL.
    char *kind_name;
    char *name; ///< Or NULL.
    void *user_data;
    uint32_t salt; ///< The seed, mixed.
    uint32_t next_id;
    bool has_kind; ///< After a restore, a plain effect may be another world's.
} fv_material_record;

typedef struct fv_batch_record {
    fv_slot slot;
    uint64_t id;
    uint64_t family; ///< The id of the first batch that its part, material and group have had.
    bool is_full;    ///< A newer one takes their decals.
    int part;
    int material;
    int group;
    fv_link in_order;
    fv_link on_part;
    fv_link of_material;
    fv_link in_group;
    uint64_t oldest_cut; ///< The earliest version of the geometry that a patch was cut from.
    double highest_lift;
    uint64_t looks_hash; ///< Of the random numbers of all the decals that it has had.
    fv_ticks ages_until; ///< From then on, none of them is ageing or fading.
    fv_batch_mesh mesh;
} fv_batch_record;

typedef struct fv_mark {
    fv_slot slot;
    int decal;
    fv_link of_decal;
    int batch;
    int patch;
} fv_mark;

/// Names a part that may be gone by the time it is needed.
typedef struct fv_part_id {
    int index;
    uint32_t generation;
} fv_part_id;

/// The parts that a decal may mark, as they were posed when it was launched.
typedef struct fv_targets {
    fv_projection_target *at;
    fv_part_id *parts;
    int count;
} fv_targets;

/// What a decal needs until it is completed or cancelled.
typedef struct fv_request {
    fv_projection projection; ///< With its size and turn settled.
    bool fades_at_end;        ///< It has a lifetime, and its kind is not made for one.
    fv_decal_callback *callback;
    uint32_t mask;

    fv_buffer copies;   ///< While it waits: holds `targets` and their poses.
    fv_targets targets; ///< Their geometries are snapshots.
    bool had_targets;

    int receiver_count; ///< 0 for all.
    fv_receiver receivers[];
} fv_request;

/// Where a decal is for the limit on overlap: in its main mark's own space, with the part's scale.
typedef struct fv_spot {
    uint64_t batch; ///< Its family; or 0 if the decal is not in the grid.
    fv_vec3 center;
    double radius;
    float normal[3];
    fv_link in_cell;
} fv_spot;

typedef struct fv_decal_record {
    fv_slot slot;
    fv_spot spot;
    uint64_t serial; ///< Rises with each decal that leaves marks.
    fv_decal_state state;
    fv_status cause;
    bool is_kept;
    bool is_permanent;
    bool is_evicted;
    fv_link in_queue; ///< Or in `spent`.
    fv_link in_line;  ///< In `counted`, `fading` or `permanent`.
    fv_link by_age;
    fv_list marks;
    int vertex_count;
    fv_decal_material material;
    int group;
    uint32_t id;    ///< What its random values come from.
    float lifetime; ///< It may be infinite.
    fv_ticks birth;
    fv_fade fade;
    uint64_t spent_in; ///< The step in or after which it joined `spent`, plus 1; or 0.
    fv_buffer request; ///< Holds an fv_request.
    void *user_data;
} fv_decal_record;

/// An event that waits for the end of a step.
typedef struct fv_report {
    fv_event_type type;
    fv_decal decal;
    fv_decal_callback *callback;
    void *user_data;
} fv_report;

/// Decals with marks, the oldest first.
typedef struct fv_decal_line {
    fv_list list;
    int count;
    int vertices;
} fv_decal_line;

typedef struct fv_decals {
    fv_allocator allocator;
    const fv_clock *clock;
    fv_decal_limits limits;
    fv_blocks blocks;
    fv_receivers receivers;

    fv_table materials;
    int plain_material; ///< 0 until it is needed, as is the effect that it looks like.
    fv_effect *plain_effect;

    fv_table batches;
    fv_list batches_in_order;
    fv_index batch_of_key;
    fv_index batches_in_group; ///< Lists.
    uint64_t last_batch_id;

    fv_table marks;
    fv_table records;
    fv_list by_age;
    fv_decal_line counted;
    fv_decal_line fading;
    fv_decal_line permanent;
    fv_index cells; ///< Lists of spots.
    fv_deadlines deadlines;
    uint64_t last_serial;
    uint64_t evicted;

    fv_list queue;
    int waiting;
    fv_list spent; ///< Those that made no marks, while their state can still be read.
    uint64_t steps;
    fv_buffer reports; ///< With room for all that the present decals could add.
    int report_count;
    bool is_calling_back;
    bool is_closing;

    fv_buffer found_targets; ///< The arrays of the latest search.
    fv_buffer found_parts;
    fv_sorter found_order;
    fv_tasks tasks;
    fv_buffer jobs; ///< Each has a cutter.
    int job_count;
} fv_decals;

#define FV_DECAL_LINKS(decals, member) FV_LINKS(&(decals)->records, fv_decal_record, member)

static inline fv_material_record *fv_material_at(const fv_decals *decals, int index) {
    return (fv_material_record *)decals->materials.records.data + index;
}

static inline fv_batch_record *fv_decal_batch_at(const fv_decals *decals, int index) {
    return (fv_batch_record *)decals->batches.records.data + index;
}

static inline fv_mark *fv_mark_at(const fv_decals *decals, int index) {
    return (fv_mark *)decals->marks.records.data + index;
}

static inline fv_decal_record *fv_decal_at(const fv_decals *decals, int index) {
    return (fv_decal_record *)decals->records.records.data + index;
}

static inline fv_patch *fv_patch_of(const fv_decals *decals, const fv_mark *mark) {
    return &fv_decal_batch_at(decals, mark->batch)->mesh.patches[mark->patch];
}

static inline fv_request *fv_request_of(const fv_decals *decals, int decal) {
    return fv_decal_at(decals, decal)->request.data;
}

static inline fv_decal fv_decal_id(const fv_decals *decals, int index) {
    return (fv_decal){(uint32_t)index, fv_table_generation(&decals->records, index)};
}

/// 0 for a stale id.
static inline int fv_find_decal(const fv_decals *decals, fv_decal id) {
    return fv_table_find(&decals->records, id.index, id.generation);
}

static inline bool fv_is_plain(fv_decal_material id) {
    return id.index == 0 && id.generation == 0;
}

/// 0 for a stale id, and for the plain material until something has used it.
static inline int fv_find_material(const fv_decals *decals, fv_decal_material id) {
    if (fv_is_plain(id)) {
        return decals->plain_material;
    }
    int index = fv_table_find(&decals->materials, id.index, id.generation);
    return index == decals->plain_material ? 0 : index;
}

static inline fv_decal_material fv_material_id(const fv_decals *decals, int index) {
    return index == decals->plain_material
               ? (fv_decal_material){0}
               : (fv_decal_material){(uint32_t)index,
                                     fv_table_generation(&decals->materials, index)};
}

// records.c: the states of a decal. Only adding one needs memory.

/// A decal that is not launched, with a zeroed request. 0 if there is no memory.
int fv_decals_add(fv_decals *decals, int receiver_count);

void fv_decals_join_queue(fv_decals *decals, int decal);

/// Ends a launch. One that was waiting leaves the queue and is reported.
void fv_decals_settle(fv_decals *decals, int decal, fv_decal_state state, fv_status cause);

void fv_decals_report(fv_decals *decals, int decal, fv_event_type type,
                      fv_decal_callback *callback);

/// Frees the decal in any state.
void fv_decals_remove(fv_decals *decals, int decal);

/// Frees the decals that made no marks once a whole step has passed.
void fv_decals_free_spent(fv_decals *decals);

// targets.c: which parts a decal may mark.

/// They last until the next search, and their poses until the next change of one.
bool fv_find_targets(fv_decals *decals, const fv_request *request, fv_targets *targets,
                     fv_error *error);

/// Gives the request a copy that nothing changes. False if there is no memory.
bool fv_keep_targets(fv_decals *decals, fv_request *request, const fv_targets *targets);

/// Drops the kept targets that are gone, and those that the filter's receiver and part match.
void fv_drop_targets(const fv_decals *decals, fv_request *request, const fv_decal_filter *filter);

void fv_free_targets(fv_decals *decals, fv_request *request);

// queue.c

/// The cutter for immediate launches. NULL, with the error set, if there is no memory.
fv_cutter *fv_first_cutter(fv_decals *decals, fv_error *error);

/// Works on the queue until it is empty or the budget is spent. False if memory ran out.
bool fv_run_queue(fv_decals *decals, int64_t *budget);

void fv_free_jobs(fv_decals *decals);

// batches.c

/// Makes sure that the batch exists and has room for the mesh. False if there is no memory.
bool fv_reserve_mark(fv_decals *decals, int part, int material, int group,
                     const fv_decal_mesh *mesh);

/// Undoes that, if no mark has followed.
void fv_drop_empty_batch(fv_decals *decals, int part, int material, int group);

/// `marks` must have room too. Returns the batch.
fv_batch_record *fv_add_mark(fv_decals *decals, int decal, int part, int material,
                             const fv_decal_mesh *mesh, const fv_bounds *bounds);

// These free any decal that they leave with no marks, unless it is kept.

void fv_remove_marks(fv_decals *decals, int decal);
void fv_remove_batch(fv_decals *decals, int batch);
void fv_remove_part(fv_decals *decals, int part);
void fv_remove_receiver(fv_decals *decals, int receiver);

/// Whether morph targets or updates have moved the part from where its patches were cut.
bool fv_batch_is_reshaped(const fv_decals *decals, const fv_batch_record *batch);

/// In the root's frame.
fv_bounds fv_batch_bounds(const fv_decals *decals, const fv_batch_record *batch);

// filter.c

/// For a filter that names a live receiver.
static inline bool fv_filter_has_part(const fv_decal_filter *filter, const fv_part *part) {
    return part->receiver == (int)filter->receiver.index &&
           (!filter->has_part || part->number == filter->part);
}

/// The filter's ids must not be stale. Waiting decals are cancelled with that cause.
void fv_remove_matching(fv_decals *decals, const fv_decal_filter *filter, fv_status cause);

// marking.c

/// Gives the decal the cutter's meshes, all or none, and evicts what has to make way.
bool fv_mark_targets(fv_decals *decals, int decal, const fv_cutter *cutter,
                     const fv_targets *targets, fv_error *error);

// limits.c: the budget, and the ends of decals.

bool fv_check_decal_limits(const fv_decal_limits *limits, fv_error *error);

/// Whether the budget can take a decal of this size.
bool fv_check_decal_size(const fv_decals *decals, const fv_decal_record *record,
                         int64_t vertex_count, fv_error *error);

/// Starts the life of a decal that is about to make its marks.
void fv_start_life(fv_decals *decals, int decal);

/// Starts to count a decal that has just made them.
void fv_admit(fv_decals *decals, int decal);

/// The reverse, for one that has lost the last of them.
void fv_dismiss(fv_decals *decals, int decal);

/// It never puts off an end that is due sooner. With no time to take, it removes the marks.
void fv_fade_out(fv_decals *decals, int decal, double seconds);

void fv_evict(fv_decals *decals, int decal);
void fv_enforce_limits(fv_decals *decals);
void fv_remove_expired(fv_decals *decals);

static inline fv_decal_line *fv_line_of(fv_decals *decals, const fv_decal_record *record) {
    if (record->is_permanent) {
        return &decals->permanent;
    }
    return record->is_evicted ? &decals->fading : &decals->counted;
}

// overlap.c

/// The oldest decal on the spot if that has as many as it may, or else 0.
int fv_find_overlapped(const fv_decals *decals, const fv_spot *spot);

/// `cells` must have room.
void fv_add_spot(fv_decals *decals, int decal, const fv_spot *spot);

/// Ignores a decal that has no spot.
void fv_remove_spot(fv_decals *decals, int decal);

#endif
