#include "conversion.h"
#include "embedded.h"
#include "source_files.h"
#include "texture_png.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Nearest to the blurred dot that the editors start with.
#define STAND_IN "builtin:soft"

// Gives the emitter the image in `file`, which it may take over and zero.
static bool use_image(conversion *job, import_bytes *file, fv_error *error) {
    fv_bytes contents = {file->data, file->size};
    image picture;
    if (!image_decode(contents, &picture, error)) {
        return false;
    }
    // cocos2d stretches any picture over a square, as we do. Starling keeps its shape.
    int width = picture.width;
    bool needs_margin = job->settings->engine == DESIGNER_STARLING && width != picture.height;
    import_bytes png = {0};
    bool ok = !needs_margin || texture_make_square(&picture, error);
    if (!needs_margin && image_is_plain_png(contents)) {
        png = *file;
        *file = (import_bytes){0};
    } else if (ok) {
        ok = texture_encode_png(&picture, &png, error);
    }
    free(picture.pixels);
    if (!ok) {
        return false;
    }
    job->size_scale = (double)picture.width / width;
    const char *name = job->settings->texture_name;
    job->emitter.render.texture = builder_add_texture(job->builder, name ? name : "", png);
    return job->emitter.render.texture ? true : import_no_memory(error);
}

static bool unpack_embedded(const designer_settings *settings, import_bytes *file,
                            fv_error *error) {
    const char *text = settings->texture_base64;
    if (text) {
        return embedded_decode_base64(text, strlen(text), file, error) &&
               embedded_inflate(file, error);
    }
    *file = (import_bytes){malloc(settings->texture_data.size), settings->texture_data.size};
    if (!file->data) {
        return import_no_memory(error);
    }
    memcpy(file->data, settings->texture_data.data, file->size);
    return embedded_inflate(file, error);
}

static bool use_embedded(conversion *job, fv_error *error) {
    import_bytes file = {0};
    bool ok = unpack_embedded(job->settings, &file, error) && use_image(job, &file, error);
    free(file.data);
    return ok;
}

static bool use_named(conversion *job, fv_error *error) {
    source_path path;
    bool is_found = source_find(job->builder->path, job->settings->texture_name, &path);
    if (!name_list_add(&job->builder->result->files, path.text, error)) {
        return false;
    }
    if (!is_found) {
        return fv_fail(error, FV_ERROR_NOT_FOUND, "there is no such file");
    }
    import_bytes file;
    bool ok = source_read(path.text, MAX_IMAGE_BYTES, &file, error) && use_image(job, &file, error);
    free(file.data);
    return ok;
}

// cocos2d prefers the file, but editors give every texture the same name, so a file beside one
// effect often belongs to another.
static void note_rival_file(conversion *job) {
    const char *name = job->settings->texture_name;
    source_path path;
    import_bytes file;
    if (!name || !source_find(job->builder->path, name, &path) ||
        !source_read(path.text, MAX_IMAGE_BYTES, &file, NULL)) {
        return;
    }
    const import_asset *used = import_find_asset(job->builder->result, job->emitter.render.texture);
    if (file.size != used->size || memcmp(file.data, used->bytes, file.size) != 0) {
        builder_note(
            job->builder,
            "texture \"%.200s\": the file beside this one is skipped for the embedded image", name);
    }
    free(file.data);
}

// A missing or damaged picture leaves the rest of the effect worth having. A limit does not.
static bool carry_on_without(conversion *job, const char *what, const fv_error *cause,
                             fv_error *lost) {
    if (cause->status == FV_ERROR_LIMIT || cause->status == FV_ERROR_MEMORY) {
        return fv_fail(job->builder->error, cause->status, "%s: %s", what, cause->message);
    }
    builder_note(job->builder, "%s: skipped; %s", what, cause->message);
    fv_fail(lost, cause->status, "%s: %s", what, cause->message);
    return true;
}

bool convert_texture(conversion *job) {
    const designer_settings *settings = job->settings;
    fv_error cause;
    fv_error lost = {0};
    if (settings->texture_base64 || settings->texture_data.data) {
        if (use_embedded(job, &cause)) {
            note_rival_file(job);
            return true;
        }
        if (!carry_on_without(job, "embedded texture", &cause, &lost)) {
            return false;
        }
    }
    if (settings->texture_name) {
        if (use_named(job, &cause)) {
            return true;
        }
        char what[256];
        snprintf(what, sizeof what, "texture \"%.200s\"", settings->texture_name);
        if (!carry_on_without(job, what, &cause, &lost)) {
            return false;
        }
    }
    builder_note(job->builder, "texture: the file gives none that can be used; taken as " STAND_IN);
    job->builder->result->lost_texture = lost;
    job->emitter.render.texture = STAND_IN;
    return true;
}
