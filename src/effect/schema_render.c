// The fields that say how particles and decals are drawn. Their structs are in <favilla/render.h>.
#include "effect/schema_table.h"

#include "base/text.h"

static const char *const render_types[] = {
    "billboard", "stretched", "horizontal", "vertical", "free", "mesh", "ribbon", "none", NULL,
};
static const char *const blends[] = {
    "normal",      "additive",   "subtract",   "premultiplied",
    "multiply",    "screen",     "exclusion",  "darken",
    "lighten",     "overlay",    "hard_light", "soft_light",
    "color_dodge", "color_burn", "difference", NULL,
};
static const char *const sorts[] = {"oldest_first", "newest_first", "depth", NULL};
static const char *const rotation_orders[] = {"xyz", "zxy", NULL};
static const char *const facings[] = {"camera", "flat", "blade", NULL};
static const char *const uvs[] = {"stretch", "life", "distance", "path", NULL};
static const char *const filters[] = {"linear", "nearest", NULL};
static const char *const builtin_textures[] = {
    "builtin:soft",      "builtin:spark",
    "builtin:smoke",     "builtin:ring",
    "builtin:star",      "builtin:noise",
    "builtin:beam",      "builtin:flame",
    "builtin:snowflake", "builtin:leaf",
    "builtin:splat",     "builtin:hole",
    "builtin:scorch",    NULL,
};
const char *const fv_builtin_mesh_keywords[] = {
    "builtin:cube", "builtin:sphere", "builtin:cylinder", "builtin:cone", "builtin:shard", NULL,
};

_Static_assert(FV_COUNT_OF(blends) == FV_BLEND_COUNT + 1, "each blend mode has a keyword");
_Static_assert(FV_COUNT_OF(builtin_textures) == FV_TEXTURE_COUNT, "each texture has a keyword");

#define OWNER fv_region_def
#define SHARE .unit = "of the texture", .max = 1
static const fv_field region_fields[] = {
    {FIELD(x, REAL), SHARE, .help = "From the left."},
    {FIELD(y, REAL), SHARE, .help = "From the top."},
    {FIELD(width, REAL), SHARE, .min = 1e-6, .initial = 1, .help = "Rightward."},
    {FIELD(height, REAL), SHARE, .min = 1e-6, .initial = 1, .help = "Downward."},
};
static const fv_record region_record = LISTED_RECORD("region", region_fields);
#undef OWNER

// Frames are numbered in 16 bits.
enum {
    MOST_CELLS = 256,
    MOST_FRAMES = MOST_CELLS * MOST_CELLS
};

#define OWNER fv_flipbook_def
static const fv_field flipbook_fields[] = {
    {FIELD(columns, INTEGER), .initial = 1, .min = 1, .max = MOST_CELLS,
     .help = "Frames across the texture or its region."},
    {FIELD(rows, INTEGER), .initial = 1, .min = 1, .max = MOST_CELLS, .help = "Frames down it."},
    {FIELD(frames, INTEGER), IF_GIVEN(has_frames), .min = 1, .max = MOST_FRAMES,
     .help = "How many are played, if not all."},
    {FIELD(row, NUMBER), IF_GIVEN(has_row), .max = MOST_CELLS,
     .help = "Plays this row alone, rounded down. A range from 0 to `rows` picks any."},
    {FIELD(progress, NUMBER), IF_GIVEN(has_progress), .max = 1,
     .help = "How far it has played. The life fraction if not given; a range picks one frame."},
    {FIELD(start, NUMBER), .unit = "frames", .max = MOST_FRAMES, .help = "Where it starts."},
    {FIELD(cycles, REAL), IF_GIVEN(has_cycles), .min = 1e-6, .max = 1e4,
     .help = "How often it plays before the last frame holds. Once, or with `fps` for ever."},
    {FIELD(fps, REAL), IF_GIVEN(has_fps), .unit = "frames/s", .max = 1e4,
     .help = "Plays at this rate, instead of by `progress`."},
    {FIELD(blend, BOOL), .help = "Fade each frame into the next."},
};
const fv_record fv_flipbook_record = RECORD("flipbook", flipbook_fields);
#undef OWNER

#define OWNER fv_along_def
static const fv_field along_fields[] = {
    {FIELD(size, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Multiplies the width."},
    {FIELD(color, COLOR), .help = "Multiplies the colour."},
    {FIELD(alpha, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Multiplies the alpha."},
};
const fv_record fv_along_record = RECORD("along", along_fields);
#undef OWNER

#define OWNER fv_near_fade_def
static const fv_field near_fade_fields[] = {
    {FIELD(min, REAL), .unit = "units", NOT_NEGATIVE, .help = "Nearer than this it is gone."},
    {FIELD(max, REAL), .unit = "units", NOT_NEGATIVE, .help = "Further than this it is whole."},
};
static const fv_record near_fade_record = RECORD("near_fade", near_fade_fields);
#undef OWNER

#define OWNER fv_screen_size_def
#define HEIGHTS .unit = "view heights", .max = 100
static const fv_field screen_size_fields[] = {
    {FIELD(min, REAL), HEIGHTS, .help = "A smaller particle is enlarged to this."},
    {FIELD(max, REAL), IF_GIVEN(has_max), HEIGHTS, .min = 1e-6,
     .help = "A larger one is shrunk to this."},
};
static const fv_record screen_size_record = RECORD("screen_size", screen_size_fields);
#undef OWNER

#define RIBBONS .types = TYPE(FV_RENDER_RIBBON)
#define ORIENTED .types = (TYPE(FV_RENDER_FREE) | TYPE(FV_RENDER_MESH))
#define QUADS_AND_MESHES (TYPE(FV_RENDER_RIBBON) - 1)

#define OWNER fv_render_def
// What particles and decals have in common.
// clang-format off
#define SURFACE_FIELDS                                                                             \
    {FIELD(blend, KEYWORD), .keywords = blends, .help = "How it is laid over what is behind."},    \
    {FIELD(texture, FILE), .keywords = builtin_textures, .help = "A plain square if not given."},  \
    {FIELD(region, RECORD), .record = &region_record, .help = "The part of an atlas to use."},     \
    {FIELD(flipbook, RECORD), .record = &fv_flipbook_record, .help = "Frames in the texture."},    \
    {FIELD(filter, KEYWORD), .keywords = filters, .help = "Nearest keeps texels square."},         \
    {FIELD(layer, INTEGER), .min = -FV_MAX_LAYER, .max = FV_MAX_LAYER,                             \
     .help = "Lower layers are drawn first, whatever their depth."},                               \
    {FIELD(lit, BOOL), .help = "Multiply the colour by the host's lights."},                       \
    {FIELD(erosion, REAL), IF_GIVEN(has_erosion), .max = 1,                                        \
     .help = "Falling alpha eats the texture from its faintest texels, with an edge this soft."},  \
    {FIELD(palette, NAME),                                                                         \
     .help = "A palette that colours the texture: its fullest texels at 0, its faintest at 1."},   \
    {FIELD(shader, FILE), .help = "A GLSL file."},                                                 \
    {FIELD(textures, TEXTURES), COUNTED_BY(texture_count), .keywords = builtin_textures,           \
     .max = FV_MAX_TEXTURES, .help = "Further textures for the shader."},                          \
    {FIELD(uniforms, UNIFORMS), COUNTED_BY(uniform_count), .max = FV_MAX_UNIFORMS,                 \
     .help = "Values for the shader's own uniforms."}
// clang-format on

static const fv_field render_fields[] = {
    {FIELD(type, KEYWORD), .keywords = render_types, .help = "The shape, and which way it faces."},
    {FIELD(mesh, FILE), .keywords = fv_builtin_mesh_keywords, .types = TYPE(FV_RENDER_MESH),
     .help = "It is multiplied by the size. The cube if not given."},
    SURFACE_FIELDS,
    {FIELD(stretch, REAL), SECONDS, .initial = 0.05, .types = TYPE(FV_RENDER_STRETCHED),
     .help = "The length is size + speed * stretch."},
    {FIELD(pivot, VECTOR), .unit = "sizes", ANY,
     .help = "The point that sits on the particle, from the middle: [0, -0.5, 0] is the bottom."},
    {FIELD(rotation_order, KEYWORD), .keywords = rotation_orders, ORIENTED,
     .help = "The axes that a particle turns about, from first to last."},
    {FIELD(tilt, VECTOR), .unit = "degrees", ANY, ORIENTED,
     .help = "Turns each particle after its own rotation: about x, then y, then z."},
    {FIELD(align, BOOL), .types = QUADS_AND_MESHES & ~TYPE(FV_RENDER_STRETCHED),
     .help = "Turn its +y along its velocity. At rest it keeps that heading."},
    {FIELD(mirror_x, REAL), .max = 1, .types = QUADS_AND_MESHES,
     .help = "The chance that a particle's picture has its left and right swapped."},
    {FIELD(mirror_y, REAL), .max = 1, .types = QUADS_AND_MESHES,
     .help = "Likewise, its top and bottom."},
    {FIELD(snap, BOOL), .types = QUADS_AND_MESHES | TYPE(FV_RENDER_NONE),
     .help = "Move quads to whole pixels."},
    {FIELD(along, RECORD), .record = &fv_along_record, RIBBONS,
     .help = "Curves from each strand's head to its tail."},
    {FIELD(facing, KEYWORD), .keywords = facings, RIBBONS,
     .help = "Flat faces along the axis, and a blade's width lies along it."},
    {FIELD(axis, VECTOR), IF_GIVEN(has_axis), ANY, RIBBONS,
     .help = "In the instance's axes at each birth. +y if not given."},
    {FIELD(uv, KEYWORD), .keywords = uvs, RIBBONS,
     .help = "One picture to a strand, a lifetime, a unit from the head or a unit of the path."},
    {FIELD(repeat, REAL), .initial = 1, .min = -1e6, .max = 1e6, RIBBONS,
     .help = "Multiplies the number of pictures."},
    {FIELD(scroll, REAL), .unit = "pictures/s", .min = -1e6, .max = 1e6, RIBBONS,
     .help = "Moves the texture toward the tail."},
    {FIELD(smooth, INTEGER), .max = 15, RIBBONS,
     .help = "Points to add on a curve between each two."},
    {FIELD(attach, BOOL), IF_GIVEN(has_attach), RIBBONS,
     .help = "The head reaches the parent or the instance. If not given, true for a point shape."},
    {FIELD(sort, KEYWORD), .keywords = sorts, .help = "The order within an instance."},
    {FIELD(offset, REAL), .unit = "units", ANY,
     .help = "Draws particles this much nearer the camera, and no larger on screen."},
    {FIELD(near_fade, RECORD), .record = &near_fade_record,
     .help = "Fades particles as they near the camera."},
    {FIELD(screen_size, RECORD), .record = &screen_size_record,
     .help = "Limits how small and how large they are on screen."},
    {FIELD(soft, REAL), .unit = "units", NOT_NEGATIVE,
     .help = "Fades particles that are within this distance of the scene behind them."},
    {FIELD(distortion, REAL), .unit = "sizes", NOT_NEGATIVE,
     .help = "Shows what is behind, displaced by up to this much."},
    {FIELD(margin, REAL), IF_GIVEN(has_margin), .unit = "units", NOT_NEGATIVE,
     .help =
         "How far past its size a shader or mesh file reaches. Without it they are not culled."},
};
const fv_record fv_render_record = RECORD("render", render_fields);

static const fv_field surface_fields[] = {SURFACE_FIELDS};
const fv_record fv_surface_record = RECORD("surface", surface_fields);
#undef OWNER

_Static_assert(FV_COUNT_OF(render_fields) <= FV_MAX_FIELDS, "the reader lists a record's names");

fv_builtin_texture fv_builtin_texture_named(const char *name) {
    return (fv_builtin_texture)(name ? fv_find_word(builtin_textures, name) + 1 : 0);
}

fv_builtin_mesh fv_builtin_mesh_named(const char *name) {
    return (fv_builtin_mesh)(name ? fv_find_word(fv_builtin_mesh_keywords, name) + 1 : 0);
}
