// Corners in the same place get the same offset, whatever their normals or targets, so the lift
// opens no crack at a hard edge or a seam. The offset is mitred: it raises each face by the lift.
#include "projection/cutter.h"

// Where the mean of the normals is shorter than this, squared, the faces meet in a crease.
#define SMOOTH 0.97f

// The longest offset, in lifts. A knife's edge would want a far longer one.
#define LONGEST_MITRE 3.0f

#define MITRE_ROUNDS 3

static uint32_t hash_position(quad position) {
    // Adding zero makes -0 the same as 0.
    quad plain = q_add(position, q_zero());
    uint32_t bits[4];
    memcpy(bits, &plain, sizeof bits);
    uint32_t hash = bits[0] * 0x85ebca6bU + bits[1] * 0xc2b2ae35U + bits[2] * 0x27d4eb2fU;
    return hash ^ hash >> 15;
}

// Leaves the sum of each place's normals in its leader's offset.
static void find_leaders(const fv_cutter *cutter, int bits) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    uint32_t *table = fv_items(cutter, FV_LIST_TABLE);
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_MARKED); i++) {
        const fv_corner *corner = &corners[marked[i]];
        uint32_t slot = fv_table_slot(hash_position(corner->position), bits);
        while (table[slot] != FV_NONE && !q_same(corners[table[slot]].position, corner->position)) {
            slot = (slot + 1) & ((1U << bits) - 1);
        }
        uint32_t leader = table[slot] = table[slot] == FV_NONE ? marked[i] : table[slot];
        lifts[marked[i]] = (fv_lift){q_zero(), leader, false};
        lifts[leader].offset = q_add(lifts[leader].offset, corner->normals);
    }
}

// Where the surface is smooth, the mean normal is lengthened to raise the faces by 1 on average.
// Returns whether there is a crease anywhere.
static bool average_normals(const fv_cutter *cutter) {
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    bool has_crease = false;
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_MARKED); i++) {
        fv_lift *lift = &lifts[marked[i]];
        if (lift->leader != marked[i]) {
            continue;
        }
        float count = q_lane(lift->offset, 3);
        float squared = q_dot(lift->offset, lift->offset);
        lift->is_creased = squared < SMOOTH * count * count;
        lift->offset = q_xyz(q_scale(lift->offset, lift->is_creased ? 1 / count : count / squared));
        has_crease |= lift->is_creased;
    }
    return has_crease;
}

// Moves each creased offset onto the lifted plane of each of its faces in turn. One round is exact
// where they meet at right angles, and other angles come closer with each.
static void mitre_creases(const fv_cutter *cutter) {
    const fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    for (const fv_face *face = faces; face < faces + fv_count(cutter, FV_LIST_FACES); face++) {
        for (int k = 0; k < 3 && face->is_marked; k++) {
            fv_lift *lift = &lifts[lifts[face->corners[k]].leader];
            if (lift->is_creased) {
                float missing = 1 - q_dot(lift->offset, face->normal);
                lift->offset = q_add_scaled(lift->offset, face->normal, missing);
            }
        }
    }
}

static quad settle_crease(quad offset, quad own_normals) {
    // The two sides of a sheet are in the same place, and have to part.
    if (q_dot(offset, own_normals) <= 0) {
        return q_normalize_or(q_xyz(own_normals), offset);
    }
    float length = sqrtf(q_dot(offset, offset));
    return length > LONGEST_MITRE ? q_scale(offset, LONGEST_MITRE / length) : offset;
}

// Backwards, so that a leader's offset stays as it is until the others have read it.
static void follow_leaders(const fv_cutter *cutter) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    for (uint32_t i = fv_count(cutter, FV_LIST_MARKED); i-- > 0;) {
        const fv_lift *leader = &lifts[lifts[marked[i]].leader];
        lifts[marked[i]].offset = leader->is_creased
                                      ? settle_crease(leader->offset, corners[marked[i]].normals)
                                      : leader->offset;
    }
}

bool fv_find_lifts(fv_cutter *cutter) {
    int bits = 0;
    if (!fv_make_room(cutter, FV_LIST_LIFTS, fv_count(cutter, FV_LIST_CORNERS), sizeof(fv_lift)) ||
        !fv_clear_table(cutter, 4 * fv_count(cutter, FV_LIST_MARKED), sizeof(uint32_t), &bits)) {
        return false;
    }
    find_leaders(cutter, bits);
    bool has_crease = average_normals(cutter);
    for (int round = 0; round < MITRE_ROUNDS && has_crease; round++) {
        mitre_creases(cutter);
    }
    follow_leaders(cutter);
    return true;
}
