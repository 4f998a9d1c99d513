// Corners in the same place get the same offset, whatever their normals or targets, so the lift
// opens no crack at a hard edge or a seam. The offset is mitred: it raises each face by the lift.
#include "projection/cutter.h"
#include "projection/fours.h"

// Where the mean of the normals is shorter than this, squared, the faces meet in a crease.
#define SMOOTH 0.97f

// The longest offset, in lifts. A knife's edge would want a far longer one.
#define LONGEST_MITRE 3.0f

// A mitre that raises a corner's faces by less is leant towards the projector, if they all face it.
#define LEAST_HEIGHT 0.25f

// Fronts and backs that a mitre raises by less are as good as two sides of one sheet.
#define SHEET_HEIGHT 0.02f

// How much each round of solving holds back, so that a straight crease, which leaves the offset
// free along its length, does not let it run off.
#define DAMPING 0.015f
#define MITRE_ROUNDS 4

// What the least-squares solution needs of the faces that meet in a crease: sums over their
// normals.
typedef struct crease {
    quad normals;  // Their count is in the last lane.
    quad squares;  // xx, yy and zz.
    quad products; // xy, yz and zx.
    quad offset;
    bool has_fronts, has_backs;
} crease;

// The corners of smooth places share this one, which is quicker than telling them apart.
#define NO_CREASE 0

typedef struct places {
    const fv_corner *corners;
    const uint32_t *marked;
    uint32_t count;      // Of marked corners.
    uint32_t *leaders;   // For each of those, the first corner in the same place, in any target.
    uint32_t *creased;   // Those of them that are in a crease.
    uint32_t *crease_of; // For every corner, as are the next two.
    quad *sums;          // Of the normals in a leader's place.
    quad *offsets;
    crease *creases;
    uint32_t creased_count, crease_count;
} places;

static uint32_t hash_position(quad position) {
    // Adding zero makes -0 the same as 0.
    quad plain = q_add(position, q_zero());
    uint32_t bits[4];
    memcpy(bits, &plain, sizeof bits);
    uint32_t hash = bits[0] * 0x85ebca6bU + bits[1] * 0xc2b2ae35U + bits[2] * 0x27d4eb2fU;
    return hash ^ hash >> 15;
}

// Whether a place is new cannot be predicted, so an empty slot stands for the corner itself.
static void find_leaders(places p, uint32_t *table, int bits) {
    for (uint32_t i = 0; i < p.count; i++) {
        p.leaders[i] = fv_table_slot(hash_position(p.corners[p.marked[i]].position), bits);
        p.sums[p.marked[i]] = q_zero();
    }
    for (uint32_t i = 0; i < p.count; i++) {
        uint32_t corner = p.marked[i];
        uint32_t next = p.leaders[i];
        uint32_t *slot = NULL;
        uint32_t leader = 0;
        do {
            slot = &table[next++ & ((1U << bits) - 1)];
            leader = *slot < corner ? *slot : corner;
        } while (!q_same(p.corners[leader].position, p.corners[corner].position));
        *slot = p.leaders[i] = leader;
    }
    for (uint32_t i = 0; i < p.count; i++) {
        p.sums[p.leaders[i]] = q_add(p.sums[p.leaders[i]], p.corners[p.marked[i]].normals);
    }
}

// Where the surface is smooth, the mean normal is lengthened to raise the faces by 1 on average.
// Returns how many corners are in creases.
static uint32_t average_normals(places p) {
    uint32_t creased_count = 0;
    for (uint32_t first = 0; first < p.count; first += FV_BATCH) {
        uint32_t creased = 0;
        for (uint32_t i = fv_batch_size(first, p.count); i-- > 0;) {
            quad sum = p.sums[p.leaders[first + i]];
            float count = q_lane(sum, 3);
            float squared = q_dot(sum, sum) + 1e-20f;
            creased = 2 * creased + (squared < SMOOTH * count * count);
            p.offsets[p.marked[first + i]] = q_scale(sum, count / squared);
        }
        while (creased) {
            p.creased[creased_count++] = first + fv_take_bit(&creased);
        }
    }
    return creased_count;
}

// Gives each creased place a crease, and returns their count with NO_CREASE. Leaders come first.
static uint32_t number_creases(places p) {
    uint32_t count = NO_CREASE + 1;
    for (uint32_t i = 0; i < p.creased_count; i++) {
        uint32_t corner = p.marked[p.creased[i]];
        uint32_t leader = p.leaders[p.creased[i]];
        p.creases[count] = (crease){.normals = p.sums[leader]};
        p.crease_of[corner] = count;
        p.crease_of[corner] = p.crease_of[leader];
        count += corner == leader;
        bool is_back = q_lane(p.corners[corner].normals, 2) < 0;
        p.creases[p.crease_of[corner]].has_fronts |= !is_back;
        p.creases[p.crease_of[corner]].has_backs |= is_back;
    }
    return count;
}

static void add_faces_to_creases(places p, const fv_face *faces, uint32_t count) {
    for (uint32_t first = 0; first < count; first += FV_BATCH) {
        uint32_t creased = 0;
        for (uint32_t i = fv_batch_size(first, count); i-- > 0;) {
            const uint32_t *c = faces[first + i].corners;
            creased = 2 * creased +
                      ((p.crease_of[c[0]] | p.crease_of[c[1]] | p.crease_of[c[2]]) != NO_CREASE);
        }
        while (creased) {
            fv_face face = faces[first + fv_take_bit(&creased)];
            quad normal = q_mul(face.normal, q_spread(face.normal, 3));
            crease *three[3] = {&p.creases[p.crease_of[face.corners[0]]],
                                &p.creases[p.crease_of[face.corners[1]]],
                                &p.creases[p.crease_of[face.corners[2]]]};
            for (int k = 0; k < 3; k++) {
                three[k]->squares = q_add(three[k]->squares, q_mul(normal, normal));
                three[k]->products = q_add(three[k]->products, q_mul(normal, q_yzx(normal)));
            }
        }
    }
}

// The offsets that come nearest to raising each face by 1: spread * offset = normals.
static void find_four_mitres(crease c[4]) {
    quad counts;
    fv_fours normals =
        fours_and_rest(c[0].normals, c[1].normals, c[2].normals, c[3].normals, &counts);
    fv_fours s = fours_of(c[0].squares, c[1].squares, c[2].squares, c[3].squares);
    fv_fours t = fours_of(c[0].products, c[1].products, c[2].products, c[3].products);
    quad damping = q_scale(counts, DAMPING);
    fv_four_matrices damped_spread = {{q_add(s.x, damping), t.x, t.z},
                                      {t.x, q_add(s.y, damping), t.y},
                                      {t.z, t.y, q_add(s.z, damping)}};
    fv_four_matrices cofactors = fours_cofactors(&damped_spread);
    quad factors = q_div(q_splat(1), fours_dot(damped_spread.x, cofactors.x));
    fv_fours offsets = fours_scale(normals, q_div(q_splat(1), counts));
    for (int round = 0; round < MITRE_ROUNDS; round++) {
        fv_fours wanted = fours_add(normals, fours_scale(offsets, damping));
        offsets = fours_scale(fours_map(&cofactors, wanted), factors);
    }
    quad lengths = q_max(q_sqrt(fours_dot(offsets, offsets)), q_splat(LONGEST_MITRE));
    quad each[4];
    fours_split(fours_scale(offsets, q_div(q_splat(LONGEST_MITRE), lengths)), q_zero(), each);
    for (int i = 0; i < 4; i++) {
        c[i].offset = each[i];
    }
}

static void find_mitres(places p) {
    for (uint32_t i = p.crease_count; i < p.crease_count + 3; i++) {
        p.creases[i] = p.creases[p.crease_count - 1];
    }
    for (uint32_t first = NO_CREASE + 1; first < p.crease_count; first += 4) {
        find_four_mitres(&p.creases[first]);
    }
}

// Where many faces meet, the nearest offset may sink one. The projector's axis raises all that face
// the same way, so leaning towards it for one corner undoes nothing that was done for another.
static void lean_mitres(places p) {
    for (uint32_t i = 0; i < p.creased_count; i++) {
        uint32_t corner = p.marked[p.creased[i]];
        crease *c = &p.creases[p.crease_of[corner]];
        quad own = p.corners[corner].normals;
        float height = q_dot(c->offset, own);
        float least = LEAST_HEIGHT * q_lane(own, 3);
        if (height >= least || (c->has_fronts && c->has_backs)) {
            continue;
        }
        quad axis = q_make(0, 0, c->has_fronts ? LONGEST_MITRE : -LONGEST_MITRE, 0);
        float gain = q_dot(axis, own) - height;
        if (gain > 0) {
            float share = fminf((least - height) / gain, 1);
            c->offset = q_add_scaled(c->offset, q_sub(axis, c->offset), share);
        }
    }
}

// No offset can raise both sides of a sheet, so they part.
static void give_out_mitres(places p) {
    for (uint32_t i = 0; i < p.creased_count; i++) {
        uint32_t corner = p.marked[p.creased[i]];
        const crease *c = &p.creases[p.crease_of[corner]];
        quad own = p.corners[corner].normals;
        bool parts =
            q_dot(c->offset, own) < SHEET_HEIGHT * q_lane(own, 3) && c->has_fronts && c->has_backs;
        p.offsets[corner] = parts ? q_normalize_or(q_xyz(own), c->offset) : c->offset;
    }
}

static bool mitre_creases(fv_cutter *cutter, places p) {
    if (!fv_make_room(cutter, FV_LIST_CREASES, p.creased_count + 4, sizeof(crease))) {
        return false;
    }
    p.creases = fv_items_in(cutter, FV_LIST_CREASES);
    p.creases[NO_CREASE] = (crease){.normals = q_zero()};
    memset(p.crease_of, NO_CREASE, fv_count_in(cutter, FV_LIST_CORNERS) * sizeof *p.crease_of);
    p.crease_count = number_creases(p);
    add_faces_to_creases(p, fv_items_in(cutter, FV_LIST_FACES), fv_count_in(cutter, FV_LIST_FACES));
    find_mitres(p);
    lean_mitres(p);
    give_out_mitres(p);
    return true;
}

bool fv_find_lifts(fv_cutter *cutter) {
    size_t count = fv_count_in(cutter, FV_LIST_MARKED);
    size_t corner_count = fv_count_in(cutter, FV_LIST_CORNERS);
    int bits = 0;
    if (!fv_make_room(cutter, FV_LIST_LIFTS, corner_count, 2 * sizeof(quad)) ||
        !fv_make_room(cutter, FV_LIST_SPARE, corner_count, 3 * sizeof(uint32_t)) ||
        !fv_clear_table(cutter, 8 * (uint64_t)count, sizeof(uint32_t), &bits)) {
        return false;
    }
    quad *lifts = fv_items_in(cutter, FV_LIST_LIFTS);
    uint32_t *spare = fv_items_in(cutter, FV_LIST_SPARE);
    places p = {.corners = fv_items_in(cutter, FV_LIST_CORNERS),
                .marked = fv_items_in(cutter, FV_LIST_MARKED),
                .count = (uint32_t)count,
                .leaders = spare,
                .creased = spare + count,
                .crease_of = spare + 2 * count,
                .offsets = lifts,
                .sums = lifts + corner_count};
    find_leaders(p, fv_items_in(cutter, FV_LIST_TABLE), bits);
    p.creased_count = average_normals(p);
    return p.creased_count == 0 || mitre_creases(cutter, p);
}
