// The values that a particle may carry besides its position, velocity, id and birth.
#ifndef FV_EFFECT_START_VALUES_H
#define FV_EFFECT_START_VALUES_H

#include "effect/value_ops.h"

#include <favilla/base.h>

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

#endif
