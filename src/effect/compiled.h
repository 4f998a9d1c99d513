// An effect as the kernels run it: names resolved, curves in tables, constants folded.
// It never changes, and is shared by reference count.
#ifndef FV_EFFECT_COMPILED_H
#define FV_EFFECT_COMPILED_H

#include "base/ticks.h"
#include "effect/demand.h"
#include "effect/integral.h"
#include "effect/motion_ops.h"
#include "effect/shape_ops.h"
#include "effect/start_values.h"

#include <favilla/definition.h>
#include <favilla/draw.h>
#include <favilla/tree.h>

#include <math.h>

/// Births at a rate, per second or per unit of distance.
typedef struct fv_flow_op {
    bool is_used;
    bool follows_cycle; ///< It has curves over the cycle, and `integrals` holds them.
    double min;         ///< Constants in full precision: counts must come out exact.
    double max;
    fv_number_op number;
    fv_integral integrals[2];
} fv_flow_op;

enum {
    FV_FLOW_TIME,
    FV_FLOW_DISTANCE,
    FV_FLOW_COUNT
};

typedef struct fv_burst_op {
    fv_number_op count;
    double probability;
} fv_burst_op;

/// One firing of a burst within a cycle.
typedef struct fv_firing {
    fv_ticks time;
    int burst;
    int repeat;
} fv_firing;

typedef struct fv_child_op {
    const fv_sub_emitter_def *def;
    int child;     ///< The emitter's index.
    bool is_trail; ///< It is on a path, and the child is a ribbon whose heads reach their parents.
    uint32_t purpose;
    fv_number_op count;
    fv_number_op inherit_velocity;
} fv_child_op;

typedef struct fv_light_op {
    uint32_t purpose;
    fv_number_op intensity;
    fv_number_op range;
} fv_light_op;

typedef struct fv_flipbook_op {
    float frames; ///< In a cycle.
    float length; ///< Frames that are played before the last one holds. It may be infinite.
    bool has_fps;
    float fps;
    fv_number_op progress;
    fv_number_op start;
    fv_number_op row;
    float mirrors[2]; ///< The chances, across and down.
    uint32_t mirror_purpose;
} fv_flipbook_op;

/// The frame that holds, counted from the start. Past 4 million, floats stop counting.
static inline float fv_last_frame(const fv_flipbook_op *op) {
    return op->length < 4e6f ? ceilf(op->length) - 1 : 4e6f;
}

typedef struct fv_ribbon_op {
    bool attaches;
    bool twists;       ///< Its particles may have a rotation.
    fv_vec3 axis;      ///< Unit length.
    float longest_gap; ///< Seconds between two births in a strand. Infinite if there is no telling.
    fv_number_op size;
    fv_number_op alpha;
    fv_color_op color;
    fv_number_op color_numbers[FV_COLOR_NUMBER_COUNT];
} fv_ribbon_op;

/// A channel of custom data. Its random numbers come from the particle's random bits, in the
/// place of its id and with a seed of 0, so that a shader can draw the same ones.
typedef struct fv_channel_op {
    fv_number_op number;
    fv_color_op color;
    fv_number_op color_numbers[FV_COLOR_NUMBER_COUNT];
} fv_channel_op;

/// An emitter, or a kind of decal, whose looks are worked out as those of particles are.
typedef struct fv_compiled_emitter {
    const char *name;
    const fv_emitter_def *def;
    const fv_tree *start_color_tree; ///< To tell whether an edit changed it.
    uint32_t purpose;                ///< Of the random bits that go to the renderer.
    fv_space_type space;
    fv_aim aim;
    int max_particles;
    bool is_planar;
    bool loops;
    bool reads_travel; ///< It has births by distance or inherits velocity.

    fv_ticks duration;
    fv_ticks delay;
    fv_ticks random_delay;
    fv_ticks prewarm;
    fv_demand demand;
    fv_flow_op flows[FV_FLOW_COUNT];
    const fv_burst_op *bursts;
    const fv_firing *firings; ///< In order of time.
    int firing_count;

    fv_shape_op shape;
    fv_number_op speed;
    fv_number_op inherit_velocity;
    fv_number_op start[FV_START_NUMBER_COUNT];
    fv_color_op start_color;
    fv_start_set stored; ///< Those that cannot be worked out from the id.

    const fv_force_op *forces;
    int force_count;
    fv_motion_traits motion;
    bool keeps_heading; ///< FV_START_TURN follows its velocity.
    uint32_t field_mask;
    bool feels_field_forces;
    bool feels_fields; ///< Their forces or their colliders.

    bool reports[FV_TRIGGER_COUNT]; ///< Something follows from it.
    bool tells[FV_TRIGGER_COUNT];   ///< The game is told of it.
    bool reports_look;              ///< What follows needs colour, size or rotation.
    bool is_child;
    fv_start_set inherited; ///< What its parents change.
    const fv_child_op *children;
    int child_count;
    double afterlife; ///< Seconds after a death in which what followed can still be seen.

    bool has_rare_looks; ///< `flip`, `rotation` or `hue`.
    fv_number_op size;
    bool has_axes; ///< Some axis has a factor of its own, at birth or over life.
    fv_number_op axes[3];
    fv_number_op alpha;
    fv_number_op emission;
    fv_color_op color;
    fv_number_op color_numbers[FV_COLOR_NUMBER_COUNT];
    fv_flipbook_op flipbook;
    bool look_reads_speed; ///< One of those is a curve over speed.

    fv_sort sort;
    int layer;
    float offset;
    float margin;
    fv_vec3 corner; ///< The furthest one from the pivot, in sizes.
    bool can_be_culled;
    bool is_oriented; ///< It is a free quad or a mesh.
    fv_material material;

    const fv_channel_op *channels;    ///< Beside the material's.
    const char *const *channel_names; ///< Ends in NULL.
    int data_floats;                  ///< In an element of FV_STREAM_DATA.
    int written_floats;               ///< In one of FV_STREAM_WRITTEN.
    bool data_reads_speed;
    const fv_spline *const *palettes; ///< The effect's own.

    // What few emitters use comes last, out of the way of the cache.
    fv_collision_op collision;
    fv_number_op field_response;
    fv_number_op spin;
    fv_number_op rotation;
    fv_number_op hue;
    float flip;
    fv_quat tilt;
    bool is_fixed; ///< Neither distance nor the budget touches its births.
    bool can_be_thinned;
    fv_light_op light;
    fv_ribbon_op ribbon;
} fv_compiled_emitter;

typedef struct fv_compiled {
    fv_references references;
    fv_arena arena; ///< Holds this struct and all that it points to.
    const char *path;
    fv_effect_def def;
    const fv_tree *tree;
    const fv_spline **palettes;
    const double *parameters; ///< Their default values.
    // These lists end in NULL.
    const char **palette_names;
    const char **parameter_names;
    const char **emitter_names;
    const char **decal_names;
    fv_compiled_emitter *emitters;
    /// They follow the emitters. A kind's size, rotation and lifetime are start values.
    fv_compiled_emitter *decals;
    const int *step_order; ///< The emitters, with each before its children.
    bool has_fields;
    bool has_lights;
    bool sends_events;
    bool can_sleep;     ///< It loops, and acts on nothing else.
    bool can_be_culled; ///< No emitter is fixed.
    double light_reach; ///< The longest range of its lights.
} fv_compiled;

/// Fills in the rest from `arena`, `path` and `def`, and checks what spans several fields.
bool fv_compile(fv_compiled *compiled, fv_error *error);

fv_compiled *fv_compiled_retain(fv_compiled *compiled);
void fv_compiled_release(fv_compiled *compiled);

/// The emitter's channel with the same name and kind as `old`, or NULL.
const fv_channel *fv_channel_heir(const fv_compiled_emitter *emitter, const fv_channel *old);

static inline bool fv_is_ribbon(const fv_compiled_emitter *emitter) {
    return emitter->material.type == FV_RENDER_RIBBON;
}

/// It has births by rate or by distance.
static inline bool fv_has_flow(const fv_compiled_emitter *emitter) {
    return emitter->flows[FV_FLOW_TIME].is_used || emitter->flows[FV_FLOW_DISTANCE].is_used;
}

/// Something follows from what its particles do.
static inline bool fv_has_reports(const fv_compiled_emitter *emitter) {
    return emitter->reports[FV_ON_BIRTH] || emitter->reports[FV_ON_DEATH] ||
           emitter->reports[FV_ON_COLLISION] || emitter->reports[FV_ON_PATH];
}

/// It has no births but those that its parents ask for.
static inline bool fv_is_only_a_child(const fv_compiled_emitter *emitter) {
    return emitter->is_child && emitter->firing_count == 0 && !fv_has_flow(emitter);
}

#endif
