#include "geometry/sampler.h"

#include "geometry/convert.h"
#include "geometry/poser.h"

enum {
    PROBES = 32,
    MOST_TRIES = 64,
    RIGID = -1,
};

typedef struct sampled_part {
    const fv_surface *surface;
    const fv_triangle_table *table;
    int poser;     // Or RIGID.
    bool is_even;  // The pose stretches all of it alike.
    float stretch; // The most that it does, as far as is known.
    float facing;  // -1 if the matrix mirrors it.
    double up_to;  // The weights of this part and those before it.
    qmatrix matrix;
    qmatrix normal_matrix;
} sampled_part;

// A part, ready to be posed.
typedef struct posed_part {
    const sampled_part *part;
    const fv_poser *poser; // NULL if it is rigid.
} posed_part;

typedef struct site {
    quad position;
    quad normal;
} site;

static posed_part part_at(const fv_sampler *sampler, int index) {
    const sampled_part *part = (const sampled_part *)sampler->parts.data + index;
    const fv_poser *posers = sampler->posers.data;
    return (posed_part){part, part->poser == RIGID ? NULL : &posers[part->poser]};
}

static inline quad position_of(posed_part on, uint32_t vertex) {
    quad own =
        on.poser ? fv_posed_position(on.poser, vertex) : fv_bind_position(on.part->surface, vertex);
    return q_map_point(&on.part->matrix, own);
}

// Before the part's matrix.
static inline quad own_normal_of(posed_part on, uint32_t vertex) {
    if (!on.poser) {
        return fv_bind_normal(on.part->surface, vertex);
    }
    quad normal = fv_morphed_normal(on.poser, vertex);
    if (on.poser->bones) {
        qmatrix skin = fv_skin_matrix(on.poser, vertex);
        qmatrix turn = q_cofactors(&skin, q_determinant(&skin) < 0 ? -1.0f : 1.0f);
        normal = q_map_vector(&turn, normal);
    }
    return q_normalize_or(normal, q_zero());
}

static inline void find_corners(posed_part on, const fv_weighed_triangle *triangle,
                                quad corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = position_of(on, triangle->corners[i]);
    }
}

// Steele, Lea and Flood's SplitMix64.
static inline uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// One of the three numbers from 0 up to 1 that the bits hold.
static inline float unit_from(uint64_t bits, int nth) {
    return (float)(int32_t)((bits >> (21 * nth)) & 0x1fffffU) * 0x1p-21f;
}

// Adding parts.

// The table keeps neighbours together, so probes that are spread over it cover the surface.
static float probe_stretch(posed_part on, fv_element element) {
    uint64_t state = 0;
    float most = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        uint32_t slot = (2 * i + 1) * ((UINT32_C(1) << 31) / PROBES);
        const fv_weighed_triangle *triangle =
            fv_pick_triangle(on.part->table, slot, unit_from(next_bits(&state), 0));
        quad corners[3];
        find_corners(on, triangle, corners);
        float stretch = fv_triangle_size(corners, element) / triangle->size;
        most = stretch > most && isfinite(stretch) ? stretch : most;
    }
    return most;
}

static bool keeps_proportions(const fv_matrix *m) {
    double square = fv_dot(m->x, m->x);
    double error = fabs(fv_dot(m->y, m->y) - square) + fabs(fv_dot(m->z, m->z) - square) +
                   fabs(fv_dot(m->x, m->y)) + fabs(fv_dot(m->y, m->z)) + fabs(fv_dot(m->z, m->x));
    return error <= 1e-4 * square;
}

// Also notes how the pose stretches it.
static double weigh(const fv_sampler *sampler, sampled_part *part, const fv_matrix *matrix) {
    if (sampler->element == FV_ELEMENT_VERTICES) {
        return part->surface->layout.vertex_count;
    }
    if (part->table->count == 0) {
        return 0;
    }
    part->is_even = part->poser == RIGID && keeps_proportions(matrix);
    if (part->is_even) {
        double scale = fv_length(matrix->x);
        return part->table->total * (sampler->element == FV_ELEMENT_FACES ? scale * scale : scale);
    }
    part->stretch = probe_stretch(part_at(sampler, sampler->part_count), sampler->element);
    return part->table->total * part->stretch;
}

static bool add_poser(fv_sampler *sampler, const fv_allocator *allocator,
                      const fv_geometry *geometry, const fv_mesh_pose *pose) {
    size_t size = ((size_t)sampler->poser_count + 1) * sizeof(fv_poser);
    if (!fv_buffer_reserve(&sampler->posers, allocator, size)) {
        return false;
    }
    fv_poser_start((fv_poser *)sampler->posers.data + sampler->poser_count++, geometry, pose);
    return true;
}

void fv_sampler_begin(fv_sampler *sampler, fv_element element) {
    *sampler = (fv_sampler){sampler->parts, sampler->posers, .element = element};
}

bool fv_sampler_add(fv_sampler *sampler, const fv_allocator *allocator, const fv_geometry *geometry,
                    fv_weights *weights, const fv_mesh_pose *pose) {
    bool deforms = pose->bones || pose->morph_weights;
    size_t size = ((size_t)sampler->part_count + 1) * sizeof(sampled_part);
    if (!fv_weights_update(weights, allocator, geometry, sampler->element) ||
        !fv_buffer_reserve(&sampler->parts, allocator, size) ||
        (deforms && !add_poser(sampler, allocator, geometry, pose))) {
        return false;
    }
    double scale = fv_longest_axis(&pose->matrix);
    if (scale == 0) {
        return true;
    }
    qmatrix unscaled = fv_qmatrix_from(&pose->matrix, 1 / scale);
    float facing = fv_determinant(&pose->matrix) < 0 ? -1.0f : 1.0f;
    sampled_part *part = (sampled_part *)sampler->parts.data + sampler->part_count;
    *part = (sampled_part){
        .surface = geometry->surface,
        .table = sampler->element == FV_ELEMENT_VERTICES ? NULL : &weights->by[sampler->element],
        .poser = deforms ? sampler->poser_count - 1 : RIGID,
        .facing = facing,
        .matrix = fv_qmatrix_from(&pose->matrix, 1),
        .normal_matrix = q_cofactors(&unscaled, facing),
    };
    double weight = weigh(sampler, part, &pose->matrix);
    part->up_to = sampler->total += weight;
    sampler->part_count += weight > 0;
    return true;
}

void fv_sampler_free(fv_sampler *sampler, const fv_allocator *allocator) {
    fv_buffer_free(&sampler->parts, allocator);
    fv_buffer_free(&sampler->posers, allocator);
}

// Picking points.

// The part that holds this much of the total weight.
static inline posed_part find_part(const fv_sampler *sampler, double weight) {
    const sampled_part *parts = sampler->parts.data;
    int first = 0;
    for (int left = sampler->part_count; left > 1; left -= left / 2) {
        first += parts[first + left / 2 - 1].up_to <= weight ? left / 2 : 0;
    }
    return part_at(sampler, first);
}

// With no normals, it faces away from the geometry's origin.
static site pick_vertex(const fv_sampler *sampler, double place) {
    double number = fv_min(place * sampler->total, sampler->total - 1);
    posed_part on = find_part(sampler, number);
    const sampled_part *part = on.part;
    uint32_t vertex = (uint32_t)(number - (part->up_to - part->surface->layout.vertex_count));
    quad position = position_of(on, vertex);
    return (site){position, fv_has_normals(part->surface)
                                ? q_map_vector(&part->normal_matrix, own_normal_of(on, vertex))
                                : q_sub(position, part->matrix.position)};
}

// Each corner's share in a point of the face: the three lengths that two cuts make.
static inline quad shares_in_face(float cut, float other_cut) {
    float low = cut < other_cut ? cut : other_cut;
    float high = cut > other_cut ? cut : other_cut;
    return q_make(low, high - low, 1 - high, 0);
}

static quad shares_on_edge(const quad corners[3], float choice, float along) {
    float first = fv_quad_length(q_sub(corners[1], corners[0]));
    float first_two = first + fv_quad_length(q_sub(corners[2], corners[1]));
    float reach = choice * (first_two + fv_quad_length(q_sub(corners[0], corners[2])));
    int from = (reach >= first) + (reach >= first_two);
    float shares[5] = {0};
    shares[from] = 1 - along;
    shares[(from + 1) % 3] = along;
    return q_load(shares);
}

static inline quad normal_at(posed_part on, const uint32_t vertices[3], const quad corners[3],
                             quad shares) {
    const sampled_part *part = on.part;
    if (fv_has_normals(part->surface)) {
        quad own = q_mix(own_normal_of(on, vertices[0]), own_normal_of(on, vertices[1]),
                         own_normal_of(on, vertices[2]), shares);
        return q_map_vector(&part->normal_matrix, own);
    }
    bool is_clockwise =
        on.poser ? fv_is_clockwise(on.poser, vertices[0]) : part->surface->layout.clockwise;
    quad face = q_cross(q_sub(corners[1], corners[0]), q_sub(corners[2], corners[0]));
    float length = fv_quad_length(face);
    return length > 1e-30f ? q_scale(face, (is_clockwise ? -part->facing : part->facing) / length)
                           : q_zero();
}

static inline site pick_on_triangle(const fv_sampler *sampler, uint64_t state) {
    for (int tries = 1;; tries++) {
        uint64_t choice = next_bits(&state);
        uint64_t spot = next_bits(&state);
        posed_part on = part_at(sampler, 0);
        if (sampler->part_count > 1) {
            on = find_part(sampler, (double)(next_bits(&state) >> 32) * 0x1p-32 * sampler->total);
        }
        const fv_weighed_triangle *triangle =
            fv_pick_triangle(on.part->table, (uint32_t)(choice >> 32), unit_from(choice, 0));
        quad corners[3];
        find_corners(on, triangle, corners);
        if (on.part->is_even || tries == MOST_TRIES ||
            unit_from(spot, 2) * on.part->stretch * triangle->size <
                fv_triangle_size(corners, sampler->element)) {
            quad shares = sampler->element == FV_ELEMENT_FACES
                              ? shares_in_face(unit_from(spot, 0), unit_from(spot, 1))
                              : shares_on_edge(corners, unit_from(spot, 0), unit_from(spot, 1));
            return (site){q_mix(corners[0], corners[1], corners[2], shares),
                          normal_at(on, triangle->corners, corners, shares)};
        }
    }
}

static inline void put_vector(float *const columns[3], int at, quad v) {
    columns[0][at] = q_lane(v, 0);
    columns[1][at] = q_lane(v, 1);
    columns[2][at] = q_lane(v, 2);
}

void fv_sampler_pick(const fv_sampler *sampler, const fv_sample_order *order) {
    fv_matrix axes = order->axes ? *order->axes : fv_matrix_identity();
    qmatrix for_positions = fv_qmatrix_from(&axes, 1);
    qmatrix for_normals = fv_qmatrix_from(&axes, 1 / fv_longest_axis(&axes));
    for (int i = 0; i < order->count; i++) {
        uint64_t state = (uint64_t)order->salt << 32 | (order->first_id + (uint32_t)i);
        site found;
        if (sampler->element != FV_ELEMENT_VERTICES) {
            found = pick_on_triangle(sampler, state);
        } else {
            found =
                pick_vertex(sampler, order->places ? order->places[i]
                                                   : (double)(next_bits(&state) >> 32) * 0x1p-32);
        }
        if (order->axes) {
            found = (site){q_map_vector(&for_positions, found.position),
                           q_map_vector(&for_normals, found.normal)};
        }
        put_vector(order->positions, i, found.position);
        put_vector(order->normals, i, found.normal);
    }
}
