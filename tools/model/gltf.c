#include "gltf.h"

#include "failure.h"
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLB_HEADER_SIZE 12
#define GLB_CHUNK_HEADER_SIZE 8
#define GLB_BUFFER "?glb.bin"
#define IDENTITY_BUFFER "?identity.bin"
#define FLOAT_COMPONENT 5126
#define CHANNEL_KEY_SIZE 96

static const char *text_or(const json_t *value, const char *fallback) {
    return json_is_string(value) ? json_string_value(value) : fallback;
}

// The item of one of the file's lists that `index` refers to, or NULL.
static json_t *item_of(const json_t *owner, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(owner, list), (size_t)json_integer_value(index))
               : NULL;
}

// Takes the item, and returns its index.
static json_t *append_to(json_t *root, const char *list, json_t *item) {
    if (!json_is_array(json_object_get(root, list))) {
        json_object_set_new(root, list, json_array());
    }
    json_t *items = json_object_get(root, list);
    json_array_append_new(items, item);
    return json_integer((json_int_t)json_array_size(items) - 1);
}

static size_t read_length(const unsigned char *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
}

// Takes the next chunk off the front of `rest`.
static bool take_chunk(fv_bytes *rest, fv_bytes *chunk, fv_error *error) {
    const unsigned char *bytes = rest->data;
    if (rest->size < GLB_CHUNK_HEADER_SIZE ||
        read_length(bytes) > rest->size - GLB_CHUNK_HEADER_SIZE) {
        return fv_fail(error, FV_ERROR_INVALID, "the file is cut short");
    }
    *chunk = (fv_bytes){bytes + GLB_CHUNK_HEADER_SIZE, read_length(bytes)};
    size_t taken = GLB_CHUNK_HEADER_SIZE + chunk->size;
    *rest = (fv_bytes){bytes + taken, rest->size - taken};
    return true;
}

static bool split_glb(fv_bytes file, fv_bytes *text, fv_bytes *buffer, fv_error *error) {
    const unsigned char *bytes = file.data;
    if (file.size < GLB_HEADER_SIZE || read_length(bytes + 8) > file.size ||
        read_length(bytes + 8) < GLB_HEADER_SIZE) {
        return fv_fail(error, FV_ERROR_INVALID, "the file is cut short");
    }
    if (read_length(bytes + 4) != 2) {
        return fv_fail(error, FV_ERROR_INVALID, "only glTF 2 can be read");
    }
    fv_bytes rest = {bytes + GLB_HEADER_SIZE, read_length(bytes + 8) - GLB_HEADER_SIZE};
    return take_chunk(&rest, text, error) && (rest.size == 0 || take_chunk(&rest, buffer, error));
}

static bool starts_with(fv_bytes bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

static bool parse(gltf_file *file, fv_bytes text, fv_error *error) {
    size_t mark = starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t cause;
    file->root = json_loadb((const char *)text.data + mark, text.size - mark,
                            JSON_DISABLE_EOF_CHECK, &cause);
    if (!file->root) {
        return fv_fail(error, FV_ERROR_INVALID, "line %d of its JSON: %s", cause.line, cause.text);
    }
    const json_t *version = json_object_get(json_object_get(file->root, "asset"), "version");
    return text_or(version, "")[0] == '2' ||
           fv_fail(error, FV_ERROR_INVALID, "only glTF 2 can be read, and asset.version is \"%s\"",
                   text_or(version, ""));
}

static bool check_extensions(const json_t *root, fv_error *error) {
    static const char *const known[] = {"KHR_materials_", "KHR_lights_", "KHR_texture_transform",
                                        "KHR_draco_mesh_compression", NULL};
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = text_or(json_array_get(required, i), "");
        const char *const *match = known;
        while (*match && strncmp(name, *match, strlen(*match)) != 0) {
            match++;
        }
        if (!*match) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "it needs the extension %s; export it without that", name);
        }
    }
    return true;
}

static bool check_counts(const json_t *root, fv_error *error) {
    const json_t *accessors = json_object_get(root, "accessors");
    for (size_t i = 0; i < json_array_size(accessors); i++) {
        double count = json_number_value(json_object_get(json_array_get(accessors, i), "count"));
        if (count > 6.0 * MAX_MODEL_VERTICES) { // A closed mesh has six indices a vertex.
            return fv_fail(error, FV_ERROR_LIMIT,
                           "accessors[%zu] has %.0f items; the limit is %d vertices", i, count,
                           MAX_MODEL_VERTICES);
        }
    }
    return true;
}

// assimp would take the bits of integers for floats.
static bool check_floats(const json_t *root, const json_t *index, const char *what,
                         fv_error *error) {
    const json_t *accessor = item_of(root, "accessors", index);
    if (!accessor) {
        return fv_fail(error, FV_ERROR_INVALID, "the accessor of %s does not exist", what);
    }
    return json_integer_value(json_object_get(accessor, "componentType")) == FLOAT_COMPONENT ||
           fv_fail(error, FV_ERROR_INVALID,
                   "%s is stored as integers; export the file without quantization", what);
}

static bool check_attributes(const json_t *root, const json_t *primitive, fv_error *error) {
    static const char *const names[] = {"POSITION",  "NORMAL",    "TEXCOORD_0",
                                        "WEIGHTS_0", "WEIGHTS_1", NULL};
    for (const char *const *name = names; *name; name++) {
        const json_t *index = json_object_get(json_object_get(primitive, "attributes"), *name);
        if (index && !check_floats(root, index, *name, error)) {
            return false;
        }
    }
    return true;
}

static bool check_meshes(const json_t *root, fv_error *error) {
    const json_t *meshes = json_object_get(root, "meshes");
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++) {
            if (!check_attributes(root, json_array_get(primitives, p), error)) {
                return fv_fail(error, error->status, "meshes[%zu]: %s", m, error->message);
            }
        }
    }
    return true;
}

static bool note_animation(gltf_file *file, const json_t *animation, size_t number,
                           fv_error *error) {
    const json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *target = json_object_get(channel, "target");
        const json_t *sampler = item_of(animation, "samplers", json_object_get(channel, "sampler"));
        const char *path = text_or(json_object_get(target, "path"), "a channel");
        if (!check_floats(file->root, json_object_get(sampler, "output"), path, error)) {
            return fv_fail(error, error->status, "animations[%zu]: %s", number, error->message);
        }
        char key[CHANNEL_KEY_SIZE];
        snprintf(key, sizeof key, "%zu/%" JSON_INTEGER_FORMAT "/%.20s", number,
                 json_integer_value(json_object_get(target, "node")), path);
        json_object_set(file->interpolations, key, json_object_get(sampler, "interpolation"));
    }
    return true;
}

static bool note_animations(gltf_file *file, fv_error *error) {
    const json_t *animations = json_object_get(file->root, "animations");
    file->interpolations = json_object();
    for (size_t i = 0; i < json_array_size(animations); i++) {
        if (!note_animation(file, json_array_get(animations, i), i, error)) {
            return false;
        }
    }
    return true;
}

static void give_own_mesh(json_t *root, json_t *node) {
    json_t *mesh = item_of(root, "meshes", json_object_get(node, "mesh"));
    json_t *weights = json_object_get(node, "weights");
    if (mesh && (weights || json_object_get(node, "skin"))) {
        json_t *copy = json_copy(mesh);
        if (weights) {
            json_object_set(copy, "weights", weights);
        }
        json_object_set_new(node, "mesh", append_to(root, "meshes", copy));
    }
}

static void rewrite_nodes(gltf_file *file) {
    const json_t *nodes = json_object_get(file->root, "nodes");
    file->names = json_array();
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        json_array_append_new(file->names, json_string(text_or(json_object_get(node, "name"), "")));
        json_object_set_new(node, "name", json_sprintf("%zu", i));
        give_own_mesh(file->root, node);
    }
}

static void rename_materials(const json_t *root) {
    const json_t *materials = json_object_get(root, "materials");
    for (size_t i = 0; i < json_array_size(materials); i++) {
        json_object_set_new(json_array_get(materials, i), "name", json_sprintf("%zu", i));
    }
}

static void bind_to_identities(json_t *root, json_t *skin) {
    json_int_t count = (json_int_t)json_array_size(json_object_get(skin, "joints"));
    json_int_t size = count * (json_int_t)sizeof(float[16]);
    json_t *buffer = json_pack("{sssI}", "uri", IDENTITY_BUFFER, "byteLength", size);
    json_t *view =
        json_pack("{sosI}", "buffer", append_to(root, "buffers", buffer), "byteLength", size);
    json_t *accessor = json_pack("{sosisIss}", "bufferView", append_to(root, "bufferViews", view),
                                 "componentType", FLOAT_COMPONENT, "count", count, "type", "MAT4");
    json_object_set_new(skin, "inverseBindMatrices", append_to(root, "accessors", accessor));
}

static bool rewrite_skins(gltf_file *file, model_sources *sources, fv_error *error) {
    const json_t *skins = json_object_get(file->root, "skins");
    size_t most = 0;
    for (size_t i = 0; i < json_array_size(skins); i++) {
        json_t *skin = json_array_get(skins, i);
        size_t count = json_array_size(json_object_get(skin, "joints"));
        const json_t *binds = json_object_get(skin, "inverseBindMatrices");
        const json_t *bind_count =
            json_object_get(item_of(file->root, "accessors", binds), "count");
        if (!binds) {
            bind_to_identities(file->root, skin);
            most = count > most ? count : most;
        } else if (json_number_value(bind_count) < (double)count) {
            return fv_fail(error, FV_ERROR_INVALID,
                           "skins[%zu] has fewer inverse bind matrices than joints", i);
        }
    }
    file->identities = calloc(most + 1, sizeof(float[16]));
    if (!file->identities) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < 16 * most; i++) {
        file->identities[i] = i % 16 % 5 == 0 ? 1 : 0;
    }
    sources_add_stand_in(sources, IDENTITY_BUFFER,
                         (fv_bytes){file->identities, most * sizeof(float[16])});
    return true;
}

bool gltf_prepare(gltf_file *file, fv_bytes bytes, model_sources *sources, fv_error *error) {
    fv_bytes text = bytes;
    fv_bytes buffer = {0};
    if ((starts_with(bytes, "glTF") && !split_glb(bytes, &text, &buffer, error)) ||
        !parse(file, text, error) || !check_extensions(file->root, error) ||
        !check_counts(file->root, error) || !check_meshes(file->root, error) ||
        !note_animations(file, error) || !rewrite_skins(file, sources, error)) {
        return false;
    }
    rewrite_nodes(file);
    rename_materials(file->root);
    json_t *first_buffer = json_array_get(json_object_get(file->root, "buffers"), 0);
    if (buffer.data && !json_object_get(first_buffer, "uri")) {
        json_object_set_new(first_buffer, "uri", json_string(GLB_BUFFER));
        sources_add_stand_in(sources, GLB_BUFFER, buffer);
    }
    file->text = json_dumps(file->root, JSON_COMPACT);
    if (!file->text) {
        return fail_memory(error);
    }
    sources->names_are_uris = true;
    sources_add_stand_in(sources, GLTF_STAND_IN, (fv_bytes){file->text, strlen(file->text)});
    return true;
}

void gltf_free(gltf_file *file) {
    json_decref(file->root);
    json_decref(file->names);
    json_decref(file->interpolations);
    free(file->text);
    free(file->identities);
}

// Past the end of any list for the root and the material that assimp makes up.
static size_t index_in(const char *name) {
    char *end;
    size_t index = strtoul(name, &end, 10);
    return end == name ? SIZE_MAX : index;
}

const char *gltf_node_name(const gltf_file *file, const char *node) {
    return text_or(json_array_get(file->names, index_in(node)), "");
}

bool gltf_node_has_matrix(const gltf_file *file, const char *node) {
    const json_t *nodes = json_object_get(file->root, "nodes");
    return json_object_get(json_array_get(nodes, index_in(node)), "matrix") != NULL;
}

const char *gltf_interpolation(const gltf_file *file, int animation, const char *node,
                               const char *path) {
    char key[CHANNEL_KEY_SIZE];
    snprintf(key, sizeof key, "%d/%.20s/%.20s", animation, node, path);
    return text_or(json_object_get(file->interpolations, key), "LINEAR");
}

void gltf_uv_transform(const gltf_file *file, const char *material, double rows[2][3]) {
    static const char *const path[] = {"pbrMetallicRoughness", "baseColorTexture", "extensions",
                                       "KHR_texture_transform", NULL};
    const json_t *found =
        json_array_get(json_object_get(file->root, "materials"), index_in(material));
    for (const char *const *key = path; *key; key++) {
        found = json_object_get(found, *key);
    }
    double angle = json_number_value(json_object_get(found, "rotation"));
    const double turn[2][2] = {{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}};
    for (size_t row = 0; row < 2; row++) {
        for (size_t column = 0; column < 2; column++) {
            const json_t *scale = json_array_get(json_object_get(found, "scale"), column);
            rows[row][column] = turn[row][column] * (scale ? json_number_value(scale) : 1);
        }
        rows[row][2] = json_number_value(json_array_get(json_object_get(found, "offset"), row));
    }
}
