#include "image.h"

#include <stdlib.h>

bool image_load(const scene *stage, const char *name, image *result, fv_error *error) {
    file_data file;
    if (!scene_read_texture(stage, name, &file, error)) {
        return false;
    }
    fv_error cause;
    bool is_decoded = image_decode((fv_bytes){file.bytes, file.size}, result, &cause);
    free(file.bytes);
    return is_decoded || fv_fail(error, cause.status, "%s: %s", name, cause.message);
}

bool image_check_textures(const scene *stage, fv_error *error) {
    for (int i = 0; i < scene_texture_count(stage); i++) {
        image texture = {0};
        if (!image_load(stage, scene_texture(stage, i), &texture, error)) {
            return fv_fail(error, error->status, "%s: texture %s", scene_file(stage, 0),
                           error->message);
        }
        free(texture.pixels);
    }
    return scene_check_materials(stage, error);
}
