// Emitters that are born from others: trails and sub emitters.
#include "colors.h"
#include "conversion.h"

#define TRAIL_POINTS 12
#define FADE_PIECES 8
#define MAX_FOLLOWER_RATE 480

enum {
    SUB_OFF,
    SUB_CONSTANT,
    SUB_AT_END,
    SUB_AT_COLLISION,
    SUB_AT_START
};

static void add_child(gd_conversion *job, fv_sub_emitter_def child) {
    fv_emitter_def *emitter = &job->emitter;
    int count = emitter->sub_emitter_count;
    fv_sub_emitter_def *list = builder_allocate(job->builder, count + 1, sizeof *list);
    for (int i = 0; list && i <= count; i++) {
        list[i] = i < count ? emitter->sub_emitters[i] : child;
    }
    emitter->sub_emitters = list;
    emitter->sub_emitter_count = list ? count + 1 : 0;
}

// A child's start colour runs over its parent's life, which is how a trail gets its fade.
static fv_color parent_fade(const gd_conversion *job) {
    fv_gradient_key keys[FADE_PIECES + 1];
    const fv_color_source *start = &job->emitter.start.color.min;
    for (int i = 0; i <= FADE_PIECES; i++) {
        double time = (double)i / FADE_PIECES;
        double alpha = start->constant.a * import_curve_at(job->emitter.alpha.min, time) *
                       (job->surface.ignores_alpha ? 1 : gd_ramp_at(job->ramp, time).a);
        keys[i] = (fv_gradient_key){time, import_srgb(1, 1, 1, alpha)};
    }
    int first = 0;
    while (first < FADE_PIECES && keys[first + 1].color.a == keys[0].color.a) {
        first++;
    }
    fv_gradient fade = {keys + first, FADE_PIECES + 1 - first, FV_GRADIENT_LINEAR};
    return (fv_color){.min = import_gradient(job->builder, fade)};
}

// Starts an emitter whose particles stay where `job`'s have been, and look as those did then.
static fv_emitter_def leave_behind(gd_conversion *job, double seconds, double rate) {
    import_builder *builder = job->builder;
    fv_emitter_def trail = fv_default_emitter_def();
    trail.name =
        builder_name_emitter(builder, builder_format(builder, "%s trail", job->emitter.name));
    trail.space = job->emitter.space;
    trail.planar = job->emitter.planar;
    trail.start.lifetime = import_constant(seconds);
    trail.start.color = parent_fade(job);
    trail.emission = import_constant(import_curve_at(job->emitter.emission.min, 0.5));

    fv_sub_emitter_def path = fv_default_sub_emitter_def();
    path.on = FV_ON_PATH;
    path.emitter = trail.name;
    path.rate = import_tidy(rate);
    path.inherit_color = path.inherit_size = true;
    path.inherit_rotation = job->run_length > 1;
    path.aim = job->emitter.render.align && job->run_length > 1 ? FV_CHILD_AIM_VELOCITY : path.aim;
    add_child(job, path);
    return trail;
}

// Godot 3's runs share their random values, so each particle is where the first was a moment ago.
bool gd_convert_followers(gd_conversion *job, gd_conversion *followers) {
    import_builder *builder = job->builder;
    const gd_object *sizes = gd_resource(job->process, "trail_size_modifier", "skipped");
    gd_ramp colors = gd_read_ramp(gd_resource(job->process, "trail_color_modifier", "skipped"));
    if (job->run_length == 1) {
        return false;
    }
    double gap = job->cycle * (1 - gd_share(job->object, "explosiveness", 0)) / job->amount;
    // A little over, or the last of each run is lost whenever a step ends just as it is due.
    double seconds = gap * (job->run_length - 1) * 1.001;
    if (seconds * MAX_FOLLOWER_RATE < 1) {
        builder_note(builder,
                     "trail_divisor: the particles of a run coincide, and are taken as one");
        return false;
    }
    fv_emitter_def trail = leave_behind(job, seconds, fmin(1 / gap, MAX_FOLLOWER_RATE));
    trail.start.scale = job->emitter.start.scale;
    trail.size = gd_not_negative(builder, (fv_number){.min = gd_read_curve(sizes, 'x', 1)});
    trail.color.min = gd_convert_ramp(job, colors.gradient, (fv_rgba){1, 1, 1, 1});
    trail.render = job->emitter.render;
    *followers = (gd_conversion){.builder = builder, .emitter = trail};
    builder_note(
        builder,
        "trail_divisor: all but the first of each run are taken as a trail that it leaves");
    return true;
}

bool gd_convert_trail(gd_conversion *job, gd_conversion *trail) {
    import_builder *builder = job->builder;
    double seconds = fmax(gd_number(job->object, "trail_lifetime", 0.3), 0.01) / job->pace;
    if (!gd_bool(job->object, "trail_enabled", false) || !(job->is_2d || job->surface.is_strip)) {
        return false;
    }
    const fv_render_def *look = &job->emitter.render;
    fv_emitter_def ribbon =
        leave_behind(job, seconds, round(import_clamp(TRAIL_POINTS / seconds, 10, 60)));
    ribbon.render.type = FV_RENDER_RIBBON;
    ribbon.render.blend = look->blend;
    ribbon.render.texture = look->texture;
    ribbon.render.layer = look->layer;
    ribbon.render.along.size =
        gd_not_negative(builder, (fv_number){.min = job->surface.strip_edge});
    *trail = (gd_conversion){.builder = builder, .emitter = ribbon};
    job->emitter.render = fv_default_emitter_def().render;
    job->emitter.render.type = FV_RENDER_NONE;
    builder_note(builder, "trail_enabled: taken as a ribbon that faces the camera, with the width "
                          "of its texture along it");
    return true;
}

static fv_sub_emitter_def read_trigger(const gd_conversion *job, int mode) {
    static const fv_trigger triggers[] = {FV_ON_PATH, FV_ON_DEATH, FV_ON_COLLISION, FV_ON_BIRTH};
    static const char *const amounts[] = {"", "sub_emitter_amount_at_end",
                                          "sub_emitter_amount_at_collision",
                                          "sub_emitter_amount_at_start"};
    fv_sub_emitter_def child = fv_default_sub_emitter_def();
    child.on = triggers[mode - SUB_CONSTANT];
    double count = gd_number(job->process, amounts[mode - SUB_CONSTANT], 1);
    child.count = import_constant(import_clamp(count, 0, 1e6));
    if (mode == SUB_CONSTANT) {
        double rate = gd_number(job->process, "sub_emitter_frequency", 4) * job->pace;
        child.rate = import_tidy(import_clamp(rate, 0.01, 1e5));
    } else if (mode == SUB_AT_COLLISION &&
               import_is_constant(job->emitter.collision.life_loss, 0)) {
        builder_note(job->builder, "sub_emitter_mode: gives birth at each impact, where Godot does "
                                   "at each step of a contact");
    }
    bool keeps_velocity = gd_bool(job->process, "sub_emitter_keep_velocity", false);
    child.inherit_velocity = fv_number_constant(keeps_velocity);
    return child;
}

// A child has no births or shape of its own, and its `amount` is a cap.
static void make_child(gd_conversion *job, bool keeps_velocity) {
    fv_emitter_def blank = fv_default_emitter_def();
    fv_emitter_def *emitter = &job->emitter;
    emitter->spawn = blank.spawn;
    blank.shape.jitter = emitter->shape.jitter;
    emitter->shape = blank.shape;
    emitter->duration = blank.duration;
    emitter->loop = blank.loop;
    emitter->delay = emitter->random_delay = emitter->prewarm = 0;
    emitter->max_particles = job->amount;
    emitter->start.speed = keeps_velocity ? blank.start.speed : emitter->start.speed;
}

static gd_node *find_target(gd_tree *tree, gd_node *node) {
    const char *path = gd_text(node->object, "sub_emitter");
    return *path ? gd_find_node(tree, node, path) : NULL;
}

static bool leads_back(gd_tree *tree, gd_node *start) {
    gd_node *node = find_target(tree, start);
    for (int steps = 0; node && node != start && steps < FV_MAX_EMITTERS; steps++) {
        node = find_target(tree, node);
    }
    return node == start;
}

static void link_target(gd_tree *tree, gd_conversion *parent, gd_conversion *jobs, int count) {
    int mode = gd_integer(parent->process, "sub_emitter_mode", SUB_OFF);
    const gd_node *target = find_target(tree, parent->node);
    if (mode <= SUB_OFF || mode > SUB_AT_START || !*gd_text(parent->object, "sub_emitter")) {
        return;
    }
    fv_sub_emitter_def child = read_trigger(parent, mode);
    bool can_link = target && !leads_back(tree, parent->node);
    bool is_linked = false;
    for (gd_conversion *job = jobs; can_link && job < jobs + count; job++) {
        if (job->node == target && !job->is_cpu) {
            child.emitter = job->emitter.name;
            add_child(parent, child);
            make_child(job, !import_is_constant(child.inherit_velocity, 0));
            is_linked = true;
        }
    }
    if (!is_linked) {
        builder_note(parent->builder, "sub_emitter: not simulated; it leads to no other GPU "
                                      "particles, or back to this node");
    }
}

void gd_convert_sub_emitters(gd_tree *tree, gd_conversion *jobs, int count) {
    for (int i = 0; i < count; i++) {
        // A node's further draw passes come after its first.
        if (jobs[i].node && (i == 0 || jobs[i - 1].node != jobs[i].node)) {
            jobs[i].builder->subject = jobs[i].subject;
            link_target(tree, &jobs[i], jobs, count);
        }
    }
}
