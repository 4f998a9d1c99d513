// Making and editing effects. Every way in builds a tree, reads it and compiles the result.
#include "effect/effect.h"

#include "effect/names.h"
#include "effect/path.h"
#include "effect/read.h"
#include "effect/write.h"

#include <string.h>

static bool fill_compiled(fv_compiled *compiled, const fv_tree *tree, fv_reading reading) {
    reading.arena = &compiled->arena;
    reading.def = &compiled->def;
    if (reading.path) {
        compiled->path = fv_arena_copy_string(&compiled->arena, reading.path);
        if (!compiled->path) {
            return fv_fail_memory(reading.error);
        }
    }
    return fv_read_effect(&reading, tree) && fv_compile(compiled, reading.error);
}

// `reading` says how to read; the arena and the definition are supplied here.
static fv_compiled *compile_tree(const fv_tree *tree, fv_reading reading, fv_allocator allocator) {
    fv_arena arena = {.allocator = allocator};
    fv_compiled *compiled = fv_arena_allocate(&arena, 1, sizeof *compiled);
    if (!compiled) {
        fv_fail_memory(reading.error);
        return NULL;
    }
    atomic_init(&compiled->references, 1);
    compiled->arena = arena;
    if (!fill_compiled(compiled, tree, reading)) {
        fv_prefix_file(reading.error, reading.path);
        fv_compiled_release(compiled);
        return NULL;
    }
    return compiled;
}

static fv_reading reading_from(const fv_effect_source *source, fv_error *error) {
    return (fv_reading){.error = error, .path = source->path, .loader = source->loader};
}

static fv_compiled *compile_def(const fv_effect_def *def, const fv_effect_source *source,
                                fv_error *error) {
    fv_reading reading = reading_from(source, error);
    reading.known = def;
    fv_arena scratch = {.allocator = source->allocator};
    const fv_tree *tree = fv_write_effect(&scratch, def, error);
    fv_compiled *compiled = tree ? compile_tree(tree, reading, source->allocator) : NULL;
    fv_arena_free(scratch);
    return compiled;
}

// Takes over the reference to `compiled`, which is NULL if compiling failed.
static fv_effect *make_handle(fv_compiled *compiled, fv_allocator allocator, fv_error *error) {
    if (!compiled) {
        return NULL;
    }
    fv_effect *effect = fv_allocate(&allocator, sizeof *effect);
    if (!effect) {
        fv_compiled_release(compiled);
        fv_fail_memory(error);
        return NULL;
    }
    atomic_init(&effect->references, 1);
    effect->allocator = allocator;
    effect->compiled = compiled;
    return effect;
}

// The same, for an existing handle.
static bool swap_in(fv_effect *effect, fv_compiled *compiled) {
    if (!compiled) {
        return false;
    }
    fv_compiled_release(effect->compiled);
    effect->compiled = compiled;
    return true;
}

static const fv_effect_source no_source = {0};

fv_effect *fv_effect_create(const fv_effect_def *def, const fv_effect_source *source,
                            fv_error *error) {
    source = source ? source : &no_source;
    if (!fv_is_given(def, "definition", error)) {
        return NULL;
    }
    return make_handle(compile_def(def, source, error), source->allocator, error);
}

fv_effect *fv_effect_from_tree(const fv_tree *tree, const fv_effect_source *source,
                               fv_error *error) {
    source = source ? source : &no_source;
    fv_compiled *compiled = compile_tree(tree, reading_from(source, error), source->allocator);
    return make_handle(compiled, source->allocator, error);
}

fv_effect *fv_effect_clone(const fv_effect *effect, fv_error *error) {
    if (!fv_is_given(effect, "effect", error)) {
        return NULL;
    }
    return make_handle(fv_compiled_retain(effect->compiled), effect->allocator, error);
}

fv_effect *fv_effect_retain(fv_effect *effect) {
    if (effect) {
        fv_reference_add(&effect->references);
    }
    return effect;
}

void fv_effect_release(fv_effect *effect) {
    if (effect && fv_reference_drop(&effect->references)) {
        fv_allocator allocator = effect->allocator;
        fv_compiled_release(effect->compiled);
        fv_release(&allocator, effect, sizeof *effect);
    }
}

const fv_effect_def *fv_effect_definition(const fv_effect *effect) {
    return &effect->compiled->def;
}

const char *fv_effect_path(const fv_effect *effect) {
    return effect->compiled->path;
}

const fv_allocator *fv_effect_allocator(const fv_effect *effect) {
    return &effect->allocator;
}

const char *fv_effect_emitter_name(const fv_effect *effect, int index) {
    const fv_compiled *compiled = effect->compiled;
    return index >= 0 && index < compiled->def.emitter_count ? compiled->emitter_names[index]
                                                             : NULL;
}

int fv_effect_material_count(const fv_effect *effect) {
    return effect->compiled->def.emitter_count + effect->compiled->def.decal_count;
}

const fv_material *fv_effect_material(const fv_effect *effect, int index) {
    bool exists = index >= 0 && index < fv_effect_material_count(effect);
    return exists ? &effect->compiled->emitters[index].material : NULL;
}

const fv_tree *fv_effect_get(const fv_effect *effect, const char *path, fv_error *error) {
    if (!fv_is_given(effect, "effect", error) || !fv_is_given(path, "path", error)) {
        return NULL;
    }
    const fv_tree *tree = fv_path_find(effect->compiled->tree, path, error);
    if (!tree) {
        fv_prefix_file(error, effect->compiled->path);
    }
    return tree;
}

bool fv_effect_get_number(const fv_effect *effect, const char *path, double *number,
                          fv_error *error) {
    const fv_tree *tree = fv_effect_get(effect, path, error);
    if (!tree) {
        return false;
    }
    if (tree->type != FV_TREE_NUMBER) {
        fv_fail(error, FV_ERROR_INVALID, "%s: is %s, not a plain number", path,
                fv_tree_type_name(tree->type));
        return fv_prefix_file(error, effect->compiled->path);
    }
    *number = tree->number;
    return true;
}

bool fv_effect_set(fv_effect *effect, const char *path, const fv_tree *value,
                   const fv_tree_loader *loader, fv_error *error) {
    static const fv_tree null = {.type = FV_TREE_NULL};
    if (!fv_is_given(effect, "effect", error) || !fv_is_given(path, "path", error)) {
        return false;
    }
    const fv_compiled *old = effect->compiled;
    fv_arena scratch = {.allocator = effect->allocator};
    fv_edited_tree edited;
    fv_compiled *compiled = NULL;
    if (fv_path_replace(&scratch, old->tree, path, value ? value : &null, &edited, error)) {
        fv_reading reading = {.error = error,
                              .path = old->path,
                              .loader = loader ? *loader : no_source.loader,
                              .known = &old->def,
                              .retyped = edited.retyped};
        compiled = compile_tree(edited.root, reading, effect->allocator);
    } else {
        fv_prefix_file(error, old->path);
    }
    fv_arena_free(scratch);
    return swap_in(effect, compiled);
}

bool fv_effect_set_number(fv_effect *effect, const char *path, double number, fv_error *error) {
    fv_tree value = {.type = FV_TREE_NUMBER, .number = number};
    return fv_effect_set(effect, path, &value, NULL, error);
}

bool fv_effect_set_bool(fv_effect *effect, const char *path, bool value, fv_error *error) {
    fv_tree tree = {.type = FV_TREE_BOOL, .boolean = value};
    return fv_effect_set(effect, path, &tree, NULL, error);
}

bool fv_effect_set_string(fv_effect *effect, const char *path, const char *string,
                          fv_error *error) {
    fv_tree value = {.type = string ? FV_TREE_STRING : FV_TREE_NULL, .string = string};
    return fv_effect_set(effect, path, &value, NULL, error);
}

bool fv_effect_set_palette(fv_effect *effect, const char *slot, const fv_palette *palette,
                           fv_error *error) {
    if (!fv_is_given(effect, "effect", error) || !fv_is_given(palette, "palette", error)) {
        return false;
    }
    fv_effect_def def = effect->compiled->def;
    int index = fv_find_palette(&def, slot, error);
    if (index < 0) {
        return fv_prefix_file(error, effect->compiled->path);
    }
    fv_palette_def palettes[FV_MAX_PALETTES];
    memcpy(palettes, def.palettes, (size_t)def.palette_count * sizeof *palettes);
    palettes[index] = (fv_palette_def){.name = slot, .ramp = palette->ramp};
    def.palettes = palettes;
    return fv_redefine(effect, &def, error);
}

bool fv_redefine(fv_effect *effect, const fv_effect_def *def, fv_error *error) {
    fv_effect_source source = {.path = effect->compiled->path, .allocator = effect->allocator};
    return swap_in(effect, compile_def(def, &source, error));
}

void fv_effect_assign(fv_effect *effect, const fv_effect *source) {
    swap_in(effect, fv_compiled_retain(source->compiled));
}
