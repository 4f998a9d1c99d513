// Writes small models into the current folder, for tests of the reader and of the command.
#ifndef FAVILLA_TESTS_SAMPLE_MODELS_H
#define FAVILLA_TESTS_SAMPLE_MODELS_H

#include "common/scratch.h"

/// Skips the test if the folder of real models is absent, and otherwise gives a file's path.
#define real_model(name) (skip_without_real_models(), SHARED_DIR "/models/" name)
void skip_without_real_models(void);

/// A glTF file's data. All zeroes is empty. Accessors are numbered as they are added.
typedef struct gltf_data {
    unsigned char bytes[4096];
    int size;
    char views[4096];
    char accessors[4096];
    int count;
} gltf_data;

/// `type` is "SCALAR", "VEC2", "VEC3", "VEC4" or "MAT4".
#define add_floats(data, type, ...)                                                                \
    add_accessor(data, type, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}), sizeof(float))
#define add_shorts(data, type, ...)                                                                \
    add_accessor(data, type, (uint16_t[]){__VA_ARGS__}, sizeof((uint16_t[]){__VA_ARGS__}),         \
                 sizeof(uint16_t))
void add_accessor(gltf_data *data, const char *type, const void *numbers, size_t size,
                  size_t number_size);

/// Writes the file and "PATH.bin". `members` is the rest of its top object, without the braces.
void put_gltf(const char *path, const gltf_data *data, const char *members);

/// A square from (-1, -1, 0) to (1, 1, 0) that faces +z.
void put_square(const char *path);

/// A strip that faces +z, from (-1, 0, 0) to (1, 2, 0). Its top edge follows the joint "elbow" at
/// (0, 1, 0), which the animation "bend" turns from 0 to 90 degrees about x in a second. The joint
/// "hand" is at (0, 2, 0).
void put_arm(const char *path);

#endif
