// Reading the values of nodes and resources. A NULL object or value is one that was left out, and
// gives the default. So does a value of the wrong kind, which also fails the project.
#ifndef FAVILLA_IMPORT_GODOT_VALUES_H
#define FAVILLA_IMPORT_GODOT_VALUES_H

#include "text.h"

/// Keeps the first failure, as "line N: key: " and the message.
void gd_fail(const gd_value *value, fv_status status, const char *format, ...) FV_PRINTF(3, 4);

/// The value, which is then read; or NULL, also if it is `null`.
const gd_value *gd_get(const gd_object *object, const char *key);

/// Whether the object's type is one of those in `types`, which has spaces between them.
bool gd_is(const gd_object *object, const char *types);

bool gd_starts_with(const char *text, const char *start);

/// Whether the value is written just so.
bool gd_is_word(const gd_value *value, const char *word);

/// Every number in the value, however deep, in the builder's memory.
const double *gd_numbers(const gd_value *value, int *count);

/// Fills `numbers` if the value is there. It must have from `least` to `most` of them.
bool gd_read_numbers(const gd_value *value, int least, int most, double *numbers);

double gd_as_number(const gd_value *value, double fallback);
bool gd_as_bool(const gd_value *value, bool fallback);

/// The first string in the value, so also that of a NodePath or a reference, or else its text.
const char *gd_as_text(const gd_value *value);

/// Of a PackedByteArray or a PoolByteArray, in the builder's memory.
import_bytes gd_as_bytes(const gd_value *value);

double gd_number(const gd_object *object, const char *key, double fallback);

/// Held between 0 and 1.
double gd_share(const gd_object *object, const char *key, double fallback);

int gd_integer(const gd_object *object, const char *key, int fallback);
uint64_t gd_mask(const gd_object *object, const char *key, uint64_t fallback);
bool gd_bool(const gd_object *object, const char *key, bool fallback);

/// A Vector2 has a z of 0.
fv_vec3 gd_vector(const gd_object *object, const char *key, fv_vec3 fallback);

/// As it is written. White by default.
fv_rgba gd_color(const gd_object *object, const char *key);

/// "" by default.
const char *gd_text(const gd_object *object, const char *key);

/// Moves `item`, which starts as zeroes, to the next item of a list. A dictionary's keys and values
/// take turns.
bool gd_next_item(const gd_value *list, gd_value *item);

/// A dictionary as an object, in the builder's memory.
const gd_object *gd_as_object(const gd_value *dictionary);

#endif
