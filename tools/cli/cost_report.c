#include "cost_report.h"

#include "clock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_EFFECTS = 64,
    TIMED_FRAMES = 60
};

void print_losses_as_json(const fv_world *world) {
    fv_cost cost = fv_world_get_cost(world);
    if (cost.asleep > 0) {
        printf(", \"asleep\": %d", cost.asleep);
    }
    bool has_any = false;
    for (fv_loss cause = 0; cause < FV_LOSS_COUNT; cause++) {
        if (cost.lost[cause] > 0) {
            printf("%s\"%s\": %" PRIu64, has_any ? ", " : ", \"lost\": {", fv_loss_name(cause),
                   cost.lost[cause]);
            has_any = true;
        }
    }
    fputs(has_any ? "}" : "", stdout);
}

void print_losses(const fv_world *world) {
    fv_cost cost = fv_world_get_cost(world);
    if (cost.asleep > 0) {
        printf("asleep           %d\n", cost.asleep);
    }
    for (fv_loss cause = 0; cause < FV_LOSS_COUNT; cause++) {
        if (cost.lost[cause] > 0) {
            printf("lost             %" PRIu64 " births, to %s\n", cost.lost[cause],
                   fv_loss_name(cause));
        }
    }
}

static double read_clock(void *user) {
    (void)user;
    return seconds_now();
}

// An edit gives an instance an effect of its own, so the list may change from frame to frame.
static void add_frame(fv_cost *totals, int count, const fv_world *world) {
    fv_cost costs[MOST_EFFECTS];
    int listed = fv_world_get_effect_costs(world, costs, MOST_EFFECTS);
    for (int i = 0; i < count && i < listed; i++) {
        if (costs[i].effect == totals[i].effect) {
            totals[i].seconds += costs[i].seconds;
            totals[i].bytes += costs[i].bytes;
            totals[i].alive += costs[i].alive;
        }
    }
}

bool print_effect_costs(scene *stage, fv_error *error) {
    fv_cost totals[MOST_EFFECTS];
    if (scene_effects_are_over(stage) && !scene_replay(stage, error)) {
        return false;
    }
    int count = fv_world_get_effect_costs(scene_world(stage), totals, MOST_EFFECTS);
    if (count < 2) {
        return true;
    }
    for (int i = 0; i < count; i++) {
        totals[i] = (fv_cost){fv_effect_retain(totals[i].effect), .instances = totals[i].instances};
    }
    scene_set_timer(stage, read_clock);
    bool ok = true;
    for (int frame = 0; ok && frame < TIMED_FRAMES; frame++) {
        ok = scene_step(stage, 1.0 / TIMED_FRAMES, error);
        add_frame(totals, count, scene_world(stage));
    }
    fputs(ok ? "\ninstances      live       KiB   us_per_step  effect\n" : "", stdout);
    for (int i = 0; i < count; i++) {
        const char *path = fv_effect_path(totals[i].effect);
        if (ok) {
            printf("%9d %9d %9zu %13.1f  %s\n", totals[i].instances, totals[i].alive / TIMED_FRAMES,
                   totals[i].bytes / TIMED_FRAMES / 1024, 1e6 * totals[i].seconds / TIMED_FRAMES,
                   path ? path : "");
        }
        fv_effect_release(totals[i].effect);
    }
    return ok;
}
