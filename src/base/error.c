#include "base/error.h"

#include <math.h>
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

// A small bound is mostly part of what a number means, as 1 is for a chance.
static bool is_stated_limit(double bound) {
    static const double small_limits[] = {FV_MAX_OCTAVES, FV_MAX_WRITTEN, FV_MAX_PRIORITY};
    bool is_stated = fabs(bound) >= FV_MAX_TIME_SCALE;
    for (size_t i = 0; i < sizeof small_limits / sizeof *small_limits; i++) {
        is_stated |= fabs(bound) == small_limits[i];
    }
    return is_stated;
}

fv_status fv_range_status(double number, double min, double max) {
    bool is_past = (number < min && is_stated_limit(min)) || (number > max && is_stated_limit(max));
    return is_past ? FV_ERROR_LIMIT : FV_ERROR_INVALID;
}
