// What a renderer is told about an emitter or a kind of decal. <favilla/render.h> says what the
// settings mean. A material's pointers last as long as the draw list or the effect it came from.
#ifndef FAVILLA_MATERIAL_H
#define FAVILLA_MATERIAL_H

#include <favilla/render.h>

FV_BEGIN_DECLS

/// The arrays that a batch can have, each with one tightly packed element per particle. The
/// structs are in <favilla/draw.h>.
typedef enum fv_stream {
    FV_STREAM_SPRITE,      ///< fv_sprite. Always there.
    FV_STREAM_VELOCITY,    ///< fv_movement. For stretched particles and shaders.
    FV_STREAM_ID,          ///< fv_identity. For shaders.
    FV_STREAM_ORIENTATION, ///< fv_orientation. For free quads and meshes.
    FV_STREAM_FRAME,       ///< fv_frame. For flipbooks.
    FV_STREAM_EDGES,       ///< fv_edges. For ribbons alone.
    /// Floats that the game wrote to `per_particle` channels, or FV_NO_VALUE. For shaders.
    FV_STREAM_WRITTEN,
    FV_STREAM_DATA, ///< Floats: every channel's value. Only if the list asks for it.
    FV_STREAM_COUNT,
} fv_stream;

/// Stands where no value has been set. It is far below any value that can be.
#define FV_NO_VALUE (-1e30f)

typedef enum fv_builtin_texture {
    FV_TEXTURE_NONE, ///< A plain white square, or a file if the material names one.
    FV_TEXTURE_SOFT,
    FV_TEXTURE_SPARK,
    FV_TEXTURE_SMOKE,
    FV_TEXTURE_RING,
    FV_TEXTURE_STAR,
    FV_TEXTURE_NOISE,
    FV_TEXTURE_BEAM,
    FV_TEXTURE_FLAME,
    FV_TEXTURE_SNOWFLAKE,
    FV_TEXTURE_LEAF,
    FV_TEXTURE_SPLAT,
    FV_TEXTURE_HOLE,
    FV_TEXTURE_SCORCH,
    FV_TEXTURE_COUNT,
} fv_builtin_texture;

/// Each fills the box from -0.5 to 0.5, with any axis of its own along y.
typedef enum fv_builtin_mesh {
    FV_MESH_NONE, ///< A quad, or a file if the material names one.
    FV_MESH_CUBE,
    FV_MESH_SPHERE,
    FV_MESH_CYLINDER,
    FV_MESH_CONE,
    FV_MESH_SHARD, ///< An uneven chip, for debris.
    FV_MESH_COUNT,
} fv_builtin_mesh;

/// A channel of custom data.
typedef struct fv_channel {
    const char *name;
    int components;     ///< 1 for a number, 4 for a colour.
    int data_offset;    ///< Floats into an element of FV_STREAM_DATA.
    int written_offset; ///< Floats into an element of FV_STREAM_WRITTEN, or -1. Colours lead.
} fv_channel;

typedef struct fv_named_texture {
    const char *name;
    fv_builtin_texture builtin;
    const char *texture; ///< A file's path, or NULL.
} fv_named_texture;

typedef struct fv_material {
    fv_render_type type;
    fv_blend blend;
    unsigned streams; ///< Bit n is set if drawing it takes stream n.

    // Paths are resolved from the effect's own, and are NULL where there is no file.
    fv_builtin_texture builtin;
    const char *texture;
    fv_builtin_mesh builtin_mesh;
    const char *mesh;
    const char *shader;

    float region[4]; ///< x, y, width and height.
    int columns;     ///< Of the flipbook; 1 by 1 if there is none.
    int rows;
    bool blends_frames;
    fv_filter filter;

    /// Stretched: the quad ignores its rotation, and is size[1] + stretch * (the speed across
    /// the line of sight) long.
    float stretch;
    float pivot[3];
    bool snap;
    /// Where it is gone and where it is whole, or zeroes. Multiply them by the span's `scale`.
    float near_fade[2];
    float screen_size[2]; ///< The least and the most, each 0 for no limit.
    fv_ribbon_facing facing;
    bool repeats; ///< A ribbon's u leaves 0 to 1, and the picture starts again.
    bool lit;
    bool erodes;
    float erosion;
    float soft; ///< Multiply it by the span's `scale`.
    float distortion;
    int palette; ///< The one that colours the texture, as an index of `palette_names`; or -1.

    const fv_channel *channels;
    int channel_count;
    const fv_named_texture *textures;
    int texture_count;
    const fv_uniform_def *uniforms;
    int uniform_count;
    const char *const *palette_names; ///< All of the effect's.
    int palette_count;
    const char *const *parameter_names; ///< Likewise.
    int parameter_count;

    const struct fv_compiled_emitter *compiled; ///< Its curves, for <favilla/shading.h>.
} fv_material;

FV_END_DECLS

#endif
