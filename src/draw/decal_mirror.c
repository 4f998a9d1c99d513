#include "draw/decal_mirror.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "decals/corners.h"

#include <string.h>

static uint64_t shape_of(const fv_part *part) {
    uint64_t geometry[] = {(uintptr_t)part->geometry, fv_geometry_get_info(part->geometry).version};
    uint64_t hash = fv_hash_bytes(FV_HASH_START, geometry, sizeof geometry);
    size_t weights = part->pose.morph_weights ? (size_t)part->pose.morph_count : 0;
    return fv_hash_bytes(hash, part->pose.morph_weights, weights * sizeof(float)) | 1;
}

static bool derive_range(fv_decal_mirror *mirror, const fv_part *part, bool is_reshaped,
                         fv_decal_change change, size_t *copied, fv_error *error) {
    fv_decal_mesh cut =
        fv_batch_mesh_vertices(&mirror->mesh, change.first_vertex, change.vertex_count);
    fv_mesh_pose unskinned = part->pose;
    unskinned.bones = NULL;
    if (mirror->mesh.has_skins) {
        fv_decal_corners *corners = (fv_decal_corners *)mirror->corners.data + change.first_vertex;
        fv_find_corners(&cut, part->geometry, &unskinned, corners);
        *copied += (size_t)cut.vertex_count * sizeof *corners;
    }
    if (!is_reshaped) {
        return true;
    }
    fv_decal_vertex *moved = (fv_decal_vertex *)mirror->moved.data + change.first_vertex;
    *copied += (size_t)cut.vertex_count * sizeof *moved;
    return fv_decal_mesh_follow_pose(&cut, part->geometry, &unskinned, moved, error);
}

// The moved vertices and the corners keep up with the copy as any consumer would.
static bool derive(fv_decal_mirror *mirror, const fv_part *part, bool is_reshaped,
                   fv_blocks *blocks, size_t *copied, fv_error *error) {
    uint64_t shape = is_reshaped ? shape_of(part) : 0;
    fv_decal_version version =
        shape == mirror->version.shape ? mirror->version : (fv_decal_version){.shape = shape};
    mirror->version = (fv_decal_version){0};
    size_t capacity = (size_t)mirror->mesh.capacity.vertices;
    if ((is_reshaped &&
         !fv_blocks_refit(blocks, &mirror->moved, capacity * sizeof(fv_decal_vertex))) ||
        (mirror->mesh.has_skins &&
         !fv_blocks_refit(blocks, &mirror->corners, capacity * sizeof(fv_decal_corners)))) {
        return fv_fail_memory(error);
    }
    for (fv_decal_change change; fv_batch_mesh_next_change(&mirror->mesh, &version, &change);) {
        if (!derive_range(mirror, part, is_reshaped, change, copied, error)) {
            return false;
        }
    }
    mirror->version = version;
    return true;
}

bool fv_mirror_geometry(fv_decal_mirror *mirror, const fv_decals *decals,
                        const fv_batch_record *batch, fv_blocks *blocks, size_t *copied,
                        fv_error *error) {
    if (!fv_batch_mesh_copy(&mirror->mesh, &batch->mesh, blocks, copied)) {
        return fv_fail_memory(error);
    }
    bool is_reshaped = fv_batch_is_reshaped(decals, batch);
    if (is_reshaped || batch->mesh.has_skins) {
        const fv_part *part = fv_part_at(&decals->receivers, batch->part);
        return derive(mirror, part, is_reshaped, blocks, copied, error);
    }
    mirror->version = (fv_decal_version){0};
    return true;
}

void fv_mirror_let_go(fv_decal_mirror *mirror) {
    fv_geometry_release(mirror->geometry);
    fv_compiled_release(mirror->compiled);
    mirror->looks_key = 0;
    mirror->geometry = NULL;
    mirror->compiled = NULL;
}

void fv_mirror_free(fv_decal_mirror *mirror, fv_blocks *blocks) {
    fv_mirror_let_go(mirror);
    fv_free_material_values(mirror->values, &blocks->allocator);
    fv_blocks_give_back(blocks, &mirror->mesh.block);
    fv_blocks_give_back(blocks, &mirror->moved);
    fv_blocks_give_back(blocks, &mirror->corners);
    fv_blocks_give_back(blocks, &mirror->extras);
    *mirror = (fv_decal_mirror){0};
}

bool fv_decal_batch_next_change(const fv_decal_batch *batch, fv_decal_version *version,
                                fv_decal_change *change) {
    const fv_decal_mirror *mirror = batch->mirror;
    uint64_t shape = mirror->version.shape;
    if (fv_batch_mesh_next_change(&mirror->mesh, version, change)) {
        version->shape = change->is_whole ? shape : version->shape;
        return true;
    }
    *change = (fv_decal_change){.vertex_count = version->shape != shape ? batch->vertex_count : 0};
    version->shape = shape;
    return change->vertex_count > 0;
}

// Writes four floats for each vertex, `stride` bytes apart.
static void write_colors(const fv_decal_batch *batch, char *colors, size_t stride) {
    for (int i = 0; i < batch->vertex_count;) {
        uint32_t index = batch->look_indices[i];
        const fv_sprite *look = &batch->looks.sprites[index];
        float tint[4] = {[3] = fv_half_to_float(look->alpha)};
        for (int channel = 0; channel < 3; channel++) {
            tint[channel] =
                fv_half_to_float(look->color[channel]) * fv_half_to_float(look->emission);
        }
        for (; i < batch->vertex_count && batch->look_indices[i] == index; i++) {
            const float *own = batch->vertices[i].color;
            float color[4] = {own[0] * tint[0], own[1] * tint[1], own[2] * tint[2],
                              own[3] * tint[3]};
            memcpy(colors + (size_t)i * stride, color, sizeof color);
        }
    }
}

void fv_decal_batch_colors(const fv_decal_batch *batch, float (*colors)[4]) {
    write_colors(batch, (char *)colors, sizeof *colors);
}

bool fv_decal_batch_expand(const fv_decal_batch *batch, fv_decal_vertex *vertices,
                           fv_error *error) {
    const fv_decal_mirror *mirror = batch->mirror;
    if (mirror->geometry &&
        !fv_decal_mesh_follow_pose(&batch->cut, mirror->geometry, &mirror->pose, vertices, error)) {
        return false;
    }
    const fv_decal_vertex *posed = mirror->geometry ? vertices : batch->vertices;
    const fv_matrix *matrix = &mirror->pose.matrix;
    fv_matrix turn = fv_normal_matrix(matrix);
    float handedness = fv_determinant(matrix) < 0 ? -1 : 1;
    for (int i = 0; i < batch->vertex_count; i++) {
        fv_decal_vertex vertex = posed[i];
        fv_vec3_to_floats(fv_map_point(matrix, fv_vec3_from_floats(vertex.position)),
                          vertex.position);
        fv_vec3_to_floats(fv_normalize(fv_map_vector(&turn, fv_vec3_from_floats(vertex.normal))),
                          vertex.normal);
        fv_vec3_to_floats(fv_normalize(fv_map_vector(matrix, fv_vec3_from_floats(vertex.tangent))),
                          vertex.tangent);
        vertex.tangent[3] *= handedness;
        vertices[i] = vertex;
    }
    write_colors(batch, (char *)vertices + offsetof(fv_decal_vertex, color), sizeof *vertices);
    return true;
}
