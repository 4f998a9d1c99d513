// The failures that every part of the library reports.
#ifndef FV_BASE_ERROR_H
#define FV_BASE_ERROR_H

#include <favilla/base.h>

/// Reports that memory ran out, and returns false.
bool fv_fail_memory(fv_error *error);

/// The status for a number that is not from `min` to `max`: past a stated limit, or else invalid.
fv_status fv_range_status(double number, double min, double max);

/// Fails if an argument is NULL. `name` says what it is.
static inline bool fv_is_given(const void *argument, const char *name, fv_error *error) {
    if (!argument) {
        fv_fail(error, FV_ERROR_INVALID, "the %s is NULL", name);
    }
    return argument != NULL;
}

#endif
