// Tells worlds that a geometry has been updated, so that none has to ask all of its geometries.
#ifndef FV_GEOMETRY_WATCH_H
#define FV_GEOMETRY_WATCH_H

#include <favilla/geometry.h>

#include <stdatomic.h>

/// The watchers of updated geometries. All zeroes is empty.
typedef struct fv_inbox {
    _Atomic(struct fv_watcher *) first;
} fv_inbox;

/// It starts as an inbox, an item and zeroes, and must not move while it watches.
typedef struct fv_watcher {
    fv_inbox *inbox;
    int item; ///< The owner's.
    bool is_in_inbox;
    struct fv_watcher *next_in_inbox;
    struct fv_watcher *next_of_geometry;
} fv_watcher;

void fv_watch(fv_geometry *geometry, fv_watcher *watcher);

/// It must not be in its inbox.
void fv_unwatch(fv_geometry *geometry, fv_watcher *watcher);

/// Puts it in its inbox, unless it is there.
void fv_tell_watcher(fv_watcher *watcher);

/// The same for each of the geometry's watchers.
void fv_tell_watchers(fv_geometry *geometry);

/// Takes one out, or returns NULL. No watched geometry may be updated meanwhile.
fv_watcher *fv_inbox_take(fv_inbox *inbox);

#endif
