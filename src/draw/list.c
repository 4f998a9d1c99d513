// Draw lists: their memory, their spans, and the calls that fill them.
#include "draw/list.h"

#include "draw/list_workers.h"
#include "space/camera.h"
#include "world/gpu.h"

#include <string.h>

fv_draw_list *fv_draw_list_create(const fv_allocator *allocator) {
    fv_full_list *list = fv_allocate(allocator, sizeof *list);
    if (!list) {
        return NULL;
    }
    *list = (fv_full_list){.allocator = fv_allocator_or_default(allocator)};
    list->shown.camera = fv_default_camera();
    return &list->shown;
}

static void empty_list(fv_full_list *list) {
    for (int i = 0; i < list->shown.batch_count; i++) {
        fv_compiled_release(((fv_compiled **)list->effects.data)[i]);
    }
    for (int i = 0; i < list->palette_count; i++) {
        fv_palette_release(((fv_palette **)list->palettes.data)[i]);
    }
    list->shown.batch_count = list->shown.particle_count = 0;
    list->shown.data = NULL;
    list->shown.compute = NULL;
    list->shown.data_size = 0;
    list->piece_count = list->palette_count = list->tracer.knot_count = 0;
    list->world = NULL;
}

void fv_draw_list_destroy(fv_draw_list *list) {
    if (!list) {
        return;
    }
    fv_full_list *full = (fv_full_list *)list;
    fv_allocator allocator = full->allocator;
    fv_buffer *buffers[] = {
        &full->pieces,    &full->batches, &full->spans,   &full->parameters, &full->own_data,
        &full->own_ramps, &full->data,    &full->effects, &full->palettes,   &full->unsorted,
    };
    empty_list(full);
    for (int i = 0; i < FV_COUNT_OF(buffers); i++) {
        fv_buffer_free(buffers[i], &allocator);
    }
    fv_ranker_free(&full->ranker, &allocator);
    fv_free_draw_workers(full);
    fv_tracer_free(&full->tracer, &allocator);
    if (full->compute) {
        full->destroy_compute(full->compute);
    }
    fv_index_free(&full->latest_batches, &allocator);
    fv_release(&allocator, full, sizeof *full);
}

// The floats of instance data that the piece's span holds.
static size_t own_data_count(const fv_full_list *list, const fv_piece *piece) {
    size_t channels = (size_t)piece->emitter->material.channel_count;
    return channels > 0 && fv_state_of(list->world, piece)->data ? 4 * channels : 0;
}

// The palettes that it holds: none, unless its shader could read one of the instance's own.
static size_t own_ramp_count(const fv_full_list *list, const fv_piece *piece) {
    const fv_material *material = &piece->emitter->material;
    for (int i = 0; (material->shader || material->palette >= 0) && i < material->palette_count;
         i++) {
        if (fv_record_at(list->world, piece->instance)->parts.palettes[i]) {
            return (size_t)material->palette_count;
        }
    }
    return 0;
}

static bool reserve_spans(fv_full_list *list) {
    size_t parameters = 0;
    size_t data = 0;
    size_t ramps = 0;
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        parameters += (size_t)fv_batch_at(list, piece->batch)->parameter_stride;
        data += own_data_count(list, piece);
        ramps += own_ramp_count(list, piece);
    }
    const fv_allocator *allocator = &list->allocator;
    return fv_buffer_reserve(&list->spans, allocator,
                             (size_t)list->piece_count * sizeof(fv_span)) &&
           fv_buffer_reserve(&list->parameters, allocator, parameters * sizeof(float)) &&
           fv_buffer_reserve(&list->own_data, allocator, data * sizeof(float)) &&
           fv_buffer_reserve(&list->own_ramps, allocator, ramps * sizeof(void *)) &&
           fv_buffer_reserve(&list->palettes, allocator, ramps * sizeof(void *));
}

static void point_batches_at_spans(fv_full_list *list) {
    const fv_span *spans = list->spans.data;
    const float *parameters = list->parameters.data;
    for (int i = 0; i < list->shown.batch_count; i++) {
        fv_batch *batch = fv_batch_at(list, i);
        batch->spans = spans;
        spans += batch->span_count;
        if (batch->parameter_stride > 0) {
            batch->parameters = parameters;
            parameters += (size_t)batch->span_count * (size_t)batch->parameter_stride;
        }
    }
}

static const fv_spline *const *keep_palettes(fv_full_list *list, const fv_parts *parts,
                                             size_t count) {
    const fv_spline **ramps = (const fv_spline **)list->own_ramps.data + list->palette_count;
    for (size_t i = 0; i < count; i++) {
        ramps[i] = parts->ramps[i];
        ((fv_palette **)list->palettes.data)[list->palette_count++] =
            fv_palette_retain(parts->palettes[i]);
    }
    return ramps;
}

// Fills in all but where each span starts.
static void fill_spans(fv_full_list *list) {
    const fv_world *world = list->world;
    float *own_data = list->own_data.data;
    for (int i = 0; i < list->piece_count; i++) {
        const fv_piece *piece = fv_piece_at(list, i);
        const fv_instance_record *instance = fv_record_at(world, piece->instance);
        const fv_batch *batch = fv_batch_at(list, piece->batch);
        fv_span *span = (fv_span *)&batch->spans[piece->span];
        *span = (fv_span){
            .instance = fv_id_of(world, instance),
            .user_data = instance->user_data,
            .count = piece->count,
            .depth = piece->depth,
            .scale = (float)fv_nodes_at(&world->nodes, instance->node)->pose.scale,
        };
        if (batch->parameter_stride > 0) {
            size_t row = (size_t)piece->span * (size_t)batch->parameter_stride;
            fv_write_parameters(batch, instance->parts.parameters,
                                (float *)batch->parameters + row);
        }
        size_t floats = own_data_count(list, piece);
        if (floats > 0) {
            span->data = memcpy(own_data, fv_state_of(world, piece)->data, floats * sizeof(float));
            own_data += floats;
        }
        size_t ramps = own_ramp_count(list, piece);
        span->palettes = ramps > 0 ? keep_palettes(list, &instance->parts, ramps) : NULL;
    }
}

static void lay_out_batches(fv_full_list *list) {
    list->shown.batches = list->batches.data;
    for (int i = 0; i < list->shown.batch_count; i++) {
        fv_batch *batch = fv_batch_at(list, i);
        fv_span *spans = (fv_span *)batch->spans;
        for (int span = 0; span < batch->span_count; span++) {
            spans[span].first = batch->count;
            batch->count += spans[span].count;
        }
        list->shown.data_size = fv_lay_out_batch(batch, list->shown.data_size);
        list->shown.particle_count += batch->count;
    }
}

static bool measure(fv_full_list *list) {
    list->is_on_workers = list->world->store.crew && fv_draw_needs_workers(list);
    bool is_gathered = list->is_on_workers ? fv_gather_on_workers(list)
                                           : fv_gather_instances(list, list->world->first, FV_NONE);
    if (!is_gathered || !fv_order_pieces(list) || !fv_group_pieces(list) || !reserve_spans(list)) {
        return false;
    }
    point_batches_at_spans(list);
    fill_spans(list);
    lay_out_batches(list);
    return fv_prepare_writing(list) &&
           (!list->world->store.crew || fv_prepare_workers_to_write(list));
}

static void write_data(fv_full_list *list, char *data) {
    if (list->is_on_workers) {
        fv_write_on_workers(list, data);
    } else {
        fv_write_pieces(list, data);
    }
}

bool fv_world_measure_draw(const fv_world *world, const fv_camera *camera, fv_draw_list *list) {
    fv_full_list *full = (fv_full_list *)list;
    if (camera && !fv_camera_check(camera, &list->error)) {
        empty_list(full);
        return false;
    }
    empty_list(full);
    list->camera = camera ? *camera : fv_default_camera();
    full->view = fv_camera_viewpoint(&list->camera);
    full->world = world;
    full->revision = world->revision;
    if (!measure(full)) {
        empty_list(full);
        return fv_fail_memory(&list->error);
    }
    if (world->gpu && !world->gpu_hooks->plan_draw(full)) {
        empty_list(full);
        return false;
    }
    return true;
}

bool fv_world_write_draw(const fv_world *world, fv_draw_list *list, void *buffer, size_t capacity) {
    fv_full_list *full = (fv_full_list *)list;
    if (full->world != world || full->revision != world->revision) {
        return fv_fail(&list->error, FV_ERROR_INVALID,
                       "the list was not measured from the world as it is now");
    }
    if (capacity < list->data_size || (list->data_size > 0 && !buffer)) {
        return fv_fail(&list->error, FV_ERROR_INVALID, "the buffer has %zu bytes and needs %zu",
                       buffer ? capacity : 0, list->data_size);
    }
    if ((uintptr_t)buffer % sizeof(float) != 0) {
        return fv_fail(&list->error, FV_ERROR_INVALID, "the buffer must be aligned to 4 bytes");
    }
    write_data(full, buffer);
    return true;
}

bool fv_world_draw(const fv_world *world, const fv_camera *camera, fv_draw_list *list) {
    fv_full_list *full = (fv_full_list *)list;
    if (!fv_world_measure_draw(world, camera, list)) {
        return false;
    }
    size_t size = list->data_size + FV_BLOCK_ALIGNMENT;
    if (size > full->data.size) {
        fv_buffer_free(&full->data, &full->allocator); // Nothing in it is worth copying.
    }
    if (!fv_buffer_reserve(&full->data, &full->allocator, size)) {
        empty_list(full);
        return fv_fail_memory(&list->error);
    }
    char *data = fv_align(full->data.data, FV_BLOCK_ALIGNMENT);
    write_data(full, data);
    list->data = data;
    for (int i = 0; i < list->batch_count; i++) {
        fv_batch *batch = fv_batch_at(full, i);
        batch->sprites =
            batch->is_on_gpu ? NULL : (const fv_sprite *)(data + batch->offsets[FV_STREAM_SPRITE]);
    }
    return true;
}
