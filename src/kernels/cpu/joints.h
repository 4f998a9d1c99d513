// Finds the way that a strand runs through each knot of a tile.
#ifndef FV_KERNELS_CPU_JOINTS_H
#define FV_KERNELS_CPU_JOINTS_H

#include "kernels/cpu/knots.h"

// Of one search. It bounds the time that very close points of unequal widths take.
enum {
    MOST_MOVES = 256
};

// The first four words of an fv_knot.
typedef struct station {
    float position[3];
    float distance;
} station;

_Static_assert(offsetof(fv_knot, distance) == offsetof(station, distance), "a station is a prefix");

// What lies round each knot of a tile. Where a strand ends, the knot stands for what is missing.
typedef struct surroundings {
    station neighbours[FV_TILE_SIZE][2];
    station behind[FV_TILE_SIZE][2]; // The nearer and further ends of the segment a span away.
    station ahead[FV_TILE_SIZE][2];
    column spans;
    // The search carries on from one knot to the next. These are indices of knots.
    int tail;
    int head;
    int rear;  // The further end of the last segment behind.
    int front; // Likewise ahead.
} surroundings;

FV_KERNEL int clamp_index(int index, int low, int high) {
    return index < low ? low : index > high ? high : index;
}

// The last knot before `index` that is `span` away, or else the tail.
FV_KERNEL int search_behind(const fv_knot *knots, int index, float span, int tail, int rear) {
    float limit = knots[index].distance - span;
    int low = rear - MOST_MOVES > tail ? rear - MOST_MOVES : tail;
    int high = rear + MOST_MOVES < index - 1 ? rear + MOST_MOVES : index - 1;
    while (rear < high && knots[rear + 1].distance <= limit) {
        rear++;
    }
    while (rear > low && knots[rear].distance > limit) {
        rear--;
    }
    return rear;
}

// The first knot after `index` that is `span` away, or else the head.
FV_KERNEL int search_ahead(const fv_knot *knots, int index, float span, int head, int front) {
    float limit = knots[index].distance + span;
    int low = front - MOST_MOVES > index + 1 ? front - MOST_MOVES : index + 1;
    int high = front + MOST_MOVES < head ? front + MOST_MOVES : head;
    front = clamp_index(front, low, high);
    while (front < high && knots[front].distance < limit) {
        front++;
    }
    while (front > low && knots[front - 1].distance >= limit) {
        front--;
    }
    return front;
}

FV_KERNEL void copy_stations(station pair[2], const fv_knot *first, const fv_knot *second) {
    memcpy(&pair[0], first, sizeof(station));
    memcpy(&pair[1], second, sizeof(station));
}

/// The spans must be set. Before the first tile, `head` must be -1.
static void look_round(const tile *t, const fv_knot *knots, int first, surroundings *around) {
    int tail = around->tail;
    int head = around->head;
    int rear = around->rear;
    int front = around->front;
    for (int i = 0; i < t->vectors * FV_LANES; i++) {
        int index = first + (i < t->count ? i : t->count - 1);
        if (index > head) {
            tail = head = rear = front = index;
            while (knots[head].along > 0) {
                head++;
            }
        }
        float span = ((const float *)around->spans)[i];
        int has_before = index > tail;
        int has_after = index < head;
        if (i < t->count) {
            rear = has_before ? search_behind(knots, index, span, tail, rear) : index;
            front = has_after ? search_ahead(knots, index, span, head, front) : index;
        }
        copy_stations(around->neighbours[i], &knots[index - has_before], &knots[index + has_after]);
        copy_stations(around->behind[i], &knots[rear + has_before], &knots[rear]);
        copy_stations(around->ahead[i], &knots[front - has_after], &knots[front]);
    }
    around->tail = tail;
    around->head = head;
    around->rear = rear;
    around->front = front;
}

// From a knot to the place a span away on one of those segments. Sets how far along that is.
FV_KERNEL vvec3 reach_out(const station *segments, vvec3 position, vfloat distance, vfloat span,
                          vfloat *length) {
    vuint words[8];
    v_load_records(segments, words);
    vvec3 nearer = vector_in_words(words);
    vfloat from = v_abs(v_from_bits(words[3]) - distance);
    vfloat to = v_abs(v_from_bits(words[7]) - distance);
    vfloat share = v_clamp((span - from) / v_max(to - from, v_splat(1e-20f)), 0.0f, 1.0f);
    *length = v_min(span, to);
    return v3_add_scaled(v3_subtract(nearer, position),
                         v3_subtract(vector_in_words(words + 4), nearer), share);
}

/// For the knots of vector `i`.
FV_KERNEL vjoint joint_at(const surroundings *around, knot_tile *k, int i) {
    size_t lane = (size_t)i * FV_LANES;
    vvec3 position = get(column_triple(k->positions), i);
    vuint words[8];
    v_load_records(around->neighbours[lane], words);
    vjoint joint;
    joint.before = v3_subtract(position, vector_in_words(words));
    joint.after = v3_subtract(vector_in_words(words + 4), position);
    joint.ahead = reach_out(around->ahead[lane], position, k->distances[i], around->spans[i],
                            &joint.ahead_length);
    joint.behind = v3_scale(reach_out(around->behind[lane], position, k->distances[i],
                                      around->spans[i], &joint.behind_length),
                            v_splat(-1.0f));
    return joint;
}

#endif
