// Custom data: an emitter's named numbers and colours, which a shader reads as data_NAME().
//
// A particle's value is the first of these that there is: what the game wrote to that particle,
// what it set on the instance, and the channel's own number or colour.
#ifndef FAVILLA_DATA_H
#define FAVILLA_DATA_H

#include <favilla/instance.h>

FV_BEGIN_DECLS

// An effect's channels. These are edits, as <favilla/effect.h> describes. `emitter` is a name.
// To list an emitter's channels, read `data` in fv_effect_definition.

FV_API fv_channel_def fv_number_channel(const char *name, fv_number number);
FV_API fv_channel_def fv_color_channel(const char *name, fv_color color);

/// Refuses a name that the emitter already has.
FV_API bool fv_effect_add_data(fv_effect *effect, const char *emitter,
                               const fv_channel_def *channel, fv_error *error);

/// Replaces the channel that has the same name.
FV_API bool fv_effect_change_data(fv_effect *effect, const char *emitter,
                                  const fv_channel_def *channel, fv_error *error);

/// A shader that still reads it gets zero. What the game set or wrote goes with it.
FV_API bool fv_effect_remove_data(fv_effect *effect, const char *emitter, const char *name,
                                  fv_error *error);

/// NULL if there is none. It lasts until the effect is next edited.
FV_API const fv_channel_def *fv_effect_find_data(const fv_effect *effect, const char *emitter,
                                                 const char *name, fv_error *error);

// An instance's own values. They break no batch. `emitter` is a name, or NULL for every emitter
// that has the channel. Failures are reported as <favilla/world.h> describes.

FV_API bool fv_instance_set_data(fv_world *world, fv_instance instance, const char *emitter,
                                 const char *name, double value);

FV_API bool fv_instance_set_data_color(fv_world *world, fv_instance instance, const char *emitter,
                                       const char *name, fv_rgba color);

/// Goes back to the channel's own value.
FV_API bool fv_instance_clear_data(fv_world *world, fv_instance instance, const char *emitter,
                                   const char *name);

// A particle's own values, for channels that are `per_particle`. Such a channel takes memory in
// an instance's particles only once it has been written there.

/// One channel's values for several particles.
typedef struct fv_particle_data {
    const char *name;
    int components;      ///< 1 for a number, 4 for a colour.
    const float *values; ///< That many for each particle. FV_NO_VALUE clears one.
} fv_particle_data;

/// Particles with consecutive ids.
typedef struct fv_id_range {
    uint32_t first;
    int count;
} fv_id_range;

/// fv_instance_emit from one emitter, with values for the newborn in `data_count` channels.
/// `born`, which may be NULL, gets their ids: fewer than `count` if a limit was reached.
FV_API bool fv_instance_emit_with_data(fv_world *world, fv_instance instance, const char *emitter,
                                       int count, const fv_particle_data *data, int data_count,
                                       fv_id_range *born);

/// Writes to the `count` particles with these ids, and passes over any that are dead. Rising
/// ids are fastest. Ids come from an emit, FV_STREAM_ID or <favilla/inspect.h>.
FV_API bool fv_instance_write_data(fv_world *world, fv_instance instance, const char *emitter,
                                   const uint32_t *ids, int count, const fv_particle_data *data);

FV_END_DECLS

#endif
