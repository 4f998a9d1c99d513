#include "decals/corners.h"

#include "geometry/poser.h"

enum {
    WHOLE_WEIGHT = 65535,
    WEIGHT_SHIFT = 16
};

static void write_offsets(fv_decal_corners *corners, const fv_poser *poser,
                          const fv_decal_source *source) {
    quad places[3];
    for (int k = 0; k < 3; k++) {
        places[k] = fv_morphed_position(poser, source->corners[k]);
    }
    const float *shares = source->barycentric;
    quad point = q_mix(places[0], places[1], places[2], q_make(shares[0], shares[1], shares[2], 0));
    for (int k = 0; k < 3; k++) {
        q_store3(corners->offsets[k], q_sub(places[k], point));
    }
}

// What rounding leaves over goes to a heavy bone, or a body far from the origin would shed its
// decals.
static void write_influences(fv_decal_corners *corners, const fv_surface *surface,
                             const fv_decal_source *source) {
    const float *shares = source->barycentric;
    uint32_t total = 0;
    int nearest = 0;
    for (int k = 0; k < 3; k++) {
        const fv_influence *list = fv_influences_of(surface, source->corners[k]);
        for (int i = 0; i < surface->layout.influences && list[i].weight * shares[k] > 0; i++) {
            uint32_t weight = (uint32_t)(list[i].weight * shares[k] * WHOLE_WEIGHT + 0.5F);
            corners->influences[k][i] = weight << WEIGHT_SHIFT | list[i].bone;
            total += weight;
        }
        nearest = shares[k] > shares[nearest] ? k : nearest;
    }
    corners->influences[nearest][0] += (WHOLE_WEIGHT - total) << WEIGHT_SHIFT;
}

void fv_find_corners(const fv_decal_mesh *decal, const fv_geometry *geometry,
                     const fv_mesh_pose *pose, fv_decal_corners *corners) {
    fv_poser poser;
    fv_poser_start(&poser, geometry, pose);
    for (int i = 0; i < decal->vertex_count; i++) {
        corners[i] = (fv_decal_corners){0};
        write_offsets(&corners[i], &poser, &decal->sources[i]);
        write_influences(&corners[i], poser.surface, &decal->sources[i]);
    }
}
