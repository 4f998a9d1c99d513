// Failures that the tools share. Each returns false.
#ifndef FAVILLA_COMMON_FAILURE_H
#define FAVILLA_COMMON_FAILURE_H

#include <favilla/base.h>

static inline bool fail_memory(fv_error *error) {
    fv_fail(error, FV_ERROR_MEMORY, "out of memory");
    return false;
}

/// Puts "text: " in front of the message.
static inline bool fail_after(fv_error *error, const char *text) {
    fv_fail(error, error->status, "%s: %s", text, error->message);
    return false;
}

#endif
