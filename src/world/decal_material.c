// Materials. One with no kind of its own has the default kind, so all take the same path.
#include "world/decals.h"

#include "base/hash.h"
#include "base/text.h"

#include <string.h>

static char *copy_name(const fv_allocator *allocator, const char *name) {
    size_t size = strlen(name) + 1;
    char *copy = fv_allocate(allocator, size);
    return copy ? memcpy(copy, name, size) : NULL;
}

static void free_name(const fv_allocator *allocator, char *name) {
    fv_release(allocator, name, name ? strlen(name) + 1 : 0);
}

static const fv_compiled_emitter *find_kind(const fv_compiled *compiled, const char *name) {
    for (int i = 0; i < compiled->def.decal_count; i++) {
        if (name ? strcmp(compiled->decals[i].name, name) == 0 : compiled->def.decal_count == 1) {
            return &compiled->decals[i];
        }
    }
    return NULL;
}

static void fail_kind(const fv_compiled *compiled, const char *name, fv_error *error) {
    if (name && compiled->def.decal_count > 0) {
        fv_fail(error, FV_ERROR_NOT_FOUND, "the effect has no kind of decal \"%s\"%s", name,
                fv_hint_for(name, compiled->decal_names).text);
    } else {
        fv_fail(error, FV_ERROR_NOT_FOUND, "the effect has %s",
                compiled->def.decal_count > 0 ? "several kinds of decal: name one"
                                              : "no kinds of decal");
    }
}

static fv_effect *plain_effect(fv_world *world) {
    if (!world->decals.plain_effect) {
        fv_decal_kind_def kind = fv_default_decal_kind_def();
        kind.name = "plain";
        fv_effect_def def = {.decals = &kind, .decal_count = 1};
        fv_effect_source source = {.allocator = world->allocator};
        world->decals.plain_effect = fv_effect_create(&def, &source, &world->error);
    }
    return world->decals.plain_effect;
}

static int add_material(fv_world *world, const fv_decal_material_def *def) {
    fv_decals *decals = &world->decals;
    fv_effect *effect = def->effect ? def->effect : plain_effect(world);
    if (!effect) {
        return 0;
    }
    const fv_compiled_emitter *kind = find_kind(effect->compiled, def->kind);
    if (!kind) {
        fail_kind(effect->compiled, def->kind, &world->error);
        return 0;
    }
    if (!fv_table_reserve(&decals->materials, &world->allocator, 1)) {
        return fv_fail_memory(&world->error);
    }
    int index = fv_table_add(&decals->materials);
    fv_material_record *material = fv_material_at(decals, index);
    material->effect = fv_effect_retain(effect);
    material->compiled = fv_compiled_retain(effect->compiled);
    material->kind = kind;
    material->has_kind = def->effect != NULL;
    material->kind_name = copy_name(&world->allocator, kind->name);
    material->name = def->name ? copy_name(&world->allocator, def->name) : NULL;
    material->user_data = def->user_data;
    material->salt = fv_hash_finish(FV_HASH_START + def->seed);
    if (!material->kind_name || (def->name && !material->name)) {
        fv_free_material(world, index);
        return fv_fail_memory(&world->error);
    }
    return index;
}

static bool check_def(const fv_decal_material_def *def, fv_error *error) {
    if (!def || (def->kind && !def->effect)) {
        return fv_fail(error, FV_ERROR_INVALID, "%s",
                       def ? "a kind of decal needs its effect" : "the material's def is NULL");
    }
    return !def->name || strlen(def->name) <= FV_MAX_PATH ||
           fv_fail(error, FV_ERROR_LIMIT, "a material's name has at most %d bytes", FV_MAX_PATH);
}

fv_decal_material fv_decal_material_create(fv_world *world, const fv_decal_material_def *def) {
    int index = check_def(def, &world->error) ? add_material(world, def) : 0;
    return index ? fv_material_id(&world->decals, index) : (fv_decal_material){0};
}

int fv_require_material(fv_world *world, fv_decal_material id) {
    if (fv_is_plain(id) && !world->decals.plain_material) {
        world->decals.plain_material = add_material(world, &(fv_decal_material_def){0});
        return world->decals.plain_material;
    }
    int index = fv_find_material(&world->decals, id);
    if (!index) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "no such material: it was destroyed or never made");
    }
    return index;
}

void fv_free_material(fv_world *world, int material) {
    fv_material_record *record = fv_material_at(&world->decals, material);
    fv_effect_release(record->effect);
    fv_compiled_release(record->compiled);
    fv_free_material_values(record->values, &world->allocator);
    free_name(&world->allocator, record->kind_name);
    free_name(&world->allocator, record->name);
    fv_table_remove(&world->decals.materials, material);
}

static void remove_its_decals(fv_world *world, int material) {
    fv_decal_filter filter = {.has_material = true,
                              .material = fv_material_id(&world->decals, material)};
    fv_remove_matching(&world->decals, &filter, FV_ERROR_NOT_FOUND);
    fv_blocks_free_spare(&world->decals.blocks);
}

bool fv_decal_material_destroy(fv_world *world, fv_decal_material material) {
    if (fv_is_plain(material)) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the plain material cannot be destroyed");
    }
    int index = fv_require_material(world, material);
    if (index) {
        remove_its_decals(world, index);
        fv_free_material(world, index);
    }
    return index != 0;
}

bool fv_decal_material_is_valid(const fv_world *world, fv_decal_material material) {
    return !fv_is_plain(material) && fv_find_material(&world->decals, material);
}

void fv_take_up_material_edit(fv_world *world, int material) {
    fv_material_record *record = fv_material_at(&world->decals, material);
    fv_compiled *latest = record->effect->compiled;
    if (record->compiled == latest) {
        return;
    }
    if (record->values) {
        fv_carry_material_values(record->values, record->compiled, latest);
    }
    fv_compiled_release(record->compiled);
    record->compiled = fv_compiled_retain(latest);
    record->kind = find_kind(latest, record->kind_name);
    if (!record->kind) {
        remove_its_decals(world, material);
    }
}

void fv_take_up_material_edits(fv_world *world) {
    for (int index = 1; index <= world->decals.materials.last; index++) {
        if (fv_table_has(&world->decals.materials, index)) {
            fv_take_up_material_edit(world, index);
        }
    }
}
