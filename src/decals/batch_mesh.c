#include "decals/batch_mesh.h"

#include "base/text.h"

#include <string.h>

enum {
    MOST_ELEMENTS = INT32_MAX / 8 // So that a capacity several times as large is still an int.
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// Four chains of multiplications run side by side, since this is on the path of every launch.
static uint64_t mix_bytes(uint64_t hash, const void *data, size_t size) {
    const char *bytes = data;
    uint64_t chains[4] = {hash, hash + 1, hash + 2, hash + 3};
    for (; size >= sizeof chains; size -= sizeof chains, bytes += sizeof chains) {
        for (int i = 0; i < 4; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            chains[i] = mix(chains[i], word);
        }
    }
    return fv_hash_bytes(mix(mix(mix(chains[0], chains[1]), chains[2]), chains[3]), bytes, size);
}

static uint64_t mix_decal(uint64_t hash, const fv_decal_mesh *decal) {
    size_t count = (size_t)decal->vertex_count;
    hash = mix_bytes(hash, decal->vertices, count * sizeof *decal->vertices);
    hash = mix_bytes(hash, decal->indices, (size_t)decal->index_count * sizeof *decal->indices);
    // Where the vertices agree, the rest of their sources follows from which corners they name.
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = decal->sources[i].corners;
        hash = hash * 31 + ((uint64_t)corners[0] << 32 | corners[1]) + corners[2];
    }
    return decal->skins ? mix_bytes(hash, decal->skins, count * sizeof *decal->skins) : hash;
}

static void add_to_log(fv_batch_mesh *mesh, uint64_t history, int first_erased, int erased_count) {
    mesh->log[mesh->log_count++] = (fv_mesh_log_entry){history, first_erased, erased_count};
}

static size_t vertex_bytes(bool has_skins) {
    return sizeof(fv_decal_vertex) + sizeof(fv_decal_source) + sizeof(uint32_t) +
           (has_skins ? sizeof(fv_decal_skin) : 0);
}

// A patch is logged when it comes and when it goes. The packing's own entry has room because the
// last patch is never erased.
static uint64_t bytes_for(fv_mesh_size size, bool has_skins) {
    return (uint64_t)size.vertices * vertex_bytes(has_skins) +
           (uint64_t)size.indices * sizeof(uint32_t) +
           (uint64_t)size.patches * (sizeof(fv_patch) + 2 * sizeof(fv_mesh_log_entry));
}

static void lay_out(fv_batch_mesh *mesh, fv_buffer block, fv_mesh_size capacity) {
    mesh->block = block;
    mesh->capacity = capacity;
    mesh->vertices = block.data;
    mesh->sources = (fv_decal_source *)(mesh->vertices + capacity.vertices);
    mesh->patches = (fv_patch *)(mesh->sources + capacity.vertices);
    mesh->log = (fv_mesh_log_entry *)(mesh->patches + capacity.patches);
    mesh->indices = (uint32_t *)(mesh->log + 2 * (size_t)capacity.patches);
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

bool fv_batch_mesh_has_room(const fv_batch_mesh *mesh, const fv_decal_mesh *decal) {
    return fits(with_decal(mesh->used, decal), mesh->capacity);
}

bool fv_batch_mesh_is_sparse(const fv_batch_mesh *mesh) {
    return mesh->live.indices < mesh->used.indices / 4 ||
           mesh->live.patches < mesh->used.patches / 4;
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
    if (mesh->skins) {
        memmove(mesh->skins + first, from->skins, count * sizeof *from->skins);
    }
}

// The decal's indices count its vertices from `base`.
static fv_patch put_patch(fv_batch_mesh *mesh, const fv_decal_mesh *decal, int base) {
    fv_mesh_size at = mesh->used;
    put_vertices(mesh, at.vertices, decal);
    uint32_t *owners = mesh->patch_of_vertex + at.vertices;
    for (int i = 0, count = decal->vertex_count; i < count; i++) {
        owners[i] = (uint32_t)at.patches;
    }
    uint32_t *indices = mesh->indices + at.indices;
    uint32_t shift = (uint32_t)(at.vertices - base);
    for (int i = 0, count = decal->index_count; i < count; i++) {
        indices[i] = decal->indices[i] + shift;
    }
    mesh->used = with_decal(mesh->used, decal);
    mesh->live = with_decal(mesh->live, decal);
    return (fv_patch){.first_vertex = at.vertices,
                      .vertex_count = decal->vertex_count,
                      .first_index = at.indices,
                      .index_count = decal->index_count};
}

int fv_batch_mesh_append(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_bounds *bounds) {
    int patch = mesh->used.patches;
    mesh->patches[patch] = put_patch(mesh, decal, 0);
    mesh->bounds = fv_bounds_union(mesh->bounds, *bounds);
    add_to_log(mesh, mix_decal(fv_batch_mesh_history(mesh), decal), 0, 0);
    return patch;
}

// Leaves room to spare in proportion to the need, so that packings cost a constant for each decal.
static bool find_room(fv_batch_mesh *mesh, fv_blocks *blocks, fv_mesh_size need) {
    if (need.vertices > MOST_ELEMENTS || need.indices > MOST_ELEMENTS) {
        return false;
    }
    uint64_t bytes = bytes_for(need, mesh->has_skins);
    if (fits(scaled(need, 1.25), mesh->capacity) && mesh->block.size / 4 <= bytes) {
        return true;
    }
    fv_buffer block =
        bytes < SIZE_MAX / 2 ? fv_blocks_take(blocks, (size_t)(bytes + bytes / 2)) : (fv_buffer){0};
    if (block.data) {
        lay_out(mesh, block, scaled(need, (double)(block.size - 1) / (double)bytes));
    }
    return block.data != NULL;
}

static void keep_patch(fv_batch_mesh *mesh, const fv_batch_mesh *old, fv_patch patch) {
    fv_decal_mesh decal = fv_batch_mesh_vertices(old, patch.first_vertex, patch.vertex_count);
    decal.indices = old->indices + patch.first_index;
    decal.index_count = patch.index_count;
    mesh->bounds =
        fv_bounds_union(mesh->bounds, fv_vertex_bounds(decal.vertices, decal.vertex_count));
    fv_patch placed = put_patch(mesh, &decal, patch.first_vertex);
    patch.first_vertex = placed.first_vertex;
    patch.first_index = placed.first_index;
    mesh->patches[mesh->used.patches - 1] = patch;
}

bool fv_batch_mesh_pack(fv_batch_mesh *mesh, fv_blocks *blocks, const fv_decal_mesh *decal) {
    fv_batch_mesh old = *mesh;
    uint64_t history = fv_batch_mesh_history(mesh);
    if (!find_room(mesh, blocks, with_decal(mesh->live, decal))) {
        return false;
    }
    mesh->used = mesh->live = (fv_mesh_size){0};
    mesh->first_patch = mesh->log_count = 0;
    mesh->bounds = fv_bounds_empty();
    for (int i = old.first_patch; i < old.used.patches; i++) {
        if (old.patches[i].mark) {
            keep_patch(mesh, &old, old.patches[i]);
        }
    }
    history = mix_bytes(mix(history, mesh->has_skins), &mesh->capacity, sizeof mesh->capacity);
    add_to_log(mesh, history, 0, 0);
    if (old.block.data != mesh->block.data) {
        fv_blocks_give_back(blocks, &old.block);
    }
    return true;
}

void fv_batch_mesh_erase(fv_batch_mesh *mesh, int patch) {
    fv_patch *gone = &mesh->patches[patch];
    gone->mark = 0;
    mesh->live.vertices -= gone->vertex_count;
    mesh->live.indices -= gone->index_count;
    mesh->live.patches--;

    // The oldest is only skipped when drawing, so copies have nothing to fetch.
    int erased_count = patch == mesh->first_patch ? 0 : gone->index_count;
    for (int i = 0; i < erased_count; i++) {
        mesh->indices[gone->first_index + i] = (uint32_t)gone->first_vertex;
    }
    add_to_log(mesh, mix(fv_batch_mesh_history(mesh), (uint64_t)patch + 1), gone->first_index,
               erased_count);
    while (!mesh->patches[mesh->first_patch].mark) {
        mesh->first_patch++;
    }
}

static fv_decal_version version_of(const fv_batch_mesh *mesh) {
    return (fv_decal_version){.history = fv_batch_mesh_history(mesh),
                              .changes = mesh->log_count,
                              .vertex_count = mesh->used.vertices,
                              .index_count = mesh->used.indices};
}

// Holes in what the consumer has come first, and then all that has been added, in one piece.
bool fv_batch_mesh_next_change(const fv_batch_mesh *mesh, fv_decal_version *version,
                               fv_decal_change *change) {
    bool is_whole = version->changes < 1 || version->changes > mesh->log_count ||
                    mesh->log[version->changes - 1].history != version->history;
    while (!is_whole && version->changes < mesh->log_count) {
        const fv_mesh_log_entry *entry = &mesh->log[version->changes++];
        version->history = entry->history;
        if (entry->erased_count > 0 && entry->first_erased < version->index_count) {
            *change = (fv_decal_change){.first_index = entry->first_erased,
                                        .index_count = entry->erased_count};
            return true;
        }
    }
    int vertices = is_whole ? 0 : version->vertex_count;
    int indices = is_whole ? 0 : version->index_count;
    *change = (fv_decal_change){is_whole, vertices, mesh->used.vertices - vertices, indices,
                                mesh->used.indices - indices};
    *version = version_of(mesh);
    return change->vertex_count > 0;
}

// Forgets the contents, and takes the mesh's capacity.
static bool start_copy(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks) {
    fv_buffer block = copy->block;
    *copy = (fv_batch_mesh){.has_skins = mesh->has_skins};
    if (!fv_blocks_refit(blocks, &block, mesh->block.size)) {
        return false;
    }
    lay_out(copy, block, mesh->capacity);
    return true;
}

static size_t copy_change(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_decal_change change) {
    fv_decal_mesh vertices = fv_batch_mesh_vertices(mesh, change.first_vertex, change.vertex_count);
    size_t index_bytes = (size_t)change.index_count * sizeof(uint32_t);
    put_vertices(copy, change.first_vertex, &vertices);
    memcpy(copy->patch_of_vertex + change.first_vertex, mesh->patch_of_vertex + change.first_vertex,
           (size_t)change.vertex_count * sizeof(uint32_t));
    memcpy(copy->indices + change.first_index, mesh->indices + change.first_index, index_bytes);
    return (size_t)change.vertex_count * vertex_bytes(mesh->has_skins) + index_bytes;
}

bool fv_batch_mesh_copy(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks,
                        size_t *copied, int *kept) {
    fv_decal_version version = version_of(copy);
    fv_decal_change change;
    while (fv_batch_mesh_next_change(mesh, &version, &change)) {
        if (change.is_whole && !start_copy(copy, mesh, blocks)) {
            return false;
        }
        *copied += copy_change(copy, mesh, change);
    }
    *kept = copy->used.vertices;
    memcpy(copy->log + copy->log_count, mesh->log + copy->log_count,
           (size_t)(mesh->log_count - copy->log_count) * sizeof *mesh->log);
    copy->log_count = mesh->log_count;
    copy->used = mesh->used;
    return true;
}
