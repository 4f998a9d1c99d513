// Simulation on the GPU, for any graphics API that has compute shaders. With OpenGL, the calls of
// <favilla/gl.h> do all of this for you. docs/gpu.md describes both.
//
// The world still plans every birth. What is left for the GPU comes out as lists of dispatches.
// Nothing is read back, so the world knows only how many of those particles there are at most, and
// roughly where. Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_COMPUTE_H
#define FAVILLA_COMPUTE_H

#include <favilla/inspect.h>
#include <favilla/shading.h>

FV_BEGIN_DECLS

// Where emitters run.

typedef struct fv_gpu_def {
    /// Bytes that one storage buffer can hold, or 0 if the device has no compute shaders. 128 MiB,
    /// which Vulkan, OpenGL 4.5 and OpenGL ES 3.1 all promise.
    size_t max_buffer_size;
    /// An `auto` emitter goes to the GPU if it may have this many particles at once. With 0, all do
    /// that can. 20,000.
    int least_particles;
} fv_gpu_def;

FV_API fv_gpu_def fv_default_gpu_def(void);

/// Lets emitters run on the GPU from now on. Those that have particles already stay on the CPU.
/// `def` may be NULL. Calling it again starts afresh, as after a lost device, and the particles
/// that were on the GPU are gone.
FV_API bool fv_world_use_gpu(fv_world *world, const fv_gpu_def *def);

typedef enum fv_cpu_reason {
    FV_CPU_REASON_NONE, ///< It runs on the GPU.
    FV_CPU_REASON_NO_GPU,
    FV_CPU_REASON_NO_COMPUTE,
    FV_CPU_REASON_ASKED,
    FV_CPU_REASON_SMALL,
    FV_CPU_REASON_RIBBON,
    FV_CPU_REASON_LIGHTS,
    FV_CPU_REASON_EVENTS,
    FV_CPU_REASON_DECALS,
    FV_CPU_REASON_WRITTEN,
    FV_CPU_REASON_HOST,
    FV_CPU_REASON_MESHES,
    FV_CPU_REASON_CAP,
    FV_CPU_REASON_CHILD,
    FV_CPU_REASON_BEGUN,
    FV_CPU_REASON_SNAPSHOTS,
    FV_CPU_REASON_UNBOUNDED,
    FV_CPU_REASON_NO_EMITTER, ///< The id is stale, or the name is unknown.
    FV_CPU_REASON_COUNT,
} fv_cpu_reason;

/// Why one of an instance's emitters runs on the CPU.
FV_API fv_cpu_reason fv_instance_cpu_reason(const fv_world *world, fv_instance instance,
                                            const char *emitter);

/// The same for the emitter with this index, if the effect were played as it is in a world with no
/// meshes. `def` may be NULL.
FV_API fv_cpu_reason fv_effect_cpu_reason(const fv_effect *effect, int emitter,
                                          const fv_gpu_def *def);

/// The reason in words, such as "it is a ribbon". NULL for a value that is not one.
FV_API const char *fv_cpu_reason_text(fv_cpu_reason reason);

/// Names the camera that drew the depth buffer which later steps collide with. NULL is none.
FV_API bool fv_world_set_depth_camera(fv_world *world, const fv_camera *camera);

typedef struct fv_gpu_stats {
    int emitters;      ///< Of all instances, that run on the GPU.
    int most_alive;    ///< No more particles than this are there.
    size_t state_size; ///< Bytes that they may take in each of the two state buffers.
} fv_gpu_stats;

FV_API fv_gpu_stats fv_world_get_gpu_stats(const fv_world *world);

// Programs.

typedef enum fv_kernel {
    FV_KERNEL_STEP, ///< These three are an emitter's own. All emitters share the rest.
    FV_KERNEL_DRAW,
    /// A step that also takes births at given places, or a change of space or of start colour.
    FV_KERNEL_FULL_STEP,
    FV_KERNEL_BEGIN,
    FV_KERNEL_LIST,
    FV_KERNEL_MERGE,
    FV_KERNEL_TALLY,
    FV_KERNEL_KEYS,
    FV_KERNEL_COUNT,
} fv_kernel;

/// It lasts as long as the list or the effect that it came from.
typedef struct fv_compute_program {
    uint64_t key; ///< Programs with one key have the same source. Cache them by it.
    fv_kernel kernel;
    const struct fv_compiled_emitter *emitter;
    unsigned streams; ///< That a draw kernel writes.
} fv_compute_program;

/// The program that a material's emitter would use, to compile it ahead. Only the first three
/// kernels need a material.
FV_API fv_compute_program fv_compute_program_for(fv_kernel kernel, const fv_material *material);

/// Writes the source as snprintf does, and returns its length; or 0 for an unknown dialect. The
/// OpenGL dialects come out as GLSL 4.30 and GLSL ES 3.10.
FV_API size_t fv_compute_source(const fv_compute_program *program, fv_glsl_dialect dialect,
                                char *text, size_t capacity);

/// Storage buffers, but for the last.
typedef enum fv_compute_binding {
    FV_COMPUTE_WORDS,   ///< The list's `words`.
    FV_COMPUTE_STATE,   ///< The particles as they are.
    FV_COMPUTE_NEXT,    ///< As they will be. For a list that draws, its scratch buffer again.
    FV_COMPUTE_SCRATCH, ///< Lists that draw need one of their own, which holds their streams.
    FV_COMPUTE_DEPTH,   ///< The host's depth texture. Bind any texture if there is none.
} fv_compute_binding;

// Lists.

typedef struct fv_dispatch {
    fv_compute_program program;
    int32_t pass;       ///< The uniform at location 0, or for Vulkan the push constant.
    uint32_t groups[2]; ///< Along x and y, and at most 65,535 of each.
    bool waits;         ///< It needs a barrier after the storage writes of those before it.
    bool ends_round;    ///< Afterwards the state buffer and the next change places.
} fv_dispatch;

/// Work for the GPU. It stays valid until it is filled again, so another thread can submit it.
typedef struct fv_compute_list {
    const uint32_t *words; ///< To upload.
    size_t words_size;     ///< All sizes are in bytes.
    const fv_dispatch *dispatches;
    int dispatch_count;

    /// The next buffer must be at least this large in each round. What it held does not matter.
    size_t state_size;
    /// The scratch buffer must be at least this large. It must keep what it holds from one of a
    /// world's lists to the next, unless this has grown or there is `terrain`.
    size_t scratch_size;
    const uint32_t *terrain; ///< To copy to the start of the scratch buffer first, or NULL.
    size_t terrain_size;
    fv_error error; ///< Why the latest failed call on this list failed.
} fv_compute_list;

/// `allocator` may be NULL. Returns NULL if there is no memory.
FV_API fv_compute_list *fv_compute_list_create(const fv_allocator *allocator);

/// NULL is ignored.
FV_API void fv_compute_list_destroy(fv_compute_list *list);

/// Fills the list with all that steps, emits and edits have left for the GPU since the last call.
/// Run each such list once, in order, and before the draw lists that follow it. If memory runs
/// out, the list is empty and the GPU's particles are cleared.
FV_API bool fv_world_take_compute(fv_world *world, fv_compute_list *list);

// Reading particles back, for tools and tests.

/// Fills a list that draws. It writes to its scratch buffer how many particles are on the GPU, and
/// unless `only_counts` all about each of them.
FV_API bool fv_world_inspect_gpu(const fv_world *world, bool only_counts, fv_compute_list *list);

/// What only the GPU knows. The totals are of births that its own particles have asked for, and
/// wrap at 2^32.
typedef struct fv_gpu_counts {
    int alive;
    uint32_t born;
    uint32_t dropped;
    uint32_t missed;
} fv_gpu_counts;

/// As fv_world_visit_particles, from a copy of that buffer. The world must not have changed since.
/// `visitor` may be NULL, and must be if the list only counts.
FV_API fv_gpu_counts fv_world_visit_gpu_particles(const fv_world *world,
                                                  const fv_compute_list *list, const void *scratch,
                                                  fv_particle_visitor *visitor, void *user);

FV_END_DECLS

#endif
