// Turns the triangles that a search found into corners and faces.
#include "projection/cutter.h"

typedef struct table_slot {
    uint32_t vertex;
    uint32_t corner;
} table_slot;

// Gives each vertex one corner, and makes the triangles refer to those.
static bool add_corners(fv_cutter *cutter) {
    uint32_t count = fv_count(cutter, FV_LIST_TRIANGLES);
    int bits = 0;
    if (!fv_clear_table(cutter, 4 * count, sizeof(table_slot), &bits) ||
        !fv_make_room(cutter, FV_LIST_CORNERS, 3 * count, sizeof(fv_corner))) {
        return false;
    }
    fv_triangle *triangles = fv_items(cutter, FV_LIST_TRIANGLES);
    table_slot *table = fv_items(cutter, FV_LIST_TABLE);
    fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    uint32_t next = fv_count(cutter, FV_LIST_CORNERS);
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = triangles[i].corners[k];
            uint32_t slot = fv_table_slot(vertex, bits);
            while ((table[slot].vertex != vertex) & (table[slot].vertex != FV_NONE)) {
                slot = (slot + 1) & ((1U << bits) - 1);
            }
            // Whether the vertex is new cannot be predicted, so nothing branches on it.
            uint32_t corner = table[slot].corner < next ? table[slot].corner : next;
            table[slot] = (table_slot){vertex, corner};
            corners[next].vertex = vertex;
            next += corner == next;
            triangles[i].corners[k] = corner;
        }
    }
    cutter->lists[FV_LIST_CORNERS].count = next;
    return true;
}

static void place_corners(fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                          fv_range range) {
    fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    for (fv_corner *corner = corners + range.begin; corner < corners + range.end; corner++) {
        quad own = q_sub(fv_posed_position(poser, corner->vertex), part->origin);
        corner->position = q_map_point(&part->to_box, own);
        corner->normals = q_zero();
        corner->beyond = fv_sides_passed(corner->position, cutter->cut.half_size);
        corner->point = corner->cuts = FV_NONE;
    }
}

// Drops each triangle whose corners are all past one side of the box.
static uint32_t keep_near_triangles(const fv_cutter *cutter) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    fv_triangle *triangles = fv_items(cutter, FV_LIST_TRIANGLES);
    uint32_t count = fv_count(cutter, FV_LIST_TRIANGLES);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *c = triangles[i].corners;
        bool is_near = (corners[c[0]].beyond & corners[c[1]].beyond & corners[c[2]].beyond) == 0;
        triangles[kept] = triangles[i];
        kept += is_near;
    }
    return kept;
}

// Of the side that is anticlockwise. False if the triangle is no wider than its corners' rounding.
static bool find_normal(quad a, quad b, quad c, quad *normal) {
    quad ab = q_sub(b, a);
    quad ac = q_sub(c, a);
    quad cross = q_cross(ab, ac);
    float squared = q_dot(cross, cross);
    float edges = q_dot(q_add(q_mul(ab, ab), q_mul(ac, ac)), q_splat(1));
    if (!(squared > 1e-13f * edges * (edges + 1) + 1e-30f && squared < 1e37f)) {
        return false;
    }
    *normal = q_scale(cross, 1 / sqrtf(squared));
    return true;
}

static void add_near_faces(fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                           uint32_t count) {
    const fv_projection *projection = cutter->cut.projection;
    const fv_triangle *triangles = fv_items(cutter, FV_LIST_TRIANGLES);
    fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    uint32_t next = fv_count(cutter, FV_LIST_FACES);
    for (const fv_triangle *triangle = triangles; triangle < triangles + count; triangle++) {
        const uint32_t *c = triangle->corners;
        quad normal;
        if (!find_normal(corners[c[0]].position, corners[c[1]].position, corners[c[2]].position,
                         &normal)) {
            continue;
        }
        if (fv_is_clockwise(poser, corners[c[0]].vertex) != part->is_mirrored) {
            normal = q_sub(q_zero(), normal);
        }
        float cosine = projection->back_faces ? fabsf(q_lane(normal, 2)) : q_lane(normal, 2);
        bool is_marked = cosine > cutter->cut.least_cosine;
        faces[next] = (fv_face){normal, {c[0], c[1], c[2]}, triangle->number, is_marked};
        next += is_marked || projection->occlusion;
        if (is_marked) {
            quad counted = q_add(normal, q_make(0, 0, 0, 1));
            for (int k = 0; k < 3; k++) {
                corners[c[k]].normals = q_add(corners[c[k]].normals, counted);
            }
        }
    }
    cutter->lists[FV_LIST_FACES].count = next;
}

static void list_marked_corners(fv_cutter *cutter, fv_range range) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    uint32_t next = fv_count(cutter, FV_LIST_MARKED);
    for (uint32_t corner = range.begin; corner < range.end; corner++) {
        marked[next] = corner;
        next += q_lane(corners[corner].normals, 3) > 0;
    }
    cutter->lists[FV_LIST_MARKED].count = next;
}

bool fv_add_faces(fv_cutter *cutter, fv_part *part, const fv_poser *poser) {
    if (fv_count(cutter, FV_LIST_TRIANGLES) == 0) {
        return true;
    }
    fv_range corners = {.begin = fv_count(cutter, FV_LIST_CORNERS)};
    if (!add_corners(cutter)) {
        return false;
    }
    corners.end = fv_count(cutter, FV_LIST_CORNERS);
    place_corners(cutter, part, poser, corners);
    uint32_t count = keep_near_triangles(cutter);
    if (!fv_make_room(cutter, FV_LIST_FACES, count, sizeof(fv_face)) ||
        !fv_make_room(cutter, FV_LIST_MARKED, corners.end - corners.begin, sizeof(uint32_t))) {
        return false;
    }
    part->faces.begin = fv_count(cutter, FV_LIST_FACES);
    add_near_faces(cutter, part, poser, count);
    part->faces.end = fv_count(cutter, FV_LIST_FACES);
    part->marked.begin = fv_count(cutter, FV_LIST_MARKED);
    list_marked_corners(cutter, corners);
    part->marked.end = fv_count(cutter, FV_LIST_MARKED);
    return true;
}
