// Writes vertices, a vector of particles at a time. The build compiles this file once for each
// instruction set, and names its function in FV_VERTEX_KERNEL.
#include "expand/colors.h"

/// Where the vertices of one vector of particles go.
typedef struct destination {
    size_t first;        ///< The first particle's first vertex.
    size_t per_particle; ///< Vertices.
    int count;           ///< Particles.
} destination;

FV_KERNEL vvec3 splat_floats(const float floats[3]) {
    return v3_splat(floats[0], floats[1], floats[2]);
}

FV_KERNEL vview view_of(const fv_expand_job *job) {
    return (vview){splat_floats(job->view.right), splat_floats(job->view.up),
                   splat_floats(job->view.eye), v_splat(job->view.eye[3]),
                   v_splat(job->camera_is_y_down ? -1.0f : 1.0f)};
}

static void find_pose(const fv_expand_job *job, const records *particles, vpose *pose) {
    const vuint *words = particles->words;
    vvec3 position = vector_in(words + WORD_POSITION);
    vfloat width = half_in(words[WORD_SIZE]);
    vfloat height = half_in(words[WORD_SIZE] >> 16);
    vfloat turns = v_from_int(words[WORD_EMISSION_ROTATION] >> 16) * (1.0f / 65536.0f);
    switch (job->material->type) {
    case FV_RENDER_BILLBOARD:
        *pose = v_billboard_pose(view_of(job), position, width, height, turns);
        break;
    case FV_RENDER_STRETCHED:
        *pose = v_stretched_pose(view_of(job), position, width, height,
                                 vector_in(words + WORD_EXTRA), v_splat(job->material->stretch));
        break;
    case FV_RENDER_HORIZONTAL:
        *pose = v_horizontal_pose(position, width, height, turns);
        break;
    case FV_RENDER_VERTICAL:
        *pose = v_vertical_pose(view_of(job), position, width, height, turns);
        break;
    default:
        *pose = v_oriented_pose(position, v3(width, height, v_from_bits(words[WORD_EXTRA + 4])),
                                vector_in(words + WORD_EXTRA), v_from_bits(words[WORD_EXTRA + 3]));
    }
}

FV_KERNEL vfloat apply_row(const float row[4], vvec3 point) {
    return v3_dot(splat_floats(row), point) + row[3];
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

/// Writes one member, of `width` words, to the same vertex of each particle.
FV_KERNEL void scatter(fv_vertex_array array, destination to, int vertex, const vuint *words,
                       int width) {
    uint32_t columns[4][FV_LANES];
    memcpy(columns, words, (size_t)width * sizeof(vuint));
    char *out = (char *)array.first + (to.first + (size_t)vertex) * (size_t)array.stride;
    size_t step = to.per_particle * (size_t)array.stride;
    for (int lane = 0; lane < to.count; lane++) {
        for (int word = 0; word < width; word++) {
            memcpy(out + (size_t)lane * step + 4 * word, &columns[word][lane], 4);
        }
    }
}

FV_KERNEL void scatter_vector(fv_vertex_array array, destination to, int vertex, vvec3 vector,
                              bool is_flat) {
    vuint words[3] = {v_bits(vector.x), v_bits(vector.y), v_bits(vector.z)};
    if (is_flat) {
        scatter(array, to, vertex, words, 2);
    } else {
        scatter(array, to, vertex, words, 3);
    }
}

/// Which of the mesh's vertices a written one is.
FV_KERNEL size_t mesh_vertex(const fv_expand_job *job, int vertex) {
    return job->def->indices == FV_INDEX_NONE ? job->mesh->indices[vertex] : (size_t)vertex;
}

FV_KERNEL vvec3 place_vertex(const fv_expand_job *job, const vpose *pose, int vertex) {
    return v_pose_point(*pose, splat_floats(job->material->pivot),
                        splat_floats(job->mesh->positions + 3 * mesh_vertex(job, vertex)));
}

static void write_positions(const fv_expand_job *job, const vpose *pose, destination to) {
    for (int vertex = 0; vertex < job->copy_vertices; vertex++) {
        vvec3 point = place_vertex(job, pose, vertex);
        point.y = job->def->y_down ? -point.y : point.y;
        scatter_vector(job->target->positions, to, vertex, point, job->def->flat);
    }
}

static void write_pixels(const fv_expand_job *job, const vpose *pose, destination to) {
    bool snaps = (job->def->snap || job->material->snap) && job->material->type != FV_RENDER_MESH;
    fv_viewport viewport = job->target->viewport;
    vvec3 corner = v3_splat(0.0f, 0.0f, 0.0f);
    for (int vertex = 0; vertex < job->copy_vertices; vertex++) {
        vvec3 pixels = project(job, place_vertex(job, pose, vertex));
        if (snaps) {
            corner = vertex == 0 ? pixels : corner;
            pixels.x = (pixels.x - corner.x) + v_snap(corner.x);
            pixels.y = (pixels.y - corner.y) + v_snap(corner.y);
        }
        pixels.x = viewport.x + pixels.x;
        pixels.y = viewport.y + (job->def->y_down ? pixels.y : viewport.height - pixels.y);
        scatter_vector(job->target->positions, to, vertex, pixels, job->def->flat);
    }
}

static void write_normals(const fv_expand_job *job, const vpose *pose, destination to) {
    for (int vertex = 0; vertex < job->copy_vertices; vertex++) {
        const float *own = job->mesh->normals + 3 * mesh_vertex(job, vertex);
        vvec3 normal = job->material->type == FV_RENDER_MESH
                           ? v_pose_normal(*pose, splat_floats(own))
                           : pose->axes.z;
        normal.y = job->def->y_down && !job->def->pixels ? -normal.y : normal.y;
        scatter_vector(job->target->normals, to, vertex, normal, false);
    }
}

static void write_uvs(const fv_expand_job *job, const records *particles, int copy,
                      destination to) {
    static const float no_uv[2] = {0, 0};
    const fv_material *material = job->material;
    vregion region = {v_splat(material->region[0]), v_splat(material->region[1]),
                      v_splat(material->region[2]), v_splat(material->region[3])};
    if (job->streams[FV_STREAM_FRAME]) {
        vuint frame = (particles->words[WORD_FRAMES] >> (16 * copy)) & 0xffffU;
        region = v_frame_region(region, v_splat((float)material->columns),
                                v_splat((float)material->rows), v_from_int(frame));
    }
    for (int vertex = 0; vertex < job->copy_vertices; vertex++) {
        const float *uv = job->mesh->uvs ? job->mesh->uvs + 2 * mesh_vertex(job, vertex) : no_uv;
        vuint words[2] = {v_bits(region.x + uv[0] * region.width),
                          v_bits(region.y + uv[1] * region.height)};
        scatter(job->target->uvs, to, vertex, words, 2);
    }
}

static void write_colors(const fv_expand_job *job, const records *particles, int copy,
                         destination to) {
    vfloat alpha = half_in(particles->words[WORD_BLUE_ALPHA] >> 16);
    if (job->copies > 1) {
        vfloat next = v_from_int(particles->words[WORD_FRAME_BLEND] & 0xffffU) / 65535.0f;
        alpha = alpha * (copy == 0 ? 1.0f - next : next);
    }
    vuint words[4];
    pack_color(job, light_of(job->def, particles), alpha, words);
    for (int vertex = 0; vertex < job->copy_vertices; vertex++) {
        if (job->def->colors >= FV_COLOR_LINEAR_BYTES) {
            scatter(job->target->colors, to, vertex, words, 1);
        } else {
            scatter(job->target->colors, to, vertex, words, 4);
        }
    }
}

FV_KERNEL void write_copy(const fv_expand_job *job, const records *particles, const vpose *pose,
                          int copy, destination to) {
    if (job->def->pixels) {
        write_pixels(job, pose, to);
    } else {
        write_positions(job, pose, to);
    }
    if (job->target->uvs.first) {
        write_uvs(job, particles, copy, to);
    }
    if (job->target->colors.first) {
        write_colors(job, particles, copy, to);
    }
    if (job->target->normals.first) {
        write_normals(job, pose, to);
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

int FV_VERTEX_KERNEL(const fv_expand_job *job) {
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
                       (destination){vertex, per_particle, particles.count});
        }
        kept += particles.count;
    }
    return kept;
}
