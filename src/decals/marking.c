// Turns what a cutter made into marks.
#include "decals/decals.h"

#include "base/matrix.h"

#include <string.h>

typedef struct marking {
    fv_decals *decals;
    int decal;
    int material;
    const fv_cutter *cutter;
    const fv_targets *targets;
} marking;

static bool reserve_marks(const marking *m) {
    fv_decals *decals = m->decals;
    int group = fv_decal_at(decals, m->decal)->group;
    bool has_room = fv_table_reserve(&decals->marks, &decals->allocator, m->targets->count) &&
                    fv_index_reserve(&decals->cells, &decals->allocator);
    for (int i = 0; has_room && i < m->targets->count; i++) {
        fv_decal_mesh mesh = fv_cutter_mesh(m->cutter, i);
        has_room = mesh.vertex_count == 0 ||
                   fv_reserve_mark(decals, m->targets->parts[i].index, m->material, group, &mesh);
    }
    for (int i = 0; !has_room && i < m->targets->count; i++) {
        fv_drop_empty_batch(decals, m->targets->parts[i].index, m->material, group);
    }
    return has_room;
}

static fv_vec3 stretched(fv_vec3 v, const fv_matrix *matrix) {
    return (fv_vec3){v.x * fv_length(matrix->x), v.y * fv_length(matrix->y),
                     v.z * fv_length(matrix->z)};
}

static fv_spot add_mark(const marking *m, int target, const fv_decal_mesh *mesh) {
    fv_bounds bounds = fv_vertex_bounds(mesh->vertices, mesh->vertex_count);
    fv_batch_record *batch = fv_add_mark(m->decals, m->decal, m->targets->parts[target].index,
                                         m->material, mesh, &bounds);
    uint64_t version = fv_geometry_get_info(m->targets->at[target].geometry).version;
    batch->oldest_cut = version < batch->oldest_cut ? version : batch->oldest_cut;
    batch->highest_lift =
        fv_max(batch->highest_lift, fabs(fv_request_of(m->decals, m->decal)->projection.lift));

    const fv_matrix *matrix = &m->targets->at[target].pose.matrix;
    fv_spot spot = {
        .batch = batch->family,
        .center = stretched(fv_scale(fv_add(bounds.min, bounds.max), 0.5), matrix),
        .radius = fv_length(stretched(fv_subtract(bounds.max, bounds.min), matrix)) / 2,
    };
    memcpy(spot.normal, mesh->vertices[mesh->vertex_count / 2].normal, sizeof spot.normal);
    return spot;
}

// Returns the spot of the widest mark.
static fv_spot add_marks(const marking *m) {
    fv_spot widest = {0};
    for (int i = 0; i < m->targets->count; i++) {
        fv_decal_mesh mesh = fv_cutter_mesh(m->cutter, i);
        if (mesh.vertex_count > 0) {
            fv_spot spot = add_mark(m, i, &mesh);
            widest = spot.radius > widest.radius ? spot : widest;
        }
    }
    return widest;
}

bool fv_mark_targets(fv_decals *decals, int decal, const fv_cutter *cutter,
                     const fv_targets *targets, fv_error *error) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    marking m = {decals, decal, fv_find_material(decals, record->material), cutter, targets};
    int64_t vertex_count = 0;
    for (int i = 0; i < targets->count; i++) {
        vertex_count += fv_cutter_mesh(cutter, i).vertex_count;
    }
    if (vertex_count == 0) {
        return true;
    }
    if (!fv_check_decal_size(decals, record, vertex_count, error)) {
        return false;
    }
    if (!reserve_marks(&m)) {
        return fv_fail_memory(error);
    }
    fv_start_life(decals, decal);
    fv_spot spot = add_marks(&m);
    fv_admit(decals, decal);

    // Overlap goes first, so that a pile makes its own room and spares decals elsewhere.
    if (spot.batch && !record->is_permanent && decals->limits.max_overlap > 0) {
        int buried = fv_find_overlapped(decals, &spot);
        fv_add_spot(decals, decal, &spot);
        if (buried) {
            fv_evict(decals, buried);
        }
    }
    fv_enforce_limits(decals);
    return true;
}
