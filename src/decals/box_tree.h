// A balanced tree of boxes that move, to find the receivers near a decal or a ray.
#ifndef FV_DECALS_BOX_TREE_H
#define FV_DECALS_BOX_TREE_H

#include "decals/table.h"
#include "geometry/float_box.h"
#include "geometry/ray.h"

#include <favilla/math.h>

typedef struct fv_box_tree {
    fv_table nodes;
    int root;
} fv_box_tree;

fv_box_tree fv_box_tree_empty(void);

/// Makes room for `count` more leaves. False if there is no memory.
bool fv_box_tree_reserve(fv_box_tree *tree, const fv_allocator *allocator, int count);

/// Returns the leaf, which stays the same while it moves. There must be room.
int fv_box_tree_add(fv_box_tree *tree, fv_bounds box, int item);

/// Needs no memory.
void fv_box_tree_move(fv_box_tree *tree, int leaf, fv_bounds box);

void fv_box_tree_remove(fv_box_tree *tree, int leaf);

static inline bool fv_boxes_touch(const fv_bounds *a, const fv_bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

/// Returns false to end the search.
typedef bool fv_box_visitor(void *user, int item);

/// Visits the items that touch `box`, and some that are near it. False if the visitor ended it.
bool fv_box_tree_search(const fv_box_tree *tree, const fv_bounds *box, fv_box_visitor *visit,
                        void *user);

/// Up to FV_RAY_PACKET boxes that look for items together.
typedef struct fv_box_crowd {
    fv_vec3 origin; ///< That they are measured from.
    const fv_box *boxes;
    /// Gets an item, and the numbers of the boxes that touch it or are near.
    void (*visit)(void *user, int item, const uint8_t *near, int count);
    void *user;
} fv_box_crowd;

/// `numbers` says which of the crowd's boxes to take.
void fv_box_tree_sift(const fv_box_tree *tree, const fv_box_crowd *crowd, const uint8_t *numbers,
                      int count);

/// Returns how far along the ray the search still has to go.
typedef double fv_ray_visitor(void *user, int item);

/// Visits the items along a ray, roughly the nearest first. `reach` is in lengths of `direction`.
void fv_box_tree_cast(const fv_box_tree *tree, fv_vec3 origin, fv_vec3 direction, double reach,
                      fv_ray_visitor *visit, void *user);

#endif
