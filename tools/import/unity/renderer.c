#include "system.h"

#define USUAL_MOST_SIZE 0.5
#define FLAT_BILLBOARD_SIZE 0.70711 // Unity gives these a diagonal, not a side, of the size.

enum {
    MODE_BILLBOARD,
    MODE_STRETCHED,
    MODE_HORIZONTAL,
    MODE_VERTICAL,
    MODE_MESH,
    MODE_NONE
};

enum {
    ALIGN_VIEW,
    ALIGN_WORLD,
    ALIGN_LOCAL,
    ALIGN_FACING,
    ALIGN_VELOCITY
};

enum {
    SORT_NONE,
    SORT_DISTANCE,
    SORT_OLDEST_IN_FRONT,
    SORT_YOUNGEST_IN_FRONT,
    SORT_DEPTH
};

typedef struct rendering {
    unity_system *system;
    const unity_node *settings;
    fv_render_def *render;
    fv_vec3 pivot; ///< Ours, in sizes.
    fv_vec3 scale; ///< Multiplies the start size.
    unity_treatment treatment;
} rendering;

static bool tumbles(const unity_system *system) {
    const unity_node *initial = unity_get(system->settings, "InitialModule");
    const unity_node *spin = unity_module(system, "RotationModule");
    double start = unity_peak(unity_read(system, initial, "startRotationX", 0, 1)) +
                   unity_peak(unity_read(system, initial, "startRotationY", 0, 1));
    double later = unity_peak(unity_read(system, spin, "x", 0, 1)) +
                   unity_peak(unity_read(system, spin, "y", 0, 1));
    return (unity_flag(initial, "rotation3D") && start > 0) ||
           (unity_flag(spin, "separateAxes") && later > 0);
}

static int find_alignment(const rendering *job) {
    if (unity_flag(unity_module(job->system, "ShapeModule"), "alignToDirection")) {
        builder_note(job->system->builder,
                     "Shape, Align to Direction: particles go on following their velocity");
        return ALIGN_VELOCITY;
    }
    return unity_int(job->settings, "m_RenderAlignment", ALIGN_VIEW);
}

static void orient(rendering *job, int alignment) {
    fv_render_def *render = job->render;
    if (alignment == ALIGN_LOCAL) {
        render->tilt = placement_split(&job->system->turn).rotation;
    } else if (alignment == ALIGN_VELOCITY) {
        render->align = true;
        render->tilt = (fv_vec3){90, 0, 0}; // Takes Unity's +z to the +y that follows.
    } else if (alignment != ALIGN_WORLD) {
        builder_note(job->system->builder,
                     "Render Alignment: it is fixed as a camera that looks along "
                     "-z sees it, since only plain billboards turn with the camera");
    }
}

static void convert_billboard(rendering *job, int alignment) {
    if ((alignment != ALIGN_VIEW && alignment != ALIGN_FACING) || tumbles(job->system)) {
        job->render->type = FV_RENDER_FREE;
        orient(job, alignment);
    }
}

// Unity's trails behind its particle, with the picture's left at the front.
static void convert_stretched(rendering *job) {
    double by_size = unity_number(job->settings, "m_LengthScale", 2);
    double by_speed = unity_number(job->settings, "m_VelocityScale", 0);
    const unity_node *initial = unity_get(job->system->settings, "InitialModule");
    double usual_length =
        by_size * unity_mean(unity_read(job->system, initial, "startSize", 1, 1)) +
        by_speed * fabs(unity_mean(unity_read(job->system, initial, "startSpeed", 5, 1)));
    double way = usual_length < 0 ? -1 : 1;
    if (by_size * by_speed < 0) {
        builder_note(job->system->builder,
                     "Speed Scale and Length Scale: they have opposite signs, "
                     "and the lesser is skipped");
    }
    job->render->type = FV_RENDER_STRETCHED;
    job->render->stretch =
        import_tidy(fmin(fmax(way * by_speed, 0) / job->system->pace, FV_MAX_SECONDS));
    job->scale.y *= fmax(way * by_size, 0);
    bool is_centred = unity_flag(job->settings, "m_FreeformStretching");
    double size = fabs(unity_mean(unity_read(job->system, initial, "startSize", 1, 1)));
    job->pivot.y =
        (is_centred ? 0 : way / 2) + job->pivot.y * size / fmax(fabs(usual_length), 1e-3);
    job->treatment.quarter_turns = (int)way;
    if (unity_number(job->settings, "m_CameraVelocityScale", 0) != 0) {
        builder_note(job->system->builder,
                     "Camera Scale: skipped; the camera's speed stretches nothing");
    }
}

static void convert_mesh(rendering *job, int alignment) {
    unity_system *system = job->system;
    const unity_node *reference = unity_get(job->settings, "m_Mesh");
    // Until 2017.1, meshes followed the system whatever the alignment said.
    if (!unity_get(job->settings, "m_MaskInteraction") && alignment == ALIGN_VIEW) {
        alignment = ALIGN_LOCAL;
    }
    if (unity_file_id(unity_get(job->settings, "m_Mesh1")) != 0) {
        builder_note(system->builder, "Meshes: all but the first are skipped; an emitter has one");
    }
    if (unity_is_built_in(reference) && unity_file_id(reference) == UNITY_QUAD) {
        convert_billboard(job, alignment);
        return;
    }
    unity_mesh mesh = unity_add_mesh(system->world, system->renderer, reference);
    if (!mesh.name) {
        // Its texture was made for that mesh.
        system->lost_mesh = mesh.problem;
        system->material.texture = NULL;
        system->material.built_in = UNITY_STAND_IN;
        system->material.is_opaque = system->material.is_lit = false;
        return;
    }
    job->render->type = FV_RENDER_MESH;
    job->render->mesh = mesh.name;
    job->scale = (fv_vec3){job->scale.x * mesh.scale.x, job->scale.y * mesh.scale.y,
                           job->scale.z * mesh.scale.z};
    job->pivot = (fv_vec3){job->pivot.x * mesh.extent.x, job->pivot.y * mesh.extent.y,
                           job->pivot.z * mesh.extent.z};
    orient(job, alignment);
}

static void convert_mode(rendering *job, int mode) {
    if (mode == MODE_STRETCHED) {
        convert_stretched(job);
    } else if (mode == MODE_MESH) {
        convert_mesh(job, find_alignment(job));
    } else if (mode == MODE_HORIZONTAL || mode == MODE_VERTICAL) {
        job->render->type = mode == MODE_HORIZONTAL ? FV_RENDER_HORIZONTAL : FV_RENDER_VERTICAL;
        job->scale = fv_scale(job->scale, FLAT_BILLBOARD_SIZE);
    } else {
        convert_billboard(job, find_alignment(job));
    }
}

// They were in the Texture Sheet Animation until 2018.3.
static void convert_flips(rendering *job) {
    const unity_node *sheet = unity_module(job->system, "UVModule");
    double across =
        fmax(unity_number(job->settings, "m_Flip.x", 0), unity_number(sheet, "flipU", 0));
    double down = fmax(unity_number(job->settings, "m_Flip.y", 0), unity_number(sheet, "flipV", 0));
    bool is_turned = job->treatment.quarter_turns != 0;
    job->render->mirror_x = import_tidy(import_clamp(is_turned ? down : across, 0, 1));
    job->render->mirror_y = import_tidy(import_clamp(is_turned ? across : down, 0, 1));
    if (job->render->type == FV_RENDER_MESH &&
        fv_length(unity_vector(job->settings, "m_Flip", 0)) > 0) {
        builder_note(job->system->builder, "Flip: it mirrors the texture, and not the mesh");
    }
}

static void convert_order(rendering *job) {
    int mode = unity_int(job->settings, "m_SortMode", SORT_NONE);
    // Added light is the same in any order.
    if (job->render->blend == FV_BLEND_ADDITIVE || mode == SORT_NONE) {
        return;
    }
    job->render->sort = mode == SORT_DISTANCE || mode == SORT_DEPTH ? FV_SORT_DEPTH
                        : mode == SORT_OLDEST_IN_FRONT              ? FV_SORT_NEWEST_FIRST
                                                                    : FV_SORT_OLDEST_FIRST;
    if (mode > SORT_DEPTH) {
        builder_note(job->system->builder,
                     "Sort Mode: the reversed ones are taken as oldest first");
    }
}

static void convert_screen_size(rendering *job) {
    double most = import_tidy(unity_number(job->settings, "m_MaxParticleSize", USUAL_MOST_SIZE));
    fv_screen_size_def *size = &job->render->screen_size;
    size->min =
        import_tidy(import_clamp(unity_number(job->settings, "m_MinParticleSize", 0), 0, 1));
    size->has_max = most < USUAL_MOST_SIZE && most > 0;
    size->max = size->has_max ? fmax(most, size->min) : 0;
}

static void convert_start_size(unity_system *system, fv_vec3 scale) {
    const unity_node *initial = unity_get(system->settings, "InitialModule");
    fv_start_def *start = &system->emitter.start;
    bool has_axes = unity_flag(initial, "size3D");
    system->size_factor = fmax(scale.x, 1e-6);
    const char *keys[] = {"startSize", "startSize", "startSizeY", "startSizeZ"};
    fv_number *sizes[] = {&start->size, &start->scale.x, &start->scale.y, &start->scale.z};
    double factors[] = {system->size_factor, 1, scale.y / system->size_factor,
                        scale.z / system->size_factor};
    for (int i = 0; i < (system->emitter.render.type == FV_RENDER_MESH ? 4 : 3); i++) {
        fv_number size =
            unity_read(system, (i > 0) == has_axes ? initial : NULL, keys[i], 1, factors[i]);
        *sizes[i] = unity_absolute(system->builder, size);
    }
}

void unity_convert_renderer(unity_system *system) {
    const unity_node *settings = system->renderer ? system->renderer->settings : NULL;
    fv_vec3 pivot = unity_flip(unity_vector(settings, "m_Pivot", 0));
    rendering job = {.system = system,
                     .settings = settings,
                     .render = &system->emitter.render,
                     .pivot = fv_scale(pivot, -1),
                     .scale = system->scale};
    int mode = unity_int(settings, "m_RenderMode", MODE_BILLBOARD);
    if (mode == MODE_NONE || !system->is_drawn) {
        system->material = (unity_material){.tint = UNITY_WHITE};
        job.render->type = FV_RENDER_NONE;
        convert_start_size(system, job.scale);
        return;
    }
    system->material =
        unity_read_material(system->world, system->renderer, unity_first(settings, "m_Materials"));
    convert_mode(&job, mode);
    convert_flips(&job);
    convert_start_size(system, job.scale);
    job.render->pivot = import_vector(job.pivot);
    if (mode != MODE_MESH) {
        convert_screen_size(&job);
    }
    unity_convert_sheet(system);
    unity_apply_material(system, &system->material, &job.treatment, &system->emitter);
    convert_order(&job);
    if (unity_flag(settings, "m_MaskInteraction")) {
        builder_note(system->builder, "Masking: skipped; there are no sprite masks here");
    }
}
