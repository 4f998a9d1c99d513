// A script's calls on instances, nodes and the world as a whole.
#include "fuzz/script.h"

#include <favilla/expand.h>

static bool step_world(call *c) {
    double dt = take_number(c);
    // A long step takes hundreds of substeps, so that many of them would slow the search.
    bool is_long = dt > 2 && dt <= FV_MAX_SECONDS;
    return fv_world_step(c->world, is_long && take_below(c, 8) > 0 ? 0 : dt);
}

static bool step_briefly(call *c) {
    return fv_world_step(c->world, take_below(c, 100) / 1000.0);
}

static bool play_game(call *c) {
    c->game->dice.state = (uint64_t)take_below(c, 256);
    play_frame(c->game, c->world);
    return true;
}

static bool play_effect(call *c) {
    fv_play_def def = fv_default_play_def();
    fv_effect *effect = take_effect(c);
    def.transform = take_pose(c);
    def.parent = take_node(c);
    def.follow = take_node(c);
    def.sort_layer = take_int(c);
    def.keep = take_below(c, 2);
    *c->instance = fv_play(c->world, effect, &def);
    return fv_instance_is_valid(c->world, *c->instance);
}

static bool set_number(call *c) {
    int which = take_below(c, 4);
    double number = take_number(c);
    switch (which) {
    case 0:
        return fv_instance_set_time_scale(c->world, *c->instance, number);
    case 1:
        return fv_instance_set_parameter(c->world, *c->instance, "p", number);
    case 2:
        return fv_instance_set_data(c->world, *c->instance, NULL, "b", number);
    default:
        return fv_instance_set_data_color(c->world, *c->instance, NULL, "a",
                                          (fv_rgba){number, 1, 1, number});
    }
}

// Plays an edited copy, since a snapshot would not undo an edit in place.
static bool edit_effect(call *c) {
    static const char *const paths[] = {
        "emitters[0].spawn.rate",  "emitters[0].start.lifetime", "emitters[0].start.speed",
        "emitters[0].start.size",  "emitters[0].duration",       "emitters[1].start.lifetime",
        "emitters[1].start.speed", "emitters[0].max_particles",  "parameters.p"};
    fv_effect *copy = fv_effect_clone(take_effect(c), NULL);
    const char *path = paths[take_below(c, COUNT_OF(paths))];
    fv_effect_set_number(copy, path, take_number(c), NULL);
    bool is_set = fv_instance_set_effect(c->world, *c->instance, copy);
    fv_effect_release(copy);
    return is_set;
}

static bool emit(call *c) {
    return fv_instance_emit(c->world, *c->instance, NULL, take_int(c));
}

static bool emit_at(call *c) {
    fv_vec3 position = take_vector(c);
    fv_vec3 direction = take_vector(c);
    fv_vec3 velocity = take_vector(c);
    fv_rgba color = {take_number(c), 1, 1, 1};
    float size = (float)take_number(c);
    fv_emit_def def = {1, &position, &direction, &velocity, &color, &size, &size};
    return fv_instance_emit_at(c->world, *c->instance, "emitter0", &def, NULL);
}

static bool write_data(call *c) {
    uint32_t id = (uint32_t)take_int(c);
    float values[4] = {(float)take_number(c)};
    fv_particle_data data = {"a", take_below(c, 2) ? 1 : 4, values};
    return fv_instance_write_data(c->world, *c->instance, "emitter0", &id, 1, &data);
}

static void edit_first(void *user, const fv_particle_span *span) {
    span->lifetimes[0] = (float)take_number(user);
    span->positions[0][0] = (float)take_number(user);
    span->velocities[1][0] = (float)take_number(user);
}

static bool edit_particles(call *c) {
    return fv_instance_edit_particles(c->world, *c->instance, "emitter0", edit_first, c);
}

static bool seek(call *c) {
    double time = take_number(c);
    // Thousands of steps would only slow the search.
    return fv_instance_seek(c->world, *c->instance, time, time / (take_int(c) % 5));
}

static bool set_space(call *c) {
    fv_space space = {.node = take_node(c)};
    space.type = (fv_space_type)take_below(c, 5);
    return fv_instance_set_space(c->world, *c->instance, &space);
}

static bool create_node(call *c) {
    fv_node parent = take_node(c);
    *c->node = fv_node_create(c->world, parent, take_pose(c));
    return fv_node_is_valid(c->world, *c->node);
}

static bool move_node(call *c) {
    fv_node node = take_node(c);
    int how = take_below(c, 3);
    if (how == 0) {
        fv_matrix matrix = take_matrix(c);
        return fv_node_set_matrix(c->world, node, &matrix);
    }
    return (how == 1 ? fv_node_teleport : fv_node_set_transform)(c->world, node, take_pose(c));
}

static bool move_instance(call *c) {
    return fv_instance_set_transform(c->world, *c->instance, take_pose(c));
}

static bool relate(call *c) {
    fv_node node = take_node(c);
    switch (take_below(c, 4)) {
    case 0:
        return fv_instance_follow(c->world, *c->instance, node);
    case 1:
        return fv_node_destroy(c->world, node);
    default:
        return fv_node_set_parent(c->world, node, take_node(c));
    }
}

static bool set_budget(call *c) {
    fv_budget budget = fv_default_budget();
    budget.particles = take_int(c);
    budget.quality = take_number(c) / 2;
    budget.distance_scale = take_number(c);
    budget.thin_distance = take_number(c);
    budget.cull_distance = 4 * take_number(c);
    budget.out_of_view = (fv_out_of_view)take_below(c, 5);
    return fv_world_set_budget(c->world, &budget);
}

static bool set_viewer(call *c) {
    fv_camera camera = take_camera(c);
    return fv_world_set_viewers(c->world, &camera, 1);
}

static void expand_all(call *c, const fv_draw_list *list) {
    enum {
        VERTICES = 2048
    };
    static float positions[VERTICES][3];
    static uint8_t colors[VERTICES][4];
    static uint32_t indices[3 * VERTICES];
    fv_expander_def def = {.pixels = take_below(c, 2), .colors = FV_COLOR_SRGB_BYTES};
    def.simd = fv_world_get_stats(c->world).simd;
    fv_expander *expander = fv_expander_create(&def, NULL);
    fv_expand_target target = {.positions = {positions, sizeof *positions},
                               .colors = {colors, sizeof *colors},
                               .vertex_capacity = VERTICES,
                               .indices = indices,
                               .index_capacity = COUNT_OF(indices),
                               .viewport = {0, 0, 640, 480}};
    for (int i = 0; i < list->batch_count; i++) {
        fv_expand_source source = {.list = list, .batch = &list->batches[i], .count = 20};
        fv_expand_counts done = {0};
        fv_expand(expander, &source, &target, &done, NULL);
        for (size_t n = 0; n < done.indices; n++) {
            assert_true(indices[n] < done.vertices);
        }
    }
    fv_expander_destroy(expander);
}

static bool draw(call *c) {
    fv_camera camera = take_camera(c);
    fv_draw_list *list = fv_draw_list_create(NULL);
    if (fv_world_draw(c->world, &camera, list)) {
        expand_all(c, list);
    } else {
        check_refusal(&list->error);
    }
    fv_draw_list_destroy(list);
    fv_particle_light lights[2];
    assert_in_range(fv_world_get_lights(c->world, &camera, lights, 2), 0, alive(c->world));
    return true;
}

action *const instance_actions[] = {
    step_world,  step_briefly, step_briefly, play_game,  play_effect,   play_effect,    set_number,
    edit_effect, emit,         emit_at,      write_data, seek,          edit_particles, set_space,
    create_node, move_node,    relate,       set_budget, move_instance, set_viewer,     draw,
};
const int instance_action_count = COUNT_OF(instance_actions);
