// How an emitter's particles, or a kind of decal, are drawn: the `render` part of a definition.
// A renderer gets the same facts, resolved, as an fv_material.
#ifndef FAVILLA_RENDER_H
#define FAVILLA_RENDER_H

#include <favilla/math.h>
#include <favilla/value.h>

FV_BEGIN_DECLS

typedef enum fv_render_type {
    FV_RENDER_BILLBOARD,  ///< Faces the camera.
    FV_RENDER_STRETCHED,  ///< Faces the camera, with the texture's up along the velocity.
    FV_RENDER_HORIZONTAL, ///< Lies in the root's xz plane, with the texture's up along -z.
    FV_RENDER_VERTICAL,   ///< Stands along the root's y, and turns about it to face the camera.
    FV_RENDER_FREE,       ///< A quad in the instance's xy plane, turned about all three axes.
    FV_RENDER_MESH,       ///< A mesh, turned in the same way.
    FV_RENDER_RIBBON,     ///< A strip through the particles, in the order of their births.
    FV_RENDER_NONE,       ///< Simulated, and left out of draw lists.
    FV_RENDER_DECAL,      ///< The type of a decal's material. No emitter can have it.
} fv_render_type;

/// All but the first four are the blend modes of CSS.
typedef enum fv_blend {
    FV_BLEND_NORMAL,
    FV_BLEND_ADDITIVE,
    FV_BLEND_SUBTRACT,
    /// As normal, for a texture whose colour is already multiplied by its alpha. Where that
    /// alpha is 0, its colour adds light.
    FV_BLEND_PREMULTIPLIED,
    FV_BLEND_MULTIPLY,
    FV_BLEND_SCREEN,
    FV_BLEND_EXCLUSION,
    FV_BLEND_DARKEN, ///< This and all after it read a copy of what is behind.
    FV_BLEND_LIGHTEN,
    FV_BLEND_OVERLAY,
    FV_BLEND_HARD_LIGHT,
    FV_BLEND_SOFT_LIGHT,
    FV_BLEND_COLOR_DODGE,
    FV_BLEND_COLOR_BURN,
    FV_BLEND_DIFFERENCE,
    FV_BLEND_COUNT,
} fv_blend;

/// The order in which one instance's particles are drawn. Those that tie go oldest first.
typedef enum fv_sort {
    FV_SORT_OLDEST_FIRST, ///< The newest is on top.
    FV_SORT_NEWEST_FIRST,
    FV_SORT_DEPTH, ///< The furthest first.
} fv_sort;

/// Which of its three angles turns a free quad or a mesh first, second and last.
typedef enum fv_rotation_order {
    FV_ROTATE_XYZ,
    FV_ROTATE_ZXY, ///< As in Unity and Godot: a quad spins in its own plane, however it leans.
} fv_rotation_order;

typedef enum fv_filter {
    FV_FILTER_LINEAR,
    FV_FILTER_NEAREST,
} fv_filter;

/// A part of a texture, in shares of its size from its top left corner.
typedef struct fv_region_def {
    double x, y, width, height;
} fv_region_def;

/// Frames in a grid, counted along the rows from the top left. A particle shows frame
/// `start` + `progress` * `cycles` * the number of frames, or with `fps`, `start` + age * `fps`.
typedef struct fv_flipbook_def {
    int columns;
    int rows;
    bool has_frames;
    int frames; ///< How many are played, if not all.
    bool has_row;
    fv_number row; ///< Plays this row alone, rounded down.
    bool has_progress;
    fv_number progress; ///< 0 to 1. The life fraction, if not given.
    fv_number start;    ///< In frames.
    bool has_cycles;
    double cycles; ///< After this many, the last frame holds. 1, or with `fps` no end.
    bool has_fps;
    double fps;
    bool blend; ///< Fades each frame into the next.
} fv_flipbook_def;

typedef enum fv_ribbon_facing {
    FV_FACING_CAMERA,
    FV_FACING_FLAT,  ///< It faces along its axis, as a tyre mark does.
    FV_FACING_BLADE, ///< Its width lies along its axis.
} fv_ribbon_facing;

/// What a ribbon's u counts, before it is multiplied by `repeat`. It rises toward the tail.
typedef enum fv_ribbon_uv {
    FV_UV_STRETCH,  ///< The share of the strand's length, from the head.
    FV_UV_LIFE,     ///< The life fraction.
    FV_UV_DISTANCE, ///< Units from the head.
    FV_UV_PATH,     ///< Units along the way that the head has come, so the picture stays put.
} fv_ribbon_uv;

/// Factors whose curves run from a strand's head to its tail. A range is drawn for each strand.
typedef struct fv_along_def {
    fv_number size;
    fv_color color;
    fv_number alpha;
} fv_along_def;

/// Distances from the eye, multiplied by the instance's scale. Orthographic views have no fade.
typedef struct fv_near_fade_def {
    double min; ///< Nearer than this it is gone.
    double max; ///< Further than this it is whole.
} fv_near_fade_def;

/// Limits on a particle's largest size, or a ribbon's width, in shares of the view's height.
typedef struct fv_screen_size_def {
    double min;
    bool has_max;
    double max;
} fv_screen_size_def;

/// A further texture for a shader.
typedef struct fv_texture_def {
    const char *name;
    const char *texture; ///< As in fv_render_def.
} fv_texture_def;

/// A value for one of a shader's own uniforms. A colour is four numbers, linear.
typedef struct fv_uniform_def {
    const char *name;
    int count; ///< 1 to 4.
    double values[4];
} fv_uniform_def;

/// Fields that the type does not use are not kept.
typedef struct fv_render_def {
    fv_render_type type;
    fv_blend blend;
    const char *texture; ///< "builtin:soft" and the like, a path, or NULL for a plain square.
    fv_region_def region;
    fv_flipbook_def flipbook; ///< Within the region.
    fv_filter filter;
    const char *mesh; ///< "builtin:cube" and the like, or a path. NULL is the cube.
    double stretch;   ///< Stretched: length is size + speed * stretch. Seconds.
    fv_vec3 pivot;    ///< The point that sits on the particle: in sizes from the middle, y up.
    bool align;       ///< Turns its +y along its velocity, and keeps that heading at rest.
    double mirror_x;  ///< The chance that a particle shows its picture with left and right swapped.
    double mirror_y;  ///< Likewise, top and bottom.
    bool snap;        ///< Moves each quad so that its first corner is on a pixel's corner.

    // Free quads and meshes.
    fv_rotation_order rotation_order;
    fv_vec3 tilt; ///< Turns each particle after its own rotation. Degrees, Rz * Ry * Rx.

    // Ribbons.
    fv_along_def along;
    fv_ribbon_facing facing;
    bool has_axis;
    fv_vec3 axis; ///< In the instance's axes at each birth. +y if not given.
    fv_ribbon_uv uv;
    double repeat;
    double scroll; ///< Pictures a second, toward the tail.
    int smooth;    ///< Points to add on a curve between each two.
    bool has_attach;
    bool attach; ///< The head reaches the parent or the instance. See docs/ribbons.md.

    fv_sort sort;
    int layer;     ///< Lower layers are drawn first, whatever their depth.
    double offset; ///< Draws particles this much nearer the camera, no larger on screen.
    fv_near_fade_def near_fade;
    fv_screen_size_def screen_size;

    double soft; ///< Fades particles that are within this distance of the scene behind them.
    bool lit;
    bool has_erosion;
    double erosion;      ///< Falling alpha eats the texture away, with an edge this soft.
    double distortion;   ///< Shows what is behind, displaced by up to this share of the size.
    const char *palette; ///< Colours the texture: its fullest texels at 0, its faintest at 1.

    const char *shader; ///< A GLSL file's path, or NULL.
    const fv_texture_def *textures;
    int texture_count;
    const fv_uniform_def *uniforms;
    int uniform_count;
    /// How much further than its size a shader or a mesh file can make a particle reach.
    /// Without it, an emitter with either is never culled.
    bool has_margin;
    double margin;
} fv_render_def;

FV_END_DECLS

#endif
