#include "stress/caps.h"

#include <stdlib.h>
#include <sys/resource.h>

static void cap(int resource, rlim_t most) {
    if (!UNDER_ASAN && setrlimit(resource, &(struct rlimit){most, most}) != 0) {
        abort();
    }
}

void cap_process(int seconds, int mebibytes) {
    cap(RLIMIT_CPU, (rlim_t)seconds);
    cap(RLIMIT_DATA, (rlim_t)mebibytes << 20);
}
