#ifndef FAVILLA_CLI_CLOCK_H
#define FAVILLA_CLI_CLOCK_H

#include <time.h>

static inline double clock_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static inline double seconds_now(void) {
    return 1e-9 * clock_ns(CLOCK_MONOTONIC);
}

#endif
