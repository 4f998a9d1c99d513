#include "options.h"

#include "commands.h"
#include "flat_mesh.h"
#include "help.h"
#include "scene.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MIN_FPS (1 / FV_MAX_SECONDS)
#define MAX_FPS 1e6
#define MAX_STEPS 1e8

// Each option's letter stands for it below. Only -h and -o can be typed.
static const struct option long_options[] = {
    {"help", no_argument, NULL, 'h'},
    {"output", required_argument, NULL, 'o'},
    {"time", required_argument, NULL, 't'},
    {"fps", required_argument, NULL, 'f'},
    {"simd", required_argument, NULL, 'k'},
    {"threads", required_argument, NULL, 'n'},
    {"quality", required_argument, NULL, 'q'},
    {"gpu", no_argument, NULL, 'g'},
    {"size", required_argument, NULL, 'z'},
    {"background", required_argument, NULL, 'b'},
    {"raw", no_argument, NULL, 'r'},
    {"gles", no_argument, NULL, 'l'},
    {"start", required_argument, NULL, 'a'},
    {"frames", required_argument, NULL, 'm'},
    {"grid", required_argument, NULL, 'c'},
    {"loop", no_argument, NULL, 'p'},
    {"premultiplied", no_argument, NULL, 'u'},
    {"every", no_argument, NULL, 'e'},
    {"summary", no_argument, NULL, 's'},
    {"deps", no_argument, NULL, 'd'},
    {"force", no_argument, NULL, 'y'},
    {"instances", required_argument, NULL, 'i'},
    {"json", no_argument, NULL, 'j'},
    {"position", required_argument, NULL, 'P'},
    {"direction", required_argument, NULL, 'D'},
    {"up", required_argument, NULL, 'U'},
    {"offset", required_argument, NULL, 'O'},
    {"animation", required_argument, NULL, 'A'},
    {"max-angle", required_argument, NULL, 'M'},
    {"fade-angle", required_argument, NULL, 'F'},
    {"back-faces", no_argument, NULL, 'B'},
    {"occlusion", no_argument, NULL, 'C'},
    {0},
};

typedef struct command_info {
    const char *name;
    command_function *run;
    const char *help;
    const char *letters; // Of the options that it takes.
    bool takes_many_files;
} command_info;

static const command_info commands[] = {
    {"view", command_view, view_help, "kzbrl", false},
    {"render", command_render, render_help, "otfkqngzbrl", false},
    {"bake", command_bake, bake_help, "otkzamcpu", false},
    {"shaders", command_shaders, shaders_help, "o", false},
    {"decal", command_decal, decal_help, "otzPDUOAMFBC", false},
    {"sim", command_sim, sim_help, "tfkqnges", false},
    {"check", command_check, check_help, "d", true},
    {"import", command_import, import_help, "oy", true},
    {"bench", command_bench, bench_help, "kqngij", false},
};

static const command_info *find_command(const char *name) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

static const char *option_name(int letter) {
    const struct option *option = long_options;
    while (option->name && option->val != letter) {
        option++;
    }
    return option->name;
}

static bool read_real(const char *text, double min, double max, double *value, fv_error *error) {
    char *end = NULL;
    *value = strtod(text, &end);
    if (end == text || *end != '\0' || isnan(*value)) {
        return fv_fail(error, FV_ERROR_INVALID, "\"%s\" is not a number%s", text,
                       *end == ',' ? "; use a decimal point" : "");
    }
    return (*value >= min && *value <= max) ||
           fv_fail(error, FV_ERROR_INVALID, "must be from %.9g to %.9g, not %s", min, max, text);
}

static bool read_count(const char *text, int max, int *count, fv_error *error) {
    double value = 0;
    if (!read_real(text, 1, max, &value, error)) {
        return false;
    }
    *count = (int)value;
    return *count == value || fv_fail(error, FV_ERROR_INVALID, "%s is not a whole number", text);
}

static bool read_sides(const char *text, const char *example, int max, int *across, int *down,
                       fv_error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < 1 || height < 1 || width > max || height > max) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "must be like %s, with sides from 1 to %d, not \"%s\"", example, max, text);
    }
    *across = (int)width;
    *down = (int)height;
    return true;
}

static bool read_background(const char *text, fv_rgba *color, fv_error *error) {
    const char *hex = text;
    char with_hash[16] = "#"; // A shell takes an unquoted # for a comment, so it is optional.
    if (strcasecmp(text, "transparent") == 0) {
        hex = "#0000";
    } else if (strcasecmp(text, "black") == 0) {
        hex = "#000";
    } else if (strcasecmp(text, "white") == 0) {
        hex = "#fff";
    } else if (text[0] != '#') {
        hex = strncat(with_hash, text, sizeof with_hash - 2);
    }
    return fv_rgba_from_hex(hex, color) ||
           fv_fail(error, FV_ERROR_INVALID,
                   "must be like '#102030', or black, white or transparent, not \"%s\"", text);
}

static bool read_simd(const char *text, fv_simd *simd, fv_error *error) {
    for (*simd = FV_SIMD_BEST; *simd < FV_SIMD_COUNT; (*simd)++) {
        if (strcasecmp(text, fv_simd_name(*simd)) == 0) {
            return true;
        }
    }
    return fv_fail(error, FV_ERROR_INVALID,
                   "must be scalar, sse2, avx2, avx512 or neon, not \"%s\"", text);
}

static bool read_option(int letter, const char *value, options *settings, fv_error *error) {
    switch (letter) {
    case 'o':
        settings->output = value;
        return value[0] != '\0' || fv_fail(error, FV_ERROR_INVALID, "must not be empty");
    case 't':
        settings->has_time = true;
        return read_real(value, 0, FV_MAX_SECONDS, &settings->time, error);
    case 'f':
        settings->has_fps = true;
        return read_real(value, MIN_FPS, MAX_FPS, &settings->fps, error);
    case 'q':
        settings->has_quality = true;
        return read_real(value, 0, 1, &settings->quality, error);
    case 'k':
        return read_simd(value, &settings->simd, error);
    case 'n':
        return read_count(value, FV_MAX_WORKERS, &settings->threads, error);
    case 'z':
        settings->has_size = true;
        return read_sides(value, "800x600", MAX_PICTURE_SIDE, &settings->width, &settings->height,
                          error);
    case 'a':
        settings->has_start = true;
        return read_real(value, 0, FV_MAX_SECONDS, &settings->start, error);
    case 'm':
        return read_count(value, MAX_SHEET_FRAMES, &settings->frames, error);
    case 'c':
        return read_sides(value, "8x4", MAX_SHEET_CELLS, &settings->columns, &settings->rows,
                          error);
    case 'b':
        settings->has_background = true;
        return read_background(value, &settings->background, error);
    case 'i':
        return read_count(value, MAX_SCENE_COPIES, &settings->instances, error);
    default:
        settings->gpu = settings->gpu || letter == 'g';
        settings->raw = settings->raw || letter == 'r';
        settings->gles = settings->gles || letter == 'l';
        settings->loop = settings->loop || letter == 'p';
        settings->premultiplied = settings->premultiplied || letter == 'u';
        settings->every = settings->every || letter == 'e';
        settings->summary = settings->summary || letter == 's';
        settings->deps = settings->deps || letter == 'd';
        settings->force = settings->force || letter == 'y';
        settings->json = settings->json || letter == 'j';
        return true;
    }
}

// Up to three numbers, with commas between them. Returns how many, or 0 on failure.
static int read_list(const char *text, double min, double max, double numbers[3], fv_error *error) {
    for (int count = 0; count < 3; count++) {
        char item[64];
        int length = (int)strcspn(text, ",");
        snprintf(item, sizeof item, "%.*s", length, text);
        if (!read_real(item, min, max, &numbers[count], error)) {
            return 0;
        }
        if (text[length] == '\0') {
            return count + 1;
        }
        text += length + 1;
    }
    return fv_fail(error, FV_ERROR_INVALID, "takes at most three numbers; use a decimal point");
}

static bool read_vector(const char *text, fv_vec3 *vector, fv_error *error) {
    double numbers[3] = {0};
    int count = read_list(text, -FV_MAX_COORDINATE, FV_MAX_COORDINATE, numbers, error);
    *vector = (fv_vec3){numbers[0], numbers[1], numbers[2]};
    return count == 3 ||
           (count > 0 && fv_fail(error, FV_ERROR_INVALID, "must be like 1,0,-2, not \"%s\"", text));
}

// Two numbers are refused, since 0,5 is how some people write a half.
static bool read_box_size(const char *text, fv_vec3 *size, fv_error *error) {
    double sides[3] = {0};
    if (strchr(text, ',') && strchr(text, ',') == strrchr(text, ',')) {
        return fv_fail(error, FV_ERROR_INVALID, "must be like 0.5 or 0.5,0.2,1, not \"%s\"", text);
    }
    int count = read_list(text, 1e-9, FV_MAX_NUMBER, sides, error);
    *size = count == 3 ? (fv_vec3){sides[0], sides[1], sides[2]}
                       : (fv_vec3){sides[0], sides[0], sides[0]};
    return count > 0;
}

static bool read_decal_option(int letter, const char *value, options *settings, fv_error *error) {
    fv_projection *box = &settings->box;
    switch (letter) {
    case 'P':
        settings->has_position = true;
        return read_vector(value, &box->position, error);
    case 'D':
        return read_vector(value, &box->direction, error) &&
               (fv_length(box->direction) > 0 ||
                fv_fail(error, FV_ERROR_INVALID, "must not be zero"));
    case 'U':
        return read_vector(value, &box->up, error);
    case 'z':
        settings->has_size = true;
        return read_box_size(value, &box->size, error);
    case 'O':
        return read_real(value, 0, FV_MAX_NUMBER, &box->lift, error);
    case 'M':
        return read_real(value, 0.001, 90, &box->max_angle, error);
    case 'F':
        return read_real(value, 0, 90, &box->fade_angle, error);
    default:
        settings->animation = letter == 'A' ? value : settings->animation;
        box->back_faces = box->back_faces || letter == 'B';
        box->occlusion = box->occlusion || letter == 'C';
        return read_option(letter, value, settings, error);
    }
}

// For what getopt_long itself refuses.
static bool refuse_option(int result, const char *argument, fv_error *error) {
    if (result == ':') {
        return fv_fail(error, FV_ERROR_INVALID, "%s needs a value", argument);
    }
    if (optopt == 0) {
        return fv_fail(error, FV_ERROR_INVALID, "unknown option %s", argument);
    }
    return strncmp(argument, "--", 2) == 0 && strchr(argument, '=') && option_name(optopt)
               ? fv_fail(error, FV_ERROR_INVALID, "--%s takes no value", option_name(optopt))
               : fv_fail(error, FV_ERROR_INVALID, "unknown option -%c", optopt);
}

static bool check_sheet(const options *settings, fv_error *error) {
    int cells = settings->columns * settings->rows;
    if (settings->output && !file_has_extension(settings->output, ".png")) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: the output must end in .png",
                       settings->output);
    }
    if (cells > MAX_SHEET_FRAMES) {
        return fv_fail(error, FV_ERROR_LIMIT, "--grid has more than the limit of %d frames",
                       MAX_SHEET_FRAMES);
    }
    if (cells > 0 && settings->frames > cells) {
        return fv_fail(error, FV_ERROR_INVALID, "--frames %d do not fit a --grid of %d",
                       settings->frames, cells);
    }
    return !settings->has_time || settings->time > settings->start ||
           fv_fail(error, FV_ERROR_INVALID, "--time is the end, and must be after %.9g s",
                   settings->start);
}

static bool check_complete(const command_info *command, const options *settings, fv_error *error) {
    if (settings->file_count == 0) {
        return fv_fail(error, FV_ERROR_INVALID, "a file is needed");
    }
    if (settings->file_count > 1 && !command->takes_many_files) {
        return fv_fail(error, FV_ERROR_INVALID, "takes one file, and \"%s\" is a second",
                       settings->files[1]);
    }
    if (strchr(command->letters, 'o') && !settings->output) {
        return fv_fail(error, FV_ERROR_INVALID, "-o is needed, to say where to write");
    }
    if (command->run == command_render && settings->output &&
        !file_has_extension(settings->output, ".png") &&
        !file_has_extension(settings->output, ".webp")) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: the output must end in .png or .webp",
                       settings->output);
    }
    if (command->run == command_decal && !flat_mesh_can_write(settings->output)) {
        return fv_fail(error, FV_ERROR_INVALID, "%s: the output must end in .obj, .gltf or .glb",
                       settings->output);
    }
    if (command->run == command_bake && !check_sheet(settings, error)) {
        return false;
    }
    if (command->run == command_sim && !settings->has_time) {
        return fv_fail(error, FV_ERROR_INVALID, "--time is needed");
    }
    return settings->time * settings->fps <= MAX_STEPS ||
           fv_fail(error, FV_ERROR_LIMIT, "--time times --fps is over the limit of %.0f steps",
                   MAX_STEPS);
}

static bool parse_options(const command_info *command, int count, char **arguments,
                          command_request *request, fv_error *error) {
    options *settings = &request->settings;
    int letter = 0;
    while ((letter = getopt_long(count, arguments, ":ho:", long_options, NULL)) != -1) {
        if (letter == 'h') {
            request->text = command->help;
            return true;
        }
        if (letter == '?' || letter == ':') {
            return refuse_option(letter, arguments[optind - 1], error);
        }
        const char *name = option_name(letter);
        if (!strchr(command->letters, letter)) {
            return fv_fail(error, FV_ERROR_INVALID, "--%s is not for this command", name);
        }
        bool is_read = command->run == command_decal
                           ? read_decal_option(letter, optarg, settings, error)
                           : read_option(letter, optarg, settings, error);
        if (!is_read) {
            return fv_fail(error, FV_ERROR_INVALID, "--%s: %s", name, error->message);
        }
    }
    settings->files = (const char *const *)arguments + optind;
    settings->file_count = count - optind;
    request->command = command->run;
    return check_complete(command, settings, error);
}

bool parse_command_line(int count, char **arguments, command_request *request, fv_error *error) {
    *request = (command_request){.settings = {.fps = 60, .threads = 1, .instances = 1}};
    request->settings.box = fv_default_projection();
    const char *first = count > 1 ? arguments[1] : NULL;
    if (!first) {
        return fv_fail(
            error, FV_ERROR_INVALID,
            "favilla: a command is needed, such as view or render; see `favilla --help`");
    }
    if (strcmp(first, "--version") == 0) {
        request->text = "favilla " FV_VERSION "\n";
        return true;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        const command_info *topic = count > 2 ? find_command(arguments[2]) : NULL;
        request->text = topic ? topic->help : general_help;
        return true;
    }
    const command_info *command = find_command(first);
    if (!command) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "favilla: unknown command \"%s\"; see `favilla --help`", first);
    }
    return parse_options(command, count - 1, arguments + 1, request, error) ||
           fv_fail(error, FV_ERROR_INVALID, "favilla %s: %s; see `favilla %s --help`", first,
                   error->message, first);
}
