#include "print.h"

#include <float.h>
#include <math.h>

static void write_number(FILE *stream, const char *before, double number, int digits) {
    if (isfinite(number)) {
        fprintf(stream, "%s%.*g", before, digits, number == 0 ? 0 : number); // Never "-0".
    } else {
        fprintf(stream, "%snull", before);
    }
}

void write_vector(FILE *stream, const char *before, fv_vec3 vector) {
    fputs(before, stream);
    write_number(stream, "[", vector.x, DBL_DIG);
    write_number(stream, ", ", vector.y, DBL_DIG);
    write_number(stream, ", ", vector.z, DBL_DIG);
    fputs("]", stream);
}

void print_float(const char *before, float number) {
    write_number(stdout, before, number, FLT_DECIMAL_DIG);
}

void print_vector(const char *before, fv_vec3 vector) {
    write_vector(stdout, before, vector);
}

void print_floats(const char *before, const float *numbers, int count) {
    fputs(before, stdout);
    for (int i = 0; i < count; i++) {
        print_float(i == 0 ? "[" : ", ", numbers[i]);
    }
    fputs("]", stdout);
}
