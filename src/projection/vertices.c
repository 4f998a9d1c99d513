// Writes a target's points as vertices in its own space. What needs a matrix is worked out once for
// each corner, and a point mixes that from its face's three.
#include "base/real.h"
#include "projection/cutter.h"
#include "projection/follow.h"

// A corner in the target's own space, after morph targets and before bones.
typedef struct look {
    quad position;
    quad normal; // The last lane has the cosine of its angle to the projector.
    quad lift;
    quad up; // Where v rises fastest. The last lane is -1 if the way to box space mirrors, or 1.
} look;

// The way from a corner's own space to box space and back, but for a scale that they all share.
typedef struct basis {
    qmatrix rows;
    qmatrix inverse;
    quad up; // As in a look.
} basis;

FV_QUAD basis basis_from(const qmatrix *rows, float determinant) {
    return (basis){*rows, q_cofactors(rows, 1 / determinant),
                   q_add(rows->y, q_make(0, 0, 0, copysignf(1, determinant)))};
}

// Bones that crush a corner have no inverse to speak of, and it does without them.
FV_QUAD basis skinned_basis(const fv_rows *skin, const basis *rigid) {
    qmatrix rows = {q_xyz(skin->x), q_xyz(skin->y), q_xyz(skin->z), q_zero()};
    quad sums = q_sums(q_mul(rows.x, rows.x), q_mul(rows.y, rows.y), q_mul(rows.z, rows.z),
                       q_mul(rows.x, q_cross(rows.y, rows.z)));
    float volume = q_lane(sums, 0) * q_lane(sums, 1) * q_lane(sums, 2);
    float determinant = q_lane(sums, 3);
    bool is_usable = determinant * determinant > 1e-8f * volume + 1e-36f;
    return is_usable ? basis_from(&rows, determinant) : *rigid;
}

FV_QUAD look look_of(uint32_t vertex, quad face_normals, quad lift, const basis *b,
                     const fv_poser *poser) {
    quad normal = fv_has_normals(poser->surface) ? fv_morphed_normal(poser, vertex) : q_zero();
    if (q_dot(normal, normal) < 1e-20f) {
        normal = q_normalize_or(q_map_vector(&b->rows, face_normals), q_make(0, 0, 1, 0));
    }
    quad seen = q_sums(q_mul(b->inverse.x, normal), q_mul(b->inverse.y, normal),
                       q_mul(b->inverse.z, normal), q_zero());
    float cosine = fabsf(q_lane(seen, 2)) / sqrtf(q_dot(seen, seen) + 1e-36f);
    return (look){fv_morphed_position(poser, vertex), q_add(normal, q_make(0, 0, 0, cosine)),
                  q_map_vector(&b->inverse, lift), b->up};
}

static void find_looks(const fv_cutter *cutter, const fv_part *part, const fv_poser *poser,
                       look *restrict looks) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const uint32_t *vertices = fv_items(cutter, FV_LIST_CORNER_VERTICES);
    const fv_rows *skins = fv_items(cutter, FV_LIST_CORNER_SKINS);
    const fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    qmatrix rows = q_transpose(&(qmatrix){part->turn.x, part->turn.y, part->turn.z, q_zero()});
    float determinant = (float)fv_max(fabsf(q_determinant(&rows)), 1e-14);
    basis rigid = basis_from(&rows, part->is_mirrored ? -determinant : determinant);
    for (uint32_t i = part->marked.begin; i < part->marked.end; i++) {
        size_t corner = marked[i];
        quad lift = q_scale(lifts[corner].offset, part->lift);
        basis b = poser->bones ? skinned_basis(&skins[corner], &rigid) : rigid;
        looks[corner] = look_of(vertices[corner], corners[corner].normals, lift, &b, poser);
    }
}

// What the projection gives every vertex.
typedef struct paint {
    quad per_unit; // From box space to -0.5 .. 0.5.
    quad uv_min, uv_size;
    float u_sign, v_sign;
    float fade_start, fade_rate; // Alpha is (cosine - start) * rate, up to 1.
    float color[4];
} paint;

static paint mix_paint(const fv_cut *cut) {
    const fv_projection *p = cut->projection;
    float fade_width = cut->full_cosine - cut->least_cosine;
    bool fades = p->fade_angle < p->max_angle && fade_width > 0;
    return (paint){
        .per_unit =
            q_make(0.5f / q_lane(cut->half_size, 0), 0.5f / q_lane(cut->half_size, 1), 0, 0),
        .uv_min = q_make(p->uv_min[0], p->uv_min[1], 0, 0),
        .uv_size = q_make(p->uv_max[0] - p->uv_min[0], p->uv_max[1] - p->uv_min[1], 0, 0),
        .u_sign = p->uv_max[0] < p->uv_min[0] ? -1 : 1,
        .v_sign = p->uv_max[1] < p->uv_min[1] ? -1 : 1,
        .fade_start = fades ? cut->least_cosine : -1,
        .fade_rate = fades ? 1 / fade_width : 1,
        .color = {p->color[0], p->color[1], p->color[2], p->color[3]},
    };
}

static inline quad saturate(quad q) {
    return q_min(q_max(q, q_zero()), q_splat(1));
}

static inline void apply_paint(fv_decal_vertex *vertex, const paint *p, quad place, float cosine) {
    quad across = saturate(q_add(q_mul(place, p->per_unit), q_splat(0.5f)));
    quad uv = q_add(p->uv_min, q_mul(across, p->uv_size));
    memcpy(vertex->uv, &uv, sizeof vertex->uv);
    memcpy(vertex->color, p->color, sizeof vertex->color);
    vertex->color[3] *= q_lane(saturate(q_splat((cosine - p->fade_start) * p->fade_rate)), 0);
}

// The two are at right angles. One root and one division serve both.
FV_QUAD void write_directions(fv_decal_vertex *vertex, quad normal, quad tangent, float side) {
    quad squared = q_zip_low(q_dot_first(normal, normal), q_dot_first(tangent, tangent));
    squared = q_zip_low(squared, squared);
    if (q_less_bits(q_splat(1e-12f), squared) != 15U) {
        fv_set_directions(vertex, normal, q_normalize_or(q_scale(tangent, side), q_zero()));
        return;
    }
    quad factors = q_div(q_splat(1), q_sqrt(squared));
    q_store3(vertex->normal, q_mul(normal, q_spread(factors, 0)));
    q_store(vertex->tangent, q_mul(q_scale(tangent, side), q_spread(factors, 2)));
}

static void write_points(const fv_cutter *cutter, fv_decal_vertex *restrict vertex,
                         fv_decal_source *restrict source) {
    const fv_point *points = fv_items(cutter, FV_LIST_POINTS);
    const fv_point *end = points + fv_count(cutter, FV_LIST_POINTS);
    const fv_face *faces = fv_items(cutter, FV_LIST_FACES);
    const uint32_t *vertices = fv_items(cutter, FV_LIST_CORNER_VERTICES);
    const look *looks = fv_items(cutter, FV_LIST_LOOKS);
    paint p = mix_paint(&cutter->cut);
    for (const fv_point *point = points; point < end; point++, vertex++, source++) {
        const fv_face *face = &faces[point->face];
        const look *a = &looks[face->corners[0]];
        const look *b = &looks[face->corners[1]];
        const look *c = &looks[face->corners[2]];
        quad shares = point->at.shares;
        quad lift = q_mix(a->lift, b->lift, c->lift, shares);
        quad normal = q_mix(a->normal, b->normal, c->normal, shares);
        quad surface = q_mix(a->position, b->position, c->position, shares);
        q_store3(vertex->position, q_add(surface, lift));
        apply_paint(vertex, &p, point->at.position, q_lane(normal, 3));

        // Along the surface, u rises at right angles to where v does.
        float side = p.u_sign * q_lane(a->up, 3) * copysignf(1, q_lane(face->normal, 2));
        write_directions(vertex, normal, q_cross(q_mix(a->up, b->up, c->up, shares), normal), side);
        vertex->tangent[3] = side * p.v_sign;

        source->triangle = face->triangle;
        for (int k = 0; k < 3; k++) {
            source->corners[k] = vertices[face->corners[k]];
        }
        q_store3(source->barycentric, shares);
        q_store3(source->lift, lift);
        q_store3(source->edges[0], q_sub(b->position, a->position));
        q_store3(source->edges[1], q_sub(c->position, a->position));
    }
}

bool fv_write_vertices(fv_cutter *cutter, fv_part *part, const fv_poser *poser) {
    uint32_t count = fv_count(cutter, FV_LIST_POINTS);
    if (count == 0) {
        return true;
    }
    if (!fv_make_room(cutter, FV_LIST_LOOKS, fv_count(cutter, FV_LIST_CORNERS), sizeof(look)) ||
        !fv_make_room(cutter, FV_LIST_VERTICES, count, sizeof(fv_decal_vertex)) ||
        !fv_make_room(cutter, FV_LIST_SOURCES, count, sizeof(fv_decal_source))) {
        return false;
    }
    find_looks(cutter, part, poser, fv_items(cutter, FV_LIST_LOOKS));
    uint32_t first = fv_count(cutter, FV_LIST_VERTICES);
    part->vertices = (fv_range){first, first + count};
    cutter->lists[FV_LIST_VERTICES].count = cutter->lists[FV_LIST_SOURCES].count = first + count;

    fv_decal_vertex *vertices = (fv_decal_vertex *)fv_items(cutter, FV_LIST_VERTICES) + first;
    fv_decal_source *sources = (fv_decal_source *)fv_items(cutter, FV_LIST_SOURCES) + first;
    write_points(cutter, vertices, sources);
    for (uint32_t i = 0; i < count && poser->morph_count > 0; i++) {
        fv_move_to_bind_shape(poser->surface, &vertices[i], &sources[i]);
    }
    return true;
}
