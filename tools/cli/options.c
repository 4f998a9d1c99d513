#include "options.h"

#include "commands.h"
#include "flat_mesh.h"
#include "help.h"
#include "option_values.h"
#include "scene.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#define MIN_FPS (1 / FV_MAX_SECONDS)
#define MAX_FPS 1e6
#define MAX_STEPS 1e8
#define MOST_OPTIONS 16

enum {
    OPTION_HELP = 'h',
    OPTION_OUTPUT = 'o',
    OPTION_TIME = UCHAR_MAX + 1, // From here on they have no short form.
    OPTION_FPS,
    OPTION_SIMD,
    OPTION_THREADS,
    OPTION_QUALITY,
    OPTION_GPU,
    OPTION_SIZE,
    OPTION_BACKGROUND,
    OPTION_RAW,
    OPTION_GLES,
    OPTION_START,
    OPTION_FRAMES,
    OPTION_GRID,
    OPTION_LOOP,
    OPTION_PREMULTIPLIED,
    OPTION_EVERY,
    OPTION_SUMMARY,
    OPTION_DEPS,
    OPTION_FORCE,
    OPTION_INSTANCES,
    OPTION_JSON,
    OPTION_POSITION,
    OPTION_DIRECTION,
    OPTION_UP,
    OPTION_OFFSET,
    OPTION_ANIMATION,
    OPTION_MAX_ANGLE,
    OPTION_FADE_ANGLE,
    OPTION_BACK_FACES,
    OPTION_OCCLUSION,
};

static const struct option long_options[] = {
    {"help", no_argument, NULL, OPTION_HELP},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"time", required_argument, NULL, OPTION_TIME},
    {"fps", required_argument, NULL, OPTION_FPS},
    {"simd", required_argument, NULL, OPTION_SIMD},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"quality", required_argument, NULL, OPTION_QUALITY},
    {"gpu", no_argument, NULL, OPTION_GPU},
    {"size", required_argument, NULL, OPTION_SIZE},
    {"background", required_argument, NULL, OPTION_BACKGROUND},
    {"raw", no_argument, NULL, OPTION_RAW},
    {"gles", no_argument, NULL, OPTION_GLES},
    {"start", required_argument, NULL, OPTION_START},
    {"frames", required_argument, NULL, OPTION_FRAMES},
    {"grid", required_argument, NULL, OPTION_GRID},
    {"loop", no_argument, NULL, OPTION_LOOP},
    {"premultiplied", no_argument, NULL, OPTION_PREMULTIPLIED},
    {"every", no_argument, NULL, OPTION_EVERY},
    {"summary", no_argument, NULL, OPTION_SUMMARY},
    {"deps", no_argument, NULL, OPTION_DEPS},
    {"force", no_argument, NULL, OPTION_FORCE},
    {"instances", required_argument, NULL, OPTION_INSTANCES},
    {"json", no_argument, NULL, OPTION_JSON},
    {"position", required_argument, NULL, OPTION_POSITION},
    {"direction", required_argument, NULL, OPTION_DIRECTION},
    {"up", required_argument, NULL, OPTION_UP},
    {"offset", required_argument, NULL, OPTION_OFFSET},
    {"animation", required_argument, NULL, OPTION_ANIMATION},
    {"max-angle", required_argument, NULL, OPTION_MAX_ANGLE},
    {"fade-angle", required_argument, NULL, OPTION_FADE_ANGLE},
    {"back-faces", no_argument, NULL, OPTION_BACK_FACES},
    {"occlusion", no_argument, NULL, OPTION_OCCLUSION},
    {0},
};

typedef struct command_info {
    const char *name;
    command_function *run;
    const char *help;
    bool takes_many_files;
    int options[MOST_OPTIONS]; // Those that it takes.
} command_info;

static const command_info commands[] = {
    {"view",
     command_view,
     view_help,
     false,
     {OPTION_SIMD, OPTION_SIZE, OPTION_BACKGROUND, OPTION_RAW, OPTION_GLES}},
    {"render",
     command_render,
     render_help,
     false,
     {OPTION_OUTPUT, OPTION_TIME, OPTION_FPS, OPTION_SIMD, OPTION_QUALITY, OPTION_THREADS,
      OPTION_GPU, OPTION_SIZE, OPTION_BACKGROUND, OPTION_RAW, OPTION_GLES}},
    {"bake",
     command_bake,
     bake_help,
     false,
     {OPTION_OUTPUT, OPTION_TIME, OPTION_SIMD, OPTION_SIZE, OPTION_START, OPTION_FRAMES,
      OPTION_GRID, OPTION_LOOP, OPTION_PREMULTIPLIED}},
    {"shaders", command_shaders, shaders_help, false, {OPTION_OUTPUT}},
    {"decal",
     command_decal,
     decal_help,
     false,
     {OPTION_OUTPUT, OPTION_TIME, OPTION_SIZE, OPTION_POSITION, OPTION_DIRECTION, OPTION_UP,
      OPTION_OFFSET, OPTION_ANIMATION, OPTION_MAX_ANGLE, OPTION_FADE_ANGLE, OPTION_BACK_FACES,
      OPTION_OCCLUSION}},
    {"sim",
     command_sim,
     sim_help,
     false,
     {OPTION_TIME, OPTION_FPS, OPTION_SIMD, OPTION_QUALITY, OPTION_THREADS, OPTION_GPU,
      OPTION_EVERY, OPTION_SUMMARY}},
    {"check", command_check, check_help, true, {OPTION_DEPS}},
    {"import", command_import, import_help, true, {OPTION_OUTPUT, OPTION_FORCE}},
    {"bench",
     command_bench,
     bench_help,
     false,
     {OPTION_SIMD, OPTION_QUALITY, OPTION_THREADS, OPTION_GPU, OPTION_INSTANCES, OPTION_JSON}},
};

static const command_info *find_command(const char *name) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

static bool takes_option(const command_info *command, int id) {
    for (int i = 0; i < MOST_OPTIONS; i++) {
        if (command->options[i] == id) {
            return true;
        }
    }
    return false;
}

static const char *option_name(int id) {
    const struct option *option = long_options;
    while (option->name && option->val != id) {
        option++;
    }
    return option->name;
}

static bool read_option(int id, const char *value, options *settings, fv_error *error) {
    switch (id) {
    case OPTION_OUTPUT:
        settings->output = value;
        return value[0] != '\0' || fv_fail(error, FV_ERROR_INVALID, "must not be empty");
    case OPTION_TIME:
        settings->has_time = true;
        return parse_real(value, 0, FV_MAX_SECONDS, &settings->time, error);
    case OPTION_FPS:
        settings->has_fps = true;
        return parse_real(value, MIN_FPS, MAX_FPS, &settings->fps, error);
    case OPTION_QUALITY:
        settings->has_quality = true;
        return parse_real(value, 0, 1, &settings->quality, error);
    case OPTION_SIMD:
        return parse_simd(value, &settings->simd, error);
    case OPTION_THREADS:
        return parse_count(value, FV_MAX_WORKERS, &settings->threads, error);
    case OPTION_SIZE:
        settings->has_size = true;
        return parse_sides(value, "800x600", MAX_PICTURE_SIDE, &settings->width, &settings->height,
                           error);
    case OPTION_START:
        settings->has_start = true;
        return parse_real(value, 0, FV_MAX_SECONDS, &settings->start, error);
    case OPTION_FRAMES:
        return parse_count(value, MAX_SHEET_FRAMES, &settings->frames, error);
    case OPTION_GRID:
        return parse_sides(value, "8x4", MAX_SHEET_CELLS, &settings->columns, &settings->rows,
                           error);
    case OPTION_BACKGROUND:
        settings->has_background = true;
        return parse_background(value, &settings->background, error);
    case OPTION_INSTANCES:
        return parse_count(value, MAX_SCENE_COPIES, &settings->instances, error);
    default:
        settings->gpu = settings->gpu || id == OPTION_GPU;
        settings->raw = settings->raw || id == OPTION_RAW;
        settings->gles = settings->gles || id == OPTION_GLES;
        settings->loop = settings->loop || id == OPTION_LOOP;
        settings->premultiplied = settings->premultiplied || id == OPTION_PREMULTIPLIED;
        settings->every = settings->every || id == OPTION_EVERY;
        settings->summary = settings->summary || id == OPTION_SUMMARY;
        settings->deps = settings->deps || id == OPTION_DEPS;
        settings->force = settings->force || id == OPTION_FORCE;
        settings->json = settings->json || id == OPTION_JSON;
        return true;
    }
}

static bool read_decal_option(int id, const char *value, options *settings, fv_error *error) {
    fv_projection *box = &settings->box;
    switch (id) {
    case OPTION_POSITION:
        settings->has_position = true;
        return parse_vector(value, &box->position, error);
    case OPTION_DIRECTION:
        return parse_vector(value, &box->direction, error) &&
               (fv_length(box->direction) > 0 ||
                fv_fail(error, FV_ERROR_INVALID, "must not be zero"));
    case OPTION_UP:
        return parse_vector(value, &box->up, error);
    case OPTION_SIZE:
        settings->has_size = true;
        return parse_box_size(value, &box->size, error);
    case OPTION_OFFSET:
        return parse_real(value, 0, FV_MAX_NUMBER, &box->lift, error);
    case OPTION_MAX_ANGLE:
        return parse_real(value, 0.001, 90, &box->max_angle, error);
    case OPTION_FADE_ANGLE:
        return parse_real(value, 0, 90, &box->fade_angle, error);
    default:
        settings->animation = id == OPTION_ANIMATION ? value : settings->animation;
        box->back_faces = box->back_faces || id == OPTION_BACK_FACES;
        box->occlusion = box->occlusion || id == OPTION_OCCLUSION;
        return read_option(id, value, settings, error);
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
    if (takes_option(command, OPTION_OUTPUT) && !settings->output) {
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
    int id = 0;
    while ((id = getopt_long(count, arguments, ":ho:", long_options, NULL)) != -1) {
        if (id == OPTION_HELP) {
            request->text = command->help;
            return true;
        }
        if (id == '?' || id == ':') {
            return refuse_option(id, arguments[optind - 1], error);
        }
        const char *name = option_name(id);
        if (!takes_option(command, id)) {
            return fv_fail(error, FV_ERROR_INVALID, "--%s is not for this command", name);
        }
        bool is_read = command->run == command_decal
                           ? read_decal_option(id, optarg, settings, error)
                           : read_option(id, optarg, settings, error);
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
