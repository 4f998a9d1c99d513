#include "world/ribbons.h"

#include "particles/strands.h"

// It follows from names, so it lasts through edits. A teleport takes parents along that are in
// another frame than their trails, so those start anew.
uint32_t fv_source_of_child(const fv_world *world, const fv_instance_record *instance, int parent,
                            const fv_child_op *op) {
    const fv_emitter_state *child = &instance->parts.emitters[op->child];
    uint32_t source = op->purpose;
    if (child->pool.strands && child->frame != instance->parts.emitters[parent].frame) {
        fv_pool_context context = fv_context_of(world, instance, op->child);
        source += fv_strands_jumps(&child->pool, &context);
    }
    return source < FV_SOURCE_FIRST_PARENT ? source + FV_SOURCE_FIRST_PARENT : source;
}

bool fv_next_trail(const fv_instance_record *instance, int ribbon, fv_trail *trail) {
    const fv_compiled_emitter *emitters = instance->parts.compiled->emitters;
    int count = emitters[ribbon].is_child ? fv_emitter_count(instance) : 0;
    for (; trail->parent < count; *trail = (fv_trail){trail->parent + 1, -1}) {
        const fv_compiled_emitter *parent = &emitters[trail->parent];
        bool has_particles = instance->parts.emitters[trail->parent].pool.chunks.count > 0;
        while (has_particles && ++trail->slot < parent->child_count) {
            const fv_child_op *op = &parent->children[trail->slot];
            if (op->child == ribbon && op->is_trail) {
                return true;
            }
        }
    }
    return false;
}

fv_bounds fv_ribbon_bounds(const fv_world *world, const fv_instance_record *instance, int emitter) {
    const fv_emitter_state *states = instance->parts.emitters;
    const fv_pool *pool = &states[emitter].pool;
    fv_pool_context context = fv_context_of(world, instance, emitter);
    const fv_pose *frame = context.placement.frame;
    fv_bounds box = fv_pool_centers(pool, frame);
    if (fv_strands_have_head(pool, context.emitter)) {
        fv_vec3 head = fv_map_point(&frame->matrix, fv_strands_head(pool, context.emitter));
        box = fv_bounds_union(box, (fv_bounds){head, head});
    }
    for (fv_trail trail = FV_BEFORE_TRAILS; fv_next_trail(instance, emitter, &trail);) {
        const fv_emitter_state *parent = &states[trail.parent];
        box = fv_bounds_union(
            box, fv_pool_centers(&parent->pool, &fv_nodes_at(&world->nodes, parent->frame)->pose));
    }
    double along = fv_number_largest(&context.emitter->ribbon.size, context.parameters);
    double reach = fv_pool_reach(pool, &context) * fv_max(along, 1);
    if (context.emitter->def->render.smooth > 0) {
        // A curve strays from its chord by at most a quarter of the chord's length.
        reach += fv_length(fv_subtract(box.max, box.min)) / 4;
    }
    fv_vec3 margin = {reach, reach, reach};
    return (fv_bounds){fv_subtract(box.min, margin), fv_add(box.max, margin)};
}
