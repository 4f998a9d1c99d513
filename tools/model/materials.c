// Base colours and their textures.
#include "convert.h"
#include "file_names.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// An embedded texture is "*3", or in FBX the name of the file that it came from.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (strcmp(file_base_name(scene->mTextures[i]->mFilename.data), file_base_name(name)) ==
            0) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

// FBX and OBJ files often keep a path on the artist's machine, with the texture sent beside them.
static bool find_texture_file(const conversion *job, const char *name, char path[FV_MAX_PATH + 1]) {
    char beside[FV_MAX_PATH + 1];
    if (!sources_resolve(job->sources, name, path)) {
        return fv_fail(job->error, FV_ERROR_LIMIT, "a path is over %d bytes long", FV_MAX_PATH);
    }
    if (job->format != FORMAT_GLTF && access(path, F_OK) != 0 &&
        sources_resolve(job->sources, file_base_name(name), beside) && access(beside, F_OK) == 0) {
        memcpy(path, beside, sizeof beside);
    }
    return true;
}

static bool convert_image(const conversion *job, const char *name, model_image *to) {
    char path[FV_MAX_PATH + 1];
    const struct aiTexture *embedded = find_embedded(job->scene, name);
    if (embedded) {
        // These formats embed whole files, whose size assimp keeps in the width.
        snprintf(path, sizeof path, "%.3000s: texture %.200s", job->sources->path,
                 name + (name[0] == '*'));
        to->size = embedded->mWidth;
        to->bytes = memcpy(sandbox_take(job->box, to->size, 1), embedded->pcData, to->size);
    } else if (!find_texture_file(job, name, path)) {
        return false;
    }
    to->name = sandbox_text(job->box, path);
    return true;
}

// `seen` holds the names that the materials have given, each with its model_image.
static bool find_image(const conversion *job, name_list *seen, const char *name, int *index) {
    model *result = job->result;
    name_entry *entry = name_list_add(seen, name, job->error);
    if (!entry) {
        return false;
    }
    bool is_new = !entry->value;
    if (is_new) {
        entry->value = (model_image *)&result->images[result->image_count++];
    }
    *index = (int)((const model_image *)entry->value - result->images);
    return !is_new || convert_image(job, name, entry->value);
}

static model_wrap convert_wrap(enum aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) {
        return WRAP_MIRROR;
    }
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : WRAP_CLAMP;
}

static bool convert_material(const conversion *job, name_list *seen, const struct aiMaterial *from,
                             model_material *to) {
    struct aiString name = {0};
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    aiGetMaterialTexture(from, aiTextureType_DIFFUSE, 0, &name, NULL, NULL, NULL, NULL, modes,
                         NULL);
    bool has_texture = name.length > 0;

    // Outside glTF, a texture takes the colour's place.
    struct aiColor4D color = {1, 1, 1, 1};
    if (job->format == FORMAT_GLTF || !has_texture) {
        aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &color);
    }
    struct aiString alpha_mode = {0};
    aiGetMaterialString(from, AI_MATKEY_GLTF_ALPHAMODE, &alpha_mode);
    int is_two_sided = false;
    aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &is_two_sided, NULL);
    *to = (model_material){
        .color = {color.r, color.g, color.b},
        .image = -1,
        .wraps = {convert_wrap(modes[0]), convert_wrap(modes[1])},
        .is_cutout = alpha_mode.length > 0 && strcmp(alpha_mode.data, "OPAQUE") != 0,
        .is_one_sided = job->format == FORMAT_GLTF && !is_two_sided, // The others do not say.
    };
    return !has_texture || find_image(job, seen, name.data, &to->image);
}

bool convert_materials(conversion *job) {
    unsigned count = job->scene->mNumMaterials;
    model_material *materials = sandbox_take(job->box, count, sizeof *materials);
    job->result->materials = materials;
    job->result->material_count = (int)count;
    job->result->images = sandbox_take(job->box, count, sizeof(model_image));
    name_list seen = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < count; i++) {
        ok = convert_material(job, &seen, job->scene->mMaterials[i], &materials[i]);
    }
    name_list_free(&seen);
    return ok;
}

bool model_decode_image(const model_image *source, image *result, fv_error *error) {
    fv_bytes file = {source->bytes, source->size};
    void *read = file.data ? NULL : fv_file_read(source->name, MAX_IMAGE_BYTES, &file.size, error);
    file.data = file.data ? file.data : read;
    if (!file.data) {
        return false;
    }
    fv_error cause;
    bool is_decoded = image_decode(file, result, &cause);
    free(read);
    return is_decoded || fv_fail(error, cause.status, "%s: %s", source->name, cause.message);
}
