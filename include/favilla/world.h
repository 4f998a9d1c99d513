// A world holds nodes, playing effects and decals, and moves them through time.
//
// One thread at a time may change a world; calls that take it as const may run together. The
// same calls in the same order give the same bits on every CPU, with any number of workers.
//
// A call that changes a world returns false, or a null id, if it fails. It then has changed
// nothing, and fv_world_error says why.
#ifndef FAVILLA_WORLD_H
#define FAVILLA_WORLD_H

#include <favilla/math.h>
#include <favilla/tasks.h>

FV_BEGIN_DECLS

typedef struct fv_world fv_world;

/// A playing effect. All zeroes is null. An id that has outlived its instance is harmless.
typedef struct fv_instance {
    uint32_t index;
    uint32_t generation;
} fv_instance;

/// A decal, from its request to its removal. All zeroes is null, and a stale id is harmless.
typedef struct fv_decal {
    uint32_t index;
    uint32_t generation;
} fv_decal;

/// Something that takes decals and stops rays. All zeroes is null, and a stale id is harmless.
typedef struct fv_receiver {
    uint32_t index;
    uint32_t generation;
} fv_receiver;

/// The instruction sets that the kernels are built for. All give the same bits.
typedef enum fv_simd {
    FV_SIMD_BEST, ///< The widest that this CPU runs.
    FV_SIMD_SCALAR,
    FV_SIMD_SSE2,
    FV_SIMD_AVX2,
    FV_SIMD_AVX512,
    FV_SIMD_NEON,
    FV_SIMD_WASM, ///< A WebAssembly build with SIMD has no other, not even the scalar one.
    FV_SIMD_COUNT,
} fv_simd;

/// Whether this build has those kernels and this CPU can run them.
FV_API bool fv_simd_is_available(fv_simd simd);

/// "best", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; NULL for any other value.
FV_API const char *fv_simd_name(fv_simd simd);

/// Past a limit, the oldest decals are evicted: they fade out, and an event says so. Those that are
/// fading may add as much again, after which the earliest of them go at once. Start from those in
/// fv_default_world_def, or from fv_world_get_decal_limits.
typedef struct fv_decal_limits {
    int max_decals; ///< 8,192.
    /// In all decals. A decal with more is cancelled, as is one with over a quarter of this that
    /// would evict more than four others, and more than half of them. 250,000.
    int max_vertices;
    /// How many of about one size may lie on one spot of a batch. 0 means any number. 16.
    int max_overlap;
    double fade_time; ///< Seconds that eviction takes, and the end of a decal's `lifetime`. 1.
    /// A step takes no more from the queue once it has visited this many triangles, or done as
    /// much to prepare geometry. 10,000.
    int work_per_step;
} fv_decal_limits;

typedef struct fv_world_def {
    fv_allocator allocator;
    fv_tasks tasks; ///< Workers for steps, emits, draw lists and the queue of decals. None.
    /// The ray caster may be called from several workers at once. If not, emitters that use it are
    /// stepped by the calling thread alone. False.
    bool casts_on_workers;
    fv_decal_limits decals;
    fv_simd simd;
    int max_particles; ///< Births past this many alive are dropped and counted. 4,194,304.
    uint32_t seed;     ///< The first seed that fv_play hands out. 0.
    uint32_t cookie;   ///< Shows that the struct came from fv_default_world_def.
} fv_world_def;

FV_API fv_world_def fv_default_world_def(void);

/// `def` may be NULL for the defaults. Returns NULL on failure.
FV_API fv_world *fv_world_create(const fv_world_def *def, fv_error *error);

/// Frees the world with all that is in it, after cancelling the decals that are waiting and calling
/// their callbacks. NULL is ignored.
FV_API void fv_world_destroy(fv_world *world);

/// Why the latest failed call on this world failed.
FV_API const fv_error *fv_world_error(const fv_world *world);

/// Advances by `dt` seconds, from 0 to FV_MAX_SECONDS. Each birth happens at its own moment in
/// the step, so the frame rate does not change the picture.
///
/// This call also returns false when it did advance but left something undone: births or
/// decals that found no memory, or an edit that an instance could not take up and will try again.
FV_API bool fv_world_step(fv_world *world, double dt);

typedef enum fv_event_type {
    /// The instance has stopped emitting and its last particle has died. Sent once, and
    /// again only after another fv_instance_play or fv_instance_emit.
    FV_EVENT_FINISHED,
    /// A decal has left the queue, in this step or since the last. Each sends one of the two.
    FV_EVENT_DECAL_COMPLETED,
    FV_EVENT_DECAL_CANCELLED,
    /// A limit has made a decal start to fade out, in this step or since the last.
    FV_EVENT_DECAL_EVICTED,
    /// Of a particle whose emitter asks for them in `events`, in this step or in an emit since the
    /// last. These come first, in order of time, then of instance, emitter and id.
    FV_EVENT_BIRTH,
    FV_EVENT_DEATH,
    FV_EVENT_COLLISION,
} fv_event_type;

typedef struct fv_event {
    fv_event_type type;
    double time;          ///< The world's: a particle's own moment, or else the end of the step.
    fv_instance instance; ///< Already stale, unless it was played with `keep`.
    void *user_data;      ///< The instance's or the decal's.
    fv_decal decal;

    // Of a particle, in the root's frame.
    int emitter; ///< Its index in the effect.
    uint32_t particle;
    fv_vec3 position;     ///< In a collision, on the surface.
    fv_vec3 velocity;     ///< In a collision, as it arrived.
    fv_vec3 normal;       ///< Of the surface.
    fv_receiver receiver; ///< If that is what it hit.
    void *surface_data;   ///< That receiver's `user_data`, or that of the host's sweep.
} fv_event;

typedef struct fv_events {
    const fv_event *items;
    int count;
} fv_events;

/// What happened in the latest step. The list lasts until the next step.
FV_API fv_events fv_world_events(const fv_world *world);

typedef struct fv_world_stats {
    double time; ///< Seconds stepped.
    int instances;
    int alive;             ///< Particles.
    uint64_t born;         ///< All births so far, with those that died within their step.
    uint64_t dropped;      ///< Births that an emitter's or the world's limit prevented.
    uint64_t missed;       ///< Events, sub emitters' firings and decals past the limits of a step.
    size_t particle_bytes; ///< Held for particle state, with what waits to be used again.
    fv_simd simd;          ///< The kernels in use.
} fv_world_stats;

FV_API fv_world_stats fv_world_get_stats(const fv_world *world);

/// A box in the root's frame around everything that would be drawn.
FV_API fv_bounds fv_world_bounds(const fv_world *world);

FV_END_DECLS

#endif
