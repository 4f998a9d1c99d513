// Decals on models that people made. They are not ours to ship, so this is skipped where they are
// absent.
#include "geometry/rig.h"

#include <model.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MODELS SHARED_DIR "/models"
#define EXIT_SKIPPED 77

typedef struct actor {
    model *source;
    fv_geometry **geometries;
    model_pose pose;
    int part;
    const model_mesh *mesh;
    float (*vertices)[3]; // Of the part, posed by the model's own code.
} actor;

static actor load_actor(const char *name) {
    char path[FV_MAX_PATH];
    snprintf(path, sizeof path, MODELS "/%s", name);
    fv_error error;
    actor a = {.source = model_load(path, &error)};
    if (!a.source || !model_pose_create(&a.pose, a.source, &error)) {
        fail_msg("%s", error.message);
    }
    a.geometries = model_make_geometries(a.source, &error);
    assert_non_null(a.geometries);
    return a;
}

static void free_actor(actor *a) {
    free(a->vertices);
    model_pose_free(&a->pose);
    model_free_geometries(a->source, a->geometries);
    model_free(a->source);
}

static void strike_pose(actor *a, dice *d) {
    bool moves = a->source->clip_count > 0;
    model_pose_set(&a->pose, moves ? 0 : REST_POSE,
                   moves ? roll(d, 0, a->source->clips[0].duration) : 0);
    a->mesh = &a->source->meshes[a->source->parts[a->part].mesh];
    free(a->vertices);
    a->vertices = calloc((size_t)a->mesh->vertex_count, sizeof *a->vertices);
    assert_non_null(a->vertices);
    model_part_vertices(&a->pose, a->part, a->vertices[0], NULL);
}

// In the part's own coordinates.
static fv_vec3 point_on(const actor *a, uint32_t triangle, const float shares[3]) {
    fv_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        const float *corner = a->vertices[a->mesh->indices[3 * (size_t)triangle + (size_t)k]];
        sum = fv_add(sum, fv_scale(from_floats(corner), shares[k]));
    }
    return sum;
}

// Shoots at a random part, marks what it hits, and checks the decal in another pose. Returns
// whether there was a decal to check.
static bool shoot_and_watch(actor *a, dice *d, double model_size) {
    a->part = roll_below(d, a->source->part_count);
    strike_pose(a, d);
    const fv_geometry *geometry = a->geometries[a->source->parts[a->part].mesh];
    fv_mesh_pose made = model_part_pose(&a->pose, a->part);
    uint32_t triangle = (uint32_t)roll_below(d, a->mesh->triangle_count);
    fv_vec3 aim =
        fv_matrix_map_point(&made.matrix, point_on(a, triangle, (float[3]){0.3f, 0.3f, 0.4f}));
    fv_vec3 way = fv_scale(unit(roll_vector(d, -1, 1)), 2 * model_size);
    fv_ray_hit hit = cast(geometry, made, (fv_ray){fv_subtract(aim, way), way, INFINITY, true});
    if (!hit.found) {
        return false;
    }
    assert_near_vector(
        fv_matrix_map_point(&made.matrix, point_on(a, hit.triangle, hit.barycentric)), hit.point,
        1e-5 * model_size);

    double size = model_size / 10;
    fv_projection p = box_at(hit.point, fv_scale(hit.normal, -1), vec(size, size, size));
    p.lift = 0;
    fv_decal_mesh decal = project(&p, geometry, made);
    assert_true(decal.index_count > 0);
    strike_pose(a, d);
    fv_mesh_pose later = model_part_pose(&a->pose, a->part);
    const fv_decal_vertex *moved = follow(&decal, geometry, later);
    for (int i = 0; i < decal.vertex_count; i++) {
        const fv_decal_source *source = &decal.sources[i];
        fv_vec3 truth = point_on(a, source->triangle, source->barycentric);
        assert_near_vector(fv_matrix_map_point(&later.matrix, from_floats(moved[i].position)),
                           fv_matrix_map_point(&later.matrix, truth), 1e-5 * model_size);
    }
    return true;
}

TEST(a_shot_leaves_a_decal_that_stays_on_each_model_as_it_moves) {
    const char *const names[] = {
        "AnimatedMorphCube.glb", "CesiumMan.gltf",   "CesiumMilkTruck.glb",
        "FlightHelmet.gltf",     "Fox.glb",          "MorphStressTest.gltf",
        "NegativeScaleTest.glb", "RiggedFigure.glb", "RiggedSimple.glb",
    };
    dice d = {1};
    for (int i = 0; i < COUNT_OF(names); i++) {
        actor a = load_actor(names[i]);
        fv_matrix identity = fv_default_mesh_pose().matrix;
        fv_bounds bounds = model_pose_bounds(&a.pose, &identity);
        int decals = 0;
        for (int shot = 0; shot < 30; shot++) {
            decals += shoot_and_watch(&a, &d, fv_length(fv_subtract(bounds.max, bounds.min)));
        }
        assert_true(decals >= 25);
        free_actor(&a);
    }
}

int main(void) {
    if (access(MODELS, R_OK) != 0) {
        printf("skipped: there is no %s\n", MODELS);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        DECAL_ENTRY(a_shot_leaves_a_decal_that_stays_on_each_model_as_it_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
