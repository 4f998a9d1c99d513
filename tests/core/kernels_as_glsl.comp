#version 310 es
// The shared kernels must stay in the subset that GLSL also accepts. This gives them GLSL's
// primitives, so that a compiler can check it.
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Tables {
    float table_entries[];
};

#include "shading/glsl/primitives.glsl"

struct vtable {
    int first;
    int size;
};

float v_lookup(vtable table, int row, uint index) {
    return table_entries[table.first + row * table.size + int(index)];
}

struct vrun {
    float at[8];
};

vrun v_lookup_run(vtable table, uint index) {
    vrun run;
    for (int n = 0; n < 8; n++) {
        run.at[n] = table_entries[table.first + int(index) + n];
    }
    return run;
}

#include "kernels/shared/real.h"
#include "kernels/shared/units.h"
#include "kernels/shared/random.h"
#include "kernels/shared/spline.h"
#include "kernels/shared/vector.h"
#include "kernels/shared/flipbook.h"
#include "kernels/shared/forces.h"
#include "kernels/shared/life.h"
#include "kernels/shared/quad.h"
#include "kernels/shared/ribbon.h"
#include "kernels/shared/rotation.h"
#include "kernels/shared/shapes.h"

#include "kernels/shared/fields.h"
#include "kernels/shared/noise.h"

#include "kernels/shared/collision.h"
#include "kernels/shared/rebound.h"

void main() {
}
