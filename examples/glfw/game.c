#include "game.h"

#include <favilla/json.h>

#define BALL_SPEED 9.0
#define OWN_FILE(name) SOURCE_DIR "/examples/glfw/" name
#define PALETTE(name) SOURCE_DIR "/effects/palettes/" name

static const struct {
    const char *palette;
    float color[3];
} row_looks[ROWS] = {
    {PALETTE("arcane.json"), {0.42F, 0.08F, 0.85F}}, {PALETTE("water.json"), {0.03F, 0.33F, 0.9F}},
    {PALETTE("spring.json"), {0.05F, 0.6F, 0.14F}},  {PALETTE("gold.json"), {0.9F, 0.55F, 0.04F}},
    {PALETTE("lava.json"), {0.9F, 0.11F, 0.02F}},
};

static fv_transform place_of(const box *thing) {
    return fv_transform_at(thing->center.x, thing->center.y, 0);
}

static void build_wall(game *self) {
    for (int row = 0; row < ROWS; row++) {
        const float *color = row_looks[row].color;
        for (int column = 0; column < COLUMNS; column++) {
            fv_vec3 center = {1.5 * (column - (COLUMNS - 1) / 2.0), 4.6 - 0.65 * row, 0};
            self->bricks[row][column] =
                (box){center, {1.4, 0.55, 0}, {color[0], color[1], color[2]}};
            self->is_standing[row][column] = true;
        }
    }
    self->bricks_left = ROWS * COLUMNS;
}

// The ball jumps to the paddle. A teleport keeps its trail from streaking across the court.
static void serve(game *self) {
    self->ball.center = fv_add(self->paddle.center, (fv_vec3){0, 0.5, 0});
    self->velocity = fv_scale(fv_normalize((fv_vec3){0.4, 1, 0}), BALL_SPEED);
    fv_instance_teleport(self->world, self->trail, place_of(&self->ball));
}

static bool play_file(game *self, const char *path, fv_instance *instance, fv_error *error) {
    fv_effect *effect = fv_effect_load(path, error);
    if (!effect) {
        return false;
    }
    *instance = fv_play(self->world, effect, NULL);
    fv_effect_release(effect); // The instance has its own reference.
    return true;
}

bool game_init(game *self, fv_error *error) {
    *self = (game){
        .paddle = {{0, -5, 0}, {2.6, 0.35, 0}, {0.6F, 0.68F, 0.8F}},
        .ball = {{0, 0, 0}, {0.3, 0.3, 0}, {1, 1, 1}},
        .world = fv_world_create(NULL, error),
        .burst = fv_effect_load(OWN_FILE("burst.json"), error),
    };
    if (!self->world || !self->burst ||
        !play_file(self, OWN_FILE("trail.json"), &self->trail, error) ||
        !play_file(self, OWN_FILE("bumper.json"), &self->bumper, error)) {
        return false;
    }
    for (int row = 0; row < ROWS; row++) {
        self->palettes[row] = fv_palette_load(row_looks[row].palette, error);
        if (!self->palettes[row]) {
            return false;
        }
    }
    build_wall(self);
    serve(self);
    return true;
}

void game_free(game *self) {
    for (int row = 0; row < ROWS; row++) {
        fv_palette_release(self->palettes[row]);
    }
    fv_effect_release(self->burst);
    fv_world_destroy(self->world);
}

// How far two boxes reach into each other. They touch if both x and y are positive.
static fv_vec3 overlap(const box *a, const box *b) {
    return (fv_vec3){(a->size.x + b->size.x) / 2 - fabs(a->center.x - b->center.x),
                     (a->size.y + b->size.y) / 2 - fabs(a->center.y - b->center.y), 0};
}

// One effect serves every row, in that row's palette. The instance frees itself.
static void shatter(game *self, int row, int column) {
    self->is_standing[row][column] = false;
    self->bricks_left--;
    fv_play_def def = fv_default_play_def();
    def.transform = place_of(&self->bricks[row][column]);
    fv_instance burst = fv_play(self->world, self->burst, &def);
    fv_instance_set_palette(self->world, burst, "main", self->palettes[row]);
}

static void hit_bricks(game *self) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const box *brick = &self->bricks[row][column];
            fv_vec3 depth = overlap(&self->ball, brick);
            if (!self->is_standing[row][column] || depth.x <= 0 || depth.y <= 0) {
                continue;
            }
            fv_vec3 away = fv_subtract(self->ball.center, brick->center);
            if (depth.x < depth.y) {
                self->velocity.x = copysign(self->velocity.x, away.x);
            } else {
                self->velocity.y = copysign(self->velocity.y, away.y);
            }
            shatter(self, row, column);
        }
    }
}

static void hit_paddle_and_walls(game *self) {
    fv_vec3 ball = self->ball.center;
    fv_vec3 depth = overlap(&self->ball, &self->paddle);
    if (depth.x > 0 && depth.y > 0) {
        fv_vec3 heading = {ball.x - self->paddle.center.x, 1, 0};
        self->velocity = fv_scale(fv_normalize(heading), BALL_SPEED);
    }
    if (fabs(ball.x) > COURT_WIDTH / 2) {
        self->velocity.x = copysign(self->velocity.x, -ball.x);
    }
    if (ball.y > COURT_HEIGHT / 2) {
        self->velocity.y = -fabs(self->velocity.y);
    }
}

bool game_step(game *self, double paddle_x, double dt, fv_error *error) {
    double limit = (COURT_WIDTH - self->paddle.size.x) / 2;
    self->paddle.center.x = fmin(fmax(paddle_x, -limit), limit);
    self->ball.center = fv_add(self->ball.center, fv_scale(self->velocity, dt));
    hit_paddle_and_walls(self);
    hit_bricks(self);
    if (self->bricks_left == 0) {
        build_wall(self);
        serve(self);
    } else if (self->ball.center.y < -COURT_HEIGHT) {
        serve(self);
    }

    fv_instance_set_transform(self->world, self->trail, place_of(&self->ball));
    fv_instance_set_transform(self->world, self->bumper, place_of(&self->paddle));
    if (!fv_world_step(self->world, dt)) {
        *error = *fv_world_error(self->world);
        return false;
    }
    return true;
}
