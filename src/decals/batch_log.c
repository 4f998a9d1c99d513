// The log of a batch's changes, and catching up by it.
#include "base/hash.h"
#include "decals/batch_mesh.h"

#include <string.h>

// Four chains of multiplications run side by side, since this is on the path of every launch.
static uint64_t mix_bytes(uint64_t hash, const void *data, size_t size) {
    const char *bytes = data;
    uint64_t chains[4] = {hash, hash + 1, hash + 2, hash + 3};
    for (; size >= sizeof chains; size -= sizeof chains, bytes += sizeof chains) {
        for (int i = 0; i < 4; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            chains[i] = fv_mix_word(chains[i], word);
        }
    }
    return fv_hash_bytes(
        fv_mix_word(fv_mix_word(fv_mix_word(chains[0], chains[1]), chains[2]), chains[3]), bytes,
        size);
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

static int log_capacity(const fv_batch_mesh *mesh) {
    return FV_LOG_ENTRIES_PER_PATCH * mesh->capacity.patches;
}

static fv_mesh_log_entry *entry_at(const fv_batch_mesh *mesh, int64_t number) {
    return &mesh->log[number % log_capacity(mesh)];
}

static int64_t oldest_entry(const fv_batch_mesh *mesh) {
    return mesh->log_count > log_capacity(mesh) ? mesh->log_count - log_capacity(mesh) : 0;
}

static void add_entry(fv_batch_mesh *mesh, uint64_t history, fv_decal_change change) {
    *entry_at(mesh, mesh->log_count++) = (fv_mesh_log_entry){history, change};
    mesh->history = history;
}

void fv_log_packing(fv_batch_mesh *mesh) {
    mesh->log_count = 0;
    uint64_t history = mix_bytes(fv_mix_word(mesh->history, mesh->has_skins), &mesh->capacity,
                                 sizeof mesh->capacity);
    add_entry(mesh, history, (fv_decal_change){0});
}

void fv_log_decal(fv_batch_mesh *mesh, const fv_decal_mesh *decal, const fv_patch *patch) {
    add_entry(mesh, mix_decal(mesh->history, decal),
              (fv_decal_change){false, patch->first_vertex, patch->vertex_count, patch->first_index,
                                patch->index_count});
}

void fv_log_indices(fv_batch_mesh *mesh, int first, int count) {
    add_entry(mesh, fv_mix_word(fv_mix_word(mesh->history, (uint64_t)first), (uint64_t)count + 1),
              (fv_decal_change){.first_index = first, .index_count = count});
}

// Extends a range by another, if that is empty or comes right after it.
static bool join(int *first, int *count, int next_first, int next_count) {
    *first = *count == 0 ? next_first : *first;
    *count += next_count;
    return next_count == 0 || *first + *count == next_first + next_count;
}

static bool join_changes(fv_decal_change *change, fv_decal_change next) {
    fv_decal_change both = *change;
    bool is_joined =
        join(&both.first_vertex, &both.vertex_count, next.first_vertex, next.vertex_count) &&
        join(&both.first_index, &both.index_count, next.first_index, next.index_count);
    *change = is_joined ? both : *change;
    return is_joined;
}

// Indices may have slid back since the entry was made.
static fv_decal_change still_there(const fv_batch_mesh *mesh, fv_decal_change change) {
    int room = mesh->used.indices - change.first_index;
    if (change.index_count > room) {
        change.index_count = room > 0 ? room : 0;
        change.first_index = room > 0 ? change.first_index : 0;
    }
    return change;
}

bool fv_batch_mesh_next_change(const fv_batch_mesh *mesh, fv_decal_version *version,
                               fv_decal_change *change) {
    *change = (fv_decal_change){0};
    if (version->changes <= oldest_entry(mesh) || version->changes > mesh->log_count ||
        entry_at(mesh, version->changes - 1)->history != version->history) {
        *change = (fv_decal_change){true, 0, mesh->used.vertices, 0, mesh->used.indices};
        version->changes = mesh->log_count;
    }
    while (version->changes < mesh->log_count &&
           join_changes(change, still_there(mesh, entry_at(mesh, version->changes)->change))) {
        version->changes++;
    }
    version->history = entry_at(mesh, version->changes - 1)->history;
    return change->vertex_count > 0 || change->index_count > 0;
}

bool fv_batch_mesh_copy(fv_batch_mesh *copy, const fv_batch_mesh *mesh, fv_blocks *blocks,
                        size_t *copied) {
    if (copy->log_count == mesh->log_count && copy->history == mesh->history) {
        return true;
    }
    fv_decal_version version = {.history = copy->history, .changes = copy->log_count};
    for (fv_decal_change change; fv_batch_mesh_next_change(mesh, &version, &change);) {
        if (change.is_whole && !fv_batch_mesh_imitate(copy, mesh, blocks)) {
            return false;
        }
        *copied += fv_batch_mesh_copy_change(copy, mesh, change);
    }
    copy->log_count = copy->log_count > oldest_entry(mesh) ? copy->log_count : oldest_entry(mesh);
    while (copy->log_count < mesh->log_count) {
        const fv_mesh_log_entry *entry = entry_at(mesh, copy->log_count);
        add_entry(copy, entry->history, entry->change);
    }
    copy->used = mesh->used;
    return true;
}
