// Gives each vertex of the triangles that a search found one corner, in box space.
#include "projection/cutter.h"

typedef struct table_slot {
    uint32_t vertex;
    uint32_t corner;
} table_slot;

typedef struct corner_table {
    table_slot *slots;
    int bits;
    uint32_t count;
} corner_table;

// Whether the vertex is new cannot be predicted, so nothing branches on it.
FV_QUAD uint32_t corner_for(corner_table *table, uint32_t vertex) {
    size_t place = fv_table_slot(vertex, table->bits);
    while (fv_is_taken(table->slots[place].corner, table->slots[place].vertex ^ vertex)) {
        place = (place + 1) & ((1U << table->bits) - 1);
    }
    uint32_t known = table->slots[place].corner;
    uint32_t corner = known < table->count ? known : table->count;
    table->count += known == FV_NONE;
    table->slots[place].vertex = vertex;
    return table->slots[place].corner = corner;
}

// Gives each vertex one corner, and fills FV_LIST_NEAR.
static bool number_corners(fv_cutter *cutter) {
    size_t count = fv_count(cutter, FV_LIST_TRIANGLES);
    int bits = 0;
    // write_faces reads up to three triangles more.
    if (!fv_clear_table(cutter, 4 * count, sizeof(table_slot), &bits) ||
        !fv_make_room(cutter, FV_LIST_NEAR, count + 3, sizeof(fv_triangle)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_VERTICES, 3 * count, sizeof(uint32_t))) {
        return false;
    }
    corner_table table = {fv_items(cutter, FV_LIST_TABLE), bits, fv_count(cutter, FV_LIST_CORNERS)};
    const fv_triangle *found = fv_items(cutter, FV_LIST_TRIANGLES);
    fv_triangle *near = fv_items(cutter, FV_LIST_NEAR);
    for (size_t i = 0; i < count; i++) {
        fv_triangle triangle = found[i];
        near[i].corners[0] = corner_for(&table, triangle.corners[0]);
        near[i].corners[1] = corner_for(&table, triangle.corners[1]);
        near[i].corners[2] = corner_for(&table, triangle.corners[2]);
        near[i].number = triangle.number;
    }
    uint32_t *vertices = fv_items(cutter, FV_LIST_CORNER_VERTICES);
    for (size_t i = 0; i < count; i++) {
        fv_triangle to = near[i];
        fv_triangle from = found[i];
        for (int k = 0; k < 3; k++) {
            vertices[to.corners[k]] = from.corners[k];
        }
    }
    cutter->lists[FV_LIST_CORNER_VERTICES].count = table.count;
    return true;
}

static void skin_corners(const fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                         fv_range range, fv_corner *restrict corners, qmatrix *restrict skins) {
    const uint32_t *vertices = fv_items(cutter, FV_LIST_CORNER_VERTICES);
    const float *bones = fv_placed_bones(cutter, part);
    for (size_t i = range.begin; i < range.end; i++) {
        qmatrix skin = skins[i] = fv_blend_bones(poser->surface, bones, vertices[i]);
        quad position = q_map_point(&skin, fv_morphed_position(poser, vertices[i]));
        corners[i] = (fv_corner){q_scale(position, part->scale), q_zero()};
    }
}

static void move_corners(const fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                         fv_range range, fv_corner *restrict corners) {
    const uint32_t *vertices = fv_items(cutter, FV_LIST_CORNER_VERTICES);
    for (size_t i = range.begin; i < range.end; i++) {
        fv_prefetch_vertex(poser->surface, vertices[i]);
        quad own = q_sub(fv_morphed_position(poser, vertices[i]), part->origin);
        corners[i] = (fv_corner){q_map_point(&part->to_box, own), q_zero()};
    }
}

static bool place_corners(fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                          fv_range range) {
    if (!fv_make_room(cutter, FV_LIST_CORNERS, range.end - range.begin, sizeof(fv_corner)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_SIDES, range.end, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_SKINS, poser->bones ? range.end : 0,
                      sizeof(qmatrix))) {
        return false;
    }
    cutter->lists[FV_LIST_CORNERS].count = range.end;
    fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    if (poser->bones) {
        skin_corners(cutter, part, poser, range, corners, fv_items(cutter, FV_LIST_CORNER_SKINS));
    } else {
        move_corners(cutter, part, poser, range, corners);
    }
    uint32_t *sides = fv_items(cutter, FV_LIST_CORNER_SIDES);
    quad half_size = cutter->cut.half_size;
    for (size_t i = range.begin; i < range.end; i++) {
        sides[i] = fv_sides_passed(corners[i].position, half_size);
    }
    return true;
}

bool fv_add_corners(fv_cutter *cutter, fv_part *part, const fv_poser *poser) {
    part->corners.begin = fv_count(cutter, FV_LIST_CORNERS);
    if (!number_corners(cutter)) {
        return false;
    }
    part->corners.end = fv_count(cutter, FV_LIST_CORNER_VERTICES);
    return place_corners(cutter, part, poser, part->corners);
}
