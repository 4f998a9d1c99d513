// What follows from what particles do: events for the game, births of children, and decals.
#ifndef FV_WORLD_CONSEQUENCES_H
#define FV_WORLD_CONSEQUENCES_H

#include "world/world.h"

#include <favilla/projection.h>

/// The stretch of an instance's own time that is being simulated. An emit has no length.
typedef struct fv_moment {
    fv_instance_record *instance;
    fv_ticks start;
    fv_consequences *pending; ///< Of the thread that simulates it.
} fv_moment;

/// A frame's way through the moment.
typedef struct fv_frame_motion {
    fv_moment moment;
    bool has_moved;
    fv_matrix poses[2];    ///< At its start and at its end.
    fv_matrix inverses[2]; ///< Of their axes alone.
} fv_frame_motion;

/// A decal that a particle has left.
typedef struct fv_impact {
    const fv_instance_record *instance;
    const fv_collision_def *collision;
    fv_projection projection;
} fv_impact;

// consequences.c

/// The frame must have an inverse.
fv_frame_motion fv_motion_of_frame(const fv_world *world, fv_moment moment, int emitter);

/// Where the occurrence was in the frame's coordinates.
fv_vec3 fv_place_in_frame(const fv_frame_motion *frame, const fv_occurrence *occurrence);

/// Maps a point to the root's frame, or back, as the frame stood at that time.
fv_vec3 fv_to_root_at(const fv_frame_motion *frame, fv_vec3 point, fv_ticks time);
fv_vec3 fv_from_root_at(const fv_frame_motion *frame, fv_vec3 point, fv_ticks time);

/// A number from 0 up to 1 that depends on the instance's seed, the purpose and the key.
float fv_chance(const fv_world *world, const fv_run *run, uint32_t purpose, uint32_t key);

/// Tells an occurrence's random numbers from those of every other.
static inline uint32_t fv_key_of(const fv_occurrence *occurrence) {
    return occurrence->id + occurrence->serial * 0x9e3779b9U;
}

/// Gives the emitter the births that its parents have asked for, and then acts on all that its
/// particles have just done. It must be called after each emitter's turn, parents first.
void fv_follow_up(fv_world *world, fv_moment moment, int emitter);

/// The same after an emit from this emitter, with all that follows from it in turn.
void fv_follow_up_emit(fv_world *world, fv_instance_record *instance, int emitter);

void fv_free_consequences(fv_consequences *pending, const fv_allocator *allocator);

// sub_emitters.c

/// Turns the emitter's occurrences into requests to its children.
void fv_ask_children(fv_world *world, const fv_frame_motion *frame, int emitter);

void fv_answer_requests(fv_world *world, fv_moment moment, int emitter);

// particle_events.c

void fv_note_event(fv_world *world, const fv_frame_motion *frame, int emitter,
                   const fv_occurrence *occurrence);

/// Puts the events that have been noted, in order, before those that the step has already.
void fv_publish_events(fv_world *world);

// sweeps.c

/// As in fv_scene.
bool fv_has_receivers_in(const fv_scene *scene, fv_bounds box);
void fv_cast_sweeps(const fv_scene *scene, const fv_collision_def *def, fv_tile_rays *rays);

// impacts.c

/// The material for a kind of decal that particles stamp. Nothing else has its id.
typedef struct fv_impact_material {
    fv_decal_material id;
    fv_ticks last_used;
} fv_impact_material;

/// Notes the decal that a collision leaves, if it leaves one.
void fv_note_impact(const fv_world *world, const fv_frame_motion *frame, int emitter,
                    const fv_occurrence *occurrence);

/// Stamps the decals that have been noted, in the order that their instances were played.
void fv_stamp_impacts(fv_world *world);

/// Renews the step's allowance of decals, and frees the materials that have long been unused.
void fv_begin_impacts(fv_world *world);

// fields.c

/// Gathers what the fields offer in the coming step.
void fv_gather_fields(fv_world *world, double dt);

/// The same for time that only one instance goes through: the fields that loop, as they are now.
/// `own`, unless it is NULL, offers all of its own for the next `dt` seconds.
void fv_gather_lasting_fields(fv_world *world, const fv_instance_record *own, double dt);

#endif
