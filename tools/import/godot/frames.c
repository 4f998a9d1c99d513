// Flipbooks.
#include "conversion.h"

static double furthest(fv_number number) {
    fv_curve top = import_upper(number);
    return fmax(import_curve_at(number.min, 1), import_curve_at(top, 1));
}

// Godot's place in the sheet is offset + life fraction * speed.
void gd_convert_frames(gd_conversion *job) {
    import_builder *builder = job->builder;
    fv_flipbook_def *book = &job->emitter.render.flipbook;
    fv_number speed = gd_parameter(job, "anim_speed", 1);
    fv_number offset = gd_parameter(job, "anim_offset", 1);
    int frames = book->columns * book->rows;
    if (frames == 1) {
        return;
    }
    const gd_object *offset_curve = gd_parameter_curve(job, "anim_offset");
    if (offset_curve && !job->is_cpu && !job->is_godot_3) {
        gd_span span = gd_read_span(job, "anim_offset", 0);
        fv_curve curve = gd_read_curve(offset_curve, 'x', 0);
        offset = import_between(import_curve(builder, curve, 1, span.low),
                                import_curve(builder, curve, 1, span.high));
    }
    if (job->surface.loops_frames && import_is_steady(offset) && furthest(speed) > 0) {
        book->start = gd_not_negative(builder, import_scaled(builder, offset, frames, 0));
        book->cycles = fmin(furthest(speed), 10000);
        book->has_cycles = book->cycles != 1;
        speed = import_scaled(builder, speed, 1 / furthest(speed), 0);
        offset = fv_number_constant(0);
    }
    book->has_progress = !import_is_constant(offset, 0) || !import_is_constant(speed, 1);
    book->progress = import_clamped(builder, gd_add_up(builder, offset, speed), 0, 1);
}
