#include "motion.h"

#include <math.h>

#define DEGREES_PER_RADIAN (180 / M_PI)

static bool is_same(fv_vec3 a, fv_vec3 b) {
    fv_vec3 gap = fv_subtract(a, b);
    return fv_dot(gap, gap) <= 1e-28 * fv_dot(a, a);
}

static double ratio(double a, double b, double if_undefined) {
    return b != 0 ? a / b : if_undefined;
}

static fv_transform transform_of(const thing_pose *pose) {
    return (fv_transform){pose->channels[CHANNEL_POSITION],
                          fv_quat_from_euler(pose->channels[CHANNEL_ROTATION]),
                          pose->channels[CHANNEL_SCALE]};
}

static bool give_pose(node_motion *motion, bool teleports) {
    fv_transform transform = transform_of(&motion->pose);
    return teleports ? fv_node_teleport(motion->world, motion->node, transform)
                     : fv_node_set_transform(motion->world, motion->node, transform);
}

static bool has_ended(const motion_track *track, double time) {
    return time + SAME_TIME >= track->start + track->over;
}

static fv_vec3 value_at(const motion_track *track, double time) {
    if (has_ended(track, time)) {
        return track->to;
    }
    double fraction = fmax(0, (time - track->start) / track->over);
    return fv_add(track->from, fv_scale(fv_subtract(track->to, track->from), fraction));
}

// Finds the rotation and scale of a matrix, without any shear that it has.
static void take_apart(const fv_matrix *matrix, thing_pose *pose) {
    fv_vec3 x = matrix->x;
    fv_vec3 y = matrix->y;
    fv_vec3 z = matrix->z;
    double mirror = fv_dot(fv_cross(x, y), z) < 0 ? -1 : 1;
    fv_vec3 scale = {mirror * fv_length(x), fv_length(y), fv_length(z)};
    pose->channels[CHANNEL_SCALE] = scale;
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) {
        return;
    }
    x = fv_scale(x, 1 / scale.x);
    double level = hypot(x.x, x.y);
    // With the x axis straight along z, turns about x and about z are the same thing.
    bool is_locked = level < 1e-9;
    fv_vec3 radians = {is_locked ? 0 : atan2(y.z / scale.y, z.z / scale.z), atan2(-x.z, level),
                       is_locked ? atan2(-y.x, y.y) : atan2(x.y, x.x)};
    pose->channels[CHANNEL_ROTATION] = fv_scale(radians, DEGREES_PER_RADIAN);
}

// Where each channel of `goal` is, once the pose `before` has become `after` with nothing moving.
static thing_pose carry_over(const thing_pose *goal, const thing_pose *before,
                             const thing_pose *after, const fv_matrix *local) {
    fv_matrix old = fv_matrix_from_transform(transform_of(before));
    fv_vec3 way = fv_subtract(goal->channels[CHANNEL_POSITION], old.position);
    fv_vec3 in_own_axes = {ratio(fv_dot(way, old.x), fv_dot(old.x, old.x), way.x),
                           ratio(fv_dot(way, old.y), fv_dot(old.y, old.y), way.y),
                           ratio(fv_dot(way, old.z), fv_dot(old.z, old.z), way.z)};
    fv_vec3 turn =
        fv_subtract(goal->channels[CHANNEL_ROTATION], before->channels[CHANNEL_ROTATION]);
    fv_vec3 scale = goal->channels[CHANNEL_SCALE];
    fv_vec3 old_scale = before->channels[CHANNEL_SCALE];
    fv_vec3 new_scale = after->channels[CHANNEL_SCALE];
    return (thing_pose){{
        [CHANNEL_POSITION] = fv_matrix_map_point(local, in_own_axes),
        [CHANNEL_ROTATION] = fv_add(after->channels[CHANNEL_ROTATION], turn),
        [CHANNEL_SCALE] = {scale.x * ratio(new_scale.x, old_scale.x, 1),
                           scale.y * ratio(new_scale.y, old_scale.y, 1),
                           scale.z * ratio(new_scale.z, old_scale.z, 1)},
    }};
}

static bool has_same_axes(const fv_matrix *a, const fv_matrix *b) {
    return is_same(a->x, b->x) && is_same(a->y, b->y) && is_same(a->z, b->z);
}

// Whether the node's pose, which goes in `local`, is no longer the one that it was given.
static bool has_new_parent(const node_motion *motion, fv_matrix *local) {
    fv_matrix given = fv_matrix_from_transform(transform_of(&motion->pose));
    *local = given;
    fv_node_local_matrix(motion->world, motion->node, local);
    return !has_same_axes(&given, local) || !is_same(given.position, local->position);
}

// A node that gets a new parent keeps its place on screen, so its own pose changes. This takes
// up that pose, and sends the running moves on to where they were going.
static void notice_new_parent(node_motion *motion) {
    fv_matrix local;
    if (!has_new_parent(motion, &local)) {
        return;
    }
    thing_pose before = motion->pose;
    fv_matrix given = fv_matrix_from_transform(transform_of(&before));
    motion->pose.channels[CHANNEL_POSITION] = local.position;
    if (!has_same_axes(&given, &local)) {
        take_apart(&local, &motion->pose);
    }
    thing_pose from;
    thing_pose to;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        from.channels[c] = motion->tracks[c].from;
        to.channels[c] = motion->tracks[c].to;
    }
    motion->path_start = carry_over(&motion->path_start, &before, &motion->pose, &local);
    from = carry_over(&from, &before, &motion->pose, &local);
    to = carry_over(&to, &before, &motion->pose, &local);
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        motion_track *track = &motion->tracks[c];
        track->from = track->is_running ? from.channels[c] : motion->pose.channels[c];
        track->to = track->is_running ? to.channels[c] : motion->pose.channels[c];
    }
}

bool motion_start(node_motion *motion, fv_world *world, fv_node node, thing_pose pose) {
    *motion = (node_motion){.world = world, .node = node, .pose = pose, .step_start = -1};
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        motion->tracks[c].to = pose.channels[c];
    }
    return give_pose(motion, true);
}

void motion_enter_step(node_motion *motion, double step_start) {
    if (motion->step_start != step_start) {
        motion->step_start = step_start;
        motion->path_start = motion->pose;
        motion->has_teleported = false;
    }
}

static void set_channel(node_motion *motion, int which, fv_vec3 value, bool teleports) {
    motion->pose.channels[which] = value;
    if (teleports) {
        motion->path_start.channels[which] = value;
        motion->has_teleported = true;
    }
}

bool motion_begin(node_motion *motion, const scene_entry *move) {
    notice_new_parent(motion);
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        if (!move->moves[c]) {
            continue;
        }
        // It starts at its own time, not the step's, so that every frame rate gives one path.
        motion->tracks[c] = (motion_track){.from = value_at(&motion->tracks[c], move->time),
                                           .to = move->target.channels[c],
                                           .start = move->time,
                                           .over = move->over,
                                           .teleports = move->teleport,
                                           .is_running = move->over > 0};
        if (move->over == 0) {
            set_channel(motion, c, move->target.channels[c], move->teleport);
        }
    }
    return move->over > 0 || give_pose(motion, move->teleport);
}

bool motion_is_running(const node_motion *motion) {
    const motion_track *tracks = motion->tracks;
    return tracks[CHANNEL_POSITION].is_running || tracks[CHANNEL_ROTATION].is_running ||
           tracks[CHANNEL_SCALE].is_running;
}

bool motion_advance(node_motion *motion, double time) {
    notice_new_parent(motion);
    bool teleports = false;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        motion_track *track = &motion->tracks[c];
        if (track->is_running) {
            set_channel(motion, c, value_at(track, time), track->teleports);
            teleports = teleports || track->teleports;
            track->is_running = !has_ended(track, time);
        }
    }
    return give_pose(motion, teleports);
}

bool motion_changes_flatness(const node_motion *motion, double time) {
    const motion_track *track = &motion->tracks[CHANNEL_SCALE];
    fv_vec3 now = motion->pose.channels[CHANNEL_SCALE];
    fv_vec3 then = track->is_running ? value_at(track, time) : now;
    return (now.x == 0) != (then.x == 0) || (now.y == 0) != (then.y == 0) ||
           (now.z == 0) != (then.z == 0);
}

bool motion_rewind(node_motion *motion, double step_start) {
    // One that got a new parent after its move may have a shear, which no pose here could restore.
    fv_matrix local;
    motion->is_rewound = motion->step_start == step_start &&
                         fv_node_is_valid(motion->world, motion->node) &&
                         !has_new_parent(motion, &local);
    return !motion->is_rewound ||
           fv_node_teleport(motion->world, motion->node, transform_of(&motion->path_start));
}

bool motion_retrace(node_motion *motion) {
    return !motion->is_rewound || give_pose(motion, false);
}
