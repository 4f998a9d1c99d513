// Makes faces of the triangles that are near the box, and marks those that face the projector.
#include "projection/cutter.h"
#include "projection/fours.h"

// Drops each triangle whose corners are all past one side of the box.
static uint32_t keep_near_triangles(const fv_cutter *cutter) {
    const uint32_t *sides = fv_items_in(cutter, FV_LIST_CORNER_SIDES);
    fv_triangle *triangles = fv_items_in(cutter, FV_LIST_NEAR);
    uint32_t count = fv_count_in(cutter, FV_LIST_TRIANGLES);
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += FV_BATCH) {
        const fv_triangle *batch = triangles + first;
        uint32_t near = 0;
        for (size_t i = fv_batch_size(first, count); i-- > 0;) {
            const uint32_t *c = batch[i].corners;
            near = 2 * near + ((sides[c[0]] & sides[c[1]] & sides[c[2]]) == 0);
        }
        while (near) {
            triangles[kept++] = batch[fv_take_bit(&near)];
        }
    }
    return kept;
}

// One corner of each of four triangles.
FV_QUAD fv_fours across_triangles(const fv_corner *corners, const fv_triangle four[4], int k) {
    return fours_of(corners[four[0].corners[k]].position, corners[four[1].corners[k]].position,
                    corners[four[2].corners[k]].position, corners[four[3].corners[k]].position);
}

// The normals of four triangles' anticlockwise sides times `signs`. Returns a bit for each triangle
// that is wider than its corners' rounding.
FV_QUAD unsigned find_normals(const fv_corner *corners, const fv_triangle four[4], quad signs,
                              fv_fours *normals) {
    fv_fours a = across_triangles(corners, four, 0);
    fv_fours u = fours_sub(across_triangles(corners, four, 1), a);
    fv_fours v = fours_sub(across_triangles(corners, four, 2), a);
    fv_fours cross = fours_cross(u, v);
    quad squared = fours_dot(cross, cross);
    quad edges = q_add(fours_dot(u, u), fours_dot(v, v));
    quad least = q_add(q_mul(q_scale(edges, 1e-13f), q_add(edges, q_splat(1))), q_splat(1e-30f));
    *normals = fours_scale(cross, q_div(signs, q_sqrt(q_max(squared, least))));
    return q_less_bits(least, squared) & q_less_bits(squared, q_splat(1e37f));
}

static float front_sign(const fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                        const fv_triangle *triangle) {
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    return fv_is_clockwise(poser, vertices[triangle->corners[0]]) == part->is_mirrored ? 1 : -1;
}

// Four at a time, so the triangles and the room for faces must go on to a multiple of four.
static void write_faces(const fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                        uint32_t count, fv_face *restrict faces) {
    const fv_triangle *triangles = fv_items_in(cutter, FV_LIST_NEAR);
    const fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    float signs[4];
    q_store(signs, q_splat(front_sign(cutter, part, poser, triangles)));
    for (uint32_t first = 0; first < count; first += 4, faces += 4) {
        const fv_triangle *four = triangles + first;
        for (int i = 0; i < 4 && poser->has_mirrored_bones; i++) {
            signs[i] = front_sign(cutter, part, poser, &four[i]);
        }
        fv_fours normals;
        unsigned real = find_normals(corners, four, q_load(signs), &normals);
        quad cosines = cutter->cut.projection->back_faces ? q_abs(normals.z) : normals.z;
        quad each[4];
        fours_split(normals, q_one_if_less(q_splat(cutter->cut.least_cosine), cosines), each);
        for (int i = 0; i < 4; i++) {
            faces[i].normal = real >> i & 1 ? each[i] : q_zero();
            memcpy(faces[i].corners, four[i].corners, sizeof faces[i].corners);
            faces[i].triangle = four[i].number;
        }
    }
}

static void add_normals_to_corners(const fv_cutter *cutter, fv_item_range range) {
    const fv_face *faces = fv_items_in(cutter, FV_LIST_FACES);
    fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    for (const fv_face *face = faces + range.begin; face < faces + range.end; face++) {
        quad counted = q_mul(face->normal, q_spread(face->normal, 3));
        fv_corner *three[3] = {&corners[face->corners[0]], &corners[face->corners[1]],
                               &corners[face->corners[2]]};
        for (int k = 0; k < 3; k++) {
            three[k]->normals = q_add(three[k]->normals, counted);
        }
    }
}

static void list_marked_corners(fv_cutter *cutter, fv_item_range range) {
    const fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    uint32_t *list = fv_items_in(cutter, FV_LIST_MARKED);
    uint32_t next = fv_count_in(cutter, FV_LIST_MARKED);
    for (uint32_t first = range.begin; first < range.end; first += FV_BATCH) {
        uint32_t marked = 0;
        for (uint32_t i = fv_batch_size(first, range.end); i-- > 0;) {
            marked = 2 * marked + (q_lane(corners[first + i].normals, 3) > 0);
        }
        while (marked) {
            list[next++] = first + fv_take_bit(&marked);
        }
    }
    cutter->lists[FV_LIST_MARKED].count = next;
}

bool fv_add_faces(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser) {
    fv_item_range corners = part->corners;
    uint32_t count = keep_near_triangles(cutter);
    if (count == 0) {
        return true;
    }
    if (!fv_make_room(cutter, FV_LIST_FACES, count + 3, sizeof(fv_face)) ||
        !fv_make_room(cutter, FV_LIST_MARKED, corners.end - corners.begin, sizeof(uint32_t))) {
        return false;
    }
    fv_triangle *triangles = fv_items_in(cutter, FV_LIST_NEAR);
    triangles[count] = triangles[count + 1] = triangles[count + 2] = triangles[count - 1];
    part->faces.begin = fv_count_in(cutter, FV_LIST_FACES);
    fv_face *faces = (fv_face *)fv_items_in(cutter, FV_LIST_FACES) + part->faces.begin;
    write_faces(cutter, part, poser, count, faces);
    part->faces.end = part->faces.begin + count;
    cutter->lists[FV_LIST_FACES].count = part->faces.end;
    add_normals_to_corners(cutter, part->faces);
    part->marked.begin = fv_count_in(cutter, FV_LIST_MARKED);
    list_marked_corners(cutter, corners);
    part->marked.end = fv_count_in(cutter, FV_LIST_MARKED);
    return true;
}
