// Works on any struct that the schema describes.
#include "effect/schema_table.h"

#include "base/text.h"

#include <string.h>

static void reset_field(const fv_field *field, void *value) {
    double initial = field->initial;
    switch (field->type) {
    case FV_FIELD_BOOL:
        *(bool *)value = initial != 0;
        break;
    case FV_FIELD_INTEGER:
    case FV_FIELD_KEYWORD:
        *(int *)value = (int)initial;
        break;
    case FV_FIELD_REAL:
        *(double *)value = initial;
        break;
    case FV_FIELD_VECTOR:
        *(fv_vec3 *)value = (fv_vec3){initial, initial, initial};
        break;
    case FV_FIELD_NUMBER:
        *(fv_number *)value = fv_number_constant(initial);
        break;
    case FV_FIELD_COLOR:
        *(fv_color *)value = fv_color_constant((fv_rgba){1, 1, 1, 1});
        break;
    case FV_FIELD_RECORD:
        fv_record_reset(field->record, value);
        break;
    default: // The rest default to zeroes.
        break;
    }
}

void fv_record_reset(const fv_record *record, void *value) {
    memset(value, 0, record->size);
    for (int i = 0; i < record->field_count; i++) {
        reset_field(&record->fields[i], (char *)value + record->fields[i].offset);
    }
}

bool fv_field_applies(const fv_field *field, const fv_record *record, const void *value) {
    if (field->types == 0) {
        return true;
    }
    int type = *(const int *)((const char *)value + record->fields[0].offset);
    return type >= 0 && type < 32 && (field->types & TYPE(type)) != 0;
}

const fv_field *fv_field_at(const fv_record *record, size_t offset) {
    const fv_field *field = record->fields;
    while (field->offset != offset) {
        field++;
    }
    return field;
}

size_t fv_item_size(const fv_field *field) {
    switch (field->type) {
    case FV_FIELD_VECTORS:
        return sizeof(fv_vec3);
    case FV_FIELD_COLORS:
        return sizeof(fv_rgba);
    case FV_FIELD_PALETTES:
        return sizeof(fv_palette_def);
    case FV_FIELD_PARAMETERS:
        return sizeof(fv_parameter_def);
    case FV_FIELD_CHANNELS:
        return sizeof(fv_channel_def);
    case FV_FIELD_TEXTURES:
        return sizeof(fv_texture_def);
    case FV_FIELD_UNIFORMS:
        return sizeof(fv_uniform_def);
    default:
        return field->record->size;
    }
}

bool fv_names_file(const char *name) {
    return name && !fv_starts_with_word(name, "builtin:");
}
