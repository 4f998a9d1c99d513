#ifndef BENCH_REQUIRE_H
#define BENCH_REQUIRE_H

#include <favilla/base.h>

#include <stdio.h>
#include <stdlib.h>

/// Ends the program unless it has worked. With no `error`, the cause is memory.
static inline void require(bool has_worked, const fv_error *error) {
    if (!has_worked) {
        fprintf(stderr, "%s\n", error ? error->message : "out of memory");
        exit(EXIT_FAILURE);
    }
}

#endif
