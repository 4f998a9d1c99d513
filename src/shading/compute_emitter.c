// An emitter as GLSL: what the files in compute/ take it to be.
#include "base/hash.h"
#include "shading/compute_text.h"

#include <stdio.h>

_Static_assert(FV_START_WRITTEN <= 32, "a word has a bit for each value that the GPU can store");

typedef struct named_switch {
    const char *name;
    bool is_on;
} named_switch;

typedef struct named_number {
    const char *name;
    const fv_number_op *op;
} named_number;

static void print_switches(fv_compute_text *out, const named_switch *switches, int count) {
    for (int i = 0; i < count; i++) {
        fv_text_switch(out, switches[i].name, switches[i].is_on);
    }
}

static void print_numbers(fv_compute_text *out, const named_number *numbers, int count) {
    for (int i = 0; i < count; i++) {
        fv_text_number(out, numbers[i].name, numbers[i].op);
    }
}

// A kernel that steps needs it only to pass it on to children.
static bool needs_look(const fv_compiled_emitter *emitter, fv_kernel kernel) {
    return kernel == FV_KERNEL_DRAW || emitter->reports_look;
}

unsigned fv_force_types_of(const fv_compiled_emitter *emitter) {
    unsigned types = emitter->feels_field_forces ? (1U << FV_FORCE_TYPE_COUNT) - 1 : 0;
    for (int i = 0; i < emitter->force_count; i++) {
        types |= emitter->forces[i].is_steady ? 0 : 1U << emitter->forces[i].type;
    }
    return types;
}

static unsigned solid_types_of(const fv_collision_op *collision) {
    unsigned types = collision->def->fields ? (2U << FV_COLLIDER_BOX) - 1 : 0;
    for (int i = 0; i < collision->collider_count; i++) {
        types |= 1U << collision->colliders[i].type;
    }
    return types;
}

// Those are the only surfaces that never move.
static bool hits_more_than_own_planes(const fv_collision_op *collision) {
    return (solid_types_of(collision) & ~(1U << FV_COLLIDER_PLANE)) != 0 ||
           collision->def->receivers || collision->def->depth;
}

static void print_shape_switches(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_shape_op *shape = &emitter->shape;
    const fv_shape_details *details = shape->details;
    const named_switch switches[] = {
        {"IS_CLOSED", shape->is_closed},
        {"IS_SURFACE", shape->surface},
        {"IS_EDGES", shape->edges},
        {"IS_HOLLOW", shape->is_hollow},
        {"IS_PLACED", shape->is_placed},
        {"IS_SCALED", shape->is_scaled},
        {"IS_FLATTENED", shape->flatness > 0},
        {"HAS_STEPS", shape->steps > 0},
        {"HAS_HEIGHT",
         shape->has_height && !(shape->type == FV_SHAPE_CIRCLE && emitter->is_planar)},
        {"HAS_POINT_COLORS", shape->has_colors && shape->type == FV_SHAPE_POINTS},
        {"HAS_SWEEP_OFFSET", shape->has_sweep_offset},
        {"HAS_OFFSET", !fv_number_is(&details->offset, 0)},
        {"HAS_JITTER", !fv_number_is(&details->jitter, 0)},
        {"HAS_DIRECTION", shape->has_direction},
        {"HAS_SPREAD", shape->has_spread},
        {"HAS_RANDOM_DIRECTION", shape->has_random_direction},
        {"TURNS_OUTWARD", !fv_number_is(&details->outward, 0)},
        {"AIMS_BY_EMITTER", emitter->aim == FV_AIM_EMITTER},
    };
    print_switches(out, switches, FV_COUNT_OF(switches));
    fv_text_print(out, "#define SHAPE %d\n#define SWEEP %d\n", shape->type, shape->sweep);
}

static void print_motion_switches(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_collision_op *collision = &emitter->collision;
    bool has_zones = emitter->feels_field_forces;
    bool holds_radius = false;
    for (int i = 0; i < emitter->force_count; i++) {
        has_zones |= emitter->forces[i].def->zone.type != FV_ZONE_EVERYWHERE;
        holds_radius |= emitter->forces[i].def->has_radius;
    }
    const named_switch switches[] = {
        {"IS_PLANAR", emitter->is_planar},
        {"IS_CHILD", emitter->is_child},
        {"IS_TINTED", (emitter->stored & FV_STORED_RGBA) != 0},
        {"KEEPS_TURN", (emitter->stored & FV_STORED_TURN) != 0},
        {"HAS_VARYING_FORCES", fv_may_vary(emitter)},
        {"HAS_ZONES", has_zones},
        {"HOLDS_RADIUS", holds_radius},
        {"FEELS_FIELDS", emitter->feels_field_forces},
        {"CARRIES", emitter->motion.carries || emitter->feels_field_forces},
        {"READS_SPEED", emitter->motion.reads_speed},
        {"RUNS_TO_DEATH", emitter->motion.runs_to_death},
        {"VARIES_SPIN", !fv_number_is(&emitter->spin, 1)},
        {"COLLIDES", collision->is_used},
        {"HITS_TERRAIN", collision->def->receivers},
        {"HITS_DEPTH", collision->def->depth},
        {"HITS_MOVERS", hits_more_than_own_planes(collision)},
        {"LOSES_LIFE", !fv_number_is(&collision->life_loss, 0)},
        {"REPORTS_BIRTH", emitter->reports[FV_ON_BIRTH] && emitter->child_count > 0},
        {"REPORTS_DEATH", emitter->reports[FV_ON_DEATH] && emitter->child_count > 0},
        {"REPORTS_COLLISION", emitter->reports[FV_ON_COLLISION] && emitter->child_count > 0},
        {"REPORTS_PATH", emitter->reports[FV_ON_PATH]},
        {"REPORTS_LOOK", emitter->reports_look},
    };
    print_switches(out, switches, FV_COUNT_OF(switches));
    fv_text_print(out, "#define FORCE_TYPES %u\n#define SOLID_TYPES %u\n#define CHILD_COUNT %d\n",
                  fv_force_types_of(emitter), solid_types_of(collision), emitter->child_count);
}

static void print_draw_switches(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    fv_text_switch(out, "PULLS", emitter->offset != 0);
    fv_text_switch(out, "IS_NEWEST_FIRST", emitter->sort == FV_SORT_NEWEST_FIRST);
    fv_text_switch(out, "TURNS_ZXY", emitter->def->render.rotation_order == FV_ROTATE_ZXY);
    fv_text_switch(out, "HAS_FPS", emitter->flipbook.has_fps);
    fv_text_print(out, "#define RENDER_TYPE %d\n#define DATA_FLOATS %d\n",
                  emitter->keeps_heading ? emitter->material.type : FV_RENDER_NONE,
                  emitter->data_floats);
}

void fv_text_emitter_switches(fv_compute_text *out, const fv_compiled_emitter *emitter,
                              fv_kernel kernel) {
    fv_text_switch(out, "KEEPS_CARRIED", emitter->motion.carries);
    fv_text_switch(out, "KEEPS_HEADING", emitter->keeps_heading);
    if (needs_look(emitter, kernel)) {
        fv_text_switch(out, "FLIPS", emitter->flip > 0);
        fv_text_switch(out, "TURNS_HUE", !fv_number_is(&emitter->hue, 0));
    }
    if (kernel == FV_KERNEL_DRAW) {
        print_draw_switches(out, emitter);
    } else {
        print_shape_switches(out, emitter);
        print_motion_switches(out, emitter);
    }
}

static void print_start_values(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    static const char *const names[] = {
        "start_lifetime",   "start_size",    "start_rotation", "start_spin",    "start_rotation_x",
        "start_rotation_y", "start_spin_x",  "start_spin_y",   "start_x",       "start_y",
        "start_z",          "start_color_0", "start_color_1",  "start_color_2",
    };
    _Static_assert(FV_COUNT_OF(names) == FV_START_NUMBER_COUNT, "each start number has a name");
    for (int value = 0; value < FV_START_NUMBER_COUNT; value++) {
        fv_text_number(out, names[value], &emitter->start[value]);
    }
    fv_text_print(out, "float start_number(int value, source from) {\n");
    for (int value = 0; value < FV_START_NUMBER_COUNT; value++) {
        if (!fv_number_is(&emitter->start[value], 0)) {
            fv_text_print(out, "    if (value == %d) return %s(from);\n", value, names[value]);
        }
    }
    fv_text_print(out, "    return 0.0;\n}\n");
    fv_text_color(out, "start_color", &emitter->start_color, NULL);
}

static void print_look(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const named_number numbers[] = {
        {"size", &emitter->size},         {"scale_x", &emitter->axes[0]},
        {"scale_y", &emitter->axes[1]},   {"scale_z", &emitter->axes[2]},
        {"rotation", &emitter->rotation}, {"hue", &emitter->hue},
        {"alpha", &emitter->alpha},       {"emission", &emitter->emission},
    };
    print_numbers(out, numbers, FV_COUNT_OF(numbers));
    fv_text_color(out, "color", &emitter->color, emitter->color_numbers);
    fv_text_float(out, "FLIP", emitter->flip);
    fv_text_bits(out, "FLIP_PURPOSE", ~emitter->start[FV_START_ROTATION].purpose);
}

static void print_flipbook(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_flipbook_op *op = &emitter->flipbook;
    fv_text_number(out, "flipbook_progress", &op->progress);
    fv_text_number(out, "flipbook_start", &op->start);
    fv_text_number(out, "flipbook_row", &op->row);
    fv_text_bits(out, "MIRROR_PURPOSE", op->mirror_purpose);
    fv_text_float(out, "MIRROR_X", op->mirrors[0]);
    fv_text_float(out, "MIRROR_Y", op->mirrors[1]);
    fv_text_float(out, "FRAMES", op->frames);
    fv_text_float(out, "FRAME_RATE", op->has_fps ? op->fps : op->length);
    fv_text_float(out, "LAST_FRAME", fv_last_frame(op));
    fv_text_float(out, "LAST_ROW", emitter->material.rows - 1);
    fv_text_float(out, "COLUMNS", emitter->material.columns);
    fv_text_float(out, "BLEND_SCALE", emitter->material.blends_frames ? 65535 : 0);
}

static void print_channels(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_material *material = &emitter->material;
    fv_text_print(out, "#if ((STREAMS >> FV_STREAM_DATA) & 1) != 0\n");
    for (int i = 0; i < material->channel_count; i++) {
        const fv_channel_op *op = &emitter->channels[i];
        char name[32];
        snprintf(name, sizeof name, "channel_%d", i);
        if (material->channels[i].components == 1) {
            fv_text_number(out, name, &op->number);
        } else {
            fv_text_color(out, name, &op->color, op->color_numbers);
        }
    }
    fv_text_print(out, "void write_channel(int channel, int offset, int components, vec4 value);\n"
                       "void write_channels(source from) {\n");
    for (int i = 0; i < material->channel_count; i++) {
        fv_text_print(out, "    write_channel(%d, %d, %d, vec4(channel_%d(from)));\n", i,
                      material->channels[i].data_offset, material->channels[i].components, i);
    }
    fv_text_print(out, "}\n#endif\n");
}

static void print_shape(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_shape_op *shape = &emitter->shape;
    const fv_shape_details *details = shape->details;
    const named_number numbers[] = {
        {"extent", &shape->extent},
        {"width", &shape->width},
        {"arc", &shape->arc},
        {"height", &details->height},
        {"thickness", &details->thickness},
        {"sweep_offset", &details->sweep_offset},
        {"outward", &details->outward},
        {"offset", &details->offset},
        {"jitter", &details->jitter},
        {"spread", &shape->spread},
        {"random_direction", &details->random_direction},
        {"speed", &emitter->speed},
        {"inherit_velocity", &emitter->inherit_velocity},
    };
    print_numbers(out, numbers, FV_COUNT_OF(numbers));
    fv_text_bits(out, "SHAPE_PURPOSE", shape->purpose);
    // A number's own purpose picks within its range, so what it scales needs another.
    fv_text_bits(out, "JITTER_PURPOSE", ~details->jitter.purpose);
    fv_text_bits(out, "SPREAD_PURPOSE", ~shape->spread.purpose);
    fv_text_bits(out, "RANDOM_DIRECTION_PURPOSE", ~details->random_direction.purpose);
    fv_text_float(out, "STEPS", shape->steps);
    fv_text_float(out, "SWEEP_SPEED", emitter->def->shape.sweep_speed);
    fv_text_float(out, "TOP", details->top);
    fv_text_float(out, "FLATNESS", shape->flatness);
    fv_text_vector(out, "BOX_SIZE", (fv_vec3){shape->size[0], shape->size[1], shape->size[2]});
    fv_text_vector(out, "DIRECTION", shape->direction);
    fv_text_vector(out, "ORIGIN", details->placement.position);
    fv_text_axes(out, "PLACEMENT", &details->placement);
    fv_text_axes(out, "HEADING_AXES", &details->heading_axes);
}

// One case of a function that takes the index of a force or of a sub emitter.
static void print_case(fv_compute_text *out, int index, const fv_number_op *op) {
    fv_text_print(out, "    if (index == %d) return ", index);
    fv_text_expression(out, op);
    fv_text_print(out, ";\n");
}

static void open_cases(fv_compute_text *out, const char *name) {
    fv_text_print(out, "float %s(int index, source from) {\n", name);
}

static void close_cases(fv_compute_text *out) {
    fv_text_print(out, "    return 0.0;\n}\n");
}

static void print_forces(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_force_op *forces = emitter->forces;
    open_cases(out, "own_amount");
    for (int i = 0; i < emitter->force_count; i++) {
        if (!forces[i].is_steady) {
            print_case(out, i, &forces[i].amount);
        }
    }
    close_cases(out);
    open_cases(out, "own_radius");
    for (int i = 0; i < emitter->force_count; i++) {
        if (forces[i].def->has_radius) {
            print_case(out, i, &forces[i].radius);
        }
    }
    close_cases(out);
    unsigned purposes = fv_add_words(out->constants, (size_t)emitter->force_count);
    for (int i = 0; i < emitter->force_count; i++) {
        fv_set_word(out->constants, purposes + (unsigned)i, ~forces[i].radius.purpose);
    }
    fv_text_print(out, "#define radius_purpose(index) constant_bits(%u + index)\n", purposes);
    fv_text_number(out, "field_response", &emitter->field_response);
    fv_text_number(out, "spin", &emitter->spin);
}

static void print_collision(fv_compute_text *out, const fv_collision_op *op) {
    fv_text_number(out, "bounce", &op->bounce);
    fv_text_number(out, "friction", &op->friction);
    fv_text_number(out, "life_loss", &op->life_loss);
    fv_text_float(out, "RADIUS", op->def->radius);
    fv_text_float(out, "HALF_SIZE_RADIUS", op->def->size_radius / 2);
    fv_text_float(out, "GRACE", op->def->grace);
    fv_text_float(out, "MIN_SPEED", op->def->min_speed);
    fv_text_float(out, "THICKNESS", op->def->thickness);
}

static void add_child_settings(fv_words *constants, const fv_child_op *op) {
    const fv_sub_emitter_def *def = op->def;
    bool is_on_path = def->on == FV_ON_PATH;
    uint32_t at = fv_add_words(constants, FV_SUB_SIZE);
    fv_set_word(constants, at + FV_SUB_TRIGGER, def->on);
    fv_set_word(constants, at + FV_SUB_PURPOSE, op->purpose);
    fv_set_number(constants, at + FV_SUB_PROBABILITY, def->probability);
    fv_set_word(constants, at + FV_SUB_AIM, def->aim);
    fv_set_word(constants, at + FV_SUB_INHERITED,
                (uint32_t)def->inherit_color << FV_START_RGBA |
                    (uint32_t)def->inherit_size << FV_START_SIZE |
                    (uint32_t)def->inherit_rotation << FV_START_ROTATION);
    fv_set_number(constants, at + FV_SUB_RATE, is_on_path ? def->rate : 0);
    fv_set_number(constants, at + FV_SUB_DENSITY, is_on_path ? def->per_distance : 0);
}

static void print_children(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    fv_text_print(out, "#define CHILDREN %u\n", (unsigned)out->constants->count);
    for (int slot = 0; slot < emitter->child_count; slot++) {
        add_child_settings(out->constants, &emitter->children[slot]);
    }
    open_cases(out, "child_count");
    for (int slot = 0; slot < emitter->child_count; slot++) {
        print_case(out, slot, &emitter->children[slot].count);
    }
    close_cases(out);
    open_cases(out, "child_inherit_velocity");
    for (int slot = 0; slot < emitter->child_count; slot++) {
        print_case(out, slot, &emitter->children[slot].inherit_velocity);
    }
    close_cases(out);
}

static void print_step_values(fv_compute_text *out, const fv_compiled_emitter *emitter) {
    const fv_shape_op *shape = &emitter->shape;
    print_shape(out, emitter);
    if (fv_may_vary(emitter)) {
        print_forces(out, emitter);
    }
    if (emitter->collision.is_used) {
        print_collision(out, &emitter->collision);
    }
    if (emitter->child_count > 0) {
        print_children(out, emitter);
    }
    // They come last, so that their number does not change the text.
    if (shape->type == FV_SHAPE_POINTS) {
        fv_text_print(out, "#define POINTS %u\n",
                      (unsigned)fv_copy_words(out->constants, shape->details->points,
                                              (size_t)shape->steps * FV_POINT_ROWS));
    }
}

void fv_text_emitter_values(fv_compute_text *out, const fv_compiled_emitter *emitter,
                            fv_kernel kernel) {
    print_start_values(out, emitter);
    if (needs_look(emitter, kernel)) {
        print_look(out, emitter);
    }
    if (kernel != FV_KERNEL_DRAW) {
        print_step_values(out, emitter);
        return;
    }
    fv_text_bits(out, "PURPOSE", emitter->purpose);
    fv_text_vector(out, "TILT", (fv_vec3){emitter->tilt.x, emitter->tilt.y, emitter->tilt.z});
    fv_text_float(out, "TILT_W", emitter->tilt.w);
    print_flipbook(out, emitter);
    print_channels(out, emitter);
}

fv_compute_program fv_describe_emitter(const fv_compiled_emitter *emitter, fv_kernel kernel,
                                       fv_words *constants) {
    fv_words counter = {0};
    fv_compute_text out = {.hash = FV_HASH_START, .constants = constants ? constants : &counter};
    fv_text_emitter_switches(&out, emitter, kernel);
    fv_text_emitter_values(&out, emitter, kernel);
    return (fv_compute_program){.key = out.hash, .kernel = kernel, .emitter = emitter};
}
