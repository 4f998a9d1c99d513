#include "gun.h"

#include "assets.h"

#define SHOT_INTERVAL 0.11
#define REACH 100.0
#define SPREAD 0.008 // Metres for each metre of the way.

static const block rifle_blocks[] = {
    {FV_MESH_CYLINDER, STEEL, {-0.2, 0, 0}, {0.018, 0.4, 0.018}, {0, 0, 90}},
    {FV_MESH_CYLINDER, STEEL, {-0.025, 0, 0}, {0.028, 0.05, 0.028}, {0, 0, 90}},
    {FV_MESH_CYLINDER, STEEL, {-0.24, 0.024, 0}, {0.014, 0.22, 0.014}, {0, 0, 90}},
    {FV_MESH_CUBE, STEEL, {-0.12, 0.024, 0}, {0.016, 0.06, 0.008}, {0, 0, 0}},
    {FV_MESH_CYLINDER, TIMBER, {-0.32, -0.004, 0}, {0.058, 0.22, 0.046}, {0, 0, 90}},
    {FV_MESH_CUBE, STEEL, {-0.58, -0.012, 0}, {0.3, 0.06, 0.044}, {0, 0, 0}},
    {FV_MESH_CYLINDER, STEEL, {-0.59, 0.018, 0}, {0.04, 0.27, 0.04}, {0, 0, 90}},
    {FV_MESH_CUBE, STEEL, {-0.45, 0.035, 0}, {0.03, 0.025, 0.02}, {0, 0, 0}},
    {FV_MESH_CUBE, STEEL, {-0.48, -0.11, 0}, {0.065, 0.17, 0.026}, {0, 0, 14}},
};

static fv_transform held_pose(double since_shot) {
    double kick = exp(-18 * since_shot);
    fv_transform pose = fv_transform_at(0.3, -0.25 + 0.012 * kick, -1.15 + 0.05 * kick);
    pose.rotation = fv_quat_from_euler((fv_vec3){0, 92, 0});
    return pose;
}

static void remove_from(fv_effect *effect, const char *path) {
    fv_error error;
    require(fv_effect_set_json(effect, path, "null", NULL, &error), &error);
}

static void load_effects(fv_effect *effects[GUN_EFFECT_COUNT]) {
    effects[FLASH] = require_effect(LIBRARY_FILE("muzzle_flash.json"));
    effects[IMPACT] = require_effect(LIBRARY_FILE("bullet_impact.json"));
    effects[BLOOD] = require_effect(LIBRARY_FILE("blood.json"));
    effects[PAINT] = require_effect(RANGE_FILE("effects/paint.json"));

    // This particle stamps the wound in the next step, when a limb may have swung away.
    remove_from(effects[BLOOD], "emitters[\"blow\"]");

    shade_decals(effects[IMPACT], "hole");
    shade_decals(effects[BLOOD], "wound");
    shade_decals(effects[BLOOD], "splat");
    shade_decals(effects[PAINT], "splat");
    shade_decals(effects[PAINT], "speck");
}

void gun_init(gun *self, scene *stage, fv_node head) {
    *self = (gun){.since_shot = INFINITY};
    self->node = fv_node_create(stage->world, head, held_pose(self->since_shot));
    scene_add_ornaments(stage, self->node, rifle_blocks, COUNT_OF(rifle_blocks));
    load_effects(self->effects);
    self->earth = require_palette(LIBRARY_FILE("palettes/earth.json"));
    fv_decal_material_def wound = {.effect = self->effects[BLOOD], .kind = "wound"};
    self->wound = fv_decal_material_create(stage->world, &wound);
    require(fv_decal_material_is_valid(stage->world, self->wound), fv_world_error(stage->world));

    // These two wait for the trigger, and stay when their particles have died.
    fv_play_def def = fv_default_play_def();
    def.stopped = true;
    def.keep = true;
    self->paintballs = fv_play(stage->world, self->effects[PAINT], &def);
    def.follow = self->node;
    def.transform.scale = (fv_vec3){0.5, 0.5, 0.5};
    self->flash = fv_play(stage->world, self->effects[FLASH], &def);
}

void gun_free(gun *self) {
    for (int i = 0; i < GUN_EFFECT_COUNT; i++) {
        fv_effect_release(self->effects[i]);
    }
    fv_palette_release(self->earth);
}

// Fire and forget: the instance frees itself when it finishes.
static fv_instance play_on(fv_world *world, fv_effect *effect, const fv_ray_hit *surface) {
    fv_play_def def = fv_default_play_def();
    def.transform.position = surface->point;
    def.transform.rotation = fv_quat_between((fv_vec3){0, 1, 0}, surface->normal);
    def.transform.scale = (fv_vec3){1.3, 1.3, 1.3};
    return fv_play(world, effect, &def);
}

// The game stamps a wound itself. The impact leaves its own hole.
static void strike(const gun *self, fv_world *world, const fv_receiver_hit *hit) {
    const object *struck = hit->user_data;
    if (struck->substance == CLAY) {
        fv_decal_def wound = fv_default_decal_def();
        wound.material = self->wound;
        fv_stamp_hit(world, hit, &wound);
        play_on(world, self->effects[BLOOD], &hit->surface);
        return;
    }
    fv_instance impact = play_on(world, self->effects[IMPACT], &hit->surface);
    if (struck->substance == EARTH || struck->substance == TIMBER) {
        fv_instance_set_palette(world, impact, "surface", self->earth);
    }
}

static void fire_bullet(const gun *self, const scene *stage, fv_vec3 eye, fv_vec3 aim) {
    fv_instance_play(stage->world, self->flash);
    fv_receiver_hit hit = scene_cast_ray(stage, eye, aim, REACH);
    if (hit.surface.found) {
        strike(self, stage->world, &hit);
    }
}

// It flies from the muzzle to what the eye is aimed at. effects/paint.json does all the rest.
static void fire_paintball(const gun *self, const scene *stage, fv_vec3 eye, fv_vec3 aim) {
    fv_receiver_hit hit = scene_cast_ray(stage, eye, aim, REACH);
    fv_vec3 target = hit.surface.found ? hit.surface.point : fv_add(eye, fv_scale(aim, REACH));
    fv_vec3 muzzle;
    fv_node_position(stage->world, self->node, &muzzle);
    fv_vec3 direction = fv_subtract(target, muzzle);
    fv_emit_def ball = {.count = 1, .positions = &muzzle, .directions = &direction};
    fv_instance_emit_at(stage->world, self->paintballs, "ball", &ball, NULL);
}

static fv_vec3 scatter(fv_vec3 aim, int shot) {
    fv_vec3 offset = {sin(2.4 * shot), sin(4.1 * shot), sin(5.3 * shot)};
    return fv_add(aim, fv_scale(offset, SPREAD));
}

void gun_update(gun *self, const scene *stage, const player *holder, const input *asked,
                double dt) {
    self->since_shot += dt;
    if ((asked->fire || asked->paint) && self->since_shot >= SHOT_INTERVAL) {
        fv_vec3 aim = scatter(player_gaze(holder), self->shot_count++);
        if (asked->fire) {
            fire_bullet(self, stage, holder->eye, aim);
        } else {
            fire_paintball(self, stage, holder->eye, aim);
        }
        self->since_shot = 0;
    }
    fv_node_set_transform(stage->world, self->node, held_pose(self->since_shot));
}
