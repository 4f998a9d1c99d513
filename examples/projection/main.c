// Decals alone, from arrays to arrays, with no world and no renderer. It shoots at a staircase,
// wraps a decal over the steps where the shot lands, and prints that decal as an OBJ file.
#include <favilla/projection.h>

#include <stdio.h>

// Two steps, each 1 high, 1 deep and 4 wide, that rise towards -z.
static const float positions[][3] = {
    {-2, 0, 0}, {2, 0, 0},   {-2, 1, 0}, {2, 1, 0},   {-2, 1, -1},
    {2, 1, -1}, {-2, 2, -1}, {2, 2, -1}, {-2, 2, -2}, {2, 2, -2},
};
static const uint16_t indices[] = {0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4,
                                   4, 5, 7, 4, 7, 6, 6, 7, 9, 6, 9, 8};

// A game would copy these two arrays into a vertex buffer and an index buffer.
static void print_obj(fv_decal_mesh decal) {
    for (int i = 0; i < decal.vertex_count; i++) {
        const fv_decal_vertex *vertex = &decal.vertices[i];
        printf("v %f %f %f\n", vertex->position[0], vertex->position[1], vertex->position[2]);
        printf("vt %f %f\n", vertex->uv[0], vertex->uv[1]);
    }
    for (int i = 0; i < decal.index_count; i += 3) {
        printf("f");
        for (int corner = 0; corner < 3; corner++) {
            unsigned number = decal.indices[i + corner] + 1;
            printf(" %u/%u", number, number);
        }
        printf("\n");
    }
}

static bool shoot(const fv_geometry *stairs, fv_cutter *cutter, fv_ray ray, fv_error *error) {
    fv_projection_target target = {stairs, fv_default_mesh_pose()};
    fv_ray_hit hit;
    if (!fv_geometry_cast_ray(stairs, &target.pose, &ray, &hit, error)) {
        return false;
    }
    if (!hit.found) {
        return true;
    }

    fv_projection box = fv_default_projection();
    box.position = hit.point;
    box.direction = ray.direction;
    box.size = (fv_vec3){1, 1, 2};
    if (!fv_cutter_project(cutter, &box, &target, 1, error)) {
        return false;
    }
    print_obj(fv_cutter_mesh(cutter, 0));
    return true;
}

int main(void) {
    fv_mesh_def mesh = {
        .vertex_count = sizeof positions / sizeof *positions,
        .positions = {positions, 0, FV_ARRAY_FLOAT},
        .index_count = sizeof indices / sizeof *indices,
        .indices = {indices, 0, FV_ARRAY_UINT16},
    };
    fv_ray shot = {.origin = {0, 4, 2.5}, .direction = {0, -1, -1}, .max_distance = 100};

    // Make these two once, and keep them for every shot.
    fv_error error = {.message = "out of memory"};
    fv_geometry *stairs = fv_geometry_from_mesh(&mesh, &error);
    fv_cutter *cutter = fv_cutter_create(NULL);

    bool succeeded = stairs && cutter && shoot(stairs, cutter, shot, &error);
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
    }
    fv_cutter_destroy(cutter);
    fv_geometry_release(stairs);
    return succeeded ? 0 : 1;
}
