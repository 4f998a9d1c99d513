// Works out what needs a matrix once for each marked corner, four corners at a time.
#include "base/real.h"
#include "projection/cutter.h"
#include "projection/fours.h"

// The way from four corners' own space to box space, but for a scale that all corners share.
typedef struct bases {
    fv_four_matrices axes;
    fv_four_matrices cofactors;
    quad determinants;
} bases;

FV_QUAD bases bases_of(const qmatrix *const m[4]) {
    bases b = {.axes = {fours_of(m[0]->x, m[1]->x, m[2]->x, m[3]->x),
                        fours_of(m[0]->y, m[1]->y, m[2]->y, m[3]->y),
                        fours_of(m[0]->z, m[1]->z, m[2]->z, m[3]->z)}};
    b.cofactors = fours_cofactors(&b.axes);
    b.determinants = fours_dot(b.axes.x, b.cofactors.x);
    return b;
}

// A bit for each that has no inverse to speak of.
FV_QUAD uint32_t find_crushed(const bases *b) {
    quad volumes = q_mul(q_mul(fours_dot(b->axes.x, b->axes.x), fours_dot(b->axes.y, b->axes.y)),
                         fours_dot(b->axes.z, b->axes.z));
    quad least = q_add(q_scale(volumes, 1e-8f), q_splat(1e-36f));
    return q_less_bits(least, q_mul(b->determinants, b->determinants)) ^ 15U;
}

// The corners in the mask do without their bones.
static bases make_rigid(const fv_cut_part *part, const qmatrix *matrices[4], uint32_t mask) {
    for (uint32_t left = mask; left;) {
        matrices[fv_take_bit(&left)] = &part->turn;
    }
    bases b = bases_of(matrices);
    float determinants[4];
    q_store(determinants, b.determinants);
    for (uint32_t left = mask; left;) {
        float *determinant = &determinants[fv_take_bit(&left)];
        *determinant = (float)fv_max(fabsf(*determinant), 1e-14) * (part->is_mirrored ? -1.f : 1.f);
    }
    b.determinants = q_load(determinants);
    return b;
}

// Four corners, and their matrices.
typedef struct group {
    const uint32_t *corners;
    const qmatrix *matrices[4];
    fv_look *looks[4];
} group;

// Where the mesh gives no normal, the corner's faces do.
static fv_fours fill_in_normals(const fv_cutter *cutter, const group *g, quad normals[4],
                                uint32_t missing) {
    const fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    while (missing) {
        uint32_t i = fv_take_bit(&missing);
        const qmatrix *m = g->matrices[i];
        quad sum = corners[g->corners[i]].normals;
        quad own = q_sums(q_mul(m->x, sum), q_mul(m->y, sum), q_mul(m->z, sum), q_zero());
        normals[i] = q_normalize_or(own, q_make(0, 0, 1, 0));
    }
    return fours_from(normals);
}

FV_QUAD void write_surface(const fv_cutter *cutter, const fv_poser *poser, const group *g,
                           const bases *b) {
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    quad each[4];
    for (int i = 0; i < 4; i++) {
        uint32_t vertex = vertices[g->corners[i]];
        g->looks[i]->position = fv_morphed_position(poser, vertex);
        each[i] = fv_has_normals(poser->surface) ? fv_morphed_normal(poser, vertex) : q_zero();
    }
    fv_fours normals = fours_from(each);
    uint32_t missing = q_less_bits(fours_dot(normals, normals), q_splat(1e-20f));
    if (missing) {
        normals = fill_in_normals(cutter, g, each, missing);
    }
    fv_fours seen =
        fours_scale(fours_map(&b->cofactors, normals), q_div(q_splat(1), b->determinants));
    quad lengths = q_sqrt(q_add(fours_dot(seen, seen), q_splat(1e-36f)));
    fours_split(normals, q_div(q_abs(seen.z), lengths), each);
    for (int i = 0; i < 4; i++) {
        g->looks[i]->normal = each[i];
    }
}

FV_QUAD void write_lifts_and_ups(const fv_cutter *cutter, const fv_cut_part *part, const group *g,
                                 const bases *b) {
    const quad *offsets = fv_items_in(cutter, FV_LIST_LIFTS);
    const uint32_t *c = g->corners;
    fv_fours seen = fours_of(offsets[c[0]], offsets[c[1]], offsets[c[2]], offsets[c[3]]);
    fv_fours own =
        fours_scale(fours_map_transposed(&b->cofactors, seen), q_div(q_splat(1), b->determinants));
    quad lifts[4];
    quad ups[4];
    fours_split(fours_scale(own, q_splat(part->lift)), q_zero(), lifts);
    fours_split((fv_fours){b->axes.x.y, b->axes.y.y, b->axes.z.y}, fv_signs(b->determinants), ups);
    for (int i = 0; i < 4; i++) {
        g->looks[i]->lift = lifts[i];
        g->looks[i]->up = ups[i];
    }
}

FV_QUAD bases skinned_bases(const fv_cutter *cutter, const fv_cut_part *part, group *g) {
    const qmatrix *skins = fv_items_in(cutter, FV_LIST_CORNER_SKINS);
    for (int i = 0; i < 4; i++) {
        g->matrices[i] = &skins[g->corners[i]];
    }
    bases b = bases_of(g->matrices);
    uint32_t crushed = find_crushed(&b);
    return crushed ? make_rigid(part, g->matrices, crushed) : b;
}

bool fv_find_looks(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser) {
    if (!fv_make_room(cutter, FV_LIST_LOOKS, fv_count_in(cutter, FV_LIST_CORNERS),
                      sizeof(fv_look))) {
        return false;
    }
    const uint32_t *marked = fv_items_in(cutter, FV_LIST_MARKED);
    fv_look *looks = fv_items_in(cutter, FV_LIST_LOOKS);
    uint32_t corners[4];
    group g = {.corners = corners};
    bases b = make_rigid(part, g.matrices, 15);
    uint32_t last = part->marked.end - 1;
    for (uint32_t first = part->marked.begin; first <= last; first += 4) {
        for (uint32_t i = 0; i < 4; i++) {
            corners[i] = marked[first + i < last ? first + i : last];
            g.looks[i] = &looks[corners[i]];
        }
        if (poser->bones) {
            b = skinned_bases(cutter, part, &g);
        }
        write_surface(cutter, poser, &g, &b);
        write_lifts_and_ups(cutter, part, &g, &b);
    }
    return true;
}
