// An effect as the kernels run it: names resolved, curves in tables, constants folded.
// It never changes, and is shared by reference count.
#ifndef FV_EFFECT_COMPILED_H
#define FV_EFFECT_COMPILED_H

#include "base/ticks.h"
#include "effect/integral.h"
#include "effect/spline.h"

#include <favilla/definition.h>
#include <favilla/draw.h>
#include <favilla/tree.h>

typedef enum fv_number_mode {
    FV_NUMBER_CONSTANT,
    FV_NUMBER_RANGE,
    FV_NUMBER_CURVE,
    FV_NUMBER_CURVES,
    FV_NUMBER_INPUT, ///< The input itself: where a ramp with no "at" is read.
} fv_number_mode;

/// What a curve reads. Values from 0 up are parameters.
enum {
    FV_INPUT_TIME = -1,
    FV_INPUT_SPEED = -2
};

enum {
    FV_NO_PARAMETER = -1,
    FV_NO_PALETTE = -1
};

typedef struct fv_number_op {
    fv_number_mode mode;
    float min; ///< The constant, or one end of the range.
    float max;
    uint32_t purpose; ///< Tells its random numbers from those of every other field.
    int times;        ///< A parameter, or FV_NO_PARAMETER.
    bool needs_clamp; ///< A parameter or an overshoot could take it out of its field's range.
    int input;
    const fv_spline *min_curve;
    const fv_spline *max_curve;
    float floor; ///< The field's range.
    float ceiling;
    double lowest; ///< Bounds on its values, before `times`.
    double highest;
} fv_number_op;

/// One end of a colour range: a palette, or else a gradient, or else the constant.
typedef struct fv_color_end {
    int palette; ///< A slot, or FV_NO_PALETTE.
    const fv_spline *gradient;
    float constant[4];
} fv_color_end;

/// The numbers that a colour is looked up from.
enum {
    FV_COLOR_AT_MIN,
    FV_COLOR_AT_MAX,
    FV_COLOR_SCALE,
    FV_COLOR_NUMBER_COUNT
};

typedef struct fv_color_op {
    bool is_white; ///< Multiplying by it changes nothing.
    bool is_range;
    bool per_channel;
    bool is_scaled;
    uint32_t purpose;
    fv_color_end ends[2];
} fv_color_op;

/// What a particle is given at birth and needs later. Each is worked out again from the
/// particle's id if that is possible, and stored with the particle if not.
typedef enum fv_start_value {
    FV_START_LIFETIME,
    FV_START_SIZE,
    FV_START_ROTATION,
    FV_START_SPIN,
    FV_START_TUMBLE,                     ///< Rotation about x and y, then spin about them.
    FV_START_AXES = FV_START_TUMBLE + 4, ///< The factors of width, height and depth.
    FV_START_COLOR = FV_START_AXES + 3,  ///< Its numbers, so that a palette swap still reaches it.
    FV_START_NUMBER_COUNT = FV_START_COLOR + FV_COLOR_NUMBER_COUNT,
    FV_START_SCALE = FV_START_NUMBER_COUNT, ///< The instance's, measured in the particle's frame.
    FV_START_RGBA, ///< The colour itself, for those born before an edit changed it.
    FV_START_TURN = FV_START_RGBA + 4,   ///< The instance's rotation in that frame, or a heading.
    FV_START_SOURCE = FV_START_TURN + 4, ///< With the next, the bits that name a ribbon's strand.
    FV_START_STRAND,
    FV_START_ODOMETER, ///< How far that strand's head had come, in the effect's units.
    // The rest change during life.
    FV_START_CARRIED,                     ///< The velocity that is not its own: x, y and z.
    FV_START_SPUN = FV_START_CARRIED + 3, ///< Seconds of spin, beyond its age.
    FV_START_TRAVEL,                      ///< How far it has come, in the effect's units.
    FV_START_RESTING,                     ///< 1 while it rests on something, for its rays.
    FV_START_WRITTEN,                     ///< What the game writes.
    FV_START_VALUE_COUNT = FV_START_WRITTEN + FV_MAX_WRITTEN,
} fv_start_value;

/// A set of start values: bit n for value n.
typedef uint64_t fv_start_set;

static inline fv_start_set fv_start_values(int first, int count) {
    return ((UINT64_C(1) << count) - 1) << first;
}

#define FV_STORED_RGBA fv_start_values(FV_START_RGBA, 4)
#define FV_STORED_CARRIED fv_start_values(FV_START_CARRIED, 3)
#define FV_STORED_TURN fv_start_values(FV_START_TURN, 4)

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

/// The rows of a list of points.
enum {
    FV_POINT_POSITION,
    FV_POINT_NORMAL = FV_POINT_POSITION + 3,
    FV_POINT_COLOR = FV_POINT_NORMAL + 3,
    FV_POINT_ROWS = FV_POINT_COLOR + 4,
};

/// What few shapes use.
typedef struct fv_shape_details {
    fv_matrix placement;
    fv_matrix heading_axes; ///< What `placement` does to headings, but for their length.
    fv_number_op height;
    fv_number_op thickness;
    fv_number_op sweep_offset;
    fv_number_op outward;
    fv_number_op offset;
    fv_number_op jitter;
    fv_number_op random_direction;
    float top;           ///< A cylinder's radius there, as a share of that at its bottom.
    const float *points; ///< FV_POINT_ROWS rows.
    fv_builtin_mesh builtin_mesh;
    const char *mesh; ///< The path of one that is not built in, or NULL.
    uint64_t mesh_hash;
} fv_shape_details;

/// Whether its births are on something that the world holds.
static inline bool fv_is_surface(fv_shape_type type) {
    return type == FV_SHAPE_MESH || type == FV_SHAPE_RECEIVER;
}

typedef struct fv_shape_op {
    fv_shape_type type;
    fv_sweep_mode sweep;
    int steps;      ///< Or the number of points.
    bool is_closed; ///< A pass ends where it began.
    bool surface;
    bool edges;
    bool vertices;
    bool is_hollow;
    bool has_height;
    bool has_colors;
    bool has_sweep_offset;
    bool is_placed; ///< The placement is not the identity.
    bool is_scaled;
    bool is_nudged; ///< By `outward`, `offset` or `jitter`.
    bool has_direction;
    bool has_spread;
    bool has_random_direction;
    uint32_t purpose;
    float size[3];
    float flatness;
    const fv_shape_details *details;
    fv_vec3 direction;   ///< Unit length.
    fv_number_op extent; ///< The radius or the length.
    fv_number_op width;  ///< A cone's half angle or a torus's tube radius.
    fv_number_op arc;
    fv_number_op spread;
} fv_shape_op;

typedef struct fv_force_op {
    const fv_force_def *def;
    fv_force_type type;
    bool is_steady;   ///< An acceleration or drag that is the same for every particle.
    bool is_carrying; ///< It moves particles without changing their own velocities.
    uint32_t purpose;
    fv_vec3 vector;      ///< The acceleration, the wind or the unit axis.
    fv_number_op amount; ///< The strength, rate or speed.
    fv_number_op radius;
    const float *grid; ///< Of a vector field: the x, y and z of each vector.
} fv_force_op;

static inline bool fv_is_drag(fv_force_type type) {
    return type == FV_FORCE_DRAG || type == FV_FORCE_QUADRATIC_DRAG;
}

/// What moving an emitter's particles takes.
typedef struct fv_motion_traits {
    bool has_varying_forces; ///< There is more to it than steady forces.
    bool has_varying_drag;
    bool needs_substeps; ///< Something changes as a particle moves or ages.
    bool reads_place;
    bool reads_life;
    bool reads_speed;
    bool has_orbit;
    bool has_brakes; ///< Forces that depend on the sum of the others.
    bool carries;
    /// A particle's last moments matter, so it is moved up to its death before it is removed.
    bool runs_to_death;
} fv_motion_traits;

/// A field's force is read once for all particles.
void fv_note_force(fv_motion_traits *traits, const fv_force_op *force, bool is_foreign);

/// Of a zone that is not everywhere.
static inline fv_vec3 fv_half_size_of(const fv_zone_def *zone) {
    return zone->type == FV_ZONE_BOX ? fv_scale(zone->size, 0.5)
                                     : (fv_vec3){zone->radius, zone->radius, zone->radius};
}

typedef enum fv_collider_type {
    FV_COLLIDER_PLANE,
    FV_COLLIDER_CAPSULE,
    FV_COLLIDER_BOX,
} fv_collider_type;

typedef struct fv_collider {
    fv_collider_type type;
    fv_vec3 center;  ///< Of a capsule, that of one end.
    fv_vec3 axes[3]; ///< Unit: a box's; or first, a plane's normal or the way along a capsule.
    fv_vec3 half_size;
    double radius;
    double length;
} fv_collider;

/// How far from its `center` any but a plane reaches.
static inline double fv_collider_extent(const fv_collider *collider) {
    return fv_length(collider->half_size) + collider->length + collider->radius;
}

typedef struct fv_collision_op {
    const fv_collision_def *def;
    bool is_used;
    bool casts_rays;
    const fv_collider *colliders;
    int collider_count;
    int decal; ///< A kind, or -1.
    uint32_t purpose;
    fv_number_op bounce;
    fv_number_op friction;
    fv_number_op life_loss;
} fv_collision_op;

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
} fv_flipbook_op;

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

/// It has no births but those that its parents ask for.
static inline bool fv_is_only_a_child(const fv_compiled_emitter *emitter) {
    return emitter->is_child && emitter->firing_count == 0 && !fv_has_flow(emitter);
}

/// Whether the number is this constant for every particle.
static inline bool fv_number_is(const fv_number_op *op, float value) {
    return op->mode == FV_NUMBER_CONSTANT && op->min == value && op->times == FV_NO_PARAMETER;
}

/// Whether the number depends on nothing but a particle's id.
static inline bool fv_number_is_pure(const fv_number_op *op) {
    return op->mode <= FV_NUMBER_RANGE && op->times == FV_NO_PARAMETER;
}

static inline bool fv_number_reads(const fv_number_op *op, int input) {
    return op->mode >= FV_NUMBER_CURVE && op->input == input;
}

/// What the number is multiplied by.
static inline double fv_number_factor(const fv_number_op *op, const double *parameters) {
    return op->times == FV_NO_PARAMETER ? 1 : parameters[op->times];
}

/// A bound on how far from zero a number gets.
double fv_number_largest(const fv_number_op *op, const double *parameters);

/// The same, for the largest of three.
double fv_largest_axis(const fv_number_op axes[3], const double *parameters);

#endif
