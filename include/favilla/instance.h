// Playing effects and controlling them. Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_INSTANCE_H
#define FAVILLA_INSTANCE_H

#include <favilla/effect.h>
#include <favilla/node.h>

FV_BEGIN_DECLS

/// As a seed: take the next of the world's sequence, so that no two instances look alike.
#define FV_NEXT_SEED (-1)

/// The frame that an instance's particles are measured from, whatever its emitters say.
typedef struct fv_space {
    fv_space_type type;
    fv_node node; ///< For FV_SPACE_NODE.
} fv_space;

typedef struct fv_play_def {
    fv_transform transform; ///< In `follow` if there is one, or else in `parent`.
    fv_node parent;         ///< The node to sit in, which "world" then means. Null for the root.
    fv_node follow;         ///< A node to take the pose from without sitting in it, or null.
    const fv_space *space;  ///< Overrides every emitter's, or NULL.
    int64_t seed;           ///< 0 to UINT32_MAX, or FV_NEXT_SEED (the default).
    uint32_t layers;        ///< Drawn by cameras whose mask shares a bit with it. 1.
    int sort_layer;         ///< Added to each emitter's `layer`. Lower ones are drawn first. 0.
    bool keep;              ///< Stays after it has finished, until fv_instance_destroy.
    bool stopped;           ///< Emits nothing until fv_instance_play or fv_instance_emit.
    void *user_data;        ///< Comes back in events and draw lists.
    uint32_t cookie;        ///< Shows that the struct came from fv_default_play_def.
} fv_play_def;

FV_API fv_play_def fv_default_play_def(void);

/// Starts an instance, which holds a reference to the effect. `def` may be NULL. Unless it sets
/// `keep`, the instance frees itself when it finishes: fire and forget.
///
/// The next step does any prewarm. If `def` leaves the transform alone, poses that are set
/// before that step place the instance, with no streak of births from the origin.
FV_API fv_instance fv_play(fv_world *world, fv_effect *effect, const fv_play_def *def);

/// Removes the instance and its particles at once, with no event.
FV_API bool fv_instance_destroy(fv_world *world, fv_instance instance);

FV_API bool fv_instance_is_valid(const fv_world *world, fv_instance instance);

// Playback.

/// Starts emitting from the beginning. Live particles carry on, and an emitter that
/// has some is not prewarmed again.
FV_API bool fv_instance_play(fv_world *world, fv_instance instance);

/// Stops emitting. Live particles carry on.
FV_API bool fv_instance_stop(fv_world *world, fv_instance instance);

/// Stops emitting and removes the particles. The next step reports it finished.
FV_API bool fv_instance_stop_and_clear(fv_world *world, fv_instance instance);

/// A paused instance is drawn, but its time stands still.
FV_API bool fv_instance_set_paused(fv_world *world, fv_instance instance, bool paused);

/// Multiplies each step's dt. From 0 to FV_MAX_TIME_SCALE.
FV_API bool fv_instance_set_time_scale(fv_world *world, fv_instance instance, double scale);

#define FV_MAX_SEEK_STEPS 262144

/// Takes the instance to `time`, in its own seconds since it was last played, and leaves the rest
/// of the world alone. It gets there in steps of `dt`, so it has what playing with that step would
/// give, standing where it is now and with its present settings. It refuses to take more than
/// FV_MAX_SEEK_STEPS, not counting any after the effect's end.
///
/// To go back it plays again from the start, without what was emitted by hand. The way there sends
/// no events and leaves no decals. If memory runs out it returns false, with some births missing.
FV_API bool fv_instance_seek(fv_world *world, fv_instance instance, double time, double dt);

/// Gives birth to `count` particles now, at the pose in force, from the named emitter or, if
/// `emitter` is NULL, from each that is more than a child. It works while paused, and while
/// stopped, when curves over the cycle give their first value. If memory runs out it returns false
/// and keeps the births so far.
FV_API bool fv_instance_emit(fv_world *world, fv_instance instance, const char *emitter, int count);

// Look.

/// Overrides one of the effect's parameters for this instance.
FV_API bool fv_instance_set_parameter(fv_world *world, fv_instance instance, const char *name,
                                      double value);

/// False if the id is stale or the effect has no such parameter.
FV_API bool fv_instance_get_parameter(const fv_world *world, fv_instance instance, const char *name,
                                      double *value);

/// Recolours this instance at once, live particles too. It holds a reference to the palette.
/// NULL goes back to the effect's own.
FV_API bool fv_instance_set_palette(fv_world *world, fv_instance instance, const char *slot,
                                    fv_palette *palette);

/// Moves the instance to another effect at once, as an edit would. To edit one instance, give
/// it an edited clone.
FV_API bool fv_instance_set_effect(fv_world *world, fv_instance instance, fv_effect *effect);

FV_API bool fv_instance_set_layers(fv_world *world, fv_instance instance, uint32_t layers);

/// At most FV_MAX_LAYER from 0.
FV_API bool fv_instance_set_sort_layer(fv_world *world, fv_instance instance, int layer);

// Place.

/// The instance's own node. It can be moved, named, be a parent or be a frame, as any other.
FV_API fv_node fv_instance_node(const fv_world *world, fv_instance instance);

/// fv_node_set_transform on the instance's node.
FV_API bool fv_instance_set_transform(fv_world *world, fv_instance instance,
                                      fv_transform transform);

/// fv_node_teleport on the instance's node.
FV_API bool fv_instance_teleport(fv_world *world, fv_instance instance, fv_transform transform);

/// Rides on `node` while still sitting in its parent, so that a trail stays in the level. The
/// instance's transform becomes its offset from `node`, and it jumps there with no streak. A null
/// node ends the ride and leaves the instance where it is, as does destroying that node.
FV_API bool fv_instance_follow(fv_world *world, fv_instance instance, fv_node node);

/// Overrides every emitter's space; NULL goes back to their own. Nothing moves on screen.
FV_API bool fv_instance_set_space(fv_world *world, fv_instance instance, const fv_space *space);

// Reading.

typedef struct fv_instance_info {
    fv_effect *effect; ///< Borrowed.
    double time;       ///< Its own seconds since it was last played.
    double time_scale;
    uint32_t seed;
    int alive;     ///< Particles.
    bool emitting; ///< Not stopped, and some emitter loops or has time left.
    bool paused;
    bool finished;
    bool asleep; ///< No viewer sees it, so it is neither stepped nor drawn.
    void *user_data;
} fv_instance_info;

/// False, with nothing written, for a stale id.
FV_API bool fv_instance_get_info(const fv_world *world, fv_instance instance,
                                 fv_instance_info *info);

/// A box in the root's frame around all that the instance would draw. Empty for a stale id.
FV_API fv_bounds fv_instance_bounds(const fv_world *world, fv_instance instance);

FV_END_DECLS

#endif
