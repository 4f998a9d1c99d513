// The table's memory. table_batches.c, table_values.c and table_decals.c say what goes in it.
#include "shading/table.h"

#define MOST_TEXELS ((size_t)FV_TABLE_WIDTH * FV_MAX_TABLE_ROWS)

fv_shader_table *fv_shader_table_create(const fv_allocator *allocator) {
    fv_table_builder *builder = fv_allocate(allocator, sizeof *builder);
    if (!builder) {
        return NULL;
    }
    *builder = (fv_table_builder){.allocator = fv_allocator_or_default(allocator)};
    return &builder->table;
}

void fv_shader_table_destroy(fv_shader_table *table) {
    if (!table) {
        return;
    }
    fv_table_builder *builder = (fv_table_builder *)table;
    fv_allocator allocator = builder->allocator;
    fv_buffer_free(&builder->texels, &allocator);
    fv_index_free(&builder->splines, &allocator);
    fv_index_free(&builder->inputs, &allocator);
    fv_release(&allocator, builder, sizeof *builder);
}

void fv_shader_table_clear(fv_shader_table *table) {
    fv_table_builder *builder = (fv_table_builder *)table;
    table->texel_count = 0;
    fv_index_clear(&builder->splines);
    fv_index_clear(&builder->inputs);
}

static bool make_room(fv_table_builder *builder, size_t count) {
    size_t before = builder->texels.size;
    size_t size = fv_round_up(count, FV_TABLE_WIDTH) * sizeof(fv_texel);
    if (!fv_buffer_reserve(&builder->texels, &builder->allocator, size)) {
        return false;
    }
    // A host may upload whole rows, and the first texel is never written.
    memset((char *)builder->texels.data + before, 0, builder->texels.size - before);
    builder->table.texels = builder->texels.data;
    return true;
}

int fv_texels_grow(fv_table_builder *builder, size_t count) {
    size_t place = builder->table.texel_count > 0 ? (size_t)builder->table.texel_count : 1;
    if (builder->status != FV_OK) {
        return 0;
    }
    if (count > MOST_TEXELS - place) {
        builder->status = FV_ERROR_LIMIT;
        return 0;
    }
    if (!make_room(builder, place + count)) {
        builder->status = FV_ERROR_MEMORY;
        return 0;
    }
    builder->table.texel_count = (int)(place + count);
    return (int)place;
}

int fv_texels_put_floats(fv_table_builder *builder, const float *floats, size_t count) {
    int place = count > 0 ? fv_texels_grow(builder, (count + 3) / 4) : 0;
    if (place > 0) {
        memcpy(fv_texels_at(builder, place), floats, count * sizeof *floats);
    }
    return place;
}

int fv_texels_put(fv_table_builder *builder, const fv_texel *texels, size_t count) {
    return fv_texels_put_floats(builder, (const float *)texels, 4 * count);
}

int fv_texels_recall(const fv_index *index, uint64_t key) {
    const fv_index_entry *entry = fv_index_find(index, key, NULL);
    return entry ? entry->value : 0;
}

int fv_texels_remember(fv_table_builder *builder, fv_index *index, uint64_t key, int place) {
    if (builder->status == FV_OK && !fv_index_reserve(index, &builder->allocator)) {
        builder->status = FV_ERROR_MEMORY;
    }
    if (builder->status == FV_OK) {
        fv_index_add(index, key, place);
    }
    return place;
}

bool fv_texels_finish(fv_table_builder *builder, const fv_batch *batch, fv_error *error) {
    if (builder->status == FV_ERROR_LIMIT) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "%s: its curves and values do not fit the %zu texels that one draw can have",
                       batch->emitter ? batch->emitter : "decals", MOST_TEXELS);
    }
    return builder->status == FV_OK || fv_fail_memory(error);
}
