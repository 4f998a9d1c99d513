#include "core/support.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_SIZE = 1 << 16
};

typedef struct owned {
    struct owned *next;
    void (*destroy)(void *object);
    void *object;
} owned;

static owned *all_owned;

static void *own(void *object, void (*destroy)(void *object)) {
    owned *entry = malloc(sizeof *entry);
    if (!entry || !object) {
        abort();
    }
    *entry = (owned){all_owned, destroy, object};
    all_owned = entry;
    return object;
}

int clean_up(void **state) {
    (void)state;
    while (all_owned) {
        owned *entry = all_owned;
        all_owned = entry->next;
        entry->destroy(entry->object);
        free(entry);
    }
    return 0;
}

static void destroy_world(void *world) {
    fv_world_destroy(world);
}

static void destroy_list(void *list) {
    fv_draw_list_destroy(list);
}

static void release_effect(void *effect) {
    fv_effect_release(effect);
}

void check_near_vector(fv_vec3 actual, fv_vec3 expected, double tolerance, const char *file,
                       int line) {
    check_near(actual.x, expected.x, tolerance, file, line);
    check_near(actual.y, expected.y, tolerance, file, line);
    check_near(actual.z, expected.z, tolerance, file, line);
}

fv_vec3 vec(double x, double y, double z) {
    return (fv_vec3){x, y, z};
}

fv_vec3 scaled(fv_vec3 v, double factor) {
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

double length_of(fv_vec3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

fv_transform pose(fv_vec3 position, fv_vec3 degrees, fv_vec3 scale) {
    return (fv_transform){position, fv_quat_from_euler(degrees), scale};
}

fv_world *new_world_with(const fv_world_def *def) {
    return own(fv_world_create(def, NULL), destroy_world);
}

fv_world *new_world(void) {
    return new_world_with(NULL);
}

fv_draw_list *new_list(void) {
    return own(fv_draw_list_create(NULL), destroy_list);
}

fv_effect *own_effect(fv_effect *effect, const fv_error *error) {
    if (!effect) {
        fail_msg("%s", error->message);
    }
    return own(effect, release_effect);
}

static const char *with_double_quotes(const char *before, const char *text, const char *after) {
    static char json[TEXT_SIZE];
    assert_true(snprintf(json, sizeof json, "%s%s%s", before, text, after) < TEXT_SIZE);
    for (char *c = strchr(json, '\''); c; c = strchr(c, '\'')) {
        *c = '"';
    }
    return json;
}

fv_effect *try_effect(fv_error *error, const char *members) {
    const char *json = with_double_quotes("{'favilla': 1, ", members, "}");
    return fv_effect_parse(json, strlen(json), "test.json", NULL, error);
}

static fv_effect *format_effect(const char *before, const char *format, va_list arguments,
                                const char *after) {
    static char inner[TEXT_SIZE / 2];
    static char members[TEXT_SIZE];
    assert_true(vsnprintf(inner, sizeof inner, format, arguments) < (int)sizeof inner);
    snprintf(members, sizeof members, "%s%s%s", before, inner, after);
    fv_error error;
    return own_effect(try_effect(&error, members), &error);
}

fv_effect *new_effect(const char *members, ...) {
    va_list arguments;
    va_start(arguments, members);
    fv_effect *effect = format_effect("", members, arguments, "");
    va_end(arguments);
    return effect;
}

fv_effect *new_emitter(const char *members, ...) {
    va_list arguments;
    va_start(arguments, members);
    fv_effect *effect =
        format_effect("'parameters': {'p': 1}, 'emitters': [{", members, arguments, "}]");
    va_end(arguments);
    return effect;
}

void set_json(fv_effect *effect, const char *path, const char *json) {
    fv_error error;
    if (!fv_effect_set_json(effect, path, with_double_quotes("", json, ""), NULL, &error)) {
        fail_msg("%s", error.message);
    }
}

const fv_tree *load_oracle(const char *name) {
    char path[FV_MAX_PATH];
    snprintf(path, sizeof path, "%s/tests/oracle/%s", SOURCE_DIR, name);
    return own(fv_json_load(path, NULL, NULL), fv_json_free);
}

double number_in(const fv_tree *object, const char *key) {
    const fv_tree *member = fv_tree_member(object, key);
    return member && member->type == FV_TREE_NUMBER ? member->number : NAN;
}

fv_instance play_with(fv_world *world, fv_effect *effect, fv_play_def def) {
    def.keep = true;
    def.seed = def.seed == FV_NEXT_SEED ? 0 : def.seed;
    fv_instance instance = fv_play(world, effect, &def);
    if (!fv_instance_is_valid(world, instance)) {
        fail_msg("%s", fv_world_error(world)->message);
    }
    return instance;
}

fv_instance play(fv_world *world, fv_effect *effect) {
    return play_with(world, effect, fv_default_play_def());
}

fv_world *world_playing(fv_effect *effect) {
    fv_world *world = new_world();
    play(world, effect);
    return world;
}

void step(fv_world *world, double dt) {
    if (!fv_world_step(world, dt)) {
        fail_msg("%s", fv_world_error(world)->message);
    }
}

void run(fv_world *world, double seconds, double fps) {
    for (long left = lround(seconds * fps); left > 0; left--) {
        step(world, 1 / fps);
    }
}

int alive(const fv_world *world) {
    return fv_world_get_stats(world).alive;
}

uint64_t born(const fv_world *world) {
    return fv_world_get_stats(world).born;
}

static void collect(void *user, const fv_particle *particle) {
    particles *all = user;
    const fv_material *material = particle->material;
    int floats = 0;
    for (int i = 0; i < material->channel_count; i++) {
        floats += material->channels[i].components;
    }
    fv_particle *copy = &all->at[all->count++];
    *copy = *particle;
    copy->data = NULL;
    if (floats > 0) {
        size_t size = (size_t)floats * sizeof(float);
        copy->data = memcpy(own(malloc(size), free), particle->data, size);
    }
}

particles particles_of(const fv_world *world) {
    particles all = {own(calloc((size_t)alive(world) + 1, sizeof(fv_particle)), free), 0};
    fv_world_visit_particles(world, collect, &all);
    assert_int_equal(all.count, alive(world));
    return all;
}

double quaternion_gap(const float a[4], const float b[4]) {
    double same = 0;
    double opposite = 0;
    for (int n = 0; n < 4; n++) {
        same = fmax(same, fabsf(a[n] - b[n]));
        opposite = fmax(opposite, fabsf(a[n] + b[n]));
    }
    return fmin(same, opposite);
}

void check_same_picture(particles actual, particles expected, double scale, double tolerance,
                        const char *file, int line) {
    check_near(actual.count, expected.count, 0, file, line);
    for (int i = 0; i < actual.count; i++) {
        const fv_particle *a = &actual.at[i];
        const fv_particle *b = &expected.at[i];
        check_near(a->id, b->id, 0, file, line);
        check_near(a->age, b->age, 1e-6, file, line);
        check_near(a->lifetime, b->lifetime, 1e-6, file, line);
        check_near_vector(scaled(a->position, 1 / scale), b->position, tolerance, file, line);
        check_near_vector(scaled(a->velocity, 1 / scale), b->velocity, tolerance, file, line);
        for (int axis = 0; axis < 3; axis++) {
            check_near(a->size[axis] / scale, b->size[axis], tolerance, file, line);
        }
        check_near(quaternion_gap(a->orientation, b->orientation), 0, 1e-4, file, line);
        check_near(a->rotation, b->rotation, 1e-3, file, line);
        for (int channel = 0; channel < 3; channel++) {
            check_near(a->color[channel], b->color[channel], tolerance, file, line);
        }
        check_near(a->alpha, b->alpha, tolerance, file, line);
        check_near(a->emission, b->emission, tolerance, file, line);
    }
}
