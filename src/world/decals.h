// How the world ties decals to its nodes, its step and the particles' looks.
#ifndef FV_WORLD_DECALS_H
#define FV_WORLD_DECALS_H

#include "world/looks.h"
#include "world/world.h"

// receiver.c

/// A world that has never had a receiver does not pay for it.
void fv_let_receivers_follow_nodes(fv_world *world);

/// The receiver's index, or for a stale id 0 with the world's error set. So are the next two.
int fv_require_receiver(fv_world *world, fv_receiver id);

// decal_material.c

/// Makes the plain material when it is first asked for.
int fv_require_material(fv_world *world, fv_decal_material id);

void fv_free_material(fv_world *world, int material);

/// Bring one material, or every one, up to date with its effect.
void fv_take_up_material_edit(fv_world *world, int material);
void fv_take_up_material_edits(fv_world *world);

static inline const double *fv_material_parameters(const fv_material_record *material) {
    return material->values ? material->values->parameters : material->compiled->parameters;
}

static inline const fv_spline *const *fv_material_ramps(const fv_material_record *material) {
    return material->values ? material->values->ramps : material->compiled->palettes;
}

/// The material must have a kind.
static inline fv_looks fv_looks_of(const fv_world *world, int material) {
    const fv_material_record *record = fv_material_at(&world->decals, material);
    return (fv_looks){world->store.kernels,
                      record->compiled,
                      record->kind,
                      fv_material_parameters(record),
                      fv_material_ramps(record),
                      record->salt,
                      world->clock.now};
}

static inline fv_life fv_life_of(const fv_patch *patch, fv_ticks now) {
    float alpha = patch->mark ? fv_fade_at(patch->fade, now) : 0;
    return (fv_life){patch->id, patch->lifetime, patch->birth, {1, 1, 1, alpha}};
}

// decal_values.c

/// Keeps, by name, those that the edited effect still has.
void fv_carry_material_values(fv_material_values *values, const fv_compiled *from,
                              const fv_compiled *to);

/// NULL is ignored.
void fv_free_material_values(fv_material_values *values, const fv_allocator *allocator);

/// Whether its decals look as that kind does with the instance's parameters and palettes.
bool fv_material_suits(const fv_material_record *material, const fv_parts *parts, int kind);

/// Makes a new material of the instance's effect do so. False if there is no memory.
bool fv_copy_instance_values(fv_world *world, fv_material_record *material, const fv_parts *parts);

// decal.c

int fv_require_decal(fv_world *world, fv_decal id);

// decal_step.c: what the world calls. Failures become the world's error.

void fv_start_decals(fv_world *world, const fv_world_def *def);

/// Cancels what is waiting, calls the callbacks, and frees everything.
void fv_end_decals(fv_world *world);

/// Before the clock advances, so that a decal from the queue is as old as an immediate one.
bool fv_begin_decal_step(fv_world *world);

/// Last of all: it adds events, and then calls the callbacks.
bool fv_end_decal_step(fv_world *world);

// decal_inspect.c

uint64_t fv_hash_decals(const fv_world *world, uint64_t hash);

fv_bounds fv_bounds_of_decals(const fv_world *world);

/// The matrix that maps normals, to a length that has to be put right.
fv_matrix fv_normal_matrix(const fv_matrix *matrix);

/// Whether the fronts of the patch's triangles are clockwise in the root's frame.
bool fv_patch_is_clockwise(const fv_part *part, const fv_batch_mesh *mesh, const fv_patch *patch);

#endif
