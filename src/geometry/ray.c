// Casts rays in the geometry's own space, in doubles, so that they can start far away. They go down
// the index together, so each branch and triangle is posed once for them all.
#include "geometry/ray.h"

#include "geometry/check.h"
#include "geometry/convert.h"
#include "geometry/poser.h"

typedef struct cast {
    fv_box reach; // Around all of it that can still hit.
    bool back_faces;
    fv_vec3 origin;
    fv_vec3 direction;
    fv_vec3 reciprocal; // Zero until it is needed, which for a short ray is never.
    double nearest;
    fv_ray_hit *hit; // Its normal is in the geometry's space until the end.
} cast;

typedef struct packet {
    fv_poser poser;
    cast casts[FV_RAY_PACKET];
} packet;

// Some of a packet's rays.
typedef struct ray_list {
    int count;
    uint8_t indices[FV_RAY_PACKET];
} ray_list;

// Finite, so that a ray that runs along a side of a box gives no NaN.
static double reciprocal_of(double value) {
    return fabs(value) > 1e-200 ? 1 / value : 1e200;
}

static quad within_floats(fv_vec3 v) {
    quad most = q_splat(1e37f);
    return q_min(q_max(q_make((float)v.x, (float)v.y, (float)v.z, 0), q_sub(q_zero(), most)), most);
}

static inline void cut_short(cast *c, double distance) {
    quad first = within_floats(c->origin);
    quad last = within_floats(fv_add(c->origin, fv_scale(c->direction, fv_min(distance, 1e200))));
    quad room = q_add_scaled(q_splat(1e-30f), q_add(q_abs(first), q_abs(last)), 1e-6f);
    c->reach = (fv_box){q_sub(q_min(first, last), room), q_add(q_max(first, last), room)};
    c->nearest = distance;
}

// `inverse` is that of `matrix`.
static void aim(cast *c, const fv_matrix *matrix, const fv_matrix *inverse, const fv_ray *ray) {
    c->back_faces = ray->back_faces;
    c->origin = fv_map_vector(inverse, fv_subtract(ray->origin, matrix->position));
    c->direction = fv_map_vector(inverse, ray->direction);
    c->reciprocal.x = 0;
    cut_short(c, fv_min(ray->max_distance, 1e300));
}

static void narrow_to_slab(double low, double high, double origin, double reciprocal,
                           double range[2]) {
    // The room keeps rounding from losing a ray that meets the box only at an edge.
    double room = 1e-12 * (fabs(low) + fabs(high) + fabs(origin)) + 1e-100;
    double a = (low - room - origin) * reciprocal;
    double b = (high + room - origin) * reciprocal;
    range[0] = fv_max(range[0], fv_min(a, b));
    range[1] = fv_min(range[1], fv_max(a, b));
}

static bool passes_through(cast *c, fv_box box) {
    if (c->reciprocal.x == 0) {
        fv_vec3 d = c->direction;
        c->reciprocal = (fv_vec3){reciprocal_of(d.x), reciprocal_of(d.y), reciprocal_of(d.z)};
    }
    fv_vec3 min = fv_vec3_from_quad(box.min);
    fv_vec3 max = fv_vec3_from_quad(box.max);
    double range[2] = {0, c->nearest};
    narrow_to_slab(min.x, max.x, c->origin.x, c->reciprocal.x, range);
    narrow_to_slab(min.y, max.y, c->origin.y, c->reciprocal.y, range);
    narrow_to_slab(min.z, max.z, c->origin.z, c->reciprocal.z, range);
    return range[0] <= range[1];
}

// For a ray that is shorter than the box, its own box says nearly as much as its line does.
static void keep_those_in(packet *p, fv_box box, const ray_list *from, ray_list *kept) {
    ray_list close;
    close.count = kept->count = 0;
    for (int i = 0; i < from->count; i++) {
        close.indices[close.count] = from->indices[i];
        close.count += fv_boxes_overlap(p->casts[from->indices[i]].reach, box) ? 1 : 0;
    }
    quad size = q_sub(box.max, box.min);
    for (int i = 0; i < close.count; i++) {
        cast *c = &p->casts[close.indices[i]];
        bool is_short = (q_less_bits(size, q_sub(c->reach.max, c->reach.min)) & 7U) == 0;
        kept->indices[kept->count] = close.indices[i];
        kept->count += is_short || passes_through(c, box) ? 1 : 0;
    }
}

// Seen along the ray, each corner's share is the area that the opposite edge makes with the ray.
// Two triangles get exactly opposite areas for the edge that they share, so no ray slips between.
static bool find_shares(const cast *c, const fv_vec3 corners[3], double shares[3]) {
    fv_vec3 d = c->direction;
    fv_vec3 across = fabs(d.x) > fabs(d.y) ? (fv_vec3){-d.z, 0, d.x} : (fv_vec3){0, d.z, -d.y};
    fv_vec3 upward = fv_cross(d, across);
    double x[3];
    double y[3];
    for (int i = 0; i < 3; i++) {
        fv_vec3 offset = fv_subtract(corners[i], c->origin);
        x[i] = fv_dot(offset, across);
        y[i] = fv_dot(offset, upward);
    }
    double areas[3] = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2],
                       x[0] * y[1] - x[1] * y[0]};
    double sum = areas[0] + areas[1] + areas[2];
    if (sum == 0 || areas[0] * sum < 0 || areas[1] * sum < 0 || areas[2] * sum < 0) {
        return false;
    }
    double per_sum = 1 / sum;
    for (int i = 0; i < 3; i++) {
        shares[i] = areas[i] * per_sum;
    }
    return true;
}

static void try_triangle(cast *c, const fv_poser *poser, const fv_triangle *triangle,
                         const fv_vec3 corners[3]) {
    double shares[3];
    if (!find_shares(c, corners, shares)) {
        return;
    }
    fv_vec3 edges[2] = {fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0])};
    fv_vec3 normal = fv_cross(edges[0], edges[1]);
    normal = fv_scale(normal, fv_is_clockwise(poser, triangle->corners[0]) ? -1 : 1);
    double facing = fv_dot(normal, c->direction);
    // In the triangle's own plane, the shares are nothing but rounding.
    double squared = fv_dot(c->direction, c->direction);
    bool is_edge_on = facing * facing <= 1e-24 * fv_dot(normal, normal) * squared;
    if (is_edge_on || (facing > 0 && !c->back_faces)) {
        return;
    }
    fv_vec3 offset = fv_add(fv_subtract(corners[0], c->origin),
                            fv_add(fv_scale(edges[0], shares[1]), fv_scale(edges[1], shares[2])));
    double distance = fv_dot(offset, c->direction) / squared;
    if (distance >= 0 && distance <= c->nearest) {
        cut_short(c, distance);
        *c->hit = (fv_ray_hit){
            .found = true,
            .is_back_face = facing > 0,
            .distance = distance,
            .normal = normal,
            .triangle = triangle->number,
            .barycentric = {(float)shares[0], (float)shares[1], (float)shares[2]},
        };
    }
}

static void try_leaf(packet *p, const fv_branch *leaf, const ray_list *rays) {
    fv_triangle triangles[FV_MAX_LEAF_TRIANGLES];
    int count = fv_leaf_triangles(p->poser.surface, leaf, triangles);
    for (int n = 0; n < count; n++) {
        fv_vec3 corners[3];
        fv_box box = fv_empty_box();
        for (int i = 0; i < 3; i++) {
            quad corner = fv_posed_position(&p->poser, triangles[n].corners[i]);
            corners[i] = fv_vec3_from_quad(corner);
            box = fv_box_with(box, corner);
        }
        for (int i = 0; i < rays->count; i++) {
            cast *c = &p->casts[rays->indices[i]];
            if (fv_boxes_overlap(c->reach, box)) {
                try_triangle(c, &p->poser, &triangles[n], corners);
            }
        }
    }
}

// On a heightfield a short ray needs no index. False if this one is too long.
static bool try_cells(const fv_poser *poser, cast *c) {
    fv_cell cells[FV_TILE_CELLS * FV_TILE_CELLS];
    int count = fv_heightfield_cells_in(poser->surface, c->reach, cells);
    for (int n = 0; n < 2 * count; n++) {
        const quad *corners = cells[n / 2].corners[n % 2];
        try_triangle(c, poser, &cells[n / 2].triangles[n % 2],
                     (fv_vec3[]){fv_vec3_from_quad(corners[0]), fv_vec3_from_quad(corners[1]),
                                 fv_vec3_from_quad(corners[2])});
    }
    return count >= 0;
}

// A branch, with its box if that can be told.
typedef struct posed_branch {
    uint32_t index;
    bool has_box;
    fv_box box;
} posed_branch;

static posed_branch pose_branch(const packet *p, uint32_t index) {
    posed_branch posed = {.index = index};
    posed.has_box = fv_posed_box(&p->poser, index, &posed.box);
    return posed;
}

static void search(packet *p, const posed_branch *posed, const ray_list *rays) {
    ray_list inside;
    if (posed->has_box) {
        keep_those_in(p, posed->box, rays, &inside);
        rays = &inside;
    }
    const fv_branch *branch = &fv_branches(p->poser.surface)[posed->index];
    if (rays->count == 0) {
        return;
    }
    if (branch->count > 0) {
        try_leaf(p, branch, rays);
        return;
    }
    // The nearer along the first ray goes first, since a hit there may spare the other.
    posed_branch a = pose_branch(p, branch->first);
    posed_branch b = pose_branch(p, branch->first + 1);
    quad apart = q_sub(q_add(b.box.min, b.box.max), q_add(a.box.min, a.box.max));
    bool is_a_nearer = fv_dot(fv_vec3_from_quad(apart), p->casts[rays->indices[0]].direction) >= 0;
    search(p, is_a_nearer ? &a : &b, rays);
    search(p, is_a_nearer ? &b : &a, rays);
}

void fv_cast_packet(const fv_geometry *geometry, const fv_mesh_pose *pose, const fv_ray *rays,
                    int count, fv_ray_hit *hits) {
    for (int i = 0; i < count; i++) {
        hits[i].found = false;
    }
    const fv_matrix *matrix = &pose->matrix;
    bool only_moves = fv_only_moves(matrix);
    if (geometry->surface->branch_count == 0 || !(only_moves || fv_matrix_has_inverse(matrix))) {
        return;
    }
    packet p;
    fv_poser_start(&p.poser, geometry, pose);
    fv_matrix inverse = only_moves ? *matrix : fv_matrix_inverse(matrix);
    ray_list rest;
    rest.count = 0;
    for (int i = 0; i < count; i++) {
        p.casts[i].hit = &hits[i];
        aim(&p.casts[i], matrix, &inverse, &rays[i]);
        if (!fv_is_heightfield(geometry->surface) || !try_cells(&p.poser, &p.casts[i])) {
            rest.indices[rest.count++] = (uint8_t)i;
        }
    }
    if (rest.count > 0) {
        posed_branch root = pose_branch(&p, 0);
        search(&p, &root, &rest);
    }
    for (int i = 0; i < count; i++) {
        if (hits[i].found) {
            fv_vec3 n = hits[i].normal;
            hits[i].point = fv_add(rays[i].origin, fv_scale(rays[i].direction, hits[i].distance));
            hits[i].normal = fv_normalize(
                (fv_vec3){fv_dot(inverse.x, n), fv_dot(inverse.y, n), fv_dot(inverse.z, n)});
        }
    }
}

bool fv_geometry_cast_rays(const fv_geometry *geometry, const fv_mesh_pose *pose,
                           const fv_ray *rays, int count, fv_ray_hit *hits, fv_error *error) {
    bool are_good = true;
    for (int i = 0; i < count; i++) {
        hits[i] = (fv_ray_hit){0};
        are_good = are_good && fv_ray_check(&rays[i], error);
    }
    if (!are_good || !fv_mesh_pose_check(pose, geometry, error) ||
        !fv_geometry_prepare(geometry, NULL, error)) {
        return false;
    }
    for (int first = 0; first < count; first += FV_RAY_PACKET) {
        fv_ray units[FV_RAY_PACKET];
        int taken = 0;
        for (; taken < FV_RAY_PACKET && first + taken < count; taken++) {
            units[taken] = rays[first + taken];
            units[taken].direction = fv_direction_of(units[taken].direction);
        }
        fv_cast_packet(geometry, pose, units, taken, hits + first);
    }
    return true;
}

bool fv_geometry_cast_ray(const fv_geometry *geometry, const fv_mesh_pose *pose, const fv_ray *ray,
                          fv_ray_hit *hit, fv_error *error) {
    return fv_geometry_cast_rays(geometry, pose, ray, 1, hit, error);
}
