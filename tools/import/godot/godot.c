// Gathers the emitters of a scene's particle nodes into one effect.
#include "godot.h"

#include "colors.h"
#include "conversion.h"
#include "file_names.h"

#include <string.h>

#define MAX_DRAW_PASSES 4
#define BINARY_TYPE_OFFSET 28

/// One for each emitter, in the order of drawing.
typedef struct job_list {
    gd_conversion *jobs;
    int count;
    bool is_full; ///< Some did not fit.
} job_list;

static void add_job(job_list *list, const gd_conversion *job) {
    list->is_full = list->is_full || list->count == FV_MAX_EMITTERS;
    if (!list->is_full) {
        list->jobs[list->count++] = *job;
    }
}

// From the root, which is left out; and only the last few names of a long one.
static const char *path_of(import_builder *builder, const gd_node *node) {
    const char *path = node->name;
    for (node = node->parent; node && node->parent && strlen(path) < 60; node = node->parent) {
        path = builder_format(builder, "%.60s/%s", node->name, path);
    }
    return path;
}

static void add_pass(job_list *list, gd_conversion job, const gd_value *mesh) {
    gd_convert_pass(&job, mesh);
    gd_conversion trail;
    if (gd_convert_trail(&job, &trail) || gd_convert_followers(&job, &trail)) {
        add_job(list, &trail);
    }
    add_job(list, &job);
}

static void add_passes(job_list *list, const gd_conversion *job) {
    int count = gd_integer(job->object, "draw_passes", 1);
    add_pass(list, *job, gd_get(job->object, job->is_cpu ? "mesh" : "draw_pass_1"));
    for (int pass = 2; pass <= count && pass <= MAX_DRAW_PASSES; pass++) {
        const gd_value *mesh =
            gd_get(job->object, builder_format(job->builder, "draw_pass_%d", pass));
        if (mesh) {
            builder_note(job->builder,
                         "%s: taken as an emitter with the same settings, but random "
                         "values of its own",
                         mesh->key);
            add_pass(list, *job, mesh);
        }
    }
    gd_note_unread(job, job->object, "not simulated");
    gd_note_unread(job, job->process, "not simulated");
}

// A node that is shown behind its parent goes before it.
static void move_behind_parent(job_list *nodes) {
    gd_conversion last = nodes->jobs[nodes->count - 1];
    for (int i = 0; gd_bool(last.object, "show_behind_parent", false) && i < nodes->count - 1;
         i++) {
        if (nodes->jobs[i].node == last.node->parent) {
            memmove(&nodes->jobs[i + 1], &nodes->jobs[i], (nodes->count - 1 - i) * sizeof last);
            nodes->jobs[i] = last;
            return;
        }
    }
}

static gd_obstacle *list_nodes(gd_tree *tree, job_list *nodes) {
    import_builder *builder = tree->project->builder;
    gd_obstacle *first = NULL;
    gd_obstacle **end = &first;
    for (gd_node *node = tree->root; node && !nodes->is_full; node = node->next) {
        const gd_object *object = node->object;
        if (gd_is(object, GD_PARTICLES)) {
            add_job(nodes, &(gd_conversion){.builder = builder,
                                            .node = node,
                                            .subject = path_of(builder, node),
                                            .object = object,
                                            .is_2d = gd_is(object, GD_PARTICLES_2D),
                                            .is_cpu = gd_is(object, GD_PARTICLES_CPU),
                                            .emitter = fv_default_emitter_def()});
            move_behind_parent(nodes);
        } else if (object && gd_starts_with(object->type, "GPUParticles") &&
                   gd_bool(object, "visible", true) &&
                   (*end = builder_allocate(builder, 1, sizeof **end))) {
            **end = (gd_obstacle){node, gd_node_matrix(node), NULL};
            end = &(*end)->next;
        }
    }
    return first;
}

// Godot blends a canvas as sRGB values, unless the project has HDR 2D on.
static fv_blend_space find_blend_space(const job_list *list) {
    for (int i = 0; i < list->count; i++) {
        if (list->jobs[i].node && !list->jobs[i].is_2d) {
            return FV_BLEND_SPACE_LINEAR;
        }
    }
    // A node's trail comes before it, so the last is a node.
    gd_project *project = list->jobs[list->count - 1].object->file->project;
    return gd_project_has(project, "viewport/hdr_2d=true") ? FV_BLEND_SPACE_LINEAR
                                                           : FV_BLEND_SPACE_SRGB;
}

static bool finish(import_builder *builder, const job_list *list) {
    fv_emitter_def *shared = builder_allocate(builder, list->count, sizeof *shared);
    fv_emitter_def *all =
        builder_allocate(builder, list->count, (1 + GD_MAX_REFILLS) * sizeof *all);
    const char **ramp_names = builder_allocate(builder, list->count, sizeof *ramp_names);
    if (builder->out_of_memory) {
        return import_no_memory(builder->error);
    }
    for (int i = 0; i < list->count; i++) {
        shared[i] = list->jobs[i].emitter;
        ramp_names[i] = list->jobs[i].ramp.name;
    }
    fv_effect_def def = builder_share_ramps(builder, shared, list->count, ramp_names);
    def.emitters = all;
    def.emitter_count = 0;
    for (int i = 0; i < list->count; i++) {
        builder->subject = list->jobs[i].subject;
        all[def.emitter_count++] = shared[i];
        def.emitter_count +=
            gd_convert_refills(&list->jobs[i], &shared[i], &all[def.emitter_count]);
    }
    if (list->is_full || def.emitter_count > FV_MAX_EMITTERS) {
        return builder_refuse_as_full(builder, "scenes");
    }
    def.blend_space = find_blend_space(list);
    return builder_finish(builder, &def);
}

static bool fail_as_empty(gd_tree *tree, const gd_file *file) {
    import_builder *builder = tree->project->builder;
    const gd_object *resource = gd_main_resource(file);
    if (resource) {
        return fv_fail(builder->error, IMPORT_NO_PARTICLES,
                       "it holds a %.100s and no particles; import a scene that uses it",
                       resource->type);
    }
    const import_result *result = builder->result;
    return fv_fail(
        builder->error, IMPORT_NO_PARTICLES,
        "it has no particles; import a scene with a GPUParticles or CPUParticles node%s%s",
        result->note_count > 0 ? ". " : "", result->note_count > 0 ? result->notes[0] : "");
}

static void note_root_position(import_builder *builder, const gd_node *root) {
    fv_vec3 position = gd_node_position(root);
    if (fv_length(position) > 0) {
        builder_note(builder,
                     "%.100s: position: left out, since the effect starts at its own origin",
                     root->name);
    }
}

static bool convert_tree(gd_tree *tree, const gd_file *file) {
    import_builder *builder = tree->project->builder;
    job_list nodes = {.jobs = builder_allocate(builder, FV_MAX_EMITTERS, sizeof(gd_conversion))};
    job_list emitters = {.jobs = builder_allocate(builder, FV_MAX_EMITTERS, sizeof(gd_conversion))};
    if (builder->out_of_memory) {
        return import_no_memory(builder->error);
    }
    const gd_obstacle *obstacles = list_nodes(tree, &nodes);
    if (nodes.count == 0 || nodes.is_full) {
        return nodes.is_full ? builder_refuse_as_full(builder, "scenes")
                             : fail_as_empty(tree, file);
    }
    note_root_position(builder, tree->root);
    gd_read_animations(tree, nodes.jobs, nodes.count);
    for (int i = 0; i < nodes.count && !tree->project->has_failed; i++) {
        builder->subject = nodes.jobs[i].subject;
        gd_convert_simulation(&nodes.jobs[i], obstacles);
        add_passes(&emitters, &nodes.jobs[i]);
    }
    gd_convert_sub_emitters(tree, emitters.jobs, emitters.count);
    return !tree->project->has_failed && finish(builder, &emitters);
}

// A process material by itself gets a node with Godot's defaults.
static void wrap_material(gd_tree *tree, const gd_object *material, gd_node *node,
                          gd_object *object) {
    bool is_2d = gd_bool(material, "particle_flag_disable_z", false) ||
                 gd_bool(material, "flag_disable_z", false);
    *object =
        (gd_object){.type = is_2d ? "GPUParticles2D" : "GPUParticles3D", .file = material->file};
    *node = (gd_node){.name = material->name, .object = object, .level = 1};
    tree->root = tree->last = node;
    builder_note(
        tree->project->builder,
        "%.100s: amount, lifetime: taken as Godot's defaults, since a material has neither",
        material->name);
}

// A project has many binary resources, which are mostly meshes and the like. One that is not
// compressed names its type after a header.
static bool is_other_binary_resource(const char *path, import_bytes file) {
    const char *text = (const char *)file.data;

    const char *type = file.size > BINARY_TYPE_OFFSET ? text + BINARY_TYPE_OFFSET : "";
    bool may_have_particles =
        gd_starts_with(type, "Particle") || gd_starts_with(type, "PackedScene");
    return file_has_extension(path, ".res") &&
           (gd_starts_with(text, "RSCC") || (gd_starts_with(text, "RSRC") && !may_have_particles));
}

bool godot_import(import_builder *builder, import_bytes file) {
    gd_project project;
    gd_file *contents = gd_open_project(&project, builder, file);
    gd_tree tree = {.project = &project};
    gd_node lone_node;
    gd_object lone_object;
    if (contents && gd_is(gd_main_resource(contents), GD_PROCESS_MATERIALS)) {
        wrap_material(&tree, gd_main_resource(contents), &lone_node, &lone_object);
    } else if (contents) {
        gd_tree_read(&tree, contents);
    }
    bool ok = contents && !project.has_failed && convert_tree(&tree, contents);
    if (is_other_binary_resource(builder->path, file)) {
        builder->error->status = IMPORT_NO_PARTICLES;
    }
    builder->subject = NULL;
    gd_tree_free(&tree);
    gd_close_project(&project);
    return ok;
}
