#include "print.h"

#include <favilla/json.h>

#include <float.h>
#include <math.h>
#include <stdio.h>

char *quote(const char *name, fv_error *error) {
    return fv_json_write(&(fv_tree){.type = FV_TREE_STRING, .string = name}, NULL, error);
}

static void print_number(const char *before, double number, int digits) {
    if (isfinite(number)) {
        printf("%s%.*g", before, digits, number == 0 ? 0 : number); // Never "-0".
    } else {
        printf("%snull", before);
    }
}

void print_float(const char *before, float number) {
    print_number(before, number, FLT_DECIMAL_DIG);
}

void print_vector(const char *before, fv_vec3 vector) {
    fputs(before, stdout);
    print_number("[", vector.x, DBL_DIG);
    print_number(", ", vector.y, DBL_DIG);
    print_number(", ", vector.z, DBL_DIG);
    fputs("]", stdout);
}

void print_floats(const char *before, const float *numbers, int count) {
    fputs(before, stdout);
    for (int i = 0; i < count; i++) {
        print_float(i == 0 ? "[" : ", ", numbers[i]);
    }
    fputs("]", stdout);
}
