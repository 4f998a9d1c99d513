#include "decals/box_tree.h"

#include "geometry/convert.h"

// A leaf that has moved is this much larger than its item, so that most moves change nothing.
#define SLACK 0.125

typedef struct box_node {
    fv_slot slot;
    fv_bounds box;
    int parent;
    int children[2];
    int height; // 0 for a leaf.
    int item;
} box_node;

static box_node *at(const fv_box_tree *tree, int index) {
    return (box_node *)tree->nodes.records.data + index;
}

fv_box_tree fv_box_tree_empty(void) {
    return (fv_box_tree){.nodes.record_size = sizeof(box_node)};
}

bool fv_box_tree_reserve(fv_box_tree *tree, const fv_allocator *allocator, int count) {
    return fv_table_reserve(&tree->nodes, allocator, 2 * count);
}

static double girth(fv_bounds box) {
    fv_vec3 size = fv_subtract(box.max, box.min);
    return size.x + size.y + size.z;
}

static bool holds(const fv_bounds *outer, const fv_bounds *inner) {
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y &&
           outer->min.z <= inner->min.z && outer->max.x >= inner->max.x &&
           outer->max.y >= inner->max.y && outer->max.z >= inner->max.z;
}

// Puts `newcomer` where `old` hangs.
static void replace(fv_box_tree *tree, int old, int newcomer) {
    int parent = at(tree, old)->parent;
    at(tree, newcomer)->parent = parent;
    if (parent) {
        int *children = at(tree, parent)->children;
        children[children[1] == old] = newcomer;
    } else {
        tree->root = newcomer;
    }
}

static void refit(fv_box_tree *tree, int index) {
    box_node *node = at(tree, index);
    const box_node *a = at(tree, node->children[0]);
    const box_node *b = at(tree, node->children[1]);
    node->box = fv_bounds_union(a->box, b->box);
    node->height = 1 + (a->height > b->height ? a->height : b->height);
}

static int taller_side(const fv_box_tree *tree, const box_node *node) {
    return at(tree, node->children[1])->height > at(tree, node->children[0])->height;
}

// Where one child is much the taller, its taller child changes places with the short one.
static void balance(fv_box_tree *tree, int index) {
    box_node *node = at(tree, index);
    int side = taller_side(tree, node);
    int tall = node->children[side];
    int low = node->children[!side];
    if (at(tree, tall)->height <= at(tree, low)->height + 1) {
        return;
    }
    int *below = &at(tree, tall)->children[taller_side(tree, at(tree, tall))];
    node->children[!side] = *below;
    at(tree, *below)->parent = index;
    *below = low;
    at(tree, low)->parent = tall;
    refit(tree, tall);
}

static void refit_upward(fv_box_tree *tree, int index) {
    for (; index; index = at(tree, index)->parent) {
        balance(tree, index);
        refit(tree, index);
    }
}

// The girth that the box would add if it went under this node.
static double cost_under(const box_node *node, const fv_bounds *box) {
    double joined = girth(fv_bounds_union(node->box, *box));
    // Of two nodes that hold it already, the smaller is the better.
    return joined - (node->height > 0 ? 0.9 * girth(node->box) : 0);
}

static void hang(fv_box_tree *tree, int leaf) {
    const fv_bounds *box = &at(tree, leaf)->box;
    int sibling = tree->root;
    if (!sibling) {
        tree->root = leaf;
        at(tree, leaf)->parent = 0;
        return;
    }
    while (at(tree, sibling)->height > 0) {
        const int *pair = at(tree, sibling)->children;
        sibling = pair[cost_under(at(tree, pair[1]), box) < cost_under(at(tree, pair[0]), box)];
    }
    int branch = fv_table_add(&tree->nodes);
    replace(tree, sibling, branch);
    at(tree, branch)->children[0] = sibling;
    at(tree, branch)->children[1] = leaf;
    at(tree, sibling)->parent = at(tree, leaf)->parent = branch;
    refit_upward(tree, branch);
}

static void take_down(fv_box_tree *tree, int leaf) {
    int branch = at(tree, leaf)->parent;
    if (!branch) {
        tree->root = 0;
        return;
    }
    const int *pair = at(tree, branch)->children;
    int sibling = pair[pair[0] == leaf];
    replace(tree, branch, sibling);
    fv_table_remove(&tree->nodes, branch);
    refit_upward(tree, at(tree, sibling)->parent);
}

int fv_box_tree_add(fv_box_tree *tree, fv_bounds box, int item) {
    int leaf = fv_table_add(&tree->nodes);
    at(tree, leaf)->box = box;
    at(tree, leaf)->item = item;
    hang(tree, leaf);
    return leaf;
}

void fv_box_tree_move(fv_box_tree *tree, int leaf, fv_bounds box) {
    fv_bounds *roomy = &at(tree, leaf)->box;
    if (holds(roomy, &box) && girth(*roomy) <= 2 * girth(box)) {
        return;
    }
    take_down(tree, leaf);
    *roomy = fv_grow_bounds(box, SLACK * girth(box) / 3);
    hang(tree, leaf);
}

void fv_box_tree_remove(fv_box_tree *tree, int leaf) {
    take_down(tree, leaf);
    fv_table_remove(&tree->nodes, leaf);
}

static bool search_under(const fv_box_tree *tree, int index, const fv_bounds *box,
                         fv_box_visitor *visit, void *user) {
    const box_node *node = at(tree, index);
    if (!fv_boxes_touch(&node->box, box)) {
        return true;
    }
    if (node->height == 0) {
        return visit(user, node->item);
    }
    return search_under(tree, node->children[0], box, visit, user) &&
           search_under(tree, node->children[1], box, visit, user);
}

bool fv_box_tree_search(const fv_box_tree *tree, const fv_bounds *box, fv_box_visitor *visit,
                        void *user) {
    return !tree->root || search_under(tree, tree->root, box, visit, user);
}

static void sift_under(const fv_box_tree *tree, int index, const fv_box_crowd *crowd,
                       const uint8_t *numbers, int count) {
    const box_node *node = at(tree, index);
    quad min = fv_quad_from_vec3(fv_subtract(node->box.min, crowd->origin));
    quad max = fv_quad_from_vec3(fv_subtract(node->box.max, crowd->origin));
    fv_box box = {q_add_scaled(min, q_abs(min), -1e-6f), q_add_scaled(max, q_abs(max), 1e-6f)};
    uint8_t near[FV_RAY_PACKET];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        near[kept] = numbers[i];
        kept += fv_boxes_overlap(crowd->boxes[numbers[i]], box);
    }
    if (kept > 0 && node->height == 0) {
        crowd->visit(crowd->user, node->item, near, kept);
    } else if (kept > 0) {
        sift_under(tree, node->children[0], crowd, near, kept);
        sift_under(tree, node->children[1], crowd, near, kept);
    }
}

void fv_box_tree_sift(const fv_box_tree *tree, const fv_box_crowd *crowd, const uint8_t *numbers,
                      int count) {
    if (tree->root) {
        sift_under(tree, tree->root, crowd, numbers, count);
    }
}

typedef struct cast {
    const fv_box_tree *tree;
    fv_vec3 origin;
    fv_vec3 direction;
    double reach;
    fv_ray_visitor *visit;
    void *user;
} cast;

// Narrows the stretch of the ray to the part of it between two planes.
static void narrow(double stretch[2], double origin, double direction, double low, double high) {
    if (direction != 0) {
        double a = (low - origin) / direction;
        double b = (high - origin) / direction;
        stretch[0] = fv_max(stretch[0], fv_min(a, b));
        stretch[1] = fv_min(stretch[1], fv_max(a, b));
    } else if (origin < low || origin > high) {
        stretch[1] = -1;
    }
}

// How far along the ray it enters the node's box, or -1 if it does not.
static double entry_into(const cast *c, int index) {
    const fv_bounds *box = &at(c->tree, index)->box;
    double stretch[2] = {0, c->reach};
    narrow(stretch, c->origin.x, c->direction.x, box->min.x, box->max.x);
    narrow(stretch, c->origin.y, c->direction.y, box->min.y, box->max.y);
    narrow(stretch, c->origin.z, c->direction.z, box->min.z, box->max.z);
    return stretch[0] <= stretch[1] ? stretch[0] : -1;
}

static void cast_under(cast *c, int index, double entry) {
    const box_node *node = at(c->tree, index);
    if (entry < 0 || entry > c->reach) {
        return;
    }
    if (node->height == 0) {
        c->reach = c->visit(c->user, node->item);
        return;
    }
    double entries[2] = {entry_into(c, node->children[0]), entry_into(c, node->children[1])};
    int nearer = entries[1] < entries[0];
    cast_under(c, node->children[nearer], entries[nearer]);
    cast_under(c, node->children[!nearer], entries[!nearer]);
}

void fv_box_tree_cast(const fv_box_tree *tree, fv_vec3 origin, fv_vec3 direction, double reach,
                      fv_ray_visitor *visit, void *user) {
    cast c = {tree, origin, direction, reach, visit, user};
    if (tree->root) {
        cast_under(&c, tree->root, entry_into(&c, tree->root));
    }
}
