#include "system.h"

#define MOST_STEPS 65536
#define MOST_SWEEP_SPEED 1000

/// Unity's ParticleSystemShapeType. The shells of round shapes are from before Radius Thickness.
enum {
    SPHERE,
    SPHERE_SHELL,
    HEMISPHERE,
    HEMISPHERE_SHELL,
    CONE,
    BOX,
    MESH,
    CONE_SHELL,
    CONE_VOLUME,
    CONE_VOLUME_SHELL,
    CIRCLE,
    CIRCLE_EDGE,
    EDGE,
    MESH_RENDERER,
    SKINNED_MESH_RENDERER,
    BOX_SHELL,
    BOX_EDGE,
    DONUT,
    RECTANGLE,
    SPRITE,
    SPRITE_RENDERER,
    TYPE_COUNT,
};

static const struct {
    fv_shape_type type;
    bool is_shell;
} types[TYPE_COUNT] = {
    [SPHERE] = {FV_SHAPE_SPHERE},
    [SPHERE_SHELL] = {FV_SHAPE_SPHERE, true},
    [HEMISPHERE] = {FV_SHAPE_HEMISPHERE},
    [HEMISPHERE_SHELL] = {FV_SHAPE_HEMISPHERE, true},
    [CONE] = {FV_SHAPE_CONE},
    [CONE_SHELL] = {FV_SHAPE_CONE, true},
    [CONE_VOLUME] = {FV_SHAPE_CONE},
    [CONE_VOLUME_SHELL] = {FV_SHAPE_CONE, true},
    [CIRCLE] = {FV_SHAPE_CIRCLE},
    [CIRCLE_EDGE] = {FV_SHAPE_CIRCLE, true},
    [DONUT] = {FV_SHAPE_TORUS},
    [EDGE] = {FV_SHAPE_LINE},
    [BOX] = {FV_SHAPE_BOX},
    [BOX_SHELL] = {FV_SHAPE_BOX},
    [BOX_EDGE] = {FV_SHAPE_BOX},
    [RECTANGLE] = {FV_SHAPE_BOX},
    [SPRITE] = {FV_SHAPE_BOX},
    [SPRITE_RENDERER] = {FV_SHAPE_BOX},
    [MESH] = {FV_SHAPE_MESH},
    [MESH_RENDERER] = {FV_SHAPE_MESH},
    [SKINNED_MESH_RENDERER] = {FV_SHAPE_MESH},
};

enum {
    FROM_VERTICES,
    FROM_EDGES
};

/// Our shapes point along +y, and Unity's along its +z.
static const fv_matrix upright = {.x = {1, 0, 0}, .y = {0, 0, -1}, .z = {0, 1, 0}};

typedef struct shaping {
    unity_system *system;
    const unity_node *module;
    fv_shape_def *shape;
    int type;
    fv_matrix matrix; ///< From the shape's coordinates, with z negated, to the effect's.
} shaping;

static double share(const unity_node *node, const char *path, double fallback) {
    return import_tidy(import_clamp(unity_number(node, path, fallback), 0, 1));
}

// A plain number until 5.6.
static double multi_mode_value(const unity_node *module, const char *key, double fallback) {
    const unity_node *node = unity_get(module, key);
    return unity_number(node, "value", unity_number(node, "", fallback));
}

static void place(shaping *job, fv_matrix inner) {
    fv_matrix matrix = placement_multiply(&job->matrix, &inner);
    placement parts = placement_split(&matrix);
    job->shape->position = parts.position;
    job->shape->rotation = parts.rotation;
    job->shape->scale = parts.scale;
}

// An even scale is clearer in the shape's own lengths.
static double take_even_scale(fv_shape_def *shape) {
    fv_vec3 scale = shape->scale;
    if (scale.x <= 0 || fabs(scale.x - scale.y) + fabs(scale.x - scale.z) > 1e-3 * scale.x) {
        return 1;
    }
    shape->scale = (fv_vec3){1, 1, 1};
    return scale.x;
}

// `passes` is how many one unit of Unity's speed makes in a second.
static void convert_sweep(shaping *job, const char *key, double passes, bool is_closed) {
    static const fv_sweep_mode modes[] = {FV_SWEEP_RANDOM, FV_SWEEP_LOOP, FV_SWEEP_PING_PONG,
                                          FV_SWEEP_EVEN};
    const unity_node *node = unity_get(job->module, key);
    fv_shape_def *shape = job->shape;
    shape->sweep = modes[unity_int(node, "mode", 0) & 3];
    double spread = share(node, "spread", 0);
    if (spread > 0 && shape->type != FV_SHAPE_MESH) {
        shape->steps = (int)fmin(ceil(1 / spread - 0.01) + !is_closed, MOST_STEPS);
    }
    if (shape->sweep == FV_SWEEP_LOOP || shape->sweep == FV_SWEEP_PING_PONG) {
        fv_number speed = unity_read(job->system, node, "speed", 1, passes * job->system->pace);
        shape->sweep_speed =
            import_tidy(import_clamp(unity_mean(speed), -MOST_SWEEP_SPEED, MOST_SWEEP_SPEED));
        if (speed.is_range || !import_is_steady(speed)) {
            builder_note(job->system->builder, "Shape, Speed: it varies; its average is taken");
        }
    }
}

static void convert_round(shaping *job) {
    fv_shape_def *shape = job->shape;
    place(job, upright);
    double scale = take_even_scale(shape);
    shape->radius = import_constant(scale * fabs(multi_mode_value(job->module, "radius", 1)));
    shape->tube_radius =
        import_constant(scale * fabs(unity_number(job->module, "donutRadius", 0.2)));
    shape->angle = import_constant(fmin(fabs(unity_number(job->module, "angle", 25)), 90));
    shape->thickness =
        import_constant(types[job->type].is_shell ? 0 : share(job->module, "radiusThickness", 1));
    if (job->type == CONE_VOLUME || job->type == CONE_VOLUME_SHELL) {
        shape->height = import_constant(scale * fabs(unity_number(job->module, "length", 5)));
    }
    // Spheres have had an arc since Radius Thickness came.
    bool is_ball = shape->type == FV_SHAPE_SPHERE || shape->type == FV_SHAPE_HEMISPHERE;
    if (!is_ball || unity_get(job->module, "m_Texture")) {
        double arc = import_clamp(multi_mode_value(job->module, "arc", 360), 0, 360);
        shape->arc = import_constant(arc);
        convert_sweep(job, "arc", 360 / fmax(arc, 1), arc == 360);
    }
    if (!import_is_constant(shape->arc, 360) || shape->sweep != FV_SWEEP_RANDOM) {
        // Seen from the side that it points to, Unity's arc runs clockwise.
        shape->scale.z = -shape->scale.z;
    } else if (shape->type == FV_SHAPE_SPHERE && shape->steps == 0 && shape->scale.x == 1 &&
               shape->scale.y == 1 && shape->scale.z == 1) {
        shape->rotation = (fv_vec3){0, 0, 0};
    }
}

static void convert_edge(shaping *job) {
    place(job, placement_identity());
    double length = 2 * fabs(multi_mode_value(job->module, "radius", 1));
    job->shape->length = import_constant(length * job->shape->scale.x);
    job->shape->scale = (fv_vec3){1, job->shape->scale.y < 0 ? -1 : 1, 1};
    convert_sweep(job, "radius", 1 / fmax(length, 1e-3), false);
}

static void convert_box(shaping *job) {
    // Until 2017.1 a box had a size and no shape had a scale.
    fv_vec3 size = {unity_number(job->module, "boxX", 1), unity_number(job->module, "boxY", 1),
                    unity_number(job->module, "boxZ", 1)};
    fv_shape_def *shape = job->shape;
    place(job, upright);
    bool is_flat = job->type == RECTANGLE || job->type == SPRITE || job->type == SPRITE_RENDERER;
    shape->size = import_vector((fv_vec3){fabs(size.x * shape->scale.x),
                                          is_flat ? 0 : fabs(size.z * shape->scale.y),
                                          fabs(size.y * shape->scale.z)});
    shape->scale = (fv_vec3){1, shape->scale.y < 0 ? -1 : 1, 1};
    shape->edges = job->type == BOX_EDGE;
    if (job->type == BOX_SHELL) {
        fv_vec3 depth = unity_vector(job->module, "boxThickness", 0);
        double thickness = import_clamp((depth.x + depth.y + depth.z) / 3, 0, 1);
        shape->surface = thickness == 0;
        shape->thickness = import_constant(shape->surface ? 1 : thickness);
    }
    if (job->type == SPRITE || job->type == SPRITE_RENDERER) {
        unity_note_not_simulated(job->system, "Shape, Sprite", "taken as a square of one unit");
    }
}

static void convert_point(unity_system *system) {
    fv_vec3 heading = import_vector(placement_map_vector(&system->turn, upright.y));
    system->emitter.shape.position = import_vector(system->frame.position);
    system->emitter.start.direction = heading;
    system->emitter.start.has_direction =
        heading.y < 0.99999 &&
        unity_peak(unity_read(system, system->settings, "InitialModule.startSpeed", 5, 1)) > 0;
}

// A renderer's mesh lies where that renderer is.
static const unity_node *find_renderers_mesh(shaping *job) {
    unity_system *system = job->system;
    const unity_object *renderer =
        unity_follow(system->world, system->object, unity_get(job->module, "m_MeshRenderer"));
    const unity_object *filter =
        renderer ? unity_sibling(system->world, renderer, UNITY_MESH_FILTER) : NULL;
    if (!filter) {
        return NULL;
    }
    job->matrix =
        unity_find_pose(system->world, unity_sibling(system->world, renderer, UNITY_TRANSFORM))
            .matrix;
    job->matrix.position = fv_subtract(job->matrix.position, system->origin);
    return unity_get(filter->settings, "m_Mesh");
}

static void convert_mesh(shaping *job) {
    unity_system *system = job->system;
    fv_shape_def *shape = job->shape;
    const unity_node *reference = job->type == MESH            ? unity_get(job->module, "m_Mesh")
                                  : job->type == MESH_RENDERER ? find_renderers_mesh(job)
                                                               : NULL;
    int placement_mode = unity_int(job->module, "placementMode", FROM_VERTICES);
    shape->vertices = placement_mode == FROM_VERTICES;
    shape->edges = placement_mode == FROM_EDGES;
    shape->offset =
        import_constant(unity_number(job->module, "m_MeshNormalOffset", 0) * system->length);
    if (!reference && job->type != MESH) {
        shape->type = FV_SHAPE_RECEIVER;
        builder_note(system->builder,
                     "Shape: its renderer is taken as the receiver that the game "
                     "gives with fv_instance_set_surface, and is a point until then");
        return;
    }
    // Unity gives birth at the origin then.
    if (unity_file_id(reference) == 0) {
        *shape = fv_default_emitter_def().shape;
        convert_point(system);
        return;
    }
    unity_mesh mesh = unity_add_mesh(system->world, system->object, reference);
    if (!mesh.name) {
        unity_note_not_simulated(
            system, "Shape, Mesh",
            builder_format(system->builder, "taken as a sphere; %s", mesh.problem));
        mesh = (unity_mesh){.name = "builtin:sphere", .scale = {1, 1, 1}};
    }
    shape->mesh = mesh.name;
    place(job, unity_scaled(placement_identity(), mesh.scale));
    if (shape->vertices) {
        convert_sweep(job, "m_MeshSpawn", 1, true);
    }
    if (unity_flag(job->module, "m_UseMeshMaterialIndex")) {
        unity_note_not_simulated(system, "Shape, Single Material", "the whole mesh is used");
    }
}

static void convert_headings(shaping *job) {
    unity_system *system = job->system;
    system->emitter.start.random_direction = import_constant(share(
        job->module, "randomDirectionAmount", unity_number(job->module, "randomDirection", 0)));
    job->shape->outward = import_constant(share(job->module, "sphericalDirectionAmount", 0));
    job->shape->jitter = import_constant(
        fabs(unity_number(job->module, "randomPositionAmount", 0)) * fv_length(system->frame.x));
    if (unity_file_id(unity_get(job->module, "m_Texture")) != 0) {
        unity_note_not_simulated(system, "Shape, Texture",
                                 "it neither clips nor colours the births");
    }
}

void unity_convert_shape(unity_system *system) {
    const unity_node *module = unity_module(system, "ShapeModule");
    shaping job = {system, module, &system->emitter.shape, unity_int(module, "type", CONE),
                   system->frame};
    if (job.type < 0 || job.type >= TYPE_COUNT) {
        unity_note_not_simulated(system, "Shape", "its type is not known here; taken as a point");
        module = NULL;
    }
    if (!module) {
        convert_point(system);
        return;
    }
    fv_matrix own = unity_scaled(unity_euler(unity_vector(module, "m_Rotation", 0)),
                                 unity_vector(module, "m_Scale", 1));
    own.position = unity_flip(unity_vector(module, "m_Position", 0));
    job.matrix = placement_multiply(&system->frame, &own);
    job.shape->type = types[job.type].type;
    switch (job.shape->type) {
    case FV_SHAPE_LINE:
        convert_edge(&job);
        break;
    case FV_SHAPE_BOX:
        convert_box(&job);
        break;
    case FV_SHAPE_MESH:
        convert_mesh(&job);
        break;
    default:
        convert_round(&job);
        break;
    }
    convert_headings(&job);
}
