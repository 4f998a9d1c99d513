// The decals that particles leave where they meet the scene.
#include "world/consequences.h"

#include "base/matrix.h"
#include "effect/names.h"
#include "world/decals.h"

#include <favilla/decal.h>

#include <string.h>

enum {
    MOST_STAMPS = 256 // In a step. Each takes some microseconds.
};

// How long an empty material is kept. A parameter that keeps changing makes many with own values.
#define IDLE_SECONDS 10.0
#define OWN_IDLE_SECONDS 1.0

static const fv_material_record *record_of(const fv_world *world,
                                           const fv_impact_material *material) {
    return fv_material_at(&world->decals, fv_find_material(&world->decals, material->id));
}

// NULL if there is no memory.
static fv_impact_material *add_material(fv_world *world, const fv_instance_record *instance,
                                        const char *kind) {
    fv_impacts *all = &world->impacts;
    size_t size = ((size_t)all->material_count + 1) * sizeof(fv_impact_material);
    if (!fv_store_reserve(&world->store, &all->materials, size)) {
        return NULL;
    }
    // With one seed, the first decal of every material would have the same turn and frame.
    fv_decal_material id = fv_decal_material_create(
        world, &(fv_decal_material_def){.effect = instance->effect,
                                        .kind = kind,
                                        .seed = (uint32_t)all->material_count});
    int index = fv_is_plain(id) ? 0 : fv_find_material(&world->decals, id);
    if (!index ||
        !fv_copy_instance_values(world, fv_material_at(&world->decals, index), &instance->parts)) {
        world->store.ran_out_of_memory = true;
        if (index) {
            fv_free_material(world, index);
        }
        return NULL;
    }
    fv_impact_material *added = (fv_impact_material *)all->materials.data + all->material_count++;
    added->id = id;
    return added;
}

// Instances share a material, and so a batch, if their decals would look the same.
static fv_impact_material *material_for(fv_world *world, const fv_instance_record *instance,
                                        const char *name) {
    const fv_compiled *compiled = instance->parts.compiled;
    if (compiled != instance->effect->compiled) {
        return NULL; // There was no memory to take up an edit.
    }
    int kind = fv_find_decal_kind(&compiled->def, name, NULL);
    for (int i = 0; i < world->impacts.material_count; i++) {
        fv_impact_material *material = (fv_impact_material *)world->impacts.materials.data + i;
        int index = fv_find_material(&world->decals, material->id);
        if (index && fv_material_at(&world->decals, index)->effect == instance->effect) {
            fv_take_up_material_edit(world, index);
            if (fv_material_suits(fv_material_at(&world->decals, index), &instance->parts, kind)) {
                return material;
            }
        }
    }
    return add_material(world, instance, name);
}

// The picture's top points the way that the particle was going along the surface.
static fv_projection project_impact(const fv_world *world, const fv_run *run,
                                    const fv_frame_motion *frame, const fv_occurrence *occurrence) {
    const fv_instance_record *instance = frame->moment.instance;
    int index = run->emitter->collision.decal;
    const fv_compiled_emitter *kind = &instance->parts.compiled->decals[index];
    const fv_decal_kind_def *def = &instance->parts.compiled->def.decals[index];
    double scale = fv_nodes_at(&world->nodes, instance->node)->pose.scale;
    double size = scale * world->store.kernels->sample(run, &kind->start[FV_START_SIZE],
                                                       fv_key_of(occurrence), occurrence->life);
    fv_projection box = fv_default_projection();
    box.position = fv_add(run->frame->matrix.position,
                          fv_add(occurrence->position, occurrence->surface_travel));
    box.direction = fv_scale(occurrence->normal, -1);
    box.up = occurrence->velocity;
    box.size = (fv_vec3){size, size, def->has_depth ? def->depth * scale : size};
    box.lift *= scale;
    if (run->emitter->collision.def->decal_color) {
        memcpy(box.color, occurrence->color, sizeof occurrence->color);
    }
    return box;
}

void fv_note_impact(const fv_world *world, const fv_frame_motion *frame, int emitter,
                    const fv_occurrence *occurrence) {
    const fv_instance_record *instance = frame->moment.instance;
    fv_consequences *pending = frame->moment.pending;
    fv_pool_context context = fv_context_of(world, instance, emitter);
    fv_run run = fv_pool_run(&instance->parts.emitters[emitter].pool, &context);
    const fv_collision_op *op = &context.emitter->collision;
    if (fv_chance(world, &run, op->purpose, fv_key_of(occurrence)) >= op->def->decal_chance) {
        return;
    }
    if (pending->stamps_asked >= MOST_STAMPS) {
        pending->store->scene.missed++;
        return;
    }
    size_t size = ((size_t)pending->stamp_count + 1) * sizeof(fv_impact);
    if (fv_store_reserve(pending->store, &pending->stamps, size)) {
        pending->stamps_asked++;
        ((fv_impact *)pending->stamps.data)[pending->stamp_count++] =
            (fv_impact){instance, op->def, project_impact(world, &run, frame, occurrence)};
    }
}

static void stamp(fv_world *world, const fv_impact *impact) {
    fv_impact_material *material = material_for(world, impact->instance, impact->collision->decal);
    if (material) {
        fv_decal_def def = fv_default_decal_def();
        def.projection = impact->projection;
        def.material = material->id;
        def.mask = (uint32_t)impact->collision->mask;
        def.user_data = impact->instance->user_data;
        material->last_used = world->clock.now;
        bool is_stamped = fv_stamp(world, &def).generation != 0;
        world->store.ran_out_of_memory |= !is_stamped && world->error.status == FV_ERROR_MEMORY;
    }
}

void fv_stamp_impacts(fv_world *world) {
    fv_consequences *pending = &world->consequences;
    int count = pending->stamp_count;
    pending->stamp_count = 0;
    if (count == 0 || !fv_ranker_reserve(&pending->ranker, &world->allocator, (size_t)count)) {
        world->store.ran_out_of_memory |= count > 0;
        return;
    }
    const fv_impact *impacts = pending->stamps.data;
    for (int i = 0; i < count; i++) {
        fv_ranker_ranks(&pending->ranker)[i] = impacts[i].instance->order;
    }
    const uint32_t *order = fv_sort_ranks(&pending->ranker, (size_t)count);
    // Workers cannot know of each other's, so together they may have noted too many.
    int kept = count < MOST_STAMPS ? count : MOST_STAMPS;
    world->store.scene.missed += (uint64_t)(count - kept);
    // A decal that is refused is not the game's mistake, and must not replace its error.
    fv_error error = world->error;
    for (int i = 0; i < kept; i++) {
        stamp(world, &impacts[order[i]]);
    }
    world->error = error;
}

void fv_begin_impacts(fv_world *world) {
    fv_impacts *all = &world->impacts;
    fv_impact_material *materials = all->materials.data;
    int kept = 0;
    for (int i = 0; i < all->material_count; i++) {
        if (!fv_decal_material_is_valid(world, materials[i].id)) {
            continue;
        }
        const fv_material_record *record = record_of(world, &materials[i]);
        double idle = fv_seconds_from_ticks(world->clock.now - materials[i].last_used);
        if (record->batches.first == 0 &&
            idle > (record->values ? OWN_IDLE_SECONDS : IDLE_SECONDS)) {
            fv_decal_material_destroy(world, materials[i].id);
        } else {
            materials[kept++] = materials[i];
        }
    }
    all->material_count = kept;
    world->consequences.stamps_asked = 0;
}
