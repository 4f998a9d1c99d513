#include "threads/yard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WALL_X 3.0
#define GROUND_Y (-0.25)

static void require(bool is_true, const fv_error *error) {
    if (!is_true) {
        fprintf(stderr, "the yard failed: %s\n", error ? error->message : "out of memory");
        abort();
    }
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

// The size is a multiple of 4.
static uint64_t mix_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

static void cast_at_wall(void *user, fv_sweep *sweeps, int count, uint32_t mask) {
    (void)mask;
    yard *y = user;
    if (y->on_cast) {
        y->on_cast(y);
    }
    for (fv_sweep *s = sweeps; s < sweeps + count; s++) {
        s->found = s->from.x < WALL_X && s->to.x >= WALL_X;
        s->point = (fv_vec3){WALL_X, s->from.y, s->from.z};
        s->normal = (fv_vec3){-1, 0, 0};
    }
}

static fv_receiver add_receiver(yard *y, test_mesh *mesh, fv_node node) {
    fv_error error;
    fv_mesh_def mesh_def = def_of(mesh);
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_mesh(&mesh_def, &error);
    def.node = node;
    require(def.geometry != NULL, &error);
    fv_receiver receiver = fv_receiver_create(y->world, &def);
    require(receiver.generation != 0, fv_world_error(y->world));
    fv_geometry_release(def.geometry);
    return receiver;
}

static void add_scenery(yard *y) {
    test_mesh *mesh = malloc(sizeof *mesh);
    require(mesh != NULL, NULL);
    clear_mesh(mesh);
    add_sheet(mesh, (fv_vec3){0, GROUND_Y, 0}, (fv_vec3){0, 0, 12}, (fv_vec3){12, 0, 0}, 24);
    add_receiver(y, mesh, (fv_node){0});

    y->cart = fv_node_create(y->world, fv_world_root(y->world), fv_transform_at(0, 0, 0));
    do {
        roll_mesh(&y->dice, mesh);
    } while (mesh->bone_count == 0);
    y->figure = add_receiver(y, mesh, y->cart);
    test_pose pose = roll_mesh_pose(&y->dice);
    require(fv_receiver_set_bones(y->world, y->figure, 0, pose.bones[0], mesh->bone_count),
            fv_world_error(y->world));
    free(mesh);
    fv_world_set_ray_caster(y->world, cast_at_wall, y);
}

static void play_in(yard *y, int slot) {
    fv_vec3 place = roll_vector(&y->dice, -5, 5);
    y->places[slot] = (fv_vec3){place.x, 1 + place.y / 5, place.z};
    fv_play_def def = fv_default_play_def();
    def.transform.position = y->places[slot];
    def.parent = slot % 3 == 2 ? y->cart : def.parent;
    y->instances[slot] = fv_play(y->world, y->def.effects[slot % y->def.effect_count], &def);
    require(fv_instance_set_surface(y->world, y->instances[slot], y->figure),
            fv_world_error(y->world));
}

static void set_budget(yard *y) {
    fv_budget budget = fv_default_budget();
    budget.particles = 100 * y->def.instance_count;
    budget.quality = 0.8;
    budget.thin_distance = 12;
    budget.out_of_view = FV_OUT_OF_VIEW_CATCH_UP;
    require(fv_world_set_budget(y->world, &budget), fv_world_error(y->world));
}

yard *yard_create(const yard_def *def) {
    fv_error error;
    yard *y = calloc(1, sizeof *y);
    require(y != NULL && def->instance_count <= MOST_YARD_INSTANCES, NULL);
    y->def = *def;
    y->dice.state = def->seed;
    y->world = fv_world_create(&def->world, &error);
    y->list = fv_draw_list_create(&def->world.allocator);
    y->decals = fv_decal_list_create(NULL);
    require(y->world != NULL, &error);
    require(y->list && y->decals, NULL);
    y->list->wanted_streams = y->decals->wanted_streams = ~0U;
    add_scenery(y);
    if (def->has_budget) {
        set_budget(y);
    }
    for (int slot = 0; slot < def->instance_count; slot++) {
        play_in(y, slot);
    }
    return y;
}

void yard_destroy(yard *y) {
    fv_decal_list_destroy(y->decals);
    fv_draw_list_destroy(y->list);
    fv_world_destroy(y->world);
    free(y);
}

// Replacing instances also makes the order of their records differ from that of their playing.
static void meddle(yard *y) {
    dice *d = &y->dice;
    int slot = roll_below(d, y->def.instance_count);
    fv_instance instance = y->instances[slot];
    int action = roll_below(d, 8);
    if (action < 2) {
        fv_instance_destroy(y->world, instance);
    } else if (action == 2) {
        fv_instance_stop_and_clear(y->world, instance);
    } else if (action == 3) {
        fv_instance_set_space(y->world, instance, &(fv_space){.type = roll_below(d, 3)});
    } else if (action == 4) {
        fv_instance_set_time_scale(y->world, instance, roll(d, 0, 2));
    } else if (action == 5) {
        fv_instance_emit(y->world, instance, NULL, roll_below(d, 50));
    } else if (action == 6) {
        fv_node parent = roll_below(d, 2) ? y->cart : fv_world_root(y->world);
        fv_node_set_parent(y->world, fv_instance_node(y->world, instance), parent);
    }
}

static void queue_decal(yard *y) {
    fv_decal_def def = fv_default_decal_def();
    def.projection.position = roll_vector(&y->dice, -2, 2);
    def.projection.position.y = GROUND_Y;
    def.projection.direction = (fv_vec3){0.1, -1, 0.2};
    def.projection.size = roll_vector(&y->dice, 0.3, 1.5);
    require(fv_stamp_later(y->world, &def).generation != 0, fv_world_error(y->world));
}

// To and fro between -1 and 1.
static double swing(int frame) {
    return abs(frame % 40 - 20) / 10.0 - 1;
}

static void move_things(yard *y) {
    fv_node_set_transform(y->world, y->cart, fv_transform_at(0, 0, swing(y->frame + 10)));
    for (int slot = 0; slot < y->def.instance_count; slot++) {
        fv_vec3 at = y->places[slot];
        if (!fv_instance_is_valid(y->world, y->instances[slot])) {
            play_in(y, slot);
        } else if (slot % 2 == 0) {
            fv_instance_set_transform(y->world, y->instances[slot],
                                      fv_transform_at(at.x + swing(y->frame + slot), at.y, at.z));
        }
    }
}

static uint64_t mix_event(uint64_t hash, const fv_event *event) {
    const uint32_t numbers[] = {
        event->type,        event->instance.index,   event->instance.generation,
        event->decal.index, event->decal.generation, (uint32_t)event->emitter,
        event->particle,    event->receiver.index};
    const fv_vec3 vectors[] = {
        event->position, event->velocity, event->normal, {event->time, 0, 0}};
    return mix_words(mix_words(hash, numbers, sizeof numbers), vectors, sizeof vectors);
}

void yard_step(yard *y) {
    move_things(y);
    if (y->def.has_budget) {
        fv_camera viewer = yard_camera();
        viewer.origin.x = 12 * swing(5 * y->frame);
        require(fv_world_set_viewers(y->world, &viewer, 1), fv_world_error(y->world));
    }
    double dt = 1.0 / 30;
    if (y->def.is_rough) {
        for (int i = 0; i < y->def.instance_count / 16; i++) {
            meddle(y);
        }
        for (int i = 0; y->frame % 8 == 0 && i < 6; i++) {
            queue_decal(y);
        }
        dt = roll_below(&y->dice, 10) == 0 ? roll(&y->dice, 0, 0.2) : dt;
    }
    require(fv_world_step(y->world, dt), fv_world_error(y->world));
    y->frame++;

    fv_events events = fv_world_events(y->world);
    for (int i = 0; i < events.count; i++) {
        y->hash = mix_event(y->hash, &events.items[i]);
    }
    y->events += events.count;
    fv_world_stats stats = fv_world_get_stats(y->world);
    const uint64_t counts[] = {(uint64_t)stats.alive, stats.born, stats.dropped, stats.missed};
    y->hash = mix_words(y->hash, counts, sizeof counts);
}

fv_camera yard_camera(void) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, (fv_vec3){2, 4, 12}, (fv_vec3){0, 1, 0}, (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 50, 1, 0.1, 100);
    return camera;
}

static uint64_t mix_batch(uint64_t hash, const fv_batch *batch, const char *data) {
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        if ((batch->streams >> stream) & 1U) {
            hash = mix_words(hash, data + batch->offsets[stream],
                             (size_t)batch->strides[stream] * (size_t)batch->count);
        }
    }
    return hash;
}

uint64_t hash_draw_list(const fv_draw_list *list, const void *data) {
    uint64_t hash = 0;
    for (int i = 0; i < list->batch_count; i++) {
        const fv_batch *batch = &list->batches[i];
        hash = mix_batch(hash, batch, data);
        for (int span = 0; span < batch->span_count; span++) {
            hash = mix(hash, batch->spans[span].instance.index);
            hash = mix(hash, (uint64_t)batch->spans[span].count);
        }
    }
    return hash;
}

void yard_draw(yard *y) {
    fv_camera camera = yard_camera();
    require(fv_world_draw(y->world, &camera, y->list), &y->list->error);
    require(fv_world_draw_decals(y->world, &camera, y->decals), &y->decals->error);
    y->hash = mix(y->hash, hash_draw_list(y->list, y->list->data));
    for (int i = 0; i < y->decals->batch_count; i++) {
        const fv_decal_batch *batch = &y->decals->batches[i];
        y->hash = mix_batch(y->hash, &batch->looks, y->decals->data);
    }
}

uint64_t yard_play(yard *y, int steps) {
    for (int left = steps - 1; left >= 0; left--) {
        yard_step(y);
        if (left % 4 == 0) {
            yard_draw(y);
        }
    }
    y->hash = mix(y->hash, fv_world_hash(y->world));
    return y->hash;
}
