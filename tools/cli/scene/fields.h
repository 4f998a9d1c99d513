// Reads the plain fields of a scene file. Each function takes an object and a key, leaves the
// value alone if the field is absent or null, and starts its message with the key.
#ifndef FAVILLA_CLI_SCENE_FIELDS_H
#define FAVILLA_CLI_SCENE_FIELDS_H

#include "failure.h"
#include "script.h"

// These return false.
bool fail_memory(fv_error *error);
bool fail_field(fv_error *error, const char *key, const char *format, ...) FV_PRINTF(3, 4);

/// Puts "key." in front of a message that starts with a field.
bool fail_inside(fv_error *error, const char *key);

/// The same with "list[number].".
bool fail_inside_item(fv_error *error, const char *list, int number);

/// Takes "path: " off the front of the message, if it is there.
void forget_file(fv_error *error, const char *path);

/// The member, or NULL if it is absent or null.
const fv_tree *given(const fv_tree *object, const char *key);

/// Fails if it is absent or null.
bool require(const fv_tree *object, const char *key, fv_error *error);

bool read_bool(const fv_tree *object, const char *key, bool *value, fv_error *error);

bool read_number(const fv_tree *object, const char *key, double min, double max, double *value,
                 fv_error *error);

bool read_whole_number(const fv_tree *object, const char *key, double max, double *value,
                       fv_error *error);

/// Text that is not empty and has no control characters.
bool read_text(const fv_tree *object, const char *key, const char **value, fv_error *error);

bool read_vector(const fv_tree *object, const char *key, fv_vec3 *value, fv_error *error);

/// Takes a value and not an object: one number, or a list of 1 to `capacity`.
bool read_numbers(const fv_tree *value, const char *key, double min, double max, double *numbers,
                  int capacity, int *count, fv_error *error);

/// Likewise takes a value: "#rrggbb" and the like, or a list of 3 or 4 linear numbers.
bool read_color(const fv_tree *value, const char *key, fv_rgba *color, fv_error *error);

/// A list of objects. An absent one has no items.
bool read_list(const fv_tree *object, const char *key, fv_tree *list, fv_error *error);

/// "position", "rotation" and "scale", which may be one number. Notes which of them are there.
bool read_pose(const fv_tree *object, thing_pose *pose, bool is_given[CHANNEL_COUNT],
               fv_error *error);

#endif
