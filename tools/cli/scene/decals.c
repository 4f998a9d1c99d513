// A stage's decals.
#include "fields.h"
#include "stage.h"

#include <stdlib.h>

// Makes a kind's material when it is first used. No kind is the plain material.
static bool find_material(scene_stage *stage, const name_entry *kind, fv_decal_material *material,
                          fv_error *error) {
    *material = (fv_decal_material){0};
    if (!kind) {
        return true;
    }
    name_entry *known = name_list_add(&stage->materials_by_kind, kind->name, error);
    if (!known) {
        return false;
    }
    if (!known->value) {
        int index = stage->materials_by_kind.count - 1;
        fv_decal_material_def def = {.effect = kind->value, .kind = kind->name};
        stage->materials[index] = fv_decal_material_create(stage->world, &def);
        known->value = &stage->materials[index];
    }
    *material = *(const fv_decal_material *)known->value;
    return fv_decal_material_is_valid(stage->world, *material) || stage_fail(stage, "kind", error);
}

static void note_outcome(fv_world *world, fv_decal decal, fv_decal_state state, void *user_data) {
    (void)state;
    fv_decal_info info;
    ((scene_decal *)user_data)->has_marked =
        fv_decal_get_info(world, decal, &info) && info.mark_count > 0;
}

static scene_decal *launch_of(const scene_stage *stage, const scene_entry *entry, int copy) {
    return &stage->decals[entry->decal->number * stage->copies + copy];
}

static bool launch(scene_stage *stage, scene_decal *record, fv_decal_def *def, bool is_queued,
                   fv_error *error) {
    def->keep = true;
    def->callback = note_outcome;
    def->user_data = record;
    record->id = fv_decal_create(stage->world, def);
    stage->decal_count++;
    if (fv_decal_get_state(stage->world, record->id) == FV_DECAL_GONE) {
        return stage_fail(stage, "decal", error);
    }
    bool ok = is_queued ? fv_decal_enqueue(stage->world, record->id)
                        : fv_decal_launch(stage->world, record->id);
    // To be cancelled by a limit is an outcome, which `sim` reports, and no fault of the file.
    return ok || fv_decal_get_state(stage->world, record->id) == FV_DECAL_CANCELLED ||
           stage_fail(stage, "decal", error);
}

bool stage_launch_decal(scene_stage *stage, int copy, const scene_entry *entry, fv_error *error) {
    const decal_order *order = entry->decal;
    const stage_actor *cast = stage_cast(stage, copy);
    fv_receiver *receivers = calloc((size_t)order->receiver_count + 1, sizeof *receivers);
    if (!receivers) {
        return fail_memory(error);
    }
    bool ok = true;
    for (int i = 0; ok && i < order->receiver_count; i++) {
        receivers[i] = cast[order->receivers[i]].shown->receiver;
        ok = stage_check_alive(stage, cast, order->receivers[i], "on", error);
    }
    fv_decal_def def = order->def;
    def.projection.position = fv_add(def.projection.position, stage_copy_offset(stage, copy));
    def.receivers = order->receivers ? receivers : NULL;
    def.receiver_count = order->receiver_count;
    scene_decal *record = launch_of(stage, entry, copy);
    record->name = entry->decal_name;
    ok = ok && find_material(stage, order->kind, &def.material, error) &&
         launch(stage, record, &def, order->is_queued, error);
    free(receivers);
    return ok;
}

void stage_destroy_decals(scene_stage *stage, int copy, const scene_entry *entry) {
    for (const scene_entry *named = entry->namesake; named; named = named->namesake) {
        fv_decal decal = launch_of(stage, named, copy)->id;
        // Only one that has marks can fade, and one that was waiting stays to be reported.
        if (!fv_decal_cancel(stage->world, decal) &&
            !(entry->over > 0 && fv_decal_fade_out(stage->world, decal, entry->over))) {
            fv_decal_destroy(stage->world, decal);
        }
    }
}

bool stage_wipe_decals(scene_stage *stage, int copy, const scene_entry *entry, fv_error *error) {
    const decal_order *order = entry->decal;
    fv_decal_filter filter = {.has_material = order->kind != NULL,
                              .has_group = order->has_group,
                              .group = order->def.group};
    if (entry->thing != ROOT) {
        const stage_actor *cast = stage_cast(stage, copy);
        filter.receiver = cast[entry->thing].shown->receiver;
        if (!stage_check_alive(stage, cast, entry->thing, "wipe", error)) {
            return false;
        }
    }
    return find_material(stage, order->kind, &filter.material, error) &&
           (fv_world_remove_decals(stage->world, &filter) || stage_fail(stage, "wipe", error));
}

bool stage_stamp(scene_stage *stage, const name_entry *kind, fv_decal_def *def, fv_error *error) {
    if (!find_material(stage, kind, &def->material, error)) {
        return false;
    }
    fv_decal decal = fv_stamp(stage->world, def);
    return fv_decal_get_state(stage->world, decal) != FV_DECAL_GONE ||
           stage_fail(stage, "decal", error);
}
