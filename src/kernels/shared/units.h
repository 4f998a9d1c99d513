// Constants that code outside the kernels needs too.
#ifndef FV_KERNELS_SHARED_UNITS_H
#define FV_KERNELS_SHARED_UNITS_H

// A lifetime is a float, and so is the age that it is compared with. Without this allowance for
// their rounding, a particle of 0.1 s could outlast six steps of 1/60.
#define FV_LIFETIME_SHARE (1.0f - 1.0f / 2097152.0f)

// A tick of birth is split here, so that floats can take ages from it exactly.
#define FV_BIRTH_LOW_BITS 24

// A little over 1/60 s, so that a frame time that was rounded up still takes one substep.
#define FV_LONGEST_SUBSTEP 0.017

// The most that a step takes. Substeps of over a second follow no force, so the longest steps spend
// less on them.
#define FV_MOST_SUBSTEPS(seconds)                                                                  \
    ((seconds) <= 256.0 ? 256.0 : (seconds) < 8192.0 ? 65536.0 / (seconds) : 8.0)

// 2^32 over the golden ratio. Each multiple of it falls in one of the widest gaps that are left.
#define FV_GOLDEN_STRIDE 0x9e3779b9U

// Another such stride, whose multiples keep out of step with those.
#define FV_DITHER_STRIDE 0xc13fa9a9U

#endif
