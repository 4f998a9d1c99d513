// No expression here rolls twice: compilers differ in the order that they would do it.
#include "core/random_effect.h"

#include <stdlib.h>

enum {
    EMITTERS = 2,
    MOST_FORCES = 4,
    MOST_CHANNELS = 3,
    MOST_POINTS = 40,
    MOST_KEYS = 20
};

double roll(dice *d, double min, double max) {
    d->state = d->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t bits = (d->state ^ (d->state >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
    return min + (max - min) * (double)(bits >> 11) * 0x1p-53;
}

int roll_below(dice *d, int limit) {
    return (int)roll(d, 0, limit);
}

static bool one_in(dice *d, int chances) {
    return roll_below(d, chances) == 0;
}

fv_vec3 roll_vector(dice *d, double min, double max) {
    fv_vec3 v;
    v.x = roll(d, min, max);
    v.y = roll(d, min, max);
    v.z = roll(d, min, max);
    return v;
}

fv_transform roll_pose(dice *d) {
    fv_transform pose;
    pose.position = roll_vector(d, -5, 5);
    pose.rotation = fv_quat_from_euler(roll_vector(d, -180, 180));
    pose.scale = roll_vector(d, 0.5, 2);
    pose.scale.x *= one_in(d, 4) ? -1 : 1;
    return pose;
}

// The memory that a definition points into.
typedef struct workshop {
    dice *dice;
    bool is_smooth;
    fv_curve_key curve_keys[8192];
    fv_gradient_key gradient_keys[512];
    int curve_key_count;
    int gradient_key_count;
    fv_vec3 points[MOST_POINTS];
    fv_rgba colors[MOST_POINTS];
    fv_burst_def bursts[EMITTERS];
    fv_force_def forces[EMITTERS][MOST_FORCES];
    fv_vec3 grid[36];
    fv_plane_def plane;
    fv_box_def box;
    fv_capsule_def capsule;
    fv_sub_emitter_def link;
    fv_channel_def channels[EMITTERS][MOST_CHANNELS];
} workshop;

static int roll_key_count(workshop *w) {
    return 1 + roll_below(w->dice, !w->is_smooth && one_in(w->dice, 3) ? MOST_KEYS : 4);
}

static double roll_key_time(workshop *w, int index, int count) {
    return w->is_smooth ? (double)index / count : roll(w->dice, -0.1, 1.1);
}

static fv_curve roll_curve(workshop *w, double min, double max) {
    fv_curve_key *keys = w->curve_keys + w->curve_key_count;
    int count = roll_key_count(w);
    bool has_slopes = !w->is_smooth && one_in(w->dice, 2);
    for (int i = 0; i < count; i++) {
        keys[i].time = roll_key_time(w, i, count);
        keys[i].value = roll(w->dice, min, max);
        keys[i].has_slopes = has_slopes;
        keys[i].slope_in = keys[i].slope_out = roll(w->dice, min - max, max - min) * 4;
    }
    w->curve_key_count += count;
    return (fv_curve){.keys = keys, .key_count = count};
}

static fv_number roll_number(workshop *w, double min, double max, bool is_over_life) {
    int mode = roll_below(w->dice, 4);
    fv_number number = {.is_range = mode % 2 == 1};
    number.min.constant = roll(w->dice, min, max);
    number.max.constant = roll(w->dice, min, max);
    if (mode >= 2) {
        number.min = roll_curve(w, min, max);
        number.max = roll_curve(w, min, max);
        const char *inputs[] = {NULL, NULL, "p", is_over_life ? "speed" : NULL};
        number.over = inputs[roll_below(w->dice, 4)];
    }
    number.times = one_in(w->dice, 5) ? "p" : NULL;
    return number;
}

static fv_rgba roll_rgba(workshop *w, bool is_opaque) {
    fv_vec3 rgb = roll_vector(w->dice, 0, 1.2);
    return (fv_rgba){rgb.x, rgb.y, rgb.z, is_opaque ? 1 : roll(w->dice, 0, 1)};
}

static fv_gradient roll_gradient(workshop *w, bool is_opaque) {
    fv_gradient_key *keys = w->gradient_keys + w->gradient_key_count;
    int count = roll_key_count(w);
    for (int i = 0; i < count; i++) {
        keys[i].time = roll_key_time(w, i, count);
        keys[i].color = roll_rgba(w, is_opaque);
    }
    w->gradient_key_count += count;
    return (fv_gradient){keys, count, (fv_gradient_blend)roll_below(w->dice, 3)};
}

static fv_color_source roll_color_source(workshop *w, bool is_over_life) {
    fv_color_source source = {.constant = roll_rgba(w, false)};
    int mode = roll_below(w->dice, 3);
    if (mode == 1) {
        source.gradient = roll_gradient(w, false);
    }
    source.palette = mode == 2 ? "main" : NULL;
    source.has_at = mode > 0 && one_in(w->dice, 2);
    source.at = roll_number(w, 0, 1, is_over_life);
    return source;
}

static fv_color roll_color(workshop *w, bool is_over_life) {
    fv_color color = {.is_range = one_in(w->dice, 2)};
    color.min = roll_color_source(w, is_over_life);
    color.max = roll_color_source(w, is_over_life);
    color.per_channel = color.is_range && one_in(w->dice, 2);
    color.times = one_in(w->dice, 5) ? "p" : NULL;
    return color;
}

static void roll_spawn(workshop *w, fv_spawn_def *spawn, fv_burst_def *burst) {
    *burst = fv_default_burst_def();
    burst->time = roll(w->dice, 0, 0.4);
    burst->count = roll_number(w, 1, 40, false);
    burst->cycles = roll_below(w->dice, 3);
    burst->probability = one_in(w->dice, 2) ? 1 : 0.7;
    spawn->bursts = burst;
    spawn->burst_count = 1;
    spawn->rate = roll_number(w, 5, !w->is_smooth && one_in(w->dice, 4) ? 6000 : 80, false);
    if (!w->is_smooth) {
        spawn->per_distance = roll_number(w, 0, 2, false);
    }
}

// The emitters share one list, and each takes some of it.
static void roll_points(workshop *w, fv_shape_def *shape) {
    for (int i = 0; i < MOST_POINTS; i++) {
        w->points[i] = roll_vector(w->dice, -1, 1);
        w->colors[i] = roll_rgba(w, false);
    }
    shape->points = shape->normals = w->points;
    shape->colors = w->colors;
    shape->point_count = 1 + roll_below(w->dice, MOST_POINTS);
    shape->normal_count = one_in(w->dice, 2) ? shape->point_count : 0;
    shape->color_count = one_in(w->dice, 2) ? shape->point_count : 0;
}

static void roll_sweep(workshop *w, fv_shape_def *shape) {
    shape->arc = one_in(w->dice, 2) ? roll_number(w, 0, 360, false) : shape->arc;
    shape->sweep = (fv_sweep_mode)roll_below(w->dice, FV_SWEEP_IN_ORDER + 1);
    shape->vertices = shape->sweep != FV_SWEEP_RANDOM || one_in(w->dice, 2);
    shape->sweep_speed = roll(w->dice, -2, 2);
    shape->sweep_offset = one_in(w->dice, 3) ? roll_number(w, -2, 2, false) : shape->sweep_offset;
    shape->steps = one_in(w->dice, 3) ? roll_below(w->dice, 9) : 0;
}

static void roll_shape(workshop *w, fv_shape_def *shape) {
    shape->type = (fv_shape_type)roll_below(w->dice, FV_SHAPE_RECEIVER + 1);
    shape->radius = shape->length = shape->height = roll_number(w, 0.2, 1, false);
    shape->tube_radius = roll_number(w, 0, 0.5, false);
    shape->angle = roll_number(w, 0, 180, false);
    shape->size = roll_vector(w->dice, 0.2, 2);
    shape->taper = one_in(w->dice, 2) ? roll(w->dice, -1, 1) : 0;
    shape->thickness = one_in(w->dice, 2) ? roll_number(w, 0, 1, false) : shape->thickness;
    shape->surface = one_in(w->dice, 3);
    shape->edges = one_in(w->dice, 3);
    shape->mesh = one_in(w->dice, 2) ? "builtin:sphere" : "builtin:shard";
    roll_points(w, shape);
    if (one_in(w->dice, 2)) {
        roll_sweep(w, shape);
    }
    if (one_in(w->dice, 3)) {
        shape->outward = shape->offset = shape->jitter = roll_number(w, 0, 0.5, false);
    }
    if (one_in(w->dice, 2)) {
        shape->position = roll_vector(w->dice, -1, 1);
        shape->rotation = roll_vector(w->dice, -40, 40);
        shape->scale = one_in(w->dice, 2) ? roll_vector(w->dice, 0.5, 2) : shape->scale;
    }
}

static void roll_scale(workshop *w, fv_scale_def *scale, bool is_over_life) {
    if (one_in(w->dice, 3)) {
        scale->x = roll_number(w, 0.2, 2, is_over_life);
        scale->y = roll_number(w, 0.2, 2, is_over_life);
        scale->z = roll_number(w, 0.2, 2, is_over_life);
    }
}

static void roll_start(workshop *w, fv_start_def *start) {
    start->lifetime = roll_number(w, 0.2, 1.5, false);
    start->speed = roll_number(w, 0.5, 3, false);
    start->has_direction = one_in(w->dice, 3);
    start->direction = roll_vector(w->dice, -1, 1);
    start->spread = roll_number(w, 0, 90, false);
    start->flatness = one_in(w->dice, 3) ? roll(w->dice, 0, 1) : 0;
    if (one_in(w->dice, 3)) {
        start->random_direction = roll_number(w, 0, 1, false);
    }
    start->inherit_velocity = roll_number(w, 0, 0.1, false);
    start->size = roll_number(w, 0.05, 1, false);
    start->rotation = roll_number(w, -180, 180, false);
    start->spin = start->spin_y = roll_number(w, -90, 90, false);
    start->rotation_x = start->rotation_y = start->spin_x = roll_number(w, -180, 180, false);
    roll_scale(w, &start->scale, false);
    if (one_in(w->dice, 2)) {
        start->color = roll_color(w, false);
    }
}

// Those that a smooth effect can have: the others have corners, or depend on the instance's motion.
static fv_force_type roll_force_type(workshop *w) {
    static const fv_force_type smooth[] = {
        FV_FORCE_ACCELERATION, FV_FORCE_DRAG,       FV_FORCE_RADIAL,         FV_FORCE_TANGENTIAL,
        FV_FORCE_ORBIT,        FV_FORCE_TURBULENCE, FV_FORCE_QUADRATIC_DRAG,
    };
    return w->is_smooth ? smooth[roll_below(w->dice, sizeof smooth / sizeof *smooth)]
                        : (fv_force_type)roll_below(w->dice, FV_FORCE_TYPE_COUNT);
}

static void roll_zone(workshop *w, fv_force_def *force) {
    bool has_grid = force->type == FV_FORCE_VECTOR_FIELD;
    force->zone.type = has_grid ? FV_ZONE_BOX : (fv_zone_type)roll_below(w->dice, 3);
    force->zone.radius = roll(w->dice, 0.5, 4);
    force->zone.size = roll_vector(w->dice, 0.5, 6);
    force->zone.fade = roll(w->dice, 0, 1);
    force->samples = (fv_vec3){2, 1 + roll_below(w->dice, 6), 3};
    force->vectors = w->grid;
    force->vector_count = 6 * (int)force->samples.y;
    for (int i = 0; has_grid && i < force->vector_count; i++) {
        w->grid[i] = roll_vector(w->dice, -2, 2);
    }
}

static void roll_collision(workshop *w, fv_collision_def *collision) {
    w->plane = (fv_plane_def){{0, -1, 0}, roll_vector(w->dice, 0.1, 1)};
    w->box.center = roll_vector(w->dice, -1, 1);
    w->box.size = roll_vector(w->dice, 0, 1);
    w->box.rotation = roll_vector(w->dice, 0, 90);
    w->capsule = (fv_capsule_def){{0, 1, 0}, roll_vector(w->dice, -1, 1), 0.3};
    collision->planes = &w->plane;
    collision->boxes = &w->box;
    collision->capsules = &w->capsule;
    collision->plane_count = collision->box_count = collision->capsule_count = 1;
    collision->fields = true;
    collision->bounce = roll_number(w, 0, 1, true);
    collision->friction = roll_number(w, 0, 1, true);
    collision->life_loss = roll_number(w, 0, 0.5, true);
    collision->size_radius = roll(w->dice, 0, 0.3);
}

// The first emitter becomes a child of the second.
static void roll_link(workshop *w, fv_emitter_def *parent) {
    w->link = fv_default_sub_emitter_def();
    w->link.emitter = "emitter0";
    w->link.on = (fv_trigger)roll_below(w->dice, FV_TRIGGER_COUNT);
    w->link.count = roll_number(w, 0, 1, false);
    w->link.rate = w->link.per_distance = 1;
    w->link.aim = (fv_child_aim)roll_below(w->dice, 2);
    w->link.inherit_velocity = roll_number(w, 0, 1, false);
    w->link.inherit_color = w->link.inherit_size = w->link.inherit_rotation = one_in(w->dice, 2);
    parent->sub_emitters = &w->link;
    parent->sub_emitter_count = 1;
}

static void roll_rough_parts(workshop *w, int index, fv_emitter_def *def) {
    def->field = one_in(w->dice, 4);
    for (int i = 0; def->field && i < def->force_count; i++) {
        fv_force_def *force = &w->forces[index][i];
        force->strength.over = force->rate.over = force->speed.over = force->max_speed.over = NULL;
    }
    if (one_in(w->dice, 2)) {
        def->field_response = roll_number(w, 0, 1, true);
    }
    def->events.death = def->events.collision = one_in(w->dice, 3);
    def->render.align = one_in(w->dice, 3);
    if (one_in(w->dice, 3)) {
        roll_collision(w, &def->collision);
    }
    if (index == 1 && one_in(w->dice, 2)) {
        roll_link(w, def);
    }
    if (one_in(w->dice, 3)) {
        def->spin = roll_number(w, -1, 2, true);
        def->hue = def->rotation = roll_number(w, -90, 90, true);
        def->start.flip = 0.5;
    }
}

static fv_force_def roll_force(workshop *w, bool is_planar) {
    fv_force_def force = fv_default_force_def(roll_force_type(w));
    force.as = (fv_push)one_in(w->dice, 3);
    force.wind = one_in(w->dice, 3) ? roll_vector(w->dice, -1, 1) : force.wind;
    force.max_speed = roll_number(w, 0, 3, true);
    force.ease = one_in(w->dice, 2) ? 0.2 : 0;
    force.frequency = roll(w->dice, 0.05, w->is_smooth ? 0.2 : 3);
    force.octaves = 1 + roll_below(w->dice, 2);
    force.scroll = roll_vector(w->dice, -1, 1);
    if (force.type == FV_FORCE_VECTOR_FIELD || (!w->is_smooth && one_in(w->dice, 3))) {
        roll_zone(w, &force);
    }
    force.vector = roll_vector(w->dice, -3, 3);
    force.strength = roll_number(w, -1, 1, true);
    force.rate = roll_number(w, 0, w->is_smooth ? 2 : 50, true);
    force.speed = roll_number(w, -60, 60, true);
    force.has_radius = !w->is_smooth && one_in(w->dice, 3);
    force.radius = roll_number(w, 0, 2, true);
    // A far centre keeps particles away from where the force has no direction.
    force.center = roll_vector(w->dice, w->is_smooth ? 6 : -1, w->is_smooth ? 7 : 1);
    force.has_axis = !is_planar && !w->is_smooth;
    force.axis = roll_vector(w->dice, -1, 1);
    force.axes = (fv_axes)roll_below(w->dice, 3);
    force.axes = w->is_smooth && force.axes == FV_AXES_SPACE ? FV_AXES_ROOT : force.axes;
    return force;
}

static fv_channel_def roll_channel(workshop *w, int index) {
    static const char *const names[MOST_CHANNELS] = {"a", "b", "c"};
    fv_channel_def channel = one_in(w->dice, 2)
                                 ? fv_number_channel(names[index], roll_number(w, -2, 2, true))
                                 : fv_color_channel(names[index], roll_color(w, true));
    channel.per_particle = one_in(w->dice, 2);
    return channel;
}

static void roll_render(workshop *w, fv_render_def *render) {
    render->type = (fv_render_type)roll_below(w->dice, FV_RENDER_MESH + 1);
    render->blend = (fv_blend)roll_below(w->dice, 2);
    render->sort = (fv_sort)roll_below(w->dice, 3);
    render->layer = one_in(w->dice, 4);
    if (one_in(w->dice, 3)) {
        render->pivot = roll_vector(w->dice, -1, 1);
    }
    if (!w->is_smooth && one_in(w->dice, 3)) {
        fv_flipbook_def *flipbook = &render->flipbook;
        flipbook->columns = 1 + roll_below(w->dice, 5);
        flipbook->rows = 2;
        flipbook->has_row = one_in(w->dice, 2);
        flipbook->row = roll_number(w, 0, 2, true);
        flipbook->has_progress = flipbook->has_cycles = one_in(w->dice, 2);
        flipbook->progress = roll_number(w, 0, 1, true);
        flipbook->cycles = roll(w->dice, 0.5, 3);
        flipbook->start = roll_number(w, 0, 9, true);
        flipbook->blend = one_in(w->dice, 2);
    }
}

static void roll_ribbon(workshop *w, fv_render_def *render) {
    render->type = FV_RENDER_RIBBON;
    render->facing = (fv_ribbon_facing)roll_below(w->dice, 3);
    render->has_axis = one_in(w->dice, 2);
    render->axis = roll_vector(w->dice, -1, 1);
    render->uv = (fv_ribbon_uv)roll_below(w->dice, 4);
    render->repeat = roll(w->dice, -3, 3);
    render->scroll = roll(w->dice, -1, 1);
    render->smooth = one_in(w->dice, 2) ? roll_below(w->dice, 4) : 0;
    render->has_attach = render->attach = one_in(w->dice, 2);
    render->along.size = roll_number(w, 0, 2, true);
    render->along.alpha = roll_number(w, 0, 1, true);
    render->along.color = roll_color(w, true);
}

static fv_emitter_def roll_emitter(workshop *w, int index) {
    fv_emitter_def def = fv_default_emitter_def();
    def.space.type = (fv_space_type)roll_below(w->dice, 3);
    def.aim = !w->is_smooth && one_in(w->dice, 4) ? FV_AIM_SPACE : FV_AIM_EMITTER;
    def.duration = roll(w->dice, 0.5, 1.5);
    def.delay = one_in(w->dice, 3) ? roll(w->dice, 0, 0.2) : 0;
    def.prewarm = one_in(w->dice, 3) ? roll(w->dice, 0, 2) : 0;
    def.planar = one_in(w->dice, 4);
    roll_spawn(w, &def.spawn, &w->bursts[index]);
    roll_shape(w, &def.shape);
    roll_start(w, &def.start);
    def.forces = w->forces[index];
    def.force_count = roll_below(w->dice, MOST_FORCES + 1);
    for (int i = 0; i < def.force_count; i++) {
        w->forces[index][i] = roll_force(w, def.planar);
    }
    def.size = roll_number(w, 0, 2, true);
    def.color = roll_color(w, true);
    def.alpha = roll_number(w, 0, 1, true);
    def.emission = roll_number(w, 0, 4, true);
    roll_scale(w, &def.scale, true);
    def.data = w->channels[index];
    def.data_count = roll_below(w->dice, MOST_CHANNELS + 1);
    for (int i = 0; i < def.data_count; i++) {
        w->channels[index][i] = roll_channel(w, i);
    }
    roll_render(w, &def.render);
    if (!w->is_smooth) {
        roll_rough_parts(w, index, &def);
    }
    return def;
}

fv_effect *roll_effect(dice *d, effect_kind kind, const fv_allocator *allocator, fv_error *error) {
    static workshop w;
    w = (workshop){.dice = d, .is_smooth = kind == SMOOTH_EFFECT};
    fv_palette_def palette = {.name = "main", .ramp = roll_gradient(&w, true)};
    fv_parameter_def parameter = {"p", roll(d, 0.5, 1)};
    fv_emitter_def emitters[EMITTERS];
    for (int i = 0; i < EMITTERS; i++) {
        emitters[i] = roll_emitter(&w, i);
        if (kind == RIBBON_EFFECT) {
            roll_ribbon(&w, &emitters[i].render);
        }
    }
    fv_effect_def def = {.palettes = &palette,
                         .palette_count = 1,
                         .parameters = &parameter,
                         .parameter_count = 1,
                         .emitters = emitters,
                         .emitter_count = EMITTERS};
    fv_effect_source source = {.allocator = allocator ? *allocator : (fv_allocator){0}};
    return fv_effect_create(&def, &source, error);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; bytes && i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

uint64_t hash_world(uint64_t hash, const fv_world *world, fv_draw_list *list) {
    fv_bounds bounds = fv_world_bounds(world);
    hash = hash_bytes(hash ^ fv_world_hash(world), &bounds, sizeof bounds);
    fv_events events = fv_world_events(world);
    for (int i = 0; i < events.count; i++) {
        const fv_event *event = &events.items[i];
        hash = hash_bytes(hash ^ event->particle, &event->position, sizeof event->position);
    }
    list->wanted_streams = ~0U;
    if (!fv_world_draw(world, NULL, list)) {
        abort();
    }
    for (int i = 0; i < list->batch_count; i++) {
        const fv_batch *batch = &list->batches[i];
        for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
            hash = hash_bytes(hash, fv_batch_stream(batch, (fv_stream)stream),
                              (size_t)batch->strides[stream] * (size_t)batch->count);
        }
    }
    return hash;
}

// The channel may be missing or of the other kind, and then nothing happens.
static void write_at_random(dice *d, fv_world *world, fv_instance instance) {
    float values[40];
    for (int i = 0; i < 40; i++) {
        values[i] = (float)roll(d, 0, 1);
    }
    fv_particle_data data = {"a", one_in(d, 2) ? 1 : 4, values};
    fv_instance_emit_with_data(world, instance, "emitter0", 10, &data, 1, NULL);
    fv_instance_set_data(world, instance, NULL, "b", values[0]);
}

// Has the instance give birth on a shard that is stretched by a pose of its own.
static void give_surface(dice *d, fv_world *world, fv_instance instance) {
    fv_builtin_mesh_storage storage;
    fv_particle_mesh shard = fv_builtin_mesh_build(FV_MESH_SHARD, &storage);
    fv_mesh_def mesh = {.vertex_count = shard.vertex_count, .positions.data = shard.positions};
    fv_receiver_def def = fv_default_receiver_def();
    def.geometry = fv_geometry_from_mesh(&mesh, NULL);
    def.node = fv_node_create(world, fv_world_root(world), roll_pose(d));
    if (!def.geometry ||
        !fv_instance_set_surface(world, instance, fv_receiver_create(world, &def))) {
        abort();
    }
    fv_node_set_transform(world, def.node, roll_pose(d));
    fv_geometry_release(def.geometry);
}

// Does one of the things that a game might do between steps.
static void meddle(dice *d, fv_world *world, fv_instance instance, fv_effect *effect) {
    int action = roll_below(d, 12);
    if (action == 0) {
        fv_instance_set_transform(world, instance, roll_pose(d));
    } else if (action == 1) {
        fv_instance_set_parameter(world, instance, "p", roll(d, 0, 1.5));
    } else if (action == 2) {
        fv_instance_emit(world, instance, NULL, roll_below(d, 300));
    } else if (action == 3) {
        fv_space space = {.type = (fv_space_type)roll_below(d, 3)};
        fv_instance_set_space(world, instance, &space);
    } else if (action == 4 && one_in(d, 3)) {
        fv_effect *other = roll_effect(d, one_in(d, 3) ? RIBBON_EFFECT : ANY_EFFECT, NULL, NULL);
        fv_effect_assign(effect, other);
        fv_effect_release(other);
    } else if (action == 5) {
        write_at_random(d, world, instance);
    } else if (action == 6) {
        give_surface(d, world, instance);
    }
}

uint64_t hash_random_run(uint64_t seed, fv_simd simd) {
    dice d = {seed};
    fv_world_def def = fv_default_world_def();
    def.simd = simd;
    fv_world *world = fv_world_create(&def, NULL);
    fv_effect *effect = roll_effect(&d, seed % 3 == 0 ? RIBBON_EFFECT : ANY_EFFECT, NULL, NULL);
    fv_draw_list *list = fv_draw_list_create(NULL);
    if (!world || !effect || !list) {
        abort();
    }
    fv_play_def play = fv_default_play_def();
    play.parent = fv_node_create(world, fv_world_root(world), roll_pose(&d));
    fv_instance instance = fv_play(world, effect, &play);
    uint64_t hash = 0;
    for (int frame = 1; frame <= 40; frame++) {
        meddle(&d, world, instance, effect);
        fv_world_step(world, one_in(&d, 8) ? roll(&d, 0, 0.3) : 1.0 / 60);
        hash = frame % 10 == 0 ? hash_world(hash, world, list) : hash;
    }
    fv_draw_list_destroy(list);
    fv_effect_release(effect);
    fv_world_destroy(world);
    return hash;
}
