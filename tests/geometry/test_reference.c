// Random meshes, poses, boxes and rays, against slow answers in doubles that try every triangle.
#include "geometry/rig.h"

static test_mesh mesh;

typedef struct box_axes {
    fv_vec3 right, up, back;
} box_axes;

static box_axes axes_of(const fv_projection *p) {
    fv_vec3 back = unit(fv_scale(p->direction, -1));
    fv_vec3 right = unit(cross(p->up, back));
    return (box_axes){right, cross(back, right), back};
}

// From -0.5 to 0.5 inside the box.
static fv_vec3 in_box(const fv_projection *p, fv_vec3 point) {
    box_axes axes = axes_of(p);
    fv_vec3 offset = fv_subtract(point, p->position);
    return vec(fv_dot(offset, axes.right) / p->size.x, fv_dot(offset, axes.up) / p->size.y,
               fv_dot(offset, axes.back) / p->size.z);
}

static fv_vec3 uv_at(const fv_projection *p, fv_vec3 point) {
    fv_vec3 place = in_box(p, point);
    return vec(p->uv_min[0] + (place.x + 0.5) * (p->uv_max[0] - p->uv_min[0]),
               p->uv_min[1] + (place.y + 0.5) * (p->uv_max[1] - p->uv_min[1]), 0);
}

static bool is_marked(const fv_projection *p, fv_vec3 normal) {
    if (fv_length(normal) == 0) {
        return false;
    }
    double cosine = fv_dot(unit(normal), axes_of(p).back);
    return (p->back_faces ? fabs(cosine) : cosine) > cos(p->max_angle * PI / 180);
}

static int clip_to_side(const fv_projection *p, fv_vec3 side, fv_vec3 *points, int count) {
    fv_vec3 kept[12];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        fv_vec3 a = points[i];
        fv_vec3 b = points[(i + 1) % count];
        double room_a = 0.5 - fv_dot(in_box(p, a), side);
        double room_b = 0.5 - fv_dot(in_box(p, b), side);
        if (room_a >= 0) {
            kept[kept_count++] = a;
        }
        if ((room_a >= 0) != (room_b >= 0)) {
            kept[kept_count++] = fv_add(a, fv_scale(fv_subtract(b, a), room_a / (room_a - room_b)));
        }
    }
    memcpy(points, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

// The integrals of u, v and 1 over a triangle.
static fv_vec3 moments_of(const fv_vec3 points[3], const fv_vec3 uvs[3]) {
    fv_vec3 mean = fv_scale(fv_add(uvs[0], fv_add(uvs[1], uvs[2])), 1.0 / 3);
    fv_vec3 normal = cross(fv_subtract(points[1], points[0]), fv_subtract(points[2], points[0]));
    return fv_scale(vec(mean.x, mean.y, 1), fv_length(normal) / 2);
}

static fv_vec3 expected_moments(const fv_projection *p, const test_pose *pose) {
    const fv_vec3 sides[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    fv_vec3 sum = {0, 0, 0};
    for (int triangle = 0; triangle < mesh.triangle_count; triangle++) {
        fv_vec3 points[12];
        int count = is_marked(p, posed_triangle(&mesh, pose, triangle, points)) ? 3 : 0;
        for (int side = 0; side < 6; side++) {
            count = clip_to_side(p, sides[side], points, count);
        }
        for (int i = 2; i < count; i++) {
            fv_vec3 fan[3] = {points[0], points[i - 1], points[i]};
            fv_vec3 uvs[3] = {uv_at(p, fan[0]), uv_at(p, fan[1]), uv_at(p, fan[2])};
            sum = fv_add(sum, moments_of(fan, uvs));
        }
    }
    return sum;
}

static fv_vec3 uv_of(const fv_decal_vertex *vertex) {
    return vec(vertex->uv[0], vertex->uv[1], 0);
}

static fv_vec3 decal_moments(fv_decal_mesh decal, const test_pose *pose) {
    fv_vec3 sum = {0, 0, 0};
    for (int i = 0; i < decal.index_count; i += 3) {
        fv_vec3 points[3];
        fv_vec3 uvs[3];
        for (int k = 0; k < 3; k++) {
            assert_true(decal.indices[i + k] < (uint32_t)decal.vertex_count);
            points[k] = source_point(&mesh, pose, &decal.sources[decal.indices[i + k]]);
            uvs[k] = uv_of(&decal.vertices[decal.indices[i + k]]);
        }
        sum = fv_add(sum, moments_of(points, uvs));
    }
    return sum;
}

static void check_skin(const fv_decal_skin *skin, int limit) {
    double sum = 0;
    for (int i = 0; i < FV_MAX_INFLUENCES; i++) {
        assert_true(skin->weights[i] >= 0 && (i == 0 || skin->weights[i] <= skin->weights[i - 1]));
        assert_true(skin->weights[i] > 0 ? i < limit : skin->bones[i] == 0);
        for (int earlier = 0; earlier < i && skin->weights[i] > 0; earlier++) {
            assert_int_not_equal(skin->bones[earlier], skin->bones[i]);
        }
        sum += skin->weights[i];
    }
    assert_near(sum, 1, 1e-6);
}

static void check_vertex(const fv_projection *p, const test_pose *pose, fv_decal_mesh decal,
                         int i) {
    const fv_decal_vertex *vertex = &decal.vertices[i];
    const fv_decal_source *source = &decal.sources[i];
    assert_near_vector(uv_of(vertex), uv_at(p, source_point(&mesh, pose, source)), 5e-5);
    test_pose bind = rest_pose();
    fv_vec3 lifted = fv_add(source_point(&mesh, &bind, source), from_floats(source->lift));
    assert_near_vector(from_floats(vertex->position), lifted, 2e-6);
    assert_near(fv_length(from_floats(vertex->normal)), 1, 1e-5);
    assert_near(fv_length(from_floats(vertex->tangent)), 1, 1e-5);
    assert_near(fv_dot(from_floats(vertex->normal), from_floats(vertex->tangent)), 0, 1e-3);
    assert_near(vertex->color[3], 0.5, 0.5);
    for (int k = 0; k < 3; k++) {
        assert_int_equal(source->corners[k], mesh.triangles[source->triangle][k]);
    }
    if (decal.skins) {
        check_skin(&decal.skins[i], p->max_influences);
    }
}

TEST(covered_area_and_uvs_are_the_references) {
    int marked = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        dice d = {seed};
        roll_mesh(&d, &mesh);
        test_pose pose = roll_mesh_pose(&d);
        pose.matrix.position = fv_scale(pose.matrix.position, seed % 4 == 0 ? 1e6 : 1);
        fv_projection p = roll_projection(&d, &mesh, &pose);
        fv_decal_mesh decal = project(&p, new_geometry(&mesh), mesh_pose_of(&pose));
        fv_vec3 expected = expected_moments(&p, &pose);
        assert_near_vector(decal_moments(decal, &pose), expected, 2e-5 * (expected.z + 0.1));
        for (int i = 0; i < decal.vertex_count; i++) {
            check_vertex(&p, &pose, decal, i);
        }
        marked += decal.index_count > 0;
        clean_up_geometry(NULL);
    }
    assert_true(marked > 300);
}

TEST(following_puts_each_vertex_on_its_point_in_any_pose) {
    int checked = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        dice d = {seed};
        roll_mesh(&d, &mesh);
        test_pose made = roll_mesh_pose(&d);
        test_pose later = roll_mesh_pose(&d);
        fv_projection p = roll_projection(&d, &mesh, &made);
        p.lift = 0;
        fv_geometry *geometry = new_geometry(&mesh);
        fv_decal_mesh decal = project(&p, geometry, mesh_pose_of(&made));
        const fv_decal_vertex *moved = follow(&decal, geometry, mesh_pose_of(&later));
        for (int i = 0; i < decal.vertex_count; i++, checked++) {
            assert_near_vector(fv_matrix_map_point(&later.matrix, from_floats(moved[i].position)),
                               source_point(&mesh, &later, &decal.sources[i]), 1e-5);
        }
        clean_up_geometry(NULL);
    }
    assert_true(checked > 2000);
}

typedef struct plain_hit {
    int triangle; // -1 for a miss.
    double distance;
    fv_vec3 normal;
} plain_hit;

// The ray's direction has unit length.
static plain_hit try_every_triangle(const test_pose *pose, fv_ray ray) {
    plain_hit best = {-1, ray.max_distance, {0, 0, 0}};
    for (int triangle = 0; triangle < mesh.triangle_count; triangle++) {
        fv_vec3 c[3];
        fv_vec3 normal = posed_triangle(&mesh, pose, triangle, c);
        double facing = fv_dot(normal, ray.direction);
        if (facing == 0 || (facing > 0 && !ray.back_faces)) {
            continue;
        }
        double distance = fv_dot(fv_subtract(c[0], ray.origin), normal) / facing;
        fv_vec3 point = fv_add(ray.origin, fv_scale(ray.direction, distance));
        int sides = 0;
        for (int k = 0; k < 3; k++) {
            fv_vec3 edge = fv_subtract(c[(k + 1) % 3], c[k]);
            sides += fv_dot(cross(edge, fv_subtract(point, c[k])), normal) > 0;
        }
        if (sides % 3 == 0 && distance >= 0 && distance < best.distance) {
            best = (plain_hit){triangle, distance, unit(normal)};
        }
    }
    return best;
}

static bool check_ray(const fv_geometry *geometry, const test_pose *pose, fv_ray ray) {
    plain_hit expected = try_every_triangle(pose, ray);
    ray.direction = fv_scale(ray.direction, 7);
    fv_ray_hit hit = cast(geometry, mesh_pose_of(pose), ray);
    assert_int_equal(hit.found ? (int)hit.triangle : -1, expected.triangle);
    if (hit.found) {
        fv_decal_source source = {.triangle = hit.triangle};
        memcpy(source.barycentric, hit.barycentric, sizeof source.barycentric);
        assert_near(hit.distance, expected.distance, 1e-4);
        assert_near_vector(hit.normal, expected.normal, 1e-3);
        assert_near_vector(hit.point, source_point(&mesh, pose, &source), 1e-5);
        assert_int_equal(hit.is_back_face, fv_dot(expected.normal, ray.direction) > 0);
    }
    return hit.found;
}

TEST(rays_hit_what_trying_every_triangle_does) {
    int hits = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        dice d = {seed};
        roll_mesh(&d, &mesh);
        test_pose pose = roll_mesh_pose(&d);
        pose.matrix.position = fv_scale(pose.matrix.position, seed % 4 == 0 ? 1e6 : 1);
        fv_geometry *geometry = new_geometry(&mesh);
        for (int i = 0; i < 10; i++) {
            fv_projection aim = roll_projection(&d, &mesh, &pose);
            fv_vec3 direction = unit(aim.direction);
            fv_ray ray = {fv_subtract(aim.position, fv_scale(direction, i)), direction,
                          i % 3 == 0 ? i + 0.01 : INFINITY, aim.back_faces};
            hits += check_ray(geometry, &pose, ray);
        }
        clean_up_geometry(NULL);
    }
    assert_in_range(hits, 300, 900);
}

TEST(bounds_hold_every_posed_vertex) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        dice d = {seed};
        roll_mesh(&d, &mesh);
        test_pose pose = roll_mesh_pose(&d);
        fv_mesh_pose mesh_pose = mesh_pose_of(&pose);
        fv_bounds bounds;
        assert_true(fv_geometry_bounds(new_geometry(&mesh), &mesh_pose, &bounds, NULL));
        fv_bounds tight = fv_bounds_empty();
        for (int vertex = 0; vertex < mesh.vertex_count; vertex++) {
            fv_vec3 point = posed_vertex(&mesh, &pose, vertex);
            tight = fv_bounds_union(tight, (fv_bounds){point, point});
        }
        fv_bounds both = fv_bounds_union(bounds, tight);
        assert_near_vector(both.min, bounds.min, 1e-6);
        assert_near_vector(both.max, bounds.max, 1e-6);
        assert_true(fv_length(fv_subtract(bounds.max, bounds.min)) <
                    6 * fv_length(fv_subtract(tight.max, tight.min)));
        clean_up_geometry(NULL);
    }
}

// How many of the decal's triangles lie over a UV, and the depth in the box of the last.
static int count_layers(const fv_projection *p, const test_pose *pose, fv_decal_mesh decal,
                        fv_vec3 uv, double *depth) {
    int layers = 0;
    for (int first = 0; first < decal.index_count; first += 3) {
        const uint32_t *c = &decal.indices[first];
        double areas[3];
        for (int k = 0; k < 3; k++) {
            areas[k] = cross(fv_subtract(uv_of(&decal.vertices[c[(k + 1) % 3]]), uv),
                             fv_subtract(uv_of(&decal.vertices[c[(k + 2) % 3]]), uv))
                           .z;
        }
        if (areas[0] * areas[1] <= 0 || areas[0] * areas[2] <= 0) {
            continue;
        }
        layers++;
        *depth = 0;
        for (int k = 0; k < 3; k++) {
            fv_vec3 corner = in_box(p, source_point(&mesh, pose, &decal.sources[c[k]]));
            *depth += (0.5 - corner.z) * p->size.z * areas[k] / (areas[0] + areas[1] + areas[2]);
        }
    }
    return layers;
}

// Returns whether the surface that the projector sees at the UV hides another.
static bool check_sight(const fv_projection *p, const test_pose *pose, fv_decal_mesh decal,
                        fv_vec3 uv) {
    box_axes axes = axes_of(p);
    fv_vec3 across = fv_add(fv_scale(axes.right, (uv.x - 0.5) * p->size.x),
                            fv_scale(axes.up, (uv.y - 0.5) * p->size.y));
    fv_ray ray = {fv_add(p->position, fv_add(across, fv_scale(axes.back, p->size.z / 2))),
                  fv_scale(axes.back, -1), p->size.z, true};
    plain_hit first = try_every_triangle(pose, ray);
    ray.origin = fv_add(ray.origin, fv_scale(ray.direction, first.distance + 1e-9));
    ray.max_distance -= first.distance;
    plain_hit second = try_every_triangle(pose, ray);
    // Where two surfaces cross, neither is the nearer.
    if (second.triangle >= 0 && second.distance < 1e-3) {
        return false;
    }
    double depth = 0;
    int layers = count_layers(p, pose, decal, uv, &depth);
    assert_int_equal(layers, is_marked(p, first.normal));
    assert_true(layers == 0 || fabs(depth - first.distance) < 1e-3);
    return second.triangle >= 0;
}

TEST(occlusion_marks_just_what_the_projector_sees) {
    int hidden = 0;
    for (uint64_t seed = 0; seed < 80; seed++) {
        dice d = {seed};
        roll_mesh(&d, &mesh);
        test_pose pose = roll_mesh_pose(&d);
        fv_projection p = roll_projection(&d, &mesh, &pose);
        p.uv_min[0] = p.uv_min[1] = 0;
        p.uv_max[0] = p.uv_max[1] = 1;
        p.size.z *= 3;
        if (seed % 4 == 0) {
            // The mesh is at the far end of a long beam.
            p.position = fv_subtract(p.position, fv_scale(unit(p.direction), 20));
            p.size.z += 40;
        }
        p.occlusion = true;
        fv_decal_mesh decal = project(&p, new_geometry(&mesh), mesh_pose_of(&pose));
        for (int i = 0; i < 25; i++) {
            fv_vec3 uv = roll_vector(&d, 0, 1);
            hidden += check_sight(&p, &pose, decal, vec(uv.x, uv.y, 0));
        }
        clean_up_geometry(NULL);
    }
    assert_true(hidden > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(covered_area_and_uvs_are_the_references),
        DECAL_ENTRY(following_puts_each_vertex_on_its_point_in_any_pose),
        DECAL_ENTRY(rays_hit_what_trying_every_triangle_does),
        DECAL_ENTRY(bounds_hold_every_posed_vertex),
        DECAL_ENTRY(occlusion_marks_just_what_the_projector_sees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
