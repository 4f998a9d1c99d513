// Casts a ray in the geometry's own space, in doubles, so that it can start far away.
#include "geometry/check.h"
#include "geometry/convert.h"
#include "geometry/poser.h"

typedef struct cast {
    fv_poser poser;
    bool back_faces;
    fv_vec3 origin;
    fv_vec3 direction; // One root unit long.
    fv_vec3 reciprocal;
    fv_vec3 across[2]; // At right angles to the direction and each other.
    double nearest;
    fv_ray_hit *hit; // Its normal is in the geometry's space until the end.
} cast;

typedef struct visit {
    uint32_t branch;
    double distance; // Where the ray enters it, or infinity.
} visit;

// Finite, so that a ray that runs along a side of a box gives no NaN.
static double reciprocal_of(double value) {
    return fabs(value) > 1e-200 ? 1 / value : 1e200;
}

static void aim(cast *c, const fv_matrix *matrix, fv_vec3 origin, fv_vec3 direction) {
    fv_matrix inverse = fv_matrix_inverse(matrix);
    c->origin = fv_map_vector(&inverse, fv_subtract(origin, matrix->position));
    fv_vec3 d = c->direction = fv_map_vector(&inverse, direction);
    c->reciprocal = (fv_vec3){reciprocal_of(d.x), reciprocal_of(d.y), reciprocal_of(d.z)};
    c->across[0] = fabs(d.x) > fabs(d.y) ? (fv_vec3){-d.z, 0, d.x} : (fv_vec3){0, d.z, -d.y};
    c->across[1] = fv_cross(d, c->across[0]);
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

static visit approach(const cast *c, uint32_t branch) {
    fv_box box;
    if (!fv_posed_box(&c->poser, branch, &box)) {
        return (visit){branch, 0};
    }
    fv_vec3 min = fv_vec3_from_quad(box.min);
    fv_vec3 max = fv_vec3_from_quad(box.max);
    double range[2] = {0, c->nearest};
    narrow_to_slab(min.x, max.x, c->origin.x, c->reciprocal.x, range);
    narrow_to_slab(min.y, max.y, c->origin.y, c->reciprocal.y, range);
    narrow_to_slab(min.z, max.z, c->origin.z, c->reciprocal.z, range);
    return (visit){branch, range[0] <= range[1] ? range[0] : HUGE_VAL};
}

// Seen along the ray, each corner's share is the area that the opposite edge makes with the ray.
// Two triangles get exactly opposite areas for the edge that they share, so no ray slips between.
static bool find_shares(const cast *c, const fv_vec3 corners[3], double shares[3]) {
    double x[3];
    double y[3];
    for (int i = 0; i < 3; i++) {
        fv_vec3 offset = fv_subtract(corners[i], c->origin);
        x[i] = fv_dot(offset, c->across[0]);
        y[i] = fv_dot(offset, c->across[1]);
    }
    double areas[3] = {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2],
                       x[0] * y[1] - x[1] * y[0]};
    double sum = areas[0] + areas[1] + areas[2];
    if (sum == 0 || areas[0] * sum < 0 || areas[1] * sum < 0 || areas[2] * sum < 0) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        shares[i] = areas[i] / sum;
    }
    return true;
}

static void try_triangle(cast *c, const fv_triangle *triangle) {
    fv_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = fv_vec3_from_quad(fv_posed_position(&c->poser, triangle->corners[i]));
    }
    double shares[3];
    if (!find_shares(c, corners, shares)) {
        return;
    }
    fv_vec3 edges[2] = {fv_subtract(corners[1], corners[0]), fv_subtract(corners[2], corners[0])};
    fv_vec3 normal = fv_cross(edges[0], edges[1]);
    normal = fv_scale(normal, fv_is_clockwise(&c->poser, triangle->corners[0]) ? -1 : 1);
    double facing = fv_dot(normal, c->direction);
    // In the triangle's own plane, the shares are nothing but rounding.
    bool is_edge_on = fabs(facing) <= 1e-12 * fv_length(normal) * fv_length(c->direction);
    if (is_edge_on || (facing > 0 && !c->back_faces)) {
        return;
    }
    fv_vec3 offset = fv_add(fv_subtract(corners[0], c->origin),
                            fv_add(fv_scale(edges[0], shares[1]), fv_scale(edges[1], shares[2])));
    double distance = fv_dot(offset, c->direction) / fv_dot(c->direction, c->direction);
    if (distance >= 0 && distance <= c->nearest) {
        c->nearest = distance;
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

static void try_leaf(cast *c, const fv_branch *leaf) {
    fv_triangle triangles[FV_MAX_LEAF_TRIANGLES];
    int count = fv_leaf_triangles(c->poser.surface, leaf, triangles);
    for (int i = 0; i < count; i++) {
        try_triangle(c, &triangles[i]);
    }
}

static void search(cast *c) {
    visit stack[FV_MAX_TREE_DEPTH];
    int count = 0;
    stack[count++] = approach(c, 0);
    while (count > 0) {
        visit next = stack[--count];
        if (next.distance > c->nearest) {
            continue;
        }
        const fv_branch *branch = &fv_branches(c->poser.surface)[next.branch];
        if (branch->count > 0) {
            try_leaf(c, branch);
            continue;
        }
        visit a = approach(c, branch->first);
        visit b = approach(c, branch->first + 1);
        stack[count++] = a.distance < b.distance ? b : a;
        stack[count++] = a.distance < b.distance ? a : b;
    }
}

static fv_vec3 map_normal(const fv_matrix *m, fv_vec3 normal) {
    fv_matrix cofactors = {
        fv_cross(m->y, m->z), fv_cross(m->z, m->x), fv_cross(m->x, m->y), {0, 0, 0}};
    return fv_direction_of(
        fv_scale(fv_map_vector(&cofactors, normal), fv_determinant(m) < 0 ? -1 : 1));
}

bool fv_geometry_cast_ray(const fv_geometry *geometry, const fv_mesh_pose *pose, const fv_ray *ray,
                          fv_ray_hit *hit, fv_error *error) {
    *hit = (fv_ray_hit){0};
    if (!fv_ray_check(ray, error) || !fv_mesh_pose_check(pose, geometry, error) ||
        !fv_geometry_prepare(geometry, NULL, error)) {
        return false;
    }
    if (geometry->surface->branch_count == 0 || !fv_matrix_has_inverse(&pose->matrix)) {
        return true;
    }
    fv_vec3 direction = fv_direction_of(ray->direction);
    cast c;
    fv_poser_start(&c.poser, geometry, pose);
    c.back_faces = ray->back_faces;
    c.nearest = fv_min(ray->max_distance, 1e300);
    c.hit = hit;
    aim(&c, &pose->matrix, ray->origin, direction);
    search(&c);
    if (hit->found) {
        hit->point = fv_add(ray->origin, fv_scale(direction, hit->distance));
        hit->normal = map_normal(&pose->matrix, hit->normal);
    }
    return true;
}
