// An effect as plain data. The structs mirror the file format field by field; docs/reference.md
// gives every default and range.
//
// Start each struct that has an fv_default_ function from that. A definition only points at its
// lists and strings: fv_effect_create checks it and makes its own copy.
#ifndef FAVILLA_DEFINITION_H
#define FAVILLA_DEFINITION_H

#include <favilla/motion.h>
#include <favilla/render.h>
#include <favilla/shape.h>

FV_BEGIN_DECLS

typedef enum fv_space_type {
    FV_SPACE_LOCAL, ///< The instance itself: particles travel with it.
    FV_SPACE_WORLD, ///< The node that the instance sits in.
    FV_SPACE_ROOT,  ///< The root.
    FV_SPACE_NODE,  ///< Any node.
} fv_space_type;

/// The frame that an emitter's particles are measured from.
typedef struct fv_space_def {
    fv_space_type type;
    const char *node; ///< The node's name, for FV_SPACE_NODE.
} fv_space_def;

/// What a newborn takes from the instance's rotation and scale.
typedef enum fv_aim {
    FV_AIM_EMITTER, ///< Its position, direction, speed and size.
    FV_AIM_SPACE,   ///< Only its position.
} fv_aim;

/// Where an emitter is simulated, in a world that has a GPU. See <favilla/compute.h>.
typedef enum fv_runs_on {
    FV_RUNS_ON_AUTO, ///< On the GPU if it has many particles.
    FV_RUNS_ON_CPU,
    FV_RUNS_ON_GPU, ///< Unless it needs the CPU.
} fv_runs_on;

typedef struct fv_burst_def {
    double time;        ///< Seconds into each cycle; less than the emitter's duration.
    fv_number count;    ///< A range is drawn anew each time that the burst fires.
    int cycles;         ///< Firings in each of the emitter's cycles; 0 for as many as fit.
    double interval;    ///< Seconds between those firings.
    double probability; ///< The chance of each firing, 0 to 1.
} fv_burst_def;

typedef struct fv_spawn_def {
    fv_number rate;         ///< Births per second. A range is drawn once per play.
    fv_number per_distance; ///< Births per unit that the instance travels; likewise.
    const fv_burst_def *bursts;
    int burst_count;
} fv_spawn_def;

/// A factor for each of a particle's own axes: width, height and a mesh's depth.
typedef struct fv_scale_def {
    fv_number x, y, z;
} fv_scale_def;

/// Values that are fixed at birth.
typedef struct fv_start_def {
    fv_number lifetime;
    fv_number speed;
    bool has_direction;
    fv_vec3 direction;          ///< Replaces the shape's heading. In the instance's axes.
    fv_number spread;           ///< A half angle around the heading.
    double flatness;            ///< At 1, the spread is a level fan.
    fv_number random_direction; ///< Then blends the heading this far toward a random one.
    fv_number inherit_velocity; ///< The share of the instance's own velocity to add.
    fv_number size;             ///< Full width.
    fv_scale_def scale;
    fv_number rotation;   ///< Anticlockwise on screen; for free quads and meshes, about z.
    fv_number spin;       ///< Degrees per second.
    fv_number rotation_x; ///< Free quads and meshes turn about x, then y, then z.
    fv_number rotation_y;
    fv_number spin_x;
    fv_number spin_y;
    double flip; ///< The chance that every rotation and spin goes the other way.
    fv_color color;
} fv_start_def;

/// A named number or colour for shaders. It runs over a particle's life, as `size` does.
typedef struct fv_channel_def {
    const char *name; ///< ASCII letters, digits and underscores.
    bool is_color;
    fv_number number;
    fv_color color;
    bool per_particle; ///< The game may write a value to each particle.
} fv_channel_def;

/// What a particle does that can have consequences.
typedef enum fv_trigger {
    FV_ON_BIRTH,
    FV_ON_DEATH,
    FV_ON_COLLISION,
    FV_ON_PATH, ///< Again and again along its way.
    FV_TRIGGER_COUNT,
} fv_trigger;

/// Where a child's +y points.
typedef enum fv_child_aim {
    FV_CHILD_AIM_NONE,     ///< As the instance's does.
    FV_CHILD_AIM_VELOCITY, ///< Along the parent's velocity: at a collision, its mirror image.
    FV_CHILD_AIM_NORMAL,   ///< Away from the surface that was hit.
} fv_child_aim;

/// Births of another of the effect's emitters, where a particle is. Curves here, and the child's
/// `shape` and `start` curves, run over the parent's life.
typedef struct fv_sub_emitter_def {
    fv_trigger on;
    const char *emitter;
    fv_number count; ///< A fraction is the chance of one more.
    double probability;
    double rate;         ///< On the path: times a second.
    double per_distance; ///< On the path: times per unit.
    fv_child_aim aim;
    fv_number inherit_velocity; ///< The share of the parent's to add.
    bool inherit_color;         ///< Multiply by the parent's red, green and blue.
    bool inherit_size;          ///< Multiply by the parent's width.
    bool inherit_rotation;      ///< Add the parent's.
} fv_sub_emitter_def;

/// What the game is told of, in fv_world_events.
typedef struct fv_events_def {
    bool birth, death, collision;
} fv_events_def;

/// Point lights at particles, for <favilla/lights.h>.
typedef struct fv_light_def {
    fv_number intensity; ///< Multiplies the particle's alpha and emission.
    fv_number range;
    bool by_size; ///< Multiply the range by the particle's width.
    double share; ///< Of the particles that have one.
    int most;     ///< In one instance at a time. The oldest keep theirs.
} fv_light_def;

/// How an emitter gives way, for <favilla/budget.h>.
typedef struct fv_emitter_budget_def {
    bool thin;          ///< Quality, distance and the budget may leave out its births.
    int keep;           ///< Thinning leaves it about this many alive.
    double min_quality; ///< At a lower quality it has no births.
    int priority;       ///< Added to the effect's.
} fv_emitter_budget_def;

typedef struct fv_emitter_def {
    const char *name; ///< Unique in the effect. NULL stands for "emitter0", "emitter1", ...
    fv_space_def space;
    fv_aim aim;
    double duration; ///< Seconds in one cycle.
    bool loop;
    double delay;        ///< Seconds before the first cycle.
    double random_delay; ///< Up to this many more, drawn for each play.
    double prewarm;      ///< Seconds simulated before the first frame.
    int max_particles;   ///< Births past this many alive are dropped.
    bool planar;         ///< Keeps births and motion in the instance's xy plane.
    fv_emitter_budget_def budget;
    fv_runs_on runs_on;
    fv_spawn_def spawn;
    fv_shape_def shape;
    fv_start_def start;
    const fv_force_def *forces;
    int force_count;
    fv_collision_def collision;
    bool field;     ///< Its forces and colliders also act on other emitters, while it runs.
    int field_mask; ///< It feels, or acts on, those whose mask shares a bit with this.
    fv_number field_response; ///< Multiplies the forces of fields. 0 unless it is set.
    const fv_sub_emitter_def *sub_emitters;
    int sub_emitter_count;
    fv_events_def events;
    fv_number size;     ///< Multiplies the start size.
    fv_scale_def scale; ///< Multiplies the start scale.
    fv_number rotation; ///< Adds to the start rotation.
    fv_number spin;     ///< Multiplies the start spins.
    fv_color color;     ///< Multiplies the start colour.
    fv_number hue;      ///< Degrees to turn the hue by: 120 takes red to green.
    fv_number alpha;    ///< Multiplies the two colours' alphas.
    fv_number emission; ///< Reaches the material as a value of its own.
    const fv_channel_def *data;
    int data_count;
    fv_render_def render;
    bool has_light;
    fv_light_def light;
} fv_emitter_def;

/// A look and a life for decals. Its values run over that life as a particle's do.
typedef struct fv_decal_kind_def {
    const char *name;
    fv_number size; ///< Width and height, for a launch that gives none.
    bool has_depth;
    double depth;       ///< Of the box, likewise. The size, if not given.
    fv_number rotation; ///< Anticlockwise about the direction, as the projector sees it.
    bool has_lifetime;
    fv_number lifetime; ///< With none, it stays at the start of its life.
    fv_color color;
    fv_number alpha;
    fv_number emission;
    const fv_channel_def *data;
    int data_count;
    fv_render_def render; ///< Only what concerns a surface is kept.
} fv_decal_kind_def;

/// A named place for a palette.
typedef struct fv_palette_def {
    const char *name;
    const char *file; ///< Where `ramp` came from and what saving writes; NULL to write it inline.
    fv_gradient ramp; ///< Every key's alpha is 1.
} fv_palette_def;

/// A named number that the game can set on each instance.
typedef struct fv_parameter_def {
    const char *name;
    double value;
} fv_parameter_def;

/// What a looping instance does while no viewer can see it.
typedef enum fv_out_of_view {
    FV_OUT_OF_VIEW_DEFAULT, ///< As the world's budget says, or else it simulates.
    FV_OUT_OF_VIEW_SIMULATE,
    FV_OUT_OF_VIEW_PAUSE,
    FV_OUT_OF_VIEW_CATCH_UP, ///< It pauses, and makes up the time when it is seen again.
} fv_out_of_view;

/// How an effect gives way. All zeroes is the default. Distances grow with the instance's scale.
typedef struct fv_effect_budget_def {
    int priority;         ///< Lower ones are thinned first.
    double thin_distance; ///< Beyond it, births fall with the distance squared. 0 is the world's.
    double cull_distance; ///< Births fade to none at this distance. 0 is the world's.
    fv_out_of_view out_of_view;
    double radius; ///< How far it reaches from its origin. 0 has it measured as it plays.
} fv_effect_budget_def;

/// What an effect's sprites were made to be blended as. In a game, the framebuffer decides: one
/// that holds sRGB values in a plain format blends those.
typedef enum fv_blend_space {
    FV_BLEND_SPACE_LINEAR,
    FV_BLEND_SPACE_SRGB, ///< As in most 2D engines, where additive sprites reach white sooner.
} fv_blend_space;

typedef struct fv_effect_def {
    const fv_palette_def *palettes;
    int palette_count;
    const fv_parameter_def *parameters;
    int parameter_count;
    const fv_emitter_def *emitters;
    int emitter_count;
    const fv_decal_kind_def *decals;
    int decal_count;
    fv_effect_budget_def budget;
    fv_blend_space blend_space;
    const char *json_schema; ///< A file's "$schema", kept for text editors. May be NULL.
} fv_effect_def;

FV_API fv_emitter_def fv_default_emitter_def(void);
FV_API fv_decal_kind_def fv_default_decal_kind_def(void);
FV_API fv_burst_def fv_default_burst_def(void);
FV_API fv_sub_emitter_def fv_default_sub_emitter_def(void);

FV_END_DECLS

#endif
