#include "progress.h"

#include "clock.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

progress_bar progress_start(void) {
    double now = seconds_now();
    return (progress_bar){
        .has_terminal = isatty(STDERR_FILENO),
        .start_time = now,
        .next_time = now + QUIET_SECONDS,
    };
}

void progress_update(progress_bar *bar, double done) {
    double now = seconds_now();
    if (!bar->has_terminal || now < bar->next_time) {
        return;
    }
    static const char full[] = "##############################";
    int width = (int)sizeof full - 1;
    double seconds_left = (now - bar->start_time) * (1 - done) / done;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%, %.0f s left\033[K", width, (int)(done * width), full,
            100 * done, seconds_left);
    bar->is_shown = true;
    bar->next_time = now + REDRAW_SECONDS;
}

void progress_end(const progress_bar *bar) {
    if (bar->is_shown) {
        fputs("\r\033[K", stderr);
    }
}
