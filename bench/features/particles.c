// Times each feature's frames through the C API, at each size, and through the command.
#include "trial.h"

#include <math.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Sparks from a little above the ground, most of which reach it.
#define SPRAY                                                                                      \
    "'name': 'spray', 'space': 'world', 'shape': {'type': 'cone', 'angle': 50, 'radius': 0.2, "    \
    "'position': [0, 1, 0]}, "                                                                     \
    "'start': {'lifetime': {'min': 0.8, 'max': 1.6}, 'speed': {'min': 1, 'max': 5}, 'size': "      \
    "0.05}, "                                                                                      \
    "'forces': [{'type': 'acceleration', 'vector': [0, -9.8, 0]}, {'type': 'drag', 'rate': "       \
    "0.3}], "                                                                                      \
    "'color': {'gradient': [[0, '#fe8'], [0.4, '#f60'], [1, '#400']]}, "                           \
    "'alpha': {'curve': [[0.7, 1], [1, 0]]}"
#define MEAN_LIFETIME 1.2
#define SETTLING_SECONDS 2.0
#define SPACING 8.0

enum {
    SAMPLES = 5,
    PARTICLES_IN_SAMPLE = 200000, // Counted over its frames.
    MOST_FRAMES = 600,
    INSTANCES_IN_ROW = 100,
    TYPICAL = 100000,
};

// Takes a printf format with two strings.
static fv_tree *parse_quoted(const char *format, const char *first, const char *second) {
    char json[2048];
    snprintf(json, sizeof json, format, first, second);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    fv_error error;
    fv_tree *tree = fv_json_parse(json, strlen(json), NULL, NULL, &error);
    require(tree, &error);
    return tree;
}

static fv_effect *make_effect(const feature *row, int alive) {
    fv_error error;
    fv_tree *base = parse_quoted(row->other ? "{'favilla': 1, 'emitters': [{%s}, {%s}]}"
                                            : "{'favilla': 1, 'emitters': [{%s%s}]}",
                                 SPRAY, row->other ? row->other : "");
    fv_effect *effect = fv_effect_from_json_tree(base, NULL, NULL, &error);
    double rate = alive / MEAN_LIFETIME / (1 + row->offspring);
    require(effect && fv_effect_set_number(effect, "emitters[0].spawn.rate", rate, &error), &error);
    fv_tree *edits = parse_quoted("{%s%s}", row->edits, "");
    for (int i = 0; i < edits->count; i++) {
        char path[64];
        snprintf(path, sizeof path, "emitters[0].%s", edits->items[i].key);
        require(fv_effect_set_json_tree(effect, path, &edits->items[i], NULL, &error), &error);
    }
    fv_json_free(edits);
    fv_json_free(base);
    return effect;
}

static trial start_trial(const feature *row, int alive, int instance_count) {
    fv_error error;
    trial t = {.world = fv_world_create(NULL, &error),
               .list = fv_draw_list_create(NULL),
               .instances = calloc((size_t)instance_count, sizeof(fv_instance)),
               .instance_count = instance_count};
    require(t.world && t.list && t.instances, NULL);
    fv_effect *effect = make_effect(row, alive);
    for (int i = 0; i < instance_count; i++) {
        int line = i / INSTANCES_IN_ROW;
        fv_play_def def = fv_default_play_def();
        def.transform = fv_transform_at(SPACING * (i % INSTANCES_IN_ROW), 0, -SPACING * line);
        t.instances[i] = fv_play(t.world, effect, &def);
    }
    fv_effect_release(effect);
    if (row->set_up) {
        row->set_up(&t);
    }
    // Short enough that no step passes the limit on what sub emitters may ask for.
    for (int i = 0; i < 10 * SETTLING_SECONDS; i++) {
        require(fv_world_step(t.world, 0.1), fv_world_error(t.world));
    }
    return t;
}

// Nanoseconds for each live particle.
typedef struct cost {
    double step;
    double draw;
} cost;

static void step(const feature *row, trial *t) {
    if (row->before_step) {
        row->before_step(t);
    }
    require(fv_world_step(t->world, 1.0 / 60), fv_world_error(t->world));
    t->frame++;
}

static void draw(const feature *row, trial *t) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, (fv_vec3){4, 5, 12}, (fv_vec3){0, 0, 0}, (fv_vec3){0, 1, 0});
    fv_camera_perspective(&camera, 60, 16 / 9.0, 0.1, 5000);
    camera.cull = false;
    require(fv_world_draw(t->world, &camera, t->list), &t->list->error);
    if (row->after_draw) {
        row->after_draw(t);
    }
}

// Reading the clock takes as long as a small frame, so the halves of one are not told apart.
static cost sample(const feature *row, trial *t, int frames, bool splits) {
    double alive = 0;
    double stepping = 0;
    double start = cpu_nanoseconds();
    for (int i = 0; i < frames; i++) {
        stepping -= splits ? cpu_nanoseconds() : 0;
        step(row, t);
        stepping += splits ? cpu_nanoseconds() : 0;
        draw(row, t);
        alive += fv_world_get_stats(t->world).alive;
    }
    return (cost){stepping / alive, (cpu_nanoseconds() - start - stepping) / alive};
}

static cost measure(const feature *row, int alive, int instance_count) {
    trial t = start_trial(row, alive, instance_count);
    int total = alive * instance_count;
    int frames = (int)fmin(ceil((double)PARTICLES_IN_SAMPLE / total), MOST_FRAMES);
    cost least = {HUGE_VAL, HUGE_VAL};
    for (int i = 0; i <= SAMPLES; i++) {
        cost latest = sample(row, &t, frames, total >= TYPICAL);
        least = (cost){fmin(least.step, latest.step), fmin(least.draw, latest.draw)};
    }
    fv_expander_destroy(t.expander);
    fv_draw_list_destroy(t.list);
    fv_world_destroy(t.world);
    free(t.instances);
    return least;
}

static double measure_command(const feature *row, const char *command) {
    extern char **environ;
    fv_error error;
    fv_effect *effect = make_effect(row, TYPICAL);
    require(fv_effect_save(effect, "feature.json", &error), &error);
    fv_effect_release(effect);

    char *arguments[] = {"sh", "-c", "\"$0\" bench feature.json --json >result.json",
                         (char *)command, NULL};
    pid_t child = 0;
    int status = 0;
    require(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) == 0 &&
                waitpid(child, &status, 0) == child && status == 0,
            &(fv_error){.message = "favilla bench failed"});
    fv_tree *result = fv_json_load("result.json", NULL, &error);
    require(result, &error);
    double nanoseconds = fv_tree_member(result, "ns_per_particle")->number;
    fv_json_free(result);
    return nanoseconds;
}

static void print_figure(double nanoseconds) {
    printf(nanoseconds < 20 ? " %.1f |" : " %.0f |", nanoseconds);
}

static void print_row(const feature *row, const char *command) {
    static const int sizes[][2] = {{10, 1}, {10, 10000}, {1000, 1}, {TYPICAL, 1}, {1000000, 1}};
    cost typical = {0};
    printf("| %s |", row->name);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        cost found = measure(row, sizes[i][0], sizes[i][1]);
        typical = sizes[i][0] == TYPICAL ? found : typical;
        print_figure(found.step + found.draw);
    }
    print_figure(typical.step);
    if (command && !row->set_up && !row->before_step && !row->after_draw) {
        print_figure(measure_command(row, command));
    } else {
        printf(" |");
    }
    printf("\n");
    fflush(stdout);
}

void print_particle_table(const char *word, const char *command) {
    puts("| ns per particle | 10 | 10,000 × 10 | 1,000 | 100,000 | 1,000,000 | Step alone | "
         "Command |\n"
         "|---|---|---|---|---|---|---|---|");
    for (int i = 0; i < feature_count; i++) {
        if (strstr(features[i].name, word)) {
            print_row(&features[i], command);
        }
    }
}
