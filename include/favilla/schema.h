// The table of every field in an effect. Loading, saving, validation and the reference page all
// come from it, and an editor can build its forms from it.
#ifndef FAVILLA_SCHEMA_H
#define FAVILLA_SCHEMA_H

#include <favilla/base.h>

FV_BEGIN_DECLS

typedef enum fv_field_type {
    FV_FIELD_BOOL,    ///< bool
    FV_FIELD_INTEGER, ///< int
    FV_FIELD_REAL,    ///< double
    FV_FIELD_VECTOR,  ///< fv_vec3
    FV_FIELD_KEYWORD, ///< An enum, named by `keywords`.
    FV_FIELD_NAME,    ///< const char *
    FV_FIELD_FILE,    ///< const char *: a path, or a built-in one named by `keywords`.
    FV_FIELD_SPACE,   ///< fv_space_def
    FV_FIELD_NUMBER,  ///< fv_number
    FV_FIELD_COLOR,   ///< fv_color
    FV_FIELD_RECORD,  ///< A struct, described by `record`.
    FV_FIELD_VECTORS, ///< A pointer to fv_vec3, and a count.
    FV_FIELD_COLORS,  ///< A pointer to fv_rgba, and a count.
    FV_FIELD_LIST,    ///< A pointer to structs that `record` describes, and a count.
    // The rest are a pointer and a count too. Their structs start with a name that the user
    // chose, and a file holds them as an object with those names for keys.
    FV_FIELD_MAP,        ///< Structs that `record` describes.
    FV_FIELD_PALETTES,   ///< fv_palette_def
    FV_FIELD_PARAMETERS, ///< fv_parameter_def
    FV_FIELD_CHANNELS,   ///< fv_channel_def
    FV_FIELD_TEXTURES,   ///< fv_texture_def, with the built-in ones named by `keywords`.
    FV_FIELD_UNIFORMS,   ///< fv_uniform_def
} fv_field_type;

typedef struct fv_record fv_record;

typedef struct fv_field {
    const char *name;
    fv_field_type type;
    const char *unit; ///< NULL for a pure number.
    const char *help; ///< One line.

    double initial; ///< The default: of a number, of each part of a vector, or a keyword's index.
    double min;     ///< The range of a number, or of a list's length.
    double max;
    const char *const *keywords; ///< Ends in NULL.
    const fv_record *record;

    /// In a record whose first field is "type": bit n is set if type n has this field. 0 for all.
    unsigned types;
    bool is_required;
    bool is_optional; ///< It has no default, and a bool at `extra_offset` says if it is given.
    bool at_birth;    ///< Its curves run over the emitter's cycle, not the particle's life.

    size_t offset;       ///< Of the value in its struct.
    size_t extra_offset; ///< Of a list's count, or of an optional field's flag.
} fv_field;

struct fv_record {
    const char *name; ///< What one of them is called: "emitter".
    size_t size;
    const fv_field *fields;
    int field_count;
    bool may_be_list; ///< A file may list the fields' values in order, without their names.
};

/// The fields of fv_effect_def, and through them all the rest.
FV_API const fv_record *fv_effect_schema(void);

FV_END_DECLS

#endif
