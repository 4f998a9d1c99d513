// Picks a sampler's points.
#include "geometry/sampler.h"

#include "base/simd/prefetch.h"
#include "geometry/convert.h"
#include "geometry/sampled_part.h"

enum {
    MOST_TRIES = 64,
    BATCH = 32, // Picks whose memory is fetched together.
};

typedef struct site {
    quad position;
    quad normal;
} site;

// Before bones and the part's matrix.
static inline quad own_normal(fv_posed_part on, uint32_t vertex) {
    return on.poser ? fv_morphed_normal(on.poser, vertex)
                    : fv_bind_normal(on.part->surface, vertex);
}

static inline quad skin_normal(const fv_poser *poser, const qmatrix *skin, quad normal) {
    bool is_mirrored = poser->has_mirrored_bones && q_determinant(skin) < 0;
    qmatrix turn = q_cofactors(skin, is_mirrored ? -1.0f : 1.0f);
    return q_map_vector(&turn, normal);
}

// The part that holds this much of the total weight.
static inline fv_posed_part find_part(const fv_sampler *sampler, double weight) {
    const fv_sampled_part *parts = sampler->parts.data;
    int first = 0;
    for (int left = sampler->part_count; left > 1; left -= left / 2) {
        first += parts[first + left / 2 - 1].up_to <= weight ? left / 2 : 0;
    }
    return fv_sampled_part_at(sampler, first);
}

// With no normals, it faces away from the geometry's origin.
static site pick_vertex(const fv_sampler *sampler, double place) {
    double number = fv_min(place * sampler->total, sampler->total - 1);
    fv_posed_part on = find_part(sampler, number);
    const fv_sampled_part *part = on.part;
    uint32_t vertex = (uint32_t)(number - (part->up_to - part->surface->layout.vertex_count));
    qmatrix skin = {q_zero(), q_zero(), q_zero(), q_zero()};
    quad position = fv_pose_vertex(on, vertex, &skin);
    if (!fv_has_normals(part->surface)) {
        return (site){position, q_sub(position, part->matrix.position)};
    }
    quad normal = own_normal(on, vertex);
    if (on.poser && on.poser->bones) {
        normal = skin_normal(on.poser, &skin, normal);
    }
    return (site){position, q_map_vector(&part->normal_matrix, normal)};
}

// Each corner's share in a point of the face: the three lengths that two cuts make.
static inline quad shares_in_face(float cut, float other_cut) {
    float low = cut < other_cut ? cut : other_cut;
    float high = cut > other_cut ? cut : other_cut;
    return q_make(low, high - low, 1 - high, 0);
}

static inline quad shares_on_edge(const quad corners[3], float choice, float along) {
    static const float ends[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}};
    float first = fv_quad_length(q_sub(corners[1], corners[0]));
    float first_two = first + fv_quad_length(q_sub(corners[2], corners[1]));
    float reach = choice * (first_two + fv_quad_length(q_sub(corners[0], corners[2])));
    int from = (reach >= first) + (reach >= first_two);
    return q_add_scaled(q_scale(q_load(ends[from]), 1 - along), q_load(ends[from + 1]), along);
}

static inline quad smooth_normal(fv_posed_part on, const fv_posed_corners *corners, quad shares) {
    const uint32_t *vertices = corners->vertices;
    quad normal = q_mix(own_normal(on, vertices[0]), own_normal(on, vertices[1]),
                        own_normal(on, vertices[2]), shares);
    if (on.poser && on.poser->bones) {
        const qmatrix *skins = corners->skins;
        qmatrix skin = {q_mix(skins[0].x, skins[1].x, skins[2].x, shares),
                        q_mix(skins[0].y, skins[1].y, skins[2].y, shares),
                        q_mix(skins[0].z, skins[1].z, skins[2].z, shares), q_zero()};
        normal = skin_normal(on.poser, &skin, normal);
    }
    return q_map_vector(&on.part->normal_matrix, normal);
}

static inline quad face_normal(fv_posed_part on, const fv_posed_corners *corners) {
    const fv_sampled_part *part = on.part;
    const quad *at = corners->positions;
    bool is_clockwise = on.poser ? fv_is_clockwise(on.poser, corners->vertices[0])
                                 : part->surface->layout.clockwise;
    quad face = q_cross(q_sub(at[1], at[0]), q_sub(at[2], at[0]));
    float length = fv_quad_length(face);
    return length > 1e-30f ? q_scale(face, (is_clockwise ? -part->facing : part->facing) / length)
                           : q_zero();
}

// A point that has not found its triangle yet.
typedef struct pick {
    int index; // In the order.
    float coin;
    uint64_t state;
    fv_posed_part on;
    const fv_weighed_triangle *triangle;
} pick;

static inline void prefetch_vertex(fv_posed_part on, uint32_t vertex) {
    const fv_surface *surface = on.part->surface;
    fv_prefetch_vertex(surface, vertex);
    if (on.poser && on.poser->bones) {
        FV_PREFETCH(fv_influences_of(surface, vertex));
    }
}

// Each stage asks for what the next will read, so that a large mesh's cache misses overlap.
static void choose_triangles(const fv_sampler *sampler, pick *picks, int count) {
    for (pick *p = picks; p < picks + count; p++) {
        p->on = fv_sampled_part_at(sampler, 0);
        if (sampler->part_count > 1) {
            p->on = find_part(sampler, fv_next_place(&p->state) * sampler->total);
        }
        uint64_t bits = fv_next_bits(&p->state);
        p->coin = fv_unit_from(bits, 0);
        p->triangle = fv_slot_for(p->on.part->table, (uint32_t)(bits >> 32));
        FV_PREFETCH(p->triangle);
    }
    for (pick *p = picks; p < picks + count; p++) {
        p->triangle = fv_toss_slot(p->on.part->table, p->triangle, p->coin);
        FV_PREFETCH(&p->triangle->size);
    }
    for (pick *p = picks; p < picks + count; p++) {
        for (int i = 0; p->on.part->is_large && i < 3; i++) {
            prefetch_vertex(p->on, p->triangle->corners[i]);
        }
    }
}

// False if the triangle is thrown back.
static inline bool settle(pick *p, fv_element element, bool must_keep, site *found) {
    const fv_sampled_part *part = p->on.part;
    uint64_t bits = fv_next_bits(&p->state);
    fv_posed_corners corners;
    fv_pose_triangle(p->on, p->triangle, &corners);
    const quad *at = corners.positions;
    if (!part->is_even && !must_keep &&
        fv_unit_from(bits, 2) * part->stretch * p->triangle->size >=
            fv_triangle_size(at, element)) {
        return false;
    }
    quad shares = element == FV_ELEMENT_FACES
                      ? shares_in_face(fv_unit_from(bits, 0), fv_unit_from(bits, 1))
                      : shares_on_edge(at, fv_unit_from(bits, 0), fv_unit_from(bits, 1));
    found->position = q_mix(at[0], at[1], at[2], shares);
    found->normal = fv_has_normals(part->surface) ? smooth_normal(p->on, &corners, shares)
                                                  : face_normal(p->on, &corners);
    return true;
}

static uint64_t seed_of(const fv_sample_order *order, int index) {
    return (uint64_t)order->salt << 32 | (order->first_id + (uint32_t)index);
}

static void pick_on_triangles(const fv_sampler *sampler, const fv_sample_order *order, int first,
                              int count, site *sites) {
    pick picks[BATCH];
    for (int i = 0; i < count; i++) {
        picks[i] = (pick){.index = i, .state = seed_of(order, first + i)};
    }
    for (int tries = 1; count > 0; tries++) {
        choose_triangles(sampler, picks, count);
        int left = 0;
        for (pick *p = picks; p < picks + count; p++) {
            if (!settle(p, sampler->element, tries == MOST_TRIES, &sites[p->index])) {
                picks[left++] = *p;
            }
        }
        count = left;
    }
}

static void pick_vertices(const fv_sampler *sampler, const fv_sample_order *order, int first,
                          int count, site *sites) {
    for (int i = 0; i < count; i++) {
        uint64_t state = seed_of(order, first + i);
        sites[i] =
            pick_vertex(sampler, order->places ? order->places[first + i] : fv_next_place(&state));
    }
}

static inline void put_vector(float *const columns[3], int at, quad v) {
    columns[0][at] = q_lane(v, 0);
    columns[1][at] = q_lane(v, 1);
    columns[2][at] = q_lane(v, 2);
}

static void map_sites(const fv_matrix *axes, site *sites, int count) {
    qmatrix for_positions = fv_qmatrix_from(axes, 1);
    qmatrix for_normals = fv_qmatrix_from(axes, 1 / fv_longest_axis(axes));
    for (int i = 0; i < count; i++) {
        sites[i] = (site){q_map_vector(&for_positions, sites[i].position),
                          q_map_vector(&for_normals, sites[i].normal)};
    }
}

void fv_sampler_pick(const fv_sampler *sampler, const fv_sample_order *order) {
    for (int first = 0; first < order->count; first += BATCH) {
        int count = order->count - first < BATCH ? order->count - first : BATCH;
        site sites[BATCH];
        if (sampler->element == FV_ELEMENT_VERTICES) {
            pick_vertices(sampler, order, first, count, sites);
        } else {
            pick_on_triangles(sampler, order, first, count, sites);
        }
        if (order->axes) {
            map_sites(order->axes, sites, count);
        }
        for (int i = 0; i < count; i++) {
            put_vector(order->positions, first + i, sites[i].position);
            put_vector(order->normals, first + i, sites[i].normal);
        }
    }
}
