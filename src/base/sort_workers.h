// fv_sort_keys for so many keys that it pays to share them among workers. The order is the same.
#ifndef FV_BASE_SORT_WORKERS_H
#define FV_BASE_SORT_WORKERS_H

#include "base/sort.h"
#include "base/tasks.h"

/// Makes room in `memory` to sort `count` keys. False if there is none.
bool fv_reserve_shared_sort(fv_buffer *memory, const fv_allocator *allocator, const fv_tasks *tasks,
                            size_t count);

/// Sorts the sorter's keys, which it may overwrite. The result lasts until either memory is used.
const uint32_t *fv_sort_keys_on_workers(fv_sorter *sorter, fv_buffer *memory, const fv_tasks *tasks,
                                        size_t count);

#endif
