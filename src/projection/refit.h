// Shifts the weights of a cut vertex so that its bones take it nearer to the surface.
#ifndef FV_PROJECTION_REFIT_H
#define FV_PROJECTION_REFIT_H

#include "projection/cutter.h"

/// Places with no weight must have bone 0.
static inline void fv_write_skin(fv_decal_skin *restrict skin, const fv_influence *list,
                                 int count) {
    *skin = (fv_decal_skin){{0}, {0}};
    for (int i = 0; i < count; i++) {
        skin->bones[i] = (uint16_t)list[i].bone;
        skin->weights[i] = list[i].weight;
    }
}

/// For a part whose pose has bones, and a point whose skin has all the bones of its corners.
void fv_refit_skin(const fv_cutter *cutter, const fv_cut_part *part, uint32_t point,
                   fv_decal_skin *skin);

#endif
