// Writes a target's points as vertices in its own space. What needs a matrix is worked out once for
// each corner, and a point mixes that from its face's three.
#include "geometry/influences.h"
#include "projection/cutter.h"
#include "projection/follow.h"

// A corner in the target's own space, after morph targets and before bones.
typedef struct look {
    quad position;
    quad normal; // The last lane has the cosine of its angle to the projector.
    quad lift;
    quad up; // Where v rises fastest. The last lane is -1 if the way to box space mirrors, or 1.
} look;

// The way from a corner's own space to box space, but for a scale that they all share.
typedef struct basis {
    qmatrix rows;
    qmatrix for_normals;
    qmatrix inverse;
    float handedness;
} basis;

static basis basis_from(const qmatrix *turn, float determinant) {
    qmatrix for_normals = q_cofactors(turn, 1 / determinant);
    return (basis){q_transpose(turn), for_normals, q_transpose(&for_normals),
                   determinant < 0 ? -1 : 1};
}

// Bones that crush a corner have no inverse to speak of, and it does without them.
static basis skinned_basis(const fv_part *part, const basis *rigid, const qmatrix *skin) {
    qmatrix turn = {q_map_vector(&part->turn, skin->x), q_map_vector(&part->turn, skin->y),
                    q_map_vector(&part->turn, skin->z), q_zero()};
    float determinant = q_determinant(&turn);
    float volume = q_dot(turn.x, turn.x) * q_dot(turn.y, turn.y) * q_dot(turn.z, turn.z);
    bool is_usable = determinant * determinant > 1e-6f * volume + 1e-36f;
    return is_usable ? basis_from(&turn, determinant) : *rigid;
}

static inline look look_of(const fv_corner *corner, quad lift, const basis *b,
                           const fv_poser *poser) {
    quad normal =
        fv_has_normals(poser->surface) ? fv_morphed_normal(poser, corner->vertex) : q_zero();
    if (q_dot(normal, normal) < 1e-20f) {
        normal = q_normalize_or(q_map_vector(&b->rows, corner->normals), q_make(0, 0, 1, 0));
    }
    quad seen = q_normalize_or(q_map_vector(&b->for_normals, normal), q_make(0, 0, 1, 0));
    return (look){
        .position = fv_morphed_position(poser, corner->vertex),
        .normal = q_add(normal, q_make(0, 0, 0, fabsf(q_lane(seen, 2)))),
        .lift = q_map_vector(&b->inverse, lift),
        .up = q_add(b->rows.y, q_make(0, 0, 0, b->handedness)),
    };
}

static void find_looks(const fv_cutter *cutter, const fv_part *part, const fv_poser *poser) {
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const fv_lift *lifts = fv_items(cutter, FV_LIST_LIFTS);
    const uint32_t *marked = fv_items(cutter, FV_LIST_MARKED);
    look *looks = fv_items(cutter, FV_LIST_LOOKS);
    float determinant = fmaxf(fabsf(q_determinant(&part->turn)), 1e-14f);
    basis rigid = basis_from(&part->turn, part->is_mirrored ? -determinant : determinant);
    basis b = rigid;
    for (uint32_t i = part->marked.begin; i < part->marked.end; i++) {
        const fv_corner *corner = &corners[marked[i]];
        if (poser->bones) {
            qmatrix skin = fv_skin_matrix(poser, corner->vertex);
            b = skinned_basis(part, &rigid, &skin);
        }
        looks[marked[i]] = look_of(corner, q_scale(lifts[marked[i]].offset, part->lift), &b, poser);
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

static inline void write_vertex(const fv_cutter *cutter, const paint *p, const fv_point *point,
                                fv_decal_vertex *vertex, fv_decal_source *source) {
    const fv_face *face = (const fv_face *)fv_items(cutter, FV_LIST_FACES) + point->face;
    const fv_corner *corners = fv_items(cutter, FV_LIST_CORNERS);
    const look *looks = fv_items(cutter, FV_LIST_LOOKS);
    const look *a = &looks[face->corners[0]];
    const look *b = &looks[face->corners[1]];
    const look *c = &looks[face->corners[2]];
    quad shares = point->at.shares;
    quad lift = q_mix(a->lift, b->lift, c->lift, shares);
    quad normal = q_mix(a->normal, b->normal, c->normal, shares);
    q_store3(vertex->position, q_add(q_mix(a->position, b->position, c->position, shares), lift));
    apply_paint(vertex, p, point->at.position, q_lane(normal, 3));

    // Along the surface, u rises at right angles to where v does.
    float side = p->u_sign * q_lane(a->up, 3) * copysignf(1, q_lane(face->normal, 2));
    quad tangent = q_cross(q_mix(a->up, b->up, c->up, shares), normal);
    fv_set_directions(vertex, normal, q_scale(tangent, side));
    vertex->tangent[3] = side * p->v_sign;

    source->triangle = face->triangle;
    for (int k = 0; k < 3; k++) {
        source->corners[k] = corners[face->corners[k]].vertex;
    }
    q_store3(source->barycentric, shares);
    q_store3(source->lift, lift);
    q_store3(source->edges[0], q_sub(b->position, a->position));
    q_store3(source->edges[1], q_sub(c->position, a->position));
}

static fv_decal_skin merge_bones(const fv_surface *surface, const fv_decal_source *source,
                                 int limit) {
    fv_influence merged[3 * FV_MAX_INFLUENCES];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const fv_influence *list = fv_influences_of(surface, source->corners[k]);
        float share = source->barycentric[k];
        for (int i = 0; i < surface->layout.influences && list[i].weight * share > 1e-20f; i++) {
            count = fv_add_influence(merged, count, list[i].bone, list[i].weight * share);
        }
    }
    count = fv_settle_influences(merged, count, limit);
    fv_decal_skin skin = {{0}, {0}};
    for (int i = 0; i < count; i++) {
        skin.bones[i] = (uint16_t)merged[i].bone;
        skin.weights[i] = merged[i].weight;
    }
    return skin;
}

static bool write_skins(fv_cutter *cutter, fv_part *part, const fv_surface *surface) {
    uint32_t count = part->vertices.end - part->vertices.begin;
    if (!fv_make_room(cutter, FV_LIST_SKINS, count, sizeof(fv_decal_skin))) {
        return false;
    }
    part->skins.begin = fv_count(cutter, FV_LIST_SKINS);
    part->skins.end = cutter->lists[FV_LIST_SKINS].count += count;
    const fv_decal_source *sources = fv_items(cutter, FV_LIST_SOURCES);
    fv_decal_skin *skins = fv_items(cutter, FV_LIST_SKINS);
    for (uint32_t i = 0; i < count; i++) {
        skins[part->skins.begin + i] = merge_bones(surface, &sources[part->vertices.begin + i],
                                                   cutter->cut.projection->max_influences);
    }
    return true;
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
    find_looks(cutter, part, poser);
    uint32_t first = fv_count(cutter, FV_LIST_VERTICES);
    part->vertices = (fv_range){first, first + count};
    cutter->lists[FV_LIST_VERTICES].count = cutter->lists[FV_LIST_SOURCES].count = first + count;

    const fv_point *points = fv_items(cutter, FV_LIST_POINTS);
    fv_decal_vertex *vertices = (fv_decal_vertex *)fv_items(cutter, FV_LIST_VERTICES) + first;
    fv_decal_source *sources = (fv_decal_source *)fv_items(cutter, FV_LIST_SOURCES) + first;
    paint p = mix_paint(&cutter->cut);
    for (uint32_t i = 0; i < count; i++) {
        write_vertex(cutter, &p, &points[i], &vertices[i], &sources[i]);
    }
    for (uint32_t i = 0; i < count && poser->morph_count > 0; i++) {
        fv_move_to_bind_shape(poser->surface, &vertices[i], &sources[i]);
    }
    return poser->surface->layout.influences == 0 || write_skins(cutter, part, poser->surface);
}
