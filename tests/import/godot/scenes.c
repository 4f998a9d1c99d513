#include "scenes.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 14];

void put_godot(const char *path, const char *format, ...) {
    static char contents[sizeof text + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(contents, sizeof contents, format, arguments);
    va_end(arguments);
    for (char *quote = contents; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    put_file(path, contents);
}

const import_result *import_scene(const char *format, ...) {
    static import_result result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_godot(SCENE, "[gd_scene format=3]\n" RESOURCES "%s\n", text);
    import_result_free(&result);
    result = import_ok(SCENE);
    return &result;
}

const import_result *import_gpu(const char *node, const char *process) {
    return import_scene("[sub_resource type='ParticleProcessMaterial' id='p']\n"
                        "gravity = Vector3(0, 0, 0)\n%s\n[sub_resource type='QuadMesh' id='m']\n"
                        "[node name='Sparks' type='GPUParticles3D']\n"
                        "process_material = SubResource('p')\ndraw_pass_1 = SubResource('m')\n%s",
                        process, node);
}

const import_result *import_drawn(const char *mesh, const char *material, const char *process) {
    int type_length = (int)strcspn(mesh, "\n");
    return import_scene("[sub_resource type='ParticleProcessMaterial' id='p']\n%s\n"
                        "[sub_resource type='StandardMaterial3D' id='s']\n%s\n"
                        "[sub_resource type='%.*s' id='m']%s\n"
                        "[node name='Sparks' type='GPUParticles3D']\n"
                        "process_material = SubResource('p')\ndraw_pass_1 = SubResource('m')\n"
                        "material_override = SubResource('s')",
                        process, material, type_length, mesh, mesh + type_length);
}

const import_result *import_cpu(const char *node) {
    return import_scene("[node name='Sparks' type='CPUParticles2D']\n%s", node);
}

void check_json(const import_result *result, const char *path, const char *expected,
                const char *file, int line) {
    fv_error error;
    const fv_tree *tree = fv_effect_get(result->effect, path, &error);
    char *json = tree ? fv_json_write(tree, NULL, &error) : NULL;
    if (!json) {
        fail_msg("%s", error.message);
        return;
    }
    char *end = json;
    for (const char *letter = json; *letter; letter++) {
        if (*letter > ' ') {
            *end++ = (char)(*letter == '"' ? '\'' : *letter);
        }
    }
    *end = '\0';
    _assert_string_equal(json, expected, file, line);
    fv_json_free(json);
}

void put_picture(const char *path, int width, int height) {
    unsigned char pixels[64 * 64 * 4];
    memset(pixels, 255, sizeof pixels);
    put_file(path, "");
    assert_true(stbi_write_png(path, width, height, 4, pixels, 0));
}
