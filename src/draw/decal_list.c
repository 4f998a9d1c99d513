// Fills lists of decals: first the batches with their geometry, then their looks.
#include "draw/decal_mirror.h"

#include "base/hash.h"
#include "space/camera.h"

#include <stdlib.h>
#include <string.h>

typedef struct full_list {
    fv_decal_list shown; // First, so that each can be cast to the other.
    fv_allocator allocator;
    fv_blocks blocks;
    fv_buffer mirrors; // Each has the index that its batch has in the world.
    int mirror_count;
    fv_buffer batches;
    fv_buffer hidden_ids;
    fv_buffer data;
    bool has_layers;
} full_list;

static fv_decal_mirror *mirror_at(const full_list *list, int index) {
    return (fv_decal_mirror *)list->mirrors.data + index;
}

fv_decal_list *fv_decal_list_create(const fv_allocator *allocator) {
    full_list *list = fv_allocate(allocator, sizeof *list);
    if (!list) {
        return NULL;
    }
    *list = (full_list){.allocator = fv_allocator_or_default(allocator)};
    list->blocks.allocator = list->allocator;
    list->shown.camera = fv_default_camera();
    return &list->shown;
}

void fv_decal_list_destroy(fv_decal_list *list) {
    if (!list) {
        return;
    }
    full_list *full = (full_list *)list;
    fv_allocator allocator = full->allocator;
    for (int index = 0; index < full->mirror_count; index++) {
        fv_mirror_free(mirror_at(full, index), &full->blocks);
    }
    fv_blocks_free_spare(&full->blocks);
    fv_buffer_free(&full->mirrors, &allocator);
    fv_buffer_free(&full->batches, &allocator);
    fv_buffer_free(&full->hidden_ids, &allocator);
    fv_buffer_free(&full->data, &allocator);
    fv_release(&allocator, full, sizeof *full);
}

static void empty_list(fv_decal_list *list) {
    list->batch_count = list->hidden_count = 0;
    list->data = NULL;
    list->data_size = list->copied = 0;
}

// Gives every batch of the world a mirror, and frees those of the batches that have gone.
static bool fit_mirrors(full_list *list, const fv_table *batches) {
    int count = batches->last + 1;
    if (!fv_buffer_reserve(&list->mirrors, &list->allocator,
                           (size_t)count * sizeof(fv_decal_mirror)) ||
        !fv_buffer_reserve(&list->hidden_ids, &list->allocator, (size_t)count * sizeof(uint64_t))) {
        return fv_fail_memory(&list->shown.error);
    }
    for (; list->mirror_count < count; list->mirror_count++) {
        *mirror_at(list, list->mirror_count) = (fv_decal_mirror){0};
    }
    for (int index = 1; index < list->mirror_count; index++) {
        if (!fv_table_has(batches, index)) {
            fv_mirror_free(mirror_at(list, index), &list->blocks);
        }
    }
    return true;
}

static void describe_geometry(fv_decal_batch *shown, const fv_decal_mirror *mirror,
                              const fv_batch_mesh *original) {
    const fv_batch_mesh *mesh = &mirror->mesh;
    shown->vertices = mirror->version.shape ? mirror->moved.data : mesh->vertices;
    shown->look_indices = mesh->patch_of_vertex;
    shown->skins = mesh->skins;
    shown->corners = mesh->has_skins ? mirror->corners.data : NULL;
    shown->indices = mesh->indices;
    shown->vertex_count = mesh->used.vertices;
    shown->first_index = original->patches[original->first_patch].first_index;
    shown->index_count = mesh->used.indices;
    shown->vertex_capacity = mesh->capacity.vertices;
    shown->index_capacity = mesh->capacity.indices;
    shown->cut = fv_batch_mesh_vertices(mesh, 0, mesh->used.vertices);
    shown->cut.indices = mesh->indices + shown->first_index;
    shown->cut.index_count = shown->index_count - shown->first_index;
    shown->mirror = mirror;
}

static void describe_pose(fv_decal_batch *shown, const fv_mesh_pose *pose) {
    fv_matrix_to_floats(&pose->matrix, shown->matrix);
    shown->bones = pose->bones;
    shown->bone_count = pose->bone_count;
    shown->morph_weights = pose->morph_weights;
    shown->morph_count = pose->morph_count;
}

// Copies the small things that the batch points at. Its looks must have been described.
static bool copy_extras(full_list *list, fv_decal_batch *shown, fv_decal_mirror *mirror,
                        const fv_part *part, const fv_material_record *material) {
    size_t pose_floats = fv_pose_float_count(&part->pose);
    size_t floats = pose_floats + (size_t)shown->looks.parameter_stride;
    size_t name_size = material->name ? strlen(material->name) + 1 : 0;
    if (!fv_blocks_refit(&list->blocks, &mirror->extras, floats * sizeof(float) + name_size)) {
        return fv_fail_memory(&list->shown.error);
    }
    float *numbers = mirror->extras.data;
    mirror->pose = fv_copy_mesh_pose(&part->pose, numbers);
    mirror->pose.matrix.position =
        fv_subtract(part->pose.matrix.position, list->shown.camera.origin);
    if (shown->looks.parameter_stride > 0) {
        fv_write_parameters(&shown->looks, fv_material_parameters(material), numbers + pose_floats);
        shown->looks.parameters = numbers + pose_floats;
    }
    if (material->name) {
        shown->material_name = memcpy(numbers + floats, material->name, name_size);
    }
    return true;
}

// A shader or `palette` reads the material's own palettes after the world may have let them go.
static bool hold_palettes(full_list *list, fv_decal_mirror *mirror,
                          const fv_material_record *material) {
    const fv_material *drawn = &material->kind->material;
    if (!material->values || (!drawn->shader && drawn->palette < 0)) {
        return true;
    }
    if (!mirror->values) {
        mirror->values = fv_allocate(&list->allocator, sizeof *mirror->values);
        if (!mirror->values) {
            return fv_fail_memory(&list->shown.error);
        }
        *mirror->values = (fv_material_values){0};
    }
    for (int i = 0; i < drawn->palette_count; i++) {
        fv_palette **held = &mirror->values->palettes[i];
        if (*held != material->values->palettes[i]) {
            fv_palette_release(*held);
            *held = fv_palette_retain(material->values->palettes[i]);
        }
        mirror->values->ramps[i] = material->values->ramps[i];
    }
    mirror->span.palettes = mirror->values->ramps;
    return true;
}

// An unchanged frame touches no count of references, which other threads may share.
static void hold(fv_decal_mirror *mirror, const fv_part *part, fv_compiled *compiled) {
    if (mirror->compiled != compiled || mirror->geometry || part->pose.bones) {
        fv_mirror_let_go(mirror);
        mirror->compiled = fv_compiled_retain(compiled);
        mirror->geometry = part->pose.bones ? fv_geometry_snapshot(part->geometry) : NULL;
    }
}

static void describe_looks(full_list *list, fv_decal_batch *shown, fv_decal_mirror *mirror,
                           const fv_compiled_emitter *kind) {
    fv_vec3 middle = fv_scale(fv_add(shown->bounds.min, shown->bounds.max), 0.5);
    mirror->span = (fv_span){.user_data = shown->material_data,
                             .count = mirror->mesh.used.patches,
                             .depth = (float)fv_camera_depth(&list->shown.camera, middle),
                             .scale = 1};
    shown->looks = fv_batch_for(kind, list->shown.wanted_streams);
    shown->looks.count = mirror->span.count;
    shown->looks.spans = &mirror->span;
    shown->looks.span_count = 1;
    list->shown.data_size = fv_lay_out_batch(&shown->looks, list->shown.data_size);
    list->has_layers |= kind->layer != 0;
}

static bool show_batch(full_list *list, const fv_decals *decals, int index, fv_bounds bounds) {
    const fv_batch_record *batch = fv_decal_batch_at(decals, index);
    const fv_part *part = fv_part_at(&decals->receivers, batch->part);
    const fv_receiver_record *receiver = fv_receiver_at(&decals->receivers, part->receiver);
    const fv_material_record *material = fv_material_at(decals, batch->material);
    fv_decal_mirror *mirror = mirror_at(list, index);
    size_t size = ((size_t)list->shown.batch_count + 1) * sizeof(fv_decal_batch);
    if (!fv_buffer_reserve(&list->batches, &list->allocator, size)) {
        return fv_fail_memory(&list->shown.error);
    }
    hold(mirror, part, material->compiled);
    if (!fv_mirror_geometry(mirror, decals, batch, &list->blocks, &list->shown.copied,
                            &list->shown.error)) {
        return false;
    }
    const fv_patch *oldest = fv_patch_in_order(&batch->mesh, 0);
    fv_decal_batch *shown = (fv_decal_batch *)list->batches.data + list->shown.batch_count++;
    *shown = (fv_decal_batch){.id = batch->id,
                              .receiver = fv_receiver_id(&decals->receivers, part->receiver),
                              .part = part->number,
                              .receiver_data = receiver->user_data,
                              .layers = receiver->layers,
                              .group = batch->group,
                              .material = fv_material_id(decals, batch->material),
                              .material_data = material->user_data,
                              .clockwise = fv_patch_is_clockwise(part, &batch->mesh, oldest),
                              .bounds = bounds};
    describe_geometry(shown, mirror, &batch->mesh);
    describe_looks(list, shown, mirror, material->kind);
    if (!copy_extras(list, shown, mirror, part, material) ||
        !hold_palettes(list, mirror, material)) {
        return false;
    }
    describe_pose(shown, &mirror->pose);
    return true;
}

static bool add_batches(full_list *list, const fv_decals *decals) {
    const fv_camera *camera = &list->shown.camera;
    fv_frustum frustum = fv_camera_frustum(camera);
    list->has_layers = false;
    for (int index = decals->batches_in_order.first; index;) {
        const fv_batch_record *batch = fv_decal_batch_at(decals, index);
        int receiver = fv_part_at(&decals->receivers, batch->part)->receiver;
        fv_bounds bounds = fv_batch_bounds(decals, batch);
        if (!(fv_receiver_at(&decals->receivers, receiver)->layers & camera->layer_mask) ||
            (camera->cull && !fv_frustum_sees(&frustum, bounds))) {
            ((uint64_t *)list->hidden_ids.data)[list->shown.hidden_count++] = batch->id;
            fv_mirror_let_go(mirror_at(list, index));
        } else if (!show_batch(list, decals, index, bounds)) {
            return false;
        }
        index = batch->in_order.next;
    }
    return true;
}

static void write_looks(const fv_world *world, const fv_batch_record *batch, fv_batch *shown,
                        char *data) {
    fv_looks looks = fv_looks_of(world, batch->material);
    fv_draw_target target = fv_batch_target(shown, data, 0);
    for (int first = 0; first < shown->count; first += FV_TILE_SIZE) {
        fv_life lives[FV_TILE_SIZE];
        int count = 0;
        for (; count < FV_TILE_SIZE && first + count < shown->count; count++) {
            lives[count] = fv_life_of(&batch->mesh.patches[first + count], looks.now);
        }
        fv_write_looks(&looks, lives, count, &target);
    }
}

// All that the looks of decals which stay as they are depend on, besides their effect, and where
// in the list they lie. 0 if they may change from frame to frame.
static uint64_t looks_key_of(const fv_decals *decals, const fv_batch_record *batch,
                             const fv_batch *shown) {
    const fv_material_record *material = fv_material_at(decals, batch->material);
    bool reads_age = (shown->streams & (1U << FV_STREAM_ID)) || material->kind->flipbook.has_fps;
    if (reads_age || material->values || decals->clock->now < batch->ages_until) {
        return 0;
    }
    const uint64_t parts[] = {batch->id, batch->looks_hash, shown->streams,
                              shown->offsets[FV_STREAM_SPRITE]};
    uint64_t key = batch->mesh.history;
    for (int i = 0; i < FV_COUNT_OF(parts); i++) {
        key = fv_mix_word(key, parts[i]);
    }
    return key | 1;
}

static bool write_all_looks(full_list *list, const fv_world *world) {
    size_t size = list->shown.data_size + FV_BLOCK_ALIGNMENT;
    if (size > list->data.size) {
        fv_buffer_free(&list->data, &list->allocator); // Nothing in it is worth copying.
        for (int index = 0; index < list->mirror_count; index++) {
            mirror_at(list, index)->looks_key = 0;
        }
    }
    if (!fv_buffer_reserve(&list->data, &list->allocator, size)) {
        return fv_fail_memory(&list->shown.error);
    }
    char *data = fv_align(list->data.data, FV_BLOCK_ALIGNMENT);
    fv_decal_batch *batches = list->batches.data;
    for (int i = 0; i < list->shown.batch_count; i++) {
        int index = (int)(batches[i].mirror - mirror_at(list, 0));
        const fv_batch_record *batch = fv_decal_batch_at(&world->decals, index);
        fv_batch *looks = &batches[i].looks;
        uint64_t key = looks_key_of(&world->decals, batch, looks);
        if (key == 0 || key != mirror_at(list, index)->looks_key) {
            write_looks(world, batch, looks, data);
        }
        mirror_at(list, index)->looks_key = key;
        looks->sprites = (const fv_sprite *)(data + looks->offsets[FV_STREAM_SPRITE]);
    }
    list->shown.data = data;
    return true;
}

// Ids rise with the order in which batches were made.
static int compare_layers(const void *left, const void *right) {
    const fv_decal_batch *a = left;
    const fv_decal_batch *b = right;
    int difference = a->looks.material.compiled->layer - b->looks.material.compiled->layer;
    return difference != 0 ? difference : (a->id > b->id) - (a->id < b->id);
}

bool fv_world_draw_decals(const fv_world *world, const fv_camera *camera, fv_decal_list *list) {
    full_list *full = (full_list *)list;
    empty_list(list);
    if (camera && !fv_camera_check(camera, &list->error)) {
        return false;
    }
    list->camera = camera ? *camera : fv_default_camera();
    if (!fit_mirrors(full, &world->decals.batches) || !add_batches(full, &world->decals) ||
        !write_all_looks(full, world)) {
        empty_list(list);
        return false;
    }
    if (full->has_layers) {
        qsort(full->batches.data, (size_t)list->batch_count, sizeof(fv_decal_batch),
              compare_layers);
    }
    list->batches = full->batches.data;
    list->hidden_ids = full->hidden_ids.data;
    return true;
}
