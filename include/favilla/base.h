// What every other header builds on: errors, memory and limits.
// <favilla/favilla.h> gives the units and rules that they all share.
#ifndef FAVILLA_BASE_H
#define FAVILLA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FV_BEGIN_DECLS extern "C" {
#define FV_END_DECLS }
#else
#define FV_BEGIN_DECLS
#define FV_END_DECLS
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define FV_API
#define FV_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define FV_API __attribute__((visibility("default")))
#define FV_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define FV_API
#define FV_PRINTF(text, first)
#endif

#define FV_VERSION "0.1.0"

/// The number that effect and palette files give as "favilla".
#define FV_FORMAT_VERSION 1

// Limits. Input past one of them is refused with FV_ERROR_LIMIT, but a number that large in a
// transform, a mesh or a ray counts as invalid, as NaN does.
#define FV_MAX_EMITTERS 256        ///< In an effect.
#define FV_MAX_PALETTES 64         ///< In an effect.
#define FV_MAX_PARAMETERS 64       ///< In an effect.
#define FV_MAX_DECAL_KINDS 256     ///< In an effect.
#define FV_MAX_FORCES 32           ///< In an emitter.
#define FV_MAX_OCTAVES 8           ///< Of turbulence.
#define FV_MAX_VECTORS 65536       ///< In a vector field or a list of points.
#define FV_MAX_COLLIDERS 16        ///< Of each shape, in an emitter.
#define FV_MAX_SUB_EMITTERS 16     ///< In an emitter.
#define FV_MAX_FELT 64             ///< Forces of fields on one emitter, and likewise colliders.
#define FV_MAX_CHANNELS 1024       ///< Of custom data, in an emitter.
#define FV_MAX_WRITTEN 12          ///< Numbers in an emitter's `per_particle` channels.
#define FV_MAX_TEXTURES 8          ///< Further ones, for a shader.
#define FV_MAX_UNIFORMS 64         ///< For a shader.
#define FV_MAX_LAYER 1000000       ///< How far from 0 a sort layer can be.
#define FV_MAX_PRIORITY 16         ///< How far from 0 a priority can be.
#define FV_MAX_BURSTS 4096         ///< In one cycle of an emitter, repeats included.
#define FV_MAX_KEYS 4096           ///< In a curve, gradient or palette.
#define FV_MAX_NAME 255            ///< Bytes in a name.
#define FV_MAX_PATH 4095           ///< Bytes in a file path.
#define FV_MAX_SECONDS 1e7         ///< In a lifetime, duration, delay, prewarm or step.
#define FV_MAX_NUMBER 1e9          ///< The size of any other number in an effect.
#define FV_MAX_TIME_SCALE 1000     ///< Of an instance.
#define FV_MAX_COORDINATE 1e15     ///< The size of any number in a transform.
#define FV_MAX_PARTICLES (1 << 28) ///< The highest that a world's own limit can be set.

FV_BEGIN_DECLS

typedef enum fv_status {
    FV_OK,
    FV_ERROR_INVALID,   ///< A wrong argument, field or value.
    FV_ERROR_LIMIT,     ///< Past one of the stated limits.
    FV_ERROR_NOT_FOUND, ///< A stale id, or a name or path that matches nothing.
    FV_ERROR_MEMORY,    ///< The allocator returned NULL.
    FV_ERROR_FILE,      ///< A file could not be read or written.
    FV_ERROR_GRAPHICS,  ///< The graphics driver refused something.
} fv_status;

/// Why a call failed. Calls write it only on failure, and accept NULL in its place.
typedef struct fv_error {
    fv_status status;
    char message[1024]; ///< One line: the file, the place in it and the cause.
} fv_error;

/// Fills in `error` unless it is NULL, and returns false. For hooks that report a failure.
/// The arguments may include the error's own message. Control characters become '?'.
FV_API bool fv_fail(fv_error *error, fv_status status, const char *format, ...) FV_PRINTF(3, 4);

/// Where memory comes from. All zeroes means malloc and free. An object keeps a copy, so
/// `user` must outlive everything that was made with it.
typedef struct fv_allocator {
    /// Returns `size` bytes, aligned as malloc's are, or NULL.
    void *(*allocate)(void *user, size_t size);
    /// Takes back what `allocate` returned, with the same size. Never given NULL.
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} fv_allocator;

/// Calls the allocator, or malloc if it is NULL or all zeroes.
FV_API void *fv_allocate(const fv_allocator *allocator, size_t size);

/// Gives back memory from fv_allocate. NULL memory is ignored.
FV_API void fv_release(const fv_allocator *allocator, void *memory, size_t size);

FV_END_DECLS

#endif
