#include "effect/compile_shape.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "effect/schema.h"

static void put_point(const fv_shape_def *def, int index, float *rows) {
    fv_vec3 point = def->points[index];
    fv_vec3 normal = def->normal_count > 0 ? fv_normalize(def->normals[index]) : (fv_vec3){0};
    fv_rgba color = def->color_count > 0 ? def->colors[index] : (fv_rgba){1, 1, 1, 1};
    normal.y = fv_length(normal) > 0 ? normal.y : 1;
    double values[FV_POINT_ROWS] = {point.x,  point.y, point.z, normal.x, normal.y,
                                    normal.z, color.r, color.g, color.b,  color.a};
    for (int row = 0; row < FV_POINT_ROWS; row++) {
        rows[row * def->point_count + index] = (float)values[row];
    }
}

static const float *compile_points(fv_compiling *compiling, const fv_shape_def *def) {
    float *rows = fv_compile_allocate(
        compiling, FV_POINT_ROWS * def->point_count + FV_TABLE_PADDING, sizeof *rows);
    for (int i = 0; rows && i < def->point_count; i++) {
        put_point(def, i, rows);
    }
    return rows;
}

// As a share of the largest, and never quite 0, so that a flattened shape still has headings.
static double relative_scale(double scale, double largest) {
    const double least = 1e-6;
    double share = largest > 0 ? scale / largest : 1;
    return fabs(share) < least ? least : share;
}

// Directions stretch with the shape. Normals do the opposite, and so stay square to it.
static fv_vec3 heading_scale(fv_vec3 scale, bool are_normals) {
    double largest = fv_max(fabs(scale.x), fv_max(fabs(scale.y), fabs(scale.z)));
    fv_vec3 shares = {relative_scale(scale.x, largest), relative_scale(scale.y, largest),
                      relative_scale(scale.z, largest)};
    return are_normals ? (fv_vec3){1 / shares.x, 1 / shares.y, 1 / shares.z} : shares;
}

static void compile_placement(const fv_shape_def *def, fv_shape_op *op, fv_shape_details *details) {
    fv_transform placement = {def->position, fv_quat_from_euler(def->rotation), def->scale};
    op->is_scaled = !fv_same_vector(def->scale, (fv_vec3){1, 1, 1});
    op->is_placed = op->is_scaled || fv_length(def->position) > 0 || fv_length(def->rotation) > 0;
    details->placement = fv_matrix_from_transform(placement);
    placement.scale = heading_scale(def->scale, def->type >= FV_SHAPE_POINTS);
    details->heading_axes = fv_matrix_from_transform(placement);
}

static void compile_numbers(fv_compiling *compiling, fv_scope scope, const fv_shape_def *def,
                            fv_shape_op *op, fv_shape_details *details) {
    const struct {
        const fv_number *number;
        fv_number_op *op;
    } numbers[] = {
        {def->type == FV_SHAPE_LINE ? &def->length : &def->radius, &op->extent},
        {def->type == FV_SHAPE_TORUS ? &def->tube_radius : &def->angle, &op->width},
        {&def->arc, &op->arc},
        {&def->height, &details->height},
        {&def->thickness, &details->thickness},
        {&def->sweep_offset, &details->sweep_offset},
        {&def->outward, &details->outward},
        {&def->offset, &details->offset},
        {&def->jitter, &details->jitter},
    };
    for (int i = 0; i < FV_COUNT_OF(numbers); i++) {
        *numbers[i].op =
            fv_compile_number(compiling, scope, &fv_shape_record, def, numbers[i].number);
    }
    op->has_height = !fv_number_is(&details->height, 0);
    op->is_hollow = !fv_number_is(&details->thickness, 1);
    op->has_sweep_offset = !fv_number_is(&details->sweep_offset, 0);
    op->is_nudged = !fv_number_is(&details->outward, 0) || !fv_number_is(&details->offset, 0) ||
                    !fv_number_is(&details->jitter, 0);
}

static void compile_aim(fv_compiling *compiling, fv_scope scope, const fv_emitter_def *emitter,
                        fv_shape_op *op, fv_shape_details *details) {
    const fv_start_def *start = &emitter->start;
    fv_vec3 direction = start->direction;
    direction.z = emitter->planar ? 0 : direction.z;
    op->has_direction = start->has_direction;
    op->direction = fv_normalize(direction);
    op->spread = fv_compile_number(compiling, scope, &fv_start_record, start, &start->spread);
    op->has_spread = !fv_number_is(&op->spread, 0);
    op->flatness = emitter->planar ? 0 : (float)start->flatness;
    details->random_direction =
        fv_compile_number(compiling, scope, &fv_start_record, start, &start->random_direction);
    op->has_random_direction = !fv_number_is(&details->random_direction, 0);
}

// Whether a pass ends where it began.
static bool is_closed(const fv_shape_op *op, bool is_planar) {
    bool is_fan = is_planar && (op->type == FV_SHAPE_HEMISPHERE || op->type == FV_SHAPE_CONE);
    return op->type != FV_SHAPE_LINE && !is_fan && fv_number_is(&op->arc, 360);
}

void fv_compile_shape(fv_compiling *compiling, fv_scope scope, const char *path,
                      fv_compiled_emitter *emitter) {
    const fv_shape_def *def = &emitter->def->shape;
    fv_scope own = fv_scope_member(scope, "shape");
    fv_shape_details *details = fv_compile_allocate(compiling, 1, sizeof *details);
    if (!details) {
        return;
    }
    bool is_list = def->type == FV_SHAPE_POINTS;
    fv_shape_op *op = &emitter->shape;
    *op = (fv_shape_op){
        .type = is_list && def->point_count == 0 ? FV_SHAPE_POINT : def->type,
        .sweep = def->sweep,
        .steps = is_list ? def->point_count : def->steps,
        .surface = def->surface,
        .edges = def->edges,
        .vertices = def->vertices,
        .has_colors = def->color_count > 0,
        .purpose = fv_hash_finish(own),
        .size = {(float)def->size.x, (float)def->size.y, (float)def->size.z},
        .details = details,
    };
    compile_numbers(compiling, own, def, op, details);
    compile_placement(def, op, details);
    compile_aim(compiling, fv_scope_member(scope, "start"), emitter->def, op, details);
    op->is_closed = is_closed(op, emitter->is_planar);
    details->top = (float)(1 - def->taper);
    details->points = is_list ? compile_points(compiling, def) : NULL;
    details->builtin_mesh = def->mesh ? fv_builtin_mesh_named(def->mesh) : FV_MESH_CUBE;
    details->mesh = fv_compile_path(compiling, path, def->mesh);
    details->mesh_hash = details->mesh ? fv_hash_string(FV_HASH_START, details->mesh) : 0;
    emitter->stored |= op->has_colors ? FV_STORED_RGBA : 0;
}
