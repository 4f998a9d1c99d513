#include "assets.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>

void give_up(const char *reason) {
    fprintf(stderr, "range: %s\n", reason);
    exit(EXIT_FAILURE);
}

void require(bool worked, const fv_error *error) {
    if (!worked) {
        give_up(error->message);
    }
}

fv_effect *require_effect(const char *path) {
    fv_error error;
    fv_effect *effect = fv_effect_load(path, &error);
    require(effect != NULL, &error);
    return effect;
}

fv_palette *require_palette(const char *path) {
    fv_error error;
    fv_palette *palette = fv_palette_load(path, &error);
    require(palette != NULL, &error);
    return palette;
}

static bool load_texture(void *user, const char *path, fv_gl_texture *texture, fv_error *error) {
    (void)user;
    texture->pixels = stbi_load(path, &texture->width, &texture->height, NULL, 4);
    return texture->pixels || fv_fail(error, FV_ERROR_FILE, "%s", stbi_failure_reason());
}

static void release_texture(void *user, const fv_gl_texture *texture) {
    (void)user;
    stbi_image_free((void *)texture->pixels);
}

fv_gl_texture_loader texture_loader(void) {
    return (fv_gl_texture_loader){.load = load_texture, .release = release_texture};
}

void shade_decals(fv_effect *effect, const char *kind) {
    fv_error error;
    char field[FV_MAX_NAME];
    snprintf(field, sizeof field, "decals.%s.render.shader", kind);
    require(fv_effect_set_string(effect, field, RANGE_FILE("shaders/decal.glsl"), &error), &error);
    snprintf(field, sizeof field, "decals.%s.render.lit", kind);
    require(fv_effect_set_bool(effect, field, false, &error), &error);
}
