// The draw list, bounds and cameras.
#include "core/support.h"

static fv_draw_list *draw(const fv_world *world, const fv_camera *camera) {
    fv_draw_list *list = new_list();
    assert_true(fv_world_draw(world, camera, list));
    return list;
}

static fv_vec3 position_of(const fv_sprite *sprite) {
    return vec(sprite->position[0], sprite->position[1], sprite->position[2]);
}

static void assert_half(fv_half half, double expected) {
    assert_near(fv_half_to_float(half), expected, fmax(expected / 2040, 3e-8));
}

static fv_vec3 velocity_in(const fv_draw_list *list, const fv_batch *batch, int index) {
    const char *stream = (const char *)list->data + batch->offsets[FV_STREAM_VELOCITY];
    const float *v = ((const fv_movement *)stream)[index].velocity;
    return vec(v[0], v[1], v[2]);
}

static void assert_sprite(const fv_sprite *sprite, const fv_particle *p) {
    assert_near_vector(position_of(sprite), p->position, 1e-4 * (1 + length_of(p->position)));
    assert_half(sprite->size[0], p->size[0]);
    assert_half(sprite->size[1], p->size[1]);
    for (int channel = 0; channel < 3; channel++) {
        assert_half(sprite->color[channel], p->color[channel]);
    }
    assert_half(sprite->alpha, p->alpha);
    assert_half(sprite->emission, p->emission);
    assert_near(remainder(sprite->rotation * 360.0 / 65536 - p->rotation, 360), 0, 0.003);
    assert_near(sprite->life / 65535.0, p->age / p->lifetime, 1e-5);
}

static void assert_inside(fv_bounds bounds, fv_vec3 center, double reach) {
    assert_true(center.x - reach >= bounds.min.x && center.x + reach <= bounds.max.x);
    assert_true(center.y - reach >= bounds.min.y && center.y + reach <= bounds.max.y);
    assert_true(center.z - reach >= bounds.min.z && center.z + reach <= bounds.max.z);
}

static const fv_particle *find_particle(particles all, const fv_batch *batch, int index) {
    const fv_span *span = &batch->spans[batch->sprites[index].span];
    const fv_identity *identities = fv_batch_stream(batch, FV_STREAM_ID);
    assert_in_range(index, span->first, span->first + span->count - 1);
    const fv_particle *p = all.at;
    while (p->id != identities[index].id || p->instance.index != span->instance.index ||
           p->emitter != batch->emitter) {
        assert_true(++p < all.at + all.count);
    }
    return p;
}

// How far any corner can be from the particle.
static double reach_of(const fv_material *material, const fv_particle *p) {
    bool is_mesh = material->type == FV_RENDER_MESH;
    double length = p->size[1] + material->stretch * length_of(p->velocity);
    double depth = is_mesh || material->type == FV_RENDER_FREE ? p->size[2] : p->size[0];
    return length_of(vec(p->size[0] * (0.5 + fabsf(material->pivot[0])),
                         length * (0.5 + fabsf(material->pivot[1])),
                         depth * ((is_mesh ? 0.5 : 0) + fabsf(material->pivot[2]))));
}

static void assert_other_streams(const fv_batch *batch, int i, const fv_particle *p) {
    const fv_frame *frame = (const fv_frame *)fv_batch_stream(batch, FV_STREAM_FRAME) + i;
    assert_near(frame->current + frame->blend / 65535.0, p->frame, 1e-4);
    assert_in_range(frame->next, 0, batch->material.columns * batch->material.rows - 1);
    const fv_orientation *orientations = fv_batch_stream(batch, FV_STREAM_ORIENTATION);
    if (orientations) {
        assert_near(quaternion_gap(orientations[i].rotation, p->orientation), 0, 0);
        assert_near(orientations[i].depth, p->size[2], 1e-6 * (1 + p->size[2]));
    }
    const char *data = fv_batch_stream(batch, FV_STREAM_DATA);
    size_t size = (size_t)batch->strides[FV_STREAM_DATA];
    if (data) {
        assert_memory_equal(data + i * size, p->data, size);
    }
}

static void assert_list_shows_world(const fv_world *world, fv_draw_list *list) {
    list->wanted_streams = 1U << FV_STREAM_VELOCITY | 1U << FV_STREAM_ID | 1U << FV_STREAM_FRAME |
                           1U << FV_STREAM_DATA;
    assert_true(fv_world_draw(world, NULL, list));
    particles all = particles_of(world);
    assert_int_equal(list->particle_count, all.count);
    for (const fv_batch *batch = list->batches; batch < list->batches + list->batch_count;
         batch++) {
        for (int i = 0; i < batch->count; i++) {
            const fv_particle *p = find_particle(all, batch, i);
            assert_sprite(&batch->sprites[i], p);
            assert_near_vector(velocity_in(list, batch, i), p->velocity,
                               1e-5 * (1 + length_of(p->velocity)));
            assert_other_streams(batch, i, p);
            assert_inside(fv_instance_bounds(world, p->instance), p->position,
                          reach_of(&batch->material, p) - 1e-9);
        }
    }
}

TEST(sprites_and_bounds_agree_with_the_particles_for_random_effects) {
    fv_draw_list *list = new_list();
    for (uint64_t seed = 0; seed < 40; seed++) {
        dice d = {seed};
        fv_error error;
        fv_effect *effect = own_effect(roll_effect(&d, ANY_EFFECT, NULL, &error), &error);
        fv_world *world = new_world();
        fv_play_def def = fv_default_play_def();
        def.parent = fv_node_create(world, fv_world_root(world), roll_pose(&d));
        fv_instance moving = play_with(world, effect, def);
        play(world, effect);
        for (int round = 0; round < 2; round++) {
            fv_instance_set_transform(world, moving, roll_pose(&d));
            run(world, 0.3, 20);
            fv_instance_set_parameter(world, moving, "p", roll(&d, -1, 2));
            fv_instance_teleport(world, moving, roll_pose(&d));
            assert_list_shows_world(world, list);
        }
    }
}

TEST(bounds_follow_the_particles_and_hold_every_corner) {
    fv_world *world = world_playing(new_emitter("'spawn': {'rate': 0.1}, 'start': {'size': 10, "
                                                "'rotation': 45, 'speed': 50, 'lifetime': 2}"));
    assert_true(fv_bounds_is_empty(fv_world_bounds(world)));
    run(world, 1, 60);
    fv_bounds bounds = fv_world_bounds(world);
    assert_inside(bounds, vec(0, 50, 0), sqrt(50));
    assert_near_vector(bounds.min, vec(-7.07, 42.93, -7.07), 0.05);
    assert_near_vector(bounds.max, vec(7.07, 57.07, 7.07), 0.05);
}

TEST(survivors_keep_their_order_across_chunks) {
    fv_world *world = world_playing(
        new_emitter("'spawn': {'rate': 40000}, 'start': {'lifetime': {'min': 0.01, 'max': 1}}"));
    for (int round = 0; round < 8; round++) {
        run(world, 0.25, 60);
        particles all = particles_of(world);
        for (int i = 1; i < all.count; i++) {
            assert_true(all.at[i].id > all.at[i - 1].id && all.at[i].age < all.at[i].lifetime);
        }
    }
    assert_near(alive(world), 20200, 400);
}

TEST(instances_of_an_effect_share_a_batch_with_a_row_of_parameters_each) {
    fv_effect *effect = new_emitter("'name': 'dots', 'spawn': {'rate': 30}, "
                                    "'render': {'blend': 'additive', 'texture': 'builtin:star'}");
    fv_world *world = world_playing(effect);
    fv_instance_set_parameter(world, play(world, effect), "p", 4);
    step(world, 0.1);
    const fv_draw_list *list = draw(world, NULL);
    const fv_batch *batch = list->batches;
    assert_int_equal(list->batch_count, 1);
    assert_string_equal(batch->emitter, "dots");
    assert_int_equal(batch->material.blend, FV_BLEND_ADDITIVE);
    assert_int_equal(batch->material.builtin, FV_TEXTURE_STAR);
    assert_int_equal(batch->streams, 1U << FV_STREAM_SPRITE);
    assert_int_equal(list->data_size, 6 * sizeof(fv_sprite));
    assert_int_equal(batch->parameter_stride, 4);
    assert_memory_equal(batch->parameters, ((const float[]){1, 0, 0, 0, 4, 0, 0, 0}), 32);
}

TEST(a_batch_splits_when_its_span_numbers_run_out) {
    fv_effect *effect = new_emitter("'spawn': {'rate': 1}");
    fv_world *world = new_world();
    for (int i = 0; i < 65540; i++) {
        fv_play(world, effect, NULL);
    }
    step(world, 0.1);
    const fv_draw_list *list = draw(world, NULL);
    assert_int_equal(list->batch_count, 2);
    assert_int_equal(list->batches[0].sprites[65535].span, 65535);
    assert_int_equal(list->batches[1].sprites[3].span, 3);
}

TEST(a_particle_keeps_its_random_bits) {
    fv_world *world = world_playing(new_emitter("'spawn': {'rate': 4}"));
    fv_draw_list *list = new_list();
    list->wanted_streams = 1U << FV_STREAM_ID;
    fv_identity seen[2][3];
    for (int i = 0; i < 2; i++) {
        step(world, 0.55);
        assert_true(fv_world_draw(world, NULL, list));
        memcpy(seen[i], fv_batch_stream(list->batches, FV_STREAM_ID), sizeof seen[i]);
    }
    assert_int_equal(seen[1][0].id, 1);
    assert_near(seen[1][0].age, 0.85, 1e-6);
    assert_near(seen[1][0].lifetime, 1, 0);
    assert_int_equal(seen[1][0].random, seen[0][1].random);
    assert_int_not_equal(seen[1][0].random, seen[1][1].random);
}

TEST(a_list_outlives_its_world_and_effect) {
    fv_world *world = fv_world_create(NULL, NULL);
    fv_effect *effect = try_effect(
        NULL, "'emitters': [{'name': 'a', 'spawn': {'rate': 1}, 'render': {'texture': 'b.png'}}]");
    fv_play(world, effect, NULL);
    step(world, 0.5);
    uint64_t hash = fv_world_hash(world);
    const fv_draw_list *list = draw(world, NULL);
    assert_int_equal(fv_world_hash(world), hash);
    fv_effect_release(effect);
    fv_world_destroy(world);
    assert_string_equal(list->batches[0].emitter, "a");
    assert_string_equal(list->batches[0].material.texture, "b.png");
    assert_near(list->batches[0].sprites[0].life, 32767.5, 0.5);
}

TEST(data_can_go_to_the_hosts_buffer_and_never_past_its_end) {
    fv_world *world =
        world_playing(new_emitter("'spawn': {'rate': 610}, 'shape': {'type': 'box'}"));
    step(world, 0.5);
    const fv_draw_list *own = draw(world, NULL);
    fv_draw_list *list = new_list();
    assert_true(fv_world_measure_draw(world, NULL, list));
    assert_null(list->data);
    assert_int_equal(list->data_size, 305 * sizeof(fv_sprite));

    static uint32_t words[4096];
    char *buffer = (char *)(words + 1);
    memset(words, 0xee, sizeof words);
    assert_false(fv_world_write_draw(world, list, buffer, list->data_size - 1));
    assert_false(fv_world_write_draw(world, list, buffer + 1, list->data_size));
    assert_true(fv_world_write_draw(world, list, buffer, list->data_size));
    assert_memory_equal(buffer, own->data, list->data_size);
    assert_int_equal(words[1 + list->data_size / 4], 0xeeeeeeee);

    step(world, 0.1);
    assert_false(fv_world_write_draw(world, list, buffer, sizeof words - 4));
    assert_contains(list->error.message, "not measured from the world as it is now");
}

static int drawn_at(fv_vec3 position, const fv_camera *camera) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("%s", ""));
    fv_instance_set_transform(world, instance, fv_transform_at(position.x, position.y, position.z));
    fv_instance_emit(world, instance, NULL, 1);
    return draw(world, camera)->particle_count;
}

TEST(culling_drops_only_what_is_out_of_view) {
    for (int variant = 0; variant < 8; variant++) {
        fv_camera camera = fv_default_camera();
        camera.depth_range = variant & 1 ? FV_DEPTH_ZERO_TO_ONE : FV_DEPTH_MINUS_ONE_TO_ONE;
        camera.y_down = variant & 2;
        camera.origin = vec(100, 0, 0);
        fv_camera_look_at(&camera, vec(100, 0, 10), vec(100, 0, 0), vec(0, 1, 0));
        if (variant & 4) {
            fv_camera_orthographic(&camera, 20, 2, 5, 50);
        } else {
            fv_camera_perspective(&camera, 90, 2, 5, 50);
        }
        assert_int_equal(drawn_at(vec(100, 0, 0), &camera), 1);
        assert_int_equal(drawn_at(vec(120.4, -10.4, 0), &camera), 1);
        assert_int_equal(drawn_at(vec(100, 0, 5.4), &camera), 1);
        assert_int_equal(drawn_at(vec(100, 0, -40.4), &camera), 1);
        assert_int_equal(drawn_at(vec(123, 0, 0), &camera), 0);
        assert_int_equal(drawn_at(vec(100, 12, 0), &camera), 0);
        assert_int_equal(drawn_at(vec(100, 0, 6), &camera), 0);
        assert_int_equal(drawn_at(vec(100, 0, -41), &camera), 0);
    }
}

TEST(a_trail_stays_visible_when_its_emitter_has_left_the_view) {
    fv_world *world = new_world();
    fv_play_def def = fv_default_play_def();
    def.parent = fv_node_create(world, fv_world_root(world), fv_transform_at(0, 0, -40));
    def.transform = fv_transform_at(0, 0, -7);
    fv_instance ship =
        play_with(world, new_emitter("'space': 'world', 'spawn': {'rate': 100}"), def);
    step(world, 0.1);
    fv_instance_stop(world, ship);
    fv_instance_set_transform(world, ship, fv_transform_at(5000, 0, 0));
    step(world, 0.1);
    fv_camera camera = fv_default_camera();
    fv_camera_perspective(&camera, 50, 1, 0.1, INFINITY);
    const fv_draw_list *list = draw(world, &camera);
    assert_int_equal(list->particle_count, 10);
    assert_near(list->batches[0].spans[0].depth, 47 - sqrt(0.5), 0.002); // The trail's near end.
}

TEST(a_camera_draws_its_layers_and_must_be_finite) {
    fv_world *world = new_world();
    fv_instance instance = play(world, new_emitter("'spawn': {'rate': 1}"));
    step(world, 0.1);
    fv_camera camera = fv_default_camera();
    camera.layer_mask = 6;
    assert_int_equal(draw(world, &camera)->batch_count, 0);
    assert_true(fv_instance_set_layers(world, instance, 4));
    fv_draw_list *list = draw(world, &camera);
    assert_int_equal(list->batch_count, 1);
    camera.view[3] = NAN;
    assert_false(fv_world_draw(world, &camera, list));
    assert_int_equal(list->batch_count, 0);
}

static const fv_draw_list *drift_at(double distance, const char *space) {
    fv_world *world = new_world();
    fv_instance instance = play(
        world, new_emitter("'space': '%s', 'spawn': {'rate': 20}, 'shape': {'type': 'sphere'}, "
                           "'start': {'speed': 0.1, 'lifetime': 3}, 'forces': [{'type': 'orbit'}]",
                           space));
    for (int frame = 0; frame < 120; frame++) {
        fv_instance_set_transform(world, instance,
                                  fv_transform_at(distance + frame * 0.001, distance, 0));
        step(world, 1.0 / 60);
    }
    fv_camera camera = fv_default_camera();
    camera.origin = vec(distance, distance, 0);
    return draw(world, &camera);
}

TEST(an_effect_a_million_units_out_looks_as_it_does_at_the_origin) {
    static const char *const spaces[] = {"local", "world", "root"};
    for (int s = 0; s < COUNT_OF(spaces); s++) {
        const fv_batch *near = drift_at(0, spaces[s])->batches;
        const fv_batch *far = drift_at(1e6, spaces[s])->batches;
        assert_int_equal(far->count, 40);
        for (int i = 0; i < far->count; i++) {
            assert_near_vector(position_of(&far->sprites[i]), position_of(&near->sprites[i]), 1e-5);
        }
    }
}

TEST(a_far_teleport_costs_neither_end_its_precision) {
    fv_world *world = new_world();
    fv_instance instance =
        play(world, new_emitter("'space': 'root', 'start': {'speed': 0.1, 'lifetime': 2}"));
    fv_instance_emit(world, instance, NULL, 1);
    fv_instance_teleport(world, instance, fv_transform_at(0, 1e6, 0));
    fv_instance_emit(world, instance, NULL, 1);
    run(world, 1, 60);
    assert_near(particles_of(world).at[0].position.y, 0.1, 1e-6);
    assert_near(particles_of(world).at[1].position.y, 1e6 + 0.1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(sprites_and_bounds_agree_with_the_particles_for_random_effects),
        ENTRY(bounds_follow_the_particles_and_hold_every_corner),
        ENTRY(survivors_keep_their_order_across_chunks),
        ENTRY(instances_of_an_effect_share_a_batch_with_a_row_of_parameters_each),
        ENTRY(a_batch_splits_when_its_span_numbers_run_out),
        ENTRY(a_particle_keeps_its_random_bits),
        ENTRY(a_list_outlives_its_world_and_effect),
        ENTRY(data_can_go_to_the_hosts_buffer_and_never_past_its_end),
        ENTRY(culling_drops_only_what_is_out_of_view),
        ENTRY(a_trail_stays_visible_when_its_emitter_has_left_the_view),
        ENTRY(a_camera_draws_its_layers_and_must_be_finite),
        ENTRY(an_effect_a_million_units_out_looks_as_it_does_at_the_origin),
        ENTRY(a_far_teleport_costs_neither_end_its_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
