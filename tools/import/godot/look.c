// Size, facing, rotation and order.
#include "conversion.h"

enum {
    ALIGN_OFF,
    ALIGN_TO_CAMERA,
    ALIGN_TO_VELOCITY,
    ALIGN_TO_BOTH
};

static fv_number read_factor(gd_conversion *job, const gd_object *curve, char axis) {
    fv_number factor = {.min = gd_read_curve(curve, axis, 1)};
    if (gd_is(curve, "Curve") && !factor.min.keys) {
        builder_note(
            job->builder,
            "scale: its curve has no points, which hides the particles in Godot; taken as 1");
    }
    return gd_not_negative(job->builder, factor);
}

static void convert_size_curves(gd_conversion *job, const char *name) {
    fv_emitter_def *emitter = &job->emitter;
    const gd_object *curve = gd_parameter_curve(job, name);
    fv_number *axes[] = {&emitter->scale.x, &emitter->scale.y, &emitter->scale.z};
    bool is_split = gd_bool(job->process, "split_scale", false);
    int axis_count = emitter->render.type == FV_RENDER_MESH ? 3 : 2;
    for (int i = 0; i < axis_count && (is_split || gd_is(curve, "CurveXYZTexture")); i++) {
        const char *key = builder_format(job->builder, "scale_curve_%c", "xyz"[i]);
        const gd_object *own = is_split ? gd_resource(job->process, key, "skipped") : curve;
        *axes[i] = read_factor(job, own, "xyz"[i]);
    }
    if (!is_split && !gd_is(curve, "CurveXYZTexture")) {
        emitter->size = read_factor(job, curve, 'x');
    }
}

static void convert_size_by_speed(gd_conversion *job) {
    const gd_object *curve = gd_parameter_curve(job, "scale_over_velocity");
    gd_span speeds = gd_read_span(job, "scale_over_velocity", 0);
    double top = (speeds.high > speeds.low ? speeds.high - speeds.low : 1) * job->unit * job->pace;
    fv_number *axes[] = {&job->emitter.scale.x, &job->emitter.scale.y, &job->emitter.scale.z};
    for (int i = 0; curve && i < (job->emitter.render.type == FV_RENDER_MESH ? 3 : 2); i++) {
        if (!import_is_constant(*axes[i], 1)) {
            builder_note(job->builder, "scale_over_velocity_curve: skipped on an axis that has its "
                                       "own curve over life");
            continue;
        }
        *axes[i] = read_factor(job, curve, "xyz"[i]);
        axes[i]->min = import_retimed(job->builder, axes[i]->min, top, 0);
        axes[i]->over = axes[i]->min.key_count > 0 ? "speed" : NULL;
    }
}

static void convert_size(gd_conversion *job) {
    fv_emitter_def *emitter = &job->emitter;
    const char *name = job->is_cpu ? "scale_amount" : "scale";
    gd_span scale = gd_read_span(job, name, 1);
    fv_vec3 size = job->surface.size;
    if (scale.low == 0 && scale.high == 0) {
        builder_note(job->builder, "%s: taken as 1, since at 0 there is nothing to see", name);
        scale = (gd_span){1, 1};
    }
    if (job->surface.ignores_scale) {
        if (gd_parameter_curve(job, name) || scale.low != 1 || scale.high != 1) {
            builder_note(job->builder,
                         "%s: left out, as Godot's billboard ignores it without "
                         "billboard_keep_scale",
                         name);
        }
        scale = (gd_span){1, 1};
    } else {
        const fv_matrix *axes = &job->simulation;
        size = (fv_vec3){size.x * fv_length(axes->x), size.y * fv_length(axes->y),
                         size.z * fv_length(axes->z)};
        convert_size_curves(job, name);
        convert_size_by_speed(job);
    }
    double width = fmax(fabs(size.x), 1e-5);
    double low = scale.low * scale.high < 0 ? 0 : fmin(fabs(scale.low), fabs(scale.high));
    emitter->start.size =
        import_range(low * width, fmax(fabs(scale.low), fabs(scale.high)) * width);
    emitter->start.scale.y = import_constant(fabs(size.y) / width);
    if (emitter->render.type == FV_RENDER_MESH) {
        emitter->start.scale.z = import_constant(fabs(size.z) / width);
    }
}

// `sign` is 1 if Godot's angle is anticlockwise here. It turns about y, or else about z.
static void convert_angle(gd_conversion *job, double sign, bool is_about_y) {
    import_builder *builder = job->builder;
    fv_start_def *start = &job->emitter.start;
    fv_number *rotation = is_about_y ? &start->rotation_y : &start->rotation;
    fv_number angle = gd_parameter(job, "angle", sign);
    fv_number spin = gd_parameter(job, "angular_velocity", sign * job->pace);
    fv_number none = fv_number_constant(0);
    fv_number turn = import_scaled(builder, spin, job->mean_life, 0);
    fv_number curved = gd_add_up(builder, import_is_steady(angle) ? none : angle,
                                 import_is_steady(spin) ? none : turn);
    if (is_about_y && !import_is_steady(curved)) {
        builder_note(builder, "angle: its curves are taken as an even spin to the same end");
        spin = import_range(import_curve_at(spin.min, 1), import_curve_at(import_upper(spin), 1));
    } else {
        job->emitter.rotation = curved;
    }
    *rotation =
        import_scaled(builder, import_is_steady(angle) ? angle : none, 1, rotation->min.constant);
    *(is_about_y ? &start->spin_y : &start->spin) = import_is_steady(spin) ? spin : none;
}

// Reads the angles, so that they count as known, where Godot does not show them either.
static void ignore_angle(gd_conversion *job) {
    gd_parameter(job, "angle", 1);
    gd_parameter(job, "angular_velocity", 1);
}

static void convert_flat_facing(gd_conversion *job, bool is_aligned) {
    fv_emitter_def *emitter = &job->emitter;
    const fv_matrix *axes = &job->simulation;
    if (is_aligned) {
        // With y down, it is the bottom of the picture that leads.
        emitter->render.align = true;
        emitter->start.rotation = fv_number_constant(180);
    } else if (emitter->planar) {
        emitter->start.rotation = import_constant(atan2(axes->y.x, -axes->y.y) * IMPORT_DEGREES);
        convert_angle(job, fv_cross(axes->x, axes->y).z < 0 ? 1 : -1, false);
    }
}

static void convert_free_facing(gd_conversion *job, bool is_aligned) {
    fv_emitter_def *emitter = &job->emitter;
    const fv_matrix *axes = emitter->planar ? &job->simulation : &job->place;
    fv_matrix turn = is_aligned ? job->surface.turn : placement_multiply(axes, &job->surface.turn);
    fv_vec3 angles = placement_split(&turn).rotation;
    emitter->render.align = is_aligned;
    emitter->start.rotation_x = fv_number_constant(angles.x);
    emitter->start.rotation_y = fv_number_constant(angles.y);
    emitter->start.rotation = fv_number_constant(angles.z);
    if (emitter->planar && !is_aligned) {
        convert_angle(job, -1, false);
    } else if (!emitter->planar && gd_flag(job, "rotate_y")) {
        convert_angle(job, 1, true);
    }
}

static void convert_facing(gd_conversion *job) {
    fv_render_def *render = &job->emitter.render;
    int alignment = gd_integer(job->object, "transform_align", ALIGN_OFF);
    bool is_aligned = gd_flag(job, "align_y") || alignment == ALIGN_TO_VELOCITY;
    gd_billboard billboard = job->surface.billboard;
    ignore_angle(job);
    if (job->is_2d) {
        convert_flat_facing(job, is_aligned);
    } else if (render->type == FV_RENDER_MESH) {
        convert_free_facing(job, is_aligned || alignment == ALIGN_TO_BOTH);
    } else if (billboard == GD_BILLBOARD_UPRIGHT) {
        render->type = FV_RENDER_VERTICAL;
    } else if (billboard == GD_BILLBOARD_PARTICLES) {
        convert_angle(job, -1, false);
    } else if (billboard != GD_BILLBOARD_PLAIN && alignment == ALIGN_TO_BOTH) {
        render->type = FV_RENDER_STRETCHED;
        render->stretch = 0;
    } else if (billboard == GD_BILLBOARD_NONE && (alignment == ALIGN_OFF || is_aligned)) {
        render->type = FV_RENDER_FREE;
        convert_free_facing(job, is_aligned);
    }
}

static void convert_order(gd_conversion *job) {
    bool has_reverse = !job->is_cpu && !job->is_godot_3;
    // Some versions of Godot saved whatever was in memory here.
    uint64_t order = gd_mask(job->object, "draw_order", 0);
    if (has_reverse && order == 2) {
        job->emitter.render.sort = FV_SORT_NEWEST_FIRST;
    } else if ((order == 2 || order == 3) && !job->is_2d) {
        job->emitter.render.sort = FV_SORT_DEPTH;
    }
}

// A range for each axis, which `use_NAME` turns on. Sizes multiply `axes`, and angles add to them.
static bool read_axes(gd_conversion *job, const char *name, double scale, fv_number *axes[3]) {
    import_builder *builder = job->builder;
    bool is_size = gd_starts_with(name, "scale");
    fv_vec3 usual = {is_size, is_size, is_size};
    fv_vec3 min = gd_vector(job->process, builder_format(builder, "%s_min", name), usual);
    fv_vec3 max = gd_vector(job->process, builder_format(builder, "%s_max", name), usual);
    gd_span spans[] = {{min.x, max.x}, {min.y, max.y}, {min.z, max.z}};
    bool is_used = gd_bool(job->process, builder_format(builder, "use_%s", name), false);
    for (int i = 0; is_used && i < 3; i++) {
        double own = axes[i]->min.constant;
        *axes[i] = is_size ? import_range(fabs(spans[i].low) * own, fabs(spans[i].high) * own)
                           : import_range(spans[i].low * scale + own, spans[i].high * scale + own);
    }
    return is_used;
}

static void convert_axes(gd_conversion *job) {
    fv_start_def *start = &job->emitter.start;
    fv_render_type type = job->emitter.render.type;
    if (read_axes(job, "scale_3d", 1,
                  (fv_number *[]){&start->scale.x, &start->scale.y, &start->scale.z})) {
        builder_note(job->builder, "scale_3d: each axis picks apart, where Godot picks once");
    }
    if (type == FV_RENDER_MESH || type == FV_RENDER_FREE) {
        read_axes(job, "rotation_3d", 1,
                  (fv_number *[]){&start->rotation_x, &start->rotation_y, &start->rotation});
        read_axes(job, "rotation_velocity_3d", job->pace,
                  (fv_number *[]){&start->spin_x, &start->spin_y, &start->spin});
    }
}

void gd_convert_look(gd_conversion *job) {
    convert_size(job);
    convert_facing(job);
    convert_axes(job);
    convert_order(job);
}
