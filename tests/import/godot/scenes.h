// Writing small Godot files in a scratch_test, and reading what they become.
#ifndef FAVILLA_TESTS_IMPORT_GODOT_SCENES_H
#define FAVILLA_TESTS_IMPORT_GODOT_SCENES_H

#include "../support.h"

#define SCENE "scene.tscn"

/// Resources that every scene has: "fade" is a straight curve from 1 to 0, and "lava" a gradient
/// from yellow to clear red. With "_tex" after their ids they are wrapped in textures.
#define RESOURCES                                                                                  \
    "[sub_resource type='Curve' id='fade']\n"                                                      \
    "_data = [Vector2(0, 1), 0.0, -1.0, 0, 1, Vector2(1, 0), -1.0, 0.0, 1, 0]\n"                   \
    "[sub_resource type='CurveTexture' id='fade_tex']\ncurve = SubResource('fade')\n"              \
    "[sub_resource type='Gradient' id='lava']\n"                                                   \
    "colors = PackedColorArray(1, 1, 0, 1, 1, 0, 0, 0)\n"                                          \
    "[sub_resource type='GradientTexture1D' id='lava_tex']\ngradient = SubResource('lava')\n"

/// Writes the file, with each ' turned into a ".
void put_godot(const char *path, const char *format, ...) FV_PRINTF(2, 3);

/// Imports a Godot 4 scene of these sections. The result lasts until the next such call.
const import_result *import_scene(const char *format, ...) FV_PRINTF(1, 2);

/// The same, for a GPUParticles3D and its process material. Gravity is off unless it is set.
const import_result *import_gpu(const char *node, const char *process);

/// The same, for a GPUParticles3D that draws `mesh`, a type and its lines, with a standard
/// material.
const import_result *import_drawn(const char *mesh, const char *material, const char *process);

/// The same, for a CPUParticles2D.
const import_result *import_cpu(const char *node);

/// The JSON at a path, without white space and with ' for ", must be `expected`.
#define assert_json(result, path, expected) check_json(result, path, expected, __FILE__, __LINE__)
void check_json(const import_result *result, const char *path, const char *expected,
                const char *file, int line);

/// Writes an opaque white PNG.
void put_picture(const char *path, int width, int height);

#endif
