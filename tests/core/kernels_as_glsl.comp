#version 310 es
// The shared kernels must stay in the subset that GLSL also accepts. This gives them GLSL's
// primitives, so that a compiler can check it.
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Tables {
    float table_entries[];
};

#define FV_KERNEL
#define FV_STRUCT(name) struct name
#define FV_UINT(value) uint(value)
#define FV_SPLINE_STARTS 0
#define FV_SPLINE_SCALES 1
#define FV_SPLINE_TERMS 2

#define vfloat float
#define vuint uint
#define vmask bool
#define v_splat float
#define v_splat_uint uint
#define v_from_bits uintBitsToFloat
#define v_from_int(v) float(int(v))
#define v_round roundEven
#define v_round_to_int(v) uint(int(roundEven(v)))
#define v_less(a, b) ((a) < (b))
#define v_select(mask, a, b) ((mask) ? (a) : (b))
#define v_select_uint v_select
#define v_min min
#define v_max max
#define v_sqrt sqrt

struct vtable {
    int first;
    int size;
};

float v_lookup(vtable table, int row, uint index) {
    return table_entries[table.first + row * table.size + int(index)];
}

#include "kernels/shared/real.h"
#include "kernels/shared/random.h"
#include "kernels/shared/spline.h"
#include "kernels/shared/vector.h"
#include "kernels/shared/flipbook.h"
#include "kernels/shared/forces.h"
#include "kernels/shared/quad.h"
#include "kernels/shared/rotation.h"
#include "kernels/shared/shapes.h"

#include "kernels/shared/fields.h"
#include "kernels/shared/noise.h"

#include "kernels/shared/collision.h"

void main() {
}
