// The values of options, from their text. A message does not name the option.
#ifndef FAVILLA_CLI_OPTION_VALUES_H
#define FAVILLA_CLI_OPTION_VALUES_H

#include <favilla/favilla.h>

bool parse_real(const char *text, double min, double max, double *value, fv_error *error);

/// A whole number from 1 to `max`.
bool parse_count(const char *text, int max, int *count, fv_error *error);

/// Two counts, as in "800x600". A message shows `example`.
bool parse_sides(const char *text, const char *example, int max, int *across, int *down,
                 fv_error *error);

/// Hex digits with or without a #, or "black", "white" or "transparent".
bool parse_background(const char *text, fv_rgba *color, fv_error *error);

bool parse_simd(const char *text, fv_simd *simd, fv_error *error);

/// As in "1,0,-2".
bool parse_vector(const char *text, fv_vec3 *vector, fv_error *error);

/// Three sides, or one for a cube.
bool parse_box_size(const char *text, fv_vec3 *size, fv_error *error);

#endif
