// Records in order of a time, as a binary heap.
#ifndef FV_DECALS_DEADLINES_H
#define FV_DECALS_DEADLINES_H

#include "base/ticks.h"
#include "decals/table.h"

typedef struct fv_deadline {
    fv_ticks time;
    int record;
} fv_deadline;

/// All zeroes is empty.
typedef struct fv_deadlines {
    fv_buffer heap;   ///< Of fv_deadline, from place 1 on.
    fv_buffer places; ///< For each record, an int: its place in the heap, or 0.
    int count;
} fv_deadlines;

/// Makes room for records up to `last`. False if there is no memory.
bool fv_deadlines_reserve(fv_deadlines *deadlines, const fv_allocator *allocator, int last);

/// Replaces any time that the record has.
void fv_deadlines_set(fv_deadlines *deadlines, int record, fv_ticks time);

/// Ignores a record that has no time.
void fv_deadlines_clear(fv_deadlines *deadlines, int record);

/// The earliest record if its time is `now` or before, or else 0.
int fv_deadlines_due(const fv_deadlines *deadlines, fv_ticks now);

void fv_deadlines_free(fv_deadlines *deadlines, const fv_allocator *allocator);

#endif
