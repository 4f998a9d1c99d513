#include "stage.h"

void use_shader(const char *text) {
    put_memory_file("s.glsl", text);
    fv_gl_forget_shader(rig.renderer, "s.glsl");
}

bool try_show_over(const fv_world *world) {
    return fv_gl_draw_world(rig.renderer, world, &rig.camera, new_list());
}

void show_over(const fv_world *world) {
    if (!try_show_over(world)) {
        fail_msg("%s", gl_message());
    }
}

void show(const fv_world *world) {
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    show_over(world);
}

void show_decals_over(const fv_world *world) {
    fv_decal_list *list = fv_decal_list_create(NULL);
    assert_true(fv_world_draw_decals(world, &rig.camera, list));
    bool drawn = fv_gl_draw_decals(rig.renderer, list);
    fv_decal_list_destroy(list);
    if (!drawn) {
        fail_msg("%s", gl_message());
    }
}

void show_decals(const fv_world *world) {
    rig_clear(GL_RGBA16F, 0, 0, 0, 0);
    show_decals_over(world);
}

fv_world *world_at(fv_effect *effect, double time) {
    fv_world *world = world_playing(effect);
    step(world, time);
    return world;
}

fv_world *show_particle(const char *members) {
    fv_world *world = world_at(new_emitter(ONE_PARTICLE "%s", members), 0.25);
    show(world);
    return world;
}

fv_instance play_at(fv_world *world, fv_effect *effect, double x, double y, double z) {
    fv_play_def def = fv_default_play_def();
    def.transform.position = vec(x, y, z);
    return play_with(world, effect, def);
}

void use_pixels(const uint8_t *pixels, int width, int height) {
    rig.custom.texture = (fv_gl_texture){.pixels = pixels, .width = width, .height = height};
    fv_gl_forget_texture(rig.renderer, NULL);
}

static PFNGLLINKPROGRAMPROC true_link;
static int link_count;

static void GLAPIENTRY count_link(GLuint program) {
    link_count++;
    true_link(program);
}

int links_so_far(void) {
    if (!true_link) {
        GLuint program = glCreateProgram();
        glLinkProgram(program); // libepoxy sets its pointer on the first call.
        glDeleteProgram(program);
        true_link = glLinkProgram;
        glLinkProgram = count_link;
    }
    return link_count;
}

const char *gl_message(void) {
    return fv_gl_error(rig.renderer)->message;
}
