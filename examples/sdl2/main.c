// Plays an effect with SDL2's own 2D renderer, and no OpenGL. The effect follows the mouse, and a
// click plays it again. Given a second path, it saves the picture after half a second and ends.
#include <favilla/favilla.h>
#include <favilla/json.h>

#include <SDL.h>
#include <stb_image.h>
#include <stdio.h>

#define WIDTH 640
#define HEIGHT 480
#define PIXELS_PER_UNIT 120.0
#define MAX_VERTICES 4096
#define MAX_INDICES 6144

typedef struct game_state {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *textures[FV_MAX_EMITTERS]; // One for each of the effect's emitters.
    fv_effect *effect;
    fv_world *world;
    fv_instance instance;
    fv_draw_list *list;
    fv_expander *expander;
} game_state;

static bool check_sdl(bool succeeded, fv_error *error) {
    return succeeded || fv_fail(error, FV_ERROR_GRAPHICS, "%s", SDL_GetError());
}

static SDL_BlendMode blend_mode(fv_blend blend) {
    switch (blend) {
    case FV_BLEND_ADDITIVE:
    case FV_BLEND_SCREEN:
        return SDL_BLENDMODE_ADD;
    default:
        return SDL_BLENDMODE_BLEND;
    }
}

static SDL_Texture *load_texture(SDL_Renderer *renderer, const fv_material *material,
                                 fv_error *error) {
    static uint8_t builtin[FV_BUILTIN_TEXTURE_SIZE * FV_BUILTIN_TEXTURE_SIZE * 4];
    int width = FV_BUILTIN_TEXTURE_SIZE;
    int height = FV_BUILTIN_TEXTURE_SIZE;
    uint8_t *loaded = NULL;
    if (material->texture) {
        loaded = stbi_load(material->texture, &width, &height, NULL, 4);
        if (!loaded) {
            fv_fail(error, FV_ERROR_FILE, "%s: %s", material->texture, stbi_failure_reason());
            return NULL;
        }
    } else {
        fv_builtin_texture_bytes(material->builtin, builtin);
    }

    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, width, height);
    if (check_sdl(texture, error)) {
        bool is_nearest = material->filter == FV_FILTER_NEAREST;
        SDL_UpdateTexture(texture, NULL, loaded ? loaded : builtin, width * 4);
        SDL_SetTextureBlendMode(texture, blend_mode(material->blend));
        SDL_SetTextureScaleMode(texture, is_nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    }
    stbi_image_free(loaded);
    return texture;
}

static bool open_game(game_state *game, const char *path, fv_error *error) {
    game->effect = fv_effect_load(path, error);
    if (!game->effect || !check_sdl(SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &game->window,
                                                                &game->renderer) == 0,
                                    error)) {
        return false;
    }
    SDL_SetWindowTitle(game->window, path);
    for (int i = 0; i < fv_effect_definition(game->effect)->emitter_count; i++) {
        game->textures[i] =
            load_texture(game->renderer, fv_effect_material(game->effect, i), error);
        if (!game->textures[i]) {
            return false;
        }
    }

    // Vertices in the form that SDL takes.
    fv_expander_def form = {
        .pixels = true, .y_down = true, .flat = true, .colors = FV_COLOR_SRGB_BYTES};
    game->expander = fv_expander_create(&form, error);
    game->world = fv_world_create(NULL, error);
    game->list = fv_draw_list_create(NULL);
    if (!game->expander || !game->world || !game->list) {
        return fv_fail(error, FV_ERROR_MEMORY, "out of memory");
    }
    fv_play_def def = fv_default_play_def();
    def.keep = true; // So that it can be played again.
    game->instance = fv_play(game->world, game->effect, &def);
    return true;
}

static void close_game(game_state *game) {
    fv_draw_list_destroy(game->list);
    fv_world_destroy(game->world);
    fv_expander_destroy(game->expander);
    fv_effect_release(game->effect);
    SDL_DestroyRenderer(game->renderer); // With its textures.
    SDL_DestroyWindow(game->window);
    SDL_Quit();
}

static SDL_Texture *texture_of(const game_state *game, const fv_batch *batch) {
    int emitter = 0;
    while (SDL_strcmp(fv_effect_emitter_name(game->effect, emitter), batch->emitter) != 0) {
        emitter++;
    }
    return game->textures[emitter];
}

// Each fv_expand takes as many particles as fit, so these buffers do for any batch.
static bool draw_batch(const game_state *game, const fv_batch *batch, fv_error *error) {
    static SDL_Vertex vertices[MAX_VERTICES];
    static int indices[MAX_INDICES];
    fv_expand_target target = {
        .positions = {&vertices->position, sizeof *vertices},
        .uvs = {&vertices->tex_coord, sizeof *vertices},
        .colors = {&vertices->color, sizeof *vertices},
        .vertex_capacity = MAX_VERTICES,
        .indices = indices,
        .index_capacity = MAX_INDICES,
        .viewport = {0, 0, WIDTH, HEIGHT},
    };
    fv_expand_source source = {.list = game->list, .batch = batch, .count = batch->count};
    while (source.first < batch->count) {
        fv_expand_counts done;
        if (!fv_expand(game->expander, &source, &target, &done, error) ||
            !check_sdl(SDL_RenderGeometry(game->renderer, texture_of(game, batch), vertices,
                                          (int)done.vertices, indices, (int)done.indices) == 0,
                       error)) {
            return false;
        }
        source.first += done.particles;
    }
    return true;
}

// The camera looks at a point one unit above the origin.
static bool draw(const game_state *game, fv_error *error) {
    fv_camera camera = fv_default_camera();
    fv_camera_look_at(&camera, (fv_vec3){0, 1, 100}, (fv_vec3){0, 1, 0}, (fv_vec3){0, 1, 0});
    fv_camera_orthographic(&camera, HEIGHT / PIXELS_PER_UNIT, (double)WIDTH / HEIGHT, 1, 200);
    if (!fv_world_draw(game->world, &camera, game->list)) {
        *error = game->list->error;
        return false;
    }
    SDL_SetRenderDrawColor(game->renderer, 16, 18, 24, 255);
    SDL_RenderClear(game->renderer);
    for (int i = 0; i < game->list->batch_count; i++) {
        const fv_batch *batch = &game->list->batches[i];
        // Distortion takes a shader.
        if (batch->material.distortion == 0 && !draw_batch(game, batch, error)) {
            return false;
        }
    }
    return true;
}

// False once the window is closed.
static bool take_input(const game_state *game) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_MOUSEMOTION) {
            double x = (event.motion.x - WIDTH / 2.0) / PIXELS_PER_UNIT;
            double y = (HEIGHT / 2.0 - event.motion.y) / PIXELS_PER_UNIT + 1;
            fv_instance_set_transform(game->world, game->instance, fv_transform_at(x, y, 0));
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            fv_instance_play(game->world, game->instance);
        } else if (event.type == SDL_QUIT) {
            return false;
        }
    }
    return true;
}

static bool play(const game_state *game, fv_error *error) {
    SDL_RenderSetVSync(game->renderer, 1);
    for (Uint64 before = SDL_GetTicks64(); take_input(game);) {
        Uint64 now = SDL_GetTicks64();
        fv_world_step(game->world, (double)(now - before) / 1000);
        before = now;
        if (!draw(game, error)) {
            return false;
        }
        SDL_RenderPresent(game->renderer);
    }
    return true;
}

static bool save_picture(const game_state *game, const char *path, fv_error *error) {
    fv_world_step(game->world, 0.5);
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = check_sdl(picture, error) && draw(game, error) &&
                 check_sdl(SDL_RenderReadPixels(game->renderer, NULL, SDL_PIXELFORMAT_RGB24,
                                                picture->pixels, picture->pitch) == 0 &&
                               SDL_SaveBMP(picture, path) == 0,
                           error);
    SDL_FreeSurface(picture);
    return saved;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "Usage: %s EFFECT [PICTURE.bmp]\n", argv[0]);
        return 2;
    }
    game_state game = {0};
    fv_error error;
    bool succeeded = open_game(&game, argv[1], &error) &&
                     (argc == 3 ? save_picture(&game, argv[2], &error) : play(&game, &error));
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
    }
    close_game(&game);
    return succeeded ? 0 : 1;
}
