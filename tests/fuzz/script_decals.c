// A script's calls on receivers and decals.
#include "fuzz/script.h"

#include <stdlib.h>

static fv_geometry *take_triangles(call *c) {
    float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    for (int i = 0; i < 3; i++) {
        int place = take_below(c, COUNT_OF(positions));
        positions[place] = (float)take_number(c);
    }
    uint8_t indices[] = {0, 1, 2, 0, 2, (uint8_t)take_below(c, 5)};
    fv_mesh_def def = {.vertex_count = 4,
                       .positions = {positions},
                       .index_count = 6,
                       .indices = {indices, 0, FV_ARRAY_UINT8}};
    return fv_geometry_from_mesh(&def, NULL);
}

static fv_geometry *take_terrain(call *c) {
    float heights[9] = {(float)take_number(c)};
    heights[4] = (float)take_number(c);
    fv_heightfield_def def = {.columns = 3, .rows = 3, .heights = {heights}};
    def.scale = take_vector(c);
    def.diagonal = (fv_diagonal)take_below(c, 3);
    return fv_geometry_from_heightfield(&def, NULL);
}

static bool create_receiver(call *c) {
    fv_receiver_def def = fv_default_receiver_def();
    int kind = take_below(c, GAME_SHEETS + 2);
    def.geometry = kind < GAME_SHEETS    ? fv_geometry_retain(c->game->assets->sheets[kind])
                   : kind == GAME_SHEETS ? take_triangles(c)
                                         : take_terrain(c);
    def.node = take_node(c);
    *c->receiver = fv_receiver_create(c->world, &def);
    fv_geometry_release(def.geometry);
    return fv_receiver_is_valid(c->world, *c->receiver) &&
           fv_instance_set_surface(c->world, *c->instance, *c->receiver);
}

static bool pose_receiver(call *c) {
    int part = take_below(c, 4) - 2;
    int how = take_below(c, 3);
    if (how == 0) {
        fv_matrix matrix = take_matrix(c);
        return fv_receiver_set_matrix(c->world, *c->receiver, part, &matrix);
    }
    bones pose = bones_raised(0);
    int place = how == 1 ? take_below(c, COUNT_OF(pose.numbers)) : 0;
    pose.numbers[place] = (float)take_number(c);
    return (how == 1 ? fv_receiver_set_bones : fv_receiver_set_morph_weights)(
        c->world, *c->receiver, part, pose.numbers, take_below(c, 3));
}

static bool create_material(call *c) {
    fv_decal_material_def def = {.effect = take_effect(c), .name = "paint"};
    *c->material = fv_decal_material_create(c->world, &def);
    return fv_decal_material_set_parameter(c->world, *c->material, "p", take_number(c));
}

static void destroy_on_arrival(fv_world *world, fv_decal decal, fv_decal_state state, void *user) {
    (void)user;
    assert_true(state == FV_DECAL_COMPLETED || state == FV_DECAL_CANCELLED);
    fv_decal_destroy(world, decal);
}

static bool launch(call *c) {
    fv_decal_def def = fv_default_decal_def();
    def.projection.position = fv_scale(take_vector(c), 0.3);
    def.projection.direction = fv_scale(take_vector(c), -1);
    def.projection.size = take_vector(c);
    def.projection.lift = take_number(c) / 100;
    def.projection.occlusion = take_below(c, 2);
    def.lifetime = take_number(c);
    def.group = take_int(c);
    def.material = take_below(c, 2) ? *c->material : def.material;
    def.permanent = take_below(c, 8) == 0;
    def.callback = take_below(c, 8) == 0 ? destroy_on_arrival : NULL;
    *c->decal = (take_below(c, 2) ? fv_stamp : fv_stamp_later)(c->world, &def);
    return c->decal->generation != 0 || def.callback;
}

static bool shoot(call *c) {
    fv_ray ray = {.back_faces = true};
    ray.origin = take_vector(c);
    ray.direction = fv_scale(take_vector(c), -1);
    ray.max_distance = 4 * take_number(c);
    fv_receiver_hit hit;
    fv_error error = {0};
    if (!fv_world_cast_ray(c->world, &ray, ~0U, &hit, &error)) {
        check_refusal(&error);
    } else if (hit.surface.found) {
        assert_true(hit.surface.distance >= 0 && hit.surface.distance <= ray.max_distance);
        fv_decal_def def = decal_at(0, 0, take_number(c));
        *c->decal = fv_stamp_hit(c->world, &hit, &def);
    }
    return true;
}

static bool fade(call *c) {
    return fv_decal_fade_out(c->world, *c->decal, take_number(c));
}

static bool set_limits(call *c) {
    fv_decal_limits limits;
    limits.max_decals = take_int(c);
    limits.max_vertices = take_int(c);
    limits.max_overlap = take_int(c);
    limits.fade_time = take_number(c);
    limits.work_per_step = take_int(c);
    return fv_world_set_decal_limits(c->world, &limits);
}

static void check_batch(const fv_decal_batch *batch) {
    for (int i = batch->first_index; i < batch->index_count; i++) {
        assert_in_range(batch->indices[i], 0, batch->vertex_count - 1);
        assert_in_range(batch->look_indices[batch->indices[i]], 0, batch->looks.count - 1);
    }
    fv_decal_vertex *vertices = calloc((size_t)batch->vertex_count, sizeof *vertices);
    fv_error error = {0};
    if (!fv_decal_batch_expand(batch, vertices, &error)) {
        check_refusal(&error);
    }
    free(vertices);
}

static bool draw_decals(call *c) {
    fv_camera camera = take_camera(c);
    fv_decal_list *list = fv_decal_list_create(NULL);
    if (!fv_world_draw_decals(c->world, take_below(c, 2) ? &camera : NULL, list)) {
        check_refusal(&list->error);
    }
    for (int i = 0; i < list->batch_count; i++) {
        check_batch(&list->batches[i]);
    }
    fv_decal_list_destroy(list);
    return true;
}

action *const decal_actions[] = {
    create_receiver, pose_receiver, create_material, launch,      launch,
    shoot,           fade,          set_limits,      draw_decals,
};
const int decal_action_count = COUNT_OF(decal_actions);
