// The fields of shapes. Their struct is in <favilla/shape.h>.
#include "effect/schema_table.h"

static const char *const shape_types[] = {
    "point", "line",  "circle", "box",  "sphere",   "hemisphere",
    "cone",  "torus", "points", "mesh", "receiver", NULL,
};
static const char *const sweeps[] = {"random", "loop", "ping_pong", "even", "in_order", NULL};

#define OWNER fv_shape_def
#define ROUND_SHAPES                                                                               \
    (TYPE(FV_SHAPE_CIRCLE) | TYPE(FV_SHAPE_SPHERE) | TYPE(FV_SHAPE_HEMISPHERE) |                   \
     TYPE(FV_SHAPE_CONE) | TYPE(FV_SHAPE_TORUS))
#define SOLID_SHAPES (ROUND_SHAPES | TYPE(FV_SHAPE_BOX))
#define SWEPT_SHAPES (ROUND_SHAPES | TYPE(FV_SHAPE_LINE) | TYPE(FV_SHAPE_POINTS))
#define MESHES (TYPE(FV_SHAPE_MESH) | TYPE(FV_SHAPE_RECEIVER))
#define PLACED_SHAPES (TYPE(FV_SHAPE_RECEIVER) - 1) // All that come before it.
#define FOR_EACH_POINT .max = FV_MAX_VECTORS, .types = TYPE(FV_SHAPE_POINTS)
static const fv_field shape_fields[] = {
    {FIELD(type, KEYWORD), .keywords = shape_types,
     .help = "Round shapes send particles outward, and the others along their normals or +y."},
    {FIELD(radius, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .types = ROUND_SHAPES,
     .help = "For a cone, that of its base; for a torus, out to the middle of its tube."},
    {FIELD(tube_radius, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 0.25, .at_birth = true,
     .types = TYPE(FV_SHAPE_TORUS), .help = "Half the tube's width."},
    {FIELD(angle, NUMBER), .unit = "degrees", .initial = 25, .min = 0, .max = 180, .at_birth = true,
     .types = TYPE(FV_SHAPE_CONE), .help = "The half angle around +y."},
    {FIELD(height, NUMBER), .unit = "units", NOT_NEGATIVE, .at_birth = true,
     .types = TYPE(FV_SHAPE_CONE) | TYPE(FV_SHAPE_CIRCLE),
     .help = "Makes a circle a cylinder. A cone's births lie up to this far along their heading."},
    {FIELD(taper, REAL), .min = -1000, .max = 1, .types = TYPE(FV_SHAPE_CIRCLE),
     .help = "The share of its radius that a cylinder loses from bottom to top."},
    {FIELD(length, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .types = TYPE(FV_SHAPE_LINE), .help = "The line runs along x, centred on the origin."},
    {FIELD(size, VECTOR), .unit = "units", NOT_NEGATIVE, .initial = 1, .types = TYPE(FV_SHAPE_BOX),
     .help = "The full edges."},
    {FIELD(thickness, NUMBER), .initial = 1, .min = 0, .max = 1, .at_birth = true,
     .types = SOLID_SHAPES,
     .help = "The share of the way from the skin to the middle that is filled: a ring or a shell."},
    {FIELD(surface, BOOL), .types = SOLID_SHAPES,
     .help = "Use only the skin or the rim, not the whole volume."},
    {FIELD(edges, BOOL), .types = TYPE(FV_SHAPE_BOX) | MESHES, .help = "Use only the edges."},
    {FIELD(vertices, BOOL), .types = MESHES,
     .help = "Use only the vertices, which a sweep can follow."},
    {FIELD(mesh, FILE), .keywords = fv_builtin_mesh_keywords, .types = TYPE(FV_SHAPE_MESH),
     .help = "The cube if not given. The game supplies any that is not built in."},
    {FIELD(points, VECTORS), COUNTED_BY(point_count), FOR_EACH_POINT,
     .help = "The places. With none, births are at the origin."},
    {FIELD(normals, VECTORS), COUNTED_BY(normal_count), FOR_EACH_POINT,
     .help = "A heading for each point."},
    {FIELD(colors, COLORS), COUNTED_BY(color_count), FOR_EACH_POINT,
     .help = "One for each point, to multiply the start colour."},
    {FIELD(arc, NUMBER), .unit = "degrees", .initial = 360, .min = 0, .max = 360, .at_birth = true,
     .types = ROUND_SHAPES, .help = "How much of the way round is used, anticlockwise from +x."},
    {FIELD(sweep, KEYWORD), .keywords = sweeps, .types = SWEPT_SHAPES | MESHES,
     .help = "How a birth chooses its place along the arc, the line or the list."},
    {FIELD(sweep_speed, REAL), .unit = "passes/s", .initial = 1, .min = -1000, .max = 1000,
     .types = SWEPT_SHAPES | MESHES, .help = "Of a loop or a ping-pong."},
    {FIELD(sweep_offset, NUMBER), .unit = "passes", .min = -1000, .max = 1000, .at_birth = true,
     .types = SWEPT_SHAPES, .help = "Added to the place, which wraps round."},
    {FIELD(steps, INTEGER), .min = 0, .max = FV_MAX_VECTORS,
     .types = ROUND_SHAPES | TYPE(FV_SHAPE_LINE),
     .help = "Only this many evenly spaced places are used. 0 for all."},
    {FIELD(outward, NUMBER), .min = 0, .max = 1, .at_birth = true,
     .help = "Blends the heading toward straight away from the shape's origin."},
    {FIELD(offset, NUMBER), .unit = "units", ANY, .at_birth = true,
     .help = "Moves a birth along the shape's heading."},
    {FIELD(jitter, NUMBER), .unit = "units", NOT_NEGATIVE, .at_birth = true,
     .help = "Moves a birth at random, within a ball of this radius."},
    {FIELD(position, VECTOR), .unit = "units", ANY, .types = PLACED_SHAPES,
     .help = "The shape's place in the instance."},
    {FIELD(rotation, VECTOR), .unit = "degrees", ANY, .types = PLACED_SHAPES,
     .help = "The shape's turn: about x, then y, then z."},
    {FIELD(scale, VECTOR), ANY, .initial = 1, .types = PLACED_SHAPES,
     .help = "Stretches the shape along its own axes. Speeds and sizes do not change."},
};
const fv_record fv_shape_record = RECORD("shape", shape_fields);
#undef OWNER
