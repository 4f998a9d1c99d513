// Gives each vertex the bones of its triangle's corners, merged by bone.
//
// Cut points are merged four at a time, one in each lane, with bones as floats. Which bones meet
// and which is the heavier cannot be predicted, so every pair is compared and nothing branches.
#include "projection/cutter.h"
#include "projection/refit.h"

typedef struct four_influences {
    quad bones, weights;
} four_influences;

// The corners that have a share in a point, and then ones that have none.
typedef struct sharers {
    const fv_influence *lists[3];
    float shares[3];
} sharers;

// Returns how many have a share.
static inline int find_sharers(sharers *s, const fv_surface *surface,
                               const fv_decal_source *source) {
    // For each set of corners, their count and then the order.
    static const uint8_t orders[8][4] = {{3, 0, 1, 2}, {1, 0, 1, 2}, {1, 1, 0, 2}, {2, 0, 1, 2},
                                         {1, 2, 0, 1}, {2, 0, 2, 1}, {2, 1, 2, 0}, {3, 0, 1, 2}};
    const uint8_t *order = orders[q_less_bits(q_zero(), q_load3(source->barycentric))];
    for (int k = 0; k < 3; k++) {
        s->lists[k] = fv_influences_of(surface, source->corners[order[1 + k]]);
        s->shares[k] = source->barycentric[order[1 + k]];
    }
    return order[0];
}

FV_QUAD four_influences influences_at(const sharers s[4], int k, int place) {
    fv_influence a = s[0].lists[k][place];
    fv_influence b = s[1].lists[k][place];
    fv_influence c = s[2].lists[k][place];
    fv_influence d = s[3].lists[k][place];
    quad shares = q_make(s[0].shares[k], s[1].shares[k], s[2].shares[k], s[3].shares[k]);
    quad weights = q_mul(q_make(a.weight, b.weight, c.weight, d.weight), shares);
    return (four_influences){q_make((float)(int32_t)a.bone, (float)(int32_t)b.bone,
                                    (float)(int32_t)c.bone, (float)(int32_t)d.bone),
                             q_mul(weights, q_one_if_less(q_splat(1e-20f), weights))};
}

// A bone's weight goes to its first place in the list, and leaves 0 in the others.
static int merge_bones(four_influences *list, const sharers s[4], int sharer_count, int places) {
    for (int k = 0; k < sharer_count; k++) {
        for (int place = 0; place < places; place++) {
            four_influences next = influences_at(s, k, place);
            for (int i = 0; i < k * places; i++) {
                quad same = q_one_if_less(q_abs(q_sub(list[i].bones, next.bones)), q_splat(0.5f));
                quad moved = q_mul(next.weights, same);
                list[i].weights = q_add(list[i].weights, moved);
                next.weights = q_sub(next.weights, moved);
            }
            list[k * places + place] = next;
        }
    }
    return sharer_count * places;
}

// Of equal weights the lower bone is first, so both sides of a seam keep the same bones.
FV_QUAD void put_heavier_first(four_influences *a, four_influences *b) {
    quad rise = q_sub(b->bones, a->bones);
    quad wins_a_tie =
        q_sub(q_one_if_less(b->bones, a->bones), q_one_if_less(b->weights, a->weights));
    quad moved = q_mul(rise, q_max(q_one_if_less(a->weights, b->weights), wins_a_tie));
    four_influences first = {q_add(a->bones, moved), q_max(a->weights, b->weights)};
    *b = (four_influences){q_sub(b->bones, moved), q_min(a->weights, b->weights)};
    *a = first;
}

// Sorts the heaviest `kept` to the front, and returns the weight of the rest.
static quad keep_heaviest(four_influences *list, int count, int kept) {
    quad dropped = q_zero();
    for (int i = 1; i < count; i++) {
        four_influences sinking = list[i];
        for (int place = 0; place < (i < kept ? i : kept); place++) {
            put_heavier_first(&list[place], &sinking);
        }
        list[i] = sinking;
        dropped = i < kept ? dropped : q_add(dropped, sinking.weights);
    }
    return dropped;
}

static void write_four_skins(fv_decal_skin *const skins[4], const four_influences *list,
                             int count) {
    quad sums = q_zero();
    for (int place = 0; place < count; place++) {
        sums = q_add(sums, list[place].weights);
    }
    for (int i = 0; i < 4; i++) {
        *skins[i] = (fv_decal_skin){{0}, {0}};
    }
    for (int place = 0; place < count; place++) {
        quad weights = q_div(list[place].weights, sums);
        quad bones = q_mul(list[place].bones, q_one_if_less(q_zero(), weights));
        for (int i = 0; i < 4; i++) {
            skins[i]->bones[place] = (uint16_t)q_lane(bones, i);
            skins[i]->weights[place] = q_lane(weights, i);
        }
    }
}

// Returns a bit for each of the points that has kept all its bones.
static uint32_t mix_four_skins(const fv_cutter *cutter, const fv_cut_part *part,
                               const fv_surface *surface, const uint32_t points[4]) {
    const fv_decal_source *sources = fv_items_in(cutter, FV_LIST_SOURCES);
    sharers s[4];
    fv_decal_skin *skins[4];
    int sharer_count = 0;
    for (int i = 0; i < 4; i++) {
        int count = find_sharers(&s[i], surface, &sources[part->vertices.begin + points[i]]);
        sharer_count = count > sharer_count ? count : sharer_count;
        skins[i] =
            (fv_decal_skin *)fv_items_in(cutter, FV_LIST_SKINS) + part->skins.begin + points[i];
    }
    four_influences list[3 * FV_MAX_INFLUENCES];
    int count = merge_bones(list, s, sharer_count, surface->layout.influences);
    int limit = cutter->cut.projection->max_influences;
    int kept = count < limit ? count : limit;
    quad dropped = keep_heaviest(list, count, kept);
    write_four_skins(skins, list, kept);
    return q_less_bits(q_zero(), dropped) ^ 15U;
}

// A point at a corner has that vertex's bones. Lists the others, and returns their count.
static uint32_t copy_corners_skins(const fv_cutter *cutter, const fv_surface *surface,
                                   fv_decal_skin *restrict skins, uint32_t *restrict others) {
    const fv_point *points = fv_items_in(cutter, FV_LIST_POINTS);
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    int places = surface->layout.influences;
    bool all_fit = places <= cutter->cut.projection->max_influences;
    uint32_t other_count = 0;
    for (uint32_t i = 0; i < fv_count_in(cutter, FV_LIST_POINTS); i++) {
        if (points[i].corner != FV_NO_ITEM && all_fit) {
            fv_write_skin(&skins[i], fv_influences_of(surface, vertices[points[i].corner]), places);
        } else {
            others[other_count++] = i;
        }
    }
    return other_count;
}

bool fv_write_skins(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser) {
    uint32_t count = part->vertices.end - part->vertices.begin;
    if (!fv_make_room(cutter, FV_LIST_SKINS, count, sizeof(fv_decal_skin)) ||
        !fv_make_room(cutter, FV_LIST_SPARE, count + 3, sizeof(uint32_t))) {
        return false;
    }
    part->skins.begin = fv_count_in(cutter, FV_LIST_SKINS);
    part->skins.end = cutter->lists[FV_LIST_SKINS].count += count;
    fv_decal_skin *skins = (fv_decal_skin *)fv_items_in(cutter, FV_LIST_SKINS) + part->skins.begin;
    uint32_t *cut = fv_items_in(cutter, FV_LIST_SPARE);
    uint32_t cut_count = copy_corners_skins(cutter, poser->surface, skins, cut);
    for (uint32_t i = cut_count; i % 4 != 0; i++) {
        cut[i] = cut[i - 1];
    }
    for (uint32_t first = 0; first < cut_count; first += 4) {
        uint32_t complete = mix_four_skins(cutter, part, poser->surface, cut + first);
        for (uint32_t i = first; i < first + 4 && i < cut_count && poser->bones; i++) {
            if (complete >> (i - first) & 1U) {
                fv_refit_skin(cutter, part, cut[i], &skins[cut[i]]);
            }
        }
    }
    return true;
}
