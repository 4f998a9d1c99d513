// Fits a branch around what is below it: its box, and how far bones and morph targets can move it.
#include "geometry/builder.h"
#include "geometry/heightfield.h"

enum {
    MAX_SHARES = 2 * FV_MAX_INFLUENCES
};

// Shares that are being gathered, with room to go past the limit by one more list.
typedef struct share_set {
    fv_bone_share shares[2 * MAX_SHARES];
    int count;
} share_set;

static const fv_triangle *triangles_of(const fv_surface *surface, const fv_branch *leaf) {
    return (const fv_triangle *)surface->stores[FV_STORE_TRIANGLES].data + leaf->first;
}

// Around the leaf's vertices in a store of vectors, where vertex 0 is item `base`.
static fv_box box_of_leaf(const fv_surface *surface, const fv_branch *leaf, fv_surface_store store,
                          size_t base) {
    const fv_triangle *triangles = triangles_of(surface, leaf);
    fv_box box = fv_empty_box();
    for (uint32_t i = 0; i < leaf->count; i++) {
        quad a = fv_stored_vector(surface, store, base + triangles[i].corners[0]);
        quad b = fv_stored_vector(surface, store, base + triangles[i].corners[1]);
        quad c = fv_stored_vector(surface, store, base + triangles[i].corners[2]);
        box = fv_box_union(box, (fv_box){q_min(q_min(a, b), c), q_max(q_max(a, b), c)});
    }
    return box;
}

void fv_fit_box(fv_surface *surface, uint32_t branch) {
    fv_branch *self = &fv_branches(surface)[branch];
    if (self->count == 0) {
        const fv_branch *children = &fv_branches(surface)[self->first];
        fv_set_branch_box(self, fv_box_union(fv_branch_box(children), fv_branch_box(children + 1)));
    } else if (fv_is_heightfield(surface)) {
        fv_set_branch_box(self, fv_heightfield_box(surface, self));
    } else {
        fv_set_branch_box(self, box_of_leaf(surface, self, FV_STORE_POSITIONS, 0));
    }
}

void fv_fit_morph_boxes(fv_surface *surface, uint32_t branch) {
    const fv_branch *self = &fv_branches(surface)[branch];
    fv_box *boxes = surface->stores[FV_STORE_MORPH_BOXES].data;
    size_t morphs = (size_t)surface->layout.morph_count;
    for (size_t morph = 0; morph < morphs; morph++) {
        fv_box *box = &boxes[branch * morphs + morph];
        if (self->count == 0) {
            const fv_box *child = &boxes[self->first * morphs + morph];
            *box = fv_box_union(child[0], child[morphs]);
        } else {
            size_t base = morph * (size_t)surface->layout.vertex_count;
            *box = box_of_leaf(surface, self, FV_STORE_MORPH_POSITIONS, base);
        }
    }
}

// Widens the set to take in other vertices. A bone that either side lacks can have no weight.
static void merge_shares(share_set *set, const fv_bone_share *others, int other_count) {
    int known = set->count;
    float lows[MAX_SHARES] = {0};
    for (const fv_bone_share *other = others; other < others + other_count; other++) {
        int i = 0;
        while (i < known && set->shares[i].bone != other->bone) {
            i++;
        }
        if (i == known) {
            float low = known == 0 ? other->low : 0;
            set->shares[set->count++] = (fv_bone_share){other->bone, low, other->high};
            continue;
        }
        fv_bone_share *share = &set->shares[i];
        lows[i] = other->low < share->low ? other->low : share->low;
        share->high = other->high > share->high ? other->high : share->high;
    }
    for (int i = 0; i < known; i++) {
        set->shares[i].low = lows[i];
    }
}

static void merge_vertex(share_set *set, const fv_surface *surface, uint32_t vertex) {
    const fv_influence *list = fv_influences_of(surface, vertex);
    fv_bone_share shares[FV_MAX_INFLUENCES];
    int count = 0;
    for (; count < surface->layout.influences && list[count].weight > 0; count++) {
        shares[count] = (fv_bone_share){list[count].bone, list[count].weight, list[count].weight};
    }
    merge_shares(set, shares, count);
}

// False if too many bones move the branch.
static bool gather_shares(share_set *set, const fv_surface *surface, const fv_branch *self) {
    if (self->count > 0) {
        const fv_triangle *triangles = triangles_of(surface, self);
        for (uint32_t i = 0; i < 3 * self->count && set->count <= MAX_SHARES; i++) {
            merge_vertex(set, surface, triangles[i / 3].corners[i % 3]);
        }
        return set->count <= MAX_SHARES;
    }
    const fv_bone_share *shares = surface->stores[FV_STORE_SHARES].data;
    const fv_share_list *lists = surface->stores[FV_STORE_SHARE_LISTS].data;
    for (uint32_t child = self->first; child < self->first + 2; child++) {
        if (lists[child].count == 0) {
            return false;
        }
        merge_shares(set, shares + lists[child].first, (int)lists[child].count);
    }
    // With many more bones than a vertex has, it spans limbs, and its box would hold everything.
    return set->count <= 2 * surface->layout.influences;
}

static void put_widest_first(share_set *set) {
    for (int i = 1; i < set->count; i++) {
        fv_bone_share share = set->shares[i];
        if (share.high - share.low > set->shares[0].high - set->shares[0].low) {
            set->shares[i] = set->shares[0];
            set->shares[0] = share;
        }
    }
}

bool fv_fit_shares(fv_surface *surface, uint32_t branch, uint32_t *share_count) {
    fv_share_list *list = (fv_share_list *)surface->stores[FV_STORE_SHARE_LISTS].data + branch;
    share_set set = {.count = 0};
    if (!gather_shares(&set, surface, &fv_branches(surface)[branch])) {
        *list = (fv_share_list){0};
        return true;
    }
    put_widest_first(&set);
    fv_buffer *store = &surface->stores[FV_STORE_SHARES];
    size_t size = (size_t)set.count * sizeof(fv_bone_share);
    size_t used = *share_count * sizeof(fv_bone_share);
    if (!fv_buffer_reserve(store, &surface->allocator, used + size)) {
        return false;
    }
    memcpy((char *)store->data + used, set.shares, size);
    *list = (fv_share_list){*share_count, (uint32_t)set.count};
    *share_count += list->count;
    return true;
}
