#include "web.h"

#define FROM_JAVASCRIPT(name) __attribute__((import_module("favilla"), import_name(name)))

// These four are one function there, which passes its arguments on to the one that `user` names.
FROM_JAVASCRIPT("visit") void visit(void *user, const void *item);
FROM_JAVASCRIPT("loadTree") const fv_tree *load_tree(void *user, const char *path, fv_error *error);
FROM_JAVASCRIPT("readFile")
bool read_file(void *user, const char *path, fv_bytes *bytes, fv_error *error);
FROM_JAVASCRIPT("castRays") void cast_rays(void *user, fv_sweep *sweeps, int count, uint32_t mask);

FROM_JAVASCRIPT("readClock") double read_clock(void *user);

fv_web_hooks fv_web_get_hooks(void) {
    return (fv_web_hooks){visit, load_tree, read_file, cast_rays, read_clock};
}

void fv_web_fail(void *failure, fv_status status, const char *message) {
    fv_fail(failure, status, "%s", message);
}
