// Writes a target's points as vertices in its own space, four at a time. A point mixes the looks of
// its face's corners.
#include "projection/cutter.h"
#include "projection/follow.h"
#include "projection/fours.h"

// What the projection gives every vertex.
typedef struct paint {
    quad per_unit; // From box space to -0.5 .. 0.5.
    quad uv_min, uv_size;
    float u_sign, v_sign;
    float fade_start, fade_rate; // Alpha is (cosine - start) * rate, up to 1.
    float color[4];
} paint;

static paint mix_paint(const fv_cut_plan *cut) {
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

// The u or the v of four places in the box.
FV_QUAD quad paint_along(const paint *p, int axis, quad places) {
    quad across = saturate(q_add(q_mul(places, q_spread(p->per_unit, axis)), q_splat(0.5f)));
    return q_add(q_spread(p->uv_min, axis), q_mul(across, q_spread(p->uv_size, axis)));
}

FV_QUAD quad paint_alphas(const paint *p, quad cosines) {
    quad fades = saturate(q_scale(q_sub(cosines, q_splat(p->fade_start)), p->fade_rate));
    return q_scale(fades, p->color[3]);
}

// What the vertices of four points are made from.
typedef struct group {
    quad positions[4], normals[4], ups[4]; // As in a look, but lifted.
    quad places[4];                        // In box space.
    float facings[4];                      // Negative for a back face.
} group;

// A copy of what the loop uses from the cutter, which the compiler can keep in registers.
typedef struct lists {
    const fv_face *faces;
    const uint32_t *vertices;
    const fv_look *looks;
} lists;

// Each quad spills into the next field, and the last into the next source, which must have room.
FV_QUAD void write_source(fv_decal_source *source, const lists *from, const fv_point *point,
                          quad lift) {
    fv_face face = from->faces[point->face];
    quad first = from->looks[face.corners[0]].position;
    quad vectors[4] = {point->at.shares, lift, q_sub(from->looks[face.corners[1]].position, first),
                       q_sub(from->looks[face.corners[2]].position, first)};
    source->triangle = face.triangle;
    for (int k = 0; k < 3; k++) {
        source->corners[k] = from->vertices[face.corners[k]];
    }
    char *floats = (char *)source + offsetof(fv_decal_source, barycentric);
    for (size_t i = 0; i < 4; i++) {
        memcpy(floats + i * 3 * sizeof(float), &vectors[i], sizeof(quad));
    }
}

FV_QUAD fv_look look_of(const lists *from, const fv_point *point) {
    if (point->corner != FV_NO_ITEM) {
        return from->looks[point->corner];
    }
    const uint32_t *corners = from->faces[point->face].corners;
    const fv_look *a = &from->looks[corners[0]];
    const fv_look *b = &from->looks[corners[1]];
    const fv_look *c = &from->looks[corners[2]];
    quad shares = point->at.shares;
    return (fv_look){q_mix(a->position, b->position, c->position, shares),
                     q_mix(a->normal, b->normal, c->normal, shares),
                     q_mix(a->lift, b->lift, c->lift, shares), q_mix(a->up, b->up, c->up, shares)};
}

_Static_assert(sizeof(fv_decal_vertex) == 4 * sizeof(quad) &&
                   sizeof(fv_decal_source) == 4 * sizeof(quad),
               "vertices and sources are written as quads");

// Four numbers in a row in each of four vertices.
FV_QUAD void write_quarter(fv_decal_vertex vertices[4], size_t quarter, fv_fours first, quad last) {
    quad each[4];
    fours_split(first, last, each);
    for (int i = 0; i < 4; i++) {
        memcpy((char *)&vertices[i] + quarter * sizeof(quad), &each[i], sizeof(quad));
    }
}

// For normals or tangents that are too short to scale.
static void mend_directions(fv_decal_vertex vertices[4], const group *g, quad sides,
                            uint32_t mask) {
    while (mask) {
        int i = (int)fv_take_bit(&mask);
        quad tangent = q_scale(q_cross(g->ups[i], g->normals[i]), q_lane(sides, i));
        fv_set_directions(&vertices[i], g->normals[i], q_normalize_or(tangent, q_zero()));
    }
}

FV_QUAD void write_group(fv_decal_vertex vertices[4], const group *g, const paint *p) {
    quad cosines;
    quad mirrors;
    fv_fours normals =
        fours_and_rest(g->normals[0], g->normals[1], g->normals[2], g->normals[3], &cosines);
    // Along the surface, u rises at right angles to where v does.
    fv_fours tangents =
        fours_cross(fours_and_rest(g->ups[0], g->ups[1], g->ups[2], g->ups[3], &mirrors), normals);
    quad facings = q_make(g->facings[0], g->facings[1], g->facings[2], g->facings[3]);
    quad sides = q_scale(fv_signs(q_mul(mirrors, facings)), p->u_sign);
    quad normal_squares = fours_dot(normals, normals);
    quad tangent_squares = fours_dot(tangents, tangents);
    quad least = q_splat(1e-12f);
    fv_fours n = fours_scale(normals, q_div(q_splat(1), q_sqrt(q_max(normal_squares, least))));
    fv_fours t = fours_scale(tangents, q_div(sides, q_sqrt(q_max(tangent_squares, least))));
    fv_fours places = fours_from(g->places);
    write_quarter(vertices, 0, fours_from(g->positions), n.x);
    write_quarter(vertices, 1, (fv_fours){n.y, n.z, t.x}, t.y);
    write_quarter(vertices, 2,
                  (fv_fours){t.z, q_scale(sides, p->v_sign), paint_along(p, 0, places.x)},
                  paint_along(p, 1, places.y));
    write_quarter(vertices, 3,
                  (fv_fours){q_splat(p->color[0]), q_splat(p->color[1]), q_splat(p->color[2])},
                  paint_alphas(p, cosines));
    uint32_t sound = q_less_bits(least, q_min(normal_squares, tangent_squares));
    if (sound != 15U) {
        mend_directions(vertices, g, sides, sound ^ 15U);
    }
}

// The room for both must go on to a multiple of four, and one more.
static void write_points(const fv_cutter *cutter, fv_decal_vertex *restrict vertices,
                         fv_decal_source *restrict sources) {
    const fv_point *points = fv_items_in(cutter, FV_LIST_POINTS);
    size_t last = fv_count_in(cutter, FV_LIST_POINTS) - 1;
    lists from = {fv_items_in(cutter, FV_LIST_FACES), fv_items_in(cutter, FV_LIST_CORNER_VERTICES),
                  fv_items_in(cutter, FV_LIST_LOOKS)};
    paint p = mix_paint(&cutter->cut);
    for (size_t first = 0; first <= last; first += 4) {
        group g;
        for (size_t i = 0; i < 4; i++) {
            const fv_point *point = &points[first + i < last ? first + i : last];
            fv_look look = look_of(&from, point);
            g.positions[i] = q_add(look.position, look.lift);
            g.normals[i] = look.normal;
            g.ups[i] = look.up;
            g.places[i] = point->at.position;
            g.facings[i] = q_lane(from.faces[point->face].normal, 2);
            write_source(&sources[first + i], &from, point, look.lift);
        }
        write_group(vertices + first, &g, &p);
    }
}

bool fv_write_vertices(fv_cutter *cutter, fv_cut_part *part, const fv_poser *poser) {
    uint32_t count = fv_count_in(cutter, FV_LIST_POINTS);
    if (!fv_make_room(cutter, FV_LIST_VERTICES, count + 4, sizeof(fv_decal_vertex)) ||
        !fv_make_room(cutter, FV_LIST_SOURCES, count + 4, sizeof(fv_decal_source))) {
        return false;
    }
    uint32_t first = fv_count_in(cutter, FV_LIST_VERTICES);
    part->vertices = (fv_item_range){first, first + count};
    cutter->lists[FV_LIST_VERTICES].count = cutter->lists[FV_LIST_SOURCES].count = first + count;

    fv_decal_vertex *vertices = (fv_decal_vertex *)fv_items_in(cutter, FV_LIST_VERTICES) + first;
    fv_decal_source *sources = (fv_decal_source *)fv_items_in(cutter, FV_LIST_SOURCES) + first;
    write_points(cutter, vertices, sources);
    for (uint32_t i = 0; i < count && poser->morph_count > 0; i++) {
        fv_move_to_bind_shape(poser->surface, &vertices[i], &sources[i]);
    }
    return true;
}
