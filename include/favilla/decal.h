// Decals in a world: launching them onto receivers, at once or through a queue, and removing them.
// <favilla/decal_list.h> draws them.
//
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_DECAL_H
#define FAVILLA_DECAL_H

#include <favilla/effect.h>
#include <favilla/projection.h>
#include <favilla/receiver.h>

FV_BEGIN_DECLS

#define FV_MAX_PERMANENT_VERTICES (1 << 22) ///< In a world.

// Materials.

/// What decals look like. All zeroes is the plain material: white, and with no end to its life.
typedef struct fv_decal_material {
    uint32_t index;
    uint32_t generation;
} fv_decal_material;

/// Start from all zeroes. Give a kind of decal, a material of your own, or both.
typedef struct fv_decal_material_def {
    /// The material holds a reference. Edits reach live decals at the next step, and one that
    /// removes the kind removes them.
    fv_effect *effect;
    const char *kind; ///< One of the effect's `decals`. NULL will do if it has only one.
    uint32_t seed;    ///< For the kind's random values.

    const char *name; ///< Your own material's. It is copied, and comes back in batches.
    void *user_data;  ///< Comes back in batches.
} fv_decal_material_def;

/// Null on failure.
FV_API fv_decal_material fv_decal_material_create(fv_world *world,
                                                  const fv_decal_material_def *def);

/// Frees its decals, and cancels those that are waiting.
FV_API bool fv_decal_material_destroy(fv_world *world, fv_decal_material material);

/// False for the plain material, which is also what a failed fv_decal_material_create returns.
FV_API bool fv_decal_material_is_valid(const fv_world *world, fv_decal_material material);

// A material's own parameters and palettes, as an instance has. They reach its live decals at
// once, but for size, turn and lifetime.

FV_API bool fv_decal_material_set_parameter(fv_world *world, fv_decal_material material,
                                            const char *name, double value);

/// The material holds a reference. NULL goes back to the effect's own.
FV_API bool fv_decal_material_set_palette(fv_world *world, fv_decal_material material,
                                          const char *slot, fv_palette *palette);

// Launching.

typedef enum fv_decal_state {
    FV_DECAL_GONE, ///< The id is null or stale.
    FV_DECAL_NOT_LAUNCHED,
    FV_DECAL_LAUNCHING, ///< Waiting in the queue.
    FV_DECAL_COMPLETED, ///< Also if it marked nothing.
    FV_DECAL_CANCELLED, ///< It marked nothing.
} fv_decal_state;

/// Called once for each launch, when the state has become FV_DECAL_COMPLETED or
/// FV_DECAL_CANCELLED: by the launch itself if that is immediate, and otherwise at the end of a
/// step or by fv_world_destroy. It may do anything to the world but step or destroy it.
typedef void fv_decal_callback(fv_world *world, fv_decal decal, fv_decal_state state,
                               void *user_data);

typedef struct fv_decal_def {
    /// Its size starts as all zeroes, which stands for the size of the material's kind. A kind
    /// also turns the box by its `rotation`.
    fv_projection projection;
    fv_decal_material material;

    /// The only receivers to mark, or NULL for all. The list is copied, and stale ids are skipped.
    const fv_receiver *receivers;
    int receiver_count;
    uint32_t mask; ///< Marks only receivers whose mask shares a bit with it. Every bit.

    int group; ///< Groups have separate batches, and can be removed as one. 0.
    /// In place of its kind's, unless it is 0. Where the kind has none, it fades out at the end.
    /// INFINITY makes it stay, as it is at the start of its life.
    double lifetime;

    /// For posters and other dressing: the world's limits neither count nor evict it. One that
    /// would take such decals past FV_MAX_PERMANENT_VERTICES is cancelled.
    bool permanent;
    /// Keeps the id valid until fv_decal_destroy. Otherwise the id goes with the last of its
    /// marks, or if it makes none, lasts through the next step.
    bool keep;
    fv_decal_callback *callback;
    void *user_data; ///< Comes back in the callback and in events.
    uint32_t cookie; ///< Shows that the struct came from fv_default_decal_def.
} fv_decal_def;

FV_API fv_decal_def fv_default_decal_def(void);

/// Centres the box on a hit, facing the surface.
FV_API void fv_decal_def_aim(fv_decal_def *def, const fv_ray_hit *hit);

/// Makes a decal and launches it at once. Null if it is refused or cancelled.
FV_API fv_decal fv_stamp(fv_world *world, const fv_decal_def *def);

/// fv_stamp, aimed at what a ray hit. Null for a miss.
FV_API fv_decal fv_stamp_hit(fv_world *world, const fv_receiver_hit *hit, const fv_decal_def *def);

/// Makes a decal and puts it in the queue. Null if it is refused, and then no callback follows.
FV_API fv_decal fv_stamp_later(fv_world *world, const fv_decal_def *def);

/// Makes a decal that is not launched. It stays until it is launched or destroyed.
FV_API fv_decal fv_decal_create(fv_world *world, const fv_decal_def *def);

/// Gives a decal that is not launched another box, as in fv_decal_def.
FV_API bool fv_decal_set_projection(fv_world *world, fv_decal decal,
                                    const fv_projection *projection);

/// Launches at once, ahead of the queue. False if the decal had been launched before, which
/// changes nothing, or if it ends up cancelled.
FV_API bool fv_decal_launch(fv_world *world, fv_decal decal);

/// Copies the poses of the receivers in reach, and joins the end of the queue. The marks are those
/// that fv_decal_launch would make now. On failure the decal is still not launched.
FV_API bool fv_decal_enqueue(fv_world *world, fv_decal decal);

/// Takes a decal out of the queue. False if it is not waiting there.
FV_API bool fv_decal_cancel(fv_world *world, fv_decal decal);

// Removing.

/// Removes the decal at once, in any state. One that was waiting is reported as cancelled.
FV_API bool fv_decal_destroy(fv_world *world, fv_decal decal);

/// Fades a completed decal to nothing over `seconds`, and then removes its marks.
FV_API bool fv_decal_fade_out(fv_world *world, fv_decal decal, double seconds);

/// All zeroes matches every mark, and each member narrows it.
typedef struct fv_decal_filter {
    fv_receiver receiver;
    bool has_part; ///< Of `receiver`.
    int part;
    bool has_material;
    fv_decal_material material;
    bool has_group;
    int group;
} fv_decal_filter;

/// Removes the marks that match, and keeps waiting decals from making any that would. A NULL
/// filter matches all.
FV_API bool fv_world_remove_decals(fv_world *world, const fv_decal_filter *filter);

/// Takes effect at once: the oldest decals fade out until the rest fit.
FV_API bool fv_world_set_decal_limits(fv_world *world, const fv_decal_limits *limits);

FV_API fv_decal_limits fv_world_get_decal_limits(const fv_world *world);

// Reading.

FV_API fv_decal_state fv_decal_get_state(const fv_world *world, fv_decal decal);

typedef struct fv_decal_info {
    fv_decal_state state;
    /// Why it was cancelled: FV_OK if that was asked for, FV_ERROR_NOT_FOUND if its material or
    /// all its receivers had gone, FV_ERROR_LIMIT if it was too large, or FV_ERROR_MEMORY.
    fv_status cause;
    fv_decal_material material;
    int group;
    void *user_data;

    int mark_count; ///< One for each part of a receiver that it lies on.
    int vertex_count;
    int index_count;

    // The rest is zeroes unless it has marks.
    double age;
    float color[3];
    float alpha; ///< With any fading out.
    float emission;
} fv_decal_info;

/// False, with nothing written, for a stale id.
FV_API bool fv_decal_get_info(const fv_world *world, fv_decal decal, fv_decal_info *info);

/// What a decal left on one part.
typedef struct fv_decal_mark {
    fv_receiver receiver;
    int part;
    uint64_t batch; ///< The id of the fv_decal_batch that holds it.
    int vertex_count;
    int index_count;
} fv_decal_mark;

/// Writes up to `capacity` marks, and returns how many the decal has.
FV_API int fv_decal_get_marks(const fv_world *world, fv_decal decal, fv_decal_mark *marks,
                              int capacity);

/// A vertex as posed and lifted, in the root's frame.
typedef struct fv_posed_vertex {
    fv_vec3 position;
    fv_vec3 normal;
    float uv[2];
    float color[4]; ///< The vertex's own, without the decal's values over life.
} fv_posed_vertex;

/// For tools and tests. Writes the `vertex_count` vertices and `index_count` indices of
/// fv_decal_info, with the triangles' fronts anticlockwise.
FV_API bool fv_decal_read(const fv_world *world, fv_decal decal, fv_posed_vertex *vertices,
                          uint32_t *indices, fv_error *error);

/// The call must not change the world.
typedef void fv_decal_visitor(void *user, fv_decal decal);

/// Visits every decal that has marks, the oldest first.
FV_API void fv_world_visit_decals(const fv_world *world, fv_decal_visitor *visitor, void *user);

typedef struct fv_decal_stats {
    int receivers;
    int batches;
    int waiting;   ///< In the queue.
    int decals;    ///< Those that have marks and count towards the limits.
    int vertices;  ///< Theirs.
    int fading;    ///< Further decals, on their way out.
    int permanent; ///< Further decals, which the limits leave alone.
    uint64_t evicted;
    size_t bytes; ///< Held for marks and poses, with what waits to be used again.
} fv_decal_stats;

FV_API fv_decal_stats fv_world_get_decal_stats(const fv_world *world);

FV_END_DECLS

#endif
