// Uses favilla_json, on a built-in effect that names palette files. EFFECTS is their folder.
#include <favilla/json.h>

#include <stdio.h>

int main(void) {
    fv_error error;
    fv_effect *effect = fv_effect_load(EFFECTS "/campfire.json", &error);
    if (!effect) {
        puts(error.message);
        return 1;
    }
    printf("loaded %d\n", fv_effect_definition(effect)->emitter_count);
    fv_effect_release(effect);
}
