#include "geometry/watch.h"

#include "geometry/surface.h"

// Worlds on different threads may share a geometry. Each holds the lock for a few instructions.
static void lock(fv_geometry *geometry) {
    while (atomic_exchange(&geometry->are_watchers_locked, true)) {
    }
}

static void unlock(fv_geometry *geometry) {
    atomic_store(&geometry->are_watchers_locked, false);
}

void fv_watch(fv_geometry *geometry, fv_watcher *watcher) {
    lock(geometry);
    watcher->next_of_geometry = geometry->watchers;
    geometry->watchers = watcher;
    unlock(geometry);
}

void fv_unwatch(fv_geometry *geometry, fv_watcher *watcher) {
    lock(geometry);
    fv_watcher **link = &geometry->watchers;
    while (*link != watcher) {
        link = &(*link)->next_of_geometry;
    }
    *link = watcher->next_of_geometry;
    unlock(geometry);
}

void fv_tell_watcher(fv_watcher *watcher) {
    if (!watcher->is_in_inbox) {
        // Other threads may be updating other geometries of the same world.
        watcher->next_in_inbox = atomic_exchange(&watcher->inbox->first, watcher);
        watcher->is_in_inbox = true;
    }
}

void fv_tell_watchers(fv_geometry *geometry) {
    lock(geometry);
    for (fv_watcher *watcher = geometry->watchers; watcher; watcher = watcher->next_of_geometry) {
        fv_tell_watcher(watcher);
    }
    unlock(geometry);
}

fv_watcher *fv_inbox_take(fv_inbox *inbox) {
    fv_watcher *watcher = atomic_load(&inbox->first);
    if (watcher) {
        atomic_store(&inbox->first, watcher->next_in_inbox);
        watcher->is_in_inbox = false;
    }
    return watcher;
}
