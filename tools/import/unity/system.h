// The parts that turn one ParticleSystem into an emitter, and its trails into a second.
//
// An effect has no hierarchy and one clock. So a system's Transform and its Simulation Speed are
// multiplied into its places, lengths and times.
#ifndef FAVILLA_IMPORT_UNITY_SYSTEM_H
#define FAVILLA_IMPORT_UNITY_SYSTEM_H

#include "assets.h"
#include "hierarchy.h"
#include "material.h"

typedef struct unity_system unity_system;

/// An entry of the Sub Emitters module.
typedef struct unity_link {
    unity_system *child;
    int type;
    int inherited; ///< Bits.
    double probability;
} unity_link;

struct unity_system {
    unity_world *world;
    import_builder *builder;
    const unity_object *object;
    const unity_object *renderer; ///< May be NULL.
    const unity_node *settings;
    unity_pose pose;
    fv_vec3 origin; ///< The effect's, in the file's world.

    unity_link links[FV_MAX_SUB_EMITTERS];
    int link_count;
    bool is_drawn; ///< Its renderer is on, or is taken to be.
    bool is_child;
    const unity_system *parent; ///< The last, if it has several. From unity_convert_links.
    unity_link parent_link;
    bool is_aimed; ///< It is a child whose +z follows its parent's velocity.

    // From unity_place_system.
    fv_matrix frame; ///< From its coordinates, with z negated, to the effect's.
    fv_matrix turn;  ///< The rotation in that.
    fv_vec3 scale;   ///< Of sizes and speeds, along its own axes.
    double length;   ///< One number that stands for those.
    double pace;     ///< Its Simulation Speed.

    unity_material material;
    const char *lost_mesh; ///< Why a billboard stands in for its mesh, or NULL.
    double size_factor;    ///< The emitter's start size over Unity's.
    fv_emitter_def emitter;
    fv_force_def forces[FV_MAX_FORCES];
    fv_sub_emitter_def sub_emitters[FV_MAX_SUB_EMITTERS];
    bool has_trails;
    fv_emitter_def trails;
};

/// NULL if it is switched off.
const unity_node *unity_module(const unity_system *system, const char *name);

/// The MinMaxCurve at a path, times `scale`.
fv_number unity_read(const unity_system *system, const unity_node *module, const char *path,
                     double fallback, double scale);

/// The Speed Range at a path, in our units, as `x` and `y`.
fv_vec3 unity_speed_range(const unity_system *system, const unity_node *module, const char *path);

/// Reports a setting that would have changed births or motion.
void unity_note_not_simulated(const unity_system *system, const char *setting, const char *reason);

/// NULL, after a note, if there is no room.
fv_sub_emitter_def *unity_add_sub_emitter(unity_system *system, fv_trigger on, const char *child);

/// Fills in `links`, `is_child` and `is_aimed` for all of them.
void unity_link_systems(unity_system *systems, int count);

/// Fills in `is_drawn` for all of them.
void unity_settle_renderers(unity_system *systems, int count);

// These run in order, for each system.

void unity_place_system(unity_system *system);

/// The Main module's times and spaces, and Emission.
void unity_convert_emission(unity_system *system);

void unity_convert_shape(unity_system *system);

/// The render type, the material and the Texture Sheet Animation.
void unity_convert_renderer(unity_system *system);

/// Size, rotation, colour, custom data and lights.
void unity_convert_look(unity_system *system);

/// Start Speed, and all the modules that move particles.
void unity_convert_motion(unity_system *system);

void unity_convert_collision(unity_system *system);

// These run once that is done for all.

/// Whether it draws anything, or gives birth to what may.
bool unity_shows(const unity_system *system);

#define UNITY_SWITCH "switched_off" ///< The parameter that multiplies the births of such systems.

/// Returns whether any of them now needs UNITY_SWITCH.
bool unity_settle_switches(unity_system *systems, int count);

/// Gives the system its children's emission, as sub emitters.
void unity_convert_links(unity_system *system);

/// Takes a child's own emission away, once all its parents have it.
void unity_finish_child(unity_system *system);

void unity_convert_trails(unity_system *system);

// Parts of those.

void unity_convert_rotations(unity_system *system);

void unity_convert_data(unity_system *system);

/// Sets the texture, blending and brightness. `treatment` may ask for a turn.
void unity_apply_material(unity_system *system, const unity_material *material,
                          unity_treatment *treatment, fv_emitter_def *emitter);

/// Sets the flipbook. Sprites replace the material's texture and region.
void unity_convert_sheet(unity_system *system);

/// How the renderer passes colours to its material.
unity_shading unity_find_shading(const unity_system *system, const unity_material *material);

#endif
