#include "effect/compile_motion.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "effect/names.h"
#include "effect/schema.h"

static const fv_number *amount_of(const fv_force_def *def) {
    switch (def->type) {
    case FV_FORCE_DRAG:
    case FV_FORCE_QUADRATIC_DRAG:
        return &def->rate;
    case FV_FORCE_ORBIT:
        return &def->speed;
    case FV_FORCE_LIMIT:
        return &def->max_speed;
    default:
        return &def->strength;
    }
}

static fv_vec3 vector_of(const fv_force_def *def, bool is_planar) {
    if (def->type == FV_FORCE_ACCELERATION) {
        return def->vector;
    }
    if (fv_is_drag(def->type)) {
        return def->wind;
    }
    fv_vec3 usual_axis = is_planar ? (fv_vec3){0, 0, 1} : (fv_vec3){0, 1, 0};
    return def->has_axis ? fv_normalize(def->axis) : usual_axis;
}

// It is padded, since kernels read on past each vector.
static const float *compile_grid(fv_compiling *compiling, const fv_force_def *def) {
    size_t count = (size_t)def->vector_count;
    float *grid =
        fv_compile_allocate(compiling, 3 * def->vector_count + FV_TABLE_PADDING, sizeof *grid);
    for (size_t i = 0; grid && i < count; i++) {
        grid[3 * i] = (float)def->vectors[i].x;
        grid[3 * i + 1] = (float)def->vectors[i].y;
        grid[3 * i + 2] = (float)def->vectors[i].z;
    }
    return grid;
}

static fv_force_op compile_force(fv_compiling *compiling, fv_scope scope, const fv_force_def *def,
                                 bool is_planar) {
    fv_force_op op = {
        .def = def,
        .type = def->type,
        .is_carrying = def->as == FV_PUSH_VELOCITY || def->type == FV_FORCE_FOLLOW ||
                       def->type == FV_FORCE_ORBIT,
        .purpose = fv_hash_finish(scope),
        .vector = vector_of(def, is_planar),
        .amount = fv_compile_number(compiling, scope, &fv_force_record, def, amount_of(def)),
        .radius = fv_compile_number(compiling, scope, &fv_force_record, def, &def->radius),
        .grid = def->type == FV_FORCE_VECTOR_FIELD ? compile_grid(compiling, def) : NULL,
    };
    op.is_steady = op.type <= FV_FORCE_DRAG && def->zone.type == FV_ZONE_EVERYWHERE &&
                   op.amount.mode == FV_NUMBER_CONSTANT && !op.is_carrying && !def->by_size &&
                   fv_length(def->wind) == 0;
    return op;
}

static void note_number(fv_motion_traits *traits, const fv_number_op *number) {
    traits->reads_life |= fv_number_reads(number, FV_INPUT_TIME);
    traits->reads_speed |= fv_number_reads(number, FV_INPUT_SPEED);
    traits->needs_substeps |= traits->reads_life || traits->reads_speed;
}

void fv_note_force(fv_motion_traits *traits, const fv_force_op *force, bool is_foreign) {
    bool is_varying = is_foreign || !force->is_steady;
    traits->has_varying_forces |= is_varying;
    traits->has_varying_drag |= fv_is_drag(force->type) && is_varying;
    traits->has_brakes |= force->type >= FV_FORCE_QUADRATIC_DRAG;
    traits->has_orbit |= force->type == FV_FORCE_ORBIT;
    traits->carries |= force->is_carrying;
    traits->reads_place |= force->def->zone.type != FV_ZONE_EVERYWHERE ||
                           force->type == FV_FORCE_RADIAL || force->type == FV_FORCE_TANGENTIAL ||
                           force->type == FV_FORCE_TURBULENCE;
    traits->needs_substeps |= force->type > FV_FORCE_DRAG || traits->reads_place;
    if (!is_foreign) {
        note_number(traits, &force->amount);
        traits->reads_speed |= fv_number_reads(&force->radius, FV_INPUT_SPEED);
    }
}

static void compile_forces(fv_compiling *compiling, fv_scope scope, fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    fv_force_op *forces = fv_compile_allocate(compiling, def->force_count, sizeof *forces);
    for (int i = 0; forces && i < def->force_count; i++) {
        forces[i] = compile_force(compiling, fv_scope_item(scope, i), &def->forces[i], def->planar);
        fv_note_force(&emitter->motion, &forces[i], false);
    }
    emitter->forces = forces;
    emitter->force_count = forces ? def->force_count : 0;
    emitter->stored |= emitter->motion.carries ? FV_STORED_CARRIED : 0;
}

static fv_collider box_collider(const fv_box_def *box) {
    fv_transform pose = {box->center, fv_quat_from_euler(box->rotation), {1, 1, 1}};
    fv_matrix axes = fv_matrix_from_transform(pose);
    return (fv_collider){.type = FV_COLLIDER_BOX,
                         .center = box->center,
                         .axes = {axes.x, axes.y, axes.z},
                         .half_size = fv_scale(box->size, 0.5)};
}

static void compile_colliders(fv_compiling *compiling, const fv_collision_def *def,
                              fv_collision_op *op) {
    int total = def->plane_count + def->sphere_count + def->box_count + def->capsule_count;
    fv_collider *all = fv_compile_allocate(compiling, total, sizeof *all);
    if (!all) {
        return;
    }
    for (int i = 0; i < def->plane_count; i++) {
        all[op->collider_count++] = (fv_collider){.type = FV_COLLIDER_PLANE,
                                                  .center = def->planes[i].point,
                                                  .axes = {fv_normalize(def->planes[i].normal)}};
    }
    // A sphere is a capsule with no length.
    for (int i = 0; i < def->sphere_count; i++) {
        all[op->collider_count++] = (fv_collider){.type = FV_COLLIDER_CAPSULE,
                                                  .center = def->spheres[i].center,
                                                  .radius = def->spheres[i].radius};
    }
    for (int i = 0; i < def->capsule_count; i++) {
        const fv_capsule_def *capsule = &def->capsules[i];
        fv_vec3 axis = fv_subtract(capsule->to, capsule->from);
        all[op->collider_count++] = (fv_collider){.type = FV_COLLIDER_CAPSULE,
                                                  .center = capsule->from,
                                                  .axes = {fv_normalize(axis)},
                                                  .length = fv_length(axis),
                                                  .radius = capsule->radius};
    }
    for (int i = 0; i < def->box_count; i++) {
        all[op->collider_count++] = box_collider(&def->boxes[i]);
    }
    op->colliders = all;
}

static fv_collision_op compile_collision(fv_compiling *compiling, fv_scope scope,
                                         const fv_compiled *compiled, const fv_collision_def *def) {
    fv_collision_op op = {
        .def = def,
        .casts_rays = def->receivers || def->host,
        .decal = def->decal ? fv_find_name(compiled->decal_names, def->decal, "decal", NULL) : -1,
        .purpose = fv_hash_finish(scope),
        .bounce = fv_compile_number(compiling, scope, &fv_collision_record, def, &def->bounce),
        .friction = fv_compile_number(compiling, scope, &fv_collision_record, def, &def->friction),
        .life_loss =
            fv_compile_number(compiling, scope, &fv_collision_record, def, &def->life_loss),
    };
    compile_colliders(compiling, def, &op);
    op.is_used = op.collider_count > 0 || op.casts_rays || def->fields || def->depth;
    return op;
}

// With a steady pull on it a particle is never at rest for long, unless something stops it.
static bool can_come_to_rest(const fv_compiled_emitter *emitter) {
    bool slows = false;
    bool is_pulled = false;
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_op *force = &emitter->forces[i];
        slows |= force->type == FV_FORCE_DRAG || force->is_carrying;
        is_pulled |= force->type == FV_FORCE_ACCELERATION && force->is_steady &&
                     fv_length(force->vector) > 0 && fv_number_is_pure(&force->amount);
    }
    return emitter->collision.is_used || emitter->motion.has_brakes || (slows && !is_pulled);
}

void fv_compile_motion(fv_compiling *compiling, fv_scope scope, const fv_compiled *compiled,
                       fv_compiled_emitter *emitter) {
    const fv_emitter_def *def = emitter->def;
    fv_motion_traits *motion = &emitter->motion;
    compile_forces(compiling, fv_scope_member(scope, "forces"), emitter);
    emitter->field_mask = (uint32_t)def->field_mask;
    emitter->field_response =
        fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->field_response);
    note_number(motion, &emitter->field_response);
    emitter->feels_field_forces = !fv_number_is(&emitter->field_response, 0);
    emitter->feels_fields = emitter->feels_field_forces || def->collision.fields;

    emitter->collision = compile_collision(compiling, fv_scope_member(scope, "collision"), compiled,
                                           &def->collision);
    if (emitter->collision.is_used) {
        motion->has_varying_forces = motion->needs_substeps = motion->runs_to_death = true;
        note_number(motion, &emitter->collision.bounce);
        note_number(motion, &emitter->collision.friction);
        note_number(motion, &emitter->collision.life_loss);
        bool loses_life = !fv_number_is(&emitter->collision.life_loss, 0);
        emitter->stored |= loses_life ? fv_start_values(FV_START_LIFETIME, 1) : 0;
        emitter->stored |= emitter->collision.casts_rays ? fv_start_values(FV_START_RESTING, 1) : 0;
    }

    emitter->spin = fv_compile_number(compiling, scope, &fv_emitter_record, def, &def->spin);
    if (!fv_number_is(&emitter->spin, 1)) {
        motion->has_varying_forces = motion->needs_substeps = true;
        note_number(motion, &emitter->spin);
        emitter->stored |= fv_start_values(FV_START_SPUN, 1);
    }

    bool is_stretched = def->render.type == FV_RENDER_STRETCHED;
    emitter->keeps_heading = is_stretched ? can_come_to_rest(emitter) : def->render.align;
    emitter->stored |= emitter->keeps_heading ? FV_STORED_TURN : 0;
}
