// The state of a world's nodes, instances and particles.
#include "snapshot/walk.h"

#include "particles/strands.h"
#include "world/consequences.h"

static void walk_nodes(fv_walk *walk, fv_nodes *nodes) {
    FV_WALK_VALUE(walk, nodes->count);
    FV_WALK_VALUE(walk, nodes->first_free);
    FV_WALK_VALUE(walk, nodes->step);
    FV_WALK_VALUE(walk, nodes->step_calls);
    fv_walk_serial(walk, &nodes->revision);
    fv_walk_buffer(walk, &nodes->records, (size_t)nodes->count * sizeof(fv_node_record));
    fv_walk_index(walk, &nodes->names);
    for (int index = 0; nodes->names.count > 0 && index < nodes->count; index++) {
        fv_node_record *node = fv_nodes_at(nodes, index);
        node->name = fv_walk_text(walk, node->name);
    }
}

static void walk_streams(fv_walk *walk, const fv_block *block, int stream_count) {
    fv_walk_rows(walk, block->data, (size_t)stream_count, (size_t)block->count * sizeof(float),
                 (size_t)block->stride * sizeof(float));
}

static void walk_chunks(fv_walk *walk, fv_chunks *chunks) {
    if (chunks->remote && fv_is_loading(walk)) {
        *chunks = (fv_chunks){0}; // What was on the GPU has not been saved.
    }
    for (fv_chunk **link = &chunks->first; *link; link = &(*link)->next) {
        fv_chunk *old = *link;
        size_t size_class = fv_is_loading(walk) ? 0 : (size_t)old->size_class;
        fv_chunk *chunk = fv_walk_contents(walk, FV_ITEM_PAGE, old, size_class, sizeof *chunk);
        chunk->block.data = fv_moved(chunk->block.data, old, chunk);
        walk_streams(walk, &chunk->block, chunks->layout.stream_count);
        *link = chunks->last = chunk;
    }
}

static void *walk_page(fv_walk *walk, void *page, size_t size) {
    return page ? fv_walk_contents(walk, FV_ITEM_PAGE, page, (size_t)fv_page_class(size), size)
                : NULL;
}

static void walk_emitter(fv_walk *walk, fv_emitter_state *state,
                         const fv_compiled_emitter *emitter) {
    walk_chunks(walk, &state->pool.chunks);
    state->pool.strands = walk_page(walk, state->pool.strands, sizeof(fv_strands));
    state->pool.ration = walk_page(walk, state->pool.ration, sizeof(fv_ration));
    state->data = walk_page(walk, state->data, fv_own_data_size(emitter));
}

static void walk_instance(fv_walk *walk, fv_instance_record *instance) {
    fv_parts *parts = &instance->parts;
    const fv_effect_def *def = &parts->compiled->def;
    fv_walk_reference(walk, FV_ITEM_EFFECT, instance->effect);
    fv_walk_reference(walk, FV_ITEM_COMPILED, parts->compiled);
    fv_lay_out_parts(parts, walk_page(walk, parts->emitters, fv_parts_size(def)));
    parts->has_gpu &= !fv_is_loading(walk);
    for (int i = 0; i < def->palette_count; i++) {
        fv_walk_reference(walk, FV_ITEM_PALETTE, parts->palettes[i]);
    }
    for (int i = 0; i < def->emitter_count; i++) {
        walk_emitter(walk, &parts->emitters[i], &parts->compiled->emitters[i]);
    }
}

static void walk_instances(fv_walk *walk, fv_world *world) {
    FV_WALK_VALUE(walk, world->record_count);
    FV_WALK_VALUE(walk, world->first_free);
    FV_WALK_VALUE(walk, world->instance_count);
    FV_WALK_VALUE(walk, world->first);
    FV_WALK_VALUE(walk, world->last);
    FV_WALK_VALUE(walk, world->field_instances);
    FV_WALK_VALUE(walk, world->next_seed);
    fv_walk_buffer(walk, &world->instances,
                   (size_t)world->record_count * sizeof(fv_instance_record));
    for (int index = world->first; index != FV_NONE; index = fv_record_at(world, index)->next) {
        walk_instance(walk, fv_record_at(world, index));
    }
}

static void walk_counts(fv_walk *walk, fv_store *store) {
    FV_WALK_VALUE(walk, store->limit);
    FV_WALK_VALUE(walk, store->alive);
    FV_WALK_VALUE(walk, store->born);
    FV_WALK_VALUE(walk, store->dropped);
    FV_WALK_VALUE(walk, store->scene.missed);
}

static void walk_impacts(fv_walk *walk, fv_impacts *impacts) {
    FV_WALK_VALUE(walk, impacts->material_count);
    fv_walk_buffer(walk, &impacts->materials,
                   (size_t)impacts->material_count * sizeof(fv_impact_material));
}

static void walk_events(fv_walk *walk, fv_buffer *events, int *count) {
    fv_walk_bytes(walk, count, sizeof *count);
    fv_walk_buffer(walk, events, (size_t)*count * sizeof(fv_event));
}

void fv_walk_world(fv_walk *walk, fv_world *world) {
    fv_walk_decals(walk, &world->decals); // First, so that their meshes keep their places.
    walk_nodes(walk, &world->nodes);
    walk_instances(walk, world);
    walk_counts(walk, &world->store);
    walk_impacts(walk, &world->impacts);
    walk_events(walk, &world->events, &world->event_count);
    walk_events(walk, &world->consequences.events, &world->consequences.event_count);
    FV_WALK_VALUE(walk, world->consequences.stamps_asked);
    FV_WALK_VALUE(walk, world->clock);
    FV_WALK_VALUE(walk, world->budget);
}
