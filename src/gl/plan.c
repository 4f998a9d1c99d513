#include "renderer.h"

#include <string.h>

/// Zeroed, or NULL if there is no memory.
static void *add_block(fv_gl_renderer *renderer, size_t size, fv_gl_block *block) {
    size_t alignment =
        renderer->features.block_alignment > 16 ? (size_t)renderer->features.block_alignment : 16;
    fv_gl_array *blocks = &renderer->plan.blocks;
    *block = (fv_gl_block){blocks->size, size};
    return fv_gl_array_add(blocks, &renderer->allocator,
                           (size + alignment - 1) / alignment * alignment);
}

bool fv_gl_plan_begin(fv_gl_renderer *renderer, const fv_camera *camera) {
    fv_gl_plan *plan = &renderer->plan;
    plan->camera = camera;
    plan->target = fv_gl_query_target(&renderer->features, renderer->output);
    plan->groups.size = plan->calls.size = plan->blocks.size = 0;
    memset(plan->recent, 0, sizeof plan->recent);
    fv_shader_table_clear(plan->table);
    plan->needs = 0;
    plan->is_whole = true;

    fv_gl_block block;
    fv_view_uniforms *view = add_block(renderer, sizeof *view, &block);
    if (!view) {
        return fv_gl_fail_memory(&renderer->error);
    }
    *view = fv_camera_uniforms(camera);
    view->time = (float)renderer->settings.time;
    fv_gl_query_view(&renderer->features, view);
    if (renderer->settings.has_lighting) {
        fv_view_set_lighting(view, camera, &renderer->settings.lighting);
    }
    return true;
}

/// A host may change a batch's material, so it is compared in full. Padding that differs costs
/// only a second setup.
static bool is_same(const void *material, const void *other) {
    return memcmp(material, other, sizeof(fv_material)) == 0;
}

/// Instances that interleave give many batches of a few materials, which are each set up once.
static fv_gl_group *find_group(fv_gl_renderer *renderer, const fv_material *material,
                               unsigned flags) {
    fv_gl_plan *plan = &renderer->plan;
    uint64_t hash =
        ((uint64_t)(uintptr_t)material->compiled + flags) * UINT64_C(0x9e3779b97f4a7c15);
    int *recent = &plan->recent[(hash >> 40) % FV_GL_RECENT_SETUPS];
    fv_gl_group *group = *recent > 0 ? (fv_gl_group *)plan->groups.data + *recent - 1 : NULL;
    if (group && group->flags == flags && is_same(group->setup.pipeline.material, material)) {
        return group;
    }
    group = fv_gl_array_add(&plan->groups, &renderer->allocator, sizeof *group);
    if (!group) {
        fv_gl_fail_memory(&renderer->error);
        return NULL;
    }
    *recent = (int)(plan->groups.size / sizeof *group);
    group->flags = flags;
    plan->is_whole &= fv_gl_set_up(renderer, material, flags, &group->setup);
    return group;
}

static void write_values(const fv_gl_renderer *renderer, const fv_pipeline *pipeline,
                         float *values) {
    const fv_shader_info *info = fv_shader_get_info(pipeline->shader);
    fv_shader_values(pipeline->shader, pipeline->material, values);
    for (int i = 0; i < info->input_count; i++) {
        const fv_shader_input *input = &info->inputs[i];
        const fv_gl_setting *setting =
            input->kind == FV_SHADER_INPUT_UNIFORM
                ? fv_gl_cache_find(&renderer->settings.uniforms, 0, input->name)
                : NULL;
        if (setting && setting->count > 0) {
            fv_shader_set_value(input, setting->numbers, setting->count, values);
        }
    }
}

static bool write_block(fv_gl_renderer *renderer, const fv_pipeline *pipeline, fv_gl_call *call) {
    const fv_shader *shader = pipeline->shader;
    size_t rows = shader ? (size_t)fv_shader_get_info(shader)->value_count : 0;
    fv_batch_uniforms *uniforms =
        add_block(renderer, sizeof *uniforms + rows * 4 * sizeof(float), &call->block);
    if (!uniforms) {
        return fv_gl_fail_memory(&renderer->error);
    }
    *uniforms = fv_material_uniforms(pipeline->material);
    if (rows > 0) {
        write_values(renderer, pipeline, (float *)(uniforms + 1));
    }
    fv_shader_table *table = renderer->plan.table;
    return call->decals
               ? fv_shader_table_add_decals(table, call->decals, shader, uniforms, &renderer->error)
               : fv_shader_table_add(table, call->batch, shader, uniforms, &renderer->error);
}

static bool check_streams(const fv_gl_setup *setup, const fv_batch *batch, fv_error *error) {
    for (int i = 0; i < setup->attribute_count; i++) {
        if (!(batch->streams & (1U << setup->attributes[i].source))) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "a batch lacks stream %d, which its material takes",
                           setup->attributes[i].source);
        }
    }
    return true;
}

static bool add_call(fv_gl_renderer *renderer, const fv_batch *batch,
                     const fv_decal_batch *decals) {
    fv_gl_plan *plan = &renderer->plan;
    unsigned flags = (plan->target.is_encoded ? FV_SHADER_ENCODE_OUTPUT : 0) |
                     (decals && decals->corners ? FV_SHADER_SKINNED : 0);
    fv_gl_group *group = find_group(renderer, &batch->material, flags);
    if (!group || group->setup.program == 0 ||
        (!decals && !check_streams(&group->setup, batch, &renderer->error))) {
        return false;
    }

    fv_gl_call call = {(int)(group - (fv_gl_group *)plan->groups.data), group->block, batch,
                       decals};
    bool shares_block = group->block.size > 0 && !(group->setup.needs & FV_NEEDS_TABLE);
    if (!shares_block && !write_block(renderer, &group->setup.pipeline, &call)) {
        return false;
    }
    group->block = call.block;
    fv_gl_call *added = fv_gl_array_add(&plan->calls, &renderer->allocator, sizeof call);
    if (!added) {
        return fv_gl_fail_memory(&renderer->error);
    }
    *added = call;
    plan->needs |= group->setup.needs;
    return true;
}

void fv_gl_plan_add(fv_gl_renderer *renderer, const fv_batch *batch, const fv_decal_batch *decals) {
    if (!add_call(renderer, batch, decals)) {
        renderer->plan.is_whole = false;
    }
}

void fv_gl_plan_free(fv_gl_plan *plan, const fv_allocator *allocator) {
    fv_gl_array_free(&plan->groups, allocator);
    fv_gl_array_free(&plan->calls, allocator);
    fv_gl_array_free(&plan->blocks, allocator);
    fv_shader_table_destroy(plan->table);
}
