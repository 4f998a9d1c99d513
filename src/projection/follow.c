// A vertex keeps its shares of its triangle's corners, and its lift and directions turn with the
// triangle.
#include "projection/follow.h"

#include "geometry/arrays.h"
#include "geometry/check.h"

typedef struct shape {
    quad corners[3];
    quad normals[3];
    bool has_normals;
} shape;

typedef struct carried {
    quad shares, lift, normal, tangent;
} carried;

static quad load_vector(const float v[3]) {
    return q_make(v[0], v[1], v[2], 0);
}

// Unit axes along the first edge and the normal. False for a triangle with no area.
static bool axes_of(quad first_edge, quad second_edge, qmatrix *axes) {
    quad x = q_normalize_or(first_edge, q_zero());
    quad z = q_cross(x, q_normalize_or(second_edge, q_zero()));
    if (!(q_dot(z, z) > 1e-12f)) {
        return false;
    }
    z = q_normalize_or(z, z);
    *axes = (qmatrix){x, q_cross(z, x), z, q_zero()};
    return true;
}

// A direction along the triangle, as the triangle stretches and shears.
static quad stretch(quad direction, const quad before[2], quad normal, const quad after[2]) {
    float of_first = q_dot(direction, q_cross(before[1], normal));
    float of_second = q_dot(direction, q_cross(normal, before[0]));
    float area = q_dot(normal, q_cross(before[0], before[1]));
    return q_add_scaled(q_scale(after[0], of_first / area), after[1], of_second / area);
}

// Does nothing if the triangle has not changed, or has no area in one of its shapes.
static void turn_with_triangle(carried *c, const fv_decal_source *source, const shape *now) {
    quad before[2] = {load_vector(source->edges[0]), load_vector(source->edges[1])};
    quad after[2] = {q_sub(now->corners[1], now->corners[0]),
                     q_sub(now->corners[2], now->corners[0])};
    qmatrix from;
    qmatrix to;
    if ((q_same(before[0], after[0]) && q_same(before[1], after[1])) ||
        !axes_of(before[0], before[1], &from) || !axes_of(after[0], after[1], &to)) {
        return;
    }
    qmatrix back = q_transpose(&from);
    c->lift = q_map_vector(&to, q_map_vector(&back, c->lift));
    c->normal = q_map_vector(&to, q_map_vector(&back, c->normal));
    quad along = stretch(c->tangent, before, from.z, after);
    c->tangent = q_add_scaled(along, to.z, q_dot(c->tangent, from.z));
}

static carried carry(const fv_decal_vertex *vertex, const fv_decal_source *source,
                     const shape *now) {
    carried c = {load_vector(source->barycentric), load_vector(source->lift),
                 load_vector(vertex->normal), load_vector(vertex->tangent)};
    turn_with_triangle(&c, source, now);
    if (now->has_normals) {
        quad mixed = q_mix(now->normals[0], now->normals[1], now->normals[2], c.shares);
        c.normal = q_normalize_or(mixed, c.normal);
    }
    return c;
}

static void put_on(fv_decal_vertex *vertex, const carried *c, const quad corners[3]) {
    quad surface = q_mix(corners[0], corners[1], corners[2], c->shares);
    q_store3(vertex->position, q_add(surface, c->lift));
    fv_set_directions(vertex, c->normal, c->tangent);
}

static shape morphed_shape(const fv_poser *poser, const fv_decal_source *source) {
    shape now = {.has_normals = fv_has_normals(poser->surface)};
    for (int k = 0; k < 3; k++) {
        now.corners[k] = fv_morphed_position(poser, source->corners[k]);
        if (now.has_normals) {
            now.normals[k] = fv_morphed_normal(poser, source->corners[k]);
        }
    }
    return now;
}

void fv_move_to_bind_shape(const fv_surface *surface, fv_decal_vertex *vertex,
                           fv_decal_source *source) {
    fv_poser at_rest;
    fv_poser_start(&at_rest, &surface->snapshot, &(fv_mesh_pose){.bones = NULL});
    shape bind = morphed_shape(&at_rest, source);
    carried c = carry(vertex, source, &bind);
    put_on(vertex, &c, bind.corners);
    q_store3(source->lift, c.lift);
    q_store3(source->edges[0], q_sub(bind.corners[1], bind.corners[0]));
    q_store3(source->edges[1], q_sub(bind.corners[2], bind.corners[0]));
}

// Each corner goes by its own bones, as the surface does. Returns whether the bones mirror.
static bool apply_bones(const fv_poser *poser, const fv_decal_source *source, shape *now,
                        carried *c) {
    qmatrix blend = {q_zero(), q_zero(), q_zero(), q_zero()};
    for (int k = 0; k < 3; k++) {
        if (source->barycentric[k] > 0) {
            qmatrix skin = fv_skin_matrix(poser, source->corners[k]);
            now->corners[k] = q_map_point(&skin, now->corners[k]);
            blend = q_add_matrix(&blend, &skin, source->barycentric[k]);
        }
    }
    bool mirrors = q_determinant(&blend) < 0;
    qmatrix for_normals = q_cofactors(&blend, mirrors ? -1 : 1);
    c->lift = q_map_vector(&blend, c->lift);
    c->normal = q_map_vector(&for_normals, c->normal);
    c->tangent = q_normalize_or(q_map_vector(&blend, c->tangent), c->tangent);
    return mirrors;
}

static bool check_sources(const fv_decal_mesh *decal, int vertex_count, fv_error *error) {
    if (!decal || (decal->vertex_count > 0 && (!decal->vertices || !decal->sources))) {
        fv_fail(error, FV_ERROR_INVALID, "the decal, its vertices or its sources are NULL");
        return false;
    }
    for (int i = 0; i < decal->vertex_count; i++) {
        for (int k = 0; k < 3; k++) {
            if ((int64_t)decal->sources[i].corners[k] >= vertex_count) {
                return fv_fail(error, FV_ERROR_INVALID,
                               "the decal lies on vertex %u, but this mesh has %d vertices",
                               decal->sources[i].corners[k], vertex_count);
            }
        }
    }
    return true;
}

bool fv_decal_mesh_follow_pose(const fv_decal_mesh *decal, const fv_geometry *geometry,
                               const fv_mesh_pose *pose, fv_decal_vertex *moved, fv_error *error) {
    if (!fv_mesh_pose_check(pose, geometry, error) ||
        !check_sources(decal, geometry->surface->layout.vertex_count, error)) {
        return false;
    }
    fv_poser poser;
    fv_poser_start(&poser, geometry, pose);
    for (int i = 0; i < decal->vertex_count; i++) {
        shape now = morphed_shape(&poser, &decal->sources[i]);
        carried c = carry(&decal->vertices[i], &decal->sources[i], &now);
        moved[i] = decal->vertices[i];
        if (poser.bones && apply_bones(&poser, &decal->sources[i], &now, &c)) {
            moved[i].tangent[3] = -moved[i].tangent[3];
        }
        put_on(&moved[i], &c, now.corners);
    }
    return true;
}

bool fv_decal_mesh_follow_arrays(const fv_decal_mesh *decal, fv_array positions, fv_array normals,
                                 int vertex_count, fv_decal_vertex *moved, fv_error *error) {
    if (!fv_array_open_vectors(&positions, "positions", error) ||
        (normals.data && !fv_array_open_vectors(&normals, "normals", error)) ||
        !check_sources(decal, vertex_count, error)) {
        return false;
    }
    for (int i = 0; i < decal->vertex_count; i++) {
        const fv_decal_source *source = &decal->sources[i];
        shape now = {.has_normals = normals.data != NULL};
        for (int k = 0; k < 3; k++) {
            now.corners[k] = fv_array_vector(positions, source->corners[k]);
            if (now.has_normals) {
                now.normals[k] = fv_array_vector(normals, source->corners[k]);
            }
        }
        carried c = carry(&decal->vertices[i], source, &now);
        moved[i] = decal->vertices[i];
        put_on(&moved[i], &c, now.corners);
    }
    return true;
}
