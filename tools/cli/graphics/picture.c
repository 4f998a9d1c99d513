#include "picture.h"

#include "bloom.h"
#include "flat_mesh.h"
#include "lighting.h"
#include "model_painter.h"
#include "multisample.h"
#include "shot.h"

#include "compose.glsl.h"
#include "failure.h"
#include "gpu.h"
#include "ground.glsl.h"
#include "prime.glsl.h"

#include <favilla/gl.h>
#include <favilla/json.h>
#include <stdlib.h>

struct painter {
    const scene *stage;
    fv_gl_renderer *renderer;
    fv_draw_list *list;
    fv_decal_list *decals;
    model_painter models;
    render_target layer; ///< The scene, in linear light unless `is_encoded`.
    bool is_encoded;     ///< The layer holds sRGB in 8 bits, as a 2D engine's framebuffer does.
    bloom_chain bloom;
    multisample_target samples;
    bool extras_are_sized; ///< `bloom` and `samples`, which a raw picture never pays for.
    GLuint prime_program;
    GLuint compose_program;
    GLuint empty_vertex_array;
};

picture_style picture_style_for(const options *settings, const scene *stage) {
    picture_style style = {.background = {0, 0, 0, 1}, .raw = settings->raw};
    if (settings->has_background) {
        style.background = settings->background;
    } else if (!settings->raw) {
        fv_rgba_from_hex("#0d0f14", &style.background);
    }
    bool is_flat_view = scene_is_planar(stage) && !scene_get_camera(stage);
    style.grid = !is_flat_view && style.background.a > 0;
    return style;
}

static bool load_texture(void *user, const char *name, fv_gl_texture *texture, fv_error *error) {
    const painter *artist = user;
    image decoded = {0};
    bool is_decoded = scene_load_texture(artist->stage, name, &decoded, error);
    texture->pixels = decoded.pixels;
    texture->width = decoded.width;
    texture->height = decoded.height;
    return is_decoded;
}

static void release_texture(void *user, const fv_gl_texture *texture) {
    (void)user;
    free((void *)texture->pixels);
}

static void release_mesh(void *user, const fv_gl_mesh *mesh) {
    (void)user;
    flat_mesh_free(mesh->user);
    free(mesh->user);
}

static bool load_mesh(void *user, const char *name, fv_gl_mesh *mesh, fv_error *error) {
    const painter *artist = user;
    const model *source = scene_find_mesh(artist->stage, name, error);
    flat_mesh *flat = source ? malloc(sizeof *flat) : NULL;
    if (!flat) {
        return source && fail_memory(error);
    }
    mesh->user = flat;
    if (!model_flatten(source, flat, error)) {
        release_mesh(user, mesh);
        return false;
    }
    mesh->mesh = (fv_particle_mesh){flat->positions,    flat->normals, flat->uvs,
                                    flat->vertex_count, flat->indices, flat->index_count};
    mesh->colors = flat->colors;
    return true;
}

static bool create_parts(painter *artist, fv_error *error) {
    artist->list = fv_draw_list_create(NULL);
    artist->decals = fv_decal_list_create(NULL);
    if (!artist->list || !artist->decals) {
        return fail_memory(error);
    }
    fv_gl_renderer_def def = {.textures = {load_texture, release_texture, artist},
                              .meshes = {load_mesh, release_mesh, artist},
                              .shaders = fv_disk_reader()};
    artist->renderer = fv_gl_renderer_create(&def, error);
    if (!artist->renderer) {
        return false;
    }
    glGenVertexArrays(1, &artist->empty_vertex_array);
    artist->compose_program = screen_pass_compile(ground_glsl, compose_glsl, error);
    return artist->compose_program != 0;
}

painter *painter_create(fv_error *error) {
    painter *artist = calloc(1, sizeof *artist);
    if (!artist) {
        fail_memory(error);
    } else if (!create_parts(artist, error)) {
        painter_destroy(artist);
        return NULL;
    }
    return artist;
}

fv_gl_renderer *painter_renderer(painter *artist) {
    return artist->renderer;
}

void painter_destroy(painter *artist) {
    if (!artist) {
        return;
    }
    glDeleteProgram(artist->prime_program);
    glDeleteProgram(artist->compose_program);
    model_painter_free(&artist->models);
    glDeleteVertexArrays(1, &artist->empty_vertex_array);
    bloom_free(&artist->bloom);
    multisample_free(&artist->samples);
    target_free(&artist->layer);
    fv_gl_renderer_destroy(artist->renderer);
    fv_draw_list_destroy(artist->list);
    fv_decal_list_destroy(artist->decals);
    free(artist);
}

void painter_set_scene(painter *artist, const scene *stage) {
    artist->stage = stage;
    fv_gl_forget_texture(artist->renderer, NULL);
    fv_gl_forget_mesh(artist->renderer, NULL);
    fv_gl_forget_shader(artist->renderer, NULL);
    fv_gl_forget_decals(artist->renderer);
    model_painter_free(&artist->models);
}

static bool resize_targets(painter *artist, int width, int height, bool raw, fv_error *error) {
    // Half floats lose the faintest layers of a deep stack, but OpenGL ES may blend no other.
    GLenum format = epoxy_is_desktop_gl() ? GL_RGBA32F : GL_RGBA16F;
    bool is_encoded = !raw && scene_blends_srgb(artist->stage);
    format = is_encoded ? GL_RGBA8 : format;
    render_target *layer = &artist->layer;
    bool has_depth =
        scene_model_count(artist->stage) > 0 || scene_has_solid_particles(artist->stage);
    if (layer->width != width || layer->height != height || (layer->depth != 0) != has_depth ||
        artist->is_encoded != is_encoded) {
        artist->extras_are_sized = false;
        artist->is_encoded = is_encoded;
        if (!target_resize(layer, format, width, height, error)) {
            return false;
        }
        layer->depth = has_depth ? attach_depth(0, width, height) : 0;
    }
    if (!raw && !artist->extras_are_sized) {
        multisample_resize(&artist->samples, format, width, height, has_depth);
        artist->extras_are_sized = bloom_resize(&artist->bloom, width, height, error);
    }
    return raw || artist->extras_are_sized;
}

/// The largest of 1, 2 or 5 times a power of ten that fits eight times in `height`.
static double grid_cell(double height) {
    double largest = height / 8;
    double power = pow(10, floor(log10(largest)));
    if (5 * power <= largest) {
        return 5 * power;
    }
    return 2 * power <= largest ? 2 * power : power;
}

static void set_axes(GLuint program, const char *name, fv_vec3 x, fv_vec3 y, fv_vec3 z) {
    const GLfloat columns[] = {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z};
    glUniformMatrix3fv(glGetUniformLocation(program, name), 1, GL_FALSE, columns);
}

/// ground.glsl says what these uniforms mean.
static void set_grid(GLuint program, const scene_camera *shot, double aspect, bool is_shown) {
    double cell = grid_cell(shot_height(shot));
    double half_height = shot_height(shot) / 2 / cell;
    fv_matrix axes = shot_axes(shot);
    fv_vec3 right = fv_scale(axes.x, half_height * aspect);
    fv_vec3 up = fv_scale(axes.y, half_height);
    fv_vec3 forward = fv_scale(axes.z, -shot_distance(shot) / cell);
    fv_vec3 none = {0, 0, 0};
    bool is_parallel = shot->is_orthographic;
    set_axes(program, "start_axes", is_parallel ? right : none, is_parallel ? up : none, none);
    set_axes(program, "ray_axes", is_parallel ? none : right, is_parallel ? none : up, forward);

    fv_vec3 under_target = {shot->target.x, 0, shot->target.z};
    fv_vec3 eye = fv_scale(fv_subtract(shot->position, under_target), 1 / cell);
    glUniform3f(glGetUniformLocation(program, "eye"), eye.x, eye.y, eye.z);
    glUniform2f(glGetUniformLocation(program, "grid_offset"), fmod(under_target.x / cell, 5),
                fmod(under_target.z / cell, 5));
    glUniform1f(glGetUniformLocation(program, "grid_reach"), is_shown ? 3.5 * half_height : 0);
}

static void use_backdrop(const painter *artist, GLuint program, const scene_camera *shot,
                         const picture_style *style) {
    fv_rgba color = style->background;
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "background"), color.r, color.g, color.b, color.a);
    glUniform1i(glGetUniformLocation(program, "is_encoded"), artist->is_encoded);
    set_grid(program, shot, (double)artist->layer.width / artist->layer.height,
             style->grid && !style->raw);
}

/// Most materials give the same picture over nothing, with the backdrop laid under them later.
static bool start_layer(painter *artist, const scene_camera *shot, const picture_style *style,
                        fv_error *error) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!scene_reads_backdrop(artist->stage)) {
        return true;
    }
    if (!artist->prime_program) {
        artist->prime_program = screen_pass_compile(ground_glsl, prime_glsl, error);
    }
    if (artist->prime_program) {
        glBindVertexArray(artist->empty_vertex_array);
        use_backdrop(artist, artist->prime_program, shot, style);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return artist->prime_program != 0;
}

static bool draw_decals(painter *artist, const fv_camera *camera, fv_error *error) {
    if (!fv_world_draw_decals(scene_world(artist->stage), camera, artist->decals)) {
        *error = artist->decals->error;
        return false;
    }
    return gpu_check(artist->renderer, fv_gl_draw_decals(artist->renderer, artist->decals), error);
}

/// Goes on past a failure, so that a window shows all that it can.
static bool draw_scene(painter *artist, const scene_camera *shot, fv_error *error) {
    const scene *stage = artist->stage;
    const fv_world *world = scene_world(stage);
    fv_bounds particles = fv_world_bounds(world);
    fv_bounds solids = scene_model_bounds(stage);
    if (scene_has_solid_particles(stage)) {
        solids = fv_bounds_union(solids, particles);
    }
    fv_camera camera =
        shot_camera(shot, (double)artist->layer.width / artist->layer.height, particles, solids);
    fv_gl_set_time(artist->renderer, scene_time(stage));
    fv_lighting lighting = picture_lighting(world, &camera);
    fv_gl_set_lighting(artist->renderer, &lighting);
    bool has_models = model_painter_draw(&artist->models, stage, &camera, &lighting, error);
    bool has_decals = draw_decals(artist, &camera, error);
    bool has_particles = gpu_check(
        artist->renderer, fv_gl_draw_world(artist->renderer, world, &camera, artist->list), error);
    return has_models && has_decals && has_particles;
}

static bool draw_layer(painter *artist, const scene_camera *shot, const picture_style *style,
                       fv_error *error) {
    bool is_smoothed = !style->raw && artist->samples.framebuffer != 0;
    target_bind(&artist->layer);
    if (is_smoothed) {
        glBindFramebuffer(GL_FRAMEBUFFER, artist->samples.framebuffer);
    }
    bool drawn = start_layer(artist, shot, style, error) && draw_scene(artist, shot, error);
    if (is_smoothed) {
        multisample_resolve(&artist->samples, &artist->layer);
    }
    return drawn;
}

static void compose(const painter *artist, const scene_camera *shot, const picture_style *style,
                    const render_target *destination) {
    bool is_primed = scene_reads_backdrop(artist->stage);
    fv_rgba color = style->background;
    double share = is_primed ? color.a : 0;
    fv_rgba unlit = {color.r * share, color.g * share, color.b * share, 1};
    glBindVertexArray(artist->empty_vertex_array);
    bool is_plain = style->raw || artist->is_encoded;
    GLuint glow = is_plain ? 0 : bloom_run(&artist->bloom, &artist->layer, unlit);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, glow);

    GLuint program = artist->compose_program;
    use_backdrop(artist, program, shot, style);
    glUniform1i(glGetUniformLocation(program, "bloom"), 1);
    glUniform1i(glGetUniformLocation(program, "is_raw"), is_plain);
    glUniform1i(glGetUniformLocation(program, "is_primed"), is_primed);
    screen_pass_run(&artist->layer, destination);
}

bool painter_draw(painter *artist, const scene_camera *shot, const picture_style *style,
                  const render_target *destination, fv_error *error) {
    if (!resize_targets(artist, destination->width, destination->height, style->raw, error)) {
        return false;
    }
    bool drawn = draw_layer(artist, shot, style, error);
    compose(artist, shot, style, destination);
    return drawn;
}
