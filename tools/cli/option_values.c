#include "option_values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool parse_real(const char *text, double min, double max, double *value, fv_error *error) {
    char *end = NULL;
    *value = strtod(text, &end);
    if (end == text || *end != '\0' || isnan(*value)) {
        return fv_fail(error, FV_ERROR_INVALID, "\"%s\" is not a number%s", text,
                       *end == ',' ? "; use a decimal point" : "");
    }
    return (*value >= min && *value <= max) ||
           fv_fail(error, FV_ERROR_INVALID, "must be from %.9g to %.9g, not %s", min, max, text);
}

bool parse_count(const char *text, int max, int *count, fv_error *error) {
    double value = 0;
    if (!parse_real(text, 1, max, &value, error)) {
        return false;
    }
    *count = (int)value;
    return *count == value || fv_fail(error, FV_ERROR_INVALID, "%s is not a whole number", text);
}

bool parse_sides(const char *text, const char *example, int max, int *across, int *down,
                 fv_error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < 1 || height < 1 || width > max || height > max) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "must be like %s, with sides from 1 to %d, not \"%s\"", example, max, text);
    }
    *across = (int)width;
    *down = (int)height;
    return true;
}

bool parse_background(const char *text, fv_rgba *color, fv_error *error) {
    const char *hex = text;
    char with_hash[16] = "#"; // A shell takes an unquoted # for a comment, so it is optional.
    if (strcasecmp(text, "transparent") == 0) {
        hex = "#0000";
    } else if (strcasecmp(text, "black") == 0) {
        hex = "#000";
    } else if (strcasecmp(text, "white") == 0) {
        hex = "#fff";
    } else if (text[0] != '#') {
        hex = strncat(with_hash, text, sizeof with_hash - 2);
    }
    return fv_rgba_from_hex(hex, color) ||
           fv_fail(error, FV_ERROR_INVALID,
                   "must be like '#102030', or black, white or transparent, not \"%s\"", text);
}

bool parse_simd(const char *text, fv_simd *simd, fv_error *error) {
    for (*simd = FV_SIMD_BEST; *simd < FV_SIMD_COUNT; (*simd)++) {
        if (strcasecmp(text, fv_simd_name(*simd)) == 0) {
            return true;
        }
    }
    return fv_fail(error, FV_ERROR_INVALID,
                   "must be scalar, sse2, avx2, avx512 or neon, not \"%s\"", text);
}

// Up to three numbers, with commas between them. Returns how many, or 0 on failure.
static int parse_list(const char *text, double min, double max, double numbers[3],
                      fv_error *error) {
    for (int count = 0; count < 3; count++) {
        char item[64];
        int length = (int)strcspn(text, ",");
        snprintf(item, sizeof item, "%.*s", length, text);
        if (!parse_real(item, min, max, &numbers[count], error)) {
            return 0;
        }
        if (text[length] == '\0') {
            return count + 1;
        }
        text += length + 1;
    }
    return fv_fail(error, FV_ERROR_INVALID, "takes at most three numbers; use a decimal point");
}

bool parse_vector(const char *text, fv_vec3 *vector, fv_error *error) {
    double numbers[3] = {0};
    int count = parse_list(text, -FV_MAX_COORDINATE, FV_MAX_COORDINATE, numbers, error);
    *vector = (fv_vec3){numbers[0], numbers[1], numbers[2]};
    return count == 3 ||
           (count > 0 && fv_fail(error, FV_ERROR_INVALID, "must be like 1,0,-2, not \"%s\"", text));
}

// Two numbers are refused, since 0,5 is how some people write a half.
bool parse_box_size(const char *text, fv_vec3 *size, fv_error *error) {
    double sides[3] = {0};
    if (strchr(text, ',') && strchr(text, ',') == strrchr(text, ',')) {
        return fv_fail(error, FV_ERROR_INVALID, "must be like 0.5 or 0.5,0.2,1, not \"%s\"", text);
    }
    int count = parse_list(text, 1e-9, FV_MAX_NUMBER, sides, error);
    *size = count == 3 ? (fv_vec3){sides[0], sides[1], sides[2]}
                       : (fv_vec3){sides[0], sides[0], sides[0]};
    return count > 0;
}
