#include "trial.h"

#include <stdlib.h>
#include <string.h>

static trial current;
static uint32_t random_state;

static double between(double low, double high) {
    random_state = random_state * 1664525U + 1013904223U;
    return low + (high - low) * (random_state >> 8) / 16777216.0;
}

static int below(int count) {
    return (int)between(0, count);
}

fv_half to_half(double value) {
    if (value < 0x1p-14) {
        return (fv_half)(value * 0x1p24);
    }
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return (fv_half)((exponent + 13) * 1024 + (int)(fraction * 2048));
}

trial *plain_trial(void) {
    trial *t = &current;
    memset(t, 0, offsetof(trial, vertices));
    fv_half one = to_half(1);
    t->view = (model_view){.eye = {0, 0, 5}, .is_orthographic = true};
    t->material = (fv_material){.region = {0, 0, 1, 1}, .columns = 1, .rows = 1};
    for (int i = 0; i < TRIAL_PARTICLES; i++) {
        t->particles[i].sprite = (fv_sprite){
            .size = {one, one}, .color = {one, one, one}, .alpha = one, .emission = one};
        t->particles[i].orientation = (fv_orientation){{0, 0, 0, 1}, 1};
    }
    t->count = 1;
    t->source.count = INT32_MAX;
    t->target = (fv_expand_target){
        .positions = {t->vertices->position, sizeof(host_vertex)},
        .uvs = {t->vertices->uv, sizeof(host_vertex)},
        .colors = {&t->vertices->color, sizeof(host_vertex)},
        .normals = {t->vertices->normal, sizeof(host_vertex)},
        .vertex_capacity = TRIAL_VERTICES,
        .indices = &t->indices,
        .index_capacity = TRIAL_VERTICES,
        .viewport = {0, 0, 240, 120},
    };
    return t;
}

static void roll_particle(model_particle *particle) {
    fv_sprite *sprite = &particle->sprite;
    bool rests = below(5) == 0;
    for (int i = 0; i < 3; i++) {
        sprite->position[i] = (float)between(-4, 4);
        sprite->color[i] = to_half(pow(between(0, 1.1), 4));
        particle->velocity[i] = rests ? 0 : (float)between(-9, 9);
    }
    sprite->size[0] = to_half(between(0.1, 2));
    sprite->size[1] = to_half(between(0.1, 2));
    sprite->alpha = to_half(between(0, 1));
    sprite->emission = to_half(between(0, 3));
    sprite->rotation = (uint16_t)below(65536);
    sprite->life = (uint16_t)below(65536);
    sprite->span = (uint16_t)below(65536);
    fv_quat q = fv_quat_from_euler((fv_vec3){between(0, 360), between(0, 360), between(0, 360)});
    particle->orientation = (fv_orientation){{q.x, q.y, q.z, q.w}, (float)between(0.1, 2)};
}

static void roll_material(trial *t) {
    fv_material *material = &t->material;
    material->type = (fv_render_type)below(FV_RENDER_MESH + 1);
    material->builtin_mesh = (fv_builtin_mesh)(1 + below(FV_MESH_COUNT - 1));
    material->stretch = (float)between(0, 0.3);
    for (int i = 0; i < 4; i++) {
        material->region[i] = (float)between(0.1, 0.5);
        material->pivot[i % 3] = (float)between(-1, 1);
    }
    if (below(2)) {
        material->columns = 2 + below(40);
        material->rows = 1 + below(40);
        material->blends_frames = below(2);
    }
    int frames = material->columns * material->rows;
    for (int i = 0; i < t->count; i++) {
        t->particles[i].frame =
            (fv_frame){below(frames), below(frames), below(65536), frames > 1 ? below(4) : 0};
    }
}

trial *random_trial(uint32_t seed) {
    trial *t = plain_trial();
    random_state = seed * 2654435761U;
    t->view = (model_view){.eye = {between(-6, 6), between(-6, 6), between(-6, 6)},
                           .is_orthographic = below(2),
                           .is_mirrored = below(2),
                           .is_y_down = below(2),
                           .is_reversed = below(2)};
    t->count = 1 + below(TRIAL_PARTICLES);
    for (int i = 0; i < t->count; i++) {
        do {
            roll_particle(&t->particles[i]);
        } while (model_project(&t->view, model_vector(t->particles[i].sprite.position)).z < 0.01);
    }
    roll_material(t);
    t->def = (fv_expander_def){.pixels = below(2),
                               .y_down = below(2),
                               .flat = below(2),
                               .colors = (fv_color_format)below(4),
                               .premultiplied = below(2),
                               .indices = (fv_index_format)below(3),
                               .single_frames = below(3) == 0};
    t->source.first = below(2) * below(t->count);
    t->target.base_vertex = (uint32_t)below(1000);
    t->target.viewport = (fv_viewport){below(50), below(50), 1 + below(900), 1 + below(900)};
    return t;
}

// The streams end where the memory does, so that a sanitizer sees a read past the last.
static char *pack_streams(const trial *t, fv_batch *batch) {
    static const struct {
        fv_stream stream;
        size_t offset;
        int size;
    } parts[] = {
        {FV_STREAM_FRAME, offsetof(model_particle, frame), sizeof(fv_frame)},
        {FV_STREAM_VELOCITY, offsetof(model_particle, velocity), sizeof(fv_movement)},
        {FV_STREAM_ORIENTATION, offsetof(model_particle, orientation), sizeof(fv_orientation)},
        {FV_STREAM_SPRITE, offsetof(model_particle, sprite), sizeof(fv_sprite)},
    };
    size_t size = t->count * sizeof(model_particle);
    char *data = malloc(size);
    size_t used = 0;
    for (int i = 0; i < COUNT_OF(parts); i++) {
        batch->streams |= 1U << parts[i].stream;
        batch->offsets[parts[i].stream] = used;
        batch->strides[parts[i].stream] = parts[i].size;
        for (int n = 0; n < t->count; n++, used += parts[i].size) {
            memcpy(data + used, (const char *)&t->particles[n] + parts[i].offset, parts[i].size);
        }
    }
    batch->streams &= t->material.columns > 1 ? ~0U : ~(1U << FV_STREAM_FRAME);
    batch->sprites = (const fv_sprite *)(data + batch->offsets[FV_STREAM_SPRITE]);
    return data;
}

bool run_trial(trial *t) {
    fv_expander *expander = fv_expander_create(&t->def, &t->error);
    if (!expander) {
        return false;
    }
    fv_batch batch = {
        .emitter = "sparks", .material = t->material, .count = t->count, .is_on_gpu = t->is_on_gpu};
    char *data = pack_streams(t, &batch);
    fv_draw_list list = {.camera = model_camera(&t->view)};
    fv_expand_source source = t->source;
    source.list = &list;
    source.batch = &batch;

    t->measured = fv_expand_measure(expander, &source);
    size_t room = (size_t)fmin((double)t->measured.vertices + 64, TRIAL_VERTICES);
    memset(t->vertices, UNTOUCHED, room * sizeof *t->vertices);
    memset(&t->indices, UNTOUCHED, sizeof t->indices);
    bool ok = fv_expand(expander, &source, &t->target, &t->done, &t->error);
    free(data);
    fv_expander_destroy(expander);
    return ok;
}

const host_vertex *corner_at(const trial *t, size_t place) {
    if (t->def.indices == FV_INDEX_NONE) {
        return &t->vertices[place];
    }
    uint32_t index =
        t->def.indices == FV_INDEX_16_BITS ? t->indices.shorts[place] : t->indices.longs[place];
    assert_in_range(index, t->target.base_vertex, t->target.base_vertex + t->done.vertices - 1);
    return &t->vertices[index - t->target.base_vertex];
}
