// Every field of an effect but those in the other schema_ files. A new field needs a row here and
// a member in <favilla/definition.h>.
#include "effect/schema_table.h"

_Static_assert(sizeof(fv_shape_type) == sizeof(int), "keywords are stored as int");

const char *const fv_space_keywords[] = {"local", "world", "root", NULL};
const char *const fv_gradient_blend_keywords[] = {"linear", "srgb", "oklab", NULL};

static const char *const out_of_view_choices[] = {"default", "simulate", "pause", "catch_up", NULL};
static const char *const blend_spaces[] = {"linear", "srgb", NULL};
static const char *const processors[] = {"auto", "cpu", "gpu", NULL};
static const char *const aims[] = {"emitter", "space", NULL};
static const char *const triggers[] = {"birth", "death", "collision", "path", NULL};
static const char *const child_aims[] = {"none", "velocity", "normal", NULL};

#define OWNER fv_burst_def
static const fv_field burst_fields[] = {
    {FIELD(time, REAL), SECONDS, .help = "When it fires, in each of the emitter's cycles."},
    {FIELD(count, NUMBER), NOT_NEGATIVE, .initial = 1, .is_required = true, .at_birth = true,
     .help = "How many are born. A range is drawn anew for each firing."},
    {FIELD(cycles, INTEGER), .initial = 1, .min = 0, .max = FV_MAX_BURSTS,
     .help = "How often it fires in a cycle; 0 for as often as fits."},
    {FIELD(interval, REAL), .unit = "s", .initial = 0.1, .min = 1e-6, .max = FV_MAX_SECONDS,
     .help = "The time between those firings. Any past the cycle's end are left out."},
    {FIELD(probability, REAL), .initial = 1, .min = 0, .max = 1,
     .help = "The chance of each firing."},
};
const fv_record fv_burst_record = RECORD("burst", burst_fields);
#undef OWNER

#define OWNER fv_spawn_def
static const fv_field spawn_fields[] = {
    {FIELD(rate, NUMBER), .unit = "1/s", NOT_NEGATIVE, .at_birth = true,
     .help = "Births per second. A range is drawn once per play."},
    {FIELD(per_distance, NUMBER), .unit = "1/unit", NOT_NEGATIVE, .at_birth = true,
     .help = "Births per unit that the instance travels. A range is drawn once per play."},
    {FIELD(bursts, LIST), COUNTED_BY(burst_count), .record = &fv_burst_record, .max = FV_MAX_BURSTS,
     .help = "Many births at one moment."},
};
const fv_record fv_spawn_record = RECORD("spawn", spawn_fields);
#undef OWNER

#define OWNER fv_scale_def
static const fv_field start_scale_fields[] = {
    {FIELD(x, NUMBER), NOT_NEGATIVE, .initial = 1, .at_birth = true, .help = "Of the width."},
    {FIELD(y, NUMBER), NOT_NEGATIVE, .initial = 1, .at_birth = true, .help = "Of the height."},
    {FIELD(z, NUMBER), NOT_NEGATIVE, .initial = 1, .at_birth = true, .help = "Of a mesh's depth."},
};
static const fv_record start_scale_record = LISTED_RECORD("scale", start_scale_fields);

static const fv_field scale_fields[] = {
    {FIELD(x, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Of the width."},
    {FIELD(y, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Of the height."},
    {FIELD(z, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Of a mesh's depth."},
};
const fv_record fv_scale_record = LISTED_RECORD("scale", scale_fields);
#undef OWNER

#define OWNER fv_start_def
static const fv_field start_fields[] = {
    {FIELD(lifetime, NUMBER), SECONDS, .initial = 1, .at_birth = true,
     .help = "A particle is dead once its age reaches this."},
    {FIELD(speed, NUMBER), .unit = "units/s", ANY, .at_birth = true, .help = "Along the heading."},
    {FIELD(direction, VECTOR), IF_GIVEN(has_direction), ANY,
     .help = "Replaces the shape's heading. In the instance's axes."},
    {FIELD(spread, NUMBER), .unit = "degrees", .min = 0, .max = 180, .at_birth = true,
     .help = "A half angle around the heading."},
    {FIELD(flatness, REAL), .min = 0, .max = 1, .help = "Presses the spread into a level fan."},
    {FIELD(random_direction, NUMBER), .min = 0, .max = 1, .at_birth = true,
     .help = "Then blends the heading toward a random one."},
    {FIELD(inherit_velocity, NUMBER), ANY, .at_birth = true,
     .help = "The share of the instance's velocity to add. It has none in its own space."},
    {FIELD(size, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .help = "Full width."},
    {FIELD(scale, RECORD), .record = &start_scale_record, .help = "Multiplies each axis's size."},
    {FIELD(rotation, NUMBER), .unit = "degrees", ANY, .at_birth = true,
     .help = "Anticlockwise on screen; for free quads and meshes, about z."},
    {FIELD(spin, NUMBER), .unit = "degrees/s", ANY, .at_birth = true,
     .help = "How fast the rotation grows."},
    {FIELD(rotation_x, NUMBER), .unit = "degrees", ANY, .at_birth = true,
     .help = "Free quads and meshes turn about x, then y, then z."},
    {FIELD(rotation_y, NUMBER), .unit = "degrees", ANY, .at_birth = true, .help = "Likewise."},
    {FIELD(spin_x, NUMBER), .unit = "degrees/s", ANY, .at_birth = true,
     .help = "How fast `rotation_x` grows."},
    {FIELD(spin_y, NUMBER), .unit = "degrees/s", ANY, .at_birth = true,
     .help = "How fast `rotation_y` grows."},
    {FIELD(flip, REAL), .max = 1, .help = "The chance that it turns the other way, on every axis."},
    {FIELD(color, COLOR), .at_birth = true, .help = "Multiplies the colour over life."},
};
const fv_record fv_start_record = RECORD("start", start_fields);
#undef OWNER

#define OWNER fv_sub_emitter_def
static const fv_field sub_emitter_fields[] = {
    {FIELD(on, KEYWORD), .keywords = triggers, .is_required = true, .help = "When it happens."},
    {FIELD(emitter, NAME), .is_required = true, .help = "The one that gives birth."},
    {FIELD(count, NUMBER), .initial = 1, .max = 1e6, .at_birth = true,
     .help = "Births each time. A fraction is the chance of one more."},
    {FIELD(probability, REAL), .initial = 1, .max = 1,
     .help = "The chance each time; on a path, that the parent has any."},
    {FIELD(rate, REAL), .unit = "1/s", .max = 1e5, .types = TYPE(FV_ON_PATH),
     .help = "How often, in time."},
    {FIELD(per_distance, REAL), .unit = "1/unit", .max = 1e5, .types = TYPE(FV_ON_PATH),
     .help = "How often, along the way."},
    {FIELD(aim, KEYWORD), .keywords = child_aims,
     .help =
         "Where the child's +y points: along the parent's bounce or flight, or off the surface."},
    {FIELD(inherit_velocity, NUMBER), ANY, .at_birth = true,
     .help = "The share of the parent's velocity to add."},
    {FIELD(inherit_color, BOOL), .help = "Multiply by the parent's red, green and blue."},
    {FIELD(inherit_size, BOOL), .help = "Multiply by the parent's width."},
    {FIELD(inherit_rotation, BOOL), .help = "Add the parent's rotation."},
};
const fv_record fv_sub_emitter_record = RECORD("sub_emitter", sub_emitter_fields);
#undef OWNER

#define OWNER fv_events_def
static const fv_field events_fields[] = {
    {FIELD(birth, BOOL), .help = "Tell the game of each birth."},
    {FIELD(death, BOOL), .help = "Of each death."},
    {FIELD(collision, BOOL), .help = "Of each impact."},
};
static const fv_record events_record = RECORD("events", events_fields);
#undef OWNER

#define OWNER fv_light_def
static const fv_field light_fields[] = {
    {FIELD(intensity, NUMBER), NOT_NEGATIVE, .initial = 1, .at_birth = true,
     .help = "Multiplies the particle's alpha and emission. Curves run over its life."},
    {FIELD(range, NUMBER), .unit = "units", NOT_NEGATIVE, .initial = 5, .at_birth = true,
     .help = "Where it has faded to nothing."},
    {FIELD(by_size, BOOL), .help = "Multiply the range by the particle's width."},
    {FIELD(share, REAL), .initial = 1, .max = 1, .help = "Of the particles that have one."},
    {FIELD(most, INTEGER), .initial = 8, .max = FV_MAX_PARTICLES,
     .help = "In one instance at a time. The oldest keep theirs."},
};
const fv_record fv_light_record = RECORD("light", light_fields);
#undef OWNER

#define PRIORITIES .min = -FV_MAX_PRIORITY, .max = FV_MAX_PRIORITY

#define OWNER fv_emitter_budget_def
static const fv_field emitter_budget_fields[] = {
    {FIELD(thin, BOOL), .initial = 1,
     .help = "Let quality, distance and the budget leave out births."},
    {FIELD(keep, INTEGER), .initial = 4, .max = FV_MAX_PARTICLES,
     .help = "Thinning leaves about this many alive. With 0, quality spares no small emitter."},
    {FIELD(min_quality, REAL), .max = 1, .help = "At a lower quality it has no births."},
    {FIELD(priority, INTEGER), PRIORITIES, .help = "Added to the effect's."},
};
static const fv_record emitter_budget_record = RECORD("emitter_budget", emitter_budget_fields);
#undef OWNER

#define OWNER fv_effect_budget_def
static const fv_field effect_budget_fields[] = {
    {FIELD(priority, INTEGER), PRIORITIES,
     .help = "Over the budget, lower ones are thinned first."},
    {FIELD(thin_distance, REAL), .unit = "units", NOT_NEGATIVE,
     .help = "Beyond this, births fall with the distance squared. 0 leaves it to the game."},
    {FIELD(cull_distance, REAL), .unit = "units", NOT_NEGATIVE,
     .help = "Births fade to none at this distance. 0 leaves it to the game."},
    {FIELD(out_of_view, KEYWORD), .keywords = out_of_view_choices,
     .help = "What it does while it loops unseen. The default is the game's choice."},
    {FIELD(radius, REAL), .unit = "units", NOT_NEGATIVE,
     .help = "How far it reaches from its origin. 0 has it measured as it plays."},
};
static const fv_record effect_budget_record = RECORD("effect_budget", effect_budget_fields);
#undef OWNER

// What particles and decals have in common.
// clang-format off
#define BRIGHTNESS_AND_DATA_FIELDS                                                                 \
    {FIELD(alpha, NUMBER), NOT_NEGATIVE, .initial = 1,                                             \
     .help = "Multiplies the colours' alphas. The product stops at 1."},                           \
    {FIELD(emission, NUMBER), NOT_NEGATIVE, .initial = 1,                                          \
     .help = "Brightness. It reaches the material apart from the colour."},                        \
    {FIELD(data, CHANNELS), COUNTED_BY(data_count), .max = FV_MAX_CHANNELS,                        \
     .help = "Named numbers and colours for a shader."}
// clang-format on

#define OWNER fv_emitter_def
static const fv_field emitter_fields[] = {
    {FIELD(name, NAME),
     .help = "Unique in the effect; it seeds the emitter. \"emitter0\" and so on if not given."},
    {FIELD(space, SPACE), .keywords = fv_space_keywords,
     .help = "The frame that particles are measured from."},
    {FIELD(aim, KEYWORD), .keywords = aims,
     .help = "Whose rotation and scale a newborn's direction, speed and size follow."},
    {FIELD(duration, REAL), .unit = "s", .initial = 1, .min = 1e-6, .max = FV_MAX_SECONDS,
     .help = "The length of one cycle."},
    {FIELD(loop, BOOL), .initial = 1, .help = "Repeat the cycle until stopped."},
    {FIELD(delay, REAL), SECONDS, .help = "The wait before the first cycle."},
    {FIELD(random_delay, REAL), SECONDS, .help = "Up to this much longer, drawn for each play."},
    {FIELD(prewarm, REAL), SECONDS, .help = "Time simulated before the first frame."},
    {FIELD(max_particles, INTEGER), .initial = FV_MAX_PARTICLES, .min = 0, .max = FV_MAX_PARTICLES,
     .help = "Births past this many alive are dropped."},
    {FIELD(planar, BOOL), .help = "Keep births and motion in the instance's xy plane."},
    {FIELD(budget, RECORD), .record = &emitter_budget_record,
     .help = "How it gives way when the game has to save time."},
    {FIELD(runs_on, KEYWORD), .keywords = processors,
     .help = "Where it is simulated, if the game has a GPU for that. `auto` goes by its size."},
    {FIELD(spawn, RECORD), .record = &fv_spawn_record, .help = "When particles are born."},
    {FIELD(shape, RECORD), .record = &fv_shape_record, .help = "Where they are born."},
    {FIELD(start, RECORD), .record = &fv_start_record, .help = "What is fixed at birth."},
    {FIELD(forces, LIST), COUNTED_BY(force_count), .record = &fv_force_record, .max = FV_MAX_FORCES,
     .help = "What moves them."},
    {FIELD(collision, RECORD), .record = &fv_collision_record, .help = "What stops them."},
    {FIELD(field, BOOL), .help = "While it runs, its forces and colliders act on other emitters."},
    {FIELD(field_mask, INTEGER), .initial = 1, .min = INT32_MIN, .max = INT32_MAX,
     .help = "A field acts on the emitters whose mask shares a bit with its own."},
    {FIELD(field_response, NUMBER), NOT_NEGATIVE,
     .help = "Multiplies the forces of fields: 1 to blow in the wind, 0 to ignore it."},
    {FIELD(sub_emitters, LIST), COUNTED_BY(sub_emitter_count), .record = &fv_sub_emitter_record,
     .max = FV_MAX_SUB_EMITTERS, .help = "Births of other emitters, where its particles are."},
    {FIELD(events, RECORD), .record = &events_record, .help = "What the game is told of."},
    {FIELD(size, NUMBER), NOT_NEGATIVE, .initial = 1, .help = "Multiplies the start size."},
    {FIELD(scale, RECORD), .record = &fv_scale_record, .help = "Multiplies the start scale."},
    {FIELD(rotation, NUMBER), .unit = "degrees", ANY, .help = "Adds to the start rotation."},
    {FIELD(spin, NUMBER), ANY, .initial = 1, .help = "Multiplies the start spins."},
    {FIELD(color, COLOR), .help = "Multiplies the start colour."},
    {FIELD(hue, NUMBER), .unit = "degrees", ANY, .help = "Turns the hue: 120 takes red to green."},
    BRIGHTNESS_AND_DATA_FIELDS,
    {FIELD(render, RECORD), .record = &fv_render_record, .help = "How they are drawn."},
    {FIELD(light, RECORD), IF_GIVEN(has_light), .record = &fv_light_record,
     .help = "Point lights at them, for the game to use."},
};
const fv_record fv_emitter_record = RECORD("emitter", emitter_fields);
#undef OWNER

#define OWNER fv_decal_kind_def
static const fv_field decal_fields[] = {
    {FIELD(size, NUMBER), .unit = "units", .initial = 1, .min = 1e-9, .max = FV_MAX_NUMBER,
     .at_birth = true, .help = "Width and height, for a launch that gives none."},
    {FIELD(depth, REAL), IF_GIVEN(has_depth), .unit = "units", .min = 1e-9, .max = FV_MAX_NUMBER,
     .help = "Of the box, likewise. The size if not given."},
    {FIELD(rotation, NUMBER), .unit = "degrees", ANY, .at_birth = true,
     .help = "Anticlockwise, as the projector sees it."},
    {FIELD(lifetime, NUMBER), IF_GIVEN(has_lifetime), SECONDS, .initial = FV_MAX_SECONDS,
     .at_birth = true, .help = "With none, it stays, as it is at the start of its life."},
    {FIELD(color, COLOR), .help = "Multiplies the colour that it was launched with."},
    BRIGHTNESS_AND_DATA_FIELDS,
    {FIELD(render, RECORD), .record = &fv_surface_record, .help = "How it is drawn."},
};
static const fv_record decal_record = RECORD("decal", decal_fields);
#undef OWNER

// Palettes and parameters come first, so that they are known when an emitter names them.
#define OWNER fv_effect_def
static const fv_field effect_fields[] = {
    {.name = "$schema",
     .type = FV_FIELD_NAME,
     .offset = offsetof(OWNER, json_schema),
     .help = "Where a text editor finds effect.schema.json. Favilla only keeps it."},
    {FIELD(palettes, PALETTES), COUNTED_BY(palette_count), .max = FV_MAX_PALETTES,
     .help = "Named slots, each with a palette's file or its keys."},
    {FIELD(parameters, PARAMETERS), COUNTED_BY(parameter_count), .max = FV_MAX_PARAMETERS,
     .help = "Named numbers that the game can set on each instance."},
    {FIELD(blend_space, KEYWORD), .keywords = blend_spaces,
     .help = "What its sprites were made to be blended as. `view` and `render` follow it."},
    {FIELD(budget, RECORD), .record = &effect_budget_record,
     .help = "How it gives way when the game has to save time."},
    {FIELD(emitters, LIST), COUNTED_BY(emitter_count), .record = &fv_emitter_record,
     .max = FV_MAX_EMITTERS, .is_required = true, .help = "Drawn in this order."},
    {FIELD(decals, MAP), COUNTED_BY(decal_count), .record = &decal_record,
     .max = FV_MAX_DECAL_KINDS, .help = "Named kinds of decal."},
};
static const fv_record effect_record = RECORD("effect", effect_fields);
#undef OWNER

_Static_assert(FV_COUNT_OF(emitter_fields) <= FV_MAX_FIELDS, "the reader lists a record's names");

const fv_record *fv_effect_schema(void) {
    return &effect_record;
}

fv_decal_kind_def fv_default_decal_kind_def(void) {
    fv_decal_kind_def def;
    fv_record_reset(&decal_record, &def);
    return def;
}

fv_emitter_def fv_default_emitter_def(void) {
    fv_emitter_def def;
    fv_record_reset(&fv_emitter_record, &def);
    return def;
}

fv_burst_def fv_default_burst_def(void) {
    fv_burst_def def;
    fv_record_reset(&fv_burst_record, &def);
    return def;
}

fv_sub_emitter_def fv_default_sub_emitter_def(void) {
    fv_sub_emitter_def def;
    fv_record_reset(&fv_sub_emitter_record, &def);
    return def;
}
