// The custom data that a game gives to one instance, or to single particles.
#include "world/world.h"

#include "base/text.h"
#include "effect/names.h"
#include "particles/written.h"
#include "world/budget.h"

#include <favilla/data.h>

#include <string.h>

enum {
    ANY_KIND = 0 // As a count of components.
};

static int page_class_for(const fv_compiled_emitter *emitter) {
    return fv_page_class(fv_own_data_size(emitter));
}

bool fv_reserve_own_data(fv_world *world, fv_parts *parts, int emitter) {
    const fv_compiled_emitter *compiled = &parts->compiled->emitters[emitter];
    fv_emitter_state *state = &parts->emitters[emitter];
    if (state->data) {
        return true;
    }
    state->data = fv_store_take(&world->store, page_class_for(compiled));
    for (int i = 0; state->data && i < 4 * compiled->material.channel_count; i++) {
        state->data[i] = FV_NO_VALUE;
    }
    return state->data || fv_fail_memory(&world->error);
}

void fv_free_own_data(fv_world *world, fv_parts *parts, int emitter) {
    if (parts->emitters[emitter].data) {
        fv_store_give(&world->store, parts->emitters[emitter].data,
                      page_class_for(&parts->compiled->emitters[emitter]));
    }
}

void fv_carry_own_data(const fv_compiled_emitter *old, const float *from,
                       const fv_compiled_emitter *emitter, float *to) {
    for (size_t i = 0; i < (size_t)old->material.channel_count; i++) {
        const fv_channel *heir = from[i * 4] == FV_NO_VALUE
                                     ? NULL
                                     : fv_channel_heir(emitter, &old->material.channels[i]);
        if (heir) {
            memcpy(to + (heir - emitter->material.channels) * 4, from + i * 4, 4 * sizeof *to);
        }
    }
}

static bool check_kind(fv_world *world, const fv_channel *channel, int components) {
    return components == ANY_KIND || components == channel->components ||
           fv_fail(&world->error, FV_ERROR_INVALID, "the channel \"%s\" is %s", channel->name,
                   channel->components == 1 ? "a number, with 1 component"
                                            : "a colour, with 4 components");
}

static bool check_values(fv_world *world, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] != FV_NO_VALUE &&
            !fv_check_range(world, "a channel's value", values[i], -FV_MAX_NUMBER, FV_MAX_NUMBER)) {
            return false;
        }
    }
    return true;
}

// The emitters from `first` up to `end`.
typedef struct emitter_range {
    int first;
    int end;
} emitter_range;

// All that can fail in giving those emitters a value of their own.
static bool prepare_own_value(fv_world *world, fv_parts *parts, emitter_range range,
                              const char *name, int components) {
    bool is_found = false;
    for (int i = range.first; i < range.end; i++) {
        const fv_compiled_emitter *emitter = &parts->compiled->emitters[i];
        int index = fv_find_name(emitter->channel_names, name, "channel", NULL);
        if (index >= 0 && (!check_kind(world, &emitter->material.channels[index], components) ||
                           !fv_reserve_own_data(world, parts, i))) {
            return false;
        }
        is_found |= index >= 0;
    }
    if (is_found) {
        return true;
    }
    // The first emitter that has channels gives the hint.
    static const char *const none[] = {NULL};
    const char *const *names = none;
    for (int i = range.first; i < range.end && !names[0]; i++) {
        names = parts->compiled->emitters[i].channel_names;
    }
    return fv_find_name(names, name, "channel", &world->error) >= 0;
}

static bool set_own_value(fv_world *world, fv_instance instance, const char *emitter,
                          const char *name, int components, const double value[4]) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    if (!record) {
        return false;
    }
    for (int n = 0; n < components; n++) {
        if (!fv_check_range(world, "a channel's value", value[n], -FV_MAX_NUMBER, FV_MAX_NUMBER)) {
            return false;
        }
    }
    fv_parts *parts = &record->parts;
    int first = emitter ? fv_find_emitter(world, record, emitter) : 0;
    emitter_range range = {first, emitter ? first + 1 : fv_emitter_count(record)};
    if (first < 0 || !prepare_own_value(world, parts, range, name, components)) {
        return false;
    }
    for (int i = range.first; i < range.end; i++) {
        int index = fv_find_name(parts->compiled->emitters[i].channel_names, name, "channel", NULL);
        for (int n = 0; index >= 0 && n < 4; n++) {
            parts->emitters[i].data[index * 4 + n] = n < components ? (float)value[n] : FV_NO_VALUE;
        }
    }
    return true;
}

bool fv_instance_set_data(fv_world *world, fv_instance instance, const char *emitter,
                          const char *name, double value) {
    return set_own_value(world, instance, emitter, name, 1, (double[4]){value});
}

bool fv_instance_set_data_color(fv_world *world, fv_instance instance, const char *emitter,
                                const char *name, fv_rgba color) {
    return set_own_value(world, instance, emitter, name, 4,
                         (double[4]){color.r, color.g, color.b, color.a});
}

bool fv_instance_clear_data(fv_world *world, fv_instance instance, const char *emitter,
                            const char *name) {
    return set_own_value(world, instance, emitter, name, ANY_KIND, (double[4]){0});
}

// The channel that the data is for, or NULL if it cannot be written to `count` particles.
static const fv_channel *check_particle_data(fv_world *world, const fv_compiled_emitter *emitter,
                                             const fv_particle_data *data, int count) {
    if (!fv_is_given(data, "data", &world->error) ||
        (count > 0 && !fv_is_given(data->values, "data's values", &world->error))) {
        return NULL;
    }
    int index = fv_find_name(emitter->channel_names, data->name, "channel", &world->error);
    if (index < 0) {
        return NULL;
    }
    const fv_channel *channel = &emitter->material.channels[index];
    if (channel->written_offset < 0) {
        fv_fail(&world->error, FV_ERROR_INVALID,
                "the channel \"%s\" needs \"per_particle\": true to be written", channel->name);
        return NULL;
    }
    bool is_good = check_kind(world, channel, data->components > 0 ? data->components : -1) &&
                   check_values(world, data->values, (size_t)count * (size_t)channel->components);
    return is_good ? channel : NULL;
}

bool fv_instance_write_data(fv_world *world, fv_instance instance, const char *emitter,
                            const uint32_t *ids, int count, const fv_particle_data *data) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    int index = record ? fv_find_emitter(world, record, emitter) : -1;
    if (index < 0 || !fv_check_range(world, "a count", count, 0, FV_MAX_NUMBER) ||
        (count > 0 && !fv_is_given(ids, "list of ids", &world->error))) {
        return false;
    }
    fv_pool_context context = fv_context_of(world, record, index);
    fv_pool *pool = &record->parts.emitters[index].pool;
    const fv_channel *channel = check_particle_data(world, context.emitter, data, count);
    if (!channel) {
        return false;
    }
    if (!fv_written_make_room(pool, &world->store, &context, channel)) {
        return fv_fail_memory(&world->error);
    }
    fv_written_set(pool, channel, ids, 0, count, data->values);
    return true;
}

bool fv_instance_emit_with_data(fv_world *world, fv_instance instance, const char *emitter,
                                int count, const fv_particle_data *data, int data_count,
                                fv_id_range *born) {
    fv_instance_record *record = fv_change_edited_instance(world, instance);
    int index = record ? fv_find_emitter(world, record, emitter) : -1;
    if (index < 0 || !fv_check_range(world, "a count", count, 0, FV_MAX_NUMBER) ||
        !fv_check_range(world, "a count of channels", data_count, 0, FV_MAX_WRITTEN)) {
        return false;
    }
    const fv_channel *channels[FV_MAX_WRITTEN];
    for (int i = 0; i < data_count; i++) {
        channels[i] = check_particle_data(world, &record->parts.compiled->emitters[index],
                                          data ? &data[i] : NULL, count);
        if (!channels[i]) {
            return false;
        }
    }
    fv_pool *pool = &record->parts.emitters[index].pool;
    fv_wake_now(world, record); // Catching up takes ids too.
    uint32_t first_id = pool->next_id;
    bool has_memory = fv_instance_emit(world, instance, emitter, count);
    fv_id_range ids = {first_id, (int)(pool->next_id - first_id)};
    fv_pool_context context = fv_context_of(world, record, index);
    for (int i = 0; i < data_count; i++) {
        if (fv_written_make_room(pool, &world->store, &context, channels[i])) {
            fv_written_set(pool, channels[i], NULL, ids.first, ids.count, data[i].values);
        } else {
            has_memory = fv_fail_memory(&world->error);
        }
    }
    if (born) {
        *born = ids;
    }
    return has_memory;
}
