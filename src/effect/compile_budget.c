#include "effect/compile_budget.h"

#include "base/real.h"

// Particles that live this long are scenery. A gap in them would still show when the viewer has
// come near, or the budget has room again.
#define LASTING_SECONDS 30

static bool tells_game(const fv_compiled_emitter *emitter) {
    return emitter->tells[FV_ON_BIRTH] || emitter->tells[FV_ON_DEATH] ||
           emitter->tells[FV_ON_COLLISION];
}

static double light_reach(const fv_compiled_emitter *emitter) {
    double size = emitter->start[FV_START_SIZE].highest * emitter->size.highest;
    return emitter->light.range.highest * (emitter->def->light.by_size ? size : 1);
}

void fv_compile_budget(fv_compiled *compiled) {
    bool leads_to_events[FV_MAX_EMITTERS] = {0};
    compiled->can_be_culled = true;
    for (int turn = compiled->def.emitter_count - 1; turn >= 0; turn--) {
        int index = compiled->step_order[turn];
        fv_compiled_emitter *emitter = &compiled->emitters[index];
        leads_to_events[index] = tells_game(emitter);
        for (int slot = 0; slot < emitter->child_count; slot++) {
            leads_to_events[index] |= leads_to_events[emitter->children[slot].child];
        }
        compiled->sends_events |= leads_to_events[index];
        bool is_needed = leads_to_events[index] || !emitter->def->budget.thin;
        emitter->is_fixed =
            is_needed || emitter->start[FV_START_LIFETIME].lowest >= LASTING_SECONDS;
        emitter->can_be_thinned = !is_needed && !fv_is_ribbon(emitter);
        compiled->can_be_culled &= !emitter->is_fixed;
        compiled->can_sleep |=
            emitter->loops && !fv_is_only_a_child(emitter) && !compiled->has_fields;
        if (emitter->def->has_light) {
            compiled->light_reach = fv_max(compiled->light_reach, light_reach(emitter));
        }
    }
}
