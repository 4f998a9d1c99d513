// A skinned mannequin that walks round the yard. Decals on it follow its bones.
#ifndef RANGE_FIGURE_H
#define RANGE_FIGURE_H

#include "model.h"
#include "scene.h"

typedef struct figure {
    model *model;
    model_pose pose;
    int walk; ///< The clip.
    mesh skin;
    float *positions; ///< Room for the posed vertices.
    float *normals;
    const object *body;
} figure;

void figure_init(figure *self, scene *stage);
void figure_free(figure *self);

/// Places and poses it as it is `time` seconds into the game.
void figure_update(figure *self, fv_world *world, double time);

#endif
