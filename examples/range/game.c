#include "game.h"

#include "assets.h"
#include "terrain.h"
#include "yard.h"

void game_init(game *self) {
    self->time = 0;
    scene_init(&self->scene);
    terrain_add(&self->scene, &self->ground);
    yard_add(&self->scene);
    figure_init(&self->figure, &self->scene);
    cart_init(&self->cart, &self->scene);
    player_init(&self->player, self->scene.world);
    gun_init(&self->gun, &self->scene, self->player.head);
}

void game_free(game *self) {
    gun_free(&self->gun);
    figure_free(&self->figure);
    mesh_destroy(&self->ground);
    scene_free(&self->scene);
}

void game_step(game *self, const input *asked, double dt) {
    fv_world *world = self->scene.world;
    if (asked->switch_frame) {
        cart_switch_frame(&self->cart, world);
    }
    if (asked->clean) {
        // Particles leave their decals in group 0. The targets are in another.
        fv_world_remove_decals(world, &(fv_decal_filter){.has_group = true, .group = 0});
    }

    // Shots come before the figure and the cart move, and so hit them where they were seen.
    player_update(&self->player, &self->scene, asked, dt);
    gun_update(&self->gun, &self->scene, &self->player, asked, dt);

    self->time += dt;
    figure_update(&self->figure, world, self->time);
    cart_update(&self->cart, world, self->time);
    require(fv_world_step(world, dt), fv_world_error(world));
}
