// favilla shaders: each material's GLSL, and a manifest. Shaders are named after their keys, so no
// name in a file reaches a path, and materials with the same text share it.
#include "commands.h"
#include "failure.h"
#include "files.h"
#include "material_list.h"
#include "shader_manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MANIFEST_ENDING ".shaders.json"
#define NAME_SIZE sizeof "0123456789abcdef.vulkan.vert"

static const char *const dialects[] = {
    [FV_GLSL_330] = "gl", [FV_GLSL_300_ES] = "gles", [FV_GLSL_450_VULKAN] = "vulkan"};
static const char *const endings[] = {[FV_STAGE_VERTEX] = "vert", [FV_STAGE_FRAGMENT] = "frag"};

typedef struct shader_writer {
    const char *folder;
    name_list written;
    json_t *entries;
    fv_error *error;
} shader_writer;

static bool fail_manifest(fv_error *error) {
    return fv_fail(error, FV_ERROR_INVALID,
                   "cannot make the manifest: a path is not UTF-8, or memory ran out");
}

static bool write_stage(shader_writer *writer, const fv_pipeline *pipeline, fv_glsl_dialect dialect,
                        fv_shader_stage stage, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%016" PRIx64 ".%s.%s", fv_pipeline_program_key(pipeline),
             dialects[dialect], endings[stage]);
    if (name_list_find(&writer->written, name)) {
        return true;
    }
    size_t length = fv_shader_source(pipeline, dialect, stage, NULL, 0);
    char *text = malloc(length + 1);
    if (!text) {
        return fail_memory(writer->error);
    }
    fv_shader_source(pipeline, dialect, stage, text, length + 1);
    char path[FV_MAX_PATH + 1];
    bool ok = file_in_folder(writer->folder, name, path, writer->error) &&
              fv_file_replace(path, text, length, FV_LINK_REPLACE, writer->error) &&
              name_list_add(&writer->written, name, writer->error);
    free(text);
    return ok;
}

static bool write_dialect(shader_writer *writer, const fv_pipeline *pipeline,
                          fv_glsl_dialect dialect, json_t *entry) {
    char vertex[NAME_SIZE];
    char fragment[NAME_SIZE];
    if (!write_stage(writer, pipeline, dialect, FV_STAGE_VERTEX, vertex) ||
        !write_stage(writer, pipeline, dialect, FV_STAGE_FRAGMENT, fragment)) {
        return false;
    }
    json_t *files = json_pack("{ss ss}", "vertex", vertex, "fragment", fragment);
    return json_object_set_new(entry, dialects[dialect], files) == 0 ||
           fail_manifest(writer->error);
}

static bool write_pipeline(shader_writer *writer, const listed_material *item, unsigned flags) {
    fv_pipeline pipeline = item->pipeline;
    pipeline.flags = flags;
    bool is_decal = pipeline.material->type == FV_RENDER_DECAL;
    json_t *entry = json_pack("{ss* ss so* so*}", "effect", fv_effect_path(item->effect),
                              is_decal ? "decal" : "emitter", item->name, "skinned",
                              is_decal ? json_boolean(flags & FV_SHADER_SKINNED) : NULL,
                              "opaque_part", flags & FV_SHADER_OPAQUE_PART ? json_true() : NULL);
    if (json_array_append_new(writer->entries, entry) != 0) {
        return fail_manifest(writer->error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof dialects / sizeof *dialects; i++) {
        ok = write_dialect(writer, &pipeline, (fv_glsl_dialect)i, entry);
    }
    return ok && (json_object_update_new(entry, pipeline_json(&pipeline)) == 0 ||
                  fail_manifest(writer->error));
}

static bool write_material(shader_writer *writer, const listed_material *item) {
    const fv_material *material = item->pipeline.material;
    return write_pipeline(writer, item, 0) &&
           (material->type != FV_RENDER_DECAL || write_pipeline(writer, item, FV_SHADER_SKINNED)) &&
           (!fv_material_writes_depth(material) ||
            write_pipeline(writer, item, FV_SHADER_OPAQUE_PART));
}

/// The manifest comes last, so that all it names is there.
static bool write_all(shader_writer *writer, const material_list *list, const char *manifest) {
    bool ok = file_make_folders(manifest, writer->error);
    for (int i = 0; ok && i < list->count; i++) {
        ok = write_material(writer, &list->items[i]);
    }
    char *text = NULL;
    if (ok) {
        text =
            json_to_text(json_pack("{sO}", "pipelines", writer->entries), manifest, writer->error);
    }
    ok = text && fv_file_replace(manifest, text, strlen(text), FV_LINK_REPLACE, writer->error);
    free(text);
    return ok;
}

bool command_shaders(const options *settings, fv_error *error) {
    const char *file = settings->files[0];
    shader_writer writer = {.folder = settings->output, .entries = json_array(), .error = error};
    char name[FV_MAX_PATH + sizeof MANIFEST_ENDING];
    snprintf(name, sizeof name, "%.*s" MANIFEST_ENDING, file_stem_length(file),
             file_base_name(file));
    char manifest[FV_MAX_PATH + 1];
    material_list list = {0};
    scene *stage = scene_load(file, error);
    bool ok = stage && material_list_load(&list, stage, error) &&
              file_in_folder(writer.folder, name, manifest, error) &&
              write_all(&writer, &list, manifest);
    if (ok) {
        size_t count = json_array_size(writer.entries);
        printf("%s: %zu pipeline%s, %d shaders\n", manifest, count, count == 1 ? "" : "s",
               writer.written.count);
    }
    material_list_free(&list);
    scene_destroy(stage);
    name_list_free(&writer.written);
    json_decref(writer.entries);
    return ok;
}
