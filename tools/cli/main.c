#include "builtin_effects.h"
#include "failure.h"
#include "files.h"
#include "options.h"

#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

// These are right usage, but ask for what this build or this machine does not have.
static bool check_available(const options *settings, fv_error *error) {
    return fv_simd_is_available(settings->simd) ||
           fv_fail(error, FV_ERROR_INVALID, "--simd %s is not available on this CPU",
                   fv_simd_name(settings->simd));
}

static bool run_on_paths(command_function *command, options settings, fv_error *error) {
    char **paths = calloc((size_t)settings.file_count, sizeof *paths);
    if (!paths) {
        return fail_memory(error);
    }
    bool found = true;
    for (int i = 0; found && i < settings.file_count; i++) {
        paths[i] = builtin_effect_resolve(settings.files[i], error);
        found = paths[i] != NULL;
    }
    settings.files = (const char *const *)paths;
    bool succeeded = found && command(&settings, error);
    for (int i = 0; i < settings.file_count; i++) {
        free(paths[i]);
    }
    free(paths);
    return succeeded;
}

static bool carry_out(const command_request *request, fv_error *error) {
    if (!request->command) {
        fputs(request->text, stdout);
        return true;
    }
    return check_available(&request->settings, error) &&
           run_on_paths(request->command, request->settings, error);
}

int main(int argc, char **argv) {
    fv_error error = {0};
    command_request request;
    if (!parse_command_line(argc, argv, &request, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_USAGE;
    }
    if (carry_out(&request, &error) && flush_output(&error)) {
        return EXIT_SUCCESS;
    }
    if (error.message[0] != '\0') {
        fprintf(stderr, "%s\n", error.message);
    }
    return EXIT_FAILURE;
}
