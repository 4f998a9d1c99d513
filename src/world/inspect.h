// Reading some of an emitter's particles at full precision.
#ifndef FV_WORLD_INSPECT_H
#define FV_WORLD_INSPECT_H

#include "world/world.h"

#include <favilla/inspect.h>

/// The oldest `most` of the particles that `accepts` does.
typedef struct fv_choice {
    bool (*accepts)(void *user, uint32_t id);
    int most;
} fv_choice;

void fv_visit_chosen(const fv_world *world, const fv_instance_record *instance, int emitter,
                     fv_choice choice, fv_particle_visitor *visitor, void *user);

#endif
