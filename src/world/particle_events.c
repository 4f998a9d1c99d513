// The births, deaths and collisions that the game is told of.
#include "world/consequences.h"

#include "base/matrix.h"

#include <string.h>

void fv_note_event(fv_world *world, const fv_frame_motion *frame, int emitter,
                   const fv_occurrence *occurrence) {
    static const fv_event_type types[] = {
        [FV_ON_BIRTH] = FV_EVENT_BIRTH,
        [FV_ON_DEATH] = FV_EVENT_DEATH,
        [FV_ON_COLLISION] = FV_EVENT_COLLISION,
    };
    fv_consequences *all = frame->moment.pending;
    const fv_instance_record *instance = frame->moment.instance;
    if (!fv_store_reserve(all->store, &all->events,
                          ((size_t)all->event_count + 1) * sizeof(fv_event))) {
        return;
    }
    double ago = fv_seconds_from_ticks(instance->clock.now - occurrence->time);
    ((fv_event *)all->events.data)[all->event_count++] = (fv_event){
        .type = types[occurrence->trigger],
        .time = fv_max(fv_seconds_from_ticks(world->clock.now) -
                           (ago > 0 ? ago / instance->time_scale : 0),
                       0),
        .instance = fv_id_of(world, instance),
        .user_data = instance->user_data,
        .emitter = emitter,
        .particle = occurrence->id,
        .position = fv_to_root_at(frame, fv_place_in_frame(frame, occurrence), occurrence->time),
        .velocity = occurrence->velocity,
        .normal = occurrence->normal,
        .receiver = occurrence->surface.receiver,
        .surface_data = occurrence->surface.user_data,
    };
}

static uint64_t rank_by_particle(const fv_event *event) {
    return (uint64_t)event->instance.index << 40 | (uint64_t)event->emitter << 32 | event->particle;
}

// Numbers that are not negative are in the order of their bits.
static uint64_t rank_by_time(const fv_event *event) {
    uint64_t bits = 0;
    memcpy(&bits, &event->time, sizeof bits);
    return bits;
}

static void sort_into(fv_ranker *ranker, uint64_t (*rank)(const fv_event *), const fv_event *from,
                      size_t count, fv_event *to) {
    for (size_t i = 0; i < count; i++) {
        fv_ranker_ranks(ranker)[i] = rank(&from[i]);
    }
    const uint32_t *order = fv_sort_ranks(ranker, count);
    for (size_t i = 0; i < count; i++) {
        to[i] = from[order[i]];
    }
}

void fv_publish_events(fv_world *world) {
    fv_consequences *all = &world->consequences;
    size_t count = (size_t)all->event_count;
    size_t others = (size_t)world->event_count;
    all->event_count = 0;
    if (count == 0) {
        return;
    }
    if (!fv_buffer_reserve(&world->events, &world->allocator,
                           (count + others) * sizeof(fv_event)) ||
        !fv_ranker_reserve(&all->ranker, &world->allocator, count)) {
        world->store.ran_out_of_memory = true;
        return;
    }
    fv_event *events = world->events.data;
    memmove(events + count, events, others * sizeof *events);
    sort_into(&all->ranker, rank_by_particle, all->events.data, count, events);
    sort_into(&all->ranker, rank_by_time, events, count, all->events.data);
    memcpy(events, all->events.data, count * sizeof *events);
    world->event_count += (int)count;
}
