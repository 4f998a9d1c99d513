// Notes the births, deaths and stretches of path that something follows from.
#ifndef FV_KERNELS_CPU_REPORT_H
#define FV_KERNELS_CPU_REPORT_H

#include "kernels/cpu/moving.h"

/// What a tile's occurrences of one kind share.
typedef struct reporter {
    tile t;
    fv_trigger trigger;
    fv_vec3 anchor;
    const vfloat *lifetimes;
    column spare;
    look seen; ///< Set if the emitter reports its look.
} reporter;

static void start_report(reporter *r, const tile *t, fv_trigger trigger, fv_vec3 anchor,
                         const vfloat *ages) {
    r->t = *t;
    r->trigger = trigger;
    r->anchor = anchor;
    r->lifetimes = start_values(t, FV_START_LIFETIME, r->spare);
    if (t->run->emitter->reports_look) {
        copy(t, ages, r->seen.ages);
        find_look_at_ages(&r->t, false, false, &r->seen);
    }
}

static void report_look(const reporter *r, int particle, fv_occurrence *occurrence) {
    column spare;
    float scale = lane_value(start_values(&r->t, FV_START_SCALE, spare), particle);
    float width = line_lane(r->seen.sizes[0], particle);
    occurrence->size = scale > 0 ? (float)fv_clamp(width / scale, 0, FV_MAX_NUMBER) : 0;
    occurrence->rotation = line_lane(r->seen.rotations, particle);
    for (int channel = 0; channel < 3; channel++) {
        occurrence->color[channel] =
            (float)fv_clamp(line_lane(r->seen.rgba[channel], particle), 0, FV_MAX_NUMBER);
    }
}

// What has run away within this step must not pass that on.
static fv_vec3 within(fv_vec3 v, double most) {
    return (fv_vec3){fv_clamp(v.x, -most, most), fv_clamp(v.y, -most, most),
                     fv_clamp(v.z, -most, most)};
}

/// NULL if there is no room for it.
static fv_occurrence *report(const reporter *r, int particle, fv_ticks time, fv_vec3 position,
                             fv_vec3 velocity) {
    const fv_run *run = r->t.run;
    fv_occurrence *occurrence = fv_add_occurrence(run->scene);
    if (!occurrence) {
        return NULL;
    }
    double age = fv_seconds_from_ticks(time - birth_time(&r->t, particle));
    occurrence->trigger = r->trigger;
    memcpy(&occurrence->id, (const float *)stream(&r->t, FV_ID) + particle, sizeof occurrence->id);
    occurrence->time = fv_earlier(time, run->now);
    occurrence->life = (float)fv_min(age / lane_value(r->lifetimes, particle), 1);
    occurrence->position = fv_add(r->anchor, within(position, FV_MAX_COORDINATE));
    occurrence->velocity = within(velocity, FV_MAX_COORDINATE);
    if (run->emitter->reports_look) {
        report_look(r, particle, occurrence);
    }
    return occurrence;
}

static fv_ticks death_time(const reporter *r, int particle) {
    return fv_death_time(birth_time(&r->t, particle), lane_value(r->lifetimes, particle));
}

/// The tile's particles must be as they are at their births.
static void report_births(const tile *t, fv_vec3 anchor) {
    column spare[7];
    reporter r;
    fill(t, 0, spare[6]);
    start_report(&r, t, FV_ON_BIRTH, fv_map_vector(&t->run->frame->matrix, anchor), spare[6]);
    triple positions = in_root_axes(t, stream_triple(t, FV_POSITION), spare);
    triple velocities = in_root_axes(t, stream_triple(t, FV_VELOCITY), spare + 3);
    for (int n = 0; n < t->count; n++) {
        report(&r, n, birth_time(t, n), lane_of(positions, n), lane_of(velocities, n));
    }
}

static fv_vec3 whole_velocity(const tile *t, moving *m, int particle) {
    fv_vec3 own = lane_of(m->velocities, particle);
    return t->run->forces->traits.carries
               ? fv_add(own, lane_of(column_triple(m->carried), particle))
               : own;
}

// A trail gets a last point where its parent dies.
static void end_trails(const reporter *r, moving *m, int particle, fv_ticks time) {
    const fv_compiled_emitter *emitter = r->t.run->emitter;
    bool has_travel = fv_is_stored(r->t.run->layout, FV_START_TRAVEL);
    for (int slot = 0; slot < emitter->child_count; slot++) {
        fv_occurrence *end = emitter->children[slot].is_trail
                                 ? report(r, particle, time, lane_of(m->positions, particle),
                                          whole_velocity(&r->t, m, particle))
                                 : NULL;
        if (!end) {
            continue;
        }
        end->trigger = FV_ON_PATH;
        end->slot = slot;
        end->serial = UINT32_MAX;
        if (has_travel) {
            end->travel =
                lane_value(stored_stream(&r->t, r->t.run->layout, FV_START_TRAVEL), particle);
        }
    }
}

/// The step must be over. Those that it has killed have stopped where they died.
static void report_deaths(const tile *t, moving *m) {
    column ages;
    column spare;
    selection dead = {.has_any = false};
    const vfloat *lifetimes = start_values(t, FV_START_LIFETIME, spare);
    find_ages(t, ages);
    for (int i = 0; i < t->vectors; i++) {
        dead.bits[i] =
            v_mask_bits(lanes_in_use(i, t->count)) & ~v_mask_bits(is_alive(ages[i], lifetimes[i]));
        dead.has_any |= dead.bits[i] != 0;
    }
    if (!dead.has_any) {
        return;
    }
    reporter r;
    start_report(&r, t, FV_ON_DEATH, m->anchor, lifetimes);
    for (int n = next_selected(t, &dead, 0); n < t->count; n = next_selected(t, &dead, n + 1)) {
        fv_ticks time = fv_later(death_time(&r, n), t->run->now - m->stepping.ticks);
        if (t->run->emitter->reports[FV_ON_DEATH]) {
            report(&r, n, time, lane_of(m->positions, n), whole_velocity(t, m, n));
        }
        end_trails(&r, m, n, time);
    }
}

// One particle's way through a substep. Its ends are in ticks and stored distances, which the next
// substep starts from exactly, so no mark on the way is missed or met twice.
typedef struct stretch {
    int particle;
    fv_ticks birth;
    fv_ticks times[2];
    double distances[2];
} stretch;

// `share` is how far along the way it is.
static bool report_mark(const reporter *r, moving *m, const stretch *way, int slot, int64_t mark,
                        double share) {
    fv_vec3 first = lane_of(column_triple(m->before), way->particle);
    fv_vec3 travel = fv_subtract(lane_of(m->positions, way->particle), first);
    fv_ticks time =
        way->times[0] + (fv_ticks)(share * (double)(way->times[1] - way->times[0]) + 0.5);
    fv_occurrence *occurrence =
        report(r, way->particle, time, fv_add(first, fv_scale(travel, share)),
               whole_velocity(&r->t, m, way->particle));
    if (occurrence) {
        occurrence->slot = slot;
        occurrence->serial = (uint32_t)mark;
        occurrence->travel = (float)fv_lerp(way->distances[0], way->distances[1], share);
    }
    return occurrence != NULL;
}

// Reports the whole numbers from `from` up to `to`.
FV_KERNEL void report_marks(const reporter *r, moving *m, const stretch *way, int slot, double from,
                            double to) {
    int64_t mark = (int64_t)from + ((double)(int64_t)from < from);
    while ((double)mark < to &&
           report_mark(r, m, way, slot, mark, ((double)mark - from) / (to - from))) {
        mark++;
    }
    if ((double)mark + 1 < to) {
        r->t.run->scene->missed += (uint64_t)(ceil(to) - (double)mark - 1);
    }
}

static void report_stretch(const reporter *r, moving *m, const stretch *way) {
    const fv_compiled_emitter *emitter = r->t.run->emitter;
    for (int slot = 0; slot < emitter->child_count; slot++) {
        const fv_sub_emitter_def *def = emitter->children[slot].def;
        if (def->rate > 0) {
            report_marks(r, m, way, slot,
                         (double)(way->times[0] - way->birth) * def->rate / FV_TICKS_PER_SECOND,
                         (double)(way->times[1] - way->birth) * def->rate / FV_TICKS_PER_SECOND);
        }
        if (def->per_distance > 0) {
            report_marks(r, m, way, slot, way->distances[0] * def->per_distance,
                         way->distances[1] * def->per_distance);
        }
    }
}

static void add_travel(const tile *t, moving *m, vfloat *distances) {
    for (int i = 0; i < t->vectors; i++) {
        vvec3 travel = v3_subtract(get(m->positions, i), get(column_triple(m->before), i));
        vfloat length = v3_length(travel) / v_max(m->units[i], v_splat(1e-9f));
        distances[i] = v_clamp(distances[i] + length, 0.0f, (float)FV_MAX_NUMBER);
    }
}

// Whether a whole number may lie from `from` to `to`, each of which may be out by `doubt`.
FV_KERNEL vmask may_pass_mark(vfloat from, vfloat to, vfloat doubt) {
    const float most = 4e6f;
    return v_less(v_min(from - doubt, v_splat(most - 1)),
                  v_whole_part(v_clamp(to + doubt, 0.0f, most)));
}

// Most particles pass no mark in a substep, and floats are enough to tell which those are.
static void find_marked(const tile *t, const moving *m, const vfloat *before, const vfloat *after,
                        selection *marked) {
    column ages;
    find_ages(t, ages);
    const fv_compiled_emitter *emitter = t->run->emitter;
    *marked = (selection){.has_any = false};
    for (int slot = 0; slot < emitter->child_count; slot++) {
        float rate = (float)emitter->children[slot].def->rate;
        float density = (float)emitter->children[slot].def->per_distance;
        for (int i = 0; rate > 0 && i < t->vectors; i++) {
            vfloat start = ages[i] - time_to_go(m, i, 0.0f);
            marked->bits[i] |= v_mask_bits(may_pass_mark(
                start * rate, (start + m->lengths[i]) * rate, ages[i] * rate * 1e-5f + 1e-3f));
        }
        for (int i = 0; density > 0 && i < t->vectors; i++) {
            vfloat to = after[i] * density;
            marked->bits[i] |=
                v_mask_bits(may_pass_mark(before[i] * density, to, to * 1e-5f + 1e-3f));
        }
    }
}

/// The substep must be over.
static void report_paths(const tile *t, moving *m) {
    column spare;
    column before;
    const vfloat *after = start_values(t, FV_START_TRAVEL, spare);
    copy(t, after, before);
    if (fv_is_stored(t->run->layout, FV_START_TRAVEL)) {
        add_travel(t, m, stored_stream(t, t->run->layout, FV_START_TRAVEL));
    }
    selection marked;
    find_marked(t, m, before, after, &marked);
    if (next_selected(t, &marked, 0) == t->count) {
        return;
    }
    column ages;
    reporter r;
    find_ages_at(t, m, 1.0f, ages);
    start_report(&r, t, FV_ON_PATH, m->anchor, ages);
    fv_ticks now = t->run->now;
    for (int n = next_selected(t, &marked, 0); n < t->count; n = next_selected(t, &marked, n + 1)) {
        stretch way = {n, birth_time(t, n), {0}, {lane_value(before, n), lane_value(after, n)}};
        fv_ticks whole = m->stepping.is_newborn ? now - way.birth : m->stepping.ticks;
        fv_ticks death = death_time(&r, n);
        for (int end = 0; end < 2; end++) {
            fv_ticks to_go = whole * (m->substeps_left - end);
            to_go = m->stepping.substeps > 1 ? to_go / m->stepping.substeps : to_go;
            way.times[end] = fv_earlier(now - to_go, death);
        }
        report_stretch(&r, m, &way);
    }
}

#endif
