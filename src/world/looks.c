#include "world/looks.h"

#include "base/matrix.h"

#include <string.h>

enum {
    LIFETIME_STREAM = FV_BASE_STREAMS,
    TINT_STREAM,
    STREAM_COUNT = TINT_STREAM + 4
};

static fv_run run_for(const fv_looks *looks, const fv_layout *layout, const fv_pose *frame) {
    return (fv_run){
        .emitter = looks->kind,
        .layout = layout,
        .parameters = looks->parameters,
        .palettes = looks->palettes,
        .frame = frame,
        .now = looks->now,
        .seed = looks->seed,
        .start_scale = 1,
    };
}

float fv_sample_start(const fv_looks *looks, fv_start_value value, uint32_t id) {
    fv_run run = run_for(looks, NULL, NULL);
    return looks->kernels->sample(&run, &looks->kind->start[value], id, 0);
}

void fv_write_looks(const fv_looks *looks, const fv_life *lives, int count,
                    fv_draw_target *target) {
    static const fv_pose root = {.scale = 1, .has_inverse = true, .only_moves = true};
    fv_layout layout = fv_layout_for(fv_start_values(FV_START_LIFETIME, 1) | FV_STORED_RGBA);
    fv_run run = run_for(looks, &layout, &root);
    target->size_scale = 1;
    target->turn = (fv_quat){0, 0, 0, 1};

    // Small batches are the rule, so only as much of the block is cleared as is read.
    _Alignas(FV_BLOCK_ALIGNMENT) float streams[STREAM_COUNT * FV_TILE_SIZE];
    size_t stride =
        count < FV_TILE_SIZE ? fv_round_up((size_t)count, FV_WIDEST_LANES) : FV_TILE_SIZE;
    memset(streams, 0, STREAM_COUNT * stride * sizeof(float));
    for (int first = 0; first < count; first += FV_TILE_SIZE) {
        fv_block block = {.data = streams, .stride = (int)stride};
        for (; block.count < FV_TILE_SIZE && first + block.count < count; block.count++) {
            const fv_life *life = &lives[first + block.count];
            float *at = streams + block.count;
            uint32_t birth[] = {fv_high_part(life->birth), fv_low_part(life->birth)};
            memcpy(at + FV_ID * stride, &life->id, sizeof(float));
            memcpy(at + FV_BIRTH_HIGH * stride, &birth[0], sizeof(float));
            memcpy(at + FV_BIRTH_LOW * stride, &birth[1], sizeof(float));
            at[LIFETIME_STREAM * stride] = life->lifetime;
            for (size_t channel = 0; channel < 4; channel++) {
                at[(TINT_STREAM + channel) * stride] = life->tint[channel];
            }
        }
        looks->kernels->draw(&run, &block, target);
        fv_advance_target(target, block.count);
    }
}
