// favilla import: lists the files, converts each in turn and sums up.
#include "commands.h"
#include "failure.h"
#include "import_names.h"
#include "import_output.h"

#include <folder_walk.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct import_run {
    const options *settings;
    name_list sources;    ///< An entry has a value if the user named that very file.
    name_list identities; ///< Each file's device and inode numbers, with its entry in `sources`.
    name_list names;      ///< Of the effects.
    import_cache cache;
    bool has_folder;
    int found; ///< In the latest folder.
    int imported;
    int notes;
    int without_particles;
    int failed;
} import_run;

// The run goes on.
static void report_failure(import_run *run, const fv_error *cause) {
    fflush(stdout);
    fprintf(stderr, "%s\n", cause->message);
    run->failed++;
}

// A file that is reached by two paths is listed under the first.
static name_entry *add_source(import_run *run, const char *path, fv_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return name_list_add(&run->sources, path, error);
    }
    char numbers[64];
    snprintf(numbers, sizeof numbers, "%jx:%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    name_entry *identity = name_list_add(&run->identities, numbers, error);
    if (identity && !identity->value) {
        identity->value = name_list_add(&run->sources, path, error);
    }
    return identity ? identity->value : NULL;
}

static bool list_file(void *user, const char *path, int problem, fv_error *error) {
    import_run *run = user;
    if (problem == 0 && !import_recognizes(path)) {
        return true;
    }
    run->found++;
    if (problem == 0) {
        return add_source(run, path, error) != NULL;
    }
    fv_error cause;
    fv_fail(&cause, FV_ERROR_FILE, "%s: cannot read the folder: %s", path, strerror(problem));
    report_failure(run, &cause);
    return true;
}

static bool list_argument(import_run *run, const char *path, fv_error *error) {
    if (!folder_exists(path)) {
        name_entry *source = add_source(run, path, error);
        if (source) {
            source->value = run;
        }
        return source != NULL;
    }
    run->has_folder = true;
    run->found = 0;
    bool ok = folder_walk(path, list_file, run, error);
    if (ok && run->found == 0) {
        fv_error cause;
        fv_fail(&cause, FV_ERROR_INVALID,
                "%s: there is nothing to import in this folder; expected " IMPORT_FORMATS, path);
        report_failure(run, &cause);
    }
    return ok;
}

static bool save(import_run *run, const import_result *result, int index, int number,
                 fv_error *error) {
    const char *source = run->sources.entries[index]->name;
    char name[IMPORT_NAME_SIZE];
    write_import_name(name, source, number, ".json");
    char heading[IMPORT_NAME_SIZE];
    snprintf(heading, sizeof heading, "[%d/%d] %s", index + 1, run->sources.count, source);
    if (!write_import(result, name, run->has_folder ? heading : source, run->settings, error)) {
        return false;
    }
    if (number > 1) {
        printf("  file name: taken as %s, since an earlier file has the same name\n", name);
    }
    fflush(stdout);
    run->imported++;
    run->notes += result->note_count;
    return true;
}

// A file that fails still takes its number, so that mending it renames no other.
static bool import_one(import_run *run, int index, int *number, fv_error *error) {
    const name_entry *source = run->sources.entries[index];
    import_result result;
    fv_error cause;
    bool is_converted = import_file_cached(source->name, &run->cache, &result, &cause);
    if (!is_converted && cause.status == IMPORT_NO_PARTICLES && !source->value) {
        run->without_particles++;
        return true;
    }
    bool ok = take_import_number(&run->names, source->name, number, error);
    if (ok && !(is_converted && save(run, &result, index, *number, &cause))) {
        report_failure(run, &cause);
    }
    import_result_free(&result);
    return ok;
}

static bool import_all(import_run *run, fv_error *error) {
    int count = run->sources.count;
    int *numbers = calloc(count + 1, sizeof *numbers);
    bool ok = numbers != NULL;
    if (!ok) {
        fail_memory(error);
    }
    for (int i = 0; ok && i < count; i++) {
        ok = reserve_import_name(&run->names, run->sources.entries[i]->name, error);
    }
    for (int i = 0; ok && i < count; i++) {
        ok = import_one(run, i, &numbers[i], error);
    }
    free(numbers);
    return ok;
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static bool sum_up(const import_run *run, fv_error *error) {
    int count = run->sources.count;
    if (count > 1 || (count == 1 && run->has_folder)) {
        printf("%d file%s: %d imported (%d note%s), %d with no particles, %d failed\n", count,
               plural(count), run->imported, run->notes, plural(run->notes), run->without_particles,
               run->failed);
    }
    if (run->imported == 0 && run->failed == 0) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "nothing was imported: none of the files has particles");
    }
    return run->failed == 0;
}

bool command_import(const options *settings, fv_error *error) {
    import_run run = {.settings = settings};
    bool ok = true;
    for (int i = 0; ok && i < settings->file_count; i++) {
        ok = list_argument(&run, settings->files[i], error);
    }
    ok = ok && import_all(&run, error) && sum_up(&run, error);
    import_cache_free(&run.cache);
    name_list_free(&run.sources);
    name_list_free(&run.identities);
    name_list_free(&run.names);
    return ok;
}
