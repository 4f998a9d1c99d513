// Cuts faces to the box, and joins the pieces where they share a corner or a cut.
#include "projection/cutter.h"

static inline uint32_t append_point(fv_cutter *cutter, fv_point point) {
    fv_point *points = fv_items(cutter, FV_LIST_POINTS);
    points[fv_count(cutter, FV_LIST_POINTS)] = point;
    return cutter->lists[FV_LIST_POINTS].count++;
}

// Whether the corner has a point yet cannot be predicted, so nothing branches on it.
static inline uint32_t point_at_corner(fv_cutter *cutter, uint32_t face, fv_corner *corner,
                                       quad shares) {
    uint32_t next = fv_count(cutter, FV_LIST_POINTS);
    fv_point *point = (fv_point *)fv_items(cutter, FV_LIST_POINTS) + next;
    point->at = (fv_polygon_point){corner->position, shares};
    point->face = face;
    uint32_t found = corner->point < next ? corner->point : next;
    cutter->lists[FV_LIST_POINTS].count = next + (found == next);
    return corner->point = found;
}

static uint32_t point_on_edge(fv_cutter *cutter, uint32_t face, uint32_t a, uint32_t b,
                              const fv_polygon_point *at) {
    fv_corner *near = (fv_corner *)fv_items(cutter, FV_LIST_CORNERS) + (a < b ? a : b);
    uint32_t far = a < b ? b : a;
    const fv_point *points = fv_items(cutter, FV_LIST_POINTS);
    for (uint32_t cut = near->cuts; cut != FV_NONE; cut = points[cut].next_cut) {
        if (points[cut].far_corner == far && q_same(points[cut].at.position, at->position)) {
            return cut;
        }
    }
    near->cuts = append_point(cutter, (fv_point){*at, face, far, near->cuts});
    return near->cuts;
}

static uint32_t find_point(fv_cutter *cutter, uint32_t face, const fv_polygon_point *at) {
    // For each set of corners that have a share, the first and the last of them.
    static const int ends[8][2] = {{0, 0}, {0, 0}, {1, 1}, {0, 1}, {2, 2}, {0, 2}, {1, 2}, {0, 2}};
    unsigned sharing = q_less_bits(q_zero(), at->shares) & 7U;
    if (sharing == 7U) {
        return append_point(cutter, (fv_point){*at, face, FV_NONE, FV_NONE});
    }
    const uint32_t *corners = ((const fv_face *)fv_items(cutter, FV_LIST_FACES))[face].corners;
    uint32_t a = corners[ends[sharing][0]];
    uint32_t b = corners[ends[sharing][1]];
    if (a != b) {
        return point_on_edge(cutter, face, a, b, at);
    }
    return point_at_corner(cutter, face, (fv_corner *)fv_items(cutter, FV_LIST_CORNERS) + a,
                           at->shares);
}

static bool make_room_for(fv_cutter *cutter, uint64_t points, uint64_t triangles) {
    return fv_make_room(cutter, FV_LIST_POINTS, points, sizeof(fv_point)) &&
           fv_make_room(cutter, FV_LIST_INDICES, 3 * triangles, sizeof(uint32_t));
}

static inline void add_triangle(fv_cutter *cutter, uint32_t a, uint32_t b, uint32_t c) {
    fv_list *list = &cutter->lists[FV_LIST_INDICES];
    uint32_t *indices = (uint32_t *)list->buffer.data + list->count;
    list->count += 3;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
}

bool fv_add_polygon(fv_cutter *cutter, uint32_t face, const fv_polygon *polygon) {
    if (!make_room_for(cutter, FV_MAX_POLYGON_POINTS, FV_MAX_POLYGON_POINTS)) {
        return false;
    }
    uint32_t first = find_point(cutter, face, &polygon->points[0]);
    uint32_t previous = find_point(cutter, face, &polygon->points[1]);
    for (int i = 2; i < polygon->count; i++) {
        uint32_t point = find_point(cutter, face, &polygon->points[i]);
        add_triangle(cutter, first, previous, point);
        previous = point;
    }
    return true;
}

static void add_whole_face(fv_cutter *cutter, uint32_t face) {
    const uint32_t *c = ((const fv_face *)fv_items(cutter, FV_LIST_FACES))[face].corners;
    fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    uint32_t first = point_at_corner(cutter, face, &corners[c[0]], q_make(1, 0, 0, 0));
    uint32_t second = point_at_corner(cutter, face, &corners[c[1]], q_make(0, 1, 0, 0));
    uint32_t third = point_at_corner(cutter, face, &corners[c[2]], q_make(0, 0, 1, 0));
    add_triangle(cutter, first, second, third);
}

static uint32_t sides_crossed(const fv_corner *corners, const fv_face *face) {
    const uint32_t *c = face->corners;
    return corners[c[0]].beyond | corners[c[1]].beyond | corners[c[2]].beyond;
}

// `sides` has the plane for each bit of fv_sides_passed.
static bool add_cut_face(fv_cutter *cutter, uint32_t face, const fv_plane sides[7]) {
    const fv_face *self = (const fv_face *)fv_items(cutter, FV_LIST_FACES) + face;
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    fv_polygon polygons[2];
    fv_polygon *piece = &polygons[0];
    piece->count = 3;
    for (int k = 0; k < 3; k++) {
        piece->points[k] = (fv_polygon_point){corners[self->corners[k]].position,
                                              q_make(k == 0, k == 1, k == 2, 0)};
    }
    for (uint32_t left = sides_crossed(corners, self); left && piece->count > 0; left &= left - 1) {
        fv_polygon *kept = piece == &polygons[0] ? &polygons[1] : &polygons[0];
        fv_clip_polygon(piece, sides[fv_lowest_bit(left)], kept);
        piece = kept;
    }
    if (piece->count == 0) {
        return true;
    }
    return cutter->cut.projection->occlusion ? fv_add_visible_parts(cutter, face, piece)
                                             : fv_add_polygon(cutter, face, piece);
}

static void find_sides(quad half_size, fv_plane sides[7]) {
    for (int axis = 0; axis < 3; axis++) {
        quad inward = q_make(axis == 0, axis == 1, axis == 2, 0);
        quad height = q_make(0, 0, 0, q_lane(half_size, axis));
        sides[axis] = q_sub(height, inward);
        sides[axis + 4] = q_add(height, inward);
    }
}

// Writes the marked faces that need no cutting to the front of `order`, and the other marked ones
// to its back. Sorting them first saves a wrong guess by the CPU at most faces.
static fv_range sort_faces(const fv_cutter *cutter, fv_range range, uint32_t *order) {
    const fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    bool cuts_all = cutter->cut.projection->occlusion;
    fv_range gap = {0, range.end - range.begin};
    for (uint32_t face = range.begin; face < range.end; face++) {
        bool is_cut = cuts_all | (sides_crossed(corners, &faces[face]) != 0);
        order[gap.begin] = order[gap.end - 1] = face;
        gap.begin += !is_cut;
        gap.end -= is_cut & faces[face].is_marked;
    }
    return gap;
}

bool fv_clip_faces(fv_cutter *cutter, fv_part *part) {
    uint32_t count = part->faces.end - part->faces.begin;
    cutter->lists[FV_LIST_POINTS].count = 0;
    if (!fv_make_room(cutter, FV_LIST_ORDER, count, sizeof(uint32_t)) ||
        !make_room_for(cutter, part->marked.end - part->marked.begin + 1, count)) {
        return false;
    }
    uint32_t *order = fv_items(cutter, FV_LIST_ORDER);
    fv_range gap = sort_faces(cutter, part->faces, order);
    part->indices.begin = fv_count(cutter, FV_LIST_INDICES);
    for (uint32_t i = 0; i < gap.begin; i++) {
        add_whole_face(cutter, order[i]);
    }
    fv_plane sides[7];
    find_sides(cutter->cut.half_size, sides);
    for (uint32_t i = gap.end; i < count; i++) {
        if (!add_cut_face(cutter, order[i], sides)) {
            return false;
        }
    }
    part->indices.end = fv_count(cutter, FV_LIST_INDICES);
    return true;
}
