#include "decals/decals.h"

#include "base/real.h"
#include "base/text.h"
#include "kernels/kernels.h"

enum {
    MOST_DECALS = 1 << 22,
    MOST_VERTICES = 1 << 25,
    FEW_DECALS = 4 // A large decal may always evict this many.
};

static bool check_range(const char *name, int value, int low, int high, fv_error *error) {
    return (value >= low && value <= high) ||
           fv_fail(error, FV_ERROR_LIMIT, "%s must be from %d to %d, not %d", name, low, high,
                   value);
}

bool fv_check_decal_limits(const fv_decal_limits *limits, fv_error *error) {
    if (!(limits->fade_time >= 0 && limits->fade_time <= FV_MAX_SECONDS)) {
        return fv_fail(error, FV_ERROR_LIMIT, "fade_time must be from 0 to %s seconds, not %s",
                       fv_format_number(FV_MAX_SECONDS).text,
                       fv_format_number(limits->fade_time).text);
    }
    return check_range("max_decals", limits->max_decals, 1, MOST_DECALS, error) &&
           check_range("max_vertices", limits->max_vertices, 3, MOST_VERTICES, error) &&
           check_range("max_overlap", limits->max_overlap, 0, MOST_DECALS, error) &&
           check_range("work_per_step", limits->work_per_step, 1, INT32_MAX, error);
}

static int count_evictions_for(const fv_decals *decals, int vertex_count) {
    int excess = decals->counted.vertices + vertex_count - decals->limits.max_vertices;
    int count = 0;
    for (int index = decals->counted.list.first; excess > 0; count++) {
        excess -= fv_decal_at(decals, index)->vertex_count;
        index = fv_decal_at(decals, index)->in_line.next;
    }
    return count;
}

bool fv_check_decal_size(const fv_decals *decals, const fv_decal_record *record,
                         int64_t vertex_count, fv_error *error) {
    if (record->is_permanent) {
        return decals->permanent.vertices + vertex_count <= FV_MAX_PERMANENT_VERTICES ||
               fv_fail(error, FV_ERROR_LIMIT, "permanent decals may have %d vertices in all",
                       FV_MAX_PERMANENT_VERTICES);
    }
    int budget = decals->limits.max_vertices;
    if (vertex_count > budget) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "the decal has %s vertices, and max_vertices is %d for all decals",
                       fv_format_number((double)vertex_count).text, budget);
    }
    int evictions = vertex_count > budget / 4 ? count_evictions_for(decals, (int)vertex_count) : 0;
    if (evictions > FEW_DECALS && evictions > decals->counted.count / 2) {
        return fv_fail(error, FV_ERROR_LIMIT,
                       "the decal has %d vertices, and would evict %d of the %d others to fit in "
                       "max_vertices, which is %d",
                       (int)vertex_count, evictions, decals->counted.count, budget);
    }
    return true;
}

static void join_line(fv_decals *decals, int decal) {
    const fv_decal_record *record = fv_decal_at(decals, decal);
    fv_decal_line *line = fv_line_of(decals, record);
    fv_list_append(&line->list, FV_DECAL_LINKS(decals, in_line), decal);
    line->count++;
    line->vertices += record->vertex_count;
}

static void leave_line(fv_decals *decals, int decal) {
    const fv_decal_record *record = fv_decal_at(decals, decal);
    fv_decal_line *line = fv_line_of(decals, record);
    fv_list_remove(&line->list, FV_DECAL_LINKS(decals, in_line), decal);
    line->count--;
    line->vertices -= record->vertex_count;
    fv_remove_spot(decals, decal);
}

static fv_ticks death_of(const fv_decal_record *record) {
    return isinf(record->lifetime)
               ? INT64_MAX
               : fv_later(fv_death_time(record->birth, record->lifetime), record->birth + 1);
}

void fv_start_life(fv_decals *decals, int decal) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    record->birth = decals->clock->now;
    if (!isinf(record->lifetime)) {
        fv_deadlines_set(&decals->deadlines, decal, death_of(record));
    }
    if (fv_request_of(decals, decal)->fades_at_end) {
        // It takes no more than the second half of a short life.
        double seconds = fv_min(decals->limits.fade_time, record->lifetime / 2);
        record->fade = (fv_fade){death_of(record), seconds * FV_TICKS_PER_SECOND};
    }
}

void fv_admit(fv_decals *decals, int decal) {
    fv_decal_at(decals, decal)->serial = ++decals->last_serial;
    fv_list_append(&decals->by_age, FV_DECAL_LINKS(decals, by_age), decal);
    join_line(decals, decal);
}

void fv_dismiss(fv_decals *decals, int decal) {
    fv_list_remove(&decals->by_age, FV_DECAL_LINKS(decals, by_age), decal);
    leave_line(decals, decal);
    fv_deadlines_clear(&decals->deadlines, decal);
}

void fv_fade_out(fv_decals *decals, int decal, double seconds) {
    fv_decal_record *record = fv_decal_at(decals, decal);
    fv_ticks now = decals->clock->now;
    fv_ticks length = fv_ticks_from_seconds(seconds);
    if (length == 0) {
        fv_remove_marks(decals, decal);
        return;
    }
    if (record->fade.end && record->fade.end <= now + length) {
        return;
    }
    // It carries on from whatever a slower fade has left.
    record->fade = (fv_fade){now + length, (double)length / fv_fade_at(record->fade, now)};
    for (int mark = record->marks.first; mark; mark = fv_mark_at(decals, mark)->of_decal.next) {
        fv_patch_of(decals, fv_mark_at(decals, mark))->fade = record->fade;
        fv_batch_record *batch = fv_decal_batch_at(decals, fv_mark_at(decals, mark)->batch);
        batch->ages_until = fv_later(batch->ages_until, record->fade.end + 1);
    }
    fv_deadlines_set(&decals->deadlines, decal, fv_earlier(record->fade.end, death_of(record)));
}

void fv_evict(fv_decals *decals, int decal) {
    leave_line(decals, decal);
    fv_decal_at(decals, decal)->is_evicted = true;
    join_line(decals, decal);
    decals->evicted++;
    fv_decals_report(decals, decal, FV_EVENT_DECAL_EVICTED, NULL);
    fv_fade_out(decals, decal, decals->limits.fade_time);
}

static bool is_over(const fv_decal_line *line, const fv_decal_limits *limits) {
    return line->count > limits->max_decals || line->vertices > limits->max_vertices;
}

void fv_enforce_limits(fv_decals *decals) {
    while (is_over(&decals->counted, &decals->limits)) {
        fv_evict(decals, decals->counted.list.first);
    }
    while (is_over(&decals->fading, &decals->limits)) {
        fv_remove_marks(decals, decals->fading.list.first);
    }
}

void fv_remove_expired(fv_decals *decals) {
    for (int decal; (decal = fv_deadlines_due(&decals->deadlines, decals->clock->now));) {
        fv_remove_marks(decals, decal);
    }
}
