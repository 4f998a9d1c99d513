// Gives each vertex the bones of its triangle's corners, merged by bone.
#include "geometry/influences.h"
#include "projection/cutter.h"

static void write_skin(fv_decal_skin *restrict skin, const fv_influence *list, int count) {
    *skin = (fv_decal_skin){{0}, {0}};
    for (int i = 0; i < count; i++) {
        skin->bones[i] = (uint16_t)(list[i].bone * (list[i].weight > 0));
        skin->weights[i] = list[i].weight;
    }
}

static void merge_bones(fv_decal_skin *skin, const fv_surface *surface,
                        const fv_decal_source *source, int limit) {
    const float *shares = source->barycentric;
    int whole = (shares[1] > 0.75f) + 2 * (shares[2] > 0.75f);
    if (shares[whole] == 1 && surface->layout.influences <= limit) {
        write_skin(skin, fv_influences_of(surface, source->corners[whole]),
                   surface->layout.influences);
        return;
    }
    fv_influence merged[3 * FV_MAX_INFLUENCES];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const fv_influence *list = fv_influences_of(surface, source->corners[k]);
        for (int i = 0; i < surface->layout.influences && list[i].weight * shares[k] > 1e-20f;
             i++) {
            count = fv_add_influence(merged, count, list[i].bone, list[i].weight * shares[k]);
        }
    }
    write_skin(skin, merged, fv_settle_influences(merged, count, limit));
}

bool fv_write_skins(fv_cutter *cutter, fv_part *part, const fv_surface *surface) {
    uint32_t count = part->vertices.end - part->vertices.begin;
    if (!fv_make_room(cutter, FV_LIST_SKINS, count, sizeof(fv_decal_skin))) {
        return false;
    }
    part->skins.begin = fv_count(cutter, FV_LIST_SKINS);
    part->skins.end = cutter->lists[FV_LIST_SKINS].count += count;
    const fv_decal_source *sources = fv_items(cutter, FV_LIST_SOURCES);
    fv_decal_skin *skins = fv_items(cutter, FV_LIST_SKINS);
    for (uint32_t i = 0; i < count; i++) {
        merge_bones(&skins[part->skins.begin + i], surface, &sources[part->vertices.begin + i],
                    cutter->cut.projection->max_influences);
    }
    return true;
}
