// Checks a request for vertices, and works out how much of it fits.
#include "base/error.h"
#include "expand/job.h"

#include "base/real.h"
#include "kernels/kernels.h"

struct fv_expander {
    fv_expander_def def;
    fv_vertex_kernel *write_vertices;
    fv_particle_mesh meshes[FV_MESH_COUNT];
    fv_builtin_mesh_storage storage[FV_MESH_COUNT];
};

static fv_vertex_kernel *const vertex_kernels[FV_SIMD_COUNT] = {
#if defined(FV_HAS_WASM_KERNELS)
    [FV_SIMD_WASM] = fv_write_vertices_wasm,
#else
    [FV_SIMD_SCALAR] = fv_write_vertices_scalar,
#endif
#if defined(FV_HAS_X86_KERNELS)
    [FV_SIMD_SSE2] = fv_write_vertices_sse2,
    [FV_SIMD_AVX2] = fv_write_vertices_avx2,
    [FV_SIMD_AVX512] = fv_write_vertices_avx512,
#elif defined(FV_HAS_NEON_KERNELS)
    [FV_SIMD_NEON] = fv_write_vertices_neon,
#endif
};

fv_expander *fv_expander_create(const fv_expander_def *def, fv_error *error) {
    fv_expander_def given = def ? *def : (fv_expander_def){0};
    if ((unsigned)given.colors > FV_COLOR_SRGB_BYTES || (unsigned)given.indices > FV_INDEX_NONE) {
        fv_fail(error, FV_ERROR_INVALID, "unknown format of colours or indices");
        return NULL;
    }
    const fv_kernels *kernels = fv_kernels_for(given.simd);
    if (!kernels) {
        fv_fail(error, FV_ERROR_INVALID, "this CPU does not run that instruction set");
        return NULL;
    }
    fv_expander *expander = fv_allocate(&given.allocator, sizeof *expander);
    if (!expander) {
        fv_fail_memory(error);
        return NULL;
    }
    expander->def = given;
    expander->write_vertices = vertex_kernels[kernels->simd];
    for (int i = 0; i < FV_MESH_COUNT; i++) {
        expander->meshes[i] = fv_builtin_mesh_build((fv_builtin_mesh)i, &expander->storage[i]);
    }
    return expander;
}

void fv_expander_destroy(fv_expander *expander) {
    if (expander) {
        fv_allocator allocator = expander->def.allocator;
        fv_release(&allocator, expander, sizeof *expander);
    }
}

static bool choose_mesh(const fv_expander *expander, const fv_expand_source *source,
                        fv_expand_job *job, fv_error *error) {
    const fv_material *material = job->material;
    bool is_mesh = material->type == FV_RENDER_MESH;
    job->mesh = &expander->meshes[is_mesh ? material->builtin_mesh : FV_MESH_NONE];
    job->mesh_is_closed = is_mesh && (!source->mesh || source->mesh_is_closed);
    if (is_mesh && source->mesh) {
        job->mesh = source->mesh;
        return fv_particle_mesh_check(job->mesh, error);
    }
    return !is_mesh || !material->mesh ||
           fv_fail(error, FV_ERROR_NOT_FOUND, "%s: give this mesh as the source's `mesh`",
                   material->mesh);
}

static bool read_source(const fv_expander *expander, const fv_expand_source *source,
                        fv_expand_job *job, fv_error *error) {
    const fv_batch *batch = source->batch;
    *job =
        (fv_expand_job){.def = &expander->def, .material = &batch->material, .spans = batch->spans};
    if (source->first < 0 || source->first > batch->count || source->count < 0) {
        fv_fail(error, FV_ERROR_INVALID, "%d particles from %d are not in a batch of %d",
                source->count, source->first, batch->count);
        return false;
    }
    if (!choose_mesh(expander, source, job, error)) {
        return false;
    }
    job->count = (int)fv_min(source->count, batch->count - source->first);
    job->copies = job->material->blends_frames && !job->def->single_frames ? 2 : 1;
    job->copy_vertices =
        job->def->indices == FV_INDEX_NONE ? job->mesh->index_count : job->mesh->vertex_count;
    return true;
}

static fv_expand_counts counts_of(const fv_expand_job *job, int particles) {
    size_t copies = (size_t)particles * job->copies;
    size_t copy_indices = job->def->indices == FV_INDEX_NONE ? 0 : job->mesh->index_count;
    return (fv_expand_counts){particles, copies * job->copy_vertices, copies * copy_indices};
}

fv_expand_counts fv_expand_measure(const fv_expander *expander, const fv_expand_source *source) {
    fv_expand_job job;
    return read_source(expander, source, &job, NULL) ? counts_of(&job, job.count)
                                                     : (fv_expand_counts){0};
}

static bool check_array(fv_vertex_array array, const char *name, int size, fv_error *error) {
    return !array.first || array.stride >= size ||
           fv_fail(error, FV_ERROR_INVALID, "the stride of %s is %d, and each takes %d bytes", name,
                   array.stride, size);
}

static bool check_target(const fv_expand_job *job, fv_error *error) {
    const fv_expander_def *def = job->def;
    const fv_expand_target *target = job->target;
    fv_viewport viewport = target->viewport;
    if (!target->positions.first || (!target->indices && def->indices != FV_INDEX_NONE)) {
        return fv_fail(error, FV_ERROR_INVALID, "the target has no %s",
                       target->positions.first ? "indices" : "positions");
    }
    if (target->normals.first && !job->mesh->normals) {
        return fv_fail(error, FV_ERROR_INVALID, "the target takes normals, and the mesh has none");
    }
    if (def->pixels && !(viewport.width > 0 && viewport.height > 0 &&
                         isfinite(viewport.x + viewport.y + viewport.width + viewport.height))) {
        return fv_fail(error, FV_ERROR_INVALID, "pixels need a finite viewport with some area");
    }
    return check_array(target->positions, "positions", def->flat ? 8 : 12, error) &&
           check_array(target->uvs, "uvs", 8, error) &&
           check_array(target->colors, "colors", def->colors >= FV_COLOR_LINEAR_BYTES ? 4 : 16,
                       error) &&
           check_array(target->normals, "normals", 12, error);
}

// The highest index of either format is left free, since some APIs restart a primitive at it.
static bool fit_target(fv_expand_job *job, fv_error *error) {
    const fv_expand_target *target = job->target;
    fv_expand_counts each = counts_of(job, 1);
    double room = (double)target->vertex_capacity / (double)each.vertices;
    if (job->def->indices != FV_INDEX_NONE) {
        double numbers = job->def->indices == FV_INDEX_16_BITS ? UINT16_MAX : UINT32_MAX;
        room = fv_min(room, (numbers - target->base_vertex) / (double)each.vertices);
        room = fv_min(room, (double)target->index_capacity / (double)each.indices);
    }
    if (room < 1 && job->count > 0) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "a particle takes %zu vertices and %zu indices, which the target or its "
                       "format of indices has no room for",
                       each.vertices, each.indices);
    }
    job->count = (int)fv_clamp(room, 0, job->count);
    return true;
}

static void measure_mesh(fv_expand_job *job) {
    const float *positions = job->mesh->positions;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = positions[axis];
        double high = low;
        for (size_t i = 1; i < (size_t)job->mesh->vertex_count; i++) {
            low = fv_min(low, positions[3 * i + axis]);
            high = fv_max(high, positions[3 * i + axis]);
        }
        job->mesh_middle[axis] = (float)((low + high) / 2);
        job->mesh_reach[axis] = (float)((high - low) / 2);
    }
}

static bool find_streams(fv_expand_job *job, const fv_expand_source *source, fv_error *error) {
    if (source->batch->is_on_gpu) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "the particles of \"%s\" are on the GPU; give it \"runs_on\": \"cpu\"",
                       source->batch->emitter);
    }
    for (int stream = 0; stream < FV_STREAM_COUNT; stream++) {
        const char *start = fv_batch_stream(source->batch, (fv_stream)stream);
        job->streams[stream] =
            start ? start + (size_t)source->first * source->batch->strides[stream] : NULL;
    }
    return job->streams[FV_STREAM_SPRITE] ||
           fv_fail(error, FV_ERROR_INVALID, "the list holds no data; fill it with fv_world_draw");
}

bool fv_expand(const fv_expander *expander, const fv_expand_source *source,
               const fv_expand_target *target, fv_expand_counts *done, fv_error *error) {
    *done = (fv_expand_counts){0};
    fv_expand_job job;
    if (!read_source(expander, source, &job, error)) {
        return false;
    }
    job.target = target;
    if (!check_target(&job, error) || !fit_target(&job, error) ||
        !find_streams(&job, source, error)) {
        return false;
    }
    const fv_camera *camera = &source->list->camera;
    job.view = fv_camera_uniforms(camera);
    if (job.def->pixels) {
        job.screen = fv_screen_for(camera, target->viewport);
        measure_mesh(&job);
    }

    int kept = expander->write_vertices(&job);
    done->particles = job.count;
    done->vertices = counts_of(&job, kept).vertices;
    done->indices = fv_write_triangles(&job, kept * job.copies);
    return true;
}
