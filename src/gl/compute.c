// Submits compute lists. Only the calls that read back ever wait for the GPU.
#include "renderer.h"

#include <string.h>

#define SMALLEST_STORAGE_BYTES 16384

/// Leaves it bound, with contents that are not defined. The size says whether the driver had the
/// memory, which its error flags cannot without being taken from the host.
static bool renew(fv_gl_renderer *renderer, fv_gl_storage *storage, size_t size, GLenum usage) {
    if (storage->id == 0) {
        glGenBuffers(1, &storage->id);
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, storage->id);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, NULL, usage);
    GLint64 made = (GLint64)size;
    if (size != storage->size) {
        glGetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &made);
    }
    storage->size = (size_t)made == size ? size : 0;
    return storage->size > 0 || fv_fail(&renderer->error, FV_ERROR_MEMORY,
                                        "the graphics driver has no room for %zu bytes", size);
}

/// A size that seldom changes, and that gives memory back when far less is needed.
static size_t roomy_size(const fv_gl_compute *compute, const fv_gl_storage *storage, size_t size) {
    size = size > SMALLEST_STORAGE_BYTES ? size : SMALLEST_STORAGE_BYTES;
    if (size <= storage->size && size >= storage->size / 8) {
        return storage->size;
    }
    size_t roomy = (size + size / 4) / 16 * 16;
    return roomy <= compute->def.max_buffer_size ? roomy : size;
}

static bool reserve(fv_gl_renderer *renderer, fv_gl_storage *storage, size_t size) {
    size = roomy_size(&renderer->compute, storage, size);
    return size == storage->size || renew(renderer, storage, size, GL_DYNAMIC_COPY);
}

/// With fresh storage, the upload never waits for the dispatches that read the old. Every
/// invocation reads these, so they are not marked as a stream, which may stay in the host's memory.
static bool upload_words(fv_gl_renderer *renderer, const fv_compute_list *list) {
    fv_gl_compute *compute = &renderer->compute;
    if (list->words_size > compute->def.max_buffer_size) {
        return fv_fail(&renderer->error, FV_ERROR_LIMIT,
                       "the work for the GPU takes %zu bytes, and its largest buffer has %zu",
                       list->words_size, compute->def.max_buffer_size);
    }
    size_t size = roomy_size(compute, &compute->words, list->words_size);
    if (!renew(renderer, &compute->words, size, GL_DYNAMIC_DRAW)) {
        return false;
    }
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)list->words_size, list->words);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_WORDS, compute->words.id);
    return true;
}

static void dispatch(const fv_dispatch *work, GLuint program) {
    if (work->waits) {
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    glUseProgram(program);
    glUniform1i(0, work->pass);
    glDispatchCompute(work->groups[0], work->groups[1], 1);
}

static bool check_context(fv_gl_renderer *renderer) {
    if (renderer->compute.def.max_buffer_size == 0) {
        return fv_fail(&renderer->error, FV_ERROR_INVALID,
                       "there is work for the GPU, but fv_gl_use_gpu has not given this renderer "
                       "its world");
    }
    return !renderer->compute.is_spoilt ||
           fv_fail(&renderer->error, FV_ERROR_GRAPHICS,
                   "the GPU's particles were lost in an earlier failure; call fv_gl_use_gpu again");
}

static bool begin_round(fv_gl_renderer *renderer, const fv_compute_list *list) {
    fv_gl_compute *compute = &renderer->compute;
    if (!reserve(renderer, &compute->next, list->state_size)) {
        return false;
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_STATE, compute->state.id);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_NEXT, compute->next.id);
    return true;
}

/// Only the heights outlast a list. So new ones go to fresh storage, and wait for nothing.
static bool ready_scratch(fv_gl_renderer *renderer, const fv_compute_list *list) {
    fv_gl_compute *compute = &renderer->compute;
    if ((list->terrain || list->scratch_size != compute->scratch.size) &&
        !renew(renderer, &compute->scratch, list->scratch_size, GL_DYNAMIC_COPY)) {
        return false;
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_SCRATCH, compute->scratch.id);
    if (list->terrain) {
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)list->terrain_size, list->terrain);
    }
    return true;
}

/// An emitter whose program is missing loses its particles, and the rest go on. `*is_whole` is
/// cleared if any did.
static bool run_rounds(fv_gl_renderer *renderer, const fv_compute_list *list, bool *is_whole) {
    fv_gl_compute *compute = &renderer->compute;
    glBindTexture(GL_TEXTURE_2D, compute->depth_texture);
    glBindSampler(FV_COMPUTE_DEPTH, fv_gl_unfiltered_sampler(&renderer->textures));
    for (int i = 0; i < list->dispatch_count; i++) {
        const fv_dispatch *work = &list->dispatches[i];
        if ((i == 0 || work[-1].ends_round) && !begin_round(renderer, list)) {
            return false;
        }
        GLuint program = fv_gl_compute_program(renderer, &work->program);
        if (program != 0) {
            dispatch(work, program);
        } else if (work->program.emitter) {
            glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
            *is_whole = false;
        } else {
            return false;
        }
        if (work->ends_round) {
            fv_gl_storage written = compute->next;
            compute->next = compute->state;
            compute->state = written;
        }
    }
    return true;
}

bool fv_gl_submit(fv_gl_renderer *renderer, const fv_compute_list *list) {
    if (list->dispatch_count == 0) {
        return true;
    }
    if (!check_context(renderer)) {
        return false;
    }
    bool is_whole = true;
    fv_gl_dispatch_state host = fv_gl_borrow_for_dispatch();
    renderer->compute.is_spoilt = !(upload_words(renderer, list) && ready_scratch(renderer, list) &&
                                    run_rounds(renderer, list, &is_whole));
    fv_gl_give_back_dispatch(&host);
    return is_whole && !renderer->compute.is_spoilt;
}

static bool has_list(fv_gl_renderer *renderer) {
    fv_gl_compute *compute = &renderer->compute;
    compute->list = compute->list ? compute->list : fv_compute_list_create(&renderer->allocator);
    return compute->list || fv_gl_fail_memory(&renderer->error);
}

static bool pass_on(fv_gl_renderer *renderer, bool succeeded, const fv_error *error) {
    if (!succeeded) {
        renderer->error = *error;
    }
    return succeeded;
}

bool fv_gl_simulate(fv_gl_renderer *renderer, fv_world *world) {
    return has_list(renderer) &&
           pass_on(renderer, fv_world_take_compute(world, renderer->compute.list),
                   fv_world_error(world)) &&
           fv_gl_submit(renderer, renderer->compute.list);
}

bool fv_gl_use_gpu(fv_gl_renderer *renderer, fv_world *world, const fv_gpu_def *def) {
    fv_gl_compute *compute = &renderer->compute;
    fv_gpu_def settings = def ? *def : fv_default_gpu_def();
    GLint64 limit = 0;
    if (renderer->features.has_compute) {
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    }
    settings.max_buffer_size = limit < INT32_MAX ? (size_t)limit : INT32_MAX;
    if (!pass_on(renderer, fv_world_use_gpu(world, &settings), fv_world_error(world))) {
        return false;
    }
    compute->def = settings;
    compute->is_spoilt = false;
    if (limit > 0) {
        fv_gl_dispatch_state host = fv_gl_borrow_for_dispatch();
        compute->is_spoilt = !reserve(renderer, &compute->state, 0);
        fv_gl_give_back_dispatch(&host);
    }
    return !compute->is_spoilt;
}

void fv_gl_set_collision_depth(fv_gl_renderer *renderer, unsigned id) {
    renderer->compute.depth_texture = id;
}

/// The words are bound.
static void give_index_counts(const fv_gl_plan *plan) {
    for (size_t i = 0; i < fv_gl_plan_call_count(plan); i++) {
        const fv_gl_call *call = fv_gl_plan_call(plan, i);
        const fv_gl_mesh_buffers *mesh = fv_gl_setup_of(plan, call)->mesh;
        if (mesh && call->batch->is_on_gpu) {
            uint32_t count = (uint32_t)mesh->index_count;
            glBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)call->batch->corners_offset,
                            sizeof count, &count);
        }
    }
}

/// Leaves the streams bound. `plan` may be NULL.
static bool write_streams(fv_gl_renderer *renderer, const fv_compute_list *list,
                          const fv_gl_plan *plan) {
    fv_gl_compute *compute = &renderer->compute;
    if (!reserve(renderer, &compute->streams, list->scratch_size) ||
        !upload_words(renderer, list)) {
        return false;
    }
    if (plan) {
        give_index_counts(plan);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_STATE, compute->state.id);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_NEXT, compute->streams.id);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FV_COMPUTE_SCRATCH, compute->streams.id);
    for (int i = 0; i < list->dispatch_count; i++) {
        GLuint program = fv_gl_compute_program(renderer, &list->dispatches[i].program);
        if (program == 0) {
            return false;
        }
        dispatch(&list->dispatches[i], program);
    }
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

bool fv_gl_write_planned_streams(fv_gl_renderer *renderer, const fv_compute_list *list) {
    if (!check_context(renderer)) {
        return false;
    }
    fv_gl_dispatch_state host = fv_gl_borrow_for_dispatch();
    bool is_written = write_streams(renderer, list, &renderer->plan);
    fv_gl_give_back_dispatch(&host);
    return is_written;
}

static bool read_streams(fv_gl_renderer *renderer, size_t size, void *copy) {
    const void *mapped =
        glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(copy, mapped, size);
    }
    return (mapped && glUnmapBuffer(GL_SHADER_STORAGE_BUFFER)) ||
           fv_fail(&renderer->error, FV_ERROR_GRAPHICS,
                   "the graphics driver could not read back %zu bytes", size);
}

bool fv_gl_write_streams(fv_gl_renderer *renderer, const fv_compute_list *list, void *scratch) {
    if (!list || list->dispatch_count == 0) {
        return true;
    }
    if (!check_context(renderer)) {
        return false;
    }
    fv_gl_dispatch_state host = fv_gl_borrow_for_dispatch();
    bool is_written = write_streams(renderer, list, NULL) &&
                      (!scratch || read_streams(renderer, list->scratch_size, scratch));
    fv_gl_give_back_dispatch(&host);
    return is_written;
}

bool fv_gl_visit_particles(fv_gl_renderer *renderer, const fv_world *world,
                           fv_particle_visitor *visitor, void *user, fv_gpu_counts *counts) {
    if (!has_list(renderer)) {
        return false;
    }
    fv_compute_list *list = renderer->compute.list;
    if (!pass_on(renderer, fv_world_inspect_gpu(world, !visitor, list), &list->error)) {
        return false;
    }
    size_t size = list->scratch_size + 1;
    void *scratch = fv_allocate(&renderer->allocator, size);
    if (!scratch) {
        return fv_gl_fail_memory(&renderer->error);
    }
    bool is_read = fv_gl_write_streams(renderer, list, scratch);
    if (is_read) {
        fv_gpu_counts found = fv_world_visit_gpu_particles(world, list, scratch, visitor, user);
        *(counts ? counts : &found) = found;
    }
    fv_release(&renderer->allocator, scratch, size);
    return is_read;
}
