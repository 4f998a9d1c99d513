// Particles against shapes, receivers and the host's physics, and the decals that they leave.
#include "decals/support.h"

#define GRAVITY "'forces': [{'type': 'acceleration', 'vector': [0, -10, 0]}]"
#define FLOOR "'planes': [{'normal': [0, 1, 0]}]"

static const double rates[] = {5, 30, 240, 1000};

static fv_instance launch(fv_world *world, fv_effect *effect, fv_vec3 position, fv_vec3 velocity) {
    fv_instance instance = play(world, effect);
    fv_emit_def def = {.count = 1, .positions = &position, .velocities = &velocity};
    assert_true(fv_instance_emit_at(world, instance, "e", &def, NULL));
    return instance;
}

static fv_effect *new_colliding(const char *collision, const char *more) {
    return new_emitter(
        "'name': 'e', 'start': {'lifetime': 100, 'size': 0.5}, 'events': {'collision': true}, "
        "'collision': {%s}, %s",
        collision, more);
}

static fv_particle only_particle(const fv_world *world) {
    assert_int_equal(alive(world), 1);
    return particles_of(world).at[0];
}

// Runs the world, and keeps its first collisions.
typedef struct impacts {
    fv_event at[16];
    int count;
} impacts;

static impacts run_noting(fv_world *world, double seconds, double fps) {
    impacts seen = {0};
    for (long left = lround(seconds * fps); left > 0; left--) {
        step(world, 1 / fps);
        fv_events events = fv_world_events(world);
        for (int i = 0; i < events.count; i++) {
            if (events.items[i].type == FV_EVENT_COLLISION && seen.count++ < 16) {
                seen.at[seen.count - 1] = events.items[i];
            }
        }
    }
    return seen;
}

TEST(a_perfect_bounce_returns_to_its_height_at_any_frame_rate) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        launch(world, new_colliding(FLOOR ", 'bounce': 1", GRAVITY), vec(0, 1.25, 0), vec(0, 0, 0));
        impacts seen = run_noting(world, 10, rates[i]);
        assert_int_equal(seen.count, 10);
        assert_near(seen.at[9].time, 9.5, 2e-3);
        assert_near_vector(seen.at[9].velocity, vec(0, -5, 0), 1e-3);
        assert_near(only_particle(world).position.y, 1.25, 5e-4);
    }
}

TEST(bounces_die_down_to_rest_with_the_same_impacts_at_any_frame_rate) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        launch(world, new_colliding(FLOOR ", 'radius': 0.5, 'size_radius': 1", GRAVITY),
               vec(0, 2, 0), vec(1, 0, 0));
        impacts seen = run_noting(world, 3, rates[i]);
        assert_int_equal(seen.count, 5); // At 5, 2.5, 1.25, 0.625 and 0.3125 a second.
        assert_near_vector(seen.at[1].position, vec(1, 0, 0), 1e-3);
        assert_near_vector(seen.at[1].normal, vec(0, 1, 0), 0);
        assert_near_vector(only_particle(world).position, vec(3, 0.75, 0), 1e-3);
        assert_near_vector(only_particle(world).velocity, vec(1, 0, 0), 0.01);
    }
}

TEST(friction_is_coulombs_in_impacts_in_sliding_and_on_slopes) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        launch(world, new_colliding(FLOOR ", 'friction': 0.2", "'aim': 'space'"), vec(0, 1, 0),
               vec(3, -2, 0));
        launch(world, new_colliding(FLOOR ", 'friction': 0.5", GRAVITY), vec(0, 0, 0),
               vec(0, 0, 4));
        launch(world, new_colliding("'planes': [{'normal': [3, 4, 0]}], 'friction': 0.8", GRAVITY),
               vec(0, 0, 0), vec(0, 0, 0));
        launch(world, new_colliding("'planes': [{'normal': [3, 4, 0]}], 'friction': 0.5", GRAVITY),
               vec(0, 0, 0), vec(0, 0, 0));
        run(world, 1, rates[i]);
        particles all = particles_of(world);
        assert_near_vector(all.at[0].velocity, vec(2.4, 1, 0), 1e-5);
        assert_near_vector(all.at[1].position, vec(0, 0, 1.6), 5e-3);
        assert_near_vector(all.at[2].position, vec(0, 0, 0), 2e-3);
        assert_near_vector(all.at[3].position, vec(0.8, -0.6, 0), 0.01);
    }
}

TEST(a_fast_particle_meets_each_shape_where_geometry_says) {
    static const struct {
        const char *shape;
        fv_vec3 point, normal;
    } cases[] = {
        {"'spheres': [{'center': [4, -3, 0], 'radius': 5}]", {0, 0, 0}, {-0.8, 0.6, 0}},
        {"'boxes': [{'size': [0, 1, 1]}]", {0, 0, 0}, {-1, 0, 0}},
        {"'boxes': [{'size': [2, 2, 2], 'center': [0, -1, 0], 'rotation': [0, 0, 45]}]",
         {-0.41421356, 0, 0},
         {-0.70710678, 0.70710678, 0}},
        {"'capsules': [{'from': [0, -0.3, -1], 'to': [0, -0.3, 1], 'radius': 0.5}]",
         {-0.4, 0, 0},
         {-0.8, 0.6, 0}},
        {"'capsules': [{'from': [0, 0, -3], 'to': [0, 0, -0.3], 'radius': 0.5}]",
         {-0.4, 0, 0},
         {-0.8, 0, 0.6}},
        {"'capsules': [{'from': [5, 0, 0], 'to': [2, 0, 0]}]", {1, 0, 0}, {-1, 0, 0}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fv_world *world = new_world();
        launch(world, new_colliding(cases[i].shape, "'aim': 'space'"), vec(-7, 0, 0),
               vec(1000, 0, 0));
        impacts seen = run_noting(world, 0.1, 60);
        assert_int_equal(seen.count, 1);
        assert_near_vector(seen.at[0].position, cases[i].point, 1e-4);
        assert_near_vector(seen.at[0].normal, cases[i].normal, 1e-4);
        assert_near(seen.at[0].time, (7 + cases[i].point.x) / 1000, 1e-6);
    }
}

TEST(what_passes_beside_a_shape_flies_on) {
    const char *shapes =
        "'spheres': [{'center': [0, 1.01, 0]}], 'boxes': [{'center': [0, 0, 0.51]}],"
        "'capsules': [{'from': [0, -9, 0], 'to': [0, -1.01, 0]}]";
    fv_world *world = new_world();
    launch(world, new_colliding(shapes, "'aim': 'space'"), vec(-7, 0, 0), vec(100, 0, 0));
    assert_int_equal(run_noting(world, 0.2, 60).count, 0);
    assert_near(only_particle(world).position.x, 13, 1e-4);
}

static double energy_of(const fv_particle *p) {
    return fv_dot(p->velocity, p->velocity) / 2 + 10 * p->position.y;
}

TEST(in_a_cluttered_room_none_escapes_enters_a_solid_or_gains_energy) {
    fv_effect *effect = new_emitter(
        "'shape': {'type': 'sphere', 'radius': 0.3, 'position': [0, 3, 0]}, " GRAVITY ","
        "'start': {'lifetime': 100, 'speed': {'min': 0, 'max': 40}}, 'collision': {"
        "'bounce': {'min': 0, 'max': 1}, 'friction': {'min': 0, 'max': 0.2},"
        "'planes': [{'normal': [0.5, 1, 0]}, {'normal': [-0.5, 1, 0]}, {'point': [0, 0, 2], "
        "'normal': [0, 0, -1]}, {'point': [0, 0, -2], 'normal': [0, 0, 1]}],"
        "'spheres': [{'center': [0, 1.5, 0], 'radius': 0.7}], 'boxes': [{'center': [2, 3, 0], "
        "'size': [1, 1, 3]}]}");
    fv_world *world = new_world();
    fv_instance_emit(world, play(world, effect), NULL, 300);
    particles first = particles_of(world);
    for (int round = 0; round < 40; round++) {
        run(world, 0.2, round % 2 ? 60 : 15);
        particles all = particles_of(world);
        for (int i = 0; i < all.count; i++) {
            fv_vec3 p = all.at[i].position;
            assert_true(p.y > fabs(p.x) / 2 - 1e-3 && fabs(p.z) < 2.001);
            assert_true(length_of(fv_subtract(p, vec(0, 1.5, 0))) > 0.699);
            assert_true(fabs(p.x - 2) > 0.499 || fabs(p.y - 3) > 0.499 || fabs(p.z) > 1.499);
            assert_true(energy_of(&all.at[i]) < energy_of(&first.at[i]) * 1.0001);
        }
    }
}

TEST(shapes_go_with_their_instance_in_every_space) {
    const char *spaces[] = {"'space': 'local'", "'space': 'world'", "'space': 'root'"};
    for (int i = 0; i < COUNT_OF(spaces); i++) {
        fv_world *world = new_world();
        fv_play_def def = fv_default_play_def();
        def.parent = fv_node_create(world, fv_world_root(world),
                                    pose(vec(1e6, 0, 0), vec(0, 0, 90), vec(2, 2, 2)));
        fv_effect *effect =
            new_emitter("%s, 'start': {'speed': 4}, 'events': {'collision': true}, 'collision': {"
                        "'planes': [{'point': [0, 1, 0], 'normal': [0, -1, 0]}]}",
                        spaces[i]);
        fv_instance_emit(world, play_with(world, effect, def), NULL, 1);
        impacts seen = run_noting(world, 0.5, 60);
        assert_near_vector(seen.at[0].position, vec(1e6 - 2, 0, 0), 1e-4);
        assert_near_vector(only_particle(world).position, vec(1e6 - 1, 0, 0), 1e-4);
    }
}

TEST(an_impact_can_cost_life_or_kill_and_a_slow_one_does_neither) {
    fv_world *world = new_world();
    const char *collision = FLOOR ", 'life_loss': 0.25, 'min_speed': 2";
    launch(world, new_colliding(collision, GRAVITY), vec(0, 1.25, 0), vec(0, 0, 0));
    run(world, 3, 60);
    assert_near(only_particle(world).lifetime, 100 * 0.75 * 0.75, 1e-4);

    world = new_world();
    launch(world,
           new_emitter("'name': 'e', 'events': {'death': true}, 'collision': {" FLOOR
                       ", 'life_loss': 1}"),
           vec(0, 1, 0), vec(2, -4, 0));
    step(world, 0.5);
    assert_int_equal(alive(world), 0);
    assert_near(fv_world_events(world).items[0].time, 0.25, 1e-5);
    assert_near_vector(fv_world_events(world).items[0].position, vec(0.5, 0, 0), 1e-4);
}

TEST(a_particle_can_hit_something_in_its_last_moment_and_not_after) {
    const double heights[] = {0.99, 1.01};
    for (int i = 0; i < 2; i++) {
        fv_world *world = new_world();
        launch(world,
               new_emitter("'name': 'e', 'events': {'collision': true}, 'collision': {" FLOOR "}"),
               vec(0, heights[i], 0), vec(0, -1, 0));
        assert_int_equal(run_noting(world, 2.1, 1 / 0.7).count, 1 - i);
    }
}

TEST(a_fields_colliders_stop_the_emitters_that_ask_for_them) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.transform = fv_transform_at(0, -2, 0);
    play_with(world, new_emitter("'field': true, 'collision': {" FLOOR "}"), def);
    launch(world, new_colliding("'fields': true, 'bounce': 0", GRAVITY), vec(0, 0, 0),
           vec(0, 0, 0));
    launch(world, new_colliding("'bounce': 0", GRAVITY), vec(0, 0, 0), vec(0, 0, 0));
    run(world, 1, 60);
    assert_near(particles_of(world).at[0].position.y, -2, 1e-4);
    assert_near(particles_of(world).at[1].position.y, -5, 1e-4);
}

#define PULL "'forces': [{'type': 'acceleration', 'vector': [0, 0, -10]}]"

TEST(particles_bounce_rest_and_slide_off_a_posed_receiver) {
    for (int i = 0; i < COUNT_OF(rates); i++) {
        fv_world *world = new_world();
        fv_receiver receiver =
            add_sheet_on(world, (sheet){.cells = 8, .has_morph = true}, (fv_node){0});
        assert_true(fv_receiver_set_morph_weights(world, receiver, 0, &(float){0.5f}, 1));
        launch(world, new_colliding("'receivers': true, 'radius': 0.1", PULL), vec(0, 0, 1.85),
               vec(0.25, 0, 0));
        impacts seen = run_noting(world, 3, rates[i]);
        assert_int_equal(seen.count, 5);
        assert_int_equal(seen.at[0].receiver.index, receiver.index);
        assert_near_vector(seen.at[0].position, vec(0.125, 0, 0.5), 2e-3);
        assert_near_vector(only_particle(world).position, vec(0.75, 0, 0.601), 1e-3);
        run(world, 2, rates[i]);
        assert_true(only_particle(world).position.z < -1);
    }
}

TEST(rays_cast_together_find_what_each_finds_alone) {
    enum {
        RAYS = 3000
    };
    dice d = {8};
    fv_world *world = new_world();
    for (int i = 0; i < 40; i++) {
        fv_node node = fv_node_create(world, fv_world_root(world), roll_pose(&d));
        fv_receiver receiver =
            add_sheet_on(world, (sheet){.cells = 12, .has_bones = i % 4 > 0}, node);
        assert_true(fv_receiver_set_bones(world, receiver, 0, bones_raised(0.7f).numbers, 2));
    }
    static fv_ray rays[RAYS];
    static fv_receiver_hit hits[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i].origin = roll_vector(&d, -5, 5);
        rays[i].direction = roll_vector(&d, -1, 1);
        rays[i].max_distance = i % 3 == 0 ? INFINITY : roll(&d, 0, 2);
        rays[i].back_faces = i % 2 == 0;
    }
    assert_true(fv_world_cast_rays(world, rays, RAYS, 1, hits, NULL));
    int found = 0;
    for (int i = 0; i < RAYS; i++) {
        fv_receiver_hit alone;
        assert_true(fv_world_cast_ray(world, &rays[i], 1, &alone, NULL));
        assert_int_equal(hits[i].receiver.index, alone.receiver.index);
        assert_near_vector(hits[i].surface.point, alone.surface.point, 0);
        found += alone.surface.found;
    }
    assert_true(found > 100);
}

TEST(a_mask_or_a_grace_time_spares_a_receiver) {
    const char *settings[] = {"'mask': 1", "'mask': 2", "'grace': 0.02", "'grace': 0.005"};
    const int expected[] = {1, 0, 0, 1};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        fv_world *world = new_world();
        add_sheet(world, 2);
        fv_effect *effect = new_emitter(
            "'name': 'e', 'events': {'collision': true}, 'collision': {'receivers': true, %s}",
            settings[i]);
        launch(world, effect, vec(0, 0, 1), vec(0, 0, -100));
        assert_int_equal(run_noting(world, 0.5, 30).count, expected[i]);
    }
}

// A wall at x = 2. It gives its normal backwards, and answers nonsense for mask 4.
static void cast_at_wall(void *user, fv_sweep *sweeps, int count, uint32_t mask) {
    *(int *)user += 1;
    for (fv_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        double share = (2 - sweep->from.x) / (sweep->to.x - sweep->from.x);
        sweep->found = share >= 0 && share <= 1;
        sweep->point = fv_add(sweep->from, fv_scale(fv_subtract(sweep->to, sweep->from), share));
        sweep->normal = vec(mask == 4 ? NAN : 7, 0, 0);
        sweep->user_data = user;
    }
}

TEST(the_hosts_physics_gets_rays_in_batches_and_cannot_poison_a_particle) {
    for (int mask = 3; mask <= 4; mask++) {
        int calls = 0;
        fv_world *world = new_world();
        fv_world_set_ray_caster(world, cast_at_wall, &calls);
        fv_effect *effect = new_emitter(
            "'start': {'speed': 10, 'direction': [1, 0, 0]}, 'events': {'collision': true},"
            "'collision': {'host': true, 'mask': %d}",
            mask);
        fv_instance_emit(world, play(world, effect), NULL, 100);
        impacts seen = run_noting(world, 0.5, 60);
        assert_in_range(calls, 30, 31);
        assert_int_equal(seen.count, mask == 3 ? 100 : 0);
        assert_true(mask == 4 || seen.at[0].surface_data == &calls);
        assert_near(particles_of(world).at[99].position.x, mask == 3 ? 0.5 : 5, 2e-3);
    }
}

static void keep_decal(void *user, fv_decal decal) {
    *(fv_decal *)user = decal;
}

static fv_effect *new_blood(const char *collision) {
    return new_effect("'decals': {'splat': {'size': 0.25, 'lifetime': 2}}, 'emitters': [{'name': "
                      "'e', 'loop': false, 'color': [0.5, 0, 0],"
                      "'collision': {'receivers': true, 'life_loss': 1, 'decal': 'splat', %s}}]",
                      collision);
}

TEST(a_drop_leaves_a_splat_that_outlives_it_and_moves_with_the_receiver) {
    fv_world *world = new_world();
    fv_node node = node_at(world, 0, 0, 0);
    add_sheet_on(world, (sheet){.cells = 4}, node);
    fv_instance drop =
        launch(world, new_blood("'decal_color': true"), vec(0, 0.1, 1), vec(2, 0, -4));
    run(world, 0.5, 60);
    fv_instance_destroy(world, drop);
    fv_node_set_transform(world, node, fv_transform_at(10, 0, 0));
    assert_int_equal(stats_of(world).decals, 1);

    fv_decal splat;
    fv_posed_vertex vertices[64];
    uint32_t indices[192];
    fv_world_visit_decals(world, keep_decal, &splat);
    assert_in_range(info_of(world, splat).vertex_count, 4, 64);
    assert_true(fv_decal_read(world, splat, vertices, indices, NULL));
    for (int i = 0; i < info_of(world, splat).vertex_count; i++) {
        // Its top points along +x, the way that the drop was going.
        const float *uv = vertices[i].uv;
        assert_near_vector(vertices[i].position,
                           vec(10.5 + (uv[1] - 0.5) / 4, 0.1 - (uv[0] - 0.5) / 4, 0.005), 2e-3);
        assert_near(vertices[i].color[0], 0.5, 1e-6);
    }
    run(world, 15, 4);
    assert_int_equal(stats_of(world).batches, 0);
}

TEST(a_storm_of_impacts_stamps_its_share_within_the_limit_of_a_step) {
    const int counts[] = {400, 4000};
    for (int i = 0; i < 2; i++) {
        fv_decal_limits limits = fv_default_world_def().decals;
        limits.max_overlap = 0;
        fv_world *world = world_with_limits(limits);
        add_sheet(world, 1);
        fv_effect *effect = new_blood("'decal_chance': 0.25");
        set_json(effect, "emitters[0].start", "{'speed': 1, 'direction': [0, 0, -1]}");
        set_json(effect, "emitters[0].shape", "{'position': [0, 0, 0.1]}");
        fv_instance_emit(world, play(world, effect), NULL, counts[i]);
        step(world, 0.5);
        assert_near(stats_of(world).decals, i == 0 ? 100 : 256, i == 0 ? 25 : 0);
        assert_near((double)fv_world_get_stats(world).missed, i == 0 ? 0 : 744, i == 0 ? 0 : 80);
    }
}

TEST(wrong_collision_is_refused_with_the_cause) {
    fv_error error;
    assert_null(
        try_effect(&error, "'emitters': [{'collision': {'planes': [{'normal': [0, 0, 0]}]}}]"));
    assert_contains(error.message, "collision.planes[0].normal: must not be zero");
    assert_null(try_effect(
        &error, "'decals': {'splat': {}}, 'emitters': [{'collision': {'decal': 'spalt'}}]"));
    assert_contains(error.message, "did you mean \"splat\"?");
}

static void splash(fv_world *world, fv_instance drops, double x) {
    fv_vec3 position = vec(x, 0, 0.1);
    fv_vec3 velocity = vec(0, 0, -1);
    fv_emit_def def = {.count = 1, .positions = &position, .velocities = &velocity};
    assert_true(fv_instance_emit_at(world, drops, "e", &def, NULL));
    step(world, 0.2);
}

static void assert_look(const fv_decal_batch *batch, int count, double red, double alpha) {
    assert_int_equal(batch->looks.count, count);
    assert_near(fv_half_to_float(batch->looks.sprites[0].color[0]), red, 1e-3);
    assert_near(fv_half_to_float(batch->looks.sprites[0].alpha), alpha, 1e-3);
}

TEST(splats_keep_the_palette_and_parameters_that_their_instance_had) {
    fv_world *world = new_world();
    add_sheet(world, 1);
    fv_effect *effect = new_effect(
        "'palettes': {'main': [[0, [1, 0, 0]]]}, 'parameters': {'big': 1, 'wet': 1}, 'decals': "
        "{'splat': {'size': {'value': 0.1, 'times': 'big'}, 'color': {'palette': 'main'}, 'alpha': "
        "{'value': 1, 'times': 'wet'}, 'render': {'palette': 'main'}}}, 'emitters': [{'name': 'e', "
        "'collision': {'receivers': true, 'life_loss': 1, 'decal': 'splat'}}]");
    fv_gradient_key green = {0, {0, 1, 0, 1}};
    fv_palette *slime =
        fv_palette_create(&(fv_gradient){&green, 1, FV_GRADIENT_LINEAR}, NULL, NULL);
    fv_instance drops = play(world, effect);
    splash(world, drops, -0.8);
    fv_instance_set_parameter(world, drops, "big", 2);
    splash(world, drops, -0.4);
    fv_instance_set_palette(world, drops, "main", slime);
    fv_palette_release(slime);
    splash(world, drops, 0);
    splash(world, drops, 0.4);
    fv_instance_set_parameter(world, drops, "wet", 0.5);
    splash(world, drops, 0.8);
    fv_instance_destroy(world, drops);
    fv_snapshot *snapshot = fv_snapshot_create(NULL);
    assert_true(fv_world_save(world, snapshot));
    fv_world_remove_decals(world, &(fv_decal_filter){0});
    step(world, 20);
    step(world, 1);
    assert_true(fv_world_restore(world, snapshot));
    fv_snapshot_destroy(snapshot);
    // The values stay with their names.
    set_json(effect, "parameters", "{'wet': 0.75, 'big': 1}");
    step(world, 0.1);

    fv_decal_list *list = fv_decal_list_create(NULL);
    assert_true(fv_world_draw_decals(world, NULL, list));
    assert_int_equal(list->batch_count, 3);
    assert_look(&list->batches[0], 2, 1, 0.75);
    assert_look(&list->batches[1], 2, 0, 0.75);
    assert_look(&list->batches[2], 1, 0, 0.5);
    assert_null(list->batches[0].looks.spans->palettes);
    assert_non_null(list->batches[1].looks.spans->palettes);

    fv_decal_material last = list->batches[2].material;
    assert_true(fv_decal_material_set_palette(world, last, "main", NULL));
    assert_true(fv_decal_material_set_parameter(world, last, "wet", 0.25));
    assert_false(fv_decal_material_set_parameter(world, last, "wett", 1));
    assert_true(fv_world_draw_decals(world, NULL, list));
    assert_look(&list->batches[2], 1, 1, 0.25);
    fv_decal_list_destroy(list);
}

static void count_calls(void *user, fv_sweep *sweeps, int count, uint32_t mask) {
    (void)sweeps;
    (void)mask;
    *(int *)user += count;
}

// Each particle casts a ray in each substep, which counts the work without timing it.
TEST(the_longest_step_takes_few_substeps_and_none_for_the_dead) {
    const struct {
        double lifetime;
        double dt;
        int rays;
    } cases[] = {{FV_MAX_SECONDS, FV_MAX_SECONDS / 2, 8}, {1000, 200, 256}, {1, 200, 2}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int rays = 0;
        fv_world *world = world_playing(
            new_emitter("'spawn': {'bursts': [{'count': 1}]}, 'loop': false, 'start': {'lifetime': "
                        "%g, 'speed': 1}, 'collision': {'host': true}",
                        cases[i].lifetime));
        step(world, 0.01);
        fv_world_set_ray_caster(world, count_calls, &rays);
        step(world, cases[i].dt);
        assert_int_equal(rays, cases[i].rays);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_perfect_bounce_returns_to_its_height_at_any_frame_rate),
        ENTRY(bounces_die_down_to_rest_with_the_same_impacts_at_any_frame_rate),
        ENTRY(friction_is_coulombs_in_impacts_in_sliding_and_on_slopes),
        ENTRY(a_fast_particle_meets_each_shape_where_geometry_says),
        ENTRY(what_passes_beside_a_shape_flies_on),
        ENTRY(in_a_cluttered_room_none_escapes_enters_a_solid_or_gains_energy),
        ENTRY(shapes_go_with_their_instance_in_every_space),
        ENTRY(an_impact_can_cost_life_or_kill_and_a_slow_one_does_neither),
        ENTRY(a_particle_can_hit_something_in_its_last_moment_and_not_after),
        ENTRY(a_fields_colliders_stop_the_emitters_that_ask_for_them),
        ENTRY(particles_bounce_rest_and_slide_off_a_posed_receiver),
        ENTRY(rays_cast_together_find_what_each_finds_alone),
        ENTRY(a_mask_or_a_grace_time_spares_a_receiver),
        ENTRY(the_hosts_physics_gets_rays_in_batches_and_cannot_poison_a_particle),
        ENTRY(a_drop_leaves_a_splat_that_outlives_it_and_moves_with_the_receiver),
        ENTRY(a_storm_of_impacts_stamps_its_share_within_the_limit_of_a_step),
        ENTRY(wrong_collision_is_refused_with_the_cause),
        ENTRY(splats_keep_the_palette_and_parameters_that_their_instance_had),
        ENTRY(the_longest_step_takes_few_substeps_and_none_for_the_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
