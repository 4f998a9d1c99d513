// The fields of forces and of collision. Their structs are in <favilla/motion.h>.
#include "effect/schema_table.h"

static const char *const axes[] = {"root", "space", "emitter", NULL};
static const char *const pushes[] = {"acceleration", "velocity", NULL};
static const char *const zone_types[] = {"everywhere", "sphere", "box", NULL};
static const char *const force_types[] = {
    "acceleration", "drag",   "radial",         "tangential", "orbit", "thrust", "turbulence",
    "vector_field", "follow", "quadratic_drag", "friction",   "limit", NULL,
};

_Static_assert(FV_COUNT_OF(force_types) == FV_FORCE_TYPE_COUNT + 1, "each force has a keyword");

#define LENGTH .unit = "units", .min = 1e-6, .max = FV_MAX_NUMBER, .initial = 1

#define OWNER fv_zone_def
static const fv_field zone_fields[] = {
    {FIELD(type, KEYWORD), .keywords = zone_types, .help = "It lies around the force's centre."},
    {FIELD(radius, REAL), LENGTH, .types = TYPE(FV_ZONE_SPHERE), .help = "How far it reaches."},
    {FIELD(size, VECTOR), LENGTH, .types = TYPE(FV_ZONE_BOX), .help = "The full edges."},
    {FIELD(fade, REAL), .max = 1, .types = TYPE(FV_ZONE_SPHERE) | TYPE(FV_ZONE_BOX),
     .help = "The outer share over which the force falls to nothing. At 1 it falls all the way."},
};
static const fv_record zone_record = RECORD("zone", zone_fields);
#undef OWNER

#define OWNER fv_force_def
#define AROUND_AXIS (TYPE(FV_FORCE_TANGENTIAL) | TYPE(FV_FORCE_ORBIT))
#define WITH_AXIS (AROUND_AXIS | TYPE(FV_FORCE_RADIAL) | TYPE(FV_FORCE_LIMIT))
#define DRAGS (TYPE(FV_FORCE_DRAG) | TYPE(FV_FORCE_QUADRATIC_DRAG))
#define NOISE .types = TYPE(FV_FORCE_TURBULENCE)
#define PUSHES                                                                                     \
    (TYPE(FV_FORCE_ACCELERATION) | TYPE(FV_FORCE_RADIAL) | TYPE(FV_FORCE_TANGENTIAL) |             \
     TYPE(FV_FORCE_THRUST) | TYPE(FV_FORCE_TURBULENCE) | TYPE(FV_FORCE_VECTOR_FIELD))
static const fv_field force_fields[] = {
    {FIELD(type, KEYWORD), .keywords = force_types, .is_required = true,
     .help = "See [motion.md](motion.md)."},
    {FIELD(vector, VECTOR), .unit = "units/s^2", ANY, .is_required = true,
     .types = TYPE(FV_FORCE_ACCELERATION), .help = "The push at a strength of 1."},
    {FIELD(strength, NUMBER), ANY, .initial = 1,
     .types = PUSHES | TYPE(FV_FORCE_FOLLOW) | TYPE(FV_FORCE_FRICTION),
     .help = "A factor for vectors and for `follow`; for the others, units/s^2."},
    {FIELD(as, KEYWORD), .keywords = pushes, .types = PUSHES,
     .help = "As a velocity, the push is in units/s, and is not kept."},
    {FIELD(rate, NUMBER), NOT_NEGATIVE, .initial = 1, .types = DRAGS,
     .help = "dv/dt = -rate * v, or for quadratic drag, that times the speed."},
    {FIELD(wind, VECTOR), .unit = "units/s", ANY, .types = DRAGS,
     .help = "The velocity of the air, which particles tend to."},
    {FIELD(by_size, BOOL), .types = DRAGS,
     .help = "Multiply by the area of a disc as wide as the start size."},
    {FIELD(speed, NUMBER), .unit = "degrees/s", ANY, .initial = 90, .types = TYPE(FV_FORCE_ORBIT),
     .help = "How fast position and velocity turn, anticlockwise around the axis."},
    {FIELD(radius, NUMBER), IF_GIVEN(has_radius), .unit = "units", NOT_NEGATIVE,
     .types = TYPE(FV_FORCE_ORBIT), .help = "Holds particles at this distance from the axis."},
    {FIELD(turns_velocity, BOOL), .initial = 1, .types = TYPE(FV_FORCE_ORBIT),
     .help = "If false, a particle's own velocity keeps its direction."},
    {FIELD(max_speed, NUMBER), .unit = "units/s", NOT_NEGATIVE, .initial = 1,
     .types = TYPE(FV_FORCE_LIMIT), .help = "The most speed, or the most along the axis."},
    {FIELD(ease, REAL), SECONDS, .types = TYPE(FV_FORCE_LIMIT),
     .help = "The time for the excess to fall to 37%."},
    {FIELD(frequency, REAL), .unit = "1/unit", .initial = 1, .min = 0, .max = 1e4, NOISE,
     .help = "Swirls per unit."},
    {FIELD(octaves, INTEGER), .initial = 1, .min = 1, .max = FV_MAX_OCTAVES, NOISE,
     .help = "Layers of ever finer swirls."},
    {FIELD(lacunarity, REAL), .initial = 2, .min = 1, .max = 8, NOISE,
     .help = "Multiplies the frequency from one octave to the next."},
    {FIELD(roughness, REAL), .initial = 0.5, .min = 0, .max = 1, NOISE,
     .help = "Multiplies the strength likewise."},
    {FIELD(scroll, VECTOR), .unit = "units/s", ANY, NOISE, .help = "The pattern's own velocity."},
    {FIELD(weights, VECTOR), ANY, .initial = 1, NOISE, .help = "Multiplies each axis of the push."},
    {FIELD(samples, VECTOR), .initial = 1, .min = 1, .max = FV_MAX_VECTORS,
     .types = TYPE(FV_FORCE_VECTOR_FIELD),
     .help = "Along each axis, from face to face of the zone."},
    {FIELD(vectors, VECTORS), COUNTED_BY(vector_count), .max = FV_MAX_VECTORS,
     .types = TYPE(FV_FORCE_VECTOR_FIELD),
     .help = "One for each sample, with x counting fastest. In the instance's axes."},
    {FIELD(center, VECTOR), .unit = "units", ANY,
     .help = "Of the force and its zone, in the instance's coordinates."},
    {FIELD(axis, VECTOR), IF_GIVEN(has_axis), ANY, .types = WITH_AXIS,
     .help = "To go around, +y if not given, or +z in a planar emitter."},
    {FIELD(axes, KEYWORD), .keywords = axes,
     .types = TYPE(FV_FORCE_ACCELERATION) | WITH_AXIS | DRAGS,
     .help = "Whose axes the vector, the wind or the axis is written in."},
    {FIELD(zone, RECORD), .record = &zone_record, .help = "Where it acts."},
};
const fv_record fv_force_record = RECORD("force", force_fields);
#undef OWNER

_Static_assert(FV_COUNT_OF(force_fields) <= FV_MAX_FIELDS, "the reader lists a record's names");

#define PLACE .unit = "units", ANY

#define OWNER fv_plane_def
static const fv_field plane_fields[] = {
    {FIELD(point, VECTOR), PLACE, .help = "Any point on it."},
    {FIELD(normal, VECTOR), ANY, .is_required = true, .help = "Points to the open side."},
};
static const fv_record plane_record = RECORD("plane", plane_fields);
#undef OWNER

#define OWNER fv_sphere_def
static const fv_field sphere_fields[] = {
    {FIELD(center, VECTOR), PLACE, .help = "In the instance's coordinates."},
    {FIELD(radius, REAL), LENGTH, .help = "It scales with the instance's longest axis."},
};
static const fv_record sphere_record = RECORD("sphere", sphere_fields);
#undef OWNER

#define OWNER fv_box_def
static const fv_field box_fields[] = {
    {FIELD(center, VECTOR), PLACE, .help = "In the instance's coordinates."},
    {FIELD(size, VECTOR), .unit = "units", NOT_NEGATIVE, .initial = 1, .help = "The full edges."},
    {FIELD(rotation, VECTOR), .unit = "degrees", ANY, .help = "About x, then y, then z."},
};
static const fv_record box_record = RECORD("box", box_fields);
#undef OWNER

#define OWNER fv_capsule_def
static const fv_field capsule_fields[] = {
    {FIELD(from, VECTOR), PLACE, .help = "The centre of one end."},
    {FIELD(to, VECTOR), PLACE, .is_required = true, .help = "The centre of the other."},
    {FIELD(radius, REAL), LENGTH, .help = "It scales with the instance's longest axis."},
};
static const fv_record capsule_record = RECORD("capsule", capsule_fields);
#undef OWNER

#define OWNER fv_collision_def
#define COLLIDERS(list, count, item)                                                               \
    FIELD(list, LIST), COUNTED_BY(count), .record = &(item), .max = FV_MAX_COLLIDERS
static const fv_field collision_fields[] = {
    {COLLIDERS(planes, plane_count, plane_record), .help = "All that is behind one is solid."},
    {COLLIDERS(spheres, sphere_count, sphere_record), .help = "Solid."},
    {COLLIDERS(boxes, box_count, box_record), .help = "Solid."},
    {COLLIDERS(capsules, capsule_count, capsule_record), .help = "Solid."},
    {FIELD(fields, BOOL), .help = "Also hit the colliders of the fields that the emitter feels."},
    {FIELD(receivers, BOOL), .help = "Also hit the world's receivers: meshes and terrain."},
    {FIELD(host, BOOL), .help = "Also hit what the game's ray caster finds."},
    {FIELD(depth, BOOL), .help = "On the GPU, also hit what the game's depth buffer shows."},
    {FIELD(thickness, REAL), .unit = "units", .initial = 0.5, NOT_NEGATIVE,
     .help = "How far behind what the depth buffer shows a particle still hits it."},
    {FIELD(mask, INTEGER), .initial = -1, .min = INT32_MIN, .max = INT32_MAX,
     .help = "Hit receivers whose mask shares a bit with it. -1 has every bit."},
    {FIELD(bounce, NUMBER), .initial = 0.5, .max = 10,
     .help = "The share of the speed into a surface that comes back out."},
    {FIELD(friction, NUMBER), NOT_NEGATIVE, .help = "The coefficient: 0 is ice, and 1 is rubber."},
    {FIELD(life_loss, NUMBER), .max = 1,
     .help = "The share of its lifetime that an impact costs. 1 kills."},
    {FIELD(radius, REAL), .unit = "units", NOT_NEGATIVE, .help = "Of a particle."},
    {FIELD(size_radius, REAL), NOT_NEGATIVE, .help = "Adds this many times half its start size."},
    {FIELD(grace, REAL), SECONDS, .help = "The time after birth in which it hits nothing."},
    {FIELD(min_speed, REAL), .unit = "units/s", NOT_NEGATIVE,
     .help = "Slower impacts cost no life, and make no event, child or decal."},
    {FIELD(decal, NAME), .help = "One of the effect's `decals`, to stamp at each impact."},
    {FIELD(decal_chance, REAL), .initial = 1, .max = 1, .help = "The chance of that."},
    {FIELD(decal_color, BOOL), .help = "Tint the decal with the particle's colour."},
};
const fv_record fv_collision_record = RECORD("collision", collision_fields);
#undef OWNER

fv_force_def fv_default_force_def(fv_force_type type) {
    fv_force_def def;
    fv_record_reset(&fv_force_record, &def);
    def.type = type;
    return def;
}
