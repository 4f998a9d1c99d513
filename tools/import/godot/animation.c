// AnimationPlayers. An animation often says when each part of an effect starts and stops, which
// becomes the emitters' delays and durations.
#include "conversion.h"

#include <string.h>

typedef struct animation_reader {
    gd_tree *tree;
    gd_conversion *jobs;
    int count;
    gd_node *base;        ///< What the tracks' paths start from.
    const char *autoplay; ///< The name of the animation that plays by itself, or "".

    // A first pass over the tracks finds which animations turn particles on.
    bool is_surveyed;
    const char *starter; ///< The name of one, or NULL.
    bool has_several;
    double first_start;
} animation_reader;

// False if the track never turns it on, or does so more than once.
static bool read_window(const gd_object *keys, gd_window *window) {
    int count;
    const double *times = gd_numbers(gd_get(keys, "times"), &count);
    const gd_value *values = gd_get(keys, "values");
    gd_value value = {0};
    int starts = 0;
    bool was_on = false;
    for (int i = 0; i < count && gd_next_item(values, &value); i++) {
        bool is_on = gd_as_bool(&value, false);
        if (is_on && !was_on) {
            starts++;
            *window = (gd_window){fmax(times[i], 0), 0};
        } else if (was_on && !is_on) {
            window->length = fmax(times[i] - window->start, 1e-3);
        }
        was_on = is_on;
    }
    return starts == 1;
}

// With no autoplay, the only animation that turns particles on is the one that the game plays.
// What it does before the first of them starts is no part of the effect.
static bool take_window(const animation_reader *reader, gd_conversion *job,
                        const gd_object *animation, const char *name, gd_window window) {
    bool is_one_shot = gd_bool(job->object, "one_shot", false);
    bool waits = is_one_shot || !gd_bool(job->object, "emitting", true);
    bool is_guessed = !*reader->autoplay && !reader->has_several && waits;
    bool loops = gd_number(animation, "loop_mode", 0) || gd_bool(animation, "loop", false);
    if ((!is_guessed && strcmp(name, reader->autoplay) != 0) || (loops && !is_one_shot)) {
        return false;
    }
    job->window = window;
    job->window.start -= is_guessed ? reader->first_start : 0;
    if (is_guessed || loops) {
        builder_note(job->builder, "emitting: timed by one pass of the animation \"%.100s\"", name);
    }
    return true;
}

static void read_track(animation_reader *reader, const gd_object *animation, const char *name,
                       const gd_value *track) {
    import_builder *builder = reader->tree->project->builder;
    const char *path = gd_as_text(track);
    const char *colon = strchr(path, ':');
    const char *node_path = builder_format(builder, "%.*s", (int)strcspn(path, ":"), path);
    const gd_node *node = gd_find_node(reader->tree, reader->base, node_path);
    for (gd_conversion *job = reader->jobs; job < reader->jobs + reader->count; job++) {
        if (job->node != node) {
            continue;
        }
        const char *keys = builder_format(builder, "%.*skeys",
                                          (int)(strlen(track->key) - strlen("path")), track->key);
        gd_window window = {0};
        bool turns_on = colon && strcmp(colon, ":emitting") == 0 &&
                        read_window(gd_as_object(gd_get(animation, keys)), &window);
        builder->subject = job->subject;
        if (!reader->is_surveyed && turns_on) {
            reader->has_several |= reader->starter && strcmp(reader->starter, name) != 0;
            reader->starter = name;
            reader->first_start = fmin(reader->first_start, window.start);
        } else if (reader->is_surveyed &&
                   !(turns_on && take_window(reader, job, animation, name, window))) {
            builder_note(builder, "%.100s: its track in the animation \"%.100s\" is skipped",
                         colon ? colon + 1 : "transform", name);
        }
    }
}

static void read_animation(animation_reader *reader, const char *name, const gd_value *reference) {
    const gd_object *animation = gd_follow(reference).object;
    for (int i = 0; animation && strcmp(name, "RESET") != 0 && i < animation->count; i++) {
        const char *last = strrchr(animation->values[i].key, '/');
        if (last && strcmp(last, "/path") == 0) {
            read_track(reader, animation, name, &animation->values[i]);
        }
    }
}

static void read_library(animation_reader *reader, const char *prefix, const gd_value *reference) {
    import_builder *builder = reader->tree->project->builder;
    const gd_object *list = gd_as_object(gd_get(gd_follow(reference).object, "_data"));
    for (int i = 0; list && i < list->count; i++) {
        const gd_value *entry = &list->values[i];
        read_animation(reader,
                       builder_format(builder, "%s%s%s", prefix, *prefix ? "/" : "", entry->key),
                       entry);
    }
}

static void read_player(animation_reader *reader, const gd_object *player) {
    const gd_object *libraries = gd_as_object(gd_get(player, "libraries"));
    for (int i = 0; libraries && i < libraries->count; i++) {
        read_library(reader, libraries->values[i].key, &libraries->values[i]);
    }
    for (; player; player = player->base) {
        for (const gd_value *value = player->values; value < player->values + player->count;
             value++) {
            if (gd_starts_with(value->key, "anims/")) {
                read_animation(reader, value->key + strlen("anims/"), value);
            } else if (gd_starts_with(value->key, "libraries/")) {
                read_library(reader, value->key + strlen("libraries/"), value);
            }
        }
    }
}

// Only a player that is near particles is read: a level may have thousands of others.
static bool is_above_any(const gd_node *base, const gd_conversion *jobs, int count) {
    for (int i = 0; base && i < count; i++) {
        const gd_node *node = jobs[i].node;
        while (node->level > base->level) {
            node = node->parent;
        }
        if (node == base) {
            return true;
        }
    }
    return false;
}

void gd_read_animations(gd_tree *tree, gd_conversion *jobs, int count) {
    for (gd_node *node = tree->root; node; node = node->next) {
        if (!gd_is(node->object, "AnimationPlayer")) {
            continue;
        }
        const gd_value *base = gd_get(node->object, "root_node");
        animation_reader reader = {.tree = tree,
                                   .jobs = jobs,
                                   .count = count,
                                   .base = gd_find_node(tree, node, base ? gd_as_text(base) : ".."),
                                   .autoplay = gd_text(node->object, "autoplay"),
                                   .first_start = INFINITY};
        if (is_above_any(reader.base, jobs, count)) {
            read_player(&reader, node->object);
            reader.is_surveyed = true;
            read_player(&reader, node->object);
        }
    }
}
