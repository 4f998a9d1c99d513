// Prints the world's counters of what budgets and limits did, for `sim` and `bench`.
#ifndef FAVILLA_CLI_COST_REPORT_H
#define FAVILLA_CLI_COST_REPORT_H

#include "scene.h"

/// Prints `, "asleep": ..., "lost": {...}`, leaving out whatever is 0.
void print_losses_as_json(const fv_world *world);

/// The same as lines of text.
void print_losses(const fv_world *world);

/// Steps a scene of several effects on for a second with a timer, and prints a line for each.
bool print_effect_costs(scene *stage, fv_error *error);

#endif
