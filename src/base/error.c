#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "..."

// In UTF-8, up to three bytes continue a character.
static size_t start_of_character(const char *text, size_t place) {
    for (int i = 0; i < 3 && ((unsigned char)text[place] & 0xc0u) == 0x80u; i++) {
        place--;
    }
    return place;
}

// The cause comes last, so it is the middle of a long path or name that goes.
static void shorten(char *text, size_t size) {
    size_t length = strlen(text);
    if (length < size) {
        return;
    }
    size_t kept = size / 2 - sizeof ELLIPSIS;
    size_t head_end = start_of_character(text, kept);
    size_t tail = start_of_character(text, length - kept);
    memcpy(text + head_end, ELLIPSIS, sizeof ELLIPSIS);
    memmove(text + head_end + strlen(ELLIPSIS), text + tail, length - tail + 1);
}

bool fv_fail(fv_error *error, fv_status status, const char *format, ...) {
    if (!error) {
        return false;
    }
    // The arguments may point into the error, so the text is built elsewhere.
    char message[sizeof error->message + FV_MAX_PATH] = "";
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof message) {
        message[start_of_character(message, sizeof message - 2)] = '\0';
    }
    shorten(message, sizeof error->message);

    // Names from a file must not break the line or steer a terminal.
    for (char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f) {
            *c = '?';
        }
    }
    error->status = status;
    memcpy(error->message, message, sizeof error->message);
    return false;
}

bool fv_fail_memory(fv_error *error) {
    return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
}
