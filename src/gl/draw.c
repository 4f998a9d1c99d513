// Drawing particles: one upload, then one instanced call for each batch.
#include "pass.h"

#define MESH_LOCATIONS (0xfU << FV_LOCATION_MESH_POSITION)

// Some locations advance with each vertex of a mesh, and with each instance of a ribbon.
static void use_locations(fv_gl_renderer *renderer, uint32_t per_instance, uint32_t per_vertex) {
    uint32_t locations = per_instance | per_vertex;
    uint32_t changed =
        (renderer->used_locations ^ locations) | (renderer->vertex_locations ^ per_vertex);
    for (GLuint location = 0; changed >> location; location++) {
        uint32_t bit = 1U << location;
        if (changed & locations & bit) {
            glEnableVertexAttribArray(location);
            glVertexAttribDivisor(location, bit & per_vertex ? 0 : 1);
        } else if (changed & bit) {
            glDisableVertexAttribArray(location);
        }
    }
    renderer->used_locations = locations;
    renderer->vertex_locations = per_vertex;
}

static void draw_triangles(const fv_batch *batch, int index_count) {
    if (batch->is_on_gpu) {
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, fv_gl_offset(batch->command_offset));
    } else {
        glDrawElementsInstanced(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, NULL, batch->count);
    }
}

static void draw_quads(const fv_batch *batch) {
    if (batch->is_on_gpu) {
        glDrawArraysIndirect(GL_TRIANGLE_STRIP, fv_gl_offset(batch->command_offset));
    } else {
        bool is_ribbon = batch->material.type == FV_RENDER_RIBBON;
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch->count - is_ribbon);
    }
}

/// What is opaque comes out the same when it is drawn again, so the usual program can follow.
static void draw_meshes(const fv_gl_setup *setup, const fv_batch *batch) {
    int index_count = setup->mesh->index_count;
    fv_gl_use_mesh(setup->mesh);
    if (setup->opaque_program != 0) {
        glUseProgram(setup->opaque_program);
        glDepthMask(GL_TRUE);
        draw_triangles(batch, index_count);
        glDepthMask(GL_FALSE);
        glUseProgram(setup->program);
    }
    draw_triangles(batch, index_count);
}

static void draw_call(fv_gl_pass *pass, const fv_gl_call *call) {
    fv_gl_renderer *renderer = pass->renderer;
    const fv_gl_setup *setup = fv_gl_setup_of(&renderer->plan, call);
    const fv_gl_mesh_buffers *mesh = setup->mesh;
    // Where it is not opaque, a closed mesh's far side could be drawn over its near side.
    fv_gl_pass_use(pass, call,
                   mesh && mesh->is_closed ? FV_GL_ANTICLOCKWISE_FACES : FV_GL_BOTH_FACES);

    // Neither OpenGL 3.3 nor OpenGL ES has a base instance, so each batch moves the pointers.
    uint32_t locations = 0;
    glBindBuffer(GL_ARRAY_BUFFER,
                 call->batch->is_on_gpu ? renderer->compute.streams.id : renderer->records.id);
    for (int i = 0; i < setup->attribute_count; i++) {
        const fv_attribute *attribute = &setup->attributes[i];
        fv_gl_point_attribute(attribute, call->batch->offsets[attribute->source]);
        locations |= 1U << attribute->location;
    }
    use_locations(renderer, locations, mesh ? MESH_LOCATIONS : 0);
    if (mesh) {
        draw_meshes(setup, call->batch);
    } else {
        draw_quads(call->batch);
    }
}

static bool write_mapped(fv_gl_renderer *renderer, const fv_world *world, fv_draw_list *list) {
    if (list->data_size == 0) {
        return true;
    }
    void *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)list->data_size,
                                    GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    if (!mapped) {
        return fv_fail(&renderer->error, FV_ERROR_GRAPHICS,
                       "the graphics driver could not map a buffer of %zu bytes", list->data_size);
    }
    bool written = fv_world_write_draw(world, list, mapped, list->data_size);
    if (!glUnmapBuffer(GL_ARRAY_BUFFER)) {
        return fv_fail(&renderer->error, FV_ERROR_GRAPHICS,
                       "the graphics driver lost the contents of a buffer");
    }
    if (!written) {
        renderer->error = list->error;
    }
    return written;
}

/// Plans the list and begins the pass, with the records' buffer bound and ready to fill.
static bool begin(fv_gl_pass *pass, fv_gl_renderer *renderer, const fv_draw_list *list) {
    if (!fv_gl_plan_begin(renderer, &list->camera)) {
        return false;
    }
    for (int i = 0; i < list->batch_count; i++) {
        fv_gl_plan_add(renderer, &list->batches[i], NULL);
    }
    bool has_streams = list->compute && fv_gl_write_planned_streams(renderer, list->compute);
    renderer->plan.is_whole &= has_streams || !list->compute;
    fv_gl_pass_begin(pass, renderer);
    pass->has_gpu_streams = has_streams;
    glBindVertexArray(renderer->vertex_array);
    fv_gl_renew_stream(&renderer->records, GL_ARRAY_BUFFER, list->data_size);
    return true;
}

static bool finish(fv_gl_pass *pass, bool has_records) {
    const fv_gl_plan *plan = &pass->renderer->plan;
    GLint host_commands = 0;
    if (pass->has_gpu_streams) {
        host_commands = fv_gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, pass->renderer->compute.streams.id);
    }
    for (size_t i = 0; has_records && i < fv_gl_plan_call_count(plan); i++) {
        const fv_gl_call *call = fv_gl_plan_call(plan, i);
        if (pass->has_gpu_streams || !call->batch->is_on_gpu) {
            draw_call(pass, call);
        }
    }
    if (pass->has_gpu_streams) {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, (GLuint)host_commands);
    }
    fv_gl_pass_end(pass);
    return has_records && plan->is_whole;
}

bool fv_gl_draw(fv_gl_renderer *renderer, const fv_draw_list *list) {
    if (list->batch_count == 0) {
        return true;
    }
    if (!list->data) {
        return fv_fail(&renderer->error, FV_ERROR_INVALID,
                       "the draw list holds no data; fill it with fv_world_draw");
    }
    fv_gl_pass pass;
    if (!begin(&pass, renderer, list)) {
        return false;
    }
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)list->data_size, list->data);
    return finish(&pass, true);
}

bool fv_gl_draw_world(fv_gl_renderer *renderer, const fv_world *world, const fv_camera *camera,
                      fv_draw_list *list) {
    if (!fv_world_measure_draw(world, camera, list)) {
        renderer->error = list->error;
        return false;
    }
    if (list->batch_count == 0) {
        return true;
    }
    fv_gl_pass pass;
    return begin(&pass, renderer, list) && finish(&pass, write_mapped(renderer, world, list));
}
