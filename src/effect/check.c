#include "effect/check.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/ticks.h"
#include "effect/names.h"
#include "effect/place.h"
#include "effect/schema.h"
#include "effect/shape_ops.h"

#include <string.h>

int64_t fv_burst_firings(const fv_burst_def *burst, double duration) {
    // A firing within half a tick of the end would round to the next cycle's start.
    double room = duration - burst->time - 0.5 / FV_TICKS_PER_SECOND;
    int64_t fitting = (int64_t)ceil(fv_max(room, 0) / burst->interval);
    return burst->cycles == 0 || fitting < burst->cycles ? fitting : burst->cycles;
}

static bool check_bursts(const fv_emitter_def *emitter, const fv_place *parent, fv_error *error) {
    fv_place spawn = fv_place_member(parent, "spawn");
    fv_place bursts = fv_place_member(&spawn, "bursts");
    int64_t total = 0;
    for (int i = 0; i < emitter->spawn.burst_count; i++) {
        const fv_burst_def *burst = &emitter->spawn.bursts[i];
        int64_t firings = fv_burst_firings(burst, emitter->duration);
        fv_place item = fv_place_item(&bursts, i);
        fv_place time = fv_place_member(&item, "time");
        if (firings == 0) {
            return FV_FAIL_AT(error, &time, "%s is not before the emitter's duration of %s",
                              fv_format_number(burst->time).text,
                              fv_format_number(emitter->duration).text);
        }
        total += firings;
        if (total > FV_MAX_BURSTS) {
            return FV_FAIL_LIMIT_AT(error, &bursts, "fire more than the limit of %d times a cycle",
                                    FV_MAX_BURSTS);
        }
    }
    return true;
}

static bool check_per_point(const char *name, int count, int point_count, const fv_place *shape,
                            fv_error *error) {
    fv_place place = fv_place_member(shape, name);
    return count == 0 || count == point_count ||
           FV_FAIL_AT(error, &place, "has %d items, but there are %d points", count, point_count);
}

static bool check_shape(const fv_shape_def *def, const fv_place *parent, fv_error *error) {
    fv_place shape = fv_place_member(parent, "shape");
    fv_place sweep = fv_place_member(&shape, "sweep");
    if (fv_is_surface(def->type) && def->sweep != FV_SWEEP_RANDOM && !def->vertices) {
        return FV_FAIL_AT(error, &sweep, "needs \"vertices\": true, since only they have an order");
    }
    return check_per_point("normals", def->normal_count, def->point_count, &shape, error) &&
           check_per_point("colors", def->color_count, def->point_count, &shape, error);
}

static bool check_direction(const fv_emitter_def *emitter, const fv_place *parent,
                            fv_error *error) {
    fv_place start = fv_place_member(parent, "start");
    fv_place place = fv_place_member(&start, "direction");
    fv_vec3 direction = emitter->start.direction;
    direction.z = emitter->planar ? 0 : direction.z;
    if (emitter->start.has_direction && fv_length(direction) == 0) {
        return FV_FAIL_AT(error, &place, "must not be zero%s",
                          emitter->planar ? " in both x and y, as the emitter is planar" : "");
    }
    return true;
}

static bool check_grid(const fv_force_def *force, const fv_place *place, fv_error *error) {
    fv_vec3 n = force->samples;
    if (force->zone.type != FV_ZONE_BOX) {
        return FV_FAIL_AT(error, place, "needs a \"zone\" of type \"box\" for its vectors to fill");
    }
    if (n.x != floor(n.x) || n.y != floor(n.y) || n.z != floor(n.z)) {
        return FV_FAIL_AT(error, place, "must have whole numbers of \"samples\"");
    }
    return n.x * n.y * n.z == force->vector_count ||
           FV_FAIL_AT(error, place, "has %s samples but %d vectors",
                      fv_format_number(n.x * n.y * n.z).text, force->vector_count);
}

static bool follows_speed(const fv_force_def *force) {
    const fv_number *amounts[] = {&force->strength, &force->rate, &force->speed, &force->max_speed};
    bool follows = false;
    for (int i = 0; i < FV_COUNT_OF(amounts); i++) {
        follows |= amounts[i]->over && strcmp(amounts[i]->over, "speed") == 0;
    }
    return follows;
}

static bool check_forces(const fv_emitter_def *emitter, const fv_place *parent, fv_error *error) {
    fv_place forces = fv_place_member(parent, "forces");
    for (int i = 0; i < emitter->force_count; i++) {
        const fv_force_def *force = &emitter->forces[i];
        fv_place item = fv_place_item(&forces, i);
        fv_place axis = fv_place_member(&item, "axis");
        if (force->has_axis && fv_length(force->axis) == 0) {
            return FV_FAIL_AT(error, &axis, "must not be zero");
        }
        bool goes_around = force->type == FV_FORCE_TANGENTIAL || force->type == FV_FORCE_ORBIT;
        if (goes_around && force->has_axis && emitter->planar &&
            (force->axis.x != 0 || force->axis.y != 0)) {
            return FV_FAIL_AT(error, &axis, "must lie along z, as the emitter is planar");
        }
        if (emitter->field && follows_speed(force)) {
            return FV_FAIL_AT(
                error, &item,
                "is a field's, the same for all particles, and so cannot be \"over\" their speed");
        }
        if (force->type == FV_FORCE_VECTOR_FIELD && !check_grid(force, &item, error)) {
            return false;
        }
    }
    return true;
}

static bool check_collision(const fv_effect_def *def, const fv_collision_def *collision,
                            const fv_place *parent, fv_error *error) {
    fv_place place = fv_place_member(parent, "collision");
    fv_place planes = fv_place_member(&place, "planes");
    for (int i = 0; i < collision->plane_count; i++) {
        fv_place plane = fv_place_item(&planes, i);
        fv_place normal = fv_place_member(&plane, "normal");
        if (fv_length(collision->planes[i].normal) == 0) {
            return FV_FAIL_AT(error, &normal, "must not be zero");
        }
    }
    fv_place decal = fv_place_member(&place, "decal");
    return !collision->decal || fv_find_decal_kind(def, collision->decal, error) >= 0 ||
           fv_prefix_place(error, &decal);
}

static bool check_sub_emitters(const fv_emitter_def *emitter, const fv_place *parent,
                               fv_error *error) {
    fv_place list = fv_place_member(parent, "sub_emitters");
    for (int i = 0; i < emitter->sub_emitter_count; i++) {
        const fv_sub_emitter_def *sub = &emitter->sub_emitters[i];
        fv_place place = fv_place_item(&list, i);
        if (sub->on == FV_ON_PATH && sub->rate == 0 && sub->per_distance == 0) {
            return FV_FAIL_AT(error, &place, "needs a \"rate\" or a \"per_distance\"");
        }
        if (sub->on != FV_ON_COLLISION && sub->aim == FV_CHILD_AIM_NORMAL) {
            return FV_FAIL_AT(error, &place, "only a collision has a normal to aim along");
        }
    }
    return true;
}

static bool check_name(const char *const *names, int index, const fv_place *parent,
                       fv_error *error) {
    fv_place place = fv_place_member(parent, "name");
    for (int i = 0; i < index; i++) {
        if (strcmp(names[i], names[index]) == 0) {
            return FV_FAIL_AT(error, &place, "\"%s\" is already the name of emitters[%d]",
                              names[index], i);
        }
    }
    return true;
}

static bool check_flipbook(const fv_flipbook_def *flipbook, const fv_place *parent,
                           fv_error *error) {
    fv_place place = fv_place_member(parent, "flipbook");
    fv_place frames = fv_place_member(&place, "frames");
    fv_place row = fv_place_member(&place, "row");
    if (flipbook->has_frames && flipbook->frames > fv_flipbook_cells(flipbook)) {
        return FV_FAIL_AT(error, &frames, "is %d, but the %s has only %d", flipbook->frames,
                          flipbook->has_row ? "row" : "grid", fv_flipbook_cells(flipbook));
    }
    if (flipbook->has_row && !flipbook->row.times && flipbook->row.min.constant >= flipbook->rows) {
        return FV_FAIL_AT(error, &row, "is past the last of %d rows, which count from 0",
                          flipbook->rows);
    }
    if (flipbook->has_fps && flipbook->has_progress) {
        return FV_FAIL_AT(error, &place, "cannot have both \"progress\" and \"fps\"");
    }
    return true;
}

static bool check_order(double min, double max, const char *name, const fv_place *parent,
                        fv_error *error) {
    fv_place place = fv_place_member(parent, name);
    return min <= max || FV_FAIL_AT(error, &place, "needs a \"max\" of at least its \"min\" of %s",
                                    fv_format_number(min).text);
}

static bool check_render(const fv_effect_def *def, const fv_render_def *render,
                         const fv_place *parent, fv_error *error) {
    // Thirds that were typed to three places may add up to a little over 1.
    const double edge = 1.002;
    fv_place place = fv_place_member(parent, "render");
    fv_place palette = fv_place_member(&place, "palette");
    fv_place region = fv_place_member(&place, "region");
    if (render->palette && fv_find_palette(def, render->palette, error) < 0) {
        return fv_prefix_place(error, &palette);
    }
    if (render->region.x + render->region.width > edge ||
        render->region.y + render->region.height > edge) {
        return FV_FAIL_AT(error, &region, "reaches past the texture; it is x, y, width and height");
    }
    fv_place axis = fv_place_member(&place, "axis");
    if (render->has_axis && fv_length(render->axis) == 0) {
        return FV_FAIL_AT(error, &axis, "must not be zero");
    }
    fv_screen_size_def size = render->screen_size;
    return check_order(render->near_fade.min, render->near_fade.max, "near_fade", &place, error) &&
           (!size.has_max || check_order(size.min, size.max, "screen_size", &place, error)) &&
           check_flipbook(&render->flipbook, &place, error);
}

// `limit` is how many numbers the game may write to each particle.
static bool check_written(const fv_channel_def *data, int count, int limit, const fv_place *parent,
                          fv_error *error) {
    fv_place place = fv_place_member(parent, "data");
    int numbers = 0;
    for (int i = 0; i < count; i++) {
        numbers += data[i].per_particle * (data[i].is_color ? 4 : 1);
    }
    if (numbers > limit && limit == 0) {
        return FV_FAIL_AT(error, &place, "only an emitter's channels can be \"per_particle\"");
    }
    return numbers <= limit ||
           FV_FAIL_LIMIT_AT(error, &place,
                            "has %d \"per_particle\" numbers, with 4 to a colour; the limit is %d",
                            numbers, limit);
}

static bool check_emitters(const fv_effect_def *def, const char *const *names, fv_error *error) {
    fv_place emitters = fv_place_member(NULL, "emitters");
    for (int i = 0; i < def->emitter_count; i++) {
        const fv_emitter_def *emitter = &def->emitters[i];
        fv_place place = fv_place_item(&emitters, i);
        if (!check_name(names, i, &place, error) || !check_bursts(emitter, &place, error) ||
            !check_shape(&emitter->shape, &place, error) ||
            !check_direction(emitter, &place, error) || !check_forces(emitter, &place, error) ||
            !check_collision(def, &emitter->collision, &place, error) ||
            !check_sub_emitters(emitter, &place, error) ||
            !check_render(def, &emitter->render, &place, error) ||
            !check_written(emitter->data, emitter->data_count, FV_MAX_WRITTEN, &place, error)) {
            return false;
        }
    }
    return true;
}

static bool check_decals(const fv_effect_def *def, fv_error *error) {
    fv_place decals = fv_place_member(NULL, "decals");
    for (int i = 0; i < def->decal_count; i++) {
        const fv_decal_kind_def *kind = &def->decals[i];
        fv_place place = fv_place_member(&decals, kind->name);
        if (!check_render(def, &kind->render, &place, error) ||
            !check_written(kind->data, kind->data_count, 0, &place, error)) {
            return false;
        }
    }
    return true;
}

bool fv_check_effect(const fv_effect_def *def, const char *const *names, fv_error *error) {
    return check_emitters(def, names, error) && check_decals(def, error);
}
