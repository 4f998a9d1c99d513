// What the npm package needs of C besides the public API. scripts/bindings.js reads this header.
#ifndef FAVILLA_WEB_H
#define FAVILLA_WEB_H

#include <favilla/favilla.h>

/// Hooks that call JavaScript. Their `user` is the number of a function in src/wasm/hooks.ts.
typedef struct fv_web_hooks {
    void (*visit)(void *user, const void *item);
    const fv_tree *(*load_tree)(void *user, const char *path, fv_error *error);
    bool (*read_file)(void *user, const char *path, fv_bytes *bytes, fv_error *error);
    fv_ray_caster *cast_rays;
    fv_timer *read_clock;
} fv_web_hooks;

fv_web_hooks fv_web_get_hooks(void);

/// fv_fail for a hook, where `failure` is the fv_error that the hook was given.
void fv_web_fail(void *failure, fv_status status, const char *message);

/// Replaces each of `count` times with the curve's value there, as particles would have it.
bool fv_web_sample_curve(const fv_curve *curve, float *numbers, int count, fv_error *error);

/// Writes linear red, green, blue and alpha for each time.
bool fv_web_sample_gradient(const fv_gradient *gradient, const float *times, int count,
                            float *colors, fv_error *error);

/// Writes an fv_view_uniforms. `lighting` may be NULL for the default.
void fv_web_view_block(const fv_camera *camera, const fv_lighting *lighting, void *block);

/// Writes an fv_batch_uniforms and the shader's values, and adds what they refer to to the table.
/// `decals` is NULL, or the batch whose `looks` these are.
bool fv_web_batch_block(fv_shader_table *table, const fv_batch *batch, const fv_decal_batch *decals,
                        const fv_shader *shader, void *block, fv_error *error);

#endif
