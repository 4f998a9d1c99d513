// The command line, parsed and checked. A command sees only values that it takes, in range.
#ifndef FAVILLA_CLI_OPTIONS_H
#define FAVILLA_CLI_OPTIONS_H

#include <favilla/projection.h>
#include <favilla/value.h>
#include <favilla/world.h>

#define MAX_PICTURE_SIDE 16384
#define MAX_SHEET_FRAMES 4096
#define MAX_SHEET_CELLS 256 ///< Across or down, which is the most that a flipbook plays.

typedef struct options {
    const char *const *files; ///< At least one; only `check` and `import` take more.
    int file_count;
    const char *output; ///< -o. Never NULL for a command that takes it.

    bool has_time;
    double time; ///< Seconds, from 0 to FV_MAX_SECONDS.
    bool has_fps;
    double fps; ///< Steps a second; 60 unless given.
    fv_simd simd;
    int threads;
    bool has_quality;
    double quality; ///< From 0 to 1.
    bool gpu;       ///< Simulate with compute shaders.

    // render, view and bake
    bool has_size;
    int width; ///< Pixels, from 1 to MAX_PICTURE_SIDE.
    int height;
    bool has_background;
    fv_rgba background; ///< Linear. "transparent" is all zeroes.
    bool raw;           ///< No bloom, tone mapping or floor grid.
    bool gles;          ///< Draw with OpenGL ES 3 and not OpenGL 3.3.

    // bake
    bool has_start;
    double start; ///< Seconds.
    int frames;   ///< 0 unless given. No more than fit the grid.
    int columns;  ///< 0 unless given, as `rows` is.
    int rows;
    bool loop;
    bool premultiplied;

    // decal
    fv_projection box; ///< Its size counts only with `has_size`.
    bool has_position;
    const char *animation; ///< A number or a name, or NULL.

    // sim
    bool every;
    bool summary;

    // check
    bool deps;

    // import
    bool force; ///< Replace files that have other contents.

    // bench
    int instances;
    bool json;
} options;

typedef bool command_function(const options *settings, fv_error *error);

/// What a command line asks for.
typedef struct command_request {
    command_function *command; ///< NULL if it asks only for `text`.
    const char *text;          ///< Help, or the version.
    options settings;
} command_request;

/// Fails on wrong usage. The request points into `arguments`, which it reorders.
bool parse_command_line(int count, char **arguments, command_request *request, fv_error *error);

#endif
