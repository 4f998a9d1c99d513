// Drawing decals. Each batch keeps its geometry in buffers of its own, which follow its changes.
#include "pass.h"

typedef struct decal_buffers {
    fv_gl_key key;
    fv_decal_version version;
    GLuint vertex_array;
    GLuint arrays[FV_DECAL_ARRAY_COUNT];
    GLuint indices;
    bool is_listed; ///< In the list that is being drawn.
} decal_buffers;

void fv_gl_decals_init(fv_gl_renderer *renderer) {
    renderer->decals = (fv_gl_cache){&renderer->allocator, sizeof(decal_buffers), {0}};
}

static bool delete_buffers(void *entry, const void *context) {
    (void)context;
    decal_buffers *buffers = entry;
    glDeleteVertexArrays(1, &buffers->vertex_array);
    glDeleteBuffers(FV_DECAL_ARRAY_COUNT, buffers->arrays);
    glDeleteBuffers(1, &buffers->indices);
    return true;
}

void fv_gl_forget_decals(fv_gl_renderer *renderer) {
    fv_gl_cache_sweep(&renderer->decals, delete_buffers, NULL);
}

static bool delete_if_gone(void *entry, const void *context) {
    decal_buffers *buffers = entry;
    bool is_gone = !buffers->is_listed;
    buffers->is_listed = false;
    return is_gone && delete_buffers(entry, context);
}

static void note_listed(fv_gl_renderer *renderer, uint64_t id) {
    decal_buffers *buffers = fv_gl_cache_find(&renderer->decals, id, "");
    if (buffers) {
        buffers->is_listed = true;
    }
}

static void free_the_gone(fv_gl_renderer *renderer, const fv_decal_list *list) {
    for (int i = 0; i < list->batch_count; i++) {
        note_listed(renderer, list->batches[i].id);
    }
    for (int i = 0; i < list->hidden_count; i++) {
        note_listed(renderer, list->hidden_ids[i]);
    }
    fv_gl_cache_sweep(&renderer->decals, delete_if_gone, NULL);
}

/// One of a batch's arrays, with the range of it that a change names.
typedef struct array_range {
    const void *elements;
    size_t element_size;
    int capacity;
    int first;
    int count;
} array_range;

static void upload_range(GLenum target, GLuint buffer, array_range range, bool is_whole) {
    size_t size = range.element_size;
    if (!range.elements || (!is_whole && range.count == 0)) {
        return;
    }
    glBindBuffer(target, buffer);
    if (is_whole) {
        glBufferData(target, (GLsizeiptr)(size * (size_t)range.capacity), NULL, GL_DYNAMIC_DRAW);
    }
    glBufferSubData(target, (GLintptr)(size * (size_t)range.first),
                    (GLsizeiptr)(size * (size_t)range.count),
                    (const char *)range.elements + size * (size_t)range.first);
}

static void upload_change(const decal_buffers *buffers, const fv_decal_batch *batch,
                          const fv_decal_change *change) {
    array_range arrays[FV_DECAL_ARRAY_COUNT] = {
        [FV_DECAL_VERTICES] = {.elements = batch->vertices,
                               .element_size = sizeof *batch->vertices},
        [FV_DECAL_LOOK_INDICES] = {.elements = batch->look_indices,
                                   .element_size = sizeof *batch->look_indices},
        [FV_DECAL_CORNERS] = {.elements = batch->corners, .element_size = sizeof *batch->corners},
    };
    for (int i = 0; i < FV_DECAL_ARRAY_COUNT; i++) {
        arrays[i].capacity = batch->vertex_capacity;
        arrays[i].first = change->first_vertex;
        arrays[i].count = change->vertex_count;
        upload_range(GL_ARRAY_BUFFER, buffers->arrays[i], arrays[i], change->is_whole);
    }
    array_range indices = {batch->indices, sizeof *batch->indices, batch->index_capacity,
                           change->first_index, change->index_count};
    upload_range(GL_ELEMENT_ARRAY_BUFFER, buffers->indices, indices, change->is_whole);
}

static void point_attributes(const decal_buffers *buffers, const fv_gl_setup *setup) {
    // The id may have been that of a skinned batch in another world.
    for (int location = setup->attribute_count; location < FV_MAX_ATTRIBUTES; location++) {
        glDisableVertexAttribArray((GLuint)location);
    }
    for (int i = 0; i < setup->attribute_count; i++) {
        const fv_attribute *attribute = &setup->attributes[i];
        glBindBuffer(GL_ARRAY_BUFFER, buffers->arrays[attribute->source]);
        fv_gl_point_attribute(attribute, 0);
        glEnableVertexAttribArray((GLuint)attribute->location);
    }
}

/// Binds the batch's vertex array, up to date.
static bool use_geometry(fv_gl_renderer *renderer, const fv_gl_call *call) {
    bool is_new = false;
    decal_buffers *buffers = fv_gl_cache_get(&renderer->decals, call->decals->id, "", &is_new);
    if (!buffers) {
        return fv_gl_fail_memory(&renderer->error);
    }
    if (is_new) {
        glGenVertexArrays(1, &buffers->vertex_array);
        glGenBuffers(FV_DECAL_ARRAY_COUNT, buffers->arrays);
        glGenBuffers(1, &buffers->indices);
    }
    glBindVertexArray(buffers->vertex_array);
    for (fv_decal_change change;
         fv_decal_batch_next_change(call->decals, &buffers->version, &change);) {
        upload_change(buffers, call->decals, &change);
        if (change.is_whole) {
            point_attributes(buffers, fv_gl_setup_of(&renderer->plan, call));
        }
    }
    return true;
}

static void draw_calls(fv_gl_renderer *renderer) {
    fv_gl_plan *plan = &renderer->plan;
    fv_gl_pass pass;
    fv_gl_pass_begin(&pass, renderer);
    // Far away, a decal's lift is less than the depth buffer can tell.
    float nearer = fv_camera_has_reversed_depth(plan->camera) ? 1 : -1;
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(nearer, 2 * nearer);

    for (size_t i = 0; i < fv_gl_plan_call_count(plan); i++) {
        const fv_gl_call *call = fv_gl_plan_call(plan, i);
        const fv_decal_batch *batch = call->decals;
        if (!use_geometry(renderer, call)) {
            plan->is_whole = false;
            continue;
        }
        fv_gl_pass_use(&pass, call,
                       batch->clockwise ? FV_GL_CLOCKWISE_FACES : FV_GL_ANTICLOCKWISE_FACES);
        glDrawElements(GL_TRIANGLES, batch->index_count - batch->first_index, GL_UNSIGNED_INT,
                       fv_gl_offset((size_t)batch->first_index * sizeof *batch->indices));
    }
    fv_gl_pass_end(&pass);
}

bool fv_gl_draw_decals(fv_gl_renderer *renderer, const fv_decal_list *list) {
    free_the_gone(renderer, list);
    if (list->batch_count == 0) {
        return true;
    }
    if (!fv_gl_plan_begin(renderer, &list->camera)) {
        return false;
    }
    for (int i = 0; i < list->batch_count; i++) {
        fv_gl_plan_add(renderer, &list->batches[i].looks, &list->batches[i]);
    }
    draw_calls(renderer);
    return renderer->plan.is_whole;
}
