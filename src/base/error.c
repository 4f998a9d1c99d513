#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// A message that was cut to fit must not end in half a character.
static void drop_last_character(char *text) {
    size_t length = strlen(text);
    while (length > 0 && ((unsigned char)text[length - 1] & 0xc0u) == 0x80u) {
        length--;
    }
    text[length > 0 ? length - 1 : 0] = '\0';
}

bool fv_fail(fv_error *error, fv_status status, const char *format, ...) {
    if (!error) {
        return false;
    }
    // The arguments may point into the error, so the text is built elsewhere.
    char message[sizeof error->message] = "";
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof message) {
        drop_last_character(message);
    }

    // Names from a file must not break the line or steer a terminal.
    for (char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f) {
            *c = '?';
        }
    }
    error->status = status;
    memcpy(error->message, message, sizeof message);
    return false;
}

bool fv_fail_memory(fv_error *error) {
    return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
}
