// Cuts faces to the box.
//
// Most faces are whole or cross one side. They are sorted by kind first and each kind has its own
// loop, since the CPU cannot guess which kind comes next.
#include "projection/join.h"

typedef enum face_kind {
    WHOLE,
    ONE_CORNER_OUT, // Past one side only, as is the next.
    TWO_CORNERS_OUT,
    ANY_CUT,
    KIND_COUNT,
} face_kind;

// These come first, when no corner has a point. Each of their corners is claimed by one of them,
// as 4 * face + k, and then gets its point, so that this is not asked again for every face.
static void add_whole_faces(fv_joiner *shared, const uint32_t *whole, uint32_t count,
                            fv_item_range corners) {
    fv_joiner j = *shared;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t face = whole[i];
        fv_face self = j.faces[face];
        for (uint32_t k = 0; k < 3; k++) {
            j.corner_points[self.corners[k]] = 4 * face + k;
        }
    }
    for (uint32_t first = corners.begin; first < corners.end; first += FV_BATCH) {
        uint32_t claimed = 0;
        for (uint32_t i = fv_batch_size(first, corners.end); i-- > 0;) {
            claimed = 2 * claimed + (j.corner_points[first + i] != FV_NO_ITEM);
        }
        while (claimed) {
            uint32_t corner = first + fv_take_bit(&claimed);
            uint32_t claim = j.corner_points[corner];
            fv_polygon_point at = {j.corners[corner].position, q_load(fv_corner_shares[claim % 4])};
            j.corner_points[corner] =
                fv_add_point(&j, FV_NO_ITEM, (fv_point){at, claim / 4, corner});
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *c = j.faces[whole[i]].corners;
        fv_add_triangle(&j, j.corner_points[c[0]], j.corner_points[c[1]], j.corner_points[c[2]]);
    }
    *shared = j;
}

FV_QUAD uint32_t sides_of(const fv_joiner *j, uint32_t face, int k) {
    return j->corner_sides[j->faces[face].corners[k]];
}

FV_QUAD uint32_t sides_crossed(const fv_joiner *j, uint32_t face) {
    return sides_of(j, face, 0) | sides_of(j, face, 1) | sides_of(j, face, 2);
}

// One corner is alone on its side of the plane. Returns false, with nothing added, if any is on it.
FV_QUAD bool add_face_across_a_side(fv_joiner *j, uint32_t face, const fv_plane *sides,
                                    face_kind kind) {
    static const int following[4] = {1, 2, 0, 1};
    uint32_t crossed = sides_crossed(j, face);
    uint32_t alone = kind == ONE_CORNER_OUT ? crossed : 0;
    int a = (sides_of(j, face, 1) == alone) + 2 * (sides_of(j, face, 2) == alone);
    int b = following[a];
    int c = following[a + 1];
    fv_polygon_point at[3] = {fv_corner_of(j, face, a), fv_corner_of(j, face, b),
                              fv_corner_of(j, face, c)};
    fv_plane side = sides[fv_lowest_bit(crossed)];
    float heights[3] = {fv_height_above(side, at[0].position),
                        fv_height_above(side, at[1].position),
                        fv_height_above(side, at[2].position)};
    if (fabsf(heights[0]) < 2 * FV_ON_PLANE || fabsf(heights[1]) < 2 * FV_ON_PLANE ||
        fabsf(heights[2]) < 2 * FV_ON_PLANE) {
        return false;
    }
    uint32_t ab =
        fv_point_on_edge(j, face, a, b, fv_crossing(&at[0], heights[0], &at[1], heights[1]));
    uint32_t ac =
        fv_point_on_edge(j, face, a, c, fv_crossing(&at[0], heights[0], &at[2], heights[2]));
    if (kind == TWO_CORNERS_OUT) {
        fv_add_triangle(j, fv_point_at_corner(j, face, a), ab, ac);
        return true;
    }
    uint32_t last = fv_point_at_corner(j, face, c);
    fv_add_triangle(j, ab, fv_point_at_corner(j, face, b), last);
    fv_add_triangle(j, ab, last, ac);
    return true;
}

static void save_counts(fv_cutter *cutter, const fv_joiner *j) {
    cutter->lists[FV_LIST_POINTS].count = j->point_count;
    cutter->lists[FV_LIST_INDICES].count = j->index_count;
}

static bool make_room_for(fv_cutter *cutter, fv_joiner *j, uint64_t points, uint64_t triangles) {
    save_counts(cutter, j);
    bool has_room = fv_make_room(cutter, FV_LIST_POINTS, points + 1, sizeof(fv_point)) &&
                    fv_make_room(cutter, FV_LIST_INDICES, 3 * triangles, sizeof(uint32_t));
    j->points = fv_items_in(cutter, FV_LIST_POINTS);
    j->indices = fv_items_in(cutter, FV_LIST_INDICES);
    return has_room;
}

static bool add_polygon(fv_cutter *cutter, fv_joiner *j, uint32_t face, const fv_polygon *polygon) {
    if (!make_room_for(cutter, j, FV_MAX_POLYGON_POINTS, FV_MAX_POLYGON_POINTS)) {
        return false;
    }
    uint32_t first = fv_find_point(j, face, polygon->points[0]);
    uint32_t previous = fv_find_point(j, face, polygon->points[1]);
    for (int i = 2; i < polygon->count; i++) {
        uint32_t point = fv_find_point(j, face, polygon->points[i]);
        fv_add_triangle(j, first, previous, point);
        previous = point;
    }
    return true;
}

static bool add_visible_parts(fv_cutter *cutter, fv_joiner *j, uint32_t face,
                              const fv_polygon *polygon) {
    if (!fv_find_visible_parts(cutter, &j->faces[face], polygon)) {
        return false;
    }
    const fv_polygon *parts = fv_items_in(cutter, FV_LIST_VISIBLE);
    for (uint32_t i = 0; i < fv_count_in(cutter, FV_LIST_VISIBLE); i++) {
        if (!add_polygon(cutter, j, face, &parts[i])) {
            return false;
        }
    }
    return true;
}

static bool add_any_face(fv_cutter *cutter, fv_joiner *j, uint32_t face, const fv_plane *sides) {
    fv_polygon polygons[2];
    fv_polygon *piece = &polygons[0];
    piece->count = 3;
    for (int k = 0; k < 3; k++) {
        piece->points[k] = fv_corner_of(j, face, k);
    }
    for (uint32_t left = sides_crossed(j, face); left && piece->count > 0; left &= left - 1) {
        fv_polygon *kept = piece == &polygons[0] ? &polygons[1] : &polygons[0];
        fv_clip_polygon(piece, sides[fv_lowest_bit(left)], kept);
        piece = kept;
    }
    if (piece->count == 0) {
        return true;
    }
    return cutter->cut.projection->occlusion ? add_visible_parts(cutter, j, face, piece)
                                             : add_polygon(cutter, j, face, piece);
}

// The plane for each bit of fv_sides_passed.
static void find_sides(quad half_size, fv_plane sides[7]) {
    for (int axis = 0; axis < 3; axis++) {
        quad inward = q_load(fv_corner_shares[axis]);
        quad height = q_make(0, 0, 0, q_lane(half_size, axis));
        sides[axis] = q_sub(height, inward);
        sides[axis + 4] = q_add(height, inward);
    }
}

typedef struct sorted_faces {
    uint32_t *of_kind[KIND_COUNT];
    uint32_t counts[KIND_COUNT];
} sorted_faces;

static void file_face(sorted_faces *sorted, face_kind kind, uint32_t face) {
    sorted->of_kind[kind][sorted->counts[kind]++] = face;
}

static face_kind kind_of_cut(const fv_joiner *j, uint32_t face) {
    uint32_t crossed = sides_crossed(j, face);
    uint32_t sum = sides_of(j, face, 0) + sides_of(j, face, 1) + sides_of(j, face, 2);
    bool crosses_several = (crossed & (crossed - 1)) != 0;
    return crosses_several ? ANY_CUT : ONE_CORNER_OUT + (sum != crossed);
}

// Leaves out those that are not marked.
static sorted_faces sort_faces(const fv_cutter *cutter, const fv_joiner *j, fv_item_range range) {
    sorted_faces sorted = {.counts = {0}};
    uint32_t whole_count = 0;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t *order = fv_items_in(cutter, FV_LIST_SPARE);
        sorted.of_kind[kind] = order + kind * (range.end - range.begin);
    }
    for (uint32_t first = range.begin; first < range.end; first += FV_BATCH) {
        uint32_t marked = 0;
        uint32_t cut = 0;
        for (uint32_t i = fv_batch_size(first, range.end); i-- > 0;) {
            marked = 2 * marked + fv_is_marked(&j->faces[first + i]);
            cut = 2 * cut + (sides_crossed(j, first + i) != 0);
        }
        bool cuts_all = cutter->cut.projection->occlusion;
        for (uint32_t whole = cuts_all ? 0 : marked & ~cut; whole;) {
            sorted.of_kind[WHOLE][whole_count++] = first + fv_take_bit(&whole);
        }
        for (cut = cuts_all ? marked : marked & cut; cut;) {
            uint32_t face = first + fv_take_bit(&cut);
            file_face(&sorted, cuts_all ? ANY_CUT : kind_of_cut(j, face), face);
        }
    }
    sorted.counts[WHOLE] = whole_count;
    return sorted;
}

static void add_faces_across_a_side(fv_joiner *shared, sorted_faces *sorted,
                                    const fv_plane *sides) {
    fv_joiner j = *shared;
    for (face_kind kind = ONE_CORNER_OUT; kind <= TWO_CORNERS_OUT; kind++) {
        for (uint32_t i = 0; i < sorted->counts[kind]; i++) {
            if (!add_face_across_a_side(&j, sorted->of_kind[kind][i], sides, kind)) {
                file_face(sorted, ANY_CUT, sorted->of_kind[kind][i]);
            }
        }
    }
    *shared = j;
}

bool fv_clip_faces(fv_cutter *cutter, fv_cut_part *part) {
    uint64_t count = part->faces.end - part->faces.begin;
    if (!fv_make_room(cutter, FV_LIST_SPARE, KIND_COUNT * count, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_POINTS, part->corners.end, sizeof(uint32_t))) {
        return false;
    }
    fv_joiner j = {.faces = fv_items_in(cutter, FV_LIST_FACES),
                   .corners = fv_items_in(cutter, FV_LIST_CORNERS),
                   .corner_sides = fv_items_in(cutter, FV_LIST_CORNER_SIDES),
                   .corner_points = fv_items_in(cutter, FV_LIST_CORNER_POINTS),
                   .index_count = fv_count_in(cutter, FV_LIST_INDICES)};
    memset(j.corner_points + part->corners.begin, 0xff,
           (part->corners.end - part->corners.begin) * sizeof(uint32_t));
    part->indices.begin = j.index_count;
    sorted_faces sorted = sort_faces(cutter, &j, part->faces);
    uint64_t cut_count = (uint64_t)sorted.counts[ONE_CORNER_OUT] + sorted.counts[TWO_CORNERS_OUT] +
                         sorted.counts[ANY_CUT];
    if (!fv_clear_table(cutter, 8 * cut_count, sizeof(fv_cut_slot), &j.cut_bits) ||
        !make_room_for(cutter, &j, part->marked.end - part->marked.begin + 2 * cut_count,
                       count + cut_count)) {
        return false;
    }
    j.cuts = fv_items_in(cutter, FV_LIST_TABLE);
    j.cut_room = 1U << (j.cut_bits - 1);

    fv_plane sides[7];
    find_sides(cutter->cut.half_size, sides);
    add_whole_faces(&j, sorted.of_kind[WHOLE], sorted.counts[WHOLE], part->corners);
    add_faces_across_a_side(&j, &sorted, sides);
    for (uint32_t i = 0; i < sorted.counts[ANY_CUT]; i++) {
        if (!add_any_face(cutter, &j, sorted.of_kind[ANY_CUT][i], sides)) {
            return false;
        }
    }
    save_counts(cutter, &j);
    part->indices.end = j.index_count;
    return true;
}
