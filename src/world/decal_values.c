// A decal material's own parameters and palettes, which stand in for its effect's.
#include "world/decals.h"

#include "effect/names.h"

static bool has_bit(uint64_t bits, int index) {
    return (bits >> index) & 1U;
}

static void start_values(fv_material_values *values, const fv_compiled *compiled) {
    *values = (fv_material_values){0};
    for (int i = 0; i < compiled->def.parameter_count; i++) {
        values->parameters[i] = compiled->parameters[i];
    }
    for (int i = 0; i < compiled->def.palette_count; i++) {
        values->ramps[i] = compiled->palettes[i];
    }
}

// NULL, with the world's error set, if there is no memory.
static fv_material_values *values_to_change(fv_world *world, fv_material_record *material) {
    if (!material->values) {
        material->values = fv_allocate(&world->allocator, sizeof *material->values);
        if (!material->values) {
            fv_fail_memory(&world->error);
            return NULL;
        }
        start_values(material->values, material->compiled);
    }
    return material->values;
}

static void set_parameter(fv_material_values *values, int index, double value) {
    values->parameters[index] = value;
    values->own_parameters |= UINT64_C(1) << index;
}

static void set_palette(fv_material_values *values, const fv_compiled *compiled, int slot,
                        fv_palette *palette) {
    fv_palette_retain(palette);
    fv_palette_release(values->palettes[slot]);
    values->palettes[slot] = palette;
    values->ramps[slot] = palette ? palette->spline : compiled->palettes[slot];
}

// A name may be one that the effect has only just been given.
static fv_material_record *material_to_change(fv_world *world, fv_decal_material id) {
    int index = fv_require_material(world, id);
    if (!index) {
        return NULL;
    }
    fv_take_up_material_edit(world, index);
    return fv_material_at(&world->decals, index);
}

bool fv_decal_material_set_parameter(fv_world *world, fv_decal_material material, const char *name,
                                     double value) {
    fv_material_record *record = material_to_change(world, material);
    if (!record || !fv_check_range(world, "a parameter", value, -FV_MAX_NUMBER, FV_MAX_NUMBER)) {
        return false;
    }
    int index = fv_find_parameter(&record->compiled->def, name, &world->error);
    if (index < 0 || !values_to_change(world, record)) {
        return false;
    }
    set_parameter(record->values, index, value);
    return true;
}

bool fv_decal_material_set_palette(fv_world *world, fv_decal_material material, const char *slot,
                                   fv_palette *palette) {
    fv_material_record *record = material_to_change(world, material);
    int index = record ? fv_find_palette(&record->compiled->def, slot, &world->error) : -1;
    if (index < 0 || !values_to_change(world, record)) {
        return false;
    }
    set_palette(record->values, record->compiled, index, palette);
    return true;
}

void fv_carry_material_values(fv_material_values *values, const fv_compiled *from,
                              const fv_compiled *to) {
    fv_material_values old = *values;
    start_values(values, to);
    for (int i = 0; i < from->def.parameter_count; i++) {
        int index = fv_find_parameter(&to->def, from->def.parameters[i].name, NULL);
        if (index >= 0 && has_bit(old.own_parameters, i)) {
            set_parameter(values, index, old.parameters[i]);
        }
    }
    for (int i = 0; i < from->def.palette_count; i++) {
        int slot = fv_find_palette(&to->def, from->def.palettes[i].name, NULL);
        if (slot >= 0) {
            set_palette(values, to, slot, old.palettes[i]);
        }
        fv_palette_release(old.palettes[i]);
    }
}

void fv_free_material_values(fv_material_values *values, const fv_allocator *allocator) {
    for (int i = 0; values && i < FV_MAX_PALETTES; i++) {
        fv_palette_release(values->palettes[i]);
    }
    fv_release(allocator, values, values ? sizeof *values : 0);
}

// What a kind's look depends on: a bit for each parameter, and for each palette.
typedef struct reads {
    uint64_t parameters;
    uint64_t palettes;
} reads;

static uint64_t bit_for(int index) {
    return index >= 0 ? UINT64_C(1) << index : 0;
}

static void note_number(reads *found, const fv_number_op *op) {
    found->parameters |= bit_for(op->times) | bit_for(op->input);
}

static void note_color(reads *found, const fv_color_op *op, const fv_number_op *numbers) {
    found->palettes |= bit_for(op->ends[0].palette) | bit_for(op->ends[1].palette);
    for (int i = 0; i < FV_COLOR_NUMBER_COUNT; i++) {
        note_number(found, &numbers[i]);
    }
}

// Its size is left out, since an impact gives the decal that.
static reads reads_of(const fv_compiled_emitter *kind) {
    reads found = {0, kind->material.shader ? UINT64_MAX : bit_for(kind->material.palette)};
    const fv_number_op *numbers[] = {&kind->start[FV_START_LIFETIME],
                                     &kind->start[FV_START_ROTATION],
                                     &kind->alpha,
                                     &kind->emission,
                                     &kind->flipbook.row,
                                     &kind->flipbook.start,
                                     &kind->flipbook.progress};
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        note_number(&found, numbers[i]);
    }
    note_color(&found, &kind->color, kind->color_numbers);
    for (int i = 0; i < kind->material.channel_count; i++) {
        const fv_channel_op *channel = &kind->channels[i];
        if (kind->material.channels[i].components == 4) {
            note_color(&found, &channel->color, channel->color_numbers);
        } else {
            note_number(&found, &channel->number);
        }
    }
    return found;
}

static bool gives_same_looks(const fv_material_record *material, const fv_parts *parts,
                             reads read) {
    const fv_effect_def *def = &parts->compiled->def;
    const double *parameters = fv_material_parameters(material);
    const fv_spline *const *ramps = fv_material_ramps(material);
    bool is_same = true;
    for (int i = 0; is_same && i < def->parameter_count; i++) {
        is_same = !has_bit(read.parameters, i) || parameters[i] == parts->parameters[i];
    }
    for (int i = 0; is_same && i < def->palette_count; i++) {
        is_same = !has_bit(read.palettes, i) || ramps[i] == parts->ramps[i];
    }
    return is_same;
}

bool fv_material_suits(const fv_material_record *material, const fv_parts *parts, int kind) {
    return material->kind == &parts->compiled->decals[kind] &&
           gives_same_looks(material, parts, reads_of(material->kind));
}

bool fv_copy_instance_values(fv_world *world, fv_material_record *material, const fv_parts *parts) {
    reads read = reads_of(material->kind);
    if (gives_same_looks(material, parts, read)) {
        return true;
    }
    fv_material_values *values = values_to_change(world, material);
    for (int i = 0; values && i < parts->compiled->def.parameter_count; i++) {
        if (has_bit(read.parameters & parts->own_parameters, i)) {
            set_parameter(values, i, parts->parameters[i]);
        }
    }
    for (int i = 0; values && i < parts->compiled->def.palette_count; i++) {
        if (has_bit(read.palettes, i)) {
            set_palette(values, parts->compiled, i, parts->palettes[i]);
        }
    }
    return values != NULL;
}
