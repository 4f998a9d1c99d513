// Corners in the same place get the same offset, whatever their normals or targets, so the lift
// opens no crack at a hard edge or a seam. The offset is mitred: it raises each face by the lift.
#include "projection/cutter.h"

// Where the mean of the normals is shorter than this, squared, the faces meet in a crease.
#define SMOOTH 0.97f

// The longest offset, in lifts. A knife's edge would want a far longer one.
#define LONGEST_MITRE 3.0f

// How much each round of solving holds back, so that a straight crease, which leaves the offset
// free along its length, does not let it run off.
#define DAMPING 0.015f
#define MITRE_ROUNDS 4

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
    uint32_t *slots = fv_items(cutter, FV_LIST_SPARE);
    uint32_t count = fv_count(cutter, FV_LIST_MARKED);
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = fv_table_slot(hash_position(corners[marked[i]].position), bits);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = marked[i];
        uint32_t slot = slots[i];
        while (table[slot] != FV_NONE &&
               !q_same(corners[table[slot]].position, corners[corner].position)) {
            slot = (slot + 1) & ((1U << bits) - 1);
        }
        uint32_t leader = table[slot];
        if (leader == FV_NONE) {
            table[slot] = leader = corner;
        } else {
            lifts[leader].offset = q_add(lifts[leader].offset, corners[corner].normals);
        }
        lifts[corner] = (fv_lift){corners[corner].normals, leader, FV_NONE};
    }
}

// What the least-squares solution needs of the faces that meet in a crease.
typedef struct crease {
    quad normals;   // Their sum and count.
    qmatrix spread; // The sum of each normal times its transpose.
    quad offset;
} crease;

// Where the surface is smooth, the mean normal is lengthened to raise the faces by 1 on average.
// The other leaders get a crease each. Returns how many there are.
static uint32_t average_normals(const fv_cutter *cutter) {
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    crease *creases = fv_items(cutter, FV_LIST_CREASES);
    uint32_t crease_count = 0;
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_MARKED); i++) {
        fv_lift *lift = &lifts[marked[i]];
        if (lift->leader != marked[i]) {
            continue;
        }
        float count = q_lane(lift->offset, 3);
        float squared = q_dot(lift->offset, lift->offset);
        if (squared < SMOOTH * count * count) {
            creases[crease_count] = (crease){.normals = lift->offset};
            lift->crease = crease_count++;
        } else {
            lift->offset = q_xyz(q_scale(lift->offset, count / squared));
        }
    }
    return crease_count;
}

static void add_face_to_crease(crease *c, quad normal) {
    c->spread.x = q_add(c->spread.x, q_mul(normal, q_spread(normal, 0)));
    c->spread.y = q_add(c->spread.y, q_mul(normal, q_spread(normal, 1)));
    c->spread.z = q_add(c->spread.z, q_mul(normal, q_spread(normal, 2)));
}

static void add_faces_to_creases(const fv_cutter *cutter, uint32_t crease_count) {
    const fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    const fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    crease *creases = fv_items(cutter, FV_LIST_CREASES);
    // Smooth corners add to a spare one, which is quicker than telling them apart.
    creases[crease_count] = (crease){.normals = q_zero()};
    uint32_t count = fv_count(cutter, FV_LIST_FACES);
    for (uint32_t first = 0; first < count; first += FV_BATCH) {
        uint32_t marked = 0;
        for (uint32_t i = fv_batch_size(first, count); i-- > 0;) {
            marked = 2 * marked + fv_is_marked(&faces[first + i]);
        }
        uint32_t indices[FV_BATCH][3];
        uint32_t creased = 0;
        while (marked) {
            uint32_t i = fv_take_bit(&marked);
            for (int k = 0; k < 3; k++) {
                uint32_t index = lifts[lifts[faces[first + i].corners[k]].leader].crease;
                indices[i][k] = index < crease_count ? index : crease_count;
                creased |= (uint32_t)(index < crease_count) << i;
            }
        }
        while (creased) {
            uint32_t i = fv_take_bit(&creased);
            quad normal = q_xyz(faces[first + i].normal);
            crease *three[3] = {creases + indices[i][0], creases + indices[i][1],
                                creases + indices[i][2]};
            for (int k = 0; k < 3; k++) {
                add_face_to_crease(three[k], normal);
            }
        }
    }
}

// The offset that comes nearest to raising each face by 1: spread * offset = normals.
static quad find_mitre(const crease *c) {
    float count = q_lane(c->normals, 3);
    qmatrix identity = {q_make(1, 0, 0, 0), q_make(0, 1, 0, 0), q_make(0, 0, 1, 0), q_zero()};
    qmatrix damped = q_add_matrix(&c->spread, &identity, DAMPING * count);
    qmatrix inverse = q_cofactors(&damped, 1 / q_determinant(&damped));
    quad offset = q_xyz(q_scale(c->normals, 1 / count));
    for (int round = 0; round < MITRE_ROUNDS; round++) {
        quad missing = q_sub(c->normals, q_map_vector(&c->spread, offset));
        offset = q_add(offset, q_map_vector(&inverse, missing));
    }
    float length = sqrtf(q_dot(offset, offset));
    return length > LONGEST_MITRE ? q_scale(offset, LONGEST_MITRE / length) : offset;
}

// A mitre cannot raise both sides of a sheet, so they part.
static quad mitre_or_own(quad mitre, quad own_normals) {
    bool is_raised = q_dot(mitre, own_normals) > 0.25f * q_lane(own_normals, 3);
    return is_raised ? mitre : q_normalize_or(q_xyz(own_normals), mitre);
}

static void follow_leaders(const fv_cutter *cutter) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    const crease *creases = fv_items(cutter, FV_LIST_CREASES);
    fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_MARKED); i++) {
        const fv_lift *leader = &lifts[lifts[marked[i]].leader];
        lifts[marked[i]].offset =
            leader->crease == FV_NONE
                ? leader->offset
                : mitre_or_own(creases[leader->crease].offset, corners[marked[i]].normals);
    }
}

bool fv_find_lifts(fv_cutter *cutter) {
    uint32_t count = fv_count(cutter, FV_LIST_MARKED);
    int bits = 0;
    if (!fv_make_room(cutter, FV_LIST_LIFTS, fv_count(cutter, FV_LIST_CORNERS), sizeof(fv_lift)) ||
        !fv_make_room(cutter, FV_LIST_SPARE, count, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CREASES, count + 1, sizeof(crease)) ||
        !fv_clear_table(cutter, 8 * (uint64_t)count, sizeof(uint32_t), &bits)) {
        return false;
    }
    find_leaders(cutter, bits);
    uint32_t crease_count = average_normals(cutter);
    if (crease_count > 0) {
        add_faces_to_creases(cutter, crease_count);
    }
    crease *creases = fv_items(cutter, FV_LIST_CREASES);
    for (uint32_t i = 0; i < crease_count; i++) {
        creases[i].offset = find_mitre(&creases[i]);
    }
    follow_leaders(cutter);
    return true;
}
