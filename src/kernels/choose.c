// Chooses kernels for the CPU at run time.
#include "kernels/kernels.h"

extern const fv_kernels fv_kernels_scalar;

#if defined(FV_HAS_X86_KERNELS)
#include <cpuid.h>

extern const fv_kernels fv_kernels_sse2;
extern const fv_kernels fv_kernels_avx2;
extern const fv_kernels fv_kernels_avx512;

// The CPU must have the instructions, and the operating system must save their registers.
static fv_simd widest_x86(void) {
    enum {
        SAVES_AVX = 0x06,
        SAVES_AVX512 = 0xe6
    };
    const unsigned avx = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ;
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & avx) != avx ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2)) {
        return FV_SIMD_SSE2;
    }
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & SAVES_AVX512) == SAVES_AVX512 && (b & avx512) == avx512) {
        return FV_SIMD_AVX512;
    }
    return (saved & SAVES_AVX) == SAVES_AVX ? FV_SIMD_AVX2 : FV_SIMD_SSE2;
}

static const fv_kernels *vector_kernels(fv_simd simd) {
    static const fv_kernels *const all[] = {&fv_kernels_sse2, &fv_kernels_avx2, &fv_kernels_avx512};
    fv_simd widest = widest_x86();
    simd = simd == FV_SIMD_BEST ? widest : simd;
    return simd >= FV_SIMD_SSE2 && simd <= widest ? all[simd - FV_SIMD_SSE2] : NULL;
}

#elif defined(FV_HAS_NEON_KERNELS)

extern const fv_kernels fv_kernels_neon;

static const fv_kernels *vector_kernels(fv_simd simd) {
    return simd == FV_SIMD_BEST || simd == FV_SIMD_NEON ? &fv_kernels_neon : NULL;
}

#elif !defined(FV_HAS_WASM_KERNELS)

static const fv_kernels *vector_kernels(fv_simd simd) {
    return simd == FV_SIMD_BEST ? &fv_kernels_scalar : NULL;
}

#endif

#if defined(FV_HAS_WASM_KERNELS)

extern const fv_kernels fv_kernels_wasm;

// A module with SIMD loads only where that runs, so scalar kernels would only add to its size.
const fv_kernels *fv_kernels_for(fv_simd simd) {
    return simd == FV_SIMD_BEST || simd == FV_SIMD_WASM ? &fv_kernels_wasm : NULL;
}

#else

const fv_kernels *fv_kernels_for(fv_simd simd) {
    return simd == FV_SIMD_SCALAR ? &fv_kernels_scalar : vector_kernels(simd);
}

#endif

bool fv_simd_is_available(fv_simd simd) {
    return fv_kernels_for(simd) != NULL;
}

const char *fv_simd_name(fv_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return (unsigned)simd < FV_SIMD_COUNT ? names[simd] : NULL;
}
