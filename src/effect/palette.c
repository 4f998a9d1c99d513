#include "effect/effect.h"

#include "effect/read.h"
#include "effect/write.h"

static bool fill_palette(fv_palette *palette, const fv_tree *tree, fv_error *error) {
    fv_reading reading = {.arena = &palette->arena, .error = error};
    if (!fv_read_palette_file(&reading, tree, &palette->ramp)) {
        return false;
    }
    palette->tree = fv_write_palette_file(&palette->arena, &palette->ramp, error);
    palette->spline = fv_spline_from_gradient(&palette->arena, &palette->ramp);
    return (palette->tree && palette->spline) || fv_fail_memory(error);
}

fv_palette *fv_palette_from_tree(const fv_tree *tree, const char *path,
                                 const fv_allocator *allocator, fv_error *error) {
    fv_arena arena = {.allocator = fv_allocator_or_default(allocator)};
    fv_palette *palette = fv_arena_allocate(&arena, 1, sizeof *palette);
    if (!palette) {
        fv_fail_memory(error);
        return NULL;
    }
    atomic_init(&palette->references, 1);
    palette->arena = arena;
    if (!fill_palette(palette, tree, error)) {
        fv_prefix_file(error, path);
        fv_palette_release(palette);
        return NULL;
    }
    return palette;
}

fv_palette *fv_palette_create(const fv_gradient *ramp, const fv_allocator *allocator,
                              fv_error *error) {
    if (!fv_is_given(ramp, "ramp", error)) {
        return NULL;
    }
    fv_arena scratch = {.allocator = fv_allocator_or_default(allocator)};
    const fv_tree *tree = fv_write_palette_file(&scratch, ramp, error);
    fv_palette *palette = tree ? fv_palette_from_tree(tree, NULL, allocator, error) : NULL;
    fv_arena_free(scratch);
    return palette;
}

fv_palette *fv_palette_retain(fv_palette *palette) {
    if (palette) {
        fv_reference_add(&palette->references);
    }
    return palette;
}

void fv_palette_release(fv_palette *palette) {
    if (palette && fv_reference_drop(&palette->references)) {
        fv_arena_free(palette->arena);
    }
}

const fv_gradient *fv_palette_ramp(const fv_palette *palette) {
    return &palette->ramp;
}

const fv_tree *fv_palette_tree(const fv_palette *palette) {
    return palette->tree;
}
