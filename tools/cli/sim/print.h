// The parts of the line that `favilla sim` prints. Each prints `before`, and then its value.
#ifndef FAVILLA_CLI_SIM_PRINT_H
#define FAVILLA_CLI_SIM_PRINT_H

#include "scene.h"

#include <favilla/gl.h>

#include <stdio.h>

void print_float(const char *before, float number);
void print_floats(const char *before, const float *numbers, int count);
void print_vector(const char *before, fv_vec3 vector);
void write_vector(FILE *stream, const char *before, fv_vec3 vector);

// Whole members, each with a comma in front.

/// `gpu` is NULL unless it simulates the scene.
bool print_particles(const scene *stage, fv_gl_renderer *gpu, fv_error *error);
bool print_decals(const scene *stage, fv_error *error);

#endif
