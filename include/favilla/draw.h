// The draw list: batches of plain records, for your renderer or ours.
//
// Drawing changes nothing in the world. A list is the caller's and stays valid through later
// steps, edits and even the end of the world, so another thread can render it.
//
// Instances are drawn by layer, then the furthest first, then in the order of playing, each with
// its emitters in the effect's order. Where it cannot change the picture, an emitter's particles
// move up that order to share a batch with another instance's.
#ifndef FAVILLA_DRAW_H
#define FAVILLA_DRAW_H

#include <favilla/camera.h>
#include <favilla/material.h>
#include <favilla/world.h>

FV_BEGIN_DECLS

/// An IEEE 754 binary16 number, which every GPU reads as a vertex attribute.
typedef uint16_t fv_half;

FV_API float fv_half_to_float(fv_half half);

/// One particle to draw: 32 bytes. The built-in material draws color * emission with `alpha`.
typedef struct fv_sprite {
    float position[3]; ///< The centre, in the root's axes, from the camera's `origin`.
    fv_half size[2];   ///< Full width and height.
    fv_half color[3];  ///< Linear, and multiplied by neither alpha nor emission.
    fv_half alpha;     ///< 0 to 1.
    fv_half emission;
    uint16_t rotation; ///< Anticlockwise on screen, in 65,536ths of a turn.
    uint16_t life;     ///< Age over lifetime, in 65,535ths.
    uint16_t span;     ///< Which of the batch's spans it is in.
} fv_sprite;

typedef struct fv_movement {
    float velocity[3]; ///< In the root's axes.
    float speed;       ///< In the effect's own units, as a curve over speed reads it.
} fv_movement;

/// Which particle it is, and how old.
typedef struct fv_identity {
    uint32_t id;     ///< Counts its emitter's births in its instance, from 0.
    uint32_t random; ///< Bits that it keeps for life. The points of a strand share them.
    float age;
    float lifetime;
} fv_identity;

/// A point of a free quad or a mesh, less the pivot, is multiplied by the sprite's width and
/// height and by `depth`, turned by `rotation`, and added to the sprite's position.
typedef struct fv_orientation {
    float rotation[4]; ///< A unit quaternion, x y z w. It includes the sprite's own `rotation`.
    float depth;
} fv_orientation;

/// Frames are counted along the rows of the flipbook, from the top left.
typedef struct fv_frame {
    uint16_t current;
    uint16_t next;
    uint16_t blend;   ///< How much of `next` to show, in 65,535ths. 0 unless frames blend.
    uint16_t mirrors; ///< Bit 0 swaps the picture's left and right, and bit 1 its top and bottom.
} fv_frame;

/// A ribbon's cross-section at one point. Each strand's points come together, from its tail to its
/// head, and every point but a head is joined to the next by a quad. Points are not particles: a
/// strand's ends and its smoothing add some. docs/ribbons.md has an example.
typedef struct fv_edges {
    float top[3]; ///< Where v is 0. Measured as the sprite's position is.
    float u;
    float bottom[3]; ///< Where v is 1.
    float along;     ///< The share of the strand's length from its head. Only a head has 0.
} fv_edges;

/// The particles of one instance in a batch, in the order that its emitter sorts them.
typedef struct fv_span {
    fv_instance instance;
    void *user_data;
    int first; ///< Counted from the start of the batch.
    int count;
    float depth; ///< How far in front of the camera the instance is.
    float scale; ///< The length of the instance's longest axis.
    /// NULL, or four floats for each channel: the instance's own value, or else FV_NO_VALUE.
    const float *data;
    /// NULL, or for <favilla/shading.h>, what the instance has in each of the palette slots.
    const struct fv_spline *const *palettes;
} fv_span;

/// One draw call: one emitter's particles, from instances of its effect.
typedef struct fv_batch {
    const char *emitter; ///< Its name.
    fv_material material;
    int layer;                       ///< The instances' sort layer plus the emitter's.
    int count;                       ///< Particles, or a ribbon's points; at least 1.
    unsigned streams;                ///< Bit n is set if it has stream n.
    size_t offsets[FV_STREAM_COUNT]; ///< Where each starts in the data; multiples of 32.
    int strides[FV_STREAM_COUNT];    ///< Bytes in an element of each.
    const fv_sprite *sprites;        ///< The first stream, if the list holds the data.

    const fv_span *spans;
    int span_count;

    /// A table that fits an RGBA float texture: for each span, a row of the instance's
    /// parameters in the effect's order, padded with zeroes to a multiple of 4.
    const float *parameters;
    int parameter_stride; ///< Floats in a row.

    /// Its streams are in the scratch buffer of the list's `compute`, and `offsets` count from the
    /// start of that. Its count and its spans' are then only the most that there can be. So draw it
    /// with the indirect command in that buffer: five words, with the count of corners first
    /// and that of particles second.
    bool is_on_gpu;
    size_t command_offset;
    /// Where that first word comes from, in the `words` that you upload. It is 4 until you change
    /// it, as you must to a mesh's count of indices.
    size_t corners_offset;
} fv_batch;

/// The start of one of the batch's streams. NULL if it lacks the stream, or its list the data.
FV_API const void *fv_batch_stream(const fv_batch *batch, fv_stream stream);

typedef struct fv_draw_list {
    /// The one field to write: bit n asks for stream n in every batch that has anything for it.
    unsigned wanted_streams;

    fv_camera camera;
    const fv_batch *batches; ///< Draw them in this order.
    int batch_count;
    int particle_count; ///< But for those on the GPU.
    const void *data;   ///< Every batch's streams; NULL if they go to a buffer of yours.
    size_t data_size;   ///< Bytes.
    /// NULL, or work to run first if some batches are on the GPU. See <favilla/compute.h>.
    const struct fv_compute_list *compute;
    fv_error error; ///< Why the latest failed call on this list failed.
} fv_draw_list;

/// `allocator` may be NULL. Returns NULL if there is no memory.
FV_API fv_draw_list *fv_draw_list_create(const fv_allocator *allocator);

/// NULL is ignored.
FV_API void fv_draw_list_destroy(fv_draw_list *list);

/// Fills the list, reusing its memory. A NULL camera is fv_default_camera. On failure the list
/// is empty.
FV_API bool fv_world_draw(const fv_world *world, const fv_camera *camera, fv_draw_list *list);

/// The first half of fv_world_draw: fills in all but the data, so that `data_size` is known.
FV_API bool fv_world_measure_draw(const fv_world *world, const fv_camera *camera,
                                  fv_draw_list *list);

/// The second half: writes the data to your buffer, which is never read and so may be mapped.
/// It must be aligned to 4 bytes. Fails if it is too small or the world has changed meanwhile.
FV_API bool fv_world_write_draw(const fv_world *world, fv_draw_list *list, void *buffer,
                                size_t capacity);

FV_END_DECLS

#endif
