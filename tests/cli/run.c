#include "run.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define MAX_ARGUMENTS 24

extern char **environ;

static int spawn_and_wait(const char *out, const char *arguments) {
    char *words = strdup(arguments);
    char *argv[MAX_ARGUMENTS] = {FAVILLA};
    int count = 1;
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
        assert_true(count < MAX_ARGUMENTS - 1);
        argv[count++] = word;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&files, 2, "err", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&child, FAVILLA, &files, NULL, argv, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&files);
    free(words);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

const outcome *run_into(const char *out, const char *arguments) {
    static outcome latest;
    free(latest.out);
    free(latest.err);
    fv_json_free(latest.json);
    latest.status = spawn_and_wait(out, arguments);
    latest.out = get_file(out);
    latest.err = get_file("err");
    const char *line = latest.out;
    for (const char *end = strchr(line, '\n'); end && end[1] != '\0'; end = strchr(line, '\n')) {
        line = end + 1;
    }
    latest.json = fv_json_parse(line, strlen(line), NULL, NULL, NULL);
    return &latest;
}

const outcome *run(const char *arguments) {
    return run_into("out", arguments);
}

void assert_refused(const char *arguments, int status, const char *part) {
    const outcome *result = run(arguments);
    assert_contains(result->err, part);
    assert_int_equal(result->status, status);
    assert_string_equal(strchr(result->err, '\n'), "\n");
    assert_string_equal(result->out, "");
}

void put_scene(const char *members) {
    put_file("dot.json",
             STRINGIZE({
        "favilla": 1, "parameters": {"big": 1}, "palettes": {"main": [[0, [1, 0, 0]]]},
        "emitters": [{"name": "dots", "color": {"palette": "main"},
                      "start": {"lifetime": 100, "size": {"min": 1, "max": 1, "times": "big"}}}]}));
    put_file("trail.json",
             STRINGIZE({
        "favilla": 1,
        "emitters": [{"space": "world", "spawn": {"rate": 10}, "start": {"lifetime": 100}}]}));
    char text[4096];
    snprintf(text, sizeof text, "{\"favilla\": 1, %s}", members);
    put_file("scene.json", text);
}

const fv_tree *sim(const char *options) {
    char arguments[256];
    snprintf(arguments, sizeof arguments, "sim scene.json %s", options);
    const outcome *result = run(arguments);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    assert_non_null(result->json);
    return result->json;
}

const fv_tree *at(const fv_tree *tree, const char *path) {
    char *steps = strdup(path);
    for (char *step = strtok(steps, "."); tree && step; step = strtok(NULL, ".")) {
        long index = strtol(step, NULL, 10);
        if (tree->type == FV_TREE_LIST) {
            tree = index < tree->count ? &tree->items[index] : NULL;
        } else {
            tree = fv_tree_member(tree, step);
        }
    }
    free(steps);
    if (!tree) {
        fail_msg("the output has no %s", path);
    }
    return tree;
}
