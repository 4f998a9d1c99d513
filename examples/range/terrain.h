// The ground: a level yard among hills, as a heightfield.
#ifndef RANGE_TERRAIN_H
#define RANGE_TERRAIN_H

#include "scene.h"

double terrain_height(double x, double z);

/// Makes `ground`, and adds it to the scene.
void terrain_add(scene *stage, mesh *ground);

#endif
