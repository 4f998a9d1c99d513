#include "particles/surfaces.h"

// Where a pose that is fixed to the receiver was, if it is at `now`.
static fv_matrix carried_back(const fv_matrix *now, const fv_receiver_way *way) {
    fv_matrix on_receiver = fv_matrix_relative(way->now, now);
    return fv_matrix_multiply(way->before, &on_receiver);
}

void fv_carry_birthplace(const fv_store *store, const fv_pool_context *context, bool is_still,
                         fv_birthplace *place) {
    fv_placement *placement = &place->placement;
    const fv_pose *aiming = fv_aiming_pose(placement, context->emitter);
    fv_receiver_way way;
    if (!store->surfaces.locate(store->scene.world, context->surface, &way)) {
        return;
    }
    fv_matrix matrix = aiming->has_inverse ? aiming->matrix : aiming->stand_in;
    matrix.position = (context->is_prewarm ? way.before : way.now)->position;
    place->is_carried = true;
    place->carrier = fv_pose_from(&matrix);
    place->carrier.scale = aiming->scale;
    placement->instance = &place->carrier;
    placement->instance_before = &place->carrier.matrix;
    if (!is_still && !context->is_prewarm && way.before != way.now &&
        fv_matrix_has_inverse(way.now)) {
        place->carrier_before = carried_back(&matrix, &way);
        placement->instance_before = &place->carrier_before;
    }
    // The receiver's points come as they are now, and a prewarm needs them as they were.
    fv_matrix axes = fv_matrix_identity();
    if (context->is_prewarm && fv_matrix_has_inverse(way.now)) {
        axes = carried_back(&axes, &way);
    }
    place->from_root = fv_matrix_relative(&matrix, &axes);
}

void fv_find_sites(const fv_sampler *sampler, const fv_birthplace *place, const fv_run *run,
                   const fv_births *births, fv_sites *sites) {
    const fv_shape_op *shape = &run->emitter->shape;
    fv_sample_order order = {
        .count = births->count,
        .salt = run->seed + shape->purpose,
        .first_id = births->first_id,
        .places = shape->sweep == FV_SWEEP_RANDOM ? NULL : births->places,
        .axes = place->is_carried && !fv_only_moves(&place->from_root) ? &place->from_root : NULL,
        .positions = {sites->positions[0], sites->positions[1], sites->positions[2]},
        .normals = {sites->normals[0], sites->normals[1], sites->normals[2]},
    };
    fv_sampler_pick(sampler, &order);
}
