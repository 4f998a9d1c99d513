// What the manual's C samples take for granted: the variables and functions of some game.
#include <favilla/favilla.h>
#include <favilla/gl.h>
#include <favilla/json.h>

#include <SDL.h>
#include <math.h>
#include <stb/stb_image.h>
#include <stdio.h>

extern fv_error error;
extern fv_world *world;
extern fv_world_def def;
extern fv_camera camera;
extern fv_draw_list *list;
extern fv_decal_list *decal_list;
extern fv_gl_renderer *renderer;
extern SDL_Renderer *sdl;
extern const fv_batch *batch;
extern const fv_decal_batch *decals;

extern fv_effect *effect, *fire, *flames, *flash, *impact;
extern fv_instance gun, impacts, shield, splash, torch;
extern fv_receiver hero;
extern fv_receiver_hit hit;
extern fv_mesh_def mesh;
extern fv_projection box;
extern fv_ray ray;
extern fv_rgba team_color;
extern fv_vec3 aim, eye, hand, muzzle, target, *normals, *points;

extern double dt;
extern int emitter, frame, past, particle, width, height, hit_count, index_count, vertex_count;
extern unsigned depth_texture;
extern uint16_t *indices;
extern void *jobs, *pak, *physics, *player;

extern struct vertex { float position[3], normal[3]; } * vertices;

extern struct buffers { fv_decal_version version; } * buffers;

void add_quad(const fv_edges *from, const fv_sprite *from_look, const fv_edges *to,
              const fv_sprite *to_look);
void draw(struct buffers *into, int first, int count);
void draw_quads(const fv_sprite *sprites, int count);
void resize(struct buffers *into, int vertex_capacity, int index_capacity);
void upload(const fv_decal_vertex *all, int count, const uint32_t *order, int order_count);
void upload_indices(struct buffers *into, const fv_decal_batch *from, int first, int count);
void upload_vertices(struct buffers *into, const fv_decal_batch *from, int first, int count);
void use_material(const fv_material *material);
SDL_Texture *texture_for(const fv_material *material);

fv_geometry *my_geometry(const char *name);
void *my_jobs_add(void *system, fv_task *task, void *context);
void my_jobs_wait(void *system, void *handle);
bool my_ray_cast(void *system, fv_vec3 from, fv_vec3 to, uint32_t mask, fv_vec3 *point,
                 fv_vec3 *normal);
const void *pak_find(void *archive, const char *path, size_t *size);
void play_sound(fv_vec3 position, double loudness);
void run_frame(fv_world *game, int number);
