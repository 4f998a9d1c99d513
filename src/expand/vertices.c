// Writes vertices, a vector of particles at a time. The build compiles this file once for each
// instruction set, and names its function in FV_VERTEX_KERNEL.
#include "expand/colors.h"
#include "expand/scatter.h"
#include "expand/segments.h"
#include "expand/view.h"

static void find_pose(const fv_expand_job *job, const records *particles, vpose *pose) {
    const vuint *words = particles->words;
    vvec3 position = vector_in(words + WORD_POSITION);
    vvec3 size = size_as_seen(job, particles);
    vfloat turns = v_from_int(words[WORD_EMISSION_ROTATION] >> 16) * (1.0f / 65536.0f);
    switch (job->material->type) {
    case FV_RENDER_BILLBOARD:
        *pose = v_billboard_pose(view_of(job), position, size.x, size.y, turns);
        break;
    case FV_RENDER_STRETCHED:
        *pose = v_stretched_pose(view_of(job), position, size.x, size.y,
                                 vector_in(words + WORD_EXTRA), v_splat(job->material->stretch));
        break;
    case FV_RENDER_HORIZONTAL:
        *pose = v_horizontal_pose(position, size.x, size.y, turns);
        break;
    case FV_RENDER_VERTICAL:
        *pose = v_vertical_pose(view_of(job), position, size.x, size.y, turns);
        break;
    default:
        *pose = v_oriented_pose(position, size, vector_in(words + WORD_EXTRA),
                                v_from_bits(words[WORD_EXTRA + 3]));
    }
}

FV_KERNEL vfloat magnitude(vfloat value) {
    return v_max(value, -value);
}

/// Whether all of the box around the mesh is in front of the near plane.
FV_KERNEL vmask is_clear_of_eye(const fv_expand_job *job, const vpose *pose) {
    const float *plane = job->screen.clearance;
    vvec3 normal = splat_floats(plane);
    vvec3 middle =
        v_pose_point(*pose, splat_floats(job->material->pivot), splat_floats(job->mesh_middle));
    vvec3 slopes = v3(magnitude(v3_dot(pose->axes.x, normal) * pose->size.x),
                      magnitude(v3_dot(pose->axes.y, normal) * pose->size.y),
                      magnitude(v3_dot(pose->axes.z, normal) * pose->size.z));
    return v_less(v3_dot(slopes, splat_floats(job->mesh_reach)), apply_row(plane, middle));
}

/// Pixels from the viewport's top left.
FV_KERNEL vvec3 project(const fv_expand_job *job, vvec3 point) {
    const fv_screen *screen = &job->screen;
    vvec3 pixels = v3(apply_row(screen->x, point), apply_row(screen->y, point),
                      job->def->flat ? point.z : apply_row(screen->z, point));
    if (!screen->is_perspective) {
        return pixels;
    }
    return v3_scale(pixels, 1.0f / v_max(apply_row(screen->w, point), v_splat(1e-20f)));
}

/// Which of the mesh's vertices the written ones from `first` on are. The last fills the group.
FV_KERNEL void find_group(const fv_expand_job *job, int first, size_t group[GROUP]) {
    for (int i = 0; i < GROUP; i++) {
        int vertex = first + i < job->copy_vertices ? first + i : job->copy_vertices - 1;
        group[i] = job->def->indices == FV_INDEX_NONE ? job->mesh->indices[vertex] : (size_t)vertex;
    }
}

FV_KERNEL vvec3 place_vertex(const fv_expand_job *job, const vpose *pose, size_t vertex) {
    return v_pose_point(*pose, splat_floats(job->material->pivot),
                        splat_floats(job->mesh->positions + 3 * vertex));
}

FV_KERNEL void to_pixels(const fv_expand_job *job, const vpose *pose, vvec3 points[GROUP]) {
    for (int i = 0; i < GROUP; i++) {
        points[i] = project(job, points[i]);
    }
    if (pose && (job->def->snap || job->material->snap) && job->material->type != FV_RENDER_MESH) {
        vvec3 corner = project(job, place_vertex(job, pose, 0));
        for (int i = 0; i < GROUP; i++) {
            points[i].x = (points[i].x - corner.x) + v_snap(corner.x);
            points[i].y = (points[i].y - corner.y) + v_snap(corner.y);
        }
    }
    fv_viewport viewport = job->target->viewport;
    for (int i = 0; i < GROUP; i++) {
        points[i].x = viewport.x + points[i].x;
        points[i].y = viewport.y + (job->def->y_down ? points[i].y : viewport.height - points[i].y);
    }
}

/// What multiplies the y of a position or a normal that is in the root's axes.
FV_KERNEL float y_factor(const fv_expand_job *job) {
    return job->def->y_down && !job->def->pixels ? -1.0f : 1.0f;
}

/// `pose` is for snapping, and is NULL for a ribbon.
FV_KERNEL void write_points(const fv_expand_job *job, const vpose *pose, vvec3 points[GROUP],
                            const destination *to) {
    for (int i = 0; i < GROUP; i++) {
        points[i].y = points[i].y * y_factor(job);
    }
    if (job->def->pixels) {
        to_pixels(job, pose, points);
    }
    if (job->def->flat) {
        scatter_pairs(job->target->positions, *to, points);
    } else {
        scatter_triples(job->target->positions, *to, points);
    }
}

static void write_positions(const fv_expand_job *job, const vpose *pose, const size_t group[GROUP],
                            const destination *to) {
    vvec3 points[GROUP];
    for (int i = 0; i < GROUP; i++) {
        points[i] = place_vertex(job, pose, group[i]);
    }
    write_points(job, pose, points, to);
}

static void write_mesh_normals(const fv_expand_job *job, const vpose *pose,
                               const size_t group[GROUP], const destination *to) {
    vvec3 normals[GROUP];
    for (int i = 0; i < GROUP; i++) {
        normals[i] = v_pose_normal(*pose, splat_floats(job->mesh->normals + 3 * group[i]));
        normals[i].y = normals[i].y * y_factor(job);
    }
    scatter_triples(job->target->normals, *to, normals);
}

static void write_quad_normals(const fv_expand_job *job, vvec3 front, const destination *to) {
    vuint words[4] = {v_bits(front.x), v_bits(front.y * y_factor(job)), v_bits(front.z)};
    scatter_shared(job->target->normals, *to, job->copy_vertices, words, 12);
}

FV_KERNEL vregion region_of(const fv_expand_job *job, const records *particles, int copy) {
    const fv_material *material = job->material;
    vregion region = {v_splat(material->region[0]), v_splat(material->region[1]),
                      v_splat(material->region[2]), v_splat(material->region[3])};
    if (!job->streams[FV_STREAM_FRAME]) {
        return region;
    }
    vuint frame = (particles->words[WORD_FRAMES] >> (16 * copy)) & 0xffffU;
    return v_frame_region(region, v_splat((float)material->columns), v_splat((float)material->rows),
                          v_from_int(frame));
}

static void write_uvs(const fv_expand_job *job, const vregion *region, const size_t group[GROUP],
                      const destination *to) {
    static const float no_uv[2] = {0, 0};
    vvec3 uvs[GROUP];
    for (int i = 0; i < GROUP; i++) {
        const float *uv = job->mesh->uvs ? job->mesh->uvs + 2 * group[i] : no_uv;
        uvs[i].x = region->x + uv[0] * region->width;
        uvs[i].y = region->y + uv[1] * region->height;
    }
    scatter_pairs(job->target->uvs, *to, uvs);
}

static void write_colors(const fv_expand_job *job, const records *particles, int copy,
                         const destination *to, int vertices) {
    vfloat alpha = half_in(particles->words[WORD_BLUE_ALPHA] >> 16);
    if (fades_near_eye(job)) {
        alpha = alpha * near_fade_of(job, particles);
    }
    if (job->copies > 1) {
        vfloat next = v_from_int(particles->words[WORD_FRAME_BLEND] & 0xffffU) / 65535.0f;
        alpha = alpha * (copy == 0 ? 1.0f - next : next);
    }
    vvec3 light = light_of(job->def, particles);
    if (job->def->colors >= FV_COLOR_LINEAR_BYTES) {
        vuint words[4] = {color_bytes(job, light, alpha)};
        scatter_shared(job->target->colors, *to, vertices, words, 4);
        return;
    }
    light = is_premultiplied(job) ? v3_scale(light, alpha) : light;
    vuint words[4] = {v_bits(light.x), v_bits(light.y), v_bits(light.z), v_bits(alpha)};
    scatter_shared(job->target->colors, *to, vertices, words, 16);
}

FV_KERNEL void write_copy(const fv_expand_job *job, const records *particles, const vpose *pose,
                          int copy, destination to) {
    const fv_expand_target *target = job->target;
    bool is_mesh = job->material->type == FV_RENDER_MESH;
    if (target->colors.first) {
        write_colors(job, particles, copy, &to, job->copy_vertices);
    }
    if (target->normals.first && !is_mesh) {
        write_quad_normals(job, pose->axes.z, &to);
    }
    vregion region = region_of(job, particles, copy);
    for (int first = 0; first < job->copy_vertices; first += GROUP, to.first += GROUP) {
        size_t group[GROUP];
        find_group(job, first, group);
        to.vertices = job->copy_vertices - first < GROUP ? job->copy_vertices - first : GROUP;
        write_positions(job, pose, group, &to);
        if (target->uvs.first) {
            write_uvs(job, &region, group, &to);
        }
        if (target->normals.first && is_mesh) {
            write_mesh_normals(job, pose, group, &to);
        }
    }
}

FV_KERNEL void drop_those_behind(const fv_expand_job *job, records *particles, vpose *pose) {
    unsigned all = (1U << particles->count) - 1;
    unsigned clear = v_mask_bits(is_clear_of_eye(job, pose)) & all;
    if (clear != all) {
        keep_records(particles, clear);
        find_pose(job, particles, pose);
    }
}

static void write_ribbon_colors(const fv_expand_job *job, const segments *quads, int copy,
                                const size_t group[GROUP], destination to) {
    for (int i = 0; i < to.vertices; i++, to.first++) {
        write_colors(job, &quads->points[end_of_corner(job, group[i])], copy, &to, 1);
    }
}

static void write_ribbon_copy(const fv_expand_job *job, const segments *quads, int copy,
                              destination to) {
    const fv_expand_target *target = job->target;
    if (target->normals.first) {
        write_quad_normals(job, front_of(quads), &to);
    }
    vregion region = region_of(job, &quads->points[0], copy);
    for (int first = 0; first < job->copy_vertices; first += GROUP, to.first += GROUP) {
        size_t group[GROUP];
        vvec3 points[GROUP];
        vvec3 uvs[GROUP];
        find_group(job, first, group);
        to.vertices = job->copy_vertices - first < GROUP ? job->copy_vertices - first : GROUP;
        for (int i = 0; i < GROUP; i++) {
            const vuint *edges = quads->edges[end_of_corner(job, group[i])];
            float v = job->mesh->uvs[2 * group[i] + 1];
            points[i] = edge_as_seen(job, quads, end_of_corner(job, group[i]),
                                     v == 0 ? WORD_TOP : WORD_BOTTOM);
            uvs[i].x = region.x + v_from_bits(edges[WORD_U]) * region.width;
            uvs[i].y = region.y + v * region.height;
        }
        write_points(job, NULL, points, &to);
        if (target->uvs.first) {
            scatter_pairs(target->uvs, to, uvs);
        }
        if (target->colors.first) {
            write_ribbon_colors(job, quads, copy, group, to);
        }
    }
}

static int write_ribbons(const fv_expand_job *job) {
    size_t per_quad = (size_t)job->copies * job->copy_vertices;
    segments quads = {0};
    int kept = 0;
    for (int next = 0; load_segments(job, &next, &quads) > 0; kept += quads.count) {
        for (int copy = 0; copy < job->copies; copy++) {
            size_t vertex = kept * per_quad + (size_t)copy * job->copy_vertices;
            write_ribbon_copy(job, &quads, copy,
                              (destination){vertex, per_quad, GROUP, quads.count});
        }
    }
    return kept;
}

int FV_VERTEX_KERNEL(const fv_expand_job *job) {
    if (job->material->type == FV_RENDER_RIBBON) {
        return write_ribbons(job);
    }
    size_t per_particle = (size_t)job->copies * job->copy_vertices;
    records particles = {0};
    int kept = 0;
    for (int first = 0; first < job->count; first += FV_LANES) {
        int left = job->count - first;
        vpose pose;
        load_records(job, (size_t)first, left < FV_LANES ? left : FV_LANES, &particles);
        find_pose(job, &particles, &pose);
        if (job->def->pixels) {
            drop_those_behind(job, &particles, &pose);
        }
        for (int copy = 0; copy < job->copies && particles.count > 0; copy++) {
            size_t vertex = kept * per_particle + (size_t)copy * job->copy_vertices;
            write_copy(job, &particles, &pose, copy,
                       (destination){vertex, per_particle, GROUP, particles.count});
        }
        kept += particles.count;
    }
    return kept;
}
