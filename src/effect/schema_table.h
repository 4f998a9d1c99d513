// Shorthands for the rows of the schema's tables.
#ifndef FV_EFFECT_SCHEMA_TABLE_H
#define FV_EFFECT_SCHEMA_TABLE_H

#include "base/memory.h"
#include "effect/schema.h"

#define ANY .min = -FV_MAX_NUMBER, .max = FV_MAX_NUMBER
#define NOT_NEGATIVE .min = 0, .max = FV_MAX_NUMBER
#define SECONDS .unit = "s", .min = 0, .max = FV_MAX_SECONDS
#define TYPE(type) (1u << (type))

// A field has the name of its member in the struct that OWNER stands for.
#define FIELD(member, kind)                                                                        \
    .name = #member, .type = FV_FIELD_##kind, .offset = offsetof(OWNER, member)
#define IF_GIVEN(flag) .is_optional = true, .extra_offset = offsetof(OWNER, flag)
#define COUNTED_BY(count) .extra_offset = offsetof(OWNER, count)
#define RECORD(name, fields)                                                                       \
    { name, sizeof(OWNER), fields, FV_COUNT_OF(fields), false }
#define LISTED_RECORD(name, fields)                                                                \
    { name, sizeof(OWNER), fields, FV_COUNT_OF(fields), true }

#endif
