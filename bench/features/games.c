// What a game does with particles, besides drawing their records.
#include "trial.h"

// The buffer is filled and handed over again and again, as a renderer's would be.
enum {
    VERTICES = 16384,
    INDICES = 3 * VERTICES,
    MOST_LIGHTS = 64,
};

static void steer(void *user, const fv_particle_span *span) {
    (void)user;
    for (int i = 0; i < span->count; i++) {
        span->velocities[0][i] -= 0.01f * span->positions[0][i];
    }
}

void steer_particles(trial *t) {
    for (int i = 0; i < t->instance_count; i++) {
        require(fv_instance_edit_particles(t->world, t->instances[i], "spray", steer, NULL),
                fv_world_error(t->world));
    }
}

void find_lights(trial *t) {
    fv_particle_light lights[MOST_LIGHTS];
    fv_world_get_lights(t->world, &t->list->camera, lights, MOST_LIGHTS);
}

void ask_for_data(trial *t) {
    t->list->wanted_streams = 1U << FV_STREAM_DATA;
}

// A vertex is a position, four bytes of colour, a UV and, unless it is flat, a normal.
static fv_expand_target target_for(bool is_flat) {
    static char vertices[VERTICES * 36];
    static uint32_t indices[INDICES];
    char *color = vertices + (is_flat ? 8 : 12);
    int stride = is_flat ? 20 : 36;
    return (fv_expand_target){.positions = {vertices, stride},
                              .colors = {color, stride},
                              .uvs = {color + 4, stride},
                              .normals = {is_flat ? NULL : color + 12, stride},
                              .vertex_capacity = VERTICES,
                              .indices = indices,
                              .index_capacity = INDICES,
                              .viewport = {0, 0, 1920, 1080}};
}

static void expand(trial *t, fv_expander_def def) {
    fv_error error;
    t->expander = t->expander ? t->expander : fv_expander_create(&def, &error);
    require(t->expander, &error);
    fv_expand_target target = target_for(def.flat);
    for (int i = 0; i < t->list->batch_count; i++) {
        const fv_batch *batch = &t->list->batches[i];
        fv_expand_source source = {.list = t->list, .batch = batch, .count = batch->count};
        for (fv_expand_counts done; source.first < batch->count; source.first += done.particles) {
            require(fv_expand(t->expander, &source, &target, &done, &error), &error);
        }
    }
}

void expand_to_2d(trial *t) {
    expand(t, (fv_expander_def){
                  .pixels = true, .y_down = true, .flat = true, .colors = FV_COLOR_SRGB_BYTES});
}

void expand_to_3d(trial *t) {
    expand(t, (fv_expander_def){.colors = FV_COLOR_LINEAR_BYTES, .indices = FV_INDEX_16_BITS});
}
