#include "decals/decals.h"

#include "base/hash.h"
#include "base/matrix.h"

#define BATCH_LINKS(decals, member) FV_LINKS(&(decals)->batches, fv_batch_record, member)
#define OF_DECAL(decals) FV_LINKS(&(decals)->marks, fv_mark, of_decal)

// The lift is longer than asked for where faces meet at an angle, and grows with a bone's scale.
#define LIFT_ALLOWANCE 4

// A batch that grows is copied whole, so this bounds the time that one frame can spend on it.
#define FULL_VERTICES 16384

static uint64_t key_of(int part, int material, int group) {
    int numbers[] = {part, material, group};
    return fv_hash_bytes(FV_HASH_START, numbers, sizeof numbers);
}

static fv_index_entry *find_entry(const fv_decals *decals, int part, int material, int group) {
    uint64_t key = key_of(part, material, group);
    fv_index_entry *entry = NULL;
    while ((entry = fv_index_find(&decals->batch_of_key, key, entry))) {
        const fv_batch_record *batch = fv_decal_batch_at(decals, entry->value);
        if (batch->part == part && batch->material == material && batch->group == group) {
            break;
        }
    }
    return entry;
}

static int add_batch(fv_decals *decals, int part, int material, int group) {
    if (!fv_table_reserve(&decals->batches, &decals->allocator, 1) ||
        !fv_index_reserve(&decals->batch_of_key, &decals->allocator) ||
        !fv_index_reserve(&decals->batches_in_group, &decals->allocator)) {
        return 0;
    }
    fv_part *surface = fv_part_at(&decals->receivers, part);
    int index = fv_table_add(&decals->batches);
    fv_batch_record *batch = fv_decal_batch_at(decals, index);
    batch->id = batch->family = ++decals->last_batch_id;
    batch->part = part;
    batch->material = material;
    batch->group = group;
    batch->oldest_cut = UINT64_MAX;
    batch->mesh.has_skins = surface->pose.bone_count > 0;
    fv_index_add(&decals->batch_of_key, key_of(part, material, group), index);
    fv_list_append(&decals->batches_in_order, BATCH_LINKS(decals, in_order), index);
    fv_list_append(&surface->batches, BATCH_LINKS(decals, on_part), index);
    fv_list_append(&fv_material_at(decals, material)->batches, BATCH_LINKS(decals, of_material),
                   index);
    fv_keyed_add(&decals->batches_in_group, (uint64_t)group, BATCH_LINKS(decals, in_group), index);
    return index;
}

static void close_batch(fv_decals *decals, fv_batch_record *batch) {
    if (!batch->is_full) {
        batch->is_full = true;
        fv_index_remove(&decals->batch_of_key,
                        find_entry(decals, batch->part, batch->material, batch->group));
    }
}

static void free_batch(fv_decals *decals, int index) {
    fv_batch_record *batch = fv_decal_batch_at(decals, index);
    close_batch(decals, batch);
    fv_list_remove(&decals->batches_in_order, BATCH_LINKS(decals, in_order), index);
    fv_list_remove(&fv_part_at(&decals->receivers, batch->part)->batches,
                   BATCH_LINKS(decals, on_part), index);
    fv_list_remove(&fv_material_at(decals, batch->material)->batches,
                   BATCH_LINKS(decals, of_material), index);
    fv_keyed_remove(&decals->batches_in_group, (uint64_t)batch->group,
                    BATCH_LINKS(decals, in_group), index);
    fv_blocks_give_back(&decals->blocks, &batch->mesh.block);
    fv_table_remove(&decals->batches, index);
}

static bool pack(fv_decals *decals, fv_batch_mesh *mesh, const fv_decal_mesh *room_for) {
    if (!fv_batch_mesh_pack(mesh, &decals->blocks, room_for)) {
        return false;
    }
    for (int patch = 0; patch < mesh->used.patches; patch++) {
        fv_mark_at(decals, mesh->patches[patch].mark)->patch = patch;
    }
    return true;
}

bool fv_reserve_mark(fv_decals *decals, int part, int material, int group,
                     const fv_decal_mesh *mesh) {
    const fv_index_entry *entry = find_entry(decals, part, material, group);
    int index = entry ? entry->value : 0;
    fv_batch_record *batch = index ? fv_decal_batch_at(decals, index) : NULL;
    if (batch && fv_batch_mesh_has_room(&batch->mesh, mesh)) {
        return true;
    }
    if (batch && batch->mesh.live.vertices < FULL_VERTICES) {
        return pack(decals, &batch->mesh, mesh);
    }
    uint64_t family = batch ? batch->family : 0;
    if (batch) {
        close_batch(decals, batch);
    }
    index = add_batch(decals, part, material, group);
    if (!index) {
        return false;
    }
    batch = fv_decal_batch_at(decals, index);
    batch->family = family ? family : batch->family;
    return pack(decals, &batch->mesh, mesh);
}

void fv_drop_empty_batch(fv_decals *decals, int part, int material, int group) {
    const fv_index_entry *entry = find_entry(decals, part, material, group);
    if (entry && fv_decal_batch_at(decals, entry->value)->mesh.live.patches == 0) {
        free_batch(decals, entry->value);
    }
}

fv_batch_record *fv_add_mark(fv_decals *decals, int decal, int part, int material,
                             const fv_decal_mesh *mesh, const fv_bounds *bounds) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    int index = fv_table_add(&decals->marks);
    fv_mark *mark = fv_mark_at(decals, index);
    mark->decal = decal;
    mark->batch = find_entry(decals, part, material, record->group)->value;
    fv_batch_record *batch = fv_decal_batch_at(decals, mark->batch);
    mark->patch = fv_batch_mesh_append(&batch->mesh, mesh, bounds);

    fv_patch *patch = fv_patch_of(decals, mark);
    patch->mark = index;
    patch->id = record->id;
    patch->lifetime = record->lifetime;
    patch->birth = record->birth;
    patch->fade = record->fade;
    uint32_t dice[] = {record->id, fv_material_at(decals, material)->salt};
    batch->looks_hash = fv_hash_bytes(batch->looks_hash, dice, sizeof dice);
    if (!isinf(record->lifetime)) {
        fv_ticks death = record->birth + fv_ticks_from_seconds(record->lifetime);
        batch->ages_until = fv_later(batch->ages_until, death + 1);
    }
    fv_list_append(&record->marks, OF_DECAL(decals), index);
    record->vertex_count += mesh->vertex_count;
    return batch;
}

// Takes the mark from its decal, and leaves the mesh to the caller.
static void free_mark(fv_decals *decals, int index) {
    const fv_mark *mark = fv_mark_at(decals, index);
    int decal = mark->decal;
    fv_decal_record *record = fv_decal_at(decals, decal);
    int vertex_count = fv_patch_of(decals, mark)->vertex_count;
    record->vertex_count -= vertex_count;
    fv_line_of(decals, record)->vertices -= vertex_count;
    fv_list_remove(&record->marks, OF_DECAL(decals), index);
    fv_table_remove(&decals->marks, index);
    if (!record->marks.first) {
        fv_dismiss(decals, decal);
        if (!record->is_kept) {
            fv_table_remove(&decals->records, decal);
        }
    }
}

static void remove_mark(fv_decals *decals, int index) {
    fv_mark mark = *fv_mark_at(decals, index);
    fv_batch_mesh *mesh = &fv_decal_batch_at(decals, mark.batch)->mesh;
    free_mark(decals, index);
    if (mesh->live.patches == 1) {
        free_batch(decals, mark.batch);
        return;
    }
    fv_batch_mesh_erase(mesh, mark.patch);
    if (fv_batch_mesh_is_sparse(mesh)) {
        pack(decals, mesh, NULL); // With no memory for that, the holes stay.
    }
}

void fv_remove_marks(fv_decals *decals, int decal) {
    for (int mark = fv_decal_at(decals, decal)->marks.first; mark;) {
        int next = fv_mark_at(decals, mark)->of_decal.next;
        remove_mark(decals, mark);
        mark = next;
    }
}

void fv_remove_batch(fv_decals *decals, int batch) {
    const fv_batch_mesh *mesh = &fv_decal_batch_at(decals, batch)->mesh;
    for (int patch = 0; patch < mesh->used.patches; patch++) {
        if (mesh->patches[patch].mark) {
            free_mark(decals, mesh->patches[patch].mark);
        }
    }
    free_batch(decals, batch);
}

void fv_remove_part(fv_decals *decals, int part) {
    const fv_list *batches = &fv_part_at(&decals->receivers, part)->batches;
    bool had_batches = batches->first != 0;
    while (batches->first) {
        fv_remove_batch(decals, batches->first);
    }
    if (had_batches) {
        fv_blocks_free_spare(&decals->blocks);
    }
    fv_receivers_remove_part(&decals->receivers, part);
}

void fv_remove_receiver(fv_decals *decals, int receiver) {
    const fv_receiver_record *record = fv_receiver_at(&decals->receivers, receiver);
    for (int number = 0; number < record->part_count; number++) {
        if (record->parts[number]) {
            fv_remove_part(decals, record->parts[number]);
        }
    }
    fv_receivers_remove(&decals->receivers, receiver);
}

bool fv_batch_is_reshaped(const fv_decals *decals, const fv_batch_record *batch) {
    const fv_part *part = fv_part_at(&decals->receivers, batch->part);
    return part->pose.morph_weights ||
           fv_geometry_get_info(part->geometry).version != batch->oldest_cut;
}

fv_bounds fv_batch_bounds(const fv_decals *decals, const fv_batch_record *batch) {
    const fv_part *part = fv_part_at(&decals->receivers, batch->part);
    if (!part->pose.bones && !fv_batch_is_reshaped(decals, batch)) {
        return fv_map_bounds(&part->pose.matrix, batch->mesh.bounds);
    }
    double lift = LIFT_ALLOWANCE * batch->highest_lift;
    return fv_grow_bounds(fv_part_bounds(&decals->receivers, part), lift);
}
