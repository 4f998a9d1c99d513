// Has assimp read a model's file.
#include "convert.h"
#include "file_names.h"
#include "obj.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool find_format(const char *path, model_format *format, fv_error *error) {
    if (file_has_extension(path, ".gltf") || file_has_extension(path, ".glb")) {
        *format = FORMAT_GLTF;
    } else if (file_has_extension(path, ".fbx")) {
        *format = FORMAT_FBX;
    } else if (file_has_extension(path, ".obj")) {
        *format = FORMAT_OBJ;
    } else {
        return fv_fail(error, FV_ERROR_INVALID, "a model must be a .gltf, .glb, .fbx or .obj file");
    }
    return true;
}

bool model_recognizes(const char *path) {
    model_format format;
    return find_format(path, &format, NULL);
}

// assimp drops these faults' triangles or attributes, and only mentions it in its log.
// NOLINTNEXTLINE(readability-non-const-parameter): assimp fixes the signature.
static void watch_log(const char *line, char *user) {
    fv_error *fault = (fv_error *)user;
    if (strstr(line, "out-of-range indices")) {
        fv_fail(fault, FV_ERROR_INVALID, "an index is out of range");
    } else if (strstr(line, "does not match the vertex count")) {
        fv_fail(fault, FV_ERROR_INVALID, "a mesh's attributes have different numbers of vertices");
    }
}

static void explain_refusal(const model_sources *sources, fv_error *error) {
    const char *cause = aiGetErrorString();
    if (sources->names_are_uris && sources->lost.status != FV_OK) {
        *error = sources->lost;
    } else if (strstr(cause, "exceeds size of actual data")) {
        fv_fail(error, FV_ERROR_INVALID, "one of its buffers is cut short");
    } else if (strstr(cause, "bad_alloc")) {
        fv_fail(error, FV_ERROR_LIMIT, "it is damaged, or too large to read");
    } else {
        fv_fail(error, FV_ERROR_INVALID, "it cannot be read as a model: %.*s",
                (int)strcspn(cause, "\r\n"), cause);
    }
}

static const struct aiScene *import_scene(const char *name, model_sources *sources,
                                          fv_error *error) {
    bool is_gltf = sources->names_are_uris;
    fv_error fault = {0};
    struct aiLogStream log = {watch_log, (char *)&fault};
    struct aiFileIO files = sources_for_assimp(sources);
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    // With pivots as nodes of their own, assimp applies some animated ones twice.
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    unsigned steps = aiProcess_Triangulate | (is_gltf ? 0 : aiProcess_TransformUVCoords);
    aiAttachLogStream(&log);
    const struct aiScene *scene = aiImportFileExWithProperties(name, steps, &files, properties);
    aiDetachAllLogStreams();
    aiReleasePropertyStore(properties);
    if (fault.status != FV_OK) {
        aiReleaseImport(scene);
        *error = fault;
        return NULL;
    }
    if (!scene) {
        explain_refusal(sources, error);
    }
    return scene;
}

static void list_files(sandbox *box, const model_sources *sources, model *result) {
    const char **files = sandbox_take(box, (size_t)sources->files.count + 1, sizeof *files);
    result->files = files;
    files[result->file_count++] = sandbox_text(box, sources->path);
    for (int i = 0; i < sources->files.count; i++) {
        files[result->file_count++] = sandbox_text(box, sources->files.entries[i]->name);
    }
    if (sources->lost.status != FV_OK) {
        result->lost_materials = sandbox_text(box, sources->lost.message);
    }
}

static bool measure_bounds(model *result, fv_error *error) {
    model_pose pose;
    bool ok = model_pose_create(&pose, result, error);
    if (ok) {
        fv_matrix identity = fv_matrix_identity();
        fv_bounds box = model_pose_bounds(&pose, &identity);
        result->bounds = box;
        double radius = fv_length((fv_vec3){
            fmax(-box.min.x, box.max.x), fmax(-box.min.y, box.max.y), fmax(-box.min.z, box.max.z)});
        ok = radius <= FV_MAX_COORDINATE ||
             fv_fail(error, FV_ERROR_LIMIT, "it reaches over %g units from its origin",
                     FV_MAX_COORDINATE);
    }
    model_pose_free(&pose);
    return ok;
}

typedef struct model_file {
    const char *path;
    model_format format;
    fv_bytes bytes;
} model_file;

static bool read_model(sandbox *box, const void *input, void *result, fv_error *error) {
    const model_file *file = input;
    model_sources sources = {.path = file->path};
    gltf_file gltf = {0};
    fv_bytes tidy = {0};
    conversion job = {
        .format = file->format, .sources = &sources, .box = box, .result = result, .error = error};
    if (file->format == FORMAT_GLTF) {
        job.gltf = &gltf;
        if (gltf_prepare(&gltf, file->bytes, &sources, error)) {
            job.scene = import_scene(GLTF_STAND_IN, &sources, error);
        }
    } else if (file->format == FORMAT_FBX || obj_prepare(file->bytes, &tidy, error)) {
        const char *name = file_base_name(file->path);
        sources_add_stand_in(&sources, name, tidy.data ? tidy : file->bytes);
        job.scene = import_scene(name, &sources, error);
    }
    bool ok = job.scene && convert_scene(&job) && measure_bounds(result, error);
    list_files(box, &sources, result);
    aiReleaseImport(job.scene);
    gltf_free(&gltf);
    free((void *)tidy.data);
    sources_free(&sources);
    return ok;
}

model *model_parse(const char *path, fv_bytes bytes, fv_error *error) {
    model_file file = {.path = path, .bytes = bytes};
    fv_error cause;
    bool is_readable = find_format(path, &file.format, &cause) &&
                       (bytes.size > 0 || fv_fail(&cause, FV_ERROR_INVALID, "it is empty"));
    model *loaded = is_readable ? sandbox_run(read_model, &file, sizeof *loaded, &cause) : NULL;
    if (!loaded) {
        fv_fail(error, cause.status, "%s: %s", path, cause.message);
    }
    return loaded;
}

model *model_load(const char *path, fv_error *error) {
    fv_bytes bytes;
    bytes.data = fv_file_read(path, MAX_MODEL_BYTES, &bytes.size, error);
    model *loaded = bytes.data ? model_parse(path, bytes, error) : NULL;
    free((void *)bytes.data);
    return loaded;
}

void model_free(model *self) {
    sandbox_free(self);
}

int model_find_node(const model *self, const char *name) {
    for (int i = 0; name[0] != '\0' && i < self->node_count; i++) {
        if (strcmp(self->nodes[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

int model_find_clip(const model *self, const char *name) {
    for (int i = 0; name[0] != '\0' && i < self->clip_count; i++) {
        if (strcmp(self->clips[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

bool model_choose_clip(const model *self, const char *choice, int *clip, fv_error *error) {
    char *end;
    long number = strtol(choice, &end, 10);
    if (end != choice && *end == '\0' && number >= 0 && number < self->clip_count) {
        *clip = (int)number;
        return true;
    }
    *clip = model_find_clip(self, choice);
    if (*clip >= 0) {
        return true;
    }
    char known[512] = "none";
    for (int i = 0, used = 0; i < self->clip_count && used < (int)sizeof known; i++) {
        const char *name = self->clips[i].name;
        used += snprintf(known + used, sizeof known - (size_t)used,
                         name[0] != '\0' ? "%s%d (\"%s\")" : "%s%d", i > 0 ? ", " : "", i, name);
    }
    return fv_fail(error, FV_ERROR_NOT_FOUND, "%s has no animation \"%.100s\"; it has %s",
                   self->files[0], choice, known);
}
