#include "gpu/twins.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <stdlib.h>

enum {
    MOST_PARTICLES = 40000,
    MOST_DATA = 8
};

typedef struct kept {
    fv_particle particles[MOST_PARTICLES];
    float data[MOST_PARTICLES][MOST_DATA];
    int count;
} kept;

static kept both[2];

static PFNGLBUFFERDATAPROC drivers_buffer_data;

// Mesa's new buffers hold zeroes, and a real GPU's hold anything.
static void GLAPIENTRY dirty_buffer_data(GLenum target, GLsizeiptr size, const void *data,
                                         GLenum usage) {
    void *junk = data ? NULL : memset(test_malloc((size_t)size + 1), 0x4b, (size_t)size);
    drivers_buffer_data(target, size, data ? data : junk, usage);
    test_free(junk);
}

static void dirty_new_buffers(void) {
    if (!drivers_buffer_data) {
        drivers_buffer_data = (PFNGLBUFFERDATAPROC)eglGetProcAddress("glBufferData");
        glBufferData = dirty_buffer_data;
    }
}

twins new_twins(fv_effect *effect) {
    dirty_new_buffers();
    twins pair = {{new_world(), new_world()}, {0}};
    fv_gpu_def def = fv_default_gpu_def();
    def.least_particles = 0;
    assert_true(fv_gl_use_gpu(rig.renderer, pair.worlds[1], &def));
    if (effect) {
        FOR_BOTH(pair) {
            pair.instance = play(world, effect);
        }
        const char *name = NULL;
        for (int i = 0; (name = fv_effect_emitter_name(effect, i)) != NULL; i++) {
            assert_int_equal(fv_instance_cpu_reason(pair.worlds[1], pair.instance, name),
                             FV_CPU_REASON_NONE);
        }
    }
    return pair;
}

void submit(twins pair) {
    if (!fv_gl_simulate(rig.renderer, pair.worlds[1])) {
        fail_msg("%s", fv_gl_error(rig.renderer)->message);
    }
}

void run_twins(twins pair, double seconds, double fps) {
    for (long i = lround(seconds * fps); i > 0; i--) {
        FOR_BOTH(pair) {
            step(world, 1 / fps);
        }
        submit(pair);
    }
}

static int data_size(const fv_material *material) {
    const fv_channel *last = material->channels + material->channel_count;
    return material->channel_count > 0 ? last[-1].data_offset + last[-1].components : 0;
}

static void keep(void *user, const fv_particle *particle) {
    kept *all = user;
    assert_in_range(all->count, 0, MOST_PARTICLES - 1);
    assert_in_range(data_size(particle->material), 0, MOST_DATA);
    memcpy(all->data[all->count], particle->data, data_size(particle->material) * sizeof(float));
    all->particles[all->count] = *particle;
    all->particles[all->count].data = all->data[all->count];
    all->count++;
}

static int by_identity(const void *first, const void *second) {
    const fv_particle *a = first;
    const fv_particle *b = second;
    int order = (int)a->instance.index - (int)b->instance.index;
    order = order != 0 ? order : strcmp(a->emitter, b->emitter);
    return order != 0 ? order : (a->id > b->id) - (a->id < b->id);
}

static particles gather(twins pair, int which, fv_gpu_counts *counts) {
    kept *all = &both[which];
    all->count = 0;
    fv_world_visit_particles(pair.worlds[which], keep, all);
    if (which == 1 && !fv_gl_visit_particles(rig.renderer, pair.worlds[1], keep, all, counts)) {
        fail_msg("%s", fv_gl_error(rig.renderer)->message);
    }
    qsort(all->particles, (size_t)all->count, sizeof *all->particles, by_identity);
    return (particles){all->particles, all->count};
}

particles gpu_particles(twins pair) {
    return gather(pair, 1, NULL);
}

particles cpu_particles(twins pair) {
    return gather(pair, 0, NULL);
}

// NaN counts as a wide gap.
static double gap_between(const float *a, const float *b, int count) {
    double widest = 0;
    for (int i = 0; i < count; i++) {
        double gap = fabs((double)a[i] - b[i]) / fmax(1, fabs((double)a[i]));
        widest = gap <= widest ? widest : isnan(gap) ? HUGE_VAL : gap;
    }
    return widest;
}

static bool are_alike(const fv_particle *a, const fv_particle *b, double tolerance, bool is_quiet) {
    const struct {
        const char *name;
        double gap;
    } gaps[] = {
        {"position", fv_length(fv_subtract(a->position, b->position))},
        {"velocity",
         fv_length(fv_subtract(a->velocity, b->velocity)) / (10 + fv_length(a->velocity))},
        {"age", gap_between(&a->age, &b->age, 1)},
        {"lifetime", gap_between(&a->lifetime, &b->lifetime, 1)},
        {"size", gap_between(a->size, b->size, 3)},
        {"rotation", fabs(remainder((double)a->rotation - b->rotation, 360)) / 360},
        {"orientation", quaternion_gap(a->orientation, b->orientation)},
        {"frame", gap_between(&a->frame, &b->frame, 1)},
        {"color", gap_between(a->color, b->color, 3)},
        {"alpha", gap_between(&a->alpha, &b->alpha, 1)},
        {"emission", gap_between(&a->emission, &b->emission, 1)},
        {"data", gap_between(a->data, b->data, data_size(a->material))},
    };
    for (int i = 0; i < COUNT_OF(gaps); i++) {
        if (!(gaps[i].gap <= tolerance)) {
            if (!is_quiet) {
                print_error("%s %u: its %s is out by %g\n", a->emitter, a->id, gaps[i].name,
                            gaps[i].gap);
            }
            return false;
        }
    }
    return true;
}

void check_twins(twins pair, double tolerance, int strays, const char *file, int line) {
    fv_gpu_counts counts;
    particles expected = gather(pair, 0, NULL);
    particles actual = gather(pair, 1, &counts);
    check_near((double)born(pair.worlds[1]) + counts.born, (double)born(pair.worlds[0]), 0, file,
               line);
    check_near(actual.count, expected.count, 0, file, line);
    check_near(expected.count > 0, true, 0, file, line);
    check_near(counts.alive <= fv_world_get_gpu_stats(pair.worlds[1]).most_alive, true, 0, file,
               line);
    int unlike = 0;
    for (int i = 0; i < actual.count; i++) {
        check_near(by_identity(&actual.at[i], &expected.at[i]), 0, 0, file, line);
        unlike += !are_alike(&expected.at[i], &actual.at[i], tolerance, unlike != strays);
    }
    check_near(unlike, 0, strays, file, line);
}

static void draw_world(const fv_world *world, float *pixels) {
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    assert_true(fv_gl_draw_world(rig.renderer, world, &rig.camera, new_list()));
    glReadPixels(0, 0, RIG_PIXELS, RIG_PIXELS, GL_RGBA, GL_FLOAT, pixels);
}

void assert_same_pixels(twins pair) {
    static float pictures[2][RIG_PIXELS * RIG_PIXELS * 4];
    draw_world(pair.worlds[0], pictures[0]);
    draw_world(pair.worlds[1], pictures[1]);
    assert_in_range(rig_lit_pixels(), 100, RIG_PIXELS * RIG_PIXELS);
    int different = 0;
    for (int i = 0; i < COUNT_OF(pictures[0]); i++) {
        different += !(fabsf(pictures[0][i] - pictures[1][i]) < 0.01f);
    }
    assert_in_range(different, 0, 8); // An edge may fall either side of a pixel's centre.
}
