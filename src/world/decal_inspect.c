// Reading decals, one at a time and as a whole.
#include "world/decals.h"

#include "base/hash.h"
#include "base/matrix.h"

#include <string.h>

enum {
    VERTICES_AT_ONCE = 64
};

fv_matrix fv_normal_matrix(const fv_matrix *matrix) {
    double sign = fv_determinant(matrix) < 0 ? -1 : 1;
    return (fv_matrix){fv_scale(fv_cross(matrix->y, matrix->z), sign),
                       fv_scale(fv_cross(matrix->z, matrix->x), sign),
                       fv_scale(fv_cross(matrix->x, matrix->y), sign),
                       {0, 0, 0}};
}

// Some hosts flip a character through its bones. They then all mirror, so one of them tells.
static bool do_bones_mirror(const fv_part *part, const fv_batch_mesh *mesh, const fv_patch *patch) {
    if (!part->pose.bones) {
        return false;
    }
    const float *bone = part->pose.bones + 16 * (size_t)mesh->skins[patch->first_vertex].bones[0];
    return fv_dot(fv_vec3_from_floats(bone),
                  fv_cross(fv_vec3_from_floats(bone + 4), fv_vec3_from_floats(bone + 8))) < 0;
}

bool fv_patch_is_clockwise(const fv_part *part, const fv_batch_mesh *mesh, const fv_patch *patch) {
    bool is_mirrored =
        (fv_determinant(&part->pose.matrix) < 0) != do_bones_mirror(part, mesh, patch);
    return fv_geometry_get_info(part->geometry).clockwise != is_mirrored;
}

static const fv_mark *mark_or_null(const fv_decals *decals, int index) {
    return index ? fv_mark_at(decals, index) : NULL;
}

static const fv_mark *first_mark(const fv_decals *decals, int decal) {
    return decal ? mark_or_null(decals, fv_decal_at(decals, decal)->marks.first) : NULL;
}

static const fv_mark *next_mark(const fv_decals *decals, const fv_mark *mark) {
    return mark_or_null(decals, mark->of_decal.next);
}

static const fv_part *part_under(const fv_decals *decals, const fv_mark *mark) {
    return fv_part_at(&decals->receivers, fv_decal_batch_at(decals, mark->batch)->part);
}

fv_decal_state fv_decal_get_state(const fv_world *world, fv_decal decal) {
    int index = fv_find_decal(&world->decals, decal);
    return index ? fv_decal_at(&world->decals, index)->state : FV_DECAL_GONE;
}

static void read_look(const fv_world *world, const fv_mark *mark, fv_decal_info *info) {
    fv_looks looks = fv_looks_of(world, fv_decal_batch_at(&world->decals, mark->batch)->material);
    fv_life life = fv_life_of(fv_patch_of(&world->decals, mark), looks.now);
    fv_sprite sprite;
    fv_batch batch = {.streams = 1U << FV_STREAM_SPRITE, .strides = {sizeof sprite}};
    fv_draw_target target = fv_batch_target(&batch, (char *)&sprite, 0);
    fv_write_looks(&looks, &life, 1, &target);
    info->age = fv_seconds_from_ticks(looks.now - life.birth);
    for (int channel = 0; channel < 3; channel++) {
        info->color[channel] = fv_half_to_float(sprite.color[channel]);
    }
    info->alpha = fv_half_to_float(sprite.alpha);
    info->emission = fv_half_to_float(sprite.emission);
}

bool fv_decal_get_info(const fv_world *world, fv_decal decal, fv_decal_info *info) {
    const fv_decals *decals = &world->decals;
    int index = fv_find_decal(decals, decal);
    if (!index) {
        return false;
    }
    const fv_decal_record *record = fv_decal_at(decals, index);
    *info = (fv_decal_info){.state = record->state,
                            .cause = record->cause,
                            .material = record->material,
                            .group = record->group,
                            .user_data = record->user_data,
                            .vertex_count = record->vertex_count};
    for (const fv_mark *mark = first_mark(decals, index); mark; mark = next_mark(decals, mark)) {
        info->mark_count++;
        info->index_count += fv_patch_of(decals, mark)->index_count;
    }
    if (record->marks.first) {
        read_look(world, fv_mark_at(decals, record->marks.first), info);
    }
    return true;
}

int fv_decal_get_marks(const fv_world *world, fv_decal decal, fv_decal_mark *marks, int capacity) {
    const fv_decals *decals = &world->decals;
    int count = 0;
    for (const fv_mark *mark = first_mark(decals, fv_find_decal(decals, decal)); mark;
         mark = next_mark(decals, mark), count++) {
        const fv_part *part = part_under(decals, mark);
        const fv_patch *patch = fv_patch_of(decals, mark);
        if (count < capacity) {
            marks[count] = (fv_decal_mark){fv_receiver_id(&decals->receivers, part->receiver),
                                           part->number, fv_decal_batch_at(decals, mark->batch)->id,
                                           patch->vertex_count, patch->index_count};
        }
    }
    return count;
}

// Poses some of the mark's vertices from number `first` on. Returns how many, or 0 on failure.
static int pose_vertices(const fv_decals *decals, const fv_mark *mark, int first,
                         fv_posed_vertex *posed, fv_error *error) {
    const fv_batch_record *batch = fv_decal_batch_at(decals, mark->batch);
    const fv_part *part = part_under(decals, mark);
    const fv_patch *patch = fv_patch_of(decals, mark);
    int left = patch->vertex_count - first;
    fv_decal_mesh mesh = fv_batch_mesh_vertices(&batch->mesh, patch->first_vertex + first,
                                                left < VERTICES_AT_ONCE ? left : VERTICES_AT_ONCE);
    fv_decal_vertex moved[VERTICES_AT_ONCE];
    if (part->pose.bones || fv_batch_is_reshaped(decals, batch)) {
        if (!fv_decal_mesh_follow_pose(&mesh, part->geometry, &part->pose, moved, error)) {
            return 0;
        }
        mesh.vertices = moved;
    }
    fv_matrix turn = fv_normal_matrix(&part->pose.matrix);
    for (int i = 0; i < mesh.vertex_count; i++) {
        const fv_decal_vertex *vertex = &mesh.vertices[i];
        posed[i].position = fv_map_point(&part->pose.matrix, fv_vec3_from_floats(vertex->position));
        posed[i].normal = fv_normalize(fv_map_vector(&turn, fv_vec3_from_floats(vertex->normal)));
        memcpy(posed[i].uv, vertex->uv, sizeof vertex->uv);
        memcpy(posed[i].color, vertex->color, sizeof vertex->color);
    }
    return mesh.vertex_count;
}

static void read_indices(const fv_decals *decals, const fv_mark *mark, int base,
                         uint32_t *indices) {
    const fv_patch *patch = fv_patch_of(decals, mark);
    const fv_batch_mesh *mesh = &fv_decal_batch_at(decals, mark->batch)->mesh;
    const uint32_t *from = mesh->indices + patch->first_index;
    bool is_reversed = fv_patch_is_clockwise(part_under(decals, mark), mesh, patch);
    for (int i = 0; i < patch->index_count; i++) {
        int corner = i % 3;
        indices[i] = from[is_reversed ? i - corner + (2 - corner) : i] +
                     (uint32_t)(base - patch->first_vertex);
    }
}

bool fv_decal_read(const fv_world *world, fv_decal decal, fv_posed_vertex *vertices,
                   uint32_t *indices, fv_error *error) {
    const fv_decals *decals = &world->decals;
    int index = fv_find_decal(decals, decal);
    if (!index) {
        return fv_fail(error, FV_ERROR_NOT_FOUND, "no such decal");
    }
    int base = 0;
    for (const fv_mark *mark = first_mark(decals, index); mark; mark = next_mark(decals, mark)) {
        const fv_patch *patch = fv_patch_of(decals, mark);
        for (int first = 0; first < patch->vertex_count; first += VERTICES_AT_ONCE) {
            if (!pose_vertices(decals, mark, first, vertices + base + first, error)) {
                return false;
            }
        }
        read_indices(decals, mark, base, indices);
        base += patch->vertex_count;
        indices += patch->index_count;
    }
    return true;
}

void fv_world_visit_decals(const fv_world *world, fv_decal_visitor *visitor, void *user) {
    const fv_decals *decals = &world->decals;
    for (int index = decals->by_age.first; index; index = fv_decal_at(decals, index)->by_age.next) {
        visitor(user, fv_decal_id(decals, index));
    }
}

// Adding zero turns a negative zero into the positive one that it equals.
static uint64_t hash_numbers(uint64_t hash, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        hash = fv_hash_double(hash, numbers[i] + 0.0);
    }
    return hash;
}

static uint64_t hash_mark(const fv_decals *decals, const fv_mark *mark, uint64_t hash) {
    const fv_patch *patch = fv_patch_of(decals, mark);
    for (int first = 0; first < patch->vertex_count; first += VERTICES_AT_ONCE) {
        fv_posed_vertex posed[VERTICES_AT_ONCE];
        int count = pose_vertices(decals, mark, first, posed, NULL);
        for (const fv_posed_vertex *v = posed; v < posed + count; v++) {
            double numbers[] = {v->position.x, v->position.y, v->position.z, v->normal.x,
                                v->normal.y,   v->normal.z,   v->uv[0],      v->uv[1],
                                v->color[0],   v->color[1],   v->color[2],   v->color[3]};
            hash = hash_numbers(hash, numbers, FV_COUNT_OF(numbers));
        }
    }
    const uint32_t *indices =
        fv_decal_batch_at(decals, mark->batch)->mesh.indices + patch->first_index;
    for (int i = 0; i < patch->index_count; i++) {
        hash = fv_hash_double(hash, indices[i] - (uint32_t)patch->first_vertex);
    }
    return hash;
}

uint64_t fv_hash_decals(const fv_world *world, uint64_t hash) {
    const fv_decals *decals = &world->decals;
    for (int index = decals->by_age.first; index; index = fv_decal_at(decals, index)->by_age.next) {
        fv_decal_info info;
        read_look(world, fv_mark_at(decals, fv_decal_at(decals, index)->marks.first), &info);
        double look[] = {info.age,      info.color[0], info.color[1],
                         info.color[2], info.alpha,    info.emission};
        hash = hash_numbers(hash, look, FV_COUNT_OF(look));
        for (const fv_mark *mark = first_mark(decals, index); mark;
             mark = next_mark(decals, mark)) {
            hash = hash_mark(decals, mark, hash);
        }
    }
    return hash;
}

fv_bounds fv_bounds_of_decals(const fv_world *world) {
    const fv_decals *decals = &world->decals;
    fv_bounds bounds = fv_bounds_empty();
    for (int index = decals->batches_in_order.first; index;) {
        const fv_batch_record *batch = fv_decal_batch_at(decals, index);
        bounds = fv_bounds_union(bounds, fv_batch_bounds(decals, batch));
        index = batch->in_order.next;
    }
    return bounds;
}

fv_decal_stats fv_world_get_decal_stats(const fv_world *world) {
    const fv_decals *decals = &world->decals;
    return (fv_decal_stats){
        .receivers = decals->receivers.records.count,
        .batches = decals->batches.count,
        .waiting = decals->waiting,
        .decals = decals->counted.count,
        .vertices = decals->counted.vertices,
        .fading = decals->fading.count,
        .permanent = decals->permanent.count,
        .evicted = decals->evicted,
        .bytes = decals->blocks.used_bytes + decals->blocks.spare_bytes,
    };
}
