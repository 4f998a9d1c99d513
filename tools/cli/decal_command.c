// favilla decal: projects onto a model, and writes the decal as a mesh file.
#include "commands.h"
#include "failure.h"
#include "files.h"
#include "flat_mesh.h"
#include "matrices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// With no --size, the box is this share of the model's longest side.
#define DEFAULT_SHARE 0.25

typedef struct decal_job {
    const options *settings;
    model *source;
    model_pose pose;
    fv_geometry **geometries;      // For each mesh.
    fv_projection_target *targets; // For each part.
    fv_projection box;
    fv_cutter *cutter;
    flat_mesh result;
} decal_job;

static bool check_output(const model *source, const char *output, fv_error *error) {
    for (int i = 0; i < source->file_count; i++) {
        if (file_is_same(source->files[i], output)) {
            return fv_fail(error, FV_ERROR_FILE, "%s: is the model's own file; write to another",
                           output);
        }
    }
    return true;
}

// A time with no animation named means the first.
static bool pose_model(decal_job *job, fv_error *error) {
    const options *settings = job->settings;
    const char *choice = settings->animation ? settings->animation : "0";
    int clip = REST_POSE;
    if (((settings->animation || settings->has_time) &&
         !model_choose_clip(job->source, choice, &clip, error)) ||
        !model_pose_create(&job->pose, job->source, error)) {
        return false;
    }
    model_pose_set(&job->pose, clip, settings->time);
    return true;
}

static bool make_targets(decal_job *job, fv_error *error) {
    const model *source = job->source;
    job->geometries = model_make_geometries(source, error);
    if (!job->geometries) {
        return false;
    }
    job->targets = calloc((size_t)source->part_count, sizeof *job->targets);
    for (int p = 0; job->targets && p < source->part_count; p++) {
        job->targets[p] = (fv_projection_target){job->geometries[source->parts[p].mesh],
                                                 model_part_pose(&job->pose, p)};
    }
    return job->targets || fail_memory(error);
}

// Where a ray along the direction, through the middle of the model, first hits it.
static bool aim_at_middle(decal_job *job, fv_bounds bounds, fv_error *error) {
    fv_vec3 middle = fv_scale(fv_add(bounds.min, bounds.max), 0.5);
    double reach = fv_length(fv_subtract(bounds.max, bounds.min));
    fv_ray ray = {.origin = fv_subtract(middle, fv_scale(fv_normalize(job->box.direction), reach)),
                  .direction = job->box.direction,
                  .max_distance = INFINITY,
                  .back_faces = job->box.back_faces};
    job->box.position = middle;
    for (int p = 0; p < job->source->part_count; p++) {
        fv_ray_hit hit;
        if (!fv_geometry_cast_ray(job->targets[p].geometry, &job->targets[p].pose, &ray, &hit,
                                  error)) {
            return false;
        }
        if (hit.found) {
            ray.max_distance = hit.distance;
            job->box.position = hit.point;
        }
    }
    return true;
}

static bool place_box(decal_job *job, fv_bounds bounds, fv_error *error) {
    job->box = job->settings->box;
    if (!job->settings->has_size) {
        fv_vec3 sides = fv_subtract(bounds.max, bounds.min);
        double side = DEFAULT_SHARE * fmax(sides.x, fmax(sides.y, sides.z));
        job->box.size = (fv_vec3){side, side, side};
    }
    return job->settings->has_position || aim_at_middle(job, bounds, error);
}

static bool allocate_result(decal_job *job, size_t vertices, size_t indices, fv_error *error) {
    flat_mesh *flat = &job->result;
    *flat = (flat_mesh){.positions = calloc(vertices + 1, sizeof(float[3])),
                        .normals = calloc(vertices + 1, sizeof(float[3])),
                        .tangents = calloc(vertices + 1, sizeof(float[4])),
                        .uvs = calloc(vertices + 1, sizeof(float[2])),
                        .colors = calloc(vertices + 1, sizeof(float[4])),
                        .indices = calloc(indices + 1, sizeof(uint32_t))};
    return (flat->positions && flat->normals && flat->tangents && flat->uvs && flat->colors &&
            flat->indices) ||
           fail_memory(error);
}

static void add_vertex(flat_mesh *flat, const fv_decal_vertex *vertex, const fv_matrix *matrix) {
    size_t v = (size_t)flat->vertex_count++;
    fv_vec3 normal = matrix_map_normal(matrix, fv_vec3_from_floats(vertex->normal));
    fv_vec3 tangent = fv_matrix_map_vector(matrix, fv_vec3_from_floats(vertex->tangent));
    fv_vec3_to_floats(fv_matrix_map_point(matrix, fv_vec3_from_floats(vertex->position)),
                      &flat->positions[3 * v]);
    fv_vec3_to_floats(normal, &flat->normals[3 * v]);
    fv_vec3_to_floats(fv_normalize(tangent), &flat->tangents[4 * v]);
    flat->tangents[4 * v + 3] = matrix_mirrors(matrix) ? -vertex->tangent[3] : vertex->tangent[3];
    flat->uvs[2 * v] = vertex->uv[0];
    flat->uvs[2 * v + 1] = 1 - vertex->uv[1];
    memcpy(&flat->colors[4 * v], vertex->color, sizeof vertex->color);
}

static bool add_part(decal_job *job, int part, fv_error *error) {
    fv_decal_mesh cut = fv_cutter_mesh(job->cutter, part);
    const fv_projection_target *target = &job->targets[part];
    fv_decal_vertex *posed = calloc((size_t)cut.vertex_count + 1, sizeof *posed);
    bool ok = posed ? fv_decal_mesh_follow_pose(&cut, target->geometry, &target->pose, posed, error)
                    : fail_memory(error);
    if (ok) {
        flat_mesh_add_triangles(&job->result, cut.indices, cut.index_count,
                                matrix_mirrors(&target->pose.matrix));
    }
    for (int v = 0; ok && v < cut.vertex_count; v++) {
        add_vertex(&job->result, &posed[v], &target->pose.matrix);
    }
    free(posed);
    return ok;
}

static bool gather_parts(decal_job *job, fv_error *error) {
    size_t vertices = 0;
    size_t indices = 0;
    for (int p = 0; p < job->source->part_count; p++) {
        vertices += (size_t)fv_cutter_mesh(job->cutter, p).vertex_count;
        indices += (size_t)fv_cutter_mesh(job->cutter, p).index_count;
    }
    bool ok = allocate_result(job, vertices, indices, error);
    for (int p = 0; ok && p < job->source->part_count; p++) {
        ok = add_part(job, p, error);
    }
    return ok;
}

static bool project(decal_job *job, fv_error *error) {
    fv_matrix identity = fv_matrix_identity();
    fv_bounds bounds = model_pose_bounds(&job->pose, &identity);
    job->cutter = fv_cutter_create(NULL);
    if (!job->cutter) {
        return fail_memory(error);
    }
    if (!make_targets(job, error) || !place_box(job, bounds, error) ||
        !fv_cutter_project(job->cutter, &job->box, job->targets, job->source->part_count, error) ||
        !gather_parts(job, error)) {
        return false;
    }
    return job->result.index_count > 0 ||
           fv_fail(error, FV_ERROR_NOT_FOUND,
                   "no surface in the box faces the projector; the model reaches from "
                   "%.4g,%.4g,%.4g to %.4g,%.4g,%.4g",
                   bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y,
                   bounds.max.z);
}

static void free_job(decal_job *job) {
    flat_mesh_free(&job->result);
    fv_cutter_destroy(job->cutter);
    free(job->targets);
    model_free_geometries(job->source, job->geometries);
    model_pose_free(&job->pose);
    model_free(job->source);
}

bool command_decal(const options *settings, fv_error *error) {
    const char *path = settings->files[0];
    decal_job job = {.settings = settings};
    job.source = file_check_writable(settings->output, error) ? model_load(path, error) : NULL;
    bool ok = job.source && check_output(job.source, settings->output, error) &&
              pose_model(&job, error) && (project(&job, error) || fail_after(error, path)) &&
              flat_mesh_write(&job.result, settings->output, error);
    if (ok) {
        fv_vec3 at = job.box.position;
        printf("%s: %d triangles around %.6g,%.6g,%.6g\n", settings->output,
               job.result.index_count / 3, at.x, at.y, at.z);
    }
    free_job(&job);
    return ok;
}
