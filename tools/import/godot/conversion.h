// The parts that turn one of Godot's particle nodes into emitters.
#ifndef FAVILLA_IMPORT_GODOT_CONVERSION_H
#define FAVILLA_IMPORT_GODOT_CONVERSION_H

#include "numbers.h"
#include "placement.h"
#include "ramps.h"
#include "tree.h"

#define GD_PROCESS_MATERIALS "ParticleProcessMaterial ParticlesMaterial"

/// When an animation has a node emit, in seconds.
typedef struct gd_window {
    double start;
    double length; ///< 0 if it is never turned off.
} gd_window;

/// A collider or an attractor.
typedef struct gd_obstacle {
    const gd_node *node;
    fv_matrix matrix;
    struct gd_obstacle *next;
} gd_obstacle;

typedef enum gd_billboard {
    GD_BILLBOARD_NONE,
    GD_BILLBOARD_PLAIN,
    GD_BILLBOARD_UPRIGHT,
    GD_BILLBOARD_PARTICLES, ///< The only one that shows a particle's angle.
} gd_billboard;

/// What a texture or a mesh, and its material, make of a particle.
typedef struct gd_surface {
    fv_vec3 size;   ///< At a scale of 1, in Godot's units.
    fv_matrix turn; ///< From our quad's axes to the mesh's.
    fv_rgba tint;   ///< sRGB.
    gd_billboard billboard;
    bool ignores_color;
    bool ignores_alpha;
    bool ignores_scale;
    bool takes_linear; ///< Its colours are used as they are stored, and not decoded from sRGB.
    bool loops_frames;
    bool is_strip;       ///< One of the meshes that Godot bends into a trail.
    fv_curve strip_edge; ///< Its width from end to end.
} gd_surface;

typedef struct gd_conversion {
    import_builder *builder;
    gd_node *node;
    const char *subject;      ///< The node's path, for notes.
    const gd_object *object;  ///< The node's properties.
    const gd_object *process; ///< Those of its process material, or NULL; a CPU node's own.
    bool is_2d;
    bool is_cpu;
    bool is_godot_3;
    bool is_local;

    fv_matrix place;      ///< From the node's coordinates to the effect's.
    fv_matrix simulation; ///< From the axes that Godot simulates in.
    double unit;          ///< The length of one of their units.
    double pace;          ///< speed_scale: Godot's seconds in one of ours.
    double cycle;         ///< `lifetime`, in our seconds.
    double early_share;   ///< `lifetime_randomness`.
    double mean_life;
    int amount;
    int run_length; ///< `trail_divisor`: this many in a row follow one path.
    gd_window window;
    fv_vec3 gravity; ///< As it is written.

    fv_emitter_def emitter;
    fv_force_def *forces; ///< The emitter's, with room for the most.
    gd_surface surface;
    gd_ramp ramp; ///< Its `color_ramp`, if that shows.
} gd_conversion;

/// Fills in all of the emitter that does not depend on how it is drawn.
void gd_convert_simulation(gd_conversion *job, const gd_obstacle *obstacles);

/// Then names it, and has it drawn with one of the node's meshes. `mesh` is NULL if there is none.
void gd_convert_pass(gd_conversion *job, const gd_value *mesh);

// parameters.c: Godot gives most quantities as a random range and a curve over life.

typedef struct gd_span {
    double low, high; ///< In either order.
} gd_span;

/// The range alone.
gd_span gd_read_span(const gd_conversion *job, const char *name, double fallback);

/// The curve resource of that quantity, or NULL.
const gd_object *gd_parameter_curve(const gd_conversion *job, const char *name);

/// The range and its curve together, times `scale`.
fv_number gd_parameter(const gd_conversion *job, const char *name, double scale);

/// One of the `particle_flag_` switches, by the rest of its name.
bool gd_flag(const gd_conversion *job, const char *name);

fv_number gd_not_negative(import_builder *builder, fv_number number);

/// `start` + the life fraction * `rate`, over life.
fv_number gd_add_up(import_builder *builder, fv_number start, fv_number rate);

// The simulation, in this order.

void gd_convert_births(gd_conversion *job);
void gd_convert_shape(gd_conversion *job);
void gd_convert_heading(gd_conversion *job);
void gd_convert_motion(gd_conversion *job);
void gd_convert_obstacles(gd_conversion *job, const gd_obstacle *obstacles);

/// `direction`, at a length of 1.
fv_vec3 gd_read_direction(const gd_conversion *job);

/// From the node's axes to the effect's, in short numbers.
fv_vec3 gd_map_direction(const gd_conversion *job, fv_vec3 direction);

/// Adds a force, and returns it. NULL if the emitter is full.
fv_force_def *gd_add_force(gd_conversion *job, fv_force_type type);

/// Sets the emitter's clock and spawning, for `count` births a cycle that come `wait` seconds after
/// the node's own. False if the node has stopped by then.
bool gd_schedule_births(gd_conversion *job, double count, double wait);

#define GD_MAX_REFILLS 3

/// Makes the emitters that follow `first` if it is a CPU node with random lifetimes, and returns
/// how many.
int gd_convert_refills(const gd_conversion *job, const fv_emitter_def *first,
                       fv_emitter_def *refills);

// The look, in this order.

void gd_convert_canvas_item(gd_conversion *job);

/// Returns the mesh's own material, or NULL.
const gd_value *gd_convert_mesh(gd_conversion *job, const gd_value *reference);

void gd_convert_spatial_material(gd_conversion *job, const gd_value *mesh_material);
void gd_convert_look(gd_conversion *job);
void gd_convert_frames(gd_conversion *job);
void gd_convert_color(gd_conversion *job);

/// A ramp as it shows on the node's material, times `tint`. With no keys it is `tint`.
fv_color_source gd_convert_ramp(gd_conversion *job, fv_gradient ramp, fv_rgba tint);

/// Sets the emitter's texture, or a stand-in, and returns its size in pixels.
fv_vec3 gd_convert_texture(gd_conversion *job, const gd_value *reference);

/// Takes what it can from a ShaderMaterial that draws.
void gd_convert_shader(gd_conversion *job, const gd_object *material);

// Between nodes.

/// Makes the ribbon that `job` leaves behind it, if it has trails.
bool gd_convert_trail(gd_conversion *job, gd_conversion *trail);

/// Makes the particles that follow the first of each run, if it has runs.
bool gd_convert_followers(gd_conversion *job, gd_conversion *followers);

void gd_convert_sub_emitters(gd_tree *tree, gd_conversion *jobs, int count);

/// Sets each job's window, and notes the tracks that are not imported.
void gd_read_animations(gd_tree *tree, gd_conversion *jobs, int count);

/// Notes each setting of `object` that nothing has read, and that would have shown.
void gd_note_unread(const gd_conversion *job, const gd_object *object, const char *outcome);

#endif
