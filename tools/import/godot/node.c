// One particle node: what it simulates with, and the order in which the other parts convert it.
#include "conversion.h"

static void find_process(gd_conversion *job) {
    job->process = job->object;
    job->is_godot_3 = job->object->file->is_godot_3;
    if (job->is_cpu) {
        return;
    }
    const gd_object *material = gd_main_resource(job->object->file);
    material = material ? material : gd_resource(job->object, "process_material", "not simulated");
    job->process = gd_is(material, GD_PROCESS_MATERIALS) ? material : NULL;
    job->is_godot_3 = job->process ? material->file->is_godot_3 : job->is_godot_3;
    if (material && !job->process) {
        builder_note(job->builder, "process_material: its custom shader cannot be translated; "
                                   "particles stay where they are born");
    } else if (!material && !gd_get(job->object, "process_material")) {
        builder_note(job->builder, "process_material: there is none, so Godot shows nothing; "
                                   "particles stay where they are born");
    }
}

static void read_gravity_and_plane(gd_conversion *job) {
    bool is_flat_node = job->is_2d && job->is_cpu;
    fv_vec3 usual = {0, is_flat_node ? (job->is_godot_3 ? 98 : 980) : -9.8, 0};
    job->gravity = gd_vector(job->process, "gravity", job->process ? usual : (fv_vec3){0});
    job->emitter.planar =
        gd_flag(job, "disable_z") || is_flat_node || (job->is_2d && !job->process);
    // A 2D node makes a material that is still set up for 3D its own.
    if (job->is_2d && !job->emitter.planar && fv_length(fv_subtract(job->gravity, usual)) < 1e-5) {
        job->emitter.planar = true;
        job->gravity = (fv_vec3){0, 98, 0};
    }
}

static void find_place(gd_conversion *job) {
    double scale = job->is_2d ? 1.0 / IMPORT_PIXELS_PER_UNIT : 1;
    fv_matrix to_ours = {
        .x = {scale, 0, 0}, .y = {0, job->is_2d ? -scale : scale, 0}, .z = {0, 0, scale}};
    fv_matrix in_scene = gd_node_matrix(job->node);
    job->place = placement_multiply(&to_ours, &in_scene);
    job->is_local = gd_bool(job->object, "local_coords", job->object->file->is_godot_3);
    job->simulation = job->is_local ? job->place : to_ours;
    job->unit = sqrt(fv_length(job->simulation.x) * fv_length(job->simulation.y));
    job->emitter.space.type = job->is_local ? FV_SPACE_LOCAL : FV_SPACE_ROOT;
}

static void read_clock(gd_conversion *job) {
    job->pace = gd_number(job->object, "speed_scale", 1);
    if (job->pace < 1e-3) {
        builder_note(job->builder, "speed_scale: taken as 1, since at 0 nothing happens");
        job->pace = 1;
    }
    // Godot keeps its defaults in place of values that are not above 0.
    double lifetime = gd_number(job->object, "lifetime", 1);
    job->cycle = fmax((lifetime > 0 ? lifetime : 1) / job->pace, 1e-3);
    job->amount = gd_integer(job->object, "amount", 8);
    job->amount = job->amount > 0 ? job->amount : 8;
    job->run_length =
        (int)import_clamp(gd_integer(job->process, "trail_divisor", 1), 1, job->amount);
}

void gd_convert_simulation(gd_conversion *job, const gd_obstacle *obstacles) {
    find_process(job);
    read_gravity_and_plane(job);
    find_place(job);
    read_clock(job);
    gd_convert_births(job);
    gd_convert_shape(job);
    gd_convert_heading(job);
    gd_convert_motion(job);
    gd_convert_obstacles(job, obstacles);
    if (!gd_bool(job->object, "visible", true)) {
        builder_note(job->builder, "visible: taken as true, since the game decides when to play");
    }
}

// A 2D node whose material lacks `disable_z` simulates in 3D, and draws that flat.
static void flatten_if_exact(gd_conversion *job) {
    fv_emitter_def *emitter = &job->emitter;
    bool is_pushed = emitter->force_count > (fv_length(job->gravity) > 0) || job->gravity.z != 0;
    bool is_thrown =
        !import_is_constant(emitter->start.speed, 0) &&
        (!import_is_constant(emitter->start.spread, 0) || emitter->start.direction.z != 0);
    emitter->planar = emitter->shape.type == FV_SHAPE_POINT && !is_pushed && !is_thrown;
    if (!emitter->planar) {
        builder_note(
            job->builder,
            "disable_z: it is off, so particles also move in z, which Godot does not draw");
    }
}

void gd_convert_pass(gd_conversion *job, const gd_value *mesh) {
    job->emitter.name = builder_name_emitter(job->builder, job->node->name);
    job->surface = (gd_surface){.size = {1, 1, 1},
                                .turn = placement_identity(),
                                .tint = {1, 1, 1, 1},
                                .strip_edge.constant = 1};
    bool is_bare = gd_main_resource(job->object->file) != NULL;
    if (job->is_2d) {
        gd_convert_canvas_item(job);
    } else if (mesh) {
        gd_convert_spatial_material(job, gd_convert_mesh(job, mesh));
    }
    if (is_bare || (!job->is_2d && !mesh)) {
        builder_note(job->builder, "nothing says how it is drawn; taken as builtin:soft");
        job->emitter.render.texture = "builtin:soft";
        job->surface.billboard = GD_BILLBOARD_PARTICLES;
        job->surface.size = job->is_2d ? (fv_vec3){32, 32, 1} : job->surface.size;
    }
    gd_convert_look(job);
    gd_convert_frames(job);
    gd_convert_color(job);
    if (job->is_2d && !job->emitter.planar) {
        flatten_if_exact(job);
    }
}
