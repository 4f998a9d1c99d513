// The parts of the schema that the reader and the writer share.
#ifndef FV_EFFECT_SCHEMA_H
#define FV_EFFECT_SCHEMA_H

#include <favilla/definition.h>
#include <favilla/material.h>
#include <favilla/schema.h>

enum {
    FV_MAX_FIELDS = 48
};

/// Keywords in the order of their enums. Each list ends in NULL.
extern const char *const fv_space_keywords[];
extern const char *const fv_builtin_mesh_keywords[]; ///< From FV_MESH_CUBE on.
extern const char *const fv_gradient_blend_keywords[];

extern const fv_record fv_emitter_record;
extern const fv_record fv_burst_record;
extern const fv_record fv_force_record;
extern const fv_record fv_start_record;
extern const fv_record fv_shape_record;
extern const fv_record fv_spawn_record;
extern const fv_record fv_collision_record;
extern const fv_record fv_sub_emitter_record;
extern const fv_record fv_light_record;
extern const fv_record fv_scale_record;
extern const fv_record fv_render_record;
extern const fv_record fv_surface_record; ///< What a decal has of fv_render_record.
extern const fv_record fv_flipbook_record;
extern const fv_record fv_along_record;

/// Gives every field of a struct its default.
void fv_record_reset(const fv_record *record, void *value);

/// Whether the struct's type has this field.
bool fv_field_applies(const fv_field *field, const fv_record *record, const void *value);

/// The field that is kept at this offset of its struct.
const fv_field *fv_field_at(const fv_record *record, size_t offset);

/// The size of one item of a list, or of a field with named items.
size_t fv_item_size(const fv_field *field);

/// False for NULL, and for the name of something built in.
bool fv_names_file(const char *name);

/// Each is NONE unless the name is that of a built-in one.
fv_builtin_texture fv_builtin_texture_named(const char *name);
fv_builtin_mesh fv_builtin_mesh_named(const char *name);

/// How many frames a particle of the flipbook has to choose from.
static inline int fv_flipbook_cells(const fv_flipbook_def *flipbook) {
    return flipbook->columns * (flipbook->has_row ? 1 : flipbook->rows);
}

#endif
