// Plain vertices and indices, for renderers with no instancing or shaders. docs/vertices.md has
// examples, and says which parts of a material such a renderer cannot show.
#ifndef FAVILLA_EXPAND_H
#define FAVILLA_EXPAND_H

#include <favilla/draw.h>
#include <favilla/mesh.h>

FV_BEGIN_DECLS

/// Red, green, blue and alpha, in that order. The colour is the sprite's times its emission.
typedef enum fv_color_format {
    FV_COLOR_LINEAR_FLOATS,
    FV_COLOR_SRGB_FLOATS, ///< As the linear floats do, they may pass 1.
    FV_COLOR_LINEAR_BYTES,
    FV_COLOR_SRGB_BYTES,
} fv_color_format;

typedef enum fv_index_format {
    FV_INDEX_32_BITS,
    FV_INDEX_16_BITS,
    FV_INDEX_NONE, ///< Every three vertices are a triangle.
} fv_index_format;

/// The form that your renderer takes. All zeroes is a good one for a 3D renderer.
typedef struct fv_expander_def {
    /// Projects through the list's camera to the target's viewport; z is the projection's depth.
    /// Leaves out particles that reach behind the near plane, and the backs of closed meshes.
    /// Otherwise positions are in the root's axes, from the camera's `origin`.
    bool pixels;
    /// Pixels count down from the top. Without `pixels`, y is negated.
    bool y_down;
    bool snap; ///< With `pixels`: treats every material as if it had `snap`.
    bool flat; ///< Positions are x and y alone.
    fv_color_format colors;
    /// Multiplies colours by alpha, after any encoding. FV_BLEND_PREMULTIPLIED always does.
    bool premultiplied;
    fv_index_format indices;
    /// Where a flipbook blends its frames, a particle is drawn twice, once with each. This draws
    /// only the current frame.
    bool single_frames;
    fv_simd simd;
    fv_allocator allocator;
} fv_expander_def;

/// It never changes, so any number of threads can use one at once.
typedef struct fv_expander fv_expander;

/// `def` may be NULL. Returns NULL on failure.
FV_API fv_expander *fv_expander_create(const fv_expander_def *def, fv_error *error);

/// NULL is ignored.
FV_API void fv_expander_destroy(fv_expander *expander);

/// One member of your vertices. It needs no alignment.
typedef struct fv_vertex_array {
    void *first; ///< The first vertex's. NULL leaves the member out.
    int stride;  ///< Bytes from one vertex's to the next.
} fv_vertex_array;

typedef struct fv_viewport {
    float x, y, width, height;
} fv_viewport;

/// Your memory. Other members of your vertices are left as they are.
typedef struct fv_expand_target {
    fv_vertex_array positions; ///< Two or three floats. Required.
    fv_vertex_array uvs;       ///< Two floats, from the texture's top left.
    fv_vertex_array colors;    ///< Four floats or four bytes.
    fv_vertex_array normals;   ///< Three floats, in the root's axes.
    int vertex_capacity;
    void *indices; ///< uint32_t or uint16_t. Triangles are anticlockwise from the front.
    int index_capacity;
    uint32_t base_vertex; ///< Added to every index.
    fv_viewport viewport; ///< For `pixels`.
} fv_expand_target;

/// Particles of one batch.
typedef struct fv_expand_source {
    const fv_draw_list *list; ///< It must hold its data.
    const fv_batch *batch;
    int first;
    int count; ///< Any that are past the end of the batch are ignored.
    /// Needed if the material names a mesh file. It also replaces a built-in mesh.
    const fv_particle_mesh *mesh;
    bool mesh_is_closed; ///< What fv_particle_mesh_is_closed says of `mesh`.
} fv_expand_source;

typedef struct fv_expand_counts {
    int particles;
    size_t vertices;
    size_t indices;
} fv_expand_counts;

/// The room that the source takes: the same for each particle, and known before any is placed.
/// With `pixels` less may be used, and so it is for a ribbon, whose heads have no quad. All zeroes
/// for a source that fv_expand would refuse.
FV_API fv_expand_counts fv_expand_measure(const fv_expander *expander,
                                          const fv_expand_source *source);

/// Expands as many whole particles as the target and the index format have room for, in order, and
/// says in `done` how many it took and what it wrote. Fails if there is no room for even one.
/// It allocates nothing, and gives the same bits with every instruction set.
FV_API bool fv_expand(const fv_expander *expander, const fv_expand_source *source,
                      const fv_expand_target *target, fv_expand_counts *done, fv_error *error);

FV_END_DECLS

#endif
