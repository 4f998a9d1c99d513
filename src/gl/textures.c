#include "textures.h"

/// A texture that is ours keeps its size, and one that the host lent has none.
typedef struct cached_texture {
    fv_gl_key key;
    fv_gl_texture texture; ///< Its id is 0 if it failed to load.
    fv_gl_texture answer;  ///< The host's.
    fv_error failure;
} cached_texture;

typedef struct forgetting {
    const fv_gl_textures *textures;
    const char *name;
} forgetting;

static bool is_ours(const fv_gl_texture *texture) {
    return texture->width > 0;
}

static GLuint make_sampler(bool is_nearest, bool repeats) {
    GLuint id = 0;
    glGenSamplers(1, &id);
    glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER,
                        is_nearest ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, is_nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_S, repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_T, repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    return id;
}

void fv_gl_textures_init(fv_gl_textures *textures, fv_gl_texture_loader loader,
                         const fv_gl_features *features, const fv_allocator *allocator) {
    *textures = (fv_gl_textures){
        .loader = loader, .features = features, .files = {allocator, sizeof(cached_texture), {0}}};
    for (int i = 0; i < 4; i++) {
        textures->samplers[i / 2][i % 2] = make_sampler(i / 2, i % 2);
    }
}

void fv_gl_textures_free(fv_gl_textures *textures) {
    fv_gl_textures_forget(textures, NULL);
    for (int i = 0; i < FV_TEXTURE_COUNT; i++) {
        glDeleteTextures(1, &textures->builtins[i].id);
    }
    glDeleteSamplers(2, textures->samplers[0]);
    glDeleteSamplers(2, textures->samplers[1]);
}

GLuint fv_gl_find_sampler(const fv_gl_textures *textures, const fv_gl_texture *texture,
                          fv_filter filter, bool repeats) {
    bool is_nearest = filter == FV_FILTER_NEAREST;
    return is_nearest || is_ours(texture) ? textures->samplers[is_nearest][repeats] : 0;
}

static void release_to_host(const fv_gl_textures *textures, const fv_gl_texture *texture) {
    if (textures->loader.release) {
        textures->loader.release(textures->loader.user, texture);
    }
}

static fv_gl_texture own_texture(GLuint id, int width, int height) {
    return (fv_gl_texture){.width = width,
                           .height = height,
                           .id = id,
                           .encoding = FV_GL_ENCODING_LINEAR,
                           .premultiplied = true};
}

static bool adopt(const fv_gl_textures *textures, cached_texture *entry) {
    const fv_gl_texture *answer = &entry->answer;
    if (answer->pixels) {
        GLuint id =
            fv_gl_upload_pixels(answer, (fv_gl_texture_use)entry->key.number, textures->features,
                                textures->files.allocator, &entry->failure);
        entry->texture = own_texture(id, answer->width, answer->height);
        return id != 0;
    }
    if (answer->id == 0) {
        return fv_fail(&entry->failure, FV_ERROR_INVALID,
                       "the texture loader gave neither pixels nor a GL texture");
    }
    if (answer->encoding != FV_GL_ENCODING_LINEAR && answer->encoding != FV_GL_ENCODING_SRGB) {
        return fv_fail(&entry->failure, FV_ERROR_INVALID,
                       "the texture loader gave a GL texture without its encoding");
    }
    entry->texture = *answer;
    entry->texture.width = 0;
    return true;
}

static bool load(const fv_gl_textures *textures, cached_texture *entry) {
    const fv_gl_texture_loader *loader = &textures->loader;
    if (!loader->load) {
        return fv_fail(&entry->failure, FV_ERROR_NOT_FOUND, "the renderer has no texture loader");
    }
    // This stands if the hook fails without saying why.
    fv_fail(&entry->failure, FV_ERROR_NOT_FOUND, "the texture could not be loaded");
    if (!loader->load(loader->user, entry->key.name, &entry->answer, &entry->failure)) {
        return false;
    }
    bool adopted = adopt(textures, entry);
    if (!adopted || is_ours(&entry->texture)) {
        release_to_host(textures, &entry->answer);
    }
    return adopted;
}

static const fv_gl_texture *find_builtin(fv_gl_textures *textures, fv_builtin_texture builtin,
                                         fv_error *error) {
    fv_gl_texture *texture = &textures->builtins[builtin];
    if (texture->id == 0) {
        GLuint id = fv_gl_upload_builtin(builtin, textures->features, textures->files.allocator);
        *texture = own_texture(id, FV_BUILTIN_TEXTURE_SIZE, FV_BUILTIN_TEXTURE_SIZE);
    }
    if (texture->id == 0) {
        fv_gl_fail_memory(error);
        return NULL;
    }
    return texture;
}

const fv_gl_texture *fv_gl_find_texture(fv_gl_textures *textures, const char *name,
                                        fv_builtin_texture builtin, fv_gl_texture_use use,
                                        fv_error *error) {
    if (!name) {
        return find_builtin(textures, builtin, error);
    }
    bool is_new = false;
    cached_texture *entry = fv_gl_cache_get(&textures->files, use, name, &is_new);
    if (!entry) {
        fv_fail(error, FV_ERROR_MEMORY, "%s: out of memory for the texture", name);
        return NULL;
    }
    if (is_new && !load(textures, entry)) {
        fv_gl_name_failure(&entry->failure, name);
    }
    if (entry->texture.id == 0) {
        *error = entry->failure;
        return NULL;
    }
    return &entry->texture;
}

static bool forget(void *item, const void *context) {
    const forgetting *f = context;
    cached_texture *entry = item;
    if (!fv_gl_is_named(entry, f->name)) {
        return false;
    }
    if (is_ours(&entry->texture)) {
        glDeleteTextures(1, &entry->texture.id);
    } else if (entry->texture.id != 0) {
        release_to_host(f->textures, &entry->answer);
    }
    return true;
}

void fv_gl_textures_forget(fv_gl_textures *textures, const char *name) {
    fv_gl_cache_sweep(&textures->files, forget, &(forgetting){textures, name});
}
