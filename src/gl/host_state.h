// Borrowing the host's GL context. Each borrow notes the state that the work changes, and sets
// whatever could spoil the work to a known value. Each give_back undoes that.
#ifndef FAVILLA_GL_HOST_STATE_H
#define FAVILLA_GL_HOST_STATE_H

#include <epoxy/gl.h>
#include <favilla/compute.h>

/// What the context has beyond OpenGL ES 3.0.
typedef struct fv_gl_features {
    bool is_desktop;
    bool has_masks_per_buffer; ///< Each draw buffer has its own colour mask and blend switch.
    bool has_blend_per_buffer; ///< Each has its own blend factors and equation too.
    bool has_srgb_switch;      ///< GL_FRAMEBUFFER_SRGB; without it, sRGB formats always encode.
    bool has_clip_distances;
    bool has_clip_control;
    bool has_offset_clamp;
    bool has_compute;
    GLint max_texture_size;
    GLint block_alignment; ///< Of a uniform block in its buffer, in bytes.
} fv_gl_features;

fv_gl_features fv_gl_query_features(void);

GLint fv_gl_integer(GLenum name);

/// One texture unit's bindings.
typedef struct fv_gl_unit_state {
    GLint texture;
    GLint sampler;
} fv_gl_unit_state;

/// Puts back a program that was current, unless it has gone meanwhile.
void fv_gl_give_back_program(GLint program);

typedef struct fv_gl_vertex_state {
    GLint vertex_array;
    GLint array_buffer;
} fv_gl_vertex_state;

fv_gl_vertex_state fv_gl_borrow_for_vertices(void);
void fv_gl_give_back_vertices(const fv_gl_vertex_state *state);

#define FV_GL_UNPACK_SETTINGS 5

typedef struct fv_gl_upload_state {
    GLint active_texture;
    fv_gl_unit_state unit;
    GLint unpack_buffer;
    GLint settings[FV_GL_UNPACK_SETTINGS];
} fv_gl_upload_state;

/// Afterwards, glTexImage2D reads tightly packed pixels from memory into unit 0's texture.
fv_gl_upload_state fv_gl_borrow_for_upload(const fv_gl_features *features);
void fv_gl_give_back_upload(const fv_gl_features *features, const fv_gl_upload_state *state);

/// Colour factors and then alpha factors, each for the source and then the destination.
typedef struct fv_gl_blend {
    GLint factors[4];
    GLint equations[2];
} fv_gl_blend;

/// Sets the first draw buffer's blending, leaving the others' where the context can.
void fv_gl_set_blend(const fv_gl_features *features, const fv_gl_blend *blend);

typedef struct fv_gl_block_state {
    GLint buffer;
    GLint64 start;
    GLint64 size; ///< 0 for the whole buffer.
} fv_gl_block_state;

/// Each fv_binding is its own texture unit or uniform buffer binding.
#define FV_GL_UNITS (FV_BINDING_USER_TEXTURES + FV_MAX_TEXTURES)

typedef struct fv_gl_draw_state {
    GLint active_texture;
    uint32_t borrowed_units;
    fv_gl_unit_state units[FV_GL_UNITS];
    fv_gl_unit_state bound[FV_GL_UNITS]; ///< What we have put in the borrowed ones.
    GLint uniform_buffer;
    fv_gl_block_state view_block;
    fv_gl_block_state batch_block;
    GLint program;
    fv_gl_vertex_state vertices;
    uint32_t switches; ///< A bit for each capability that drawing turns on or off.
    bool blending;
    fv_gl_blend blend;
    GLboolean color_mask[4];
    GLboolean depth_mask;
    GLint depth_function;
    GLint polygon_mode[2];
    GLint cull_mode;
    GLint front_face;
    GLfloat polygon_offset[3]; ///< The factor, the units and the clamp.
} fv_gl_draw_state;

/// Afterwards, filled triangles of either winding are blended and depth-tested, with no depth
/// writes, and an sRGB format encodes what is written to it if `srgb_format` is set.
fv_gl_draw_state fv_gl_borrow_for_draw(const fv_gl_features *features, bool srgb_format);
void fv_gl_give_back_draw(const fv_gl_features *features, const fv_gl_draw_state *state);

/// Binds to a unit, borrowing it first if need be.
void fv_gl_bind_texture(fv_gl_draw_state *state, int unit, GLuint texture, GLuint sampler);

typedef struct fv_gl_dispatch_state {
    GLint program;
    GLint storage_buffer;
    fv_gl_block_state blocks[FV_COMPUTE_DEPTH];
    GLint active_texture;
    fv_gl_unit_state depth;
} fv_gl_dispatch_state;

/// For the bindings of fv_compute_binding. Afterwards the depth texture's unit is active.
fv_gl_dispatch_state fv_gl_borrow_for_dispatch(void);
void fv_gl_give_back_dispatch(const fv_gl_dispatch_state *state);

#endif
