#include "geometry/influences.h"

#include "geometry/arrays.h"

// Lighter weights than this move nothing, and would bring in denormal numbers.
#define LEAST_WEIGHT 1e-20

static bool comes_before(fv_influence a, fv_influence b) {
    return a.weight > b.weight || (a.weight == b.weight && a.bone < b.bone);
}

int fv_settle_influences(fv_influence *list, int count, int limit) {
    for (int i = 1; i < count; i++) {
        fv_influence moving = list[i];
        int place = i;
        for (; place > 0 && comes_before(moving, list[place - 1]); place--) {
            list[place] = list[place - 1];
        }
        list[place] = moving;
    }
    count = count < limit ? count : limit;
    float sum = 0;
    for (int i = 0; i < count; i++) {
        sum += list[i].weight;
    }
    for (int i = 0; i < count; i++) {
        list[i].weight /= sum;
    }
    return count;
}

static bool open_sets(fv_influences sets[2], fv_error *error) {
    if (sets[0].count < 1 || sets[1].count < 0) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "influences: a mesh with bones needs a count of 1 or more in the first set");
    }
    if (sets[0].count > FV_MAX_INFLUENCES - sets[1].count) {
        return fv_fail(error, FV_ERROR_LIMIT, "influences: a vertex can have at most %d",
                       FV_MAX_INFLUENCES);
    }
    for (int i = 0; i < 2 && sets[i].count > 0; i++) {
        if (!fv_array_open(&sets[i].bones, sets[i].count, "influences.bones", error) ||
            !fv_array_open(&sets[i].weights, sets[i].count, "influences.weights", error)) {
            return false;
        }
    }
    if (sets[1].count > 0 && sets[0].weights.type != sets[1].weights.type) {
        return fv_fail(error, FV_ERROR_INVALID, "influences.weights: the sets differ in type");
    }
    return true;
}

static bool read_bone(fv_array bones, int vertex, int part, int bone_count, uint32_t *bone,
                      fv_error *error) {
    double number = fv_array_number(bones, (size_t)vertex, part);
    if (!(number >= 0 && number < bone_count)) {
        return fv_fail(error, FV_ERROR_INVALID,
                       "influences.bones: vertex %d uses bone %.0f, but there are %d", vertex,
                       number, bone_count);
    }
    *bone = (uint32_t)number;
    return true;
}

// Returns how many bones move the vertex, or 0 for an error.
static int read_vertex(const fv_influences sets[2], int vertex, int bone_count, fv_influence *list,
                       fv_error *error) {
    int count = 0;
    uint32_t bone = 0;
    for (const fv_influences *set = sets; set < sets + 2; set++) {
        for (int part = 0; part < set->count; part++) {
            double weight = fv_array_number(set->weights, (size_t)vertex, part);
            if (!(weight >= 0 && weight <= UINT32_MAX)) {
                fv_fail(error, FV_ERROR_INVALID,
                        "influences.weights: vertex %d has one that is negative, NaN or huge",
                        vertex);
                return 0;
            }
            // Exporters leave any number in the bone of an unused place.
            if (weight < LEAST_WEIGHT) {
                continue;
            }
            if (!read_bone(set->bones, vertex, part, bone_count, &bone, error)) {
                return 0;
            }
            count = fv_add_influence(list, count, bone, (float)weight);
        }
    }
    if (count == 0) {
        bool has_bone = read_bone(sets[0].bones, vertex, 0, bone_count, &bone, error);
        return has_bone ? fv_add_influence(list, 0, bone, 1) : 0;
    }
    return fv_settle_influences(list, count, FV_MAX_INFLUENCES);
}

// Hosts often keep more places than any vertex uses, and each one would cost time in every pose.
static void drop_unused_places(fv_surface *surface, int places) {
    fv_influence *all = surface->stores[FV_STORE_INFLUENCES].data;
    size_t used = (size_t)surface->layout.influences;
    for (size_t vertex = 0; vertex < (size_t)surface->layout.vertex_count; vertex++) {
        memmove(all + vertex * used, all + vertex * (size_t)places, used * sizeof *all);
    }
}

bool fv_read_influences(fv_surface *surface, const fv_mesh_def *def, fv_error *error) {
    fv_influences sets[2] = {def->influences[0], def->influences[1]};
    if (!open_sets(sets, error)) {
        return false;
    }
    int places = sets[0].count + sets[1].count;
    if (!fv_store_allocate(surface, FV_STORE_INFLUENCES, (uint64_t)def->vertex_count,
                           (size_t)places * sizeof(fv_influence), error)) {
        return false;
    }
    fv_influence *list = surface->stores[FV_STORE_INFLUENCES].data;
    for (int vertex = 0; vertex < def->vertex_count; vertex++, list += places) {
        int count = read_vertex(sets, vertex, def->bone_count, list, error);
        if (count == 0) {
            return false;
        }
        for (int unused = count; unused < places; unused++) {
            list[unused] = (fv_influence){0, 0};
        }
        if (count > surface->layout.influences) {
            surface->layout.influences = count;
        }
    }
    drop_unused_places(surface, places);
    return true;
}
