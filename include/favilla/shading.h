// What a renderer needs to draw a material: GLSL, the layouts of its inputs, blend factors and the
// built-in textures. Nothing here calls a graphics API. docs/drawing.md shows how the parts fit.
#ifndef FAVILLA_SHADING_H
#define FAVILLA_SHADING_H

#include <favilla/decal_list.h>
#include <favilla/mesh.h>
#include <favilla/shader.h>

FV_BEGIN_DECLS

// Pipelines.

/// Conversions to compile into a shader. The built-in textures need none, and nor does a float
/// or sRGB framebuffer.
typedef enum fv_shader_flag {
    FV_SHADER_ENCODE_OUTPUT = 1 << 0,     ///< The framebuffer holds sRGB in a plain format.
    FV_SHADER_DECODE_TEXTURE = 1 << 1,    ///< The texture holds sRGB in a plain format.
    FV_SHADER_STRAIGHT_TEXTURE = 1 << 2,  ///< Its colour is not multiplied by its alpha.
    FV_SHADER_BOTTOM_UP_TEXTURE = 1 << 3, ///< Its first row is the bottom of the picture.
    FV_SHADER_SKINNED = 1 << 4,           ///< For a decal batch that has `corners`.
    FV_SHADER_OPAQUE_PART = 1 << 5,       ///< Discards all that is not opaque.
    FV_SHADER_ALL_FLAGS = (1 << 6) - 1,
} fv_shader_flag;

/// All that a pair of shaders is made from.
typedef struct fv_pipeline {
    const fv_material *material;
    const fv_shader *shader; ///< Loaded from the material's `shader`; NULL for the built-in one.
    unsigned flags;
} fv_pipeline;

/// Pipelines with one key have the same GLSL. It is the same in every run and on every platform,
/// and does not depend on paths, or on any channel's mode, values or place.
FV_API uint64_t fv_pipeline_program_key(const fv_pipeline *pipeline);

/// The same, and they also have the same attributes and blend factors.
FV_API uint64_t fv_pipeline_key(const fv_pipeline *pipeline);

typedef enum fv_need {
    FV_NEEDS_TABLE = 1 << 0,    ///< The texture of an fv_shader_table.
    FV_NEEDS_DEPTH = 1 << 1,    ///< The scene's depth, texel for pixel.
    FV_NEEDS_BACKDROP = 1 << 2, ///< A copy of the framebuffer, texel for pixel.
    FV_NEEDS_LIGHTS = 1 << 3,
} fv_need;

/// The fv_need bits of what its shaders read.
FV_API unsigned fv_pipeline_needs(const fv_pipeline *pipeline);

// GLSL.

typedef enum fv_glsl_dialect {
    FV_GLSL_330,        ///< OpenGL 3.3 and later.
    FV_GLSL_300_ES,     ///< OpenGL ES 3.0 and later, and WebGL 2.
    FV_GLSL_450_VULKAN, ///< With explicit sets, bindings and locations.
} fv_glsl_dialect;

typedef enum fv_shader_stage {
    FV_STAGE_VERTEX,
    FV_STAGE_FRAGMENT,
} fv_shader_stage;

/// Writes one stage. Draw a quad as a triangle strip of 4 vertices and a mesh as its triangles,
/// with one instance for each particle. A ribbon is quads, with one instance fewer than it has
/// points. Draw a decal batch as its triangles, once.
///
/// As snprintf does, it returns the length of the whole text and writes at most `capacity`
/// bytes, the last of them zero. It returns 0 for an unknown dialect or stage, and for a type
/// that is not drawn.
FV_API size_t fv_shader_source(const fv_pipeline *pipeline, fv_glsl_dialect dialect,
                               fv_shader_stage stage, char *text, size_t capacity);

/// Fills in `error` from a compiler's log for that text: its first error, at the user's own file
/// and line. It reads the formats of Mesa, NVIDIA, ANGLE and glslang. Returns false.
FV_API bool fv_shader_explain(const fv_pipeline *pipeline, fv_glsl_dialect dialect,
                              fv_shader_stage stage, const char *log, fv_error *error);

/// Where the shaders look for things. In Vulkan, those before FV_BINDING_BATCH are in set 0 and
/// the rest in set 1, with these as their bindings. In OpenGL they go by the names given here.
typedef enum fv_binding {
    FV_BINDING_VIEW,     ///< The block `fv_view_block`: an fv_view_uniforms.
    FV_BINDING_TABLE,    ///< `fv_table`
    FV_BINDING_DEPTH,    ///< `fv_depth`
    FV_BINDING_BACKDROP, ///< `fv_backdrop`
    /// The block `fv_batch_block`: an fv_batch_uniforms, and then the rows of fv_shader_values.
    FV_BINDING_BATCH,
    FV_BINDING_TEXTURE,       ///< `fv_texture`
    FV_BINDING_USER_TEXTURES, ///< Add the slot of one of the shader's own textures.
} fv_binding;

// Vertex inputs.

typedef enum fv_component_type {
    FV_COMPONENT_FLOAT,
    FV_COMPONENT_HALF,
    FV_COMPONENT_UINT16, ///< Reaches the shader as an integer.
    FV_COMPONENT_UINT32, ///< Likewise.
} fv_component_type;

/// The arrays of an fv_decal_batch.
typedef enum fv_decal_array {
    FV_DECAL_VERTICES,
    FV_DECAL_LOOK_INDICES,
    FV_DECAL_CORNERS,
    FV_DECAL_ARRAY_COUNT,
} fv_decal_array;

/// One input of the vertex shader. For particles it advances once for each instance, and for
/// decals once for each vertex.
typedef struct fv_attribute {
    int location;
    int source; ///< One of the material's fv_streams, or for decals an fv_decal_array.
    fv_component_type type;
    int components;
    int offset; ///< Bytes into an element. A ribbon's also reach into the next.
    int stride; ///< Bytes from one element to the next.
} fv_attribute;

/// A mesh particle also has these, which are floats and advance once for each vertex.
enum {
    FV_LOCATION_MESH_POSITION = 12, ///< 3 of them.
    FV_LOCATION_MESH_NORMAL,        ///< 3. With zeroes, each triangle is lit as flat.
    FV_LOCATION_MESH_UV,            ///< 2.
    FV_LOCATION_MESH_COLOR,         ///< 4: linear, and not multiplied by alpha.
};

/// Whether it is a mesh that can hide what is behind it. Draw such a batch twice: with
/// FV_SHADER_OPAQUE_PART and depth writes, and then as usual, with a test that equal depths pass.
FV_API bool fv_material_writes_depth(const fv_material *material);

#define FV_MAX_ATTRIBUTES 15

/// Fills in the pipeline's attributes, and returns how many there are.
FV_API int fv_pipeline_attributes(const fv_pipeline *pipeline,
                                  fv_attribute attributes[FV_MAX_ATTRIBUTES]);

// The view's uniforms.

#define FV_MAX_LIGHTS 8

typedef enum fv_light_type {
    FV_LIGHT_DIRECTIONAL,
    FV_LIGHT_POINT,
} fv_light_type;

typedef struct fv_light {
    fv_light_type type;
    fv_vec3 direction; ///< Directional: the way that its light travels.
    fv_vec3 position;  ///< Point: in the root's frame.
    double range;      ///< Point: it falls off as (1 - (distance / range)^2)^2.
    double color[3];   ///< What a white surface that faces it shows.
} fv_light;

/// What shines on `lit` materials.
typedef struct fv_lighting {
    double ambient[3];
    fv_light lights[FV_MAX_LIGHTS];
    int light_count;
} fv_lighting;

/// A std140 block. Vectors are in the root's axes, from the camera's `origin`.
typedef struct fv_view_uniforms {
    float view_projection[16]; ///< Column-major.
    float right[3];            ///< A unit vector that points right on screen.
    float time;                ///< Yours to set: shaders read it as fv_time.
    float up[3];               ///< A unit vector that points up on screen.
    float y_sign;              ///< -1 if the camera is `y_down`, or else 1.
    /// The eye's position and 1; or, if the camera is orthographic, the direction to it and 0.
    float eye[4];
    float viewport[4];       ///< Yours to set: x, y, width and height in pixels.
    float distance_terms[4]; ///< A projected depth z is (a z + b) / (c z + d) units away.
    /// z is a stored depth times the first plus the second. It follows the camera's `depth_range`.
    float depth_to_projected[2];
    int32_t has_depth; ///< 1. Set it to 0 if there is no depth to read: nothing then fades.
    int32_t light_count;
    float ambient[3];
    float handedness; ///< -1 if cross(right, up) points into the screen, or else 1.
    /// The view's height at a position is its dot product with the first three, plus the fourth.
    float height_terms[4];
    /// The direction to a light and 0, or its position and 1; its colour and 1 / range^2.
    float lights[FV_MAX_LIGHTS][8];
} fv_view_uniforms;

/// Its lighting is a soft ambient and one light from above and behind the camera.
FV_API fv_view_uniforms fv_camera_uniforms(const fv_camera *camera);

/// Replaces the lighting. Lights past FV_MAX_LIGHTS, or with no direction or range, are left out.
FV_API void fv_view_set_lighting(fv_view_uniforms *view, const fv_camera *camera,
                                 const fv_lighting *lighting);

/// Whether nearer things get greater depths.
FV_API bool fv_camera_has_reversed_depth(const fv_camera *camera);

/// Whether the outside of a mesh winds clockwise once projected, with y up.
FV_API bool fv_camera_is_mirrored(const fv_camera *camera);

// A batch's uniforms, and the table.

/// A std140 block.
typedef struct fv_batch_uniforms {
    float matrix[16]; ///< A decal batch's.
    float region[4];
    float pivot[3];
    float stretch;
    float columns;
    float rows;
    float erosion;
    float soft;
    float distortion;
    int32_t blend;
    int32_t palette;
    // Texels of the table, which fv_shader_table_add sets.
    int32_t inputs_at;
    int32_t spans_at;
    int32_t looks_at;
    int32_t look_texels;
    int32_t bones_at;

    float near_fade[2];
    float screen_size[2];
} fv_batch_uniforms;

FV_API fv_batch_uniforms fv_material_uniforms(const fv_material *material);

#define FV_TABLE_WIDTH 2048    ///< Texels in a row.
#define FV_MAX_TABLE_ROWS 2048 ///< Past this, adding fails with FV_ERROR_LIMIT.

/// What shaders need to evaluate channels and palettes: curves, and the values of each instance.
/// Fill one for each draw list and upload it as an RGBA32F texture, which is never filtered.
typedef struct fv_shader_table {
    const float *texels; ///< Four floats each. Whole rows can be read.
    int texel_count;
} fv_shader_table;

/// `allocator` may be NULL. Returns NULL if there is no memory.
FV_API fv_shader_table *fv_shader_table_create(const fv_allocator *allocator);

/// NULL is ignored.
FV_API void fv_shader_table_destroy(fv_shader_table *table);

/// Empties it and keeps its memory. Do so before any batch or shader that is in it goes away.
FV_API void fv_shader_table_clear(fv_shader_table *table);

/// Adds what the batch needs, if anything, and notes in `uniforms` where it is. Batches share
/// what they have in common. `shader` is as in fv_pipeline.
FV_API bool fv_shader_table_add(fv_shader_table *table, const fv_batch *batch,
                                const fv_shader *shader, fv_batch_uniforms *uniforms,
                                fv_error *error);

/// The same for decals, with their looks and bones. It also sets the uniforms' `matrix`.
FV_API bool fv_shader_table_add_decals(fv_shader_table *table, const fv_decal_batch *batch,
                                       const fv_shader *shader, fv_batch_uniforms *uniforms,
                                       fv_error *error);

// Blending.

typedef enum fv_blend_factor {
    FV_FACTOR_ZERO,
    FV_FACTOR_ONE,
    FV_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    FV_FACTOR_ONE_MINUS_SOURCE_COLOR,
    FV_FACTOR_DESTINATION_COLOR,
    FV_FACTOR_ONE_MINUS_DESTINATION_COLOR,
} fv_blend_factor;

typedef enum fv_blend_equation {
    FV_EQUATION_ADD,
    FV_EQUATION_REVERSE_SUBTRACT, ///< The destination's term less the source's.
} fv_blend_equation;

/// The result is source * its factor + destination * its factor. The shaders write colour that
/// is already multiplied by alpha, and these factors keep the destination in the same form.
typedef struct fv_blend_factors {
    fv_blend_factor source_color;
    fv_blend_factor destination_color;
    fv_blend_factor source_alpha;
    fv_blend_factor destination_alpha;
    fv_blend_equation color_equation; ///< Alpha's terms are always added.
} fv_blend_factors;

FV_API fv_blend_factors fv_material_blend_factors(const fv_material *material);

// Textures.

/// The width and height of every built-in texture.
#define FV_BUILTIN_TEXTURE_SIZE 256

/// Draws a built-in texture into FV_BUILTIN_TEXTURE_SIZE squared RGBA pixels: linear, multiplied
/// by alpha, top row first, and the same bits on every platform. FV_TEXTURE_NONE is opaque white,
/// noise tiles, the beam runs from side to side, and the rest are clear at the border. False for
/// an unknown texture.
///
/// Upload them as half floats: 8 bits of alpha leave visible bands in a bright glow.
FV_API bool fv_builtin_texture_pixels(fv_builtin_texture texture, float *pixels);

/// The same as a PNG would hold it, for 2D renderers: sRGB bytes, not multiplied by alpha.
FV_API bool fv_builtin_texture_bytes(fv_builtin_texture texture, uint8_t *pixels);

/// Turns `count` sRGB RGBA pixels, as in a PNG, into the form of the built-in textures: four
/// floats each, linear and multiplied by alpha. That form filters and shrinks with no fringe.
///
/// Upload them as half floats: 8 bits lose the colour of dark, faint pixels.
FV_API void fv_premultiply_srgb(const uint8_t *source, float *destination, size_t count);

/// The same with no multiplying, for the texture of an FV_BLEND_PREMULTIPLIED material.
FV_API void fv_decode_srgb(const uint8_t *source, float *destination, size_t count);

FV_END_DECLS

#endif
