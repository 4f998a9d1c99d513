// Receivers are the things in a world that take decals and stop rays: a wall, terrain, a character.
//
// A receiver holds references to its geometries. An update of one takes effect at once, and the
// decals on it move with its vertices.
//
// Failures are reported as <favilla/world.h> describes.
#ifndef FAVILLA_RECEIVER_H
#define FAVILLA_RECEIVER_H

#include <favilla/geometry.h>
#include <favilla/node.h>

FV_BEGIN_DECLS

#define FV_MAX_PARTS 65536 ///< In a receiver.

/// In place of a part's number.
#define FV_ALL_PARTS (-1)

/// One mesh of a receiver. Only `geometry` is needed, and the rest may be zeroes.
typedef struct fv_part_def {
    fv_geometry *geometry;
    /// Null for the receiver's. Destroying a node of its own takes away this part alone.
    fv_node node;
    const fv_matrix *matrix; ///< Its place in that node, or NULL.
} fv_part_def;

typedef struct fv_receiver_def {
    fv_geometry *geometry;    ///< Short for one part with nothing else. Give this or `parts`.
    const fv_part_def *parts; ///< They are numbered from 0, in this order.
    int part_count;
    fv_node node;    ///< Null for the root. Destroying the node destroys the receiver.
    uint32_t mask;   ///< Takes the decals and rays whose mask shares a bit with it. 1.
    uint32_t layers; ///< Its decals are drawn by cameras whose mask shares a bit with it. 1.
    void *user_data; ///< Comes back in hits and batches.
    uint32_t cookie; ///< Shows that the struct came from fv_default_receiver_def.
} fv_receiver_def;

FV_API fv_receiver_def fv_default_receiver_def(void);

/// Parts start in their bind pose.
FV_API fv_receiver fv_receiver_create(fv_world *world, const fv_receiver_def *def);

/// Frees the decals on it too. Waiting decals carry on without it, or are cancelled if it was
/// the only receiver in their reach.
FV_API bool fv_receiver_destroy(fv_world *world, fv_receiver receiver);

FV_API bool fv_receiver_is_valid(const fv_world *world, fv_receiver receiver);

/// Decals that it already has stay.
FV_API bool fv_receiver_set_mask(fv_world *world, fv_receiver receiver, uint32_t mask);

/// 0 hides its decals.
FV_API bool fv_receiver_set_layers(fv_world *world, fv_receiver receiver, uint32_t layers);

// Poses, as fv_mesh_pose describes them. Each call copies what it is given, and takes the number
// of a part or FV_ALL_PARTS.

/// The part's place in its node.
FV_API bool fv_receiver_set_matrix(fv_world *world, fv_receiver receiver, int part,
                                   const fv_matrix *matrix);

/// Sixteen floats for each bone. NULL is the bind pose. Parts with no bones ignore them.
FV_API bool fv_receiver_set_bones(fv_world *world, fv_receiver receiver, int part,
                                  const float *bones, int bone_count);

/// NULL is all zeroes. Parts with no morph targets ignore them.
FV_API bool fv_receiver_set_morph_weights(fv_world *world, fv_receiver receiver, int part,
                                          const float *weights, int morph_count);

typedef struct fv_receiver_hit {
    fv_ray_hit surface; ///< Unless `surface.found` is set, all the rest is zeroes.
    fv_receiver receiver;
    int part;
    void *user_data; ///< The receiver's.
} fv_receiver_hit;

/// Finds the nearest hit on the receivers whose mask shares a bit with `mask`, as they are posed.
/// A miss is a success, as it is for fv_geometry_cast_ray.
FV_API bool fv_world_cast_ray(const fv_world *world, const fv_ray *ray, uint32_t mask,
                              fv_receiver_hit *hit, fv_error *error);

/// The same for many rays, which is several times faster on receivers that deform.
FV_API bool fv_world_cast_rays(const fv_world *world, const fv_ray *rays, int count, uint32_t mask,
                               fv_receiver_hit *hits, fv_error *error);

FV_END_DECLS

#endif
