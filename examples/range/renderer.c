#include "renderer.h"

#include "assets.h"

#define SHADOW_SIDE 2048
#define SHADOW_WIDTH 30.0 // Metres.
#define MAX_LAMPS 3       // As in shaders/surface.frag.

static const float to_sun[3] = {0.8F, 0.28F, 0.531F};
static const float sun_color[3] = {1.55F, 0.85F, 0.42F};
static const float ambient[3] = {0.11F, 0.14F, 0.24F};

static void resize(renderer *self, int width, int height) {
    smooth_target_destroy(&self->samples);
    texture_target_destroy(&self->picture);
    self->samples = smooth_target_create(width, height);
    self->picture = color_target_create(width, height);
    self->width = width;
    self->height = height;
}

// shaders/daylight.glsl is part of the game's shader and of the decals', so both need its values.
static void share_vector(const renderer *self, const char *name, const float vector[3]) {
    glUniform3fv(glGetUniformLocation(self->surface_program, name), 1, vector);
    fv_gl_set_uniform(self->favilla, name, vector, 3);
}

static void share_matrix(const renderer *self, const char *name, const float matrix[16]) {
    glUniformMatrix4fv(glGetUniformLocation(self->surface_program, name), 1, GL_FALSE, matrix);
    fv_gl_set_uniform(self->favilla, name, matrix, 16);
}

static void raise_sun(renderer *self) {
    fv_vec3 yard = {0, 0, -3};
    fv_vec3 eye = fv_add(yard, fv_scale(fv_vec3_from_floats(to_sun), 40));
    self->sun = fv_default_camera();
    fv_camera_look_at(&self->sun, eye, yard, (fv_vec3){0, 1, 0});
    fv_camera_orthographic(&self->sun, SHADOW_WIDTH, 1, 0, 80);
    self->shadows = depth_target_create(SHADOW_SIDE);

    glUseProgram(self->surface_program);
    glUniform3fv(glGetUniformLocation(self->surface_program, "ambient"), 1, ambient);
    share_vector(self, "to_sun", to_sun);
    share_vector(self, "sun_color", sun_color);
    share_matrix(self, "sun_view", self->sun.view);
    share_matrix(self, "sun_projection", self->sun.projection);
    fv_gl_set_texture(self->favilla, "shadow_map", self->shadows.texture);
}

static void prepare_effects(const renderer *self, fv_effect *const *effects, int count) {
    glBindFramebuffer(GL_FRAMEBUFFER, self->samples.framebuffer);
    for (int i = 0; i < count; i++) {
        require(fv_gl_prepare_effect(self->favilla, effects[i]), fv_gl_error(self->favilla));
    }
}

void renderer_init(renderer *self, const game *range) {
    fv_error error;
    const char *surface = RANGE_FILE("shaders/surface.vert");
    const char *screen = RANGE_FILE("shaders/screen.vert");
    fv_gl_renderer_def def = {.textures = texture_loader(), .shaders = fv_disk_reader()};
    *self = (renderer){
        .favilla = fv_gl_renderer_create(&def, &error),
        .particles = fv_draw_list_create(NULL),
        .decals = fv_decal_list_create(NULL),
        .shadow_program = program_load(surface, RANGE_FILE("shaders/shadow.frag")),
        .surface_program = program_load(surface, RANGE_FILE("shaders/surface.frag")),
        .sky_program = program_load(screen, RANGE_FILE("shaders/sky.frag")),
        .finish_program = program_load(screen, RANGE_FILE("shaders/finish.frag")),
    };
    require(self->favilla != NULL, &error);
    if (!self->particles || !self->decals) {
        give_up("out of memory");
    }
    glGenVertexArrays(1, &self->no_vertices);
    raise_sun(self);
    resize(self, 1, 1);
    prepare_effects(self, range->gun.effects, GUN_EFFECT_COUNT);
}

void renderer_free(renderer *self) {
    smooth_target_destroy(&self->samples);
    texture_target_destroy(&self->picture);
    texture_target_destroy(&self->shadows);
    glDeleteVertexArrays(1, &self->no_vertices);
    glDeleteProgram(self->shadow_program);
    glDeleteProgram(self->surface_program);
    glDeleteProgram(self->sky_program);
    glDeleteProgram(self->finish_program);
    fv_decal_list_destroy(self->decals);
    fv_draw_list_destroy(self->particles);
    fv_gl_renderer_destroy(self->favilla);
}

static void draw_objects(GLuint program, const scene *stage, bool only_solid) {
    GLint model_location = glGetUniformLocation(program, "model");
    GLint substance_location = glGetUniformLocation(program, "substance");
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    // The ground was added first and is drawn last, when most of it is already hidden.
    for (int i = stage->object_count - 1; i >= 0; i--) {
        const object *drawn = &stage->objects[i];
        if (drawn->is_solid || !only_solid) {
            fv_matrix matrix;
            float floats[16];
            fv_node_world_matrix(stage->world, drawn->node, &matrix);
            fv_matrix_to_floats(&matrix, floats);
            glUniformMatrix4fv(model_location, 1, GL_FALSE, floats);
            glUniform1i(substance_location, drawn->substance);
            mesh_draw(drawn->mesh);
        }
    }
}

static void cover_screen(const renderer *self) {
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(self->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_shadows(const renderer *self, const scene *stage) {
    glBindFramebuffer(GL_FRAMEBUFFER, self->shadows.framebuffer);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    program_use(self->shadow_program, &self->sun);
    draw_objects(self->shadow_program, stage, true);
}

// Flashes and sparks light the game's objects, and with the sun they light Favilla's materials.
static void set_lights(const renderer *self, const fv_world *world, const fv_camera *camera) {
    fv_lighting lighting = {
        .ambient = {ambient[0], ambient[1], ambient[2]},
        .lights = {{.type = FV_LIGHT_DIRECTIONAL,
                    .direction = fv_scale(fv_vec3_from_floats(to_sun), -1),
                    .color = {sun_color[0], sun_color[1], sun_color[2]}}},
        .light_count = 1,
    };
    fv_particle_light lamps[MAX_LAMPS];
    int count = fv_world_get_lights(world, camera, lamps, MAX_LAMPS);
    float places[MAX_LAMPS][4] = {0};
    float colors[MAX_LAMPS][3] = {0};
    for (int i = 0; i < count && i < MAX_LAMPS; i++) {
        fv_light *light = &lighting.lights[lighting.light_count++];
        *light = (fv_light){FV_LIGHT_POINT, .position = lamps[i].position, .range = lamps[i].range};
        for (int channel = 0; channel < 3; channel++) {
            colors[i][channel] = lamps[i].color[channel] * lamps[i].intensity;
            light->color[channel] = colors[i][channel];
        }
        fv_vec3_to_floats(light->position, places[i]);
        places[i][3] = lamps[i].range;
    }
    fv_gl_set_lighting(self->favilla, &lighting);
    glUniform4fv(glGetUniformLocation(self->surface_program, "lamp_places"), MAX_LAMPS, places[0]);
    glUniform3fv(glGetUniformLocation(self->surface_program, "lamp_colors"), MAX_LAMPS, colors[0]);
}

static void draw_scene(const renderer *self, const scene *stage, const fv_camera *camera) {
    glBindFramebuffer(GL_FRAMEBUFFER, self->samples.framebuffer);
    glViewport(0, 0, self->width, self->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    program_use(self->sky_program, camera);
    glUniform3fv(glGetUniformLocation(self->sky_program, "to_sun"), 1, to_sun);
    cover_screen(self);

    program_use(self->surface_program, camera);
    set_lights(self, stage->world, camera);
    glBindTexture(GL_TEXTURE_2D, self->shadows.texture);
    draw_objects(self->surface_program, stage, false);
}

// Decals come after what they lie on, and particles last.
static void draw_effects(const renderer *self, const game *range, const fv_camera *camera) {
    const fv_world *world = range->scene.world;
    const fv_error *gl_error = fv_gl_error(self->favilla);
    fv_gl_set_time(self->favilla, range->time);
    require(fv_world_draw_decals(world, camera, self->decals), &self->decals->error);
    require(fv_gl_draw_decals(self->favilla, self->decals), gl_error);
    require(fv_gl_draw_world(self->favilla, world, camera, self->particles), gl_error);
}

static void finish(const renderer *self) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->picture.framebuffer);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindTexture(GL_TEXTURE_2D, self->picture.texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glUseProgram(self->finish_program);
    cover_screen(self);
}

void renderer_draw(renderer *self, const game *range, int width, int height) {
    if (width == 0 || height == 0) {
        return; // The window is minimised.
    }
    if (width != self->width || height != self->height) {
        resize(self, width, height);
    }
    fv_camera camera = player_camera(&range->player, (double)width / height);
    draw_shadows(self, &range->scene);
    draw_scene(self, &range->scene, &camera);
    draw_effects(self, range, &camera);
    finish(self);
}
