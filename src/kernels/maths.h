// The shared per-particle maths as C, at the build's lane count.
#ifndef FV_KERNELS_MATHS_H
#define FV_KERNELS_MATHS_H

#include "base/simd/lanes.h"
#include "effect/spline.h"

// The two things that C and GLSL spell differently.
#define FV_STRUCT(name)                                                                            \
    typedef struct name name; /* NOLINT(bugprone-macro-parentheses): it is a declarator */         \
    struct name
#define FV_UINT(value) ((uint)(value))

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

#endif
