#include "conversion.h"
#include "file_names.h"
#include "pixels.h"
#include "texture_png.h"

#include <stdlib.h>
#include <string.h>

#define STAND_IN "builtin:soft"
#define STAND_IN_PIXELS 64
#define MAX_WRAPPERS 8

static fv_vec3 use_stand_in(gd_conversion *job, const char *key, const char *problem,
                            fv_vec3 size) {
    size = size.x > 0 && size.y > 0 ? size : (fv_vec3){STAND_IN_PIXELS, STAND_IN_PIXELS, 1};
    const char *extent = builder_format(job->builder, " of %g by %g pixels", size.x, size.y);
    builder_note(job->builder, "%s: taken as " STAND_IN "%s, since %s", key,
                 job->is_2d ? extent : "", problem);
    job->emitter.render.texture = STAND_IN;
    return size;
}

static fv_vec3 lose_file(gd_conversion *job, const char *key, const char *problem, fv_vec3 size) {
    fv_fail(&job->builder->result->lost_texture, FV_ERROR_FILE, "%s: %s", key, problem);
    return use_stand_in(job, key, problem, size);
}

static double read_attribute(const char *text, const char *start) {
    const char *found = strstr(text, start);
    double number = found ? strtod(found + strlen(start), NULL) : 0;
    return number < MAX_IMAGE_SIDE ? number : 0;
}

static fv_vec3 use_file(gd_conversion *job, const char *key, gd_link link) {
    import_builder *builder = job->builder;
    if (file_has_extension(link.path, ".svg")) {
        const char *text = gd_read_text(builder, link.path);
        fv_vec3 size = {read_attribute(text, " width=\""), read_attribute(text, " height=\""), 1};
        return lose_file(
            job, key, builder_format(builder, "%.200s is SVG; export it as PNG", link.name), size);
    }
    import_picture picture;
    fv_error cause;
    if (!builder_load_texture(builder, link.path, &picture, &cause)) {
        const char *problem = builder_format(builder, "%.200s: %s", link.name, cause.message);
        return lose_file(job, key, problem, (fv_vec3){0});
    }
    // Godot 3 keeps the filter with the picture.
    const char *settings = gd_read_text(builder, builder_format(builder, "%s.import", link.path));
    if (strstr(settings, "flags/filter=false")) {
        job->emitter.render.filter = FV_FILTER_NEAREST;
    }
    job->emitter.render.texture = picture.name;
    return (fv_vec3){picture.width, picture.height, 1};
}

static fv_vec3 use_recipe(gd_conversion *job, const char *key, const gd_object *texture) {
    gd_made *made = gd_remember(job->object->file->project, texture);
    if (made && made->name) {
        job->emitter.render.texture = made->name;
        return made->size;
    }
    image pixels;
    fv_vec3 size;
    if (!gd_paint_texture(texture, &pixels, &size)) {
        const char *problem = builder_format(job->builder, "this %.100s has no picture to read",
                                             texture ? texture->type : "resource");
        return use_stand_in(job, key, problem, gd_vector(texture, "size", (fv_vec3){0}));
    }
    import_picture picture;
    builder_add_image(job->builder, texture->name ? texture->name : job->node->name, &pixels,
                      &picture);
    free(pixels.pixels);
    if (made) {
        *made = (gd_made){picture.name, size};
    }
    job->emitter.render.texture = picture.name;
    return size;
}

static fv_vec3 use_region(gd_conversion *job, const gd_object *atlas, fv_vec3 whole) {
    double box[4] = {0};
    gd_read_numbers(gd_get(atlas, "region"), 4, 4, box);
    if (box[2] <= 0 || box[3] <= 0) {
        return whole;
    }
    bool fits =
        box[0] >= 0 && box[1] >= 0 && box[0] + box[2] <= whole.x && box[1] + box[3] <= whole.y;
    const char *texture = job->emitter.render.texture;
    if (fits && texture && strcmp(texture, STAND_IN) != 0) {
        // Rounded down, so that it stays inside.
        job->emitter.render.region = (fv_region_def){
            floor(box[0] / whole.x * 1e6) / 1e6, floor(box[1] / whole.y * 1e6) / 1e6,
            floor(box[2] / whole.x * 1e6) / 1e6, floor(box[3] / whole.y * 1e6) / 1e6};
    }
    return (fv_vec3){box[2], box[3], 1};
}

// The property that holds the real picture, for a texture that only wraps one.
static const gd_value *find_wrapped(gd_conversion *job, const char *key, const gd_object *texture) {
    if (gd_is(texture, "AnimatedTexture")) {
        builder_note(job->builder, "%s: only the first frame of an AnimatedTexture is taken", key);
        return gd_get(texture, "frame_0/texture");
    }
    return gd_get(texture, gd_is(texture, "AtlasTexture") ? "atlas" : "diffuse_texture");
}

fv_vec3 gd_convert_texture(gd_conversion *job, const gd_value *reference) {
    const char *key = reference->key;
    gd_link link = gd_follow(reference);
    const gd_object *atlas = NULL;
    for (int i = 0; i < MAX_WRAPPERS; i++) {
        const gd_value *wrapped = find_wrapped(job, key, link.object);
        atlas = gd_is(link.object, "AtlasTexture") ? link.object : atlas;
        link = wrapped ? gd_follow(wrapped) : link;
    }
    fv_vec3 size = link.path      ? use_file(job, key, link)
                   : link.problem ? lose_file(job, key, link.problem, (fv_vec3){0})
                                  : use_recipe(job, key, link.object);
    return atlas ? use_region(job, atlas, size) : size;
}
