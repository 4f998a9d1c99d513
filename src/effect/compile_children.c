#include "effect/compile_children.h"

#include "base/hash.h"
#include "base/real.h"
#include "effect/compile_ribbon.h"
#include "effect/names.h"
#include "effect/place.h"
#include "effect/schema.h"

// How far back in a long step the births that the game hears of are still followed.
#define REPORTED_SECONDS 4.0

typedef struct linking {
    fv_compiling *compiling;
    fv_compiled *compiled;
    fv_error *error;
    int *order; // Filled from the end.
    int left;
    enum {
        UNSEEN,
        OPEN,
        DONE
    } states[FV_MAX_EMITTERS];
} linking;

static bool fail_at_child(const linking *link, int emitter, int slot) {
    fv_place emitters = fv_place_member(NULL, "emitters");
    fv_place parent = fv_place_item(&emitters, emitter);
    fv_place list = fv_place_member(&parent, "sub_emitters");
    fv_place item = fv_place_item(&list, slot);
    fv_place place = fv_place_member(&item, "emitter");
    return fv_prefix_place(link->error, &place);
}

static void note_reports(fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    emitter->tells[FV_ON_BIRTH] = def->events.birth;
    emitter->tells[FV_ON_DEATH] = def->events.death;
    emitter->tells[FV_ON_COLLISION] = def->events.collision;
    for (int trigger = 0; trigger < FV_ON_PATH; trigger++) {
        emitter->reports[trigger] = emitter->tells[trigger];
        emitter->afterlife = emitter->tells[trigger] ? REPORTED_SECONDS : emitter->afterlife;
    }
    if (emitter->collision.decal >= 0) {
        emitter->reports[FV_ON_COLLISION] = true;
        emitter->reports_look |= def->collision.decal_color;
        emitter->afterlife = REPORTED_SECONDS;
    }
}

static void note_child(fv_compiled_emitter *parent, const fv_sub_emitter_def *def,
                       fv_compiled_emitter *child) {
    parent->reports[def->on] = true;
    parent->reports_look |= def->inherit_color || def->inherit_size || def->inherit_rotation;
    parent->stored |=
        def->on == FV_ON_PATH && def->per_distance > 0 ? fv_start_values(FV_START_TRAVEL, 1) : 0;
    // A parameter can lengthen a life without limit.
    const fv_number_op *lifetime = &child->start[FV_START_LIFETIME];
    double longest = lifetime->highest * (lifetime->times == FV_NO_PARAMETER ? 1 : 16);
    parent->afterlife = fv_max(parent->afterlife, longest + child->afterlife);

    child->is_child = true;
    child->inherited |= def->inherit_color ? FV_STORED_RGBA : 0;
    child->inherited |= def->inherit_size ? fv_start_values(FV_START_SIZE, 1) : 0;
    child->inherited |= def->inherit_rotation ? fv_start_values(FV_START_ROTATION, 1) : 0;
    child->stored |= child->inherited;
}

static bool link_emitter(linking *link, int index);

static bool link_child(linking *link, int parent, int slot, fv_child_op *op) {
    fv_compiled *compiled = link->compiled;
    fv_compiled_emitter *emitter = &compiled->emitters[parent];
    const fv_sub_emitter_def *def = &emitter->def->sub_emitters[slot];
    int child = fv_find_name(compiled->emitter_names, def->emitter, "emitter", link->error);
    if (child < 0) {
        return fail_at_child(link, parent, slot);
    }
    if (link->states[child] == OPEN) {
        fv_fail(link->error, FV_ERROR_INVALID, "\"%s\" would give birth to itself, without end",
                def->emitter);
        return fail_at_child(link, parent, slot);
    }
    if (!link_emitter(link, child)) {
        return false;
    }
    fv_scope scope = fv_scope_item(
        fv_scope_member(fv_hash_string(FV_HASH_START, emitter->name), "sub_emitters"), slot);
    const fv_record *record = &fv_sub_emitter_record;
    *op = (fv_child_op){
        .def = def,
        .child = child,
        .purpose = fv_hash_finish(scope),
        .count = fv_compile_number(link->compiling, scope, record, def, &def->count),
        .inherit_velocity =
            fv_compile_number(link->compiling, scope, record, def, &def->inherit_velocity),
    };
    note_child(emitter, def, &compiled->emitters[child]);
    fv_link_trail(emitter, op, &compiled->emitters[child]);
    return true;
}

// Children are done first, so each emitter ends up in the order before all of its own.
static bool link_emitter(linking *link, int index) {
    if (link->states[index] == DONE) {
        return true;
    }
    link->states[index] = OPEN;
    fv_compiled_emitter *emitter = &link->compiled->emitters[index];
    int count = emitter->def->sub_emitter_count;
    fv_child_op *children = fv_compile_allocate(link->compiling, count, sizeof *children);
    note_reports(emitter);
    for (int slot = 0; children && slot < count; slot++) {
        if (!link_child(link, index, slot, &children[slot])) {
            return false;
        }
    }
    emitter->children = children;
    emitter->child_count = count;
    if (emitter->reports[FV_ON_DEATH] || emitter->reports[FV_ON_PATH]) {
        emitter->motion.has_varying_forces = emitter->motion.runs_to_death = true;
        emitter->motion.needs_substeps |= emitter->reports[FV_ON_PATH];
    }
    link->states[index] = DONE;
    link->order[--link->left] = index;
    return true;
}

bool fv_compile_children(fv_compiling *compiling, fv_compiled *compiled, fv_error *error) {
    int count = compiled->def.emitter_count;
    linking link = {compiling, compiled, error, fv_compile_allocate(compiling, count, sizeof(int)),
                    count,     {UNSEEN}};
    compiled->step_order = link.order;
    for (int index = count - 1; link.order && index >= 0; index--) {
        if (!link_emitter(&link, index)) {
            return false;
        }
        compiled->has_fields |= compiled->def.emitters[index].field;
        compiled->has_lights |= compiled->def.emitters[index].has_light;
    }
    return true;
}
