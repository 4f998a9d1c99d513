// Finds what a camera sees, and the order to draw it in.
#include "draw/list.h"

#include "base/matrix.h"
#include "space/camera.h"
#include "world/gpu.h"
#include "world/ribbons.h"

// An instance's own place does not tremble as its particles come and go, which would make two
// instances at nearly one depth swap every frame. It serves unless they have left it behind.
static fv_vec3 place_to_sort_by(fv_vec3 own, fv_bounds bounds) {
    return (fv_vec3){fv_clamp(own.x, bounds.min.x, bounds.max.x),
                     fv_clamp(own.y, bounds.min.y, bounds.max.y),
                     fv_clamp(own.z, bounds.min.z, bounds.max.z)};
}

// The list must have room for it.
static bool add_piece(fv_full_list *list, int index, int emitter, fv_bounds bounds) {
    const fv_instance_record *instance = fv_record_at(list->world, index);
    fv_piece *piece = fv_piece_at(list, list->piece_count);
    piece->emitter = &instance->parts.compiled->emitters[emitter];
    piece->instance = index;
    piece->index = emitter;
    piece->layer = instance->sort_layer + piece->emitter->layer;
    piece->count = instance->parts.emitters[emitter].pool.chunks.count;
    piece->first_knot = list->tracer.knot_count;
    piece->bounds = bounds;
    if (fv_is_ribbon(piece->emitter)) {
        fv_ribbon ribbon = {list->world, instance, emitter, &list->shown.camera};
        if (!fv_trace_ribbon(&list->tracer, &list->allocator, &ribbon)) {
            return false;
        }
        piece->count = list->tracer.knot_count - piece->first_knot;
    }
    piece->is_on_gpu = instance->parts.emitters[emitter].pool.chunks.remote != NULL;
    piece->count = piece->is_on_gpu ? 0 : piece->count;
    list->piece_count += piece->count > 0 || piece->is_on_gpu;
    return true;
}

// `frustum` is NULL if nothing is culled.
static bool gather_instance(fv_full_list *list, int index, const fv_frustum *frustum) {
    const fv_instance_record *instance = fv_record_at(list->world, index);
    int first = list->piece_count;
    size_t size = (size_t)(first + fv_emitter_count(instance)) * sizeof(fv_piece);
    if (!fv_buffer_reserve(&list->pieces, &list->allocator, size)) {
        return false;
    }
    fv_bounds whole = {0};
    bool is_first = true;
    for (int i = 0; i < fv_emitter_count(instance); i++) {
        const fv_pool *pool = &instance->parts.emitters[i].pool;
        const fv_compiled_emitter *emitter = &instance->parts.compiled->emitters[i];
        if (pool->chunks.count == 0 || emitter->material.type == FV_RENDER_NONE) {
            continue;
        }
        fv_bounds bounds = fv_emitter_bounds(list->world, instance, i);
        whole = is_first ? bounds : fv_bounds_union(whole, bounds);
        is_first = false;
        if (emitter->material.screen_size[0] > 0) {
            bounds = fv_bounds_as_seen(&list->shown.camera, emitter, bounds);
        }
        bool is_sure = !pool->chunks.remote || pool->chunks.remote->is_sure;
        bool is_seen =
            !frustum || !emitter->can_be_culled || !is_sure || fv_frustum_sees(frustum, bounds);
        if (is_seen && !add_piece(list, index, i, bounds)) {
            return false;
        }
    }
    fv_vec3 own = fv_nodes_at(&list->world->nodes, instance->node)->pose.matrix.position;
    float depth = (float)fv_camera_depth(&list->shown.camera, place_to_sort_by(own, whole));
    for (int i = first; i < list->piece_count; i++) {
        fv_piece_at(list, i)->depth = depth;
    }
    return true;
}

// A number that orders pieces by layer, then from the furthest to the nearest.
static uint64_t rank_of(const fv_piece *piece) {
    return (uint64_t)(piece->layer + 2 * FV_MAX_LAYER) << 32 | fv_rank_of_depth(piece->depth);
}

bool fv_gather_instances(fv_full_list *list, int first, int end) {
    const fv_world *world = list->world;
    const fv_camera *camera = &list->shown.camera;
    fv_frustum frustum;
    if (camera->cull) {
        frustum = fv_camera_frustum(camera);
    }
    for (int index = first; index != end; index = fv_record_at(world, index)->next) {
        const fv_instance_record *instance = fv_record_at(world, index);
        if (!fv_is_blank(instance) && (instance->layers & camera->layer_mask) &&
            !gather_instance(list, index, camera->cull ? &frustum : NULL)) {
            return false;
        }
    }
    return true;
}

bool fv_order_pieces(fv_full_list *list) {
    size_t count = (size_t)list->piece_count;
    if (count == 0) {
        return true;
    }
    if (!fv_ranker_reserve(&list->ranker, &list->allocator, count)) {
        return false;
    }
    // The sort is stable, so an instance's pieces stay together and in their own order.
    for (size_t i = 0; i < count; i++) {
        fv_ranker_ranks(&list->ranker)[i] = rank_of(fv_piece_at(list, (int)i));
    }
    list->order = fv_sort_ranks(&list->ranker, count);
    return true;
}
