// Plays scenes in Godot 3 and here, and compares them. It needs godot3-runner and xvfb-run.
#include "../support.h"
#include "cases.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CORPUS SHARED_DIR "/corpus/godot"
#define TOLERANCE 0.1
#define SAMPLE 10000
#define MOST_COPIES 256

extern char **environ;

enum {
    X,
    Y,
    Z,
    SCALE,
    ANGLE,
    ALPHA,
    QUANTITY_COUNT
};

/// One emitter at one time, in Godot's units and axes.
typedef struct measurement {
    char scene[512];
    char emitter[128];
    int steps;
    int dimensions;
    bool is_gpu;
    double count;
    double means[QUANTITY_COUNT];
    double deviations[QUANTITY_COUNT];
} measurement;

static void run_godot(void) {
    put_file("project.godot", "config_version=4\n[display]\nwindow/size/width=16\n"
                              "window/size/height=16\nwindow/vsync/use_vsync=false\n");
    static char script[] = SOURCE_DIR "/tests/import/godot/measure.gd";
    char *arguments[] = {"xvfb-run", "-a",       "timeout",        "900",   "godot3-runner",
                         "--path",   ".",        "--audio-driver", "Dummy", "--fixed-fps",
                         "60",       "--script", script,           NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "measured.txt", O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors.txt", O_WRONLY | O_CREAT,
                                     0600);
    // Godot keeps its settings and logs under the home folder.
    char here[FV_MAX_PATH];
    setenv("XDG_DATA_HOME", getcwd(here, sizeof here), 1);
    // Godot 3.2 reads its new particles' ages before it sets them. These make that memory harmless.
    setenv("MALLOC_PERTURB_", "255", 1);
    setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);
    pid_t godot;
    assert_int_equal(posix_spawnp(&godot, arguments[0], &actions, NULL, arguments, environ), 0);
    waitpid(godot, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
}

static bool read_measurement(char *line, measurement *theirs) {
    int used = 0;
    if (sscanf(line, "measured\t%511[^\t]\t%127[^\t]%n", theirs->scene, theirs->emitter, &used) !=
        2) {
        return false;
    }
    line += used;
    theirs->steps = (int)strtod(line, &line);
    theirs->dimensions = (int)strtod(line, &line);
    theirs->is_gpu = strtod(line, &line) != 0;
    theirs->count = strtod(line, &line);
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        theirs->means[i] = strtod(line, &line);
        theirs->deviations[i] = strtod(line, &line);
    }
    return true;
}

static void add_particle(void *user, const fv_particle *particle) {
    measurement *sums = user;
    double scale = sums->dimensions == 2 ? IMPORT_PIXELS_PER_UNIT : 1;
    double values[] = {particle->position.x * scale,
                       particle->position.y * (sums->dimensions == 2 ? -scale : 1),
                       sums->dimensions == 2 ? 0 : particle->position.z,
                       particle->size[0] * scale,
                       remainder(particle->rotation, 360),
                       particle->alpha};
    sums->count++;
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        sums->means[i] += values[i];
        sums->deviations[i] += values[i] * values[i];
    }
}

// The emitters that one node became.
static fv_effect *import_node(const measurement *theirs) {
    import_result result = import_ok(theirs->scene);
    fv_effect_def def = *fv_effect_definition(result.effect);
    const fv_emitter_def *end = def.emitters + def.emitter_count;
    while (def.emitters < end && strcmp(def.emitters->name, theirs->emitter) != 0) {
        def.emitters++;
    }
    assert_true(def.emitters < end);
    int refills = 0;
    while (def.emitters + refills + 1 < end && strstr(def.emitters[refills + 1].name, " refill")) {
        refills++;
    }
    bool has_trail = def.emitters->sub_emitter_count > 0;
    def.emitters -= has_trail;
    def.emitter_count = 1 + refills + has_trail;
    fv_effect *effect = fv_effect_create(&def, NULL, NULL);
    import_result_free(&result);
    assert_non_null(effect);
    return effect;
}

static measurement measure_ours(const measurement *theirs) {
    fv_effect *effect = import_node(theirs);
    fv_world *world = fv_world_create(NULL, NULL);
    int copies = (int)fmin(ceil(SAMPLE / fmax(theirs->count, 1)), MOST_COPIES);
    for (int i = 0; i < copies; i++) {
        fv_play(world, effect, NULL);
    }
    for (int step = 0; step < theirs->steps; step++) {
        assert_true(fv_world_step(world, 1.0 / 60));
    }
    measurement ours = {.dimensions = theirs->dimensions};
    fv_world_visit_particles(world, add_particle, &ours);
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        double mean = ours.means[i] /= fmax(ours.count, 1);
        ours.deviations[i] = sqrt(fmax(ours.deviations[i] / fmax(ours.count, 1) - mean * mean, 0));
    }
    ours.count /= copies;
    fv_world_destroy(world);
    fv_effect_release(effect);
    return ours;
}

static fv_vec3 as_vector(const double *values) {
    return (fv_vec3){values[X], values[Y], values[Z]};
}

typedef struct verdict {
    int compared;
    int failed;
    double worst;
    char worst_case[768];
} verdict;

// The difference as a share of `size`.
static bool agrees(verdict *all, const measurement *theirs, const char *what, double ours,
                   double godots, double size) {
    double share = fabs(ours - godots) / size;
    if (share > all->worst) {
        all->worst = share;
        snprintf(all->worst_case, sizeof all->worst_case, "%s of %s, step %d", what, theirs->scene,
                 theirs->steps);
    }
    if (share > TOLERANCE) {
        printf("%s: %s, step %d: %s is %.4g, and %.4g in Godot (%.0f%%)\n", theirs->scene,
               theirs->emitter, theirs->steps, what, ours, godots, share * 100);
    }
    return share <= TOLERANCE;
}

static bool compare_motion(verdict *all, const measurement *ours, const measurement *theirs) {
    double least = theirs->dimensions == 2 ? 1 : 0.01;
    double spread = fv_length(as_vector(theirs->deviations));
    double reach = fmax(hypot(spread, fv_length(as_vector(theirs->means))), least);
    double offset = fv_length(fv_subtract(as_vector(ours->means), as_vector(theirs->means)));
    bool ok = agrees(all, theirs, "the centre's offset", offset, 0, reach);
    return agrees(all, theirs, "the spread", fv_length(as_vector(ours->deviations)), spread,
                  fmax(spread, least)) &&
           ok;
}

// Our own cases have no texture or tint, so their scale and alpha can be compared too.
static bool compare_look(verdict *all, const measurement *ours, const measurement *theirs) {
    static const struct {
        const char *mean;
        const char *deviation;
        double least;
    } looks[] = {[SCALE] = {"the scale", "the scale's spread", 0.1},
                 [ANGLE] = {"the angle", "the angle's spread", 20},
                 [ALPHA] = {"the alpha", "the alpha's spread", 0.25}};
    bool ok = true;
    for (int i = SCALE; i < QUANTITY_COUNT; i++) {
        double size = fmax(hypot(theirs->means[i], theirs->deviations[i]), looks[i].least);
        if (i != ANGLE || theirs->dimensions == 2) {
            ok &= agrees(all, theirs, looks[i].mean, ours->means[i], theirs->means[i], size);
            ok &= agrees(all, theirs, looks[i].deviation, ours->deviations[i],
                         theirs->deviations[i], size);
        }
    }
    return ok;
}

static void compare(verdict *all, const measurement *theirs) {
    measurement ours = measure_ours(theirs);
    bool ok = agrees(all, theirs, "the count", ours.count, theirs->count, fmax(theirs->count, 1));
    if (ours.count > 0 && theirs->count > 0) {
        ok &= compare_motion(all, &ours, theirs);
        ok &= !strstr(theirs->scene, "-look-") || compare_look(all, &ours, theirs);
    }
    all->compared++;
    all->failed += !ok;
}

static void print_verdict(const char *title, const verdict *all) {
    printf("%s: %d of %d measurements agree; the largest difference is %.1f%%, in %s\n", title,
           all->compared - all->failed, all->compared, all->worst * 100, all->worst_case);
}

typedef bool measurement_filter(const measurement *theirs);

// Fails unless all agree but those that are `set_apart`, which are only reported, under
// `their_title`. Returns the number of measurements.
static int judge(measurement_filter *set_apart, const char *their_title) {
    run_godot();
    verdict required = {0};
    verdict reported = {0};
    char *text = get_file("measured.txt");
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        measurement theirs;
        if (read_measurement(line, &theirs)) {
            compare(set_apart(&theirs) ? &reported : &required, &theirs);
        }
    }
    free(text);
    print_verdict("Required", &required);
    print_verdict(their_title, &reported);
    assert_int_equal(required.failed, 0);
    return required.compared + reported.compared;
}

static bool is_known_to_differ(const measurement *theirs) {
    return strstr(theirs->scene, "-differs-") != NULL;
}

static bool is_on_gpu(const measurement *theirs) {
    return theirs->is_gpu;
}

static const char *chosen = ""; ///< Only scenes with this in their names are played.

static void each_property_agrees_with_godot(void **state) {
    (void)state;
    int nodes = write_cases("scenes.txt", chosen);
    assert_true(nodes > 0);
    assert_int_equal(judge(is_known_to_differ, "Known to differ"), nodes * 5);
}

static FILE *scene_list;

static int list_scene(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)walk;
    char *text =
        kind == FTW_F && strstr(path, ".tscn") && strstr(path, chosen) ? get_file(path) : NULL;
    if (text && strstr(text, "format=2") &&
        (strstr(text, "type=\"CPUParticles") || strstr(text, "type=\"Particles2D"))) {
        fprintf(scene_list, "%s\n", path);
    }
    free(text);
    return 0;
}

static void the_corpus_agrees_with_godot(void **state) {
    (void)state;
    scene_list = fopen("scenes.txt", "w");
    assert_int_equal(nftw(CORPUS, list_scene, 16, 0), 0);
    fclose(scene_list);
    assert_true(judge(is_on_gpu, "Particles2D") > 0);
}

// With "corpus", it runs the longer comparison of other people's scenes. A further argument chooses
// among the scenes.
int main(int count, char **arguments) {
    const struct CMUnitTest cases[] = {scratch_test(each_property_agrees_with_godot)};
    const struct CMUnitTest corpus[] = {scratch_test(the_corpus_agrees_with_godot)};
    bool is_corpus = count > 1 && strcmp(arguments[1], "corpus") == 0;
    chosen = count > 1 + is_corpus ? arguments[1 + is_corpus] : "";
    if (is_corpus && access(CORPUS, F_OK) != 0) {
        printf("skipped: there is no %s\n", CORPUS);
        return 0;
    }
    return is_corpus ? cmocka_run_group_tests(corpus, NULL, NULL)
                     : cmocka_run_group_tests(cases, NULL, NULL);
}
