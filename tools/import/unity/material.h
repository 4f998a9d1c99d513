// What a Unity material says about the look of particles. Its shader is never translated.
#ifndef FAVILLA_IMPORT_UNITY_MATERIAL_H
#define FAVILLA_IMPORT_UNITY_MATERIAL_H

#include "prefab.h"
#include "values.h"

#define UNITY_STAND_IN "builtin:soft" ///< The nearest to Unity's Default-Particle.

typedef struct unity_material {
    const unity_node *settings; ///< NULL if it is built in, or could not be read.
    const char *name;

    fv_blend blend;
    bool is_opaque;  ///< Alpha changes nothing.
    bool is_cut_out; ///< Its shader discards faint texels.
    bool is_lit;
    bool is_custom;       ///< Its shader is not one of Unity's.
    bool ignores_color;   ///< Of the particles.
    const char *tint_key; ///< The colour that multiplies the texture, or NULL.
    double tint_factor;

    fv_rgba tint;    ///< Linear, and no brighter than white. Its alpha may pass 1.
    double emission; ///< The rest of its brightness.

    const unity_node *texture; ///< A reference, or NULL.
    const char *built_in;      ///< The texture if there is no reference, or NULL for a square.
    fv_region_def region;
    double tiling; ///< Across.
    double soft;
    fv_near_fade_def near_fade;
    bool blends_frames;
} unity_material;

/// Anything that is missing gets a note and a stand-in.
unity_material unity_read_material(unity_world *world, const unity_object *renderer,
                                   const unity_node *reference);

/// A texture's entry, a number or a colour, by the name that the shader gives it.
const unity_node *unity_property(const unity_material *material, const char *name);

/// Sets what follows from the material's shader, from `blend` to `tint_factor`.
void unity_read_shader(unity_world *world, unity_material *material);

#endif
