// bench_features times every feature at several sizes, and prints the tables as Markdown.
#ifndef BENCH_FEATURES_TRIAL_H
#define BENCH_FEATURES_TRIAL_H

#include "require.h"
#include "timing.h"

#include <favilla/favilla.h>
#include <favilla/json.h>

#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/// A feature at play.
typedef struct trial {
    fv_world *world;
    fv_draw_list *list;
    fv_expander *expander; ///< Made when it is first needed.
    fv_instance *instances;
    int instance_count;
    fv_receiver character; ///< Or null.
    fv_node lift;          ///< Likewise.
    int frame;
} trial;

typedef void trial_action(trial *t);

/// One row of the table: a change to the plain spray. Its JSON is written with ' for ".
typedef struct feature {
    const char *name;
    const char *edits;    ///< Members whose keys are paths in the emitter.
    const char *other;    ///< The members of a second emitter, or NULL.
    double offspring;     ///< That emitter's live particles for each of the spray's.
    trial_action *set_up; ///< Once the instances are playing. May be NULL, as may the next two.
    trial_action *before_step;
    trial_action *after_draw;
} feature;

// rows.c

extern const feature features[];
extern const int feature_count;

// surfaces.c: things for particles to meet and be born on.

trial_action add_far_terrain;
trial_action add_terrain;
trial_action add_character;
trial_action sway_character;
trial_action add_lift;
trial_action raise_lift;
trial_action add_host_floor;

// games.c: what a game does with particles.

trial_action steer_particles;
trial_action find_lights;
trial_action ask_for_data;
trial_action expand_to_2d;
trial_action expand_to_3d;

// The tables. Each leaves out the rows whose names lack `word`.

/// `command` is the path of `favilla`.
void print_particle_table(const char *word, const char *command);
void print_decal_table(const char *word);
void print_setup_table(const char *word, const char *effects_folder);

#endif
