// Fills a draw list on the world's workers, with the bytes that one thread would write. All the
// memory for that is the list's, so several lists can be filled from one world at once.
#ifndef FV_DRAW_LIST_WORKERS_H
#define FV_DRAW_LIST_WORKERS_H

#include "draw/list.h"

/// Whether a world that has workers has enough for them to draw. The list must be empty, but for
/// what `last_cost` remembers.
bool fv_draw_needs_workers(const fv_full_list *list);

/// fv_gather_instances, for all of them.
bool fv_gather_on_workers(fv_full_list *list);

/// Follows fv_prepare_writing in any world that has workers.
bool fv_prepare_workers_to_write(fv_full_list *list);

/// fv_write_pieces, for a list that was gathered on workers.
void fv_write_on_workers(fv_full_list *list, char *data);

void fv_free_draw_workers(fv_full_list *list);

#endif
