// Writes the seeds that are rolled rather than typed, under the current folder.
#include "common/scratch.h"
#include "fuzz/script.h"

#include <stdio.h>

enum {
    SEEDS = 24,
    CALLS = 18
};

// Small seeds are quick to run, so each has only a quarter of a random emitter's members.
static fv_effect *roll_small_effect(dice *d, int number) {
    fv_effect *whole = roll_effect(d, number % 5 == 0 ? RIBBON_EFFECT : ANY_EFFECT, NULL, NULL);
    fv_effect *small =
        try_effect(NULL, "'parameters': {'p': 1}, 'palettes': {'main': [[0, '#f00']]},"
                         "'emitters': [{'spawn': {'rate': 50}}, {}]");
    const fv_tree *emitter = fv_effect_get(whole, "emitters[0]", NULL);
    for (int i = number % 4; i < emitter->count; i += 4) {
        char path[64];
        snprintf(path, sizeof path, "emitters[0].%s", emitter->items[i].key);
        fv_effect_set(small, path, &emitter->items[i], NULL, NULL);
    }
    fv_effect_release(whole);
    return small;
}

static void write_effect(dice *d, int number) {
    fv_effect *effect = roll_small_effect(d, number);
    char *text = fv_effect_to_json(effect, NULL);
    char path[32];
    snprintf(path, sizeof path, "effect/%d", number);
    put_file(path, text);
    fv_json_free(text);
    fv_effect_release(effect);
}

static void write_script(dice *d, const char *folder, int number) {
    uint8_t bytes[CALLS * CALL_BYTES];
    for (int i = 0; i < COUNT_OF(bytes); i++) {
        bytes[i] = (uint8_t)roll_below(d, 256);
    }
    char path[32];
    snprintf(path, sizeof path, "%s/%d", folder, number);
    put_bytes(path, bytes, sizeof bytes - (size_t)number);
}

int main(void) {
    dice d = {1};
    for (int number = 0; number < SEEDS; number++) {
        write_effect(&d, number);
        write_script(&d, "calls", number);
        write_script(&d, "snapshots", number);
    }
    return 0;
}
