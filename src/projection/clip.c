// Cuts faces to the box, and joins the pieces where they share a corner or a cut.
//
// Most faces are whole or cross one side. They are sorted by kind first and each kind has its own
// loop, since the CPU cannot guess which kind comes next.
#include "projection/cutter.h"

typedef enum face_kind {
    WHOLE,
    ONE_CORNER_OUT, // Past one side only, as is the next.
    TWO_CORNERS_OUT,
    ANY_CUT,
    KIND_COUNT,
} face_kind;

// A point on an edge.
typedef struct cut_slot {
    uint32_t low_corner, high_corner;
    uint32_t share; // The bits of the low corner's.
    uint32_t point;
} cut_slot;

// A copy of what the loops use from the cutter, which the compiler can keep in registers.
typedef struct joiner {
    const fv_face *faces;
    const fv_corner *corners;
    const uint32_t *corner_sides;
    uint32_t *corner_points;
    fv_point *points;
    uint32_t *indices;
    cut_slot *cuts;
    uint32_t point_count, index_count;
    uint32_t cut_room; // How many more the table takes.
    int cut_bits;
} joiner;

static const float corner_shares[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

FV_QUAD fv_polygon_point corner_of(const joiner *j, uint32_t face, int k) {
    return (fv_polygon_point){j->corners[j->faces[face].corners[k]].position,
                              q_load(corner_shares[k])};
}

// Returns `known`, or adds the point if that is FV_NONE. Nothing branches on which.
FV_QUAD uint32_t add_point(joiner *j, uint32_t known, uint32_t face, fv_polygon_point at) {
    j->points[j->point_count].at = at;
    j->points[j->point_count].face = face;
    uint32_t point = known < j->point_count ? known : j->point_count;
    j->point_count += known == FV_NONE;
    return point;
}

FV_QUAD uint32_t point_at_corner(joiner *j, uint32_t face, int k) {
    uint32_t *point = &j->corner_points[j->faces[face].corners[k]];
    return *point = add_point(j, *point, face, corner_of(j, face, k));
}

FV_QUAD uint32_t point_on_edge(joiner *j, uint32_t face, int from, int to, fv_polygon_point at) {
    if (j->cut_room == 0) {
        return add_point(j, FV_NONE, face, at);
    }
    uint32_t a = j->faces[face].corners[from];
    uint32_t b = j->faces[face].corners[to];
    uint32_t shares[4];
    memcpy(shares, &at.shares, sizeof shares);
    cut_slot key = {a < b ? a : b, a < b ? b : a, shares[a < b ? from : to], 0};
    cut_slot *slot = NULL;
    uint32_t difference = 0;
    uint32_t place = fv_table_slot(key.low_corner * 0x10001U + key.high_corner, j->cut_bits);
    do {
        slot = &j->cuts[place++ & ((1U << j->cut_bits) - 1)];
        difference = (slot->low_corner ^ key.low_corner) | (slot->high_corner ^ key.high_corner) |
                     (slot->share ^ key.share);
    } while (fv_is_taken(slot->point, difference));
    j->cut_room -= slot->point == FV_NONE;
    key.point = add_point(j, slot->point, face, at);
    *slot = key;
    return key.point;
}

static uint32_t find_point(joiner *j, uint32_t face, fv_polygon_point at) {
    // For each set of corners that have a share, the first and the last of them.
    static const int ends[7][2] = {{0, 0}, {0, 0}, {1, 1}, {0, 1}, {2, 2}, {0, 2}, {1, 2}};
    unsigned sharing = q_less_bits(q_zero(), at.shares) & 7U;
    if (sharing == 7U) {
        return add_point(j, FV_NONE, face, at);
    }
    int first = ends[sharing][0];
    int last = ends[sharing][1];
    return first == last ? point_at_corner(j, face, first)
                         : point_on_edge(j, face, first, last, at);
}

FV_QUAD void add_triangle(joiner *j, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *indices = j->indices + j->index_count;
    j->index_count += 3;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
}

// These come first, when no corner has a point. Each of their corners is claimed by one of them,
// as 4 * face + k, and then gets its point, so that this is not asked again for every face.
static void add_whole_faces(joiner *shared, const uint32_t *whole, uint32_t count,
                            fv_range corners) {
    joiner j = *shared;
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
            claimed = 2 * claimed + (j.corner_points[first + i] != FV_NONE);
        }
        while (claimed) {
            uint32_t corner = first + fv_take_bit(&claimed);
            uint32_t claim = j.corner_points[corner];
            fv_polygon_point at = {j.corners[corner].position, q_load(corner_shares[claim % 4])};
            j.corner_points[corner] = add_point(&j, FV_NONE, claim / 4, at);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *c = j.faces[whole[i]].corners;
        add_triangle(&j, j.corner_points[c[0]], j.corner_points[c[1]], j.corner_points[c[2]]);
    }
    *shared = j;
}

FV_QUAD uint32_t sides_of(const joiner *j, uint32_t face, int k) {
    return j->corner_sides[j->faces[face].corners[k]];
}

FV_QUAD uint32_t sides_crossed(const joiner *j, uint32_t face) {
    return sides_of(j, face, 0) | sides_of(j, face, 1) | sides_of(j, face, 2);
}

// One corner is alone on its side of the plane. Returns false, with nothing added, if any is on it.
FV_QUAD bool add_face_across_a_side(joiner *j, uint32_t face, const fv_plane *sides,
                                    face_kind kind) {
    static const int following[4] = {1, 2, 0, 1};
    uint32_t crossed = sides_crossed(j, face);
    uint32_t alone = kind == ONE_CORNER_OUT ? crossed : 0;
    int a = (sides_of(j, face, 1) == alone) + 2 * (sides_of(j, face, 2) == alone);
    int b = following[a];
    int c = following[a + 1];
    fv_polygon_point at[3] = {corner_of(j, face, a), corner_of(j, face, b), corner_of(j, face, c)};
    fv_plane side = sides[fv_lowest_bit(crossed)];
    float heights[3] = {fv_height_above(side, at[0].position),
                        fv_height_above(side, at[1].position),
                        fv_height_above(side, at[2].position)};
    if (fabsf(heights[0]) < 2 * FV_ON_PLANE || fabsf(heights[1]) < 2 * FV_ON_PLANE ||
        fabsf(heights[2]) < 2 * FV_ON_PLANE) {
        return false;
    }
    uint32_t ab = point_on_edge(j, face, a, b, fv_crossing(&at[0], heights[0], &at[1], heights[1]));
    uint32_t ac = point_on_edge(j, face, a, c, fv_crossing(&at[0], heights[0], &at[2], heights[2]));
    if (kind == TWO_CORNERS_OUT) {
        add_triangle(j, point_at_corner(j, face, a), ab, ac);
        return true;
    }
    uint32_t last = point_at_corner(j, face, c);
    add_triangle(j, ab, point_at_corner(j, face, b), last);
    add_triangle(j, ab, last, ac);
    return true;
}

static void save_counts(fv_cutter *cutter, const joiner *j) {
    cutter->lists[FV_LIST_POINTS].count = j->point_count;
    cutter->lists[FV_LIST_INDICES].count = j->index_count;
}

static bool make_room_for(fv_cutter *cutter, joiner *j, uint64_t points, uint64_t triangles) {
    save_counts(cutter, j);
    bool has_room = fv_make_room(cutter, FV_LIST_POINTS, points + 1, sizeof(fv_point)) &&
                    fv_make_room(cutter, FV_LIST_INDICES, 3 * triangles, sizeof(uint32_t));
    j->points = fv_items(cutter, FV_LIST_POINTS);
    j->indices = fv_items(cutter, FV_LIST_INDICES);
    return has_room;
}

static bool add_polygon(fv_cutter *cutter, joiner *j, uint32_t face, const fv_polygon *polygon) {
    if (!make_room_for(cutter, j, FV_MAX_POLYGON_POINTS, FV_MAX_POLYGON_POINTS)) {
        return false;
    }
    uint32_t first = find_point(j, face, polygon->points[0]);
    uint32_t previous = find_point(j, face, polygon->points[1]);
    for (int i = 2; i < polygon->count; i++) {
        uint32_t point = find_point(j, face, polygon->points[i]);
        add_triangle(j, first, previous, point);
        previous = point;
    }
    return true;
}

static bool add_visible_parts(fv_cutter *cutter, joiner *j, uint32_t face,
                              const fv_polygon *polygon) {
    if (!fv_find_visible_parts(cutter, polygon)) {
        return false;
    }
    const fv_polygon *parts = fv_items(cutter, FV_LIST_VISIBLE);
    for (uint32_t i = 0; i < fv_count(cutter, FV_LIST_VISIBLE); i++) {
        if (!add_polygon(cutter, j, face, &parts[i])) {
            return false;
        }
    }
    return true;
}

static bool add_any_face(fv_cutter *cutter, joiner *j, uint32_t face, const fv_plane *sides) {
    fv_polygon polygons[2];
    fv_polygon *piece = &polygons[0];
    piece->count = 3;
    for (int k = 0; k < 3; k++) {
        piece->points[k] = corner_of(j, face, k);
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
        quad inward = q_load(corner_shares[axis]);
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

static face_kind kind_of_cut(const joiner *j, uint32_t face) {
    uint32_t crossed = sides_crossed(j, face);
    uint32_t sum = sides_of(j, face, 0) + sides_of(j, face, 1) + sides_of(j, face, 2);
    bool crosses_several = (crossed & (crossed - 1)) != 0;
    return crosses_several ? ANY_CUT : ONE_CORNER_OUT + (sum != crossed);
}

// Leaves out those that are not marked.
static sorted_faces sort_faces(const fv_cutter *cutter, const joiner *j, fv_range range) {
    sorted_faces sorted = {.counts = {0}};
    uint32_t whole_count = 0;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t *order = fv_items(cutter, FV_LIST_SPARE);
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

static void add_faces_across_a_side(joiner *shared, sorted_faces *sorted, const fv_plane *sides) {
    joiner j = *shared;
    for (face_kind kind = ONE_CORNER_OUT; kind <= TWO_CORNERS_OUT; kind++) {
        for (uint32_t i = 0; i < sorted->counts[kind]; i++) {
            if (!add_face_across_a_side(&j, sorted->of_kind[kind][i], sides, kind)) {
                file_face(sorted, ANY_CUT, sorted->of_kind[kind][i]);
            }
        }
    }
    *shared = j;
}

bool fv_clip_faces(fv_cutter *cutter, fv_part *part) {
    uint64_t count = part->faces.end - part->faces.begin;
    if (!fv_make_room(cutter, FV_LIST_SPARE, KIND_COUNT * count, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_POINTS, part->corners.end, sizeof(uint32_t))) {
        return false;
    }
    joiner j = {.faces = fv_items(cutter, FV_LIST_FACES),
                .corners = fv_items(cutter, FV_LIST_CORNERS),
                .corner_sides = fv_items(cutter, FV_LIST_CORNER_SIDES),
                .corner_points = fv_items(cutter, FV_LIST_CORNER_POINTS),
                .index_count = fv_count(cutter, FV_LIST_INDICES)};
    memset(j.corner_points + part->corners.begin, 0xff,
           (part->corners.end - part->corners.begin) * sizeof(uint32_t));
    part->indices.begin = j.index_count;
    sorted_faces sorted = sort_faces(cutter, &j, part->faces);
    uint64_t cut_count = (uint64_t)sorted.counts[ONE_CORNER_OUT] + sorted.counts[TWO_CORNERS_OUT] +
                         sorted.counts[ANY_CUT];
    if (!fv_clear_table(cutter, 8 * cut_count, sizeof(cut_slot), &j.cut_bits) ||
        !make_room_for(cutter, &j, part->marked.end - part->marked.begin + 2 * cut_count,
                       count + cut_count)) {
        return false;
    }
    j.cuts = fv_items(cutter, FV_LIST_TABLE);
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
