// How long an instance's particles and cycles can last.
#include "world/world.h"

double fv_longest_life(const fv_instance_record *instance) {
    const fv_compiled *compiled = instance->parts.compiled;
    double lasts[FV_MAX_EMITTERS];
    double longest = 0;
    for (int turn = compiled->def.emitter_count - 1; turn >= 0; turn--) {
        const fv_compiled_emitter *emitter = &compiled->emitters[compiled->step_order[turn]];
        double after = 0;
        for (int slot = 0; slot < emitter->child_count; slot++) {
            after = fv_max(after, lasts[emitter->children[slot].child]);
        }
        double own =
            fv_number_largest(&emitter->start[FV_START_LIFETIME], instance->parts.parameters);
        lasts[compiled->step_order[turn]] = own + after;
        longest = fv_max(longest, own + after);
    }
    return fv_min(longest, FV_MAX_SECONDS);
}

fv_ticks fv_whole_cycle(const fv_instance_record *instance) {
    fv_ticks longest = 0;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[i];
        longest = fv_later(longest, emitter->delay + emitter->random_delay + emitter->duration);
    }
    return longest + fv_ticks_from_seconds(fv_longest_life(instance));
}
