// favilla_gl draws a draw list with OpenGL 3.3 or OpenGL ES 3.0. Link favilla::gl.
//
// Every call needs the context that the renderer was made in to be current, and leaves all of
// that context's state as it found it.
#ifndef FAVILLA_GL_H
#define FAVILLA_GL_H

#include <favilla/compute.h>
#include <favilla/shading.h>

FV_BEGIN_DECLS

typedef struct fv_gl_renderer fv_gl_renderer;

/// What the values that a shader reads from a texture, or writes to a framebuffer, stand for.
typedef enum fv_gl_encoding {
    FV_GL_ENCODING_AUTO,   ///< For framebuffers: sRGB if they are fixed-point, or else linear.
    FV_GL_ENCODING_LINEAR, ///< Linear light. So it is with an sRGB format, which GL converts.
    FV_GL_ENCODING_SRGB,   ///< sRGB values in a plain format such as GL_RGBA8.
} fv_gl_encoding;

/// A host's answer to a texture's name: pixels for the renderer to copy, or a texture of its own.
typedef struct fv_gl_texture {
    /// `width` by `height` RGBA pixels: sRGB bytes, not multiplied by alpha, as in a PNG.
    const uint8_t *pixels;
    int width;
    int height;

    /// If `pixels` is NULL: a GL_TEXTURE_2D, sampled with its own filters. It stays the host's.
    unsigned id;
    fv_gl_encoding encoding; ///< Of `id`. It must be given, since OpenGL ES cannot be asked.
    bool premultiplied;      ///< The colours of `id` are multiplied by their alpha.

    bool bottom_up; ///< The first row is the bottom of the picture, not the top.
} fv_gl_texture;

/// How texture files reach the renderer. Each name is asked for once for each way that it is
/// used (as colour, as premultiplied colour, or as a shader's own), until it is forgotten.
typedef struct fv_gl_texture_loader {
    /// Fills in `texture`, which starts as zeroes, or returns false with `error` filled in.
    bool (*load)(void *user, const char *name, fv_gl_texture *texture, fv_error *error);
    /// May be NULL. Follows each successful `load`: for pixels once they are copied, and for a
    /// GL texture when it is forgotten.
    void (*release)(void *user, const fv_gl_texture *texture);
    void *user;
} fv_gl_texture_loader;

/// A host's answer to a mesh's name. The renderer copies it.
typedef struct fv_gl_mesh {
    fv_particle_mesh mesh;
    const float *colors; ///< Linear RGBA for each vertex, not multiplied by alpha; or NULL.
    void *user;          ///< Yours, for `release`.
} fv_gl_mesh;

/// How mesh files reach the renderer. Each name is asked for once, until it is forgotten.
typedef struct fv_gl_mesh_loader {
    /// Fills in `mesh`, which starts as zeroes, or returns false with `error` filled in.
    bool (*load)(void *user, const char *name, fv_gl_mesh *mesh, fv_error *error);
    /// May be NULL. Follows each successful `load` at once.
    void (*release)(void *user, const fv_gl_mesh *mesh);
    void *user;
} fv_gl_mesh_loader;

/// Every field may be zero.
typedef struct fv_gl_renderer_def {
    fv_gl_texture_loader textures; ///< Without one, only the built-in textures can be drawn.
    fv_gl_mesh_loader meshes;      ///< Likewise.
    fv_file_reader shaders;        ///< Likewise. fv_disk_reader() is the usual one.
    fv_gl_encoding output;         ///< A framebuffer with an sRGB format ignores it.
    fv_allocator allocator;
} fv_gl_renderer_def;

/// `def` may be NULL. NULL on failure.
FV_API fv_gl_renderer *fv_gl_renderer_create(const fv_gl_renderer_def *def, fv_error *error);

/// NULL is ignored.
FV_API void fv_gl_renderer_destroy(fv_gl_renderer *renderer);

/// Why the latest failed call on this renderer failed.
FV_API const fv_error *fv_gl_error(const fv_gl_renderer *renderer);

// Drawing.

/// Draws a list from fv_world_draw into the bound framebuffer, within the host's viewport,
/// scissor and stencil test. Particles are tested against its depth; only opaque meshes write it.
/// Distortion and the blend modes of CSS work on what it holds, so draw your background first.
///
/// If a texture, mesh or shader cannot be had, its batches are left out, the rest are drawn, and
/// the call returns false with an error that names it.
FV_API bool fv_gl_draw(fv_gl_renderer *renderer, const fv_draw_list *list);

/// fv_world_draw and fv_gl_draw in one, with the records written straight into GL's buffer. It
/// saves a copy where one thread both steps and draws. Afterwards `list` holds no data.
FV_API bool fv_gl_draw_world(fv_gl_renderer *renderer, const fv_world *world,
                             const fv_camera *camera, fv_draw_list *list);

/// Draws a list from fv_world_draw_decals in the same way, after your opaque geometry and before
/// particles. It uploads only the geometry that has changed, and frees that of batches that are
/// gone. It keeps one world's at a time, so give each world that has decals its own renderer.
FV_API bool fv_gl_draw_decals(fv_gl_renderer *renderer, const fv_decal_list *list);

/// Frees the geometry of all decals now: when their world ends, say.
FV_API void fv_gl_forget_decals(fv_gl_renderer *renderer);

// Simulating on the GPU, with OpenGL 4.3 or OpenGL ES 3.1. A renderer holds one world's particles.

/// fv_world_use_gpu, with the context's own `max_buffer_size` in the place of that in `def`. In a
/// context that has no compute shaders it succeeds, and every emitter stays on the CPU.
FV_API bool fv_gl_use_gpu(fv_gl_renderer *renderer, fv_world *world, const fv_gpu_def *def);

/// Submits all that the world has left for the GPU. Call it in each frame, after the steps and
/// emits and before the draws. It waits for nothing.
FV_API bool fv_gl_simulate(fv_gl_renderer *renderer, fv_world *world);

/// The same for a list from fv_world_take_compute, where another thread steps the world.
FV_API bool fv_gl_submit(fv_gl_renderer *renderer, const fv_compute_list *list);

/// Emitters with `collision.depth` hit what this GL_TEXTURE_2D of depths shows, from the camera of
/// fv_world_set_depth_camera. It is read as the work is submitted, and stays the host's. 0 is none.
FV_API void fv_gl_set_collision_depth(fv_gl_renderer *renderer, unsigned id);

/// Visits the particles that fv_world_visit_particles leaves out, after fv_gl_simulate. It waits
/// for the GPU, so it is for tools and tests. `visitor` and `counts` may be NULL.
FV_API bool fv_gl_visit_particles(fv_gl_renderer *renderer, const fv_world *world,
                                  fv_particle_visitor *visitor, void *user, fv_gpu_counts *counts);

/// Runs a draw list's `compute` without drawing, likewise. If `scratch` is not NULL it waits, and
/// copies the `scratch_size` bytes that were written there.
FV_API bool fv_gl_write_streams(fv_gl_renderer *renderer, const fv_compute_list *list,
                                void *scratch);

// What the host adds to later draws.

/// The lights are copied. NULL goes back to those of fv_camera_uniforms.
FV_API void fv_gl_set_lighting(fv_gl_renderer *renderer, const fv_lighting *lighting);

/// Soft particles read this GL_TEXTURE_2D, which holds the scene's depth texel for pixel. With 0,
/// as at first, a draw that has soft particles copies the framebuffer's own depth.
FV_API void fv_gl_set_depth_texture(fv_gl_renderer *renderer, unsigned id);

/// Seconds, which shaders read as fv_time.
FV_API void fv_gl_set_time(fv_gl_renderer *renderer, double time);

/// Sets the uniform of that name in every shader, in place of its material's value. It takes up
/// to 16 numbers, as fv_shader_set_value does; 0 of them takes it back.
FV_API bool fv_gl_set_uniform(fv_gl_renderer *renderer, const char *name, const float *numbers,
                              int count);

/// Likewise for a sampler2D. The GL texture stays the host's; 0 takes it back.
FV_API bool fv_gl_set_texture(fv_gl_renderer *renderer, const char *name, unsigned id);

// Loading ahead, and again. Failures are kept too, and are not tried again until forgotten.

/// Loads and compiles all that the effect needs, for a framebuffer like the one that is bound,
/// so that its first draw does not have to. After fv_gl_use_gpu that includes the programs of the
/// emitters that would run there. It goes on past a failure.
FV_API bool fv_gl_prepare_effect(fv_gl_renderer *renderer, const fv_effect *effect);

/// Loads one texture, as a material's `texture`.
FV_API bool fv_gl_load_texture(fv_gl_renderer *renderer, const char *name);

/// Drops a texture, so that the next use asks the host again. NULL drops them all.
FV_API void fv_gl_forget_texture(fv_gl_renderer *renderer, const char *name);

/// Likewise for a mesh.
FV_API void fv_gl_forget_mesh(fv_gl_renderer *renderer, const char *name);

/// Has the next use read again each shader that is this file or includes it, or all for NULL. If
/// the new text is wrong, draws go on with the last that worked, and return false to say why.
FV_API void fv_gl_forget_shader(fv_gl_renderer *renderer, const char *name);

FV_END_DECLS

#endif
