// The loops over particles. One source is compiled for each instruction set, and this table is
// how the rest of the library calls the one that was chosen.
#ifndef FV_KERNELS_KERNELS_H
#define FV_KERNELS_KERNELS_H

#include "base/pose.h"
#include "base/sort.h"
#include "effect/compiled.h"
#include "kernels/scene.h"
#include "kernels/shared/units.h"

enum {
    FV_WIDEST_LANES = 16,
    FV_BLOCK_ALIGNMENT = 64,
    FV_TILE_SIZE = 128, ///< Kernels work on this many at a time, so that their columns stay cached.
};

static inline fv_ticks fv_death_time(fv_ticks birth, float lifetime) {
    return birth + fv_ticks_from_seconds(lifetime * FV_LIFETIME_SHARE);
}

/// The streams that every block has, in this order. Each holds 4 bytes per particle.
enum {
    FV_POSITION,                   ///< Three, in the frame's coordinates less the block's anchor.
    FV_VELOCITY = FV_POSITION + 3, ///< Three.
    FV_ID = FV_VELOCITY + 3,
    FV_BIRTH_HIGH, ///< The tick of birth, split so that floats can take ages from it exactly.
    FV_BIRTH_LOW,
    FV_BASE_STREAMS,
    FV_MOST_STREAMS = FV_BASE_STREAMS + FV_START_VALUE_COUNT,
};

static inline uint32_t fv_high_part(fv_ticks time) {
    return (uint32_t)((uint64_t)time >> FV_BIRTH_LOW_BITS);
}

static inline uint32_t fv_low_part(fv_ticks time) {
    return (uint32_t)time & ((1U << FV_BIRTH_LOW_BITS) - 1);
}

/// Which start values have a stream. Theirs follow the base streams, in order.
typedef struct fv_layout {
    fv_start_set stored;
    int stream_count;
} fv_layout;

static inline fv_layout fv_layout_for(fv_start_set stored) {
    fv_layout layout = {stored, FV_BASE_STREAMS};
    for (; stored != 0; stored &= stored - 1) {
        layout.stream_count++;
    }
    return layout;
}

static inline bool fv_is_stored(const fv_layout *layout, int value) {
    return (layout->stored >> value) & 1U;
}

/// The stream of a start value that is stored.
static inline int fv_stream_of(const fv_layout *layout, int value) {
    return fv_layout_for(layout->stored & fv_start_values(0, value)).stream_count;
}

/// Particles as a structure of arrays, oldest first.
typedef struct fv_block {
    float *data; ///< Aligned to FV_BLOCK_ALIGNMENT, as is each stream.
    int stride;  ///< From one stream to the next: FV_WIDEST_LANES more than it can hold.
    int count;
    float min[3]; ///< A box around the positions.
    float max[3];
    float fastest; ///< No speed is higher. Kept only for stretched particles.
    fv_vec3 anchor;
} fv_block;

/// Forces that are the same for every particle, summed, in the frame's coordinates. Here and
/// below, accelerations are for a start scale of 1: each particle's own multiplies them.
typedef struct fv_steady_forces {
    float acceleration[3];
    float drag;
} fv_steady_forces;

/// A force that is not steady. Its vectors are for one of the units that it is written in.
typedef struct fv_placed_force {
    const fv_force_op *op;
    fv_vec3 vector; ///< The acceleration at a strength of 1, the wind, or the unit axis.
    fv_vec3 center; ///< From the frame's origin, at the end of the step.
    fv_vec3 center_velocity;
    fv_matrix to_zone; ///< To where its zone runs from -1 to 1.
    fv_matrix axes;    ///< Its instance's, for a vector field.
    double scale;      ///< Root units in one of its own. Its own particles may each have another.

    bool is_foreign; ///< It is a field's.
    float amount;    ///< And this is its strength, rate or speed.

    // Of turbulence.
    fv_vec3 origin; ///< From the frame's.
    double time;
    uint32_t salt;
} fv_placed_force;

/// What acts on an emitter's particles. It is in the root's axes, so that a frame's scale and shear
/// do not bend it.
typedef struct fv_placed_forces {
    fv_matrix to_frame;   ///< The inverse of the frame's axes.
    fv_vec3 normal;       ///< Of a planar emitter's plane; otherwise zero.
    fv_vec3 acceleration; ///< The steady forces.
    double drag;
    fv_motion_traits traits;
    /// One over the length of the step. 0 in a prewarm or an emit, where no surface moves.
    double steps_per_second;
    bool frame_moves;
    fv_matrix frame_motion; ///< If so, that of a still surface as the frame sees it.
    int count;
    int collider_count;
    fv_placed_force each[FV_MAX_FORCES + FV_MAX_FELT];
    fv_collider colliders[4 * FV_MAX_COLLIDERS + FV_MAX_FELT]; ///< From the frame's origin.
} fv_placed_forces;

/// What every kernel needs to know about the emitter that it runs.
typedef struct fv_run {
    const fv_compiled_emitter *emitter;
    const fv_layout *layout;
    const double *parameters;
    const fv_spline *const *palettes;
    const fv_pose *frame;                 ///< That the particles are measured from.
    const fv_placed_forces *forces;       ///< NULL if all are steady, or they are not needed.
    fv_scene *scene;                      ///< Set while simulating.
    struct fv_surroundings *surroundings; ///< Likewise, if there are fields to look for.
    struct fv_ration *ration;             ///< Likewise, if its births may be thinned.
    fv_ticks now;
    uint32_t seed;
    float start_scale; ///< FV_START_SCALE, where it is not stored.
} fv_run;

/// How the instance moves through a step, in the particles' frame. At progress u its axes are
/// `from` blended toward `to`, then turned by u * `turns` around `axis`.
typedef struct fv_path {
    fv_matrix from;
    fv_matrix to; ///< With the turn taken out of its axes.
    fv_vec3 axis;
    double turns;
    bool has_steady_axes; ///< Those of `to` serve throughout.
    bool only_moves;      ///< And they are the frame's.
    fv_vec3 velocity;
    float scale_from; ///< FV_START_SCALE at each end.
    float scale_to;
    fv_quat turn_from; ///< FV_START_TURN at each end, for an emitter that is oriented.
    fv_quat turn_to;
    fv_ticks start;
    fv_ticks end;
} fv_path;

/// What births take from a parent or from the game, on top of what their emitter gives them.
typedef struct fv_given {
    float positions[3][FV_TILE_SIZE];  ///< Of the instance's origin, as the block has positions.
    float velocities[3][FV_TILE_SIZE]; ///< In the frame's coordinates.
    float directions[3][FV_TILE_SIZE]; ///< For the instance's +y: unit, in the root's axes.
    float colors[4][FV_TILE_SIZE];
    float sizes[FV_TILE_SIZE];
    float rotations[FV_TILE_SIZE];
    uint32_t parents[FV_TILE_SIZE]; ///< Their ids.
    uint32_t sources[FV_TILE_SIZE]; ///< These two are as in fv_birth_request.
    float odometers[FV_TILE_SIZE];
    bool has_directions;
    fv_start_set changes; ///< Which of the colours, sizes and rotations count. They are stored.
    fv_vec3 up;           ///< The instance's own +y, likewise.
    fv_vec3 normal;       ///< Of a planar emitter's plane, likewise; otherwise zero.
    fv_matrix to_frame;
} fv_given;

/// A birth's place among those of its burst, from 0. One that comes alone is 0 of 1.
typedef struct fv_rank {
    int nth;
    int of;
} fv_rank;

/// Where births are on a mesh, in the shape's coordinates.
typedef struct fv_sites {
    float positions[3][FV_TILE_SIZE];
    float normals[3][FV_TILE_SIZE]; ///< Of any length.
} fv_sites;

typedef struct fv_births {
    const fv_sites *sites; ///< NULL unless the shape has a surface.
    const fv_given *given; ///< Or NULL.
    int count;
    uint32_t first_id;
    fv_ticks times[FV_TILE_SIZE];
    float phases[FV_TILE_SIZE];  ///< The emitter's place in its cycle.
    fv_rank ranks[FV_TILE_SIZE]; ///< For an even sweep.
    float places[FV_TILE_SIZE];  ///< For any sweep that is not random: from 0 to 1.
} fv_births;

/// How far particles move: all for `duration`, or, if they are newborn, each for its age.
/// It is small enough to pass in registers.
typedef struct fv_stepping {
    float duration;
    int16_t substeps;
    bool is_newborn;
    fv_ticks ticks;
} fv_stepping;

/// Where a camera is, in the root's axes and from its origin.
typedef struct fv_viewpoint {
    bool is_perspective;
    fv_vec3 eye;   ///< With no perspective, the direction to it.
    fv_vec3 right; ///< On screen.
    fv_vec3 up;
    double y_sign;     ///< -1 if the camera is `y_down`, or else 1.
    double handedness; ///< -1 if right, up and the way back out of the screen are left-handed.
} fv_viewpoint;

/// Keys to sort by depth: dot(position, `slope`) + `base`, rounded.
typedef struct fv_depth_keys {
    uint32_t *keys; ///< NULL if they are not wanted.
    fv_vec3 slope;
    double base;
} fv_depth_keys;

/// Where a block's draw data goes.
typedef struct fv_draw_target {
    char *streams[FV_STREAM_COUNT]; ///< NULL for those that are not wanted.
    const int *strides;
    bool has_other_streams; ///< Besides the sprites.
    fv_depth_keys depth;
    fv_vec3 offset; ///< The block's anchor, from the camera's origin.
    fv_quat turn;   ///< The frame's rotation, for FV_STREAM_ORIENTATION.
    float size_scale;
    uint16_t span;
    float pull;               ///< How far toward the eye to draw them.
    const fv_viewpoint *view; ///< For the pull, and for aligned quads. NULL is along -z.
    const float *data;        ///< The instance's own values, as in fv_span.
} fv_draw_target;

/// A point of a ribbon. Vectors are in the root's axes, from the camera's origin.
typedef struct fv_knot {
    float position[3];
    float distance; ///< From the tail.
    float along;    ///< As in fv_edges.
    float u;        ///< Until its strand is measured, FV_START_ODOMETER.
    float age;
    float lifetime;
    float axis[3]; ///< Unit length, or zero if the ribbon faces the camera.
    float size;    ///< Its start size.
    uint32_t id;
    uint32_t strand;
    uint32_t block; ///< With `index`, the particle that gives it all else.
    uint32_t index;
} fv_knot;

/// Strands, one after another and each from its tail.
typedef struct fv_tracing {
    const fv_knot *knots;
    int count;
    const fv_block *const *blocks;
} fv_tracing;

/// A tile of particles at full precision.
typedef struct fv_inspected {
    float size[3][FV_TILE_SIZE];     ///< In the frame's units.
    float velocity[3][FV_TILE_SIZE]; ///< In its coordinates.
    float rotation[FV_TILE_SIZE];
    float color[4][FV_TILE_SIZE];
    float emission[FV_TILE_SIZE];
} fv_inspected;

typedef struct fv_kernels {
    fv_simd simd;

    /// One number, as a particle with this id would have it at this time.
    float (*sample)(const fv_run *run, const fv_number_op *op, uint32_t id, float time);

    /// Fills a block, whose anchor is set, with particles as they are at their births.
    void (*spawn)(const fv_run *run, const fv_births *births, const fv_path *path, fv_block *block);

    /// Removes the dead and keeps the order. Returns seconds in which no more will die.
    float (*cull)(const fv_run *run, fv_block *block);

    /// Lists the death times of those in the tile at `first` that die before `run->now`.
    int (*find_deaths)(const fv_run *run, const fv_block *block, int first, fv_ticks *times);

    /// Moves particles up to `run->now` and measures the block. `steady` serves if the run has
    /// no placed forces.
    void (*advance)(const fv_run *run, const fv_steady_forces *steady, fv_stepping stepping,
                    fv_block *block);

    /// Sets `min`, `max` and `fastest`. The block must not be empty.
    void (*measure)(const fv_run *run, fv_block *block);

    /// The highest speed that is seen, in the frame's coordinates.
    float (*top_speed)(const fv_run *run, const fv_block *block);

    /// Copies particles to the end of a block that has room for them.
    void (*append)(int stream_count, const fv_block *from, int first, int count, fv_block *to);

    /// Copies the tile at `first` to a block with a layout that stores more. If `fixes_color`
    /// is set, the copies keep their start colour whatever then happens to the emitter.
    void (*restream)(const fv_run *run, const fv_block *from, int first, const fv_layout *layout,
                     bool fixes_color, fv_block *to);

    /// Maps positions and velocities by the axes of `change`, and scales and turns any stored
    /// scales and rotations. The run describes the new frame. Measures the block.
    void (*rebase)(const fv_run *run, const fv_matrix *change, float scale, fv_quat turn,
                   fv_block *block);

    void (*draw)(const fv_run *run, const fv_block *block, const fv_draw_target *target);

    /// Makes a knot of each particle, but for `distance` and `along`. The block is the one with
    /// this number, and its anchor is at `offset`.
    void (*read_knots)(const fv_run *run, const fv_block *block, uint32_t number, fv_vec3 offset,
                       fv_knot *knots);

    void (*draw_ribbon)(const fv_run *run, const fv_tracing *traced, const fv_draw_target *target);

    /// Finds the ages and lifetimes of the tile at `first`.
    void (*read_lives)(const fv_run *run, const fv_block *block, int first, float *ages,
                       float *lifetimes);

    /// Reads what draw data rounds, from a block of at most one tile.
    void (*inspect)(const fv_run *run, const fv_block *block, fv_inspected *result);
} fv_kernels;

/// NULL if this build or this CPU lacks them.
const fv_kernels *fv_kernels_for(fv_simd simd);

#endif
