// What the host adds to later draws.
#include "renderer.h"

#include <string.h>

void fv_gl_set_lighting(fv_gl_renderer *renderer, const fv_lighting *lighting) {
    renderer->settings.has_lighting = lighting != NULL;
    if (lighting) {
        renderer->settings.lighting = *lighting;
    }
}

void fv_gl_set_depth_texture(fv_gl_renderer *renderer, unsigned id) {
    renderer->settings.depth_texture = id;
}

void fv_gl_set_time(fv_gl_renderer *renderer, double time) {
    renderer->settings.time = time;
}

static fv_gl_setting *get_setting(fv_gl_cache *cache, const char *name, fv_error *error) {
    if (!name) {
        fv_fail(error, FV_ERROR_INVALID, "the name to set is NULL");
        return NULL;
    }
    bool is_new = false;
    fv_gl_setting *setting = fv_gl_cache_get(cache, 0, name, &is_new);
    if (!setting) {
        fv_gl_fail_memory(error);
    }
    return setting;
}

bool fv_gl_set_uniform(fv_gl_renderer *renderer, const char *name, const float *numbers,
                       int count) {
    fv_gl_setting *setting = get_setting(&renderer->settings.uniforms, name, &renderer->error);
    if (!setting) {
        return false;
    }
    if (count < 0 || count > 16 || (count > 0 && !numbers)) {
        return fv_fail(&renderer->error, FV_ERROR_INVALID, "%s: a uniform takes 0 to 16 numbers",
                       name);
    }
    if (count > 0) {
        memcpy(setting->numbers, numbers, (size_t)count * sizeof *numbers);
    }
    setting->count = count;
    return true;
}

bool fv_gl_set_texture(fv_gl_renderer *renderer, const char *name, unsigned id) {
    fv_gl_setting *setting = get_setting(&renderer->settings.textures, name, &renderer->error);
    if (setting) {
        setting->texture = id;
    }
    return setting != NULL;
}
