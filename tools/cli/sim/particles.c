// Prints particles in the order that they are drawn in. A draw list has that order, and
// <favilla/inspect.h> has the exact values, so the one is looked up in the other.
#include "failure.h"
#include "graphics/gpu.h"
#include "graphics/shot.h"
#include "json_text.h"
#include "print.h"

#include <favilla/json.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A name as JSON text. Runs of particles share their names, so the latest is kept.
typedef struct quoted_name {
    const char *name;
    char *text;
} quoted_name;

typedef struct kept_particle {
    fv_particle particle;
    size_t first_value; // Of its data.
    bool is_printed;
} kept_particle;

typedef struct particle_printer {
    kept_particle *particles; // As they were visited.
    kept_particle **sorted;   // By compare_particles.
    size_t count;
    float *values;
    size_t value_count;
    quoted_name instance;
    quoted_name emitter;
    bool has_printed;
    fv_gl_renderer *gpu; // Or NULL.
    fv_error *error;
} particle_printer;

static size_t data_size(const fv_material *material) {
    size_t floats = 0;
    for (int i = 0; i < material->channel_count; i++) {
        floats += (size_t)material->channels[i].components;
    }
    return floats;
}

static void count_particle(void *user, const fv_particle *particle) {
    particle_printer *printer = user;
    printer->count++;
    printer->value_count += data_size(particle->material);
}

static void keep_particle(void *user, const fv_particle *particle) {
    particle_printer *printer = user;
    size_t floats = data_size(particle->material);
    kept_particle *kept = &printer->particles[printer->count];
    *kept = (kept_particle){.particle = *particle, .first_value = printer->value_count};
    memcpy(printer->values + printer->value_count, particle->data, floats * sizeof(float));
    printer->value_count += floats;
    printer->sorted[printer->count++] = kept;
}

static int compare_particles(const void *first, const void *second) {
    const fv_particle *a = &(*(kept_particle *const *)first)->particle;
    const fv_particle *b = &(*(kept_particle *const *)second)->particle;
    if (a->instance.index != b->instance.index) {
        return a->instance.index < b->instance.index ? -1 : 1;
    }
    int order = a->emitter == b->emitter ? 0 : strcmp(a->emitter, b->emitter);
    return order != 0 ? order : (a->id > b->id) - (a->id < b->id);
}

static bool visit_all(particle_printer *printer, const fv_world *world,
                      fv_particle_visitor *visitor) {
    fv_gl_renderer *gpu = printer->gpu;
    printer->count = printer->value_count = 0;
    fv_world_visit_particles(world, visitor, printer);
    return !gpu || gpu_check(gpu, fv_gl_visit_particles(gpu, world, visitor, printer, NULL),
                             printer->error);
}

static bool gather(particle_printer *printer, const fv_world *world) {
    if (!visit_all(printer, world, count_particle)) {
        return false;
    }
    size_t alive = printer->count;
    size_t values = printer->value_count;
    printer->particles = calloc(alive + 1, sizeof *printer->particles);
    printer->sorted = calloc(alive + 1, sizeof(kept_particle *));
    printer->values = calloc(values + 1, sizeof *printer->values);
    if (!printer->particles || !printer->sorted || !printer->values) {
        fail_memory(printer->error);
        return false;
    }
    if (!visit_all(printer, world, keep_particle)) {
        return false;
    }
    qsort(printer->sorted, printer->count, sizeof(kept_particle *), compare_particles);
    return true;
}

static bool requote(quoted_name *quoted, const char *name, fv_error *error) {
    if (quoted->name != name) {
        fv_json_free(quoted->text);
        *quoted = (quoted_name){name, json_quote(name, error)};
    }
    return quoted->text != NULL;
}

// A channel's name has only letters, digits and underscores.
static void print_data(const fv_material *material, const float *values) {
    fputs(", \"data\": {", stdout);
    for (int i = 0; i < material->channel_count; i++) {
        const fv_channel *channel = &material->channels[i];
        printf("%s\"%s\": ", i > 0 ? ", " : "", channel->name);
        if (channel->components == 1) {
            print_float("", values[channel->data_offset]);
        } else {
            print_floats("", &values[channel->data_offset], channel->components);
        }
    }
    fputs("}", stdout);
}

static void print_shape(const fv_particle *particle) {
    const fv_material *material = particle->material;
    print_floats(", \"size\": ", particle->size, 2);
    if (material->type == FV_RENDER_MESH) {
        print_float(", \"depth\": ", particle->size[2]);
    }
    print_float(", \"rotation\": ", particle->rotation);
    if (material->type == FV_RENDER_MESH || material->type == FV_RENDER_FREE) {
        print_floats(", \"orientation\": ", particle->orientation, 4);
    }
    if (material->columns * material->rows > 1) {
        print_float(", \"frame\": ", particle->frame);
    }
}

static bool print_once(particle_printer *printer, kept_particle *kept) {
    const fv_particle *particle = &kept->particle;
    if (kept->is_printed) {
        return true;
    }
    if (!requote(&printer->instance, particle->user_data, printer->error) ||
        !requote(&printer->emitter, particle->emitter, printer->error)) {
        return false;
    }
    printf("%s{\"instance\": %s, \"emitter\": %s, \"id\": %" PRIu32,
           printer->has_printed ? ", " : "", printer->instance.text, printer->emitter.text,
           particle->id);
    print_float(", \"age\": ", particle->age);
    print_float(", \"lifetime\": ", particle->lifetime);
    print_vector(", \"position\": ", particle->position);
    print_vector(", \"velocity\": ", particle->velocity);
    print_shape(particle);
    print_floats(", \"color\": ", particle->color, 3);
    print_float(", \"alpha\": ", particle->alpha);
    print_float(", \"emission\": ", particle->emission);
    print_data(particle->material, printer->values + kept->first_value);
    fputs("}", stdout);
    printer->has_printed = kept->is_printed = true;
    return true;
}

// The batch as it would be if its list held the streams that the GPU has written.
static fv_batch read_back(fv_batch batch, const char *streams) {
    uint32_t command[2];
    memcpy(command, streams + batch.command_offset, sizeof command);
    batch.count = (int)command[1];
    batch.sprites = (const fv_sprite *)(streams + batch.offsets[FV_STREAM_SPRITE]);
    return batch;
}

static bool print_batch(particle_printer *printer, const fv_batch *batch) {
    const fv_identity *identities = fv_batch_stream(batch, FV_STREAM_ID);
    for (int i = 0; i < batch->count; i++) {
        const kept_particle *wanted =
            &(kept_particle){.particle = {.instance = batch->spans[batch->sprites[i].span].instance,
                                          .emitter = batch->emitter,
                                          .id = identities[i].id}};
        kept_particle **found = bsearch(&wanted, printer->sorted, printer->count,
                                        sizeof(kept_particle *), compare_particles);
        if (found && !print_once(printer, *found)) {
            return false;
        }
    }
    return true;
}

static bool print_drawn(particle_printer *printer, const scene *stage, fv_draw_list *list) {
    const scene_camera *shot = scene_get_camera(stage);
    fv_camera camera = shot ? shot_aim(shot) : fv_default_camera();
    list->wanted_streams = 1u << FV_STREAM_ID;
    if (!fv_world_draw(scene_world(stage), &camera, list)) {
        *printer->error = list->error;
        return false;
    }
    char *streams = malloc(list->compute ? list->compute->scratch_size : 1);
    bool ok = streams || fail_memory(printer->error);
    ok = ok && gpu_check(printer->gpu, fv_gl_write_streams(printer->gpu, list->compute, streams),
                         printer->error);
    for (int b = 0; ok && streams && b < list->batch_count; b++) {
        fv_batch batch = list->batches[b];
        batch = batch.is_on_gpu ? read_back(batch, streams) : batch;
        ok = print_batch(printer, &batch);
    }
    free(streams);
    return ok;
}

bool print_particles(const scene *stage, fv_gl_renderer *gpu, fv_error *error) {
    particle_printer printer = {.gpu = gpu, .error = error};
    fv_draw_list *list = fv_draw_list_create(NULL);
    if (!list) {
        return fail_memory(error);
    }
    fputs(", \"particles\": [", stdout);
    bool ok = gather(&printer, scene_world(stage)) && print_drawn(&printer, stage, list);
    for (size_t i = 0; ok && i < printer.count; i++) {
        ok = print_once(&printer, &printer.particles[i]); // Those that are never drawn.
    }
    fputs("]", stdout);
    fv_draw_list_destroy(list);
    fv_json_free(printer.instance.text);
    fv_json_free(printer.emitter.text);
    free(printer.particles);
    free(printer.sorted);
    free(printer.values);
    return ok;
}
