// Uniform blocks, written in place so that JavaScript only has to upload them.
#include "web.h"

void fv_web_view_block(const fv_camera *camera, const fv_lighting *lighting, void *block) {
    fv_view_uniforms *view = block;
    *view = fv_camera_uniforms(camera);
    if (lighting) {
        fv_view_set_lighting(view, camera, lighting);
    }
}

bool fv_web_batch_block(fv_shader_table *table, const fv_batch *batch, const fv_decal_batch *decals,
                        const fv_shader *shader, void *block, fv_error *error) {
    fv_batch_uniforms *uniforms = block;
    *uniforms = fv_material_uniforms(&batch->material);
    if (shader) {
        fv_shader_values(shader, &batch->material, (float *)(uniforms + 1));
    }
    return decals ? fv_shader_table_add_decals(table, decals, shader, uniforms, error)
                  : fv_shader_table_add(table, batch, shader, uniforms, error);
}
