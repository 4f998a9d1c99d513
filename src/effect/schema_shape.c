// The fields of shapes. Their struct is in <favilla/shape.h>.
#include "effect/schema_table.h"

static const char *const shape_types[] = {
    "point", "line", "circle", "box", "sphere", "hemisphere", "cone", NULL,
};

#define OWNER fv_shape_def
#define ROUND_SHAPES                                                                               \
    (TYPE(FV_SHAPE_CIRCLE) | TYPE(FV_SHAPE_SPHERE) | TYPE(FV_SHAPE_HEMISPHERE) |                   \
     TYPE(FV_SHAPE_CONE))
static const fv_field shape_fields[] = {
    {FIELD(type, KEYWORD), .keywords = shape_types,
     .help = "Round shapes send particles outward, and the others along +y."},
    {FIELD(radius, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .types = ROUND_SHAPES, .help = "For a cone, that of its base."},
    {FIELD(angle, NUMBER), .unit = "degrees", .initial = 25, .min = 0, .max = 180, .at_birth = true,
     .types = TYPE(FV_SHAPE_CONE), .help = "The half angle around +y."},
    {FIELD(height, NUMBER), .unit = "units", NOT_NEGATIVE, .at_birth = true,
     .types = TYPE(FV_SHAPE_CONE),
     .help = "Births lie up to this far from the base, along their heading."},
    {FIELD(arc, NUMBER), .unit = "degrees", .initial = 360, .min = 0, .max = 360, .at_birth = true,
     .types = TYPE(FV_SHAPE_CIRCLE),
     .help = "How much is used, from +x. The circle lies in the xz plane, or xy if planar."},
    {FIELD(length, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .types = TYPE(FV_SHAPE_LINE), .help = "The line runs along x, centred on the origin."},
    {FIELD(size, VECTOR), .unit = "units", NOT_NEGATIVE, .initial = 1, .types = TYPE(FV_SHAPE_BOX),
     .help = "The full edges."},
    {FIELD(surface, BOOL), .types = ROUND_SHAPES | TYPE(FV_SHAPE_BOX),
     .help = "Use only the skin or the rim, not the whole volume."},
    {FIELD(position, VECTOR), .unit = "units", ANY, .help = "The shape's place in the instance."},
    {FIELD(rotation, VECTOR), .unit = "degrees", ANY,
     .help = "The shape's turn: about x, then y, then z."},
};
const fv_record fv_shape_record = RECORD("shape", shape_fields);
#undef OWNER
