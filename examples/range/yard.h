// What stands still on the ground: walls with targets, crates, barrels and trees.
#ifndef RANGE_YARD_H
#define RANGE_YARD_H

#include "scene.h"

void yard_add(scene *stage);

#endif
