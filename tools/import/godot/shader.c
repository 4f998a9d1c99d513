// A shader cannot be translated. Its render mode and the names of its parameters still say much
// about how it looks.
#include "conversion.h"
#include "texture_png.h"

#include <stdlib.h>
#include <string.h>

static bool has_any(const char *text, const char *const *words) {
    for (; *words; words++) {
        if (strstr(text, *words)) {
            return true;
        }
    }
    return false;
}

static const char *read_code(gd_conversion *job, const gd_object *material) {
    gd_link link = gd_follow(gd_get(material, "shader"));
    return link.path ? gd_read_text(job->builder, link.path) : gd_text(link.object, "code");
}

// The first parameter whose value starts so, and whose name has a `wanted` word and no `unwanted`.
static const gd_value *find_parameter(const gd_object *material, const char *kind,
                                      const char *const *wanted, const char *const *unwanted) {
    for (int i = 0; material && i < material->count; i++) {
        const gd_value *value = &material->values[i];
        const char *name = strchr(value->key, '/');
        bool is_kind = gd_starts_with(value->text, kind) ||
                       (value->end - value->text > 3 && gd_starts_with(value->text + 3, kind));
        if (name && is_kind && has_any(name, wanted) && !has_any(name, unwanted)) {
            return value;
        }
    }
    return NULL;
}

// A picture with no alpha is one that the shader uses as a mask.
static void turn_into_mask(gd_conversion *job) {
    const import_asset *texture =
        import_find_asset(job->builder->result, job->emitter.render.texture);
    gd_made *made = texture ? gd_remember(job->object->file->project, texture->name) : NULL;
    if (made && made->name) {
        job->emitter.render.texture = made->name;
        return;
    }
    image picture;
    if (!made || !image_decode((fv_bytes){texture->bytes, texture->size}, &picture, NULL)) {
        return;
    }
    size_t size = (size_t)picture.width * picture.height * 4;
    bool is_opaque = true;
    for (uint8_t *pixel = picture.pixels; pixel < picture.pixels + size; pixel += 4) {
        is_opaque = is_opaque && pixel[3] == 255;
        pixel[3] = (uint8_t)fmax(pixel[0], fmax(pixel[1], pixel[2]));
        memset(pixel, 255, 3);
    }
    import_picture mask;
    if (is_opaque && builder_add_image(job->builder, texture->name, &picture, &mask)) {
        job->emitter.render.texture = mask.name;
    }
    made->name = job->emitter.render.texture;
    free(picture.pixels);
}

static void guess_texture(gd_conversion *job, const gd_object *material) {
    static const char *const wanted[] = {"lbedo", "tex",    "Tex",   "mask", "atlas",
                                         "shape", "sprite", "spark", NULL};
    static const char *const unwanted[] = {"oise", "ormal",   "radient", "amp",   "urve", "issolve",
                                           "ough", "isplace", "istort",  "ronoi", NULL};
    const gd_value *texture = find_parameter(material, "Resource", wanted, unwanted);
    bool is_quad = job->emitter.render.type != FV_RENDER_MESH;
    if (texture) {
        gd_convert_texture(job, texture);
    } else if (is_quad) {
        job->emitter.render.texture = "builtin:soft";
    }
    if (texture && is_quad) {
        turn_into_mask(job);
    }
}

static void guess_surface(gd_conversion *job, const gd_object *material, const char *code) {
    static const char *const colors[] = {"lbedo", "olor", "tint", NULL};
    static const char *const camera[] = {"INV_VIEW_MATRIX", "CAMERA_MATRIX", "illboard", NULL};
    const gd_value *tint = find_parameter(material, "Color", colors, (const char *[]){NULL});
    job->surface.tint = tint ? gd_color(material, tint->key) : job->surface.tint;
    job->surface.tint.a = 1;
    guess_texture(job, material);
    bool is_mesh = job->emitter.render.type == FV_RENDER_MESH;
    job->emitter.render.lit = is_mesh && !strstr(code, "unshaded");
    bool lies_flat = job->surface.turn.z.z != 1;
    bool is_aligned = gd_integer(job->object, "transform_align", 0) != 0;
    if (!is_mesh && !is_aligned && (*code ? has_any(code, camera) : !lies_flat)) {
        job->surface.billboard = GD_BILLBOARD_PARTICLES;
    }
}

void gd_convert_shader(gd_conversion *job, const gd_object *material) {
    static const struct {
        const char *word;
        fv_blend blend;
    } modes[] = {{"blend_add", FV_BLEND_ADDITIVE},
                 {"blend_sub", FV_BLEND_SUBTRACT},
                 {"blend_mul", FV_BLEND_MULTIPLY}};
    const char *code = read_code(job, material);
    for (int i = 0; i < COUNT_OF(modes); i++) {
        job->emitter.render.blend =
            strstr(code, modes[i].word) ? modes[i].blend : job->emitter.render.blend;
    }
    if (!job->is_2d) {
        guess_surface(job, material, code);
    }
    if (material) {
        builder_note(job->builder, "material: its shader is skipped; the look is a guess from its "
                                   "render mode and parameters");
    }
}
