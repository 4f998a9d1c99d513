// A posed triangle is flat, but a point with a mix of its corners' weights bows away from it as the
// joint bends. Other weights move the point across the joint and leave the bind shape as it is, so
// they can take back that part of the bow. For a hinge, what is right at one angle is right at all.
#include "projection/refit.h"

#include "geometry/influences.h"

// A bow below this part of the distance to the corners is left, so rounding never shifts a weight.
#define LEAST_BOW 0.02f

// A ball joint also turns in ways that this pose does not show, so the fit goes only part of the
// way, and less where it would take a large shift of weight.
#define DAMPING 1.5f
#define LARGE_SHIFT_DAMPING 2.0f

// From where the merged weights take the point to its place on the posed triangle, fading to
// nothing at LEAST_BOW. `own` is the point before bones. False if there is nothing to take back.
static bool find_bow(const fv_cutter *cutter, const fv_point *point, quad *own, quad *bow) {
    const fv_face *face = (const fv_face *)fv_items_in(cutter, FV_LIST_FACES) + point->face;
    const fv_look *looks = fv_items_in(cutter, FV_LIST_LOOKS);
    const qmatrix *skins = fv_items_in(cutter, FV_LIST_CORNER_SKINS);
    quad first = looks[face->corners[0]].position;
    quad edges[3] = {q_zero(), q_sub(looks[face->corners[1]].position, first),
                     q_sub(looks[face->corners[2]].position, first)};
    quad shares = point->at.shares;
    quad inward = q_mix(edges[0], edges[1], edges[2], shares);
    quad ways[3];
    for (int k = 0; k < 3; k++) {
        ways[k] = q_map_vector(&skins[face->corners[k]], q_sub(edges[k], inward));
    }
    quad whole = q_mix(ways[0], ways[1], ways[2], shares);
    quad squares = q_sums(q_mul(ways[0], ways[0]), q_mul(ways[1], ways[1]), q_mul(ways[2], ways[2]),
                          q_mul(whole, whole));
    float least = LEAST_BOW * LEAST_BOW * q_dot(squares, shares) + 1e-30f;
    float squared = q_lane(squares, 3);
    if (!(squared > least && squared < 1e30f)) {
        return false;
    }
    *own = q_add(first, inward);
    *bow = q_scale(whole, 1 - least / squared);
    return true;
}

// Each weight grows by how far its bone alone would take the point along the bow.
static void shift_weights(fv_influence *list, int count, const float *bones, quad own, quad bow) {
    quad pulls[FV_MAX_INFLUENCES];
    quad mean = q_zero();
    for (int i = 0; i < count; i++) {
        qmatrix bone = fv_raw_bone(bones, list[i].bone);
        pulls[i] = q_map_point(&bone, own);
        mean = q_add_scaled(mean, pulls[i], list[i].weight);
    }
    float variance = 0;
    for (int i = 0; i < count; i++) {
        pulls[i] = q_sub(pulls[i], mean);
        variance += list[i].weight * q_dot(pulls[i], pulls[i]);
    }
    float rate = 1 / (DAMPING * variance + LARGE_SHIFT_DAMPING * q_dot(bow, bow) + 1e-30f);
    for (int i = 0; i < count && rate > 0; i++) {
        list[i].weight *= fmaxf(1 + rate * q_dot(pulls[i], bow), 0.01f);
    }
}

void fv_refit_skin(const fv_cutter *cutter, const fv_cut_part *part, uint32_t point,
                   fv_decal_skin *skin) {
    quad own;
    quad bow;
    if (!find_bow(cutter, (const fv_point *)fv_items_in(cutter, FV_LIST_POINTS) + point, &own,
                  &bow)) {
        return;
    }
    fv_influence list[FV_MAX_INFLUENCES];
    int count = 0;
    for (; count < FV_MAX_INFLUENCES && skin->weights[count] > 0; count++) {
        list[count] = (fv_influence){skin->bones[count], skin->weights[count]};
    }
    shift_weights(list, count, fv_placed_bones(cutter, part), own, bow);
    fv_write_skin(skin, list, fv_settle_influences(list, count, count));
}
