#include "decals/batch_mesh.h"

#include "base/real.h"

#include <string.h>

// Room is in proportion to what is live, so that moving things costs a constant for each decal.
#define LEAST_ROOM 1.25
#define NEW_ROOM 1.5
#define RING_ROOM 2 // For decals that do not go in the order that they came.
#define MOST_ROOM 8

enum {
    MOST_ELEMENTS = INT32_MAX / 8 // So that a capacity several times as large is still an int.
};

static size_t vertex_bytes(bool has_skins) {
    return sizeof(fv_decal_vertex) + sizeof(fv_decal_source) + sizeof(uint32_t) +
           (has_skins ? sizeof(fv_decal_skin) : 0);
}

static uint64_t bytes_for(fv_mesh_size size, bool has_skins) {
    return (uint64_t)size.vertices * vertex_bytes(has_skins) +
           (uint64_t)size.indices * sizeof(uint32_t) +
           (uint64_t)size.patches *
               (sizeof(fv_patch) + FV_LOG_ENTRIES_PER_PATCH * sizeof(fv_mesh_log_entry));
}

void fv_batch_mesh_lay_out(fv_batch_mesh *mesh, fv_buffer block, fv_mesh_size capacity) {
    mesh->block = block;
    mesh->capacity = capacity;
    mesh->vertices = block.data;
    mesh->sources = (fv_decal_source *)(mesh->vertices + capacity.vertices);
    mesh->patches = (fv_patch *)(mesh->sources + capacity.vertices);
    mesh->log = (fv_mesh_log_entry *)(mesh->patches + capacity.patches);
    mesh->indices = (uint32_t *)(mesh->log + FV_LOG_ENTRIES_PER_PATCH * (size_t)capacity.patches);
    mesh->patch_of_vertex = mesh->indices + capacity.indices;
    mesh->skins =
        mesh->has_skins ? (fv_decal_skin *)(mesh->patch_of_vertex + capacity.vertices) : NULL;
}

static fv_mesh_size with_decal(fv_mesh_size size, const fv_decal_mesh *decal) {
    return decal ? (fv_mesh_size){size.vertices + decal->vertex_count,
                                  size.indices + decal->index_count, size.patches + 1}
                 : size;
}

static fv_mesh_size scaled(fv_mesh_size size, double factor) {
    return (fv_mesh_size){(int)(size.vertices * factor), (int)(size.indices * factor),
                          (int)(size.patches * factor)};
}

static bool fits(fv_mesh_size size, fv_mesh_size room) {
    return size.vertices <= room.vertices && size.indices <= room.indices &&
           size.patches <= room.patches;
}

static const fv_patch *oldest_patch(const fv_batch_mesh *mesh) {
    return &mesh->patches[mesh->first_patch];
}

static bool do_vertices_wrap(const fv_batch_mesh *mesh) {
    return mesh->patch_span > 0 && mesh->next_vertex <= oldest_patch(mesh)->first_vertex;
}

// Where that many vertices can go, or -1.
static int place_for_vertices(const fv_batch_mesh *mesh, int count) {
    int oldest = mesh->patch_span > 0 ? oldest_patch(mesh)->first_vertex : 0;
    if (do_vertices_wrap(mesh)) {
        return mesh->next_vertex + count <= oldest ? mesh->next_vertex : -1;
    }
    if (mesh->next_vertex + count <= mesh->capacity.vertices) {
        return mesh->next_vertex;
    }
    return count <= oldest ? 0 : -1;
}

bool fv_batch_mesh_has_room(const fv_batch_mesh *mesh, const fv_decal_mesh *decal) {
    bool do_indices_fit =
        mesh->used.indices + decal->index_count <= mesh->capacity.indices ||
        (mesh->live.indices + decal->index_count) * LEAST_ROOM <= mesh->capacity.indices;
    return do_indices_fit && mesh->patch_span < mesh->capacity.patches &&
           place_for_vertices(mesh, decal->vertex_count) >= 0;
}

bool fv_batch_mesh_is_sparse(const fv_batch_mesh *mesh) {
    return bytes_for(mesh->live, mesh->has_skins) < mesh->block.size / MOST_ROOM;
}

fv_bounds fv_vertex_bounds(const fv_decal_vertex *vertices, int count) {
    // The fourth number is no use, but with it the compiler takes a vertex in one instruction.
    float low[4] = {HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF};
    float high[4] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (int i = 0; i < count; i++) {
        float numbers[4];
        memcpy(numbers, &vertices[i], sizeof numbers);
        for (int axis = 0; axis < 4; axis++) {
            low[axis] = low[axis] < numbers[axis] ? low[axis] : numbers[axis];
            high[axis] = high[axis] > numbers[axis] ? high[axis] : numbers[axis];
        }
    }
    return (fv_bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

fv_decal_mesh fv_batch_mesh_vertices(const fv_batch_mesh *mesh, int first, int count) {
    return (fv_decal_mesh){.vertices = mesh->vertices + first,
                           .sources = mesh->sources + first,
                           .skins = mesh->skins ? mesh->skins + first : NULL,
                           .vertex_count = count};
}

// The source may lie further on in the same arrays.
static void put_vertices(fv_batch_mesh *mesh, int first, const fv_decal_mesh *from) {
    size_t count = (size_t)from->vertex_count;
    memmove(mesh->vertices + first, from->vertices, count * sizeof *from->vertices);
    memmove(mesh->sources + first, from->sources, count * sizeof *from->sources);
    if (mesh->skins && from->skins) {
        memmove(mesh->skins + first, from->skins, count * sizeof *from->skins);
    }
}

// Fills in the ranges of the patch at the end of the ring. The decal's indices count its vertices
// from `base`.
static fv_patch *put_patch(fv_batch_mesh *mesh, fv_patch patch, const fv_decal_mesh *decal,
                           int base) {
    patch.first_vertex = place_for_vertices(mesh, decal->vertex_count);
    patch.vertex_count = decal->vertex_count;
    patch.first_index = mesh->used.indices;
    patch.index_count = decal->index_count;
    fv_patch *placed = fv_patch_in_order(mesh, mesh->patch_span++);
    int number = (int)(placed - mesh->patches);
    *placed = patch;

    put_vertices(mesh, patch.first_vertex, decal);
    for (int i = 0; i < patch.vertex_count; i++) {
        mesh->patch_of_vertex[patch.first_vertex + i] = (uint32_t)number;
    }
    for (int i = 0; i < patch.index_count; i++) {
        mesh->indices[patch.first_index + i] =
            decal->indices[i] + (uint32_t)(patch.first_vertex - base);
    }
    mesh->next_vertex = patch.first_vertex + patch.vertex_count;
    mesh->used = (fv_mesh_size){fv_larger(mesh->used.vertices, mesh->next_vertex),
                                patch.first_index + patch.index_count,
                                fv_larger(mesh->used.patches, number + 1)};
    mesh->live = with_decal(mesh->live, decal);
    return placed;
}

// Closes the holes among the indices alone.
static void slide_indices(fv_batch_mesh *mesh) {
    mesh->used.indices = 0;
    for (int place = 0; place < mesh->patch_span; place++) {
        fv_patch *patch = fv_patch_in_order(mesh, place);
        if (patch->mark) {
            memmove(mesh->indices + mesh->used.indices, mesh->indices + patch->first_index,
                    (size_t)patch->index_count * sizeof(uint32_t));
            patch->first_index = mesh->used.indices;
            mesh->used.indices += patch->index_count;
        }
    }
    fv_log_indices(mesh, 0, mesh->used.indices);
}

int fv_batch_mesh_append(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_bounds *bounds) {
    if (mesh->used.indices + decal->index_count > mesh->capacity.indices) {
        slide_indices(mesh);
    }
    const fv_patch *patch = put_patch(mesh, (fv_patch){0}, decal, 0);
    mesh->bounds = fv_bounds_union(mesh->bounds, *bounds);
    fv_log_decal(mesh, decal, patch);
    return (int)(patch - mesh->patches);
}

void fv_batch_mesh_erase(fv_batch_mesh *mesh, int patch) {
    fv_patch *gone = &mesh->patches[patch];
    gone->mark = 0;
    mesh->live.vertices -= gone->vertex_count;
    mesh->live.indices -= gone->index_count;
    mesh->live.patches--;

    // The oldest is only skipped when drawing, so copies have nothing to fetch.
    int erased_count = patch == mesh->first_patch ? 0 : gone->index_count;
    memset(mesh->indices + gone->first_index, 0, (size_t)erased_count * sizeof(uint32_t));
    fv_log_indices(mesh, gone->first_index, erased_count);
    for (; !oldest_patch(mesh)->mark; mesh->patch_span--) {
        mesh->first_patch = (mesh->first_patch + 1) % mesh->capacity.patches;
    }
    int drawn = mesh->used.indices - oldest_patch(mesh)->first_index;
    if (mesh->live.indices < drawn / 2) {
        slide_indices(mesh);
    }
}

// The block that it has will do only if the rings can be closed up from front to back.
static bool find_room(fv_batch_mesh *mesh, fv_blocks *blocks, fv_mesh_size need) {
    if (need.vertices > MOST_ELEMENTS || need.indices > MOST_ELEMENTS) {
        return false;
    }
    uint64_t bytes = bytes_for(need, mesh->has_skins);
    bool wraps =
        do_vertices_wrap(mesh) || mesh->first_patch + mesh->patch_span > mesh->capacity.patches;
    if (!wraps && fits(scaled(need, LEAST_ROOM), mesh->capacity) &&
        mesh->block.size / MOST_ROOM <= bytes) {
        return true;
    }
    double size = (double)bytes * (wraps ? RING_ROOM : NEW_ROOM);
    fv_buffer block =
        size < (double)(SIZE_MAX / 2) ? fv_blocks_take(blocks, (size_t)size) : (fv_buffer){0};
    if (block.data) {
        fv_batch_mesh_lay_out(mesh, block, scaled(need, (double)(block.size - 1) / (double)bytes));
    }
    return block.data != NULL;
}

static void keep_patch(fv_batch_mesh *mesh, const fv_batch_mesh *old, fv_patch patch) {
    fv_decal_mesh decal = fv_batch_mesh_vertices(old, patch.first_vertex, patch.vertex_count);
    decal.indices = old->indices + patch.first_index;
    decal.index_count = patch.index_count;
    mesh->bounds =
        fv_bounds_union(mesh->bounds, fv_vertex_bounds(decal.vertices, decal.vertex_count));
    put_patch(mesh, patch, &decal, patch.first_vertex);
}

bool fv_batch_mesh_pack(fv_batch_mesh *mesh, fv_blocks *blocks, const fv_decal_mesh *decal) {
    fv_batch_mesh old = *mesh;
    if (!find_room(mesh, blocks, with_decal(mesh->live, decal))) {
        return false;
    }
    mesh->used = mesh->live = (fv_mesh_size){0};
    mesh->first_patch = mesh->patch_span = mesh->next_vertex = 0;
    mesh->bounds = fv_bounds_empty();
    for (int place = 0; place < old.patch_span; place++) {
        if (fv_patch_in_order(&old, place)->mark) {
            keep_patch(mesh, &old, *fv_patch_in_order(&old, place));
        }
    }
    fv_log_packing(mesh);
    if (old.block.data != mesh->block.data) {
        fv_blocks_give_back(blocks, &old.block);
    }
    return true;
}

bool fv_batch_mesh_imitate(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks) {
    fv_buffer block = copy->block;
    *copy = (fv_batch_mesh){.has_skins = mesh->has_skins};
    if (!fv_blocks_refit(blocks, &block, mesh->block.size)) {
        return false;
    }
    fv_batch_mesh_lay_out(copy, block, mesh->capacity);
    return true;
}

size_t fv_batch_mesh_copy_change(fv_batch_mesh *copy, const fv_batch_mesh *mesh,
                                 fv_decal_change change) {
    fv_decal_mesh vertices = fv_batch_mesh_vertices(mesh, change.first_vertex, change.vertex_count);
    size_t index_bytes = (size_t)change.index_count * sizeof(uint32_t);
    put_vertices(copy, change.first_vertex, &vertices);
    memcpy(copy->patch_of_vertex + change.first_vertex, mesh->patch_of_vertex + change.first_vertex,
           (size_t)change.vertex_count * sizeof(uint32_t));
    memcpy(copy->indices + change.first_index, mesh->indices + change.first_index, index_bytes);
    return (size_t)change.vertex_count * vertex_bytes(mesh->has_skins) + index_bytes;
}
