// Edits of an emitter's channels of custom data.
#include "effect/effect.h"

#include "effect/names.h"
#include "effect/place.h"

#include <favilla/data.h>

#include <string.h>

fv_channel_def fv_number_channel(const char *name, fv_number number) {
    return (fv_channel_def){.name = name, .number = number};
}

fv_channel_def fv_color_channel(const char *name, fv_color color) {
    return (fv_channel_def){.name = name, .is_color = true, .color = color};
}

// The emitter's index, or -1.
static int find_emitter(const fv_effect *effect, const char *name, fv_error *error) {
    if (!fv_is_given(effect, "effect", error)) {
        return -1;
    }
    int index = fv_find_name(effect->compiled->emitter_names, name, "emitter", error);
    if (index < 0) {
        fv_prefix_file(error, effect->compiled->path);
    }
    return index;
}

// The channel's index, or -1, as it also is if the emitter's is.
static int find_channel(const fv_effect *effect, int emitter, const char *name, fv_error *error) {
    if (emitter < 0) {
        return -1;
    }
    const fv_compiled *compiled = effect->compiled;
    int index = fv_find_name(compiled->emitters[emitter].channel_names, name, "channel", error);
    if (index < 0) {
        fv_prefix_file(error, compiled->path);
    }
    return index;
}

// Puts `channel`, or if that is NULL nothing, at `index`, which may be one past the end.
static bool replace_channel(fv_effect *effect, int emitter, int index,
                            const fv_channel_def *channel, fv_error *error) {
    fv_effect_def def = effect->compiled->def;
    const fv_emitter_def *old = &def.emitters[emitter];
    fv_arena scratch = {.allocator = effect->allocator};
    fv_emitter_def *emitters = fv_arena_allocate(&scratch, (size_t)def.emitter_count, sizeof *old);
    fv_channel_def *data = fv_arena_allocate(&scratch, (size_t)old->data_count + 1, sizeof *data);
    if (!emitters || !data) {
        fv_arena_free(scratch);
        return fv_fail_memory(error);
    }
    int count = 0;
    for (int i = 0; i <= old->data_count; i++) {
        if (i == index && channel) {
            data[count++] = *channel;
        } else if (i != index && i < old->data_count) {
            data[count++] = old->data[i];
        }
    }
    memcpy(emitters, def.emitters, (size_t)def.emitter_count * sizeof *emitters);
    emitters[emitter].data = data;
    emitters[emitter].data_count = count;
    def.emitters = emitters;
    bool is_done = fv_redefine(effect, &def, error);
    fv_arena_free(scratch);
    return is_done;
}

bool fv_effect_add_data(fv_effect *effect, const char *emitter, const fv_channel_def *channel,
                        fv_error *error) {
    int index = find_emitter(effect, emitter, error);
    return index >= 0 && fv_is_given(channel, "channel", error) &&
           replace_channel(effect, index, effect->compiled->def.emitters[index].data_count, channel,
                           error);
}

bool fv_effect_change_data(fv_effect *effect, const char *emitter, const fv_channel_def *channel,
                           fv_error *error) {
    if (!fv_is_given(channel, "channel", error)) {
        return false;
    }
    int owner = find_emitter(effect, emitter, error);
    int index = find_channel(effect, owner, channel->name, error);
    return index >= 0 && replace_channel(effect, owner, index, channel, error);
}

bool fv_effect_remove_data(fv_effect *effect, const char *emitter, const char *name,
                           fv_error *error) {
    int owner = find_emitter(effect, emitter, error);
    int index = find_channel(effect, owner, name, error);
    return index >= 0 && replace_channel(effect, owner, index, NULL, error);
}

const fv_channel_def *fv_effect_find_data(const fv_effect *effect, const char *emitter,
                                          const char *name, fv_error *error) {
    int owner = find_emitter(effect, emitter, error);
    int index = find_channel(effect, owner, name, error);
    return index < 0 ? NULL : &effect->compiled->def.emitters[owner].data[index];
}

const fv_channel *fv_channel_heir(const fv_compiled_emitter *emitter, const fv_channel *old) {
    int index = fv_find_name(emitter->channel_names, old->name, "channel", NULL);
    const fv_channel *channel = index < 0 ? NULL : &emitter->material.channels[index];
    return channel && channel->components == old->components ? channel : NULL;
}
