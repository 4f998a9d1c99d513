#include "frame/game.h"

static const char *const node_names[] = {"ship", "a longer name", "hand", NULL};

fv_camera viewer_at(fv_vec3 eye, fv_vec3 target) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, eye, target, vec(0, 1, 0));
    fv_camera_perspective(&camera, 60, 1, 0.1, INFINITY);
    return camera;
}

void look(fv_world *world, fv_vec3 eye, fv_vec3 target) {
    fv_camera camera = viewer_at(eye, target);
    assert_true(fv_world_set_viewers(world, &camera, 1));
}

assets make_assets(uint64_t seed) {
    dice d = {seed};
    assets all = {.list = fv_draw_list_create(NULL)};
    for (int i = 0; i < GAME_EFFECTS - 1; i++) {
        all.effects[i] = roll_effect(&d, i == 0 ? RIBBON_EFFECT : ANY_EFFECT, NULL, NULL);
    }
    fv_effect_set_number(all.effects[0], "budget.radius", 0.1, NULL);
    fv_effect_set_number(all.effects[1], "budget.radius", 0.1, NULL);
    all.effects[GAME_EFFECTS - 1] = fv_effect_retain(new_effect(
        "'parameters': {'p': 1}, 'palettes': {'main': [[0, '#ff0000'], [1, '#0000ff']]},"
        "'decals': {'splat': {'size': 0.3, 'lifetime': 0.4, 'color': {'palette': 'main'},"
        "'alpha': {'min': 0.5, 'max': 1, 'times': 'p'}}},"
        "'emitters': [{'name': 'emitter0', 'spawn': {'rate': {'min': 20, 'max': 30, 'times': 'p'}},"
        "'shape': {'type': 'sphere', 'radius': 0.5}, 'start': {'speed': 4, 'lifetime': 0.3},"
        "'field_response': 1, 'events': {'birth': true},"
        " 'collision': {'receivers': true, 'decal': 'splat'}},"
        "{'field': true, 'forces': [{'type': 'acceleration', 'vector': [0, 0, -3]}]},"
        "{'shape': {'type': 'receiver'}, 'spawn': {'rate': 30}, 'start': {'lifetime': 0.2}}]"));
    for (int i = 0; i < GAME_SHEETS; i++) {
        all.sheets[i] = try_sheet((sheet){.cells = 2 + i, .has_bones = i == 1, .has_morph = i > 0});
    }
    all.palette =
        fv_palette_create(&fv_effect_definition(all.effects[0])->palettes[0].ramp, NULL, NULL);
    return all;
}

void free_assets(assets *all) {
    for (int i = 0; i < GAME_EFFECTS; i++) {
        fv_effect_release(all->effects[i]);
    }
    for (int i = 0; i < GAME_SHEETS; i++) {
        fv_geometry_release(all->sheets[i]);
    }
    fv_palette_release(all->palette);
    fv_draw_list_destroy(all->list);
}

// What an action works on. Any of the ids may be null or stale.
typedef struct turn {
    fv_world *world;
    const assets *assets;
    dice *d;
    fv_instance *instance;
    fv_node *node;
    fv_node other_node;
    fv_receiver *receiver;
    fv_decal *decal;
    fv_decal_material *material;
    fv_effect *effect;
    fv_transform pose;
    double share; // From 0 to 1.
    bool coin;
    int pick; // From 0 to 11.
} turn;

static fv_node live_or_null(const turn *t, fv_node node) {
    return fv_node_is_valid(t->world, node) ? node : (fv_node){0};
}

static void play_instance(const turn *t) {
    fv_play_def def = fv_default_play_def();
    def.transform = t->coin ? fv_transform_at(0, 0, t->share) : t->pose;
    def.parent = live_or_null(t, t->other_node);
    def.keep = t->pick % 2 == 0;
    def.stopped = t->pick == 0;
    fv_instance_destroy(t->world, *t->instance);
    *t->instance = fv_play(t->world, t->effect, &def);
    fv_instance_set_surface(t->world, *t->instance, *t->receiver);
}

static void control_instance(const turn *t) {
    fv_instance instance = *t->instance;
    switch (t->pick % 6) {
    case 0:
        fv_instance_play(t->world, instance);
        break;
    case 1:
        (t->coin ? fv_instance_stop : fv_instance_stop_and_clear)(t->world, instance);
        break;
    case 2:
        fv_instance_set_paused(t->world, instance, t->coin);
        break;
    case 3:
        fv_instance_set_time_scale(t->world, instance, 2 * t->share);
        break;
    default:
        fv_instance_emit(t->world, instance, NULL, (int)(100 * t->share));
    }
}

static void dress_instance(const turn *t) {
    fv_instance instance = *t->instance;
    float values[12] = {(float)t->share, 0.5f, 0.25f};
    fv_particle_data data = {"a", t->coin ? 1 : 4, values};
    switch (t->pick % 6) {
    case 0:
        fv_instance_set_parameter(t->world, instance, "p", t->share);
        break;
    case 1:
        fv_instance_set_palette(t->world, instance, "main", t->coin ? t->assets->palette : NULL);
        break;
    case 2:
        fv_instance_set_effect(t->world, instance, t->effect);
        break;
    case 3:
        fv_instance_set_sort_layer(t->world, instance, t->coin);
        break;
    default:
        fv_instance_set_data(t->world, instance, NULL, "b", t->share);
        fv_instance_emit_with_data(t->world, instance, "emitter0", 3, &data, 1, NULL);
    }
}

static void nudge_particles(void *share, const fv_particle_span *span) {
    for (int i = 0; i < span->count; i++) {
        span->velocities[1][i] += (float)*(double *)share;
        span->lifetimes[i] *= span->ids[i] % 3 == 0 ? 0.5f : 1;
    }
}

static void steer_particles(const turn *t) {
    double share = t->share;
    fv_vec3 position = {share, 0, 0.5};
    fv_rgba color = {1, share, 0, 1};
    if (t->coin) {
        fv_emit_def def = {.count = 1, .positions = &position, .colors = &color};
        fv_instance_emit_at(t->world, *t->instance, "emitter0", &def, NULL);
    } else {
        fv_instance_edit_particles(t->world, *t->instance, "emitter0", nudge_particles, &share);
    }
}

static void place_instance(const turn *t) {
    fv_space space = {(fv_space_type)(t->pick % 4), t->other_node};
    if (t->pick < 4) {
        fv_instance_set_space(t->world, *t->instance, t->coin ? &space : NULL);
    } else if (t->pick == 4) {
        fv_instance_follow(t->world, *t->instance, t->other_node);
    } else {
        (t->coin ? fv_instance_teleport : fv_instance_set_transform)(t->world, *t->instance,
                                                                     t->pose);
    }
}

static void change_node(const turn *t) {
    if (!fv_node_is_valid(t->world, *t->node)) {
        *t->node = fv_node_create(t->world, live_or_null(t, t->other_node),
                                  fv_transform_at(t->share, 0, 0));
    } else if (t->pick < 4) {
        fv_node_set_name(t->world, *t->node, node_names[t->pick]);
    } else if (t->pick < 6) {
        fv_node_destroy(t->world, *t->node);
    } else if (t->pick < 8) {
        fv_node_set_parent(t->world, *t->node, t->other_node);
    } else {
        fv_node_set_transform(t->world, *t->node, fv_transform_at(0, t->share, 0));
    }
}

static void change_receiver(const turn *t) {
    if (!fv_receiver_is_valid(t->world, *t->receiver)) {
        fv_part_def parts[] = {{.geometry = t->assets->sheets[t->pick % GAME_SHEETS]},
                               {t->assets->sheets[1], live_or_null(t, *t->node), NULL}};
        fv_receiver_def def = fv_default_receiver_def();
        def.parts = parts;
        def.part_count = 1 + t->coin;
        def.node = live_or_null(t, t->other_node);
        *t->receiver = fv_receiver_create(t->world, &def);
    } else if (t->pick < 3) {
        fv_receiver_destroy(t->world, *t->receiver);
    } else if (t->pick < 6) {
        fv_matrix raised = fv_matrix_from_transform(fv_transform_at(0, 0, 0.2 * t->share));
        fv_receiver_set_matrix(t->world, *t->receiver, 0, &raised);
    } else if (t->coin) {
        bones raised = bones_raised(0.1f * (float)t->share);
        fv_receiver_set_bones(t->world, *t->receiver, FV_ALL_PARTS, raised.numbers, 2);
    } else {
        float weight = 0.1f * (float)t->share;
        fv_receiver_set_morph_weights(t->world, *t->receiver, FV_ALL_PARTS, &weight, 1);
    }
}

static void change_material(const turn *t) {
    if (t->pick < 6 && fv_decal_material_is_valid(t->world, *t->material)) {
        fv_decal_material_set_parameter(t->world, *t->material, "p", t->share);
        fv_decal_material_set_palette(t->world, *t->material, "main",
                                      t->coin ? t->assets->palette : NULL);
    } else if (!fv_decal_material_destroy(t->world, *t->material)) {
        fv_decal_material_def def = {.effect =
                                         t->coin ? t->assets->effects[GAME_EFFECTS - 1] : NULL,
                                     .name = node_names[t->pick % 4]};
        *t->material = fv_decal_material_create(t->world, &def);
    }
}

static void launch_decal(const turn *t) {
    fv_decal_def def = decal_at(roll(t->d, -1, 1), t->share, 0.5);
    def.material = fv_decal_material_is_valid(t->world, *t->material) ? *t->material : def.material;
    def.group = t->coin;
    def.lifetime = t->pick % 2 ? t->share : 0;
    def.keep = t->pick == 5;
    def.permanent = t->pick == 4;
    if (t->pick == 0) {
        def.receivers = t->receiver;
        def.receiver_count = 1;
        *t->decal = fv_decal_create(t->world, &def);
    } else {
        *t->decal = (t->pick < 6 ? fv_stamp : fv_stamp_later)(t->world, &def);
    }
}

static void change_decal(const turn *t) {
    fv_decal_limits limits = {4 + 2 * t->pick, 2000, 3, 0.1, 1 + 10 * t->pick};
    fv_decal_enqueue(t->world, *t->decal);
    if (t->pick == 0) {
        fv_world_remove_decals(t->world, &(fv_decal_filter){.has_group = true, .group = t->coin});
    } else if (t->pick < 3) {
        (t->coin ? fv_decal_cancel : fv_decal_destroy)(t->world, *t->decal);
    } else if (t->coin) {
        fv_decal_fade_out(t->world, *t->decal, t->share);
    } else {
        fv_world_set_decal_limits(t->world, &limits);
    }
}

static void change_budget(const turn *t) {
    fv_budget budget = fv_default_budget();
    fv_camera camera = viewer_at(t->pose.position, roll_vector(t->d, -5, 5));
    if (t->pick < 4) {
        fv_world_set_viewers(t->world, &camera, t->pick > 0);
    } else if (t->pick < 8) {
        budget.particles = t->coin ? (int)(300 * t->share) : budget.particles;
        budget.quality = t->pick % 2 ? t->share : 1;
        budget.thin_distance = 2 * t->share;
        budget.cull_distance = 8 * t->share;
        budget.out_of_view = (fv_out_of_view)(t->pick % 4);
        fv_world_set_budget(t->world, &budget);
    } else if (t->pick < 10) {
        fv_instance_set_priority(t->world, *t->instance, t->coin);
    } else {
        fv_instance_seek(t->world, *t->instance, t->share, 0.1);
    }
}

static void (*const actions[])(const turn *) = {
    play_instance, control_instance, dress_instance,  place_instance,
    change_node,   change_receiver,  change_material, launch_decal,
    launch_decal,  change_decal,     change_budget,   steer_particles,
};

static void act(game *g, fv_world *world) {
    dice *d = &g->dice;
    turn t = {.world = world, .assets = g->assets, .d = d};
    t.instance = &g->instances[roll_below(d, GAME_SLOTS)];
    t.node = &g->nodes[roll_below(d, GAME_SLOTS)];
    t.other_node = g->nodes[roll_below(d, GAME_SLOTS)];
    t.receiver = &g->receivers[roll_below(d, GAME_SLOTS)];
    t.decal = &g->decals[roll_below(d, GAME_SLOTS)];
    t.material = &g->materials[roll_below(d, GAME_SLOTS)];
    t.effect = g->assets->effects[roll_below(d, GAME_EFFECTS)];
    t.pose = roll_pose(d);
    t.share = roll(d, 0, 1);
    t.coin = roll_below(d, 2);
    t.pick = roll_below(d, 12);
    actions[roll_below(d, COUNT_OF(actions))](&t);
}

void play_frame(game *g, fv_world *world) {
    for (int i = 0; i < 8; i++) {
        act(g, world);
        if (i == 4 && roll_below(&g->dice, 8) > 0) {
            for (int slot = 0; g->is_restless && slot < GAME_SLOTS; slot++) {
                fv_instance_set_layers(world, g->instances[slot], 1);
            }
            fv_world_step(world, roll(&g->dice, 0, 0.05));
        }
    }
}

#define HASH_NUMBERS(hash, ...)                                                                    \
    hash_bytes(hash, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static uint64_t hash_slot(uint64_t hash, const game *g, const fv_world *world, int slot) {
    fv_instance_info state = {0};
    fv_decal_info decal = {0};
    fv_matrix matrix = {0};
    fv_instance_get_info(world, g->instances[slot], &state);
    fv_decal_get_info(world, g->decals[slot], &decal);
    fv_node_world_matrix(world, g->nodes[slot], &matrix);
    return HASH_NUMBERS(hash_bytes(hash, &matrix, sizeof matrix), state.time, state.seed,
                        state.emitting, state.paused, state.finished, decal.state, decal.age,
                        decal.alpha, fv_node_find(world, node_names[slot % 4]).index);
}

static uint64_t hash_counters(uint64_t hash, const fv_world *world) {
    fv_cost cost = fv_world_get_cost(world);
    hash = hash_bytes(hash + (uint64_t)cost.asleep, cost.lost, sizeof cost.lost);
    fv_world_stats all = fv_world_get_stats(world);
    fv_decal_stats decals = fv_world_get_decal_stats(world);
    return HASH_NUMBERS(hash, all.time, all.instances, all.alive, (double)all.born,
                        (double)all.dropped, (double)all.missed, decals.receivers, decals.batches,
                        decals.waiting, decals.decals, decals.vertices, decals.fading,
                        decals.permanent, (double)decals.evicted);
}

uint64_t hash_game(const game *g, const fv_world *world) {
    uint64_t hash = hash_bytes(0, &g->dice, sizeof *g - offsetof(game, dice));
    for (int slot = 0; slot < GAME_SLOTS; slot++) {
        hash = hash_slot(hash, g, world, slot);
    }
    fv_events events = fv_world_events(world);
    for (const fv_event *event = events.items; events.count-- > 0; event++) {
        hash =
            HASH_NUMBERS(hash, event->type, event->time, event->instance.index, event->decal.index);
    }
    return hash_world(hash_counters(hash, world), world, g->assets->list);
}
