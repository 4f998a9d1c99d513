// Gives each vertex of the triangles that a search found one corner, in box space.
#include "projection/cutter.h"

// A target with no more vertices gets a slot for each, which is quicker than hashing them.
#define MOST_DIRECT_VERTICES 65536

typedef struct corner_table {
    uint32_t
        *corners; // FV_NO_ITEM in an empty slot. Hashed ones are each followed by their vertex.
    int bits;
    uint32_t count;
} corner_table;

FV_QUAD size_t hashed_slot(corner_table *table, uint32_t vertex) {
    size_t slot = fv_table_slot(vertex, table->bits);
    while (fv_is_taken(table->corners[2 * slot], table->corners[2 * slot + 1] ^ vertex)) {
        slot = (slot + 1) & ((1U << table->bits) - 1);
    }
    table->corners[2 * slot + 1] = vertex;
    return 2 * slot;
}

// Whether the vertex is new cannot be predicted, so nothing branches on it.
FV_QUAD uint32_t corner_for(corner_table *table, uint32_t vertex, bool is_direct) {
    uint32_t *slot = &table->corners[is_direct ? vertex : hashed_slot(table, vertex)];
    uint32_t known = *slot;
    uint32_t corner = known < table->count ? known : table->count;
    table->count += known == FV_NO_ITEM;
    return *slot = corner;
}

// Fills FV_LIST_NEAR and adds to FV_LIST_CORNER_VERTICES.
FV_QUAD void renumber_triangles(fv_cutter *cutter, corner_table table, bool is_direct) {
    size_t count = fv_count_in(cutter, FV_LIST_TRIANGLES);
    const fv_triangle *found = fv_items_in(cutter, FV_LIST_TRIANGLES);
    fv_triangle *near = fv_items_in(cutter, FV_LIST_NEAR);
    table.count = fv_count_in(cutter, FV_LIST_CORNERS);
    for (size_t i = 0; i < count; i++) {
        fv_triangle triangle = found[i];
        near[i].corners[0] = corner_for(&table, triangle.corners[0], is_direct);
        near[i].corners[1] = corner_for(&table, triangle.corners[1], is_direct);
        near[i].corners[2] = corner_for(&table, triangle.corners[2], is_direct);
        near[i].number = triangle.number;
    }
    uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    for (size_t i = 0; i < count; i++) {
        fv_triangle to = near[i];
        fv_triangle from = found[i];
        for (int k = 0; k < 3; k++) {
            vertices[to.corners[k]] = from.corners[k];
        }
    }
    cutter->lists[FV_LIST_CORNER_VERTICES].count = table.count;
}

static bool number_by_hashing(fv_cutter *cutter) {
    int bits = 0;
    if (!fv_clear_table(cutter, 4 * (uint64_t)fv_count_in(cutter, FV_LIST_TRIANGLES),
                        2 * sizeof(uint32_t), &bits)) {
        return false;
    }
    renumber_triangles(cutter, (corner_table){fv_items_in(cutter, FV_LIST_TABLE), .bits = bits},
                       false);
    return true;
}

// The slots are emptied again one by one, so the time does not follow the size of the mesh.
static bool number_directly(fv_cutter *cutter, size_t vertex_count) {
    fv_buffer *buffer = &cutter->lists[FV_LIST_VERTEX_CORNERS].buffer;
    size_t old_size = buffer->size;
    if (!fv_make_room(cutter, FV_LIST_VERTEX_CORNERS, vertex_count, sizeof(uint32_t))) {
        return false;
    }
    memset((char *)buffer->data + old_size, 0xff, buffer->size - old_size);
    uint32_t *slots = buffer->data;
    renumber_triangles(cutter, (corner_table){.corners = slots}, true);
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    uint32_t end = fv_count_in(cutter, FV_LIST_CORNER_VERTICES);
    for (uint32_t corner = fv_count_in(cutter, FV_LIST_CORNERS); corner < end; corner++) {
        slots[vertices[corner]] = FV_NO_ITEM;
    }
    return true;
}

// Gives each vertex one corner.
static bool number_corners(fv_cutter *cutter, int vertex_count) {
    size_t count = fv_count_in(cutter, FV_LIST_TRIANGLES);
    // write_faces reads up to three triangles more.
    return fv_make_room(cutter, FV_LIST_NEAR, count + 3, sizeof(fv_triangle)) &&
           fv_make_room(cutter, FV_LIST_CORNER_VERTICES, 3 * count, sizeof(uint32_t)) &&
           (vertex_count <= MOST_DIRECT_VERTICES ? number_directly(cutter, (size_t)vertex_count)
                                                 : number_by_hashing(cutter));
}

static void skin_corners(const fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                         fv_item_range range, fv_corner *restrict corners,
                         qmatrix *restrict skins) {
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    const float *bones = fv_placed_bones(cutter, part);
    for (size_t i = range.begin; i < range.end; i++) {
        qmatrix skin = skins[i] = fv_blend_bones(poser->surface, bones, vertices[i]);
        quad position = q_map_point(&skin, fv_morphed_position(poser, vertices[i]));
        corners[i] = (fv_corner){q_scale(position, part->scale), q_zero()};
    }
}

static void move_corners(const fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                         fv_item_range range, fv_corner *restrict corners) {
    const uint32_t *vertices = fv_items_in(cutter, FV_LIST_CORNER_VERTICES);
    for (size_t i = range.begin; i < range.end; i++) {
        fv_prefetch_vertex(poser->surface, vertices[i]);
        quad own = q_sub(fv_morphed_position(poser, vertices[i]), part->origin);
        corners[i] = (fv_corner){q_map_point(&part->to_box, own), q_zero()};
    }
}

static bool place_corners(fv_cutter *cutter, const fv_cut_part *part, const fv_poser *poser,
                          fv_item_range range) {
    if (!fv_make_room(cutter, FV_LIST_CORNERS, range.end - range.begin, sizeof(fv_corner)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_SIDES, range.end, sizeof(uint32_t)) ||
        !fv_make_room(cutter, FV_LIST_CORNER_SKINS, poser->bones ? range.end : 0,
                      sizeof(qmatrix))) {
        return false;
    }
    cutter->lists[FV_LIST_CORNERS].count = range.end;
    fv_corner *corners = fv_items_in(cutter, FV_LIST_CORNERS);
    if (poser->bones) {
        skin_corners(cutter, part, poser, range, corners,
                     fv_items_in(cutter, FV_LIST_CORNER_SKINS));
    } else {
        move_corners(cutter, part, poser, range, corners);
    }
    uint32_t *sides = fv_items_in(cutter, FV_LIST_CORNER_SIDES);
    quad half_size = cutter->cut.half_size;
    for (size_t i = range.begin; i < range.end; i++) {
        sides[i] = fv_sides_passed(corners[i].position, half_size);
    }
    return true;
}

bool fv_add_corners(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser) {
    part->corners.begin = fv_count_in(cutter, FV_LIST_CORNERS);
    if (!number_corners(cutter, poser->surface->layout.vertex_count)) {
        return false;
    }
    part->corners.end = fv_count_in(cutter, FV_LIST_CORNER_VERTICES);
    return place_corners(cutter, part, poser, part->corners);
}
