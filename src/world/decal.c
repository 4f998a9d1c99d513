// Making decals and launching them.
#include "world/decals.h"

#include "base/matrix.h"
#include "projection/box.h"

#include <string.h>

enum {
    DECAL_DEF_COOKIE = 0x4644636c,
    MOST_LISTED = 1 << 24
};

// A kind's size may be drawn from a range that starts at 0, which no box can have.
#define SMALLEST_SIZE 1e-6

fv_decal_def fv_default_decal_def(void) {
    fv_decal_def def = {
        .projection = fv_default_projection(), .mask = UINT32_MAX, .cookie = DECAL_DEF_COOKIE};
    def.projection.size = (fv_vec3){0, 0, 0};
    return def;
}

void fv_decal_def_aim(fv_decal_def *def, const fv_ray_hit *hit) {
    def->projection.position = hit->point;
    def->projection.direction = fv_scale(hit->normal, hit->is_back_face ? 1 : -1);
    def->projection.back_faces |= hit->is_back_face;
}

int fv_require_decal(fv_world *world, fv_decal id) {
    int index = fv_find_decal(&world->decals, id);
    if (!index) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND,
                "no such decal: its marks have gone, or it was destroyed or never made");
    }
    return index;
}

static bool check_kind(const fv_material_record *material, fv_error *error) {
    return material->kind ||
           fv_fail(error, FV_ERROR_NOT_FOUND, "an edit has removed the kind of decal \"%s\"",
                   material->kind_name);
}

static bool check_material(fv_world *world, int decal) {
    int material = fv_require_material(world, fv_decal_at(&world->decals, decal)->material);
    return material && check_kind(fv_material_at(&world->decals, material), &world->error);
}

static bool check_def(fv_world *world, const fv_decal_def *def) {
    fv_error *error = &world->error;
    if (!def || def->cookie != DECAL_DEF_COOKIE) {
        return fv_fail(error, FV_ERROR_INVALID, "start an fv_decal_def from fv_default_decal_def");
    }
    if (!def->receivers && def->receiver_count != 0) {
        return fv_fail(error, FV_ERROR_INVALID, "receiver_count is %d, but receivers is NULL",
                       def->receiver_count);
    }
    // An empty list is most likely a forgotten count, and would quietly mark nothing.
    return (!def->receivers ||
            fv_check_range(world, "receiver_count", def->receiver_count, 1, MOST_LISTED)) &&
           (def->lifetime == INFINITY ||
            fv_check_range(world, "a decal's lifetime", def->lifetime, 0, FV_MAX_SECONDS));
}

static const fv_decal_kind_def *kind_def_of(const fv_looks *looks) {
    return &looks->compiled->def.decals[looks->kind - looks->compiled->decals];
}

// Gives the box what its kind decides, and checks it.
static bool settle_box(fv_world *world, int material, uint32_t id, fv_projection *box) {
    fv_looks looks = fv_looks_of(world, material);
    if (fv_same_vector(box->size, (fv_vec3){0, 0, 0})) {
        if (!fv_material_at(&world->decals, material)->has_kind) {
            return fv_fail(&world->error, FV_ERROR_INVALID,
                           "the decal's size is zero, and its material has no kind to give one");
        }
        const fv_decal_kind_def *kind = kind_def_of(&looks);
        double size = fv_max(fv_sample_start(&looks, FV_START_SIZE, id), SMALLEST_SIZE);
        box->size = (fv_vec3){size, size, kind->has_depth ? kind->depth : size};
    }
    if (!fv_projection_check(box, &world->error)) {
        return false;
    }
    if (!fv_number_is(&looks.kind->start[FV_START_ROTATION], 0)) {
        double degrees = fv_sample_start(&looks, FV_START_ROTATION, id);
        fv_matrix frame = fv_projection_frame(box);
        box->up = fv_subtract(fv_scale(frame.y, fv_cos_degrees(degrees)),
                              fv_scale(frame.x, fv_sin_degrees(degrees)));
    }
    return true;
}

static void choose_lifetime(fv_world *world, int index, int material, double given) {
    fv_decal_record *record = fv_decal_at(&world->decals, index);
    fv_looks looks = fv_looks_of(world, material);
    bool has_own = kind_def_of(&looks)->has_lifetime;
    double lifetime = has_own ? fv_sample_start(&looks, FV_START_LIFETIME, record->id) : INFINITY;
    record->lifetime = (float)fv_max(given > 0 ? given : lifetime, 1 / FV_TICKS_PER_SECOND);
    fv_request_of(&world->decals, index)->fades_at_end = given > 0 && !isinf(given) && !has_own;
}

static void fill_request(fv_request *request, const fv_decal_def *def, const fv_projection *box) {
    request->projection = *box;
    request->callback = def->callback;
    request->mask = def->mask;
    request->receiver_count = def->receiver_count;
    if (def->receivers) {
        memcpy(request->receivers, def->receivers,
               (size_t)def->receiver_count * sizeof(fv_receiver));
    }
}

fv_decal fv_decal_create(fv_world *world, const fv_decal_def *def) {
    fv_decals *decals = &world->decals;
    int material = check_def(world, def) ? fv_require_material(world, def->material) : 0;
    if (!material || !check_kind(fv_material_at(decals, material), &world->error)) {
        return (fv_decal){0};
    }
    uint32_t *next_id = &fv_material_at(decals, material)->next_id;
    fv_projection box = def->projection;
    if (!settle_box(world, material, *next_id, &box)) {
        return (fv_decal){0};
    }
    int index = fv_decals_add(decals, def->receiver_count);
    if (!index) {
        fv_fail_memory(&world->error);
        return (fv_decal){0};
    }
    fv_decal_record *record = fv_decal_at(decals, index);
    record->id = (*next_id)++;
    record->material = def->material;
    record->group = def->group;
    record->is_kept = def->keep;
    record->is_permanent = def->permanent;
    record->user_data = def->user_data;
    fill_request(fv_request_of(decals, index), def, &box);
    choose_lifetime(world, index, material, def->lifetime);
    return fv_decal_id(decals, index);
}

static int require_unlaunched(fv_world *world, fv_decal id) {
    int index = fv_require_decal(world, id);
    if (index && fv_decal_at(&world->decals, index)->state != FV_DECAL_NOT_LAUNCHED) {
        fv_fail(&world->error, FV_ERROR_INVALID, "the decal has been launched already");
        return 0;
    }
    return index;
}

bool fv_decal_set_projection(fv_world *world, fv_decal decal, const fv_projection *projection) {
    fv_decals *decals = &world->decals;
    int index = require_unlaunched(world, decal);
    if (!index || !fv_is_given(projection, "the projection", &world->error) ||
        !check_material(world, index)) {
        return false;
    }
    const fv_decal_record *record = fv_decal_at(decals, index);
    fv_projection box = *projection;
    if (!settle_box(world, fv_find_material(decals, record->material), record->id, &box)) {
        return false;
    }
    fv_request_of(decals, index)->projection = box;
    return true;
}

static bool project_now(fv_world *world, int index) {
    fv_decals *decals = &world->decals;
    fv_error *error = &world->error;
    const fv_request *request = fv_request_of(decals, index);
    fv_targets targets;
    if (!check_material(world, index) || !fv_find_targets(decals, request, &targets, error)) {
        return false;
    }
    if (targets.count == 0) {
        return true;
    }
    fv_cutter *cutter = fv_first_cutter(decals, error);
    return cutter &&
           fv_cutter_project(cutter, &request->projection, targets.at, targets.count, error) &&
           fv_mark_targets(decals, index, cutter, &targets, error);
}

bool fv_decal_launch(fv_world *world, fv_decal decal) {
    fv_decals *decals = &world->decals;
    int index = require_unlaunched(world, decal);
    if (!index) {
        return false;
    }
    fv_decal_callback *callback = fv_request_of(decals, index)->callback;
    void *user_data = fv_decal_at(decals, index)->user_data;
    if (project_now(world, index)) {
        fv_decals_settle(decals, index, FV_DECAL_COMPLETED, FV_OK);
        if (callback) {
            callback(world, decal, FV_DECAL_COMPLETED, user_data);
        }
        return true;
    }
    fv_decals_settle(decals, index, FV_DECAL_CANCELLED, world->error.status);
    if (callback) {
        fv_error cause = world->error; // The callback's own calls may fail too.
        callback(world, decal, FV_DECAL_CANCELLED, user_data);
        world->error = cause;
    }
    return false;
}

bool fv_decal_enqueue(fv_world *world, fv_decal decal) {
    fv_decals *decals = &world->decals;
    int index = require_unlaunched(world, decal);
    if (!index || !check_material(world, index)) {
        return false;
    }
    if (decals->is_closing) {
        return fv_fail(&world->error, FV_ERROR_INVALID, "the world is being destroyed");
    }
    fv_request *request = fv_request_of(decals, index);
    fv_targets targets;
    if (!fv_find_targets(decals, request, &targets, &world->error)) {
        return false;
    }
    if (!fv_keep_targets(decals, request, &targets)) {
        return fv_fail_memory(&world->error);
    }
    fv_decals_join_queue(decals, index);
    return true;
}

// The caller of a stamp that fails gets no id, so nothing may be left for it to destroy.
static fv_decal stamp_with(fv_world *world, const fv_decal_def *def,
                           bool (*launch)(fv_world *, fv_decal)) {
    fv_decal decal = fv_decal_create(world, def);
    if (!decal.index || launch(world, decal)) {
        return decal;
    }
    if (fv_find_decal(&world->decals, decal)) {
        fv_decals_remove(&world->decals, (int)decal.index);
    }
    return (fv_decal){0};
}

fv_decal fv_stamp(fv_world *world, const fv_decal_def *def) {
    return stamp_with(world, def, fv_decal_launch);
}

fv_decal fv_stamp_later(fv_world *world, const fv_decal_def *def) {
    return stamp_with(world, def, fv_decal_enqueue);
}

fv_decal fv_stamp_hit(fv_world *world, const fv_receiver_hit *hit, const fv_decal_def *def) {
    if (!check_def(world, def)) {
        return (fv_decal){0};
    }
    if (!hit || !hit->surface.found) {
        fv_fail(&world->error, FV_ERROR_NOT_FOUND, "the ray hit nothing");
        return (fv_decal){0};
    }
    fv_decal_def aimed = *def;
    fv_decal_def_aim(&aimed, &hit->surface);
    return fv_stamp(world, &aimed);
}
