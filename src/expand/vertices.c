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

/// What multiplies the y of a normal.
FV_KERNEL float y_factor(const fv_expand_job *job) {
    return job->def->y_down && !job->def->pixels ? -1.0f : 1.0f;
}

/// To the host's coordinates. `pose` is for snapping, and is NULL for a ribbon.
FV_KERNEL void convert_points(const fv_expand_job *job, const vpose *pose, vvec3 points[GROUP]) {
    if (job->def->pixels) {
        to_pixels(job, pose, points);
        return;
    }
    for (int i = 0; job->def->y_down && i < GROUP; i++) {
        points[i].y = -points[i].y;
    }
}

FV_KERNEL void write_points(const fv_expand_job *job, const vvec3 points[GROUP],
                            const destination *to) {
    if (job->def->flat) {
        scatter_pairs(job->target->positions, *to, points);
    } else {
        scatter_triples(job->target->positions, *to, points);
    }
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
    vuint words[4] = {v_bits(front.x), v_bits(front.y * y_factor(job)), v_bits(front.z),
                      v_bits(front.z)};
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
    region = v_frame_region(region, v_splat((float)material->columns),
                            v_splat((float)material->rows), v_from_int(frame));
    vuint mirrors = particles->words[WORD_FRAME_BLEND] >> 16;
    vfloat across = region.width * v_from_int(mirrors & 1U);
    vfloat down = region.height * v_from_int(mirrors >> 1);
    return (vregion){region.x + across, region.y + down, region.width - 2.0f * across,
                     region.height - 2.0f * down};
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

// One word of bytes, or four floats.
FV_KERNEL void find_color(const fv_expand_job *job, const records *particles, int copy,
                          vuint words[4]) {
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
        words[0] = color_bytes(job, light, alpha);
        return;
    }
    light = is_premultiplied(job) ? v3_scale(light, alpha) : light;
    words[0] = v_bits(light.x);
    words[1] = v_bits(light.y);
    words[2] = v_bits(light.z);
    words[3] = v_bits(alpha);
}

static void write_color(const fv_expand_job *job, const vuint words[4], const destination *to,
                        int vertices) {
    if (job->def->colors >= FV_COLOR_LINEAR_BYTES) {
        scatter_shared(job->target->colors, *to, vertices, words, 4);
    } else {
        scatter_shared(job->target->colors, *to, vertices, words, 16);
    }
}

// Each stage runs over several vectors. One at a time, each would wait on its own long chain.
enum {
    STAGE_VECTORS = 64 / FV_LANES
};

typedef struct stage {
    records particles[STAGE_VECTORS];
    vpose poses[STAGE_VECTORS];
    destination places[STAGE_VECTORS];
    int vectors;
} stage;

// What all of a particle's vertices have in common.
static void write_shared(const fv_expand_job *job, const stage *s, int copy) {
    const fv_expand_target *target = job->target;
    vuint colors[STAGE_VECTORS][4];
    for (int i = 0; target->colors.first && i < s->vectors; i++) {
        find_color(job, &s->particles[i], copy, colors[i]);
    }
    for (int i = 0; target->colors.first && i < s->vectors; i++) {
        write_color(job, colors[i], &s->places[i], job->copy_vertices);
    }
    bool is_quad = job->material->type != FV_RENDER_MESH;
    for (int i = 0; target->normals.first && is_quad && i < s->vectors; i++) {
        write_quad_normals(job, s->poses[i].axes.z, &s->places[i]);
    }
}

static void write_group(const fv_expand_job *job, const stage *s, int copy,
                        const size_t group[GROUP]) {
    const fv_expand_target *target = job->target;
    vvec3 points[STAGE_VECTORS][GROUP];
    for (int i = 0; i < s->vectors; i++) {
        for (int vertex = 0; vertex < GROUP; vertex++) {
            points[i][vertex] = place_vertex(job, &s->poses[i], group[vertex]);
        }
    }
    for (int i = 0; i < s->vectors; i++) {
        convert_points(job, &s->poses[i], points[i]);
    }
    for (int i = 0; i < s->vectors; i++) {
        write_points(job, points[i], &s->places[i]);
    }
    for (int i = 0; target->uvs.first && i < s->vectors; i++) {
        vregion region = region_of(job, &s->particles[i], copy);
        write_uvs(job, &region, group, &s->places[i]);
    }
    bool is_mesh = job->material->type == FV_RENDER_MESH;
    for (int i = 0; target->normals.first && is_mesh && i < s->vectors; i++) {
        write_mesh_normals(job, &s->poses[i], group, &s->places[i]);
    }
}

// Moves the stage's places past the copy.
static void write_copy(const fv_expand_job *job, stage *s, int copy) {
    write_shared(job, s, copy);
    for (int first = 0; first < job->copy_vertices; first += GROUP) {
        size_t group[GROUP];
        find_group(job, first, group);
        int vertices = job->copy_vertices - first < GROUP ? job->copy_vertices - first : GROUP;
        for (int i = 0; i < s->vectors; i++) {
            s->places[i].vertices = vertices;
        }
        write_group(job, s, copy, group);
        for (int i = 0; i < s->vectors; i++) {
            s->places[i].first += (size_t)vertices;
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
    vuint colors[2][4];
    for (int end = 0; end < 2; end++) {
        find_color(job, &quads->points[end], copy, colors[end]);
    }
    for (int i = 0; i < to.vertices; i++, to.first++) {
        write_color(job, colors[end_of_corner(job, group[i])], &to, 1);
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
        convert_points(job, NULL, points);
        write_points(job, points, &to);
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

// Takes the particles from `first` on. `kept` counts those that are not left out.
static void load_stage(const fv_expand_job *job, int first, int *kept, stage *s) {
    for (s->vectors = 0; s->vectors < STAGE_VECTORS && first < job->count; first += FV_LANES) {
        int left = job->count - first;
        load_records(job, (size_t)first, left < FV_LANES ? left : FV_LANES,
                     &s->particles[s->vectors++]);
    }
    for (int i = 0; i < s->vectors; i++) {
        find_pose(job, &s->particles[i], &s->poses[i]);
    }
    size_t per_particle = (size_t)job->copies * job->copy_vertices;
    for (int i = 0; i < s->vectors; i++) {
        if (job->def->pixels) {
            drop_those_behind(job, &s->particles[i], &s->poses[i]);
        }
        s->places[i] =
            (destination){*kept * per_particle, per_particle, GROUP, s->particles[i].count};
        *kept += s->particles[i].count;
    }
}

int FV_VERTEX_KERNEL(const fv_expand_job *job) {
    if (job->material->type == FV_RENDER_RIBBON) {
        return write_ribbons(job);
    }
    stage s;
    // Words of streams that the batch lacks are read, though nothing comes of them.
    int vectors = (job->count + FV_LANES - 1) / FV_LANES;
    memset(s.particles, 0,
           (size_t)(vectors < STAGE_VECTORS ? vectors : STAGE_VECTORS) * sizeof *s.particles);
    int kept = 0;
    for (int first = 0; first < job->count; first += STAGE_VECTORS * FV_LANES) {
        load_stage(job, first, &kept, &s);
        for (int copy = 0; copy < job->copies; copy++) {
            write_copy(job, &s, copy);
        }
    }
    return kept;
}
