// Starts loading memory that will soon be read. It changes no result.
#ifndef FV_BASE_SIMD_PREFETCH_H
#define FV_BASE_SIMD_PREFETCH_H

#if defined(__GNUC__)
#define FV_PREFETCH(address) __builtin_prefetch(address)
#else
#define FV_PREFETCH(address) ((void)(address))
#endif

#endif
