#include "effect/compile_ribbon.h"

#include "base/matrix.h"
#include "effect/schema.h"

static float gap_at(double rate) {
    return rate > 1e-9 ? (float)(1 / rate) : HUGE_VALF;
}

static float longest_own_gap(const fv_compiled_emitter *emitter) {
    const fv_number_op *rate = &emitter->flows[FV_FLOW_TIME].number;
    if (!fv_has_flow(emitter)) {
        return 0;
    }
    return fv_number_is_pure(rate) ? gap_at(rate->lowest) : HUGE_VALF;
}

static void compile_along(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_along_def *def = &emitter->def->render.along;
    fv_ribbon_op *op = &emitter->ribbon;
    op->size = fv_compile_number(compiling, scope, &fv_along_record, def, &def->size);
    op->alpha = fv_compile_number(compiling, scope, &fv_along_record, def, &def->alpha);
    op->color = fv_compile_color(compiling, fv_scope_member(scope, "color"), &def->color,
                                 op->color_numbers);
    const fv_number_op *numbers[] = {&op->size, &op->alpha, &op->color_numbers[FV_COLOR_AT_MIN],
                                     &op->color_numbers[FV_COLOR_AT_MAX]};
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        emitter->look_reads_speed |= fv_number_reads(numbers[i], FV_INPUT_SPEED);
    }
}

void fv_compile_ribbon(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_render_def *def = &emitter->def->render;
    fv_ribbon_op *op = &emitter->ribbon;
    compile_along(compiling, scope, emitter);
    op->attaches = def->has_attach ? def->attach : emitter->shape.type == FV_SHAPE_POINT;
    op->axis = def->has_axis ? fv_normalize(def->axis) : (fv_vec3){0, 1, 0};
    op->longest_gap = longest_own_gap(emitter);
    op->twists = !fv_number_is(&emitter->start[FV_START_ROTATION], 0) ||
                 !fv_number_is(&emitter->start[FV_START_SPIN], 0) ||
                 !fv_number_is(&emitter->rotation, 0);

    emitter->stored |= fv_start_values(FV_START_SOURCE, 2);
    emitter->stored |= def->uv == FV_UV_PATH ? fv_start_values(FV_START_ODOMETER, 1) : 0;
    emitter->stored |= def->facing == FV_FACING_CAMERA ? 0 : FV_STORED_TURN;
    // A mitre reaches up to twice as far as the side that it joins.
    double mitre = def->facing == FV_FACING_BLADE ? 1 : 2;
    emitter->corner = (fv_vec3){0, mitre * (0.5 + fabs(def->pivot.y)), 0};
}

void fv_link_trail(fv_compiled_emitter *parent, fv_child_op *op, fv_compiled_emitter *child) {
    if (op->def->on != FV_ON_PATH || !fv_is_ribbon(child)) {
        return;
    }
    op->is_trail = child->ribbon.attaches;
    child->ribbon.longest_gap = fmaxf(child->ribbon.longest_gap, gap_at(op->def->rate));
    parent->stored |= child->def->render.uv == FV_UV_PATH ? fv_start_values(FV_START_TRAVEL, 1) : 0;
}
